//! Checks the numbers of one conversion.

use super::mistakes::reversed;
use super::settings::Tobin;
use super::tokens::Token;
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::{Observations, Ruling};

/// A number of digits as the handout words it.
pub fn count_in_words(count: usize) -> String {
    match count {
        2 => "two".to_owned(),
        8 => "eight".to_owned(),
        _ => count.to_string(),
    }
}

/// The tokens that are not binary: those that have a label, or all of them if none has.
fn labelled_or_all(tokens: &[Token], is_labelled: impl Fn(&Token) -> bool) -> Vec<&Token> {
    let mut candidates: Vec<&Token> = tokens.iter().filter(|token| !token.is_binary).collect();
    if candidates.iter().any(|token| is_labelled(token)) {
        candidates.retain(|token| is_labelled(token));
    }
    candidates
}

/// A small value has too few binary digits to look binary. So if no token does, the first that could be is taken.
fn mark_short_binary(tokens: &mut [Token], value: u32) {
    if tokens.iter().any(|token| token.is_binary) {
        return;
    }
    for token in tokens {
        let is_the_value_printed_back = token.is_decimal || value >= 2 && token.digits == value.to_string();
        if token.has_only_bits() && !is_the_value_printed_back {
            token.is_binary = true;
            return;
        }
    }
}

fn check_binary(game: &Tobin, tokens: &[Token], value: u32, observed: &mut Observations) -> Result<(), Question> {
    let expected = game.version().binary(value);
    let binaries: Vec<&Token> = tokens.iter().filter(|token| token.is_binary).collect();
    // The digits may be shown once without their zeros, on the way to the answer.
    let of_full_width: Vec<&&Token> =
        binaries.iter().filter(|token| game.width == 0 || token.digits.len() == game.width).collect();
    if let Some(wrong) = binaries.iter().find(|token| !token.spells(value, 2)) {
        if of_full_width.iter().any(|token| token.spells(value, 2)) {
            return ask_teacher("it shows the right binary digits and other ones");
        }
        let digits = &wrong.digits;
        let is_reversed = [expected.clone(), format!("{value:b}")].contains(&reversed(digits));
        let without_first_one = value.checked_ilog2().map(|top_bit| value - (1 << top_bit));
        observed
            .fail("binary", format!("expected {expected}, got {digits}"))
            .blame(is_reversed, "reversed-bits")
            .blame(without_first_one == u32::from_str_radix(digits, 2).ok(), "first-one-lost");
    }
    if of_full_width.is_empty()
        && let Some(Token { digits, .. }) = binaries.first()
    {
        let is_unpadded = digits.len() < game.width && observed.holds("binary");
        let message = format!("expected {} binary digits, {expected}, got {digits}", count_in_words(game.width));
        observed.fail("form", message).blame(is_unpadded, "unpadded");
    }
    Ok(())
}

/// Checks the number converted back, which as a rule follows the token at `first_binary`.
fn check_back(game: &Tobin, tokens: &[Token], first_binary: usize, value: u32, observed: &mut Observations) {
    let decimal = value.to_string();
    let later = labelled_or_all(&tokens[first_binary..], |token| token.is_labelled_back);
    // The hexadecimal line may name the value too, and that is no conversion back, unless all is on one line.
    let is_all_on_hex_line = tokens[first_binary].is_labelled_hex;
    let is_shown_later = later.iter().any(|token| {
        token.digits == decimal && (token.is_labelled_back || !token.is_labelled_hex || is_all_on_hex_line)
    });
    let is_shown_first =
        later.is_empty() && tokens.iter().any(|token| token.is_labelled_back && token.digits == decimal);
    if is_shown_later || is_shown_first {
        return;
    }
    let given = later.iter().rfind(|token| {
        let is_hex = token.is_labelled_hex || game.has_hex && token.spells(value, 16);
        token.is_labelled_back || !is_hex
    });
    let message = match given {
        Some(token) => format!("converted back, it should be {value}, not {}", token.digits),
        None => "the number converted back is not shown".to_owned(),
    };
    observed.fail("back", message);
}

fn check_hex(game: &Tobin, tokens: &[Token], value: u32, observed: &mut Observations) {
    let expected = game.version().hexadecimal(value);
    let mut candidates = labelled_or_all(tokens, |token| token.is_labelled_hex);
    candidates.retain(|token| !token.is_decimal);
    let right: Vec<&&Token> = candidates.iter().filter(|token| token.spells(value, 16)).collect();
    let Some(last_right) = right.last() else {
        let given = match candidates.last() {
            Some(token) if token.is_labelled_hex => &token.digits,
            _ => "nothing",
        };
        observed.fail("hex", format!("expected the hexadecimal digits {expected}, got {given}"));
        return;
    };
    let padded: Vec<_> = right.iter().filter(|token| game.width == 0 || token.digits.len() == expected.len()).collect();
    let Some(first_padded) = padded.first() else {
        let digits = &last_right.digits;
        let message =
            format!("expected {} hexadecimal digits, {expected}, got {digits}", count_in_words(expected.len()));
        observed.fail("form", message).blame(digits.len() < expected.len(), "unpadded");
        return;
    };
    if game.capitals && padded.iter().all(|token| token.digits.contains(char::is_lowercase)) {
        let message = format!("expected {expected}, in capitals, got {}", first_padded.digits);
        observed.fail("form", message).mistakes.push("lowercase-hex");
    }
}

/// Checks the `tokens` that a program printed for `value`.
pub fn check_conversion(game: &Tobin, tokens: &mut [Token], value: u32) -> Ruling {
    mark_short_binary(tokens, value);
    let Some(first_binary) = tokens.iter().position(|token| token.is_binary) else {
        if tokens.iter().any(|token| token.digits != value.to_string()) {
            return ask_teacher("no binary digits were found");
        }
        return Ok(Observations::void("binary", "no binary digits are shown"));
    };
    let mut observed = Observations::default();
    check_binary(game, tokens, value, &mut observed)?;
    if game.convert_back {
        check_back(game, tokens, first_binary, value, &mut observed);
    }
    if game.has_hex {
        check_hex(game, tokens, value, &mut observed);
    }
    Ok(observed)
}
