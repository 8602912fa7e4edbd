//! Finds the counted board in an output, and checks it against the input's mines.

use crate::board::Board;
use crate::grade::games::boards::transposed;
use crate::grade::games::minefield::field_check::{check_counts, check_last_field, is_field};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, Ruling};
use crate::grade::reading::{Frame, Screen, Search};

fn check_either_way_up(frame: &Frame, field: &Board) -> Observations {
    if frame.shape() == (field.rows(), field.cols()) {
        check_counts(frame, field)
    } else {
        check_counts(frame, &transposed(field))
    }
}

pub fn check_output(field: &Board, screen: &Screen) -> Ruling {
    let rows = field.rows();
    let cols = field.cols();
    let mut shapes = vec![(rows, cols)];
    if cols == 1 {
        // One column, printed as a list, lies on its side.
        shapes.push((cols, rows));
    }
    let search = Search {
        shapes: &shapes,
        is_board: &is_field,
        check: &|reading| check_last_field(reading, |frame| check_either_way_up(frame, field), |_, _| false),
        size_rule: "size",
    };
    search.run(screen).unwrap_or_else(|| ask_teacher(format!("no board of {rows} by {cols} was found")))
}
