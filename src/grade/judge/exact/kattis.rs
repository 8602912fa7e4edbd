//! The default validator of the Kattis problem format: words are compared, in any letter case unless a flag says no.

use super::compare::Difference;
use crate::grade::model::visible;

#[derive(Clone, Copy, Debug, Default)]
pub struct Validator {
    minds_case: bool,
    minds_spaces: bool,
    absolute: Option<f64>,
    relative: Option<f64>,
}

impl Validator {
    pub fn new(flags: &[String]) -> Result<Self, String> {
        let (mut own, mut flags) = (Self::default(), flags.iter());
        while let Some(flag) = flags.next() {
            let mut number =
                || flags.next().and_then(|text| text.parse().ok()).map(Some).ok_or(format!("{flag} needs a number"));
            match flag.as_str() {
                "case_sensitive" => own.minds_case = true,
                "space_change_sensitive" => own.minds_spaces = true,
                "float_absolute_tolerance" => own.absolute = number()?,
                "float_relative_tolerance" => own.relative = number()?,
                "float_tolerance" => (own.absolute, own.relative) = number().map(|both| (both, both))?,
                _ => return Err(format!("the default validator has no flag {flag}")),
            }
        }
        Ok(own)
    }

    fn is_same(&self, wanted: &[u8], given: &[u8]) -> bool {
        let number = |word: &[u8]| str::from_utf8(word).ok()?.parse::<f64>().ok().filter(|number| number.is_finite());
        match number(wanted).filter(|_| self.absolute.or(self.relative).is_some()) {
            Some(wanted) => number(given).is_some_and(|given| {
                let allowed = [self.absolute, self.relative.map(|share| share * wanted.abs())];
                allowed.into_iter().flatten().any(|most| (wanted - given).abs() <= most)
            }),
            None => wanted == given || !self.minds_case && wanted.eq_ignore_ascii_case(given),
        }
    }

    fn pieces<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> {
        let is_space = |byte: &u8| byte.is_ascii_whitespace() || *byte == 0x0B;
        text.chunk_by(move |a, b| is_space(a) == is_space(b))
            .filter(move |piece| self.minds_spaces || !is_space(&piece[0]))
    }

    pub fn difference(&self, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        let (mut wanted, mut given) = (self.pieces(expected), self.pieces(actual));
        let mut pairs =
            std::iter::repeat_with(|| (wanted.next(), given.next())).take_while(|pair| *pair != (None, None));
        let (wanted, given) =
            pairs.find(|pair| !matches!(pair, (Some(wanted), Some(given)) if self.is_same(wanted, given)))?;
        let before = &actual
            [..given.map_or(actual.trim_ascii_end().len(), |word| word.as_ptr().addr() - actual.as_ptr().addr())];
        let lines = || before.split(|&byte| byte == b'\n');
        let (line, column) =
            (lines().count(), lines().next_back().map_or(0, |last| visible::text(last).chars().count()) + 1);
        let quoted = |word: &[u8]| format!("\"{}\"", visible::line(&visible::text(word), 100));
        let [wanted, given] = [wanted, given].map(|word| word.map_or("the end of the output".to_owned(), quoted));
        Some(Difference {
            line,
            column,
            message: format!("line {line}, column {column}: expected {wanted}, got {given}"),
        })
    }
}
