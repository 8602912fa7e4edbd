//! The rules judge: a program keeps its own randomness and layout, and what it shows must obey the assignment.
//!
//! Each run is judged by itself, in `conversation` or `saved_output`. The judged runs of a trial are added up in a
//! `TrialRecord`, and `RulesJudge` turns the records of all the trials into findings.

mod blame;
mod conclusion;
mod conversation;
mod game_rules;
mod judged_run;
mod referee;
pub mod saved_output;
mod trial_record;

pub use self::conclusion::{Draws, RulesJudge};
pub use self::conversation::Conversation;
pub use self::game_rules::{PlainReferee, Rules};
pub use self::judged_run::JudgedRun;
pub use self::referee::{Referee, Sample};
pub use self::trial_record::TrialRecord;
