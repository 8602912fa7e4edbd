//! The person at the keyboard: questions become replies. It knows no game; a [`Script`] says what there is to type.
//!
//! Words suggest a reply, but do not decide it. Each point at which another reply could be meant is a choice among
//! [`Habits`], and since a run can be repeated exactly, [`learn`] tries the others until the program is understood.

pub mod clerk;
pub mod fields;
mod habits;
mod learning;
mod menu;
mod question;
mod script;
mod talker;
mod yes_no;

pub use habits::Habits;
pub use learning::{Fit, learn};
pub use question::plain;
pub use script::{Brief, Fixed, Moves, Script, Value};
pub use talker::{Answers, Talked, Talker, Trouble};

use super::model::decode;
use super::reading::transcript::{END_OF_INPUT, End, Role, Transcript, Turn};
use super::sandbox::{Ending, Keyboard, Move, Ran, Stopped};

/// Whoever replies to a program.
pub trait Player {
    /// What to do now that the program waits, and what that is meant as. The tail of `seen` is the question.
    fn reply(&mut self, seen: &Transcript) -> (Move, Role);
}

/// Seats a player at a terminal, and keeps the transcript.
pub struct Seat<P> {
    pub player: P,
    transcript: Transcript,
}

impl<P: Player> Seat<P> {
    pub fn new(player: P) -> Self {
        Self { player, transcript: Transcript::default() }
    }

    /// The player and the whole transcript, once the run has ended.
    pub fn leave(mut self, ran: &Ran) -> (P, Transcript) {
        self.transcript.tail += &decode(&ran.outcome.stdout);
        self.transcript.end = match (ran.stopped, ran.outcome.ending) {
            (Some(Stopped::ByKeyboard), _) => End::Left,
            (Some(Stopped::AtLastLine), _) | (_, Ending::Output) => End::Cut,
            (_, Ending::Exit(_)) if ran.outcome.stderr.trim().is_empty() => End::Own,
            (_, Ending::Exit(0)) => End::Own,
            _ => End::Failed,
        };
        (self.player, self.transcript)
    }
}

impl<P: Player> Keyboard for Seat<P> {
    fn reply(&mut self, printed: &[u8]) -> Move {
        self.transcript.tail = decode(printed);
        let (reply, role) = self.player.reply(&self.transcript);
        let typed = match &reply {
            Move::Line(line) => line.clone(),
            Move::EndOfInput => END_OF_INPUT.to_owned(),
            Move::Stop => return reply,
        };
        self.transcript.turns.push(Turn { said: std::mem::take(&mut self.transcript.tail), typed, role });
        reply
    }
}

/// Types given lines, whatever is asked, and stops when they run out.
pub struct Typist<I>(pub I);

impl<I: Iterator<Item = String>> Player for Typist<I> {
    fn reply(&mut self, _seen: &Transcript) -> (Move, Role) {
        let reply = self
            .0
            .next()
            .map_or(Move::Stop, |line| if line == END_OF_INPUT { Move::EndOfInput } else { Move::Line(line) });
        (reply, Role::Other)
    }
}
