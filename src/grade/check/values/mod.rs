//! Runs a program at a terminal on each of a teacher's cases, for the values judge.

mod recording;
pub mod solution;
mod typing;
mod values_check;

pub use self::values_check::ValuesCheck;
