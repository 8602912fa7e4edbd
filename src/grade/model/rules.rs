//! Rules, the trials that test them, and what one output shows of them.

use super::outcome::{Place, Question};

/// A series and an outcome in it, by their numbers.
pub type Draw = (usize, usize);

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
    /// A trial that is not generated, and whose draws are not tested.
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
pub struct Breach {
    /// The rule's id.
    pub rule: &'static str,
    /// The frame and square, and what is wrong there.
    pub message: String,
    /// The known mistakes that would give just this.
    pub mistakes: Vec<&'static str>,
    /// The line and column on the screen, from 1.
    pub place: Option<Place>,
}

/// What one readable output shows.
#[derive(Clone, Debug, Default)]
pub struct Observations {
    /// The first breach of each rule that is broken.
    pub breaches: Vec<Breach>,
    /// A breach that one run makes likely, and only most runs together make sure.
    pub suspect: Option<Breach>,
    /// How many squares are wrong, to choose the likeliest of several readings.
    pub distance: usize,
    /// The random draws.
    pub draws: Vec<Draw>,
    /// Whether the run left a rare branch untried, so that more runs are wanted.
    pub wants_more: bool,
    /// Whether the output is no answer at all, so that it earns none of the rules.
    pub is_void: bool,
    /// The rules that this output neither keeps nor breaks, since it never comes to them.
    pub unseen: Vec<&'static str>,
}

impl Observations {
    /// Records a breach, unless that rule is already broken.
    pub fn fail(&mut self, rule: &'static str, message: impl Into<String>) -> &mut Breach {
        if self.holds(rule) {
            self.breaches.push(Breach { rule, message: message.into(), mistakes: Vec::new(), place: None });
        }
        let at = self.breaches.iter().take_while(|breach| breach.rule != rule).count();
        &mut self.breaches[at]
    }

    /// Whether `rule` is unbroken so far.
    pub fn holds(&self, rule: &str) -> bool {
        self.breaches.iter().all(|breach| breach.rule != rule)
    }

    /// Whether the output came to `rule`, and kept it.
    pub fn shows_kept(&self, rule: &str) -> bool {
        !self.is_void && self.holds(rule) && !self.unseen.contains(&rule)
    }

    /// An output that breaks `rule` so that no other can be checked.
    pub fn void(rule: &'static str, message: impl Into<String>) -> Self {
        let mut observations = Self { is_void: true, ..Self::default() };
        observations.fail(rule, message);
        observations
    }
}

impl Breach {
    /// Names the mistake if `is_seen`.
    pub fn blame(&mut self, is_seen: bool, mistake: &'static str) -> &mut Self {
        if is_seen {
            self.mistakes.push(mistake);
        }
        self
    }
}

/// What an output shows, or why that cannot be told.
pub type Ruling = Result<Observations, Question>;

/// Whether the output could be read, and breaks no rule.
pub fn is_right(ruling: &Ruling) -> bool {
    ruling.as_ref().is_ok_and(|observations| observations.breaches.is_empty())
}

/// Whether the output could be read and is an answer, right or wrong.
pub fn is_whole(ruling: &Ruling) -> bool {
    ruling.as_ref().is_ok_and(|observations| !observations.is_void)
}
