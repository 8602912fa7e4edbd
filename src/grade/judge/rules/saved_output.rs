//! Judges a lone output by the rules: one that was saved, or that a piped run printed.

use super::Rules;
use crate::grade::judge::crash;
use crate::grade::model::confinement::Limits;
use crate::grade::model::decode;
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::results::Verdict;
use crate::grade::model::rules::{Observations, Trial, is_right};
use crate::grade::model::run::{Ending, Printed, RunOutput};
use crate::grade::reading::{Screen, english};

/// How one run fared.
#[derive(Debug)]
pub struct Judged {
    /// What was read, or else the verdict and its message.
    pub result: Result<Observations, (Verdict, String)>,
    /// Something forgiven, for the teacher to know.
    pub note: Option<&'static str>,
    /// The output as it was read.
    pub screen: Screen,
}

/// The output up to each of its first offers to start again.
fn first_rounds(stdout: &[u8]) -> impl Iterator<Item = &[u8]> {
    english::find_offers_of_again(stdout).take(3).map(|offer| &stdout[..offer])
}

/// As much of an output as a conversation would have let it print, and whether there was more.
fn part_to_read(rules: &dyn Rules, input: &str, stdout: &[u8]) -> (Vec<u8>, bool) {
    let most_lines = rules.referee(&[]).script(&Trial::new("", input.to_owned(), 1, &[]), 0).spec().most_lines;
    let mut printed = Printed::new(most_lines);
    printed.add(&stdout[..stdout.len().min(BYTES_A_LINE * most_lines)]);
    let is_cut = printed.total < stdout.len();
    (if is_cut { rules.whole_part(&decode(&printed.fresh)).into() } else { printed.fresh }, is_cut)
}

/// Whether a run ended in a way that could be a refusal of its input.
pub fn could_refuse(rules: &dyn Rules, outcome: &RunOutput, failure: Option<&(Verdict, String)>) -> bool {
    matches!(failure, None | Some((Verdict::RuntimeError, _)))
        && outcome.ending != Ending::Processes
        && rules.means_to_stop(outcome)
}

/// What a run said on stderr, as more of its output.
pub fn complaint(outcome: &RunOutput) -> String {
    format!("\n{}", crash::cause(&outcome.stderr).map_or(outcome.stderr.clone(), |cause| format!("Error: {cause}")))
}

/// The first round that stands for the whole output: one that is right, or one after which the input ran out.
fn first_round(rules: &dyn Rules, input: &str, printed: &[u8], ran_out: bool) -> Option<Judged> {
    first_rounds(printed).map(Screen::new).find_map(|screen| {
        let ruling = rules.check(input, &screen);
        let stands = is_right(&ruling) || ran_out && ruling.as_ref().is_ok_and(|finding| !finding.is_void);
        let note = Some("it offers to go on after a whole answer; only that first answer was judged");
        ruling.ok().filter(|_| stands).map(|finding| Judged { result: Ok(finding), note, screen })
    })
}

/// Judges one run of a program whose input was piped in.
pub fn judge(rules: &dyn Rules, input: &str, outcome: &RunOutput, limits: &Limits) -> Judged {
    let (should_refuse, mut failure) = (rules.refusal(input).is_some(), crash::failure(outcome, limits));
    let (mut printed, is_cut) = part_to_read(rules, input, &outcome.stdout);
    if should_refuse && could_refuse(rules, outcome, failure.as_ref()) {
        printed.extend(complaint(outcome).bytes());
        failure = None;
    }
    let (screen, ran_out) = (Screen::new(&printed), failure.is_some() && crash::met_end_of_input(outcome));
    let whole = match rules.check(input, &screen) {
        ruling if is_cut && is_right(&ruling) => {
            ask_teacher("it is far longer than an answer, so only its start was read")
        }
        ruling => ruling,
    };
    let is_settled = should_refuse || failure.is_none() && is_right(&whole);
    if let Some(judged) = (!is_settled).then(|| first_round(rules, input, &printed, ran_out)).flatten() {
        return judged;
    }
    let is_quiet_exit = matches!(outcome.ending, Ending::Exit(_)) && outcome.stderr.trim().is_empty();
    let (result, note) = match (failure, whole) {
        (Some(_), Ok(finding)) if finding.breaches.is_empty() && ran_out => {
            (Ok(finding), Some("it asks for more input after a whole right answer"))
        }
        (Some(_), Ok(finding)) if is_quiet_exit && !finding.is_void => (Ok(finding), Some("its exit code is not 0")),
        (Some(failure), _) => (Err(failure), None),
        (None, _) if screen.text().trim().is_empty() => {
            (Err((Verdict::WrongAnswer, "printed nothing".to_owned())), None)
        }
        (None, whole) => (whole.map_err(|Question { text: reason, .. }| (Verdict::Unreadable, reason)), None),
    };
    Judged { result, note, screen }
}

/// Lines can be long, so an output is cut at this many bytes for each line that is read.
pub const BYTES_A_LINE: usize = 400;
