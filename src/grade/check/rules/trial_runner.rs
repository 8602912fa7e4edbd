//! Runs one trial of the rules judge, as many times as it takes.

use std::time::{Duration, SystemTime};

use super::session::Session;
use crate::grade::check::runner::ProgramRunner;
use crate::grade::judge::rules::{Draws, TrialRecord};
use crate::grade::model::problem::Problem;
use crate::grade::model::rules::{Draw, Rule, Trial};

/// The most runs spent waiting for a rare branch, such as a win that comes once in a hundred games.
const MOST_RUNS: usize = 1500;
/// Once a submission's runs have taken this long, each trial makes only its first.
const MOST_TIME: Duration = Duration::from_secs(180);
/// The most runs in a trial of a program that can play only one game a second.
const MOST_SLOW_RUNS: usize = 60;
/// This many runs that all fail, or all repeat the first, show that more would too.
const ENOUGH_OF_THE_SAME: usize = 5;
/// One draw comes again by chance far more often than a whole game does, so this many draws must repeat.
const DRAWS_TO_BE_THE_SAME: usize = 16;
/// A program that repeats itself this often may follow a clock that we cannot move.
const REPEATS_TO_SLOW_DOWN: usize = 2;

/// Runs the trials of one submission.
pub struct TrialRunner<'a> {
    pub session: Session<'a>,
    /// The rules that are on.
    pub rubric: &'a [Rule],
    pub draws: Draws,
}

/// Tells a new game from a repeat of the one before.
#[derive(Default)]
struct GameCount {
    /// How many runs count as games.
    games: usize,
    last_draws: Vec<Draw>,
    repeats_in_a_row: usize,
}

fn wait_for_the_next_second() {
    let past = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).map_or(0, |now| now.subsec_millis());
    std::thread::sleep(Duration::from_millis(1020 - u64::from(past)));
}

impl TrialRunner<'_> {
    pub fn run(&mut self, runner: &mut ProgramRunner<'_>, trial: &Trial) -> Result<TrialRecord, Problem> {
        let mut record = TrialRecord::default();
        let mut count = GameCount::default();
        loop {
            let (conversation, judged) = self.session.play_and_judge(runner, trial, record.runs)?;
            let draws = match record.add(trial, self.rubric, &conversation, judged) {
                Some(observations) if trial.sampled => observations.draws,
                _ => Vec::new(),
            };
            self.count_game(&mut count, draws, runner.program.reads_the_clock);
            record.is_always_the_same = count.repeats_in_a_row >= ENOUGH_OF_THE_SAME
                && self.draws.tally.games == 1
                && record.runs >= DRAWS_TO_BE_THE_SAME / count.last_draws.len().max(1);
            if !self.wants_more(trial, &record, count.games) {
                break;
            }
            if self.session.time_spent > MOST_TIME {
                runner.note("it runs for so long that fewer games than usual were checked");
                break;
            }
            if self.draws.follows_the_clock {
                self.session.forget_samples();
                wait_for_the_next_second();
            }
        }
        record.settle_suspicions();
        Ok(record)
    }

    /// Counts a run with these `draws` as a game, unless it only repeats the one before.
    fn count_game(&mut self, count: &mut GameCount, draws: Vec<Draw>, program_reads_the_clock: bool) {
        let is_repeat = !draws.is_empty() && draws == count.last_draws;
        count.repeats_in_a_row = if is_repeat { count.repeats_in_a_row + 1 } else { 0 };
        self.draws.follows_the_clock |= program_reads_the_clock && count.repeats_in_a_row >= REPEATS_TO_SLOW_DOWN;
        // A short game can come twice by chance, and to leave it out would bend the count.
        let may_be_chance = self.draws.tally.games > 1 && !self.draws.follows_the_clock;
        if is_repeat && !may_be_chance {
            return;
        }
        count.games += 1;
        if !draws.is_empty() {
            self.draws.tally.add(&draws);
        }
        count.last_draws = draws;
    }

    fn wants_more(&self, trial: &Trial, record: &TrialRecord, games: usize) -> bool {
        let is_hopeless = record.runs >= ENOUGH_OF_THE_SAME && record.incomplete() == record.runs;
        if record.has_passed_a_limit() || is_hopeless || record.is_always_the_same {
            return false;
        }
        let tally = &self.draws.tally;
        if self.draws.follows_the_clock {
            let may_miss_a_place = trial.sampled && !tally.has_seen_every_place() && tally.bias().is_none();
            return record.runs < MOST_SLOW_RUNS && (games < trial.runs.div_ceil(4) || may_miss_a_place);
        }
        let awaits_rare_branch = !record.has_seen_rare_branch && record.breaches.is_empty();
        let has_odd_draws = trial.sampled && tally.wants_more(trial.runs);
        let is_undecided = record.incomplete() == 0 && (awaits_rare_branch || has_odd_draws);
        (games < trial.runs || is_undecided) && record.runs < MOST_RUNS
    }
}
