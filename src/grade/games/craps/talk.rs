//! Plays craps with a program, and judges its games by what its other games have shown.

use std::collections::BTreeSet;

use super::Craps;
use super::page::Page;
use super::reader::{Reader, Roll};
use super::referee::{GameState, Halt};
use crate::grade::dialogue::{DialogueSpec, Fit, Fixed, Moves, Script};
use crate::grade::games::{asked_values::Asked, asked_values::asked_values};
use crate::grade::judge::rules::{Referee, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, Ruling, Trial};
use crate::grade::reading::transcript::{Role, Transcript};

pub const ASKED: [Asked; 3] = [
    ("bankroll", "bank|start|initial|deposit|bring|buy|balance|money do you have|funds"),
    ("players", "players|people"),
    ("rounds", "rounds|games|times|turns"),
];
const BET: Asked = ("bet", "bet|wager|stake|gamble|risk");
/// How many bets, or turns without bets, are played before the table is left.
const MOST_BETS: usize = 80;
const MOST_ROUNDS: usize = 30;
/// A faulty rule goes astray on a few sums. Rolls that were missed go astray on any.
const MOST_SUMS_ENDING_EARLY: usize = 4;
const MOST_SUMS_ROLLING_ON: usize = 3;
/// Where a bet comes before every roll, at least this share of the rolls follow one of their own.
const ROLLS_AFTER_A_BET: f64 = 0.95;

pub struct Talk<'a> {
    game: &'a Craps,
    reader: Reader,
    /// Whether turns that go astray can be laid at the program's door.
    is_sure: bool,
    bets_each_roll: bool,
}

/// The share of the rolls that have a bet between them and the roll before.
fn share_after_a_bet(reader: &Reader, pages: &[Page]) -> f64 {
    let (mut after_a_bet, mut all) = (0, 0);
    for page in pages {
        for pair in reader.rolls(page, usize::MAX).windows(2) {
            after_a_bet += usize::from(page.bets().any(|(at, _)| (pair[0].from..=pair[1].from).contains(&at)));
            all += 1;
        }
    }
    after_a_bet as f64 / all.max(1) as f64
}

impl<'a> Talk<'a> {
    pub fn learn(game: &'a Craps, samples: &[Sample<'_>]) -> Self {
        let (score, usual) = Self::supposing(game, samples, false);
        if usual.is_sure && score > 0 && !game.bet_each_roll || !game.money {
            return usual;
        }
        match Self::supposing(game, samples, true) {
            (better, other) if better > score => other,
            _ => usual,
        }
    }

    /// What the samples show, if a bet does or does not come before every roll, and how many turns then come right.
    fn supposing(game: &'a Craps, samples: &[Sample<'_>], bets_each_roll: bool) -> (i64, Self) {
        // One run shows whether the dialogue works, but not how it is to be read.
        let samples = samples.iter().filter(|_| samples.len() > 1);
        let pages: Vec<Page> =
            samples.map(|(_, transcript)| Page { bets_each_roll, ..Page::new(transcript) }).collect();
        let (reader, mut early, mut late) = (Reader::learn(&pages), BTreeSet::new(), BTreeSet::new());
        let mut is_always_the_second = true;
        for page in &pages {
            if let Err(Halt::Astray { sum, ends_early, roll, .. }) =
                GameState::new(game, page, &reader.rolls(page, usize::MAX)).follow()
            {
                if ends_early { &mut early } else { &mut late }.insert(sum);
                is_always_the_second &= !ends_early || roll == 2 || sum == 3;
            }
        }
        // Rolls that were missed would cut turns short at any length.
        let is_sure =
            (early.len() <= MOST_SUMS_ENDING_EARLY || is_always_the_second) && late.len() <= MOST_SUMS_ROLLING_ON;
        let fits = !bets_each_roll || share_after_a_bet(&reader, &pages) >= ROLLS_AFTER_A_BET;
        (if fits { reader.score(&pages) } else { i64::MIN }, Self { game, reader, is_sure, bets_each_roll })
    }
}

impl Referee for Talk<'_> {
    fn script(&self, trial: &Trial, run: usize) -> Box<dyn Script + '_> {
        let Craps { money, bankroll, players, rounds, .. } = *self.game;
        let texts = [
            if bankroll > 0 { bankroll as usize } else { 100 },
            players,
            if rounds > 0 { rounds } else { MOST_ROUNDS },
        ]
        .map(|value| value.to_string());
        let spec = DialogueSpec {
            values: asked_values(
                &self.game.asks,
                ASKED.into_iter().zip(texts).chain((!money).then(|| (BET, "25".to_owned()))),
            ),
            move_words: if money { BET.1 } else { "" },
            moves: if money { Moves::Answered } else { Moves::None },
            topic: "play|bet",
            has_rounds: true,
            most_lines: 20_000,
            // A program may play more games than are worth reading.
            may_be_endless: !money,
            ..DialogueSpec::default()
        };
        // Each run starts at another place in the list, so that a program which stops at a bad bet is still seen to play.
        let bets: Vec<String> =
            trial.input.lines().skip(run).take(MOST_BETS).filter(|_| money).map(str::to_owned).collect();
        let is_enough = move |seen: &Transcript| {
            if money {
                seen.count(Role::Move(MOST_BETS - 1)) > 0
            } else {
                seen.count(Role::GoOn) >= MOST_ROUNDS || seen.turns.len() > 10 * MOST_ROUNDS
            }
        };
        Box::new(Fixed { spec, moves: vec![bets], is_enough: Box::new(is_enough) })
    }

    fn examine(&self, _trial: &Trial, transcript: &Transcript) -> Ruling {
        let page = Page { bets_each_roll: self.bets_each_roll, ..Page::new(transcript) };
        let rolls = self.reader.rolls(&page, usize::MAX);
        let (mut referee, mut finding) = (GameState::new(self.game, &page, &rolls), Observations::default());
        let followed = referee.follow();
        for broken in std::mem::take(&mut referee.faults) {
            let rule = broken.rule;
            finding.breaches.extend(finding.holds(rule).then_some(broken));
        }
        match followed {
            // Once it is known to be wrong, what follows may make no sense.
            Err(_) if !finding.breaches.is_empty() && self.is_sure => {}
            _ if rolls.is_empty() && !referee.seen.contains("bets") => return ask_teacher("no rolls were found"),
            Ok(()) => {}
            Err(Halt::Question(reason)) => return ask_teacher(reason),
            Err(Halt::Astray { broken, .. }) if !self.is_sure => {
                return ask_teacher(format!(
                    "some rolls may have been missed, but it seems that in {}",
                    broken.message
                ));
            }
            Err(Halt::Breach(broken) | Halt::Astray { broken, .. }) => finding.breaches.push(broken),
        }
        finding.unseen = ["dice", "outcomes", "balances", "bets", "ending"]
            .into_iter()
            .filter(|rule| !referee.seen.contains(rule))
            .collect();
        let draws = |roll: &Roll| {
            let faces = roll.dice.into_iter().flat_map(|(a, b)| [a, b]).map(|face| (0, (face - 1) as usize));
            faces.chain([(1, (roll.sum - 2) as usize)])
        };
        Ok(Observations { draws: rolls.iter().flat_map(draws).collect(), ..finding })
    }

    fn gauge(&self, _trial: &Trial, transcript: &Transcript) -> Fit {
        // What is said after the first step into the game must hold numbers that could be dice.
        let page = Page::new(transcript);
        let from = page.replies.iter().find(|reply| matches!(reply.role, Role::Move(_))).map_or(0, |reply| reply.at);
        let has_dice = page.tokens.iter().any(|token| token.span.start >= from && (2..=12).contains(&token.value));
        if has_dice && (self.game.money || !page.claims.is_empty() || page.replies.len() > 3) {
            Fit::Right
        } else {
            Fit::Nothing
        }
    }
}
