//! The `sweep` command.

use super::{Common, Filter, Session, Stop, flags, say};
use crate::puzzle::sweep::{ALPHABET, Sweeper, Symbols};
use crate::simd::Level;
use crate::text::{Alphabet, Lines, Rows};

/// Count the mines around each square of a Minesweeper board
///
/// Reads a rectangle of '*' (mine) and '.' (empty). Prints '*' for a mine, and for
/// any other square the number of mines around it, or '.' for none.
#[derive(clap::Parser, Debug)]
#[command(name = "sweep", version, verbatim_doc_comment)]
#[command(after_help = "Example:\n  $ printf '.*.\\n...\\n...\\n' | sweep\n  1*1\n  111\n  ...")]
pub struct Sweep {
    #[command(flatten)]
    common: Common,
    /// Print CHAR for a square with no mine around it
    #[arg(long, value_name = "CHAR", allow_hyphen_values = true, value_parser = |text: &str| flags::symbol(text, "*12345678"))]
    zero: Option<char>,
    /// Make CHAR the empty square, in and out, and take rows exactly as they are
    #[arg(long, value_name = "CHAR", allow_hyphen_values = true, value_parser = |text: &str| flags::symbol(text, "*12345678"))]
    empty: Option<char>,
}

impl Sweep {
    fn count(&self, lines: &mut Lines<'_>, session: &mut Session) -> Result<(), Stop> {
        let symbols = Symbols { zero: self.zero.or(self.empty).unwrap_or('.') as u8, ..Symbols::default() };
        let level = Level::best();
        let mut rows = Rows::new(lines, Alphabet { exact: self.empty, ..ALPHABET }, level)?;
        let (mut sweeper, mut row) = (Sweeper::new(symbols, level), Vec::new());
        session.out.held = !rows.is_long();
        while rows.next_row(&mut row)? {
            sweeper.push(&mut row, &mut session.out.pending);
            session.out.spill()?;
        }
        sweeper.finish(&mut session.out.pending);
        Ok(())
    }
}

impl Filter for Sweep {
    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, session: &mut Session) -> Result<(), Stop> {
        let asks = session.asks();
        while let Some(player) = session.player.as_mut().filter(|_| asks) {
            let board = player.paragraph("Type the rows ('*' is a mine, '.' is empty), then an empty line:\n")?;
            match session.read_from(board.as_bytes(), |lines, session| self.count(lines, session)) {
                Err(Stop::Input(error)) => say(&format!("{error}. Try again.\n")),
                outcome => return outcome,
            }
            session.out.pending.clear();
        }
        session.read_from(session.open()?, |lines, session| self.count(lines, session))
    }
}
