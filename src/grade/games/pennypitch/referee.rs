//! Learns where a program of Penny Pitch puts its total, and checks its games.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::script::script;
use super::settings::Pennypitch;
use super::total::last_numbers;
use super::{numbered_board, prizes};
use crate::grade::dialogue::Script;
use crate::grade::judge::rules::{Referee, Sample};
use crate::grade::model::rules::{Ruling, Trial};
use crate::grade::reading::Screen;
use crate::grade::reading::contrast::{self, Slot, Wording};
use crate::grade::reading::transcript::Transcript;

/// A slot that holds the total this often is where the total goes. Totals are small, so others agree by chance.
const SHARE_HOLDING_THE_TOTAL: f64 = 0.75;
/// A slot must be seen in this many games for that share to mean anything.
const LEAST_GAMES: usize = 8;

/// Checks one game. Its total is looked for in `total_slots` first, and then by its words.
pub fn check_output(game: &Pennypitch, screen: &Screen, total_slots: &BTreeSet<Slot>) -> Ruling {
    if game.has_named_prizes() {
        return prizes::check(game, screen);
    }
    numbered_board::check(game, screen, &|reading, tosses, observed| tosses.check_total(reading, total_slots, observed))
}

pub struct PennypitchReferee<'a> {
    game: &'a Pennypitch,
    wording: Wording,
    total_slots: BTreeSet<Slot>,
}

impl<'a> PennypitchReferee<'a> {
    pub fn learn(game: &'a Pennypitch, samples: &[Sample<'_>]) -> Self {
        let mut referee = Self { game, wording: Wording::default(), total_slots: BTreeSet::new() };
        if game.has_named_prizes() {
            return referee;
        }
        referee.wording = Wording::learn(samples.iter().map(|(_, run)| run.screen().text().to_owned()));
        if samples.len() >= LEAST_GAMES {
            let sightings: Vec<(Slot, bool)> = samples.iter().flat_map(|(_, run)| referee.slots_of(run)).collect();
            referee.total_slots = contrast::following(sightings.iter().cloned(), SHARE_HOLDING_THE_TOTAL);
            referee.total_slots.retain(|slot| sightings.iter().filter(|(seen, _)| seen == slot).count() >= LEAST_GAMES);
        }
        referee
    }

    /// Each slot of a game whose boards are right, and whether it holds that game's total.
    fn slots_of(&self, run: &Transcript) -> Vec<(Slot, bool)> {
        let slots = RefCell::new(Vec::new());
        let _ = numbered_board::check(self.game, &self.screen_of(run), &|reading, tosses, _| {
            let numbers = last_numbers(reading).into_iter();
            slots.replace(numbers.map(|(slot, number)| (slot, tosses.possible_totals.contains(&number))).collect());
            Ok(())
        });
        slots.into_inner()
    }

    /// The screen without the numbers that are only wording.
    fn screen_of(&self, run: &Transcript) -> Screen {
        let screen = run.screen();
        if self.game.has_named_prizes() { screen } else { screen.edited(self.wording.mask(screen.text())) }
    }

    fn shows_every_penny(&self, run: &Transcript) -> bool {
        let screen = self.screen_of(run);
        let ruling = if self.game.has_named_prizes() {
            prizes::check(self.game, &screen)
        } else {
            numbered_board::check(self.game, &screen, &|_, _, _| Ok(()))
        };
        ruling.is_ok_and(|observed| observed.holds("pennies") && observed.suspect.is_none())
    }
}

impl Referee for PennypitchReferee<'_> {
    fn script(&self, _trial: &Trial, _run: usize) -> Box<dyn Script + '_> {
        Box::new(script(self.game, |run| self.shows_every_penny(run)))
    }

    fn examine(&self, _trial: &Trial, transcript: &Transcript) -> Ruling {
        check_output(self.game, &self.screen_of(transcript), &self.total_slots)
    }
}
