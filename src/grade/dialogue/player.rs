//! Whoever replies to a program.

use crate::grade::model::run::Move;
use crate::grade::reading::transcript::{END_OF_INPUT, Role, Transcript};

pub trait Player {
    /// What to do now that the program waits, and what that is meant as. The tail of `seen` is the prompt.
    fn reply(&mut self, seen: &Transcript) -> (Move, Role);
}

/// The move that types `line`, which may stand for Ctrl-D.
pub fn typing(line: String) -> Move {
    if line == END_OF_INPUT { Move::EndOfInput } else { Move::Line(line) }
}

/// Types given lines, whatever is asked, and stops when they run out.
pub struct FixedReplies<I>(pub I);

impl FixedReplies<std::vec::IntoIter<String>> {
    /// Types the lines of `input`, and then Ctrl-D.
    pub fn of_input(input: &str) -> Self {
        Self(input.lines().chain([END_OF_INPUT]).map(str::to_owned).collect::<Vec<_>>().into_iter())
    }
}

impl<I: Iterator<Item = String>> Player for FixedReplies<I> {
    fn reply(&mut self, _seen: &Transcript) -> (Move, Role) {
        (self.0.next().map_or(Move::Stop, typing), Role::Other)
    }
}
