//! Starts a harness as often as it takes to get through its steps.

use std::hash::{BuildHasher, RandomState};

use super::step::{SEPARATOR, Step, read_steps};
use crate::grade::build::Program;
use crate::grade::check::context::{CheckContext, Stop};
use crate::grade::judge::crash;
use crate::grade::model::confinement::Limits;
use crate::grade::model::decode;
use crate::grade::model::outcome::Fault;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;

/// What the harness reads to carry out these `orders`, each of which is one line.
pub fn input_for(secret: &str, orders: &[String]) -> String {
    format!("{secret}\n{}\n", orders.join("\n"))
}

/// Takes one step for each of `orders`, and at most `batch_size` of them in one process.
pub fn run(
    context: &mut CheckContext<'_>,
    program: &Program,
    orders: &[String],
    batch_size: usize,
    limits: &Limits,
) -> Result<Vec<Step>, Problem> {
    let sandbox = program.sandbox(context.builder.workspace)?;
    context.note(program.notes.clone());
    context.has_run = true;
    let mut done: Vec<Option<Step>> = vec![None; orders.len()];
    loop {
        let pending: Vec<usize> = (0..orders.len()).filter(|&at| done[at].is_none()).collect();
        let batch: Vec<String> = pending.iter().take(batch_size).map(|&at| orders[at].clone()).collect();
        if batch.is_empty() {
            return Ok(done.into_iter().flatten().collect());
        }
        let secret = format!("{:016x}", RandomState::new().hash_one(pending.len()));
        let output =
            sandbox.run(&program.command, input_for(&secret, &batch).as_bytes(), &program.limits_within(limits))?;
        program.count_run(&output);
        let crash = crash::failure(&output, limits);
        let Some(steps) = read_steps(&decode(&output.stdout), &secret) else {
            let cause = crash.map_or("ended at once".to_owned(), |fault| fault.message);
            return Err(Problem::Review(format!("its code could not be loaded: it {cause}")));
        };
        check_for_missing_library(program, &steps)?;

        let finished = steps.iter().take(batch.len()).take_while(|step| step.report("end").is_some()).count();
        if finished > 0 {
            for (number, step) in steps.into_iter().take(finished).enumerate() {
                let at = pending[position_in(&batch, &step).unwrap_or(number)];
                done[at] = Some(step);
            }
            continue;
        }
        let mut failed = steps.into_iter().next().unwrap_or_default();
        failed.failure = crash.or_else(|| Some(Fault::new(Verdict::RuntimeError, "ended the whole program")));
        failed.stderr = output.stderr;
        // What cannot even be loaded for one step cannot be for any other.
        let blamed = match failed.report("loaded") {
            Some(_) if context.stop == Stop::AfterAll => vec![pending[position_in(&batch, &failed).unwrap_or(0)]],
            _ => pending,
        };
        for at in blamed {
            done[at] = Some(failed.clone());
        }
    }
}

/// Which of `orders` a step is for, if it says. A harness that takes them in its own order names each by its first field.
fn position_in(orders: &[String], step: &Step) -> Option<usize> {
    let name = step.report("begin").filter(|name| !name.is_empty())?;
    orders.iter().position(|order| order.split(SEPARATOR).next() == Some(name))
}

/// A library that this machine lacks is no fault of the student's.
fn check_for_missing_library(program: &Program, steps: &[Step]) -> Result<(), Problem> {
    let Some(language) = program.language else { return Ok(()) };
    let mut reports = steps.iter().filter(|step| step.raised().is_some()).flat_map(|step| step.reports.values());
    match reports.find_map(|report| language.missing_library(report)) {
        Some(problem) => Err(problem),
        None => Ok(()),
    }
}
