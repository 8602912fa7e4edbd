//! The search for a repair. It tries the likeliest edits first, and then second edits after those that helped.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use regex::Regex;

use super::hint_text::hint_for;
use crate::grade::check::CheckContext;
use crate::grade::edits::{Candidate, Directness, RightPrograms, SmallEdit, possible_repairs};
use crate::grade::evaluate::{Flow, NewTests, PreparedExercise, Trials, Variety};
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::model::outcome::Outcome;
use crate::grade::model::results::{Hint, Verdict};
use crate::grade::regex;
use crate::grade::syntax::{Files, apply};

/// What the builds and runs of one search may count for, and how much of that goes to first edits if one has helped.
const BOUND: Duration = Duration::from_secs(12);
const BOUND_OF_FIRST_EDITS: Duration = Duration::from_secs(6);
/// After a repair that may not lie at the fault, this much more is spent on looking for one that does.
const BOUND_FOR_A_BETTER_REPAIR: Duration = Duration::from_millis(1500);
/// No search tries more candidates than this in one round.
const MOST_CANDIDATES: usize = 1000;
/// A second edit is looked for after this many of the first edits that helped most.
const MOST_HELPFUL_EDITS: usize = 3;
/// A repair must also agree with the solution on this many further tests.
const FURTHER_TEST_COUNT: usize = 24;
/// This many right classmates show which of those tests are fair.
const MOST_WITNESSES: usize = 5;

/// What the searches for one exercise share.
pub struct HintFinder<'f> {
    prepared: &'f PreparedExercise<'f>,
    right_programs: RightPrograms,
    further: NewTests<'f>,
    /// For each further test, whether right programs agree on it.
    is_fair: Vec<bool>,
}

/// How much an edit has helped: the items that it has made right less those that it has made wrong, and then the items
/// that it has brought to an answer.
type Progress = (isize, usize);

fn progress(before: &[&Finding], after: &[Finding]) -> Progress {
    let (mut gained, mut answered) = (0, 0);
    for (old, new) in before.iter().zip(after).filter(|(_, new)| new.verdict() != Verdict::Skipped) {
        gained += isize::from(new.is_right()) - isize::from(old.is_right());
        let has_no_answer = |finding: &Finding| {
            !matches!(finding.verdict(), Verdict::Accepted | Verdict::WrongAnswer)
                || finding.mistake == Some("prints-not-returns")
        };
        answered += usize::from(has_no_answer(old) && !has_no_answer(new));
    }
    (gained, answered)
}

fn has_no_failure(screened: &[Finding]) -> bool {
    screened.iter().all(|finding| finding.is_right() || finding.verdict() == Verdict::Skipped)
}

/// Whether `edits` are few enough for a hint. Two added statements can go round a fault anywhere, so they say nothing of it.
fn is_small<'e>(edits: impl Iterator<Item = &'e SmallEdit> + Clone) -> bool {
    edits.clone().count() <= 2 && edits.filter(|edit| edit.is_an_addition()).count() <= 1
}

/// The lines that the messages of crashes name.
fn crashed_lines(trials: &Trials<'_>) -> BTreeSet<usize> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:line |\.java:|\.js:)([0-9]+)"));
    let crashes = trials.findings_before().filter(|finding| finding.verdict() == Verdict::RuntimeError);
    let texts =
        crashes.flat_map(|finding| finding.run.iter().map(|run| run.output.stderr.as_str()).chain([finding.message()]));
    texts.flat_map(|text| LINE.captures_iter(text)).filter_map(|found| found[1].parse().ok()).collect()
}

/// What one round of a search has found.
#[derive(Default)]
struct Round {
    repair: Option<Candidate>,
    /// The single edits that helped without being enough, the most helpful first.
    helpful: Vec<(Progress, SmallEdit)>,
    /// The candidates that come after the repair.
    untried: Vec<Candidate>,
}

impl<'f> HintFinder<'f> {
    /// `classmates` are programs that pass every case.
    pub fn new(prepared: &'f PreparedExercise<'f>, classmates: &[Files]) -> Result<Self> {
        let solution = prepared.exercise.solution_files()?;
        let has_generator = prepared.exercise.custom().is_none_or(|custom| custom.generator.is_some());
        let trials = if prepared.can_have_new_tests() && !has_generator { prepared.solution_trials()? } else { None };
        let further = match &trials {
            Some(trials) => prepared.varied_tests(trials, FURTHER_TEST_COUNT, Variety::Ordinary)?,
            None if has_generator => prepared.generated_tests(FURTHER_TEST_COUNT)?,
            None => NewTests::default(),
        };
        let mut failures = vec![0; further.tests.len()];
        let witnesses = if trials.is_some() { &classmates[..classmates.len().min(MOST_WITNESSES)] } else { &[] };
        for files in witnesses {
            let witness = prepared.trials(files, false);
            let faults = witness.and_then(|witness| witness.with_context(files, |context| further.faults(context)));
            for (count, fault) in failures.iter_mut().zip(faults.unwrap_or_default()) {
                *count += usize::from(fault.is_some());
            }
        }
        let is_fair = failures.into_iter().map(|count| 4 * count <= witnesses.len()).collect();
        Ok(Self { prepared, right_programs: RightPrograms::new(solution.iter().chain(classmates)), further, is_fair })
    }

    /// The outcomes of the further tests that are fair, for the program in `context`.
    fn fair_outcomes(&self, context: &mut CheckContext<'_>) -> Option<Vec<Outcome>> {
        let outcomes = self.further.outcomes(context).ok()?.into_iter().zip(&self.is_fair);
        Some(outcomes.filter(|(_, is_fair)| **is_fair).map(|(outcome, _)| outcome).collect())
    }

    /// Whether the program is right with `candidate` made: it passes every case, and fails no further test that is fair.
    /// It may raise a question on one of those only if it was not right there before.
    fn is_repaired_by(&self, trials: &Trials<'_>, candidate: &Candidate) -> bool {
        let is_a_failure =
            |outcome: &Outcome| matches!(outcome, Outcome::Wrong(fault) if fault.verdict != Verdict::Skipped);
        let is_a_question = |outcome: &Outcome| matches!(outcome, Outcome::Ask(_));
        let after = trials.with_context(&apply(&trials.files, &candidate.edits()), |context| {
            self.fair_outcomes(context).filter(|after| !after.iter().any(is_a_failure) && trials.passes(context))
        });
        let Some(after) = after else { return false };
        if !after.iter().any(is_a_question) {
            return true;
        }
        let before = trials.with_context(&trials.files, |context| self.fair_outcomes(context)).unwrap_or_default();
        !before.iter().zip(&after).any(|(before, after)| matches!(before, Outcome::Right) && is_a_question(after))
    }

    /// Tries candidates until one repairs the program or `bound` is spent. A `first` edit may have been made already.
    fn round(&self, trials: &Trials<'_>, first: Option<&SmallEdit>, bound: Duration) -> Round {
        let mut candidates = possible_repairs(&trials.files, &self.right_programs, &crashed_lines(trials));
        candidates.retain(|candidate| is_small(first.into_iter().chain(&candidate.parts)));
        candidates.truncate(MOST_CANDIDATES);
        let before: Vec<&Finding> = trials.findings_before().collect();
        let mut round = Round::default();
        trials.screen_each(&candidates.iter().map(Candidate::edits).collect::<Vec<_>>(), bound, |number, after| {
            let candidate = &candidates[number];
            let passes = has_no_failure(after);
            if passes && self.is_repaired_by(trials, candidate) {
                round.repair = Some(candidate.clone());
                round.untried = candidates[number + 1..].to_vec();
                return Flow::Stop;
            }
            let progress = progress(&before, after);
            if let [only] = &candidate.parts[..]
                && progress > (0, 0)
                && !passes
            {
                round.helpful.push((progress, only.clone()));
            }
            let leaves_room_for_second_edits =
                first.is_none() && !round.helpful.is_empty() && trials.spent() > BOUND_OF_FIRST_EDITS;
            if leaves_room_for_second_edits { Flow::Stop } else { Flow::GoOn }
        });
        round.helpful.sort_by_key(|(progress, _)| std::cmp::Reverse(*progress));
        round
    }

    /// The most direct repair among the one that was `found` and the `untried` candidates. Of two alike, the earlier stands.
    fn most_direct_repair(&self, trials: &Trials<'_>, mut found: Candidate, mut untried: Vec<Candidate>) -> Candidate {
        untried.retain(|candidate| candidate.directness() > found.directness());
        if untried.is_empty() {
            return found;
        }
        let versions: Vec<_> = untried.iter().map(Candidate::edits).collect();
        trials.screen_each(&versions, trials.spent() + BOUND_FOR_A_BETTER_REPAIR, |number, after| {
            let other = &untried[number];
            if other.directness() > found.directness() && has_no_failure(after) && self.is_repaired_by(trials, other) {
                found = other.clone();
            }
            if found.directness() == Directness::MendsASlip { Flow::Stop } else { Flow::GoOn }
        });
        found
    }

    /// The edits that repair the program of `trials`, with their offsets in it, and the program after them.
    fn repair(&self, trials: &Trials<'_>) -> Option<(Vec<SmallEdit>, Files)> {
        let first_round = self.round(trials, None, BOUND);
        let with_files = |found: Candidate| (found.parts.clone(), apply(&trials.files, &found.edits()));
        if let Some(found) = first_round.repair {
            // Of two edits that were borrowed together, one may be enough.
            let halves = found.parts.iter().filter(|_| found.parts.len() > 1).map(|part| found.with_only(part));
            let enough = halves.into_iter().find(|half| self.is_repaired_by(trials, half));
            return Some(with_files(self.most_direct_repair(trials, enough.unwrap_or(found), first_round.untried)));
        }
        let helpful = &first_round.helpful[..first_round.helpful.len().min(MOST_HELPFUL_EDITS)];
        for (turn, (_, first)) in helpful.iter().enumerate() {
            let Ok(after_first) = trials.after(&first.edits) else { continue };
            let share = BOUND.saturating_sub(trials.spent()) / (helpful.len() - turn) as u32;
            if let Some(found) = self.round(&after_first, Some(first), trials.spent() + share).repair {
                let mut second = found.parts[0].clone();
                if second.path() == first.path() {
                    second.offset = first.earlier_offset(second.offset);
                    // To borrow code and then change it is to write new code, which could stand anywhere.
                    if first.directness == Directness::Rewrites && second.offset == first.offset {
                        continue;
                    }
                }
                return Some((vec![first.clone(), second], apply(&after_first.files, &found.edits())));
            }
        }
        None
    }

    /// The hint for the wrong program in `files`, if a repair is found. It `runs_too_long` if it fails by a time limit.
    pub fn hint(&self, files: &Files, runs_too_long: bool) -> Option<Hint> {
        let files = self.prepared.builder.build_options.students_files(files);
        let trials = self.prepared.trials(&files, runs_too_long).ok()?;
        // A program that only breaks a rule of the source has been told which.
        let items = self.prepared.items();
        let is_a_failed_test = |(item, finding): (&Item, &Finding)| !finding.is_right() && item.earns_points();
        if !items.iter().zip(trials.findings_before()).any(is_a_failed_test) {
            return None;
        }
        let (edits, repaired) = self.repair(&trials)?;
        Some(hint_for(&edits, &files, &repaired))
    }
}
