//! Judges one run against its case's answer.

use super::compare::{Comparison, Difference};
use super::kattis::Validator;
use super::prompts::Prompts;
use crate::grade::judge::{crash, written_files};
use crate::grade::model::case::{Answer, Case};
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::{Fault, Outcome};
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::run::RunOutput;

/// What a program did with an input that it should refuse.
pub enum Refusal {
    Made,
    /// It did not refuse, as this message says.
    Missing(&'static str),
    /// It crashed without meaning to.
    Accident,
}

/// Judges a run that should have refused its input, given the answers that are right after asking again.
pub type RefusalJudge = fn(&[String], &RunOutput) -> Refusal;

/// Gives the opinion of a teacher's checker on an output.
pub type Checker<'c> = &'c dyn Fn(&[u8]) -> Outcome;

#[derive(Clone, Default)]
pub struct ExactJudge {
    pub comparison: Comparison,
    pub prompts: Prompts,
    pub refusals: Option<RefusalJudge>,
    /// The files that a program must write.
    pub output_files: Vec<String>,
    /// Whether outputs are compared as the Kattis format does it.
    pub is_kattis: bool,
}

impl ExactJudge {
    /// Judges `run`. With a `checker`, its opinion stands in for the comparison with the answer.
    pub fn judge(&self, case: &Case, run: &RunOutput, limits: &Limits, checker: Option<Checker<'_>>) -> Outcome {
        let failure = crash::failure(run, limits);
        match self.refusal(case, run, failure.as_ref()) {
            Some(Refusal::Made) => return Outcome::Right,
            Some(Refusal::Missing(message)) => return Outcome::wrong_answer(message),
            Some(Refusal::Accident) | None => {}
        }
        match (failure, checker) {
            (Some(crash), _) if crash.verdict == Verdict::RuntimeError => {
                Outcome::wrong(crash.verdict, self.describe_crash(case, run, crash.message, checker))
            }
            (Some(failure), _) => Outcome::Wrong(failure),
            (None, Some(checker)) => checker(&run.stdout),
            (None, None) => match self.difference(case, &run.stdout) {
                None => Outcome::Right,
                Some(Difference { line, column, message }) => {
                    Outcome::Wrong(Fault { verdict: Verdict::WrongAnswer, message, place: Some((line, column)) })
                }
            },
        }
    }

    /// Whether the program refused its input, if it should have and the run ended in a way that could be a refusal.
    fn refusal(&self, case: &Case, run: &RunOutput, failure: Option<&Fault>) -> Option<Refusal> {
        let Answer::Refusal { after_asking_again, .. } = &case.answer else { return None };
        let passed_a_limit = failure.is_some_and(|failure| failure.verdict != Verdict::RuntimeError);
        if passed_a_limit || !run.ending.is_within_limits() {
            return None;
        }
        self.refusals.map(|judge_refusal| judge_refusal(after_asking_again, run))
    }

    /// The message of a `crash`, with what is known of the output that came before it.
    fn describe_crash(&self, case: &Case, run: &RunOutput, crash: String, checker: Option<Checker<'_>>) -> String {
        let output = match checker {
            Some(checker) if !run.stdout.trim_ascii().is_empty() => checker(&run.stdout),
            None if self.difference(case, &run.stdout).is_none() => Outcome::Right,
            _ => return crash,
        };
        match output {
            Outcome::Right => format!("the output is right, but it {crash}"),
            Outcome::Wrong(objection) => format!("{}; then it {crash}", objection.message),
            Outcome::Ask(_) => crash,
        }
    }

    fn compare(&self, case: &Case, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        match Validator::new(&case.validator_flags) {
            Ok(validator) if self.is_kattis => validator.difference(expected, actual),
            _ => self.comparison.difference(expected, actual),
        }
    }

    /// The first difference in what was printed, or else in the files that were written.
    fn difference(&self, case: &Case, output: &[u8]) -> Option<Difference> {
        let answer = case.answer.text().as_bytes();
        let names = &self.output_files;
        let printed = self.compare(case, written_files::printed(answer, names), written_files::printed(output, names));
        if printed.is_some() {
            return printed;
        }
        let files = written_files::split(answer, names).into_iter().zip(written_files::split(output, names)).skip(1);
        for (name, (expected, actual)) in names.iter().zip(files) {
            match (expected, actual) {
                (None, None) => {}
                (Some((expected, _)), Some((actual, lines_before))) => {
                    if let Some(found) = self.compare(case, expected, actual) {
                        let message = format!("{name}: {}", found.message.replace("printed nothing", "it is empty"));
                        return Some(Difference { line: lines_before + found.line, column: found.column, message });
                    }
                }
                (expected, _) => {
                    let message = written_files::mismatch(name, expected.is_some());
                    return Some(Difference { line: 1, column: 1, message });
                }
            }
        }
        None
    }
}

/// The case and the run for a report, in about `room` bytes for each text.
pub fn evidence(case: &Case, run: &RunOutput, outcome: &Outcome, room: usize) -> Evidence {
    let expected = match &case.answer {
        Answer::Text(text) if !text.is_empty() => Some(text.as_str()),
        _ => None,
    };
    Evidence::new(&case.input, expected, &run.stdout, &run.stderr, outcome.place(), room)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grade::model::run::Ending;
    use crate::grade::model::settings::Settings;

    fn judged(answer: &str, run: &RunOutput, checker: Option<Checker<'_>>) -> Outcome {
        let judge = ExactJudge { output_files: vec!["out.txt".to_owned()], ..ExactJudge::default() };
        let case = Case::new("case", "", Answer::Text(answer.to_owned()));
        judge.judge(&case, run, &Settings::default().limits(0), checker)
    }

    #[test]
    fn a_wrong_answer_names_its_place() {
        assert_eq!(judged("1\n23\n", &RunOutput::printing("1\r\n23"), None), Outcome::Right);
        assert_eq!(judged("1\n23\n", &RunOutput::printing("1\n24\n"), None).place(), Some((2, 2)));
    }

    #[test]
    fn a_right_output_does_not_excuse_a_crash() {
        let run = RunOutput { ending: Ending::Exit(3), ..RunOutput::printing("1\n") };
        let message = "the output is right, but it ended with exit code 3, not 0";
        assert_eq!(judged("1\n", &run, None), Outcome::wrong(Verdict::RuntimeError, message));
    }

    #[test]
    fn a_written_file_is_compared_by_itself() {
        let answer = "ok\n\n==> out.txt <==\n5\n";
        let missing = judged(answer, &RunOutput::printing("ok\n\n==> out.txt is not written <==\n"), None);
        assert_eq!(missing.message(), "it does not write out.txt");
        let wrong = judged(answer, &RunOutput::printing("ok\n\n==> out.txt <==\n6\n"), None);
        assert_eq!(wrong.place(), Some((4, 1)));
    }

    #[test]
    fn a_checker_that_fails_is_not_charged_to_the_student() {
        let outcome = judged("1\n", &RunOutput::printing("2\n"), Some(&|_| Outcome::grader_fault("it crashed")));
        assert_eq!(outcome.verdict(), Verdict::GraderError);
    }
}
