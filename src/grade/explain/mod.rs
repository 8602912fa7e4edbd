//! Tells a student why a program fails. Nothing here changes a mark.

pub mod build_log;
pub mod diagnosis;
mod exact_diagnosis;
pub mod hints;
mod judged_case;
pub mod repair;
pub mod sanitize;
mod sanitizer_messages;
mod second_opinion;
mod shrink;
pub mod symptom;
