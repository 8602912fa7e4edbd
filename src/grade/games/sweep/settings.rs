//! The settings of Minesweeper.

use serde::{Deserialize, Serialize};

use crate::grade::games::setting_checks::SettingError;
use crate::puzzle::sweep::{Header, Symbols};

pub const DEFAULTS: &str = r#"zero = "."
mine = "*"
header = "none"
many = false
"#;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sweep {
    /// What is printed for a square with no mine around it.
    pub zero: char,
    pub mine: char,
    /// The line that comes before each field.
    pub header: Header,
    /// Whether fields follow one another until `0 0`.
    pub many: bool,
}

impl Default for Sweep {
    fn default() -> Self {
        Self { zero: '.', mine: '*', header: Header::None, many: false }
    }
}

impl Sweep {
    pub fn check_ranges(&self) -> Result<(), SettingError> {
        if !self.mine.is_ascii_graphic() || self.mine.is_ascii_digit() || [self.zero, '.'].contains(&self.mine) {
            let cause = "mine must be a visible ASCII character that is not a digit, a dot or the one for zero";
            return Err(("mine", cause.to_owned()));
        }
        if self.many && self.header == Header::None {
            return Err(("many", "many fields need a header, such as header = \"rows cols\"".to_owned()));
        }
        if !self.zero.is_ascii_graphic() || "*12345678".contains(self.zero) {
            return Err(("zero", "zero must be a visible ASCII character that is not * or 1 to 8".to_owned()));
        }
        Ok(())
    }

    pub fn symbols(&self) -> Symbols {
        Symbols { zero: self.zero as u8, mine: self.mine as u8 }
    }

    /// The line that ends an input of many fields.
    pub fn last_line(&self) -> Option<&'static str> {
        match self.header {
            _ if !self.many => None,
            Header::Rows => Some("0"),
            _ => Some("0 0"),
        }
    }
}
