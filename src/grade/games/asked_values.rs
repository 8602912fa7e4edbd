//! The values that a program may ask for before it starts its task.

use crate::grade::dialogue::Value;

/// A value's name, and the starts of the words that ask for it, parted by `|`.
pub type Asked = (&'static str, &'static str);

pub const ROWS: Asked = ("rows", "row|height|tall|line");
pub const COLS: Asked = ("cols", "col|width|wide");
pub const SIZE: Asked = ("size", "size|dimension|side|large|big");
pub const DENSITY: Asked = ("density", "densit|probab|chance|fraction");

/// For a program that goes on to read a board, where "row" and "line" would also match the prompts for its rows.
pub const ROWS_BEFORE_A_BOARD: Asked = ("rows", "number of rows|many rows|rows?|rows:|height");
pub const COLS_BEFORE_A_BOARD: Asked = ("cols", "col|width");

/// The `known` values with their texts. Those that `asks` names are due, and come first, in its order.
pub fn asked_values(asks: &[String], known: impl IntoIterator<Item = (Asked, String)>) -> Vec<Value> {
    let mut values = Vec::new();
    for (asked, text) in known {
        let is_due = asks.iter().any(|name| name == asked.0);
        values.push(Value::new(asked, text, is_due));
    }
    values.sort_by_key(|value| asks.iter().position(|name| name == value.name).unwrap_or(usize::MAX));
    values
}
