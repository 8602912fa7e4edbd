//! Runs one trial of the rules judge, as many times as it takes.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use super::Session;
use super::sitting::Sitting;
use crate::grade::check::{self, ProgramRunner};
use crate::grade::judge::fairness::Tally;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::model::rules::{Breach, Draw, Observations, Rule, Trial};
use crate::grade::model::visible;

/// The most runs spent waiting for a rare branch. A game of Mastermind that cannot be steered is won once in 108.
const MOST_RUNS: usize = 1500;
/// Once a submission's runs have taken this long, each trial makes only its first.
const MOST_TIME: Duration = Duration::from_secs(180);
/// The most seconds spent on a trial of a program that plays one game a second.
const MOST_SLOW_RUNS: usize = 60;
/// This many runs that all fail, or all repeat the first, show that more would too.
const ENOUGH_OF_THE_SAME: usize = 5;
/// One roll of the dice comes again by chance far more often than a whole game does, so this many draws must repeat.
const DRAWS_TO_BE_THE_SAME: usize = 16;
/// A program that came built and repeats itself this often may follow a clock that we cannot move.
const REPEATS_TO_SLOW_DOWN: usize = 2;

/// The first run of each kind.
#[derive(Default)]
pub struct Faults {
    pub failed: Option<check::Finding>,
    pub breaches: Option<check::Finding>,
    pub unreadable: Option<check::Finding>,
    pub suspect: Option<check::Finding>,
}

/// How often a rule was seen to be kept, and how often a run that failed never kept it.
#[derive(Clone, Copy, Default)]
pub struct Record {
    pub kept: usize,
    pub missed: usize,
}

/// What the runs of one trial show.
#[derive(Default)]
pub struct Series {
    pub runs: usize,
    /// Runs that crashed, passed a limit, or gave no answer at all.
    pub failed: usize,
    /// Those of them that had kept every rule.
    pub failed_at_the_end: usize,
    pub unreadable: usize,
    /// Every breach, with the number of its run.
    pub breaches: Vec<(usize, Breach)>,
    pub suspects: Vec<Breach>,
    pub records: BTreeMap<&'static str, Record>,
    pub first: Faults,
    /// One run that was read, to show when only the randomness is at fault.
    pub sample: Option<check::Finding>,
    pub is_always_the_same: bool,
    pub missed_rare_branch: bool,
}

/// Runs the trials of one submission.
pub struct Runner<'a, 'b> {
    pub session: Session<'a>,
    /// The rules that are on.
    pub rubric: &'a [Rule],
    pub runner: &'a mut ProgramRunner<'b>,
    pub tally: Tally,
    /// Whether the program repeats itself within a second, and so is run once a second.
    pub follows_the_clock: bool,
}

fn wait_for_the_next_second() {
    let past = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).map_or(0, |now| now.subsec_millis());
    std::thread::sleep(Duration::from_millis(1020 - u64::from(past)));
}

impl Series {
    /// Counts, for each rule of `trial`, what a run that `has_failed` or not showed of it.
    fn keep_records(&mut self, trial: &Trial, finding: Option<&Observations>, has_failed: bool) {
        let is_kept = |rule: &&str| {
            finding.is_some_and(|finding| !finding.is_void && finding.holds(rule) && !finding.unseen.contains(rule))
        };
        for rule in &trial.rules {
            let record = self.records.entry(rule).or_default();
            record.kept += usize::from(is_kept(rule));
            record.missed += usize::from(!is_kept(rule) && has_failed);
        }
        self.failed += usize::from(has_failed);
        self.failed_at_the_end += usize::from(has_failed && trial.rules.iter().all(is_kept));
    }
}

impl Runner<'_, '_> {
    /// Makes one run, and adds it to `series`. It gives what was read, if a whole answer was.
    fn run_once(&mut self, trial: &Trial, series: &mut Series) -> Result<Option<Observations>, Problem> {
        let Sitting { played, mut finding, fault, question, .. } = self.session.sit(self.runner, trial, series.runs)?;
        series.runs += 1;
        if let Some(finding) = &mut finding {
            let is_on = |broken: &Breach| self.rubric.iter().any(|rule| rule.id == broken.rule);
            finding.breaches.retain(|broken| finding.is_void || is_on(broken));
            finding.suspect.take_if(|suspect| !is_on(suspect));
            // A fault in a rule that this trial does not test would otherwise cost nothing here.
            finding.is_void |= finding.breaches.iter().any(|broken| !trial.rules.contains(&broken.rule));
        }
        let record = |first: &mut Option<check::Finding>, verdict: Verdict, message: &str, place| {
            first.get_or_insert_with(|| check::Finding {
                evidence: Some(played.evidence(trial, place)),
                command: played.command(self.runner.program),
                question: question.clone(),
                rerun: Some(played.rerun()),
                ..check::Finding::of(verdict, visible::line(message, 500))
            });
        };
        match (fault, finding) {
            (Some((Verdict::Unreadable, message)), _) => {
                record(&mut series.first.unreadable, Verdict::Unreadable, &message, None);
                series.unreadable += 1;
            }
            (Some((verdict, message)), finding) => {
                record(&mut series.first.failed, verdict, &message, None);
                series.keep_records(trial, finding.as_ref(), true);
            }
            (None, Some(finding)) => {
                finding.breaches.iter().for_each(|broken| {
                    record(&mut series.first.breaches, Verdict::WrongAnswer, &broken.message, broken.place)
                });
                finding.suspect.iter().for_each(|suspect| {
                    record(&mut series.first.suspect, Verdict::WrongAnswer, &suspect.message, suspect.place)
                });
                if trial.sampled {
                    record(&mut series.sample, Verdict::Accepted, "", None);
                }
                series.keep_records(trial, Some(&finding), finding.is_void);
                series.breaches.extend(finding.breaches.iter().map(|broken| (series.runs, broken.clone())));
                series.suspects.extend(finding.suspect.clone());
                return Ok((!finding.is_void).then_some(finding));
            }
            (None, None) => {}
        }
        Ok(None)
    }

    fn wants_more(&self, trial: &Trial, series: &Series, games: usize) -> bool {
        if self.follows_the_clock {
            let may_miss_a_place = trial.sampled && !self.tally.has_seen_every_place() && self.tally.bias().is_none();
            return series.runs < MOST_SLOW_RUNS && (games < trial.runs.div_ceil(4) || may_miss_a_place);
        }
        let is_clean = series.failed + series.unreadable + series.breaches.len() == 0;
        let is_undecided = series.missed_rare_branch && is_clean
            || trial.sampled && series.failed + series.unreadable == 0 && self.tally.wants_more(trial.runs);
        (games < trial.runs || is_undecided) && series.runs < MOST_RUNS
    }

    pub fn run(&mut self, trial: &Trial) -> Result<Series, Problem> {
        let mut series = Series { missed_rare_branch: true, ..Series::default() };
        let (mut last, mut repeats, mut games) = (Vec::<Draw>::new(), 0, 0);
        loop {
            let finding = self.run_once(trial, &mut series)?;
            series.missed_rare_branch &= finding.as_ref().is_none_or(|finding| finding.wants_more);
            let draws = finding.map(|finding| finding.draws).filter(|draws| trial.sampled && !draws.is_empty());
            let is_repeat = draws.as_ref().is_some_and(|draws| !last.is_empty() && *draws == last);
            repeats = if is_repeat { repeats + 1 } else { 0 };
            self.follows_the_clock |= self.runner.program.reads_the_clock && repeats >= REPEATS_TO_SLOW_DOWN;
            if !is_repeat {
                games += 1;
                draws.iter().for_each(|draws| self.tally.add(draws));
                last = draws.unwrap_or_default();
            } else if self.tally.games > 1 && !self.follows_the_clock {
                // A short game can come twice by chance, and to leave it out would bend the count.
                games += 1;
                self.tally.add(&last);
            }
            series.is_always_the_same = repeats >= ENOUGH_OF_THE_SAME
                && self.tally.games == 1
                && series.runs >= DRAWS_TO_BE_THE_SAME / last.len().max(1);
            let has_passed_a_limit = series.first.failed.as_ref().is_some_and(|fault| {
                matches!(fault.verdict, Verdict::TimeLimit | Verdict::OutputLimit | Verdict::MemoryLimit)
            });
            let is_hopeless = series.runs >= ENOUGH_OF_THE_SAME && series.failed + series.unreadable == series.runs;
            if has_passed_a_limit || is_hopeless || series.is_always_the_same || !self.wants_more(trial, &series, games)
            {
                return Ok(series);
            } else if self.session.spent > MOST_TIME {
                self.runner.note("it runs for so long that fewer games than usual were checked");
                return Ok(series);
            } else if self.follows_the_clock {
                wait_for_the_next_second();
            }
        }
    }
}
