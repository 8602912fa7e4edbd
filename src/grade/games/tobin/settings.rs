//! The settings of converting to binary.

use serde::{Deserialize, Serialize};

use crate::grade::games::setting_checks::{SettingError, check_range};
use crate::puzzle::tobin::Version;

pub const DEFAULTS: &str = "width = 8\nmin = 0\nmax = 255\nconvert_back = true\n";
pub const DEFAULTS_WITH_HEX: &str = "width = 8\nmin = 0\nmax = 255\nconvert_back = true\ncapitals = true\n";

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tobin {
    /// How many binary digits are printed; 0 for no padding.
    pub width: usize,
    pub min: u32,
    pub max: u32,
    pub convert_back: bool,
    /// Whether hexadecimal digits must be capitals.
    pub capitals: bool,
    /// Whether the number is converted to hexadecimal too. The assignment's name decides this, and no setting.
    #[serde(skip)]
    pub has_hex: bool,
}

impl Default for Tobin {
    fn default() -> Self {
        Self { width: 8, min: 0, max: 255, convert_back: true, capitals: true, has_hex: false }
    }
}

impl Tobin {
    pub fn check_ranges(&self) -> Result<(), SettingError> {
        check_range("width", self.width, 0..=32)?;
        check_range("min", self.min as usize, 0..=1)?;
        check_range("max", self.max as usize, 15..=i32::MAX as usize)?;
        let needed = format!("{:b}", self.max).len();
        if (1..needed).contains(&self.width) {
            return Err(("width", format!("{} needs a width of {needed}, or of 0 for no padding", self.max)));
        }
        Ok(())
    }

    pub fn version(&self) -> Version {
        Version { width: self.width, convert_back: self.convert_back, hex: self.has_hex }
    }
}
