//! Runs steps, which are calls or tests, in a harness of ours that loads the student's code.
//!
//! The harness reads a secret word and the steps to take. It reports on stdout, in lines that start with that word,
//! so nothing that a program merely prints is taken for a report. One process takes many steps. If it dies, the next
//! one starts at the step that was under way, which so has the limits to itself before it is blamed.

mod compiler_log;
mod subject;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

pub use self::compiler_log::{CompilerFault, compiler_faults};
pub use self::subject::Subject;
use super::CheckContext;
use crate::grade::build::Program;
use crate::grade::judge::crash;
use crate::grade::model::confinement::Limits;
use crate::grade::model::decode;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;

/// The module that Python's harnesses share.
pub const PYTHON_LOADER: (&str, &str) = ("answerkey_loader.py", include_str!("answerkey_loader.py"));

#[derive(Clone, Debug, Default)]
pub struct Step {
    /// What the harness reported, by its kind.
    pub reports: BTreeMap<String, String>,
    /// What the student's code printed, once it was loaded.
    pub printed: String,
    /// How it failed to come to its end.
    pub failure: Option<(Verdict, String)>,
    pub stderr: String,
}

impl Step {
    pub fn failed(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { failure: Some((verdict, message.into())), ..Self::default() }
    }

    pub fn report(&self, kind: &str) -> Option<&str> {
        self.reports.get(kind).map(String::as_str)
    }
}

/// The steps that were begun, in order; `None` if the harness never started.
fn read(stdout: &str, secret: &str) -> Option<Vec<Step>> {
    let mut steps: Vec<Step> = Vec::new();
    let mark = format!("\n{secret} ");
    let mut reports = stdout.split(&mark).skip(1).map(|piece| piece.split_once('\n').unwrap_or((piece, "")));
    reports.next().filter(|(report, _)| report.starts_with("ready"))?;
    for (report, printed) in reports {
        let (kind, text) = report.split_once(' ').unwrap_or((report, ""));
        steps.extend((kind == "begin").then(Step::default));
        if let Some(step) = steps.last_mut() {
            step.reports.insert(kind.to_owned(), text.to_owned());
            step.printed += if kind == "loaded" { printed } else { "" };
        }
    }
    Some(steps)
}

/// What the harness reads to take the steps that these lines stand for.
pub fn orders(secret: &str, lines: &[String]) -> String {
    format!("{secret}\n{}\n", lines.join("\n"))
}

/// Takes one step for each of `lines`, and at most `batch` of them in one process.
pub fn run(
    context: &mut CheckContext<'_>,
    program: &Program,
    lines: &[String],
    batch: usize,
    limits: &Limits,
) -> Result<Vec<Step>, Problem> {
    let (sandbox, mut done) = (program.sandbox(context.builder.workspace)?, Vec::<Step>::new());
    context.note(program.notes.clone());
    context.has_run = true;
    while done.len() < lines.len() {
        let secret = format!("{:016x}", RandomState::new().hash_one(done.len()));
        let wanted = &lines[done.len()..lines.len().min(done.len().saturating_add(batch))];
        let outcome = sandbox.run(&program.command, orders(&secret, wanted).as_bytes(), limits)?;
        let failure = crash::failure(&outcome, limits).map(|fault| (fault.verdict, fault.message));
        let Some(steps) = read(&decode(&outcome.stdout), &secret) else {
            let cause = failure.map_or("ended at once".to_owned(), |(_, cause)| cause);
            return Err(Problem::Review(format!("its code could not be loaded: it {cause}")));
        };
        for said in steps.iter().filter(|step| step.report("raised").is_some()).flat_map(|step| step.reports.values()) {
            program.language.and_then(|language| language.missing_library(said)).map_or(Ok(()), Err)?;
        }
        let finished = steps.iter().take(wanted.len()).take_while(|step| step.report("end").is_some()).count();
        done.extend(steps[..finished].iter().cloned());
        if finished == 0 {
            let failure = failure.unwrap_or((Verdict::RuntimeError, "ended the whole program".to_owned()));
            let step =
                Step { failure: Some(failure), stderr: outcome.stderr, ..steps.first().cloned().unwrap_or_default() };
            // What cannot even be loaded for one step cannot be for any other.
            let count = if step.report("loaded").is_some() { 1 } else { lines.len() - done.len() };
            done.extend(vec![step; count]);
        }
    }
    Ok(done)
}
