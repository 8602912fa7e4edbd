//! The exact judge: each output is compared with its answer.

pub mod compare;
mod groups;
mod judge;
pub mod kattis;

pub use self::groups::Group;
pub use self::judge::{ExactJudge, Refusal, RefusalJudge, evidence};
