//! Knows the sample program with which an IDE starts a project, and which students hand in beside their own.

use std::sync::LazyLock;

use regex::Regex;

use super::table::Language;
use crate::grade::regex;

/// The longest sample of the usual IDEs has a dozen lines of code.
const MOST_LINES: usize = 16;

/// Whether the source reads its input, in any of the languages.
pub fn reads_input(language: &Language, text: &str) -> bool {
    static READS: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\b(?:(?:raw_)?input\s*\(|fileinput|open\s*\(\s*0|readFileSync|stdin|System\s*\.\s*(?:in|console)|readln|w?scanf(?:_s)?|getchar|gets(?:_s)?|w?cin|get_(?:int|string)|readline|read-line|getLine|getContents|readLn|interact)\b|\binput\s*\(|\(read\)",
        )
    });
    READS.is_match(&language.code_only(text))
}

/// What a short program that reads nothing does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trivial {
    /// It says hello, as every IDE's sample does.
    Greets,
    /// It has no loop, so it can do little but print the same thing each time.
    RunsOnce,
}

/// In what way the source is trivial, if it is.
pub fn triviality(language: &Language, text: &str) -> Option<Trivial> {
    static GREETING: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?i)["'`]\s*(?:hello|hi)\b"#));
    static LOOP: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(?:for|while|loop)\b"));
    let code = language.code_only(text);
    if code.lines().filter(|line| !line.trim().is_empty()).count() > MOST_LINES || reads_input(language, text) {
        None
    } else if GREETING.is_match(text) {
        Some(Trivial::Greets)
    } else if LOOP.is_match(&code) {
        None
    } else {
        Some(Trivial::RunsOnce)
    }
}
