//! Checks that each frame follows from the one before, and finds the mistake if one does not.

use super::settings::Life;
use super::stepper::Stepper;
use crate::board::Board;
use crate::grade::games::boards::{Square, square_name};
use crate::grade::model::rules::Observations;
use crate::grade::reading::Frame;
use crate::text::plural;

/// Some mistakes have many forms, so fewer live cells than this could fit one of them by chance.
const TELLING_CELLS: usize = 4;

fn explains_every_step(game: &Life, wrong: &Stepper, boards: &[Board]) -> bool {
    boards.windows(2).enumerate().all(|(step, pair)| {
        // With one name for two boards, a program goes wrong only from the second step on.
        game.next_frame_by(wrong, &pair[0]) == pair[1] || step == 0 && game.next_frame(&pair[0]) == pair[1]
    })
}

/// The edges often have code of their own, so this looks only at the squares inside them.
fn explains_inner_squares(game: &Life, stepper: &Stepper, boards: &[Board]) -> bool {
    boards.windows(2).all(|pair| {
        let made = game.next_frame_by(stepper, &pair[0]);
        (1..game.rows - 1).all(|row| (1..game.cols - 1).all(|col| made.get(row, col) == pair[1].get(row, col)))
    })
}

/// Whether a cell's state and its number of neighbours always decide its fate, by whatever rule.
fn follows_one_rule(game: &Life, boards: &[Board]) -> bool {
    let stepper = game.stepper();
    let mut fates = [[None; 9]; 2];
    for pair in boards.windows(2) {
        for (row, col) in pair[0].squares() {
            let state = usize::from(pair[0].get(row, col));
            let neighbours = stepper.neighbours(&pair[0], (row, col));
            let lives = pair[1].get(row, col);
            if *fates[state][neighbours].get_or_insert(lives) != lives {
                return false;
            }
        }
    }
    true
}

/// The known mistakes that explain every step between `boards`.
fn mistakes_in(game: &Life, boards: &[Board]) -> Vec<&'static str> {
    let right = game.stepper();
    let mut ids = Vec::new();
    for (id, wrong) in right.mistakes() {
        if explains_every_step(game, &wrong, boards) {
            ids.push(id);
        }
    }
    if !ids.is_empty() || boards[1].count() < TELLING_CELLS {
        return ids;
    }
    if game.show_every == 1 && follows_one_rule(game, boards) {
        ids.push("wrong-rule");
    }
    if !explains_inner_squares(game, &right, boards)
        && right.with_a_wrong_neighbour().iter().any(|wrong| explains_inner_squares(game, wrong, boards))
    {
        ids.push("wrong-neighbour");
    }
    ids
}

fn state_of(board: &Board, (row, col): Square) -> &'static str {
    if board.get(row, col) { "alive" } else { "dead" }
}

fn describe_fate(game: &Life, before: &Board, expected: &Board, square: Square) -> String {
    let fate = state_of(expected, square);
    if game.show_every > 1 {
        return format!("after {} generations the cell should be {fate}", game.show_every);
    }
    let neighbours = plural(game.stepper().neighbours(before, square), "live neighbour");
    format!("the cell was {} with {neighbours}, so it should be {fate}", state_of(before, square))
}

/// Checks the steps between `boards`, which were read from the `frames` that start at index `first_frame`.
pub fn check(game: &Life, boards: &[Board], frames: &[Frame], first_frame: usize, observed: &mut Observations) {
    let mut wrong_cells = 0;
    let mut is_explained = false;
    for (index, pair) in (first_frame + 1..).zip(boards.windows(2)) {
        let expected = game.next_frame(&pair[0]);
        for (row, col) in expected.squares().filter(|&(row, col)| expected.get(row, col) != pair[1].get(row, col)) {
            wrong_cells += 1;
            if wrong_cells == 1 {
                let fate = describe_fate(game, &pair[0], &expected, (row, col));
                let breach =
                    observed.fail("steps", format!("frame {}, {}: {fate}", index + 1, square_name((row, col))));
                breach.place = Some(frames[index].rows[row][col].place);
                breach.mistakes = mistakes_in(game, boards);
                is_explained = !breach.mistakes.is_empty();
            }
        }
    }
    // Blank cells can be lined up in many ways. One under which a known mistake explains every step is the true one.
    if !is_explained {
        observed.distance += wrong_cells;
    }
}
