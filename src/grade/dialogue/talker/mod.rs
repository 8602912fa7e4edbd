//! Holds one conversation. `tactics` picks the kind of reply to each prompt, `replies` turns that into a line, and
//! `conclusion` says afterwards how it went.

mod conclusion;
mod replies;
mod state;
mod summary;
mod tactics;

pub use self::state::Talker;
pub use self::summary::{DialogueProblem, DialogueSummary};
