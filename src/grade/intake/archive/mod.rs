//! Lists the files in a folder or an archive, without trusting any name or size that it finds there. It
//! also writes zips.

mod clutter;
mod entry;
mod error;
mod file_names;
mod folder;
mod members;
mod open;
mod streamed;
mod writing;
mod zipped;

pub use self::entry::{Entry, Origin};
pub use self::error::{CLASS_ROOM, ROOM};
pub use self::file_names::{decode_names, is_zip, stem};
pub use self::folder::list_folder;
pub use self::open::list_archive;
pub use self::writing::{is_graders_zip, zipped};
