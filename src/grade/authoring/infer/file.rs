//! Writes the `assignment.toml` for settings that were worked out.

use std::collections::BTreeMap;

use toml::Table;

pub fn lines(settings: &Table) -> String {
    settings.iter().map(|(key, value)| format!("{key} = {value}\n")).collect()
}

/// `untold` says why a setting could not be told, and `fault` how the solution fails.
pub fn text(
    base: &str,
    passes_values: bool,
    settings: &Table,
    untold: &BTreeMap<&str, String>,
    fault: Option<&str>,
) -> String {
    let mut text = format!("version = 1\nbase = \"{base}\"\njudge = \"rules\"\n");
    text += if passes_values { "input = \"arguments\"\n" } else { "" };
    text.extend(fault.map(|fault| format!("\n# The solution does not pass under these settings: {fault}\n")));
    text += "\n[settings]\n";
    for (key, value) in settings {
        text.extend(untold.get(key.as_str()).map(|why| format!("# This could not be told: {why}.\n")));
        text += &format!("{key} = {value}\n");
    }
    text
}
