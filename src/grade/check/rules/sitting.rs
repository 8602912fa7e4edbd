//! Judges one conversation, given how it ended.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::build::Program;
use crate::grade::check::Rerun;
use crate::grade::dialogue::{DialogueProblem, DialogueSpec, DialogueSummary};
use crate::grade::judge::crash;
use crate::grade::judge::rules::{Referee, Rules};
use crate::grade::model::case::Extras;
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::Question;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::rules::{Observations, Ruling, Trial, is_right};
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::model::visible::{self, shell_word};
use crate::grade::reading::transcript::{END_OF_INPUT, End, Role, Transcript};
use crate::grade::regex;

/// How much of a transcript is stored.
const TRANSCRIPT_BYTES: usize = 64 << 10;
/// A report cuts a longer line.
const LONGEST_COMMAND: usize = 1900;

/// One run, not yet judged.
pub struct Played {
    /// As the student's terminal would have it.
    pub shown: Transcript,
    /// As it is read.
    pub transcript: Transcript,
    pub talked: DialogueSummary,
    pub outcome: RunOutput,
    pub randomness: u64,
    pub args: Vec<String>,
    pub spec: DialogueSpec,
    pub limits: Limits,
    /// Whether it shared a runtime with other runs.
    pub was_hosted: bool,
}

/// One run, judged.
pub struct Sitting {
    pub played: Played,
    /// What it showed. After a failure, that is what came before it.
    pub finding: Option<Observations>,
    /// How it failed to end well, or why it cannot be judged.
    pub fault: Option<(Verdict, String)>,
    /// The question that could not be answered.
    pub question: Option<String>,
    pub note: Option<&'static str>,
}

impl Played {
    pub fn is_like(&self, other: &Self) -> bool {
        let (own, others) = (&self.outcome, &other.outcome);
        self.shown == other.shown && own.ending == others.ending && own.stderr == others.stderr
    }

    /// How it failed, unless it ended well or is allowed not to end.
    fn failure(&self) -> Option<(Verdict, String)> {
        match (self.transcript.end, self.outcome.ending) {
            (End::Cut, _) if self.spec.may_be_endless => None,
            (End::Cut, Ending::Exit(0)) => Some((
                Verdict::OutputLimit,
                format!("printed more than {} lines; is there a loop that never ends?", self.spec.most_lines),
            )),
            _ => crash::failure(&self.outcome, &self.limits),
        }
    }

    /// Why a failure that came after a whole answer is the grader's doing, or does not matter.
    fn pardon(&self) -> Option<&'static str> {
        let last = self.transcript.turns.last();
        let was_sent_away = last.is_some_and(|turn| turn.role == Role::Leave);
        if self.transcript.end == End::Own {
            Some("its exit code is not 0")
        } else if last.is_some_and(|turn| turn.typed == END_OF_INPUT) && crash::met_end_of_input(&self.outcome) {
            Some("it asks for more input after a whole answer")
        } else {
            // Many a loop that asks again spins for ever once the input has ended.
            let was_cut_off =
                self.transcript.count(Role::Leave) > 0 && last.is_some_and(|turn| turn.typed == END_OF_INPUT);
            (was_cut_off || was_sent_away && crash::choked_on_input(&self.outcome))
                .then_some("no way to leave it was found after a whole answer")
        }
    }

    /// The question that stands between the grader and a whole answer, if one does.
    fn unanswered(&self, ruling: &Ruling) -> Option<&str> {
        let (talked, is_whole) = (&self.talked, ruling.as_ref().is_ok_and(|finding| !finding.is_void));
        let is_unanswered = match talked.trouble {
            _ if talked.question.is_empty() => false,
            Some(DialogueProblem::Stuck) if self.transcript.count(Role::Leave) == 0 => {
                !(talked.was_at_the_task && is_whole)
            }
            Some(DialogueProblem::NothingToSay) => !is_right(ruling),
            Some(DialogueProblem::Failed) => {
                talked.guessed.is_some() && crash::choked_on_input(&self.outcome) && !is_right(ruling)
            }
            _ => {
                talked.guessed.is_some()
                    && ruling.is_err()
                    && !self.transcript.tail.contains(|c: char| c.is_ascii_digit())
            }
        };
        is_unanswered.then_some(&talked.question)
    }

    /// Whether it gave up at once for want of arguments.
    pub fn wants_arguments(&self) -> bool {
        static USAGE: LazyLock<Regex> = LazyLock::new(|| {
            regex(r"(?i)usage:|command.line|\bargv\b|arguments are required|Index 0 out of bounds for length 0")
        });
        self.transcript.turns.is_empty()
            && self.args.is_empty()
            && [&self.outcome.stderr, &self.transcript.tail].iter().any(|text| USAGE.is_match(text))
    }

    /// Whether it gave up for want of a file, which the case does not have.
    fn wants_a_file(&self) -> bool {
        static MISSING: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"(?i)FileNotFound|NoSuchFile|no such file|file not found|(?:not|n't|unable to|failed to|error) (?:open|read|find)\w* (?:the |input )*file",
            )
        });
        [&self.outcome.stderr, &self.transcript.tail].iter().any(|text| MISSING.is_match(text))
    }

    /// The run, for a report.
    pub fn evidence(&self, trial: &Trial, place: Option<(usize, usize)>) -> Evidence {
        // The transcript shows what was typed, so the input stands beside it only where it is the case's own.
        let input = if trial.runs == 1 || !self.args.is_empty() { &trial.input } else { "" };
        let file = self.spec.files.values().next().map(|bytes| String::from_utf8_lossy(bytes));
        Evidence::new(
            file.as_deref().unwrap_or(input),
            None,
            self.shown.shown().as_bytes(),
            &self.outcome.stderr,
            place,
            TRANSCRIPT_BYTES,
        )
    }

    pub fn rerun(&self) -> Rerun {
        let extras = Extras { args: self.args.clone(), files: self.spec.files.clone(), ..Extras::default() };
        Rerun { extras, input: self.shown.typed(), is_typed: true, randomness: self.randomness }
    }

    /// The shell command that holds this conversation again.
    pub fn command(&self, program: &Program) -> Option<String> {
        let typed = self.shown.typed();
        let keys = match typed.lines().count() {
            0 => "true".to_owned(),
            count if typed.trim().is_empty() => format!("yes '' | head -n {count}"),
            _ => format!("printf '%s\\n' {}", typed.lines().map(shell_word).collect::<Vec<_>>().join(" ")),
        };
        let lines =
            if self.shown.end == End::Cut { format!(" --lines {}", self.spec.most_lines) } else { String::new() };
        let args: String = self.args.iter().map(|word| format!(" --argument={}", shell_word(word))).collect();
        let line =
            format!("{keys} | grade replay --randomness {}{lines}{args} {}", self.randomness, program.handed_in());
        (line.len() <= LONGEST_COMMAND && self.spec.files.is_empty()).then(|| visible::line(&line, LONGEST_COMMAND))
    }
}

/// Examines a conversation. What comes after the grader tried to leave may hold the closing words, or a new game.
fn examine(referee: &dyn Referee, trial: &Trial, transcript: &Transcript) -> Ruling {
    let whole = referee.examine(trial, transcript);
    match transcript.before_leaving().filter(|_| !is_right(&whole)).map(|before| referee.examine(trial, &before)) {
        Some(before) if is_right(&before) || whole.is_err() => before,
        _ => whole,
    }
}

impl Sitting {
    pub fn judge(rules: &dyn Rules, referee: &dyn Referee, trial: &Trial, mut played: Played) -> Self {
        let mut failure = played.failure();
        if rules.refusal(&trial.input).is_some()
            && crate::grade::judge::rules::saved_output::could_refuse(rules, &played.outcome, failure.as_ref())
        {
            played.transcript.tail += &crate::grade::judge::rules::saved_output::complaint(&played.outcome);
            (failure, played.talked.trouble) = (None, None);
        }
        let ruling = examine(referee, trial, &played.transcript);
        let question = played.unanswered(&ruling).map(|question| visible::line(question, 200));
        let is_whole = ruling.as_ref().is_ok_and(|finding| !finding.is_void);
        let note = played.pardon().filter(|_| failure.is_some() && is_whole);
        let has_printed = played.transcript.said().any(|said| !said.trim().is_empty());
        let fault = match (&question, failure.filter(|_| note.is_none()), &ruling) {
            (Some(question), ..) => Some((
                Verdict::Unreadable,
                format!(
                    "it asks \"{question}\", and no reply was found that it takes; [answers] in assignment.toml can give one"
                ),
            )),
            _ if played.wants_arguments() && !is_whole => Some((
                Verdict::Unreadable,
                "it expects something on its command line; `input` and `arguments` in assignment.toml can pass it"
                    .to_owned(),
            )),
            _ if !is_whole && played.wants_a_file() => {
                Some((Verdict::Unreadable, "it reads a file that the assignment does not give it".to_owned()))
            }
            (_, Some(failure), _) => Some(failure),
            (_, None, _) if !has_printed => Some((Verdict::WrongAnswer, "printed nothing".to_owned())),
            (_, None, Err(Question { text: reason, .. })) => Some((Verdict::Unreadable, reason.clone())),
            (_, None, Ok(_)) => None,
        };
        let finding = ruling.ok().filter(|_| question.is_none() && has_printed);
        Self { played, finding, fault, question, note }
    }
}
