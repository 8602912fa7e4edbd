//! The rules of a game of Penny Pitch that the program tossed itself.

use std::collections::BTreeSet;

use super::talk::Talk;
use super::total::Tosses;
use super::{Pennypitch, Repeats};
use crate::dice::Dice;
use crate::grade::games::cell_text::{commonest_text as commonest, describe_cell as shown};
use crate::grade::judge::fairness::{self, Series};
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::{Breach, Observations, RANDOM, Rule, Ruling, Trial};
use crate::grade::reading::{Cell, Frame, Reading, Screen, Search};

/// Checks the total of a game whose boards are right.
pub type TotalCheck<'a> = &'a dyn Fn(&Reading, &Tosses, &mut Observations) -> Result<(), Question>;

/// If a board hides the squares that were not hit, the symbol that it shows there.
fn cover(frame: &Frame) -> Option<&str> {
    let is_covered = frame.cells().all(|(_, cell)| cell.number().is_none())
        && frame.symbols().iter().any(|symbol| symbol.eq_ignore_ascii_case("p"));
    commonest(frame.cells().map(|(_, cell)| cell).filter(|cell| !cell.text.contains(['P', 'p']))).filter(|_| is_covered)
}

impl Pennypitch {
    /// Checks the number of squares that are `covered`.
    pub(super) fn check_pennies(&self, covered: usize, finding: &mut Observations) {
        let message =
            format!("the board shows pennies on {}, not {}", crate::text::plural(covered, "square"), self.pennies);
        let repeats = self.pennies.saturating_sub(covered);
        if covered > self.pennies || covered == 0 || repeats > 0 && self.repeats == Repeats::Again {
            finding.fail("pennies", message).blame((1..self.pennies).contains(&repeats), "same-square-twice");
        } else if repeats > 0 && self.pennies.pow(2) < 2 * self.board.len() * self.board[0].len() {
            // So few pennies often miss one another, so a program in which they never do tosses too few.
            finding.suspect = Some(Breach { rule: "pennies", message, mistakes: Vec::new(), place: None });
        }
    }

    fn check_game(&self, reading: &Reading, check_total: TotalCheck<'_>) -> Ruling {
        let prize = |(row, col): (usize, usize)| u32::from(self.board[row][col]);
        let has_symbols = reading.frames.iter().flat_map(Frame::cells).any(|(_, cell)| cell.number().is_none());
        let is_penny = |at, cell: &Cell| {
            if has_symbols {
                cell.number().is_none() && !cell.is_blank()
            } else {
                cell.number() == Some(0) && prize(at) != 0
            }
        };
        let hits: Vec<BTreeSet<_>> = reading
            .frames
            .iter()
            .map(|frame| {
                frame
                    .cells()
                    .filter(|&(at, cell)| is_penny(at, cell) && cover(frame) != Some(&cell.text))
                    .map(|(at, _)| at)
                    .collect()
            })
            .collect();
        // Each frame may show only its own penny.
        let one_by_one =
            hits.iter().all(|hit| hit.len() <= 1) && hits.iter().filter(|hit| hit.len() == 1).count() == self.pennies;
        let (mut finding, mut so_far, mut by_frame) = (Observations::default(), BTreeSet::new(), Vec::new());
        for (number, (frame, hit)) in (1..).zip(reading.frames.iter().zip(&hits)) {
            for (at @ (row, col), cell) in
                frame.cells().filter(|(at, cell)| !hit.contains(at) && cover(frame) != Some(&cell.text))
            {
                let place = format!("frame {number}, row {}, column {}", row + 1, col + 1);
                if cell.number() != Some(prize(at)) {
                    finding.distance += 1;
                    finding
                        .fail("board", format!("{place}: expected {}, got {}", prize(at), shown(cell)))
                        .place
                        .get_or_insert(cell.place);
                } else if so_far.contains(&at) && !one_by_one {
                    finding
                        .fail("pennies", format!("{place}: the penny that was here is gone"))
                        .place
                        .get_or_insert(cell.place);
                }
            }
            so_far.extend(hit);
            by_frame.push(so_far.iter().map(|&at| i64::from(prize(at))).sum());
        }
        self.check_pennies(so_far.len(), &mut finding);
        let repeats = self.pennies.saturating_sub(so_far.len());
        let is_off = |rule: &str| self.off.iter().any(|id| id == rule);
        finding.breaches.retain(|broken| !is_off(broken.rule));
        // With the wrong pennies, or the wrong prizes, there is no telling what the total should be.
        if finding.breaches.is_empty() && !is_off("total") {
            let prizes: Vec<i64> = so_far.iter().map(|&at| prize(at).into()).collect();
            let once_more = |totals: BTreeSet<i64>, _| {
                totals.iter().flat_map(|total| prizes.iter().map(move |prize| total + prize)).collect()
            };
            let totals = (0..if self.repeats == Repeats::Score { repeats } else { 0 })
                .fold([prizes.iter().sum()].into(), once_more);
            check_total(reading, &Tosses { prizes, by_frame, totals }, &mut finding)?;
        } else {
            finding.unseen.push("total");
        }
        finding.is_void = so_far.is_empty();
        finding.draws = so_far.into_iter().flat_map(fairness::square).collect();
        Ok(finding)
    }

    pub(super) fn check_boards(&self, screen: &Screen, check_total: TotalCheck<'_>) -> Ruling {
        let (rows, cols) = self.shape();
        let is_board = |frame: &Frame| {
            2 * frame.cells().filter(|(_, cell)| cell.number().is_some()).count() >= frame.cells().count()
                || cover(frame).is_some()
        };
        let search = Search {
            shapes: &[(rows, cols)],
            is_board: &is_board,
            check: &|reading| self.check_game(reading, check_total),
            size_rule: "board",
        };
        search.run(screen).unwrap_or_else(|| ask_teacher(format!("no board of {rows} by {cols} was found")))
    }
}

impl Rules for Pennypitch {
    fn rubric(&self) -> Vec<Rule> {
        let mut rubric = vec![
            Rule::new("board", 25, "The rest of the board is untouched."),
            Rule::new(
                "pennies",
                35,
                if self.repeats == Repeats::Again {
                    format!("The pennies lie on {} different squares.", self.pennies)
                } else {
                    format!("{} pennies are tossed.", self.pennies)
                },
            ),
            Rule::new(
                "total",
                25,
                if self.repeats == Repeats::Again {
                    "The total is the sum of those squares."
                } else {
                    "The total is what they score."
                },
            ),
            Rule::new(RANDOM, 15, "Every square is as likely as any other, and runs differ."),
        ];
        if !self.prizes.is_empty() {
            rubric[0].text = format!("Each prize is on {} squares.", self.squares);
            rubric[2] = Rule::new("prizes", 25, "The prizes that are won are those whose squares are all covered.");
        }
        rubric
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        // On the usual board, pennies that may share a square do so in one game of nine.
        let rules = ["board", "pennies", if self.prizes.is_empty() { "total" } else { "prizes" }];
        vec![Trial::new("games", "\n".repeat(2 * self.pennies + 4), 120, &rules).sampled()]
    }

    fn check(&self, _input: &str, screen: &Screen) -> Ruling {
        if !self.prizes.is_empty() {
            return self.check_prizes(screen);
        }
        self.check_boards(screen, &|reading, tosses, finding| tosses.check_by_words(reading, finding))
    }

    fn referee(&self, samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(Talk::learn(self, samples))
    }

    fn setting_behind(&self, rule: &str, mistake: Option<&str>) -> Option<&'static str> {
        if mistake == Some("same-square-twice") {
            Some("repeats")
        } else {
            ["pennies", "board"].into_iter().find(|setting| *setting == rule)
        }
    }

    fn by_chance(&self) -> &[&str] {
        &["same-square-twice"]
    }

    fn series(&self) -> Vec<Series> {
        Series::squares(self.shape().0, self.shape().1)
    }
}
