//! Rules and edges, in the spellings that pattern files use.

use std::fmt;
use std::str::FromStr;

use crate::text::excerpt;

/// What lies beyond the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Edge {
    /// Cells beyond the edge are always dead
    Dead,
    /// Opposite edges are joined
    Wrap,
    /// There is no edge
    Infinite,
}

/// A two-state rule without B0. Bit `n` of a set stands for `n` live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    birth: u16,
    survival: u16,
}

impl Rule {
    /// B3/S23.
    pub const CONWAY: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Whether a cell lives in the next generation.
    pub fn lives(self, alive: bool, neighbours: usize) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |set: u16| ('0'..='8').filter(|&digit| set >> (digit as u8 - b'0') & 1 == 1).collect::<String>();
        write!(out, "B{}/S{}", digits(self.birth), digits(self.survival))
    }
}

/// A bounded grid, as a rule's suffix names it: `:P30,20` or `:T30,20`, the width first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// Dead or wrapped.
    pub edge: Edge,
    /// The height.
    pub rows: u64,
    /// The width.
    pub cols: u64,
}

/// A rule with its optional suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleText {
    /// The rule.
    pub rule: Rule,
    /// The grid that the suffix names.
    pub bounds: Option<Bounds>,
}

impl FromStr for RuleText {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        Ok(Self { rule: name.parse()?, bounds: bounds(suffix)? })
    }
}

impl FromStr for Rule {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let lower = name.trim().to_ascii_lowercase();
        let halves = match (lower.strip_prefix('b'), lower.strip_prefix('s')) {
            _ if lower == "life" || lower == "conway" => return Ok(Self::CONWAY),
            (Some(rest), _) => rest.split_once("/s").or(rest.split_once('s')),
            (_, Some(rest)) => {
                rest.split_once("/b").or(rest.split_once('b')).map(|(survival, birth)| (birth, survival))
            }
            _ => lower.split_once('/').map(|(survival, birth)| (birth, survival)),
        };
        let set = |digits: &str| digits.chars().try_fold(0, |set: u16, digit| Some(set | 1 << digit.to_digit(9)?));
        let shown = excerpt(name);
        match halves.and_then(|(birth, survival)| Some(Self { birth: set(birth)?, survival: set(survival)? })) {
            Some(rule) if rule.birth & 1 == 0 => Ok(rule),
            Some(_) => Err(format!("the rule {shown} is not supported: B0 brings empty space to life")),
            None => Err(format!("the rule {shown} is not supported: use a two-state rule such as B3/S23")),
        }
    }
}

pub(super) fn bounds(suffix: &str) -> Result<Option<Bounds>, String> {
    let suffix = suffix.trim();
    let Some(kind) = suffix.chars().next() else { return Ok(None) };
    let sides = &suffix[kind.len_utf8()..];
    let (cols, rows) = sides.split_once(',').unwrap_or((sides, sides));
    let side = |text: &str| text.trim().parse::<u64>().ok().filter(|_| !text.contains('+'));
    let name = match (kind.to_ascii_uppercase(), side(rows), side(cols)) {
        ('P' | 'T', Some(0), Some(0)) => return Ok(None),
        ('P', Some(rows @ 1..), Some(cols @ 1..)) => return Ok(Some(Bounds { edge: Edge::Dead, rows, cols })),
        ('T', Some(rows @ 1..), Some(cols @ 1..)) => return Ok(Some(Bounds { edge: Edge::Wrap, rows, cols })),
        ('P', Some(_), Some(_)) => "an infinite strip",
        ('T', Some(_), Some(_)) => "an infinite tube",
        ('T', ..) if sides.contains(['+', '-']) => "a shifted torus",
        ('K', ..) => "a Klein bottle",
        ('C', ..) => "a cross-surface",
        ('S', ..) => "a sphere",
        _ => "an unknown kind",
    };
    Err(format!(
        "the topology :{} ({name}) is not supported: use a plane (:P20,20) or a torus (:T20,20)",
        excerpt(suffix)
    ))
}
