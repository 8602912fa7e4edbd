//! Finds the grids of a walk in an output, in each way that the fall may be drawn, and has the walk checked.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::doubt::Doubt;
use super::script::script;
use super::settings::Ant;
use super::spacing::evenly_spaced;
use super::{fall_mark, walk};
use crate::grade::dialogue::Script;
use crate::grade::judge::rules::{Referee, Sample};
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::{Observations, Ruling, Trial, is_right};
use crate::grade::reading::contrast::Wording;
use crate::grade::reading::transcript::{End, Transcript, whole_boards};
use crate::grade::reading::{Frame, Reading, Screen, Search};

/// Of a walk that never ends, about this many frames are read.
const FRAMES_IF_ENDLESS: usize = 60;
/// A board with more symbols than this besides its counts is decoration.
const MOST_SYMBOLS: usize = 8;

fn has_few_symbols(frame: &Frame) -> bool {
    let mut symbols = BTreeSet::new();
    symbols.extend(frame.cells().filter(|(_, cell)| cell.number().is_none()).map(|(_, cell)| &cell.text));
    symbols.len() <= MOST_SYMBOLS
}

/// A grid shows a square with no visits as a blank or as a 0. With many of both, it is only some numbers that have
/// been padded out to the size of a grid.
fn is_grid(frame: &Frame) -> bool {
    let blanks = frame.cells().filter(|(_, cell)| cell.is_blank()).count();
    let zeros = frame.cells().filter(|(_, cell)| cell.number() == Some(0)).count();
    has_few_symbols(frame) && blanks.min(zeros) <= 2
}

fn is_grid_in_a_ring(frame: &Frame) -> bool {
    has_few_symbols(frame)
        && !frame.cells().any(|(square, cell)| fall_mark::is_on_ring(frame, square) && cell.is_blank())
}

/// The search for the walk in one output.
struct WalkSearch<'a> {
    game: &'a Ant,
    screen: Screen,
    /// The questions that came up after the grids had been read.
    questions_about_words: RefCell<Vec<Question>>,
}

impl WalkSearch<'_> {
    fn run(
        &self,
        screen: &Screen,
        side: usize,
        is_board: fn(&Frame) -> bool,
        check_walk: impl Fn(&Reading) -> Result<Observations, Doubt>,
    ) -> Option<Ruling> {
        let search = Search {
            shapes: &[(side, side)],
            is_board: &is_board,
            check: &|reading| check_walk(reading).map_err(|doubt| self.question_of(doubt)),
            size_rule: "start",
        };
        search.run(screen)
    }

    fn question_of(&self, doubt: Doubt) -> Question {
        match doubt {
            Doubt::AboutGrids(question) => question,
            Doubt::AboutWords(question) => {
                self.questions_about_words.borrow_mut().push(question.clone());
                question
            }
        }
    }

    fn with_x_in_a_ring(&self) -> Option<Ruling> {
        self.run(&self.screen, self.game.size + 2, is_grid_in_a_ring, |reading| {
            let grids: Vec<Frame> = reading.frames.iter().map(fall_mark::without_ring).collect();
            walk::check(self.game, reading, &grids, &fall_mark::marks_on_rings(&reading.frames))
        })
    }

    fn with_x_beside_the_grid(&self) -> Option<Ruling> {
        let (screen, place) = fall_mark::without_last_x(&self.screen)?;
        self.run(&screen, self.game.size, is_grid, |reading| {
            let last = reading.frames.len() - 1;
            let mut marks = vec![Vec::new(); reading.frames.len()];
            marks[last].extend(fall_mark::square_beside(&reading.frames[last], place));
            walk::check(self.game, reading, &reading.frames, &marks)
        })
    }

    fn with_x_on_the_grid(&self) -> Option<Ruling> {
        self.run(&self.screen, self.game.size, is_grid, |reading| walk::check(self.game, reading, &reading.frames, &[]))
    }

    fn is_question_about_words(&self, ruling: &Ruling) -> bool {
        ruling.as_ref().is_err_and(|question| self.questions_about_words.borrow().contains(question))
    }
}

/// Orders rulings by how far they are from passing. A wrong size counts only if no way has found the grids.
fn remoteness(ruling: &Ruling) -> (u8, usize, usize) {
    match ruling {
        Ok(observed) if !observed.is_void => (0, observed.distance, observed.breaches.len()),
        Err(_) => (1, 0, 0),
        Ok(observed) => (2, observed.distance, observed.breaches.len()),
    }
}

pub fn check_output(game: &Ant, screen: &Screen) -> Ruling {
    let size = game.size;
    let screen = screen.edited(evenly_spaced(screen.text(), size));
    let search = WalkSearch { game, screen, questions_about_words: RefCell::default() };
    let mut rulings = Vec::new();
    for way in [WalkSearch::with_x_in_a_ring, WalkSearch::with_x_beside_the_grid, WalkSearch::with_x_on_the_grid] {
        match way(&search) {
            Some(ruling) if is_right(&ruling) => return ruling,
            ruling => rulings.extend(ruling),
        }
    }
    if let Some(index) = rulings.iter().position(|ruling| search.is_question_about_words(ruling)) {
        return rulings.swap_remove(index);
    }
    let nearest = rulings.into_iter().rev().min_by_key(remoteness);
    nearest.unwrap_or_else(|| ask_teacher(format!("no grid of {size} by {size} was found")))
}

/// The whole frames at the start of an endless walk.
pub fn first_frames<'t>(game: &Ant, printed: &'t str) -> &'t str {
    let last_line_end = printed.match_indices('\n').nth(FRAMES_IF_ENDLESS * (game.size + 3));
    let end = last_line_end.map_or(printed.len(), |(at, _)| at + 1);
    whole_boards(&printed[..end], game.size)
}

pub struct AntReferee<'a> {
    game: &'a Ant,
    wording: Wording,
}

impl<'a> AntReferee<'a> {
    pub fn learn(game: &'a Ant, samples: &[Sample<'_>]) -> Self {
        // Where every walk has one length, its number of moves would pass for wording.
        if game.steps > 0 {
            return Self { game, wording: Wording::default() };
        }
        let whole_runs = samples.iter().map(|(_, run)| run).filter(|run| run.end != End::Cut);
        Self { game, wording: Wording::learn(whole_runs.map(|run| run.screen().text().to_owned())) }
    }
}

impl Referee for AntReferee<'_> {
    fn script(&self, _trial: &Trial, _run: usize) -> Box<dyn Script + '_> {
        Box::new(script(self.game))
    }

    fn examine(&self, _trial: &Trial, transcript: &Transcript) -> Ruling {
        let printed = transcript.printed();
        let readable = if transcript.end == End::Cut { first_frames(self.game, &printed) } else { &printed };
        let screen = Screen::new(readable.as_bytes());
        check_output(self.game, &screen.edited(self.wording.mask(screen.text())))
    }
}
