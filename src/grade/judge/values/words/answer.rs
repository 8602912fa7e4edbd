//! The statements of the solution that a program must make too, and the words that tell each from the others.

use std::collections::BTreeSet;

use super::negation;
use super::statement::{self, Statement};
use crate::grade::judge::values::numbers::quantity::{Need, Quantity};
use crate::grade::judge::values::numbers::table::Table;
use crate::grade::judge::values::page::Page;
use crate::grade::judge::values::value_outcome::quoted;
use crate::grade::reading::token::naming_words;

/// One of the solution's statements that changes with its input.
#[derive(Clone, Debug)]
pub struct Answer {
    pub statement: Statement,
    /// The words that a program must have to make it.
    pub required: Vec<String>,
    /// The words that not all its rivals have, in the groups that common words part. "Today is Monday, and then
    /// Friday" has two, and a program must give both.
    pub parts: Vec<Vec<String>>,
    /// Whether no rival has the required words. If one has, it differs by a negation or by further words.
    pub has_words_of_its_own: bool,
    /// The words of its rivals that it lacks.
    pub forbidden: BTreeSet<String>,
    /// Whether it denies its required words. It is `None` if a "not" of it is about something else.
    pub is_denial: Option<bool>,
    /// The answers that the solution gives instead of it.
    pub rivals: Vec<usize>,
    /// Whether its line also holds a number that is looked for.
    pub is_beside_a_number: bool,
    pub is_ignored: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub all: Vec<Answer>,
    /// The words of the solution's prompts, which name the task's subject and not an answer.
    pub prompt_words: BTreeSet<String>,
    /// The words of all the answers.
    pub vocabulary: BTreeSet<String>,
    /// The sentences that the solution says in every case.
    pub steady: Vec<Statement>,
    /// For each case, the [`sequence`](Self::sequence_in) of the solution's run.
    pub sequences: Vec<Vec<(String, bool)>>,
}

/// Whether the first line of `sentence` in some run holds one of the `quantities`, other than an echo.
fn holds_a_value(sentence: &Statement, table: &Table<'_>, quantities: &[Quantity]) -> bool {
    sentence.first.iter().zip(&table.rows).any(|(first, row)| {
        let mut cells = row.iter().filter(|cell| first.as_ref().is_some_and(|first| first.line == cell.line));
        cells
            .any(|cell| quantities.iter().any(|quantity| quantity.column == cell.column && quantity.need != Need::Echo))
    })
}

fn most_numbers(sentence: &Statement) -> usize {
    sentence.first.iter().flatten().map(|first| first.numbers).max().unwrap_or(0)
}

/// Whether the solution says one of the two in place of the other, or goes back and forth between them.
fn take_turns(one: &Statement, other: &Statement) -> bool {
    !one.ever_comes_with(other) || one.is_ever_repeated() && other.is_ever_repeated() && one.counts != other.counts
}

/// Whether two sentences with numbers say different things about the same number, as "Level 3" and "Below level 1" do.
fn are_about_one_number(one: &Statement, other: &Statement) -> bool {
    let share_a_word = one.words().iter().any(|word| word.len() > 1 && other.words().contains(word));
    let start_with_it = one.text.starts_with('#') && other.text.starts_with('#');
    take_turns(one, other) && most_numbers(one) == most_numbers(other) && (share_a_word || start_with_it)
}

/// The sentences that are answers, and not wording or the label of a number.
fn changing_sentences(table: &Table<'_>, quantities: &[Quantity], has_contrast: bool) -> Vec<Statement> {
    let mut sentences = statement::sentences(table.pages);
    let is_given_something = table.pages.iter().any(|page| !page.given.is_empty());
    sentences.retain(|sentence| {
        let changes =
            if has_contrast { !sentence.is_steady() } else { is_given_something || sentence.is_ever_repeated() };
        changes && !sentence.is_prompt && !sentence.words().is_empty()
    });
    let is_an_answer: Vec<bool> = (0..sentences.len())
        .map(|at| {
            let mut others = sentences.iter().enumerate().filter(|(other, _)| *other != at);
            !holds_a_value(&sentences[at], table, quantities)
                || others.any(|(_, other)| are_about_one_number(&sentences[at], other))
        })
        .collect();
    sentences
        .into_iter()
        .zip(is_an_answer)
        .filter(|(_, is_an_answer)| *is_an_answer)
        .map(|(sentence, _)| sentence)
        .collect()
}

/// The words of `statement` without those that only deny. A bare "yes" or "no" is a word like any other.
fn subject_words(statement: &Statement) -> Vec<&str> {
    let mut words = statement.words();
    words.retain(|word| !negation::is_about_truth(word));
    words
}

fn parts_of(statement: &Statement, mut rivals: Vec<&Statement>) -> Vec<Vec<String>> {
    // A refusal has a wording of its own, so it does not show what the wording of the other answers is. Nor does an answer
    // that shares no word with any other.
    let all = [&rivals[..], &[statement]].concat();
    let stands_apart = |one: &Statement| {
        let words = one.words();
        let shares_a_word = |other: &&&Statement| other.words().iter().any(|word| words.contains(word));
        one.is_a_refusal() || all.iter().filter(shares_a_word).count() == 1
    };
    if !stands_apart(statement) && rivals.iter().filter(|rival| !stands_apart(rival)).count() > 1 {
        rivals.retain(|rival| !stands_apart(rival));
    }
    let words = subject_words(statement);
    let parts = words.split(|word| !rivals.is_empty() && rivals.iter().all(|rival| rival.words().contains(word)));
    parts.filter(|part| !part.is_empty()).map(|part| part.iter().map(|word| (*word).to_owned()).collect()).collect()
}

fn answer_of(statements: &[Statement], at: usize, is_beside_a_number: bool, prompt_words: &BTreeSet<String>) -> Answer {
    let statement = &statements[at];
    let rivals: Vec<usize> =
        (0..statements.len()).filter(|&other| other != at && take_turns(statement, &statements[other])).collect();
    let words = subject_words(statement);
    let rivals_words: BTreeSet<&str> = rivals.iter().flat_map(|&rival| subject_words(&statements[rival])).collect();
    let mut required: Vec<&str> = words.iter().copied().filter(|word| !rivals_words.contains(word)).collect();
    let has_words_of_its_own = !required.is_empty() || words.is_empty();
    if words.is_empty() {
        required = statement.words();
    } else if required.is_empty() {
        required.clone_from(&words);
    }
    if required.iter().any(|word| !prompt_words.contains(*word)) {
        required.retain(|word| !prompt_words.contains(*word));
    }
    let positions: Vec<usize> =
        (0..statement.tokens.len()).filter(|&at| required.contains(&statement.tokens[at].key.as_str())).collect();
    let mut forbidden: BTreeSet<&str> = rivals_words.into_iter().filter(|word| !words.contains(word)).collect();
    if words.is_empty() {
        forbidden.extend(["yes", "no"].into_iter().filter(|word| !required.contains(word)));
    }
    Answer {
        required: required.into_iter().map(str::to_owned).collect(),
        parts: parts_of(statement, rivals.iter().map(|&rival| &statements[rival]).collect()),
        has_words_of_its_own,
        forbidden: forbidden.into_iter().map(str::to_owned).collect(),
        is_denial: negation::denies(&statement.tokens, &positions),
        rivals,
        is_beside_a_number,
        is_ignored: false,
        statement: statement.clone(),
    }
}

impl Answer {
    /// Whether it is nothing but a yes or a no.
    pub fn is_yes_or_no(&self) -> bool {
        self.required.iter().all(|word| negation::is_yes_or_no(word))
    }

    pub fn quoted(&self) -> String {
        quoted(&self.statement.text)
    }
}

impl Answers {
    /// Learns from the solution's `table`.
    pub fn learn(table: &Table<'_>, quantities: &[Quantity], has_contrast: bool) -> Self {
        let mut prompt_words = BTreeSet::new();
        for page in table.pages {
            let later_prompts = page.lines.iter().filter(|line| line.is_prompt).map(|line| &line.text);
            prompt_words.extend(page.opening.iter().chain(later_prompts).flat_map(|text| naming_words(text)));
        }
        let statements = statement::merged(changing_sentences(table, quantities, has_contrast));
        let all = (0..statements.len())
            .map(|at| answer_of(&statements, at, holds_a_value(&statements[at], table, quantities), &prompt_words))
            .collect();
        let mut steady = statement::sentences(table.pages);
        steady.retain(|sentence| {
            let is_only_words =
                most_numbers(sentence) == 0 && !sentence.words().is_empty() && !sentence.text.contains('…');
            sentence.is_steady() && is_only_words && !sentence.is_prompt && !sentence.is_before_more_input
        });
        let vocabulary = statements.iter().flat_map(Statement::words).map(str::to_owned).collect();
        let mut answers = Self { all, prompt_words, vocabulary, steady, sequences: Vec::new() };
        answers.sequences = table.pages.iter().map(|page| answers.sequence_in(page)).collect();
        answers
    }

    /// The first required word of each answer wherever it comes in `page`, and whether it is denied there.
    pub fn sequence_in(&self, page: &Page) -> Vec<(String, bool)> {
        let mut sequence = Vec::new();
        for line in page.statements() {
            let tokens = statement::spoken_tokens(page, line);
            for (at, token) in tokens.iter().enumerate() {
                if self.all.iter().any(|answer| !answer.is_ignored && answer.required[0] == token.key) {
                    let (start, clause) = negation::clause_at(&tokens, at);
                    let is_denied = at >= start && negation::denies(clause, &[at - start]) == Some(true);
                    sequence.push((token.key.clone(), is_denied));
                }
            }
        }
        sequence
    }

    /// Each group of answers that take turns, in a few words.
    pub fn describe(&self) -> Vec<String> {
        const MOST_LISTED: usize = 8;
        let mut described = BTreeSet::new();
        let mut lines = Vec::new();
        for (at, answer) in self.all.iter().enumerate() {
            let group = [at].into_iter().chain(answer.rivals.iter().copied());
            let new = group.filter(|&number| !self.all[number].is_ignored && described.insert(number));
            let mut texts: Vec<String> = new.map(|number| self.all[number].quoted()).collect();
            if texts.len() > MOST_LISTED {
                texts.splice(MOST_LISTED.., ["others".to_owned()]);
            }
            if !texts.is_empty() {
                lines.push(format!("the words {}", texts.join(" or ")));
            }
        }
        lines
    }
}
