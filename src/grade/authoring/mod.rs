//! Help for the teacher who sets an assignment: settings worked out from a solution, and cases that are missing.

pub mod audit;
pub mod infer;
pub mod suggest;
