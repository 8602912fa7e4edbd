//! A teacher types into a student's program. It is built and confined as for its cases, one run at a time.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::conflict::Conflict;
use super::regrader::{GraderSetup, Regrader};
use super::threads::{is_closing, lock};
use crate::grade::intake::Submission;
use crate::grade::judge::crash;
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::run::{Move, RunOutput};
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::{decode, visible};
use crate::grade::reading::escapes;
use crate::grade::reading::transcript::END_OF_INPUT;
use crate::grade::sandbox::{Input, Invocation, Keyboard, Stopped};

const KEY_POLL_INTERVAL: Duration = Duration::from_millis(10);
const START_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A run that is forgotten is ended after this long, which is before the sandbox would call it a fault.
const LONGEST_RUN: Duration = Duration::from_secs(15 * 60);
const LEAST_CPU_TIME: Duration = Duration::from_secs(10);
/// An animation that never ends is cut after this many lines.
const MOST_LINES: usize = 5000;
const MOST_BYTES: usize = 512 << 10;

/// A stretch of what the page's terminal shows.
#[derive(Clone, Serialize)]
#[serde(rename_all = "lowercase")]
enum Piece {
    #[serde(rename = "said")]
    Printed(String),
    Typed(String),
    Error(String),
}

#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(tag = "state", rename_all = "lowercase")]
enum State {
    #[default]
    Building,
    Running,
    Waiting,
    Ended {
        how: String,
    },
}

/// A run, as far as it has gone.
#[derive(Clone, Default, Serialize)]
pub struct TryoutView {
    id: u64,
    pieces: Vec<Piece>,
    #[serde(flatten)]
    state: State,
}

/// What is to be run.
pub struct TryoutPlan {
    pub setup: GraderSetup,
    pub submission: Submission,
    pub arguments: Vec<String>,
}

#[derive(Default)]
struct Tryout {
    view: TryoutView,
    /// The plan, until a thread takes it up.
    unstarted: Option<TryoutPlan>,
    /// What has been typed and not yet read.
    moves: VecDeque<Move>,
}

impl Tryout {
    /// Takes the next thing that the teacher has typed, and shows it.
    fn next_move(&mut self) -> Option<Move> {
        let Some(next) = self.moves.pop_front() else {
            self.view.state = State::Waiting;
            return None;
        };
        self.view.state = State::Running;
        match &next {
            Move::Line(line) => self.view.pieces.push(Piece::Typed(visible::text(line))),
            Move::EndOfInput => self.view.pieces.push(Piece::Typed(END_OF_INPUT.to_owned())),
            Move::Stop => {}
        }
        Some(next)
    }
}

/// Holds the latest run, which the page's calls and the run's thread share.
#[derive(Default)]
pub struct Tryouts {
    latest: Mutex<Tryout>,
}

impl Tryouts {
    /// Asks for a run, which ends the one before it.
    pub fn start(&self, plan: TryoutPlan) -> TryoutView {
        let mut latest = lock(&self.latest);
        let view = TryoutView { id: latest.view.id + 1, ..TryoutView::default() };
        *latest = Tryout { view: view.clone(), unstarted: Some(plan), moves: VecDeque::new() };
        view
    }

    /// Adds `moves` to what is typed into the run with this `id`, and returns how that run stands.
    pub fn type_into(&self, id: u64, moves: Vec<Move>) -> Result<TryoutView> {
        let mut latest = lock(&self.latest);
        ensure!(latest.view.id == id, Conflict::new("Another run has been started since."));
        ensure!(!moves.iter().any(has_control_character), "type one line at a time");
        if moves.contains(&Move::Stop) {
            latest.moves.clear();
        }
        latest.moves.extend(moves);
        Ok(latest.view.clone())
    }

    /// Carries out each run that is asked for, until the review closes.
    pub fn run_until_closed(&self, regrader: &Regrader<'_>) {
        std::thread::scope(|scope| {
            while !is_closing() {
                if let Some((id, plan)) = self.take_unstarted() {
                    let terminal = PageTerminal { tryouts: self, id, started: Instant::now() };
                    scope.spawn(move || terminal.run_to_end(regrader, plan));
                }
                std::thread::sleep(START_POLL_INTERVAL);
            }
        });
    }

    fn take_unstarted(&self) -> Option<(u64, TryoutPlan)> {
        let mut latest = lock(&self.latest);
        Some((latest.view.id, latest.unstarted.take()?))
    }
}

fn has_control_character(typed: &Move) -> bool {
    matches!(typed, Move::Line(line) if line.contains(|c: char| c.is_control() && c != '\t'))
}

/// Connects the run with this `id` to the page.
struct PageTerminal<'t> {
    tryouts: &'t Tryouts,
    id: u64,
    started: Instant,
}

impl PageTerminal<'_> {
    /// Changes the run. It returns `None` if a later one has taken its place.
    fn update<T>(&self, change: impl FnOnce(&mut Tryout) -> T) -> Option<T> {
        let mut latest = lock(&self.tryouts.latest);
        (latest.view.id == self.id).then(|| change(&mut latest))
    }

    fn show(&self, piece: fn(String) -> Piece, text: &str) {
        if !text.is_empty() {
            let shown = visible::text(escapes::without(&text.replace("\r\n", "\n")));
            self.update(|tryout| tryout.view.pieces.push(piece(shown)));
        }
    }

    fn run_to_end(mut self, regrader: &Regrader<'_>, plan: TryoutPlan) {
        let how = match self.run(regrader, plan) {
            Ok(how) => how,
            Err(error) => visible::line(&format!("It cannot be run: {error:#}."), 1000),
        };
        self.update(|tryout| tryout.view.state = State::Ended { how });
    }

    /// Runs the program, and says how it ended.
    fn run(&mut self, regrader: &Regrader<'_>, plan: TryoutPlan) -> Result<String> {
        regrader.with_grader(&plan.setup, |grader| {
            let (prepared, files) = grader.chosen_program(&plan.submission)?;
            let usual = Settings { judge: Judge::Rules, ..prepared.settings.clone() }.limits(0);
            let limits = Limits { cpu: usual.cpu.max(LEAST_CPU_TIME), output: MOST_BYTES, ..usual };
            let program = match prepared.build(&files) {
                Err(Problem::Build(log)) => {
                    self.show(Piece::Error, &log);
                    bail!("it does not build");
                }
                built => built?,
            };
            self.update(|tryout| tryout.view.state = State::Running);

            let args = [prepared.exercise.config.io_options().arguments, plan.arguments].concat();
            // A run whose clock and entropy the grader decides also skips its pauses, so nobody waits for them.
            let randomness = std::hash::RandomState::new().hash_one(self.id) >> 32;
            let input = Input::Terminal(self, MOST_LINES);
            let invocation = Invocation { args: &args, randomness: Some(randomness), ..Invocation::of(input) };
            let ran = program.run_fresh(&program.sandbox(regrader.workspace)?, invocation, &limits)?;

            self.show(Piece::Printed, &decode(&ran.outcome.stdout));
            self.show(Piece::Error, &ran.outcome.stderr);
            Ok(describe_ending(ran.stopped, &ran.outcome, &limits))
        })
    }
}

fn describe_ending(stopped: Option<Stopped>, output: &RunOutput, limits: &Limits) -> String {
    match stopped {
        Some(Stopped::ByKeyboard) => "It was stopped.".to_owned(),
        Some(Stopped::AtLastLine) => format!("It was stopped after {MOST_LINES} lines."),
        None => match crash::failure(output, limits) {
            Some(fault) => format!("It {}.", visible::line(&fault.message, 500)),
            None => "It has ended.".to_owned(),
        },
    }
}

impl Keyboard for PageTerminal<'_> {
    fn is_watching(&self) -> bool {
        true
    }

    fn watch(&mut self, printed: &[u8]) -> bool {
        self.show(Piece::Printed, &decode(printed));
        self.update(|tryout| !tryout.moves.contains(&Move::Stop)).unwrap_or(false)
    }

    fn reply(&mut self, printed: &[u8]) -> Move {
        self.show(Piece::Printed, &decode(printed));
        while !is_closing() && self.started.elapsed() < LONGEST_RUN {
            let Some(typed) = self.update(Tryout::next_move) else { break };
            match typed {
                Some(next) => return next,
                None => std::thread::sleep(KEY_POLL_INTERVAL),
            }
        }
        Move::Stop
    }
}
