//! A teacher types into a student's program. It is built and confined as for its cases, one run at a time.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail, ensure};
use serde::Serialize;

use super::regrader::Setting;
use super::steps::Conflict;
use super::{Regrader, held, is_closing};
use crate::grade::intake::Submission;
use crate::grade::judge::crash;
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::run::Move;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::{decode, visible};
use crate::grade::reading::escapes;
use crate::grade::reading::transcript::END_OF_INPUT;
use crate::grade::sandbox::{Input, Invocation, Keyboard, Stopped};

const LOOK: Duration = Duration::from_millis(10);
/// A run that is forgotten is ended after this long, which is before the sandbox would call it a fault.
const LONGEST: Duration = Duration::from_secs(15 * 60);
/// An animation that never ends is cut after this many lines.
const MOST_LINES: usize = 5000;
const MOST_BYTES: usize = 512 << 10;

#[derive(Clone, Serialize)]
#[serde(rename_all = "lowercase")]
enum Piece {
    #[serde(rename = "said")]
    PrintedText(String),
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
pub(super) struct View {
    id: u64,
    pieces: Vec<Piece>,
    #[serde(flatten)]
    state: State,
}

pub(super) struct Request {
    pub setting: Setting,
    pub settings: Settings,
    pub submission: Submission,
    pub arguments: Vec<String>,
}

#[derive(Default)]
struct Latest {
    view: View,
    unstarted: Option<Request>,
    /// What has been typed and not yet read.
    moves: VecDeque<Move>,
}

#[derive(Default)]
pub(super) struct Tryouts(Mutex<Latest>);

/// The teacher's side of the run with this id.
struct Chair<'t> {
    tryouts: &'t Tryouts,
    id: u64,
    started: Instant,
}

fn shown(text: &str) -> String {
    visible::text(escapes::without(&text.replace("\r\n", "\n")))
}

impl Chair<'_> {
    /// Changes the run, unless a later one has taken its place.
    fn update<T>(&self, change: impl FnOnce(&mut Latest) -> T) -> Option<T> {
        let mut latest = held(&self.tryouts.0);
        (latest.view.id == self.id).then(|| change(&mut latest))
    }

    fn show(&self, piece: fn(String) -> Piece, text: &str) {
        self.update(|latest| latest.view.pieces.extend((!text.is_empty()).then(|| piece(shown(text)))));
    }

    /// Runs the program, and says how it ended.
    fn run(&mut self, course: &Regrader<'_>, request: Request) -> Result<String> {
        let usual = Settings { judge: Judge::Rules, ..request.settings }.limits(0);
        let limits = Limits { cpu: usual.cpu.max(Duration::from_secs(10)), output: MOST_BYTES, ..usual };
        course.with_grader(&request.setting, |grader, assignment| {
            let program = match grader.build(&request.submission) {
                Err(Problem::Build(log)) => {
                    self.show(Piece::Error, &log);
                    bail!("it does not build");
                }
                built => built?,
            };
            self.update(|latest| latest.view.state = State::Running);
            let args = [assignment.exercise().config.io_options().arguments, request.arguments].concat();
            // A steadied run skips its pauses, so nobody waits for them.
            let randomness = std::hash::RandomState::new().hash_one(self.id) >> 32;
            let input = Input::Terminal(self, MOST_LINES);
            let invocation = Invocation { args: &args, randomness: Some(randomness), ..Invocation::of(input) };
            let ran = program.sandbox(course.workspace)?.invoke(
                &program.command_with_randomness(randomness),
                invocation,
                &limits,
            )?;
            self.show(Piece::PrintedText, &decode(&ran.outcome.stdout));
            self.show(Piece::Error, &ran.outcome.stderr);
            Ok(match (ran.stopped, crash::failure(&ran.outcome, &limits).map(|fault| (fault.verdict, fault.message))) {
                (Some(Stopped::ByKeyboard), _) => "It was stopped.".to_owned(),
                (Some(Stopped::AtLastLine), _) => format!("It was stopped after {MOST_LINES} lines."),
                (None, Some((_, cause))) => format!("It {}.", visible::line(&cause, 500)),
                (None, None) => "It has ended.".to_owned(),
            })
        })
    }
}

impl Keyboard for Chair<'_> {
    fn reply(&mut self, printed: &[u8]) -> Move {
        self.show(Piece::PrintedText, &decode(printed));
        while !is_closing() && self.started.elapsed() < LONGEST {
            let next = self.update(|Latest { view, moves, .. }| {
                let next = moves.pop_front();
                view.state = if next.is_some() { State::Running } else { State::Waiting };
                match &next {
                    Some(Move::Line(line)) => view.pieces.push(Piece::Typed(visible::text(line))),
                    Some(Move::EndOfInput) => view.pieces.push(Piece::Typed(END_OF_INPUT.to_owned())),
                    _ => {}
                }
                next
            });
            match next {
                None => break,
                Some(Some(next)) => return next,
                Some(None) => std::thread::sleep(LOOK),
            }
        }
        Move::Stop
    }
}

impl Tryouts {
    /// Asks for a run, which ends the one before it.
    pub fn start(&self, request: Request) -> View {
        let mut latest = held(&self.0);
        let view = View { id: latest.view.id + 1, ..View::default() };
        *latest = Latest { view: view.clone(), unstarted: Some(request), moves: VecDeque::new() };
        view
    }

    /// The run with this `id`, once `moves` are added to what is typed.
    pub fn look(&self, id: u64, moves: Vec<Move>) -> Result<View> {
        let mut latest = held(&self.0);
        ensure!(latest.view.id == id, Conflict("Another run has been started since.".to_owned()));
        let has_control =
            |own: &Move| matches!(own, Move::Line(line) if line.contains(|c: char| c.is_control() && c != '\t'));
        ensure!(!moves.iter().any(has_control), "type one line at a time");
        if moves.contains(&Move::Stop) {
            latest.moves.clear();
        }
        latest.moves.extend(moves);
        Ok(latest.view.clone())
    }

    /// Carries out each run that is asked for, until the review closes.
    pub fn attend(&self, course: &Regrader<'_>) {
        std::thread::scope(|scope| {
            while !is_closing() {
                let mut latest = held(&self.0);
                if let Some(request) = latest.unstarted.take() {
                    let mut chair = Chair { tryouts: self, id: latest.view.id, started: Instant::now() };
                    scope.spawn(move || {
                        let ran = chair.run(course, request).map_err(|error| anyhow!("It cannot be run: {error:#}."));
                        let how = ran.unwrap_or_else(|error| visible::line(&error.to_string(), 1000));
                        chair.update(|latest| latest.view.state = State::Ended { how });
                    });
                }
                drop(latest);
                std::thread::sleep(5 * LOOK);
            }
        });
    }
}
