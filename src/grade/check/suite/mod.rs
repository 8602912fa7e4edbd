//! A teacher's own pytest, unittest or JUnit 5 file. Each test is a case.
//!
//! The frameworks find and run the tests themselves. Python's do so once beforehand, with the solution or a stand-in for
//! it. Java cannot be compiled without a solution, so its source gives a first list, which JUnit checks on every run.

mod discovery;
pub mod outline;
mod student_tests;
mod suite_check;
mod test;
mod test_file;

pub use self::outline::Framework;
pub use self::student_tests::{FaultyVersion, StudentTests};
pub use self::suite_check::Suite;
pub use self::test::Solution;
pub use self::test_file::{STAND_IN, TestFile};
