//! How Rust is built: by `rustc` alone, in the edition that its project states or else in any that works.

use super::plan::{Attempt, PROGRAM, Recipe, RecipeInput};

const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];
const USUAL_EDITION: &str = "2021";
/// Cargo starts a project in the newest edition, and `rustc` alone uses the oldest.
const OTHER_EDITIONS: [&str; 2] = ["2024", "2015"];

pub fn recipe(input: &RecipeInput<'_>) -> Recipe {
    if let Some(edition) = stated_edition(input) {
        return input.compiled(vec![attempt(input, edition)]);
    }
    let mut attempts = vec![attempt(input, USUAL_EDITION)];
    for edition in OTHER_EDITIONS {
        let notes = vec![format!("it builds only in the {edition} edition")];
        attempts.push(Attempt { notes, ..attempt(input, edition) });
    }
    input.compiled(attempts)
}

fn stated_edition(input: &RecipeInput<'_>) -> Option<&'static str> {
    let manifest: toml::Table = input.project_file("Cargo.toml")?.parse().ok()?;
    let stated = manifest.get("package")?.get("edition")?.as_str()?;
    EDITIONS.into_iter().find(|edition| *edition == stated)
}

fn attempt(input: &RecipeInput<'_>, edition: &str) -> Attempt {
    let crate_flags = format!("--edition {edition} --crate-name main");
    let optimisation = if input.optimises { "-O" } else { "" };
    let flags =
        format!("{crate_flags} --cap-lints allow -C strip=debuginfo -C codegen-units=1 {optimisation} -o {PROGRAM}");
    let by_hand = input.build_by_hand(&format!("rustc {crate_flags} FILES -o program"), &[]);
    Attempt { by_hand: Some(by_hand), ..Attempt::of(input.tool_words(&flags, [input.relative_entry()])) }
}
