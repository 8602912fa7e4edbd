//! What an assignment tells the rules judge, and how one run is judged by it.

use std::sync::LazyLock;

use super::crash;
use super::fairness::{Draw, Series};
use super::reading::Screen;
use crate::dice::Dice;
use crate::grade::results::Verdict;
use crate::grade::sandbox::{Ending, Limits, Outcome};

/// The id of the rule that the draws are fair.
pub const RANDOM: &str = "random";

/// One line of a rubric.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Its name in results and in `assignment.toml`.
    pub id: &'static str,
    /// Its share of the points.
    pub share: f64,
    /// What it asks, for the handout.
    pub text: String,
}

impl Rule {
    /// A rule.
    pub fn new(id: &'static str, share: u32, text: impl Into<String>) -> Self {
        Self { id, share: share.into(), text: text.into() }
    }
}

/// One input, and how often it is run.
#[derive(Clone, Debug)]
pub struct Trial {
    /// Its name as a case.
    pub name: String,
    /// What the program reads.
    pub input: String,
    /// How many runs it takes.
    pub runs: usize,
    /// The rules that it tests.
    pub rules: Vec<&'static str>,
    /// Whether its draws are tested for fairness.
    pub sampled: bool,
    /// Whether it comes from `--seed`.
    pub generated: bool,
}

impl Trial {
    /// A named trial.
    pub fn new(name: &str, input: String, runs: usize, rules: &[&'static str]) -> Self {
        Self { name: name.to_owned(), input, runs, rules: rules.to_vec(), sampled: false, generated: false }
    }

    /// The trial whose draws are tested.
    pub fn sampled(self) -> Self {
        Self { sampled: true, ..self }
    }
}

/// A rule that an output breaks.
#[derive(Clone, Debug)]
pub struct Broken {
    /// The rule's id.
    pub rule: &'static str,
    /// The frame and square, and what is wrong there.
    pub message: String,
    /// The known mistakes that would give just this.
    pub mistakes: Vec<&'static str>,
    /// The line and column on the [`Screen`], from 1.
    pub place: Option<(usize, usize)>,
}

/// What one readable output shows.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// The first breach of each rule that is broken.
    pub broken: Vec<Broken>,
    /// A breach that one run makes likely, and only most runs together make sure.
    pub suspect: Option<Broken>,
    /// How many squares are wrong, to choose the likeliest of several readings.
    pub distance: usize,
    /// The random draws.
    pub draws: Vec<Draw>,
    /// Whether the run left a rare branch untried, so that more runs are wanted.
    pub wants_more: bool,
    /// Whether the output is no answer at all, so that it earns none of the rules.
    pub is_void: bool,
}

impl Finding {
    /// Records a breach, unless that rule is already broken.
    pub fn fail(&mut self, rule: &'static str, message: impl Into<String>) -> &mut Broken {
        let at = self.broken.iter().position(|broken| broken.rule == rule).unwrap_or_else(|| {
            self.broken.push(Broken { rule, message: message.into(), mistakes: Vec::new(), place: None });
            self.broken.len() - 1
        });
        &mut self.broken[at]
    }

    /// Whether `rule` is unbroken so far.
    pub fn holds(&self, rule: &str) -> bool {
        self.broken.iter().all(|broken| broken.rule != rule)
    }

    /// An output that breaks `rule` so that no other can be checked.
    pub fn void(rule: &'static str, message: impl Into<String>) -> Self {
        let mut finding = Self { is_void: true, ..Self::default() };
        finding.fail(rule, message);
        finding
    }
}

impl Broken {
    /// Names the mistake if `is_seen`.
    pub fn blame(&mut self, is_seen: bool, mistake: &'static str) -> &mut Self {
        self.mistakes.extend(is_seen.then_some(mistake));
        self
    }
}

/// Why an output cannot be judged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt(pub String);

/// What an output shows, or why that cannot be told.
pub type Ruling = Result<Finding, Doubt>;

/// A ruling of doubt.
pub fn doubt<T>(reason: impl Into<String>) -> Result<T, Doubt> {
    Err(Doubt(reason.into()))
}

/// An assignment, as the rules judge sees it.
pub trait Rules {
    /// The rules and their shares.
    fn rubric(&self) -> Vec<Rule>;

    /// The inputs. Assignments with no randomness add `generated` more from `dice`.
    fn trials(&self, dice: &mut Dice, generated: usize) -> Vec<Trial>;

    /// Reads one output and checks it.
    fn check(&self, input: &str, screen: &Screen) -> Ruling;

    /// The kinds of draw, if the assignment is random.
    fn series(&self) -> Vec<Series> {
        Vec::new()
    }

    /// An input of the exact judge, without its seed.
    fn unseeded(&self, input: &str) -> String {
        input.to_owned()
    }

    /// If the right answer to `input` is to refuse it, on either stream and with any exit code: the id of the
    /// mistake of not doing so.
    fn refusal(&self, _input: &str) -> Option<&'static str> {
        None
    }

    /// Why an input file cannot be judged against, if it cannot.
    fn validate(&self, _input: &str) -> crate::text::Result<()> {
        Ok(())
    }
}

/// How one run fared.
#[derive(Debug)]
pub struct Judged {
    /// What was read, or else the verdict and its message.
    pub result: Result<Finding, (Verdict, String)>,
    /// Something forgiven, for the teacher to know.
    pub note: Option<&'static str>,
    /// The output as it was read.
    pub screen: Screen,
}

/// The output up to each of its first offers to start again.
fn first_rounds(stdout: &[u8]) -> impl Iterator<Item = &[u8]> {
    static AGAIN: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
        let offer = r"(?i-u)(?:play|go|run|convert|start) (?:it )?again|replay|(?:another|new|one more) (?:game|round|go|number|board|field|one|walk)|again ?\?|y ?/ ?n|yes ?/ ?no|continue\?";
        regex::bytes::Regex::new(offer).unwrap_or_else(|error| unreachable!("{error}"))
    });
    AGAIN.find_iter(stdout).take(3).map(|offer| &stdout[..offer.start()])
}

/// Judges one run of a program.
pub fn judge(rules: &dyn Rules, input: &str, outcome: &Outcome, limits: &Limits) -> Judged {
    let is_refused = rules.refusal(input).is_some();
    let mut failure = crash::failure(outcome, limits);
    let mut screen = Screen::new(&outcome.stdout);
    if is_refused
        && matches!(failure, None | Some((Verdict::RuntimeError, _)))
        && outcome.ending != Ending::Processes
        && !crash::is_accident(outcome)
    {
        let message = crash::cause(&outcome.stderr).map_or(outcome.stderr.clone(), |cause| format!("Error: {cause}"));
        screen = Screen::new(&[&outcome.stdout[..], b"\n", message.as_bytes()].concat());
        failure = None;
    }
    let is_right = |ruling: &Ruling| ruling.as_ref().is_ok_and(|finding| finding.broken.is_empty());
    // An endless loop's output is long, and only its first round matters.
    let whole = (outcome.ending != Ending::Output).then(|| rules.check(input, &screen));
    if !is_refused && (failure.is_some() || !whole.as_ref().is_some_and(is_right)) {
        for round in first_rounds(&outcome.stdout).map(Screen::new) {
            let ruling = rules.check(input, &round);
            let is_whole = ruling.as_ref().is_ok_and(|finding| !finding.is_void);
            if is_right(&ruling) || is_whole && failure.is_some() && crash::met_end_of_input(outcome) {
                let note = Some("it offers to go on after a whole answer; only that first answer was judged");
                return Judged {
                    result: ruling.map_err(|Doubt(reason)| (Verdict::Unreadable, reason)),
                    note,
                    screen: round,
                };
            }
        }
    }
    let is_quiet_exit = matches!(outcome.ending, Ending::Exit(_)) && outcome.stderr.trim().is_empty();
    let (result, note) = match (failure, whole) {
        (Some(_), Some(Ok(finding))) if finding.broken.is_empty() && crash::met_end_of_input(outcome) => {
            (Ok(finding), Some("it asks for more input after a whole right answer"))
        }
        (Some(_), Some(Ok(finding))) if is_quiet_exit && !finding.is_void => {
            (Ok(finding), Some("its exit code is not 0"))
        }
        (Some(_), _) if outcome.ending == Ending::Asleep => (
            Err((
                Verdict::Unreadable,
                format!("it paused for more than {} s in all, so its end was not seen", limits.asleep.as_secs()),
            )),
            None,
        ),
        (Some(failure), _) => (Err(failure), None),
        (None, _) if screen.text().trim().is_empty() => {
            (Err((Verdict::WrongAnswer, "printed nothing".to_owned())), None)
        }
        (None, whole) => (
            whole.unwrap_or_else(|| doubt("the output was cut")).map_err(|Doubt(reason)| (Verdict::Unreadable, reason)),
            None,
        ),
    };
    Judged { result, note, screen }
}
