//! Known mistakes: small wrong implementations, and what to tell someone whose program behaves like one.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::judge::exact::{Compare, Comparison};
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

/// Each id, and its symptom. A hint says what the program does, and never how to write it.
pub const HINTS: [(&str, &str); 34] = [
    ("no-diagonals", "you count only the squares above, below, left and right. Diagonal squares are neighbours too."),
    ("wraps-edges", "you count a neighbour on the opposite edge. Nothing lies beyond an edge."),
    (
        "negative-index",
        "the top row and the left column see the opposite edge. Index -1 is the last element in Python, not an error.",
    ),
    (
        "skips-border",
        "the squares in the outer rows and columns are left out. They have fewer neighbours, but they count.",
    ),
    ("skips-first-row", "the first row and the first column are never counted as neighbours. Index 0 is on the board."),
    (
        "square-only",
        "the result is wrong, though every square board is right. The numbers of rows and of columns can differ.",
    ),
    ("zero-for-dot", "you print 0 where a square has no mine around it. The handout asks for another character there."),
    ("overlapping-mines", "there are too few mines, because two can land on the same square."),
    ("no-space-check", "there are more mines than squares, and you do not say so."),
    ("column-drawn-first", "the mines are misplaced, because you draw the column before the row."),
    (
        "in-place",
        "cells see neighbours that have already changed. Every cell's fate depends on the old generation alone.",
    ),
    ("counts-self", "a live cell is counted among its own neighbours."),
    ("overlapping-cells", "the start has too few live cells, because two can land on the same square."),
    ("generation-off-by-one", "each step is right, but the generations shown are one too few, too many or too late."),
    ("bounded-plane", "the pattern is cut off at the edge of the input. The plane has no edge."),
    ("start-not-counted", "the centre is one visit short. Starting there counts as a visit."),
    ("falls-early", "the walk ends when the ant reaches the outermost squares. Those are still on the grid."),
    ("directions-swapped", "the ant goes another way than the draw or the name says. North is up, and West is left."),
    ("same-square-twice", "two pennies land on the same square."),
    ("wrong-total", "the board is right, but the total is not the sum of the squares that were hit."),
    ("unpadded", "the leading zeros are missing."),
    ("reversed-bits", "the binary digits are in reverse order. The last digit is the ones."),
    ("lowercase-hex", "the hexadecimal digits are in lower case. The handout asks for capitals."),
    ("three-loses", "a first roll of 3 loses. In this game it does not."),
    ("three-is-point", "a first roll of 3 becomes the point. In this game it does not."),
    ("eleven-wins-on-point", "an 11 wins while there is a point. It wins only on the first roll."),
    ("overdraft", "a player bets more than they have."),
    ("gray-counts-repeats", "one peg is counted more than once when a colour repeats."),
    ("gray-includes-black", "pegs that are black are counted as gray too."),
    ("last-guess-free", "the winning guess costs nothing. It costs as much as any other."),
    ("prompt-in-output", "the answer is right, but a prompt is printed with it. Print only what the handout shows."),
    ("same-every-run", "every run plays the same game. Is the random generator always given the same seed?"),
    (
        "never-reaches-edge",
        "one row, column or direction is never drawn. Which values can your random call really give?",
    ),
    ("uneven-draws", "some outcomes come up far more often than others."),
];

/// The symptom of the mistake `id`.
pub fn hint(id: &str) -> &'static str {
    HINTS.iter().find(|(own, _)| *own == id).map_or("", |(_, hint)| hint)
}
