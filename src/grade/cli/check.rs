//! `grade check`: judges one output.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::{Exit, Subject, print_report, workspace};
use crate::grade::assignment::{Answer, Assignment, Case, Source};
use crate::grade::grader::Marker;
use crate::grade::judge::rules;
use crate::grade::report::{self, Format};
use crate::grade::results::{self, CaseResult, Diagnosis, Evidence, Graded, Results, Run, Status, Verdict};
use crate::grade::sandbox::{Ending, Outcome};
use crate::grade::settings::{Judge, Settings};
use crate::grade::submission::decode;
use crate::grade::visible;

const MOST_BYTES: u64 = 64 << 20;

/// Judge one output for one input, without running the program
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  python3 minesweeper.py < board.txt | grade check sweep board.txt")]
pub struct Check {
    #[command(flatten)]
    subject: Subject,
    /// What the program read; for the rules judge, without a seed
    #[arg(help_heading = None)]
    input: PathBuf,
    /// What it printed; stdin when absent or -
    #[arg(help_heading = None)]
    output: Option<PathBuf>,
    #[command(flatten)]
    report: report::Options,
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let source: std::io::Result<Box<dyn Read>> = if path == Path::new("-") {
        Ok(Box::new(std::io::stdin()))
    } else {
        std::fs::File::open(path).map(|file| Box::new(file) as _)
    };
    source
        .and_then(|source| source.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    if bytes.len() as u64 > MOST_BYTES {
        bail!("{} is over the limit of {} MiB", path.display(), MOST_BYTES >> 20);
    }
    // A shell may have saved it as UTF-16, which is none of the program's doing.
    Ok(if matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) { decode(&bytes).into_bytes() } else { bytes })
}

/// The verdict, the share of the points, and what to fix.
type Checked = (Verdict, f64, Diagnosis);

impl Check {
    fn exact(&self, assignment: &Assignment, settings: &Settings, input: String, outcome: Outcome) -> Result<Checked> {
        let workspace = workspace()?;
        let answer = match &assignment.source {
            Source::BuiltIn(exercise) => {
                exercise.answer(&input).map_err(|error| anyhow!("{}: {error}", self.input.display()))?
            }
            Source::Own(own) => Answer::Text(own.answer(&input, settings, &workspace)?),
        };
        let case = Case { name: String::new(), input, answer, generated: false };
        let attempt = Marker::new(assignment, settings, &workspace)?.judge(case, outcome, &settings.limits(0));
        let diagnosis = Diagnosis { evidence: attempt.evidence(8000), detail: attempt.message, ..Diagnosis::default() };
        Ok((attempt.verdict, f64::from(attempt.verdict == Verdict::Accepted), diagnosis))
    }

    fn by_rules(
        &self,
        assignment: &Assignment,
        settings: &Settings,
        input: &str,
        outcome: &Outcome,
    ) -> Result<Checked> {
        let rubric = assignment.trials(settings)?.0;
        let rules = assignment.exercise().context("this assignment has no rules")?.rules();
        rules.validate(input).map_err(|error| anyhow!("{}: {error}", self.input.display()))?;
        let judged = rules::judge(rules, input, outcome, &settings.limits(0));
        let diagnosis = |detail: &str, place, mistakes: &[&str]| Diagnosis {
            evidence: Evidence::new(input, None, judged.screen.text().as_bytes(), "", place, 64 << 10),
            detail: visible::line(detail, 500),
            mistake: if let [only] = mistakes { Some((*only).to_owned()) } else { None },
            ..Diagnosis::default()
        };
        let finding = match &judged.result {
            Ok(finding) => finding,
            Err((verdict, message)) => return Ok((*verdict, 0.0, diagnosis(message, None, &[]))),
        };
        // One output says nothing of the randomness.
        let share = |test: &dyn Fn(&str) -> bool| {
            rubric.iter().filter(|rule| rule.id != rules::RANDOM && test(rule.id)).map(|rule| rule.share).sum::<f64>()
        };
        let earned = if finding.is_void {
            0.0
        } else {
            share(&|rule| finding.holds(rule)) / share(&|_| true).max(f64::MIN_POSITIVE)
        };
        Ok(match (finding.broken.first(), &finding.suspect) {
            (Some(broken), _) => {
                (Verdict::WrongAnswer, earned, diagnosis(&broken.message, broken.place, &broken.mistakes))
            }
            (None, Some(suspect)) => (
                Verdict::Unreadable,
                0.0,
                diagnosis(
                    &format!("one output is too few to be sure, but it seems that {}", suspect.message),
                    None,
                    &[],
                ),
            ),
            (None, None) => (Verdict::Accepted, 1.0, Diagnosis::default()),
        })
    }

    pub(super) fn run(self) -> Result<Exit> {
        let ((assignment, settings), output) = (self.subject.open()?, self.output.clone().unwrap_or("-".into()));
        self.report.check(false)?;
        if output == self.input && output == Path::new("-") {
            bail!("the input and the output cannot both come from stdin");
        }
        let input = decode(&read(&self.input)?);
        let outcome =
            Outcome { ending: Ending::Exit(0), stdout: read(&output)?, stderr: String::new(), time: Duration::ZERO };
        let (verdict, share, diagnosis) = match settings.judge {
            Judge::Exact => self.exact(&assignment, &settings, input, outcome)?,
            Judge::Rules => self.by_rules(&assignment, &settings, &input, &outcome)?,
        };
        let (status, exit) = match verdict {
            Verdict::Accepted => (Status::Graded, Exit::Done),
            Verdict::Unreadable => (Status::NeedsReview, Exit::Failed),
            Verdict::GraderError => (Status::GraderError, Exit::Fault),
            _ => (Status::Graded, Exit::Failed),
        };
        let (max_score, score) = (settings.points, results::rounded(share * settings.points, settings.points));
        if self.report.format == Format::Text {
            let shown = if verdict == Verdict::Accepted {
                String::new()
            } else {
                format!(": {}\n\n{}", diagnosis.detail, report::panel::evidence(&diagnosis.evidence))
            };
            return super::print_text(&format!("{verdict}{}\n", shown.trim_end())).map(|_| exit);
        }
        let name = |path: &Path| visible::line(&path.to_string_lossy(), 200);
        let cases = vec![CaseResult {
            name: name(&self.input),
            verdict,
            message: diagnosis.detail.clone(),
            score,
            max_score,
            ..CaseResult::default()
        }];
        let about = results::About {
            reason: (status != Status::Graded).then(|| diagnosis.detail.clone()),
            ..Default::default()
        };
        let diagnosis =
            (verdict != Verdict::Accepted).then(|| Diagnosis { message: diagnosis.detail.clone(), ..diagnosis });
        let graded = Graded {
            name: name(&output),
            status,
            score: (status == Status::Graded).then_some(score),
            max_score,
            cases,
            diagnosis,
            about,
        };
        let run = Run { tool: env!("CARGO_PKG_VERSION").to_owned(), settings, ..Run::default() };
        print_report(
            Results { version: results::VERSION, assignment: assignment.name, run, submissions: vec![graded] },
            &self.report,
        )
        .map(|()| exit)
    }
}
