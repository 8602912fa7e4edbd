//! Making a minefield.

pub mod candidates;
pub mod refusal;
mod rules;

use serde::{Deserialize, Serialize};

use super::game::Game;
use super::inputs::{Asked, COLS, DENSITY, ROWS, SIZE, check_asks, draw_seed, first_seed, numbers, one_a_line, within};
use super::mistake::{Hint, Mistake, Prediction};
use super::setting_candidates::SettingCandidates;
use super::sweep::counting;
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::judge::exact::RefusalJudge;
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::grade::reading::transcript::Transcript;
use crate::puzzle::mkfield::{MAX_SIDE, SYMBOLS, place};
use crate::puzzle::sweep::annotate;
use crate::text::{Error, Result};

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mkfield {
    max_size: usize,
    /// What is typed, in its order. By default, all that is not fixed below.
    asks: Option<Vec<String>>,
    rows: Option<usize>,
    cols: Option<usize>,
    mines: Option<usize>,
    /// The chance of a mine on each square, in place of their number.
    density: Option<f64>,
    refusal: bool,
}

const MINES: Asked = ("mines", "mine|bomb");
const ASKED: [Asked; 5] = [ROWS, COLS, SIZE, MINES, DENSITY];

impl Mkfield {
    fn asks(&self) -> Vec<String> {
        let open = [
            ("rows", self.rows.is_none()),
            ("cols", self.cols.is_none()),
            ("mines", self.mines.is_none() && self.density.is_none()),
        ];
        self.asks.clone().unwrap_or_else(|| {
            open.into_iter().filter(|(_, is_open)| *is_open).map(|(name, _)| name.to_owned()).collect()
        })
    }

    fn is_asked(&self, name: &str) -> bool {
        self.asks().iter().any(|own| own == name)
    }

    /// The chance of a mine, where their number is not set.
    fn chance(&self) -> Option<f64> {
        self.density.or(self.is_asked("density").then_some(0.25))
    }

    fn tests_refusal(&self) -> bool {
        self.refusal && self.is_asked("mines")
    }
}

impl Default for Mkfield {
    fn default() -> Self {
        Self {
            max_size: MAX_SIDE as usize,
            asks: None,
            rows: None,
            cols: None,
            mines: None,
            density: None,
            refusal: true,
        }
    }
}

/// An input: the three settings, then the seed or the answers to being asked again.
struct Request {
    rows: usize,
    cols: usize,
    mines: usize,
    rest: Vec<u64>,
}

impl Request {
    fn read(input: &str) -> Result<Self> {
        let numbers = numbers(input)?;
        let [rows, cols, mines, rest @ ..] = &numbers[..] else {
            return Err(Error::new("too few values: the input starts ROWS COLS MINES"));
        };
        Ok(Self {
            rows: rows.within("ROWS", 1..=1000)? as usize,
            cols: cols.within("COLS", 1..=1000)? as usize,
            mines: mines.within("MINES", 0..=u32::MAX.into())? as usize,
            rest: rest.iter().map(|number| number.within("SEED", 0..=u64::MAX)).collect::<Result<_>>()?,
        })
    }

    fn fits(&self) -> bool {
        self.mines <= self.rows * self.cols
    }

    fn dice(&self) -> Option<Dice> {
        self.rest.first().filter(|_| self.fits()).map(|&seed| Dice::new(seed))
    }

    fn field(&self) -> Option<Board> {
        Some(place(self.rows, self.cols, self.mines, &mut self.dice()?))
    }
}

/// Too many mines for a square field. Its side follows many times over, so that a program gets the same field
/// whichever values it asks for again, and whether or not it has read the seed by then.
fn too_many(side: usize, mines: usize) -> String {
    one_a_line([side, side, mines].into_iter().chain([side; 9]))
}

/// Places squares without checking that they are free. Life shares it.
pub(super) fn overlapping(rows: usize, cols: usize, count: usize, dice: &mut Dice) -> Board {
    let mut board = Board::new(rows, cols);
    for _ in 0..count {
        let (row, col) = dice.place(rows, cols, |_, _| false);
        board.fill(row, col);
    }
    board
}

impl Game for Mkfield {
    fn summary(&self) -> &'static str {
        "place mines at random, and count them around each square"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["mkfield", "minefield", "minesweeper"]
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        (
            include_str!("handout.md"),
            minijinja::context! { asks => self.asks(), refusal => self.tests_refusal(), chance => self.chance(), ..minijinja::Value::from_serialize(self) },
        )
    }

    fn check_settings(&self) -> std::result::Result<(), (&'static str, String)> {
        within("max_size", self.max_size, 8..=60)?;
        check_asks(&self.asks(), &ASKED)?;
        for (name, side) in [("rows", self.rows), ("cols", self.cols)] {
            match side {
                Some(side) => within(name, side, 2..=60)?,
                None if self.is_asked(name) || self.is_asked("size") => {}
                None => return Err(("asks", format!("{name} must be asked for, or set"))),
            }
        }
        let most = self.rows.unwrap_or(self.max_size) * self.cols.unwrap_or(self.max_size);
        match (self.mines, self.chance()) {
            (Some(_), Some(_)) => Err(("density", "set mines or density, and not both".to_owned())),
            (Some(mines), _) => within("mines", mines, 1..=most - 1),
            (_, Some(chance)) if !(0.01..=0.9).contains(&chance) => {
                Err(("density", "density must be from 0.01 to 0.9".to_owned()))
            }
            (None, None) if !self.is_asked("mines") => {
                Err(("asks", "mines must be asked for, or set, or density set".to_owned()))
            }
            _ => Ok(()),
        }
    }

    fn needs_rules(&self) -> Option<&'static str> {
        (self.asks() != ["rows", "cols", "mines"] || self.density.is_some()).then_some("asks")
    }

    fn default_settings(&self) -> &'static str {
        "max_size = 10\nrefusal = true\n# asks = [\"rows\", \"cols\", \"mines\"]\n# For what is not asked: rows, cols, and mines or density.\n"
    }

    fn named(&self) -> Vec<(&'static str, String)> {
        let side = self.max_size;
        let collides = first_seed(|seed| overlapping(4, 4, 4, &mut Dice::new(seed)).count() < 4);
        let rings = first_seed(|seed| !place(3, 3, 8, &mut Dice::new(seed)).get(1, 1));
        let fields = [
            ("example", 5, 5, 6, Some(42)),
            ("one-mine", 1, 1, 1, Some(1)),
            ("no-mines", 3, 3, 0, Some(2)),
            ("one-row", 1, 8, 3, Some(3)),
            ("one-column", 8, 1, 3, Some(4)),
            ("wide", 3, 7, 5, Some(5)),
            ("tall", 7, 3, 5, Some(6)),
            ("same-square-drawn-twice", 4, 4, 4, collides),
            ("count-of-eight", 3, 3, 8, rings),
            ("all-mines", 3, 4, 12, Some(7)),
            ("largest", side, side, side * side / 5, Some(8)),
        ];
        let fields = fields.into_iter().filter_map(|(name, rows, cols, mines, seed)| {
            Some((name, one_a_line([rows, cols, mines, seed? as usize])))
        });
        fields.chain(self.refusal.then(|| ("too-many-mines", too_many(3, 10)))).collect()
    }

    fn generate(&self, dice: &mut Dice) -> String {
        let (rows, cols) = (2 + dice.index(self.max_size - 1), 2 + dice.index(self.max_size - 1));
        one_a_line([rows, cols, 1 + dice.index(rows * cols / 2), draw_seed(dice) as usize])
    }

    fn answer(&self, input: &str) -> Result<Answer> {
        let request = Request::read(input)?;
        let Request { rows, cols, ref rest, .. } = request;
        if request.fits() {
            let field = request
                .field()
                .filter(|_| rest.len() == 1)
                .ok_or_else(|| Error::new("the input is ROWS COLS MINES SEED"))?;
            return Ok(Answer::Text(annotate(&field, SYMBOLS)));
        }
        // Asked again for the mines, before or after the seed; or asked again for everything.
        let (rows, cols, at) = (Some(rows as u64), Some(cols as u64), |at: usize| rest.get(at).copied());
        let again =
            [[rows, cols, at(0), at(1)], [rows, cols, at(1), at(0)], [0, 1, 2, 3].map(at), [1, 2, 3, 4].map(at)];
        let field = |values: [Option<u64>; 4]| Request::read(&one_a_line(values.into_iter().flatten())).ok()?.field();
        let after_asking_again = again.into_iter().filter_map(field).map(|field| annotate(&field, SYMBOLS)).collect();
        Ok(Answer::Refusal { sample: "Too many mines\n", after_asking_again })
    }

    fn smaller(&self, input: &str) -> Vec<String> {
        let Ok(request @ Request { rows, cols, mines, .. }) = Request::read(input) else { return Vec::new() };
        let Some(&seed) = request.rest.first().filter(|_| request.fits()) else {
            return vec![too_many(1, 2), too_many(2, 5)];
        };
        let tiny = [(1, 2, 1), (2, 2, 1), (2, 2, 3), (2, 3, 1), (3, 3, 1), (3, 3, 3)];
        let near = [
            (rows / 2, cols, mines / 2),
            (rows, cols / 2, mines / 2),
            (rows - 1, cols, mines),
            (rows, cols - 1, mines),
            (rows, cols, mines / 2),
            (rows, cols, mines.max(1) - 1),
        ];
        let fits = |&(rows, cols, mines): &(usize, usize, usize)| rows * cols >= mines.max(1);
        tiny.into_iter()
            .chain(near)
            .filter(fits)
            .map(|(rows, cols, mines)| one_a_line([rows as u64, cols as u64, mines as u64, seed]))
            .collect()
    }

    fn describe(&self, input: &str) -> String {
        Request::read(input).map_or(String::new(), |request| format!("this {} x {} field", request.rows, request.cols))
    }

    fn is_board(&self) -> bool {
        true
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        let placing = |id, place: fn(&Request, &mut Dice) -> Board| {
            Mistake::printing(id, move |input| {
                let request = Request::read(input).ok()?;
                Some(annotate(&place(&request, &mut request.dice()?), SYMBOLS))
            })
        };
        let mut mistakes = vec![
            placing("overlapping-mines", |request, dice| overlapping(request.rows, request.cols, request.mines, dice)),
            placing("column-drawn-first", |request, dice| {
                let turned = place(request.cols, request.rows, request.mines, dice);
                Board::from_fn(request.rows, request.cols, |row, col| turned.get(col, row))
            }),
            Mistake::new("no-space-check", |input| {
                Some(
                    Request::read(input)
                        .ok()?
                        .field()
                        .map_or(Prediction::Fails, |field| Prediction::Prints(annotate(&field, SYMBOLS))),
                )
            }),
        ];
        mistakes.extend(counting::mistakes(|input| Request::read(input).ok()?.field(), SYMBOLS));
        mistakes
    }

    fn refusals(&self) -> Option<RefusalJudge> {
        Some(refusal::judge)
    }

    fn setting_candidates(&self, seen: &[Transcript]) -> Vec<SettingCandidates> {
        candidates::of(seen)
    }

    fn hints(&self) -> &'static [Hint] {
        HINTS
    }

    fn rules(&self) -> &dyn Rules {
        self
    }
}

const HINTS: &[Hint] = &[
    ("overlapping-mines", "there are too few mines, because two can land on the same square."),
    ("no-space-check", "there are more mines than squares, and you do not say so."),
    ("column-drawn-first", "the mines are misplaced, because you draw the column before the row."),
];
