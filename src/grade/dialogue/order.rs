//! What a program's prompts say of the order in which it takes a case's values.

use super::fields::{Field, MOST_LABELLED};
use super::prompt::Prompt;
use crate::grade::reading::english;
use crate::grade::reading::token::naming_words;
use crate::grade::reading::transcript::{Role, Transcript};

pub struct Order {
    /// Which of the solution's values the program takes first, second and so on.
    pub fields: Vec<usize>,
    /// How many of them its prompts name.
    named: usize,
    /// Whether it has any prompt with words for them.
    has_prompts: bool,
}

/// How many values at the start have the same labels in every case, so that they can change places.
pub fn count_labelled(cases: &[Vec<Field>]) -> usize {
    let Some(first) = cases.first() else { return 0 };
    let labelled = first.iter().take(MOST_LABELLED).enumerate().take_while(|(at, field)| {
        !field.label.is_empty()
            && cases.iter().all(|case| case.get(*at).is_some_and(|other| other.label == field.label))
    });
    match labelled.count() {
        1 => 0,
        count => count,
    }
}

/// The `fields` that `prompt` names, in the order in which it names them.
fn named_by(prompt: &Prompt, fields: &[Field]) -> Vec<usize> {
    let words = naming_words(&prompt.text);
    let mut named = Vec::new();
    for (number, field) in fields.iter().enumerate() {
        let position =
            words.iter().position(|word| field.label.iter().any(|label| english::is_same_label(label, word)));
        named.extend(position.map(|position| (position, number)));
    }
    named.sort_unstable();
    named.into_iter().map(|(_, number)| number).collect()
}

/// Each prompt with words that took some of the first `count` values, and how many values came before it.
fn prompts_in(transcript: &Transcript, count: usize) -> Vec<(usize, Prompt)> {
    let mut prompts = Vec::new();
    let mut typed = 0;
    for turn in transcript.turns.iter().filter(|turn| matches!(turn.role, Role::Move(_))) {
        let prompt = Prompt::read(&turn.said);
        if typed < count && !prompt.text.is_empty() {
            prompts.push((typed, prompt));
        }
        let words: Vec<&str> = turn.typed.split([' ', ',']).collect();
        typed += if words.iter().all(|word| word.parse::<f64>().is_ok()) { words.len() } else { 1 };
    }
    prompts
}

impl Order {
    /// The order of the labelled `fields` in a run of the program.
    pub fn asked_in(transcript: &Transcript, fields: &[Field]) -> Self {
        let count = fields.len();
        let prompts = prompts_in(transcript, count);
        let mut places: Vec<Option<usize>> = vec![None; count];
        for (number, (start, prompt)) in prompts.iter().enumerate() {
            let end = prompts.get(number + 1).map_or(count, |(next_start, _)| *next_start);
            let named = named_by(prompt, fields);
            if named.len() > end - start {
                continue;
            }
            if named.iter().any(|field| places.contains(&Some(*field))) {
                places = vec![None; count];
                break;
            }
            for (offset, field) in named.into_iter().enumerate() {
                places[start + offset] = Some(field);
            }
        }
        let mut unnamed = (0..count).filter(|field| !places.contains(&Some(*field)));
        Self {
            fields: places.iter().filter_map(|place| place.or_else(|| unnamed.next())).collect(),
            named: places.iter().flatten().count(),
            has_prompts: !prompts.is_empty(),
        }
    }

    /// Whether the prompts name every value, or all but one.
    pub fn is_known(&self) -> bool {
        self.named + 1 >= self.fields.len()
    }

    /// Whether the prompts may state an order, in words that the grader does not know.
    pub fn is_in_unknown_words(&self) -> bool {
        self.has_prompts && !self.is_known()
    }
}
