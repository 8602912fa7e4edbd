//! Plays the games of each case, and tests what was drawn in them.

use std::io;
use std::sync::atomic::AtomicBool;

use super::doubt;
use super::draws::{self, Draws};
use super::opponent::Opponent;
use crate::grade::check::cases::try_each;
use crate::grade::check::context::CheckContext;
use crate::grade::check::interface::Check;
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::check::runner::ProgramRunner;
use crate::grade::check::teachers_program::{TeachersProgram, ValidatorRun};
use crate::grade::dialogue::IoOptions;
use crate::grade::fingerprint;
use crate::grade::judge::crash;
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::model::case::Case;
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::{Fault, Outcome};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::run::{RunInput, RunOutput};
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::reading::transcript::{End, Transcript};
use crate::grade::sandbox::{Input, Invocation};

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

/// One game, as both sides saw it.
struct Game {
    output: RunOutput,
    transcript: Transcript,
    players_output: RunOutput,
}

/// What a game comes to. `drawn` is an objection to what was drawn, or why the player's list of draws is no good.
fn outcome_of(players: Outcome, drawn: Result<Option<String>, String>, failure: Option<Fault>) -> Outcome {
    match (players, drawn, failure) {
        (question @ Outcome::Ask(_), ..) => question,
        (_, Err(error), _) => Outcome::grader_fault(error),
        (Outcome::Wrong(objection), _, Some(failure)) => {
            Outcome::wrong(failure.verdict, format!("{}; it {}", objection.message, failure.message))
        }
        (Outcome::Right, _, Some(failure)) => Outcome::Wrong(failure),
        (objection @ Outcome::Wrong(_), ..) => objection,
        (Outcome::Right, Ok(Some(objection)), None) => Outcome::wrong_answer(objection),
        (Outcome::Right, Ok(None), None) => Outcome::Right,
    }
}

impl PlayerCheck<'_> {
    fn limits(&self) -> Limits {
        Settings { judge: Judge::Rules, ..self.settings.clone() }.limits(0)
    }

    fn given_in(&self, case: &Case, game_number: usize) -> RunInput {
        let hash = fingerprint([&self.settings.seed.to_string(), &case.name, &game_number.to_string()]);
        RunInput {
            args: [&self.io_options.arguments[..], &case.args].concat(),
            files: case.files.clone(),
            is_typed: true,
            randomness: u64::from_str_radix(&hash[..8], 16).unwrap_or(0) >> 1,
            ..RunInput::default()
        }
    }

    /// Runs the program and the player side by side.
    fn play(&self, runner: &ProgramRunner<'_>, given: &RunInput, player: &ValidatorRun<'_>) -> io::Result<Game> {
        let (players_stdin, to_player) = io::pipe()?;
        let (from_player, players_stdout) = io::pipe()?;
        let never_stopped = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let playing = scope.spawn(|| player.run(Input::Linked(players_stdin, players_stdout, &never_stopped)));
            let mut recorder = TranscriptRecorder::new(Opponent::new(to_player, from_player, &self.io_options));
            let invocation = Invocation {
                args: &given.args,
                files: &given.files,
                randomness: Some(given.randomness),
                ..Invocation::of(Input::Terminal(&mut recorder, usize::MAX))
            };
            let ran = runner.run(invocation, &self.limits())?;
            let (opponent, transcript) = recorder.leave(&ran);
            opponent.finish(&transcript.tail);
            let players_output = playing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            Ok(Game { output: ran.outcome, transcript, players_output })
        })
    }

    /// Plays and judges one game. The finding holds its transcript, whatever the verdict.
    fn try_game(
        &self,
        runner: &ProgramRunner<'_>,
        case: &Case,
        number: usize,
        draws: &mut Draws,
    ) -> Result<Finding, Problem> {
        let given = self.given_in(case, number);
        let player = self.player.prepare_validation(case)?.with_randomness(&self.player.program, given.randomness ^ 1);
        let Game { output, transcript, players_output } = self.play(runner, &given, &player)?;
        runner.program.excuse(&output)?;
        let failure = if transcript.end == End::Own { None } else { crash::failure(&output, &self.limits()) };
        let drawn = draws.add(&player.feedback(draws::FILE).unwrap_or_default());
        let mut outcome = outcome_of(player.outcome(&players_output, "player"), drawn, failure);
        if !matches!(outcome.verdict(), Verdict::Accepted | Verdict::GraderError)
            && let Some(question) =
                doubt::about_the_dialogue(&transcript, &self.io_options.answers, crash::choked_on_input(&output))
        {
            outcome = Outcome::Ask(question);
        }
        let mut finding = Finding::of(outcome);
        finding.evidence =
            Some(Evidence::new("", None, transcript.written().as_bytes(), &output.stderr, None, SHOWN_BYTES));
        if finding.verdict() == Verdict::WrongAnswer {
            finding.advice = Some(format!("It goes wrong in game {} of case {}.", number + 1, case.name));
        }
        finding.run = Some(RecordedRun {
            given: RunInput { input: transcript.typed(), ..given },
            output,
            transcript: Some(transcript),
        });
        Ok(finding)
    }

    fn try_case(&self, runner: &ProgramRunner<'_>, case: &Case) -> Result<Finding, Problem> {
        let mut draws = Draws::default();
        let mut last = Finding::right();
        for number in 0..MORE_IF_SUSPECT * self.runs {
            if number >= self.runs && !draws.are_suspect() {
                break;
            }
            last = self.try_game(runner, case, number, &mut draws)?;
            if !last.is_right() {
                return Ok(last);
            }
        }
        let Some(bias) = draws.bias() else { return Ok(Finding { run: last.run, ..Finding::right() }) };
        Ok(Finding {
            outcome: Outcome::wrong_answer(bias.message),
            mistake: Some(bias.mistake),
            earned: vec![WITHOUT_FAIRNESS],
            ..last
        })
    }
}

impl Check for PlayerCheck<'_> {
    fn items(&self) -> Vec<Item> {
        Item::of_cases(&self.cases)
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let stop = context.stop;
        context.with_runner(|runner| try_each(&self.cases, stop, |case| self.try_case(runner, case)))
    }
}
