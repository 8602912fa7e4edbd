//! How alike two pieces of code are, by the runs of three tokens that they share.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use regex::Regex;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use tree_sitter::Node;

use super::small_edit::{Directness, SmallEdit, Topic};
use super::source_file::SourceFile;
use crate::grade::regex;
use crate::grade::syntax::{Edit, Files, apply};

/// Borrowed code that changes more words and signs than this is a rewrite.
const MOST_TOKENS_OF_A_SLIP: usize = 2;

/// A hash of each run of three tokens.
pub type Phrases = BTreeSet<u64>;

/// The tokens of `code`. With `counts_indentation`, each line starts with one that says how its indentation changes.
fn tokens(code: &str, counts_indentation: bool) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(r#""[^"]*"|[A-Za-z0-9_]+|[<>=!+\-*/&|]+|[^\s{}]"#));
    let mut tokens = Vec::new();
    let mut earlier_depth = 0;
    for line in code.lines().filter(|line| !line.trim().is_empty()) {
        let depth = line.len() - line.trim_start().len();
        if counts_indentation {
            tokens.push(if depth > earlier_depth {
                "indent"
            } else if depth < earlier_depth {
                "dedent"
            } else {
                "line"
            });
        }
        earlier_depth = depth;
        tokens.extend(TOKEN.find_iter(line).map(|token| token.as_str()));
    }
    tokens
}

fn phrases_in(tokens: &[&str]) -> Phrases {
    let hash = |phrase: &[&str]| {
        let mut hasher = DefaultHasher::new();
        phrase.hash(&mut hasher);
        hasher.finish()
    };
    tokens.windows(3).map(hash).collect()
}

/// The phrases of `code`, in which all of `variables` count as the same word.
pub fn phrases_without_names(code: &str, variables: &BTreeSet<&str>) -> Phrases {
    let all = tokens(code, false).into_iter();
    phrases_in(&all.map(|token| if variables.contains(token) { "variable" } else { token }).collect::<Vec<_>>())
}

/// How many words and signs are taken out, put in or replaced to turn `old` into `new`.
fn tokens_changed(old: &str, new: &str) -> usize {
    let steps = capture_diff_slices(Algorithm::Myers, &tokens(old, false), &tokens(new, false));
    let changes = steps.iter().filter(|step| step.tag() != DiffTag::Equal);
    changes.map(|step| step.old_range().len().max(step.new_range().len())).sum()
}

/// The topic of turning `old` into `new`, if only their signs differ, or only the order of their names.
fn topic_of_change(old: &str, new: &str) -> Option<Topic> {
    let is_a_word = |token: &&str| token.starts_with(|c: char| c.is_alphanumeric() || "_\"".contains(c));
    let [(mut old_words, old_signs), (mut new_words, new_signs)] =
        [old, new].map(|code| tokens(code, false).into_iter().partition::<Vec<_>, _>(is_a_word));
    if old_words == new_words {
        return Some(Topic::Operator);
    }
    old_words.sort_unstable();
    new_words.sort_unstable();
    (old_words == new_words && old_signs == new_signs).then_some(Topic::Variable)
}

impl SmallEdit {
    /// Puts `text` from a right program in the place of `node`.
    pub(super) fn borrowing(file: &SourceFile<'_>, node: Node<'_>, text: &str, weight: f64) -> Self {
        let mut edit = Self::replacing(file, node, text, weight);
        if edit.topic == Topic::Statement {
            edit.topic = topic_of_change(&edit.before, &edit.after).unwrap_or(Topic::Statement);
        }
        let is_a_rewrite = tokens_changed(file.text_of(node), text) > MOST_TOKENS_OF_A_SLIP;
        if is_a_rewrite { Self { directness: edit.directness.min(Directness::Rewrites), ..edit } } else { edit }
    }
}

/// From 0 for nothing in common to 1 for the same.
pub fn likeness<T: Ord>(one: &BTreeSet<T>, other: &BTreeSet<T>) -> f64 {
    2.0 * one.intersection(other).count() as f64 / (one.len() + other.len()).max(1) as f64
}

/// How many right programs have each phrase.
#[derive(Default)]
pub struct UsualPhrases {
    counts: BTreeMap<u64, usize>,
    program_count: usize,
}

impl UsualPhrases {
    pub fn add_program(&mut self, code: &str, is_python: bool) {
        self.program_count += 1;
        for phrase in phrases_in(&tokens(code, is_python)) {
            *self.counts.entry(phrase).or_default() += 1;
        }
    }

    /// How usual `phrases` are, from 0 to 1. To be in any right program counts for more than to be in further ones.
    fn usualness<'p>(&self, phrases: impl Iterator<Item = &'p u64>) -> f64 {
        let share =
            |phrase| self.counts.get(phrase).map_or(0.0, |&count| (count as f64 / self.program_count as f64).sqrt());
        let shares: Vec<f64> = phrases.map(share).collect();
        shares.iter().sum::<f64>() / shares.len().max(1) as f64
    }

    /// How much more like the right programs `code` becomes by `edit`, from -1 to 1.
    pub fn gain(&self, code: &str, edit: &SmallEdit, is_python: bool) -> f64 {
        let ranges = || edit.edits.iter().filter_map(|edit| edit.range.clone());
        let first = ranges().map(|range| range.start).min().unwrap_or(0);
        let last = ranges().map(|range| range.end).max().unwrap_or(code.len());
        // Only the lines of the edit and their neighbours are compared.
        let start = code[..first].rmatch_indices('\n').nth(1).map_or(0, |(at, _)| at + 1);
        let end = code[last..].match_indices('\n').nth(1).map_or(code.len(), |(at, _)| last + at);
        let moved = ranges()
            .zip(&edit.edits)
            .map(|(range, edit)| Edit::replace("", range.start - start..range.end - start, &edit.text));
        let edited = apply(&Files::single("", &code[start..end]), &moved.collect::<Vec<_>>());
        let before = phrases_in(&tokens(&code[start..end], is_python));
        let after = phrases_in(&tokens(&edited.source[""], is_python));
        self.usualness(after.difference(&before)) - self.usualness(before.difference(&after))
    }
}
