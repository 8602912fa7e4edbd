//! The setting `rule`, which both Life assignments have.

use serde::Deserialize;

use crate::puzzle::life::{Rule, RuleText};

/// A rule, as `assignment.toml` spells it.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct NamedRule(pub Rule);

impl Default for NamedRule {
    fn default() -> Self {
        Self(Rule::CONWAY)
    }
}

impl TryFrom<String> for NamedRule {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self)
    }
}

impl NamedRule {
    pub fn text(self) -> RuleText {
        RuleText { rule: self.0, bounds: None }
    }

    pub fn birth_in_words(self) -> String {
        self.living_counts(false)
    }

    pub fn survival_in_words(self) -> String {
        self.living_counts(true)
    }

    /// The numbers of neighbours with which a cell is alive in the next generation, such as "2 or 3".
    fn living_counts(self, is_alive: bool) -> String {
        let counts: Vec<String> =
            (0..=8).filter(|&count| self.0.lives(is_alive, count)).map(|count| count.to_string()).collect();
        if counts.is_empty() { "more than 8".to_owned() } else { counts.join(" or ") }
    }
}
