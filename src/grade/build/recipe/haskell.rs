//! How Haskell is built. The program starts in the entry's `main`, whatever its module is called.

use std::sync::LazyLock;

use regex::Regex;

use super::plan::{Attempt, PROGRAM, Recipe, RecipeInput};
use crate::grade::model::shell::Shell;
use crate::grade::regex;

pub fn recipe(input: &RecipeInput<'_>) -> Recipe {
    static MODULE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^(?:> )?module\s+([A-Z][\w.']*)"));
    let main = match MODULE.captures(input.entry_text()) {
        Some(module) => format!("{}.main", &module[1]),
        None => "Main.main".to_owned(),
    };
    let optimisation = if input.optimises { "-O2" } else { "" };
    let flags = format!("--make -v0 -w -package-env - -outputdir .objects -main-is {main} {optimisation} -o {PROGRAM}");
    let words = input.tool_words(&flags, input.folder_flags("-i").into_iter().chain([input.relative_entry()]));
    let by_hand = input.build_by_hand(&format!("ghc -v0 -main-is {} FILES -o program", Shell::HERE.word(&main)), &[]);
    input.compiled(vec![Attempt { by_hand: Some(by_hand), ..Attempt::of(words) }])
}
