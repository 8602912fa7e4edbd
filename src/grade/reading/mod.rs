//! Reads free-form output as a teacher would: boards among prompts, and numbers in the words around them.
//!
//! | File | Job |
//! |---|---|
//! | `transcript` | What a program printed and what was typed, turn by turn |
//! | `escapes`, `screen` | Raw output as the lines that a person would have seen |
//! | `english` | The English that the grader knows |
//! | `token` | A line as words, numbers and marks |
//! | `words` | Numbers, found by the words that label them |
//! | `contrast` | Which numbers are wording and which are values, learnt from several runs |
//! | `words_or_cells`, `board/` | Boards, in any layout |

pub mod board;
pub mod contrast;
pub mod english;
pub mod escapes;
mod screen;
pub mod token;
pub mod transcript;
pub mod words;
pub mod words_or_cells;

pub use self::board::{BLANK, Cell, Frame, Reading, Search, drawn_boards, named};
pub use self::screen::Screen;
