//! Minesweeper: count the mines around each square.

pub mod candidates;
pub(super) mod counting;
pub(super) mod rules;

use serde::{Deserialize, Serialize};

use super::game::Game;
use super::inputs::simpler_boards;
use super::mistake::{Hint, Mistake, Prediction};
use super::setting_candidates::SettingCandidates;
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::grade::reading::transcript::Transcript;
use crate::puzzle::sweep::{ALPHABET, Header, Symbols, annotate};
use crate::simd::Level;
use crate::text::{Error, Lines, Result, Rows};

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sweep {
    zero: char,
    mine: char,
    header: Header,
    /// Whether fields follow one another until `0 0`.
    many: bool,
}

impl Default for Sweep {
    fn default() -> Self {
        Self { zero: '.', mine: '*', header: Header::None, many: false }
    }
}

fn read(input: &str) -> Result<Board> {
    Rows::new(&mut Lines::new(input.as_bytes()), ALPHABET, Level::best())?.into_board()
}

/// A field of up to `most` squares a side, with at least one mine and one empty square.
fn random_field(dice: &mut Dice, least: usize, most: usize) -> String {
    let (rows, cols) = (least + dice.index(most + 1 - least), least + dice.index(most + 1 - least));
    let mines = 1 + dice.index(rows * cols * 2 / 5);
    crate::puzzle::mkfield::place(rows, cols, mines, dice).to_text('*', '.')
}

impl Sweep {
    fn symbols(&self) -> Symbols {
        Symbols { zero: self.zero as u8, mine: self.mine as u8 }
    }

    /// The input that holds these boards of `*` and `.`.
    fn write(&self, boards: &[String]) -> String {
        let field = |board: &String| {
            let (rows, cols) = (board.lines().count(), board.lines().next().map_or(0, str::len));
            let header = match self.header {
                Header::None => String::new(),
                Header::Rows => format!("{rows}\n"),
                Header::RowsCols => format!("{rows} {cols}\n"),
            };
            header + &board.replace('*', &self.mine.to_string())
        };
        boards.iter().map(field).chain(self.last_line().map(|line| format!("{line}\n"))).collect()
    }

    fn last_line(&self) -> Option<&'static str> {
        self.many.then_some(if self.header == Header::Rows { "0" } else { "0 0" })
    }

    fn fields(&self, input: &str) -> Result<Vec<Board>> {
        let input = input.replace(self.mine, "*");
        if self.header == Header::None {
            return Ok(vec![read(&input)?]);
        }
        let (mut lines, mut fields) =
            ((1..).zip(input.lines()).filter(|(_, line)| !line.trim().is_empty()), Vec::new());
        while let Some((number, header)) = lines.next() {
            let rows = header.split_whitespace().next().and_then(|rows| rows.parse().ok());
            match rows.ok_or_else(|| Error::on(number, "expected the size of a field"))? {
                0 => break,
                rows => fields
                    .push(read(&lines.by_ref().take(rows).map(|(_, line)| format!("{line}\n")).collect::<String>())?),
            }
        }
        if fields.is_empty() || fields.len() > 1 && !self.many {
            Err(Error::new("expected one field"))
        } else {
            Ok(fields)
        }
    }

    /// The field of an input that holds just one.
    fn field(&self, input: &str) -> Result<Board> {
        let mut fields = self.fields(input)?;
        fields.pop().filter(|_| fields.is_empty()).ok_or_else(|| Error::new("expected one field"))
    }
}

impl Game for Sweep {
    fn summary(&self) -> &'static str {
        "count the mines around each square of a Minesweeper board"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["sweep", "minesweeper"]
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        (include_str!("handout.md"), minijinja::Value::from_serialize(self))
    }

    fn check_settings(&self) -> std::result::Result<(), (&'static str, String)> {
        let is_free = self.zero.is_ascii_graphic() && !"*12345678".contains(self.zero);
        if !self.mine.is_ascii_graphic() || self.mine.is_ascii_digit() || [self.zero, '.'].contains(&self.mine) {
            Err((
                "mine",
                "mine must be a visible ASCII character that is not a digit, a dot or the one for zero".to_owned(),
            ))
        } else if self.many && self.header == Header::None {
            Err(("many", "many fields need a header, such as header = \"rows cols\"".to_owned()))
        } else if is_free {
            Ok(())
        } else {
            Err(("zero", "zero must be a visible ASCII character that is not * or 1 to 8".to_owned()))
        }
    }

    fn default_settings(&self) -> &'static str {
        "zero = \".\"\nmine = \"*\"\nheader = \"none\"\nmany = false\n"
    }

    fn named(&self) -> Vec<(&'static str, String)> {
        let boards = [
            ("example", ".*.*. ..*.. ..*.. ....."),
            ("one-mine", "*"),
            ("one-empty-square", "."),
            ("one-row", "..*.*..*"),
            ("one-column", ". . * . * . . *"),
            ("no-mines", "... ... ..."),
            ("all-mines", "*** *** ***"),
            ("count-of-eight", "*** *.* ***"),
            ("centre", "... .*. ..."),
            ("top-left-corner", "*.. ... ..."),
            ("bottom-right-corner", "... ... ..*"),
            ("wide", "*...*.. ..*...*"),
            ("tall", "*.. ... .*. ... ... ..*"),
            ("every-count", "*********... *.**.*.*.*.. ****.*...... *.*......... ***.*....... ............"),
        ];
        let largest = crate::puzzle::mkfield::place(30, 30, 180, &mut Dice::new(1)).to_text('*', '.');
        boards
            .into_iter()
            .map(|(name, rows)| (name, rows.replace(' ', "\n") + "\n"))
            .chain([("largest", largest)])
            .map(|(name, board)| (name, self.write(&[board])))
            .chain(
                self.many.then(|| {
                    ("several-fields", self.write(&["***\n***\n***\n", "*.\n..\n", "....\n"].map(str::to_owned)))
                }),
            )
            .collect()
    }

    fn generate(&self, dice: &mut Dice) -> String {
        let count = if self.many { 1 + dice.index(3) } else { 1 };
        self.write(&(0..count).map(|_| random_field(dice, 2, 12)).collect::<Vec<_>>())
    }

    fn answer(&self, input: &str) -> Result<Answer> {
        let heading = |number: usize| if self.many { format!("Field #{number}:\n") } else { String::new() };
        let fields =
            (1..).zip(self.fields(input)?).map(|(number, field)| heading(number) + &annotate(&field, self.symbols()));
        Ok(Answer::Text(fields.collect::<Vec<_>>().join("\n")))
    }

    fn smaller(&self, input: &str) -> Vec<String> {
        self.fields(input)
            .iter()
            .flatten()
            .flat_map(simpler_boards)
            .map(|board| self.write(&[board.to_text('*', '.')]))
            .collect()
    }

    fn describe(&self, input: &str) -> String {
        self.field(input)
            .map_or("these fields".to_owned(), |board| format!("this {} x {} board", board.rows(), board.cols()))
    }

    fn is_board(&self) -> bool {
        !self.many
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        let mut mistakes = counting::mistakes(|input| self.field(input).ok().filter(|_| !self.many), self.symbols());
        let zeros = Symbols { zero: b'0', ..self.symbols() };
        let prints_zeros = move |input: &str| {
            Some(Prediction::Prints(annotate(&self.field(input).ok().filter(|_| !self.many)?, zeros)))
        };
        mistakes.extend((self.zero != '0').then(|| Mistake::new("zero-for-dot", prints_zeros)));
        mistakes
    }

    fn setting_candidates(&self, seen: &[Transcript]) -> Vec<SettingCandidates> {
        candidates::of(self, seen)
    }

    fn hints(&self) -> &'static [Hint] {
        HINTS
    }

    fn rules(&self) -> &dyn Rules {
        self
    }
}

const HINTS: &[Hint] = &[
    ("no-diagonals", "you count only the squares above, below, left and right. Diagonal squares are neighbours too."),
    ("wraps-edges", "you count a neighbour on the opposite edge. Nothing lies beyond an edge."),
    (
        "negative-index",
        "the top row and the left column see the opposite edge. Index -1 is the last element in Python, not an error.",
    ),
    (
        "skips-border",
        "the squares in the outer rows and columns are left out. They have fewer neighbours, but they count.",
    ),
    ("skips-first-row", "the first row and the first column are never counted as neighbours. Index 0 is on the board."),
    (
        "square-only",
        "the result is wrong, though every square board is right. The numbers of rows and of columns can differ.",
    ),
    ("zero-for-dot", "you print 0 where a square has no mine around it. The handout asks for another character there."),
    ("skips-last-row", "the last row or the last column is never counted as a neighbour. Is a bound one too small?"),
];
