//! Checks the total that a game states against its pennies.

use std::collections::{BTreeMap, BTreeSet};

use super::total_claims::Claims;
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::Observations;
use crate::grade::reading::contrast::{self, Slot};
use crate::grade::reading::{Reading, words};

/// What the boards of one game show.
pub struct Tosses {
    /// The values of the squares that were hit.
    pub values: Vec<i64>,
    /// The sum of those that have been hit by each frame.
    pub sum_by_frame: Vec<i64>,
    /// Each total that the pennies could make. There is one, unless some scored a square again.
    pub possible_totals: BTreeSet<i64>,
}

/// The last number in each slot of the words around the boards.
pub fn last_numbers(reading: &Reading) -> BTreeMap<Slot, i64> {
    let mut numbers = BTreeMap::new();
    for token in contrast::tokens(&words::plain(&reading.prose.join("\n")), false) {
        numbers.insert(token.slot, token.value);
    }
    numbers
}

impl Tosses {
    fn sum(&self) -> i64 {
        self.values.iter().sum()
    }

    fn scores_each_square_once(&self) -> bool {
        self.possible_totals == BTreeSet::from([self.sum()])
    }

    /// Where the order of the pennies is not shown, a running total may be the sum of any of them.
    fn partial_sums(&self) -> BTreeSet<i64> {
        if !self.scores_each_square_once() {
            return (0..=self.possible_totals.last().copied().unwrap_or(0)).collect();
        }
        let mut sums = BTreeSet::from([0]);
        for value in &self.values {
            sums = sums.iter().flat_map(|&sum| [sum, sum + value]).collect();
        }
        sums
    }

    fn fail(&self, stated: i64, observed: &mut Observations) {
        let terms = self.values.iter().map(i64::to_string).collect::<Vec<_>>().join(" + ");
        let message = if self.scores_each_square_once() {
            format!("the total is {terms} = {}, not {stated}", self.sum())
        } else {
            format!("the squares that were hit are worth {terms}, and with those hit twice they cannot make {stated}")
        };
        observed.fail("total", message).blame(true, "wrong-total");
    }

    /// Checks the total in `slots`, which other games have shown to hold it. Where this game has none of those
    /// slots, the total is found by its words.
    pub fn check_total(
        &self,
        reading: &Reading,
        slots: &BTreeSet<Slot>,
        observed: &mut Observations,
    ) -> Result<(), Question> {
        let mut stated = last_numbers(reading);
        stated.retain(|slot, _| slots.contains(slot));
        if stated.is_empty() {
            return self.check_total_by_words(reading, observed);
        }
        if let Some(&wrong) = stated.values().find(|total| !self.possible_totals.contains(total)) {
            self.fail(wrong, observed);
        }
        Ok(())
    }

    /// The right total. Where a penny may score twice, the board does not tell which did, so any total that the
    /// program claims and the pennies could make is taken.
    fn right_total(&self, before: &Claims, closing: &Claims) -> i64 {
        let claimed = [&closing.totals, &closing.scores, &closing.all, &before.totals, &before.scores];
        let possible = claimed.into_iter().flatten().find(|total| self.possible_totals.contains(total));
        possible.or(self.possible_totals.first()).copied().unwrap_or(0)
    }

    /// The number that is given as the game's total, in the `closing` words or in those `before` the last board.
    fn stated_total(&self, before: &Claims, closing: &Claims, right: i64) -> Result<Option<i64>, Question> {
        if let [first, last] = closing.totals[..]
            && first != last
            && self.values.len() > 2
            && (first == right || last == right)
        {
            return ask_teacher("it gives two different totals");
        }
        if let Some(&last) = closing.totals.last() {
            let partial_sums = self.partial_sums();
            if last == right && closing.scores.iter().any(|score| !partial_sums.contains(score)) {
                return ask_teacher("it gives a total and a score that differ");
            }
            return Ok(Some(last));
        }
        let last_number = match (&closing.scores[..], &closing.all[..]) {
            ([.., last], _) | ([], [last]) => Some(*last),
            ([], []) => None,
            ([], _) => return ask_teacher("it is not clear which of the closing numbers is the total"),
        };
        match last_number {
            // After the right total, the value of a square is only what the last penny scored.
            Some(number) if before.totals.last() == Some(&right) && self.values.contains(&number) => Ok(Some(right)),
            Some(number) => Ok(Some(number)),
            None => Ok(before.totals.last().or(before.scores.last()).copied()),
        }
    }

    /// The first running total that cannot be right, and how many frames come before it.
    fn wrong_running_total(&self, claims: &[Claims]) -> Option<(usize, i64)> {
        let partial_sums = self.partial_sums();
        let different_sums: BTreeSet<&i64> = self.sum_by_frame.iter().collect();
        let is_order_shown = different_sums.len() >= self.values.len() && self.scores_each_square_once();
        for (frames_before, claims_here) in claims.iter().enumerate() {
            // The closing words may list the running total after every toss.
            let is_closing_list = frames_before + 1 == claims.len() && claims_here.totals.len() >= self.values.len();
            let sum_above = frames_before.checked_sub(1).map_or(0, |frame| self.sum_by_frame[frame]);
            let sum_below = self.sum_by_frame.get(frames_before).copied();
            for &total in &claims_here.totals {
                let fits_its_frames = is_order_shown && (total == sum_above || Some(total) == sum_below);
                let fits_some_order = (!is_order_shown || is_closing_list) && partial_sums.contains(&total);
                if !fits_its_frames && !fits_some_order {
                    return Some((frames_before, total));
                }
            }
        }
        None
    }

    fn check_total_by_words(&self, reading: &Reading, observed: &mut Observations) -> Result<(), Question> {
        let claims: Vec<Claims> = reading.prose.iter().map(|text| Claims::read(text)).collect();
        let [.., before, closing] = &claims[..] else { return Ok(()) };
        let right = self.right_total(before, closing);
        let Some(stated) = self.stated_total(before, closing, right)? else {
            if words::spells_a_number(reading.closing()) || !before.all.is_empty() {
                return ask_teacher("no total was found");
            }
            observed.fail("total", "no total is given, or it is the same whatever the pennies hit");
            return Ok(());
        };
        if stated != right {
            self.fail(stated, observed);
        } else if let Some((frames_before, total)) = self.wrong_running_total(&claims) {
            let frame = frames_before.max(1);
            let message = format!("the running total {total}, near frame {frame}, does not match the pennies");
            observed.fail("total", message).blame(true, "wrong-total");
        }
        Ok(())
    }
}
