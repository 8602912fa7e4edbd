//! Learns from a program's runs which of its numbers is the binary, the decimal and the hexadecimal one.

use std::collections::{BTreeMap, BTreeSet};

use super::tokens::{Slot, Token, find_tokens, tidied};
use crate::grade::reading::contrast::{self, Wording};

/// A slot plays a part if it does so this often. A wrong program may get some values wrong, and small values look
/// alike in every base.
const LEAST_SHARE: f64 = 0.6;

/// The value that a run was given, and what it printed.
pub struct ConversionRun {
    pub value: u32,
    pub output: String,
}

/// What one program's slots hold.
#[derive(Default)]
pub struct LearntSlots {
    has_hex: bool,
    least_spaced_bits: usize,
    wording: Wording,
    /// The slots that most runs have. A number in any other is taken as it looks.
    usual: BTreeSet<Slot>,
    /// The slots that look binary, whether or not their digits are right.
    bits: BTreeSet<Slot>,
    binary: BTreeSet<Slot>,
    decimal: BTreeSet<Slot>,
    hex: BTreeSet<Slot>,
    octal: BTreeSet<Slot>,
}

impl LearntSlots {
    pub fn learn(runs: &[ConversionRun], has_hex: bool, least_spaced_bits: usize) -> Self {
        let wording = Wording::learn(runs.iter().map(|run| tidied(&run.output, least_spaced_bits)));
        let mut slots = Self { has_hex, least_spaced_bits, wording, ..Self::default() };
        let mut samples = Vec::new();
        let mut counts = BTreeMap::<Slot, usize>::new();
        for run in runs {
            for token in slots.all_tokens(&run.output) {
                *counts.entry(token.slot.clone()).or_default() += 1;
                samples.push((token, run.value));
            }
        }
        counts.retain(|_, count| 2 * *count > runs.len());
        slots.usual = counts.into_keys().collect();
        slots.bits = slots.where_mostly(&samples, |token, _| token.digits.len() > 1 && token.has_only_bits());
        slots.binary = slots.where_mostly(&samples, |token, value| token.spells(value, 2));
        slots.octal = slots.where_mostly(&samples, |token, value| token.spells(value, 8));
        slots.decimal = slots.where_mostly(&samples, |token, value| token.spells(value, 10));
        slots.hex = slots.where_mostly(&samples, |token, value| token.spells(value, 16));
        slots
    }

    /// The usual slots whose tokens mostly pass `test`, given the value of their run.
    fn where_mostly(&self, samples: &[(Token, u32)], test: impl Fn(&Token, u32) -> bool) -> BTreeSet<Slot> {
        let results = samples.iter().map(|(token, value)| (token.slot.clone(), test(token, *value)));
        let mut slots = contrast::following(results, LEAST_SHARE);
        slots.retain(|slot| self.usual.contains(slot));
        slots
    }

    /// Whether binary digits, right or not, have been found.
    pub fn has_bits(&self) -> bool {
        !self.binary.is_empty() || !self.bits.is_empty()
    }

    fn all_tokens(&self, output: &str) -> Vec<Token> {
        find_tokens(&self.wording.mask(&tidied(output, self.least_spaced_bits)), self.has_hex)
    }

    /// Marks a token with the part that its slot plays, and says whether that is a part of the answer.
    fn classify(&self, token: &mut Token) -> bool {
        let holds_binary = self.binary.contains(&token.slot);
        let holds_decimal = self.decimal.contains(&token.slot);
        let holds_hex = self.hex.contains(&token.slot);
        token.is_binary = holds_binary || self.bits.contains(&token.slot) && !holds_decimal;
        token.is_decimal = holds_decimal && !holds_binary && !holds_hex;
        token.is_labelled_hex = holds_hex && !holds_decimal || token.is_labelled_hex && self.hex.is_empty();
        // Until the right binary digits have been found, any number but the octal one could be meant for them.
        let could_be_meant = self.binary.is_empty() && !self.octal.contains(&token.slot);
        token.is_binary || holds_decimal || token.is_labelled_hex || token.is_labelled_back || could_be_meant
    }

    /// The tokens of one run that could be its answer. Extra output, such as octal or the working, is left out.
    pub fn answer_tokens(&self, output: &str) -> Vec<Token> {
        let mut tokens = self.all_tokens(output);
        tokens.retain_mut(|token| !self.usual.contains(&token.slot) || self.classify(token));
        tokens
    }
}
