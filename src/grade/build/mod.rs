//! From a submission's files to a program that can run: languages, toolchains, repairs and hosts.

pub mod arrays;
pub mod builder;
mod fallback;
pub mod host;
mod installed;
mod instrument;
pub mod language;
mod libraries;
pub mod options;
pub mod prebuilt;
mod program;
mod shell;
pub mod teachers_commands;
mod toolchain;

pub use self::builder::Builder;
pub use self::instrument::refilled;
pub use self::libraries::Libraries;
pub use self::options::{BuildOptions, folder_of, without_main};
pub use self::program::Program;
pub use self::teachers_commands::Commands;
pub use self::toolchain::Toolchain;
