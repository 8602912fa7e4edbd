//! Programs that may work for their authors, but cannot be put through cases here. A person must look at them.

use std::sync::LazyLock;

use regex::Regex;

use super::Language;
use super::entry::{has_main, parts_of};
use super::samples::reads_input;
use super::text::code_of;
use crate::grade::intake::Files;
use crate::grade::model::problem::Problem;
use crate::grade::regex;

const DIALOG: &str = "it uses a dialog box or a window, and there is no screen here";

/// Whether the source asks its questions in a box on the screen.
fn asks_in_a_box(language: &Language, code: &str) -> bool {
    static PYTHON: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"\b(?:ask(?:integer|string|float)|textinput|numinput|enterbox|integerbox|popup_get_text|Entry)\s*\(")
    });
    static JAVA: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(?:show(?:Input|Option)Dialog|new\s+JTextField)\s*\("));
    static BROWSER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:^|[^.\w]|window\.)prompt\s*\(|\bdocument\s*\.\s*(?:getElement|querySelector)"));
    static OWN_PROMPT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"function\s+prompt\b|\bprompt\s*=|\brequire\b|\bimport\b"));
    match language.name {
        "python" => {
            PYTHON.is_match(code)
                && ["tkinter", "Tkinter", "turtle", "gui", "GUI"].iter().any(|name| code.contains(name))
        }
        "java" => JAVA.is_match(code),
        "javascript" => BROWSER.is_match(code) && !OWN_PROMPT.is_match(code),
        _ => false,
    }
}

/// Refuses what is plain from the source.
pub fn before_building(files: &Files, language: &Language, entry: &str) -> Result<(), Problem> {
    let (text, parts) = (&files.source[entry], parts_of(files, language, entry));
    let any = |test: &dyn Fn(&str) -> bool| parts.iter().any(|path| test(&files.source[*path]));
    let cause = if text.starts_with("{\\rtf") || text.starts_with("PK\x03\x04") || text.starts_with("%PDF") {
        format!("{entry} was saved as a document, not as plain text")
    } else if language.name == "java" && !has_main(language, text) && text.contains("class") {
        format!("{entry} has no main method, so it cannot be started; BlueJ and the like need none")
    } else if any(&|text| asks_in_a_box(language, &code_of(language, text)))
        && !any(&|text| reads_input(language, text))
    {
        DIALOG.to_owned()
    } else {
        return Ok(());
    };
    Err(Problem::Review(cause))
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
    let causes = [(&SCREEN, DIALOG), (&WINDOWS, "it uses something that only Windows has")];
    causes.iter().find(|(signs, _)| signs.is_match(stderr)).map(|(_, cause)| Problem::Review((*cause).to_owned()))
}
