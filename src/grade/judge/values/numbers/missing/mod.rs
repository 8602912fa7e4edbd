//! Decides on a quantity that no place of a program shows: it is wrong, unless the output could hold it in another form.

mod other_forms;

use super::places::{Candidate, Places};
use super::quantity::{Need, Occurrence, Quantity, joined, listed};
use super::table::{Column, Content, share_a_side};
use crate::grade::judge::values::page::{Line, numbers_in};
use crate::grade::judge::values::value_outcome::{Likely, ValueOutcome, fault, is_that_the_same, quoted};
use crate::grade::model::outcome::{Fault, Place};
use crate::grade::reading::english;
use crate::grade::reading::token::{Number, Token};
use crate::text::plural;

/// Places, weekdays and months have names up to this number.
const LARGEST_NAMED: f64 = 12.0;

/// Whether `shown` is `wanted`, to as many decimals as it has.
fn is_near(wanted: &Number, shown: &Number) -> bool {
    (wanted.value - shown.value).abs() <= 10_f64.powi(-shown.decimals()) / 2.0
}

/// One quantity in a run where no place agrees with it.
pub struct Missing<'a> {
    pub places: &'a Places<'a>,
    pub quantity: usize,
    pub run: usize,
}

impl Missing<'_> {
    fn wanted(&self) -> &Quantity {
        &self.places.quantities[self.quantity]
    }

    fn occurrence(&self) -> &Occurrence {
        &self.wanted().by_case[self.places.case_of(self.run)]
    }

    /// The place that stands for the quantity in the program's other runs or by its label, if this run has it.
    fn usual_place(&self) -> Option<&Candidate> {
        self.places.locations[self.quantity].closest.as_ref().filter(|place| !place.cells[self.run].is_empty())
    }

    /// Whether a `place` is the quantity's beyond doubt: it is right in more cases than the one that chance may give, or
    /// it has no word of its own. Where it has no word at all, it must do more than repeat the input.
    fn is_sure_of(&self, place: &Candidate) -> bool {
        let table = self.places.table;
        let label = table.label(self.run, place.cells[self.run][0]);
        let is_only_part_of_the_list = place.cells[self.run].len() < self.occurrence().numbers.len();
        let is_a_bare_echo = label.is_empty() && table.columns[place.column].content == Content::Echo;
        let has_no_word_of_its_own = label.missing_from(&self.occurrence().label) == 0;
        !is_only_part_of_the_list && (place.agreeing_runs() > 1 || has_no_word_of_its_own && !is_a_bare_echo)
    }

    /// Whether some run shows the quantity, if only in a form that the teacher is asked about.
    fn is_ever_shown(&self) -> bool {
        let location = &self.places.locations[self.quantity];
        let mut runs = (0..self.places.table.rows.len()).filter(|&run| self.wanted().is_in(self.places.case_of(run)));
        !location.faithful.is_empty()
            || location.closest.is_some()
            || runs.any(|run| Missing { run, ..*self }.other_form().is_some())
    }

    /// Whether the quantity is always so small a whole number that a word may stand for it, as "March" or "second" does.
    fn may_be_named(&self) -> bool {
        let mut numbers = self.wanted().by_case.iter().flat_map(|case| &case.numbers);
        numbers.all(|number| number.is_whole() && (0.0..=LARGEST_NAMED).contains(&number.value))
    }

    /// The numbers that could be meant as answers, and hold no other quantity.
    fn free_cells(&self) -> Vec<usize> {
        self.places.unclaimed(self.run, &[Content::Computed, Content::Unchanging, Content::Counter])
    }

    /// The cells that hold what the program shows in the quantity's stead.
    fn shown_cells(&self) -> Vec<usize> {
        if let Some(place) = self.usual_place() {
            return place.cells[self.run].clone();
        }
        let free = self.free_cells();
        if self.wanted().is_list || free.len() == 1 { free } else { Vec::new() }
    }

    pub fn outcome(&self, may_be_in_words: bool) -> ValueOutcome {
        // Beside another case's answer in words, a stray number is no try at this one.
        let is_left_out = !may_be_in_words && self.usual_place().is_none();
        let fault = if is_left_out { self.fault_of_absence() } else { self.fault() };
        let name = &self.wanted().name;
        if let Some((form, likely)) = self.other_form() {
            return ValueOutcome::ask(format!("The program shows {name} {form}. Is that right too?"), likely, fault);
        }
        if may_be_in_words && let Some(outcome) = self.in_words(&fault) {
            return outcome;
        }
        if self.wanted().need == Need::PossibleAnswer && !self.usual_place().is_some_and(Candidate::is_labelled) {
            return self.ask_whether_needed(fault);
        }
        ValueOutcome::Wrong(fault)
    }

    fn ask_whether_needed(&self, fault: Fault) -> ValueOutcome {
        let wanted = self.occurrence();
        let is_constant =
            self.wanted().by_case.iter().all(|case| case.numbers.is_empty() || case.numbers == wanted.numbers);
        let what = if is_constant {
            format!("the {} of {}", listed(&wanted.numbers), quoted(&wanted.line))
        } else {
            self.wanted().name.clone()
        };
        let shown = self.places.table.numbers(self.run, &self.shown_cells());
        if shown.is_empty() {
            return ValueOutcome::ask(
                format!("The program does not show {what}. May it be left out?"),
                Likely::Unknown,
                fault,
            );
        }
        let text = format!("The program shows {}, and not {what}. Is that right too?", listed(shown));
        ValueOutcome::ask(text, Likely::No, fault)
    }

    /// The lines of this run whose words not every run has.
    fn changing_sentences(&self) -> Vec<&Line> {
        let table = self.places.table;
        let words_of = |line: &Line| -> Vec<String> {
            line.tokens.iter().filter(|token| token.is_word()).map(|token| token.key.clone()).collect()
        };
        let lines = table.pages[self.run].statements().filter(|line| {
            let words = words_of(line);
            let is_in_every_run =
                table.pages.iter().all(|page| page.lines.iter().any(|other| words_of(other) == words));
            !words.is_empty() && (!is_in_every_run || table.pages.len() == 1)
        });
        lines.take(3).collect()
    }

    /// A question, if the program may have put the number in words or left out a zero.
    fn in_words(&self, fault: &Fault) -> Option<ValueOutcome> {
        let [wanted] = &self.occurrence().numbers[..] else { return None };
        if self.usual_place().is_some_and(|place| self.is_sure_of(place)) {
            return None;
        }
        let name = &self.wanted().name;
        let location = &self.places.locations[self.quantity];
        let is_shown_elsewhere = !location.faithful.is_empty() || location.closest.is_some();
        let sentences = self.changing_sentences();
        let texts: Vec<String> = sentences.iter().map(|line| line.without_numbers()).collect();
        let program_says = quoted(&texts.join(" / "));
        if wanted.value == 0.0 && self.usual_place().is_none() && self.is_ever_shown() {
            if sentences.iter().any(|line| self.says_none(line)) {
                return Some(ValueOutcome::Right);
            }
            let has_number_free_line =
                sentences.iter().any(|line| line.tokens.iter().all(|token| token.number().is_none()));
            if !has_number_free_line && self.is_the_only_value() {
                let text = format!("The program gives no answer where {name} is 0. Is that right too?");
                return Some(ValueOutcome::ask(text, Likely::No, fault.clone()));
            }
            if !has_number_free_line && self.shows_none_of_the_other_values() {
                return None;
            }
            let text = if has_number_free_line {
                format!("Where {name} is 0, the program says {program_says}. Is that the same?")
            } else {
                "The program leaves out a value when it is 0. Is that right too?".to_owned()
            };
            // Several sentences that change are more likely to be another answer than a way to say "none".
            let likely = if sentences.len() > 1 && has_number_free_line { Likely::Unknown } else { Likely::Yes };
            return Some(ValueOutcome::ask(text, likely, fault.clone()));
        }
        let spells_a_number = texts.iter().any(|text| english::spells_a_number(text));
        let answers_in_words = !is_shown_elsewhere && !sentences.is_empty() && self.is_without_free_numbers();
        if answers_in_words && !spells_a_number && !self.is_the_only_value() {
            let text = "The program prints only words, and none of the solution's numbers. Is that right too?";
            return Some(ValueOutcome::ask(text.to_owned(), Likely::No, fault.clone()));
        }
        let is_ever_right =
            !location.faithful.is_empty() || location.closest.as_ref().is_some_and(|place| place.agreeing_runs() > 1);
        if spells_a_number || answers_in_words || self.may_be_named() && !is_ever_right && !sentences.is_empty() {
            let text = is_that_the_same(&quoted(&self.occurrence().line), &program_says);
            return Some(ValueOutcome::ask(text, Likely::Unknown, fault.clone()));
        }
        None
    }

    /// Whether no other quantity earns points in the case of this run.
    fn is_the_only_value(&self) -> bool {
        let case = self.places.case_of(self.run);
        self.places.quantities.iter().filter(|other| other.earns_points() && other.is_in(case)).count() == 1
    }

    /// Whether the case of this run has a value that is not 0, and the run shows no value at all.
    fn shows_none_of_the_other_values(&self) -> bool {
        let case = self.places.case_of(self.run);
        let scored = self.places.quantities.iter().filter(|other| other.earns_points());
        let mut wanted = scored.flat_map(|other| &other.by_case[case].numbers);
        wanted.any(|number| number.value != 0.0)
            && self.places.claimed[self.run].is_empty()
            && self.free_cells().is_empty()
    }

    /// Whether no run has a number that could be a try at the quantity, and nothing else of the task is answered.
    fn is_without_free_numbers(&self) -> bool {
        let runs = 0..self.places.table.rows.len();
        runs.into_iter().all(|run| {
            self.places.claimed[run].is_empty() && self.places.unclaimed(run, &[Content::Computed]).is_empty()
        })
    }

    /// Whether `line` is "no" and the solution's own label, as in "No discount".
    fn says_none(&self, line: &Line) -> bool {
        let label = &self.occurrence().label;
        let words: Vec<&Token> = line.tokens.iter().filter(|token| token.names_something()).collect();
        let [no, named @ ..] = &words[..] else { return false };
        no.key == "no"
            && !named.is_empty()
            && named.iter().all(|word| label.words.iter().any(|known| english::is_same(&known.key, &word.key)))
    }

    fn fault_of_absence(&self) -> Fault {
        let wanted = self.occurrence().written();
        let table = self.places.table;
        let mut constants = table.rows[self.run].iter().filter(|cell| table.content(cell) == Content::Wording);
        let is_a_constant = constants.any(|cell| cell.number.text == wanted);
        let instead = if is_a_constant { "shows that same number whatever the input" } else { "does not show it" };
        fault(format!("{} should be {wanted}, and yours {instead}", self.wanted().name), None)
    }

    fn fault(&self) -> Fault {
        let Quantity { name, precision, is_list, .. } = self.wanted();
        let wanted = &self.occurrence().numbers;
        let cells = self.shown_cells();
        let row = &self.places.table.rows[self.run];
        let shown = self.places.table.numbers(self.run, &cells);
        if shown.is_empty() {
            return self.fault_of_absence();
        }
        if let Some(sign) = self.occurrence().joining_sign().filter(|_| shown.len() == wanted.len()) {
            let (wanted, shown) = (self.occurrence().written(), joined(shown, sign));
            return fault(format!("{name} should be {wanted}, and yours is {shown}"), Some(row[cells[0]].place));
        }
        if let (false, [number], [_, _, ..]) = (is_list, &wanted[..], &shown[..]) {
            let other = shown.iter().position(|other| !precision.is_met(number, other)).unwrap_or(1);
            let message = format!(
                "{name} should be {}, and yours shows {} numbers there: {}",
                number.short(),
                shown.len(),
                listed(shown.iter().copied())
            );
            return fault(message, Some(row[cells[other]].place));
        }
        if !is_list {
            let message = format!("{name} should be {}, and yours is {}", listed(wanted), listed(shown));
            return fault(message, Some(row[cells[0]].place));
        }
        let at = wanted.iter().zip(&shown).take_while(|(wanted, shown)| precision.is_met(wanted, shown)).count();
        let has_all_items = wanted.len() == shown.len()
            && wanted.iter().all(|number| shown.iter().any(|other| precision.is_met(number, other)));
        let message = match (wanted.get(at), shown.get(at)) {
            _ if has_all_items => format!("{name} should be {}, and yours is in another order", listed(wanted)),
            (Some(item), Some(other)) => {
                format!("item {} of {name} should be {}, and yours is {}", at + 1, item.short(), other.short())
            }
            (Some(item), None) => {
                format!(
                    "{name} should have {} items, and yours lacks item {}, which is {}",
                    wanted.len(),
                    at + 1,
                    item.short()
                )
            }
            (None, _) => format!(
                "{name} should be {}, and yours goes on with {}",
                listed(wanted),
                listed(shown[at..].iter().copied())
            ),
        };
        fault(message, cells.get(at).map(|&cell| row[cell].place))
    }

    /// The outcome for a counter, which a program may have left out or started elsewhere.
    pub fn counter_outcome(&self) -> ValueOutcome {
        let table = self.places.table;
        let wanted = &self.occurrence().numbers;
        let mut columns =
            table.columns.iter().filter(|column| !column.is_in_prompts && !column.cells[self.run].is_empty());
        let has_same_wording = |column: &Column| column.slots.iter().any(|slot| self.wanted().slots.contains(slot));
        let is_as_long =
            |column: &&Column| column.content == Content::Counter && column.cells[self.run].len() == wanted.len();
        let Some(other) = columns.clone().find(is_as_long) else {
            let numbering = columns.find(|column| column.content == Content::Counter || has_same_wording(column));
            if let Some(cells) =
                numbering.map(|column| &column.cells[self.run]).filter(|cells| cells.len() != wanted.len())
            {
                let text =
                    "The program has more or fewer numbered lines than the solution. Is that right too?".to_owned();
                let message =
                    format!("it should have {}, and yours has {}", plural(wanted.len(), "numbered line"), cells.len());
                return ValueOutcome::ask(text, Likely::No, fault(message, Some(table.rows[self.run][cells[0]].place)));
            }
            let text = "The solution numbers its lines, and the program does not. Is that right too?".to_owned();
            return ValueOutcome::ask(
                text,
                Likely::Yes,
                fault(format!("the lines should be numbered {}", listed(wanted)), None),
            );
        };
        let first = &table.rows[self.run][other.cells[self.run][0]];
        let message =
            format!("the numbering should start at {}, and yours starts at {}", wanted[0].text, first.number.text);
        let fault = fault(message, Some(first.place));
        if has_same_wording(other) {
            return ValueOutcome::Wrong(fault);
        }
        let text = format!(
            "The solution counts from {}, and the program from {}. Is that right too?",
            wanted[0].text, first.number.text
        );
        ValueOutcome::ask(text, Likely::No, fault)
    }

    /// The program's line that has the very words and signs of the solution's, if it has lost an input that that one repeats.
    fn line_without_the_echo(&self) -> Option<&Line> {
        let Occurrence { numbers, line: wanted_line, .. } = self.occurrence();
        let words_of = |text: &str| text.replace(|c: char| c.is_ascii_digit() || " .".contains(c), "");
        let line = self.places.table.pages[self.run]
            .statements()
            .find(|line| words_of(&line.text) == words_of(wanted_line))?;
        let (wanted, shown) = (numbers_in(wanted_line), numbers_in(&line.text));
        let echo = numbers.first()?;
        let count_in = |all: &[Number]| all.iter().filter(|other| is_near(echo, other)).count();
        let has_lost_it = wanted.len() > 2 && wanted.len() == shown.len() && count_in(&shown) < count_in(&wanted);
        // A result that happens to equal the input, and is wrong, is a fault of its own.
        (has_lost_it && is_near(wanted.last()?, shown.last()?)).then_some(line)
    }

    /// The outcome for an echo. Leaving it out is right. Another number in its wording changes what the sentence says,
    /// as in "9 is less than 3" or "the factorial of 0 is 120".
    pub fn echo_outcome(&self) -> ValueOutcome {
        if let Some(line) = self.line_without_the_echo() {
            return self.ask_about_the_echo(line, line.place(0));
        }
        let table = self.places.table;
        let wanted = self.occurrence();
        let in_same_wording = table.columns.iter().filter(|column| {
            let has_same_words = |slot| self.wanted().slots.iter().any(|known| share_a_side(known, slot));
            !column.is_in_prompts
                && column.cells[self.run].len() == wanted.numbers.len()
                && column.slots.iter().any(has_same_words)
        });
        let inputs = table.pages[self.run].given_numbers();
        let mut replaced = None;
        for column in in_same_wording {
            let cells = &column.cells[self.run];
            let shown = table.numbers(self.run, cells);
            if wanted.numbers.iter().zip(&shown).all(|(wanted, shown)| is_near(wanted, shown)) {
                return ValueOutcome::Right;
            }
            let is_an_input = inputs.iter().any(|input| is_near(input, shown[0]));
            let has_same_label = wanted.label.missing_from(table.label(self.run, cells[0])) == 0;
            let changes_the_meaning = !is_an_input || !self.wanted().is_beside_an_answer;
            if has_same_label && changes_the_meaning && !self.places.claimed[self.run].contains(&cells[0]) {
                replaced = Some(cells[0]);
            }
        }
        replaced.map_or(ValueOutcome::Right, |cell| {
            self.ask_about_the_echo(table.line(self.run, cell), table.rows[self.run][cell].place)
        })
    }

    fn ask_about_the_echo(&self, line: &Line, place: Place) -> ValueOutcome {
        let text = format!(
            "In {}, the program shows another number than the input that the solution repeats there. Is that right too?",
            quoted(&line.without_numbers())
        );
        let message =
            format!("it should say {}, and yours says {}", quoted(&self.occurrence().line), quoted(&line.text));
        ValueOutcome::ask(text, Likely::No, fault(message, Some(place)))
    }
}
