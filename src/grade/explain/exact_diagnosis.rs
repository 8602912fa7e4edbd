//! Diagnoses runs that have answers: by comparing them with known mistakes, and by finding a smaller input that fails.

use super::judged_case::JudgedCase;
use super::second_opinion::{self, SecondOpinions};
use super::shrink::{Budget, Shrinker, size};
use super::{hints, symptom};
use crate::grade::check::CheckContext;
use crate::grade::evaluate::PreparedExercise;
use crate::grade::games::Game;
use crate::grade::games::mistake::{Mistake, ObservedRun};
use crate::grade::judge::exact::compare::Comparison;
use crate::grade::judge::{crash, exact};
use crate::grade::model::outcome::Outcome;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Diagnosis, Verdict};
use crate::grade::model::run::Ending;

const SHOWN_BYTES: usize = 8000;
/// A program that makes its own random draws still meets a few answers by chance, where there is little to draw.
const MOST_PASSED_BY_CHANCE: f64 = 1.0 / 3.0;

fn observed(judged: &JudgedCase) -> ObservedRun<'_> {
    let run = judged.output();
    let output = (run.ending == Ending::Exit(0)).then_some(&run.stdout[..]);
    ObservedRun { input: &judged.case.input, output, is_right: judged.outcome.is_right() }
}

fn only_adds_prompts(judged: &JudgedCase) -> bool {
    judged.verdict() == Verdict::WrongAnswer
        && hints::only_adds_prompts(judged.case.answer.text(), &String::from_utf8_lossy(&judged.output().stdout))
}

fn only_adds_a_blank_first_line(judged: &JudgedCase, comparison: &Comparison) -> bool {
    let printed = &judged.output().stdout;
    let blank_bytes = printed.iter().take_while(|byte| b"\r\n".contains(byte)).count();
    judged.verdict() == Verdict::WrongAnswer
        && comparison.difference(judged.case.answer.text().as_bytes(), &printed[blank_bytes..]).is_none()
}

/// A program's runs on all the cases, of which some fail.
struct Diagnoser<'d, 'a> {
    prepared: &'d PreparedExercise<'a>,
    all: &'d [JudgedCase],
    failures: Vec<&'d JudgedCase>,
    /// The game's own mistake that explains every run, if one does.
    known: Option<Mistake<'d>>,
    has_blank_first_line: bool,
}

impl<'d, 'a> Diagnoser<'d, 'a> {
    fn new(prepared: &'d PreparedExercise<'a>, all: &'d [JudgedCase]) -> Self {
        let failures: Vec<&JudgedCase> = all.iter().filter(|judged| !judged.outcome.is_right()).collect();
        let comparison = prepared.exercise.exact_judge(prepared.settings).comparison;
        let has_blank_first_line = failures.iter().all(|judged| only_adds_a_blank_first_line(judged, &comparison));
        let mut known = None;
        if !has_blank_first_line && let Some(game) = prepared.exercise.game() {
            let runs: Vec<ObservedRun<'_>> = all.iter().map(observed).collect();
            known = game.mistakes().into_iter().find(|mistake| mistake.explains(&runs));
        }
        Self { prepared, all, failures, known, has_blank_first_line }
    }

    /// The smallest failure. One that a student may see goes first, and then one that shows the known mistake.
    fn simplest_failure(&self) -> Option<&'d JudgedCase> {
        self.failures.iter().copied().min_by_key(|judged| {
            let is_hidden = self.prepared.settings.may_hide(judged.case.secrecy);
            let hides_the_mistake = self.known.as_ref().is_some_and(|known| known.is_unseen_on(&judged.case));
            (is_hidden, hides_the_mistake, size(&judged.case))
        })
    }

    /// The id of the mistake behind the failures, if it is a known one.
    fn mistake(&self, context: &mut CheckContext<'_>) -> Option<&'static str> {
        if let Some(known) = &self.known {
            Some(known.id)
        } else if self.has_blank_first_line {
            Some("blank-first-line")
        } else if self.failures.iter().all(|judged| only_adds_prompts(judged)) {
            Some("prompt-in-output")
        } else if self.failures.iter().all(|judged| crash::has_no_console(judged.output())) {
            Some("no-console")
        } else if self.loses_piped_input(context) {
            Some("new-reader-each-time")
        } else {
            None
        }
    }

    /// Whether Java finds no input left when it is piped in, though each line reaches its reader when it is typed.
    fn loses_piped_input(&self, context: &mut CheckContext<'_>) -> bool {
        self.failures.iter().all(|judged| judged.output().stderr.contains("java.util.NoSuchElementException"))
            && second_opinion::ends_well_if_typed(self.prepared, context, &self.failures[0].case.input)
    }

    /// Whether the rules judge would accept the program. Its runs come out of the `budget`.
    fn obeys_the_rules(
        &self,
        game: &dyn Game,
        is_unexplained_chance: bool,
        context: &mut CheckContext<'_>,
        budget: &mut Budget,
    ) -> Result<bool, Problem> {
        if second_opinion::outputs_obey(game.rules(), self.all, &self.prepared.settings.limits(0)) {
            return Ok(true);
        }
        let passed_share = (self.all.len() - self.failures.len()) as f64 / self.all.len() as f64;
        let may_draw_its_own_way =
            is_unexplained_chance && passed_share < MOST_PASSED_BY_CHANCE && budget.time_outs == 0;
        let may_want_a_terminal = self
            .failures
            .iter()
            .all(|judged| crash::met_end_of_input(judged.output()) || crash::has_no_console(judged.output()));
        if !may_draw_its_own_way && !may_want_a_terminal {
            return Ok(false);
        }
        budget.runs = budget.runs.saturating_sub(second_opinion::SAMPLE_RUNS);
        context.with_runner(|runner| second_opinion::passes_sample(self.prepared, runner, game.rules()))
    }

    /// A sentence, with a space before it, on what the rules judge makes of the output that is shown.
    fn remark_on_rules(&self, game: &dyn Game, shown: &JudgedCase, opinions: SecondOpinions) -> String {
        match second_opinion::by_rules(game.rules(), shown, &self.prepared.settings.limits(0)) {
            Some(Outcome::Right) => {
                " The result is right, but the wording, the layout or the order of the random numbers differs."
                    .to_owned()
            }
            Some(Outcome::Wrong(breach)) if !opinions.rules_judge_accepts => {
                format!(" It breaks a rule: {}.", breach.message)
            }
            _ => String::new(),
        }
    }
}

/// The diagnosis of `all` the runs of a program. There is none if all are right, or the grader has failed on one.
pub fn diagnose(
    prepared: &PreparedExercise<'_>,
    context: &mut CheckContext<'_>,
    all: &[JudgedCase],
) -> Result<Option<(Diagnosis, SecondOpinions)>, Problem> {
    if all.iter().any(|judged| judged.verdict() == Verdict::GraderError) {
        return Ok(None);
    }
    let diagnoser = Diagnoser::new(prepared, all);
    let Some(mut shown) = diagnoser.simplest_failure().cloned() else { return Ok(None) };
    let hidden_case = shown.case.secrecy.is_hidden().then(|| shown.case.name.clone());
    let mistake = diagnoser.mistake(context);
    let mut opinions = SecondOpinions::default();
    let mut message;
    if let Some(game) = prepared.exercise.game() {
        let is_unexplained_chance = !game.rules().series().is_empty() && mistake.is_none();
        let mut budget = Budget::like(all);
        opinions.rules_judge_accepts = diagnoser.obeys_the_rules(game, is_unexplained_chance, context, &mut budget)?;
        shown = Shrinker::new(prepared, game, diagnoser.known.as_ref(), all, budget).shrink(context, shown)?;
        message = symptom::of_mistake(Some(&game.describe(&shown.case.input)), mistake);
        if mistake.is_none() && shown.verdict() != Verdict::WrongAnswer {
            message += &symptom::of_failed_run(&shown);
        }
        if is_unexplained_chance {
            message += &diagnoser.remark_on_rules(game, &shown, opinions);
        }
    } else {
        opinions.values_judge_accepts = second_opinion::has_the_values(prepared, context, all);
        message = symptom::of_mistake(Some(&format!("case {}", shown.case.name)), mistake);
        if mistake.is_none() {
            message += &symptom::of_failed_run(&shown);
        }
    }
    let given = &shown.run.given;
    let command = match context.program() {
        Some(program) if given.files.is_empty() => program.command_line_with(&given.args, &given.input),
        _ => None,
    };
    let diagnosis = Diagnosis {
        hint: None,
        evidence: exact::evidence(&shown.case, shown.output(), &shown.outcome, SHOWN_BYTES),
        mistake: mistake.map(str::to_owned),
        message,
        command,
        detail: shown.outcome.message().to_owned(),
        generated: shown.case.secrecy.is_hidden(),
        hidden_case: hidden_case.filter(|_| shown.case.secrecy.is_hidden()),
    };
    Ok(Some((diagnosis, opinions)))
}
