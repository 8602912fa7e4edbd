//! A run in a fresh process, recorded so that a host can be asked to repeat it.

use std::io;
use std::time::Duration;

use crate::grade::build::Program;
use crate::grade::model::case::FileContents;
use crate::grade::model::confinement::Limits;
use crate::grade::model::run::{Ending, Move};
use crate::grade::sandbox::{HostedRunner, Input, Invocation, Keyboard, Ran, Sandbox};

/// To repeat a longer run would cost more time than a host saves.
const LONGEST: Duration = Duration::from_secs(1);
/// A host gathers what is printed character by character, so it also saves up to this much for each byte.
const SAVED_FOR_A_BYTE: Duration = Duration::from_micros(4);

/// What a program printed before it waited, and the reply.
struct Exchange {
    printed: Vec<u8>,
    reply: Move,
}

enum RecordedInput {
    Piped(Vec<u8>),
    Typed { exchanges: Vec<Exchange>, most_lines: usize },
}

pub struct ReferenceRun {
    args: Vec<String>,
    files: FileContents,
    outputs: Vec<String>,
    randomness: Option<u64>,
    input: RecordedInput,
    limits: Limits,
    ran: Ran,
}

impl ReferenceRun {
    /// Makes a run in a fresh process. It gives a record too, if a host should be able to repeat the run.
    pub fn record(
        program: &Program,
        sandbox: &Sandbox<'_>,
        invocation: Invocation<'_>,
        limits: &Limits,
    ) -> io::Result<(Ran, Option<Self>)> {
        let Invocation { args, files, outputs, randomness, .. } = invocation;
        let (ran, input) = match invocation.input {
            Input::Piped(bytes) => {
                (program.run_fresh(sandbox, invocation, limits)?, RecordedInput::Piped(bytes.to_vec()))
            }
            Input::Terminal(keyboard, most_lines) => {
                let mut recorder = ExchangeRecorder { keyboard, exchanges: Vec::new() };
                let recorded = Invocation { input: Input::Terminal(&mut recorder, most_lines), ..invocation };
                let ran = program.run_fresh(sandbox, recorded, limits)?;
                (ran, RecordedInput::Typed { exchanges: recorder.exchanges, most_lines })
            }
            Input::Linked(..) => return Ok((program.run_fresh(sandbox, invocation, limits)?, None)),
        };
        if !is_fit_to_repeat(&ran, limits) {
            return Ok((ran, None));
        }
        let reference = Self {
            args: args.to_vec(),
            files: files.clone(),
            outputs: outputs.to_vec(),
            randomness,
            input,
            limits: *limits,
            ran: ran.clone(),
        };
        Ok((ran, Some(reference)))
    }

    /// Whether the same run in `hosted` prints, writes and ends just as this one did.
    pub fn is_repeated_by(&self, hosted: &mut HostedRunner, sandbox: &Sandbox<'_>) -> io::Result<bool> {
        let mut replayer = ExchangeReplayer { remaining: &[], has_differed: false };
        let input = match &self.input {
            RecordedInput::Piped(bytes) => Input::Piped(bytes),
            RecordedInput::Typed { exchanges, most_lines } => {
                replayer.remaining = exchanges;
                Input::Terminal(&mut replayer, *most_lines)
            }
        };
        let invocation = Invocation {
            args: &self.args,
            files: &self.files,
            outputs: &self.outputs,
            randomness: self.randomness,
            ..Invocation::of(input)
        };
        let Some(again) = hosted.invoke(sandbox, invocation, &self.limits)? else { return Ok(false) };
        Ok(replayer.remaining.is_empty()
            && !replayer.has_differed
            && again.outcome.ending == self.ran.outcome.ending
            && again.outcome.stdout == self.ran.outcome.stdout
            && again.outcome.stderr == self.ran.outcome.stderr
            && again.stopped == self.ran.stopped
            && again.written == self.ran.written)
    }
}

/// A host gives up a run that crashes. It must also not spare a program a start that takes much of its time limit.
fn is_fit_to_repeat(ran: &Ran, limits: &Limits) -> bool {
    let ended_well = match ran.outcome.ending {
        Ending::Exit(0) => true,
        Ending::Exit(_) => ran.outcome.stderr.is_empty(),
        _ => false,
    };
    let longest = LONGEST + SAVED_FOR_A_BYTE * ran.outcome.stdout.len() as u32;
    ended_well && ran.outcome.time <= longest.min(limits.cpu / 2)
}

/// Passes on the replies of another keyboard, and keeps them.
struct ExchangeRecorder<'a> {
    keyboard: &'a mut dyn Keyboard,
    exchanges: Vec<Exchange>,
}

impl Keyboard for ExchangeRecorder<'_> {
    fn reply(&mut self, printed: &[u8]) -> Move {
        let reply = self.keyboard.reply(printed);
        self.exchanges.push(Exchange { printed: printed.to_vec(), reply: reply.clone() });
        reply
    }
}

/// Gives the recorded replies for as long as the program prints what was recorded.
struct ExchangeReplayer<'a> {
    remaining: &'a [Exchange],
    has_differed: bool,
}

impl Keyboard for ExchangeReplayer<'_> {
    fn reply(&mut self, printed: &[u8]) -> Move {
        match self.remaining.split_first() {
            Some((next, rest)) if next.printed == printed => {
                self.remaining = rest;
                next.reply.clone()
            }
            _ => {
                self.has_differed = true;
                Move::Stop
            }
        }
    }
}
