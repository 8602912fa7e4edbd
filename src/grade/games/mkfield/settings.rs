//! The settings of making a minefield.

use serde::{Deserialize, Serialize};

use crate::grade::games::asked_values::{Asked, COLS, DENSITY, ROWS, SIZE};
use crate::grade::games::setting_checks::{SettingError, check_asks, check_density, check_range};
use crate::puzzle::mkfield::MAX_SIDE;

pub const DEFAULTS: &str = r#"max_size = 10
refusal = true
# asks = ["rows", "cols", "mines"]
# For what is not asked: rows, cols, and mines or density.
"#;

pub const MINES: Asked = ("mines", "mine|bomb");
/// What is typed to a program that asks for a density, if the settings name none.
const USUAL_DENSITY: f64 = 0.25;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mkfield {
    pub max_size: usize,
    /// What is typed, in its order. By default, all that is not fixed below.
    asks: Option<Vec<String>>,
    pub rows: Option<usize>,
    pub cols: Option<usize>,
    pub mines: Option<usize>,
    /// The chance of a mine on each square, in place of their number.
    pub density: Option<f64>,
    /// Whether a program must refuse more mines than there are squares.
    pub refusal: bool,
}

impl Default for Mkfield {
    fn default() -> Self {
        Self {
            max_size: MAX_SIDE as usize,
            asks: None,
            rows: None,
            cols: None,
            mines: None,
            density: None,
            refusal: true,
        }
    }
}

impl Mkfield {
    pub fn check_ranges(&self) -> Result<(), SettingError> {
        check_range("max_size", self.max_size, 8..=60)?;
        check_asks(&self.asks(), &[ROWS, COLS, SIZE, MINES, DENSITY])?;
        for (name, side) in [("rows", self.rows), ("cols", self.cols)] {
            match side {
                Some(side) => check_range(name, side, 2..=60)?,
                None if self.is_asked(name) || self.is_asked("size") => {}
                None => return Err(("asks", format!("{name} must be asked for, or set"))),
            }
        }
        let squares = self.rows.unwrap_or(self.max_size) * self.cols.unwrap_or(self.max_size);
        match (self.mines, self.mine_chance()) {
            (Some(_), Some(_)) => Err(("density", "set mines or density, and not both".to_owned())),
            (Some(mines), None) => check_range("mines", mines, 1..=squares - 1),
            (None, Some(chance)) => check_density(chance),
            (None, None) if self.is_asked("mines") => Ok(()),
            (None, None) => Err(("asks", "mines must be asked for, or set, or density set".to_owned())),
        }
    }

    /// The names of the values that are typed, in their order.
    pub fn asks(&self) -> Vec<String> {
        if let Some(asks) = &self.asks {
            return asks.clone();
        }
        let mut asks = Vec::new();
        if self.rows.is_none() {
            asks.push("rows".to_owned());
        }
        if self.cols.is_none() {
            asks.push("cols".to_owned());
        }
        if self.mines.is_none() && self.density.is_none() {
            asks.push("mines".to_owned());
        }
        asks
    }

    pub fn is_asked(&self, name: &str) -> bool {
        self.asks().iter().any(|asked| asked == name)
    }

    /// The chance of a mine on each square, where their number is not set.
    pub fn mine_chance(&self) -> Option<f64> {
        if self.density.is_none() && self.is_asked("density") { Some(USUAL_DENSITY) } else { self.density }
    }

    pub fn tests_refusal(&self) -> bool {
        self.refusal && self.is_asked("mines")
    }
}
