//! Finds the numbers in the output of a conversion.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::grade::reading::{contrast, words};
use crate::grade::regex;

/// Even with its working shown, a conversion is shorter than this.
const MOST_LINES: usize = 300;
/// This many single bits in a row are one number. Fewer are too, in a program whose runs show it.
pub const PLAINLY_SPACED_BITS: usize = 4;

/// Where a number stands, in a form that is the same from one run to the next.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    /// The words of its line.
    wording: String,
    /// How many numbers on lines with those words come before it.
    position: usize,
}

/// Something written in digits.
#[derive(Clone)]
pub struct Token {
    /// Its digits, without `0x` or `0b`.
    pub digits: String,
    pub is_binary: bool,
    /// Whether other runs show that the decimal number stands here, so that it is no answer in another base.
    pub is_decimal: bool,
    /// Whether its line speaks of hexadecimal.
    pub is_labelled_hex: bool,
    /// Whether its line speaks of converting back.
    pub is_labelled_back: bool,
    pub slot: Slot,
}

impl Token {
    /// Whether its digits spell `value` in `base`.
    pub fn spells(&self, value: u32, base: u32) -> bool {
        u32::from_str_radix(&self.digits, base) == Ok(value)
    }

    pub fn has_only_bits(&self) -> bool {
        self.digits.bytes().all(|digit| b"01".contains(&digit))
    }
}

/// A run of bits without what parts them, if there are at least `least_bits` of them.
fn close_up(spaced_bits: &str, least_bits: usize) -> String {
    let mut digits = spaced_bits.replace(|c: char| !c.is_ascii_digit(), "");
    // One digit more than whole bytes may be the number converted back, on the line below.
    if digits.len() % 8 == 1 && digits.len() > 1 && spaced_bits.contains('\n') {
        digits.insert(digits.len() - 1, '\n');
        return digits;
    }
    if digits.len() >= least_bits { digits } else { spaced_bits.to_owned() }
}

/// The text without ranges, bases and working, and with `least_spaced_bits` or more spaced-out bits closed up.
pub fn tidied(text: &str, least_spaced_bits: usize) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"(?im)\b0 ?(?:-|–|to|and|through|\.\.+|,) ?25[56]\b|\b[0-9]+[- ]?(?:bit|digit)s?\b|\bbase[- ]?[0-9]+|\((?:2|10|16)\)|_(?:2|10|16)\b|[0-9A-F(]\)(2|10|16)\b|128\W+64\W+32\W+16\W+8\W+4\W+2\W+1\b",
            r"|^[^\n]*(?:remainder|[0-9] *(?:/+|%|÷|mod|div) *(?:2|16)\b)[^\n]*|[0-9][0-9 ()^]*(?:[+*×][0-9 ()^]+)+=|^ *[0-9][.)] ",
        ))
    });
    static SPACED_BITS: LazyLock<Regex> = LazyLock::new(|| {
        regex(r#"\b[01]{4}(?:[ _][01]{4})+\b|\b[01]{8}(?: [01]{8})+\b|\b[01](?:[ \t\n,|'"\[\]]{1,5}[01]\b){1,31}"#)
    });
    static LABEL_ABOVE: LazyLock<Regex> = LazyLock::new(|| regex(r":[ \t]*\n+[ \t]*([0-9A-Fa-fx]+[ \t]*\n)"));
    static BASE_SIXTEEN: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)\bbase[- ]?16\b"));
    let text = format!("{text}\n");
    let text = BASE_SIXTEEN.replace_all(&text, "hex");
    let text = words::without(&NOISE, &text);
    let text = SPACED_BITS.replace_all(&text, |bits: &Captures<'_>| close_up(&bits[0], least_spaced_bits));
    LABEL_ABOVE.replace_all(&text, ": $1").into_owned()
}

/// Whether a word of the letters A to F, with this text before and after it on its line, is a hexadecimal number
/// and not English, such as "a" or "face".
fn is_hex_word(word: &str, before: &str, after: &str) -> bool {
    let ends_the_line = !after.contains(char::is_alphanumeric);
    let before = before.trim_end();
    let follows_a_label = before.is_empty() || before.ends_with([':', '=']) || before.ends_with(" is");
    let is_two_capitals = word.len() == 2 && word == word.to_uppercase();
    is_two_capitals || ends_the_line && (follows_a_label || word.len() <= 2)
}

/// The numbers in tidied text.
pub fn find_tokens(text: &str, has_hex: bool) -> Vec<Token> {
    // Digits must follow a prefix, since `0b` alone is hexadecimal for eleven.
    static DIGITS: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(0[xXo]|0b)?([0-9A-Fa-f]+)h?\b"));
    static BACK: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)\bback\b|original|re-?convert"));
    let mut tokens: Vec<Token> = Vec::new();
    for line in text.lines().take(MOST_LINES) {
        let speaks_of_hex = line.to_lowercase().contains("hex");
        let speaks_of_back = BACK.is_match(line);
        let wording = contrast::wording(&DIGITS.replace_all(line, ""));
        for found in DIGITS.captures_iter(line) {
            let prefix = found.get(1).map_or("", |prefix| prefix.as_str());
            let digits = &found[2];
            let span = found.get_match().range();
            let is_word = prefix.is_empty() && !digits.contains(|c: char| c.is_ascii_digit());
            if is_word && !(has_hex && is_hex_word(digits, &line[..span.start], &line[span.end..])) {
                continue;
            }
            let position = tokens.iter().filter(|token| token.slot.wording == wording).count();
            let mut token = Token {
                digits: digits.to_owned(),
                is_binary: false,
                is_decimal: false,
                is_labelled_hex: speaks_of_hex || prefix.eq_ignore_ascii_case("0x"),
                is_labelled_back: speaks_of_back,
                slot: Slot { wording: wording.clone(), position },
            };
            token.is_binary = token.has_only_bits() && (digits.len() > 3 || prefix == "0b");
            tokens.push(token);
        }
    }
    tokens
}
