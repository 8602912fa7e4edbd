//! The rules of a counted minefield, in any symbols. `mkfield` shares them.

use std::collections::BTreeMap;

use super::counting::{self, ALSO_WRONG, RIGHT, WRONG};
use super::{Header, Sweep, random_field};
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::dialogue::{DialogueSpec, Fixed, Moves, Value};
use crate::grade::games::Game;
use crate::grade::games::inputs::{board_forms, single_trials};
use crate::grade::judge::rules::{PlainReferee, Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, Rule, Ruling, Trial};
use crate::grade::reading::transcript::Role;
use crate::grade::reading::{BLANK, Cell, Frame, Reading, Screen, Search, words};

/// The count that a cell shows. A 9 is a common way to write a mine.
pub fn count_in(cell: &Cell) -> Option<u32> {
    cell.number().filter(|&number| number != 9)
}

pub fn could_be_mine(cell: &Cell) -> bool {
    count_in(cell).is_none() && ![BLANK, ".", "-", "_", "·"].contains(&cell.text.as_str())
}

fn could_be_zero(cell: &Cell) -> bool {
    cell.number().map_or(!["*", "X", "x", "M", "B", "-1", "💣"].contains(&cell.text.as_str()), |number| number == 0)
}

pub fn is_field(frame: &Frame) -> bool {
    let symbols =
        frame.cells().filter(|(_, cell)| cell.number().is_none_or(|number| number > 20)).map(|(_, cell)| &cell.text);
    let symbols: std::collections::BTreeSet<_> = symbols.collect();
    // A symbol that holds a digit is two cells run together.
    symbols.len() <= 3 && symbols.iter().all(|symbol| *symbol == "-1" || !symbol.contains(|c: char| c.is_ascii_digit()))
}

/// The text that most of `cells` have.
pub fn commonest<'f>(cells: impl Iterator<Item = &'f Cell>) -> Option<&'f str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    cells.for_each(|cell| *counts.entry(&cell.text).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(text, _)| text)
}

pub fn shown(cell: &Cell) -> &str {
    if cell.is_blank() { "a blank" } else { &cell.text }
}

/// Checks `frame` against the mines of `field`, which has its shape.
pub fn check_counts(frame: &Frame, field: &Board) -> Observations {
    let is_mine = |(row, col): (usize, usize)| field.get(row, col);
    let mine = commonest(frame.cells().filter(|&(at, cell)| is_mine(at) && could_be_mine(cell)).map(|(_, cell)| cell));
    let is_zero = |&(at, cell): &(_, &Cell)| {
        !is_mine(at)
            && counting::count(field, RIGHT, at) == 0
            && could_be_zero(cell)
            && Some(cell.text.as_str()) != mine
    };
    let zero = commonest(frame.cells().filter(is_zero).map(|(_, cell)| cell));
    let mut finding = Observations::default();
    for (at @ (row, col), cell) in frame.cells() {
        let (text, count) = (Some(cell.text.as_str()), counting::count(field, RIGHT, at));
        let (rule, wanted) = match is_mine(at) {
            true if text != mine => ("mines", "a mine".to_owned()),
            false if text == mine => ("mines", format!("the count {count}")),
            false if if count == 0 { text != zero } else { cell.number() != Some(count) } => {
                ("counts", format!("the count {count}"))
            }
            _ => continue,
        };
        finding.distance += 1;
        let message = format!("row {}, column {}: expected {wanted}, got {}", row + 1, col + 1, shown(cell));
        finding.fail(rule, message).place.get_or_insert(cell.place);
    }
    for (id, sees) in WRONG
        .into_iter()
        .chain(ALSO_WRONG)
        .filter(|_| finding.holds("mines") && !finding.holds("counts"))
        .collect::<Vec<_>>()
    {
        let fits = frame
            .cells()
            .all(|(at, cell)| is_mine(at) || cell.number().unwrap_or(0) == counting::count(field, sees, at));
        finding.fail("counts", "").blame(fits, id);
    }
    finding
}

/// Judges the last counted board. Boards with no counts are the input or a step on the way.
pub fn judge_answer(
    reading: &Reading,
    check: impl Fn(&Frame) -> Observations,
    is_draft: impl Fn(&Frame, &Frame) -> bool,
) -> Ruling {
    let is_counted = |frame: &&Frame| frame.cells().any(|(_, cell)| count_in(cell).is_some_and(|count| count > 0));
    let counted: Vec<&Frame> = reading.frames.iter().filter(is_counted).collect();
    let Some((answer, earlier)) = counted.split_last() else {
        let finding = reading.frames.iter().map(check).min_by_key(|finding| finding.distance).unwrap_or_default();
        let in_words = words::all_figures(&reading.prose.concat()).len() > 5;
        return if in_words && !finding.breaches.is_empty() {
            ask_teacher("the counts are not in a board that can be read")
        } else {
            Ok(finding)
        };
    };
    if answer.rows.len() == 1
        && !earlier.is_empty()
        && reading.prose[1..reading.frames.len()].iter().all(String::is_empty)
    {
        return Ok(Observations::void("size", format!("the board has {} rows, not 1", reading.frames.len())));
    }
    let finding = check(answer);
    if earlier
        .iter()
        .any(|frame| !is_draft(frame, answer) && check(frame).breaches.is_empty() != finding.breaches.is_empty())
    {
        return ask_teacher("it shows a right board and a wrong one, and either could be its answer");
    }
    Ok(finding)
}

fn script<'a>(sweep: &'a Sweep, trial: &Trial) -> Fixed<'a> {
    let field = sweep.field(&trial.input).unwrap_or_else(|_| Board::new(1, 1));
    let values = vec![
        Value::new(("rows", "number of rows|many rows|rows?|rows:|height"), field.rows(), sweep.header != Header::None),
        Value::new(("cols", "col|width"), field.cols(), sweep.header == Header::RowsCols),
    ];
    let spec = DialogueSpec {
        values,
        move_words: "row |line|board|field|grid|map",
        moves: Moves::List(sweep.last_line()),
        topic: "enter|input|type",
        ..DialogueSpec::default()
    };
    Fixed {
        moves: board_forms(&field.to_text('*', '.'), &[(sweep.mine, '.')]),
        is_enough: Box::new(move |seen| seen.count(Role::Move(field.rows() - 1)) > 0),
        spec,
    }
}

impl Rules for Sweep {
    fn rubric(&self) -> Vec<Rule> {
        vec![
            Rule::new("size", 10, "The board has the input's rows and columns."),
            Rule::new("mines", 10, "The mines are where they were."),
            Rule::new("counts", 80, "Every count is right."),
        ]
    }

    fn trials(&self, dice: &mut Dice, generated: usize) -> Vec<Trial> {
        // With a free choice of symbols, a board of one kind of square would show nothing.
        let is_mixed = |input: &str| self.field(input).is_ok() && input.contains(self.mine) && input.contains('.');
        let named = self.named().into_iter().filter(|(_, input)| is_mixed(input)).collect();
        single_trials(
            named,
            (0..generated).map(|_| self.write(&[random_field(dice, 3, 9)])),
            &["size", "mines", "counts"],
        )
    }

    fn check(&self, input: &str, screen: &Screen) -> Ruling {
        let Ok(field) = self.field(input) else { return ask_teacher("the input is not a board") };
        let (rows, cols) = (field.rows(), field.cols());
        // One column, printed as a list, lies on its side.
        let on_its_side = Board::from_fn(cols, rows, |row, col| field.get(col, row));
        let shapes = if cols == 1 { vec![(rows, cols), (cols, rows)] } else { vec![(rows, cols)] };
        let check =
            |frame: &Frame| check_counts(frame, if frame.shape() == (rows, cols) { &field } else { &on_its_side });
        let search = Search {
            shapes: &shapes,
            is_board: &is_field,
            check: &|reading| judge_answer(reading, check, |_, _| false),
            size_rule: "size",
        };
        search.run(screen).unwrap_or_else(|| ask_teacher(format!("no board of {rows} by {cols} was found")))
    }

    fn validate(&self, input: &str) -> crate::text::Result<()> {
        self.field(input).map(drop)
    }

    fn referee(&self, _samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(PlainReferee { rules: self, script })
    }
}
