//! The values judge: a program must show what the teacher's solution shows, in any wording.

mod solution;
mod styles;

use self::solution::said;
pub use self::solution::{ExpectedOutputs, transcript_of};
use super::cases::Skipper;
use super::context::{CheckContext, Stop};
use super::interface::Check;
use super::recorder::TranscriptRecorder;
use super::runner::ProgramRunner;
use crate::grade::dialogue::IoOptions;
use crate::grade::dialogue::clerk::{Clerk, Style};
use crate::grade::dialogue::fields::{self, Field};
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::judge::{crash, written_files};
use crate::grade::model::case::Case;
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::{Outcome, Question};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::run::{Ending, RunInput, RunOutput};
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::{decode, visible};
use crate::grade::reading::transcript::{End, Role, Transcript};
use crate::grade::reading::values::Fact;
use crate::grade::sandbox::{Input, Invocation, Restartable};

/// What was right before a crash keeps its points, less this share.
const FORFEIT: f64 = 0.1;
const SHOWN_BYTES: usize = 4000;
/// How many of a run's faults its message tells.
const MOST_TOLD: usize = 3;

pub struct Values<'a> {
    pub cases: Vec<Case>,
    pub sheets: ExpectedOutputs,
    /// What was typed to the solution in each case.
    fields: Vec<Vec<Field>>,
    io_options: IoOptions,
    settings: &'a Settings,
}

/// One run of a student's program.
struct Run {
    transcript: Transcript,
    outcome: RunOutput,
    /// The files that it wrote.
    written: String,
    extras: RunInput,
    /// A question that came when all had been typed.
    unanswered: Option<String>,
    has_values_left: bool,
    /// The keys of its questions.
    asked: Vec<String>,
}

impl Run {
    fn has_passed_a_limit(&self) -> bool {
        !matches!(self.outcome.ending, Ending::Exit(_) | Ending::Signal(_))
    }

    /// Whether other replies might have done better.
    fn is_troubled(&self) -> bool {
        matches!(self.transcript.end, End::Failed | End::Cut) || self.has_values_left || self.unanswered.is_some()
    }

    /// Whether it only failed over what was typed to make it end.
    fn was_left(&self) -> bool {
        self.transcript.count(Role::Leave) > 0 && (crash::choked_on_input(&self.outcome) || self.has_passed_a_limit())
    }
}

fn sentence(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).chain(['.']).collect()
}

impl<'a> Values<'a> {
    /// The answer of each case is the solution's transcript.
    pub fn new(
        cases: Vec<Case>,
        outputs: &[String],
        io_options: IoOptions,
        tolerance: Option<f64>,
        settings: &'a Settings,
    ) -> Self {
        let (sheets, transcripts) = ExpectedOutputs::learn(&cases, outputs, &io_options, tolerance);
        Self { fields: transcripts.iter().map(fields::fields).collect(), cases, sheets, io_options, settings }
    }

    fn limits(&self, case: &Case) -> Limits {
        let usual = Settings { judge: Judge::Values, ..self.settings.clone() }.limits(0);
        // Reading costs far more than printing, so an endless loop is cut sooner than it is for a plain comparison.
        Limits { output: 8 * case.answer.text().len() + (64 << 10), ..usual }
    }

    fn play(&self, runner: &mut ProgramRunner<'_>, style: &Style, at: usize) -> Result<Run, Problem> {
        let case = &self.cases[at];
        let extras = self.io_options.run_input(case);
        let mut keyboard =
            Restartable::new(|| TranscriptRecorder::new(Clerk::new(&self.fields[at], style, &self.io_options.answers)));
        let invocation = Invocation {
            args: &extras.args,
            files: &extras.files,
            outputs: &self.sheets.outputs,
            randomness: Some(solution::RANDOMNESS),
            ..Invocation::of(Input::Terminal(&mut keyboard, usize::MAX))
        };
        let ran = runner.run(invocation, &self.limits(case))?;
        runner.program.excuse(&ran.outcome)?;
        if ran.went_by_silence {
            runner.note("this system cannot tell when a program waits, so replies were typed after a silence");
        }
        let (clerk, mut transcript) = keyboard.into_inner().leave(&ran);
        solution::add_complaint(&mut transcript, &ran.outcome);
        Ok(Run {
            written: decode(&written_files::written(&ran.written, &self.sheets.outputs)),
            has_values_left: clerk.has_values_left(),
            asked: clerk.asked.iter().map(|question| question.key.clone()).collect(),
            unanswered: clerk.unanswered,
            transcript,
            outcome: ran.outcome,
            extras,
        })
    }

    /// Every case, unless the program keeps running out of time.
    fn play_all(&self, runner: &mut ProgramRunner<'_>, style: &Style) -> Result<Vec<Run>, Problem> {
        let (mut runs, mut patience) = (Vec::new(), Skipper::new(Stop::AfterAll));
        while runs.len() < self.cases.len() && patience.reason_to_skip().is_none() {
            let run = self.play(runner, style, runs.len())?;
            let is_slow = matches!(run.outcome.ending, Ending::Cpu | Ending::Asleep);
            patience.record(if is_slow { Verdict::TimeLimit } else { Verdict::Accepted });
            runs.push(run);
        }
        Ok(runs)
    }

    fn facts(&self, runs: &[Run]) -> Vec<Vec<Fact>> {
        let read = |cut: &dyn Fn(&Run) -> Transcript| {
            let of_run = |(at, run): (usize, &Run)| {
                let mut transcript = cut(run);
                transcript.tail += &run.written;
                said(
                    &self.cases[at],
                    &run.extras,
                    &self.io_options.translated(&transcript),
                    !self.fields[at].is_empty(),
                    &self.sheets.outputs,
                )
            };
            self.sheets.facts(&runs.iter().enumerate().map(of_run).enumerate().collect::<Vec<_>>())
        };
        // After the grader has tried to leave, a program may give the rest of its answer, or start again.
        let before = read(&|run| run.transcript.before_leaving().unwrap_or_else(|| shortened(&run.transcript)));
        if !runs.iter().any(|run| run.transcript.count(Role::Leave) > 0) {
            return before;
        }
        let whole = read(&|run| shortened(&run.transcript));
        let earned = |facts: &Vec<Vec<Fact>>| facts.iter().map(|facts| share(facts)).sum::<f64>();
        if earned(&whole) > earned(&before) { whole } else { before }
    }

    fn finding(&self, case: &Case, run: &Run, facts: &[Fact]) -> Finding {
        let faults: Vec<&Fact> = facts.iter().filter(|fact| fact.fault.is_some()).collect();
        let told = |faults: &[&Fact]| {
            faults.iter().take(MOST_TOLD).filter_map(|fact| fact.fault.clone()).collect::<Vec<_>>().join("; ")
        };
        let doubts: Vec<&Fact> = faults.iter().copied().filter(|fact| fact.is_doubtful).collect();
        let is_pardoned = run.transcript.end == End::Own || run.was_left();
        let failure = crash::failure(&run.outcome, &self.limits(case))
            .map(|fault| (fault.verdict, fault.message))
            .filter(|_| !is_pardoned);
        let is_blank = !faults.is_empty() && facts.iter().all(|fact| fact.fault.is_some() && fact.place.is_none());
        let question = run.unanswered.as_deref().filter(|_| is_blank).map(|question| visible::line(question, 200));
        let (verdict, message) = match (&question, failure) {
            (Some(question), _) => (
                Verdict::Unreadable,
                format!(
                    "it asks \"{question}\", which the solution does not; [answers] in assignment.toml can give a reply"
                ),
            ),
            (_, Some((verdict, message))) if faults.is_empty() && !facts.is_empty() => {
                (verdict, format!("the values are right, but it {message}"))
            }
            (_, Some(failure)) => failure,
            _ if faults.is_empty() => (Verdict::Accepted, String::new()),
            _ if !doubts.is_empty() => (Verdict::Unreadable, told(&doubts)),
            _ if run.transcript.turns.is_empty() && run.has_values_left => {
                (Verdict::WrongAnswer, "it reads no input".to_owned())
            }
            _ => (Verdict::WrongAnswer, told(&faults)),
        };
        let (message, has_failed) = (
            visible::line(&message, 600),
            !matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer | Verdict::Unreadable),
        );
        let place = faults.iter().find_map(|fact| fact.place);
        let shown = run.transcript.written() + &run.written;
        let evidence =
            || Evidence::new("", Some(case.answer.text()), shown.as_bytes(), &run.outcome.stderr, place, SHOWN_BYTES);
        Finding {
            earned: vec![if has_failed && facts.is_empty() { 0.0 } else { share(facts) }],
            forfeit: if has_failed && faults.is_empty() && !facts.is_empty() { FORFEIT } else { 0.0 },
            evidence: (verdict != Verdict::Accepted).then(evidence),
            advice: (verdict == Verdict::WrongAnswer)
                .then(|| sentence(&format!("on the case {}, {message}", case.name))),
            run: Some(RecordedRun {
                given: RunInput {
                    input: run.transcript.typed(),
                    is_typed: true,
                    randomness: solution::RANDOMNESS,
                    ..run.extras.clone()
                },
                output: run.outcome.clone(),
                transcript: Some(run.transcript.clone()),
            }),
            ..Finding::of(match (verdict, question) {
                (Verdict::Accepted, _) => Outcome::Right,
                (_, Some(prompt)) => Outcome::Ask(Question::about_prompt(prompt, message)),
                (Verdict::Unreadable, None) => Outcome::unclear(message),
                (verdict, None) => Outcome::wrong(verdict, message),
            })
        }
    }

    fn judge(&self, runs: &[Run]) -> Vec<Finding> {
        let facts = self.facts(runs);
        let finding = |(at, case): (usize, &Case)| match runs.get(at) {
            Some(run) => self.finding(case, run, &facts[at]),
            None => Finding::wrong(Verdict::Skipped, "not run, after several time-outs in a row"),
        };
        self.cases.iter().enumerate().map(finding).collect()
    }

    /// Judges a saved `output` of a run on the case at `at`, in which the questions cannot be told from the answer.
    pub fn judge_output(&self, at: usize, output: &[u8]) -> Finding {
        let (case, transcript) = (&self.cases[at], Transcript { tail: decode(output), ..Transcript::default() });
        let (outcome, extras) = (RunOutput::printing(output), self.io_options.run_input(case));
        let facts = self
            .sheets
            .facts(&[(at, said(case, &extras, &self.io_options.translated(&transcript), false, &self.sheets.outputs))]);
        let run = Run {
            transcript,
            outcome,
            written: String::new(),
            extras,
            unanswered: None,
            has_values_left: false,
            asked: Vec::new(),
        };
        self.finding(case, &run, &facts[0])
    }
}

/// How much of a run is right.
fn share(facts: &[Fact]) -> f64 {
    if facts.is_empty() { 1.0 } else { facts.iter().map(|fact| fact.earned).sum::<f64>() / facts.len() as f64 }
}

/// A transcript without the bulk of what an endless loop printed.
fn shortened(transcript: &Transcript) -> Transcript {
    const MOST_LINES: usize = 200;
    let most = if transcript.end == End::Cut { MOST_LINES } else { usize::MAX };
    let tail = transcript
        .tail
        .split_inclusive('\n')
        .take(most)
        .map(|line| &line[..line.floor_char_boundary(most.saturating_mul(5))])
        .collect();
    Transcript { tail, ..transcript.clone() }
}

impl Check for Values<'_> {
    fn items(&self) -> Vec<Item> {
        Item::of_cases(&self.cases)
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        context.with_runner(|runner| self.in_best_style(runner))
    }
}
