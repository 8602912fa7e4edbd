//! The rules that a teacher has given a share of 0.

use crate::grade::model::rules::Observations;

/// The ids of the rules that a game need not look for.
#[derive(Clone, Default)]
pub struct RulesOff(pub Vec<String>);

impl RulesOff {
    pub fn contains(&self, rule: &str) -> bool {
        self.0.iter().any(|id| id == rule)
    }

    /// Forgets the breaches of these rules.
    pub fn drop_breaches(&self, observed: &mut Observations) {
        observed.breaches.retain(|breach| !self.contains(breach.rule));
    }
}
