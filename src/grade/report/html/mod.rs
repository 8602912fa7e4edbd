//! HTML: a page for the teacher, and one for each student. Each is one file that loads nothing.

mod board_rows;
mod class_page;
mod differences;
pub mod run_view;
mod student_page;
mod templates;

pub use self::class_page::write_class;
pub use self::student_page::{page_names, write_student};
pub use self::templates::{SIGNATURE, STYLE};
