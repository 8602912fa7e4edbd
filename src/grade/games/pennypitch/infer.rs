//! What the runs of a solution to Penny Pitch show of its settings.

use std::collections::BTreeMap;

use toml::Table;

use super::prizes::changed_squares;
use super::settings::{PENNY_COUNT, Pennypitch};
use crate::grade::games::setting_candidates::{Proof, SettingCandidates, commonest, integer, table, values_taken};
use crate::grade::reading::board::Shape;
use crate::grade::reading::transcript::{Role, Transcript};
use crate::grade::reading::{Frame, drawn_boards, named};

/// A number that the program took for no known value is first tried as the number of pennies.
fn asks(runs: &[Transcript]) -> SettingCandidates {
    let mut first_turns = runs.iter().take(1).flat_map(|run| &run.turns);
    let mut options = Vec::new();
    if first_turns.any(|turn| turn.role == Role::Other && turn.typed.parse::<u32>().is_ok()) {
        options.push(vec![PENNY_COUNT.0]);
    }
    options.push(values_taken(runs));
    SettingCandidates::of("asks", Proof::First, options)
}

/// The number that each square mostly shows.
fn numbered_board(frames: &[Frame]) -> Option<Table> {
    let (rows, cols) = commonest(frames.iter().map(Frame::shape))?;
    let boards: Vec<&Frame> = frames.iter().filter(|frame| frame.shape() == (rows, cols)).collect();
    let mut values = vec![Vec::new(); rows];
    for (row, values_of_row) in values.iter_mut().enumerate() {
        for col in 0..cols {
            values_of_row.push(commonest(boards.iter().filter_map(|board| board.rows[row][col].number()))?);
        }
    }
    Some(table([("board", values.into())]))
}

fn words_of(line: &str) -> Vec<String> {
    let parts = line.split(|c: char| !c.is_alphabetic() && c != '-');
    parts.filter(|part| part.contains(char::is_alphabetic)).map(str::to_lowercase).collect()
}

/// The words that stand equally often in `rows`, and how often that is.
fn repeated_words(rows: &[Vec<String>]) -> Option<(Vec<String>, usize)> {
    let mut counts = BTreeMap::<String, usize>::new();
    for word in rows.iter().flatten() {
        *counts.entry(word.clone()).or_default() += 1;
    }
    let times = commonest(counts.values().copied()).filter(|&times| times > 1)?;
    counts.retain(|_, count| *count == times);
    Some((counts.into_keys().collect(), times))
}

/// The prizes in the first run of lines that could be a board and has the most of them.
fn named_prizes(text: &str, (rows, cols): Shape) -> Option<Table> {
    let lines: Vec<Vec<String>> = text.lines().filter(|line| !line.trim().is_empty()).map(words_of).collect();
    let boards = lines.windows(rows).filter(|board| board.iter().all(|words| words.len() <= cols));
    let (names, squares) =
        boards.filter_map(repeated_words).rev().max_by_key(|(names, squares)| names.len() * squares)?;
    Some(table([("prizes", names.into()), ("squares", integer(squares)), ("pennies", integer(squares))]))
}

fn layout(game: &Pennypitch, runs: &[Transcript]) -> SettingCandidates {
    let frames: Vec<Frame> = runs.iter().flat_map(|run| drawn_boards(&run.screen())).collect();
    if let Some(board) = numbered_board(&frames) {
        return SettingCandidates::joint(&["board"], Proof::First, [board]);
    }
    let prizes = runs.first().and_then(|run| named_prizes(run.screen().text(), game.shape()));
    SettingCandidates::joint(&["prizes", "squares", "pennies"], Proof::First, prizes)
}

/// How many squares are covered at the end of `run`.
fn squares_covered(game: &Pennypitch, run: &Transcript) -> Option<usize> {
    let screen = run.screen();
    if let [first, .., last] = &named::tables(screen.text(), game.shape(), &game.prizes)[..] {
        return Some(changed_squares(first, last).len());
    }
    let last_board = drawn_boards(&screen).pop()?;
    Some(last_board.cells().filter(|(_, cell)| cell.number().is_none_or(|number| number == 0)).count())
}

pub fn candidates(game: &Pennypitch, runs: &[Transcript]) -> Vec<SettingCandidates> {
    let mut tosses = Vec::new();
    if let Some(pennies) = runs.iter().filter_map(|run| squares_covered(game, run)).max() {
        for repeats in ["again", "nothing", "score"] {
            tosses.push(table([("pennies", integer(pennies)), ("repeats", repeats.into())]));
        }
    }
    vec![asks(runs), layout(game, runs), SettingCandidates::joint(&["pennies", "repeats"], Proof::First, tosses)]
}
