//! A problem package in the Kattis format, legacy or 2023-07. What would change a verdict and is not understood is
//! an error.

mod groups;
mod package;
mod yaml_file;

pub use self::package::{FILE, Package, limits};
