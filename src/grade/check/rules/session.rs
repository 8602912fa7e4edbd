//! All the conversations with one submission: its dialogue and its wording are learnt once, and then it is played.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use regex::Regex;

use super::sitting::{Played, Sitting};
use crate::grade::check::ProgramRunner;
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::dialogue::{self, Answers, DialogueProblem, Fit, ReplyChoices, Talker};
use crate::grade::fingerprint;
use crate::grade::judge::rules::saved_output::BYTES_A_LINE;
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::rules::Trial;
use crate::grade::model::run::Ending;
use crate::grade::reading::transcript::Transcript;
use crate::grade::sandbox::{Input, Invocation, Restartable};

/// How many runs, over all trials, a program's wording is learnt from.
const SAMPLES: usize = 24;
/// A question may first come in a later run, as after a win. So the dialogue is learnt again, this often at most.
const MOST_LESSONS: usize = 3;

/// How a teacher says that programs are spoken to and read.
#[derive(Clone, Debug, Default)]
pub struct IoOptions {
    pub answers: Answers,
    /// Each of the judge's words, and what finds the teacher's words for it.
    pub words: Vec<(String, Regex)>,
    /// What every run gets on its command line.
    pub arguments: Vec<String>,
    /// Whether a case's values follow those, and are not typed.
    pub passes_values: bool,
}

impl IoOptions {
    /// The arguments and the stdin of a run whose input is fixed.
    pub fn deliver<'i>(&self, input: &'i str) -> (Vec<String>, &'i str) {
        let values = input.split_whitespace().filter(|_| self.passes_values).map(str::to_owned);
        (self.arguments.iter().cloned().chain(values).collect(), if self.passes_values { "" } else { input })
    }

    /// `transcript` with the judge's words in place of the teacher's.
    pub fn translated(&self, transcript: &Transcript) -> Transcript {
        transcript.edited(|said| {
            self.words.iter().fold(said.to_owned(), |text, (word, others)| {
                others.replace_all(&text, regex::NoExpand(word)).into_owned()
            })
        })
    }
}

pub struct Session<'a> {
    rules: &'a dyn Rules,
    io_options: &'a IoOptions,
    seed: u64,
    limits: Limits,
    referee: Box<dyn Referee + 'a>,
    habits: ReplyChoices,
    lessons: usize,
    /// A lower limit than usual on the runs of one lesson. With it, a move that is refused for ever brings no new one.
    pub most_tries: Option<usize>,
    /// The samples that have not been judged yet, by their trial and their number.
    played: BTreeMap<(String, usize), Played>,
    /// What the runs would have taken on an idle machine.
    pub spent: Duration,
    /// The rules, and with "" the other faults, whose breach in a host has been seen in a run of its own too.
    confirmed: BTreeSet<&'static str>,
    /// Whether a run in a host has proved unlike the same run alone, so that none of them can be trusted.
    pub was_misled: bool,
}

/// Where a run takes place.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Alone,
    /// In the host if there is one, and it sees the run through; else alone.
    Anywhere,
}

fn has_passed_a_limit(played: &Played) -> bool {
    matches!(played.outcome.ending, Ending::Cpu | Ending::Asleep | Ending::Memory)
}

impl<'a> Session<'a> {
    pub fn new(rules: &'a dyn Rules, io_options: &'a IoOptions, seed: u64, limits: Limits) -> Self {
        let (referee, habits) = (rules.referee(&[]), ReplyChoices::default());
        Self {
            rules,
            io_options,
            seed,
            limits,
            referee,
            habits,
            lessons: 0,
            most_tries: None,
            played: BTreeMap::new(),
            spent: Duration::ZERO,
            confirmed: BTreeSet::new(),
            was_misled: false,
        }
    }

    /// The number that decides a run's clock and entropy. Where nothing is drawn, the time is wording: all share one.
    fn randomness(&self, trial: &Trial, run: usize) -> u64 {
        let (name, run) =
            if self.rules.series().is_empty() && trial.runs == 1 { ("", 0) } else { (trial.name.as_str(), run) };
        u64::from_str_radix(&fingerprint([&self.seed.to_string(), name, &run.to_string()])[..8], 16).unwrap_or(0) >> 1
    }

    fn play(
        &self,
        runner: &mut ProgramRunner<'_>,
        habits: &ReplyChoices,
        trial: &Trial,
        run: usize,
    ) -> Result<Played, Problem> {
        self.play_in(Place::Anywhere, runner, habits, trial, run)
    }

    fn play_in(
        &self,
        place: Place,
        runner: &mut ProgramRunner<'_>,
        habits: &ReplyChoices,
        trial: &Trial,
        run: usize,
    ) -> Result<Played, Problem> {
        let randomness = self.randomness(trial, run);
        let spec = self.referee.script(trial, run).spec().clone();
        let values = spec.values.iter().filter(|value| value.is_due && self.io_options.passes_values);
        let mut arguments: Vec<_> = values.map(|value| (value.name, value.text.clone())).collect();
        // A value that is listed twice answers being asked again, which a command line cannot be.
        arguments.truncate(
            (1..=arguments.len())
                .find(|&at| arguments.get(at).is_some_and(|next| next.0 == arguments[0].0))
                .unwrap_or(usize::MAX),
        );
        let args: Vec<String> =
            self.io_options.arguments.iter().cloned().chain(arguments.into_iter().map(|(_, text)| text)).collect();
        let mut keyboard = Restartable::new(|| {
            let script = self.referee.script(trial, run);
            let IoOptions { answers, passes_values, .. } = self.io_options;
            TranscriptRecorder::new(Talker::new(script, habits, answers, randomness, *passes_values))
        });
        let limits = Limits { output: self.limits.output.min(BYTES_A_LINE * spec.most_lines), ..self.limits };
        let invocation = Invocation {
            args: &args,
            files: &spec.files,
            randomness: Some(randomness),
            needs_fresh_process: place == Place::Alone,
            ..Invocation::of(Input::Terminal(&mut keyboard, spec.most_lines))
        };
        let ran = runner.run(invocation, &limits)?;
        let was_hosted = ran.was_hosted;
        runner.program.excuse(&ran.outcome)?;
        if ran.went_by_silence {
            runner.note("this system cannot tell when a program waits, so replies were typed after a silence");
        }
        let (talker, shown) = keyboard.into_inner().leave(&ran);
        let (talked, transcript) = (talker.conclude(&shown), self.io_options.translated(&shown));
        Ok(Played { shown, transcript, talked, outcome: ran.outcome, randomness, args, spec, limits, was_hosted })
    }

    /// Whether the run that gave `first` comes again.
    fn repeats(&self, runner: &mut ProgramRunner<'_>, trial: &Trial, first: &Played) -> Result<bool, Problem> {
        Ok(self.play(runner, &self.habits, trial, 0)?.shown == first.shown)
    }

    /// Plays a hosted run again alone, if it is the first to show one of its faults.
    fn confirm(
        &mut self,
        runner: &mut ProgramRunner<'_>,
        trial: &Trial,
        run: usize,
        sitting: &Sitting,
    ) -> Result<(), Problem> {
        let breaches = sitting.finding.iter().flat_map(|finding| finding.breaches.iter().chain(&finding.suspect));
        let faults = breaches.map(|broken| broken.rule).chain(sitting.fault.as_ref().map(|_| ""));
        let known = self.confirmed.len();
        self.confirmed.extend(faults.filter(|_| sitting.played.was_hosted));
        if self.confirmed.len() > known
            && !self.play_in(Place::Alone, runner, &self.habits, trial, run)?.is_like(&sitting.played)
        {
            runner.stop_hosting();
            self.was_misled = true;
        }
        Ok(())
    }

    /// Learns the dialogue from one run. It says whether anything has changed.
    fn learn(&mut self, runner: &mut ProgramRunner<'_>, trial: &Trial, run: usize) -> Result<bool, Problem> {
        self.lessons += 1;
        let try_out = |habits: &ReplyChoices| {
            let played = self.play(runner, habits, trial, run)?;
            let gauge = |transcript: &Transcript| self.rules.referee(&[(trial, transcript)]).gauge(trial, transcript);
            let fit = if has_passed_a_limit(&played) { Fit::Hopeless } else { gauge(&played.transcript) };
            let before = played.transcript.before_leaving().filter(|_| !matches!(fit, Fit::Right | Fit::Hopeless));
            Ok::<_, Problem>((before.map_or(fit, |before| fit.max(gauge(&before))), played.talked))
        };
        let learnt = match self.most_tries {
            Some(tries) => self.habits.improved(tries, try_out)?,
            None => dialogue::learn(&self.habits, try_out)?,
        };
        Ok(std::mem::replace(&mut self.habits, learnt) != self.habits)
    }

    /// Whether the replies that its words suggest go smoothly. It takes one run, and no other replies are tried after it.
    pub fn is_understood(&mut self, runner: &mut ProgramRunner<'_>, trials: &[Trial]) -> Result<bool, Problem> {
        let Some(trial) = trials.first() else { return Ok(false) };
        self.lessons = MOST_LESSONS;
        Ok(self.play(runner, &self.habits, trial, 0)?.talked.trouble.is_none())
    }

    /// Learns the dialogue, and then the wording from the first runs of `trials`.
    pub fn study(&mut self, runner: &mut ProgramRunner<'_>, trials: &[Trial]) -> Result<(), Problem> {
        let Some(probe) = trials.get(self.rules.probe()).or(trials.first()) else { return Ok(()) };
        if self.lessons < MOST_LESSONS {
            self.learn(runner, probe, 0)?;
        }
        let longest = trials.iter().map(|trial| trial.runs).max().unwrap_or(0);
        let runs = (0..longest)
            .flat_map(|run| trials.iter().filter(move |trial| run < trial.runs).map(move |trial| (trial, run)));
        for (trial, run) in runs.take(SAMPLES) {
            let played = self.play(runner, &self.habits, trial, run)?;
            let is_slow = has_passed_a_limit(&played);
            if self.played.is_empty() && !is_slow && !self.repeats(runner, trial, &played)? {
                runner
                    .note("its clock or its randomness could not be controlled, so another grading may see other runs");
            }
            self.played.insert((trial.name.clone(), run), played);
            if is_slow {
                break;
            }
        }
        let own = |trial: &'_ Trial| self.played.range((trial.name.clone(), 0)..=(trial.name.clone(), usize::MAX));
        let samples: Vec<Sample<'_>> =
            trials.iter().flat_map(|trial| own(trial).map(move |(_, played)| (trial, &played.transcript))).collect();
        self.referee = self.rules.referee(&samples);
        Ok(())
    }

    /// Plays and judges the run of this number.
    pub fn sit(&mut self, runner: &mut ProgramRunner<'_>, trial: &Trial, run: usize) -> Result<Sitting, Problem> {
        let played = match self.played.remove(&(trial.name.clone(), run)) {
            Some(played) => played,
            None => self.play(runner, &self.habits, trial, run)?,
        };
        self.spent += played.outcome.time;
        let sitting = Sitting::judge(self.rules, self.referee.as_ref(), trial, played);
        let is_new_trouble = sitting.question.is_some()
            || sitting.played.talked.trouble == Some(DialogueProblem::Failed)
                && !sitting.played.talked.was_at_the_task
                && !sitting.played.transcript.turns.is_empty();
        if is_new_trouble
            && self.lessons < MOST_LESSONS
            && (self.most_tries.is_none() || !sitting.played.talked.was_at_the_task)
            && !has_passed_a_limit(&sitting.played)
            && self.learn(runner, trial, run)?
        {
            self.played.clear();
            return self.sit(runner, trial, run);
        }
        self.confirm(runner, trial, run, &sitting)?;
        sitting.note.into_iter().for_each(|note| runner.note(note));
        Ok(sitting)
    }
}
