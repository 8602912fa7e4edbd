//! Judges an output by the rules when there is no conversation: it was saved, or a piped run printed it.

use super::game_rules::Rules;
use super::judged_run::JudgedRun;
use crate::grade::judge::crash;
use crate::grade::model::confinement::Limits;
use crate::grade::model::decode;
use crate::grade::model::outcome::{Fault, Outcome, ask_teacher};
use crate::grade::model::results::Verdict;
use crate::grade::model::rules::{Observations, Ruling, Trial, is_right, is_whole};
use crate::grade::model::run::{Ending, Printed, RunOutput};
use crate::grade::reading::{Screen, english};

/// Lines can be long, so an output is cut at this many bytes for each line that is read.
pub const BYTES_A_LINE: usize = 400;
/// How many offers to start again are tried as the end of the first round.
const MOST_OFFERS: usize = 3;

/// The output up to each of its first offers to start again.
fn first_rounds(printed: &[u8]) -> impl Iterator<Item = &[u8]> {
    english::find_offers_of_again(printed).take(MOST_OFFERS).map(|offer| &printed[..offer])
}

/// As much of an output as a conversation would have let it print, and whether there was more.
fn part_to_read(rules: &dyn Rules, input: &str, stdout: &[u8]) -> (Vec<u8>, bool) {
    let trial = Trial::new("", input.to_owned(), 1, &[]);
    let most_lines = rules.referee(&[]).script(&trial, 0).spec().most_lines;
    let mut printed = Printed::new(most_lines);
    printed.add(&stdout[..stdout.len().min(BYTES_A_LINE * most_lines)]);
    if printed.total < stdout.len() {
        (rules.whole_part(&decode(&printed.fresh)).into(), true)
    } else {
        (printed.fresh, false)
    }
}

/// Whether a run ended in a way that could be a refusal of its input.
pub fn could_refuse(rules: &dyn Rules, run: &RunOutput, failure: Option<&Fault>) -> bool {
    failure.is_none_or(|failure| failure.verdict == Verdict::RuntimeError)
        && run.ending != Ending::Processes
        && rules.means_to_stop(run)
}

/// What a run said on stderr, as more of its output.
pub fn complaint(run: &RunOutput) -> String {
    match crash::cause(&run.stderr) {
        Some(cause) => format!("\nError: {cause}"),
        None => format!("\n{}", run.stderr),
    }
}

fn completed(observations: Option<Observations>, note: Option<&'static str>) -> JudgedRun {
    JudgedRun { completion: Outcome::Right, observations, note }
}

fn incomplete(completion: Outcome) -> JudgedRun {
    JudgedRun { completion, observations: None, note: None }
}

/// The first round that stands for the whole output: one that is right, or one after which the input ran out.
fn first_round(rules: &dyn Rules, input: &str, printed: &[u8], input_ran_out: bool) -> Option<(JudgedRun, Screen)> {
    const NOTE: &str = "it offers to go on after a whole answer; only that first answer was judged";
    for round in first_rounds(printed) {
        let screen = Screen::new(round);
        let ruling = rules.check(input, &screen);
        if is_right(&ruling) || input_ran_out && is_whole(&ruling) {
            return Some((completed(ruling.ok(), Some(NOTE)), screen));
        }
    }
    None
}

/// Judges a run that did not end well. Two kinds of ending are forgiven after a whole answer.
fn judge_failed_run(run: &RunOutput, failure: Fault, ruling: Ruling) -> JudgedRun {
    let is_quiet_exit = matches!(run.ending, Ending::Exit(_)) && run.stderr.trim().is_empty();
    if is_right(&ruling) && crash::met_end_of_input(run) {
        completed(ruling.ok(), Some("it asks for more input after a whole right answer"))
    } else if is_whole(&ruling) && is_quiet_exit {
        completed(ruling.ok(), Some("its exit code is not 0"))
    } else {
        incomplete(Outcome::Wrong(failure))
    }
}

/// Judges one run of a program whose input was piped in. It also gives the part of the output that was read.
pub fn judge(rules: &dyn Rules, input: &str, run: &RunOutput, limits: &Limits) -> (JudgedRun, Screen) {
    let should_refuse = rules.refusal(input).is_some();
    let mut failure = crash::failure(run, limits);
    let (mut printed, is_cut) = part_to_read(rules, input, &run.stdout);
    if should_refuse && could_refuse(rules, run, failure.as_ref()) {
        printed.extend(complaint(run).bytes());
        failure = None;
    }
    let screen = Screen::new(&printed);
    let mut ruling = rules.check(input, &screen);
    if is_cut && is_right(&ruling) {
        ruling = ask_teacher("it is far longer than an answer, so only its start was read");
    }
    let is_settled = should_refuse || failure.is_none() && is_right(&ruling);
    let input_ran_out = failure.is_some() && crash::met_end_of_input(run);
    if !is_settled && let Some(round) = first_round(rules, input, &printed, input_ran_out) {
        return round;
    }
    let judged = match (failure, ruling) {
        (Some(failure), ruling) => judge_failed_run(run, failure, ruling),
        (None, _) if screen.text().trim().is_empty() => incomplete(Outcome::wrong_answer("printed nothing")),
        (None, Ok(observations)) => completed(Some(observations), None),
        (None, Err(question)) => incomplete(Outcome::unclear(question.text)),
    };
    (judged, screen)
}
