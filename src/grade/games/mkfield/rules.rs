//! The rules of a minefield that the program placed itself.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{ASKED, Mkfield, Request};
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::dialogue::{DialogueSpec, Fixed, Value};
use crate::grade::games::inputs::{asked_values, one_a_line};
use crate::grade::games::sweep::rules::{check_counts, could_be_mine, is_field, judge_answer};
use crate::grade::judge::fairness::{self, Series};
use crate::grade::judge::rules::{PlainReferee, Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, RANDOM, Rule, Ruling, Trial};
use crate::grade::model::run::RunOutput;
use crate::grade::reading::{Frame, Reading, Screen, Search, words};
use crate::grade::regex;
use crate::text::plural;

/// The side of the field whose mines are tested for fairness.
const SAMPLED_SIDE: usize = 8;

/// The series of mines and empty squares, after the three of [`Series::squares`].
const CHANCE_SERIES: usize = 3;

fn mine_count(frame: &Frame) -> usize {
    frame.cells().filter(|(_, cell)| could_be_mine(cell)).count()
}

/// Checks a field with each symbol in turn as the mine, and keeps the reading that is most nearly right.
fn check_field(frame: &Frame, mines: Option<usize>) -> Observations {
    let symbols: BTreeSet<&str> =
        frame.cells().filter(|(_, cell)| could_be_mine(cell)).map(|(_, cell)| cell.text.as_str()).collect();
    let with_mine = |symbol: &str| {
        let (rows, cols) = frame.shape();
        let field = Board::from_fn(rows, cols, |row, col| frame.rows[row][col].text == symbol);
        let (mut finding, placed) = (check_counts(frame, &field), field.count());
        if let Some(mines) = mines.filter(|&mines| mines != placed) {
            finding.distance += placed.abs_diff(mines);
            finding
                .fail("mines", format!("the field has {}, not {mines}", plural(placed, "mine")))
                .blame(placed < mines && placed * 2 > mines, "overlapping-mines");
        }
        // Of several boards, a covered one would pass for a field that has no mines by chance.
        finding.distance += if mines.is_none() && placed == 0 { rows * cols } else { 0 };
        let by_chance = field
            .squares()
            .filter(|_| mines.is_none())
            .map(|(row, col)| (CHANCE_SERIES, usize::from(!field.get(row, col))));
        Observations { draws: field.full_squares().flat_map(fairness::square).chain(by_chance).collect(), ..finding }
    };
    symbols.into_iter().chain([""]).map(with_mine).min_by_key(|finding| finding.distance).unwrap_or_default()
}

/// Where one board shows only the mines and the next only counts: the two as one, with each symbol as the mine.
fn laid_over(frames: &[Frame]) -> impl Iterator<Item = Frame> {
    let is_pair = |[mines, counts]: &&[Frame; 2]| {
        mines.symbols().len() == 2
            && mines.shape() == counts.shape()
            && mine_count(counts) == 0
            && counts.symbols().len() > 2
    };
    <&[Frame; 2]>::try_from(frames).ok().filter(is_pair).into_iter().flat_map(|[mines, counts]| {
        mines.symbols().into_iter().map(|mine| {
            let mut both = counts.clone();
            mines
                .cells()
                .filter(|(_, cell)| cell.text == mine)
                .for_each(|((row, col), _)| both.rows[row][col].text = "*".to_owned());
            both
        })
    })
}

fn find_field(request: &Request, mines: Option<usize>, screen: &Screen) -> Option<Ruling> {
    let shapes = [(request.rows, request.cols), (request.cols, request.rows)];
    // A step on the way has fewer mines, and is rightly counted for those that it has.
    let is_draft = |earlier: &Frame, last: &Frame| {
        mine_count(earlier) < mine_count(last) && check_field(earlier, Some(mine_count(earlier))).breaches.is_empty()
    };
    let check = |reading: &Reading| {
        let apart =
            laid_over(&reading.frames).map(|frame| check_field(&frame, mines)).min_by_key(|finding| finding.distance);
        apart.map_or_else(|| judge_answer(reading, |frame| check_field(frame, mines), is_draft), Ok)
    };
    // Each order of the sides is searched by itself, since blank cells can make a board fit both.
    let mut rulings = shapes.iter().filter_map(|shape| {
        let mut ruling =
            Search { shapes: &[*shape], is_board: &is_field, check: &check, size_rule: "size" }.run(screen)?;
        // On its side, a field's rows are drawn as columns.
        let draws = ruling.iter_mut().filter(|_| *shape != shapes[0]).flat_map(|finding| &mut finding.draws);
        draws.filter(|(series, _)| *series < 2).for_each(|(series, _)| *series = 1 - *series);
        Some(ruling)
    });
    let rank = |ruling: &Ruling| {
        ruling.as_ref().map_or((2, 0), |finding| {
            (
                if finding.breaches.is_empty() {
                    0
                } else if finding.is_void {
                    3
                } else {
                    1
                },
                finding.distance,
            )
        })
    };
    let first = rulings.next()?;
    if rank(&first).0 == 0 || request.rows == request.cols {
        Some(first)
    } else {
        [first].into_iter().chain(rulings).min_by_key(rank)
    }
}

fn check_refusal(request: &Request, screen: &Screen) -> Ruling {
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
    let again = request.rest.first().map(|&mines| mines as usize).filter(|&mines| mines <= request.rows * request.cols);
    let unrefused = |message: String| {
        let mut finding = Observations::void("refusal", message);
        finding.fail("refusal", "").blame(true, "no-space-check");
        Ok(finding)
    };
    match find_field(request, again.or(Some(request.mines)), screen) {
        // Whether the second field is counted rightly is for the other rules to say.
        Some(Ok(finding)) if finding.holds("mines") && !finding.is_void => Ok(Observations::default()),
        Some(Ok(_)) => unrefused(format!(
            "it prints a field, though {} mines do not fit on {}",
            request.mines,
            plural(request.rows * request.cols, "square")
        )),
        Some(Err(reason)) => Err(reason),
        None => match words::without(&PROMPT, screen.text()) {
            rest if COMPLAINT.is_match(&rest) => Ok(Observations::default()),
            rest if rest.contains(char::is_alphabetic) => {
                ask_teacher("it prints no field, but it is not clear that it says why")
            }
            _ => unrefused("it stops without a message".to_owned()),
        },
    }
}

fn script<'a>(game: &'a Mkfield, trial: &Trial) -> Fixed<'a> {
    let Ok(request) = Request::read(&trial.input) else { return Fixed::of(DialogueSpec::default()) };
    let values = |mines: usize| {
        let texts = [request.rows, request.cols, request.rows, mines].map(|value| value.to_string());
        let all = asked_values(
            &game.asks(),
            ASKED.into_iter().zip(texts.into_iter().chain(game.chance().map(|chance| chance.to_string()))),
        );
        all.into_iter().filter(|value| value.is_due).collect::<Vec<Value>>()
    };
    // After a refusal it may ask again, for the mines or for everything.
    let again = request.rest.first().map_or(Vec::new(), |&mines| values(mines as usize));
    Fixed::of(DialogueSpec {
        values: [values(request.mines), again].concat(),
        topic: "custom",
        ..DialogueSpec::default()
    })
}

impl Mkfield {
    /// The rows, columns and mines that are nearest to those wanted, given what is fixed.
    fn fitted(&self, [rows, cols, mines]: [usize; 3]) -> [usize; 3] {
        let (rows, cols) = if self.is_asked("size") { (rows.max(cols), rows.max(cols)) } else { (rows, cols) };
        let (own_rows, own_cols) = (self.rows.unwrap_or(rows), self.cols.unwrap_or(cols));
        let share = (mines * own_rows * own_cols).div_ceil(rows * cols);
        [own_rows, own_cols, self.mines.unwrap_or(if self.chance().is_some() { 0 } else { share })]
    }
}

impl Rules for Mkfield {
    fn rubric(&self) -> Vec<Rule> {
        let rules = [
            Some(Rule::new("size", 10, "The field has the size that was asked for.")),
            self.chance().is_none().then(|| Rule::new("mines", 25, "It has exactly the mines that were asked for.")),
            Some(Rule::new("counts", 40, "Every count is right.")),
            self.tests_refusal().then(|| Rule::new("refusal", 10, "Too many mines are refused.")),
            Some(Rule::new(RANDOM, 15, "Every square is as likely as any other, and runs differ.")),
        ];
        rules.into_iter().flatten().collect()
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        let fields = [
            ("square", [SAMPLED_SIDE, SAMPLED_SIDE, 16], 30),
            ("wide", [4, 7, 6], 3),
            ("tall", [7, 4, 6], 3),
            ("one-row", [1, 8, 3], 3),
            ("crowded", [5, 5, 20], 3),
            ("all-mines", [3, 4, 12], 1),
            ("largest", [self.max_size, self.max_size, 2 * self.max_size], 1),
        ];
        let mut trials: Vec<Trial> = Vec::new();
        for (name, wanted, runs) in fields {
            let sizes @ [rows, cols, mines] = self.fitted(wanted);
            let trial = Trial::new(name, one_a_line(sizes), runs, &["size", "mines", "counts"]);
            // By chance a single row may have no mine, and then it shows nothing.
            let is_telling = mines <= rows * cols && (rows > 1 || self.chance().is_none());
            if is_telling && trials.iter().all(|earlier| earlier.input != trial.input) {
                trials.push(if trials.is_empty() { trial.sampled() } else { trial });
            }
        }
        let [rows, cols, _] = self.fitted([3, 3, 0]);
        let too_many = one_a_line([rows, cols, rows * cols + 1].into_iter().chain([3; 9]));
        trials
            .into_iter()
            .chain(self.tests_refusal().then(|| Trial::new("too-many-mines", too_many, 1, &["refusal"])))
            .collect()
    }

    fn check(&self, input: &str, screen: &Screen) -> Ruling {
        let Ok(request) = Request::read(input) else { return ask_teacher("the input is not ROWS COLS MINES") };
        if !request.fits() {
            return check_refusal(&request, screen);
        }
        find_field(&request, self.chance().is_none().then_some(request.mines), screen).unwrap_or_else(|| {
            match check_refusal(&request, screen) {
                Ok(refused) if refused.breaches.is_empty() && request.mines == request.rows * request.cols => {
                    Ok(Observations::void("mines", "it refuses a field with a mine on every square, which does fit"))
                }
                _ => ask_teacher(format!("no field of {} by {} was found", request.rows, request.cols)),
            }
        })
    }

    fn by_chance(&self) -> &[&str] {
        &["overlapping-mines"]
    }

    fn series(&self) -> Vec<Series> {
        let [rows, cols, _] = self.fitted([SAMPLED_SIDE, SAMPLED_SIDE, 0]);
        let places = Series::squares(rows, cols);
        places.into_iter().chain(self.chance().map(|chance| Series::event("a mine", chance))).collect()
    }

    fn probe(&self) -> usize {
        1
    }

    fn referee(&self, _samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(PlainReferee { rules: self, script })
    }

    fn setting_behind(&self, rule: &str, mistake: Option<&str>) -> Option<&'static str> {
        if mistake == Some("no-space-check") { Some("refusal") } else { (rule == "size").then_some("asks") }
    }

    fn refusal(&self, input: &str) -> Option<&'static str> {
        Request::read(input).is_ok_and(|request| !request.fits()).then_some("no-space-check")
    }

    fn means_to_stop(&self, outcome: &RunOutput) -> bool {
        !crate::grade::games::mkfield::refusal::is_accident(outcome)
    }

    fn validate(&self, input: &str) -> crate::text::Result<()> {
        Request::read(input).map(drop)
    }
}
