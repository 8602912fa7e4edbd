//! Learns from a program's games which of its numbers are dice.
//!
//! A die is a slot that holds 1 to 6 in no order. Which slots hold a roll's sum is harder: the point is announced,
//! a roll is repeated, and the 7 of "you lose on a 7" may or may not be the only showing of a roll. So the set of
//! slots is searched for under which the most turns end where the program ends them.

use std::collections::{BTreeMap, BTreeSet};

use super::game_text::GameText;
use super::roll_reader::{DieSlot, NUMBERS_TO_LEARN_FROM, RollReader};
use super::turn_score::TurnScore;
use crate::grade::reading::contrast::{self, Slot, Token};

/// The share of a slot's numbers that must fit a part. A faulty die shows a wrong number now and then.
const NEARLY_ALL: f64 = 0.9;
/// A count never falls, but to start again. Dice do that seven times in ten, so this share tells them apart.
const SHARE_COUNTING_UP: f64 = 0.96;
/// A slot must be seen this often for such a share to mean anything.
const LEAST_SIGHTINGS: usize = 8;

/// The values of one slot, a list for each game that has it.
#[derive(Default)]
struct SlotValues(Vec<Vec<i64>>);

impl SlotValues {
    fn share(&self, test: impl Fn(i64) -> bool) -> f64 {
        let passing = self.0.iter().flatten().filter(|&&value| test(value)).count();
        passing as f64 / self.0.iter().flatten().count() as f64
    }

    fn different_values(&self) -> usize {
        self.0.iter().flatten().collect::<BTreeSet<_>>().len()
    }

    /// Whether it counts something, such as the rolls of a turn.
    fn is_a_count(&self) -> bool {
        let steps: Vec<&[i64]> = self.0.iter().flat_map(|values| values.windows(2)).collect();
        let counting_steps = steps.iter().filter(|step| step[1] >= step[0] || step[1] <= 1).count();
        steps.iter().any(|step| step[1] > step[0])
            && steps.len() >= LEAST_SIGHTINGS
            && counting_steps as f64 >= SHARE_COUNTING_UP * steps.len() as f64
    }

    /// A sum of two dice is never 1, which tells a die from it.
    fn could_be_a_die(&self) -> bool {
        self.share(|face| face <= 7) >= NEARLY_ALL
            && self.share(|face| face <= 1) > 0.02
            && self.different_values() >= 4
            && !self.is_a_count()
    }

    fn could_be_a_sum(&self) -> bool {
        self.share(|sum| (1..=14).contains(&sum)) >= NEARLY_ALL && !self.is_a_count()
    }
}

/// Gathers the numbers of `games` under the key that `key_of` gives to the number at an index.
fn values_by_key<K: Ord>(games: &[GameText], key_of: impl Fn(&[Token], usize) -> Option<K>) -> BTreeMap<K, SlotValues> {
    let mut of_all_games = BTreeMap::<K, SlotValues>::new();
    for game in games {
        let mut of_this_game = BTreeMap::<K, Vec<i64>>::new();
        for (index, number) in game.numbers.iter().enumerate().take(NUMBERS_TO_LEARN_FROM) {
            if let Some(key) = key_of(&game.numbers, index) {
                of_this_game.entry(key).or_default().push(number.value);
            }
        }
        for (key, values) in of_this_game {
            of_all_games.entry(key).or_default().0.push(values);
        }
    }
    of_all_games
}

fn slots_of_dice(games: &[GameText]) -> BTreeSet<DieSlot> {
    let mut slots = values_by_key(games, |numbers, index| Some(DieSlot::of(numbers, index)));
    slots.retain(|_, values| values.could_be_a_die());
    slots.into_keys().collect()
}

/// The slots beside a pair of dice that nearly always hold their sum.
fn slots_of_totals(reader: &RollReader, games: &[GameText]) -> BTreeSet<Slot> {
    let mut sightings = Vec::new();
    for game in games {
        let numbers = &game.numbers;
        for roll in reader.first_rolls(game) {
            let beside = [reader.number_after(numbers, &roll.numbers), reader.number_before(numbers, &roll.numbers)];
            for index in beside.into_iter().flatten() {
                sightings.push((numbers[index].slot.clone(), numbers[index].value == roll.sum));
            }
        }
    }
    let needed = LEAST_SIGHTINGS.min(sightings.len() / 4);
    let mut slots = contrast::following(sightings.iter().cloned(), NEARLY_ALL);
    slots.retain(|slot| sightings.iter().filter(|(seen, _)| seen == slot).count() >= needed);
    slots
}

struct ScoredReader {
    reader: RollReader,
    score: i64,
}

impl ScoredReader {
    fn new(reader: RollReader, games: &[GameText]) -> Self {
        Self { score: TurnScore::of(&reader, games).weighted(), reader }
    }

    /// The same reader, with each of `slots` added to its sums or dropped from them.
    fn toggling(&self, slots: &[&Slot], games: &[GameText]) -> Self {
        let mut reader = self.reader.clone();
        for &slot in slots {
            if !reader.sums.remove(slot) {
                reader.sums.insert(slot.clone());
            }
        }
        Self::new(reader, games)
    }

    /// A better reader that adds or drops one of the `candidates`, or else swaps one for another.
    fn improved(&self, candidates: &[&Slot], games: &[GameText]) -> Option<Self> {
        let best_single =
            candidates.iter().map(|slot| self.toggling(&[slot], games)).max_by_key(|other| other.score)?;
        if best_single.score > self.score {
            return Some(best_single);
        }
        let (used, unused): (Vec<&Slot>, Vec<&Slot>) =
            candidates.iter().partition(|slot| self.reader.sums.contains(slot));
        for dropped in used {
            for &added in &unused {
                let swapped = self.toggling(&[dropped, added], games);
                if swapped.score > self.score {
                    return Some(swapped);
                }
            }
        }
        None
    }
}

/// The sets of slots from which the search starts: none, those that vary and name no point, and those that name a roll.
fn first_guesses(candidates: &BTreeMap<Slot, SlotValues>) -> [BTreeSet<Slot>; 3] {
    let mut varying = BTreeSet::new();
    let mut called_rolls = BTreeSet::new();
    for (slot, values) in candidates {
        if values.different_values() > 1 && !slot.before.contains("point") {
            varying.insert(slot.clone());
        }
        if ["roll", "thr", "dic"].iter().any(|stem| slot.before.contains(stem)) {
            called_rolls.insert(slot.clone());
        }
    }
    [BTreeSet::new(), varying, called_rolls]
}

/// Drops a slot that always holds the same, unless some turn needs it. The 7 of "you rolled a 7" ends a turn, but
/// the 2 of "on to stage 2" only makes one longer.
fn drop_if_needless(reader: &mut RollReader, slot: &Slot, games: &[GameText]) {
    let mut without = reader.clone();
    if without.sums.remove(slot) && TurnScore::of(&without, games).plain() >= TurnScore::of(reader, games).plain() {
        *reader = without;
    }
}

/// Whether `slot` only ever repeats the roll before it, as when the point is announced. Read as a roll, it would
/// win every turn that has a point.
fn only_repeats(reader: &RollReader, slot: &Slot, games: &[GameText]) -> bool {
    let mut repeats = 0;
    for game in games {
        for pair in reader.first_rolls(game).windows(2) {
            if pair[1].dice.is_some() || game.numbers[pair[1].numbers.start].slot != *slot {
                continue;
            }
            if pair[1].sum != pair[0].sum {
                return false;
            }
            repeats += 1;
        }
    }
    repeats >= LEAST_SIGHTINGS
}

pub fn learn(games: &[GameText]) -> RollReader {
    let mut reader = RollReader { dice: slots_of_dice(games), ..RollReader::default() };
    reader.totals = slots_of_totals(&reader, games);

    let mut candidates =
        values_by_key(
            games,
            |numbers, index| {
                if reader.is_die(numbers, index) { None } else { Some(numbers[index].slot.clone()) }
            },
        );
    candidates.retain(|_, values| values.could_be_a_sum());
    let slots: Vec<&Slot> = candidates.keys().collect();
    let mut best_score = i64::MIN;
    for sums in first_guesses(&candidates) {
        let mut found = ScoredReader::new(RollReader { sums, ..reader.clone() }, games);
        while let Some(better) = found.improved(&slots, games) {
            found = better;
        }
        if found.score > best_score {
            best_score = found.score;
            reader = found.reader;
        }
    }

    for (slot, values) in &candidates {
        if values.different_values() == 1 {
            drop_if_needless(&mut reader, slot, games);
        } else if reader.sums.contains(slot) && only_repeats(&reader, slot, games) {
            reader.sums.remove(slot);
        }
    }
    reader
}
