//! A teacher's program that plays against the submission, a line of JSON a turn.

mod draws;

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::sync::atomic::AtomicBool;

use self::draws::Draws;
use super::recorder::TranscriptRecorder;
use super::rules::IoOptions;
use super::teachers_program::TeachersProgram;
use super::{Cases, Check, CheckContext, Finding, Item, ProgramRunner, Rerun};
use crate::grade::dialogue::Player;
use crate::grade::fingerprint;
use crate::grade::judge::crash;
use crate::grade::model::case::Case;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::run::Move;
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
    pub cases: Cases,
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
        let (mut extras, limits) =
            (self.cases.extras(case), Settings { judge: Judge::Rules, ..self.settings.clone() }.limits(0));
        extras.args.splice(0..0, self.io_options.arguments.clone());
        let named = fingerprint([&self.settings.seed.to_string(), &case.name, &run.to_string()]);
        let randomness = u64::from_str_radix(&named[..8], 16).unwrap_or(0) >> 1;
        let hearing = self
            .player
            .hearing(&case.input, case.answer.text(), &[])?
            .command_with_randomness(&self.player.program, randomness ^ 1);
        let ((its_stdin, to), (from, its_stdout), never) = (io::pipe()?, io::pipe()?, AtomicBool::new(false));
        let (played, judged) = std::thread::scope(|scope| {
            let judging = scope.spawn(|| hearing.run(Input::Linked(its_stdin, its_stdout, &never)));
            let mut recorder =
                TranscriptRecorder::new(Opponent { to, from: BufReader::new(from), io_options: &self.io_options });
            let input = Input::Terminal(&mut recorder, usize::MAX);
            let invocation = Invocation {
                args: &extras.args,
                files: &extras.files,
                randomness: Some(randomness),
                ..Invocation::of(input)
            };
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
        let (verdict, message) =
            match (hearing.ruling(&judged?, "player").map_err(|error| format!("{error:#}")), drawn, failure) {
                (Err(error), ..) | (_, Err(error), _) => (Verdict::GraderError, error),
                (Ok(Some(objection)), _, Some((verdict, message))) => (verdict, format!("{objection}; it {message}")),
                (Ok(None), _, Some(failure)) => failure,
                (Ok(Some(objection)), ..) | (_, Ok(Some(objection)), _) => (Verdict::WrongAnswer, objection),
                (Ok(None), Ok(None), None) => (Verdict::Accepted, String::new()),
            };
        let rerun = Rerun { extras, input: transcript.typed(), is_typed: true, randomness };
        Ok(Finding {
            evidence: Some(Evidence::new(
                "",
                None,
                transcript.written().as_bytes(),
                &outcome.stderr,
                None,
                SHOWN_BYTES,
            )),
            command: rerun.command(runner.program),
            advice: (verdict == Verdict::WrongAnswer)
                .then(|| format!("It goes wrong in game {} of the case {}.", run + 1, case.name)),
            rerun: Some(rerun),
            ..Finding::of(verdict, message)
        })
    }

    fn try_one(&self, runner: &ProgramRunner<'_>, case: &Case) -> Result<Finding, Problem> {
        let (mut draws, mut last) = (Draws::default(), Finding::default());
        for run in 0..MORE_IF_SUSPECT * self.runs {
            if run >= self.runs && !draws.are_suspect() {
                break;
            }
            last = self.play(runner, case, run, &mut draws)?;
            if last.verdict != Verdict::Accepted {
                return Ok(last);
            }
        }
        Ok(match draws.bias() {
            Some(bias) => {
                let (message, mistake) = (bias.message, Some(bias.mistake));
                Finding {
                    verdict: Verdict::WrongAnswer,
                    message,
                    mistake,
                    advice: None,
                    earned: vec![WITHOUT_FAIRNESS],
                    ..last
                }
            }
            None => Finding { rerun: last.rerun, ..Finding::accepted() },
        })
    }
}

impl Check for PlayerCheck<'_> {
    fn items(&self) -> Vec<Item> {
        self.cases.items()
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        context.with_runner(|runner| self.cases.try_each(|case| self.try_one(runner, case)))
    }
}
