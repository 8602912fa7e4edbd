//! Known mistakes: small wrong implementations, and what to tell someone whose program behaves like one.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::judge::exact::compare::Comparison;
use crate::grade::model::case::Case;
use crate::grade::model::settings::Compare;
use crate::grade::regex;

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
pub struct Seen<'a> {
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
        matches!(self.predict(&case.input), Prediction::Prints(text) if text.split_whitespace().eq(case.answer.text().split_whitespace()))
    }

    /// Whether it explains every one of `runs`, and accounts for each failure among them.
    pub fn explains(&self, runs: &[Seen<'_>]) -> bool {
        let spacing = Comparison { compare: Compare::Tokens, ..Comparison::default() };
        let (mut likely, mut failed, mut shown) = (0, 0, false);
        for run in runs {
            let fits = match (self.predict(run.input), run.output) {
                (Prediction::Prints(text), Some(output)) => spacing.difference(text.as_bytes(), output).is_none(),
                (Prediction::Fits(test), Some(output)) => test(&String::from_utf8_lossy(output)),
                (Prediction::Prints(_) | Prediction::Fits(_), None) => false,
                (Prediction::Fails, _) => !run.is_right,
                (Prediction::MostlyFails, _) => {
                    (likely, failed) = (likely + 1, failed + usize::from(!run.is_right));
                    true
                }
                (Prediction::Anything, _) => continue,
            };
            if !fits {
                return false;
            }
            shown |= !run.is_right;
        }
        shown && failed * 2 >= likely
    }
}

/// Whether `output` is `expected` with prompts added, and nothing else changed.
pub fn only_adds_prompts(expected: &str, output: &str) -> bool {
    static PROMPT: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?i)\b(?:enter|type|input|please|press|give|how many|what)\b|\pL[^\n]*[:?>]\s*$|^\s*>+\s*$")
    });
    let (mut wanted, mut prompts) = (expected.lines().filter(|line| !line.is_empty()).peekable(), 0);
    for line in output.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
        let before = wanted
            .peek()
            .and_then(|wanted| line.strip_suffix(wanted))
            .filter(|before| before.is_empty() || PROMPT.is_match(before));
        if before.is_some() {
            wanted.next();
        } else if !PROMPT.is_match(line) {
            return false;
        }
        prompts += usize::from(before != Some(""));
    }
    wanted.next().is_none() && prompts > 0
}

/// A mistake's id, and its symptom. A hint says what the program does, and never how to write it.
pub(super) type Hint = (&'static str, &'static str);

const OF_ANY_GAME: &[Hint] = &[
    ("prompt-in-output", "the answer is right, but a prompt is printed with it. Print only what the handout shows."),
    ("same-every-run", "every run plays the same game. Is the random generator always given the same seed?"),
    (
        "never-reaches-edge",
        "one row, column or direction is never drawn. Which values can your random call really give?",
    ),
    ("uneven-draws", "some outcomes come up far more often than others."),
    (
        "new-reader-each-time",
        "it makes a new Scanner for each value. The first one takes all the input, and leaves none for the next.",
    ),
    (
        "no-console",
        "it reads through System.console(), which is null when the input comes from a file. Read System.in.",
    ),
    ("blank-first-line", "the answer is right, but a blank line is printed before it."),
    ("missing-function", "no function has the name that the handout gives."),
    ("prints-not-returns", "the function prints its answer, and returns nothing."),
    ("text-for-number", "the function returns its answer as text."),
    ("changes-argument", "the function changes its argument, and should leave it as it was."),
    ("source-rule", "the source uses what the handout forbids, or lacks what it asks for."),
];

const ALL_HINTS: [&[Hint]; 10] = [
    crate::grade::games::sweep::HINTS,
    crate::grade::games::mkfield::HINTS,
    crate::grade::games::life::HINTS,
    crate::grade::games::life_infinite::HINTS,
    crate::grade::games::ant::HINTS,
    crate::grade::games::pennypitch::HINTS,
    crate::grade::games::tobin::HINTS,
    crate::grade::games::craps::HINTS,
    crate::grade::games::mastermind::HINTS,
    OF_ANY_GAME,
];

/// The symptom of the mistake `id`.
pub fn hint(id: &str) -> &'static str {
    ALL_HINTS.into_iter().flatten().find(|(own, _)| *own == id).map_or("", |(_, hint)| hint)
}
