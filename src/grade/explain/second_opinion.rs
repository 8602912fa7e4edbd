//! Tells whether a program that the exact judge fails obeys the assignment all the same.

use crate::dice::Dice;
use crate::grade::check::exact::Attempt;
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::check::rules::{IoOptions, Session};
use crate::grade::check::{Finding, ProgramRunner};
use crate::grade::dialogue::FixedReplies;
use crate::grade::grader::Grader;
use crate::grade::judge::rules::Rules;
use crate::grade::judge::{crash, rules};
use crate::grade::model::case::Case;
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::model::run::Ending;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::reading::transcript::END_OF_INPUT;
use crate::grade::sandbox::{Input, Invocation};

/// An edge case such as 1 x 1 may show too little to be read in a free layout, so this many may come first.
const SPARE_UNREAD: usize = 2;
/// Fewer games than this would say too little of a random program.
const LEAST_SAMPLE: usize = 8;
/// What a sample takes, near enough, out of the runs that diagnosis may make.
pub const SAMPLE_RUNS: usize = LEAST_SAMPLE + 3;

/// What the rules judge makes of an output of the exact judge's.
pub enum Obedience {
    Obeys,
    Breaks(String),
    /// It did not run to its end.
    Fails,
    Unreadable,
}

pub fn of(rules: &dyn Rules, attempt: &Attempt, limits: &Limits) -> Obedience {
    if attempt.verdict != Verdict::WrongAnswer && !crash::met_end_of_input(&attempt.outcome) {
        return Obedience::Fails;
    }
    match rules::judge(rules, &rules.unseeded(&attempt.case.input), &attempt.outcome, limits).result {
        Ok(finding) => finding
            .breaches
            .into_iter()
            .chain(finding.suspect)
            .next()
            .map_or(Obedience::Obeys, |broken| Obedience::Breaks(broken.message)),
        Err((Verdict::Unreadable, _)) => Obedience::Unreadable,
        Err(_) => Obedience::Fails,
    }
}

/// Whether the outputs that failed obey the rules all the same. It gives up at the first that does not.
pub fn outputs_obey(rules: &dyn Rules, attempts: &[&Attempt], limits: &Limits) -> bool {
    let (mut obeying, mut unread) = (0, 0);
    // Where the two judges share their inputs, those that the rules judge leaves out are left out here.
    let own: Vec<String> = rules.trials(&mut Dice::new(0), 0).into_iter().map(|trial| trial.input).collect();
    let is_telling = |case: &Case| case.generated || !rules.series().is_empty() || own.contains(&case.input);
    for attempt in attempts.iter().filter(|attempt| attempt.verdict != Verdict::Accepted && is_telling(&attempt.case)) {
        match of(rules, attempt, limits) {
            Obedience::Obeys => obeying += 1,
            Obedience::Unreadable if unread < obeying + SPARE_UNREAD => unread += 1,
            _ => return false,
        }
    }
    obeying > unread
}

/// Whether the program passes a sample of the rules judge's own conversations.
pub fn passes_sample(
    runner: &ProgramRunner<'_>,
    settings: &Settings,
    rules: &dyn Rules,
    io_options: &IoOptions,
) -> Result<bool, Problem> {
    let mut runner = runner.separate()?;
    let limits = Settings { judge: Judge::Rules, ..settings.clone() }.limits(0);
    let (mut session, mut trials) =
        (Session::new(rules, io_options, settings.seed, limits), rules.trials(&mut Dice::new(0), 0));
    let each = LEAST_SAMPLE.div_ceil(trials.len().max(1));
    trials.iter_mut().for_each(|trial| trial.runs = trial.runs.min(each));
    if !session.is_understood(&mut runner, &trials)? {
        return Ok(false);
    }
    session.study(&mut runner, &trials)?;
    for (trial, run) in trials.iter().flat_map(|trial| (0..trial.runs).map(move |run| (trial, run))) {
        let sitting = session.sit(&mut runner, trial, run)?;
        if sitting.fault.is_some() || sitting.finding.is_none_or(|finding| !finding.breaches.is_empty()) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether the program runs to a proper end when `input` is typed a line at a time.
pub fn ends_well_if_typed(runner: &ProgramRunner<'_>, settings: &Settings, input: &str) -> Result<bool, Problem> {
    let mut recorder = TranscriptRecorder::new(FixedReplies(input.lines().chain([END_OF_INPUT]).map(str::to_owned)));
    let invocation = Invocation::of(Input::Terminal(&mut recorder, usize::MAX));
    let ran = runner.run(invocation, &settings.limits(0))?;
    Ok(ran.outcome.ending == Ending::Exit(0) && ran.stopped.is_none())
}

/// Whether the values judge accepts every case of a teacher's own assignment that the exact judge does not.
pub fn has_the_values(grader: &Grader<'_>, runner: &ProgramRunner<'_>, attempts: &[&Attempt]) -> bool {
    let ran_to_an_end = |attempt: &&Attempt| matches!(attempt.outcome.ending, Ending::Exit(_));
    if !grader.assignment.has_plain_cases() || !attempts.iter().all(ran_to_an_end) {
        return false;
    }
    let make = || {
        let cases = grader
            .assignment
            .all_cases(&Settings { judge: Judge::Values, ..grader.settings.clone() }, grader.builder.workspace);
        grader.assignment.by_values(cases.ok()?, grader.settings).ok()
    };
    let Some(values) =
        grader.by_values.get_or_init(make).as_ref().filter(|values| values.cases.all.len() == attempts.len())
    else {
        return false;
    };
    // A program that wants its input in another form shows nothing here, on any case.
    let has_numbers = |(at, attempt): (usize, &&Attempt)| {
        values.sheets.may_be_in(at, &String::from_utf8_lossy(&attempt.outcome.stdout))
    };
    let may_be_right = attempts.iter().enumerate().all(has_numbers)
        || attempts.iter().all(|attempt| attempt.verdict != Verdict::Accepted);
    let is_right = |findings: Vec<Finding>| findings.iter().all(|finding| finding.verdict == Verdict::Accepted);
    may_be_right && runner.separate().is_ok_and(|mut runner| values.try_out(&mut runner).is_ok_and(is_right))
}
