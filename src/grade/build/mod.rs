//! From a submission's files to a program that can run: languages, toolchains, repairs and hosts.

pub mod arrays;
mod builder;
mod by_commands;
mod commands;
mod data_files;
mod disk;
pub mod host;
mod input_hook;
mod instrument;
pub mod language;
mod libraries;
mod options;
mod other_versions;
mod prebuilt;
mod program;
mod recipe;
mod submission;
mod toolchain;
mod trial;
mod version_choice;

pub use self::builder::Builder;
pub use self::commands::Commands;
pub use self::instrument::refilled;
pub use self::libraries::Libraries;
pub use self::options::{BuildOptions, main_renaming_edits};
pub use self::program::Program;
pub use self::recipe::Repaired;
pub use self::trial::{SharedBuilds, Trial, TrialLimits};
