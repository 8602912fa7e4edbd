//! Marks a submission by the rules. Each rule's share is spread over the trials that test it.

use std::collections::BTreeSet;
use std::time::Duration;

use super::diagnosis::sentence;
use super::series::{Fault, Runner, Series};
use super::{Grader, Marked, Patience};
use crate::dice::Dice;
use crate::grade::assignment::Exercise;
use crate::grade::judge::fairness::Tally;
use crate::grade::judge::rules::{Broken, RANDOM, Rule, Trial};
use crate::grade::results::{CaseResult, Diagnosis, RuleResult, Verdict};
use crate::grade::sandbox::Sandbox;
use crate::grade::settings::Settings;
use crate::grade::submission::{Problem, Program};
use crate::text::plural;

/// The rubric, the trials, and each trial's weight.
type Plan<'p> = (&'p [Rule], &'p [Trial], &'p [f64]);

/// Mistakes that strike only in some games. A program that is always out by the same amount has another.
const BY_CHANCE: [&str; 3] = ["overlapping-mines", "overlapping-cells", "same-square-twice"];
/// How many runs it takes to make a suspicion sure, if nine in ten of them raise it.
const RUNS_TO_BE_SURE: usize = 20;

/// What `rule` is worth in each trial; then, last, in the test of randomness.
fn worth((rubric, trials, weights): Plan<'_>, rule: &Rule, settings: &Settings) -> Vec<f64> {
    let parts = |rule: &Rule| -> Vec<f64> {
        let own = trials
            .iter()
            .zip(weights)
            .map(|(trial, &weight)| if trial.rules.contains(&rule.id) { weight } else { 0.0 });
        own.chain([f64::from(rule.id == RANDOM)]).collect()
    };
    let total: f64 = rubric.iter().filter(|rule| parts(rule).iter().sum::<f64>() > 0.0).map(|rule| rule.share).sum();
    let sum: f64 = parts(rule).iter().sum();
    parts(rule)
        .into_iter()
        .map(|part| if part > 0.0 { settings.points * rule.share / total * part / sum } else { 0.0 })
        .collect()
}

pub fn blank_results(plan @ (rubric, trials, _): Plan<'_>, settings: &Settings) -> Vec<CaseResult> {
    let randomness = rubric.iter().any(|rule| rule.id == RANDOM).then_some(("randomness", false));
    let names = trials.iter().map(|trial| (trial.name.as_str(), trial.generated)).chain(randomness);
    let max_score = |at: usize| rubric.iter().map(|rule| worth(plan, rule, settings)[at]).sum();
    names
        .enumerate()
        .map(|(at, (name, generated))| CaseResult {
            name: name.to_owned(),
            generated,
            max_score: max_score(at),
            ..CaseResult::default()
        })
        .collect()
}

/// Settles what the runs only suspected, and picks the fault that stands for the trial.
fn settle(series: &mut Series) -> Option<Fault> {
    let [failed, broken, unreadable, suspect] = std::mem::take(&mut series.faults);
    let is_suspect = !series.suspects.is_empty()
        && 10 * series.suspects.len() >= 9 * (series.runs - series.failed - series.unreadable);
    let suspect = suspect.filter(|_| is_suspect);
    let (sure, unsure) = if series.suspects.len() >= RUNS_TO_BE_SURE { (suspect, None) } else { (None, suspect) };
    if sure.is_some() {
        series.broken.extend(series.suspects.drain(..).enumerate());
    }
    let unsure = unsure.map(|fault| Fault {
        verdict: Verdict::Unreadable,
        message: format!("too few runs to be sure, but it seems that {}", fault.message),
        ..fault
    });
    // A few unreadable runs do not cast doubt on a fault that other runs show plainly.
    let plain = failed.or(broken).or(sure);
    if 2 * series.unreadable > series.runs { unreadable } else { plain.or(unreadable).or(unsure) }
}

/// The mistake that nearly every breach of some rule points to.
fn named_mistake(all: &[Series]) -> Option<&'static str> {
    let breaches = || all.iter().flat_map(|series| &series.broken).map(|(_, broken)| broken);
    let varies = |rule: &str| {
        let own = |series: &'_ Series| {
            series
                .broken
                .iter()
                .filter(|(_, broken)| broken.rule == rule)
                .map(|(_, broken)| broken.message.clone())
                .collect::<Vec<_>>()
        };
        all.iter().any(|series| {
            !own(series).is_empty()
                && (own(series).len() < series.runs || own(series).iter().collect::<BTreeSet<_>>().len() > 1)
        })
    };
    let is_named = |&(broken, id): &(&Broken, &'static str)| {
        let same_rule = || breaches().filter(|other| other.rule == broken.rule);
        let naming = same_rule().filter(|other| other.mistakes.contains(&id)).count();
        // A rare breach says little of a program that mostly breaks another rule.
        if 4 * same_rule().count() < breaches().count() {
            false
        } else if BY_CHANCE.contains(&id) {
            5 * naming >= 4 * same_rule().count() && varies(broken.rule)
        } else {
            // Of many random games, a few may show too little to tell the mistake by.
            naming == same_rule().count()
                || all.iter().any(|series| series.runs > 1) && 10 * naming >= 9 * same_rule().count()
        }
    };
    breaches()
        .flat_map(|broken| broken.mistakes.iter().map(move |&id| (broken, id)))
        .take(20)
        .find(is_named)
        .map(|(_, id)| id)
}

/// The verdict on the randomness, its message, and the mistake.
fn randomness(runner: &mut Runner<'_>, sampled: Option<&Series>) -> (Verdict, String, Option<&'static str>) {
    let games = plural(runner.tally.games, "game");
    match sampled.filter(|_| runner.tally.games > 0) {
        None => (Verdict::Skipped, "not tested, since no whole game was seen".to_owned(), None),
        Some(series) if series.is_always_the_same => (
            Verdict::WrongAnswer,
            format!("all {} runs played the same game, though seconds apart", series.runs),
            Some("same-every-run"),
        ),
        Some(series) if runner.tally.games == 1 && series.faults.iter().all(Option::is_none) && series.failed == 0 => {
            (Verdict::Unreadable, "only one game was seen, so it cannot be told whether runs differ".to_owned(), None)
        }
        Some(series) => {
            if runner.follows_the_clock {
                runner.note(&format!(
                    "it is seeded from the clock, which is right, but so only {games} could be checked"
                ));
            }
            if series.missed_rare_branch && series.broken.is_empty() && series.failed == 0 {
                runner.note(&format!("none of its {games} was won, so what it does on a win is not checked"));
            }
            // The games that a crash cuts short are not a fair sample of the draws.
            let bias = runner.tally.bias().filter(|_| series.failed + series.unreadable == 0);
            bias.map_or((Verdict::Accepted, String::new(), None), |bias| {
                (Verdict::WrongAnswer, bias.message, Some(bias.mistake))
            })
        }
    }
}

pub fn mark(
    grader: &Grader<'_>,
    program: &Program,
    sandbox: &Sandbox<'_>,
    plan @ (rubric, trials, _): Plan<'_>,
) -> Result<Marked, Problem> {
    let (settings, Some(exercise)) = (grader.settings, grader.assignment.exercise()) else {
        return Err(Problem::Grader("this assignment has no rules".to_owned()));
    };
    let rules = Exercise::rules(exercise);
    let (limits, tally, shifts) =
        (settings.limits(0), Tally::new(rules.series(), program.reads_the_clock), Dice::new(0));
    let mut runner = Runner {
        rules,
        program,
        sandbox,
        limits,
        tally,
        notes: Vec::new(),
        spent: Duration::ZERO,
        follows_the_clock: false,
        shifts,
    };
    let (mut cases, mut all, mut patience) = (blank_results(plan, settings), Vec::new(), Patience::default());
    let mut unrefused = None;
    for (trial, case) in trials.iter().zip(&mut cases) {
        if let Some(excuse) = patience.excuse() {
            (case.verdict, case.message) = (Verdict::Skipped, excuse);
            all.push(Series::default());
            continue;
        }
        let mut series = runner.run(trial)?;
        if let Some(fault) = settle(&mut series) {
            unrefused = unrefused.or(rules.refusal(&trial.input).filter(|_| fault.verdict != Verdict::Unreadable));
            (case.verdict, case.message, case.evidence) =
                (fault.verdict, fault.message, Some(Box::new(fault.evidence)));
        }
        patience.record(case.verdict);
        all.push(series);
    }
    let only_refusal_failed = cases.iter().filter(|case| case.verdict != Verdict::Accepted).count() == 1;
    let mut mistake = named_mistake(&all).or(unrefused.filter(|_| only_refusal_failed));
    if let Some(case) = cases.get_mut(trials.len()) {
        let sampled = trials.iter().zip(&all).find(|(trial, _)| trial.sampled).map(|(_, series)| series);
        let (verdict, message, bias) = randomness(&mut runner, sampled);
        (case.verdict, case.message) = (verdict, message);
        case.evidence =
            sampled.and_then(|series| series.sample.clone()).filter(|_| verdict != Verdict::Accepted).map(Box::new);
        mistake = mistake.or(bias.filter(|_| all.iter().all(|series| series.broken.is_empty())));
    }

    // A rule that any run breaks earns nothing in that trial. Otherwise it earns the share of runs that ended well.
    let mut marked = Marked::default();
    for rule in rubric {
        let mut result = RuleResult { rule: rule.id.to_owned(), ..RuleResult::default() };
        for (at, (case, worth)) in cases.iter_mut().zip(worth(plan, rule, settings)).enumerate() {
            let earned = match all.get(at) {
                Some(series) if series.runs == 0 || series.broken.iter().any(|(_, broken)| broken.rule == rule.id) => {
                    0.0
                }
                Some(series) => worth * (series.runs - series.failed) as f64 / series.runs as f64,
                None => worth * f64::from(case.verdict == Verdict::Accepted),
            };
            case.score += earned;
            (result.score, result.max_score) = (result.score + earned, result.max_score + worth);
        }
        marked.about.rules.push(result);
    }
    let is_random = !rules.series().is_empty();
    let shown = cases.iter().filter_map(|case| Some((case, case.evidence.as_deref()?)));
    let simplest = shown.min_by_key(|(case, evidence)| {
        (
            case.verdict != Verdict::Unreadable,
            settings.hide && case.generated,
            if is_random { 0 } else { evidence.input.len() },
        )
    });
    marked.diagnosis = simplest.map(|(case, evidence)| {
        let is_read = case.verdict != Verdict::Unreadable;
        let (place, mistake) = ((!is_random).then(|| exercise.describe(&evidence.input)), mistake.filter(|_| is_read));
        let message = match case.verdict {
            Verdict::Unreadable => "Its output could not be read, so a teacher must look at it.".to_owned(),
            Verdict::WrongAnswer => sentence(place.as_deref(), mistake),
            _ if mistake.is_some() => sentence(place.as_deref(), mistake),
            _ => "It does not run to its end.".to_owned(),
        };
        let command = program.command_line(&evidence.input).filter(|_| !is_random);
        Diagnosis {
            evidence: evidence.clone(),
            mistake: mistake.map(str::to_owned),
            message,
            detail: case.message.clone(),
            command,
            generated: case.generated,
        }
    });
    marked.about.notes = runner.notes;
    Ok(Marked { cases, ..marked })
}
