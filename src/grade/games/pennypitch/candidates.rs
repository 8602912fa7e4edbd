//! What a solution's runs show of its settings.

use std::collections::BTreeMap;

use toml::{Table, Value};

use super::Pennypitch;
use crate::grade::games::setting_candidates::{
    Proof, SettingCandidates, commonest as usual, integer as whole, table as option, values_taken,
};
use crate::grade::reading::transcript::{Role, Transcript};
use crate::grade::reading::{Frame, drawn_boards, named};

/// The number that each square mostly shows.
fn board(frames: &[Frame]) -> Option<Table> {
    let (rows, cols) = usual(frames.iter().map(Frame::shape))?;
    let alike = || frames.iter().filter(|frame| frame.shape() == (rows, cols));
    let square = |row: usize, col: usize| usual(alike().filter_map(|frame| frame.rows[row][col].number()));
    let board: Option<Vec<Vec<u32>>> = (0..rows).map(|row| (0..cols).map(|col| square(row, col)).collect()).collect();
    Some(option([("board", board?.into())]))
}

/// The words that stand equally often in the first rows of words.
fn prizes(text: &str, (rows, cols): (usize, usize)) -> Option<Table> {
    let words = |line: &str| {
        line.split(|c: char| !c.is_alphabetic() && c != '-')
            .filter(|word| word.contains(char::is_alphabetic))
            .map(str::to_lowercase)
            .collect::<Vec<_>>()
    };
    let lines: Vec<Vec<String>> = text.lines().filter(|line| !line.trim().is_empty()).map(words).collect();
    let found = lines.windows(rows).filter(|lines| lines.iter().all(|words| words.len() <= cols)).filter_map(|lines| {
        let mut counts = BTreeMap::<&String, usize>::new();
        lines.iter().flatten().for_each(|word| *counts.entry(word).or_default() += 1);
        let squares = usual(counts.values().copied()).filter(|&squares| squares > 1)?;
        let names: Vec<String> =
            counts.into_iter().filter(|(_, count)| *count == squares).map(|(word, _)| word.clone()).collect();
        Some((names, squares))
    });
    let (names, squares) = found.rev().max_by_key(|(names, squares)| names.len() * squares)?;
    Some(option([("prizes", names.into()), ("squares", whole(squares)), ("pennies", whole(squares))]))
}

/// The most squares that one game covers.
fn most_covered(game: &Pennypitch, seen: &[Transcript]) -> Option<usize> {
    let covered = |seen: &Transcript| match &named::tables(seen.screen().text(), game.shape(), &game.prizes)[..] {
        [first, .., last] => Some(Pennypitch::covered(first, last).len()),
        _ => drawn_boards(&seen.screen())
            .last()
            .map(|frame| frame.cells().filter(|(_, cell)| cell.number().is_none_or(|number| number == 0)).count()),
    };
    seen.iter().filter_map(covered).max()
}

pub fn of(game: &Pennypitch, seen: &[Transcript]) -> Vec<SettingCandidates> {
    let frames: Vec<Frame> = seen.iter().flat_map(|seen| drawn_boards(&seen.screen())).collect();
    let layout = match board(&frames) {
        Some(board) => SettingCandidates::joint(&["board"], Proof::First, [board]),
        None => SettingCandidates::joint(
            &["prizes", "squares", "pennies"],
            Proof::First,
            seen.first().and_then(|first| prizes(first.screen().text(), game.shape())),
        ),
    };
    let tosses = most_covered(game, seen).into_iter().flat_map(|pennies| {
        ["again", "nothing", "score"]
            .map(|repeats| option([("pennies", whole(pennies)), ("repeats", Value::from(repeats))]))
    });
    vec![asks(seen), layout, SettingCandidates::joint(&["pennies", "repeats"], Proof::First, tosses)]
}

/// A number that the program took for no known value is first tried as the number of pennies.
fn asks(runs: &[Transcript]) -> SettingCandidates {
    let mut turns = runs.iter().take(1).flat_map(|run| &run.turns);
    let mut options = Vec::new();
    if turns.any(|turn| turn.role == Role::Other && turn.typed.parse::<u32>().is_ok()) {
        options.push(vec![super::talk::PENNIES.0]);
    }
    options.push(values_taken(runs));
    SettingCandidates::of("asks", Proof::First, options)
}
