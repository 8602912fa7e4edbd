//! Grades an output that was saved, without running anything of the student's.

use anyhow::{Context, Result, anyhow, bail};

use super::score::score;
use crate::grade::judge::exact;
use crate::grade::judge::finding::{Finding, Item, Part};
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::judge::rules::saved_output;
use crate::grade::model::case::{Answer, Case};
use crate::grade::model::decode;
use crate::grade::model::outcome::Outcome;
use crate::grade::model::results::{Diagnosis, Evidence, Graded};
use crate::grade::model::rules::{Observations, RANDOM, Rule};
use crate::grade::model::run::{RunInput, RunOutput};
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::visible;
use crate::grade::reading::transcript::Transcript;
use crate::grade::sandbox::Workspace;
use crate::grade::spec::{Exercise, Source};

/// What a program read and printed.
pub struct Saved {
    pub input_name: String,
    pub input: String,
    pub output: Vec<u8>,
}

/// Whether one output earns `rule`. A rule that it never comes to is earned only if nothing else is wrong.
fn earns(observations: &Observations, rule: &Rule) -> bool {
    observations.shows_kept(rule.id) || observations.breaches.is_empty()
}

impl Saved {
    /// The input as a case, with its answer.
    fn case(&self, exercise: &Exercise, settings: &Settings, workspace: &Workspace) -> Result<Case> {
        let answer = match &exercise.source {
            Source::BuiltIn(game) => {
                game.answer(&self.input).map_err(|error| anyhow!("{}: {error}", self.input_name))?
            }
            Source::Custom(custom) => Answer::Text(custom.answer(&self.input, settings, workspace)?),
        };
        Ok(Case::new(&self.input_name, &self.input, answer))
    }

    fn by_answer(&self, exercise: &Exercise, settings: &Settings, workspace: &Workspace) -> Result<Finding> {
        let case = self.case(exercise, settings, workspace)?;
        let check = exercise.exact_check(Vec::new(), settings, workspace)?;
        let mut finding = check.finding(&case, RunOutput::printing(&self.output[..]));
        finding.evidence = finding.run.as_ref().map(|run| exact::evidence(&case, &run.output, &finding.outcome, 8000));
        Ok(finding)
    }

    /// The values are learnt from all the exercise's cases, with this one added.
    fn by_values(&self, exercise: &Exercise, settings: &Settings, workspace: &Workspace) -> Result<Finding> {
        let mut cases = exercise.cases(settings, workspace)?;
        let position = cases.len();
        cases.push(self.case(exercise, settings, workspace)?);
        let transcript = Transcript { tail: decode(&self.output), ..Transcript::default() };
        let run =
            RecordedRun { given: RunInput::default(), output: RunOutput::printing(""), transcript: Some(transcript) };
        Ok(exercise.values_judge(cases, settings)?.judge_output(position, &run))
    }

    fn by_rules(&self, exercise: &Exercise, settings: &Settings, rubric: &[Rule]) -> Result<Finding> {
        let rules = exercise.game().context("this assignment has no rules")?.rules();
        rules.validate(&self.input).map_err(|error| anyhow!("{}: {error}", self.input_name))?;
        let output = RunOutput::printing(&self.output[..]);
        let (judged, screen) = saved_output::judge(rules, &self.input, &output, &settings.limits(0));
        let mut finding = Finding::of(judged.outcome());
        if let Some(observations) = judged.completed() {
            finding.earned = rubric.iter().map(|rule| f64::from(earns(observations, rule))).collect();
            match (observations.breaches.first(), &observations.suspect) {
                (Some(breach), _) if breach.mistakes.len() == 1 => finding.mistake = Some(breach.mistakes[0]),
                (None, Some(suspect)) => {
                    let text = format!("one output is too few to be sure, but it seems that {}", suspect.message);
                    finding = Finding::of(Outcome::unclear(text));
                }
                _ => {}
            }
        }
        let place = finding.outcome.place();
        finding.evidence = Some(Evidence::new(&self.input, None, screen.text().as_bytes(), "", place, 64 << 10));
        finding.outcome = finding.outcome.reworded(|message| visible::line(message, 500));
        Ok(finding)
    }

    /// Its result, as one case.
    pub fn grade(&self, exercise: &Exercise, settings: &Settings, workspace: &Workspace) -> Result<Graded> {
        if exercise.custom().is_some_and(|custom| !custom.has_fixed_inputs()) {
            bail!("{} has no fixed input to give an output for; grade the program with `grade run`", exercise.name);
        }
        let mut item = Item::whole(&self.input_name, false, 1.0);
        let mut finding = match settings.judge {
            Judge::Exact => self.by_answer(exercise, settings, workspace)?,
            Judge::Values => self.by_values(exercise, settings, workspace)?,
            Judge::Rules => {
                let (mut rubric, _) = exercise.trials(settings)?;
                // One output says nothing of the randomness.
                rubric.retain(|rule| rule.id != RANDOM);
                item.parts = rubric.iter().map(|rule| Part { rule: None, worth: rule.share }).collect();
                self.by_rules(exercise, settings, &rubric)?
            }
        };
        let diagnosis = Diagnosis {
            evidence: finding.evidence.take().unwrap_or_default(),
            mistake: finding.mistake.map(str::to_owned),
            message: finding.message().to_owned(),
            detail: finding.message().to_owned(),
            ..Diagnosis::default()
        };
        let mut graded = score(&[item], &[finding], settings.points);
        if graded.about.reason.is_some() {
            graded.about.reason = Some(diagnosis.detail.clone());
        }
        if !graded.is_perfect() {
            graded.diagnosis = Some(diagnosis);
        }
        Ok(graded)
    }
}
