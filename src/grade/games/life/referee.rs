//! Finds the frames of Life in an output, works out which symbol is alive, and has the run checked.

use std::collections::BTreeSet;

use super::script::script;
use super::settings::{Life, SMALLEST_SIDE};
use super::start_check::position_of_typed_start;
use super::{free_size, run_check};
use crate::board::Board;
use crate::grade::dialogue::Script;
use crate::grade::judge::rules::Referee;
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Ruling, Trial};
use crate::grade::reading::transcript::{End, Transcript, row_count, whole_boards};
use crate::grade::reading::{BLANK, Frame, Reading, Screen, Search};

/// The name of the trial that is played on [`Life::on_oblong_grid`].
pub const OBLONG_TRIAL: &str = "not-square";

/// How an output comes to its end.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    ByItself,
    /// At a question that came after a board, or just after the reply.
    AtAQuestion,
    /// More would have come.
    Cut,
}

/// The frames as boards. Without a symbol for alive, every cell is dead.
fn boards_in(game: &Life, reading: &Reading, alive: Option<&str>) -> Vec<Board> {
    let mut boards = Vec::new();
    for frame in &reading.frames {
        boards.push(Board::from_fn(game.rows, game.cols, |row, col| Some(frame.rows[row][col].text.as_str()) == alive));
    }
    boards
}

fn check_reading(game: &Life, reading: &Reading, stop: Stop) -> Ruling {
    let symbols: BTreeSet<&str> = reading.frames.iter().flat_map(Frame::symbols).collect();
    if symbols.len() > 2 {
        return ask_teacher("the frames hold more than two kinds of cell");
    }
    if stop == Stop::AtAQuestion && reading.frames.len() == 1 && game.later_frames() != 1 {
        return ask_teacher("it stops after one frame, at a question; the reply may not have been understood");
    }
    let mut ways_to_read: Vec<Vec<Board>> = if symbols.len() == 2 {
        symbols.iter().filter(|&&symbol| symbol != BLANK).map(|alive| boards_in(game, reading, Some(alive))).collect()
    } else {
        vec![boards_in(game, reading, None)]
    };
    if game.has_typed_start() {
        ways_to_read.retain(|boards| position_of_typed_start(game, boards).is_some());
    }
    let attempts =
        ways_to_read.iter().map(|boards| (run_check::check(game, reading, boards, stop == Stop::Cut), boards));
    let Some((mut observed, boards)) =
        attempts.min_by_key(|(observed, _)| (observed.distance, observed.breaches.len()))
    else {
        return ask_teacher("it does not start from the cells that were typed; it may want them in another form");
    };
    let stays_at = |start: usize| boards[start..].iter().all(|board| *board == boards[start]);
    if position_of_typed_start(game, boards).is_some_and(stays_at) && !observed.breaches.is_empty() {
        return ask_teacher(
            "it shows no generation after the typed cells; it may want their list ended in another way",
        );
    }
    observed.is_void |= symbols.len() < 2;
    Ok(observed)
}

fn check_known_size(game: &Life, screen: &Screen, stop: Stop) -> Ruling {
    let search = Search {
        shapes: &[(game.rows, game.cols)],
        is_board: &|frame| frame.symbols().len() <= 2,
        check: &|reading| check_reading(game, reading, stop),
        size_rule: "size",
    };
    let Some(ruling) = search.run(screen) else {
        return ask_teacher(format!("no grid of {} by {} was found", game.rows, game.cols));
    };
    let mut observed = ruling?;
    if stop == Stop::Cut && game.generations > 0 {
        observed.fail("generations", format!("it goes on long after the start and {} generations", game.generations));
    }
    Ok(observed)
}

pub fn check_output(game: &Life, screen: &Screen, stop: Stop) -> Ruling {
    if !game.has_free_size() {
        return check_known_size(game, screen, stop);
    }
    let Some(game) = free_size::game_shown(game, screen) else {
        return ask_teacher("the size of its grid could not be told");
    };
    match check_known_size(&game, screen, stop)? {
        observed if observed.is_void => ask_teacher("the size of its grid could not be told"),
        observed => Ok(observed),
    }
}

/// An output that was cut short, without the frame that the cut has spoilt.
pub fn whole_frames<'t>(game: &Life, printed: &'t str) -> &'t str {
    if !game.has_free_size() {
        return whole_boards(printed, game.rows);
    }
    match free_size::game_shown(game, &Screen::new(printed.as_bytes())) {
        Some(game) => whole_boards(printed, game.rows),
        None => printed,
    }
}

/// Whether a conversation got no further than its first board, and may be waiting for another reply.
fn is_stuck(game: &Life, transcript: &Transcript) -> bool {
    let rows = game.rows.max(SMALLEST_SIDE);
    let parts_with_a_board = transcript.said().filter(|said| row_count(said) >= rows).count();
    let ignored_a_reply = parts_with_a_board == 1 && row_count(&transcript.tail) < rows;
    ignored_a_reply || parts_with_a_board <= 1 && transcript.end == End::Left
}

pub struct LifeReferee<'a> {
    game: &'a Life,
    oblong_game: Option<Life>,
}

impl<'a> LifeReferee<'a> {
    pub fn new(game: &'a Life) -> Self {
        Self { game, oblong_game: game.on_oblong_grid() }
    }

    fn game_of(&self, trial: &Trial) -> &Life {
        match &self.oblong_game {
            Some(oblong_game) if trial.name == OBLONG_TRIAL => oblong_game,
            _ => self.game,
        }
    }
}

impl Referee for LifeReferee<'_> {
    fn script(&self, trial: &Trial, run: usize) -> Box<dyn Script + '_> {
        Box::new(script(self.game_of(trial), run))
    }

    fn examine(&self, trial: &Trial, transcript: &Transcript) -> Ruling {
        let game = self.game_of(trial);
        if transcript.end == End::Cut {
            let screen = Screen::new(whole_frames(game, &transcript.printed()).as_bytes());
            return check_output(game, &screen, Stop::Cut);
        }
        let stop = if is_stuck(game, transcript) { Stop::AtAQuestion } else { Stop::ByItself };
        check_output(game, &transcript.screen(), stop)
    }
}
