//! Source code: a program's files, their syntax trees, and the one way to change them.

mod blanking;
mod edit;
mod files;
mod tree;

pub use self::blanking::{code_only, string_ranges};
pub use self::edit::{Edit, apply};
pub use self::files::Files;
pub use self::tree::{Function, Grammar, Syntax, ancestors, descendants, is_class, is_function, line_of, walk};
