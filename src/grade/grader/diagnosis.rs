//! Tells a student what to fix: the smallest input that fails, and the known mistake that explains it.
//! It makes no more runs than the cases did, and no more of them can time out.

use std::collections::BTreeSet;
use std::time::Duration;

use super::exact::{Attempt, Bench};
use super::{Grader, Marked};
use crate::dice::Dice;
use crate::grade::assignment::mistake::{self, Mistake, Prediction, Seen};
use crate::grade::assignment::{Case, Exercise};
use crate::grade::judge::crash;
use crate::grade::judge::rules::{self, Rules};
use crate::grade::results::{Diagnosis, Verdict};
use crate::grade::sandbox::{Ending, Limits};
use crate::grade::settings::{Judge, Settings};
use crate::grade::submission::Problem;

const SHOWN_BYTES: usize = 8000;

/// What diagnosis may still spend.
struct Budget {
    runs: usize,
    /// Runs that may end at the time limit.
    timeouts: usize,
    /// What the cases took, which bounds a run that was not expected to time out.
    time: Duration,
}

impl Budget {
    fn limits(&self, usual: Limits) -> Limits {
        if self.timeouts > 0 {
            usual
        } else {
            Limits { cpu: usual.cpu.min(self.time), asleep: usual.asleep.min(self.time), ..usual }
        }
    }

    fn spend(&mut self, ending: Ending) {
        self.runs -= 1;
        if matches!(ending, Ending::Cpu | Ending::Asleep) {
            self.timeouts = self.timeouts.saturating_sub(1);
            self.runs = if self.timeouts == 0 { 0 } else { self.runs };
        }
    }
}

/// Smaller is simpler to read.
fn size(case: &Case) -> (usize, usize, &str) {
    (case.input.len() + case.answer.text().len(), case.input.matches('*').count(), &case.input)
}

/// Tries simpler and simpler inputs, keeping each that fails in the same way.
fn shrink(
    bench: &Bench<'_>,
    settings: &Settings,
    exercise: &dyn Exercise,
    known: Option<&Mistake<'_>>,
    attempts: &[Attempt],
    budget: &mut Budget,
    mut best: Attempt,
) -> Result<Attempt, Problem> {
    let mut tried: BTreeSet<String> = attempts.iter().map(|attempt| attempt.case.input.clone()).collect();
    'smaller: loop {
        for input in exercise.smaller(&best.case.input) {
            let Ok(answer) = exercise.answer(&input) else { continue };
            let case = Case { input, answer, ..best.case.clone() };
            // Where the mistake is known, its model says for nothing which inputs are not worth a run.
            let would_pass = || {
                known.is_some_and(|known| matches!(known.predict(&case.input), Prediction::Prints(text) if text == case.answer.text()))
            };
            if budget.runs == 0 || size(&case) >= size(&best.case) || !tried.insert(case.input.clone()) || would_pass()
            {
                continue;
            }
            let limits = budget.limits(settings.limits(case.answer.text().len()));
            let attempt = bench.attempt(case, &limits)?;
            budget.spend(attempt.outcome.ending);
            if attempt.verdict == best.verdict {
                best = attempt;
                continue 'smaller;
            }
        }
        return Ok(best);
    }
}

/// Whether the rules judge accepts an output of the exact judge's, or what rule it breaks; `None` if unreadable.
fn by_the_rules(rules: &dyn Rules, attempt: &Attempt, limits: &Limits) -> Option<Result<(), String>> {
    if attempt.verdict != Verdict::WrongAnswer && !crash::met_end_of_input(&attempt.outcome) {
        return Some(Err(String::new()));
    }
    match rules::judge(rules, &rules.unseeded(&attempt.case.input), &attempt.outcome, limits).result {
        Ok(finding) => {
            Some(finding.broken.into_iter().chain(finding.suspect).next().map_or(Ok(()), |broken| Err(broken.message)))
        }
        Err((Verdict::Unreadable, _)) => None,
        Err(_) => Some(Err(String::new())),
    }
}

/// Whether the outputs that failed obey the rules all the same. It gives up at the first that does not.
fn outputs_obey(rules: &dyn Rules, attempts: &[Attempt], limits: &Limits) -> bool {
    let (mut obeying, mut unread) = (0, 0);
    // Where the two judges share their inputs, those that the rules judge leaves out are left out here.
    let own: Vec<String> = rules.trials(&mut Dice::new(0), 0).into_iter().map(|trial| trial.input).collect();
    let is_telling = |case: &Case| case.generated || !rules.series().is_empty() || own.contains(&case.input);
    for attempt in attempts.iter().filter(|attempt| attempt.verdict != Verdict::Accepted && is_telling(&attempt.case)) {
        match by_the_rules(rules, attempt, limits) {
            Some(Ok(())) => obeying += 1,
            // An edge case such as 1 x 1 may show too little to be read in a free layout.
            None if unread < obeying + 2 => unread += 1,
            _ => return false,
        }
    }
    obeying > unread
}

/// Whether a program that may draw its own random numbers passes a sample of the rules judge's own runs.
fn passes_sample(
    bench: &Bench<'_>,
    settings: &Settings,
    rules: &dyn Rules,
    budget: &mut Budget,
) -> Result<bool, Problem> {
    let limits = Settings { judge: Judge::Rules, ..settings.clone() }.limits(0);
    let trials = rules.trials(&mut Dice::new(0), 0);
    for trial in trials.iter().cycle().take(budget.runs.min(trials.len().max(8))) {
        let outcome = bench.sandbox.run(&bench.program.command, trial.input.as_bytes(), &budget.limits(limits))?;
        budget.spend(outcome.ending);
        if !rules::judge(rules, &trial.input, &outcome, &limits).result.is_ok_and(|finding| finding.broken.is_empty()) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// The sentence for a student: the symptom of `mistake`, or else just that it fails.
pub fn sentence(place: Option<&str>, mistake: Option<&str>) -> String {
    match (place, mistake.map(mistake::hint)) {
        (Some(place), Some(hint)) => format!("On {place}, {hint}"),
        (Some(place), None) => format!("It fails on {place}."),
        (None, hint) => capitalised(hint.unwrap_or("it breaks a rule of the assignment.")),
    }
}

pub fn diagnose(
    grader: &Grader<'_>,
    bench: &Bench<'_>,
    attempts: &[Attempt],
    marked: &mut Marked,
) -> Result<(), Problem> {
    let (settings, exercise) = (grader.settings, grader.assignment.exercise());
    let failures = || attempts.iter().filter(|attempt| attempt.verdict != Verdict::Accepted);
    let timeouts = failures().filter(|attempt| attempt.verdict == Verdict::TimeLimit).count();
    let mut budget = Budget {
        runs: attempts.len(),
        timeouts,
        time: attempts.iter().map(|attempt| attempt.outcome.time).sum::<Duration>().max(Duration::from_millis(100)),
    };
    let seen = |attempt: &'_ Attempt| (attempt.outcome.ending == Ending::Exit(0), attempt.verdict == Verdict::Accepted);
    let runs: Vec<Seen<'_>> = attempts
        .iter()
        .map(|attempt| Seen {
            input: &attempt.case.input,
            output: seen(attempt).0.then_some(&attempt.outcome.stdout[..]),
            is_right: seen(attempt).1,
        })
        .collect();
    let catalogue = exercise.map_or(Vec::new(), Exercise::mistakes);
    let known = catalogue.iter().find(|mistake| mistake.explains(&runs));
    let has_prompts = |attempt: &Attempt| {
        attempt.verdict == Verdict::WrongAnswer
            && mistake::only_adds_prompts(attempt.case.answer.text(), &String::from_utf8_lossy(&attempt.outcome.stdout))
    };
    let id = known.map(|known| known.id).or(failures().all(has_prompts).then_some("prompt-in-output"));

    let rules = exercise.map(Exercise::rules);
    let is_random = rules.is_some_and(|rules| !rules.series().is_empty());
    if let Some(rules) = rules {
        let limits = settings.limits(0);
        let could_be_its_own = is_random
            && id.is_none()
            && attempts.iter().filter(|attempt| attempt.verdict == Verdict::Accepted).count() * 3 < attempts.len();
        marked.about.rules_judge_accepts = outputs_obey(rules, attempts, &limits)
            || could_be_its_own && timeouts == 0 && passes_sample(bench, settings, rules, &mut budget)?;
    }

    // A student cannot be shown a hidden case, so a named one is taken where there is one.
    let Some(first) = failures().min_by_key(|attempt| (settings.hide && attempt.case.generated, size(&attempt.case)))
    else {
        return Ok(());
    };
    let best = match exercise {
        Some(exercise) => shrink(bench, settings, exercise, known, attempts, &mut budget, first.clone())?,
        None => first.clone(),
    };
    let place = exercise.map_or(format!("the case {}", best.case.name), |exercise| exercise.describe(&best.case.input));
    let mut message = sentence(Some(&place), id);
    match rules.filter(|_| is_random && id.is_none()).and_then(|rules| by_the_rules(rules, &best, &settings.limits(0)))
    {
        Some(Ok(())) => {
            message += " That output obeys the rules: only the wording, the layout or the order of draws differs."
        }
        Some(Err(breach)) if !breach.is_empty() && !marked.about.rules_judge_accepts => {
            message += &format!(" It breaks a rule: {breach}.")
        }
        _ => {}
    }
    let command = bench.program.command_line(&best.case.input);
    marked.diagnosis = Some(Diagnosis {
        evidence: best.evidence(SHOWN_BYTES),
        mistake: id.map(str::to_owned),
        message,
        detail: best.message,
        command,
        generated: best.case.generated,
    });
    Ok(())
}
