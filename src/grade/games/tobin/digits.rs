//! Finds the numbers in a conversion, and learns from a program's runs which of them plays which part.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::grade::reading::contrast::{self, Wording};
use crate::grade::reading::words;
use crate::grade::regex;

/// Even with its working shown, a conversion is shorter than this.
const MOST_LINES: usize = 300;
/// A slot plays a part if it does so this often. A wrong program may get some values wrong, and small values look
/// alike in every base.
const MOSTLY: f64 = 0.6;

/// Something written in digits.
#[derive(Clone)]
pub struct Token {
    /// Its digits, without `0x` or `0b`.
    pub digits: String,
    pub is_binary: bool,
    /// Whether other runs show that the decimal number stands here, so that it is no answer in another base.
    pub is_decimal: bool,
    /// Whether its own line speaks of hexadecimal, and of converting back.
    pub near_hex: bool,
    pub near_back: bool,
    /// The words of its line, and how many tokens with those words come before it.
    slot: (String, usize),
}

/// The text without ranges, bases and working, and with `least_spaced` or more spaced-out bits closed up.
pub fn tidied(text: &str, least_spaced: usize) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"(?im)\b0 ?(?:-|–|to|and|through|\.\.+|,) ?25[56]\b|\b[0-9]+[- ]?(?:bit|digit)s?\b|\bbase[- ]?[0-9]+|\((?:2|10|16)\)|_(?:2|10|16)\b|[0-9A-F(]\)(2|10|16)\b|128\W+64\W+32\W+16\W+8\W+4\W+2\W+1\b",
            r"|^[^\n]*(?:remainder|[0-9] *(?:/+|%|÷|mod|div) *(?:2|16)\b)[^\n]*|[0-9][0-9 ()^]*(?:[+*×][0-9 ()^]+)+=|^ *[0-9][.)] ",
        ))
    });
    static SPACED: LazyLock<Regex> = LazyLock::new(|| {
        regex(r#"\b[01]{4}(?:[ _][01]{4})+\b|\b[01]{8}(?: [01]{8})+\b|\b[01](?:[ \t\n,|'"\[\]]{1,5}[01]\b){1,31}"#)
    });
    static LABEL_ABOVE: LazyLock<Regex> = LazyLock::new(|| regex(r":[ \t]*\n+[ \t]*([0-9A-Fa-fx]+[ \t]*\n)"));
    static SIXTEEN: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)\bbase[- ]?16\b"));
    let close_up = |bits: &Captures<'_>| match bits[0].replace(|c: char| !c.is_ascii_digit(), "") {
        // The last may be the number converted back, on the line below.
        digits if digits.len() % 8 == 1 && digits.len() > 1 && bits[0].contains('\n') => {
            format!("{}\n{}", &digits[..digits.len() - 1], &digits[digits.len() - 1..])
        }
        digits if digits.len() >= least_spaced => digits,
        _ => bits[0].to_owned(),
    };
    let text = words::without(&NOISE, &SIXTEEN.replace_all(&format!("{text}\n"), "hex"));
    LABEL_ABOVE.replace_all(&SPACED.replace_all(&text, close_up), ": $1").into_owned()
}

pub fn tokens(text: &str, has_hex: bool) -> Vec<Token> {
    static DIGITS: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(0[xXo]|0b)?([0-9A-Fa-f]+)h?\b"));
    static BACK: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)\bback\b|original|re-?convert"));
    let mut tokens = Vec::new();
    for line in text.lines().take(MOST_LINES) {
        let (near_hex, near_back) = (line.to_lowercase().contains("hex"), BACK.is_match(line));
        let words = contrast::wording(&DIGITS.replace_all(line, ""));
        for found in DIGITS.captures_iter(line) {
            // `0b` alone is hexadecimal for eleven.
            let (prefix, digits) = (found.get(1).map_or("", |prefix| prefix.as_str()), found[2].to_owned());
            let is_last = !line[found.get_match().end()..].contains(char::is_alphanumeric);
            let is_word = prefix.is_empty() && !digits.contains(|c: char| c.is_ascii_digit());
            let lead = line[..found.get_match().start()].trim_end();
            let is_stated = is_last && (lead.is_empty() || lead.ends_with([':', '=']) || lead.ends_with(" is"));
            if !is_word
                || has_hex && is_stated
                || has_hex && digits.len() <= 2 && (is_last || digits.len() == 2 && digits == digits.to_uppercase())
            {
                let is_binary =
                    digits.bytes().all(|digit| b"01".contains(&digit)) && (digits.len() > 3 || prefix == "0b");
                let slot = (words.clone(), tokens.iter().filter(|token: &&Token| token.slot.0 == words).count());
                tokens.push(Token {
                    slot,
                    digits,
                    is_binary,
                    is_decimal: false,
                    near_hex: near_hex || prefix.eq_ignore_ascii_case("0x"),
                    near_back,
                });
            }
        }
    }
    tokens
}

type Slots = BTreeSet<(String, usize)>;

/// What one program's slots hold.
#[derive(Default)]
pub struct Parts {
    least_spaced: usize,
    wording: Wording,
    /// Those that most runs have. Any other is taken as it looks.
    usual: Slots,
    binary: Slots,
    /// Those that look binary, rightly or not.
    bits: Slots,
    decimal: Slots,
    hex: Slots,
    octal: Slots,
}

impl Parts {
    /// Learns from each value and what was printed for it.
    pub fn learn(runs: &[(u32, String)], has_hex: bool, least_spaced: usize) -> Self {
        let wording = Wording::learn(runs.iter().map(|(_, text)| tidied(text, least_spaced)));
        let parts = Self { least_spaced, wording, ..Self::default() };
        let seen: Vec<(u32, Token)> = runs
            .iter()
            .flat_map(|(value, text)| parts.all_tokens(text, has_hex).into_iter().map(|token| (*value, token)))
            .collect();
        let is_usual =
            |slot: &(String, usize)| 2 * seen.iter().filter(|(_, token)| token.slot == *slot).count() > runs.len();
        let usual: Slots =
            seen.iter().map(|(_, token)| token.slot.clone()).collect::<Slots>().into_iter().filter(is_usual).collect();
        let slots = |test: &dyn Fn(u32, &str) -> bool| {
            &contrast::following(
                seen.iter().map(|(value, token)| (token.slot.clone(), test(*value, &token.digits))),
                MOSTLY,
            ) & &usual
        };
        let in_base = |base: u32| slots(&|value, digits| u32::from_str_radix(digits, base) == Ok(value));
        let bits = slots(&|_, digits| digits.len() > 1 && digits.bytes().all(|digit| b"01".contains(&digit)));
        let (binary, decimal, hex, octal) = (in_base(2), in_base(10), in_base(16), in_base(8));
        Self { binary, decimal, hex, octal, bits, usual, ..parts }
    }

    /// Whether the binary digits have been found.
    pub fn is_sure(&self) -> bool {
        !self.binary.is_empty()
    }

    /// Whether binary digits, right or not, have been found.
    pub fn has_bits(&self) -> bool {
        self.is_sure() || !self.bits.is_empty()
    }

    fn all_tokens(&self, text: &str, has_hex: bool) -> Vec<Token> {
        tokens(&self.wording.mask(&tidied(text, self.least_spaced)), has_hex)
    }

    /// The tokens of one run that could be its answer. Extra output, such as octal or the working, is left out.
    pub fn answer(&self, text: &str, has_hex: bool) -> Vec<Token> {
        let mut tokens = self.all_tokens(text, has_hex);
        tokens.retain_mut(|token| {
            let is_in = |slots: &Slots| slots.contains(&token.slot);
            if !is_in(&self.usual) {
                return true;
            }
            token.is_binary = is_in(&self.binary) || is_in(&self.bits) && !is_in(&self.decimal);
            token.near_hex = is_in(&self.hex) && !is_in(&self.decimal) || token.near_hex && self.hex.is_empty();
            token.is_decimal = is_in(&self.decimal) && !is_in(&self.binary) && !is_in(&self.hex);
            let is_labelled = token.near_hex || token.near_back;
            token.is_binary || is_in(&self.decimal) || is_labelled || !self.is_sure() && !is_in(&self.octal)
        });
        tokens
    }
}
