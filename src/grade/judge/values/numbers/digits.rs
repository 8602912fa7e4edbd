//! Whether the digits that a program shows are those of the solution's number.

use crate::grade::judge::values::settings::ValueSettings;
use crate::grade::reading::token::Number;

/// Right digits raise a question if they are fewer than this.
const LEAST_DIGITS: usize = 3;
/// A solution that never shows more decimals than this has rounded on purpose.
const MOST_CHOSEN_DECIMALS: i32 = 4;
/// C++ and `%g` print this many digits unless told otherwise, however many of them are decimals.
const DEFAULT_DIGITS: usize = 6;
/// How far single precision takes a value, as a share of it.
const FLOAT_NOISE: f64 = 1e-6;
/// A calculation that should give 0 may give this much.
const NOISE_AROUND_ZERO: f64 = 1e-12;
/// A value that never reaches this is meant to be so small, as the mass of an atom is.
const TINY: f64 = 1e-6;
/// How far 3.14 in place of π takes a value, as a share of it.
const SHORT_PI: f64 = 6e-4;
/// How far 3.14 is below π, as a share of it.
const GAP_TO_3_14: f64 = 5.065e-4;

/// How a program's number stands to the solution's, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Same,
    /// Its digits are right, but fewer than the solution chose to show, or fewer than three.
    FewerDigits,
    /// It has decimals that the solution's whole number could have been rounded or cut from.
    NotRounded,
    /// It is cut off where the solution rounds, or its last digit is otherwise one out.
    LastDigitOff,
    /// It has zeros in front, where the solution has none.
    ExtraLeadingZeros,
    /// It lacks the zeros that the solution puts in front.
    NoLeadingZeros,
    /// It is right, but has not the number of decimals that the teacher requires.
    OtherDecimals,
    Different,
}

/// How closely one of the solution's values must be met.
#[derive(Clone, Copy, Debug, Default)]
pub struct Precision {
    /// The most decimals that the solution shows of it. `None` means that it is always a whole number.
    pub decimals: Option<i32>,
    /// Whether the solution rounds it on purpose.
    is_chosen: bool,
    is_tiny: bool,
    pub required_decimals: Option<u8>,
    tolerance: Option<f64>,
    allows_for_short_pi: bool,
}

/// What one unit of the last decimal is worth.
fn step(decimals: i32) -> f64 {
    10_f64.powi(-decimals)
}

impl Precision {
    /// That of a value which the solution prints as these `numbers`.
    pub fn of<'n>(numbers: impl Iterator<Item = &'n Number>, settings: &ValueSettings) -> Self {
        let with_decimals: Vec<&Number> = numbers.filter(|number| !number.is_whole()).collect();
        let decimals = with_decimals.iter().map(|number| number.decimals()).max();
        // Python prints 12.0 and 2.5 without being asked to round, so only a sum of money or a kept zero shows a choice.
        let is_fixed = with_decimals.iter().all(|number| Some(number.decimals()) == decimals);
        Self {
            decimals,
            is_chosen: decimals.is_some_and(|most| most <= if is_fixed { MOST_CHOSEN_DECIMALS } else { 2 }),
            is_tiny: with_decimals.iter().all(|number| number.value.abs() < TINY)
                && with_decimals.iter().any(|number| number.value != 0.0),
            required_decimals: None,
            tolerance: settings.tolerance,
            allows_for_short_pi: settings.pi == Some(true),
        }
    }

    pub fn compare(&self, wanted: &Number, shown: &Number) -> Agreement {
        let agreement = match self.decimals {
            _ if wanted.text == shown.text => Agreement::Same,
            Some(decimals) => self.compare_decimals(wanted, decimals, shown),
            None => match compare_whole(wanted, shown) {
                Agreement::Same if shown.has_leading_zeros() && !wanted.has_leading_zeros() => {
                    Agreement::ExtraLeadingZeros
                }
                agreement => agreement,
            },
        };
        match self.required_decimals {
            Some(_) if agreement == Agreement::Different => agreement,
            Some(required) if shown.decimals() != i32::from(required) => Agreement::OtherDecimals,
            Some(_) if agreement == Agreement::FewerDigits => Agreement::Same,
            _ => agreement,
        }
    }

    /// The worst agreement of two lists, item by item.
    pub fn compare_all(&self, wanted: &[Number], shown: &[&Number]) -> Agreement {
        if wanted.len() != shown.len() {
            return Agreement::Different;
        }
        wanted.iter().zip(shown).map(|(wanted, shown)| self.compare(wanted, shown)).max().unwrap_or(Agreement::Same)
    }

    pub fn is_met(&self, wanted: &Number, shown: &Number) -> bool {
        self.compare(wanted, shown) != Agreement::Different
    }

    fn compare_decimals(&self, wanted: &Number, most_decimals: i32, shown: &Number) -> Agreement {
        let gap = (wanted.value - shown.value).abs();
        let size = wanted.value.abs();
        if let Some(tolerance) = self.tolerance {
            let is_within = gap <= tolerance * size.max(1.0) * (1.0 + 1e-9);
            return if is_within { Agreement::Same } else { Agreement::Different };
        }
        if gap <= 1e-9 * size || gap <= NOISE_AROUND_ZERO && !self.is_tiny {
            return Agreement::Same;
        }
        let has_its_own_decimals = wanted.significant_digits() >= DEFAULT_DIGITS || wanted.text.contains(['e', 'E']);
        let known_decimals = if has_its_own_decimals { wanted.decimals() } else { most_decimals };
        // Only a program that shows more decimals than the solution can show what the solution has rounded away.
        let rounded_away = if shown.decimals() > known_decimals { step(known_decimals) / 2.0 } else { 0.0 };
        let last_digit = step(shown.decimals());
        let mut leeway = last_digit / 2.0 + rounded_away + FLOAT_NOISE * size;
        // A whole number may have been cut, unless it is just what 3.14 gives.
        let is_from_short_pi = (shown.value - wanted.value * (1.0 - GAP_TO_3_14)).abs() <= leeway + FLOAT_NOISE * size;
        if self.allows_for_short_pi && (shown.value.fract() != 0.0 || is_from_short_pi) {
            leeway += SHORT_PI * size + step(known_decimals) / 2.0;
        }
        if gap <= leeway {
            let is_shorter = shown.decimals() < known_decimals;
            let is_too_short = self.is_chosen || shown.significant_digits() < LEAST_DIGITS || shown.is_whole();
            return if is_shorter && is_too_short { Agreement::FewerDigits } else { Agreement::Same };
        }
        let is_cut = shown.value.abs() < size && gap < last_digit;
        let is_one_out =
            shown.decimals() == known_decimals && shown.significant_digits() >= LEAST_DIGITS && gap < 1.5 * last_digit;
        if is_cut || is_one_out { Agreement::LastDigitOff } else { Agreement::Different }
    }
}

fn compare_whole(wanted: &Number, shown: &Number) -> Agreement {
    if shown.is_whole() {
        // The digits are compared too, since a float cannot tell very long numbers apart.
        let has_same_digits = wanted.text.trim_start_matches(['-', '0']) == shown.text.trim_start_matches(['-', '0']);
        if wanted.value != shown.value || !has_same_digits {
            return Agreement::Different;
        }
        let lacks_zeros = wanted.has_leading_zeros() && shown.text.len() < wanted.text.len();
        return if lacks_zeros { Agreement::NoLeadingZeros } else { Agreement::Same };
    }
    let gap = (wanted.value - shown.value).abs();
    if gap <= 1e-12 * wanted.value.abs().max(1.0) {
        Agreement::Same
    } else if shown.decimals() < 0 && gap <= step(shown.decimals()) / 2.0 {
        Agreement::FewerDigits
    } else if gap <= 0.5 || shown.value.trunc() == wanted.value {
        Agreement::NotRounded
    } else {
        Agreement::Different
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number { value: text.parse().unwrap(), text: text.to_owned() }
    }

    fn compare(wanted: &str, shown: &str, settings: &ValueSettings) -> Agreement {
        let [wanted, shown] = [wanted, shown].map(number);
        Precision::of([&wanted].into_iter(), settings).compare(&wanted, &shown)
    }

    #[test]
    fn the_digits_that_are_shown_must_be_right() {
        let table = [
            ("95.0330975", "95.03", Agreement::Same),
            ("95.0330975", "95", Agreement::FewerDigits),
            ("95.0330975", "95.00", Agreement::Different),
            ("95.0330975", "94.99", Agreement::Different),
            ("0.824175", "0.82", Agreement::FewerDigits),
            ("12.50", "12.5", Agreement::Same),
            ("12.33", "12.3", Agreement::FewerDigits),
            ("12.33", "12.3333", Agreement::Same),
            ("12.67", "12.66", Agreement::LastDigitOff),
            ("33.56", "33.57", Agreement::LastDigitOff),
            ("273.15", "273.00", Agreement::Different),
            ("7", "7.0", Agreement::Same),
            ("7", "7.5", Agreement::NotRounded),
            ("7", "07", Agreement::ExtraLeadingZeros),
            ("07", "7", Agreement::NoLeadingZeros),
            ("12345678901234567891", "12345678901234567892", Agreement::Different),
        ];
        for (wanted, shown, agreement) in table {
            assert_eq!(compare(wanted, shown, &ValueSettings::default()), agreement, "{wanted} and {shown}");
        }
    }

    #[test]
    fn each_number_with_an_exponent_has_its_own_last_digit() {
        let compare_among = |wanted: [&str; 2], shown: &str| {
            let wanted = wanted.map(number);
            Precision::of(wanted.iter(), &ValueSettings::default()).compare(&wanted[0], &number(shown))
        };
        assert_eq!(compare_among(["3.167e+25", "3.167e+23"], "3.166667e+25"), Agreement::Same);
        assert_eq!(compare_among(["3.167e+25", "3.167e+23"], "31666665471894750551343104"), Agreement::Same);
        assert_eq!(compare_among(["3.167e+25", "3.167e+23"], "3.169e+25"), Agreement::Different);
        assert_eq!(compare_among(["3.0e-23", "9.0e-23"], "6.0e-23"), Agreement::Different);
        assert_eq!(compare_among(["1.2e-16", "0.5"], "-2.4e-16"), Agreement::Same);
    }

    #[test]
    fn a_short_pi_passes_only_where_the_solution_uses_pi() {
        let with_pi = ValueSettings { pi: Some(true), ..ValueSettings::default() };
        assert_eq!(compare("95.0330975", "94.99", &with_pi), Agreement::Same);
        assert_eq!(compare("95.0330975", "95.00", &with_pi), Agreement::Different);
    }
}
