//! The judges. Each is a pure function of recorded runs: nothing here starts a program, or knows a game.

pub mod crash;
pub mod exact;
pub mod fairness;
pub mod rules;
pub mod written_files;
