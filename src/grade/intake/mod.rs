//! From a folder, an archive or a course site's download to students and their files.

pub mod archive;
pub mod class;
pub mod download_names;
pub mod files;
pub mod notebook;
pub mod uploads;

pub use self::class::{Class, Submission};
pub use super::syntax::Files;
