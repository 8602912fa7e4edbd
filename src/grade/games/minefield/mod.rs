//! What `sweep` and `mkfield` share. This folder is no game.

pub mod counting;
pub mod field_check;
