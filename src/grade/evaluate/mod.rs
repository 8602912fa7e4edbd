//! The one way to find out how some source does on some cases. Marking, diagnosis, the sanitizers, `suggest` and the
//! search for hints all call [`evaluate`].

mod evaluation;
mod faulty_versions;
mod new_tests;
mod prepared;
mod trials;

pub use self::evaluation::{CheckResult, evaluate, evaluate_one};
pub use self::new_tests::{NewTest, NewTests, Test, Variety};
pub use self::prepared::PreparedExercise;
pub use self::trials::{Flow, Trials};
