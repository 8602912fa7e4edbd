//! From a folder, an archive or a course site's download to students and their files.

pub mod archive;
mod class;
mod download_names;
mod grouping;
mod loading;
mod notebook;
mod submission;
mod uploads;

pub use self::class::Class;
pub use self::submission::Submission;
pub use super::syntax::Files;
