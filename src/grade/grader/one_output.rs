//! Grades an output that was saved, without running anything of the student's.

use anyhow::{Context, Result, anyhow, bail};

use super::score::score;
use crate::grade::check::exact::Marker;
use crate::grade::check::{Finding, Item, Part};
use crate::grade::judge::rules;
use crate::grade::model::case::{Answer, Case};
use crate::grade::model::results::{Diagnosis, Evidence, Graded, Verdict};
use crate::grade::model::rules::RANDOM;
use crate::grade::model::run::RunOutput;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::visible;
use crate::grade::sandbox::Workspace;
use crate::grade::spec::{Assignment, Source};

/// What a program read and printed.
pub struct Saved {
    pub input_name: String,
    pub input: String,
    pub output: Vec<u8>,
}

impl Saved {
    fn by_answer(&self, assignment: &Assignment, settings: &Settings, workspace: &Workspace) -> Result<Finding> {
        let answer = match &assignment.source {
            Source::BuiltIn(game) => {
                game.answer(&self.input).map_err(|error| anyhow!("{}: {error}", self.input_name))?
            }
            Source::Custom(own) => Answer::Text(own.answer(&self.input, settings, workspace)?),
        };
        let case = Case { name: String::new(), input: self.input.clone(), answer, generated: false };
        let attempt = Marker::new(assignment, settings, workspace)?.judge(
            case,
            RunOutput::printing(&self.output[..]),
            &settings.limits(0),
        );
        let earned = vec![f64::from(attempt.verdict == Verdict::Accepted)];
        Ok(Finding { earned, evidence: Some(attempt.evidence(8000)), ..Finding::of(attempt.verdict, attempt.message) })
    }

    fn by_values(&self, assignment: &Assignment, settings: &Settings, workspace: &Workspace) -> Result<Finding> {
        let mut cases = assignment.all_cases(settings, workspace)?;
        let answer = Answer::Text(assignment.own().context("this assignment has no solution")?.answer(
            &self.input,
            settings,
            workspace,
        )?);
        cases.all.push(Case { name: self.input_name.clone(), input: self.input.clone(), answer, generated: false });
        let at = cases.all.len() - 1;
        Ok(assignment.by_values(cases, settings)?.judge_output(at, &self.output))
    }

    fn by_rules(&self, assignment: &Assignment, settings: &Settings, ids: &[&str]) -> Result<Finding> {
        let rules = assignment.game().context("this assignment has no rules")?.rules();
        rules.validate(&self.input).map_err(|error| anyhow!("{}: {error}", self.input_name))?;
        let judged = rules::judge(rules, &self.input, &RunOutput::printing(&self.output[..]), &settings.limits(0));
        let fault = |verdict: Verdict, message: &str, place| Finding {
            evidence: Some(Evidence::new(&self.input, None, judged.screen.text().as_bytes(), "", place, 64 << 10)),
            ..Finding::of(verdict, visible::line(message, 500))
        };
        let shown = match &judged.result {
            Ok(shown) => shown,
            Err((verdict, message)) => return Ok(fault(*verdict, message, None)),
        };
        let earned = ids
            .iter()
            .map(|id| {
                f64::from(
                    !shown.is_void && shown.holds(id) && (shown.breaches.is_empty() || !shown.unseen.contains(id)),
                )
            })
            .collect();
        Ok(match (shown.breaches.first(), &shown.suspect) {
            (Some(broken), _) => {
                let mistake = if let [only] = broken.mistakes[..] { Some(only) } else { None };
                Finding { earned, mistake, ..fault(Verdict::WrongAnswer, &broken.message, broken.place) }
            }
            (None, Some(suspect)) => fault(
                Verdict::Unreadable,
                &format!("one output is too few to be sure, but it seems that {}", suspect.message),
                None,
            ),
            (None, None) => Finding { earned, ..Finding::default() },
        })
    }

    /// Its result, as one case.
    pub fn grade(&self, assignment: &Assignment, settings: &Settings, workspace: &Workspace) -> Result<Graded> {
        let (worth, mut finding) = match settings.judge {
            _ if assignment
                .own()
                .is_some_and(|own| !own.runs_a_program() || own.player.is_some() || own.interactor.is_some()) =>
            {
                bail!(
                    "{} has no fixed input to give an output for; grade the program with `grade run`",
                    assignment.name
                )
            }
            Judge::Exact => (vec![1.0], self.by_answer(assignment, settings, workspace)?),
            Judge::Values => (vec![1.0], self.by_values(assignment, settings, workspace)?),
            Judge::Rules => {
                // One output says nothing of the randomness.
                let rubric = assignment.trials(settings)?.0.into_iter().filter(|rule| rule.id != RANDOM);
                let (ids, worth): (Vec<_>, Vec<_>) = rubric.map(|rule| (rule.id, rule.share)).unzip();
                (worth, self.by_rules(assignment, settings, &ids)?)
            }
        };
        let diagnosis = Diagnosis {
            evidence: finding.evidence.take().unwrap_or_default(),
            mistake: finding.mistake.map(str::to_owned),
            message: finding.message.clone(),
            detail: finding.message.clone(),
            ..Diagnosis::default()
        };
        let parts = worth.into_iter().map(|worth| Part { rule: None, worth }).collect();
        let mut graded =
            score(&[Item { name: self.input_name.clone(), generated: false, parts }], vec![finding], settings.points);
        graded.about.reason = graded.about.reason.map(|_| diagnosis.detail.clone());
        Ok(Graded { diagnosis: (!graded.is_perfect()).then_some(diagnosis), ..graded })
    }
}
