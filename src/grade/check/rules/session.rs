//! All the conversations with one submission: its dialogue and its wording are learnt once, and then it is played.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::check::runner::ProgramRunner;
use crate::grade::dialogue::teachers_replies;
use crate::grade::dialogue::{
    self, DialogueProblem, DialogueSpec, DialogueSummary, Fit, IoOptions, ReplyChoices, Talker,
};
use crate::grade::fingerprint;
use crate::grade::judge::crash;
use crate::grade::judge::rules::saved_output::BYTES_A_LINE;
use crate::grade::judge::rules::{Conversation, JudgedRun, Referee, Rules, Sample};
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::rules::Trial;
use crate::grade::reading::transcript::Transcript;
use crate::grade::sandbox::{Input, Invocation, Restartable};

/// How many runs, over all trials, a program's wording is learnt from.
const SAMPLES: usize = 24;
/// A prompt may first come in a later run, as after a win. So the dialogue is learnt again, this often at most.
const MOST_LEARNING_ROUNDS: usize = 3;
/// To print at a terminal takes time, most of all in Java. A run gets one more second for this many squares.
const SQUARES_A_SECOND: usize = 150_000;

pub struct Session<'a> {
    rules: &'a dyn Rules,
    io_options: &'a IoOptions,
    seed: u64,
    limits: Limits,
    referee: Box<dyn Referee + 'a>,
    /// The replies that have been found to suit this program.
    replies: ReplyChoices,
    learning_rounds: usize,
    /// A lower limit than usual on the runs of one round of learning. With it, a move that is refused for ever
    /// starts no new round.
    pub most_tries: Option<usize>,
    /// The samples that have not been judged yet, by their trial's name and their number.
    samples: BTreeMap<(String, usize), PlayedRun>,
    /// What the judged runs would have taken on an idle machine.
    pub time_spent: Duration,
    /// The faults that have been seen in a host, and then in a fresh process too.
    confirmed: BTreeSet<FaultKind>,
    /// Whether a run in a host has proved unlike the same run in a fresh process, so that none can be trusted.
    pub host_has_misled: bool,
}

struct PlayedRun {
    conversation: Conversation,
    was_hosted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FaultKind {
    BreachOf(&'static str),
    /// The run did not end well, or could not be read.
    Incomplete,
}

#[derive(Clone, Copy, PartialEq)]
enum Process {
    Fresh,
    HostedIfPossible,
}

/// The trial and the number of each run that the trials ask for. The first runs of all trials come first.
fn in_turns(trials: &[Trial]) -> impl Iterator<Item = (&Trial, usize)> {
    let longest = trials.iter().map(|trial| trial.runs).max().unwrap_or(0);
    (0..longest).flat_map(|run| trials.iter().filter(move |trial| run < trial.runs).map(move |trial| (trial, run)))
}

fn fault_kinds(judged: &JudgedRun) -> BTreeSet<FaultKind> {
    let mut kinds = BTreeSet::new();
    if let Some(observations) = &judged.observations {
        let breaches = observations.breaches.iter().chain(&observations.suspect);
        kinds.extend(breaches.map(|breach| FaultKind::BreachOf(breach.rule)));
    }
    if !judged.completion.is_right() {
        kinds.insert(FaultKind::Incomplete);
    }
    kinds
}

impl<'a> Session<'a> {
    pub fn new(rules: &'a dyn Rules, io_options: &'a IoOptions, seed: u64, limits: Limits) -> Self {
        Self {
            rules,
            io_options,
            seed,
            limits,
            referee: rules.referee(&[]),
            replies: ReplyChoices::default(),
            learning_rounds: 0,
            most_tries: None,
            samples: BTreeMap::new(),
            time_spent: Duration::ZERO,
            confirmed: BTreeSet::new(),
            host_has_misled: false,
        }
    }

    /// The number that decides a run's clock and entropy. Where nothing is drawn at random, a printed time is only
    /// wording, so all runs share one number.
    fn randomness(&self, trial: &Trial, run: usize) -> u64 {
        let draws_nothing = self.rules.series().is_empty() && trial.runs == 1;
        let (name, run) = if draws_nothing { ("", 0) } else { (trial.name.as_str(), run) };
        let hash = fingerprint([&self.seed.to_string(), name, &run.to_string()]);
        u64::from_str_radix(&hash[..8], 16).unwrap_or(0) >> 1
    }

    /// The command line of a run: the teacher's arguments, and the run's values if those are not typed.
    fn arguments(&self, spec: &DialogueSpec) -> Vec<String> {
        let mut arguments = self.io_options.arguments.clone();
        if !self.io_options.passes_values {
            return arguments;
        }
        let mut values = spec.values.iter().filter(|value| value.is_due);
        if let Some(first) = values.next() {
            // A value that is listed again is the reply to being asked again, which a command line cannot be.
            let others = values.take_while(|value| value.name != first.name);
            arguments.extend(std::iter::once(first).chain(others).map(|value| value.text.clone()));
        }
        arguments
    }

    fn play_with(
        &self,
        runner: &mut ProgramRunner<'_>,
        replies: &ReplyChoices,
        process: Process,
        trial: &Trial,
        run: usize,
    ) -> Result<PlayedRun, Problem> {
        let randomness = self.randomness(trial, run);
        let spec = self.referee.script(trial, run).spec().clone();
        let args = self.arguments(&spec);
        let mut keyboard = Restartable::new(|| {
            let script = self.referee.script(trial, run);
            TranscriptRecorder::new(Talker::new(script, replies, self.io_options, randomness))
        });
        let limits = Limits {
            cpu: self.limits.cpu + Duration::from_secs((spec.squares_to_print / SQUARES_A_SECOND) as u64),
            output: self.limits.output.min(BYTES_A_LINE * spec.most_lines),
            ..self.limits
        };
        let invocation = Invocation {
            args: &args,
            files: &spec.files,
            randomness: Some(randomness),
            needs_fresh_process: process == Process::Fresh,
            ..Invocation::of(Input::Terminal(&mut keyboard, spec.most_lines))
        };
        let ran = runner.run(invocation, &limits)?;
        runner.excuse_conversation(&ran)?;
        let (talker, shown) = keyboard.into_inner().leave(&ran);
        let conversation = Conversation {
            summary: talker.conclude(&shown),
            doubt_about_a_reply: teachers_replies::doubt(
                &self.io_options.answers,
                &shown,
                crash::choked_on_input(&ran.outcome),
            ),
            transcript: self.io_options.translated(&shown),
            shown,
            output: ran.outcome,
            randomness,
            args,
            spec,
            limits,
        };
        Ok(PlayedRun { conversation, was_hosted: ran.was_hosted })
    }

    fn play(&self, runner: &mut ProgramRunner<'_>, trial: &Trial, run: usize) -> Result<PlayedRun, Problem> {
        self.play_with(runner, &self.replies, Process::HostedIfPossible, trial, run)
    }

    /// How well a conversation was understood, with no other run to learn its wording from.
    fn fit(&self, trial: &Trial, conversation: &Conversation) -> Fit {
        if conversation.has_passed_a_limit() {
            return Fit::Hopeless;
        }
        let fit = self.fit_of_transcript(trial, &conversation.transcript);
        match conversation.transcript.before_leaving() {
            Some(before) if !matches!(fit, Fit::Right | Fit::Hopeless) => {
                fit.max(self.fit_of_transcript(trial, &before))
            }
            _ => fit,
        }
    }

    fn fit_of_transcript(&self, trial: &Trial, transcript: &Transcript) -> Fit {
        self.rules.referee(&[(trial, transcript)]).gauge(trial, transcript)
    }

    /// Learns the dialogue by playing one run with other replies. It says whether the replies have changed.
    fn learn_dialogue(&mut self, runner: &mut ProgramRunner<'_>, trial: &Trial, run: usize) -> Result<bool, Problem> {
        self.learning_rounds += 1;
        let mut slow_starts = 0;
        let try_replies = |replies: &ReplyChoices| {
            let PlayedRun { conversation, was_hosted } =
                self.play_with(runner, replies, Process::HostedIfPossible, trial, run)?;
            let needed_a_slow_start = !was_hosted && runner.program.starts_slowly();
            slow_starts += usize::from(needed_a_slow_start);
            let fit = self.fit(trial, &conversation);
            Ok::<_, Problem>((fit, DialogueSummary { needed_a_slow_start, ..conversation.summary }))
        };
        let learnt = dialogue::learn(&self.replies, self.most_tries.unwrap_or(dialogue::MOST_TRIES), try_replies)?;
        if slow_starts >= dialogue::MOST_SLOW_STARTS {
            self.learning_rounds = MOST_LEARNING_ROUNDS;
        }
        let have_changed = learnt != self.replies;
        self.replies = learnt;
        Ok(have_changed)
    }

    /// Whether the replies that its prompts suggest go smoothly. It takes one run, and no other replies are tried
    /// after it.
    pub fn is_understood(&mut self, runner: &mut ProgramRunner<'_>, trials: &[Trial]) -> Result<bool, Problem> {
        let Some(trial) = trials.first() else { return Ok(false) };
        self.learning_rounds = MOST_LEARNING_ROUNDS;
        Ok(self.play(runner, trial, 0)?.conversation.summary.trouble.is_none())
    }

    /// Learns the program's dialogue, and then its wording from the first runs of `trials`.
    pub fn learn_program(&mut self, runner: &mut ProgramRunner<'_>, trials: &[Trial]) -> Result<(), Problem> {
        let Some(probe) = trials.get(self.rules.probe()).or(trials.first()) else { return Ok(()) };
        if self.learning_rounds < MOST_LEARNING_ROUNDS {
            self.learn_dialogue(runner, probe, 0)?;
        }
        let mut printed = 0;
        for (trial, run) in in_turns(trials).take(SAMPLES) {
            let played = self.play(runner, trial, run)?;
            printed += played.conversation.summary.bytes_printed;
            let is_slow = played.conversation.has_passed_a_limit();
            let is_first = self.samples.is_empty();
            if is_first && !is_slow && self.play(runner, trial, run)?.conversation.shown != played.conversation.shown {
                runner
                    .note("its clock or its randomness could not be controlled, so another grading may see other runs");
            }
            self.samples.insert((trial.name.clone(), run), played);
            if is_slow || printed >= dialogue::MOST_PRINTED {
                break;
            }
        }
        let mut samples: Vec<Sample<'_>> = Vec::new();
        for trial in trials {
            let of_trial = self.samples.iter().filter(|((name, _), _)| *name == trial.name);
            samples.extend(of_trial.map(|(_, played)| (trial, &played.conversation.transcript)));
        }
        self.referee = self.rules.referee(&samples);
        Ok(())
    }

    /// Drops the runs that were played ahead, so that each run is played when it is asked for.
    pub fn forget_samples(&mut self) {
        self.samples.clear();
    }

    /// Whether a run came to a prompt that other replies might get past.
    fn is_worth_learning_from(&self, conversation: &Conversation, judged: &JudgedRun) -> bool {
        let summary = &conversation.summary;
        let failed_at_a_side_prompt = summary.trouble == Some(DialogueProblem::Failed)
            && !summary.was_at_the_task
            && !conversation.transcript.turns.is_empty();
        (judged.completion.unanswered_prompt().is_some() || failed_at_a_side_prompt)
            && self.learning_rounds < MOST_LEARNING_ROUNDS
            && (self.most_tries.is_none() || !summary.was_at_the_task)
            && !conversation.has_passed_a_limit()
    }

    /// Plays and judges the run of this number.
    pub fn play_and_judge(
        &mut self,
        runner: &mut ProgramRunner<'_>,
        trial: &Trial,
        run: usize,
    ) -> Result<(Conversation, JudgedRun), Problem> {
        let PlayedRun { mut conversation, was_hosted } = match self.samples.remove(&(trial.name.clone(), run)) {
            Some(sample) => sample,
            None => self.play(runner, trial, run)?,
        };
        self.time_spent += conversation.output.time;
        let judged = conversation.judge(self.rules, self.referee.as_ref(), trial);
        if self.is_worth_learning_from(&conversation, &judged) && self.learn_dialogue(runner, trial, run)? {
            self.forget_samples();
            return self.play_and_judge(runner, trial, run);
        }
        // The first hosted run that shows a kind of fault is played again in a fresh process.
        let mut faults = fault_kinds(&judged);
        if was_hosted && !faults.is_subset(&self.confirmed) {
            self.confirmed.append(&mut faults);
            if !self.play_with(runner, &self.replies, Process::Fresh, trial, run)?.conversation.is_like(&conversation) {
                runner.stop_hosting();
                self.host_has_misled = true;
            }
        }
        if let Some(note) = judged.note {
            runner.note(note);
        }
        Ok((conversation, judged))
    }
}
