//! The templates of the pages, and the escaping of all that goes into them.

use std::io::Write;
use std::sync::LazyLock;

use anyhow::Result;
use minijinja::{Environment, HtmlEscape, Output, State, Value};

use crate::grade::model::visible;
use crate::grade::report::formatting::number;

/// Every page holds this, so that the grader can tell its own pages from other files.
pub const SIGNATURE: &str = r#"<meta name="generator" content="answerkey">"#;
pub const STYLE: &str = include_str!("style.css");

const SOURCES: [(&str, &str); 3] = [
    ("page.html", include_str!("page.html")),
    ("class.html", include_str!("class.html")),
    ("student.html", include_str!("student.html")),
];

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    templates.set_formatter(write_escaped);
    templates.add_global("style", Value::from_safe_string(STYLE.to_owned()));
    templates.add_global("script", Value::from_safe_string(include_str!("page.js").to_owned()));
    templates.add_filter("number", number);
    for (name, source) in SOURCES {
        templates.add_template(name, source).unwrap_or_else(|error| unreachable!("{error}"));
    }
    templates
});

pub fn render(template: &str, values: Value, out: &mut dyn Write) -> Result<()> {
    let page = TEMPLATES.get_template(template)?.render(values)?;
    Ok(writeln!(out, "{page}")?)
}

/// Escapes text for HTML, and also so that no line of the page reads as a command in a CI log.
fn write_escaped(out: &mut Output<'_>, state: &State<'_, '_>, value: &Value) -> Result<(), minijinja::Error> {
    match value.as_str() {
        Some(text) if !value.is_safe() => {
            let html = HtmlEscape(&visible::text(text)).to_string();
            Ok(out.write_str(&html.replace("::", "&#58;:").replace("##[", "##&#91;"))?)
        }
        _ => minijinja::escape_formatter(out, state, value),
    }
}
