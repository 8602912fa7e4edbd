//! The values on the screen and in each file that must be written.

use super::expected::ExpectedValues;
use super::page::Page;
use super::settings::ValueSettings;
use super::value_outcome::{RunOutcomes, ValueOutcome, fault};
use crate::grade::judge::written_files;
use crate::grade::model::case::Case;
use crate::grade::model::decode;
use crate::grade::model::results::TeacherAnswers;
use crate::grade::model::run::RunInput;
use crate::grade::reading::transcript::Transcript;

/// What one run showed: the screen, and then each file. A file that was not written is `None`.
pub struct Shown(Vec<Option<Page>>);

pub struct ExpectedOutputs {
    /// The values on the screen, and then those in each file.
    values: Vec<ExpectedValues>,
    pub file_names: Vec<String>,
    /// For each case, whether the solution has each of those outputs.
    is_written: Vec<Vec<bool>>,
}

impl Shown {
    /// A run on the case with this `number`. The files follow the tail of `transcript`. With `is_typed`, what comes
    /// before the first reply answers nothing.
    pub fn of(
        number: usize,
        case: &Case,
        given: &RunInput,
        transcript: &Transcript,
        is_typed: bool,
        file_names: &[String],
    ) -> Self {
        let mut inputs = given.args.clone();
        inputs.extend(case.input.lines().map(str::to_owned));
        for bytes in case.files.values() {
            inputs.extend(decode(bytes).lines().map(str::to_owned));
        }
        let rows_before_tail: usize = transcript.turns.iter().map(|turn| turn.said.matches('\n').count() + 1).sum();
        let answers_typed_input = is_typed && given.args.is_empty() && case.files.is_empty();
        let mut pages = Vec::new();
        for part in written_files::split(transcript.tail.as_bytes(), file_names) {
            let is_the_screen = pages.is_empty();
            pages.push(part.map(|(bytes, rows_above)| {
                let text = String::from_utf8_lossy(bytes).into_owned();
                if is_the_screen {
                    Page::of_screen(
                        number,
                        inputs.clone(),
                        &Transcript { tail: text, ..transcript.clone() },
                        answers_typed_input,
                    )
                } else {
                    Page::of_file(number, inputs.clone(), &text, rows_before_tail + rows_above)
                }
            }));
        }
        Self(pages)
    }

    fn case(&self) -> usize {
        self.0[0].as_ref().map_or(0, |screen| screen.case)
    }

    /// The output with this number. One that is missing is an empty page.
    fn page(&self, output: usize) -> Page {
        self.0[output].clone().unwrap_or_else(|| Page { case: self.case(), ..Page::default() })
    }
}

impl ExpectedOutputs {
    /// Learns from what the solution showed in each case.
    pub fn learn(solution: &[Shown], file_names: &[String], settings: &ValueSettings) -> Self {
        let mut values = Vec::new();
        for output in 0..=file_names.len() {
            // A program that must write files need print nothing.
            let must_hold_something = output > 0 || file_names.is_empty();
            values.push(ExpectedValues::learn(
                solution.iter().map(|shown| shown.page(output)).collect(),
                settings,
                must_hold_something,
            ));
        }
        let is_written = solution.iter().map(|shown| shown.0.iter().map(Option::is_some).collect()).collect();
        Self { values, file_names: file_names.to_vec(), is_written }
    }

    fn file_name(&self, output: usize) -> Option<&String> {
        self.file_names.get(output.checked_sub(1)?)
    }

    /// What is looked for, a few words each.
    pub fn describe(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (output, values) in self.values.iter().enumerate() {
            let place = self.file_name(output).map_or(String::new(), |name| format!("in {name}, "));
            lines.extend(values.describe().into_iter().map(|value| format!("{place}{value}")));
        }
        lines
    }

    /// The names by which a teacher can refer to the values.
    pub fn names(&self) -> Vec<String> {
        self.values.iter().flat_map(|values| values.names.clone()).collect()
    }

    /// Whether nothing that the solution says changes with its input.
    pub fn is_all_alike(&self) -> bool {
        self.values.iter().all(|values| !values.has_contrast || values.describe().is_empty())
    }

    /// The lines whose numbers are the same in every case, and so are taken for wording.
    pub fn constants(&self) -> impl Iterator<Item = &String> {
        self.values.iter().flat_map(|values| &values.constants)
    }

    /// Whether `output` holds every number of `case` somewhere.
    pub fn may_be_in(&self, case: usize, output: &str) -> bool {
        self.values.iter().all(|values| values.may_be_in(case, output))
    }

    /// Says which file the `outcomes` of `shown` are about. If only one side wrote that file, all its values are wrong.
    fn in_file(&self, output: usize, name: &str, shown: &Shown, mut outcomes: RunOutcomes) -> RunOutcomes {
        let is_wanted = self.is_written[shown.case()][output];
        if is_wanted != shown.0[output].is_some() {
            let wrong = ValueOutcome::Wrong(fault(written_files::mismatch(name, is_wanted), None));
            return RunOutcomes { values: vec![wrong; outcomes.values.len().max(1)], objections: Vec::new() };
        }
        for fault in outcomes.values.iter_mut().chain(&mut outcomes.objections).filter_map(ValueOutcome::fault_mut) {
            fault.message = format!("in {name}, {}", fault.message);
        }
        outcomes
    }

    /// For each of `runs`, the outcomes that share its points.
    pub fn outcomes(&self, runs: &[Shown], teacher: &TeacherAnswers) -> Vec<Vec<ValueOutcome>> {
        let mut all = vec![RunOutcomes::default(); runs.len()];
        for (output, values) in self.values.iter().enumerate() {
            let found = values.outcomes(runs.iter().map(|shown| shown.page(output)).collect(), teacher);
            for (run, outcomes) in found.into_iter().enumerate() {
                all[run].extend(match self.file_name(output) {
                    Some(name) => self.in_file(output, name, &runs[run], outcomes),
                    None => outcomes,
                });
            }
        }
        all.into_iter().map(|outcomes| outcomes.settled(teacher)).collect()
    }
}
