//! The inputs of Minesweeper, and their answers.

use std::ops::RangeInclusive;

use super::settings::Sweep;
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::games::boards::simpler_boards;
use crate::grade::games::inputs::{NamedInput, one_a_line};
use crate::puzzle::mkfield::place;
use crate::puzzle::sweep::{ALPHABET, Header, annotate};
use crate::simd::Level;
use crate::text::{Error, Lines, Result, Rows};

/// A space parts the rows of each field.
const NAMED_FIELDS: [(&str, &str); 14] = [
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
const SEVERAL_FIELDS: [&str; 3] = ["*** *** ***", "*. ..", "...."];

/// The field whose rows are the words of `picture`.
fn field_from_picture(picture: &str) -> Board {
    let rows: Vec<&[u8]> = picture.split(' ').map(str::as_bytes).collect();
    Board::from_fn(rows.len(), rows[0].len(), |row, col| rows[row][col] == b'*')
}

/// A field with at least one mine and one empty square.
pub fn random_field(dice: &mut Dice, sides: RangeInclusive<usize>) -> Board {
    let choices = sides.end() + 1 - sides.start();
    let rows = sides.start() + dice.index(choices);
    let cols = sides.start() + dice.index(choices);
    let mines = 1 + dice.index(rows * cols * 2 / 5);
    place(rows, cols, mines, dice)
}

/// The input that holds `fields`.
pub fn write_input(game: &Sweep, fields: &[Board]) -> String {
    let mut input = String::new();
    for field in fields {
        match game.header {
            Header::None => {}
            Header::Rows => input += &format!("{}\n", field.rows()),
            Header::RowsCols => input += &format!("{} {}\n", field.rows(), field.cols()),
        }
        input += &field.to_text(game.mine, '.');
    }
    input + &one_a_line(game.last_line())
}

fn read_board(text: &str) -> Result<Board> {
    Rows::new(&mut Lines::new(text.as_bytes()), ALPHABET, Level::best())?.into_board()
}

fn read_fields(game: &Sweep, input: &str) -> Result<Vec<Board>> {
    let input = input.replace(game.mine, "*");
    if game.header == Header::None {
        return Ok(vec![read_board(&input)?]);
    }
    let mut lines = (1..).zip(input.lines()).filter(|(_, line)| !line.trim().is_empty());
    let mut fields = Vec::new();
    while let Some((line_number, header)) = lines.next() {
        let Some(rows) = header.split_whitespace().next().and_then(|rows| rows.parse().ok()) else {
            return Err(Error::on(line_number, "expected the size of a field"));
        };
        if rows == 0 {
            break;
        }
        let text = one_a_line(lines.by_ref().take(rows).map(|(_, line)| line));
        fields.push(read_board(&text)?);
    }
    if fields.is_empty() || fields.len() > 1 && !game.many {
        return Err(Error::new("expected one field"));
    }
    Ok(fields)
}

/// The field of an input that holds just one.
pub fn read_one_field(game: &Sweep, input: &str) -> Result<Board> {
    let mut fields = read_fields(game, input)?;
    if fields.len() != 1 {
        return Err(Error::new("expected one field"));
    }
    Ok(fields.remove(0))
}

pub fn named(game: &Sweep) -> Vec<NamedInput> {
    let mut cases = Vec::new();
    for (name, picture) in NAMED_FIELDS {
        cases.push((name, write_input(game, &[field_from_picture(picture)])));
    }
    cases.push(("largest", write_input(game, &[place(30, 30, 180, &mut Dice::new(1))])));
    if game.many {
        cases.push(("several-fields", write_input(game, &SEVERAL_FIELDS.map(field_from_picture))));
    }
    cases
}

pub fn generate(game: &Sweep, dice: &mut Dice) -> String {
    let count = if game.many { 1 + dice.index(3) } else { 1 };
    let fields: Vec<Board> = (0..count).map(|_| random_field(dice, 2..=12)).collect();
    write_input(game, &fields)
}

pub fn answer(game: &Sweep, input: &str) -> Result<String> {
    let mut answers = Vec::new();
    for (number, field) in (1..).zip(read_fields(game, input)?) {
        let heading = if game.many { format!("Field #{number}:\n") } else { String::new() };
        answers.push(heading + &annotate(&field, game.symbols()));
    }
    Ok(answers.join("\n"))
}

pub fn smaller(game: &Sweep, input: &str) -> Vec<String> {
    let fields = read_fields(game, input).unwrap_or_default();
    fields.iter().flat_map(simpler_boards).map(|field| write_input(game, &[field])).collect()
}
