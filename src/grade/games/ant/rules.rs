//! The rules of a walk that the program drew itself.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use super::exit::{self, Outside};
use super::talk::Talk;
use super::trail::{self, Trail};
use super::{Ant, Edge};
use crate::dice::Dice;
use crate::grade::judge::fairness::Series;
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::{Breach, Observations, RANDOM, Rule, Ruling, Trial};
use crate::grade::reading::contrast::Wording;
use crate::grade::reading::transcript::End;
use crate::grade::reading::{Frame, Reading, Screen, Search, words};
use crate::puzzle::ant::DIRECTIONS;

/// What a walk leaves in doubt.
enum Unsure {
    Grid(Question),
    /// The grids were read, so no other way of finding them can do better.
    Words(Question),
}

fn unclear<T>(reason: &str) -> Result<T, Unsure> {
    Err(Unsure::Words(Question::new(reason)))
}

/// The closing words, or else those just before the last frame.
fn last_words<T>(reading: &Reading, find: impl Fn(&str) -> Result<Option<T>, Question>) -> Result<Option<T>, Unsure> {
    let before = &reading.prose[reading.prose.len() - 2];
    let lines = || before.lines().rev().map(&find).find_map(Result::transpose).transpose();
    find(reading.closing()).and_then(|found| found.map_or_else(lines, |found| Ok(Some(found)))).map_err(Unsure::Words)
}

impl Ant {
    /// The direction in which a square lies off the grid.
    fn side(&self, (row, col): Outside) -> Option<usize> {
        [row < 0, row >= self.size as isize, col < 0, col >= self.size as isize].into_iter().position(|is_past| is_past)
    }

    /// Checks the `X` and the direction, and gives the direction of the fall.
    fn check_fall(
        &self,
        reading: &Reading,
        trail: &Trail,
        marks: &[Outside],
        finding: &mut Observations,
    ) -> Result<Option<usize>, Unsure> {
        let named = last_words(reading, exit::named_direction)?;
        let stood = trail.path.last().copied();
        let leads_off = |from: trail::Square, way: usize| {
            self.side((from.0 as isize + DIRECTIONS[way].1.0, from.1 as isize + DIRECTIONS[way].1.1)).is_some()
        };
        let fell = match (marks, trail.last_mark) {
            (&[mark], _) => {
                if let Some(stood) = stood.filter(|&stood| trail::direction(stood, mark).is_none()) {
                    finding
                        .fail("fall", format!("the X is not next to {}, where the ant last stood", trail::name(stood)));
                }
                self.side(mark)
            }
            // The X may be on the last square. Then only many walks can show that the ant never gets further.
            ([], Some(last)) => {
                let message = format!("the walk ends in {}, with the ant still on the grid", trail::name(last));
                let on_edge = |square: &&trail::Square| (0..4).any(|way| leads_off(**square, way));
                if !on_edge(&&last) {
                    finding.fail("fall", message).blame(true, "falls-early");
                } else if trail.path.iter().filter(on_edge).count() == 1 {
                    finding.suspect =
                        Some(Breach { rule: "fall", message, mistakes: vec!["falls-early"], place: None });
                }
                named.filter(|&way| leads_off(last, way)).or((0..4).find(|&way| leads_off(last, way)))
            }
            ([], None)
                if reading.prose[1..]
                    .iter()
                    .any(|text| text.split(|c: char| !c.is_alphabetic()).any(|word| word == "X")) =>
            {
                return ask_teacher("it is not clear where the X stands").map_err(Unsure::Grid);
            }
            ([], None) => {
                finding.fail("fall", "the last frame has no X where the ant fell");
                None
            }
            _ => {
                finding.fail("fall", "the last frame has more than one X");
                None
            }
        };
        match (fell, named) {
            (_, None) if finding.breaches.is_empty() => return unclear("no direction was found in the closing words"),
            (Some(fell), Some(named)) if fell != named => {
                let message = format!(
                    "the X is on the {} side, but the direction given is {}",
                    DIRECTIONS[fell].0, DIRECTIONS[named].0
                );
                finding.fail("fall", message).blame(true, "directions-swapped");
            }
            _ => {}
        }
        Ok(fell)
    }

    fn check_moves(
        &self,
        reading: &Reading,
        right: RangeInclusive<usize>,
        finding: &mut Observations,
    ) -> Result<(), Unsure> {
        if !self.is_on("moves") {
            return Ok(());
        }
        let stated =
            last_words(reading, |text| Ok(Some(exit::stated_moves(text)).filter(|stated| !stated.is_empty())))?
                .unwrap_or_default();
        let is_right = |moves: &i64| usize::try_from(*moves).is_ok_and(|moves| right.contains(&moves));
        match stated.iter().find(|moves| !is_right(moves)) {
            Some(_) if stated.iter().any(is_right) => {
                return unclear("the closing words give more than one number of moves");
            }
            Some(moves) => drop(finding.fail(
                "moves",
                format!(
                    "it says {moves} moves, but the frames show {}{}",
                    right.end(),
                    if right.start() == right.end() { "" } else { ", the fall included" }
                ),
            )),
            None if !stated.is_empty() => {}
            None if words::spells_a_number(reading.closing()) || !words::all_figures(reading.closing()).is_empty() => {
                return unclear("the number of moves was not found in the closing words");
            }
            None => drop(finding.fail("moves", "the number of moves is not given")),
        }
        Ok(())
    }

    /// A walk of a set length has a frame for each move, and perhaps one for its start and one for its end.
    fn check_length(&self, frames: usize, finding: &mut Observations) {
        if !(self.steps..=self.steps + 2).contains(&frames) {
            finding.fail(
                "steps",
                format!("it shows {}, for a walk of {} moves", crate::text::plural(frames, "frame"), self.steps),
            );
        }
    }

    /// Checks a walk that marks where the ant has been, and does not count.
    fn check_footprints(&self, reading: &Reading, grids: &[Frame]) -> Result<Observations, Unsure> {
        let mut finding = Observations { unseen: vec!["fall"], ..Observations::default() };
        finding.draws = trail::follow_footprints(grids, self.edge == Edge::Wall, &mut finding);
        if self.edge == Edge::Wall {
            self.check_length(grids.len(), &mut finding);
        }
        let frames = grids.len();
        self.check_moves(
            reading,
            if self.edge == Edge::Wall { self.steps..=self.steps } else { frames.saturating_sub(2)..=frames + 1 },
            &mut finding,
        )?;
        finding.breaches.retain(|broken| self.is_on(broken.rule));
        Ok(finding)
    }

    /// `marks` holds what each frame shows off the grid.
    fn check_walk(&self, reading: &Reading, grids: &[Frame], marks: &[Vec<Outside>]) -> Result<Observations, Unsure> {
        let mut finding = Observations::default();
        if !self.is_on("visits") && grids.iter().flat_map(Frame::cells).all(|(_, cell)| cell.number().is_none()) {
            return self.check_footprints(reading, grids);
        }
        let trail = trail::follow(grids, self.edge == Edge::Wall, &mut finding).map_err(Unsure::Grid)?;
        let last = marks.last().map_or(&[][..], Vec::as_slice);
        let shape = |frame: &Frame| frame.cells().map(|(_, cell)| cell.text.clone()).collect::<Vec<_>>();
        if let Some(early) = (0..marks.len()).find(|&at| {
            !marks[at].is_empty() && (marks[at] != last || shape(&grids[at]) != shape(&grids[grids.len() - 1]))
        }) {
            finding.fail("fall", format!("frame {} has a mark off the grid, but the walk goes on", early + 1));
        }
        let is_at_limit = self.steps > 0 && (self.edge == Edge::Wall || last.is_empty() && trail.length >= self.steps);
        let fell = if is_at_limit || !self.is_on("fall") {
            None
        } else {
            self.check_fall(reading, &trail, last, &mut finding)?
        };
        if is_at_limit {
            finding.unseen.push("fall");
            self.check_length(grids.len(), &mut finding);
        }
        // The move that leaves the grid may be counted or not.
        self.check_moves(
            reading,
            if is_at_limit { self.steps..=self.steps } else { trail.length.saturating_sub(1)..=trail.length },
            &mut finding,
        )?;
        finding.breaches.retain(|broken| self.is_on(broken.rule));
        // A wall decides some of the steps beside it. And if the fall is not known, its neighbours would tell of it.
        let is_free = |&(row, col): &trail::Square| fell.is_some() || row.min(col) > 0 && row.max(col) + 1 < self.size;
        let steps = trail
            .path
            .windows(2)
            .filter(|pair| is_free(&pair[0]))
            .filter_map(|pair| trail::direction(pair[0], (pair[1].0 as isize, pair[1].1 as isize)));
        finding.draws = steps.chain(fell).map(|way| (0, way)).collect();
        Ok(finding)
    }
}

fn has_visits(frame: &Frame) -> bool {
    let mut symbols = std::collections::BTreeSet::new();
    symbols.extend(frame.cells().filter(|(_, cell)| cell.number().is_none()).map(|(_, cell)| &cell.text));
    symbols.len() <= 8
}

impl Rules for Ant {
    fn rubric(&self) -> Vec<Rule> {
        vec![
            Rule::new("start", 10, format!("The ant starts in the centre of a {0} x {0} grid.", self.size)),
            Rule::new("steps", 20, "Each frame shows one step."),
            Rule::new("visits", 25, "The visits add up."),
            Rule::new("fall", 15, "The `X` and the direction agree with the walk."),
            Rule::new(
                "moves",
                15,
                if self.edge == Edge::Fall {
                    "The number of moves is right, with or without the fall."
                } else {
                    "The number of moves is right."
                },
            ),
            Rule::new(RANDOM, 15, "Every direction is as likely as any other, and runs differ."),
        ]
        .into_iter()
        .filter(|rule| rule.id != "fall" || self.edge == Edge::Fall)
        .collect()
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        vec![
            Trial::new(
                "walks",
                "\n".repeat(40 * self.size * self.size),
                60,
                &["start", "steps", "visits", "fall", "moves"],
            )
            .sampled(),
        ]
    }

    fn check(&self, _input: &str, screen: &Screen) -> Ruling {
        let (size, last) = (self.size, self.size + 1);
        let screen = &screen.edited(exit::evenly_spaced(screen.text(), size));
        let of_the_words = RefCell::new(Vec::new());
        let search = |screen: &Screen,
                      side: usize,
                      is_board: &dyn Fn(&Frame) -> bool,
                      walk: &dyn Fn(&Reading) -> Result<Observations, Unsure>| {
            let check = &|reading: &Reading| match walk(reading) {
                Ok(finding) => Ok(finding),
                Err(Unsure::Grid(doubt)) => Err(doubt),
                Err(Unsure::Words(doubt)) => {
                    of_the_words.borrow_mut().push(doubt.clone());
                    Err(doubt)
                }
            };
            Search { shapes: &[(side, side)], is_board, check, size_rule: "start" }.run(screen)
        };
        let has_ring = |frame: &Frame| {
            has_visits(frame)
                && frame.cells().all(|((row, col), cell)| row % last != 0 && col % last != 0 || !cell.is_blank())
        };
        let in_a_ring = || {
            search(screen, size + 2, &has_ring, &|reading| {
                let (grids, marks) = exit::without_rings(&reading.frames);
                self.check_walk(reading, &grids, &marks)
            })
        };
        let beside_the_grid = || {
            let (screen, place) = exit::without_last_x(screen)?;
            search(&screen, size, &has_visits, &|reading| {
                let mark = reading.frames.last().and_then(|frame| exit::locate(frame, place));
                self.check_walk(
                    reading,
                    &reading.frames,
                    &[vec![Vec::new(); reading.frames.len() - 1], vec![mark.into_iter().collect()]].concat(),
                )
            })
        };
        let on_the_grid =
            || search(screen, size, &has_visits, &|reading| self.check_walk(reading, &reading.frames, &[]));
        let mut rulings = Vec::new();
        for way in [&in_a_ring as &dyn Fn() -> Option<Ruling>, &beside_the_grid, &on_the_grid] {
            match way() {
                Some(Ok(finding)) if finding.breaches.is_empty() => return Ok(finding),
                ruling => rulings.extend(ruling),
            }
        }
        // Of the ways that found grids, the first is the surest. A wrong size counts only if none did.
        let rank = |ruling: &Ruling| {
            ruling
                .as_ref()
                .map_or((1, 0, 0), |finding| (2 * u8::from(finding.is_void), finding.distance, finding.breaches.len()))
        };
        let is_unsure = |ruling: &Ruling| ruling.as_ref().is_err_and(|doubt| of_the_words.borrow().contains(doubt));
        match rulings.iter().position(is_unsure) {
            Some(at) => rulings.swap_remove(at),
            None => rulings
                .into_iter()
                .rev()
                .min_by_key(rank)
                .unwrap_or_else(|| ask_teacher(format!("no grid of {size} by {size} was found"))),
        }
    }

    fn referee(&self, samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        // Where every walk has one length, its number of moves would pass for wording.
        let runs = samples
            .iter()
            .filter(|(_, transcript)| self.steps == 0 && transcript.end != End::Cut)
            .map(|(_, transcript)| transcript.screen().text().to_owned());
        Box::new(Talk { game: self, wording: Wording::learn(runs) })
    }

    fn whole_part<'t>(&self, printed: &'t str) -> &'t str {
        self.first_frames(printed)
    }

    fn setting_behind(&self, rule: &str, _mistake: Option<&str>) -> Option<&'static str> {
        (rule == "start").then_some("size")
    }

    fn series(&self) -> Vec<Series> {
        vec![Series::even(DIRECTIONS.iter().map(|(name, _)| (*name).to_owned()), true)]
    }
}
