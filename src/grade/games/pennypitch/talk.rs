//! Talks with a program of Penny Pitch, and learns where it puts its total.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::Pennypitch;
use super::total::last_numbers;
use crate::grade::dialogue::{DialogueSpec, Fixed, Script};
use crate::grade::games::{asked_values::Asked, asked_values::asked_values};
use crate::grade::judge::rules::{Referee, Sample};
use crate::grade::model::rules::{Ruling, Trial};
use crate::grade::reading::Screen;
use crate::grade::reading::contrast::{self, Slot, Wording};
use crate::grade::reading::transcript::Transcript;

pub const PENNIES: Asked = ("pennies", "how many|number of");
/// A slot that holds the total this often is where the total goes. Totals are small, so others agree by chance.
const MOSTLY: f64 = 0.75;
const LEAST_GAMES: usize = 8;

pub struct Talk<'a> {
    game: &'a Pennypitch,
    wording: Wording,
    totals: BTreeSet<Slot>,
}

impl<'a> Talk<'a> {
    pub fn learn(game: &'a Pennypitch, samples: &[Sample<'_>]) -> Self {
        let wording = Wording::learn(samples.iter().map(|(_, transcript)| transcript.screen().text().to_owned()));
        let (mut talk, mut seen) = (Self { game, wording, totals: BTreeSet::new() }, Vec::new());
        for (_, transcript) in samples.iter().filter(|_| samples.len() >= LEAST_GAMES && game.prizes.is_empty()) {
            let own = RefCell::new(Vec::new());
            let _ = game.check_boards(&talk.screen(transcript), &|reading, tosses, _| {
                own.replace(
                    last_numbers(reading)
                        .into_iter()
                        .map(|(slot, number)| (slot, tosses.totals.contains(&number)))
                        .collect(),
                );
                Ok(())
            });
            seen.extend(own.take());
        }
        talk.totals = contrast::following(seen.iter().cloned(), MOSTLY);
        talk.totals.retain(|slot| seen.iter().filter(|(own, _)| own == slot).count() >= LEAST_GAMES);
        talk
    }

    fn screen(&self, transcript: &Transcript) -> Screen {
        let screen = transcript.screen();
        screen.edited(self.wording.mask(screen.text()))
    }
}

impl Referee for Talk<'_> {
    fn script(&self, _trial: &Trial, _run: usize) -> Box<dyn Script + '_> {
        let (pennies, rows) = (self.game.pennies, self.game.board.len());
        let spec = DialogueSpec {
            values: asked_values(&self.game.asks, [(PENNIES, pennies.to_string())]),
            most_lines: (10 * pennies + 10) * (2 * rows + 8),
            ..DialogueSpec::default()
        };
        let is_enough = move |seen: &Transcript| {
            let boards = match self.game.prizes.is_empty() {
                true => self.game.check_boards(&self.screen(seen), &|_, _, _| Ok(())),
                false => self.game.check_prizes(&seen.screen()),
            };
            seen.turns.len() > 3 * pennies + 5
                || boards.is_ok_and(|finding| finding.holds("pennies") && finding.suspect.is_none())
        };
        Box::new(Fixed { is_enough: Box::new(is_enough), ..Fixed::of(spec) })
    }

    fn examine(&self, _trial: &Trial, transcript: &Transcript) -> Ruling {
        if !self.game.prizes.is_empty() {
            return self.game.check_prizes(&transcript.screen());
        }
        self.game.check_boards(&self.screen(transcript), &|reading, tosses, finding| {
            if tosses.check_by_slots(reading, &self.totals, finding) {
                Ok(())
            } else {
                tosses.check_by_words(reading, finding)
            }
        })
    }
}
