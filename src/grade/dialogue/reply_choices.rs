//! What has been learnt of one program's questions.

use std::collections::BTreeMap;

/// A point at which more than one thing could be meant. Most belong to one question, which the text names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Point {
    /// What kind of reply it wants.
    Kind(String),
    /// How yes and no are written.
    Spelling(String),
    /// When to say yes.
    Policy(String),
    /// Which entry of a menu.
    Entry(String),
    /// What stands between values that are asked for at once.
    Separator(String),
    /// The order of the values, where no words tell it.
    Order,
    /// How a move is written.
    Form,
    /// How a list is ended.
    Ending,
}

/// For each point, which of its options is taken. The first is the one that the words suggest.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReplyChoices(BTreeMap<Point, usize>);

/// A point that a run came to.
#[derive(Clone, Debug)]
pub struct Choice {
    pub point: Point,
    pub options: usize,
    /// Whether the words left little doubt.
    pub is_sure: bool,
    /// Whether a guess here used up a value or the first move, which a later question may have been meant to get.
    pub has_spent: bool,
}

impl ReplyChoices {
    pub fn option(&self, point: &Point) -> usize {
        self.0.get(point).copied().unwrap_or(0)
    }

    pub fn with(&self, point: &Point, option: usize) -> Self {
        let mut changed = self.clone();
        changed.0.insert(point.clone(), option);
        changed.0.retain(|_, option| *option > 0);
        changed
    }
}
