//! A teacher's program that plays against the submission, a line of JSON a turn.

mod doubt;
mod draws;
mod opponent;
mod player_check;

pub use self::player_check::PlayerCheck;
