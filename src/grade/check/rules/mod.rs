//! Plays the trials of the rules judge with a program.

mod rules_check;
mod session;
mod trial_runner;

pub use self::rules_check::RulesCheck;
pub use self::session::Session;
