//! What the tests, the benchmarks and the fuzzer need from inside the grader. None of it is promised to anyone else.

pub use crate::grade::explain::hints::hint;
pub use crate::grade::games::mistake::Prediction;
pub use crate::grade::games::{Game, maker, names};
pub use crate::grade::judge::fairness::{FALSE_ALARM, Series, Tally, square};
pub use crate::grade::marks::store::Store;
pub use crate::grade::model::confinement::Protection;
pub use crate::grade::model::rules::Draw;
pub use crate::grade::model::rules::{Ruling, Trial};
pub use crate::grade::reading::Screen;
pub use crate::grade::reading::transcript::{End, Role, Transcript, Turn};
pub use crate::grade::spec::Assignment;
