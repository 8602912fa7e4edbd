//! Tells a student what to fix: the simplest run that fails, and the known mistake that explains it.

use super::second_opinion::{self, Obedience};
use super::shrink::{Budget, Shrinker, size};
use super::{hints, symptom};
use crate::grade::check::exact::{Attempt, Marker};
use crate::grade::check::{Check, CheckContext, Finding, Item, ProgramRunner};
use crate::grade::games::Game;
use crate::grade::games::mistake::ObservedRun;
use crate::grade::grader::Grader;
use crate::grade::judge::crash;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Diagnosis, Evidence, Verdict};
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::model::settings::Settings;
use crate::grade::model::visible;

const SHOWN_BYTES: usize = 8000;
/// A program with draws of its own still meets a few answers by chance, such as a field with no mines.
const MOST_PASSED_BY_CHANCE: f64 = 1.0 / 3.0;

/// What a student and a teacher are told of a program that fails.
pub struct Advice {
    pub diagnosis: Diagnosis,
    pub rules_judge_accepts: bool,
    pub values_judge_accepts: bool,
}

impl From<Diagnosis> for Advice {
    fn from(diagnosis: Diagnosis) -> Self {
        Self { diagnosis, rules_judge_accepts: false, values_judge_accepts: false }
    }
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// The sentence for a student: the symptom of `mistake`, or else just that it fails.
fn sentence(place: Option<&str>, mistake: Option<&str>) -> String {
    match (place, mistake.map(hints::hint)) {
        (Some(place), Some(hint)) => format!("On {place}, {hint}"),
        (Some(place), None) => format!("It fails on {place}."),
        (None, hint) => capitalised(hint.unwrap_or("it breaks a rule of the assignment.")),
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

fn seen<'a>(attempt: &&'a Attempt) -> ObservedRun<'a> {
    let output = (attempt.outcome.ending == Ending::Exit(0)).then_some(&attempt.outcome.stdout[..]);
    ObservedRun { input: &attempt.case.input, output, is_right: attempt.verdict == Verdict::Accepted }
}

fn has_prompts(attempt: &&Attempt) -> bool {
    attempt.verdict == Verdict::WrongAnswer
        && hints::only_adds_prompts(attempt.case.answer.text(), &String::from_utf8_lossy(&attempt.outcome.stdout))
}

fn starts_with_a_blank_line(marker: &Marker<'_>, attempt: &Attempt) -> bool {
    let printed = &attempt.outcome.stdout;
    let blank = printed.iter().take_while(|byte| b"\r\n".contains(byte)).count();
    attempt.verdict == Verdict::WrongAnswer
        && marker.comparison.difference(attempt.case.answer.text().as_bytes(), &printed[blank..]).is_none()
}

/// The ways of reading that work at a keyboard, and fail when the input is piped in.
fn misread_input(runner: &ProgramRunner<'_>, settings: &Settings, failures: &[&Attempt]) -> Option<&'static str> {
    let all = |test: fn(&RunOutput) -> bool| failures.iter().all(|attempt| test(&attempt.outcome));
    if all(crash::has_no_console) {
        Some("no-console")
    } else {
        let lost_its_place = |outcome: &RunOutput| outcome.stderr.contains("java.util.NoSuchElementException");
        // With the same input typed, each line reaches the reader that asked for it.
        let typed = |attempt: &&Attempt| {
            second_opinion::ends_well_if_typed(runner, settings, &attempt.case.input).unwrap_or(false)
        };
        (all(lost_its_place) && failures.first().is_some_and(typed)).then_some("new-reader-each-time")
    }
}

/// Diagnoses runs that have answers, by comparing them with known mistakes and by shrinking.
fn of_attempts(
    grader: &Grader<'_>,
    runner: &ProgramRunner<'_>,
    marker: &Marker<'_>,
    attempts: &[&Attempt],
) -> Result<Option<Advice>, Problem> {
    let (settings, game) = (grader.settings, grader.assignment.game());
    let failures: Vec<&Attempt> =
        attempts.iter().copied().filter(|attempt| attempt.verdict != Verdict::Accepted).collect();
    let (catalogue, runs) = (game.map_or(Vec::new(), Game::mistakes), attempts.iter().map(seen).collect::<Vec<_>>());
    let has_blank_start = failures.iter().all(|attempt| starts_with_a_blank_line(marker, attempt));
    let known = catalogue.iter().find(|mistake| !has_blank_start && mistake.explains(&runs));
    // A student cannot be shown a hidden case, so a named one is taken where there is one.
    let rank = |attempt: &&&'_ Attempt| {
        (settings.hide && attempt.case.generated, known.is_some_and(|known| known.is_unseen_on(&attempt.case)))
    };
    let first = failures.iter().min_by_key(|attempt| (rank(attempt), size(&attempt.case)));
    let Some(&first) = first.filter(|_| failures.iter().all(|attempt| attempt.verdict != Verdict::GraderError)) else {
        return Ok(None);
    };
    let id = (known.map(|known| known.id).or(has_blank_start.then_some("blank-first-line")))
        .or(failures.iter().all(has_prompts).then_some("prompt-in-output"))
        .or_else(|| misread_input(runner, settings, &failures));

    let (mut best, mut place, mut rules_judge_accepts) =
        (first.clone(), format!("the case {}", first.case.name), false);
    let mut remark = String::new();
    if let Some(game) = game {
        let (rules, limits, mut budget) = (game.rules(), settings.limits(0), Budget::like(attempts));
        let is_unexplained_game = !rules.series().is_empty() && id.is_none();
        let passed = (attempts.len() - failures.len()) as f64 / attempts.len() as f64;
        let may_have_own_draws = is_unexplained_game && passed < MOST_PASSED_BY_CHANCE && budget.timeouts == 0;
        let may_want_a_terminal = failures
            .iter()
            .all(|attempt| crash::met_end_of_input(&attempt.outcome) || crash::has_no_console(&attempt.outcome));
        rules_judge_accepts = second_opinion::outputs_obey(rules, attempts, &limits);
        if !rules_judge_accepts && (may_have_own_draws || may_want_a_terminal) {
            rules_judge_accepts =
                second_opinion::passes_sample(runner, settings, rules, &grader.assignment.config.io_options())?;
            budget.runs = budget.runs.saturating_sub(second_opinion::SAMPLE_RUNS);
        }
        best = Shrinker { runner, marker, settings, game, known }.shrink(attempts, &mut budget, best)?;
        place = game.describe(&best.case.input);
        remark = match is_unexplained_game.then(|| second_opinion::of(rules, &best, &limits)) {
            Some(Obedience::Obeys) => {
                " That output obeys the rules: only the wording, the layout or the order of draws differs.".to_owned()
            }
            Some(Obedience::Breaks(breach)) if !rules_judge_accepts => format!(" It breaks a rule: {breach}."),
            _ => String::new(),
        };
    }
    let values_judge_accepts = second_opinion::has_the_values(grader, runner, attempts);
    let given = marker.rerun(&best.case);
    let diagnosis = Diagnosis {
        evidence: best.evidence(SHOWN_BYTES),
        mistake: id.map(str::to_owned),
        message: sentence(Some(&place), id)
            + &id.map_or_else(|| symptom::of_attempt(&best, game.is_none()), |_| String::new())
            + &remark,
        command: runner
            .program
            .command_line_with(&given.extras.args, &given.input)
            .filter(|_| given.extras.files.is_empty()),
        detail: best.message,
        generated: best.case.generated,
    };
    Ok(Some(Advice { diagnosis, rules_judge_accepts, values_judge_accepts }))
}

/// Picks the finding that stands for them all: one that needs a teacher, or else the simplest that is not hidden.
fn of_findings(grader: &Grader<'_>, items: &[Item], findings: &[Finding]) -> Option<Diagnosis> {
    // In a game of chance the input says little.
    let game = grader.assignment.game().filter(|game| game.rules().series().is_empty());
    let shown =
        items.iter().zip(findings).filter_map(|(item, finding)| Some((item, finding, finding.evidence.as_ref()?)));
    let (item, finding, evidence) = shown.min_by_key(|(item, finding, evidence)| {
        let is_hidden = grader.settings.hide && item.generated;
        (
            finding.verdict != Verdict::Unreadable,
            is_hidden,
            finding.question.is_none(),
            finding.mistake.is_none(),
            game.map(|_| evidence.input.len()),
        )
    })?;
    let place = game.filter(|_| finding.advice.is_none()).map(|game| game.describe(&evidence.input));
    let mistake = finding.mistake.filter(|_| finding.verdict != Verdict::Unreadable);
    let message = match finding.verdict {
        _ if finding.question.is_some() => {
            "It asks something that the grader could not answer, so a teacher must look at it.".to_owned()
        }
        _ if let Some(advice) = &finding.advice => advice.clone(),
        Verdict::Unreadable => "Its output could not be read, so a teacher must look at it.".to_owned(),
        verdict if verdict == Verdict::WrongAnswer || mistake.is_some() => sentence(place.as_deref(), mistake),
        _ => format!("It does not run to its end.{}", symptom::of_crash(&evidence.stderr).unwrap_or_default()),
    };
    Some(Diagnosis {
        evidence: evidence.clone(),
        mistake: mistake.map(str::to_owned),
        message,
        detail: finding.message.clone(),
        command: finding.command.clone(),
        generated: item.generated,
    })
}

/// What to say of the `findings` of one check, unless all is well.
pub fn diagnose(
    grader: &Grader<'_>,
    context: &mut CheckContext<'_>,
    check: &dyn Check,
    findings: &[Finding],
) -> Result<Option<Advice>, Problem> {
    let Some(marker) = check.marker() else {
        return Ok(of_findings(grader, &check.items(), findings).map(Advice::from));
    };
    let attempts: Vec<&Attempt> = findings.iter().filter_map(|finding| finding.attempt.as_ref()).collect();
    context.with_runner(|runner| of_attempts(grader, runner, marker, &attempts))
}
