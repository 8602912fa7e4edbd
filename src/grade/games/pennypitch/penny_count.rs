//! Checks how many squares the pennies cover, on either kind of board.

use super::settings::Pennypitch;
use crate::grade::model::rules::{Breach, Observations};
use crate::puzzle::pennypitch::Repeats;
use crate::text::plural;

pub fn check(game: &Pennypitch, covered: usize, observed: &mut Observations) {
    let message = format!("the board shows pennies on {}, not {}", plural(covered, "square"), game.pennies);
    let missing = game.pennies.saturating_sub(covered);
    if covered > game.pennies || covered == 0 || missing > 0 && game.repeats == Repeats::Again {
        observed.fail("pennies", message).blame((1..game.pennies).contains(&missing), "same-square-twice");
    } else if missing > 0 && game.pennies.pow(2) < 2 * game.area() {
        // So few pennies often miss one another, so a program in which they never do tosses too few.
        observed.suspect = Some(Breach { rule: "pennies", message, mistakes: Vec::new(), place: None });
    }
}
