//! The ways to try a program, one folder or file each. A check says what can earn points and what it found;
//! it gives no mark, and knows no game.

pub mod calls;
pub mod context;
pub mod exact;
mod harness;
mod host;
pub mod interactor;
pub mod player;
pub mod recorder;
pub mod rules;
mod runner;
pub mod source;
pub mod suite;
pub mod teachers_program;
pub mod values;

pub use self::context::{CheckContext, SubmissionInput};
use self::exact::{Attempt, Marker};
pub use self::runner::ProgramRunner;
use crate::grade::build::Program;
use crate::grade::model::case::{Case, Extras};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::visible;

/// One way to try a program.
pub trait Check: Send + Sync {
    /// What can earn points.
    fn items(&self) -> Vec<Item>;

    /// One finding for each item, in their order.
    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem>;

    /// What judges inputs other than its own, so that a failing one can be shrunk.
    fn marker(&self) -> Option<&Marker<'_>> {
        None
    }
}

/// Something that can earn points. In results it is a case.
pub struct Item {
    pub name: String,
    /// Whether `--hide` hides it.
    pub generated: bool,
    pub parts: Vec<Part>,
}

impl Item {
    /// An item that is earned as one.
    pub fn whole(name: &str, generated: bool, worth: f64) -> Self {
        Self { name: name.to_owned(), generated, parts: vec![Part { rule: None, worth }] }
    }
}

/// A teacher's cases, with all that goes with each.
#[derive(Clone, Default)]
pub struct Cases {
    pub all: Vec<Case>,
    pub weights: Vec<f64>,
    /// By the case's name.
    pub extras: std::collections::BTreeMap<String, Extras>,
}

impl Cases {
    fn items(&self) -> Vec<Item> {
        self.all
            .iter()
            .zip(&self.weights)
            .map(|(case, &worth)| Item::whole(&case.name, case.generated, worth))
            .collect()
    }

    pub fn extras(&self, case: &Case) -> Extras {
        self.extras.get(&case.name).cloned().unwrap_or_default()
    }

    /// Tries each case in turn, until the program has run out of time too often.
    fn try_each(&self, mut try_one: impl FnMut(&Case) -> Result<Finding, Problem>) -> Result<Vec<Finding>, Problem> {
        let (mut findings, mut patience) = (Vec::new(), Patience::default());
        for case in &self.all {
            findings.push(match patience.excuse() {
                Some(excuse) => Finding::of(Verdict::Skipped, excuse),
                None => try_one(case).inspect(|finding| patience.record(finding.verdict))?,
            });
        }
        Ok(keep_few_runs(findings))
    }
}

/// How many failing cases keep their run in the results, and how many bytes of it. The diagnosis keeps more.
pub const SHOWN_FAILURES: usize = 2;
const SHOWN_BYTES: usize = 1500;

/// Drops the runs of all but the first few failures.
fn keep_few_runs(mut findings: Vec<Finding>) -> Vec<Finding> {
    let shown = findings.iter_mut().filter(|finding| finding.evidence.is_some());
    shown.skip(SHOWN_FAILURES).for_each(|finding| finding.evidence = None);
    findings
}

/// A part of an item that is earned by itself.
pub struct Part {
    /// The rule under which its points are added up.
    pub rule: Option<&'static str>,
    /// What it is worth beside all other parts of the assignment.
    pub worth: f64,
}

/// How one item went.
#[derive(Clone, Default)]
pub struct Finding {
    pub verdict: Verdict,
    pub message: String,
    /// How much of each part is earned, from 0 to 1. Parts past its end earn nothing.
    pub earned: Vec<f64>,
    pub evidence: Option<Evidence>,
    /// The known mistake that the check's runs point to.
    pub mistake: Option<&'static str>,
    /// A shell command that repeats the run in the evidence.
    pub command: Option<String>,
    /// The question that could not be answered.
    pub question: Option<String>,
    /// The setting that would explain the fault, if it did not fit the handout.
    pub setting: Option<&'static str>,
    /// How much of the item is taken away because a run that had kept every rule did not end well.
    pub forfeit: f64,
    /// The share of all the points that it costs, besides its own.
    pub penalty: f64,
    /// What to fix, in a sentence or two, where the check knows best.
    pub advice: Option<String>,
    /// How to make one of its runs again.
    pub rerun: Option<Rerun>,
    /// The whole run, where the item is just one.
    pub attempt: Option<Attempt>,
}

/// All that one run was given.
#[derive(Clone, Default)]
pub struct Rerun {
    pub extras: Extras,
    pub input: String,
    /// Whether the lines of `input` were typed, and not piped in.
    pub is_typed: bool,
    pub randomness: u64,
}

impl Rerun {
    /// The shell command that holds a conversation again, unless it needs files or is too long to type.
    pub fn command(&self, program: &Program) -> Option<String> {
        const LONGEST: usize = 1900;
        let lines: String = self.input.lines().map(|line| format!(" {}", visible::shell_word(line))).collect();
        let keys = if lines.is_empty() { "true".to_owned() } else { format!("printf '%s\\n'{lines}") };
        let args: String =
            self.extras.args.iter().map(|word| format!(" --argument={}", visible::shell_word(word))).collect();
        let line = format!("{keys} | grade replay --randomness {}{args} {}", self.randomness, program.handed_in());
        (line.len() <= LONGEST && self.extras.files.is_empty()).then(|| visible::line(&line, LONGEST))
    }
}

impl Finding {
    /// A finding that earns nothing.
    pub fn of(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), ..Self::default() }
    }

    /// A finding that earns all of an item with one part.
    pub fn accepted() -> Self {
        Self { earned: vec![1.0], ..Self::default() }
    }
}

/// Decides when to stop running a program that keeps running out of time.
#[derive(Default)]
struct Patience {
    in_a_row: usize,
    has_passed: bool,
}

impl Patience {
    fn record(&mut self, verdict: Verdict) {
        self.in_a_row = if verdict == Verdict::TimeLimit { self.in_a_row + 1 } else { 0 };
        self.has_passed |= verdict == Verdict::Accepted;
    }

    /// Why the next case is skipped, if it is: three time-outs in a row, or six once any case has passed.
    fn excuse(&self) -> Option<String> {
        (self.in_a_row >= if self.has_passed { 6 } else { 3 })
            .then(|| format!("not run, after {} time-outs in a row", self.in_a_row))
    }
}
