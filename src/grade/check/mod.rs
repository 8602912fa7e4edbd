//! The ways to try a program, one file or folder each. A check runs the program and hands the runs to a judge. It
//! says what can earn points and what it found. It gives no mark, and knows no game.

pub mod calls;
mod cases;
mod context;
pub mod exact;
mod harness;
mod host;
pub mod interactor;
mod interface;
pub mod player;
pub mod recorder;
pub mod repeat;
pub mod rules;
mod runner;
mod screening;
pub mod source;
pub mod suite;
pub mod teachers_program;
pub mod values;

pub use self::context::{CheckContext, Stop, SubmissionInput};
pub use self::interface::Check;
pub use self::runner::ProgramRunner;
