//! Tells several texts of the solution apart, as the first and the second runner of a race: by their labels, or else by
//! their order.

use super::text::Text;
use crate::grade::judge::values::label::{Closer, Label};
use crate::grade::judge::values::page::{Line, Page, spans_of};
use crate::grade::judge::values::value_outcome::{Likely, ValueOutcome, fault, quoted};
use crate::grade::judge::values::words::statement::quotable;
use crate::grade::reading::token::{self, Notation};

fn label_of(text: &Text) -> Label {
    Label::of(&token::tokens(&text.lead, Notation::Lists))
}

/// What `text` is in the case of `page`, if that is one line.
fn wanted_in<'t>(text: &'t Text, page: &Page) -> Option<&'t str> {
    match &text.by_case[page.case][..] {
        [only] if !only.is_empty() => Some(only),
        _ => None,
    }
}

/// The last line of `page` that holds `wanted`, and where on it that starts. Earlier ones may only repeat the input.
fn last_place(wanted: &str, page: &Page) -> Option<(usize, usize)> {
    let mut lines = page.lines.iter().enumerate().rev().filter(|(_, line)| !line.is_prompt);
    lines.find_map(|(number, line)| Some((number, spans_of(wanted, &line.text).pop()?.start)))
}

/// What is amiss if `page` shows both `text` and `other`, and may give the one in the place of the other.
fn told_from(text: &Text, other: &Text, page: &Page) -> Option<ValueOutcome> {
    let (wanted, others_wanted) = (wanted_in(text, page)?, wanted_in(other, page)?);
    let (place, others_place) = (last_place(wanted, page)?, last_place(others_wanted, page)?);
    let (label, others_label) = (label_of(text), label_of(other));
    let is_closer = |line: &Line, closer: Closer| Label::of(&line.tokens).closer_of(&label, &others_label) == closer;
    let holds = |line: &Line, part: &str| !spans_of(part, &line.text).is_empty();
    let labelled: Vec<&Line> = page.statements().filter(|line| is_closer(line, Closer::First)).collect();
    if wanted == others_wanted || labelled.iter().any(|line| holds(line, wanted)) {
        return None;
    }
    let name = text.full_name();
    let fault_on = |line: &Line| {
        fault(format!("{name} should be \"{wanted}\", and yours says {}", quoted(&line.text)), Some(line.place(0)))
    };
    if let Some(line) = labelled.iter().find(|line| holds(line, others_wanted)) {
        return Some(ValueOutcome::Wrong(fault_on(line)));
    }
    let is_in_order = (text.line_by_case[page.case] < other.line_by_case[page.case]) == (place < others_place);
    let line = &page.lines[place.0];
    if is_in_order && !is_closer(line, Closer::Second) {
        return None;
    }
    let question = format!(
        "The program shows {name} as {}, in the place of another text. Is it clear which is which?",
        quoted(&quotable(page, line))
    );
    Some(ValueOutcome::ask(question, Likely::Unknown, fault_on(line)))
}

/// What is amiss with the place of `text` among `all` the texts, for each one from which `page` does not tell it.
pub fn mix_ups(text: &Text, all: &[Text], page: &Page) -> Vec<ValueOutcome> {
    all.iter().filter_map(|other| told_from(text, other, page)).collect()
}
