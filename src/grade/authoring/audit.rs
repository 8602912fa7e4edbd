//! Plants small bugs in a solution, to find those that would get full marks.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, bail};
use rayon::prelude::*;
use regex::Regex;

use super::suggest::{Suggestion, check_not_interrupted, fewest};
use crate::grade::check::CheckContext;
use crate::grade::edits::{Candidate, planted_bugs};
use crate::grade::evaluate::{Flow, NewTest, PreparedExercise, Trials, Variety};
use crate::grade::judge::exact::PromptExtent;
use crate::grade::judge::finding::Finding;
use crate::grade::model::outcome::{Outcome, QuestionKind};
use crate::grade::model::problem::Problem;
use crate::grade::model::visible;
use crate::grade::regex;
use crate::grade::syntax::apply;

/// The most bugs that are planted, and what their first runs may count for in all.
const MOST_BUGS: usize = 192;
const BOUND_OF_FIRST_RUNS: Duration = Duration::from_secs(8);
/// The most bugs that are tried on new tests.
const MOST_UNCAUGHT: usize = 40;
/// One thread takes this many bugs at a time. It does not depend on the number of threads, so neither does the result.
const BUGS_IN_A_TASK: usize = 32;
const UNCAUGHT_IN_A_TASK: usize = 10;

pub struct Audit {
    /// How many bugs were planted, and how many of them pass every case.
    pub planted: usize,
    pub uncaught: usize,
    /// How many new tests those were tried on.
    pub tried: usize,
    /// The fewest new tests that expose all the bugs which any does.
    pub suggestions: Vec<Suggestion>,
    /// Further tests of kinds that no case has.
    pub of_new_kinds: Vec<NewTest>,
    /// The bugs that change an answer and are accepted all the same, each with a case on which that happens.
    pub accepted: Vec<(String, String)>,
}

/// Such as `line 2: year % 100 != 0  ->  True`.
fn describe(bug: &Candidate, solution: &Trials<'_>) -> String {
    let edit = &bug.parts[0];
    let line = edit.line_in(&solution.files.source[edit.path()]);
    let file = if solution.files.source.len() > 1 { format!(" of {}", edit.path()) } else { String::new() };
    format!("line {line}{file}: {}  ->  {}", visible::line(&edit.before, 100), visible::line(&edit.after, 100))
}

/// The words and numbers that a run has printed, prompts aside.
fn answer_of(finding: &Finding) -> Vec<String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(r"-?[0-9]+(?:\.[0-9]+)?|\pL+"));
    let transcript = finding.run.as_ref().and_then(|run| run.transcript.as_ref());
    let printed = transcript.map(|transcript| PromptExtent::EvidentPrompt.rest_of(transcript)).unwrap_or_default();
    TOKEN.find_iter(&printed).map(|token| token.as_str().to_lowercase()).collect()
}

/// Whether two tokens say the same. A number may have more or fewer decimals.
fn say_the_same(one: &str, other: &str) -> bool {
    let (Ok(first), Ok(second)) = (one.parse::<f64>(), other.parse::<f64>()) else { return one == other };
    let decimals = [one, other].map(|text| text.split_once('.').map_or(0, |(_, digits)| digits.len()));
    (first - second).abs() <= 0.51 * 0.1_f64.powi(decimals[0].min(decimals[1]).min(9) as i32)
}

/// Whether an edited solution has put another word or number in the place of one of its own. To say more or less around
/// the same values is a matter of wording.
fn has_another_answer(before: &Finding, after: &Finding) -> bool {
    let (mut wanted, mut shown) = (answer_of(before), answer_of(after));
    let is_as_long = wanted.len() == shown.len();
    wanted.retain(|token| match shown.iter().position(|other| say_the_same(token, other)) {
        Some(position) => {
            shown.remove(position);
            false
        }
        None => true,
    });
    is_as_long && !wanted.is_empty()
}

/// How `outcome` exposes a planted bug, if it does. The bug has the solution's wording, so a question about its output
/// shows another answer too.
fn exposure_in(outcome: &Outcome) -> Option<String> {
    match outcome {
        Outcome::Ask(question) if question.kind == QuestionKind::UnclearOutput => Some(question.text.clone()),
        _ => outcome.failure().map(|fault| fault.message.clone()),
    }
}

/// Calls `try_bug` on each of `bugs`, several at a time, and collects what it gives with their numbers.
fn try_all<T: Send>(
    solution: &Trials<'_>,
    bugs: &[Candidate],
    task_size: usize,
    try_bug: impl Fn(&mut CheckContext<'_>) -> Result<Option<T>, Problem> + Sync,
) -> Vec<(usize, T)> {
    let tasks = bugs.par_chunks(task_size).enumerate().flat_map_iter(|(task, some)| {
        let mut found = Vec::new();
        solution.try_each(&some.iter().map(Candidate::edits).collect::<Vec<_>>(), Duration::MAX, |place, context| {
            found.extend(try_bug(context)?.map(|outcome| (task * task_size + place, outcome)));
            Ok(Flow::GoOn)
        });
        found.sort_by_key(|(number, _)| *number);
        found
    });
    tasks.collect()
}

impl PreparedExercise<'_> {
    /// Plants bugs in the solution, and tries those that pass on `tries` new tests. `progress` is told how many bugs are
    /// still to be tried, or that one has been.
    pub fn audit(&self, tries: usize, jobs: usize, progress: &(dyn Fn(Progress) + Sync)) -> Result<Audit> {
        let Some(solution) = self.solution_trials()? else { bail!("there is no solution in which to plant bugs") };
        if let Some(failure) = solution.findings_before().find(|finding| !finding.is_right()) {
            bail!("the solution fails its own assignment: {}", failure.message());
        }
        let solution = solution.in_hosts();
        let affordable = (BOUND_OF_FIRST_RUNS.as_millis() / solution.run_cost().as_millis()) as usize;
        let bugs = planted_bugs(&solution.files, affordable.clamp(BUGS_IN_A_TASK, MOST_BUGS));
        progress(Progress::Planned(bugs.len()));
        let items = self.items();
        let screen = |context: &mut CheckContext<'_>| {
            let findings = solution.screen(context)?;
            progress(Progress::Tried);
            let mut pairs = solution.findings_before().zip(&findings);
            let changed = pairs.clone().position(|(before, after)| has_another_answer(before, after));
            // To say more or less around the same values is no bug, and no input would expose it.
            let is_reworded =
                changed.is_none() && pairs.any(|(before, after)| answer_of(before).len() != answer_of(after).len());
            Ok((findings.iter().all(Finding::is_right) && !is_reworded).then_some(changed))
        };
        let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?;
        let (passing, new_tests) = threads.join(
            || try_all(&solution, &bugs, BUGS_IN_A_TASK, screen),
            || self.varied_tests(&solution, tries, Variety::Any),
        );
        let new_tests = new_tests?;

        let gets_full_marks = |bug: &Candidate| {
            solution.with_context(&apply(&solution.files, &bug.edits()), |context| solution.passes(context))
        };
        let mut accepted = Vec::new();
        let mut uncaught = Vec::new();
        for (number, changed) in &passing {
            let bug = &bugs[*number];
            match changed {
                Some(item) if gets_full_marks(bug) => {
                    accepted.push((describe(bug, &solution), items[*item].name.clone()))
                }
                Some(_) => {}
                None => uncaught.push(bug.clone()),
            }
        }
        uncaught.truncate(MOST_UNCAUGHT);
        progress(Progress::Planned(uncaught.len()));
        let expose = |context: &mut CheckContext<'_>| {
            let outcomes = new_tests.outcomes(context)?;
            progress(Progress::Tried);
            Ok(Some(outcomes.iter().map(exposure_in).collect::<Vec<_>>()))
        };
        let exposed = threads.install(|| try_all(&solution, &uncaught, UNCAUGHT_IN_A_TASK, expose));
        check_not_interrupted()?;
        let faults: Vec<_> =
            exposed.into_iter().map(|(number, faults)| (describe(&uncaught[number], &solution), faults)).collect();
        let suggestions = fewest(Suggestion::for_each(&new_tests, &faults), |suggestion| suggestion.test.is_ordinary);
        let mut kinds: BTreeSet<String> =
            suggestions.iter().flat_map(|suggestion| suggestion.test.new_kinds.clone()).collect();
        let mut of_new_kinds = new_tests.tests.clone();
        of_new_kinds.retain_mut(|test| {
            test.new_kinds.retain(|kind| kinds.insert(kind.clone()));
            !test.new_kinds.is_empty()
        });
        Ok(Audit {
            of_new_kinds,
            planted: bugs.len(),
            uncaught: passing.len(),
            tried: new_tests.tests.len(),
            suggestions,
            accepted,
        })
    }
}

#[derive(Clone, Copy)]
pub enum Progress {
    /// This many more bugs are to be tried.
    Planned(usize),
    Tried,
}
