//! The closed forms in which English says no.

use crate::grade::reading::english;
use crate::grade::reading::token::Token;

/// A negation reaches no further than these.
const CLAUSE_ENDS: &str = ".,;:!?(";

pub fn is_yes_or_no(key: &str) -> bool {
    key == "yes" || key == "no"
}

/// Whether `key` only says yes or no, and names nothing.
pub fn is_about_truth(key: &str) -> bool {
    key == "yes" || english::is_negation(key)
}

/// The clause of `tokens` that holds the one at `at`, and where it starts.
pub fn clause_at(tokens: &[Token], at: usize) -> (usize, &[Token]) {
    let start = tokens[..at].iter().rposition(|token| token.is_mark_in(CLAUSE_ENDS)).map_or(0, |end| end + 1);
    let length = tokens[start..].iter().take_while(|token| !token.is_mark_in(CLAUSE_ENDS)).count();
    (start, &tokens[start..start + length])
}

/// Whether `tokens` end in a "no" that answers the words before it, as in "Prime: no" and "Is it even? False".
fn ends_in_no(tokens: &[Token]) -> bool {
    match tokens.iter().rposition(Token::is_word) {
        Some(last @ 1..) => {
            tokens[last].key == "no" && (tokens[last - 1].is_mark_in(":?=->") || tokens[last - 1].key == "is")
        }
        _ => false,
    }
}

/// Whether the word at `at` is denied: "not" comes before it in its clause, or "no" just before it.
pub fn is_denied(tokens: &[Token], at: usize) -> bool {
    let (start, _) = clause_at(tokens, at);
    let before = &tokens[start..at];
    before.last().is_some_and(|token| token.key == "no") || before.iter().any(is_not)
}

fn is_not(token: &Token) -> bool {
    token.key != "no" && english::is_negation(&token.key)
}

/// Whether `tokens` deny the words at `positions`. It is `None` if they hold a "not" that is about something else.
pub fn denies(tokens: &[Token], positions: &[usize]) -> Option<bool> {
    let is_denied = positions.iter().any(|&at| is_denied(tokens, at));
    match tokens.iter().filter(|token| is_not(token)).count() {
        2.. => None,
        1 if !is_denied => None,
        _ => Some(is_denied != ends_in_no(tokens)),
    }
}

/// Whether `tokens` refuse an input in so many words: "invalid", "error" or "not valid".
pub fn is_a_refusal(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().any(|(at, token)| match token.key.as_str() {
        english::REFUSAL => !is_denied(tokens, at),
        "valid" => denies(tokens, &[at]) == Some(true),
        _ => false,
    })
}
