//! `grade verify`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Exit, print_text, workspace};
use crate::grade::grader::Grader;
use crate::grade::intake::Submission;
use crate::grade::model::case::Case;
use crate::grade::model::results::{CaseResult, Graded, Status, Verdict};
use crate::grade::model::run::RunOutput;
use crate::grade::model::settings::{Flags, Judge, Settings};
use crate::grade::model::visible;
use crate::grade::sandbox::Workspace;
use crate::grade::spec::Assignment;
use crate::grade::spec::CustomExercise;
use crate::text::plural;

/// Check an assignment's reference, its answers and its example submissions
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  grade verify mean")]
pub struct Verify {
    /// The assignment's folder
    dir: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

/// What was checked, and how it went.
enum Line {
    Ok(String),
    Failed(String, String),
    Warning(String),
    Skipped(String, String),
}

impl Line {
    fn of(claim: impl Into<String>, problem: Option<String>) -> Self {
        match problem {
            Some(problem) => Self::Failed(claim.into(), problem),
            None => Self::Ok(claim.into()),
        }
    }

    fn text(&self) -> String {
        let text = match self {
            Self::Ok(claim) => format!("ok      {claim}"),
            Self::Failed(claim, problem) => format!("FAILED  {claim}: {problem}"),
            Self::Warning(warning) => format!("warning {warning}"),
            Self::Skipped(claim, cause) => format!("skipped {claim}: {cause}"),
        };
        visible::line(&text, 2000) + "\n"
    }
}

/// Fewer different answers than this may not show which of the solution's words and numbers change.
const LEAST_ANSWERS: usize = 3;

fn check_values(assignment: &Assignment, cases: &[Case], settings: &Settings) -> Result<Vec<Line>> {
    let values = assignment.exercise().values_check(cases.to_vec(), settings)?;
    let mut lines: Vec<Line> =
        values.sheets.describe().into_iter().map(|value| Line::Ok(format!("it looks for {value}"))).collect();
    let answers: BTreeSet<&str> = cases.iter().map(|case| case.answer.text()).collect();
    let is_given_something = cases.iter().any(|case| !case.input.is_empty() || !case.args.is_empty());
    if answers.len() < LEAST_ANSWERS && is_given_something {
        let count = plural(answers.len(), "different case");
        lines.push(Line::Warning(format!(
            "{count} cannot tell values from wording; add cases, with each kind of answer among them"
        )));
    } else if values.sheets.is_all_alike() && is_given_something {
        lines.push(Line::Warning(
            "the solution gives the same answer in every case, so a program that always does would pass".to_owned(),
        ));
    }
    let constant = |line: &String| {
        Line::Warning(format!("the numbers in \"{line}\" are the same in every case, so they are taken for wording"))
    };
    Ok(lines.into_iter().chain(values.sheets.constants().take(5).map(constant)).collect())
}

fn check_helpers(
    assignment: &Assignment,
    own: &CustomExercise,
    settings: &Settings,
    workspace: &Workspace,
) -> Result<Vec<Line>> {
    let (cases, mut lines) = (assignment.exercise().cases(settings, workspace)?, Vec::new());
    if own.generator.is_some() {
        let again = assignment.exercise().cases(settings, workspace)?;
        let differing = cases.iter().zip(&again).find(|(first, second)| first.input != second.input);
        let problem = differing.map(|(case, _)| format!("{} differs between two runs with the same seed", case.name));
        lines.push(Line::of("the generator is deterministic", problem));
    }
    if cases.is_empty() || own.player.is_some() || own.interactor.is_some() {
        return Ok(lines);
    }
    let plainly = Settings { judge: Judge::Exact, ..settings.clone() };
    let marker = assignment.exercise().exact_check(Vec::new(), &plainly, workspace)?;
    let objection = |case: &Case, output: &str| {
        let outcome = marker.outcome(case, &RunOutput::printing(output));
        (!outcome.is_right()).then(|| format!("{}: {}", case.name, outcome.message()))
    };
    let answered: Vec<&Case> = cases.iter().filter(|case| !case.answer.text().is_empty()).collect();
    if own.checker.is_some() && !answered.is_empty() {
        lines.push(Line::of(
            "the checker accepts the answers",
            answered.iter().find_map(|case| objection(case, case.answer.text())),
        ));
    }
    if settings.judge == Judge::Values {
        lines.extend(check_values(assignment, &cases, settings)?);
    }
    let Some(solution) = own.solution(settings, workspace)? else { return Ok(lines) };
    let (mut unsteady, mut disagreeing) = (None, Vec::new());
    for case in &cases {
        // A solution that is made for a terminal may not take piped input, and then shows nothing here.
        let outputs = match (0..3).map(|_| own.answer_of(&solution, case, &plainly)).collect::<Result<Vec<_>>>() {
            Err(_) if settings.judge == Judge::Values => return Ok(lines),
            outputs => outputs?,
        };
        unsteady = unsteady.or(outputs
            .iter()
            .any(|output| *output != outputs[0])
            .then(|| format!("it gives different outputs for {}", case.name)));
        let is_stored = settings.judge != Judge::Values && own.answered().any(|name| name == case.name);
        disagreeing.extend(is_stored.then(|| objection(case, &outputs[0])).flatten());
    }
    lines.push(Line::of(format!("the reference is deterministic on {}", plural(cases.len(), "case")), unsteady));
    if own.answered().next().is_some() && settings.judge != Judge::Values {
        let claim = format!("the reference agrees with {}", plural(own.answered().count(), "stored answer"));
        lines.push(Line::of(claim, Some(disagreeing.join("; ")).filter(|all| !all.is_empty())));
    }
    Ok(lines)
}

/// Students get the real limits and the real judge, so the reference must pass those too.
fn check_reference(graded: &Graded, is_plain: bool) -> Vec<Line> {
    let is_over = |case: &&CaseResult| matches!(case.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
    let over = graded.failures().find(is_over).map(|case| format!("on {} it {}", case.name, case.message));
    let other = graded.about.reason.clone().or_else(|| {
        Some(graded.failures().find(|case| !is_over(case))?).map(|case| format!("{}: {}", case.name, case.message))
    });
    let passes = (!is_plain || other.is_some()).then(|| Line::of("the reference gets full marks", other));
    [Line::of("the reference keeps within the limits", over)].into_iter().chain(passes).collect()
}

/// Whether `graded` is what a folder of this name promises; `None` if the name is no verdict.
fn deserves(folder: &str, graded: &Graded) -> Option<bool> {
    let name = folder.replace('_', "-").replace("run-time", "runtime").replace("compile", "build");
    let has = |verdict: Verdict| graded.failures().any(|case| case.verdict == verdict);
    match name.trim_end_matches("-exceeded") {
        "accepted" => Some(graded.is_perfect()),
        "needs-review" => Some(graded.status == Status::NeedsReview),
        "partially-accepted" => Some(graded.score.is_some_and(|score| score > 0.0 && score < graded.max_score)),
        "rejected" => Some(graded.score.is_some() && !graded.is_perfect()),
        "brute-force" => Some(!has(Verdict::WrongAnswer) && graded.score.is_some() && !graded.is_perfect()),
        // In the Kattis format, to run out of memory is one way to crash.
        _ if folder == "run_time_error" && has(Verdict::MemoryLimit) => Some(true),
        name => serde_json::from_value::<Verdict>(name.into()).ok().map(has),
    }
}

fn check_submissions(folder: &Path, grader: &Grader<'_>, is_package: bool) -> Result<Vec<Line>> {
    let mut folders: Vec<PathBuf> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.is_dir())
        .collect();
    folders.sort();
    let mut checks = Vec::new();
    for folder in folders {
        let verdict = folder.file_name().unwrap_or_default().to_string_lossy();
        let mut paths =
            fs::read_dir(&folder)?.map(|entry| entry.map(|entry| entry.path())).collect::<Result<Vec<_>, _>>()?;
        paths.retain(|path| !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.'));
        paths.sort();
        for path in paths {
            let claim = format!("{} is {verdict}", path.file_name().unwrap_or_default().display());
            if is_package && deserves(&verdict, &Graded::default()).is_none() {
                checks.push(Line::Skipped(claim, "that is no verdict of the format".to_owned()));
                continue;
            }
            let graded = grader.grade(&Submission::at(&path, None)?);
            // A package has submissions in many languages, and few machines have them all.
            let is_lacking = |reason: &&String| {
                graded.cases.iter().all(|case| case.verdict == Verdict::GraderError)
                    && (graded.about.language.is_none() || reason.contains("is not installed"))
            };
            if let Some(reason) = graded.about.reason.as_ref().filter(|_| is_package).filter(is_lacking) {
                checks.push(Line::Skipped(claim, reason.clone()));
                continue;
            }
            let got = graded.about.reason.clone().or_else(|| {
                graded.failures().next().map(|case| format!("{} on {}: {}", case.verdict, case.name, case.message))
            });
            let problem = match deserves(&verdict, &graded) {
                Some(true) => None,
                Some(false) => Some(format!("it got {}", got.as_deref().unwrap_or("accepted"))),
                None => Some(format!("{verdict} is not a verdict, such as accepted or wrong_answer")),
            };
            checks.push(Line::of(claim, problem));
        }
    }
    Ok(checks)
}

impl Verify {
    pub(super) fn run(self) -> Result<Exit> {
        if !self.dir.is_dir() {
            bail!("{} is not a folder", self.dir.display());
        }
        let (assignment, workspace) = (Assignment::in_folder(&self.dir)?, workspace()?);
        let settings = Settings::new(&self.flags, &assignment.exercise().config);
        let grader = Grader::new(&assignment, &settings, &workspace, &[])?;
        let mut lines =
            vec![Line::Ok(format!("{} opens, with {}", assignment.name, plural(grader.case_count(), "case")))];
        if let Some(own) = assignment.exercise().custom() {
            lines.extend(check_helpers(&assignment, own, &settings, &workspace)?);
            let is_plain = assignment.exercise().has_plain_cases() && settings.judge == Judge::Exact;
            let reference = own.reference.as_deref().map(|path| Submission::at(path, None)).transpose()?;
            lines.extend(reference.iter().flat_map(|reference| check_reference(&grader.grade(reference), is_plain)));
        }
        let is_package = assignment.exercise().custom().is_some_and(|own| own.package.is_some());
        lines.extend(check_submissions(&self.dir.join("submissions"), &grader, is_package)?);
        print_text(&lines.iter().map(Line::text).collect::<String>())?;
        Ok(if lines.iter().any(|line| matches!(line, Line::Failed(..))) { Exit::Failed } else { Exit::Done })
    }
}
