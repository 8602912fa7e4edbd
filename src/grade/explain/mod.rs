//! Tells a student what to fix, by trying the program further. No mark depends on it.

pub mod diagnosis;
pub mod hints;
pub mod sanitize;
pub mod second_opinion;
pub mod shrink;
pub mod symptom;
