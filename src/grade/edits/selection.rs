//! Chooses among all possible edits: the bugs to plant in a solution, and the repairs to try on a wrong program.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::borrowed::RightPrograms;
use super::differences::Differences;
use super::small_edit::{Directness, SmallEdit, Topic};
use super::source_file::SourceFile;
use super::{expressions, nodes, statements};
use crate::grade::syntax::{Edit, Files, ancestors, apply};
use crate::grade::{fingerprint, regex};

/// How much it counts that an edit makes a program more like the right ones, and that it is on a line that crashed.
const WEIGHT_OF_LIKENESS: f64 = 4.0;
const WEIGHT_OF_A_CRASH: f64 = 1.5;
/// Pairs of edits are borrowed from a right function that is at most this many edits away.
const FARTHEST_LENDER_OF_PAIRS: usize = 4;

/// One or two small edits, to be made together.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub parts: Vec<SmallEdit>,
    /// The function in which the first is made.
    pub function: Option<String>,
    promise: f64,
}

/// What a program's source shows of the inputs that matter to it: its numbers, and the short texts that it tests for.
#[derive(Default)]
pub struct Constants {
    pub numbers: Vec<f64>,
    pub texts: Vec<String>,
    /// Whether it asks which of two values is the larger, where neither is a constant.
    pub orders_values: bool,
    /// Whether it reads numbers with decimals, and would not cut them off silently anywhere.
    pub reads_fractions: bool,
}

impl Candidate {
    fn new(file: &SourceFile<'_>, parts: Vec<SmallEdit>, promise: f64) -> Self {
        Self { function: file.function_name_at(parts[0].offset).map(str::to_owned), parts, promise }
    }

    /// The same candidate with just one `part` of it.
    pub fn with_only(&self, part: &SmallEdit) -> Self {
        Self { parts: vec![part.clone()], ..self.clone() }
    }

    pub fn directness(&self) -> Directness {
        if let [only] = &self.parts[..] { only.directness } else { Directness::MayHideTheFault }
    }

    pub fn edits(&self) -> Vec<Edit> {
        self.parts.iter().flat_map(|part| part.edits.clone()).collect()
    }

    /// The same for all candidates that give the same program, whatever its spacing.
    fn key(&self, file: &SourceFile<'_>) -> String {
        let edited = apply(&Files::single(file.path, file.syntax.text), &self.edits());
        key_of(file, &edited.source[file.path])
    }
}

fn key_of(file: &SourceFile<'_>, text: &str) -> String {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    fingerprint(
        lines
            .map(|line| format!("{} {}", line.len() - line.trim_start().len(), line.replace(' ', "")))
            .chain([file.path.to_owned()]),
    )
}

fn general_edits(file: &SourceFile<'_>) -> Vec<SmallEdit> {
    [expressions::edits_in(file), statements::edits_in(file)].concat()
}

/// The names of all the variables of a program.
pub fn variables_in(files: &Files) -> BTreeSet<&str> {
    SourceFile::all_in(files).iter().flat_map(|file| file.variables_made_in(file.syntax.root())).collect()
}

fn reads_fractions(source: &str) -> bool {
    static FRACTIONS: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"float(?:\(|, *)input|(?:next|parse)(?:Double|Float)|scanf *\( *"[^"]*%l?f"#));
    static CUT_OFF: LazyLock<Regex> = LazyLock::new(|| regex(r#"parseInt|atoi|scanf *\( *"[^"]*%l*[diu]"#));
    FRACTIONS.is_match(source) && !CUT_OFF.is_match(source)
}

pub fn constants_in(files: &Files) -> Constants {
    const LONGEST_TEXT: usize = 20;
    let mut constants = Constants::default();
    for file in SourceFile::all_in(files) {
        constants.reads_fractions |= reads_fractions(file.syntax.text);
        for node in file.syntax.nodes() {
            if let [left, sign, right] = nodes::children(node)[..] {
                let is_an_order = nodes::is_operation(node) && ["<", "<=", ">", ">="].contains(&file.text_of(sign));
                constants.orders_values |= is_an_order && !nodes::is_number(left) && !nodes::is_number(right);
            }
            constants.orders_values |= ["min", "max", "sorted", "sort"].contains(&file.text_of(node));
            let text = file.text_of(node).trim_matches(['"', '\'']);
            let is_tested = || ancestors(node).any(|holder| nodes::is_field(holder, "condition"));
            match text.parse::<f64>() {
                Ok(number) if nodes::is_number(node) && !constants.numbers.contains(&number) => {
                    constants.numbers.push(number)
                }
                _ if nodes::is_text(node) && text.len() <= LONGEST_TEXT && !text.contains('\\') && is_tested() => {
                    constants.texts.push(text.to_owned());
                }
                _ => {}
            }
        }
    }
    constants
}

/// At most `most` bugs for the right program in `files`, in the order of its source. If there are more, every line gets
/// its first before any gets its second.
pub fn planted_bugs(files: &Files, most: usize) -> Vec<Candidate> {
    let mut ranked = Vec::new();
    for file in SourceFile::all_in(files) {
        let mut seen = BTreeSet::from([key_of(&file, file.syntax.text)]);
        let mut edits = general_edits(&file);
        edits.retain(|edit| edit.is_a_likely_bug);
        // A swap of variables is nearly always noticed, so it says the least about the cases.
        edits.sort_by_key(|edit| edit.topic == Topic::Variable);
        let mut count_by_line = BTreeMap::<usize, usize>::new();
        for edit in edits {
            let line = edit.line_in(file.syntax.text);
            let is_a_swap = edit.topic == Topic::Variable;
            let bug = Candidate::new(&file, vec![edit], 0.0);
            if seen.insert(bug.key(&file)) {
                let count = count_by_line.entry(line).or_default();
                *count += 1;
                ranked.push(((is_a_swap, *count), line, bug));
            }
        }
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    ranked.truncate(most);
    ranked.sort_by_key(|(rank, line, bug)| (bug.parts[0].path().to_owned(), *line, *rank));
    ranked.into_iter().map(|(.., bug)| bug).collect()
}

/// The edits that lead towards one right function, alone and in pairs. The nearer it is, the more they promise.
fn towards(file: &SourceFile<'_>, differences: &Differences) -> Vec<Candidate> {
    let distance = differences.distance();
    let mut candidates = Vec::new();
    for (position, first) in differences.edits.iter().enumerate() {
        candidates.push(Candidate::new(file, vec![first.clone()], 9.0 / distance as f64));
        for second in differences.edits[position + 1..].iter().filter(|_| distance <= FARTHEST_LENDER_OF_PAIRS) {
            let promise = if distance == 2 { 5.0 } else { 6.0 / distance as f64 };
            candidates.push(Candidate::new(file, vec![first.clone(), second.clone()], promise));
        }
    }
    candidates
}

/// What might repair the program in `files`, the most promising first. It has crashed on the `crashed_lines`.
pub fn possible_repairs(files: &Files, right: &RightPrograms, crashed_lines: &BTreeSet<usize>) -> Vec<Candidate> {
    let mut all: Vec<Candidate> = Vec::new();
    for file in SourceFile::all_in(files) {
        let borrowings = right.borrowings_for(&file);
        let text = file.syntax.text;
        let evidence_for = |edit: &SmallEdit| {
            let has_crashed = crashed_lines.contains(&edit.line_in(text));
            WEIGHT_OF_LIKENESS * borrowings.usual_phrases.gain(text, edit, file.is_python())
                + WEIGHT_OF_A_CRASH * f64::from(has_crashed)
        };
        let mut singles = general_edits(&file);
        singles.retain(|edit| edit.weight > 0.0);
        singles.extend(borrowings.pieces.iter().cloned());
        let mut candidates: Vec<Candidate> =
            singles.into_iter().map(|edit| Candidate::new(&file, vec![edit.clone()], edit.weight)).collect();
        candidates.extend(borrowings.differences.iter().flat_map(|differences| towards(&file, differences)));

        // Of the candidates that give one program, the first describes it best: a general edit, and a single one.
        let unedited = key_of(&file, text);
        let mut position_of_key = BTreeMap::<String, usize>::new();
        for mut candidate in candidates {
            let key = candidate.key(&file);
            candidate.promise += candidate.parts.iter().map(evidence_for).sum::<f64>() / candidate.parts.len() as f64;
            if let Some(&position) = position_of_key.get(&key) {
                all[position].promise = all[position].promise.max(candidate.promise) + 0.15;
            } else if key != unedited {
                position_of_key.insert(key, all.len());
                all.push(candidate);
            }
        }
    }
    all.sort_by(|one, other| other.promise.total_cmp(&one.promise));
    all
}
