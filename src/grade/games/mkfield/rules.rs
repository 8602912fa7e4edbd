//! Making a minefield under the rules judge.

use super::cases::Request;
use super::script::script;
use super::settings::Mkfield;
use super::{referee, refusal};
use crate::dice::Dice;
use crate::grade::games::inputs::one_a_line;
use crate::grade::judge::fairness::Series;
use crate::grade::judge::rules::{PlainReferee, Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{RANDOM, Rule, Ruling, Trial};
use crate::grade::model::run::RunOutput;
use crate::grade::reading::Screen;
use crate::text;

#[derive(Clone, Copy)]
struct FieldSize {
    rows: usize,
    cols: usize,
    mines: usize,
}

/// The field whose mines are tested for fairness.
const SAMPLED_FIELD: FieldSize = FieldSize { rows: 8, cols: 8, mines: 16 };

impl FieldSize {
    /// The nearest size that the settings allow, with about the same share of mines.
    fn fitted_to(mut self, game: &Mkfield) -> Self {
        if game.is_asked("size") {
            self.rows = self.rows.max(self.cols);
            self.cols = self.rows;
        }
        let rows = game.rows.unwrap_or(self.rows);
        let cols = game.cols.unwrap_or(self.cols);
        let mines = match game.mines {
            Some(mines) => mines,
            None if game.mine_chance().is_some() => 0,
            None => (self.mines * rows * cols).div_ceil(self.rows * self.cols),
        };
        Self { rows, cols, mines }
    }
}

/// Adds a trial of a field near the `wanted` size, unless it would show nothing new. The first is the sampled one.
fn add_trial(trials: &mut Vec<Trial>, game: &Mkfield, name: &str, wanted: FieldSize, runs: usize) {
    let FieldSize { rows, cols, mines } = wanted.fitted_to(game);
    let input = one_a_line([rows, cols, mines]);
    // By chance a single row may have no mine, and then it shows nothing.
    let may_be_empty = rows == 1 && game.mine_chance().is_some();
    if mines > rows * cols || may_be_empty || trials.iter().any(|earlier| earlier.input == input) {
        return;
    }
    let trial = Trial::new(name, input, runs, &["size", "mines", "counts"]);
    trials.push(if trials.is_empty() { trial.sampled() } else { trial });
}

impl Rules for Mkfield {
    fn rubric(&self) -> Vec<Rule> {
        let mut rubric = vec![Rule::new("size", 10, "The field has the size that was asked for.")];
        if self.mine_chance().is_none() {
            rubric.push(Rule::new("mines", 25, "It has exactly the mines that were asked for."));
        }
        rubric.push(Rule::new("counts", 40, "Every count is right."));
        if self.tests_refusal() {
            rubric.push(Rule::new("refusal", 10, "Too many mines are refused."));
        }
        rubric.push(Rule::new(RANDOM, 15, "Every square is as likely as any other, and runs differ."));
        rubric
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        let largest = FieldSize { rows: self.max_size, cols: self.max_size, mines: 2 * self.max_size };
        let mut trials = Vec::new();
        add_trial(&mut trials, self, "square", SAMPLED_FIELD, 30);
        add_trial(&mut trials, self, "wide", FieldSize { rows: 4, cols: 7, mines: 6 }, 3);
        add_trial(&mut trials, self, "tall", FieldSize { rows: 7, cols: 4, mines: 6 }, 3);
        add_trial(&mut trials, self, "one-row", FieldSize { rows: 1, cols: 8, mines: 3 }, 3);
        add_trial(&mut trials, self, "crowded", FieldSize { rows: 5, cols: 5, mines: 20 }, 3);
        add_trial(&mut trials, self, "all-mines", FieldSize { rows: 3, cols: 4, mines: 12 }, 1);
        add_trial(&mut trials, self, "largest", largest, 1);
        if self.tests_refusal() {
            let FieldSize { rows, cols, .. } = FieldSize { rows: 3, cols: 3, mines: 0 }.fitted_to(self);
            // The threes answer whatever the program asks again.
            let input = one_a_line([rows, cols, rows * cols + 1]) + &one_a_line([3; 9]);
            trials.push(Trial::new("too-many-mines", input, 1, &["refusal"]));
        }
        trials
    }

    fn check(&self, input: &str, screen: &Screen) -> Ruling {
        let Ok(request) = Request::read(input) else { return ask_teacher("the input is not ROWS COLS MINES") };
        referee::check_output(self, &request, screen)
    }

    fn referee(&self, _samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(PlainReferee { rules: self, script })
    }

    fn probe(&self) -> usize {
        1
    }

    fn setting_behind(&self, rule: &str, mistake: Option<&str>) -> Option<&'static str> {
        match (rule, mistake) {
            (_, Some("no-space-check")) => Some("refusal"),
            ("size", _) => Some("asks"),
            _ => None,
        }
    }

    fn series(&self) -> Vec<Series> {
        let field = SAMPLED_FIELD.fitted_to(self);
        let mut series = Series::squares(field.rows, field.cols);
        if let Some(chance) = self.mine_chance() {
            series.push(Series::event("a mine", chance));
        }
        series
    }

    fn refusal(&self, input: &str) -> Option<&'static str> {
        match Request::read(input) {
            Ok(request) if !request.mines_fit() => Some("no-space-check"),
            _ => None,
        }
    }

    fn means_to_stop(&self, output: &RunOutput) -> bool {
        !refusal::is_accident(output)
    }

    fn by_chance(&self) -> &[&str] {
        &["overlapping-mines"]
    }

    fn validate(&self, input: &str) -> text::Result<()> {
        Request::read(input).map(drop)
    }
}
