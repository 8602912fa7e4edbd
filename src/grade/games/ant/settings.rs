//! The settings of the wandering ant.

use serde::{Deserialize, Serialize};

use super::grid::Grid;
use crate::grade::games::rules_off::RulesOff;
use crate::grade::games::setting_checks::{SettingError, check_range};
use crate::puzzle::ant::{Edge, SIZE};

pub const DEFAULTS: &str = r#"size = 9
edge = "fall"
steps = 0
"#;

const LARGEST_CANONICAL_SIZE: usize = 19;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ant {
    pub size: usize,
    pub edge: Edge,
    /// The most moves; 0 for no limit.
    pub steps: usize,
    #[serde(skip)]
    pub rules_off: RulesOff,
}

impl Default for Ant {
    fn default() -> Self {
        Self { size: SIZE, edge: Edge::Fall, steps: 0, rules_off: RulesOff::default() }
    }
}

impl Ant {
    pub fn check_ranges(&self) -> Result<(), SettingError> {
        check_range("size", self.size, 3..=30)?;
        // Between walls, only a limit can end the walk.
        let fewest_steps = if self.has_walls() { 1 } else { 0 };
        check_range("steps", self.steps, fewest_steps..=1000)
    }

    pub fn setting_without_canonical_text(&self) -> Option<&'static str> {
        if self.has_walls() {
            Some("edge")
        } else if self.steps > 0 {
            Some("steps")
        } else if self.size.is_multiple_of(2) || self.size > LARGEST_CANONICAL_SIZE {
            Some("size")
        } else {
            None
        }
    }

    pub fn has_walls(&self) -> bool {
        self.edge == Edge::Wall
    }

    pub fn grid(&self) -> Grid {
        Grid { size: self.size, has_walls: self.has_walls() }
    }
}
