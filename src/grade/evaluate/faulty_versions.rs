//! The faulty versions of a solution that students' own tests must catch: the teacher's, or else planted bugs.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::trials::{Flow, Trials};
use crate::grade::build::Builder;
use crate::grade::check::Check;
use crate::grade::check::suite::{FaultyVersion, StudentTests};
use crate::grade::edits::{Candidate, planted_bugs};
use crate::grade::intake::{Files, Submission};
use crate::grade::model::results::Verdict;
use crate::grade::model::settings::Settings;
use crate::grade::spec::Exercise;
use crate::grade::syntax::apply;

/// This many bugs are planted, and at most this many of those that the teacher's tests catch are kept.
const MOST_PLANTED: usize = 64;
const MOST_KEPT: usize = 12;

/// The planted bugs that the teacher's own tests catch. Each line gets one before any gets two, so that tests which
/// never reach a line lose points. Among equals, each function takes its turn, the subtlest bug first.
fn caught_bugs(trials: &Trials<'_>) -> Vec<Candidate> {
    let mut bugs = planted_bugs(&trials.files, MOST_PLANTED);
    bugs.retain(|bug| bug.function.as_deref().is_some_and(|function| function != "main"));
    let mut caught = Vec::new();
    trials.try_each(&bugs.iter().map(Candidate::edits).collect::<Vec<_>>(), Duration::MAX, |number, context| {
        let verdicts: Vec<Verdict> = trials.screen(context)?.iter().map(|finding| finding.verdict()).collect();
        let is_a_plain_failure = |verdict: &Verdict| matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
        let failing: Vec<bool> = verdicts.iter().map(is_a_plain_failure).collect();
        let ends_in_time = verdicts
            .iter()
            .all(|verdict| is_a_plain_failure(verdict) || matches!(verdict, Verdict::Accepted | Verdict::Skipped));
        // Bugs that fail the same tests in the same function would count the same skill twice.
        let is_new = caught.iter().all(|(known, other): &(Vec<bool>, usize)| {
            *known != failing || bugs[*other].function != bugs[number].function
        });
        if failing.contains(&true) && ends_in_time && is_new {
            caught.push((failing, number));
        }
        Ok(Flow::GoOn)
    });
    caught.sort_by_key(|(failing, _)| failing.iter().filter(|fails| **fails).count());
    let mut count_by_line = BTreeMap::new();
    let mut count_by_function = BTreeMap::new();
    let mut ranked = Vec::new();
    for (_, number) in caught {
        let edit = &bugs[number].parts[0];
        let line = (edit.path(), edit.line_in(&trials.files.source[edit.path()]));
        let lines_turn = *count_by_line.entry(line).and_modify(|count| *count += 1).or_insert(0);
        let of_function = count_by_function.entry((&bugs[number].function, lines_turn));
        ranked.push((lines_turn, *of_function.and_modify(|count| *count += 1).or_insert(0), number));
    }
    ranked.sort_unstable();
    let mut kept: Vec<usize> = ranked.into_iter().take(MOST_KEPT).map(|(.., number)| number).collect();
    kept.sort_unstable();
    kept.into_iter().map(|number| bugs[number].clone()).collect()
}

/// The check of students' tests for `exercise`. The `teachers_checks` show which planted bugs can be caught.
pub fn student_tests_check<'a>(
    exercise: &Exercise,
    settings: &'a Settings,
    builder: &Builder<'_>,
    teachers_checks: &[&dyn Check],
) -> Result<StudentTests<'a>> {
    let solution =
        exercise.solution_files()?.context("student_tests needs a reference, on which the tests must pass")?;
    let mut faulty: Vec<Files> = Vec::new();
    for path in exercise.wrong_answer_paths() {
        faulty.push(Submission::at(&path, None)?.files()?);
    }
    if faulty.is_empty() {
        let stems = exercise.stems();
        let trials = Trials::start(builder, &stems, settings, teachers_checks.to_vec(), &solution, false)
            .map_err(|problem| anyhow!("the solution cannot be run: {}", problem.to_string().trim_end()))?;
        if let Some(failure) = trials.findings_before().find(|finding| !finding.is_right()) {
            bail!("nobody is graded, because the solution fails its own assignment: {}", failure.message());
        }
        faulty.extend(caught_bugs(&trials).iter().map(|bug| apply(&solution, &bug.edits())));
    }
    if faulty.is_empty() {
        bail!(
            "there is no faulty version for students' tests to catch. Put some in submissions/wrong_answer, or add calls \
             or a suite of your own, so that bugs can be planted"
        );
    }
    let faulty = faulty.into_iter().map(|files| FaultyVersion::new(files, &solution)).collect();
    Ok(StudentTests { solution, faulty, settings })
}
