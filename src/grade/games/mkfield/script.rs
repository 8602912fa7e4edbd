//! What is typed to a program that makes a minefield.

use super::cases::Request;
use super::settings::{MINES, Mkfield};
use crate::grade::dialogue::{DialogueSpec, Fixed, Value};
use crate::grade::games::asked_values::{COLS, DENSITY, ROWS, SIZE, asked_values};
use crate::grade::model::rules::Trial;

/// The values that the handout asks for, for a field of the request's size with so many `mines`.
fn due_values(game: &Mkfield, request: &Request, mines: usize) -> Vec<Value> {
    let mut known = vec![
        (ROWS, request.rows.to_string()),
        (COLS, request.cols.to_string()),
        (SIZE, request.rows.to_string()),
        (MINES, mines.to_string()),
    ];
    if let Some(chance) = game.mine_chance() {
        known.push((DENSITY, chance.to_string()));
    }
    let mut values = asked_values(&game.asks(), known);
    values.retain(|value| value.is_due);
    values
}

pub fn script<'a>(game: &'a Mkfield, trial: &Trial) -> Fixed<'a> {
    let Ok(request) = Request::read(&trial.input) else { return Fixed::of(DialogueSpec::default()) };
    let mut values = due_values(game, &request, request.mines);
    // After a refusal it may ask again, for the mines or for everything.
    if let Some(&second_mines) = request.rest.first() {
        values.extend(due_values(game, &request, second_mines as usize));
    }
    Fixed::of(DialogueSpec { values, topic: "custom", ..DialogueSpec::default() })
}
