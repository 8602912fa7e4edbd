//! What is typed to a program of Life on the plane.

use super::cases::Request;
use super::settings::LifeInfinite;
use crate::board::Board;
use crate::grade::dialogue::{DialogueSpec, Fixed, Moves, Value};
use crate::grade::games::asked_values::{Asked, COLS_BEFORE_A_BOARD, ROWS_BEFORE_A_BOARD};
use crate::grade::games::boards::ways_to_type;
use crate::grade::model::rules::Trial;
use crate::grade::reading::transcript::row_count;

const GENERATIONS: Asked = ("generations", "generation|step|iteration|tick|turn");

pub fn script<'a>(_game: &'a LifeInfinite, trial: &Trial) -> Fixed<'a> {
    let Request { generations, start } =
        Request::read(&trial.input).unwrap_or_else(|_| Request { generations: 0, start: Board::new(1, 1) });
    let spec = DialogueSpec {
        values: vec![
            Value::new(GENERATIONS, generations, true),
            Value::new(ROWS_BEFORE_A_BOARD, start.rows(), false),
            Value::new(COLS_BEFORE_A_BOARD, start.cols(), false),
        ],
        move_words: "row |line|board|pattern|grid",
        moves: Moves::List(None),
        // A program may show each generation in a fixed window that is far larger than the pattern.
        most_lines: (generations + 4) * (250 + start.rows()),
        ..DialogueSpec::default()
    };
    Fixed {
        moves: ways_to_type(&start, &[('*', '.')]),
        is_enough: Box::new(move |transcript| {
            transcript.said().filter(|said| row_count(said) > 1).count() > generations
        }),
        ..Fixed::of(spec)
    }
}
