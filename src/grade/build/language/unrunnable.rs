//! Programs that may work for their authors, but cannot be put through cases here. A person must look at them.

use std::sync::LazyLock;

use regex::Regex;

use super::imports::parts_of;
use super::samples::reads_input;
use super::table::{Language, LanguageId};
use crate::grade::model::problem::Problem;
use crate::grade::regex;
use crate::grade::syntax::Files;

const DIALOG: &str = "it uses a dialog box or a window, and there is no screen here";
const NO_CONSOLE: &str = "it reads straight from the console, and on Windows the grader cannot type there";

/// Whether the source asks its questions in a box on the screen.
fn asks_in_a_box(language: &Language, text: &str) -> bool {
    static PYTHON: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"\b(?:ask(?:integer|string|float)|textinput|numinput|enterbox|integerbox|popup_get_text|Entry)\s*\(")
    });
    static JAVA: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(?:show(?:Input|Option)Dialog|new\s+JTextField)\s*\("));
    static BROWSER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:^|[^.\w]|window\.)prompt\s*\(|\bdocument\s*\.\s*(?:getElement|querySelector)"));
    static OWN_PROMPT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"function\s+prompt\b|\bprompt\s*=|\brequire\b|\bimport\b"));
    match language.id {
        LanguageId::Python => {
            const TOOLKITS: [&str; 5] = ["tkinter", "Tkinter", "turtle", "gui", "GUI"];
            TOOLKITS.iter().any(|name| text.contains(name) && language.code_only(text).contains(name))
                && is_in_code(language, text, &PYTHON)
        }
        LanguageId::Java => is_in_code(language, text, &JAVA),
        LanguageId::JavaScript => is_in_code(language, text, &BROWSER) && !is_in_code(language, text, &OWN_PROMPT),
        _ => false,
    }
}

/// The text is searched before the code, since that spares most programs a parse.
fn is_in_code(language: &Language, text: &str, pattern: &Regex) -> bool {
    pattern.is_match(text) && pattern.is_match(&language.code_only(text))
}

/// Refuses what is plain from the source.
pub fn before_building(files: &Files, language: &Language, entry: &str) -> Result<(), Problem> {
    const DOCUMENT_STARTS: [&str; 3] = ["{\\rtf", "PK\x03\x04", "%PDF"];
    let text = &files.source[entry];
    if DOCUMENT_STARTS.iter().any(|start| text.starts_with(start)) {
        return Err(Problem::Review(format!("{entry} was saved as a document, not as plain text")));
    }
    let start = text.trim_start().chars().take(20).collect::<String>().to_lowercase();
    if ["<!doctype html", "<html", "<?xml"].iter().any(|tag| start.starts_with(tag)) {
        return Err(Problem::Review(format!("{entry} was saved as a web page, not as plain text")));
    }
    if language.id == LanguageId::Java && !language.has_main(text) && text.contains("class") {
        let cause = format!("{entry} has no main method, so it cannot be started; BlueJ and the like need none");
        return Err(Problem::Review(cause));
    }
    let texts: Vec<&String> = parts_of(files, language, entry).into_iter().map(|path| &files.source[path]).collect();
    if texts.iter().any(|text| asks_in_a_box(language, text)) && !texts.iter().any(|text| reads_input(language, text)) {
        return Err(Problem::Review(DIALOG.to_owned()));
    }
    // Elsewhere this library is missing, and the program goes to review for that.
    if cfg!(windows) && texts.iter().any(|text| language.code_only(text).contains("msvcrt")) {
        return Err(Problem::Review(NO_CONSOLE.to_owned()));
    }
    Ok(())
}

/// The cause, if what a run wrote on stderr shows that it wanted a screen, or Windows.
pub fn after_crashing(stderr: &str) -> Option<Problem> {
    static SCREEN: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"java\.awt\.HeadlessException|UnsatisfiedLinkError.*libawt|TclError: (?:no display|couldn't connect)|ImportError: .*(?:libtk|_tkinter)|ReferenceError: (?:prompt|alert|confirm|document|window) is not defined",
        )
    });
    static WINDOWS: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"(?:Cannot run program "|No such file or directory: ')(?i:powershell|[^"'\n]*\.exe)["']|has no attribute '(?:windll|WinDLL|startfile)'|cannot import name 'windll'|cmd: only Windows can run"#,
        )
    });
    if SCREEN.is_match(stderr) {
        Some(Problem::Review(DIALOG.to_owned()))
    } else if WINDOWS.is_match(stderr) {
        Some(Problem::Review("it uses something that only Windows has".to_owned()))
    } else if cfg!(windows) && stderr.contains("NullPointerException") && stderr.contains("java.io.Console") {
        Some(Problem::Review(NO_CONSOLE.to_owned()))
    } else {
        None
    }
}
