//! Puts a repair into words: a hint for the student, and a diff for the teacher.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use similar::TextDiff;

use crate::grade::edits::{SmallEdit, Topic, variables_in};
use crate::grade::model::results::{Fix, Hint};
use crate::grade::model::visible;
use crate::grade::syntax::Files;
use crate::grade::{fingerprint, regex};

const LONGEST_SUMMARY: usize = 160;
const LONGEST_DIFF: usize = 4000;

/// Such as "line 7" or "lines 7, 9 and 11".
fn in_words(lines: &[usize]) -> String {
    let mut numbers: Vec<String> = lines.iter().map(usize::to_string).collect();
    let last = numbers.pop().unwrap_or_default();
    if numbers.is_empty() { format!("line {last}") } else { format!("lines {} and {last}", numbers.join(", ")) }
}

/// `of_file` is empty, or such as " of main.py".
fn sentence(topic: Topic, lines: &[usize], of_file: &str) -> String {
    let place = format!("{}{of_file}", in_words(lines));
    match topic {
        Topic::Comparison if lines.len() > 1 => format!("Look at the comparisons on {place}."),
        Topic::Comparison => format!("Look at the comparison on {place}."),
        Topic::Condition => format!("Look at the condition on {place}."),
        Topic::Operator => format!("Look at the operators on {place}."),
        Topic::Number => format!("Look at the numbers on {place}."),
        Topic::Variable => format!("Check that {place} uses the right variables."),
        Topic::Text => format!("Look at the text in quotation marks on {place}."),
        Topic::Position => format!("Look at the index on {place}."),
        Topic::LoopRange => format!("Check where the loop on {place} starts and stops."),
        Topic::ReturnValue => format!("Check what is returned on {place}."),
        Topic::Declaration => format!("Check the type and the first value of the variable on {place}."),
        Topic::UnsetVariable => {
            format!("Check that every variable has a first value before {place}.")
        }
        Topic::Branching => format!("Check how the if on {place} works together with the one before it."),
        Topic::Semicolon => format!("Look at the punctuation on {place}."),
        Topic::Braces => format!("Check whether {place} really belongs to the if or the loop above it."),
        Topic::Statement => {
            format!("Follow {place} step by step with some inputs, and check that the code does what you mean.")
        }
        Topic::NeedlessStatement => format!("Check what {place} does, and when it runs."),
        Topic::MissingStatementAfter if lines.len() > 1 => format!("Check whether a step is missing between {place}."),
        Topic::MissingStatementAfter => format!("Check whether a step is missing after {place}."),
        Topic::MissingStatementBefore => format!("Check whether a step is missing before {place}."),
        Topic::Order if lines.len() > 1 => format!("Check whether {place} are in the right order."),
        Topic::Order => format!("Check whether {place} is in the right place."),
        Topic::Indentation => format!("Look at the indentation of {place}."),
        Topic::PrintForReturn => {
            format!("Check what the function gives back at {place}, and whether it should end there.")
        }
    }
}

/// An id that is the same for the same `edits`, whatever the variables of the program in `files` are called.
fn id_of(edits: &[SmallEdit], files: &Files) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(r"\w+|\S"));
    let variables = variables_in(files);
    let mut numbers = BTreeMap::new();
    let mut parts = Vec::new();
    for token in edits.iter().flat_map(|edit| [&edit.before, &edit.after]).flat_map(|code| TOKEN.find_iter(code)) {
        let next = numbers.len();
        parts.push(match variables.contains(token.as_str()) {
            true => format!("variable {}", numbers.entry(token.as_str()).or_insert(next)),
            false => token.as_str().to_owned(),
        });
    }
    fingerprint(parts)[..6].to_owned()
}

/// The hint for `edits`, which turn `wrong` into `repaired`. Their offsets are in `wrong`. After them, the branch on the
/// `unused_line` of the first edit's file never runs.
pub fn hint_for(edits: &[SmallEdit], unused_line: Option<usize>, wrong: &Files, repaired: &Files) -> Hint {
    let lines_of = |edit: &SmallEdit| Vec::from_iter(edit.lines_in(&wrong.source[edit.path()]));
    let of_file = |path: &str| match wrong.source.len() {
        1 => String::new(),
        _ => format!(" of {}", visible::line(path, 100)),
    };
    let file = edits[0].path();
    let mut in_order: Vec<&SmallEdit> = edits.iter().collect();
    in_order.sort_by_key(|edit| (edit.path() != file, lines_of(edit)));
    let mut sentences: Vec<String> =
        in_order.iter().map(|edit| sentence(edit.topic, &lines_of(edit), &of_file(edit.path()))).collect();
    sentences.dedup();
    let mut lines: Vec<usize> =
        in_order.iter().filter(|edit| edit.path() == file).flat_map(|edit| lines_of(edit)).collect();
    if let Some(line) = unused_line.filter(|line| !lines.contains(line)) {
        sentences.push(format!("Also check what line {line}{} does, and when it runs.", of_file(file)));
        lines.push(line);
    }
    lines.sort_unstable();
    lines.dedup();

    let mut diff = String::new();
    for (path, text) in wrong.source.iter().filter(|(path, text)| repaired.source[*path] != **text) {
        let changes = TextDiff::from_lines(text, &repaired.source[path]);
        diff += &changes.unified_diff().context_radius(1).missing_newline_hint(false).header(path, path).to_string();
    }
    let changes: Vec<String> = in_order.iter().map(|edit| format!("{}  ->  {}", edit.before, edit.after)).collect();
    let fix = Fix {
        diff: visible::cut(&visible::text(&diff), LONGEST_DIFF),
        summary: visible::line(&changes.join(", and "), LONGEST_SUMMARY),
        id: id_of(edits, wrong),
    };
    Hint { file: file.to_owned(), lines, text: sentences.join(" "), fix: Some(fix) }
}
