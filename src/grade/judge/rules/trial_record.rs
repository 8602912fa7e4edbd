//! Adds up the judged runs of one trial.

use std::collections::BTreeMap;

use super::conversation::Conversation;
use super::judged_run::JudgedRun;
use crate::grade::judge::finding::Finding;
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::model::outcome::{Outcome, Place};
use crate::grade::model::results::Verdict;
use crate::grade::model::rules::{Breach, Observations, Rule, Trial};
use crate::grade::model::visible;

/// The share of readable runs that must raise a suspicion, since a right program raises one now and then.
const SUSPECT_SHARE: f64 = 0.9;
/// How many runs it then takes to make the suspicion sure.
const RUNS_TO_BE_SURE: usize = 20;

/// The first run of each kind, which is the one that is shown.
#[derive(Default)]
struct FirstRuns {
    any: Option<RecordedRun>,
    failed: Option<Finding>,
    breaking_a_rule: Option<Finding>,
    unreadable: Option<Finding>,
    suspect: Option<Finding>,
}

/// How often a rule was seen to be kept, and how often a run failed before it had kept the rule.
#[derive(Clone, Copy, Default)]
pub struct RuleCount {
    pub kept: usize,
    pub missed: usize,
}

/// What the runs of one trial show.
#[derive(Default)]
pub struct TrialRecord {
    pub runs: usize,
    /// Runs that crashed, passed a limit, or gave no answer at all.
    pub failed: usize,
    /// Those of them that had kept every rule.
    pub failed_at_the_end: usize,
    pub unreadable: usize,
    pub breaches: Vec<Breach>,
    suspects: Vec<Breach>,
    pub rule_counts: BTreeMap<&'static str, RuleCount>,
    first: FirstRuns,
    /// One run that was read, to show when only the randomness is at fault.
    pub sample: Option<Finding>,
    /// Whether every run played the same game.
    pub is_always_the_same: bool,
    /// Whether some run has come to the game's rare branch, or the game has none.
    pub has_seen_rare_branch: bool,
    /// Why the trial was not run, if it was not.
    skipped_because: Option<String>,
}

/// A run of a trial, to be shown if it is the first of its kind.
struct Example<'r> {
    trial: &'r Trial,
    conversation: &'r Conversation,
}

impl Example<'_> {
    fn keep_if_first(&self, first: &mut Option<Finding>, outcome: Outcome, place: Option<Place>) {
        if first.is_none() {
            *first = Some(Finding {
                evidence: Some(self.conversation.evidence(self.trial, place)),
                run: Some(self.conversation.recorded()),
                ..Finding::of(outcome.reworded(|message| visible::line(message, 500)))
            });
        }
    }
}

/// Forgets the breaches of rules that the teacher has turned off.
fn keep_to_the_rubric(observations: &mut Observations, rubric: &[Rule], trial: &Trial) {
    let is_on = |breach: &Breach| rubric.iter().any(|rule| rule.id == breach.rule);
    if !observations.is_void {
        observations.breaches.retain(is_on);
    }
    observations.suspect.take_if(|suspect| !is_on(suspect));
    // A fault in a rule that this trial does not test would otherwise cost nothing here.
    observations.is_void |= observations.breaches.iter().any(|breach| !trial.rules.contains(&breach.rule));
}

impl TrialRecord {
    pub fn skipped(reason: String) -> Self {
        Self { skipped_because: Some(reason), has_seen_rare_branch: true, ..Self::default() }
    }

    /// Adds one run. It gives back what the run showed, if that was a whole answer.
    pub fn add(
        &mut self,
        trial: &Trial,
        rubric: &[Rule],
        conversation: &Conversation,
        judged: JudgedRun,
    ) -> Option<Observations> {
        self.runs += 1;
        self.first.any.get_or_insert_with(|| conversation.recorded());
        let example = Example { trial, conversation };
        let mut observations = judged.observations;
        if let Some(observations) = &mut observations {
            keep_to_the_rubric(observations, rubric, trial);
        }
        match judged.completion {
            Outcome::Right => return self.add_completed_run(&example, observations?),
            failure @ Outcome::Wrong(_) => {
                example.keep_if_first(&mut self.first.failed, failure, None);
                self.count_failed_run(trial, observations.as_ref());
            }
            question @ Outcome::Ask(_) => {
                example.keep_if_first(&mut self.first.unreadable, question, None);
                self.unreadable += 1;
            }
        }
        None
    }

    fn add_completed_run(&mut self, example: &Example<'_>, observations: Observations) -> Option<Observations> {
        if let Some(breach) = observations.breaches.first() {
            example.keep_if_first(
                &mut self.first.breaking_a_rule,
                Outcome::wrong_answer(&breach.message),
                breach.place,
            );
        }
        if let Some(suspect) = &observations.suspect {
            example.keep_if_first(&mut self.first.suspect, Outcome::wrong_answer(&suspect.message), suspect.place);
            self.suspects.push(suspect.clone());
        }
        if example.trial.sampled {
            example.keep_if_first(&mut self.sample, Outcome::Right, None);
        }
        self.breaches.extend(observations.breaches.iter().cloned());
        if observations.is_void {
            self.count_failed_run(example.trial, Some(&observations));
            return None;
        }
        for rule in &example.trial.rules {
            self.rule_counts.entry(rule).or_default().kept += usize::from(observations.shows_kept(rule));
        }
        self.has_seen_rare_branch |= !observations.wants_more;
        Some(observations)
    }

    fn count_failed_run(&mut self, trial: &Trial, observations: Option<&Observations>) {
        let mut has_kept_all = true;
        for rule in &trial.rules {
            let count = self.rule_counts.entry(rule).or_default();
            if observations.is_some_and(|observations| observations.shows_kept(rule)) {
                count.kept += 1;
            } else {
                count.missed += 1;
                has_kept_all = false;
            }
        }
        self.failed += 1;
        self.failed_at_the_end += usize::from(has_kept_all);
    }

    /// How many runs gave no whole answer that could be read.
    pub fn incomplete(&self) -> usize {
        self.failed + self.unreadable
    }

    pub fn breaks(&self, rule: &str) -> bool {
        self.breaches.iter().any(|breach| breach.rule == rule)
    }

    /// Whether the first run that failed did so at a limit on time, output or memory.
    pub fn has_passed_a_limit(&self) -> bool {
        let verdict = self.first.failed.as_ref().map(Finding::verdict);
        matches!(verdict, Some(Verdict::TimeLimit | Verdict::OutputLimit | Verdict::MemoryLimit))
    }

    /// Whether nearly every readable run raises a suspicion.
    fn is_suspect(&self) -> bool {
        let readable = self.runs.saturating_sub(self.incomplete());
        !self.suspects.is_empty() && self.suspects.len() as f64 >= SUSPECT_SHARE * readable as f64
    }

    /// Turns what the runs only suspected into breaches, if enough of them agree. Call it after the last run.
    pub fn settle_suspicions(&mut self) {
        if self.is_suspect() && self.suspects.len() >= RUNS_TO_BE_SURE {
            self.breaches.append(&mut self.suspects);
            self.first.breaking_a_rule = self.first.breaking_a_rule.take().or(self.first.suspect.take());
        }
    }

    /// The finding of the run that stands for the trial. Its points are not yet worked out.
    pub fn leading_finding(&self) -> Finding {
        if let Some(reason) = &self.skipped_because {
            return Finding::wrong(Verdict::Skipped, reason);
        }
        let first = &self.first;
        // A few unreadable runs do not cast doubt on a fault that other runs show plainly.
        let is_mostly_unreadable = 2 * self.unreadable > self.runs;
        let plain_fault =
            if is_mostly_unreadable { None } else { first.failed.as_ref().or(first.breaking_a_rule.as_ref()) };
        if let Some(finding) = plain_fault.or(first.unreadable.as_ref()) {
            return finding.clone();
        }
        match &first.suspect {
            Some(suspect) if self.is_suspect() => {
                let text = format!("too few runs to be sure, but it seems that {}", suspect.message());
                Finding { outcome: Outcome::unclear(text), ..suspect.clone() }
            }
            _ => Finding { run: first.any.clone(), ..Finding::right() },
        }
    }
}
