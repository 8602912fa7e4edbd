//! The person at the keyboard: questions become replies. It knows no game; a [`Script`] says what there is to type.
//!
//! Words suggest a reply, but do not decide it. Each point at which another reply could be meant is a choice among
//! [`ReplyChoices`], and since a run can be repeated exactly, [`learn`] tries the others until the program is understood.

pub mod clerk;
pub mod fields;
mod habits;
mod io_options;
mod learning;
mod menu;
mod question;
mod script;
mod talker;
mod yes_no;

pub use self::habits::ReplyChoices;
pub use self::io_options::IoOptions;
pub use self::learning::{Fit, learn};
pub use self::script::{DialogueSpec, Fixed, Moves, Script, Value};
pub use self::talker::{Answers, DialogueProblem, DialogueSummary, Talker};
use crate::grade::model::run::Move;
use crate::grade::reading::transcript::{END_OF_INPUT, Role, Transcript};

/// Whoever replies to a program.
pub trait Player {
    /// What to do now that the program waits, and what that is meant as. The tail of `seen` is the question.
    fn reply(&mut self, seen: &Transcript) -> (Move, Role);
}

/// Types given lines, whatever is asked, and stops when they run out.
pub struct FixedReplies<I>(pub I);

impl<I: Iterator<Item = String>> Player for FixedReplies<I> {
    fn reply(&mut self, _seen: &Transcript) -> (Move, Role) {
        let reply = self
            .0
            .next()
            .map_or(Move::Stop, |line| if line == END_OF_INPUT { Move::EndOfInput } else { Move::Line(line) });
        (reply, Role::Other)
    }
}
