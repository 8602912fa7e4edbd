//! Makes one Python program of a Jupyter notebook.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::grade::regex;

/// Commands of the notebook's own that change nothing that a program computes or prints.
static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?:%%time\s*$|[%!]\s*(?:pip3?|conda|matplotlib|load_ext|autoreload|config|reset|clear|cls|ls|pwd)\b)")
});
/// Any other command, as opposed to a line that carries on an expression with `%` or `!=`.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:%%?|!)[a-z]{2}"));

/// The name of a notebook, without its ending.
pub fn stem(path: &str) -> Option<&str> {
    let (stem, ending) = path.rsplit_once('.')?;
    ending.eq_ignore_ascii_case("ipynb").then_some(stem)
}

/// Whether the source file at `path`, which holds `text`, is a notebook under another ending.
pub fn is_saved_as_source(path: &str, text: &str) -> bool {
    !path.ends_with(".json")
        && text.trim_start().starts_with('{')
        && serde_json::from_str::<Value>(text).is_ok_and(|json| json["nbformat"].is_number())
}

/// A cell's source is one string, or a list of lines.
fn source_of(cell: &Value) -> String {
    match &cell["source"] {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        source => source.as_str().unwrap_or_default().to_owned(),
    }
}

fn shows_a_value(cell: &Value) -> bool {
    cell["outputs"].as_array().into_iter().flatten().any(|output| output["output_type"] == "execute_result")
}

/// The code cells, in order; or why they would not do as one program what they do in the notebook.
pub fn script(json: &str) -> Result<String, String> {
    let notebook: Value = serde_json::from_str(json).map_err(|error| format!("is not a notebook ({error})"))?;
    let metadata = &notebook["metadata"];
    let language = metadata["kernelspec"]["language"].as_str().or(metadata["language_info"]["name"].as_str());
    if let Some(other) = language.filter(|name| !name.to_lowercase().starts_with("python")) {
        return Err(format!("is a notebook in {other}, and only those in Python are run"));
    }
    let cells = notebook["cells"].as_array().ok_or("is not a notebook of version 4")?;
    let mut script = String::new();
    for cell in cells.iter().filter(|cell| cell["cell_type"] == "code") {
        if shows_a_value(cell) {
            return Err("shows a value without printing it, as only a notebook can".to_owned());
        }
        for line in source_of(cell).lines() {
            if HARMLESS.is_match(line) {
                script += "# ";
            } else if COMMAND.is_match(line) {
                return Err(format!("uses the command `{line}`, which works only in a notebook"));
            }
            script += line;
            script.push('\n');
        }
    }
    if script.contains("print") || script.contains("write") {
        Ok(script)
    } else {
        Err("is a notebook that prints nothing".to_owned())
    }
}
