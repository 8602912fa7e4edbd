//! Decides on a quantity that a program shows: whether its digits, its label and its layout leave anything to interpret.

use super::digits::Agreement;
use super::places::{Candidate, Naming, Places, Shape};
use super::quantity::{self, Occurrence, Quantity, RowLayout, joined, listed};
use super::table::Content;
use crate::grade::judge::values::page::spans_of;
use crate::grade::judge::values::value_outcome::{Likely, ValueOutcome, fault, is_that_the_same, quoted};
use crate::grade::model::outcome::Fault;
use crate::grade::model::results::TeacherAnswers;
use crate::grade::reading::token::Number;
use crate::text::plural;

/// A list of this many items does not agree by chance, so single numbers beside it are no rivals.
const LONG_LIST: usize = 3;

/// One quantity in one run, and the place that agrees with it there.
pub struct Found<'a> {
    pub places: &'a Places<'a>,
    pub quantity: usize,
    pub run: usize,
    pub candidate: &'a Candidate,
}

impl Found<'_> {
    pub fn outcome(&self, answers: &TeacherAnswers) -> ValueOutcome {
        ValueOutcome::of_all(
            [self.by_label(), self.by_owners(), self.by_digits(), self.by_layout(), self.by_what_follows()],
            answers,
        )
    }

    fn wanted(&self) -> &Quantity {
        &self.places.quantities[self.quantity]
    }

    fn occurrence(&self) -> &Occurrence {
        &self.wanted().by_case[self.places.case_of(self.run)]
    }

    fn cells(&self) -> &[usize] {
        &self.candidate.cells[self.run]
    }

    fn fault(&self, message: String) -> Fault {
        fault(message, Some(self.places.table.rows[self.run][self.cells()[0]].place))
    }

    /// A number that the solution gives to one typed name must not stand beside another.
    fn by_owners(&self) -> ValueOutcome {
        let Occurrence { numbers, owners, .. } = self.occurrence();
        for ((number, wanted), &cell) in numbers.iter().zip(owners).zip(self.cells()) {
            let shown = self.places.table.owners(self.run, cell);
            if let (Some(owner), Some(other)) = (wanted.first(), shown.first())
                && wanted.is_disjoint(&shown)
            {
                let name = &self.wanted().name;
                let text = format!(
                    "The program shows {name} beside another word of the input than the solution does. Is that right too?"
                );
                let message =
                    format!("{} should stand beside \"{owner}\", and yours stands beside \"{other}\"", number.short());
                let place = self.places.table.rows[self.run][cell].place;
                return ValueOutcome::ask(text, Likely::No, fault(message, Some(place)));
            }
        }
        ValueOutcome::Right
    }

    fn by_digits(&self) -> ValueOutcome {
        let Quantity { name, precision, .. } = self.wanted();
        let shown = self.places.table.numbers(self.run, self.cells());
        let pairs = (1..).zip(self.occurrence().numbers.iter().zip(shown));
        let Some((part, (wanted, shown))) = pairs.max_by_key(|(_, (wanted, shown))| precision.compare(wanted, shown))
        else {
            return ValueOutcome::Right;
        };
        // 9:30 for 09:30 may be right where 11:0 for 11:00 is not, so each part has its own question.
        let name =
            &if self.occurrence().joining_sign().is_some() { format!("part {part} of {name}") } else { name.clone() };
        let mismatch = format!("{name} should be {}, and yours is {}", wanted.short(), shown.text);
        let agreement = precision.compare(wanted, shown);
        if matches!(agreement, Agreement::FewerDigits | Agreement::LastDigitOff)
            && let Some(outcome) = self.as_two_parts(wanted, shown)
        {
            return outcome;
        }
        match agreement {
            Agreement::Same => ValueOutcome::Right,
            Agreement::FewerDigits => {
                let decimals = plural(self.most_decimals_shown(), "decimal");
                let text = format!("The program shows {name} to {decimals}, and the solution to more. Is that enough?");
                let likely = if shown.is_whole() { Likely::No } else { Likely::Yes };
                let advice = if self.most_decimals_shown() == 0 {
                    "check how you divide, round and print it"
                } else {
                    "show more decimals"
                };
                ValueOutcome::ask(text, likely, self.fault(format!("{mismatch}; {advice}")))
            }
            Agreement::NotRounded => {
                let text = format!(
                    "The solution shows {name} as a whole number, and the program with decimals. Is that right too?"
                );
                ValueOutcome::ask(text, Likely::No, self.fault(mismatch))
            }
            Agreement::LastDigitOff => {
                let decimals = plural(self.most_decimals_shown(), "decimal");
                let how = if shown.value.abs() < wanted.value.abs() { "low, as if cut off" } else { "high" };
                let text = format!(
                    "The program shows {name} to {decimals}, and its last digit is one too {how}. Is that close enough?"
                );
                ValueOutcome::ask(text, Likely::No, self.fault(mismatch))
            }
            Agreement::NoLeadingZeros if self.candidate.shape == Shape::Spread => {
                let name = &self.wanted().name;
                let text =
                    format!("The program writes {name} in words of its own, without leading zeros. Is that right too?");
                ValueOutcome::ask(text, Likely::Yes, self.fault(mismatch))
            }
            Agreement::NoLeadingZeros if !self.needs_leading_zeros(part, wanted) => {
                let text = format!("The program writes {name} without zeros in front. Is that right too?");
                ValueOutcome::ask(text, Likely::Unknown, self.fault(mismatch))
            }
            Agreement::ExtraLeadingZeros => {
                let text = format!("The program writes {name} with zeros in front. Is that right too?");
                ValueOutcome::ask(text, Likely::Yes, self.fault(mismatch))
            }
            Agreement::OtherDecimals => {
                let decimals = plural(usize::from(precision.required_decimals.unwrap_or(0)), "decimal");
                let each = if self.wanted().is_list && self.occurrence().joining_sign().is_none() {
                    "each number in "
                } else {
                    ""
                };
                ValueOutcome::Wrong(
                    self.fault(format!("{each}{name} should have {decimals}, and yours is {}", shown.text)),
                )
            }
            Agreement::NoLeadingZeros | Agreement::Different => ValueOutcome::Wrong(self.fault(mismatch)),
        }
    }

    /// Whether the zeros in front of `wanted`, which is this `part` of the value, are surely a part of the task: the program
    /// has the solution's very wording and signs. An hour may do without them, and the solution may only keep those that
    /// were typed.
    fn needs_leading_zeros(&self, part: usize, wanted: &Number) -> bool {
        let table = self.places.table;
        let line = table.line(self.run, self.cells()[0]);
        let shown = table.numbers(self.run, self.cells());
        let was_typed = || table.pages[self.run].given.iter().any(|line| !spans_of(&wanted.text, line).is_empty());
        self.candidate.has_solutions_slot
            && match self.occurrence().joining_sign() {
                Some(sign) if !line.text.contains(&joined(shown, sign)) => false,
                Some(":") => part > 1,
                _ => !was_typed(),
            }
    }

    /// The question, if the whole part of `wanted` is followed by a spare number, as in "2 dollars and 75 cents".
    fn as_two_parts(&self, wanted: &Number, whole: &Number) -> Option<ValueOutcome> {
        let &[cell] = self.cells() else { return None };
        let row = &self.places.table.rows[self.run];
        let next = row.get(cell + 1).filter(|next| next.line == row[cell].line && next.number.is_whole())?;
        if !whole.is_whole() || !self.places.unclaimed(self.run, &[Content::Computed]).contains(&(cell + 1)) {
            return None;
        }
        let name = &self.wanted().name;
        let line = self.places.table.line(self.run, cell);
        let is_in_hundredths = (whole.value.abs() + next.number.value / 100.0 - wanted.value.abs()).abs() < 0.0051;
        let (how, likely) = if is_in_hundredths {
            ("as a whole part and hundredths", Likely::Yes)
        } else {
            ("without its decimals, and the next number is not its hundredths", Likely::No)
        };
        let text =
            format!("In {}, the program shows {name} {how}. Is that right too?", quoted(&line.without_numbers()));
        let message = format!("{name} should be {}, and yours says {}", wanted.short(), quoted(&line.text));
        Some(ValueOutcome::ask(text, likely, self.fault(message)))
    }

    /// The most decimals at this place in any run, so that all its cases raise one question.
    fn most_decimals_shown(&self) -> usize {
        let runs = self.candidate.cells.iter().enumerate();
        let numbers = runs.flat_map(|(run, cells)| self.places.table.numbers(run, cells));
        numbers.map(|number| number.decimals().max(0) as usize).max().unwrap_or(0)
    }

    /// A list may be laid out freely, unless the solution's numbers form a grid or a triangle.
    fn by_layout(&self) -> ValueOutcome {
        let wanted = &self.occurrence().layout;
        if wanted.len() < 2 || wanted.iter().all(|row| row.count == 1) {
            return ValueOutcome::Right;
        }
        let shown = quantity::layout_of(self.places.table, self.run, self.cells());
        let has_same_rows = wanted.iter().map(|row| row.count).eq(shown.iter().map(|row| row.count));
        let is_rectangle = wanted.iter().all(|row| row.count == wanted[0].count);
        if has_same_rows && (is_rectangle || slant(wanted) == slant(&shown)) {
            return ValueOutcome::Right;
        }
        let name = &self.wanted().name;
        let how = if has_same_rows { "indents its rows" } else { "breaks it into rows" };
        let text = format!("The program has the numbers of {name}, but {how} differently. Is that right too?");
        ValueOutcome::ask(text, Likely::No, self.fault(format!("{name} is not laid out as it should be")))
    }

    /// A list may go on with one item too many that lacks its line end, and so runs into a sentence, as in "0Goodbye".
    fn by_what_follows(&self) -> ValueOutcome {
        let Places { table, claimed, .. } = self.places;
        let row = &table.rows[self.run];
        let at = self.cells()[self.cells().len() - 1];
        let Some(next) = row.get(at + 1).filter(|_| self.wanted().is_list && !claimed[self.run].contains(&(at + 1)))
        else {
            return ValueOutcome::Right;
        };
        let starts_the_next_line = (next.line, next.token) == (row[at].line + 1, 0);
        let line = table.line(self.run, at + 1);
        let runs_into_a_sentence = line.text[line.tokens[next.token].span.end..].starts_with(char::is_uppercase);
        if !starts_the_next_line || !runs_into_a_sentence {
            return ValueOutcome::Right;
        }
        let name = &self.wanted().name;
        let text = format!(
            "After {name}, the program shows one more number, in {}. Is that right too?",
            quoted(&line.without_numbers())
        );
        let message = format!(
            "{name} should be {}, and yours goes on with {}",
            listed(&self.occurrence().numbers),
            next.number.short()
        );
        ValueOutcome::ask(text, Likely::No, fault(message, Some(next.place)))
    }

    fn naming(&self) -> Naming {
        self.places.naming(self.quantity, self.run, self.cells()[0])
    }

    fn by_label(&self) -> ValueOutcome {
        let naming = self.naming();
        if let Naming::Other(other) = naming {
            return self.under_another_label(other);
        }
        let name = &self.wanted().name;
        if let Some(rival) = self.rival(naming) {
            let shown = &self.places.table.rows[self.run][rival].number;
            let message = format!(
                "{name} should be {}, and yours shows both that and {}",
                listed(&self.occurrence().numbers),
                shown.short()
            );
            let is_last = rival < self.cells()[0];
            let text = format!(
                "The program shows {name} {}, and another number {} it {}. Is it clear which is {name}?",
                self.wording_at(self.cells()[0]),
                if is_last { "before" } else { "after" },
                self.wording_at(rival),
            );
            return ValueOutcome::ask(text, if is_last { Likely::Yes } else { Likely::Unknown }, self.fault(message));
        }
        let unnamed = self.other_unnamed_quantities();
        if naming == Naming::Named || unnamed.is_empty() {
            return ValueOutcome::Right;
        }
        let is_in_order = unnamed.iter().all(|&(position, cell)| {
            cell == self.cells()[0] || (position < self.occurrence().positions[0]) == (cell < self.cells()[0])
        });
        if naming == Naming::Unknown && !self.occurrence().label.is_empty() {
            return self.ask_about_label(if is_in_order { Likely::Yes } else { Likely::Unknown });
        }
        if is_in_order {
            return ValueOutcome::Right;
        }
        let text = format!(
            "The program shows {name} {}, in another order than the solution's values. Is it clear which is {name}?",
            self.wording_at(self.cells()[0])
        );
        ValueOutcome::ask(text, Likely::Unknown, self.fault(format!("{name} stands in the place of another value")))
    }

    fn wording_at(&self, cell: usize) -> String {
        let label = self.places.table.label_text(self.run, cell);
        if label.is_empty() { "with no label".to_owned() } else { format!("as {}", quoted(&label)) }
    }

    fn ask_about_label(&self, likely: Likely) -> ValueOutcome {
        let label = quoted(&self.places.table.label(self.run, self.cells()[0]).text());
        let name = &self.wanted().name;
        let wanted = &self.occurrence().label;
        let text = if wanted.is_empty() {
            format!("The solution shows {name} with no label, and the program shows it as {label}. Is that the same?")
        } else {
            is_that_the_same(&quoted(&wanted.text()), &label)
        };
        ValueOutcome::ask(text, likely, self.fault(format!("yours calls {name} {label}")))
    }

    /// The value stands under the label of the quantity `other`. That is wrong beyond doubt only if the solution's own
    /// word for it stands over another value.
    fn under_another_label(&self, other: usize) -> ValueOutcome {
        let table = self.places.table;
        let case = self.places.case_of(self.run);
        let wanted = self.occurrence();
        if self.places.quantities[other].by_case[case].numbers == wanted.numbers {
            return ValueOutcome::Right;
        }
        let closest = self.places.locations[self.quantity].closest.as_ref();
        let labelled = closest.filter(|place| place.naming == Naming::Named && !place.cells[self.run].is_empty());
        let Some(cells) = labelled.map(|place| &place.cells[self.run]) else {
            return self.ask_about_label(Likely::Unknown);
        };
        let others_label = &self.places.quantities[other].by_case[case].label;
        let is_swapped = table.label(self.run, cells[0]).repeats_a_word_of(&wanted.label)
            && table.label(self.run, self.cells()[0]).repeats_a_word_of(others_label);
        if !is_swapped {
            return self.ask_about_label(Likely::No);
        }
        let shown = listed(table.numbers(self.run, cells));
        let message = format!("{} should be {}, and yours is {shown}", self.wanted().name, listed(&wanted.numbers));
        ValueOutcome::Wrong(fault(message, Some(table.rows[self.run][cells[0]].place)))
    }

    /// The other quantities of this run that no label names, each as its position in the solution's output and its
    /// first cell in the program's. If there are none, this one is known by elimination.
    fn other_unnamed_quantities(&self) -> Vec<(usize, usize)> {
        let case = self.places.case_of(self.run);
        let mut unnamed = Vec::new();
        for (number, other) in self.places.quantities.iter().enumerate() {
            let Some(found) = self.places.locations[number].found_in(self.run) else { continue };
            let cell = found.cells[self.run][0];
            let is_another_value = other.by_case[case].numbers != self.occurrence().numbers;
            if other.earns_points() && is_another_value && self.places.naming(number, self.run, cell) != Naming::Named {
                unnamed.push((other.by_case[case].positions[0], cell));
            }
        }
        unnamed
    }

    /// A computed number that holds no quantity, and that a reader could as well take for this one.
    fn rival(&self, naming: Naming) -> Option<usize> {
        let places = self.places;
        let table = places.table;
        let wanted = self.occurrence();
        let first = self.cells()[0];
        let label = table.label(self.run, first);
        let runs = 0..table.rows.len();
        let is_a_long_list =
            runs.into_iter().any(|run| self.candidate.agrees_in(run) && self.candidate.cells[run].len() >= LONG_LIST);
        let stands_alone = self.candidate.shape == Shape::Column && !self.wanted().is_list;
        let unclaimed = places.unclaimed(self.run, &[Content::Computed, Content::Echo]);
        unclaimed.into_iter().find(|&at| {
            let cell = &table.rows[self.run][at];
            let column = &table.columns[cell.column];
            let held = table.numbers(self.run, &column.cells[self.run]);
            if self.candidate.shape == Shape::Member && cell.column == self.candidate.column {
                let is_the_same_number = self.wanted().precision.is_met(&wanted.numbers[0], &cell.number);
                return !is_the_same_number && !self.is_a_wrong_try_at_another(cell.column, at);
            }
            // A running total ends in the answer, and a list of the input is a rival only to a value picked from it.
            let ends_in_the_answer = held
                .last()
                .zip(wanted.numbers.last())
                .is_some_and(|(last, answer)| self.wanted().precision.is_met(answer, last));
            if column.content == Content::Echo
                || ends_in_the_answer
                || naming == Naming::Named
                    && table.is_in_brackets(self.run, at)
                    && !table.is_in_brackets(self.run, first)
                || column.is_made_of_inputs && !self.wanted().is_made_of_inputs
                || is_a_long_list && held.len() < LONG_LIST
                || stands_alone && held.len() > 1 && !label.is_empty()
                || self.is_a_wrong_try_at_another(cell.column, at)
            {
                return false;
            }
            let rivals_label = table.label(self.run, at);
            match places.naming(self.quantity, self.run, at) {
                Naming::Other(_) => false,
                Naming::Named if naming == Naming::Named => {
                    rivals_label.likeness_to(&wanted.label) >= label.likeness_to(&wanted.label)
                }
                _ => {
                    naming != Naming::Named && !self.candidate.has_solutions_slot
                        || rivals_label.shared_with(&wanted.label) > label.shared_with(&wanted.label)
                }
            }
        })
    }

    /// Whether a cell most likely stands for another quantity, which the program has got wrong in this run.
    fn is_a_wrong_try_at_another(&self, column: usize, cell: usize) -> bool {
        let case = self.places.case_of(self.run);
        let others = self.places.quantities.iter().zip(&self.places.locations);
        let mut missing = others.filter(|(other, location)| {
            other.earns_points() && other.is_in(case) && location.found_in(self.run).is_none()
        });
        missing.any(|(_, location)| {
            location
                .closest
                .as_ref()
                .is_none_or(|place| place.column == column || place.cells[self.run].contains(&cell))
        })
    }
}

/// Whether each row starts to the left of the one above, under it, or to its right.
fn slant(rows: &[RowLayout]) -> Vec<std::cmp::Ordering> {
    rows.windows(2).map(|pair| pair[1].indent.cmp(&pair[0].indent)).collect()
}
