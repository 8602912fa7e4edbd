//! Shows a conversation as it goes, so that a person can type too.

use std::io::IsTerminal;

use super::output::print_text;
use crate::grade::dialogue::Player;
use crate::grade::model::run::{Move, RunOutput};
use crate::grade::model::{decode, visible};
use crate::grade::reading::escapes;
use crate::grade::reading::transcript::{END_OF_INPUT, Role, TYPED, Transcript};

/// Prints what the program has said and what the player inside replies.
pub struct LivePlayer<P>(pub P);

impl<P: Player> Player for LivePlayer<P> {
    fn reply(&mut self, seen: &Transcript) -> (Move, Role) {
        show(&seen.tail);
        let reply = self.0.reply(seen);
        let typed = match &reply.0 {
            Move::Line(line) => line,
            Move::EndOfInput => END_OF_INPUT,
            Move::Stop => return reply,
        };
        // At a terminal, the line is on the screen already.
        if !std::io::stdin().is_terminal() {
            show(&format!("{}{typed}{}\n", TYPED[0], TYPED[1]));
        }
        reply
    }
}

/// Prints what the program said after the last reply, and its error messages.
pub fn show_ending(output: &RunOutput) {
    show(&decode(&output.stdout));
    crate::filter::say(&visible::text(&output.stderr));
}

fn show(printed: &str) {
    // The run goes on even if nobody can be shown it.
    let _ = print_text(&visible::text(escapes::without(printed)));
}
