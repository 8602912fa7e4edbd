//! The rules of a run of Life from a start that the program placed itself.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::talk::{GIVEN_STARTS, OBLONG, Talk};
use super::{Life, Start};
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::judge::fairness::{self, Series, UNTESTED};
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Breach, Observations, RANDOM, Rule, Ruling, Trial};
use crate::grade::reading::transcript::whole_boards;
use crate::grade::reading::{BLANK, Frame, Reading, Screen, Search};
use crate::grade::regex;
use crate::text::plural;

/// The series of live and dead squares, after the three of [`Series::squares`].
const DENSITY_SERIES: usize = 3;
/// Where no end is set, fewer frames than this do not show a run.
const LEAST_FRAMES: usize = 3;
const TELLING_CELLS: usize = 4;

/// How an output comes to its end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    ByItself,
    /// At a question that came after a board, or just after the reply.
    AtAQuestion,
    /// More would have come.
    Cut,
}

impl Life {
    fn lone_cells(&self, board: &Board) -> usize {
        board.full_squares().filter(|&square| self.stepper().neighbours(board, square) == 0).count()
    }

    /// A random scatter has many lone cells, and the generation after it few.
    fn looks_scattered(&self, board: &Board) -> bool {
        let most = || (0..400).map(|seed| self.lone_cells(&self.stepper().next(&self.start(seed)))).max().unwrap_or(0);
        self.lone_cells(board) >= *self.many_lone_cells.get_or_init(|| most().max(2))
    }

    /// Checks the first frame. It is the start, unless there is a frame too few and it could be generation 1.
    fn check_start(&self, heading: &str, first: &Board, frames: usize, finding: &mut Observations) {
        static START: LazyLock<Regex> = LazyLock::new(|| {
            regex(r"(?i)(?:\b(?:gen\w*|step|turn|day|tick)\W*0|\b(?:initial|start(?:ing)?)(?: \w+)?)\W*\z")
        });
        if self.kind_of_start() != Start::Cells {
            // A start that is not shown cannot be tested, but it still tells one run from another.
            let is_shown = self.later_frames() > 0 && frames > self.later_frames() || START.is_match(heading);
            let alive = first
                .squares()
                .filter(|_| self.density.is_some())
                .map(|(row, col)| (DENSITY_SERIES, usize::from(!first.get(row, col))));
            let draws = first.full_squares().flat_map(fairness::square).chain(alive);
            finding.draws =
                draws.map(|(series, outcome)| (if is_shown { series } else { UNTESTED }, outcome)).collect();
            return;
        }
        let placed = first.count();
        let message = format!("the first frame has {}, not {}", plural(placed, "live cell"), self.cells);
        let mistakes = Vec::from_iter(
            (placed < self.cells && 5 * placed >= 4 * self.cells && self.looks_scattered(first))
                .then_some("overlapping-cells"),
        );
        let is_start = self.later_frames() > 0 && frames > self.later_frames()
            || START.is_match(heading) && !heading.to_lowercase().contains("enter");
        if placed != self.cells && is_start {
            finding.distance += 1;
            finding.fail("cells", message).mistakes = mistakes;
        } else if placed != self.cells && self.looks_scattered(first) {
            finding.suspect = Some(Breach { rule: "cells", message, mistakes, place: None });
        }
        let is_tested = is_start || placed == self.cells && self.looks_scattered(first);
        finding.draws = first
            .full_squares()
            .flat_map(fairness::square)
            .map(|(series, outcome)| (if is_tested { series } else { UNTESTED }, outcome))
            .collect();
    }

    /// The first of so many `frames` must be the file's board, or the frame after it.
    fn check_filed_start(&self, first: &Board, frames: usize, finding: &mut Observations) {
        let starts = || (0..GIVEN_STARTS).map(|run| self.filed_start(run));
        let follows = |stepper| starts().any(|start| self.next_frame(stepper, &start) == *first);
        if starts().any(|start| start == *first) {
            if frames == 1 {
                finding.fail("steps", "it shows the board of the file, and no generation after it");
            }
        } else if !follows(self.stepper()) {
            finding.distance += first.count();
            let broken =
                finding.fail("steps", "the first frame is neither the board of the file nor the one that follows it");
            for (id, wrong) in self.stepper().mistakes() {
                broken.blame(follows(wrong), id);
            }
        }
    }

    /// Whether one of the first frames is a start that was typed, or the frame after it. A program may count from 1,
    /// take columns first, and count rows from the bottom.
    fn starts_as_typed(&self, reading: &Reading, alive: &str) -> bool {
        let placed = |start: &Board, way: usize| {
            Board::from_fn(self.rows, self.cols, |row, col| {
                let row = if way & 1 == 0 { row } else { self.rows - 1 - row };
                let (row, col) = if way & 2 == 0 { (row, col) } else { (col, row) };
                start.at((row + way / 4) as isize, (col + way / 4) as isize)
            })
        };
        let firsts: Vec<Board> = reading.frames.iter().take(3).map(|frame| self.board_in(frame, alive)).collect();
        let is_shown =
            |start: Board| firsts.contains(&start) || firsts.contains(&self.next_frame(self.stepper(), &start));
        (0..GIVEN_STARTS).map(|run| self.typed_start(run)).any(|start| (0..8).any(|way| is_shown(placed(&start, way))))
    }

    /// The known mistakes that explain every step between `boards`.
    fn mistakes_in(&self, boards: &[Board]) -> Vec<&'static str> {
        let right = self.stepper();
        let makes = |stepper, pair: &[Board]| self.next_frame(stepper, &pair[0]) == pair[1];
        // With one name for two boards, a program goes wrong only from the second step on.
        let explains =
            |wrong| boards.windows(2).enumerate().all(|(at, pair)| makes(wrong, pair) || at == 0 && makes(right, pair));
        let mut ids: Vec<&str> =
            right.mistakes().into_iter().filter(|&(_, wrong)| explains(wrong)).map(|(id, _)| id).collect();
        // These have many forms, so a few cells could fit one by chance.
        if ids.is_empty() && boards[1].count() >= TELLING_CELLS {
            let mut fates = [[None; 9]; 2];
            let has_one_rule = boards.windows(2).all(|pair| {
                pair[0].squares().all(|(row, col)| {
                    let fate = &mut fates[usize::from(pair[0].get(row, col))][right.neighbours(&pair[0], (row, col))];
                    *fate.get_or_insert(pair[1].get(row, col)) == pair[1].get(row, col)
                })
            });
            ids.extend((has_one_rule && self.show_every == 1).then_some("wrong-rule"));
            // The edges often have code of their own.
            let is_inner =
                |&(row, col): &(usize, usize)| (1..self.rows - 1).contains(&row) && (1..self.cols - 1).contains(&col);
            let explains_inside = |wrong| {
                boards.windows(2).all(|pair| {
                    let made = self.next_frame(wrong, &pair[0]);
                    made.squares().filter(is_inner).all(|(row, col)| made.get(row, col) == pair[1].get(row, col))
                })
            };
            ids.extend((!explains_inside(right) && right.slips().any(explains_inside)).then_some("wrong-neighbour"));
        }
        ids
    }

    fn board_in(&self, frame: &Frame, alive: &str) -> Board {
        Board::from_fn(self.rows, self.cols, |row, col| frame.rows[row][col].text == alive)
    }

    fn check_run(&self, reading: &Reading, alive: &str, is_cut: bool) -> Observations {
        let right = self.stepper();
        let all: Vec<Board> = reading.frames.iter().map(|frame| self.board_in(frame, alive)).collect();
        // The grid may be shown before its cells are placed, and the first and the last frame may be shown twice.
        let mut shown = 0..all.len();
        shown.start += usize::from(all.len() > 1 && all[0].count() == 0 && all[1].count() > 0);
        shown.start +=
            usize::from(shown.len() > self.later_frames().max(1) && all[shown.start] == all[shown.start + 1]);
        let repeats_last = shown.len() > 2 && all[shown.end - 1] == all[shown.end - 2];
        shown.end -= usize::from(
            repeats_last
                && (shown.len() > self.later_frames() + 1
                    || shown.len() > self.later_frames()
                        && self.next_frame(right, &all[shown.end - 1]) != all[shown.end - 1]),
        );
        let (boards, mut finding) = (&all[shown.clone()], Observations::default());
        self.check_start(&reading.prose[shown.start], &boards[0], boards.len(), &mut finding);
        let before_steps = finding.distance;
        for (at, pair) in (shown.start + 1..).zip(boards.windows(2)) {
            let wanted = self.next_frame(right, &pair[0]);
            for (row, col) in wanted.squares().filter(|&(row, col)| wanted.get(row, col) != pair[1].get(row, col)) {
                finding.distance += 1;
                if finding.holds("steps") {
                    let state = |board: &Board| if board.get(row, col) { "alive" } else { "dead" };
                    let neighbours = plural(right.neighbours(&pair[0], (row, col)), "live neighbour");
                    let message = format!(
                        "frame {}, row {}, column {}: the cell was {} with {neighbours}, so it should be {}",
                        at + 1,
                        row + 1,
                        col + 1,
                        state(&pair[0]),
                        state(&wanted)
                    );
                    let message = match self.show_every {
                        1 => message,
                        later => format!(
                            "frame {}, row {}, column {}: after {later} generations the cell should be {}",
                            at + 1,
                            row + 1,
                            col + 1,
                            state(&wanted)
                        ),
                    };
                    let broken = finding.fail("steps", message);
                    broken.place = Some(reading.frames[at].rows[row][col].place);
                    broken.mistakes = self.mistakes_in(boards);
                }
            }
        }
        // Blank cells can be lined up in many ways. One under which a known mistake explains every step is the true one.
        if finding.breaches.iter().any(|broken| broken.rule == "steps" && !broken.mistakes.is_empty()) {
            finding.distance = before_steps;
        }
        // A program may stop once nothing new comes.
        let has_settled = boards.len() > 1
            && boards.len() < self.later_frames().max(LEAST_FRAMES)
            && boards.split_last().is_some_and(|(last, earlier)| {
                self.next_frame(right, last) == *last
                    || earlier.contains(last)
                    || earlier.contains(&self.next_frame(right, last))
            });
        if self.later_frames() == 0 {
            if boards.len() < LEAST_FRAMES && !has_settled {
                finding.fail("steps", format!("it shows only {}", plural(boards.len(), "frame")));
            }
        } else if !(self.later_frames()..=self.later_frames() + 1).contains(&boards.len()) && !has_settled && !is_cut {
            let message = format!(
                "it shows {}, not the start and {}",
                plural(boards.len(), "frame"),
                plural(self.later_frames(), if self.show_every == 1 { "generation" } else { "more frame" })
            );
            finding.fail("generations", message).blame(
                [self.later_frames() - 1, self.later_frames() + 2].contains(&boards.len()),
                "generation-off-by-one",
            );
            finding.distance += 1;
        }
        let has_only_a_step = self.later_frames() == 1 && boards.len() == 1;
        if self.file.is_some() {
            self.check_filed_start(&boards[0], boards.len(), &mut finding);
        } else if has_only_a_step {
            finding.unseen.push("steps");
        } else if boards.len() == 1 || boards[0].count() == 0 {
            finding.fail("steps", "no generation is shown that follows from another");
        }
        finding.breaches.retain(|broken| !self.off.iter().any(|id| id == broken.rule));
        finding
    }

    /// Finds the frames and checks them.
    pub(super) fn check_frames(&self, screen: &Screen, stop: Stop) -> Ruling {
        let is_cut = stop == Stop::Cut;
        let check = |reading: &Reading| {
            let symbols: BTreeSet<&str> = reading.frames.iter().flat_map(Frame::symbols).collect();
            if symbols.len() > 2 {
                return ask_teacher("the frames hold more than two kinds of cell");
            } else if stop == Stop::AtAQuestion && reading.frames.len() == 1 && self.later_frames() != 1 {
                return ask_teacher("it stops after one frame, at a question; the reply may not have been understood");
            }
            let alive = symbols.iter().copied().filter(|&symbol| symbols.len() == 2 && symbol != BLANK).chain([""]);
            let rank = |finding: &Observations| (finding.is_void, finding.distance, finding.breaches.len());
            let run = |alive| {
                (Observations { is_void: str::is_empty(alive), ..self.check_run(reading, alive, is_cut) }, alive)
            };
            let (finding, alive) = alive.map(run).min_by_key(|(finding, _)| rank(finding)).unwrap_or_default();
            // The cells may have been typed in a form that it misreads.
            if self.kind_of_start() == Start::Typed
                && finding.breaches.is_empty()
                && !self.starts_as_typed(reading, alive)
            {
                return ask_teacher("its steps are right, but it does not start from the cells that were typed");
            }
            Ok(finding)
        };
        let search = Search {
            shapes: &[(self.rows, self.cols)],
            is_board: &|frame| frame.symbols().len() <= 2,
            check: &check,
            size_rule: "size",
        };
        let mut finding = search
            .run(screen)
            .unwrap_or_else(|| ask_teacher(format!("no grid of {} by {} was found", self.rows, self.cols)))?;
        if is_cut && self.generations > 0 {
            finding
                .fail("generations", format!("it goes on long after the start and {} generations", self.generations));
        }
        Ok(finding)
    }
}

impl Rules for Life {
    fn rubric(&self) -> Vec<Rule> {
        let start = self.kind_of_start();
        let rules = [
            Some(Rule::new("size", 10, format!("The grid is {} x {}.", self.rows, self.cols))),
            (start == Start::Cells)
                .then(|| Rule::new("cells", 15, format!("The start has exactly {} live cells.", self.cells))),
            Some(Rule::new("steps", 50, "Each frame follows from the last.")),
            (self.generations > 0).then(|| {
                Rule::new(
                    "generations",
                    10,
                    format!("{} generations are shown, with or without the start.", self.generations),
                )
            }),
            (!self.series().is_empty())
                .then(|| Rule::new(RANDOM, 15, "Every square is as likely as any other, and runs differ.")),
        ];
        rules.into_iter().flatten().collect()
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        // A long run on a large grid shows as much as many short ones.
        let is_large = self.rows * self.cols * self.generations > 40_000;
        let runs = if self.series().is_empty() {
            GIVEN_STARTS
        } else if is_large {
            10
        } else {
            30
        };
        let trial = |name, runs| {
            Trial::new(name, "\n".repeat(2 * self.generations + 10), runs, &["size", "cells", "steps", "generations"])
        };
        [trial("runs", runs).sampled()].into_iter().chain(self.oblong().map(|_| trial(OBLONG, 3))).collect()
    }

    fn check(&self, _input: &str, screen: &Screen) -> Ruling {
        self.check_frames(screen, Stop::ByItself)
    }

    fn referee(&self, _samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(Talk { game: self, oblong: self.oblong() })
    }

    fn probe(&self) -> usize {
        usize::from(self.oblong().is_some())
    }

    fn whole_part<'t>(&self, printed: &'t str) -> &'t str {
        whole_boards(printed, self.rows)
    }

    fn setting_behind(&self, rule: &str, mistake: Option<&str>) -> Option<&'static str> {
        let settings = [("size", "rows"), ("cells", "start"), ("generations", "generations")];
        if mistake == Some("wraps-edges") {
            Some("edge")
        } else {
            settings.into_iter().find(|(own, _)| *own == rule).map(|(_, setting)| setting)
        }
    }

    fn by_chance(&self) -> &[&str] {
        &["overlapping-cells"]
    }

    fn series(&self) -> Vec<Series> {
        match self.kind_of_start() {
            Start::Typed | Start::File | Start::Any => Vec::new(),
            _ => Series::squares(self.rows, self.cols)
                .into_iter()
                .chain(self.density.map(|density| Series::event("a live cell", density)))
                .collect(),
        }
    }
}
