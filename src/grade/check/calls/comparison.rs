//! Decides whether what a call gave is its answer.

use super::value::Value;

/// How far a decimal may be off, unless the teacher says. Single precision is within it.
const DEFAULT_TOLERANCE: f64 = 1e-6;
/// How far a decimal may be off from an answer that is a whole number.
const WHOLE_NUMBER_TOLERANCE: f64 = 1e-12;

/// What is let pass, since the student's language has nothing closer.
#[derive(Clone, Copy)]
pub struct Leeway {
    pub tolerance: Option<f64>,
    /// Whether tuples, lists and sets must be told apart.
    pub has_tuples: bool,
    /// Whether truths and letters are small numbers.
    pub is_c: bool,
}

impl Value {
    /// Whether `given` is right, where this is the answer.
    pub fn is_met_by(&self, given: &Self, leeway: Leeway) -> bool {
        match (self, given) {
            (Self::Whole(wanted), Self::Whole(given)) | (Self::Text(wanted), Self::Text(given)) => wanted == given,
            (Self::List(wanted), Self::List(given)) | (Self::Tuple(wanted), Self::Tuple(given)) => {
                are_met_in_order(wanted, given, leeway)
            }
            (Self::Tuple(wanted) | Self::Set(wanted), Self::List(given))
            | (Self::List(wanted) | Self::Set(wanted), Self::Tuple(given)) => {
                !leeway.has_tuples && are_met_in_order(wanted, given, leeway)
            }
            // `{}` is read as a map, but is an empty array in C and Java.
            (Self::Map(wanted), Self::List(given) | Self::Set(given)) => {
                !leeway.has_tuples && wanted.is_empty() && given.is_empty()
            }
            (Self::Set(wanted), Self::Set(given)) => {
                are_met_in_any_order(wanted, given, |wanted, given| wanted.is_met_by(given, leeway))
            }
            (Self::Map(wanted), Self::Map(given)) => {
                are_met_in_any_order(wanted, given, |(key, value), (given_key, given_value)| {
                    key.is_met_by(given_key, leeway) && value.is_met_by(given_value, leeway)
                })
            }
            (Self::Changes(wanted), Self::Changes(given)) => wanted.is_met_by(given, leeway),
            (Self::Prints(wanted), Self::Prints(given)) => trimmed_lines(wanted).eq(trimmed_lines(given)),
            // C has no truths but numbers, of which every one but 0 is true.
            (Self::Truth(wanted), Self::Whole(given)) if leeway.is_c => *wanted == (given != "0"),
            _ => match (self.as_number(leeway), given.as_number(leeway)) {
                (Some(wanted), Some(given)) => is_close(wanted, given, self.allowed_error(wanted, leeway)),
                _ => self == given,
            },
        }
    }

    fn as_number(&self, leeway: Leeway) -> Option<f64> {
        match self {
            Self::Whole(digits) => digits.parse().ok(),
            Self::Real(real) => Some(*real),
            // To Python too, True is 1.
            Self::Truth(truth) if leeway.is_c || leeway.has_tuples => Some(f64::from(*truth)),
            Self::Text(text) if leeway.is_c && text.len() == 1 => text.bytes().next().map(f64::from),
            _ => None,
        }
    }

    /// The tolerance is relative to this answer's `number`, but stops shrinking near zero.
    fn allowed_error(&self, number: f64, leeway: Leeway) -> f64 {
        let tolerance = match self {
            Self::Real(_) => leeway.tolerance.unwrap_or(DEFAULT_TOLERANCE),
            _ => WHOLE_NUMBER_TOLERANCE,
        };
        let least_size = if leeway.tolerance.is_some() { 1.0 } else { 1e-3 };
        tolerance * number.abs().max(least_size)
    }
}

fn is_close(wanted: f64, given: f64, allowed_error: f64) -> bool {
    if wanted.is_nan() {
        return given.is_nan();
    }
    wanted == given || (wanted.is_finite() && (wanted - given).abs() <= allowed_error)
}

fn are_met_in_order(wanted: &[Value], given: &[Value], leeway: Leeway) -> bool {
    wanted.len() == given.len() && wanted.iter().zip(given).all(|(wanted, given)| wanted.is_met_by(given, leeway))
}

fn are_met_in_any_order<T>(wanted: &[T], given: &[T], is_met_by: impl Fn(&T, &T) -> bool) -> bool {
    wanted.len() == given.len() && wanted.iter().all(|wanted| given.iter().any(|given| is_met_by(wanted, given)))
}

fn trimmed_lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end().lines().map(str::trim_end)
}
