//! What was typed to a solution, as values that another program may want on other lines.

use super::prompt::Prompt;
use crate::grade::reading::english::{self, PromptKind};
use crate::grade::reading::token::naming_words;
use crate::grade::reading::transcript::{END_OF_INPUT, Role, Transcript};

/// Only this many values at the start of a case are labelled, and so may change places.
pub const MOST_LABELLED: usize = 8;

/// One value, or a whole line of text.
#[derive(Clone, Debug)]
pub struct Field {
    pub text: String,
    /// The solution's prompt for it.
    pub prompt: Prompt,
    /// Which of the case's lines it is on.
    pub line: usize,
    /// The words that ask for this value and for no other.
    pub label: Vec<String>,
}

/// How values are put on lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// As the solution took them.
    Lines,
    /// Each number on a line of its own.
    Numbers,
    /// Each word too.
    Words,
    /// All on one line, with this between them.
    Joined(&'static str),
    /// Those for one prompt on one line.
    Lists(&'static str),
    /// The first alone, as a count is, and the rest on one line.
    Counted,
}

/// One line to type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypedLine {
    /// The number of the first field on it.
    pub first_field: usize,
    pub text: String,
}

impl Layout {
    pub const ALL: [Self; 8] = [
        Self::Lines,
        Self::Numbers,
        Self::Joined(" "),
        Self::Lists(" "),
        Self::Counted,
        Self::Words,
        Self::Joined(","),
        Self::Lists(","),
    ];

    /// What stands between the field at `at` and the one before it, if they share a line.
    fn separator_before(self, fields: &[Field], at: usize) -> Option<&'static str> {
        let field = &fields[at];
        let previous = &fields[at.checked_sub(1)?];
        if !field.is_a_value() || !previous.is_a_value() {
            return None;
        }
        match self {
            Self::Lines if previous.line == field.line => Some(" "),
            Self::Joined(separator) => Some(separator),
            Self::Lists(separator) if previous.prompt.key == field.prompt.key || field.prompt.text.is_empty() => {
                Some(separator)
            }
            Self::Counted if at > 1 => Some(" "),
            _ => None,
        }
    }

    /// The lines that hold `fields`, without those that only answer a pause or an offer. `order` says which field comes
    /// first, second and so on, and those past its end stay where they are.
    pub fn lines(self, fields: &[Field], order: &[usize]) -> Vec<TypedLine> {
        let mut lines: Vec<TypedLine> = Vec::new();
        for at in (0..fields.len()).filter(|&at| !fields[at].is_aside()) {
            let first_field = order.get(at).copied().unwrap_or(at);
            let text = &fields[first_field].text;
            match (self.separator_before(fields, at), lines.last_mut()) {
                (Some(separator), Some(line)) => line.text += &format!("{separator}{text}"),
                _ if self == Self::Words && !text.trim().is_empty() => {
                    lines.extend(text.split_whitespace().map(|word| TypedLine { first_field, text: word.to_owned() }));
                }
                _ => lines.push(TypedLine { first_field, text: text.clone() }),
            }
        }
        lines
    }
}

impl Field {
    /// Whether it only answers a pause or an offer to start again, which another program need not have.
    fn is_aside(&self) -> bool {
        let ends_a_pause = self.text.is_empty() && self.prompt.sure_kind() == Some(PromptKind::Enter);
        let declines_a_repeat =
            self.prompt.wants_yes_or_no() && english::is_no(&self.text) && english::offers_again(&self.prompt.plain);
        ends_a_pause || declines_a_repeat
    }

    fn is_a_value(&self) -> bool {
        !self.is_aside() && self.text != END_OF_INPUT
    }
}

/// The words for each of `count` values that one prompt asks for, as in "the radius and length of a cylinder".
fn labels(prompt: &str, count: usize) -> Vec<Vec<String>> {
    if count == 1 {
        return vec![naming_words(prompt)];
    }
    let listed = prompt.split(['(', '[']).next().unwrap_or_default().replace(" and ", ",");
    let mut parts: Vec<Vec<String>> = listed.split(',').map(naming_words).filter(|words| !words.is_empty()).collect();
    if parts.len() != count {
        return vec![Vec::new(); count];
    }
    // The first value's name ends its part, and each other name starts one.
    parts[0].reverse();
    for words in &mut parts {
        words.truncate(1);
    }
    parts
}

fn add_labels(fields: &mut [Field]) {
    let mut labelled = 0;
    for asked_together in fields.chunk_by_mut(|one, next| next.line == one.line || next.prompt.text.is_empty()) {
        if labelled >= MOST_LABELLED {
            break;
        }
        labelled += asked_together.len();
        let labels = labels(&asked_together[0].prompt.text, asked_together.len());
        for (field, label) in asked_together.iter_mut().zip(labels) {
            field.label = label;
        }
    }
    let all_words: Vec<String> = fields.iter().flat_map(|field| field.label.clone()).collect();
    for field in fields {
        field.label.retain(|word| all_words.iter().filter(|other| *other == word).count() == 1);
    }
}

/// The values that were typed in a run of the solution.
pub fn fields(solution: &Transcript) -> Vec<Field> {
    let mut fields = Vec::new();
    for (line, turn) in solution.turns.iter().enumerate() {
        let prompt = Prompt::read(&turn.said);
        let words: Vec<&str> = turn.typed.split(' ').collect();
        let are_numbers = words.iter().all(|word| word.parse::<f64>().is_ok());
        for text in if are_numbers { words } else { vec![turn.typed.as_str()] } {
            fields.push(Field { text: text.to_owned(), prompt: prompt.clone(), line, label: Vec::new() });
        }
    }
    add_labels(&mut fields);
    fields
}

/// How many characters `text` has, without those that a layout may add or drop.
fn size_of_values(text: &str) -> usize {
    text.chars().filter(|&c| !c.is_whitespace() && c != ',').count()
}

/// Whether a program has taken all the values among `fields` in this `transcript`, in whatever layout.
pub fn are_all_typed(fields: &[Field], transcript: &Transcript) -> bool {
    let wanted = fields.iter().filter(|field| field.is_a_value()).map(|field| size_of_values(&field.text));
    let moves = transcript.turns.iter().filter(|turn| matches!(turn.role, Role::Move(_)) && turn.typed != END_OF_INPUT);
    moves.map(|turn| size_of_values(&turn.typed)).sum::<usize>() >= wanted.sum()
}
