//! A program's numbers as a table, with a row for each run and a column for each place in its wording.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::grade::judge::values::label::Label;
use crate::grade::judge::values::page::{self, Line, Page};
use crate::grade::model::outcome::Place;
use crate::grade::reading::contrast::{self, Slot};
use crate::grade::reading::token::{Number, Token};

/// Rows of up to this many numbers, one under another, are a table whose columns mean different things.
const WIDEST_TABLE: usize = 6;
/// With more slots than this, their words are data and not wording, so they are not compared in pairs.
const MOST_SLOTS_MERGED: usize = 300;
/// A line with more values than this is data, and its words are not shared out among them.
const MOST_LABELLED_VALUES: usize = 24;

/// One number in the output.
#[derive(Clone, Debug)]
pub struct Cell {
    pub number: Number,
    pub column: usize,
    /// Its line in the page, and its token in that line.
    pub line: usize,
    pub token: usize,
    pub place: Place,
    /// Its label among [`Table::labels`].
    label: usize,
}

/// What a column holds, as far as the contrast between runs tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// The same in every run, like the 3 of "Lab 3".
    Wording,
    /// The same whenever it is there, which is not in every run. It may be wording or a value.
    Unchanging,
    /// The input, said again.
    Echo,
    /// 1, 2, 3 and so on.
    Counter,
    Computed,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub slots: Vec<Slot>,
    /// For each run, which of its cells are in this column.
    pub cells: Vec<Vec<usize>>,
    pub content: Content,
    /// Whether each of its numbers is one of those that its run was given.
    pub is_made_of_inputs: bool,
    pub is_in_prompts: bool,
}

pub struct Table<'a> {
    pub pages: &'a [Page],
    /// For each run, its numbers in the order in which they were printed.
    pub rows: Vec<Vec<Cell>>,
    pub columns: Vec<Column>,
    labels: Vec<Label>,
    /// For each run, the [`typed_names`] that it was given.
    typed_names: Vec<BTreeSet<String>>,
}

/// Numbers that follow each other on a line with only separators between them, as in a list, a date or a time.
struct Group {
    run: usize,
    line: usize,
    tokens: Range<usize>,
}

/// Whether the tokens `between` two numbers make them parts of one group.
fn joins(earlier: &Token, between: &[Token], later: &Token) -> bool {
    let is_glued = between.len() == 1 && between[0].is_mark_in(":/-") && later.span.start == earlier.span.end + 1;
    is_glued || between.iter().all(|token| token.is_mark_in(",;|'\"$€£%"))
}

fn groups_on(line: &Line) -> Vec<Range<usize>> {
    let tokens = &line.tokens;
    let mut groups: Vec<Range<usize>> = Vec::new();
    for at in (0..tokens.len()).filter(|&at| tokens[at].number().is_some()) {
        match groups.last_mut() {
            Some(group) if joins(&tokens[group.end - 1], &tokens[group.end..at], &tokens[at]) => group.end = at + 1,
            _ => groups.push(at..at + 1),
        }
    }
    groups
}

fn words_in<'t>(texts: impl IntoIterator<Item = &'t String>) -> BTreeSet<String> {
    let words = texts.into_iter().flat_map(|text| text.split(|letter: char| !letter.is_alphabetic()));
    words.filter(|word| word.chars().count() > 1).map(str::to_lowercase).collect()
}

/// For each run, the words of its input that are data, as the name of an item or a person is: the program does not say
/// them before they are typed, nor in a run in which they are not.
fn typed_names(pages: &[Page]) -> Vec<BTreeSet<String>> {
    let mut typed: Vec<BTreeSet<String>> = pages.iter().map(|page| words_in(&page.given)).collect();
    if typed.iter().any(|words| !words.is_empty()) {
        let mut own_words = BTreeSet::new();
        for (page, typed) in pages.iter().zip(&typed) {
            own_words.extend(&words_in(page.lines.iter().map(|line| &line.text)) - typed);
            own_words.extend(words_in(&page.opening));
        }
        typed.iter_mut().for_each(|words| words.retain(|word| !own_words.contains(word)));
    }
    typed
}

fn is_among(typed_names: &BTreeSet<String>, token: &Token) -> bool {
    !typed_names.is_empty() && typed_names.contains(&token.text.to_lowercase())
}

/// The wording of the tokens at `gap`. Brackets and commas are left out, since they come and go with a list's length.
/// So are the `typed_names`.
fn wording(line: &Line, gap: Range<usize>, typed_names: &BTreeSet<String>) -> String {
    let mut kept: Vec<&str> = line.tokens[gap]
        .iter()
        .filter(|token| !token.is_mark_in("[]{},;'\""))
        .map(|token| if is_among(typed_names, token) { "…" } else { token.text.as_str() })
        .collect();
    kept.dedup_by(|one, next| *one == "…" && *next == "…");
    contrast::wording(&kept.join(" "))
}

fn groups_by_slot(pages: &[Page], typed_names: &[BTreeSet<String>]) -> Vec<(Vec<Slot>, Vec<Group>)> {
    let mut slots: Vec<(Vec<Slot>, Vec<Group>)> = Vec::new();
    let mut index_of_slot = BTreeMap::new();
    for (run, page) in pages.iter().enumerate() {
        for (line_number, line) in page.lines.iter().enumerate() {
            let groups = groups_on(line);
            for (at, group) in groups.iter().enumerate() {
                let start = if at == 0 { 0 } else { groups[at - 1].end };
                let end = groups.get(at + 1).map_or(line.tokens.len(), |next| next.start);
                let [before, after] =
                    [start..group.start, group.end..end].map(|gap| wording(line, gap, &typed_names[run]));
                let slot = Slot { before, after };
                let index = *index_of_slot.entry(slot.clone()).or_insert(slots.len());
                if index == slots.len() {
                    slots.push((vec![slot], Vec::new()));
                }
                slots[index].1.push(Group { run, line: line_number, tokens: group.clone() });
            }
        }
    }
    slots
}

/// Whether two slots have the same words on one side, as "BMI # is normal" and "BMI # is high" do.
pub fn share_a_side(one: &Slot, other: &Slot) -> bool {
    let is_shared = |side: &str, other_side: &str| {
        let ends_alike = side == other_side || side.ends_with(&format!(" {other_side}"));
        ends_alike && other_side.split(' ').any(|word| word.len() > 2 && word != "and" && word != "the")
    };
    is_shared(&one.before, &other.before)
        || is_shared(&other.before, &one.before)
        || one.after == other.after && is_shared(&one.after, &other.after)
}

/// Joins slots that are one place in sentences that take turns: they share a side, and no run has both.
fn merge_alternatives(slots: Vec<(Vec<Slot>, Vec<Group>)>) -> Vec<(Vec<Slot>, Vec<Group>)> {
    if slots.len() > MOST_SLOTS_MERGED {
        return slots;
    }
    let mut merged: Vec<(Vec<Slot>, Vec<Group>)> = Vec::new();
    for (slot, groups) in slots {
        let runs: BTreeSet<usize> = groups.iter().map(|group| group.run).collect();
        let alternative = merged.iter_mut().find(|(known_slots, known_groups)| {
            known_slots.iter().any(|known| share_a_side(known, &slot[0]))
                && known_groups.iter().all(|group| !runs.contains(&group.run))
        });
        match alternative {
            Some((known_slots, known_groups)) => {
                known_slots.extend(slot);
                known_groups.extend(groups);
            }
            None => merged.push((slot, groups)),
        }
    }
    merged
}

fn is_equal(one: &Number, other: &Number) -> bool {
    (one.value - other.value).abs() <= 1e-6 * one.value.abs().min(1e5)
}

impl<'a> Table<'a> {
    /// Without `has_contrast`, nothing is taken for wording.
    pub fn new(pages: &'a [Page], has_contrast: bool) -> Self {
        let rows = vec![Vec::new(); pages.len()];
        let mut table = Self { pages, rows, columns: Vec::new(), labels: Vec::new(), typed_names: typed_names(pages) };
        for (slots, groups) in merge_alternatives(groups_by_slot(pages, &table.typed_names)) {
            table.add_columns(slots, &groups);
        }
        for (run, row) in table.rows.iter_mut().enumerate() {
            row.sort_by_key(|cell| (cell.line, cell.token));
            for (at, cell) in row.iter().enumerate() {
                table.columns[cell.column].cells[run].push(at);
            }
        }
        let inputs: Vec<Vec<Number>> = pages.iter().map(Page::given_numbers).collect();
        for column in 0..table.columns.len() {
            table.classify(column, &inputs, has_contrast);
        }
        for run in 0..pages.len() {
            table.add_labels(run);
        }
        table
    }

    /// Adds a column for the groups of one slot, or several columns if the groups are the rows of a table.
    fn add_columns(&mut self, slots: Vec<Slot>, groups: &[Group]) {
        let pages = self.pages;
        let numbers_of = |group: &Group| -> Vec<usize> {
            let tokens = &pages[group.run].lines[group.line].tokens;
            group.tokens.clone().filter(|&at| tokens[at].number().is_some()).collect()
        };
        let width = numbers_of(&groups[0]).len();
        let has_several_rows = groups.windows(2).any(|pair| pair[0].run == pair[1].run);
        let is_a_table =
            has_several_rows && width <= WIDEST_TABLE && groups.iter().all(|group| numbers_of(group).len() == width);
        let column_count = if is_a_table { width } else { 1 };
        for group in groups {
            let line = &pages[group.run].lines[group.line];
            for (position, token) in numbers_of(group).into_iter().enumerate() {
                let Some(number) = line.tokens[token].number() else { continue };
                self.rows[group.run].push(Cell {
                    number: number.clone(),
                    column: self.columns.len() + position % column_count,
                    line: group.line,
                    token,
                    place: line.place(line.tokens[token].span.start),
                    label: 0,
                });
            }
        }
        let column = Column {
            slots,
            cells: vec![Vec::new(); pages.len()],
            content: Content::Computed,
            is_made_of_inputs: false,
            is_in_prompts: groups.iter().all(|group| pages[group.run].lines[group.line].is_prompt),
        };
        self.columns.extend(std::iter::repeat_n(column, column_count));
    }

    pub fn numbers(&self, run: usize, cells: &[usize]) -> Vec<&Number> {
        cells.iter().map(|&at| &self.rows[run][at].number).collect()
    }

    pub fn label(&self, run: usize, cell: usize) -> &Label {
        &self.labels[self.rows[run][cell].label]
    }

    /// The label of a `cell` for a question. It has no typed names, so that all the cases share the question.
    pub fn label_text(&self, run: usize, cell: usize) -> String {
        let words = self.label(run, cell).words.iter().filter(|word| !self.is_a_typed_name(run, word));
        Label { words: words.cloned().collect() }.text()
    }

    pub fn line(&self, run: usize, cell: usize) -> &'a Line {
        &self.pages[run].lines[self.rows[run][cell].line]
    }

    pub fn is_in_brackets(&self, run: usize, cell: usize) -> bool {
        self.line(run, cell).is_in_brackets(self.rows[run][cell].token)
    }

    pub fn is_a_typed_name(&self, run: usize, token: &Token) -> bool {
        is_among(&self.typed_names[run], token)
    }

    /// The typed names on the line of a `cell`, which say whose number it is: "nail" in "nail: 75".
    pub fn owners(&self, run: usize, cell: usize) -> BTreeSet<String> {
        if self.typed_names[run].is_empty() {
            return BTreeSet::new();
        }
        let names = self.line(run, cell).tokens.iter().filter(|token| self.is_a_typed_name(run, token));
        names.map(|name| name.text.to_lowercase()).collect()
    }

    /// The number of another column that comes just before a `cell` on its line, and may say whose it is: 20 in
    /// "$20 bills: 4".
    pub fn number_in_front(&self, run: usize, cell: usize) -> Option<f64> {
        let (before, cell) = (&self.rows[run][cell.checked_sub(1)?], &self.rows[run][cell]);
        (before.line == cell.line && before.column != cell.column).then_some(before.number.value)
    }

    pub fn content(&self, cell: &Cell) -> Content {
        self.columns[cell.column].content
    }

    /// The runs in which `column` has something.
    pub fn runs_with(&self, column: usize) -> Vec<usize> {
        (0..self.rows.len()).filter(|&run| !self.columns[column].cells[run].is_empty()).collect()
    }

    fn classify(&mut self, column: usize, inputs: &[Vec<Number>], has_contrast: bool) {
        let runs = self.runs_with(column);
        let held: Vec<Vec<&Number>> =
            runs.iter().map(|&run| self.numbers(run, &self.columns[column].cells[run])).collect();
        let is_made_of_inputs = runs.iter().zip(&held).all(|(&run, numbers)| {
            numbers.iter().all(|number| inputs[run].iter().any(|input| is_equal(input, number)))
        });
        let is_one_number = held.iter().flatten().all(|number| number.text == held[0][0].text);
        let is_unchanging = has_contrast && (is_one_number || held.len() > 1 && held.iter().all(|row| *row == held[0]));
        let is_in_prompts = self.columns[column].is_in_prompts;
        let is_an_echo = is_made_of_inputs && self.repeats_the_input(column, &runs, inputs)
            || self.is_one_input_beside_fixed_numbers(column, &runs, &held, inputs);
        let content = if is_an_echo {
            Content::Echo
        } else if is_a_counter(&held, is_in_prompts) {
            Content::Counter
        } else if is_unchanging && runs.len() == self.rows.len() {
            Content::Wording
        } else if is_unchanging {
            Content::Unchanging
        } else {
            Content::Computed
        };
        self.columns[column].content = content;
        self.columns[column].is_made_of_inputs = is_made_of_inputs;
    }

    /// Whether a column holds the same part of the input in each of its `runs`. Numbers that are picked from the
    /// input, such as its largest, do not count, since picking them is the task.
    fn repeats_the_input(&self, column: usize, runs: &[usize], inputs: &[Vec<Number>]) -> bool {
        const LATEST_START: usize = 12;
        let cells = &self.columns[column].cells;
        let is_a_stretch_from = |start: usize| {
            runs.iter().all(|&run| {
                let rest = inputs[run].get(start..).unwrap_or_default();
                let held = self.numbers(run, &cells[run]);
                let follows_on =
                    held.len() <= rest.len() && held.iter().zip(rest).all(|(one, other)| is_equal(one, other));
                follows_on || rest.first().is_some_and(|input| held.iter().all(|number| is_equal(input, number)))
            })
        };
        let follows_each_reply = |run: usize| {
            cells[run].iter().all(|&at| {
                let typed = page::numbers_in(&self.line(run, at).last_typed);
                typed.len() == 1 && is_equal(&typed[0], &self.rows[run][at].number)
            })
        };
        (0..LATEST_START).any(is_a_stretch_from) || runs.iter().all(|&run| follows_each_reply(run))
    }

    /// Whether a column that `held` these numbers in its `runs` is like "January 1, 2024", where only the year is typed.
    fn is_one_input_beside_fixed_numbers(
        &self,
        column: usize,
        runs: &[usize],
        held: &[Vec<&Number>],
        inputs: &[Vec<Number>],
    ) -> bool {
        let Some(&[changing]) = changing_positions(held).as_deref() else { return false };
        let is_in_one_sentence = runs.iter().all(|&run| {
            let cells = &self.columns[column].cells[run];
            let line = self.line(run, cells[0]);
            line.tokens.iter().any(Token::is_word) && cells.iter().all(|&at| self.line(run, at).row == line.row)
        });
        let is_the_input = |number: usize| {
            runs.iter()
                .zip(held)
                .all(|(&run, row)| inputs[run].get(number).is_some_and(|input| is_equal(input, row[changing])))
        };
        is_in_one_sentence && held[0].len() > 1 && (0..inputs[runs[0]].len()).any(is_the_input)
    }

    fn add_labels(&mut self, run: usize) {
        let lines = &self.pages[run].lines;
        let mut next_cell = 0;
        let mut heading = Label::default();
        for (line_number, line) in lines.iter().enumerate() {
            let groups = groups_on(line);
            if groups.is_empty() {
                heading = if line.is_prompt { Label::default() } else { Label::of(&line.tokens) };
                continue;
            }
            let count = self.rows[run][next_cell..].iter().take_while(|cell| cell.line == line_number).count();
            let cells = next_cell..next_cell + count;
            next_cell = cells.end;
            let computed: BTreeSet<usize> = self.rows[run][cells.clone()]
                .iter()
                .filter(|cell| matches!(self.content(cell), Content::Computed | Content::Unchanging))
                .map(|cell| cell.token)
                .collect();
            let values: Vec<Range<usize>> =
                groups.iter().filter(|group| computed.range((*group).clone()).next().is_some()).cloned().collect();
            let mut values_outside_brackets = values.clone();
            values_outside_brackets
                .retain(|value| groups.len() > MOST_LABELLED_VALUES || !line.is_in_brackets(value.start));
            let has_words = line.tokens.iter().any(Token::names_something);
            let first_label = self.labels.len();
            for group in &groups {
                self.labels.push(if !has_words {
                    heading.clone()
                } else if groups.len() > MOST_LABELLED_VALUES {
                    Label::default()
                } else if line.is_in_brackets(group.start) {
                    Label::around(&line.tokens, group, &values)
                } else {
                    Label::around(&line.tokens, group, &values_outside_brackets)
                });
            }
            for cell in &mut self.rows[run][cells] {
                cell.label = first_label + groups.partition_point(|group| group.end <= cell.token);
            }
            if has_words {
                heading = Label::default();
            }
        }
    }
}

/// The positions at which `lists` differ, if they are all as long.
pub fn changing_positions<N: PartialEq>(lists: &[impl AsRef<[N]>]) -> Option<Vec<usize>> {
    let first = lists.first()?.as_ref();
    let changes = |at: &usize| lists.iter().any(|list| list.as_ref()[*at] != first[*at]);
    lists.iter().all(|list| list.as_ref().len() == first.len()).then(|| (0..first.len()).filter(changes).collect())
}

/// Whether each run's numbers count up in ones from the same start. A prompt's first number comes before any input and
/// is not seen, so there the count may start at 2.
fn is_a_counter(held: &[Vec<&Number>], is_in_prompts: bool) -> bool {
    let start = held[0][0].value;
    let is_usual_start = start == 0.0 || start == 1.0 || is_in_prompts && start == 2.0;
    let counts_up =
        |numbers: &Vec<&Number>| numbers.iter().zip(0..).all(|(number, step)| number.value == start + f64::from(step));
    is_usual_start && held.iter().any(|numbers| numbers.len() > 1) && held.iter().all(counts_up)
}
