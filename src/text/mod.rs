//! The one input layer: bytes become [`Lines`], and lines become [`Numbers`] or a board's [`Rows`].
//! It reads files as people really save them, and refuses, with the place, what it would have to guess.

mod cells;
mod error;
mod lines;
mod numbers;
mod rows;
mod source;

pub use cells::Alphabet;
pub use error::{Error, Result, excerpt, plural};
pub use lines::{Line, Lines, PREVIEW};
pub use numbers::{Commas, Number, Numbers, is_title, numbers_in};
pub use rows::{MAX_ROW, Rows, leading_number};
