//! The driver's text for C and C++. It includes the student's source, so that static functions can be called too.

use super::line::Call;
use crate::grade::build::language::{self, LanguageId};
use crate::grade::build::main_renaming_edits;
use crate::grade::check::harness::Subject;
use crate::grade::syntax::{Edit, Syntax};

/// What follows the last call.
pub const TAIL: &str = "}\n";

/// What comes before the first call.
pub fn head(subject: &Subject, calls: &[&Call]) -> String {
    let mut head = String::new();
    for (path, syntax) in subject.syntaxes() {
        if path == subject.entry || holds_a_called_function(path, &syntax, calls) {
            head += &format!("#include \"{path}\"\n");
        }
    }
    let is_cpp = subject.language.id == LanguageId::Cpp;
    if !is_cpp && ["bool", "true", "false"].into_iter().any(|name| is_used(name, calls)) {
        head += "#include <stdbool.h>\n";
    }
    head += include_str!("harness.h");
    let namespace = if is_cpp { "using namespace std;" } else { "" };
    head + &format!("static void ak_call(int ak_number) {{ {namespace}\n")
}

fn is_used(name: &str, calls: &[&Call]) -> bool {
    calls.iter().any(|call| call.uses(name))
}

/// Headers do not count, and nor do other programs.
fn holds_a_called_function(path: &str, syntax: &Syntax<'_>, calls: &[&Call]) -> bool {
    language::of(path).is_some()
        && !language::starts_a_program(path, syntax.text)
        && syntax.functions().iter().any(|function| function.class.is_none() && is_used(function.name, calls))
}

pub fn call_line(number: usize, call: &Call) -> String {
    format!("if (ak_number == {number}) {{ {} AK_SHOW({}); }}\n", call.setup, call.expression)
}

/// What must change in the student's source before the driver can call it.
pub fn opening_edits(subject: &Subject) -> Vec<Edit> {
    main_renaming_edits(&subject.entry, &subject.files.source[&subject.entry])
}
