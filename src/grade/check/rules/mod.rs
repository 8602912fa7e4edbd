//! Plays the trials of the rules judge with a program.

pub mod blame;
pub mod series;
pub mod session;
pub mod sitting;
pub mod trials;

pub use self::session::{IoOptions, Session};
pub use self::trials::Trials;
