//! Looks for one or two small edits after which a wrong program is right, and tells the student where they are.

mod hint_text;
mod proof;
mod search;
mod unused_branch;

pub use self::search::HintFinder;
