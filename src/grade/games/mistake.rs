//! Known mistakes: small wrong implementations, and what to tell someone whose program behaves like one.

use crate::grade::judge::exact::compare::Comparison;
use crate::grade::model::case::Case;
use crate::grade::model::settings::Compare;

/// What a program with some mistake does on one input.
pub enum Prediction {
    /// It prints this.
    Prints(String),
    /// It prints something that passes this test.
    Fits(Box<dyn Fn(&str) -> bool>),
    /// It fails, in whatever way.
    Fails,
    /// It fails on most inputs like this one.
    MostlyFails,
    /// The mistake says nothing of this input.
    Anything,
}

type Model<'a> = dyn Fn(&str) -> Option<Prediction> + 'a;

/// One wrong implementation. Several may share an id.
pub struct Mistake<'a> {
    /// Its name in results.
    pub id: &'static str,
    predict: Box<Model<'a>>,
}

/// How a submission fared on one input.
#[derive(Clone, Copy)]
pub struct ObservedRun<'a> {
    /// The input.
    pub input: &'a str,
    /// Its output, if it ran to a proper end.
    pub output: Option<&'a [u8]>,
    /// Whether it was accepted.
    pub is_right: bool,
}

impl<'a> Mistake<'a> {
    /// A mistake that `predict` models. It gives `None` for an input that it cannot read.
    pub fn new(id: &'static str, predict: impl Fn(&str) -> Option<Prediction> + 'a) -> Self {
        Self { id, predict: Box::new(predict) }
    }

    /// A mistake whose model gives the whole output.
    pub fn printing(id: &'static str, print: impl Fn(&str) -> Option<String> + 'a) -> Self {
        Self::new(id, move |input| print(input).map(Prediction::Prints))
    }

    /// What a program with this mistake does on `input`.
    pub fn predict(&self, input: &str) -> Prediction {
        (self.predict)(input).unwrap_or(Prediction::Anything)
    }

    /// Whether a program with this mistake would get `case` right, but for its spacing.
    pub fn is_unseen_on(&self, case: &Case) -> bool {
        let Prediction::Prints(text) = self.predict(&case.input) else { return false };
        text.split_whitespace().eq(case.answer.text().split_whitespace())
    }

    /// Whether it agrees with every one of `runs`, and accounts for at least one failure among them.
    pub fn explains(&self, runs: &[ObservedRun<'_>]) -> bool {
        let any_spacing = Comparison { compare: Compare::Tokens, ..Comparison::default() };
        let mut explains_a_failure = false;
        let mut likely_to_fail = 0;
        let mut failed_as_likely = 0;
        for run in runs {
            let agrees = match (self.predict(run.input), run.output) {
                (Prediction::Anything, _) => continue,
                (Prediction::Prints(text), Some(output)) => any_spacing.difference(text.as_bytes(), output).is_none(),
                (Prediction::Fits(test), Some(output)) => test(&String::from_utf8_lossy(output)),
                (Prediction::Prints(_) | Prediction::Fits(_), None) => false,
                (Prediction::Fails, _) => !run.is_right,
                (Prediction::MostlyFails, _) => {
                    likely_to_fail += 1;
                    failed_as_likely += usize::from(!run.is_right);
                    true
                }
            };
            if !agrees {
                return false;
            }
            explains_a_failure |= !run.is_right;
        }
        explains_a_failure && 2 * failed_as_likely >= likely_to_fail
    }
}

/// A mistake's id, and its symptom. A hint says what the program does, and never how to write it.
pub type Hint = (&'static str, &'static str);
