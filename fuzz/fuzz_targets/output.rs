//! Free-form output. The first byte picks the assignment, and a null byte parts the input from the output.

#![no_main]

use std::sync::LazyLock;

use answerkey::grade::testing::Screen;
use answerkey::grade::testing::{Assignment, names};

static ASSIGNMENTS: LazyLock<Vec<Assignment>> =
    LazyLock::new(|| names().into_iter().filter_map(Assignment::built_in).collect());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&pick, rest)) = bytes.split_first() else { return };
    let (input, output) = rest.split_at(rest.iter().position(|&byte| byte == 0).unwrap_or(0));
    let (input, game) =
        (String::from_utf8_lossy(input), ASSIGNMENTS[usize::from(pick) % ASSIGNMENTS.len()].exercises[0].game());
    // The input is the teacher's, and small. Long numbers in it only make the run slow.
    if let Some(game) =
        game.filter(|_| input.len() < 40 && !input.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() > 4))
    {
        let _ = game.rules().check(&input, &Screen::new(output));
    }
});
