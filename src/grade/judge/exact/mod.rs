//! The exact judge: each output is compared with its answer.

pub mod compare;
mod groups;
mod judge;
pub mod kattis;
mod prompts;

pub use self::groups::{Group, Part, Rejection};
pub use self::judge::{ExactJudge, Refusal, RefusalJudge, evidence};
pub use self::prompts::{PromptExtent, Prompts};
