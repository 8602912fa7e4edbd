//! Rules for the source itself: what it must use, and what it may not. They earn nothing, and cost when broken.

mod constructs;
mod demand;
mod name_nodes;
mod name_paths;
mod outside_names;
mod recursion;
mod scopes;
mod source_check;
mod student_names;
mod unused_main;

pub use self::demand::Demand;
pub use self::source_check::Source;
