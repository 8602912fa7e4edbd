//! Finds the minefield that a program placed itself, and checks its mines and its counts.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::cases::Request;
use super::settings::Mkfield;
use crate::board::Board;
use crate::grade::games::minefield::field_check::{check_counts, check_last_field, could_be_mine, is_field};
use crate::grade::judge::fairness;
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, Ruling, is_right};
use crate::grade::reading::board::Shape;
use crate::grade::reading::{Frame, Reading, Screen, Search, words};
use crate::grade::regex;
use crate::text::plural;

/// The numbers of the series of draws. The first three are those of [`fairness::Series::squares`].
const ROW_SERIES: usize = 0;
const COLUMN_SERIES: usize = 1;
const MINE_OR_NOT_SERIES: usize = 3;

pub fn mine_count(frame: &Frame) -> usize {
    frame.cells().filter(|(_, cell)| could_be_mine(cell)).count()
}

/// Checks a field on which `mine` is the symbol for a mine. `wanted_mines` is `None` where they fall by chance.
fn check_with_symbol(frame: &Frame, mine: &str, wanted_mines: Option<usize>) -> Observations {
    let (rows, cols) = frame.shape();
    let field = Board::from_fn(rows, cols, |row, col| frame.rows[row][col].text == mine);
    let placed = field.count();
    let mut observed = check_counts(frame, &field);
    observed.draws = field.full_squares().flat_map(fairness::square).collect();
    match wanted_mines {
        Some(wanted) if wanted == placed => {}
        Some(wanted) => {
            observed.distance += placed.abs_diff(wanted);
            observed
                .fail("mines", format!("the field has {}, not {wanted}", plural(placed, "mine")))
                .blame(placed < wanted && placed * 2 > wanted, "overlapping-mines");
        }
        None => {
            // Of several boards, a covered one would pass for a field that has no mines by chance.
            if placed == 0 {
                observed.distance += rows * cols;
            }
            for (row, col) in field.squares() {
                observed.draws.push((MINE_OR_NOT_SERIES, usize::from(!field.get(row, col))));
            }
        }
    }
    observed
}

/// Checks a field with each symbol in turn as the mine, and with none. It keeps what is most nearly right.
fn check_field(frame: &Frame, wanted_mines: Option<usize>) -> Observations {
    let symbols: BTreeSet<&str> =
        frame.cells().filter(|(_, cell)| could_be_mine(cell)).map(|(_, cell)| cell.text.as_str()).collect();
    let checked = symbols.into_iter().chain([""]).map(|mine| check_with_symbol(frame, mine, wanted_mines));
    checked.min_by_key(|observed| observed.distance).unwrap_or_default()
}

/// Where one board shows only the mines and the next only counts: the two as one, with each symbol as the mine.
fn merged_boards(frames: &[Frame]) -> Vec<Frame> {
    let [mines, counts] = frames else { return Vec::new() };
    let is_pair = mines.symbols().len() == 2
        && mines.shape() == counts.shape()
        && mine_count(counts) == 0
        && counts.symbols().len() > 2;
    if !is_pair {
        return Vec::new();
    }
    let mut boards = Vec::new();
    for mine in mines.symbols() {
        let mut merged = counts.clone();
        for ((row, col), cell) in mines.cells() {
            if cell.text == mine {
                merged.rows[row][col].text = "*".to_owned();
            }
        }
        boards.push(merged);
    }
    boards
}

/// A step on the way has fewer mines than the last board, and is rightly counted for those that it has.
fn is_draft(earlier: &Frame, last: &Frame) -> bool {
    let mines = mine_count(earlier);
    mines < mine_count(last) && check_field(earlier, Some(mines)).breaches.is_empty()
}

fn check_reading(reading: &Reading, wanted_mines: Option<usize>) -> Ruling {
    let merged = merged_boards(&reading.frames);
    match merged.iter().map(|frame| check_field(frame, wanted_mines)).min_by_key(|observed| observed.distance) {
        Some(observed) => Ok(observed),
        None => check_last_field(reading, |frame| check_field(frame, wanted_mines), is_draft),
    }
}

fn search_for_shape(shape: Shape, wanted_mines: Option<usize>, screen: &Screen) -> Option<Ruling> {
    let search = Search {
        shapes: &[shape],
        is_board: &is_field,
        check: &|reading| check_reading(reading, wanted_mines),
        size_rule: "size",
    };
    search.run(screen)
}

/// On its side, a field's rows are drawn as columns.
fn swap_rows_and_columns(observed: &mut Observations) {
    for (series, _) in &mut observed.draws {
        *series = match *series {
            ROW_SERIES => COLUMN_SERIES,
            COLUMN_SERIES => ROW_SERIES,
            other => other,
        };
    }
}

/// Orders rulings from the most believable: right, wrong in places, in doubt, and of the wrong size.
fn rank(ruling: &Ruling) -> (u8, usize) {
    match ruling {
        Ok(observed) if observed.breaches.is_empty() => (0, observed.distance),
        Ok(observed) if !observed.is_void => (1, observed.distance),
        Err(_) => (2, 0),
        Ok(observed) => (3, observed.distance),
    }
}

/// The ruling on the field in `screen`, which may lie on its side. It is `None` if there is nothing like a field.
fn find_field(request: &Request, wanted_mines: Option<usize>, screen: &Screen) -> Option<Ruling> {
    // Each order of the sides is searched by itself, since blank cells can make a board fit both.
    let upright = search_for_shape((request.rows, request.cols), wanted_mines, screen);
    if request.rows == request.cols || upright.as_ref().is_some_and(is_right) {
        return upright;
    }
    let mut on_its_side = search_for_shape((request.cols, request.rows), wanted_mines, screen);
    if let Some(Ok(observed)) = &mut on_its_side {
        swap_rows_and_columns(observed);
    }
    upright.into_iter().chain(on_its_side).min_by_key(rank)
}

fn not_refused(message: String) -> Observations {
    let mut observed = Observations::void("refusal", message);
    observed.breaches[0].mistakes.push("no-space-check");
    observed
}

/// Checks that an output with no field in it says why.
fn check_refusal_message(screen: &Screen) -> Ruling {
    static PROMPT: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i)\b(?:enter|how many|number of \w+ ?[:?(])[^:?\n]*[:?]?|\b(?:rows?|col(?:umn)?s?|width|height|mines|bombs) ?(?:\([^)]*\))? ?[:?]|welcome.*|minesweeper|mine ?field",
        )
    });
    static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i)\b(?:too|error|invalid|cannot|can't|not|no|won't|don't|doesn't|exceed\w*|must|more|impossible|only|max\w*|again|sorry|less|fewer|most|between|illegal|bad|wrong|oops|limit)\b",
        )
    });
    let message = words::without(&PROMPT, screen.text());
    if COMPLAINT.is_match(&message) {
        return Ok(Observations::default());
    }
    if message.contains(char::is_alphabetic) {
        return ask_teacher("it prints no field, but it is not clear that it says why");
    }
    Ok(not_refused("it stops without a message".to_owned()))
}

/// Checks that the program stops with a message, or asks again and places the mines that it is then given.
fn check_refusal(request: &Request, screen: &Screen) -> Ruling {
    let second_mines = request.rest.first().map(|&mines| mines as usize).filter(|&mines| mines <= request.squares());
    let Some(ruling) = find_field(request, Some(second_mines.unwrap_or(request.mines)), screen) else {
        return check_refusal_message(screen);
    };
    let observed = ruling?;
    // Whether the second field is counted rightly is for the other rules to say.
    if observed.holds("mines") && !observed.is_void {
        return Ok(Observations::default());
    }
    let squares = plural(request.squares(), "square");
    Ok(not_refused(format!("it prints a field, though {} mines do not fit on {squares}", request.mines)))
}

pub fn check_output(game: &Mkfield, request: &Request, screen: &Screen) -> Ruling {
    if !request.mines_fit() {
        return check_refusal(request, screen);
    }
    let wanted_mines = if game.mine_chance().is_none() { Some(request.mines) } else { None };
    if let Some(ruling) = find_field(request, wanted_mines, screen) {
        return ruling;
    }
    if request.mines == request.squares() && is_right(&check_refusal(request, screen)) {
        return Ok(Observations::void("mines", "it refuses a field with a mine on every square, which does fit"));
    }
    ask_teacher(format!("no field of {} by {} was found", request.rows, request.cols))
}
