//! What the tests, the benchmarks and the fuzzer need from inside the grader. None of it is promised to anyone else.

use crate::grade::grader::score;
use crate::grade::judge::finding::Item;
use crate::grade::judge::values::ValuesJudge;
use crate::grade::model::case::{Answer, Case};
use crate::grade::model::results::Graded;
use crate::grade::model::settings::Settings;
use crate::grade::spec::Config;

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

pub use crate::grade::judge::recorded::RecordedRun;

/// What the values judge makes of the `runs` of one program, one for each case. Nothing is run.
///
/// `config` is the text of an `assignment.toml`. Each case is its input, and the solution's transcript.
pub fn judge_values(
    config: &str,
    cases: &[(String, String)],
    runs: &[RecordedRun],
    answers: &[(String, bool)],
) -> Graded {
    let config = Config::of_text(config).unwrap_or_else(|error| panic!("{error:#}"));
    let cases: Vec<Case> = (cases.iter().enumerate())
        .map(|(number, (input, answer))| Case::new(number.to_string(), input, Answer::Text(answer.clone())))
        .collect();
    let items = Item::of_cases(&cases);
    let teacher = answers.iter().cloned().collect();
    let settings = Settings::default();
    let judge = ValuesJudge::new(cases, &[], config.io_options(), &config.value_settings(), teacher, &settings);
    score(&items, &judge.judge(runs), settings.points)
}
