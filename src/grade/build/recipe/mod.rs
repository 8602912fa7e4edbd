//! How each language is built and run. Compilers get their own default level of optimisation, which is the one that a
//! beginner tested with.

mod c;
mod c_repairs;
mod haskell;
mod java;
mod plan;
mod rust;
mod scripts;

pub use self::c_repairs::Repaired;
pub use self::plan::{Attempt, ByHand, PROGRAM, Recipe, RecipeInput};
use super::language::LanguageId;

pub fn recipe(input: &RecipeInput<'_>) -> Recipe {
    match input.language.id {
        LanguageId::Python => scripts::python(input),
        LanguageId::JavaScript => scripts::javascript(input),
        LanguageId::Racket => scripts::racket(input),
        LanguageId::Java => java::recipe(input),
        LanguageId::C | LanguageId::Cpp => c::recipe(input),
        LanguageId::Rust => rust::recipe(input),
        LanguageId::Haskell => haskell::recipe(input),
    }
}
