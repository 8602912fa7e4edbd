//! A teacher's program that plays against the submission, a line of JSON a turn.

mod draws;

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::sync::atomic::AtomicBool;

use self::draws::Draws;
use super::cases::try_each;
use super::context::CheckContext;
use super::interface::Check;
use super::recorder::TranscriptRecorder;
use super::runner::ProgramRunner;
use super::teachers_program::TeachersProgram;
use crate::grade::dialogue::{IoOptions, Player};
use crate::grade::fingerprint;
use crate::grade::judge::crash;
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::model::case::Case;
use crate::grade::model::outcome::Outcome;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::run::{Move, RunInput};
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::reading::escapes;
use crate::grade::reading::transcript::{END_OF_INPUT, End, Role, Transcript};
use crate::grade::sandbox::{Input, Invocation};

/// A game that takes more turns is ended, and the player is told that it is over.
const MOST_TURNS: usize = 10_000;
/// While the draws look odd, up to this many times as many games are played.
const MORE_IF_SUSPECT: usize = 8;
/// What a case earns whose games keep the rules, with draws that are not fair.
const WITHOUT_FAIRNESS: f64 = 0.5;
const SHOWN_BYTES: usize = 16 << 10;

pub struct PlayerCheck<'a> {
    pub cases: Vec<Case>,
    pub player: TeachersProgram<'a>,
    pub runs: usize,
    pub io_options: IoOptions,
    pub settings: &'a Settings,
}

/// Our ends of the player's streams.
struct Opponent<'m> {
    to: PipeWriter,
    from: BufReader<PipeReader>,
    io_options: &'m IoOptions,
}

impl Opponent<'_> {
    fn tell(&mut self, text: &str, is_waiting: bool) {
        let heard =
            self.io_options.translated(&Transcript { tail: escapes::without(text), ..Transcript::default() }).tail;
        // A player that has made up its mind need not listen.
        let _ =
            self.to.write_all(format!("{}\n", serde_json::json!({ "text": heard, "waiting": is_waiting })).as_bytes());
    }
}

impl Player for Opponent<'_> {
    fn reply(&mut self, seen: &Transcript) -> (Move, Role) {
        let mut line = String::new();
        if seen.turns.len() < MOST_TURNS {
            self.tell(&seen.tail, true);
            let _ = self.from.read_line(&mut line);
        }
        let reply = match line.trim_end_matches(['\r', '\n']) {
            _ if line.is_empty() => Move::Stop,
            END_OF_INPUT => Move::EndOfInput,
            typed => Move::Line(typed.to_owned()),
        };
        (reply, Role::Other)
    }
}

impl PlayerCheck<'_> {
    /// Plays one game. The finding holds its transcript, whatever the verdict.
    fn play(&self, runner: &ProgramRunner<'_>, case: &Case, run: usize, draws: &mut Draws) -> Result<Finding, Problem> {
        let limits = Settings { judge: Judge::Rules, ..self.settings.clone() }.limits(0);
        let args = [&self.io_options.arguments[..], &case.args].concat();
        let named = fingerprint([&self.settings.seed.to_string(), &case.name, &run.to_string()]);
        let randomness = u64::from_str_radix(&named[..8], 16).unwrap_or(0) >> 1;
        let hearing = self.player.prepare_validation(case)?.with_randomness(&self.player.program, randomness ^ 1);
        let ((its_stdin, to), (from, its_stdout), never) = (io::pipe()?, io::pipe()?, AtomicBool::new(false));
        let (played, judged) = std::thread::scope(|scope| {
            let judging = scope.spawn(|| hearing.run(Input::Linked(its_stdin, its_stdout, &never)));
            let mut recorder =
                TranscriptRecorder::new(Opponent { to, from: BufReader::new(from), io_options: &self.io_options });
            let input = Input::Terminal(&mut recorder, usize::MAX);
            let invocation =
                Invocation { args: &args, files: &case.files, randomness: Some(randomness), ..Invocation::of(input) };
            let played = runner.run(invocation, &limits);
            let played = played.map(move |ran| {
                let (mut opponent, transcript) = recorder.leave(&ran);
                opponent.tell(&transcript.tail, false);
                drop(opponent.to);
                let _ = io::copy(&mut opponent.from, &mut io::sink());
                (ran.outcome, transcript)
            });
            (played, judging.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (outcome, transcript) = played?;
        runner.program.excuse(&outcome)?;
        let failure = crash::failure(&outcome, &limits).filter(|_| transcript.end != End::Own);
        let drawn = draws.add(&hearing.feedback(draws::FILE).unwrap_or_default());
        let judged = match (hearing.outcome(&judged?, "player"), drawn, failure) {
            (fault @ Outcome::Ask(_), ..) => fault,
            (_, Err(error), _) => Outcome::grader_fault(error),
            (Outcome::Wrong(objection), _, Some(failure)) => {
                Outcome::wrong(failure.verdict, format!("{}; it {}", objection.message, failure.message))
            }
            (Outcome::Right, _, Some(failure)) => Outcome::Wrong(failure),
            (objection @ Outcome::Wrong(_), ..) => objection,
            (_, Ok(Some(objection)), _) => Outcome::wrong_answer(objection),
            (Outcome::Right, Ok(None), None) => Outcome::Right,
        };
        let files = case.files.clone();
        let given =
            RunInput { args, files, input: transcript.typed(), is_typed: true, randomness, ..RunInput::default() };
        Ok(Finding {
            evidence: Some(Evidence::new(
                "",
                None,
                transcript.written().as_bytes(),
                &outcome.stderr,
                None,
                SHOWN_BYTES,
            )),
            advice: (judged.verdict() == Verdict::WrongAnswer)
                .then(|| format!("It goes wrong in game {} of the case {}.", run + 1, case.name)),
            run: Some(RecordedRun { given, output: outcome, transcript: Some(transcript) }),
            ..Finding::of(judged)
        })
    }

    fn try_one(&self, runner: &ProgramRunner<'_>, case: &Case) -> Result<Finding, Problem> {
        let (mut draws, mut last) = (Draws::default(), Finding::right());
        for run in 0..MORE_IF_SUSPECT * self.runs {
            if run >= self.runs && !draws.are_suspect() {
                break;
            }
            last = self.play(runner, case, run, &mut draws)?;
            if !last.is_right() {
                return Ok(last);
            }
        }
        Ok(match draws.bias() {
            Some(bias) => {
                let (message, mistake) = (bias.message, Some(bias.mistake));
                Finding {
                    outcome: Outcome::wrong_answer(message),
                    mistake,
                    advice: None,
                    earned: vec![WITHOUT_FAIRNESS],
                    ..last
                }
            }
            None => Finding { run: last.run, ..Finding::right() },
        })
    }
}

impl Check for PlayerCheck<'_> {
    fn items(&self) -> Vec<Item> {
        Item::of_cases(&self.cases)
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let stop = context.stop;
        context.with_runner(|runner| try_each(&self.cases, stop, |case| self.try_one(runner, case)))
    }
}
