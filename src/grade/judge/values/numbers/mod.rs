//! Numbers and lists of them. A number matches when one place in a program's wording agrees in every case.

mod digits;
mod found;
mod missing;
mod naming;
pub mod places;
pub mod quantity;
pub mod table;

use std::borrow::Cow;
use std::collections::BTreeSet;

use self::found::Found;
use self::missing::Missing;
use self::places::Places;
use self::quantity::{Need, listed};
use self::table::{Column, Content};
use super::page::{Line, Page};
use super::value_outcome::{Likely, ValueOutcome, fault, quoted};
use crate::grade::model::results::TeacherAnswers;
use crate::grade::reading::token::TokenKind;

/// What languages print for a calculation that has no result.
const NON_NUMBERS: [&str; 4] = ["NaN", "nan", "Infinity", "inf"];

/// The outcome of each quantity that earns points in the case of `run`. Words that are the solution's answer to
/// other cases cannot stand for a number.
pub fn outcomes(
    places: &Places<'_>,
    run: usize,
    answers: &TeacherAnswers,
    gives_another_answer: bool,
) -> Vec<ValueOutcome> {
    let case = places.case_of(run);
    let is_in_step = has_only_the_solutions_numbers(places, run);
    let mut outcomes = Vec::new();
    for (quantity, wanted) in places.quantities.iter().enumerate() {
        if !wanted.earns_points() || !wanted.is_in(case) {
            continue;
        }
        outcomes.push(match places.locations[quantity].found_in(run) {
            Some(candidate) => Found { places, quantity, run, candidate }.outcome(answers),
            None if is_in_step => ValueOutcome::Right,
            None => Missing { places, quantity, run }.outcome(!gives_another_answer),
        });
    }
    outcomes
}

/// What is amiss with the numbers of `run` that earn nothing: counters, echoes, and values that should not be there.
pub fn objections(places: &Places<'_>, run: usize) -> Vec<ValueOutcome> {
    let case = places.case_of(run);
    let mut objections = Vec::new();
    for (quantity, wanted) in places.quantities.iter().enumerate() {
        let is_found = places.locations[quantity].found_in(run).is_some();
        match wanted.need {
            Need::Answer | Need::PossibleAnswer if !wanted.is_in(case) => {
                objections.extend(shown_without_cause(places, quantity, run));
            }
            Need::Counter if wanted.is_in(case) && !is_found && !has_only_the_solutions_numbers(places, run) => {
                objections.push(Missing { places, quantity, run }.counter_outcome());
            }
            Need::Echo if wanted.is_in(case) => objections.push(Missing { places, quantity, run }.echo_outcome()),
            _ => {}
        }
    }
    objections
}

/// Whether a run has just the solution's answers and counters, in their order, and no words beside them. That holds for
/// a table which is broken into other rows than the solution's.
fn has_only_the_solutions_numbers(places: &Places<'_>, run: usize) -> bool {
    let case = places.case_of(run);
    let table = places.table;
    let mut wanted = Vec::new();
    for quantity in places.quantities.iter().filter(|quantity| quantity.need != Need::Echo) {
        let occurrence = &quantity.by_case[case];
        wanted.extend(
            occurrence.positions.iter().zip(&occurrence.numbers).map(|(position, number)| (position, number, quantity)),
        );
    }
    wanted.sort_by_key(|(position, ..)| *position);
    let row = &table.rows[run];
    wanted.len() == row.len()
        && (0..row.len()).all(|at| table.label(run, at).is_empty())
        && wanted.iter().zip(row).all(|((_, number, quantity), cell)| {
            quantity.precision.compare(number, &cell.number) == digits::Agreement::Same
        })
}

/// A question, if the place of `quantity` holds a number in a case where the solution shows none. A zero says nothing.
fn shown_without_cause(places: &Places<'_>, quantity: usize, run: usize) -> Option<ValueOutcome> {
    let location = &places.locations[quantity];
    let place = location.faithful.iter().chain(&location.closest).find(|place| place.agreeing_runs() > 0)?;
    // A number that never changes may be a part of other wording, unless it stands in the solution's own.
    let contents: &[Content] = if place.has_solutions_slot {
        &[Content::Computed, Content::Unchanging, Content::Wording]
    } else {
        &[Content::Computed]
    };
    let free = places.unclaimed(run, contents);
    let cells = &place.cells[run];
    let shown = places.table.numbers(run, cells);
    if !cells.first().is_some_and(|cell| free.contains(cell)) || shown.iter().all(|number| number.value == 0.0) {
        return None;
    }
    let name = &places.quantities[quantity].name;
    let text = format!("The program shows {name} in cases where the solution does not. Is that right too?");
    let message = format!("{name} should not be shown, and yours shows {}", listed(shown));
    Some(ValueOutcome::ask(text, Likely::No, fault(message, Some(places.table.rows[run][cells[0]].place))))
}

/// Whether `column` holds no quantity, and only ever one of a few whole numbers, so that it may name an answer.
fn is_a_choice(places: &Places<'_>, column: &Column, most_choices: usize) -> bool {
    let mut choices = BTreeSet::new();
    for (run, cells) in column.cells.iter().enumerate().filter(|(_, cells)| !cells.is_empty()) {
        let number = &places.table.rows[run][cells[0]].number;
        if cells.len() > 1 || !number.is_whole() || places.claimed[run].contains(&cells[0]) {
            return false;
        }
        choices.insert(&number.text);
    }
    column.content == Content::Computed && !column.is_in_prompts && (2..=most_choices).contains(&choices.len())
}

/// The pages, with each number that may name one of so many answers turned into a word. "Shape 1 is larger" and
/// "Shape 2 is larger" are then two sentences, and each can mean another answer.
pub fn with_choices_as_words<'a>(places: &Places<'a>, answers: usize) -> Cow<'a, [Page]> {
    let table = places.table;
    let mut pages = Cow::Borrowed(table.pages);
    for column in table.columns.iter().filter(|column| is_a_choice(places, column, answers)) {
        for (run, cells) in column.cells.iter().enumerate() {
            if let Some(cell) = cells.first().map(|&at| &table.rows[run][at]) {
                let token = &mut pages.to_mut()[run].lines[cell.line].tokens[cell.token];
                token.kind = TokenKind::Word;
                token.key.clone_from(&token.text);
            }
        }
    }
    pages
}

/// Whether `output` shows the result of an impossible calculation.
pub fn has_non_number(output: &str) -> bool {
    output.split(|letter: char| !letter.is_alphabetic()).any(|word| NON_NUMBERS.contains(&word))
}

/// `page` without the token of each "nan" or "-inf" that stands in a sentence, as if a number stood there.
pub fn without_non_numbers(page: &Page) -> Page {
    let mut page = page.clone();
    for Line { tokens, .. } in &mut page.lines {
        if let Some(at) =
            tokens.iter().position(|token| NON_NUMBERS.contains(&token.text.as_str())).filter(|&at| at > 0)
        {
            let has_a_sign = tokens[at - 1].text == "-" && tokens[at - 1].span.end == tokens[at].span.start;
            tokens.drain(at - usize::from(has_a_sign)..=at);
        }
    }
    page
}

/// The line of `page` on which a calculation has given no number, as a division by zero does.
pub fn line_with_non_number(page: &Page) -> Option<&Line> {
    page.statements().find(|line| {
        let mut words = line.tokens.iter().map(|token| token.text.as_str());
        words.any(|word| NON_NUMBERS.contains(&word) && !page.given.iter().any(|given| given.contains(word)))
    })
}

/// The question about such a `line`, in a case where the solution has none.
pub fn non_number_outcome(line: &Line) -> ValueOutcome {
    let says = quoted(&line.without_numbers());
    let text =
        format!("The program also says {says}, which is the result of an impossible calculation. Is that right too?");
    ValueOutcome::ask(text, Likely::No, fault(format!("it should not say {says} here"), Some(line.place(0))))
}
