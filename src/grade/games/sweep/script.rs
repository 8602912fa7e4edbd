//! What is typed to a program of Minesweeper.

use super::cases::read_one_field;
use super::settings::Sweep;
use crate::board::Board;
use crate::grade::dialogue::{DialogueSpec, Fixed, Moves, Value};
use crate::grade::games::asked_values::{COLS_BEFORE_A_BOARD, ROWS_BEFORE_A_BOARD};
use crate::grade::games::boards::ways_to_type;
use crate::grade::model::rules::Trial;
use crate::grade::reading::transcript::Role;
use crate::puzzle::sweep::Header;

pub fn script<'a>(game: &'a Sweep, trial: &Trial) -> Fixed<'a> {
    let field = read_one_field(game, &trial.input).unwrap_or_else(|_| Board::new(1, 1));
    let spec = DialogueSpec {
        values: vec![
            Value::new(ROWS_BEFORE_A_BOARD, field.rows(), game.header != Header::None),
            Value::new(COLS_BEFORE_A_BOARD, field.cols(), game.header == Header::RowsCols),
        ],
        move_words: "row |line|board|field|grid|map",
        moves: Moves::List(game.last_line()),
        topic: "enter|input|type",
        ..DialogueSpec::default()
    };
    let last_row = Role::Move(field.rows() - 1);
    Fixed {
        moves: ways_to_type(&field, &[(game.mine, '.')]),
        is_enough: Box::new(move |transcript| transcript.count(last_row) > 0),
        ..Fixed::of(spec)
    }
}
