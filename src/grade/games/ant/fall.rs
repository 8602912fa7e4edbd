//! Checks that the `X` and the direction that is named agree with the walk.

use super::closing_words::named_direction;
use super::doubt::Doubt;
use super::grid::{Direction, Grid, direction_between};
use super::trail::Trail;
use crate::grade::games::boards::{SignedSquare, Square, square_name};
use crate::grade::model::outcome::Question;
use crate::grade::model::rules::{Breach, Observations};
use crate::grade::reading::Reading;
use crate::puzzle::ant::DIRECTIONS;

/// The `X` may be on the last square that the ant stood on. Then only many walks can show that it never gets further.
fn check_mark_on_the_grid(grid: Grid, trail: &Trail, mark: Square, observed: &mut Observations) {
    let message = format!("the walk ends in {}, with the ant still on the grid", square_name(mark));
    if !grid.is_on_edge(mark) {
        observed.fail("fall", message).blame(true, "falls-early");
    } else if trail.path.iter().filter(|&&square| grid.is_on_edge(square)).count() == 1 {
        observed.suspect = Some(Breach { rule: "fall", message, mistakes: vec!["falls-early"], place: None });
    }
}

fn has_x_among_words(reading: &Reading) -> bool {
    reading.prose[1..].iter().any(|text| text.split(|c: char| !c.is_alphabetic()).any(|word| word == "X"))
}

/// Checks the fall, given the `marks` that the last frame has off the grid, and gives its direction.
pub fn check(
    grid: Grid,
    reading: &Reading,
    trail: &Trail,
    marks: &[SignedSquare],
    observed: &mut Observations,
) -> Result<Option<Direction>, Doubt> {
    let named = named_direction(reading).map_err(Doubt::AboutWords)?;
    let marked = match (marks, trail.last_mark) {
        (&[mark], _) => {
            if let Some(&last_square) = trail.path.last()
                && direction_between(last_square, mark).is_none()
            {
                let last_square = square_name(last_square);
                observed.fail("fall", format!("the X is not next to {last_square}, where the ant last stood"));
            }
            grid.side_of(mark)
        }
        ([], Some(mark)) => {
            check_mark_on_the_grid(grid, trail, mark, observed);
            // A corner has two ways off, so the one that is named comes first.
            named.into_iter().chain(0..4).find(|&direction| grid.leads_off(mark, direction))
        }
        ([], None) if has_x_among_words(reading) => {
            return Err(Doubt::AboutGrids(Question::new("it is not clear where the X stands")));
        }
        ([], None) => {
            observed.fail("fall", "the last frame has no X where the ant fell");
            None
        }
        _ => {
            observed.fail("fall", "the last frame has more than one X");
            None
        }
    };
    if named.is_none() && observed.breaches.is_empty() {
        return Err(Doubt::about_words("no direction was found in the closing words"));
    }
    if let (Some(marked), Some(named)) = (marked, named)
        && marked != named
    {
        let message = format!(
            "the X is on the {} side, but the direction given is {}",
            DIRECTIONS[marked].0, DIRECTIONS[named].0
        );
        observed.fail("fall", message).blame(true, "directions-swapped");
    }
    Ok(marked)
}
