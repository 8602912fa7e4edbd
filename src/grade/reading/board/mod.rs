//! Finds the boards in an output, whatever their layout.
//!
//! No one layout is guessed. Every known layout is tried on the whole output, and the assignment checks each
//! [`Reading`] that comes of it. Its rules are far too tight for a false reading to pass by chance, so one reading that
//! passes is proof. A failure needs more: a reading that leaves nothing board-like unexplained.
//!
//! Each step gives every result that could be meant, and the next step tries them all:
//!
//! 1. `pieces` parts each line into prose and marks.
//! 2. `labels` takes away the numbers of rows and columns.
//! 3. `cells` splits the marks into cells, and `blocks` gathers rows that follow one another.
//! 4. `arrangement` finds where boards of the right shape can lie in a block.
//! 5. `readings` picks one arrangement for each block.
//!
//! `search` runs the steps and weighs the results. `unknown_shape` does without the last two, and `named` reads boards
//! whose squares hold whole names.

mod arrangement;
mod blocks;
mod cells;
mod characters;
mod frame;
mod labels;
pub mod named;
mod pieces;
mod readings;
mod search;
mod stroke_cells;
mod unknown_shape;

pub use self::frame::{BLANK, Cell, Frame, Shape};
pub use self::readings::Reading;
pub use self::search::Search;
pub use self::unknown_shape::drawn_boards;
