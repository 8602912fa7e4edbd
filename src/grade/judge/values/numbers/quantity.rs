//! The numbers in the solution's output that a program must show too.

use std::collections::BTreeSet;

use super::digits::Precision;
use super::naming::Namer;
use super::table::{Content, Table};
use crate::grade::judge::values::label::Label;
use crate::grade::judge::values::page;
use crate::grade::judge::values::settings::ValueSettings;
use crate::grade::reading::contrast::Slot;
use crate::grade::reading::english;
use crate::grade::reading::token::{self, Number, Token};

/// How many items of a list `grade verify` shows.
const EXAMPLE_ITEMS: usize = 6;

/// Why one of the solution's columns is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// It is an answer, and earns points.
    Answer,
    /// It never changes, so it may be an answer or only wording. Its absence is a question.
    PossibleAnswer,
    /// It numbers the lines of an answer. It earns nothing, but must be right.
    Counter,
    /// It repeats the input. It may be left out, but not replaced by another number.
    Echo,
    /// The teacher has said to ignore it.
    Ignored,
}

/// What a quantity is in one case.
#[derive(Clone, Debug, Default)]
pub struct Occurrence {
    /// Empty if the solution does not show it in this case.
    pub numbers: Vec<Number>,
    pub label: Label,
    /// Where each of its numbers comes among all those of the run.
    pub positions: Vec<usize>,
    /// For each of its numbers, its [`Table::owners`].
    pub owners: Vec<BTreeSet<String>>,
    /// For each of its numbers, its [`Table::number_in_front`].
    pub numbers_in_front: Vec<Option<f64>>,
    /// How many of its numbers stand on each line, and how far that line is indented.
    pub layout: Vec<RowLayout>,
    /// The first line that holds it.
    pub line: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowLayout {
    pub count: usize,
    pub indent: usize,
}

impl Occurrence {
    /// The sign between its numbers, if they are the parts of a time or a date.
    pub fn joining_sign(&self) -> Option<&'static str> {
        let lengths: Vec<usize> = self.numbers.iter().map(|number| number.text.len()).collect();
        let signs = match lengths[..] {
            [_, 2] => &[":"][..],
            [1 | 2, 2, 2] => &[":", "/"],
            [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 4] => &["/", "-"],
            _ => &[],
        };
        signs.iter().copied().find(|sign| self.line.contains(&joined(&self.numbers, sign)))
    }

    /// Its numbers, for a message.
    pub fn written(&self) -> String {
        joined(&self.numbers, self.joining_sign().unwrap_or(" "))
    }
}

/// A number, or a list of them, that the solution prints at one place.
#[derive(Clone, Debug)]
pub struct Quantity {
    pub name: String,
    /// What messages call it if its label makes no good name, such as the solution's line with `#` in its place.
    pub clearer_name: Option<String>,
    pub need: Need,
    /// Its column in the solution's table.
    pub column: usize,
    pub by_case: Vec<Occurrence>,
    pub slots: Vec<Slot>,
    pub precision: Precision,
    pub is_list: bool,
    pub is_made_of_inputs: bool,
    pub is_in_prompts: bool,
    /// Whether it is printed between inputs, as a balance is in a menu loop.
    pub is_interactive: bool,
    /// Whether its line also holds an answer.
    pub is_beside_an_answer: bool,
}

/// How the `cells` of a run are laid out on lines.
pub fn layout_of(table: &Table<'_>, run: usize, cells: &[usize]) -> Vec<RowLayout> {
    let row = &table.rows[run];
    let lines = cells.chunk_by(|one, other| row[*one].line == row[*other].line);
    lines.map(|cells| RowLayout { count: cells.len(), indent: row[cells[0]].place.1 }).collect()
}

fn occurrence(table: &Table<'_>, column: usize, run: usize) -> Occurrence {
    let cells = &table.columns[column].cells[run];
    let Some(&first) = cells.first() else { return Occurrence::default() };
    Occurrence {
        numbers: table.numbers(run, cells).into_iter().cloned().collect(),
        label: table.label(run, first).clone(),
        positions: cells.clone(),
        owners: cells.iter().map(|&cell| table.owners(run, cell)).collect(),
        numbers_in_front: cells.iter().map(|&cell| table.number_in_front(run, cell)).collect(),
        layout: layout_of(table, run, cells),
        line: table.line(run, first).text.trim().to_owned(),
    }
}

/// Whether a line that holds `column` also holds a computed number.
fn is_beside_an_answer(table: &Table<'_>, column: usize) -> bool {
    table.rows.iter().any(|row| {
        row.chunk_by(|one, other| one.line == other.line).any(|cells| {
            cells.iter().any(|cell| cell.column == column)
                && cells.iter().any(|cell| cell.column != column && table.content(cell) == Content::Computed)
        })
    })
}

/// What the solution's `table` is searched for besides the usual.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Echoes {
    AreOptional,
    /// The solution prints nothing else that changes, so they are the answer.
    AreTheAnswer,
}

struct Learner<'a> {
    table: &'a Table<'a>,
    echoes: Echoes,
    /// The naming words of the solution's prompts.
    prompt_words: BTreeSet<String>,
    /// The lines, by their run and number, from which a text has been taken.
    lines_with_text: &'a BTreeSet<(usize, usize)>,
}

impl Learner<'_> {
    fn need_of(&self, column_number: usize, first: &Occurrence) -> Option<Need> {
        let table = self.table;
        let column = &table.columns[column_number];
        let runs = table.runs_with(column_number);
        // Whole numbers that only one of several cases has may be part of a message, as in "Choose 1, 2 or 3".
        let may_be_wording =
            first.numbers.iter().all(Number::is_whole) && (first.numbers.len() == 1 || table.rows.len() > 1);
        match column.content {
            Content::Wording => None,
            _ if self.is_within_a_refusal(column_number, &runs) => None,
            Content::Counter if self.is_within_a_message(column_number, &runs) => {
                if self.repeats_a_prompt(column_number, &runs) { None } else { Some(Need::PossibleAnswer) }
            }
            Content::Computed | Content::Unchanging if self.repeats_a_prompt(column_number, &runs) => None,
            Content::Computed if runs.len() == table.rows.len() && runs.len() > 1 => Some(Need::Answer),
            _ if column.is_in_prompts && (column.content != Content::Computed || runs.len() == 1) => None,
            Content::Computed | Content::Unchanging if runs.len() == 1 && !may_be_wording => Some(Need::Answer),
            Content::Computed if runs.len() > 1 => Some(Need::Answer),
            Content::Computed | Content::Unchanging => Some(Need::PossibleAnswer),
            Content::Counter if self.numbers_other_lines(column_number, &runs) => Some(Need::Counter),
            Content::Counter => Some(Need::Answer),
            Content::Echo if self.echoes == Echoes::AreTheAnswer => Some(Need::Answer),
            Content::Echo if self.is_cut_from_a_word(column_number, runs[0]) => Some(Need::PossibleAnswer),
            Content::Echo if self.may_be_an_answer(column_number, first, &runs) => Some(Need::PossibleAnswer),
            Content::Echo => Some(Need::Echo),
        }
    }

    /// Whether a column stands on one line with words, which is the same in the few cases that have it.
    fn is_within_a_message(&self, column: usize, runs: &[usize]) -> bool {
        let table = self.table;
        let cells = &table.columns[column].cells;
        let first_line = table.line(runs[0], cells[runs[0]][0]);
        let is_on_that_line =
            |run: usize| cells[run].iter().all(|&at| table.line(run, at).text.trim() == first_line.text.trim());
        runs.len() < table.rows.len()
            && first_line.tokens.iter().any(Token::is_word)
            && runs.iter().all(|&run| is_on_that_line(run))
    }

    /// Whether a column only states the limits in a message such as "Error: the month must be from 1 to 12".
    fn is_within_a_refusal(&self, column: usize, runs: &[usize]) -> bool {
        let table = self.table;
        let line = table.line(runs[0], table.columns[column].cells[runs[0]][0]);
        let starts_with_a_refusal = line.tokens.first().is_some_and(|token| token.key == english::REFUSAL);
        // One case cannot show that a number stays the same, and the 25 of "Error: 25 short" is a result.
        let is_fixed = runs.len() > 1 || line.tokens.iter().any(|token| token.key == "must");
        starts_with_a_refusal && is_fixed && self.is_within_a_message(column, runs)
    }

    /// Whether a column only has numbers from the opening prompt, in a sentence such as "It must be from 1 to 7".
    fn repeats_a_prompt(&self, column: usize, runs: &[usize]) -> bool {
        let table = self.table;
        let is_one_sentence = table.columns[column].slots.len() == 1 && runs.len() < table.rows.len();
        let cells = &table.columns[column].cells[runs[0]];
        let opening: Vec<Number> =
            table.pages[runs[0]].opening.iter().flat_map(|line| page::numbers_in(line)).collect();
        is_one_sentence
            && (runs.len() == 1 || table.columns[column].content == Content::Unchanging)
            && table.line(runs[0], cells[0]).tokens.iter().filter(|token| token.is_word()).count() >= 3
            && table.numbers(runs[0], cells).iter().all(|number| opening.contains(number))
    }

    /// Whether an echo is a part that the solution has cut out of what was typed, such as the year of "3/12/2018".
    fn is_cut_from_a_word(&self, column: usize, run: usize) -> bool {
        let table = self.table;
        let cells = &table.columns[column].cells[run];
        let line = table.line(run, cells[0]);
        let number = &table.rows[run][cells[0]].number;
        let typed_words = table.pages[run].given.iter().flat_map(|line| line.split_whitespace());
        let mut holding_it =
            typed_words.filter(|word| page::numbers_in(word).iter().any(|part| part.value == number.value));
        table.columns[column].is_made_of_inputs
            && !line.is_prompt
            && holding_it.all(|word| page::numbers_in(word).len() > 1 && !line.text.contains(word))
    }

    /// Whether a counter stands beside something else that changes.
    fn numbers_other_lines(&self, column: usize, runs: &[usize]) -> bool {
        let table = self.table;
        let is_beside_a_text = runs.iter().any(|&run| {
            table.columns[column].cells[run]
                .iter()
                .any(|&at| self.lines_with_text.contains(&(run, table.rows[run][at].line)))
        });
        is_beside_a_text || table.columns[column].slots.len() > 1 || is_beside_an_answer(table, column)
    }

    /// Whether a number that equals an input has a sentence to itself, under a name that no prompt has. "Largest: 9" is
    /// an answer even if the largest number happens to come first in every case.
    fn may_be_an_answer(&self, column: usize, first: &Occurrence, runs: &[usize]) -> bool {
        let table = self.table;
        let is_alone_on_its_line = runs.iter().all(|&run| {
            let line = table.line(run, table.columns[column].cells[run][0]);
            line.tokens.iter().filter_map(Token::number).count() <= first.numbers.len()
        });
        let has_another_input = runs.iter().all(|&run| table.pages[run].given_numbers().len() > 1);
        let is_named_anew =
            !first.label.is_empty() && first.label.words.iter().all(|word| !self.prompt_words.contains(&word.key));
        let has_one_wording = table.columns[column].slots.len() == 1 && runs.len() == table.rows.len();
        is_alone_on_its_line && has_another_input && is_named_anew && has_one_wording && first.numbers.len() == 1
    }
}

/// The quantities in the solution's `table`, in the order in which they are first printed.
pub fn learn(
    table: &Table<'_>,
    echoes: Echoes,
    lines_with_text: &BTreeSet<(usize, usize)>,
    settings: &ValueSettings,
) -> Vec<Quantity> {
    let mut prompt_words = BTreeSet::new();
    for page in table.pages {
        let later_prompts = page.lines.iter().filter(|line| line.is_prompt).map(|line| &line.text);
        prompt_words.extend(page.opening.iter().chain(later_prompts).flat_map(|text| token::naming_words(text)));
    }
    let learner = Learner { table, echoes, prompt_words, lines_with_text };
    let mut quantities = Vec::new();
    for (number, column) in table.columns.iter().enumerate() {
        let by_case: Vec<Occurrence> = (0..table.rows.len()).map(|run| occurrence(table, number, run)).collect();
        let shown: Vec<&Occurrence> = by_case.iter().filter(|case| !case.numbers.is_empty()).collect();
        let Some(need) = learner.need_of(number, shown[0]) else { continue };
        let is_list = shown.iter().any(|case| case.numbers.len() > 1);
        let is_interactive = column
            .cells
            .iter()
            .enumerate()
            .any(|(run, cells)| cells.iter().any(|&at| table.line(run, at).is_before_more_input));
        let labels: Vec<&Label> = shown.iter().map(|case| &case.label).collect();
        let namer = Namer { table, column: number, prompt_words: &learner.prompt_words };
        let name = if need == Need::Counter { "the numbering".to_owned() } else { namer.short_name(&labels, is_list) };
        let clearer_name = match shown.iter().map(|case| case.joining_sign()).collect::<Option<Vec<_>>>() {
            _ if need == Need::Counter => None,
            Some(signs) => Some(if signs[0] == ":" { "the time" } else { "the date" }.to_owned()),
            None if is_list => None,
            None => namer.clearer_name(&name, need == Need::PossibleAnswer),
        };
        quantities.push(Quantity {
            clearer_name,
            name,
            need,
            column: number,
            slots: column.slots.clone(),
            precision: Precision::of(shown.iter().flat_map(|case| &case.numbers), settings),
            is_list,
            is_made_of_inputs: column.is_made_of_inputs,
            is_in_prompts: column.is_in_prompts,
            is_interactive,
            is_beside_an_answer: is_beside_an_answer(table, number),
            by_case,
        });
    }
    tell_namesakes_apart(&mut quantities, table, &learner.prompt_words);
    quantities
}

/// Gives longer names to the answers that have the same name and come in the same case. If nothing else tells them
/// apart, they are numbered: "the total (2 of 3)".
fn tell_namesakes_apart(quantities: &mut [Quantity], table: &Table<'_>, prompt_words: &BTreeSet<String>) {
    for (number, _) in namesakes(quantities) {
        let namer = Namer { table, column: quantities[number].column, prompt_words };
        if !quantities[number].is_list
            && let Some(name) = namer.whole_label().or_else(|| namer.quotation())
        {
            quantities[number].clearer_name = Some(name);
        }
    }
    for (number, (position, count)) in namesakes(quantities) {
        quantities[number].clearer_name = Some(format!("{} ({position} of {count})", name_of(&quantities[number])));
    }
}

fn name_of(quantity: &Quantity) -> &str {
    quantity.clearer_name.as_ref().unwrap_or(&quantity.name)
}

/// The number of each answer that shares its name, with its position among its namesakes, from 1, and their count.
fn namesakes(quantities: &[Quantity]) -> Vec<(usize, (usize, usize))> {
    let mut found = Vec::new();
    for (number, quantity) in quantities.iter().enumerate() {
        let is_a_namesake = |&other: &usize| {
            let other = &quantities[other];
            let come_together = (0..quantity.by_case.len()).any(|case| quantity.is_in(case) && other.is_in(case));
            name_of(other) == name_of(quantity) && other.earns_points() && come_together
        };
        let group: Vec<usize> = (0..quantities.len()).filter(is_a_namesake).collect();
        if let Some(position) = group.iter().position(|&other| other == number).filter(|_| group.len() > 1) {
            found.push((number, (position + 1, group.len())));
        }
    }
    found
}

impl Quantity {
    pub fn earns_points(&self) -> bool {
        matches!(self.need, Need::Answer | Need::PossibleAnswer)
    }

    pub fn is_in(&self, case: usize) -> bool {
        !self.by_case[case].numbers.is_empty()
    }

    /// Its name and an example.
    pub fn describe(&self) -> String {
        let example = self.by_case.iter().max_by_key(|case| case.numbers.len().min(2));
        format!("{}, such as {}", self.name, example.map(Occurrence::written).unwrap_or_default())
    }
}

/// The first few of `numbers`, for a message.
pub fn listed<'n>(numbers: impl IntoIterator<Item = &'n Number>) -> String {
    joined(numbers, " ")
}

/// The first few of `numbers`, with `sign` between them.
pub fn joined<'n>(numbers: impl IntoIterator<Item = &'n Number>, sign: &str) -> String {
    let mut items: Vec<String> = numbers.into_iter().take(EXAMPLE_ITEMS + 1).map(Number::short).collect();
    if items.len() > EXAMPLE_ITEMS {
        items[EXAMPLE_ITEMS] = "...".to_owned();
    }
    items.join(sign)
}
