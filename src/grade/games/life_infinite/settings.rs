//! The settings of Life on the infinite plane.

use serde::Deserialize;

use crate::grade::games::life::named_rule::NamedRule;
use crate::grade::games::life::stepper::{Beyond, Stepper};

pub const DEFAULTS: &str = "rule = \"B3/S23\"\n";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LifeInfinite {
    pub rule: NamedRule,
}

impl LifeInfinite {
    /// The right way to make the next generation.
    pub fn stepper(&self) -> Stepper {
        Stepper::new(self.rule.0, Beyond::Dead)
    }
}
