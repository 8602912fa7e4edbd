//! Judges one conversation by the rules, given how it ended.

use std::sync::LazyLock;

use regex::Regex;

use super::game_rules::Rules;
use super::judged_run::JudgedRun;
use super::referee::Referee;
use super::saved_output::{complaint, could_refuse};
use crate::grade::dialogue::{DialogueProblem, DialogueSpec, DialogueSummary};
use crate::grade::judge::crash;
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::{Fault, Outcome, Place, Question};
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::rules::{Ruling, Trial, is_right, is_whole};
use crate::grade::model::run::{Ending, RunInput, RunOutput};
use crate::grade::model::visible;
use crate::grade::reading::transcript::{END_OF_INPUT, End, Role, Transcript};
use crate::grade::regex;

/// How much of a transcript is kept as evidence.
const EVIDENCE_BYTES: usize = 64 << 10;

/// One run at a terminal, not yet judged.
pub struct Conversation {
    /// The transcript as the student's terminal would have it.
    pub shown: Transcript,
    /// The transcript as it is read: with the judge's words in place of those that the teacher has listed.
    pub transcript: Transcript,
    pub summary: DialogueSummary,
    /// The question that it raises if it fails after a reply of the teacher's.
    pub doubt_about_a_reply: Option<Question>,
    pub output: RunOutput,
    pub randomness: u64,
    pub args: Vec<String>,
    pub spec: DialogueSpec,
    pub limits: Limits,
}

/// Examines a conversation. What comes after the grader tried to leave may hold the closing words, or a new game,
/// so the part before that is examined too.
fn examine(referee: &dyn Referee, trial: &Trial, transcript: &Transcript) -> Ruling {
    let of_all = referee.examine(trial, transcript);
    if is_right(&of_all) {
        return of_all;
    }
    let Some(before_leaving) = transcript.before_leaving() else { return of_all };
    let of_first_part = referee.examine(trial, &before_leaving);
    if is_right(&of_first_part) || of_all.is_err() { of_first_part } else { of_all }
}

impl Conversation {
    /// Judges it. An error message with which the program rightly refused its input becomes part of the transcript.
    pub fn judge(&mut self, rules: &dyn Rules, referee: &dyn Referee, trial: &Trial) -> JudgedRun {
        let mut failure = self.failure();
        if rules.refusal(&trial.input).is_some() && could_refuse(rules, &self.output, failure.as_ref()) {
            self.transcript.tail += &complaint(&self.output);
            self.summary.trouble = None;
            failure = None;
        }
        let ruling = examine(referee, trial, &self.transcript);
        let mut note = None;
        if failure.is_some() && is_whole(&ruling) {
            note = self.excuse();
        }
        if note.is_some() {
            failure = None;
        }
        let completion = self.completion(&ruling, failure);
        let was_heard_out = completion.unanswered_prompt().is_none() && self.has_printed();
        let observations = if was_heard_out { ruling.ok() } else { None };
        JudgedRun { completion, observations, note }
    }

    /// Whether the run ended well and could be read.
    fn completion(&self, ruling: &Ruling, failure: Option<Fault>) -> Outcome {
        if self.is_stopped_by_a_prompt(ruling) {
            let prompt = visible::line(&self.summary.question, 200);
            let text = format!("it asks \"{prompt}\", and the grader found no reply that it accepts");
            return Outcome::Ask(Question::about_prompt(prompt, text));
        }
        if let Some(prompt) = &self.summary.made_up_at
            && (failure.is_some() || !is_right(ruling))
        {
            let prompt = visible::line(prompt, 200);
            let text = format!("it asks \"{prompt}\", and went wrong after the grader made up a reply");
            return Outcome::Ask(Question::about_prompt(prompt, text));
        }
        if !is_whole(ruling) && self.wants_arguments() {
            return Outcome::unclear(
                "it expects something on its command line, and the assignment gives it nothing there",
            );
        }
        if !is_whole(ruling) && self.wants_a_file() {
            return Outcome::unclear("it reads a file that the assignment does not give it");
        }
        if let Some(failure) = failure.as_ref().filter(|_| self.spec.has_open_form && !is_whole(ruling))
            && !self.transcript.turns.is_empty()
        {
            return Outcome::unclear(format!(
                "it may want its input in a form that the grader did not find: it {}",
                failure.message
            ));
        }
        match (failure, ruling) {
            (Some(failure), _) => self.doubt_about_a_reply.clone().map_or(Outcome::Wrong(failure), Outcome::Ask),
            (None, _) if !self.has_printed() => Outcome::wrong_answer("printed nothing"),
            (None, Err(question)) => Outcome::unclear(&question.text),
            (None, Ok(_)) => Outcome::Right,
        }
    }

    fn has_printed(&self) -> bool {
        self.transcript.said().any(|text| !text.trim().is_empty())
    }

    /// Whether the program did just the same in both runs.
    pub fn is_like(&self, other: &Self) -> bool {
        self.shown == other.shown
            && self.output.ending == other.output.ending
            && self.output.stderr == other.output.stderr
    }

    /// Whether it ran out of time or memory, so that another try would cost as much and show as little.
    pub fn has_passed_a_limit(&self) -> bool {
        matches!(self.output.ending, Ending::Cpu | Ending::Asleep | Ending::Memory)
    }

    /// How it failed, unless it ended well or is allowed not to end.
    fn failure(&self) -> Option<Fault> {
        match (self.transcript.end, self.output.ending) {
            (End::Cut, _) if self.spec.may_be_endless => None,
            (End::Cut, Ending::Exit(0)) => Some(Fault::new(
                Verdict::OutputLimit,
                format!("printed more than {} lines; is there a loop that never ends?", self.spec.most_lines),
            )),
            _ => crash::failure(&self.output, &self.limits),
        }
    }

    /// Why a failure that came after a whole answer is the grader's doing, or does not matter.
    fn excuse(&self) -> Option<&'static str> {
        if self.transcript.end == End::Own {
            return Some("its exit code is not 0");
        }
        let last = self.transcript.turns.last()?;
        let input_has_ended = last.typed == END_OF_INPUT;
        if input_has_ended && crash::met_end_of_input(&self.output) {
            return Some("it asks for more input after a whole answer");
        }
        // Many a loop that asks again spins for ever once the input has ended.
        let was_cut_off = input_has_ended && self.transcript.count(Role::Leave) > 0;
        let crashed_on_a_quit_word = last.role == Role::Leave && crash::choked_on_input(&self.output);
        (was_cut_off || crashed_on_a_quit_word).then_some("no way to leave it was found after a whole answer")
    }

    /// Whether a prompt that the grader could not answer stands between it and a whole answer.
    fn is_stopped_by_a_prompt(&self, ruling: &Ruling) -> bool {
        let summary = &self.summary;
        if summary.question.is_empty() {
            return false;
        }
        let has_guessed = summary.guessed.is_some();
        match summary.trouble {
            Some(DialogueProblem::Stuck) if self.transcript.count(Role::Leave) == 0 => {
                !(summary.was_at_the_task && is_whole(ruling))
            }
            Some(DialogueProblem::NothingToSay) => !is_right(ruling),
            Some(DialogueProblem::Failed) => has_guessed && crash::choked_on_input(&self.output) && !is_right(ruling),
            _ => has_guessed && ruling.is_err() && !self.transcript.tail.contains(|c: char| c.is_ascii_digit()),
        }
    }

    fn last_words_match(&self, pattern: &Regex) -> bool {
        pattern.is_match(&self.output.stderr) || pattern.is_match(&self.transcript.tail)
    }

    /// Whether it gave up at once for want of arguments.
    pub fn wants_arguments(&self) -> bool {
        static USAGE: LazyLock<Regex> = LazyLock::new(|| {
            regex(r"(?i)usage:|command.line|\bargv\b|arguments are required|Index 0 out of bounds for length 0")
        });
        self.transcript.turns.is_empty() && self.args.is_empty() && self.last_words_match(&USAGE)
    }

    /// Whether it gave up for want of a file, which the case does not have.
    fn wants_a_file(&self) -> bool {
        static MISSING: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"(?i)FileNotFound|NoSuchFile|no such file|file not found|(?:not|n't|unable to|failed to|error) (?:open|read|find)\w* (?:the |input )*file",
            )
        });
        self.last_words_match(&MISSING)
    }

    /// The run, for a report.
    pub fn evidence(&self, trial: &Trial, place: Option<Place>) -> Evidence {
        // The transcript shows what was typed, so the input stands beside it only where it is the trial's own.
        let input = match self.spec.files.values().next() {
            Some(file) => String::from_utf8_lossy(file).into_owned(),
            None if trial.runs == 1 || !self.args.is_empty() => trial.input.clone(),
            None => String::new(),
        };
        Evidence::new(&input, None, self.shown.shown().as_bytes(), &self.output.stderr, place, EVIDENCE_BYTES)
    }

    pub fn recorded(&self) -> RecordedRun {
        let given = RunInput {
            args: self.args.clone(),
            files: self.spec.files.clone(),
            input: self.shown.typed(),
            is_typed: true,
            randomness: self.randomness,
            stopped_after_lines: (self.shown.end == End::Cut).then_some(self.spec.most_lines),
        };
        RecordedRun { given, output: self.output.clone(), transcript: Some(self.shown.clone()) }
    }
}
