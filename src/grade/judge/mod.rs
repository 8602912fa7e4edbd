//! The judges. Each is a pure function of recorded runs: it starts no process, so its tests are transcripts.

pub mod crash;
pub mod exact;
pub mod fairness;
pub mod finding;
pub mod recorded;
pub mod rules;
pub mod values;
pub mod written_files;
