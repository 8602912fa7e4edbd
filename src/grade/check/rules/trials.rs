//! The check of the rules judge. Each rule's share is spread over the trials that test it.

use std::collections::BTreeSet;

use super::series::{Faults, Runner, Series};
use super::{IoOptions, Session, blame};
use crate::grade::check::{Check, CheckContext, Finding, Item, Part, Patience, ProgramRunner};
use crate::grade::judge::fairness::Tally;
use crate::grade::judge::rules::Rules;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::model::rules::{Breach, RANDOM, Rule, Trial};
use crate::grade::model::settings::Settings;
use crate::grade::model::visible;
use crate::text::plural;

/// What was right before a crash or an endless loop keeps its points. Yet such a run is not a whole answer, so if it
/// has lost nothing else, it forfeits this much.
const FORFEIT: f64 = 0.1;
/// The share of readable runs that must raise a suspicion, since a right program raises one now and then.
const SUSPECT_SHARE: f64 = 0.9;
/// How many runs it then takes to make the suspicion sure.
const RUNS_TO_BE_SURE: usize = 20;

pub struct Trials<'a> {
    /// Gives the rules, which unlike their assignment need not be fit to share between threads.
    pub rules: Box<dyn (Fn() -> &'a dyn Rules) + Send + Sync + 'a>,
    pub rubric: Vec<Rule>,
    pub trials: Vec<Trial>,
    pub weights: Vec<f64>,
    pub io_options: IoOptions,
    pub settings: &'a Settings,
}

/// Settles what the runs only suspected, and picks the fault that stands for the trial.
fn settle(series: &mut Series) -> Option<Finding> {
    let Faults { failed, breaches: broken, unreadable, suspect } = std::mem::take(&mut series.first);
    let is_suspect = !series.suspects.is_empty()
        && series.suspects.len() as f64
            >= SUSPECT_SHARE * series.runs.saturating_sub(series.failed + series.unreadable) as f64;
    let suspect = suspect.filter(|_| is_suspect);
    let (sure, unsure) = if series.suspects.len() >= RUNS_TO_BE_SURE { (suspect, None) } else { (None, suspect) };
    if sure.is_some() {
        series.breaches.extend(series.suspects.drain(..).enumerate());
    }
    let unsure = unsure.map(|fault| Finding {
        verdict: Verdict::Unreadable,
        message: format!("too few runs to be sure, but it seems that {}", fault.message),
        ..fault
    });
    // A few unreadable runs do not cast doubt on a fault that other runs show plainly.
    let plain = failed.or(broken).or(sure);
    if 2 * series.unreadable > series.runs { unreadable } else { plain.or(unreadable).or(unsure) }
}

/// The verdict on the randomness, with its message and its mistake.
fn randomness(
    rules: &dyn Rules,
    runner: &mut Runner<'_, '_>,
    sampled: Option<&Series>,
) -> (Verdict, String, Option<&'static str>) {
    let games = plural(runner.tally.games, "game");
    match sampled.filter(|_| runner.tally.games > 0) {
        None => (Verdict::Skipped, "not tested, since no whole game was seen".to_owned(), None),
        Some(series) if series.is_always_the_same => (
            Verdict::WrongAnswer,
            format!("all {} runs played the same game, though their clocks differed", series.runs),
            Some("same-every-run"),
        ),
        Some(series) if runner.tally.games == 1 && series.failed == 0 && series.breaches.is_empty() => {
            (Verdict::Unreadable, "only one game was seen, so it cannot be told whether runs differ".to_owned(), None)
        }
        Some(series) => {
            if runner.follows_the_clock {
                runner.runner.note(&format!("it repeats itself within a second, so only {games} could be checked"));
            }
            if series.missed_rare_branch && series.breaches.is_empty() && series.failed == 0 {
                runner.runner.note(&format!("none of its {games} was won, so what it does on a win is not checked"));
            }
            let hides_draws =
                |(_, broken): &(usize, Breach)| broken.mistakes.is_empty() && rules.hides_draws(broken.rule);
            // The games that a crash cuts short are not a fair sample of the draws.
            let bias = runner
                .tally
                .bias()
                .filter(|_| series.failed + series.unreadable == 0 && !series.breaches.iter().any(hides_draws));
            bias.map_or((Verdict::Accepted, String::new(), None), |bias| {
                (Verdict::WrongAnswer, bias.message, Some(bias.mistake))
            })
        }
    }
}

impl Trials<'_> {
    /// What one trial comes to. A rule that any run breaks earns nothing, and nor does one that no run was seen to
    /// keep, here or in any trial of `proven`. Any other loses only the share of runs that failed before they kept it.
    fn conclude(&self, trial: &Trial, series: &Series, mut finding: Finding, proven: &BTreeSet<&str>) -> Finding {
        let is_broken = |id: &str| series.breaches.iter().any(|(_, broken)| broken.rule == id);
        let record = |id: &str| series.records.get(id).copied().unwrap_or_default();
        let is_kept = |id: &str| {
            !is_broken(id) && (record(id).kept > 0 || proven.contains(id) && series.runs > series.unreadable)
        };
        let earned =
            |rule: &Rule| if is_kept(rule.id) { 1.0 - record(rule.id).missed as f64 / series.runs as f64 } else { 0.0 };
        finding.earned = self.rubric.iter().map(earned).collect();
        finding.forfeit = FORFEIT * series.failed_at_the_end as f64 / series.runs.max(1) as f64;
        if matches!(finding.verdict, Verdict::Unreadable | Verdict::Skipped) {
            return finding;
        }
        // Every lost point has its message.
        let mut told = BTreeSet::new();
        for (_, broken) in series.breaches.iter().filter(|(_, broken)| told.insert(broken.rule)) {
            let message = visible::line(&broken.message, 500);
            if !finding.message.starts_with(&message) {
                finding.message += &format!("; also, {message}");
            }
        }
        let unseen: Vec<&str> =
            trial.rules.iter().copied().filter(|id| !is_broken(id) && !is_kept(id) && record(id).missed == 0).collect();
        match finding.verdict {
            _ if unseen.is_empty() => finding,
            Verdict::Accepted => Finding {
                verdict: Verdict::Unreadable,
                message: format!("no run came to the rule {}", unseen.join(" or ")),
                ..finding
            },
            _ => Finding {
                message: format!("{}; so {} could not be checked", finding.message, unseen.join(" and ")),
                ..finding
            },
        }
    }

    fn tests_randomness(&self) -> bool {
        self.rubric.iter().any(|rule| rule.id == RANDOM)
    }
}

impl Check for Trials<'_> {
    fn items(&self) -> Vec<Item> {
        let weighed = || self.trials.iter().zip(&self.weights);
        let item = |name: &str, generated: bool, portion: &dyn Fn(&Rule) -> f64| {
            let parts = self.rubric.iter().map(|rule| Part { rule: Some(rule.id), worth: rule.share * portion(rule) });
            Item { name: name.to_owned(), generated, parts: parts.collect() }
        };
        let of_trial = |(trial, &weight): (&Trial, &f64)| {
            let all = |rule: &Rule| {
                weighed().filter(|(other, _)| other.rules.contains(&rule.id)).map(|(_, weight)| weight).sum::<f64>()
            };
            let portion =
                |rule: &Rule| if weight > 0.0 && trial.rules.contains(&rule.id) { weight / all(rule) } else { 0.0 };
            item(&trial.name, trial.generated, &portion)
        };
        let randomness =
            self.tests_randomness().then(|| item("randomness", false, &|rule| f64::from(rule.id == RANDOM)));
        weighed().map(of_trial).chain(randomness).collect()
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        context.with_runner(|runner| self.try_out(runner))
    }
}

impl Trials<'_> {
    fn try_out(&self, runner: &mut ProgramRunner<'_>) -> Result<Vec<Finding>, Problem> {
        let (rules, tally) = ((self.rules)(), Tally::new((self.rules)().series(), runner.program.reads_the_clock));
        let mut session = Session::new(rules, &self.io_options, self.settings.seed, self.settings.limits(0));
        session.study(runner, &self.trials)?;
        let mut runner = Runner { session, rubric: &self.rubric, runner, tally, follows_the_clock: false };
        let (mut findings, mut all, mut patience, mut unrefused) = (Vec::new(), Vec::new(), Patience::default(), None);
        for trial in &self.trials {
            if let Some(excuse) = patience.excuse() {
                findings.push(Finding::of(Verdict::Skipped, excuse));
                all.push(Series::default());
                continue;
            }
            let mut series = runner.run(trial)?;
            if runner.session.was_misled {
                return self.try_out(runner.runner);
            }
            let finding = settle(&mut series).unwrap_or_default();
            let has_failed = !matches!(finding.verdict, Verdict::Accepted | Verdict::Unreadable);
            unrefused = unrefused.or(rules.refusal(&trial.input).filter(|_| has_failed));
            // A program that hangs only after its answer still has points to earn.
            patience.record(if series.failed_at_the_end > 0 { Verdict::Accepted } else { finding.verdict });
            findings.push(finding);
            all.push(series);
        }
        let is_never_broken =
            |id: &&str| all.iter().flat_map(|series| &series.breaches).all(|(_, broken)| broken.rule != *id);
        let kept =
            all.iter().flat_map(|series| &series.records).filter(|(_, record)| record.kept > 0).map(|(id, _)| *id);
        let proven: BTreeSet<&str> = kept.filter(is_never_broken).collect();
        let concluded = self
            .trials
            .iter()
            .zip(&all)
            .zip(findings)
            .map(|((trial, series), finding)| self.conclude(trial, series, finding, &proven));
        let mut findings: Vec<Finding> = concluded.collect();
        let only_one_failed = findings.iter().filter(|finding| finding.verdict != Verdict::Accepted).count() == 1;
        let mut mistake = blame::named_mistake(&all, rules.by_chance()).or(unrefused.filter(|_| only_one_failed));
        if self.tests_randomness() {
            let sampled = self.trials.iter().zip(&all).find(|(trial, _)| trial.sampled).map(|(_, series)| series);
            let (verdict, message, bias) = randomness(rules, &mut runner, sampled);
            let sample = sampled.and_then(|series| series.sample.clone()).filter(|_| verdict != Verdict::Accepted);
            let earned = vec![f64::from(verdict == Verdict::Accepted); self.rubric.len()];
            findings.push(Finding { verdict, message, earned, ..sample.unwrap_or_default() });
            mistake = mistake.or(bias.filter(|_| all.iter().all(|series| series.breaches.is_empty())));
        }
        let first_rule = all.iter().flat_map(|series| &series.breaches).map(|(_, broken)| broken.rule).next();
        let setting = rules.setting_behind(first_rule.unwrap_or_default(), mistake);
        // A mistake is named only where it shows.
        let shows = |series: &Series| {
            series.breaches.iter().any(|(_, broken)| mistake.is_some_and(|id| broken.mistakes.contains(&id)))
        };
        let is_in_a_trial = all.iter().any(shows);
        for (at, finding) in findings.iter_mut().enumerate() {
            (finding.mistake, finding.setting) =
                (mistake.filter(|_| !is_in_a_trial || all.get(at).is_some_and(shows)), setting);
        }
        Ok(findings)
    }
}
