//! Checks the points of a game.

use std::ops::Range;

use super::settings::Mastermind;
use super::shown_game::ShownGame;
use crate::grade::model::rules::Observations;
use crate::grade::reading::words;
use crate::puzzle::mastermind::{COST, POINTS};

/// Numbers in this range are taken for points.
const LIKE_POINTS: Range<i64> = 50..1000;

fn points_after(guesses: usize) -> i64 {
    i64::from(POINTS) - i64::from(COST) * guesses as i64
}

/// The numbers of `text` that could be points. A short guess that is printed back is none of them.
fn points_in(game: &Mastermind, shown: &ShownGame, text: &str) -> Vec<i64> {
    let mut points: Vec<i64> = words::all_figures(text).into_iter().map(|figure| figure.value).collect();
    points.retain(|value| {
        LIKE_POINTS.contains(value) && !shown.guesses.iter().any(|guess| game.written(guess) == value.to_string())
    });
    points
}

fn check_running_points(game: &Mastermind, shown: &ShownGame, observed: &mut Observations) {
    // A history shows the earlier points again.
    let mut allowed = points_in(game, shown, &shown.opening);
    allowed.push(points_after(0));
    for (number, answer) in (1..).zip(&shown.answers) {
        let right = points_after(number);
        allowed.push(right);
        if let Some(wrong) = points_in(game, shown, answer).into_iter().find(|points| !allowed.contains(points)) {
            observed.fail("points", format!("after guess {number} the points are {right}, not {wrong}"));
        }
    }
}

pub fn check(game: &Mastermind, shown: &ShownGame, observed: &mut Observations) {
    check_running_points(game, shown, observed);
    let Some(last_answer) = shown.answers.last() else { return observed.unseen.push("points") };
    let count = shown.answers.len();
    let right = points_after(count);
    let before_last_guess = points_after(count - 1);
    let final_points = points_in(game, shown, last_answer);
    let is_wrong = match final_points.last() {
        None if shown.is_code_found() => {
            observed.fail("points", "the points are not shown");
            return;
        }
        Some(&last) if shown.is_code_found() => {
            !final_points.contains(&right) || last == before_last_guess && count > 1
        }
        // Only a win must show the points. But where no other game can show them, those of this one must have fallen.
        Some(&last) if shown.is_the_only_game => !final_points.contains(&right) && last != before_last_guess,
        _ => return observed.unseen.push("points"),
    };
    if is_wrong {
        let last = final_points[final_points.len() - 1];
        let guesses = if count == 1 { "1 guess".to_owned() } else { format!("{count} guesses") };
        observed
            .fail("points", format!("after {guesses} the points are {right}, not {last}"))
            .blame(last == before_last_guess, "last-guess-free");
    }
}
