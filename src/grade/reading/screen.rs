//! Turns raw output into the lines that a person would have seen, one board row to a line.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::escapes;
use super::words_or_cells::has_word;
use crate::grade::model::decode;
use crate::grade::regex;

/// Output without its terminal codes.
#[derive(Clone, Debug, Default)]
pub struct Screen {
    text: String,
    /// The text before printed lists were laid out.
    as_printed: String,
}

impl Screen {
    /// Reads `output`, which is UTF-8 or else Windows-1252.
    pub fn new(output: &[u8]) -> Self {
        let as_printed = escapes::without(&decode(output));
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

/// A pattern for a list that holds no other list.
const INNER_LIST: &str = r"#?[\[({][^\[\](){}]*[\])}]";

/// Puts each row of a printed list of lists, or list of strings, on a line of its own.
fn with_lists_laid_out(text: &str) -> String {
    static WRAPPED_LIST: LazyLock<Regex> = LazyLock::new(|| regex(r"\[[^\[\]]*,\s*\n[^\[\]]*\]"));
    static LIST_OF_LISTS: LazyLock<Regex> =
        LazyLock::new(|| regex(&format!(r"['#]*[\[({{]\s*((?:{INNER_LIST}\s*,?\s*)+)[\])}}]")));
    static LIST_OF_STRINGS: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"'?[\[(]\s*((?:(?:"[^"\n]{3,}"|'[^'\n,]{3,}')\s*,?\s*){2,})[\])]"#));
    static ENDS_OF_STACKS: LazyLock<Regex> = LazyLock::new(|| regex(r"\n?\x01|\x02\n?"));
    if !text.contains(['[', '(', '{']) {
        return text.to_owned();
    }
    let text = WRAPPED_LIST.replace_all(text, |list: &Captures<'_>| on_one_line(&list[0]));
    let text = LIST_OF_LISTS.replace_all(&text, stack_inner_lists);
    let text = LIST_OF_STRINGS.replace_all(&text, stack_strings);
    ENDS_OF_STACKS.replace_all(&text, "\n").into_owned()
}

fn on_one_line(text: &str) -> String {
    text.split('\n').map(str::trim).collect::<Vec<_>>().join(" ")
}

/// `rows`, one a line, between two control characters. Those become line ends wherever there is none already.
fn stack(rows: &[String]) -> String {
    format!("\x01{}\x02", rows.join("\n"))
}

fn stack_inner_lists(list: &Captures<'_>) -> String {
    static ROW: LazyLock<Regex> = LazyLock::new(|| regex(INNER_LIST));
    let rows: Vec<String> = ROW.find_iter(&list[1]).map(|row| on_one_line(row.as_str())).collect();
    stack(&rows)
}

/// The strings of a list without their quotes, unless they are words and so not rows of a board.
fn stack_strings(list: &Captures<'_>) -> String {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| regex(r#""[^"\n]{3,}"|'[^'\n]{3,}'"#));
    let rows: Vec<String> = QUOTED.find_iter(&list[1]).map(|row| row.as_str()[1..row.len() - 1].to_owned()).collect();
    if rows.iter().any(|row| has_word(row)) { list[0].to_owned() } else { stack(&rows) }
}
