//! What the evidence says about one thing that earns points. Every judge and every check speaks in these types.

use super::results::Verdict;

/// A line and a column in a program's output, each counted from 1.
pub type Place = (usize, usize);

/// How one case, run or value went. There is no default, so nothing is right by omission.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Right,
    Wrong(Fault),
    /// The grader cannot tell, so a teacher must.
    Ask(Question),
}

/// The evidence that something is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The kind of fault: a wrong answer, a crash, a limit, or a case that was not run.
    pub verdict: Verdict,
    pub message: String,
    /// The first thing in the output that is wrong.
    pub place: Option<Place>,
}

/// What a teacher must decide before there is a mark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub text: String,
    pub kind: QuestionKind,
    /// The part of the output that it is about.
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum QuestionKind {
    /// The output can be read in more than one way, or in none.
    UnclearOutput,
    /// The program showed this prompt, and the grader had no reply to it.
    UnansweredPrompt(String),
    /// The program has failed, but perhaps only over what the grader typed.
    UnclearDialogue,
    /// A program of the teacher's, such as a checker, has failed.
    GraderFault,
}

impl Outcome {
    /// A fault of the kind `verdict`, at no particular place.
    pub fn wrong(verdict: Verdict, message: impl Into<String>) -> Self {
        Self::Wrong(Fault::new(verdict, message))
    }

    pub fn wrong_answer(message: impl Into<String>) -> Self {
        Self::wrong(Verdict::WrongAnswer, message)
    }

    pub fn unclear(text: impl Into<String>) -> Self {
        Self::Ask(Question::new(text))
    }

    pub fn grader_fault(text: impl Into<String>) -> Self {
        Self::Ask(Question { kind: QuestionKind::GraderFault, ..Question::new(text) })
    }

    /// The fault, if the program was run and surely failed.
    pub fn failure(&self) -> Option<&Fault> {
        match self {
            Self::Wrong(fault) if fault.verdict != Verdict::Skipped => Some(fault),
            _ => None,
        }
    }

    pub fn is_right(&self) -> bool {
        *self == Self::Right
    }

    /// Its name in the stored results.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Right => Verdict::Accepted,
            Self::Wrong(fault) => fault.verdict,
            Self::Ask(Question { kind: QuestionKind::GraderFault, .. }) => Verdict::GraderError,
            Self::Ask(_) => Verdict::Unreadable,
        }
    }

    /// What is wrong or unclear. It is empty when all is right.
    pub fn message(&self) -> &str {
        match self {
            Self::Right => "",
            Self::Wrong(fault) => &fault.message,
            Self::Ask(question) => &question.text,
        }
    }

    /// The same outcome, with its message put through `reword`.
    pub fn reworded(self, reword: impl FnOnce(&str) -> String) -> Self {
        match self {
            Self::Right => Self::Right,
            Self::Wrong(fault) => Self::Wrong(Fault { message: reword(&fault.message), ..fault }),
            Self::Ask(question) => Self::Ask(Question { text: reword(&question.text), ..question }),
        }
    }

    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Right => None,
            Self::Wrong(fault) => fault.place,
            Self::Ask(question) => question.place,
        }
    }

    /// The program's prompt that the grader could not answer, if that is why a teacher is needed.
    pub fn unanswered_prompt(&self) -> Option<&str> {
        match self {
            Self::Ask(Question { kind: QuestionKind::UnansweredPrompt(prompt), .. }) => Some(prompt),
            _ => None,
        }
    }
}

impl Fault {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), place: None }
    }
}

impl Question {
    /// A question about output that is unclear.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: QuestionKind::UnclearOutput, place: None }
    }

    pub fn about_prompt(prompt: String, text: String) -> Self {
        Self { text, kind: QuestionKind::UnansweredPrompt(prompt), place: None }
    }
}

/// Gives up reading an output, for this `reason`.
pub fn ask_teacher<T>(reason: impl Into<String>) -> Result<T, Question> {
    Err(Question::new(reason))
}
