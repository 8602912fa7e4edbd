//! Passes what a program says to the teacher's player, and types the player's replies.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};

use crate::grade::dialogue::{IoOptions, Player, Prompt, typing};
use crate::grade::model::run::Move;
use crate::grade::reading::escapes;
use crate::grade::reading::transcript::{Role, Transcript};

/// A game that takes more turns is ended, and the player is told that it is over.
const MOST_TURNS: usize = 10_000;

/// Our ends of the player's streams.
pub struct Opponent<'a> {
    to_player: PipeWriter,
    from_player: BufReader<PipeReader>,
    io_options: &'a IoOptions,
    /// What was printed before a reply of the teacher's, which the player has not been told yet.
    untold: String,
    moves_made: usize,
}

impl<'a> Opponent<'a> {
    pub fn new(to_player: PipeWriter, from_player: PipeReader, io_options: &'a IoOptions) -> Self {
        Self { to_player, from_player: BufReader::new(from_player), io_options, untold: String::new(), moves_made: 0 }
    }

    fn tell(&mut self, text: &str, is_waiting: bool) {
        let tail = escapes::without(&(std::mem::take(&mut self.untold) + text));
        let text = self.io_options.translated(&Transcript { tail, ..Transcript::default() }).tail;
        let line = format!("{}\n", serde_json::json!({ "text": text, "waiting": is_waiting }));
        // A player that has made up its mind need not listen.
        let _ = self.to_player.write_all(line.as_bytes());
    }

    /// Tells the player what was printed last, and waits until it has finished.
    pub fn finish(mut self, last_output: &str) {
        self.tell(last_output, false);
        drop(self.to_player);
        let _ = io::copy(&mut self.from_player, &mut io::sink());
    }
}

impl Player for Opponent<'_> {
    fn reply(&mut self, seen: &Transcript) -> (Move, Role) {
        if seen.turns.len() >= MOST_TURNS {
            return (Move::Stop, Role::Other);
        }
        if let Some(reply) = self.io_options.reply_within(&Prompt::read(&seen.tail).plain) {
            self.untold += &format!("{}\n", seen.tail);
            return (Move::Line(reply), Role::Other);
        }
        self.tell(&seen.tail, true);
        let mut line = String::new();
        if self.from_player.read_line(&mut line).unwrap_or(0) == 0 {
            return (Move::Stop, Role::Other);
        }
        self.moves_made += 1;
        (typing(line.trim_end_matches(['\r', '\n']).to_owned()), Role::Move(self.moves_made - 1))
    }
}
