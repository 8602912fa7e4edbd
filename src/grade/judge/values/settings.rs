//! What a teacher can say about how values are compared.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::text::plural;

/// The table `[values]` of an assignment. A value is known by the name that `grade verify` lists.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ValueSettings {
    /// The values that are not looked for.
    pub ignore: Vec<String>,
    /// New names for values, by their listed names.
    pub names: BTreeMap<String, String>,
    pub decimals: Option<RequiredDecimals>,
    /// Whether the solution uses π, so that 3.14 is allowed for. Without it, the solution's source tells.
    pub pi: Option<bool>,
    /// The assignment's `tolerance`, which is set outside the table since the exact judge has it too.
    #[serde(skip)]
    pub tolerance: Option<f64>,
}

/// How many decimals a program must show.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a number of decimals, or a table of them by the names of values")]
pub enum RequiredDecimals {
    /// Of every value that the solution shows with decimals.
    OfAll(u8),
    ByName(BTreeMap<String, u8>),
}

impl RequiredDecimals {
    /// What a handout asks students to show.
    pub fn describe(&self) -> String {
        let exactly = |count: u8| format!("exactly {}", plural(usize::from(count), "decimal"));
        match self {
            Self::OfAll(count) => format!("{} of each number that has decimals", exactly(*count)),
            Self::ByName(counts) => {
                let demands = counts
                    .iter()
                    .map(|(name, count)| format!("{} of the {}", exactly(*count), name.trim_start_matches("the ")));
                demands.collect::<Vec<_>>().join(", and ")
            }
        }
    }
}

/// Whether the teacher's name `written` is the one that is `listed`. Letter case and a leading "the" do not count.
pub fn is_same_name(written: &str, listed: &str) -> bool {
    let written = written.trim().to_lowercase().replace('"', "");
    let listed = listed.to_lowercase().replace('"', "");
    written.trim_start_matches("the ") == listed.trim_start_matches("the ")
}

impl ValueSettings {
    /// The teacher's name for the value that the judge calls `name`, if there is one.
    pub fn new_name(&self, name: &str) -> Option<&str> {
        self.names.iter().find(|(listed, _)| is_same_name(listed, name)).map(|(_, new_name)| new_name.as_str())
    }

    /// What messages call the value that the judge calls `name`.
    pub fn name_for(&self, name: &str) -> String {
        self.new_name(name).unwrap_or(name).to_owned()
    }

    /// Whether `written` is the judge's name for a value, or the teacher's.
    fn refers_to(&self, written: &str, name: &str) -> bool {
        is_same_name(written, name) || self.new_name(name).is_some_and(|new_name| is_same_name(written, new_name))
    }

    pub fn ignores(&self, name: &str) -> bool {
        self.ignore.iter().any(|written| self.refers_to(written, name))
    }

    pub fn decimals_of(&self, name: &str, has_decimals: bool) -> Option<u8> {
        match self.decimals.as_ref()? {
            RequiredDecimals::OfAll(count) if has_decimals => Some(*count),
            RequiredDecimals::OfAll(_) => None,
            RequiredDecimals::ByName(counts) => {
                counts.iter().find(|(written, _)| self.refers_to(written, name)).map(|(_, count)| *count)
            }
        }
    }

    /// The first name in these settings that is none of the judge's `names`.
    pub fn unknown_name(&self, names: &[String]) -> Option<&str> {
        let mut written: Vec<&String> = self.ignore.iter().chain(self.names.keys()).collect();
        if let Some(RequiredDecimals::ByName(counts)) = &self.decimals {
            written.extend(counts.keys());
        }
        written.into_iter().find(|written| !names.iter().any(|name| self.refers_to(written, name))).map(String::as_str)
    }
}
