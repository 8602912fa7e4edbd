//! Life one cell at a time, rightly and in the usual wrong ways. Both Life assignments use it.

use serde::Deserialize;

use crate::board::Board;
use crate::grade::games::boards::NEIGHBOUR_STEPS as AROUND;
use crate::grade::games::boards::{is_full_by_negative_index as wrapped_at_start, is_full_wrapping as wrapped};
use crate::puzzle::life::{Rule, RuleText};

/// A rule, as `assignment.toml` spells it.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct NamedRule(pub Rule);

impl Default for NamedRule {
    fn default() -> Self {
        Self(Rule::CONWAY)
    }
}

impl TryFrom<String> for NamedRule {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self)
    }
}

impl NamedRule {
    pub fn text(self) -> RuleText {
        RuleText { rule: self.0, bounds: None }
    }

    /// `birth` and `survival`, for a handout.
    pub fn in_words(self) -> minijinja::Value {
        let counts = |alive: bool| {
            let counts: Vec<String> =
                (0..=8).filter(|&count| self.0.lives(alive, count)).map(|count| count.to_string()).collect();
            if counts.is_empty() { "more than 8".to_owned() } else { counts.join(" or ") }
        };
        minijinja::context! { birth => counts(false), survival => counts(true) }
    }
}

/// What a cell sees past an edge.
#[derive(Clone, Copy, PartialEq)]
pub enum Beyond {
    Dead,
    Wraps,
    WrapsAtStart,
}

/// One way to make the next generation.
#[derive(Clone, Copy)]
pub struct Stepper {
    rule: Rule,
    pub beyond: Beyond,
    in_place: bool,
    counts_self: bool,
    /// The neighbour that is left out, and the one that is counted in its place, by their numbers.
    slip: Option<(usize, Option<usize>)>,
}

impl Stepper {
    pub fn new(rule: Rule, beyond: Beyond) -> Self {
        Self { rule, beyond, in_place: false, counts_self: false, slip: None }
    }

    /// The wrong ways, by their ids.
    pub fn mistakes(self) -> Vec<(&'static str, Self)> {
        let edges = [("wraps-edges", Beyond::Wraps), ("negative-index", Beyond::WrapsAtStart)]
            .into_iter()
            .filter(|_| self.beyond == Beyond::Dead);
        let others =
            [("in-place", Self { in_place: true, ..self }), ("counts-self", Self { counts_self: true, ..self })];
        others.into_iter().chain(edges.map(|(id, beyond)| (id, Self { beyond, ..self }))).collect()
    }

    /// Every way to miss one neighbour, or to take another for it.
    pub fn slips(self) -> impl Iterator<Item = Self> {
        let of = |missed: usize| (0..8).map(move |other| Some((missed, (other != missed).then_some(other))));
        (0..8).flat_map(of).map(move |slip| Self { slip, ..self })
    }

    pub fn neighbours(self, board: &Board, (row, col): (usize, usize)) -> usize {
        let sees = |(down, right): &&(isize, isize)| {
            let other = (row as isize + down, col as isize + right);
            match self.beyond {
                Beyond::Dead => board.at(other.0, other.1),
                Beyond::Wraps => wrapped(board, other),
                Beyond::WrapsAtStart => wrapped_at_start(board, other),
            }
        };
        let seen = |at: usize| usize::from(sees(&&AROUND[at]));
        let (missed, doubled) = self.slip.map_or((0, 0), |(missed, other)| (seen(missed), other.map_or(0, seen)));
        AROUND.iter().filter(sees).count() + doubled - missed + usize::from(self.counts_self && board.get(row, col))
    }

    pub fn next(self, board: &Board) -> Board {
        let mut next = board.clone();
        for (row, col) in board.squares() {
            let neighbours = self.neighbours(if self.in_place { &next } else { board }, (row, col));
            next.set(row, col, self.rule.lives(board.get(row, col), neighbours));
        }
        next
    }

    /// Generation 0 and all after it.
    pub fn history(self, start: Board) -> impl Iterator<Item = Board> {
        std::iter::successors(Some(start), move |board| Some(self.next(board)))
    }
}

/// Ways to be one out with `count` frames: how many generations are skipped, how many shown, and the first number.
pub fn off_by_one(count: usize) -> impl Iterator<Item = (usize, usize, usize)> {
    let shown = [(0, count - 1), (0, count + 1), (1, count), (1, count - 1), (0, count)];
    shown
        .into_iter()
        .flat_map(|(skipped, shown)| [(skipped, shown, 0), (skipped, shown, 1)])
        .filter(move |&way| way != (0, count, 0))
}
