//! The forms in which an output may hold a missing quantity after all: in pieces, on another scale, or in another order.

use std::collections::BTreeSet;

use super::Missing;
use crate::grade::judge::values::numbers::digits::Agreement;
use crate::grade::judge::values::numbers::places::{MOST_MEMBERS, Shape};
use crate::grade::judge::values::numbers::quantity::{Occurrence, joined};
use crate::grade::judge::values::numbers::table::{Column, Content, changing_positions};
use crate::grade::judge::values::page::{Line, numbers_in, spans_of};
use crate::grade::judge::values::value_outcome::{Likely, quoted};
use crate::grade::reading::token::{Number, Token};

impl Missing<'_> {
    /// How the output holds the quantity after all, if it does so in a way that a person has to judge.
    pub(super) fn other_form(&self) -> Option<(String, Likely)> {
        let table = self.places.table;
        let precision = self.wanted().precision;
        let wanted = &self.occurrence().numbers;
        let free = self.free_cells();
        let shown_cells = self.shown_cells();
        let shown = table.numbers(self.run, &shown_cells);

        let digits_of =
            |numbers: &[&Number]| -> String { numbers.iter().flat_map(|number| number.text.split('.')).collect() };
        if shown.len() != wanted.len() && digits_of(&shown) == digits_of(&wanted.iter().collect::<Vec<_>>()) {
            return Some(("with the same digits, but parted differently".to_owned(), Likely::Unknown));
        }
        let is_shown_again = shown.len() > wanted.len()
            && wanted.len() > 1
            && shown.chunks(wanted.len()).all(|again| precision.compare_all(wanted, again) != Agreement::Different);
        if is_shown_again || self.is_whole_on_one_line_of(&shown_cells) {
            return Some(("more than once, or beside another of its kind".to_owned(), Likely::Unknown));
        }
        if let Some(form) = shown_cells.first().and_then(|&cell| self.other_form_of_parts(table.line(self.run, cell))) {
            return Some((form.to_owned(), Likely::Unknown));
        }
        if self.has_each_item_beside_its_owner(&shown_cells) {
            return Some(("in another order, with each number beside the right word".to_owned(), Likely::Unknown));
        }
        if self.has_each_item_after_its_number(&shown_cells) {
            return Some(("in another order, with each item after the right number".to_owned(), Likely::Unknown));
        }
        if self.is_under_one_of_several_headings(&shown_cells) {
            return Some(("under one of several headings".to_owned(), Likely::Unknown));
        }
        if self.wanted().is_in_prompts && self.wanted().is_list && shown.len() != wanted.len() {
            return Some(("in more or fewer prompts than the solution".to_owned(), Likely::Unknown));
        }
        if self.lacks_only_fixed_items() {
            return Some(("without the numbers in it that never change".to_owned(), Likely::Unknown));
        }
        if let [number] = &wanted[..] {
            let cells = if shown_cells.is_empty() { &free } else { &shown_cells };
            if cells.iter().any(|&cell| self.is_in_pieces_from(cell, number)) {
                return Some(("in pieces".to_owned(), Likely::Unknown));
            }
            if let Some(form) = cells.iter().find_map(|&cell| self.scaled_form(number, cell)) {
                return Some((form.to_owned(), Likely::Yes));
            }
        }

        let usual = self.usual_place();
        let is_labelled = usual.is_some_and(|place| place.is_labelled() && place.shape != Shape::Spread);
        if is_labelled
            && !self.wanted().is_interactive
            && !self.is_under_its_label(&free)
            && usual.is_some_and(|place| self.is_sure_of(place))
        {
            return None;
        }
        // A part of a list can be a constant or an echo in other wording, such as the first two Fibonacci numbers.
        // So can a single number, if the words around it change: "all 3 correct" beside "2 of 3 correct".
        let may_hold_it = |at: &usize| {
            let column = &table.columns[table.rows[self.run][*at].column];
            wanted.len() > 1 || free.contains(at) || column.content == Content::Wording && column.slots.len() > 1
        };
        let cells = (0..table.rows[self.run].len()).filter(may_hold_it);
        let cells: Vec<usize> = cells.filter(|&at| !self.is_the_input_listed(at)).collect();
        let mut rest = cells.iter().filter(|&&at| !table.line(self.run, at).is_prompt || wanted.len() == 1);
        let mut first_cell = None;
        let is_there_in_order = wanted.iter().all(|number| {
            let found = rest.find(|&&at| precision.is_met(number, &table.rows[self.run][at].number));
            first_cell = first_cell.or(found);
            found.is_some()
        });
        if is_there_in_order {
            let label = first_cell.map(|&cell| table.label_text(self.run, cell)).unwrap_or_default();
            let wording = if label.is_empty() { String::new() } else { format!(", as {}", quoted(&label)) };
            return Some((format!("among other numbers{wording}"), Likely::Unknown));
        }
        if self.has_each_item_in_other_wording(&cells) {
            return Some(("in another order, and in wording of its own".to_owned(), Likely::Unknown));
        }
        None
    }

    /// Whether `cells` hold every item of a list, and the program's words may say which is which.
    fn has_each_item_in_other_wording(&self, cells: &[usize]) -> bool {
        let table = self.places.table;
        let row = &table.rows[self.run];
        let wording_of = |number: &Number| {
            let &cell = cells.iter().rfind(|&&at| self.wanted().precision.is_met(number, &row[at].number))?;
            Some((row[cell].column, table.label_text(self.run, cell)))
        };
        let wordings: Option<BTreeSet<_>> = self.occurrence().numbers.iter().map(wording_of).collect();
        let columns: BTreeSet<usize> = self.shown_cells().into_iter().map(|cell| row[cell].column).collect();
        let is_short = self.occurrence().numbers.len() <= MOST_MEMBERS;
        wordings.is_some_and(|wordings| is_short && wordings.len() > 1 || columns.len() > 1)
    }

    /// How `line` shows a date, a time or a fraction in another form, as "31.3.2024" and "31 March" do "3/31". That holds
    /// if it has the parts and no other result. With the year first, there is only one order.
    fn other_form_of_parts(&self, line: &Line) -> Option<&'static str> {
        let Occurrence { numbers, line: wanted_line, .. } = self.occurrence();
        let is_joined_by = |sign: &str| wanted_line.contains(&joined(numbers, sign));
        if !(2..=3).contains(&numbers.len()) || !["/", "-", ":", "."].into_iter().any(is_joined_by) {
            return None;
        }
        let mut shown: Vec<f64> =
            numbers_in(&line.text.replace(['.', '-'], " ")).iter().map(|number| number.value).collect();
        let starts_with_the_year = numbers[0].text.len() == 4 && shown.first() == Some(&numbers[0].value);
        let mut lacking = 0;
        for part in numbers {
            match shown.iter().position(|value| *value == part.value) {
                Some(at) => {
                    shown.remove(at);
                }
                None => lacking += 1,
            }
        }
        let inputs = self.places.table.pages[self.run].given_numbers();
        let has_no_other_result = shown.iter().all(|value| inputs.iter().any(|input| input.value == *value));
        match lacking {
            0 if has_no_other_result && !starts_with_the_year => Some("with its parts in another order or form"),
            1 if has_no_other_result && self.shown_cells().len() < numbers.len() => {
                Some("with one part in words or left out")
            }
            _ => None,
        }
    }

    /// Whether `cells` have several labels, and those with one of them are just what is wanted.
    fn is_under_one_of_several_headings(&self, cells: &[usize]) -> bool {
        let table = self.places.table;
        let wanted = &self.occurrence().numbers;
        let mut groups =
            cells.chunk_by(|&one, &next| table.label_text(self.run, one) == table.label_text(self.run, next));
        groups.any(|group| {
            group.len() < cells.len()
                && self.wanted().precision.compare_all(wanted, &table.numbers(self.run, group)) != Agreement::Different
        })
    }

    /// Whether it has items that are the same in every case, and a column holds just the others: "New Year 2025" for
    /// "January 1, 2025".
    fn lacks_only_fixed_items(&self) -> bool {
        let table = self.places.table;
        let wanted = &self.occurrence().numbers;
        let by_case = self.wanted().by_case.iter().map(|case| &case.numbers);
        let lists: Vec<_> = by_case.filter(|numbers| !numbers.is_empty()).collect();
        let changing = changing_positions(&lists).unwrap_or_default();
        let holds_those = |column: &Column| {
            let shown = table.numbers(self.run, &column.cells[self.run]);
            shown.len() == changing.len()
                && changing.iter().zip(shown).all(|(&at, number)| self.wanted().precision.is_met(&wanted[at], number))
        };
        (1..wanted.len()).contains(&changing.len()) && table.columns.iter().any(holds_those)
    }

    /// Whether it is a time or a date, and stands whole on one of several lines that hold `cells`.
    fn is_whole_on_one_line_of(&self, cells: &[usize]) -> bool {
        let table = self.places.table;
        let Some(sign) = self.occurrence().joining_sign() else { return false };
        let whole = joined(&self.occurrence().numbers, sign);
        let lines: BTreeSet<usize> = cells.iter().map(|&cell| table.rows[self.run][cell].line).collect();
        lines.len() > 1 && cells.iter().any(|&cell| !spans_of(&whole, &table.line(self.run, cell).text).is_empty())
    }

    /// Whether it is a list of the numbers of typed names, and `cells` give the same names the same numbers.
    fn has_each_item_beside_its_owner(&self, cells: &[usize]) -> bool {
        let table = self.places.table;
        let Occurrence { numbers, owners, .. } = self.occurrence();
        let is_shown = |(number, owners): (&Number, &BTreeSet<String>)| {
            cells.iter().any(|&cell| {
                self.wanted().precision.is_met(number, &table.rows[self.run][cell].number)
                    && !owners.is_disjoint(&table.owners(self.run, cell))
            })
        };
        owners.iter().any(|other| *other != owners[0])
            && cells.len() == numbers.len()
            && numbers.iter().zip(owners).all(is_shown)
    }

    /// Whether it is a list whose items each follow a number of their own, and `cells` have the same pairs.
    fn has_each_item_after_its_number(&self, cells: &[usize]) -> bool {
        let table = self.places.table;
        let Occurrence { numbers, numbers_in_front, .. } = self.occurrence();
        let is_shown = |(number, in_front): (&Number, &Option<f64>)| {
            in_front.is_some()
                && cells.iter().any(|&cell| {
                    self.wanted().precision.is_met(number, &table.rows[self.run][cell].number)
                        && table.number_in_front(self.run, cell) == *in_front
                })
        };
        numbers_in_front.iter().any(|other| *other != numbers_in_front[0])
            && cells.len() == numbers.len()
            && numbers.iter().zip(numbers_in_front).all(is_shown)
    }

    /// Whether the digits of `wanted` start in `cell`, and go on in those after it, with no word between.
    fn is_in_pieces_from(&self, cell: usize, wanted: &Number) -> bool {
        let table = self.places.table;
        let row = &table.rows[self.run];
        let mut digits = row[cell].number.text.clone();
        for at in cell + 1..row.len() {
            let before = &table.line(self.run, at).tokens[..row[at].token];
            let first_between = if row[at].line == row[at - 1].line { row[at - 1].token } else { 0 };
            digits += &row[at].number.text;
            if before[first_between..].iter().any(Token::is_word) || !wanted.text.starts_with(&digits) {
                return false;
            } else if digits == wanted.text {
                return true;
            }
        }
        false
    }

    /// Whether one of the `free` cells holds the number under all the words that the solution has for it in this case.
    /// Those words may change from case to case, as a unit does.
    fn is_under_its_label(&self, free: &[usize]) -> bool {
        let table = self.places.table;
        let Occurrence { numbers, label, .. } = self.occurrence();
        let has_the_label = |cell: usize| label.missing_from(table.label(self.run, cell)) == 0;
        let [wanted] = &numbers[..] else { return false };
        let holds_it = |&cell: &usize| {
            has_the_label(cell) && self.wanted().precision.is_met(wanted, &table.rows[self.run][cell].number)
        };
        free.iter().any(holds_it) && !self.shown_cells().into_iter().any(has_the_label)
    }

    /// Whether a cell is part of a list that only repeats the input.
    fn is_the_input_listed(&self, cell: usize) -> bool {
        let column = &self.places.table.columns[self.places.table.rows[self.run][cell].column];
        column.content == Content::Echo && column.cells[self.run].len() > 1
    }

    /// Whether the solution may say in words what a minus would, as with "Loss: 5" beside "Profit: 3" in other cases.
    fn has_its_sign_in_words(&self) -> bool {
        let wanted = self.wanted();
        let is_never_negative = wanted.by_case.iter().flat_map(|case| &case.numbers).all(|number| number.value >= 0.0);
        is_never_negative && (wanted.slots.len() > 1 || wanted.by_case.iter().any(|case| case.numbers.is_empty()))
    }

    /// How the number in `cell` is `wanted` on another scale or without its sign, where the wording could make up for it.
    fn scaled_form(&self, wanted: &Number, cell: usize) -> Option<&'static str> {
        let table = self.places.table;
        let shown = &table.rows[self.run][cell];
        let line = table.line(self.run, cell);
        let is_scaled_by = |factor: f64| {
            let last_digit = 10_f64.powi(-shown.number.decimals()).max(10_f64.powi(-wanted.decimals()) * factor.abs());
            wanted.value != 0.0
                && shown.number.value != 0.0
                && (wanted.value * factor - shown.number.value).abs() <= last_digit / 2.0
        };
        let has_percent_sign = line.text.contains('%');
        let solution_has_percent_sign = self.occurrence().line.contains('%');
        if has_percent_sign && !solution_has_percent_sign && is_scaled_by(100.0) {
            return Some("as a percentage");
        }
        if solution_has_percent_sign && !has_percent_sign && is_scaled_by(0.01) {
            return Some("as a fraction, and not as a percentage");
        }
        if !is_scaled_by(-1.0) {
            return None;
        }
        let start = line.tokens[shown.token].span.start;
        if wanted.value > 0.0 && line.text[..start].ends_with(|before: char| before == ':' || before.is_alphabetic()) {
            return Some("straight after a dash, which reads as a minus");
        }
        let column = &table.columns[shown.column];
        let has_changing_words = column.slots.len() > 1 || table.runs_with(shown.column).len() < table.rows.len();
        if has_changing_words && line.tokens.iter().any(Token::is_word) {
            Some("with the other sign, in words that change")
        } else if shown.number.value < 0.0 && self.has_its_sign_in_words() {
            Some("with a minus, where the solution has a word for it")
        } else {
            None
        }
    }
}
