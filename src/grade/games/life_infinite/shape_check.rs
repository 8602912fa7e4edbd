//! Checks the generations that are shown. A program may choose its own window, so shapes are compared, not places.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::cases::Request;
use super::mistakes::wrong_ways;
use super::plane::{Cells, Storage, history, shapes_of};
use super::settings::LifeInfinite;
use crate::grade::games::boards::SignedSquare;
use crate::grade::model::rules::Observations;
use crate::text::plural;

/// A frame too many or too few counts as this many wrong cells.
const DISTANCE_OF_A_FRAME: usize = 10;

/// The generations that a right program may show, each of them once.
fn plain_selections(last: usize) -> [Vec<usize>; 4] {
    [(0..=last).collect(), (1..=last).collect(), vec![0, last], vec![last]]
}

/// Whether `shown` is a fair selection from `history`. An empty generation has no frame that could be found.
fn is_selection(shown: &[Cells], history: &[Cells]) -> bool {
    let last = history.len() - 1;
    if shown.is_empty() && !history[last].is_empty() {
        return false;
    }
    let with_last_twice: Vec<usize> = (0..=last).chain([last]).collect();
    let with_start_twice: Vec<usize> = [0].into_iter().chain(0..=last).collect();
    let mut selections = plain_selections(last).into_iter().chain([with_last_twice, with_start_twice]);
    selections.any(|numbers| numbers.iter().map(|&number| &history[number]).filter(|cells| !cells.is_empty()).eq(shown))
}

/// The cells that only one of the two has, in reading order.
fn differences(one: &Cells, other: &Cells) -> Vec<SignedSquare> {
    BTreeSet::from_iter(one).symmetric_difference(&BTreeSet::from_iter(other)).map(|&&cell| cell).collect()
}

/// The right answer to one input.
pub struct ExpectedShapes<'a> {
    game: &'a LifeInfinite,
    request: &'a Request,
    /// The shape of the start, and of each generation after it.
    pub shapes: Vec<Cells>,
    /// A wrong output is read in many ways, so the shapes of the known mistakes are worked out only once.
    wrong_shapes: OnceCell<Vec<(&'static str, Vec<Cells>)>>,
}

impl<'a> ExpectedShapes<'a> {
    pub fn new(game: &'a LifeInfinite, request: &'a Request) -> Self {
        Self { game, request, shapes: shapes_of(request.right_history(game)), wrong_shapes: OnceCell::new() }
    }

    /// The shapes that each known mistake gives.
    fn shapes_by_mistake(&self) -> Vec<(&'static str, Vec<Cells>)> {
        let Request { generations, start } = self.request;
        let mut all = Vec::new();
        for (id, stepper, storage) in wrong_ways(self.game) {
            all.push((id, shapes_of(history(start, stepper, storage, generations + 1))));
        }
        for count in [*generations, generations + 2] {
            if count > 0 {
                all.push((
                    "generation-off-by-one",
                    shapes_of(history(start, self.game.stepper(), Storage::Growing, count)),
                ));
            }
        }
        all
    }

    /// The known mistakes that give just the shapes `shown`.
    fn mistakes_in(&self, shown: &[Cells]) -> Vec<&'static str> {
        let wrong_shapes = self.wrong_shapes.get_or_init(|| self.shapes_by_mistake());
        let mut ids: Vec<&str> =
            wrong_shapes.iter().filter(|(_, shapes)| is_selection(shown, shapes)).map(|(id, _)| *id).collect();
        ids.dedup();
        ids
    }

    pub fn check(&self, shown: &[Cells]) -> Observations {
        let mut observed = Observations::default();
        if is_selection(shown, &self.shapes) {
            return observed;
        }
        let last = self.request.generations;
        let of_this_length = plain_selections(last).into_iter().find(|numbers| numbers.len() == shown.len());
        let numbers = of_this_length.unwrap_or_else(|| (0..=last).collect());
        observed.distance = DISTANCE_OF_A_FRAME * shown.len().abs_diff(numbers.len());
        for (frame, (cells, generation)) in (1..).zip(shown.iter().zip(numbers)) {
            let expected = &self.shapes[generation];
            let wrong_cells = differences(cells, expected);
            observed.distance += wrong_cells.len();
            if let Some(&(row, col)) = wrong_cells.first() {
                let state = if expected.contains(&(row, col)) { "alive" } else { "dead" };
                let square = format!("row {}, column {} of the live cells' rectangle", row + 1, col + 1);
                observed.fail(
                    "generations",
                    format!("frame {frame}: in generation {generation}, {square} should be {state}"),
                );
            }
        }
        // Only the first breach of a rule is kept, so this message stands only if no cell was wrong.
        let message = format!("it shows {}, not generations 0 to {last}", plural(shown.len(), "frame"));
        observed.fail("generations", message).mistakes = self.mistakes_in(shown);
        observed
    }
}
