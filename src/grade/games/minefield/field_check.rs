//! Checks a counted minefield, in any symbols.

use std::collections::BTreeSet;

use super::counting::{RIGHT, WRONG, WRONG_UNDER_RULES, mines_around};
use crate::board::Board;
use crate::grade::games::boards::square_name;
use crate::grade::games::cell_text::{commonest_text, describe_cell};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, Ruling};
use crate::grade::reading::{BLANK, Cell, Frame, Reading, words};

const EMPTY_SYMBOLS: [&str; 5] = [BLANK, ".", "-", "_", "·"];
const MINE_SYMBOLS: [&str; 7] = ["*", "X", "x", "M", "B", "-1", "💣"];
/// A larger number is a symbol, and not a count that has gone wrong.
const LARGEST_COUNT: u32 = 20;
const MOST_SYMBOLS: usize = 3;
/// With more numbers than this outside its boards, a program may be giving its counts in words.
const MOST_NUMBERS_IN_PROSE: usize = 5;

/// The count that a cell shows. A 9 is a common way to write a mine.
fn count_in(cell: &Cell) -> Option<u32> {
    cell.number().filter(|&number| number != 9)
}

pub fn could_be_mine(cell: &Cell) -> bool {
    count_in(cell).is_none() && !EMPTY_SYMBOLS.contains(&cell.text.as_str())
}

fn could_be_zero(cell: &Cell) -> bool {
    match cell.number() {
        Some(number) => number == 0,
        None => !MINE_SYMBOLS.contains(&cell.text.as_str()),
    }
}

/// Whether the symbols of `frame` could be a minefield's.
pub fn is_field(frame: &Frame) -> bool {
    let mut symbols = BTreeSet::new();
    for (_, cell) in frame.cells() {
        if cell.number().is_none_or(|number| number > LARGEST_COUNT) {
            symbols.insert(cell.text.as_str());
        }
    }
    // A symbol that holds a digit is two cells run together.
    symbols.len() <= MOST_SYMBOLS
        && symbols.iter().all(|symbol| *symbol == "-1" || !symbol.contains(|c: char| c.is_ascii_digit()))
}

/// The symbol that `frame` mostly has where `field` has a mine.
fn mine_symbol<'f>(frame: &'f Frame, field: &Board) -> Option<&'f str> {
    let on_mines = frame.cells().filter(|&((row, col), _)| field.get(row, col)).map(|(_, cell)| cell);
    commonest_text(on_mines.filter(|cell| could_be_mine(cell)))
}

/// The symbol that `frame` mostly has where `field` has no mine on or around a square.
fn zero_symbol<'f>(frame: &'f Frame, field: &Board, mine: Option<&str>) -> Option<&'f str> {
    let mut cells = Vec::new();
    for ((row, col), cell) in frame.cells() {
        let is_clear = !field.get(row, col) && mines_around(field, RIGHT, (row, col)) == 0;
        if is_clear && could_be_zero(cell) && Some(cell.text.as_str()) != mine {
            cells.push(cell);
        }
    }
    commonest_text(cells.into_iter())
}

/// The known mistakes that give every count of `frame`.
fn counting_mistakes(frame: &Frame, field: &Board) -> Vec<&'static str> {
    let mut ids = Vec::new();
    for (id, counts_mine) in WRONG.into_iter().chain(WRONG_UNDER_RULES) {
        let explains = frame.cells().all(|((row, col), cell)| {
            field.get(row, col) || cell.number().unwrap_or(0) == mines_around(field, counts_mine, (row, col))
        });
        if explains {
            ids.push(id);
        }
    }
    ids
}

/// Checks `frame` against the mines of `field`, which has its shape.
pub fn check_counts(frame: &Frame, field: &Board) -> Observations {
    let mine = mine_symbol(frame, field);
    let zero = zero_symbol(frame, field, mine);
    let mut observed = Observations::default();
    for (square, cell) in frame.cells() {
        let text = Some(cell.text.as_str());
        let is_mine = field.get(square.0, square.1);
        let count = mines_around(field, RIGHT, square);
        let shows_count = if count == 0 { text == zero } else { cell.number() == Some(count) };
        let rule = if is_mine != (text == mine) {
            "mines"
        } else if !is_mine && !shows_count {
            "counts"
        } else {
            continue;
        };
        let expected = if is_mine { "a mine".to_owned() } else { format!("the count {count}") };
        let message = format!("{}: expected {expected}, got {}", square_name(square), describe_cell(cell));
        observed.distance += 1;
        observed.fail(rule, message).place.get_or_insert(cell.place);
    }
    if let [breach] = &mut observed.breaches[..]
        && breach.rule == "counts"
    {
        breach.mistakes = counting_mistakes(frame, field);
    }
    observed
}

fn has_counts(frame: &Frame) -> bool {
    frame.cells().any(|(_, cell)| count_in(cell).is_some_and(|count| count > 0))
}

/// Judges the last counted board with `check`. Boards with no counts are the input or a step on the way. So is an
/// earlier board of which `is_draft(earlier, last)` holds.
pub fn check_last_field(
    reading: &Reading,
    check: impl Fn(&Frame) -> Observations,
    is_draft: impl Fn(&Frame, &Frame) -> bool,
) -> Ruling {
    let counted: Vec<&Frame> = reading.frames.iter().filter(|frame| has_counts(frame)).collect();
    let Some((answer, earlier_boards)) = counted.split_last() else {
        let nearest = reading.frames.iter().map(check).min_by_key(|observed| observed.distance).unwrap_or_default();
        let may_be_in_words = words::all_figures(&reading.prose.concat()).len() > MOST_NUMBERS_IN_PROSE;
        if may_be_in_words && !nearest.breaches.is_empty() {
            return ask_teacher("the counts are not in a board that can be read");
        }
        return Ok(nearest);
    };
    // Boards of one row with nothing between them are the rows of one board.
    let are_adjacent = reading.prose[1..reading.frames.len()].iter().all(String::is_empty);
    if answer.rows.len() == 1 && !earlier_boards.is_empty() && are_adjacent {
        return Ok(Observations::void("size", format!("the board has {} rows, not 1", reading.frames.len())));
    }
    let observed = check(answer);
    for earlier in earlier_boards {
        if !is_draft(earlier, answer) && check(earlier).breaches.is_empty() != observed.breaches.is_empty() {
            return ask_teacher("it shows a right board and a wrong one, and either could be its answer");
        }
    }
    Ok(observed)
}
