//! Turns raw output into the lines that a person would have seen, one board row to a line.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::grade::regex;

/// Output without its terminal codes.
#[derive(Clone, Debug, Default)]
pub struct Screen {
    text: String,
    /// The text before printed lists were laid out.
    as_printed: String,
}

/// Puts each row of a printed list of lists, or list of strings, on a line of its own.
fn with_lists_laid_out(text: &str) -> String {
    const INNER: &str = r"#?[\[({][^\[\](){}]*[\])}]";
    static WRAPPED: LazyLock<Regex> = LazyLock::new(|| regex(r"\[[^\[\]]*,\s*\n[^\[\]]*\]"));
    static ROW: LazyLock<Regex> = LazyLock::new(|| regex(INNER));
    static NESTED: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"['#]*[\[({{]\s*((?:{INNER}\s*,?\s*)+)[\])}}]")));
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| regex(r#""([^"\n]{3,})"|'([^'\n]{3,})'"#));
    static STRINGS: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"'?[\[(]\s*((?:(?:"[^"\n]{3,}"|'[^'\n,]{3,}')\s*,?\s*){2,})[\])]"#));
    static ENDS: LazyLock<Regex> = LazyLock::new(|| regex(r"\n?\x01|\x02\n?"));
    if !text.contains(['[', '(', '{']) {
        return text.to_owned();
    }
    let stack = |rows: Vec<String>| format!("\x01{}\x02", rows.join("\n"));
    let one_line = |row: &str| row.split('\n').map(str::trim).collect::<Vec<_>>().join(" ");
    let text = WRAPPED.replace_all(text, |list: &Captures<'_>| one_line(&list[0]));
    let text = NESTED.replace_all(&text, |list: &Captures<'_>| {
        stack(ROW.find_iter(&list[1]).map(|row| one_line(row.as_str())).collect())
    });
    let text = STRINGS.replace_all(&text, |list: &Captures<'_>| {
        let rows: Vec<String> =
            QUOTED.find_iter(&list[1]).map(|row| row.as_str()[1..row.len() - 1].to_owned()).collect();
        if rows.iter().any(|row| crate::grade::reading::pieces::has_word(row)) {
            list[0].to_owned()
        } else {
            stack(rows)
        }
    });
    ENDS.replace_all(&text, "\n").into_owned()
}

impl Screen {
    /// Reads `output`, which is UTF-8 or else Windows-1252.
    pub fn new(output: &[u8]) -> Self {
        let as_printed = crate::grade::reading::escapes::without(&crate::grade::model::decode(output));
        Self { text: with_lists_laid_out(&as_printed), as_printed }
    }

    /// The same screen with other text.
    pub fn edited(&self, text: String) -> Self {
        Self { text, as_printed: self.as_printed.clone() }
    }

    /// The text that boards are found in.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text with its lists as they were printed.
    pub fn as_printed(&self) -> &str {
        &self.as_printed
    }
}
