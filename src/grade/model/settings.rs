//! Everything that can change a mark, from flags, from `assignment.toml`, or by default.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::case::Secrecy;
use super::confinement::Limits;

/// Who decides whether an output is right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Judge {
    /// Compare with the answer
    #[default]
    Exact,
    /// Give no seed, and check that the output obeys the assignment, in any layout
    Rules,
    /// Look for the values that your solution prints, in any wording
    Values,
}

/// What a comparison forgives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    /// CRLF, spaces at line ends, and blank lines or a missing newline at the very end
    #[default]
    Lines,
    /// Nothing
    Bytes,
    /// All spacing
    Tokens,
}

/// The values that a setting may have.
pub struct Range {
    /// What an error calls the setting.
    name: &'static str,
    least: f64,
    most: f64,
}

pub const POINTS: Range = Range { name: "the points", least: 0.01, most: 1e6 };
pub const TIME: Range = Range { name: "the time limit, in seconds,", least: 0.01, most: 3600.0 };
pub const MEMORY: Range = Range { name: "the memory limit, in MiB,", least: 8.0, most: 1_048_576.0 };
pub const CASES: Range = Range { name: "the number of generated cases", least: 0.0, most: 10_000.0 };
pub const TOLERANCE: Range = Range { name: "the tolerance", least: 0.0, most: 1.0 };
pub const WEIGHT: Range = Range { name: "a weight or share", least: 0.0, most: 1e6 };

impl Range {
    pub fn check(&self, value: f64) -> Result<f64, String> {
        let Self { name, least, most } = *self;
        if (least..=most).contains(&value) { Ok(value) } else { Err(format!("{name} must be from {least} to {most}")) }
    }

    fn parse_real(&self, text: &str) -> Result<f64, String> {
        self.check(text.parse().map_err(|_| "expected a number")?)
    }

    fn parse_whole(&self, text: &str) -> Result<u64, String> {
        let value: u64 = text.parse().map_err(|_| "expected a whole number")?;
        self.check(value as f64)?;
        Ok(value)
    }
}

/// The flags that can change a mark.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Marking")]
pub struct Flags {
    /// Who decides whether an output is right [default: exact]
    #[arg(long)]
    pub judge: Option<Judge>,
    /// What the exact judge forgives [default: lines]
    #[arg(long)]
    pub compare: Option<Compare>,
    /// Picks the generated cases [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many cases are generated [default: 10]
    #[arg(long, value_name = "N", value_parser = |text: &str| CASES.parse_whole(text))]
    pub cases: Option<u64>,
    /// The full mark [default: 100]
    #[arg(long, value_name = "N", value_parser = |text: &str| POINTS.parse_real(text))]
    pub points: Option<f64>,
    /// CPU time for one case [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| TIME.parse_real(text))]
    pub time_limit: Option<f64>,
    /// Memory really used [default: 512]
    #[arg(long, value_name = "MIB", value_parser = |text: &str| MEMORY.parse_whole(text))]
    pub memory_limit: Option<u64>,
    /// Keep the generated cases from students, as the secret ones are
    #[arg(long)]
    pub hide: bool,
    /// Show students every case, the secret ones too
    #[arg(long, conflicts_with = "hide")]
    pub reveal: bool,
}

/// The settings in force. Each is described by the flag of the same name in [`Flags`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// `--judge`.
    pub judge: Judge,
    /// `--compare`.
    pub compare: Compare,
    /// `--seed`.
    pub seed: u64,
    /// `--cases`.
    pub cases: usize,
    /// `--points`.
    pub points: f64,
    /// `--time-limit`.
    pub time_limit: f64,
    /// `--memory-limit`.
    pub memory_limit: u64,
    /// `--hide`.
    pub hide: bool,
    /// `--reveal`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub reveal: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            judge: Judge::default(),
            compare: Compare::default(),
            seed: 0,
            cases: 10,
            points: 100.0,
            time_limit: 2.0,
            memory_limit: 512,
            hide: false,
            reveal: false,
        }
    }
}

impl Settings {
    /// The limits of one run whose right output is `answer_size` bytes long.
    pub fn limits(&self, answer_size: usize) -> Limits {
        let cpu = Duration::from_secs_f64(self.time_limit);
        // In a conversation a program may pause between its frames.
        let asleep = if self.judge == Judge::Exact { 2 * cpu + Duration::from_secs(1) } else { 30 * cpu };
        Limits { cpu, asleep, memory: self.memory_limit << 20, output: (2 * answer_size).max(4 << 20), disk: 16 << 20 }
    }

    /// Whether students may see a case of this `secrecy`.
    pub fn shows(&self, secrecy: Secrecy) -> bool {
        match secrecy {
            Secrecy::Public => true,
            Secrecy::Generated => !self.hide,
            Secrecy::Secret => self.reveal,
        }
    }

    /// Whether feedback must do without a case of this `secrecy`. `--reveal` does not count, as it can be taken back
    /// after the feedback is stored.
    pub fn may_hide(&self, secrecy: Secrecy) -> bool {
        secrecy == Secrecy::Secret || !self.shows(secrecy)
    }

    /// Whether a program earns the same under both. What students are shown changes no mark.
    pub fn marks_like(&self, other: &Self) -> bool {
        *self == Self { hide: self.hide, reveal: self.reveal, ..other.clone() }
    }

    /// Each setting's flag and value.
    pub fn as_flags(&self) -> Vec<(String, String)> {
        let Ok(Value::Object(mut fields)) = serde_json::to_value(self) else { return Vec::new() };
        fields.insert("reveal".to_owned(), self.reveal.into());
        let mut flags = Vec::new();
        for (name, value) in fields {
            let text = match value {
                Value::String(text) => text,
                other => other.to_string(),
            };
            flags.push((format!("--{}", name.replace('_', "-")), text));
        }
        flags
    }
}
