//! What can be graded. A built-in name, a teacher's folder or a Kattis package becomes an [`Assignment`], and each
//! of its exercises becomes a list of checks.

mod assignment;
mod build_options;
pub mod bundle;
pub mod case_export;
pub mod case_files;
mod checks;
mod config;
mod config_checks;
mod custom;
mod exercise;
mod handout;
mod identity;
mod kattis;
mod lab;
pub mod late;
mod lessons;
mod rubric;
pub mod saved_answers;
mod solution_runs;
pub mod student_copy;
pub mod templates;
pub mod time_zone;

pub use self::assignment::{Assignment, AssignmentSettings};
pub use self::config::Config;
pub use self::custom::CustomExercise;
pub use self::exercise::{Exercise, Source};
