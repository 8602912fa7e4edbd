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
    path.rsplit_once('.').filter(|(_, ending)| ending.eq_ignore_ascii_case("ipynb")).map(|(stem, _)| stem)
}

/// A cell's source is one string, or a list of lines.
fn text(source: &Value) -> String {
    source.as_array().map_or(std::slice::from_ref(source), Vec::as_slice).iter().filter_map(Value::as_str).collect()
}

/// The code cells, in order; or why they would not do as one program what they do in the notebook.
pub fn script(json: &str) -> Result<String, String> {
    let notebook: Value = serde_json::from_str(json).map_err(|error| format!("is not a notebook ({error})"))?;
    let about = &notebook["metadata"];
    let language = about["kernelspec"]["language"].as_str().or(about["language_info"]["name"].as_str());
    if let Some(other) = language.filter(|name| !name.to_lowercase().starts_with("python")) {
        return Err(format!("is a notebook in {other}, and only those in Python are run"));
    }
    let cells = notebook["cells"].as_array().ok_or("is not a notebook of version 4")?;
    let mut script = String::new();
    for cell in cells.iter().filter(|cell| cell["cell_type"] == "code") {
        if cell["outputs"].as_array().into_iter().flatten().any(|output| output["output_type"] == "execute_result") {
            return Err("shows a value without printing it, as only a notebook can".to_owned());
        }
        for line in text(&cell["source"]).lines() {
            if !HARMLESS.is_match(line) && COMMAND.is_match(line) {
                return Err(format!("uses the command `{line}`, which works only in a notebook"));
            }
            script.extend([if HARMLESS.is_match(line) { "# " } else { "" }, line, "\n"]);
        }
    }
    if script.contains("print") || script.contains("write") {
        Ok(script)
    } else {
        Err("is a notebook that prints nothing".to_owned())
    }
}
