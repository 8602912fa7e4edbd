//! What is known of each language, and what a program's source shows before it is built.

mod entry;
mod headers;
mod imports;
mod java_outline;
mod paths;
mod samples;
mod table;
pub mod unrunnable;
pub mod versions;

pub use self::entry::{choice, choose, count_programs, has_work, short_list, starts_a_program};
pub use self::headers::is_standard_header;
pub use self::imports::{in_use, is_imported, is_test_or_script, parts_of};
pub use self::java_outline::{JavaOutline, package_of};
pub use self::paths::{extension, file_name, folder_of, stem, without_upload_number};
pub use self::table::{JAVA_UTF_8, LANGUAGES, Language, LanguageId, is_wanted, named, of, of_tool};
