//! Writes the `assignment.toml` for settings that were inferred.

use std::collections::BTreeMap;

use toml::Table;

/// The contents of the file.
pub struct AssignmentFile<'a> {
    /// The built-in assignment that it is a variant of.
    pub base: &'a str,
    /// Whether the solution takes its values on the command line.
    pub takes_arguments: bool,
    pub settings: &'a Table,
    /// For each setting that could not be told, why.
    pub doubts: &'a BTreeMap<&'static str, String>,
    /// How the solution fails under these settings, if it does.
    pub fault: Option<&'a str>,
}

impl AssignmentFile<'_> {
    pub fn text(&self) -> String {
        let mut text = format!("version = 1\nbase = \"{}\"\njudge = \"rules\"\n", self.base);
        if self.takes_arguments {
            text += "input = \"arguments\"\n";
        }
        if let Some(fault) = self.fault {
            text += &format!("\n# The solution does not pass under these settings: {fault}\n");
        }
        text += "\n[settings]\n";
        for (key, value) in self.settings {
            if let Some(reason) = self.doubts.get(key.as_str()) {
                text += &format!("# This could not be told: {reason}.\n");
            }
            text += &format!("{key} = {value}\n");
        }
        text
    }
}
