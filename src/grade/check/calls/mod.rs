//! Calls of a submission's functions and classes. Only what a call returns leaves the sandbox; the answer never
//! goes in.

mod driver_c;
mod driver_java;
mod driver_javascript;
mod drivers;
pub mod line;
pub mod value;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::{anyhow, bail};
use regex::Regex;

pub use self::line::Call;
use self::value::{Leeway, Value};
use super::context::{CheckContext, HarnessRuns};
use super::harness::{self, Step, Subject};
use super::interface::Check;
use crate::grade::judge::finding::{Finding, Item, keep_little_evidence};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::run::RunInput;
use crate::grade::model::settings::Settings;
use crate::grade::model::visible;
use crate::grade::regex;

const SHOWN_BYTES: usize = 1500;
/// How much of a call or a value a message shows.
const QUOTED: usize = 160;

pub struct Calls<'a> {
    pub calls: Vec<Call>,
    pub tolerance: Option<f64>,
    /// The reference's language, in which the calls are written.
    pub language: Option<&'static str>,
    pub settings: &'a Settings,
}

/// What a call did, by the harness's report. A call that returns nothing may print, or change its arguments.
fn result(step: &Step) -> Value {
    if let Some(raised) = step.report("raised") {
        return Value::Raises(raised.split(':').next().unwrap_or_default().to_owned());
    }
    let read = |text: &str| Value::read(text).unwrap_or_else(|| Value::Object("value".to_owned(), text.to_owned()));
    match (step.report("value").map_or(Value::Nothing, read), step.report("changed")) {
        (Value::Nothing, Some(after)) => Value::Changes(Box::new(read(after))),
        (Value::Nothing, _) if !step.printed.trim().is_empty() => Value::Prints(step.printed.clone()),
        (value, _) => value,
    }
}

/// The name that `call` uses and that is not there, by what a runtime or a compiler has `said`.
fn missing<'s>(call: &Call, said: &'s str, defined: &BTreeSet<String>) -> Option<&'s str> {
    static MISSING: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"name '(\w+)' is not defined|(\w+) is not (?:defined|a function)|has no attribute '(\w+)'|undefined reference to '(\w+)",
            r"|cannot find symbol: \w+ (\w+)|[‘'](\w+)[’'] (?:was not declared|undeclared)|no member named [‘'](\w+)",
        ))
    });
    let name = MISSING.captures(said)?.iter().skip(1).flatten().next()?.as_str();
    (call.uses(name) && !defined.contains(name)).then_some(name)
}

impl Calls<'_> {
    fn steps(
        &self,
        context: &mut CheckContext<'_>,
        subject: &Subject,
        wanted: &[usize],
    ) -> Result<Vec<(usize, Step)>, Problem> {
        let (mut steps, limits) = (Vec::new(), self.settings.limits(0));
        // A program can read the calls that it is built with, so the secret ones are built and run apart.
        for is_hidden in [false, true] {
            let calls: Vec<(usize, &Call)> = wanted
                .iter()
                .map(|&at| (at, &self.calls[at]))
                .filter(|(_, call)| call.is_hidden == is_hidden)
                .collect();
            let Some(built) = calls
                .first()
                .map(|_| drivers::build(context, subject, &calls.iter().copied().collect()))
                .transpose()?
            else {
                continue;
            };
            let open: Vec<(usize, &Call)> =
                calls.into_iter().filter(|(at, _)| !built.refused.contains_key(at)).collect();
            let order = |(at, call): &(usize, &Call)| {
                let (callee, rest) = call.parts().unwrap_or(("", &call.expression));
                [&at.to_string(), &call.setup, callee, rest].join("\x1f")
            };
            let orders: Vec<String> = open.iter().map(order).collect();
            steps.extend(built.refused.into_iter().map(|(at, words)| (at, Step::failed(Verdict::BuildError, words))));
            let Some(program) = built.program else { continue };
            // Only a new process gives C its global variables afresh.
            let batch = if ["c", "cpp"].contains(&subject.language.name) { 1 } else { usize::MAX };
            steps.extend(open.iter().map(|(at, _)| *at).zip(harness::run(context, &program, &orders, batch, &limits)?));
            if !is_hidden && wanted.len() == self.calls.len() && self.calls.iter().all(|call| call.answer.is_some()) {
                let inputs = orders
                    .chunks(1)
                    .map(|order| RunInput { input: harness::orders("-", order), ..RunInput::default() })
                    .collect();
                context.harness_runs.push(HarnessRuns { program, files: subject.files.clone(), inputs, limits });
            }
        }
        steps.sort_by_key(|(at, _)| *at);
        Ok(steps)
    }

    fn subject(&self, context: &CheckContext<'_>) -> Result<Subject, Problem> {
        Subject::find(context, "calls", &|name| self.calls.iter().any(|call| call.uses(name)))
    }

    /// Takes the answers that the calls do not state from the `reference`.
    pub fn learn(&mut self, reference: &mut CheckContext<'_>) -> anyhow::Result<()> {
        let cannot = |problem: Problem| anyhow!("cannot call the reference: {}", problem.to_string().trim_end());
        let subject = self.subject(reference).map_err(cannot)?;
        let open: Vec<usize> = (0..self.calls.len()).filter(|&at| self.calls[at].answer.is_none()).collect();
        self.language = Some(subject.language.name);
        for (at, step) in self.steps(reference, &subject, &open).map_err(cannot)? {
            let (call, answer) = (&mut self.calls[at], result(&step));
            let is_a_slip = |name: &str| {
                [
                    "NameError",
                    "ReferenceError",
                    "SyntaxError",
                    "AttributeError",
                    "ModuleNotFoundError",
                    "SystemExit",
                    "EOFError",
                ]
                .contains(&name)
            };
            // An error that the reference does not raise itself is a mistake in the call.
            let is_meant =
                |name: &str| !is_a_slip(name) && subject.files.source.values().any(|text| text.contains(name));
            match (&step.failure, &answer, answer.opaque()) {
                (Some((_, cause)), ..) => bail!("the reference fails on {}, {}: {cause}", call.name, call.text),
                (_, Value::Raises(name), _) if !is_meant(name) => bail!(
                    "the reference fails on {}, {}: {}; if it should, end the line with == {answer}",
                    call.name,
                    call.text,
                    step.report("raised").unwrap_or_default().replace('\x1f', ", on ")
                ),
                (.., Some(class)) => bail!(
                    "{}, {}, returns a {class}, which cannot be compared; ask for one of its values",
                    call.name,
                    call.text
                ),
                _ => call.answer = Some(answer),
            }
        }
        Ok(())
    }

    fn judge(&self, call: &Call, step: &Step, subject: &Subject) -> Finding {
        let (answer, given, is_python) =
            (call.answer.as_ref().unwrap_or(&Value::Nothing), result(step), subject.language.name == "python");
        let is_like_the_reference = self.language.is_none_or(|own| own == subject.language.name);
        let leeway = Leeway {
            tolerance: self.tolerance,
            has_tuples: is_python && is_like_the_reference,
            is_c: ["c", "cpp"].contains(&subject.language.name),
        };
        let is_right = match (answer, &given) {
            (Value::Nothing, Value::Prints(_) | Value::Changes(_)) => true,
            (Value::Prints(_), _) if step.report("raised").is_none() => {
                answer.is_met_by(&Value::Prints(step.printed.clone()), leeway)
            }
            (Value::Changes(_), _) if let Some(after) = step.report("changed").and_then(Value::read) => {
                answer.is_met_by(&Value::Changes(Box::new(after)), leeway)
            }
            _ => answer.is_met_by(&given, leeway),
        };
        if is_right && step.failure.is_none() {
            return Finding::right();
        }
        let (error, place) =
            step.report("raised").map_or(("", ""), |raised| raised.split_once('\x1f').unwrap_or((raised, "")));
        let said = step.failure.as_ref().map_or(error, |(_, cause)| cause);
        let defined = if said.is_empty() { BTreeSet::new() } else { subject.defined_names() };
        let did = visible::line(&given.deed(is_python, "s"), QUOTED);
        let (verdict, did, mistake, hint) = match (&step.failure, &given) {
            (failure, _) if let Some(name) = missing(call, said, &defined).filter(|_| place.is_empty()) => {
                let plain = |name: &str| name.to_lowercase().replace('_', "");
                let near = defined
                    .iter()
                    .filter(|own| !self.calls.iter().any(|call| call.uses(own)))
                    .find(|own| strsim::damerau_levenshtein(&plain(own), &plain(name)) <= name.len() / 3);
                let hint = near
                    .map_or(String::new(), |near| format!(" Yours is called {near}; the name must be spelt just so."));
                (
                    failure.as_ref().map_or(Verdict::RuntimeError, |(verdict, _)| *verdict),
                    format!("has no {name}"),
                    Some("missing-function"),
                    hint,
                )
            }
            (Some((Verdict::BuildError, words)), _) => {
                (Verdict::BuildError, format!("does not build with it: {words}"), None, String::new())
            }
            (Some((verdict, cause)), _) => (*verdict, cause.clone(), None, String::new()),
            (_, Value::Raises(_)) => {
                let place = if place.is_empty() { String::new() } else { format!(", on {place}") };
                (
                    Verdict::RuntimeError,
                    format!("stops with {}{place}", error.trim_end_matches([':', ' '])),
                    None,
                    String::new(),
                )
            }
            (_, Value::Prints(_)) if !matches!(answer, Value::Prints(_) | Value::Raises(_) | Value::Changes(_)) => (
                Verdict::WrongAnswer,
                format!("{did} and returns nothing"),
                Some("prints-not-returns"),
                " To print a value is not to return it.".to_owned(),
            ),
            (_, Value::Changes(_)) if !matches!(answer, Value::Changes(_)) => (
                Verdict::WrongAnswer,
                format!("{did} and returns nothing"),
                Some("changes-argument"),
                " It should make a new value, and return that.".to_owned(),
            ),
            (_, Value::Text(text)) if Value::read(text).is_some_and(|meant| answer.is_met_by(&meant, leeway)) => (
                Verdict::WrongAnswer,
                did,
                Some("text-for-number"),
                " That is text, and not the value that it spells.".to_owned(),
            ),
            _ if call.checks_an_argument() => (
                Verdict::WrongAnswer,
                did,
                Some("changes-argument"),
                " It changes its argument, and should work on a copy.".to_owned(),
            ),
            (_, Value::Nothing) => {
                (Verdict::WrongAnswer, did, None, " Does every way through it end in a return?".to_owned())
            }
            _ => (Verdict::WrongAnswer, did, None, String::new()),
        };
        let message = format!(
            "{} should {}, and yours {did}",
            visible::line(&call.text, QUOTED),
            visible::line(&answer.deed(is_python, ""), QUOTED)
        );
        let (wanted, stop) = (answer.deed(is_python, "s"), if message.ends_with('?') { "" } else { "." });
        let actual = if step.failure.is_some() || matches!(given, Value::Raises(_)) {
            step.printed.clone()
        } else {
            given.deed(is_python, "s")
        };
        Finding {
            evidence: Some(Evidence::new(
                &call.text,
                Some(&wanted),
                actual.as_bytes(),
                &step.stderr,
                None,
                SHOWN_BYTES,
            )),
            advice: Some(visible::line(&format!("{message}{stop}{hint}"), 1000)),
            mistake,
            ..Finding::wrong(verdict, visible::line(&message, 800))
        }
    }
}

impl Check for Calls<'_> {
    fn items(&self) -> Vec<Item> {
        self.calls.iter().map(|call| Item::whole(&call.name, call.is_hidden, call.weight)).collect()
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let subject = self.subject(context)?;
        let steps = self.steps(context, &subject, &(0..self.calls.len()).collect::<Vec<_>>())?;
        let mut findings: Vec<Finding> =
            steps.iter().map(|(at, step)| self.judge(&self.calls[*at], step, &subject)).collect();
        let cannot_read = |step: &Step| {
            step.failure.as_ref().is_some_and(|(verdict, _)| *verdict == Verdict::BuildError)
                || step.report("raised").is_some_and(|raised| {
                    ["SyntaxError", "NameError", "ReferenceError"].iter().any(|name| raised.starts_with(name))
                })
        };
        if self.language.is_some_and(|own| own != subject.language.name)
            && steps.iter().any(|(_, step)| cannot_read(step))
        {
            return Err(Problem::Review(format!(
                "it is in {}, and the calls are written for another language",
                subject.language.title
            )));
        }
        let changes = steps.iter().map(|(at, step)| (&self.calls[*at], step)).find(|(call, step)| {
            !call.is_hidden
                && step.report("changed").is_some()
                && !matches!(call.answer, Some(Value::Changes(_) | Value::Nothing))
        });
        context.note(changes.map(|(call, _)| {
            format!("{} changes its argument, which its caller may not expect", visible::line(&call.expression, QUOTED))
        }));
        keep_little_evidence(&mut findings);
        Ok(findings)
    }
}
