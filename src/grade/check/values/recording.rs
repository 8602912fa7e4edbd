//! Makes one run for the values judge, of the solution or of a student's program.

use std::io;

use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::dialogue::Player;
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::judge::written_files;
use crate::grade::model::decode;
use crate::grade::model::run::{Ending, RunInput};
use crate::grade::reading::transcript::{End, Transcript};
use crate::grade::sandbox::{Input, Invocation, Ran, Restartable};

/// Every run has the same clock, so that a printed time is wording.
pub const RANDOMNESS: u64 = 1;
/// How much is kept of what an endless loop has printed.
const MOST_LINES_OF_A_LOOP: usize = 200;
const LONGEST_LINE_OF_A_LOOP: usize = 200;
/// What a runtime writes when a program crashes, as opposed to a message of the program's own.
const SIGNS_OF_A_CRASH: [&str; 6] =
    ["Traceback (", "Exception in thread", "    at ", "panicked at", "context...:", ".program: "];

/// What one run is given, and the files that it must write.
pub struct Recording<'a> {
    pub given: RunInput,
    pub file_names: &'a [String],
}

/// A program may refuse its input on stderr, and end with any code. That is then part of what it says.
pub fn add_complaint(transcript: &mut Transcript, ran: &Ran) {
    let has_crashed = SIGNS_OF_A_CRASH.iter().any(|sign| ran.outcome.stderr.contains(sign));
    if matches!(ran.outcome.ending, Ending::Exit(_)) && transcript.end != End::Left && !has_crashed {
        transcript.tail += &ran.outcome.stderr;
        transcript.end = End::Own;
    }
}

fn start_of_a_loop(text: &str) -> String {
    let lines = text.split_inclusive('\n').take(MOST_LINES_OF_A_LOOP);
    lines.map(|line| &line[..line.floor_char_boundary(LONGEST_LINE_OF_A_LOOP)]).collect()
}

impl Recording<'_> {
    fn invocation<'i>(&'i self, input: Input<'i>) -> Invocation<'i> {
        Invocation {
            args: &self.given.args,
            files: &self.given.files,
            outputs: self.file_names,
            randomness: Some(self.given.randomness),
            ..Invocation::of(input)
        }
    }

    /// The files that were written follow the tail of the transcript.
    fn recorded(&self, given: RunInput, mut transcript: Transcript, mut ran: Ran) -> RecordedRun {
        add_complaint(&mut transcript, &ran);
        if !ran.outcome.ending.is_within_limits() {
            transcript.tail = start_of_a_loop(&transcript.tail);
        }
        transcript.tail += &decode(&written_files::written(&ran.written, self.file_names));
        ran.outcome.stdout = Vec::new();
        RecordedRun { given, output: ran.outcome, transcript: Some(transcript) }
    }

    /// Has `run` start the program at a terminal, where the player that `make_player` makes replies.
    pub fn at_a_terminal<P: Player, E>(
        &self,
        make_player: impl Fn() -> P,
        run: impl FnOnce(Invocation<'_>) -> Result<Ran, E>,
    ) -> Result<(P, RecordedRun), E> {
        let mut keyboard = Restartable::new(|| TranscriptRecorder::new(make_player()));
        let ran = run(self.invocation(Input::Terminal(&mut keyboard, usize::MAX)))?;
        let (player, transcript) = keyboard.into_inner().leave(&ran);
        let given = RunInput { input: transcript.typed(), is_typed: true, ..self.given.clone() };
        Ok((player, self.recorded(given, transcript, ran)))
    }

    /// Has `run` start the program with its input piped in.
    pub fn piped<E: From<io::Error>>(
        &self,
        run: impl FnOnce(Invocation<'_>) -> Result<Ran, E>,
    ) -> Result<RecordedRun, E> {
        let ran = run(Invocation { randomness: None, ..self.invocation(Input::Piped(self.given.input.as_bytes())) })?;
        let end = if ran.outcome.ending == Ending::Exit(0) { End::Own } else { End::Failed };
        let transcript = Transcript { tail: decode(&ran.outcome.stdout), end, ..Transcript::default() };
        Ok(self.recorded(self.given.clone(), transcript, ran))
    }
}
