//! Runs the cases of the exact judge.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::{Grader, Marked, Patience, diagnosis};
use crate::grade::assignment::own::Helper;
use crate::grade::assignment::{Answer, Assignment, Case, Source};
use crate::grade::judge::crash;
use crate::grade::judge::exact::{Compare, Comparison};
use crate::grade::regex;
use crate::grade::results::{CaseResult, Evidence, Verdict};
use crate::grade::sandbox::{Ending, Limits, Outcome, Sandbox, Workspace};
use crate::grade::settings::Settings;
use crate::grade::submission::{Problem, Program};

/// How many failing cases keep their run, and how many bytes of each. The diagnosis keeps more.
const SHOWN_FAILURES: usize = 2;
const SHOWN_BYTES: usize = 1500;

/// Judges outputs against answers.
pub struct Marker<'w> {
    comparison: Comparison,
    checker: Option<Helper<'w>>,
}

/// One judged run.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// The case.
    pub case: Case,
    /// What the program did.
    pub outcome: Outcome,
    /// How it went.
    pub verdict: Verdict,
    /// What went wrong.
    pub message: String,
    /// Where.
    pub place: Option<(usize, usize)>,
}

impl Attempt {
    /// The run, in about `room` bytes for each text.
    pub fn evidence(&self, room: usize) -> Evidence {
        let expected =
            matches!(&self.case.answer, Answer::Text(text) if !text.is_empty()).then(|| self.case.answer.text());
        Evidence::new(&self.case.input, expected, &self.outcome.stdout, &self.outcome.stderr, self.place, room)
    }
}

/// An error check is passed by stopping with a message, or by asking again and printing that field.
fn unrefused(again: &[String], outcome: &Outcome) -> Option<String> {
    static ROW: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?m)(?:^|[:?>] ?)[X*0-9]*X[X*0-9]* *\r?$|^[0-9]{2,} *\r?\n[0-9]{2,} *\r?$"));
    let printed = String::from_utf8_lossy(&outcome.stdout);
    let tidy: String = printed.trim_end().lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    let before_field =
        again.iter().find_map(|field| tidy.strip_suffix(field)).filter(|_| outcome.ending == Ending::Exit(0));
    match (before_field, ROW.is_match(before_field.unwrap_or(&tidy))) {
        (_, true) => Some("the mines do not fit, but it prints a field that is not the one asked for next".to_owned()),
        (None, _) if !printed.contains(char::is_alphabetic) && !outcome.stderr.contains(char::is_alphabetic) => {
            Some("the mines do not fit, and it prints no message".to_owned())
        }
        _ => None,
    }
}

impl<'w> Marker<'w> {
    /// The marker for `assignment`, with its checker built if it has one.
    pub fn new(assignment: &Assignment, settings: &Settings, workspace: &'w Workspace) -> Result<Self> {
        let tolerance = assignment.config.tolerance.as_ref().map(|tolerance| *tolerance.get_ref());
        let comparison = Comparison {
            compare: settings.compare,
            tolerance,
            is_board: assignment.exercise().is_some_and(|exercise| exercise.is_board()),
        };
        let checker = if let Source::Own(own) = &assignment.source { own.checker.as_deref() } else { None };
        Ok(Self { comparison, checker: checker.map(|path| Helper::build(path, settings, workspace)).transpose()? })
    }

    /// Judges what a program did on `case`.
    pub fn judge(&self, case: Case, mut outcome: Outcome, limits: &Limits) -> Attempt {
        let failure = crash::failure(&outcome, limits);
        let wrong = |message: Option<String>| {
            message.map_or((Verdict::Accepted, String::new(), None), |message| (Verdict::WrongAnswer, message, None))
        };
        let (verdict, message, place) = match (&case.answer, failure, &self.checker) {
            (Answer::Refusal(again), None | Some((Verdict::RuntimeError, _)), _)
                if outcome.ending != Ending::Processes && !crash::is_accident(&outcome) =>
            {
                wrong(unrefused(again, &outcome))
            }
            (answer, Some((verdict, message)), _) => {
                let is_right = verdict == Verdict::RuntimeError
                    && self.comparison.difference(answer.text().as_bytes(), &outcome.stdout).is_none();
                (verdict, if is_right { format!("the output is right, but it {message}") } else { message }, None)
            }
            (answer, None, Some(checker)) => checker
                .check(&case.input, answer.text(), &outcome.stdout)
                .map_or_else(|error| (Verdict::GraderError, format!("{error:#}"), None), wrong),
            (answer, None, None) => match self.comparison.difference(answer.text().as_bytes(), &outcome.stdout) {
                Some(difference) => {
                    (Verdict::WrongAnswer, difference.message, Some((difference.line, difference.column)))
                }
                None => wrong(None),
            },
        };
        // No answer is this long, and a class of endless loops must not fill the grader's memory.
        outcome.stdout.truncate(4 * case.answer.text().len() + (64 << 10));
        outcome.stdout.shrink_to_fit();
        if self.comparison.compare != Compare::Bytes && outcome.stdout.contains(&b'\r') {
            outcome.stdout = outcome
                .stdout
                .split_inclusive(|&byte| byte == b'\n')
                .flat_map(|line| line.strip_suffix(b"\r\n").map_or(line.to_vec(), |line| [line, b"\n"].concat()))
                .collect();
        }
        Attempt { case, outcome, verdict, message, place }
    }
}

/// A program, and all that is needed to try it on a case.
pub struct Bench<'a> {
    pub program: &'a Program,
    pub sandbox: &'a Sandbox<'a>,
    pub marker: &'a Marker<'a>,
}

impl Bench<'_> {
    pub fn attempt(&self, case: Case, limits: &Limits) -> Result<Attempt, Problem> {
        let outcome = self.sandbox.run(&self.program.command, case.input.as_bytes(), limits)?;
        self.program.excuse(&outcome)?;
        Ok(self.marker.judge(case, outcome, limits))
    }
}

pub fn blank_results(cases: &[Case], weights: &[f64], settings: &Settings) -> Vec<CaseResult> {
    let unit = settings.points / weights.iter().sum::<f64>();
    let blank = |(case, weight): (&Case, &f64)| CaseResult {
        name: case.name.clone(),
        max_score: unit * weight,
        generated: case.generated,
        ..CaseResult::default()
    };
    cases.iter().zip(weights).map(blank).collect()
}

pub fn mark(grader: &Grader<'_>, bench: &Bench<'_>, cases: &[Case], weights: &[f64]) -> Result<Marked, Problem> {
    let mut marked = Marked { cases: blank_results(cases, weights, grader.settings), ..Marked::default() };
    let (mut attempts, mut patience, mut failures) = (Vec::new(), Patience::default(), 0);
    for (case, result) in cases.iter().zip(&mut marked.cases) {
        if let Some(excuse) = patience.excuse() {
            (result.verdict, result.message) = (Verdict::Skipped, excuse);
            continue;
        }
        let attempt = bench.attempt(case.clone(), &grader.settings.limits(case.answer.text().len()))?;
        patience.record(attempt.verdict);
        (result.verdict, result.message) = (attempt.verdict, attempt.message.clone());
        if attempt.verdict == Verdict::Accepted {
            result.score = result.max_score;
        } else {
            result.evidence = (failures < SHOWN_FAILURES).then(|| Box::new(attempt.evidence(SHOWN_BYTES)));
            failures += 1;
        }
        attempts.push(attempt);
    }
    if failures > 0 && attempts.iter().all(|attempt| attempt.verdict != Verdict::GraderError) {
        diagnosis::diagnose(grader, bench, &attempts, &mut marked)?;
    }
    Ok(marked)
}
