//! Decides whether an output is right. Nothing here runs a program.

pub mod crash;
pub mod exact;
pub mod fairness;
pub mod reading;
pub mod rules;
