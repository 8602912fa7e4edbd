//! From a folder, an archive or a course site's download to students and their files.

pub mod archive;
mod attempts;
mod blackboard;
mod class;
mod d2l;
mod download_names;
mod grouping;
pub mod lab_names;
mod loading;
mod notebook;
mod submission;
mod teams;
mod unknown_layout;
mod uploads;

pub use self::attempts::latest_with_earlier;
pub use self::class::{Class, ClassOptions};
pub use self::loading::Wanted;
pub use self::submission::Submission;
pub use super::syntax::Files;
