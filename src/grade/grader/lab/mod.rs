//! Grades a lab. A student's files are matched to its exercises by name, and then by the cases that they pass.

mod by_cases;
mod by_name;
mod marking;
mod matching;
mod programs;

pub(super) use self::marking::{Lab, ask_about_exercises_of_earlier_attempts};
