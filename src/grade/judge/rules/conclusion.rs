//! Turns the records of all the trials into findings. Each rule's share is spread over the trials that test it.

use std::collections::BTreeSet;

use super::blame;
use super::game_rules::Rules;
use super::trial_record::TrialRecord;
use crate::grade::judge::fairness::Tally;
use crate::grade::judge::finding::{Finding, Item, Part};
use crate::grade::model::outcome::Outcome;
use crate::grade::model::results::Verdict;
use crate::grade::model::rules::{RANDOM, Rule, Trial};
use crate::grade::model::visible;
use crate::text::plural;

/// What was right before a crash or an endless loop keeps its points. Yet such a run is not a whole answer, so if it
/// has lost nothing else, it forfeits this much.
const FORFEIT: f64 = 0.1;

pub struct RulesJudge<'a> {
    pub rules: &'a dyn Rules,
    /// The rules that are on, with their shares.
    pub rubric: Vec<Rule>,
    pub trials: Vec<Trial>,
    /// The weight of each trial.
    pub weights: Vec<f64>,
}

/// The random draws of a program's games.
pub struct Draws {
    pub tally: Tally,
    /// Whether the program repeats itself within a second, and so was run once a second.
    pub follows_the_clock: bool,
}

/// The rules that some run was seen to keep, and that no run breaks.
fn proven_rules(records: &[TrialRecord]) -> BTreeSet<&'static str> {
    let mut proven = BTreeSet::new();
    for (&rule, count) in records.iter().flat_map(|record| &record.rule_counts) {
        if count.kept > 0 && !records.iter().any(|record| record.breaks(rule)) {
            proven.insert(rule);
        }
    }
    proven
}

/// `message`, and after it the first breach of each other rule, so that every lost point has its reason.
fn with_other_breaches(message: &str, record: &TrialRecord) -> String {
    let mut all = message.to_owned();
    let mut told = BTreeSet::new();
    for breach in &record.breaches {
        let reason = visible::line(&breach.message, 500);
        if told.insert(breach.rule) && !all.starts_with(&reason) {
            all += &format!("; also, {reason}");
        }
    }
    all
}

impl RulesJudge<'_> {
    fn tests_randomness(&self) -> bool {
        self.rubric.iter().any(|rule| rule.id == RANDOM)
    }

    /// An item with a part for each rule, which is worth the rule's share times its `portion`.
    fn item(&self, name: &str, is_hidden: bool, portion: impl Fn(&Rule) -> f64) -> Item {
        let parts = self.rubric.iter().map(|rule| Part { rule: Some(rule.id), worth: rule.share * portion(rule) });
        Item { name: name.to_owned(), is_hidden, parts: parts.collect() }
    }

    /// The weight of all the trials that test `rule`.
    fn weight_behind(&self, rule: &Rule) -> f64 {
        let testing = self.trials.iter().zip(&self.weights).filter(|(trial, _)| trial.rules.contains(&rule.id));
        testing.map(|(_, weight)| weight).sum()
    }

    /// One item for each trial, and then one for the randomness if that is tested.
    pub fn items(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for (trial, &weight) in self.trials.iter().zip(&self.weights) {
            items.push(self.item(&trial.name, trial.generated, |rule| {
                if weight > 0.0 && trial.rules.contains(&rule.id) { weight / self.weight_behind(rule) } else { 0.0 }
            }));
        }
        if self.tests_randomness() {
            items.push(self.item("randomness", false, |rule| f64::from(rule.id == RANDOM)));
        }
        items
    }

    /// One finding for each item, from one record for each trial. What a teacher should know goes into `notes`.
    pub fn judge(&self, records: &[TrialRecord], draws: &Draws, notes: &mut Vec<String>) -> Vec<Finding> {
        let proven = proven_rules(records);
        let mut findings: Vec<Finding> =
            self.trials.iter().zip(records).map(|(trial, record)| self.judge_trial(trial, record, &proven)).collect();
        let mut mistake = blame::named_mistake(records, self.rules.by_chance());
        if mistake.is_none() && findings.iter().filter(|finding| !finding.is_right()).count() == 1 {
            mistake = self.missing_refusal(records);
        }
        let first_breach = records.iter().flat_map(|record| &record.breaches).next();
        if self.tests_randomness() {
            let randomness = self.judge_randomness(records, draws, notes);
            if first_breach.is_none() {
                mistake = mistake.or(randomness.mistake);
            }
            findings.push(randomness);
        }
        let setting = self.rules.setting_behind(first_breach.map_or("", |breach| breach.rule), mistake);
        // A mistake that shows in some trials is named only in those.
        let shows_in: Vec<bool> = records.iter().map(|record| shows_mistake(record, mistake)).collect();
        for (at, finding) in findings.iter_mut().enumerate() {
            let is_named_here = !shows_in.contains(&true) || shows_in.get(at) == Some(&true);
            finding.mistake = if is_named_here { mistake } else { None };
            finding.setting = setting;
        }
        findings
    }

    /// The mistake of not refusing an input that must be refused, if the program fails on such an input.
    fn missing_refusal(&self, records: &[TrialRecord]) -> Option<&'static str> {
        self.trials.iter().zip(records).find_map(|(trial, record)| {
            let has_failed = record.runs > 0 && matches!(record.leading_finding().outcome, Outcome::Wrong(_));
            if has_failed { self.rules.refusal(&trial.input) } else { None }
        })
    }

    /// What one trial comes to. A rule that any run breaks earns nothing. Nor does a rule that no run was seen to
    /// keep, here or in another trial. Any other rule loses only the share of runs that failed before they kept it.
    fn judge_trial(&self, trial: &Trial, record: &TrialRecord, proven: &BTreeSet<&str>) -> Finding {
        let mut finding = record.leading_finding();
        finding.forfeit = FORFEIT * record.failed_at_the_end as f64 / record.runs.max(1) as f64;
        finding.earned.clear();
        let mut unseen = BTreeSet::new();
        for rule in &self.rubric {
            let count = record.rule_counts.get(rule.id).copied().unwrap_or_default();
            let is_shown = count.kept > 0 || proven.contains(rule.id) && record.runs > record.unreadable;
            let is_broken = record.breaks(rule.id);
            let is_kept = is_shown && !is_broken;
            finding.earned.push(if is_kept { 1.0 - count.missed as f64 / record.runs as f64 } else { 0.0 });
            if !is_shown && !is_broken && count.missed == 0 {
                unseen.insert(rule.id);
            }
        }
        let unseen: Vec<&str> = trial.rules.iter().copied().filter(|rule| unseen.contains(rule)).collect();
        finding.outcome = match finding.outcome {
            Outcome::Right if !unseen.is_empty() => {
                Outcome::unclear(format!("no run came to the rule {}", unseen.join(" or ")))
            }
            Outcome::Wrong(mut fault) if fault.verdict != Verdict::Skipped => {
                fault.message = with_other_breaches(&fault.message, record);
                if !unseen.is_empty() {
                    fault.message += &format!("; so {} could not be checked", unseen.join(" and "));
                }
                Outcome::Wrong(fault)
            }
            outcome => outcome,
        };
        finding
    }

    fn judge_randomness(&self, records: &[TrialRecord], draws: &Draws, notes: &mut Vec<String>) -> Finding {
        let sampled = self.trials.iter().position(|trial| trial.sampled).map(|at| &records[at]);
        let mut finding = match sampled {
            Some(record) if draws.tally.games > 0 => self.judge_draws(record, draws, notes),
            _ => Finding::wrong(Verdict::Skipped, "not tested, since no whole game was seen"),
        };
        finding.earned = vec![f64::from(finding.is_right()); self.rubric.len()];
        if !finding.is_right()
            && let Some(sample) = sampled.and_then(|record| record.sample.clone())
        {
            finding.evidence = sample.evidence;
            finding.run = sample.run;
        }
        finding
    }

    fn judge_draws(&self, record: &TrialRecord, draws: &Draws, notes: &mut Vec<String>) -> Finding {
        if record.is_always_the_same {
            let message = format!("all {} runs played the same game, though their clocks differed", record.runs);
            return Finding { mistake: Some("same-every-run"), ..Finding::wrong(Verdict::WrongAnswer, message) };
        }
        let is_faultless = record.failed == 0 && record.breaches.is_empty();
        if draws.tally.games == 1 && is_faultless {
            return Finding::of(Outcome::unclear("only one game was seen, so it cannot be told whether runs differ"));
        }
        let games = plural(draws.tally.games, "game");
        if draws.follows_the_clock {
            notes.push(format!("it repeats itself within a second, so only {games} could be checked"));
        }
        if !record.has_seen_rare_branch && is_faultless {
            notes.push(format!("none of its {games} was won, so what it does on a win is not checked"));
        }
        let draws_are_hidden =
            record.breaches.iter().any(|breach| breach.mistakes.is_empty() && self.rules.hides_draws(breach.rule));
        // The games that a crash cuts short are not a fair sample of the draws.
        let is_fair_sample = record.incomplete() == 0 && !draws_are_hidden;
        match draws.tally.bias() {
            Some(bias) if is_fair_sample => {
                Finding { mistake: Some(bias.mistake), ..Finding::wrong(Verdict::WrongAnswer, bias.message) }
            }
            _ => Finding::right(),
        }
    }
}

fn shows_mistake(record: &TrialRecord, mistake: Option<&str>) -> bool {
    mistake.is_some_and(|mistake| record.breaches.iter().any(|breach| breach.mistakes.contains(&mistake)))
}
