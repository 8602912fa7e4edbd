//! A teacher's own pytest, unittest or JUnit 5 file. Each test is a case.

pub mod listing;
mod suite_check;
mod test_file;

pub use self::listing::Framework;
pub use self::suite_check::Suite;
pub use self::test_file::TestFile;
