//! Runs steps, which are calls or tests, in a harness of ours that loads the student's code.
//!
//! The harness reads a secret word and the steps to take. It reports on stdout, in lines that start with that word,
//! so nothing that a program merely prints is taken for a report. One process takes many steps. If it dies, the next
//! one starts at the step that was under way, which so has the limits to itself before it is blamed.

mod compiler_log;
mod run;
mod step;
mod subject;

pub use self::compiler_log::{CompilerFault, compiler_faults};
pub use self::run::{input_for, run};
pub use self::step::{SEPARATOR, Step, read_steps};
pub use self::subject::Subject;

/// The module that Python's harnesses share.
pub const PYTHON_LOADER: (&str, &str) = ("answerkey_loader.py", include_str!("answerkey_loader.py"));
