//! Tells why C or C++ fails, or passes by luck: it is run again under the compiler's sanitizers. No mark depends on it.

use super::sanitizer_messages::{memory_fault, unset_variables};
use crate::grade::build::{Program, arrays, refilled};
use crate::grade::check::repeat::RepeatCheck;
use crate::grade::check::{CheckContext, SubmissionInput};
use crate::grade::evaluate::{PreparedExercise, evaluate_one};
use crate::grade::intake::Files;
use crate::grade::model::confinement::Limits;
use crate::grade::model::run::{RunInput, RunOutput};
use crate::grade::sandbox::Command;

const MOST_RUNS: usize = 12;
const MOST_NOTES: usize = 3;
const UNNAMED_VARIABLE: &str = "its output depends on a variable that was never given a value. That also happens after \
    a read fails, as when a decimal or a word is typed for an int, and when printf is given another type than \
    its % asks for";

/// A program, and the runs that are to be made again.
pub struct Sanitizer<'s, 'a> {
    pub prepared: &'s PreparedExercise<'a>,
    pub program: &'s Program,
    /// The student's part of its source.
    pub files: &'s Files,
    /// What those runs were given. The failing ones come first.
    pub inputs: Vec<&'s RunInput>,
    /// Whether any of them failed.
    pub has_failed: bool,
    /// The limits that they had.
    pub limits: Limits,
}

/// One run of one build of the program.
struct Repeated {
    printed: String,
    output: RunOutput,
}

/// What the runs under the sanitizers have shown.
struct Examination<'s> {
    notes: Vec<String>,
    /// Whether the output depends on memory that the program never set, or does not own.
    depends_on_luck: bool,
    /// What was printed for each input, where every variable that is not set holds the same odd value.
    printed: Vec<(&'s RunInput, String)>,
}

impl<'s> Sanitizer<'s, '_> {
    /// What is amiss in the program, on the first few inputs.
    pub fn examine(mut self) -> Vec<String> {
        self.inputs.truncate(MOST_RUNS);
        if self.inputs.is_empty() {
            return Vec::new();
        }
        let builder = &self.prepared.builder;
        let Some((instrumented, warnings)) = builder.instrument(self.program) else { return Vec::new() };
        let compilers_notes = unset_variables(&warnings, self.files, "is");
        let is_compiler_sure = !compilers_notes.is_empty();
        let Examination { mut notes, mut depends_on_luck, printed } =
            self.run_instrumented(&instrumented, compilers_notes);
        if self.has_failed && !depends_on_luck && notes.is_empty() {
            depends_on_luck = self.differs_when_zeroed(&printed);
        }
        // An array that is shown to matter by running comes before what the compiler only suspects.
        let unset_array = if notes.is_empty() { self.unset_array() } else { None };
        if depends_on_luck && !is_compiler_sure && unset_array.is_none() {
            let mut analysed = builder.analyse(self.program).map(|log| unset_variables(&log, self.files, "may be"));
            notes.splice(0..0, analysed.find(|found| !found.is_empty()).unwrap_or_default());
        }
        notes.extend(unset_array);
        if self.has_failed && depends_on_luck && notes.is_empty() {
            notes.push(UNNAMED_VARIABLE.to_owned());
        }
        notes.truncate(MOST_NOTES);
        notes
    }

    /// The build of the program that `command` starts. All the runs in one context share a sandbox.
    fn context_of<'c>(&'c self, command: &'c Command) -> CheckContext<'c> {
        self.prepared.context(SubmissionInput::Built(self.program, command))
    }

    /// Runs the build in `context`. The sanitizers need more memory than the program does.
    fn repeat(&self, context: &mut CheckContext<'_>, given: &RunInput) -> Option<Repeated> {
        let limits = Limits {
            memory: 2 * self.limits.memory + (256 << 20),
            cpu: self.limits.cpu / 2,
            output: self.limits.output.min(1 << 20),
            ..self.limits
        };
        let run = evaluate_one(&RepeatCheck { given, limits }, context).ok()?.run?;
        Some(Repeated { printed: run.transcript?.printed(), output: run.output })
    }

    /// What a build prints, unless it passes a limit.
    fn printed_in_full(&self, command: &Command, given: &RunInput) -> Option<String> {
        self.repeat(&mut self.context_of(command), given)
            .filter(|run| run.output.ending.is_within_limits())
            .map(|run| run.printed)
    }

    /// Whether a build is seen to print something other than `printed`.
    fn prints_otherwise(&self, context: &mut CheckContext<'_>, given: &RunInput, printed: &str) -> bool {
        self.repeat(context, given).is_some_and(|run| run.printed != printed)
    }

    fn run_instrumented(&self, instrumented: &Command, compilers_notes: Vec<String>) -> Examination<'s> {
        // These builds hold other values where a variable is not set, so an output that differs depends on one.
        let mut other_builds = vec![self.program.command.clone()];
        if compilers_notes.is_empty() {
            other_builds.extend(refilled(self.program, instrumented));
        }
        let mut instrumented = self.context_of(instrumented);
        let mut others: Vec<CheckContext<'_>> = other_builds.iter().map(|command| self.context_of(command)).collect();
        let mut found = Examination { notes: compilers_notes, depends_on_luck: false, printed: Vec::new() };
        for &given in &self.inputs {
            let Some(Repeated { printed, output }) = self.repeat(&mut instrumented, given) else { break };
            if let Some(fault) = memory_fault(&output.stderr, self.files) {
                found.depends_on_luck = true;
                if !found.notes.contains(&fault) {
                    found.notes.push(fault);
                }
            } else if !found.depends_on_luck && found.notes.is_empty() {
                found.depends_on_luck = others.iter_mut().any(|other| self.prints_otherwise(other, given, &printed))
                    && !self.prints_otherwise(&mut instrumented, given, &printed);
            }
            found.printed.push((given, printed));
            if !output.ending.is_within_limits() {
                break;
            }
        }
        found
    }

    /// Whether the output changes when unset variables hold 0. What happens to lie in a variable may do the same harm
    /// as the odd value does, and only 0 then shows it.
    fn differs_when_zeroed(&self, with_odd_values: &[(&RunInput, String)]) -> bool {
        let Some(zeroed) = self.prepared.builder.zeroed(self.program) else { return false };
        let mut zeroed = self.context_of(&zeroed);
        with_odd_values.iter().any(|(given, odd)| {
            let Some(first) = self.repeat(&mut zeroed, given) else { return false };
            first.printed != *odd
                && self.repeat(&mut zeroed, given).is_some_and(|second| second.printed == first.printed)
        })
    }

    /// Whether a build passes a limit, or prints something other than `usual`.
    fn departs_from(&self, command: &Command, given: &RunInput, usual: &str) -> bool {
        self.printed_in_full(command, given).is_none_or(|printed| printed != usual)
    }

    /// A note on the array whose unset elements change what the program prints.
    fn unset_array(&self) -> Option<String> {
        let (zeroed, all_arrays) = self.prepared.builder.with_arrays_filled(self.program, self.files)?;
        for &given in &self.inputs {
            // A run that passes a limit ends the search, as further runs would pass it too.
            let usual = self.printed_in_full(&zeroed, given)?;
            if !self.departs_from(&with_uneven_array(&zeroed, EVERY_ARRAY), given, &usual) {
                continue;
            }
            let with_no_array = with_uneven_array(&zeroed, all_arrays.len() + 1);
            if self.departs_from(&zeroed, given, &usual) || self.departs_from(&with_no_array, given, &usual) {
                // The output changes by itself.
                return None;
            }
            let (_, arrays::Array { name, path, line }) = (1..)
                .zip(&all_arrays)
                .find(|(number, _)| self.departs_from(&with_uneven_array(&zeroed, *number), given, &usual))?;
            return Some(format!(
                "the array {name}, on line {line} of {path}, is read where it has not been given a value"
            ));
        }
        None
    }
}

/// Arrays are numbered from 1, and this number stands for all of them.
const EVERY_ARRAY: usize = 0;

/// The `zeroed` build, told to fill the array of this number with uneven values.
fn with_uneven_array(zeroed: &Command, number: usize) -> Command {
    let mut command = zeroed.clone();
    command.env.push((arrays::VARIABLE, number.to_string().into()));
    command
}
