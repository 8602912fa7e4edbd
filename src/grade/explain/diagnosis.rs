//! Tells a student what to fix: the run that stands for the failures, and the known mistake that explains it.

use super::exact_diagnosis;
use super::judged_case::JudgedCase;
use super::second_opinion::SecondOpinions;
use super::symptom;
use crate::grade::check::{Check, CheckContext};
use crate::grade::evaluate::PreparedExercise;
use crate::grade::games::Game;
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::model::case::Secrecy;
use crate::grade::model::outcome::Outcome;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Diagnosis, Evidence, Verdict};
use crate::grade::model::settings::Settings;
use crate::grade::model::visible;

/// What a student and a teacher are told of a program that fails.
pub struct Explanation {
    pub diagnosis: Diagnosis,
    pub second_opinions: SecondOpinions,
}

impl Explanation {
    /// Whether it is about a case that students may not see.
    pub fn is_hidden(&self, settings: &Settings) -> bool {
        self.diagnosis.hidden_case.as_ref().is_some_and(|name| settings.may_hide(Secrecy::of_name(name, true)))
    }

    /// Whether the program fails only because its input is piped in.
    pub fn needs_a_terminal(&self) -> bool {
        matches!(self.diagnosis.mistake.as_deref(), Some("no-console" | "new-reader-each-time"))
    }
}

impl From<Diagnosis> for Explanation {
    fn from(diagnosis: Diagnosis) -> Self {
        Self { diagnosis, second_opinions: SecondOpinions::default() }
    }
}

/// The diagnosis of a program that does not compile.
pub fn of_build(log: &str) -> Diagnosis {
    Diagnosis {
        evidence: Evidence::new("", None, b"", log, None, 4000),
        message: "It does not build.".to_owned(),
        detail: visible::line(symptom::first_build_error(log), 200),
        ..Diagnosis::default()
    }
}

/// A finding that has evidence to show.
struct Candidate<'f> {
    item: &'f Item,
    finding: &'f Finding,
    evidence: &'f Evidence,
}

/// How fit a finding is to stand for them all. The fields are compared in order, and the least is the fittest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_settled: bool,
    /// Its secrecy, if that can keep it from students.
    hidden: Option<Secrecy>,
    lacks_a_prompt: bool,
    lacks_a_mistake: bool,
    input_size: usize,
}

impl Candidate<'_> {
    fn rank(&self, settings: &Settings, game: Option<&dyn Game>) -> Rank {
        Rank {
            is_settled: self.finding.verdict() != Verdict::Unreadable,
            hidden: Some(self.item.secrecy()).filter(|&secrecy| settings.may_hide(secrecy)),
            lacks_a_prompt: self.finding.outcome.unanswered_prompt().is_none(),
            lacks_a_mistake: self.finding.mistake.is_none(),
            input_size: if game.is_some() { self.evidence.input.len() } else { 0 },
        }
    }

    /// A mistake is never named for a run that could not be read.
    fn mistake(&self) -> Option<&'static str> {
        if self.finding.verdict() == Verdict::Unreadable { None } else { self.finding.mistake }
    }

    fn message(&self, game: Option<&dyn Game>) -> String {
        let Finding { outcome, advice, .. } = self.finding;
        if outcome.unanswered_prompt().is_some() {
            return "It asks something that the grader could not answer, so a teacher must look at it.".to_owned();
        }
        if let Some(advice) = advice {
            return advice.clone();
        }
        if outcome.verdict() == Verdict::Unreadable {
            return "Its output could not be read, so a teacher must look at it.".to_owned();
        }
        if matches!(outcome, Outcome::Wrong(fault) if fault.verdict == Verdict::WrongAnswer) || self.mistake().is_some()
        {
            let input = game.map(|game| game.describe(&self.evidence.input));
            return symptom::of_mistake(input.as_deref(), self.mistake());
        }
        if matches!(outcome.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit) {
            return "It goes over a limit, so it was stopped.".to_owned();
        }
        format!("It stops before it has finished.{}", symptom::of_crash(&self.evidence.stderr).unwrap_or_default())
    }
}

/// Picks the finding that stands for them all: one that needs a teacher, or else the simplest that is not hidden. It
/// runs nothing. `program` is what follows `grade replay` to name the program.
pub fn of_findings(
    prepared: &PreparedExercise<'_>,
    items: &[Item],
    findings: &[Finding],
    program: Option<&str>,
) -> Option<Diagnosis> {
    // In a game of chance the input says little.
    let game = prepared.exercise.game().filter(|game| game.rules().series().is_empty());
    let candidates = items
        .iter()
        .zip(findings)
        .filter_map(|(item, finding)| Some(Candidate { item, finding, evidence: finding.evidence.as_ref()? }));
    let chosen = candidates.min_by_key(|candidate| candidate.rank(prepared.settings, game))?;
    let run_and_program = chosen.finding.run.as_ref().zip(program);
    Some(Diagnosis {
        hint: None,
        evidence: chosen.evidence.clone(),
        mistake: chosen.mistake().map(str::to_owned),
        message: chosen.message(game),
        detail: chosen.finding.message().to_owned(),
        command: run_and_program.and_then(|(run, program)| run.given.replay_command(program)),
        generated: chosen.item.is_hidden,
        hidden_case: chosen.item.is_hidden.then(|| chosen.item.name.clone()),
    })
}

/// What to say of the `findings` of one check, unless all is well. It may run the program again.
pub fn diagnose(
    prepared: &PreparedExercise<'_>,
    context: &mut CheckContext<'_>,
    check: &dyn Check,
    findings: &[Finding],
) -> Result<Option<Explanation>, Problem> {
    let Some(cases) = check.exact_cases() else {
        let program = context.program();
        let name = program.as_ref().map(|program| program.handed_in());
        return Ok(of_findings(prepared, &check.items(), findings, name).map(Explanation::from));
    };
    if findings.iter().all(Finding::is_right) {
        return Ok(None);
    }
    let judged: Vec<JudgedCase> =
        cases.iter().zip(findings).filter_map(|(case, finding)| JudgedCase::new(case, finding)).collect();
    let diagnosed = context.without_notes(|context| exact_diagnosis::diagnose(prepared, context, &judged))?;
    Ok(diagnosed.map(|(diagnosis, second_opinions)| Explanation { diagnosis, second_opinions }))
}
