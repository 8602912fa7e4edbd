//! The search for a repair. It tries the likeliest edits first, and then second edits after those that helped.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use regex::Regex;

use super::hint_text::hint_for;
use super::proof::{FurtherTests, has_no_failure};
use super::unused_branch::unused_branch;
use crate::grade::edits::{Candidate, Directness, RightPrograms, SmallEdit, possible_repairs};
use crate::grade::evaluate::{Flow, PreparedExercise, Trials};
use crate::grade::judge::finding::{Finding, Item};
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

/// What the searches for one exercise share.
pub struct HintFinder<'f> {
    prepared: &'f PreparedExercise<'f>,
    right_programs: RightPrograms,
    tests: FurtherTests<'f>,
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
        let right_programs = RightPrograms::new(solution.iter().chain(classmates));
        Ok(Self { prepared, right_programs, tests: FurtherTests::new(prepared, classmates)? })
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
            if passes && self.tests.is_repaired_by(trials, &candidate.edits()) {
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
            if other.directness() > found.directness()
                && has_no_failure(after)
                && self.tests.is_repaired_by(trials, &other.edits())
            {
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
            let enough = halves.into_iter().find(|half| self.tests.is_repaired_by(trials, &half.edits()));
            return Some(with_files(self.most_direct_repair(trials, enough.unwrap_or(found), first_round.untried)));
        }
        let helpful = &first_round.helpful[..first_round.helpful.len().min(MOST_HELPFUL_EDITS)];
        for (turn, (_, first)) in helpful.iter().enumerate() {
            let Ok(after_first) = trials.of_version(apply(&trials.files, &first.edits)) else { continue };
            let share = BOUND.saturating_sub(trials.spent()) / (helpful.len() - turn) as u32;
            if let Some(found) = self.round(&after_first, Some(first), trials.spent() + share).repair {
                let second = found.parts[0].placed_before(first);
                // To borrow code and then change it is to write new code, which could stand anywhere.
                if first.directness == Directness::Rewrites
                    && (second.path(), second.offset) == (first.path(), first.offset)
                {
                    continue;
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
        let is_only_a_slip = edits.iter().all(|edit| edit.directness == Directness::MendsASlip);
        let unused =
            if is_only_a_slip { None } else { unused_branch(&trials, &repaired, edits[0].path(), &self.tests) };
        Some(hint_for(&edits, unused, &files, &repaired))
    }
}
