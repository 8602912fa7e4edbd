//! The hint for each known mistake. Those that belong to no game are here, and each game has its own.

use crate::grade::games::{self, Hint};
use crate::grade::reading::english;

const GENERAL: &[Hint] = &[
    ("prompt-in-output", "the answer is right, but a prompt is printed with it. Print only what the handout shows."),
    ("same-every-run", "every run plays the same game. Is the random generator always given the same seed?"),
    (
        "never-reaches-edge",
        "one row, column or direction is never drawn. Which values can your random call really give?",
    ),
    ("uneven-draws", "some outcomes come up far more often than others."),
    (
        "new-reader-each-time",
        "it makes a new Scanner for each value. The first one takes all the input, and leaves none for the next.",
    ),
    (
        "no-console",
        "it reads through System.console(), which is null when the input comes from a file. Read System.in.",
    ),
    ("blank-first-line", "the answer is right, but a blank line is printed before it."),
    ("missing-function", "no function has the name that the handout gives."),
    ("prints-not-returns", "the function prints its answer, and returns nothing."),
    ("text-for-number", "the function returns its answer as text."),
    ("changes-argument", "the function changes its argument, and should leave it as it was."),
    ("source-rule", "the source uses what the handout forbids, or lacks what it asks for."),
    ("misses-a-bug", "the tests all pass on a version that has a bug."),
    ("fails-on-solution", "a test fails on a right solution."),
    ("reads-the-source", "the tests read the source of the solution."),
    ("no-test-runs", "the file has no test, or stops before any test runs."),
];

/// The symptom of the mistake `id`. It is empty if there is no such mistake.
pub fn hint(id: &str) -> &'static str {
    let general = GENERAL.iter().find(|(mistake, _)| *mistake == id).map(|(_, symptom)| *symptom);
    general.or_else(|| games::hint(id)).unwrap_or("")
}

/// Whether `output` is `expected` with prompts added, and nothing else changed.
pub fn only_adds_prompts(expected: &str, output: &str) -> bool {
    let mut expected_lines = expected.lines().filter(|line| !line.is_empty()).peekable();
    let mut has_prompt = false;
    for line in output.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
        // A prompt with no newline after it shares its line with the next line of the answer.
        match expected_lines.peek().and_then(|expected| line.strip_suffix(expected)) {
            Some(before) if before.is_empty() || english::is_prompt(before) => {
                expected_lines.next();
                has_prompt |= !before.is_empty();
            }
            _ if english::is_prompt(line) => has_prompt = true,
            _ => return false,
        }
    }
    has_prompt && expected_lines.next().is_none()
}
