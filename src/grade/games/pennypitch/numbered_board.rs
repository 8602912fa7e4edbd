//! Checks a game on the usual board, whose squares hold numbers.

use std::collections::BTreeSet;

use super::penny_count;
use super::settings::Pennypitch;
use super::total::Tosses;
use crate::grade::games::boards::{Square, square_name};
use crate::grade::games::cell_text::{commonest_text, describe_cell};
use crate::grade::judge::fairness;
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::{Observations, Ruling};
use crate::grade::reading::{Frame, Reading, Screen, Search};
use crate::puzzle::pennypitch::Repeats;

/// Checks the total of a game whose boards are right.
pub type TotalCheck<'a> = &'a dyn Fn(&Reading, &Tosses, &mut Observations) -> Result<(), Question>;

/// If a board hides the squares that were not hit, the symbol that it shows there.
fn hiding_symbol(frame: &Frame) -> Option<&str> {
    let has_numbers = frame.cells().any(|(_, cell)| cell.number().is_some());
    if has_numbers || !frame.symbols().iter().any(|symbol| symbol.eq_ignore_ascii_case("p")) {
        return None;
    }
    commonest_text(frame.cells().map(|(_, cell)| cell).filter(|cell| !cell.text.contains(['P', 'p'])))
}

fn is_board(frame: &Frame) -> bool {
    let numbers = frame.cells().filter(|(_, cell)| cell.number().is_some()).count();
    2 * numbers >= frame.cells().count() || hiding_symbol(frame).is_some()
}

/// The squares of each frame that show a penny. That is a symbol, or a 0 in a program that prints no symbols.
fn pennies_by_frame(game: &Pennypitch, frames: &[Frame]) -> Vec<BTreeSet<Square>> {
    let has_symbols = frames.iter().flat_map(Frame::cells).any(|(_, cell)| cell.number().is_none());
    let mut by_frame = Vec::new();
    for frame in frames {
        let hiding_symbol = hiding_symbol(frame);
        let mut pennies = BTreeSet::new();
        for (square, cell) in frame.cells() {
            let is_penny = match cell.number() {
                None => !cell.is_blank() && hiding_symbol != Some(&cell.text),
                Some(number) => !has_symbols && number == 0 && game.value_of(square) != 0,
            };
            if is_penny {
                pennies.insert(square);
            }
        }
        by_frame.push(pennies);
    }
    by_frame
}

/// Each total that pennies on squares of these `values` could make.
fn possible_totals(game: &Pennypitch, values: &[i64]) -> BTreeSet<i64> {
    let mut totals = BTreeSet::from([values.iter().sum()]);
    if game.repeats == Repeats::Score {
        // Each penny that is not seen lies on one of the others, and scores that square again.
        for _ in values.len()..game.pennies {
            totals = totals.iter().flat_map(|total| values.iter().map(move |value| total + value)).collect();
        }
    }
    totals
}

fn check_game(game: &Pennypitch, reading: &Reading, check_total: TotalCheck<'_>) -> Ruling {
    let pennies_by_frame = pennies_by_frame(game, &reading.frames);
    // Each frame may show only the penny that was just tossed.
    let shows_one_at_a_time = pennies_by_frame.iter().all(|pennies| pennies.len() <= 1)
        && pennies_by_frame.iter().filter(|pennies| pennies.len() == 1).count() == game.pennies;

    let mut observed = Observations::default();
    let mut covered = BTreeSet::new();
    let mut sum_by_frame = Vec::new();
    for (number, (frame, pennies)) in (1..).zip(reading.frames.iter().zip(&pennies_by_frame)) {
        let hiding_symbol = hiding_symbol(frame);
        for (square, cell) in frame.cells() {
            if pennies.contains(&square) || hiding_symbol == Some(&cell.text) {
                continue;
            }
            let value = game.value_of(square);
            let (rule, fault) = if cell.number() != Some(value) {
                observed.distance += 1;
                ("board", format!("expected {value}, got {}", describe_cell(cell)))
            } else if covered.contains(&square) && !shows_one_at_a_time {
                ("pennies", "the penny that was here is gone".to_owned())
            } else {
                continue;
            };
            observed
                .fail(rule, format!("frame {number}, {}: {fault}", square_name(square)))
                .place
                .get_or_insert(cell.place);
        }
        covered.extend(pennies);
        sum_by_frame.push(covered.iter().map(|&square| i64::from(game.value_of(square))).sum());
    }
    penny_count::check(game, covered.len(), &mut observed);
    game.rules_off.drop_breaches(&mut observed);

    // With the wrong pennies, or the wrong values, there is no telling what the total should be.
    if observed.breaches.is_empty() && !game.rules_off.contains("total") {
        let values: Vec<i64> = covered.iter().map(|&square| game.value_of(square).into()).collect();
        let tosses = Tosses { possible_totals: possible_totals(game, &values), values, sum_by_frame };
        check_total(reading, &tosses, &mut observed)?;
    } else {
        observed.unseen.push("total");
    }
    observed.is_void = covered.is_empty();
    observed.draws = covered.into_iter().flat_map(fairness::square).collect();
    Ok(observed)
}

pub fn check(game: &Pennypitch, screen: &Screen, check_total: TotalCheck<'_>) -> Ruling {
    let (rows, cols) = game.shape();
    let search = Search {
        shapes: &[(rows, cols)],
        is_board: &is_board,
        check: &|reading| check_game(game, reading, check_total),
        size_rule: "board",
    };
    search.run(screen).unwrap_or_else(|| ask_teacher(format!("no board of {rows} by {cols} was found")))
}
