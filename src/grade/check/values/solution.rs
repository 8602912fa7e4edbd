//! The solution's side: its runs, and the values that are learnt from them.

use anyhow::{Result, bail};

use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::check::teachers_program::TeachersProgram;
use crate::grade::dialogue::FixedReplies;
use crate::grade::dialogue::IoOptions;
use crate::grade::judge::{crash, written_files};
use crate::grade::model::case::Case;
use crate::grade::model::decode;
use crate::grade::model::run::{Ending, RunInput, RunOutput};
use crate::grade::reading::transcript::{END_OF_INPUT, End, Transcript};
use crate::grade::reading::values::{ExpectedValues, Fact, PrintedText};
use crate::grade::sandbox::{Input, Invocation};

/// Every run has the same clock, so that a date is wording.
pub const RANDOMNESS: u64 = 1;
/// A terminal takes no longer line.
const LONGEST_LINE: usize = 4000;

/// A program may refuse its input on stderr, and end with any code.
pub fn add_complaint(transcript: &mut Transcript, outcome: &RunOutput) {
    let has_a_trace = ["Traceback (", "Exception in thread", "    at ", "panicked at", "context...:", ".program: "]
        .iter()
        .any(|sign| outcome.stderr.contains(sign));
    if matches!(outcome.ending, Ending::Exit(_)) && transcript.end != End::Left && !has_a_trace {
        transcript.tail += &outcome.stderr;
        transcript.end = End::Own;
    }
}

/// What the screen shows when `input` is typed to the solution, and then the files that it writes.
pub fn transcript_of(
    solution: &TeachersProgram<'_>,
    extras: &RunInput,
    outputs: &[String],
    name: &str,
) -> Result<String> {
    let input = &extras.input;
    if input.lines().any(|line| line.len() > LONGEST_LINE) {
        bail!(
            "{name} has a line of over {LONGEST_LINE} bytes, which cannot be typed at a terminal; use judge = \"exact\""
        );
    }
    let mut recorder = TranscriptRecorder::new(FixedReplies(input.lines().chain([END_OF_INPUT]).map(str::to_owned)));
    let input = Input::Terminal(&mut recorder, usize::MAX);
    let invocation = Invocation {
        args: &extras.args,
        files: &extras.files,
        outputs,
        randomness: Some(RANDOMNESS),
        ..Invocation::of(input)
    };
    let ran = solution.run(invocation)?;
    let (_, mut transcript) = recorder.leave(&ran);
    add_complaint(&mut transcript, &ran.outcome);
    match crash::failure(&ran.outcome, &solution.limits)
        .map(|fault| (fault.verdict, fault.message))
        .filter(|_| transcript.end != End::Own)
    {
        Some((_, cause)) => bail!("{} fails on {name}: it {cause}", solution.path.display()),
        None if transcript.end == End::Left => bail!("{} asks for more input than {name} has", solution.path.display()),
        None => Ok(transcript.written() + &decode(&written_files::written(&ran.written, outputs))),
    }
}

/// What a run said on the screen, and then in each file that it wrote. Those follow the tail of `transcript`.
pub fn said(
    case: &Case,
    extras: &RunInput,
    transcript: &Transcript,
    is_typed: bool,
    outputs: &[String],
) -> Vec<Option<PrintedText>> {
    let files = extras.files.values().map(|bytes| decode(bytes));
    let given: Vec<String> =
        extras.args.iter().cloned().chain(case.input.lines().map(str::to_owned)).chain(files).collect();
    let rows_before: usize = transcript.turns.iter().map(|turn| turn.said.matches('\n').count() + 1).sum();
    let sheet = |(at, sheet): (usize, Option<(&[u8], usize)>)| {
        let (text, above) = sheet.map(|(bytes, above)| (decode(bytes), above))?;
        if at == 0 {
            let answers_input = is_typed && extras.args.is_empty() && extras.files.is_empty();
            return Some(PrintedText::of(
                given.clone(),
                &Transcript { tail: text, ..transcript.clone() },
                answers_input,
            ));
        }
        let mut said = PrintedText::of_text(given.clone(), &text);
        said.lines.iter_mut().for_each(|line| line.row += rows_before + above);
        Some(said)
    };
    written_files::split(transcript.tail.as_bytes(), outputs).into_iter().enumerate().map(sheet).collect()
}

/// The values on the screen, and in each file.
pub struct ExpectedOutputs {
    keys: Vec<ExpectedValues>,
    pub outputs: Vec<String>,
    /// For each case, whether each sheet is there.
    are_written: Vec<Vec<bool>>,
    /// For each case, whether the solution itself would be found at fault, so that no one else can be for sure.
    are_misread: Vec<bool>,
}

impl ExpectedOutputs {
    pub(super) fn learn(
        cases: &[Case],
        outputs: &[String],
        io_options: &IoOptions,
        tolerance: Option<f64>,
    ) -> (Self, Vec<Transcript>) {
        let read = |case: &Case| {
            let extras = io_options.run_input(case);
            let transcript = Transcript::read(case.answer.text(), &extras.input);
            (
                said(case, &extras, &io_options.translated(&transcript), !transcript.turns.is_empty(), outputs),
                transcript,
            )
        };
        let (runs, transcripts): (Vec<Vec<Option<PrintedText>>>, Vec<Transcript>) = cases.iter().map(read).unzip();
        let key = |at: usize| {
            let said: Vec<PrintedText> = runs.iter().map(|sheets| sheets[at].clone().unwrap_or_default()).collect();
            ExpectedValues::learn(&said, tolerance, at > 0 || outputs.is_empty())
        };
        let are_written = runs.iter().map(|sheets| sheets.iter().map(Option::is_some).collect()).collect();
        let keys = (0..=outputs.len()).map(key).collect();
        let sheets = Self { keys, outputs: outputs.to_vec(), are_written, are_misread: vec![false; runs.len()] };
        let own = sheets.facts(&runs.into_iter().enumerate().collect::<Vec<_>>());
        let are_misread = own.iter().map(|facts| facts.iter().any(|fact| fact.fault.is_some())).collect();
        (Self { are_misread, ..sheets }, transcripts)
    }

    fn name(&self, at: usize) -> Option<&String> {
        self.outputs.get(at.checked_sub(1)?)
    }

    /// What is looked for, a few words each.
    pub fn describe(&self) -> Vec<String> {
        let of_sheet = |(at, key): (usize, &ExpectedValues)| {
            let place = self.name(at).map_or(String::new(), |name| format!("in {name}, "));
            key.describe().into_iter().map(move |value| format!("{place}{value}"))
        };
        self.keys.iter().enumerate().flat_map(of_sheet).collect()
    }

    /// Whether nothing that the solution says changes with its input.
    pub fn is_all_alike(&self) -> bool {
        self.keys.iter().all(|key| key.is_constant || key.is_empty())
    }

    /// The lines whose numbers are the same in every case, and so are taken for wording.
    pub fn constants(&self) -> impl Iterator<Item = &String> {
        self.keys.iter().flat_map(|key| &key.constants)
    }

    /// Whether `output` holds every number of a case somewhere.
    pub fn may_be_in(&self, case: usize, output: &str) -> bool {
        self.keys.iter().all(|key| key.may_be_in(case, output))
    }

    /// What is found in `runs`, each of which names its case.
    pub(super) fn facts(&self, runs: &[(usize, Vec<Option<PrintedText>>)]) -> Vec<Vec<Fact>> {
        let (mut all, cases) = (vec![Vec::new(); runs.len()], runs.iter().map(|(case, _)| *case).collect::<Vec<_>>());
        for (at, key) in self.keys.iter().enumerate() {
            let said: Vec<PrintedText> =
                runs.iter().map(|(_, sheets)| sheets[at].clone().unwrap_or_default()).collect();
            for ((facts, (case, sheets)), mut found) in all.iter_mut().zip(runs).zip(key.facts(&cases, &said)) {
                if let Some(name) = self.name(at) {
                    found
                        .iter_mut()
                        .filter_map(|fact| fact.fault.as_mut())
                        .for_each(|fault| *fault = format!("in {name}, {fault}"));
                    if self.are_written[*case][at] != sheets[at].is_some() {
                        let weight = found.len().max(1) - 1;
                        found = vec![Fact::wrong(written_files::mismatch(name, sheets[at].is_none()), None)];
                        found.extend(vec![Fact { fault: None, ..found[0].clone() }; weight]);
                    }
                }
                facts.extend(
                    found
                        .into_iter()
                        .map(|fact| Fact { is_doubtful: fact.is_doubtful || self.are_misread[*case], ..fact }),
                );
            }
        }
        all
    }
}
