//! Splits a line into words, numbers and marks.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::english;
use crate::grade::regex;

/// What a comma between digits means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `1,250` is two numbers.
    Lists,
    /// `1,250` is over a thousand.
    Thousands,
    /// `1,250` is one and a quarter.
    DecimalComma,
}

/// A number as it was printed.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    /// With a point before its decimals, and nothing between its thousands.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    Number(Number),
    Mark,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub text: String,
    /// What it is compared by. For a word, that is its [`english::key`].
    pub key: String,
    /// The bytes of its line that it takes up.
    pub span: Range<usize>,
}

impl Notation {
    pub const ALL: [Self; 3] = [Self::Thousands, Self::Lists, Self::DecimalComma];

    /// Whether `text` reads differently in different notations.
    pub fn matters_in(text: &str) -> bool {
        text.as_bytes()
            .windows(3)
            .any(|three| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit())
    }

    /// The notation of `text`: commas group thousands if every one of them can.
    pub fn of(text: &str) -> Self {
        static WITH_COMMAS: LazyLock<Regex> = LazyLock::new(|| regex(r"[0-9][0-9.]*(?:,[0-9][0-9.]*)+"));
        static GROUPED: LazyLock<Regex> = LazyLock::new(|| regex(r"^[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]*)*$"));
        if WITH_COMMAS.find_iter(text).all(|digits| GROUPED.is_match(digits.as_str())) {
            Self::Thousands
        } else {
            Self::Lists
        }
    }

    fn pattern(self) -> &'static Regex {
        static LISTS: LazyLock<Regex> = LazyLock::new(|| token_pattern(r"[0-9]+\.[0-9]+"));
        static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| token_pattern(r"[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?\b"));
        static DECIMAL_COMMA: LazyLock<Regex> =
            LazyLock::new(|| token_pattern(r"(?:[0-9]{1,3}(?:\.[0-9]{3})+|[0-9]+),[0-9]+"));
        match self {
            Self::Lists => &LISTS,
            Self::Thousands => &THOUSANDS,
            Self::DecimalComma => &DECIMAL_COMMA,
        }
    }

    fn number(self, digits: &str, is_negative: bool) -> Number {
        let mut text = match self {
            Self::DecimalComma if digits.contains(',') => digits.replace('.', "").replace(',', "."),
            _ => digits.replace(',', ""),
        };
        if is_negative {
            text.insert(0, '-');
        }
        Number { value: text.parse().unwrap_or(f64::NAN), text }
    }
}

/// The pattern of one token, where `special_number` is the way of writing a number that sets a notation apart.
fn token_pattern(special_number: &str) -> Regex {
    // A unit may follow straight after an exponent that has a sign, as in `5e-07N`.
    let signed_exponent = "[eE][-+][0-9]{1,3}";
    let with_fraction = format!(r"(?:{special_number}|[0-9]*\.[0-9]+)(?:{signed_exponent}|[eE][0-9]{{1,3}}\b)?");
    let whole = format!("[0-9]+(?:{signed_exponent})?");
    let word = r"\pL[\pL\pM]*(?:['’](?:t|s|re|ve|ll)\b)?";
    regex(&format!(
        r"0[xXbo](?<after_base>[0-9A-Fa-f]+)\b|(?<sign>[-−][$€£]?)?(?<number>{with_fraction}|{whole})|(?<word>{word})|\S"
    ))
}

/// Whether the dash or point at the start of `rest` joins two things, as in `3-4` or `No.5`, and so is no part of a
/// number.
fn joins_two_things(before: &str, rest: &str) -> bool {
    let Some(previous) = before.chars().next_back() else { return false };
    if rest.starts_with(|first: char| first.is_ascii_digit()) {
        return false;
    }
    previous.is_ascii_digit() || "-.)".contains(previous) || previous.is_alphabetic() && rest.starts_with('.')
}

/// The tokens of `line`. A prefix such as the `0x` of `0x1F` is left out.
pub fn tokens(line: &str, notation: Notation) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut from = 0;
    while let Some(found) = notation.pattern().captures_at(line, from) {
        if let Some(digits) = found.name("after_base") {
            from = digits.start();
            continue;
        }
        let mut span = found.get_match().range();
        let kind = match found.name("number") {
            Some(digits) if !joins_two_things(&line[..span.start], &line[span.start..]) => {
                TokenKind::Number(notation.number(digits.as_str(), found.name("sign").is_some()))
            }
            _ if found.name("word").is_some() => TokenKind::Word,
            _ => {
                span.end = line.ceil_char_boundary(span.start + 1);
                TokenKind::Mark
            }
        };
        let text = line[span.clone()].to_owned();
        let key = if kind == TokenKind::Word { english::key(&text) } else { text.clone() };
        from = span.end;
        tokens.push(Token { kind, text, key, span });
    }
    tokens
}

/// The keys of the words in `text` that name something.
pub fn naming_words(text: &str) -> Vec<String> {
    tokens(text, Notation::Lists).into_iter().filter(Token::names_something).map(|token| token.key).collect()
}

impl Token {
    pub fn number(&self) -> Option<&Number> {
        match &self.kind {
            TokenKind::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    /// Whether it is a word, and not one such as "the" or "is".
    pub fn names_something(&self) -> bool {
        self.is_word() && !english::is_filler(&self.key)
    }

    /// Whether it is one of these `marks`.
    pub fn is_mark_in(&self, marks: &str) -> bool {
        self.kind == TokenKind::Mark && marks.contains(&self.text)
    }
}

impl Number {
    /// How many decimals it shows. That is negative for a number such as `1.2e+06`.
    pub fn decimals(&self) -> i32 {
        let (digits, exponent) = self.text.split_once(['e', 'E']).unwrap_or((&self.text, ""));
        let after_the_point = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
        after_the_point.saturating_sub(exponent.parse().unwrap_or(0))
    }

    /// Whether it is written with digits alone.
    pub fn is_whole(&self) -> bool {
        !self.text.contains(['.', 'e', 'E'])
    }

    pub fn has_leading_zeros(&self) -> bool {
        self.is_whole() && self.text.len() > 1 && self.text.starts_with('0')
    }

    pub fn significant_digits(&self) -> usize {
        let mantissa = self.text.split(['e', 'E']).next().unwrap_or_default();
        mantissa.chars().filter(char::is_ascii_digit).skip_while(|&digit| digit == '0').count()
    }

    /// For a message: no more digits than it takes to tell it from a wrong number.
    pub fn short(&self) -> String {
        const MOST_DIGITS: i32 = 5;
        let whole_digits = 1 + self.value.abs().log10().floor().clamp(-30.0, 30.0) as i32;
        let decimals = (MOST_DIGITS - whole_digits).max(2);
        if self.decimals() <= decimals {
            return self.text.clone();
        }
        let rounded = format!("{:.*}", decimals as usize, self.value);
        rounded.trim_end_matches('0').trim_end_matches('.').to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(line: &str, notation: Notation) -> Vec<String> {
        tokens(line, notation).iter().filter_map(Token::number).map(|number| number.text.clone()).collect()
    }

    #[test]
    fn a_comma_is_read_by_the_notation() {
        assert_eq!(numbers("1,250", Notation::Lists), ["1", "250"]);
        assert_eq!(numbers("$1,250.5", Notation::Thousands), ["1250.5"]);
        assert_eq!(numbers("1.000,25", Notation::DecimalComma), ["1000.25"]);
    }

    #[test]
    fn a_dash_between_numbers_is_no_sign() {
        assert_eq!(numbers("2024-03-07 -$4 No.5", Notation::Lists), ["2024", "03", "07", "-4", "5"]);
    }

    #[test]
    fn the_prefix_of_a_base_is_no_number() {
        assert_eq!(numbers("0b101 0o17 0x29", Notation::Lists), ["101", "17", "29"]);
    }
}
