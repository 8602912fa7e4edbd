//! What was typed to a solution, as values that another program may want in other lines or another order.

use super::question::{Kind, Prompt};
use crate::grade::reading::transcript::{END_OF_INPUT, Role, Transcript};
use crate::grade::reading::values::{is_same_label, naming_words};

/// No more values than this change places.
const MOST_ORDERED: usize = 8;

/// One value, or a whole line of text.
#[derive(Clone, Debug)]
pub struct Field {
    pub text: String,
    /// The solution's question, and which of its lines this was.
    pub question: Prompt,
    pub line: usize,
    /// The words that ask for this value and for no other.
    label: Vec<String>,
}

/// How values are put on lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// As the solution took them.
    #[default]
    Lines,
    /// Each number on a line of its own.
    Numbers,
    /// Each word too.
    Words,
    /// All on one line, with this between them.
    Joined(&'static str),
    /// Those for one question on one line.
    Lists(&'static str),
    /// The first alone, as a count is, and the rest on one line.
    Counted,
}

impl Form {
    pub const OTHERS: [Self; 6] =
        [Self::Joined(" "), Self::Lists(" "), Self::Counted, Self::Words, Self::Joined(","), Self::Lists(",")];
}

/// The words for each of `count` values that one question asks for, as in "the radius and length of a cylinder".
fn labels(question: &str, count: usize) -> Vec<Vec<String>> {
    let listed = question.split(['(', '[']).next().unwrap_or_default().replace(" and ", ",");
    let parts: Vec<Vec<String>> = listed.split(',').map(naming_words).filter(|words| !words.is_empty()).collect();
    match count {
        1 => vec![naming_words(question)],
        _ if parts.len() != count => vec![Vec::new(); count],
        _ => parts
            .iter()
            .enumerate()
            .map(|(at, words)| vec![words[if at == 0 { words.len() - 1 } else { 0 }].clone()])
            .collect(),
    }
}

/// The values that were typed in a run of the solution.
pub fn fields(solution: &Transcript) -> Vec<Field> {
    let (mut fields, mut starts) = (Vec::<Field>::new(), Vec::new());
    for (line, turn) in solution.turns.iter().enumerate() {
        let words: Vec<&str> = turn.typed.split_whitespace().collect();
        let are_numbers = words.len() > 1
            && words.iter().all(|word| word.parse::<f64>().is_ok())
            && words.join(" ") == turn.typed.trim();
        let question = Prompt::read(&turn.said);
        starts.extend((!question.text.is_empty()).then_some(fields.len()));
        let field = |text: &str| Field { text: text.to_owned(), question: question.clone(), line, label: Vec::new() };
        fields.extend(if are_numbers { words } else { vec![turn.typed.as_str()] }.into_iter().map(field));
    }
    starts.push(fields.len());
    for pair in starts.windows(2).filter(|pair| pair[0] < MOST_ORDERED) {
        let labels = labels(&fields[pair[0]].question.text, pair[1] - pair[0]);
        fields[pair[0]..pair[1]].iter_mut().zip(labels).for_each(|(field, label)| field.label = label);
    }
    let all: Vec<String> = fields.iter().flat_map(|field| field.label.clone()).collect();
    fields
        .iter_mut()
        .for_each(|field| field.label.retain(|word| all.iter().filter(|other| *other == word).count() == 1));
    fields
}

impl Field {
    /// Whether it only answers a pause or an offer, which another program need not have.
    pub fn is_aside(&self) -> bool {
        let is_no = self.text.trim().to_lowercase().starts_with('n');
        let is_offer = self.question.sure_kind() == Some(Kind::YesOrNo) || self.question.sounds_like_yes_or_no();
        self.text.is_empty() && self.question.sure_kind() == Some(Kind::Enter)
            || is_offer && is_no && self.question.names("again|another|continue|more")
    }
}

/// How many values at the start have the same labels in every case, so that they can change places.
pub fn ordered(cases: &[Vec<Field>]) -> usize {
    let Some(first) = cases.first() else { return 0 };
    let is_fixed = |at: &usize| {
        cases
            .iter()
            .all(|own| own.get(*at).is_some_and(|field| !field.label.is_empty() && field.label == first[*at].label))
    };
    Some((0..MOST_ORDERED).take_while(is_fixed).count()).filter(|count| *count > 1).unwrap_or(0)
}

/// The lines to type, each with the number of its first value.
pub fn lines(fields: &[Field], form: Form, order: &[usize]) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    for (at, field) in fields.iter().enumerate() {
        let text = &fields[order.get(at).copied().unwrap_or(at)].text;
        let above = at
            .checked_sub(1)
            .map(|above| &fields[above])
            .filter(|above| !field.is_aside() && !above.is_aside() && text != END_OF_INPUT);
        let joint = above.and_then(|above| match form {
            Form::Lines => (above.line == field.line).then_some(" "),
            Form::Joined(joint) => Some(joint),
            Form::Lists(joint) => {
                (above.question.key == field.question.key || field.question.text.is_empty()).then_some(joint)
            }
            Form::Counted => (at > 1).then_some(" "),
            Form::Numbers | Form::Words => None,
        });
        match (joint, lines.last_mut()) {
            (Some(joint), Some((_, line))) => *line += &format!("{joint}{text}"),
            _ if form == Form::Words && !text.trim().is_empty() => {
                lines.extend(text.split_whitespace().map(|word| (at, word.to_owned())))
            }
            _ => lines.push((at, text.clone())),
        }
    }
    lines
}

/// What a program's questions say of the order in which it takes the first `count` values.
pub struct Order {
    pub places: Vec<usize>,
    /// How many of them its questions name.
    pub named: usize,
    /// Whether each has a question of its own.
    pub has_own_questions: bool,
}

pub fn order(fields: &[Field], count: usize, heard: &Transcript) -> Order {
    let asked = heard.turns.iter().filter_map(|turn| match turn.role {
        Role::Move(at) if at < count => {
            Some((at, Prompt::read(&turn.said))).filter(|(_, question)| !question.text.is_empty())
        }
        _ => None,
    });
    let asked: Vec<(usize, Prompt)> = asked.collect();
    let (mut places, mut is_muddled) = (vec![None; count], false);
    for (number, (start, question)) in asked.iter().enumerate() {
        let words = naming_words(&question.text);
        let place = |at: usize| {
            Some((words.iter().position(|word| fields[at].label.iter().any(|own| is_same_label(own, word)))?, at))
        };
        let mut named: Vec<(usize, usize)> = (0..count).filter_map(place).collect();
        named.sort_unstable();
        let room = asked.get(number + 1).map_or(count, |(next, _)| *next) - start;
        for (offset, (_, field)) in named.iter().enumerate().filter(|_| named.len() <= room) {
            is_muddled |= places.contains(&Some(*field));
            places[start + offset] = Some(*field);
        }
    }
    let places = if is_muddled { vec![None; count] } else { places };
    let mut rest = (0..count).filter(|at| !places.contains(&Some(*at)));
    let keys: std::collections::BTreeSet<&str> = asked.iter().map(|(_, question)| question.key.as_str()).collect();
    Order {
        named: places.iter().flatten().count(),
        has_own_questions: keys.len() == count,
        places: places.iter().filter_map(|place| place.or_else(|| rest.next())).collect(),
    }
}
