//! Makes the calls: of the reference to learn their answers, and of a submission to judge it.

use anyhow::{anyhow, bail};

use super::comparison::Leeway;
use super::drivers::{self, NumberedCalls};
use super::judging::{CallJudge, QUOTED_LENGTH, result_of};
use super::line::Call;
use super::value::Value;
use super::versions::{self, VersionsSteps};
use crate::grade::build::language::LanguageId;
use crate::grade::check::context::{CheckContext, HarnessRuns};
use crate::grade::check::harness::{self, SEPARATOR, Step, Subject};
use crate::grade::check::interface::Check;
use crate::grade::judge::finding::{Finding, Item, keep_little_evidence};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::model::run::RunInput;
use crate::grade::model::settings::Settings;
use crate::grade::model::visible;
use crate::grade::syntax::Files;

/// The errors of a call that its language cannot make sense of.
const UNREADABLE_CALL_ERRORS: [&str; 3] = ["SyntaxError", "NameError", "ReferenceError"];
/// Further errors that no reference means to raise.
const ACCIDENTAL_ERRORS: [&str; 4] = ["AttributeError", "ModuleNotFoundError", "SystemExit", "EOFError"];

/// A call's number, and how it went.
type NumberedStep = (usize, Step);

pub struct Calls<'a> {
    pub calls: Vec<Call>,
    pub tolerance: Option<f64>,
    /// The reference's language, in which the calls are written.
    pub language: Option<&'static str>,
    pub settings: &'a Settings,
}

impl Calls<'_> {
    /// Takes the answers that the calls do not state from the `reference`.
    pub fn learn(&mut self, reference: &mut CheckContext<'_>) -> anyhow::Result<()> {
        let subject = self.subject(reference).map_err(uncallable_reference)?;
        self.language = Some(subject.language.name);
        let unanswered = self.calls.iter().enumerate().filter(|(_, call)| call.answer.is_none()).collect();
        for (number, step) in self.make(reference, &subject, &unanswered).map_err(uncallable_reference)? {
            let call = &mut self.calls[number];
            call.answer = Some(reference_answer(call, &step, &subject)?);
        }
        Ok(())
    }

    /// Takes the answers from the `reference`, and drops the calls that it cannot answer.
    pub fn keep_answerable(&mut self, reference: &mut CheckContext<'_>) -> Result<(), Problem> {
        let subject = self.subject(reference)?;
        self.language = Some(subject.language.name);
        for (number, step) in self.make(reference, &subject, &self.calls.iter().enumerate().collect())? {
            self.calls[number].answer = reference_answer(&self.calls[number], &step, &subject).ok();
        }
        self.calls.retain(|call| call.answer.is_some());
        Ok(())
    }

    fn subject(&self, context: &CheckContext<'_>) -> Result<Subject, Problem> {
        Subject::find(context, "calls", &|name| self.calls.iter().any(|call| call.uses(name)))
    }

    /// Makes `calls`, and returns their steps in order.
    fn make(
        &self,
        context: &mut CheckContext<'_>,
        subject: &Subject,
        calls: &NumberedCalls<'_>,
    ) -> Result<Vec<NumberedStep>, Problem> {
        // A program can read the calls that it is built with, so the secret ones are built and run apart.
        let (hidden, public): (NumberedCalls<'_>, NumberedCalls<'_>) =
            calls.iter().map(|(&number, &call)| (number, call)).partition(|(_, call)| call.is_hidden);
        let mut steps = self.make_in_one_program(context, subject, &public)?;
        steps.extend(self.make_in_one_program(context, subject, &hidden)?);
        steps.sort_by_key(|(number, _)| *number);
        Ok(steps)
    }

    fn make_in_one_program(
        &self,
        context: &mut CheckContext<'_>,
        subject: &Subject,
        calls: &NumberedCalls<'_>,
    ) -> Result<Vec<NumberedStep>, Problem> {
        if calls.is_empty() {
            return Ok(Vec::new());
        }
        let built = drivers::build(context, subject, calls)?;
        let numbers: Vec<usize> = calls.keys().copied().filter(|number| !built.refused.contains_key(number)).collect();
        let mut steps: Vec<NumberedStep> =
            built.refused.into_iter().map(|(number, message)| (number, Step::unbuilt(message))).collect();
        let Some(program) = built.program else { return Ok(steps) };

        let orders: Vec<String> = numbers.iter().map(|&number| order(number, calls[&number])).collect();
        // Only a new process gives C its global variables afresh.
        let batch_size = if subject.language.is_c_or_cpp() { 1 } else { usize::MAX };
        let limits = self.settings.limits(0);
        steps.extend(numbers.into_iter().zip(harness::run(context, &program, &orders, batch_size, &limits)?));

        // The sanitizers make a student's calls again, but not the secret ones, of which their notes could tell.
        if calls.values().all(|call| !call.is_hidden && call.answer.is_some()) {
            let inputs = orders
                .into_iter()
                .map(|order| RunInput { input: harness::input_for("-", &[order]), ..RunInput::default() })
                .collect();
            context.harness_runs.push(HarnessRuns { program, files: subject.files.clone(), inputs, limits });
        }
        Ok(steps)
    }

    fn are_written_for(&self, subject: &Subject) -> bool {
        self.language.is_none_or(|name| name == subject.language.name)
    }

    fn judge_of<'j>(&'j self, subject: &'j Subject) -> CallJudge<'j> {
        let leeway = Leeway {
            tolerance: self.tolerance,
            has_tuples: subject.language.id == LanguageId::Python && self.are_written_for(subject),
            is_c: subject.language.is_c_or_cpp(),
        };
        CallJudge { subject, calls: &self.calls, leeway }
    }

    /// A note on the first public call that changes its argument, though it is meant to return something.
    fn changed_argument_note(&self, steps: &[NumberedStep]) -> Option<String> {
        let changing = steps.iter().filter(|(_, step)| step.report("changed").is_some());
        let call = changing
            .map(|(number, _)| &self.calls[*number])
            .find(|call| !call.is_hidden && !matches!(call.answer, Some(Value::Changes(_) | Value::Nothing)))?;
        let expression = visible::line(&call.expression, QUOTED_LENGTH);
        Some(format!("{expression} changes its argument: the caller's own list or object is different afterwards"))
    }
}

impl Check for Calls<'_> {
    fn items(&self) -> Vec<Item> {
        self.calls.iter().map(|call| Item::whole(&call.name, call.is_hidden, call.weight)).collect()
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let subject = self.subject(context)?;
        let language = subject.language;
        let steps = self.make(context, &subject, &self.calls.iter().enumerate().collect())?;
        if !self.are_written_for(&subject) && steps.iter().any(|(_, step)| was_not_understood(step)) {
            let reason = format!("it is in {}, and the calls are written for another language", language.title);
            return Err(Problem::Review(reason));
        }
        context.note(self.changed_argument_note(&steps));

        let judge = self.judge_of(&subject);
        let mut findings: Vec<Finding> =
            steps.iter().map(|(number, step)| judge.judge(&self.calls[*number], step)).collect();
        keep_little_evidence(&mut findings);
        Ok(findings)
    }

    fn screen_together(&self, context: &CheckContext<'_>, versions: &[Files]) -> Vec<Vec<Finding>> {
        let Ok(subject) = self.subject(context) else { return Vec::new() };
        let orders = self.calls.iter().enumerate().map(|(number, call)| order(number, call)).collect();
        let judge = self.judge_of(&subject);
        let findings_of = |steps: VersionsSteps| {
            let unfinished = if steps.is_too_slow { Verdict::TimeLimit } else { Verdict::RuntimeError };
            let finding_of = |(number, call): (usize, &Call)| match steps.finished.get(number) {
                Some(step) => judge.judge(call, step),
                None => Finding::wrong(unfinished, "did not finish"),
            };
            self.calls.iter().enumerate().map(finding_of).collect()
        };
        let made = versions::make_calls(context, &subject, versions, orders, &self.settings.limits(0));
        made.unwrap_or_default().into_iter().map(findings_of).collect()
    }
}

/// The line that tells the harness to make `call`.
fn order(number: usize, call: &Call) -> String {
    let (function, arguments) = call.parts().unwrap_or(("", &call.expression));
    [&number.to_string(), &call.setup, function, arguments].join(SEPARATOR)
}

fn was_not_understood(step: &Step) -> bool {
    step.is_unbuilt()
        || step.raised().is_some_and(|raised| UNREADABLE_CALL_ERRORS.iter().any(|name| raised.starts_with(name)))
}

fn uncallable_reference(problem: Problem) -> anyhow::Error {
    anyhow!("cannot call the reference: {}", problem.to_string().trim_end())
}

/// What the reference gave for `call`, if that can serve as an answer.
fn reference_answer(call: &Call, step: &Step, reference: &Subject) -> anyhow::Result<Value> {
    let Call { name, text, .. } = call;
    if let Some(fault) = &step.failure {
        bail!("the reference fails on {name}, {text}: {}", fault.message);
    }
    let answer = result_of(step);
    if let Value::Raises(error_name) = &answer
        && !is_raised_on_purpose(error_name, reference)
    {
        let error = step.raised().unwrap_or_default().replace(SEPARATOR, ", on ");
        bail!("the reference fails on {name}, {text}: {error}; if it should, end the line with == {answer}");
    }
    if let Some(class) = answer.opaque_class() {
        bail!("{name}, {text}, returns a {class}, which cannot be compared; ask for one of its values");
    }
    Ok(answer)
}

/// An error that the reference does not name in its source comes from a mistake in the call.
fn is_raised_on_purpose(error_name: &str, reference: &Subject) -> bool {
    !UNREADABLE_CALL_ERRORS.contains(&error_name)
        && !ACCIDENTAL_ERRORS.contains(&error_name)
        && reference.files.source.values().any(|text| text.contains(error_name))
}
