//! The `ant` command.

use std::io::Write;
use std::time::Duration;

use super::flags::SeedFlag;
use super::{Common, Filter, Session, Stop};
use crate::dice::Dice;
use crate::puzzle::ant::{SIZE, Walk};
use crate::text::Commas;

/// Walk an ant at random until it falls off the grid
///
/// Reads SEED. Prints the visits to each square at the start and after each move,
/// then the number of moves and the side on which the ant fell.
#[derive(clap::Parser, Debug)]
#[command(name = "ant", version, verbatim_doc_comment)]
#[command(
    after_help = "Example:\n  $ echo 42 | ant --size 1 --final\n  Move 1: East\n   .  .  .\n   .  1  X\n   .  .  .\n\n  Moves: 1\n  Fell off: East"
)]
pub struct Ant {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    seed: SeedFlag,
    /// The side of the grid: odd, up to 99
    #[arg(long, value_name = "N", default_value_t = SIZE, value_parser = odd_side)]
    size: usize,
    /// Print only the last frame and the closing lines
    #[arg(long = "final")]
    last_only: bool,
    /// In play, the pause after each move
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 150)]
    delay: u16,
}

fn odd_side(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|size| size % 2 == 1 && *size <= 99).ok_or("expected an odd number from 1 to 99")
}

impl Filter for Ant {
    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, session: &mut Session) -> Result<(), Stop> {
        let seed = session.read_numbers(
            self.seed.seed.is_none() && !session.asks(),
            Commas::Doubtful,
            |numbers, session| {
                let seed = session.seed(self.seed.seed, numbers)?;
                numbers.finish("one seed")?;
                Ok(seed)
            },
        )?;
        let redraw = !self.last_only && session.player.as_ref().is_some_and(|player| player.screen);
        let (mut walk, mut dice) = (Walk::new(self.size), Dice::new(seed));
        loop {
            if !self.last_only || walk.is_over() {
                session.out.text(&walk.frame())?;
            }
            if walk.is_over() {
                return Ok(());
            }
            if redraw {
                session.out.flush()?;
                std::thread::sleep(Duration::from_millis(self.delay.into()));
                // Up over the heading, the rows, the ring and the blank line; then clear downwards.
                session.out.text(&format!("\x1b[{}A\x1b[J", self.size + 4))?;
            }
            walk.step(&mut dice);
        }
    }
}
