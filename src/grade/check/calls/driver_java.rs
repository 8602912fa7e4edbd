//! The driver's text for Java. Each call is a class of its own.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::line::Call;
use super::scanning::names;
use crate::grade::build::language::package_of;
use crate::grade::check::harness::Subject;
use crate::grade::regex;
use crate::grade::syntax::Edit;

/// For each of the student's methods, what goes before its bare name to call it.
pub type Receivers = BTreeMap<String, String>;

/// What comes before the first call.
pub fn head(subject: &Subject) -> String {
    let package = match package_of(&subject.files.source[&subject.entry]) {
        Some(name) => format!("package {name};"),
        None => String::new(),
    };
    format!("{package} import java.util.*;\n{}", include_str!("AnswerkeyCalls.java"))
}

/// Of methods with one name, the entry's is the one that is called.
pub fn receivers(subject: &Subject) -> Receivers {
    let mut files = subject.syntaxes();
    files.sort_by_key(|(path, _)| *path == subject.entry);
    let mut receivers = Receivers::new();
    for (_, syntax) in &files {
        for method in syntax.functions().iter().filter(|function| function.node.kind() == "method_declaration") {
            let Some(class) = method.class else { continue };
            let receiver = if syntax.is_static(method) { format!("{class}.") } else { format!("new {class}().") };
            receivers.insert(method.name.to_owned(), receiver);
        }
    }
    receivers
}

pub fn call_line(number: usize, call: &Call, is_void: bool, receivers: &Receivers) -> String {
    let Call { setup, expression, .. } = call;
    let body =
        if is_void { format!("{setup} {expression}; return null") } else { format!("{setup} return {expression}") };
    let body = with_receivers(&body, receivers);
    format!("class AnswerkeyCalls{number} {{ static Object call() throws Throwable {{ {body}; }} }}\n")
}

/// `code` with a receiver before each method that is called by its bare name.
fn with_receivers(code: &str, receivers: &Receivers) -> String {
    let mut qualified = code.to_owned();
    for (at, name) in names(code).into_iter().rev() {
        let has_receiver = code[..at].trim_end().ends_with(['.', ':']);
        let is_called = code[at + name.len()..].trim_start().starts_with('(');
        if is_called
            && !has_receiver
            && let Some(receiver) = receivers.get(name)
        {
            qualified.insert_str(at, receiver);
        }
    }
    qualified
}

/// Lets the driver call the student's private static methods.
pub fn opening_edits(subject: &Subject) -> Vec<Edit> {
    static PRIVATE_STATIC: LazyLock<Regex> = LazyLock::new(|| regex(r"\bprivate\s+static\b"));
    let mut edits = Vec::new();
    for (path, text) in subject.files.source.iter().filter(|(path, _)| subject.language.owns(path)) {
        for modifiers in PRIVATE_STATIC.find_iter(&subject.language.code_only(text)) {
            edits.push(Edit::replace(path, modifiers.start()..modifiers.start() + "private".len(), ""));
        }
    }
    edits
}
