//! What the evidence says about one value in one run.

use crate::grade::fingerprint;
use crate::grade::model::outcome::{Fault, Place};
use crate::grade::model::results::{OpenQuestion, TeacherAnswers, Verdict};
use crate::grade::model::visible;

/// How many hexadecimal digits the id of a question has.
const ID_LENGTH: usize = 8;
/// How many characters of a program's output a question or a fault quotes.
const LONGEST_QUOTE: usize = 120;

#[derive(Clone, Debug)]
pub enum ValueOutcome {
    Right,
    Wrong(Fault),
    Ask(Doubt),
}

/// A question whose answer decides a value: yes makes it right, and no makes it wrong.
#[derive(Clone, Debug)]
pub struct Doubt {
    pub question: OpenQuestion,
    /// What the student is told if the answer is no.
    pub fault: Fault,
}

/// What is found in one run.
#[derive(Clone, Debug, Default)]
pub struct RunOutcomes {
    /// One outcome for each value of the case. Each earns an equal part.
    pub values: Vec<ValueOutcome>,
    /// The outcomes of what earns nothing if it is right, such as a value that should not be there.
    pub objections: Vec<ValueOutcome>,
}

impl RunOutcomes {
    pub fn extend(&mut self, more: Self) {
        self.values.extend(more.values);
        self.objections.extend(more.objections);
    }

    /// The outcomes that share the case's points, once the teacher's `answers` are taken into account. All the
    /// objections count as one.
    pub fn settled(self, answers: &TeacherAnswers) -> Vec<ValueOutcome> {
        let mut all: Vec<ValueOutcome> = self.values.into_iter().map(|value| value.settled(answers)).collect();
        let objection = ValueOutcome::of_all(self.objections, answers);
        // Where a value is wrong already, a doubt about the rest is not worth a teacher's time.
        if objection.is_wrong() || !objection.is_right() && !all.iter().any(ValueOutcome::is_wrong) {
            all.push(objection);
        }
        all
    }
}

/// The answer that a question is likely to get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likely {
    Yes,
    No,
    Unknown,
}

/// `text` in quotation marks, on one line and cut short.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", visible::line(text.trim(), LONGEST_QUOTE))
}

/// A question whose id follows from its text, so that programs share it exactly when the teacher would read the same.
/// Letter case and punctuation at the end of a word do not count.
pub fn shared_question(text: String, likely: Likely) -> OpenQuestion {
    let lower_case = text.to_lowercase();
    let words = lower_case.split_whitespace().map(|word| match word.trim_end_matches(['.', ',', '!', ':', '"']) {
        "" => word,
        trimmed => trimmed,
    });
    let id = fingerprint(words)[..ID_LENGTH].to_owned();
    let likely = match likely {
        Likely::Yes => Some(true),
        Likely::No => Some(false),
        Likely::Unknown => None,
    };
    OpenQuestion { id, text, likely, case: String::new() }
}

/// The question whether the program's words mean what the solution's do. Both are already quoted.
pub fn is_that_the_same(solution_says: &str, program_says: &str) -> String {
    format!("The solution says {solution_says} where the program says {program_says}. Is that the same?")
}

pub fn fault(message: impl Into<String>, place: Option<Place>) -> Fault {
    Fault { place, ..Fault::new(Verdict::WrongAnswer, message) }
}

impl ValueOutcome {
    pub fn ask(text: String, likely: Likely, fault: Fault) -> Self {
        Self::Ask(Doubt { question: shared_question(text, likely), fault })
    }

    pub fn is_right(&self) -> bool {
        matches!(self, Self::Right)
    }

    pub fn is_wrong(&self) -> bool {
        matches!(self, Self::Wrong(_))
    }

    pub fn doubt(&self) -> Option<&Doubt> {
        match self {
            Self::Ask(doubt) => Some(doubt),
            _ => None,
        }
    }

    /// The outcome once the teacher's `answers` are taken into account.
    pub fn settled(self, answers: &TeacherAnswers) -> Self {
        let Self::Ask(doubt) = self else { return self };
        match answers.get(&doubt.question.id) {
            Some(true) => Self::Right,
            Some(false) => Self::Wrong(doubt.fault),
            None => Self::Ask(doubt),
        }
    }

    /// What a value comes to that must pass all of these `tests`. An answer settles one test and no other.
    pub fn of_all(tests: impl IntoIterator<Item = Self>, answers: &TeacherAnswers) -> Self {
        let mut first_doubt = Self::Right;
        for test in tests {
            match test.settled(answers) {
                wrong @ Self::Wrong(_) => return wrong,
                doubt @ Self::Ask(_) if first_doubt.is_right() => first_doubt = doubt,
                _ => {}
            }
        }
        first_doubt
    }

    pub fn fault_mut(&mut self) -> Option<&mut Fault> {
        match self {
            Self::Right => None,
            Self::Wrong(fault) => Some(fault),
            Self::Ask(doubt) => Some(&mut doubt.fault),
        }
    }
}

/// How many of `outcomes` are wrong, and how many are not right.
pub fn count_faults<'o>(outcomes: impl Iterator<Item = &'o ValueOutcome> + Clone) -> (usize, usize) {
    (
        outcomes.clone().filter(|outcome| outcome.is_wrong()).count(),
        outcomes.filter(|outcome| !outcome.is_right()).count(),
    )
}
