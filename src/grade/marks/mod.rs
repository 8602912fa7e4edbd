//! From the grader's scores to final marks, and the `--out` folder that keeps them.
//!
//! A teacher's marks, decisions and lessons are stored apart from the results, so a regrade never touches them.
//! Each change is first added to the journal, which takes the same time in a class of any size. `marks.json` holds
//! where the journal stood when the reports were last written, and whoever reads it replays the rest.

pub mod absence;
pub mod attempts;
mod changes;
pub mod copies;
pub mod disk;
mod final_mark;
mod journal;
pub mod lateness;
pub mod layout;
pub mod store;
pub mod student_names;
mod teacher_marks;

pub use self::changes::{DecisionChange, apply_changes};
pub use self::journal::{Change, Journal, Step};
pub use self::teacher_marks::Marks;
