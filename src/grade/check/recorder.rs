//! Puts a player at a program's terminal, and records the transcript.

use crate::grade::dialogue::Player;
use crate::grade::model::decode;
use crate::grade::model::run::{Ending, Move};
use crate::grade::reading::transcript::{END_OF_INPUT, End, Transcript, Turn};
use crate::grade::sandbox::{Keyboard, Ran, Stopped};

/// Seats a player at a terminal, and keeps the transcript.
pub struct TranscriptRecorder<P> {
    pub player: P,
    transcript: Transcript,
}

impl<P: Player> TranscriptRecorder<P> {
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

impl<P: Player> Keyboard for TranscriptRecorder<P> {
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
