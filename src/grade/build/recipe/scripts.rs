//! Python, JavaScript and Racket. To build a script is to check its syntax.

use std::sync::LazyLock;

use regex::Regex;

use super::plan::{Attempt, ByHand, Recipe, RecipeInput};
use crate::grade::build::language::parts_of;
use crate::grade::model::shell::Shell;
use crate::grade::regex;
use crate::grade::syntax::{Edit, apply};

struct Script<'a> {
    /// What most systems call the interpreter.
    usual_name: &'a str,
    run_flags: &'a str,
    checks: Vec<Attempt>,
    edits: Vec<Edit>,
}

impl Script<'_> {
    fn recipe(self, input: &RecipeInput<'_>) -> Recipe {
        let path = input.home.join(input.entry).to_string_lossy().into_owned();
        let run_by_hand = format!("{} {}", input.tool_by_hand(self.usual_name), Shell::HERE.word(input.entry));
        Recipe {
            source: apply(input.files, &self.edits).source,
            attempts: self.checks,
            doubt: None,
            run: input.tool_words(self.run_flags, [path]),
            by_hand: ByHand { build: None, run: run_by_hand },
        }
    }
}

pub fn python(input: &RecipeInput<'_>) -> Recipe {
    let parts = parts_of(input.files, input.language, input.entry);
    let mut checks = vec![python_check(input, &parts)];
    if parts.len() > 1 {
        checks.push(Attempt { is_partial: true, is_reported: true, ..python_check(input, &[input.entry]) });
    }
    let mut edits = Vec::new();
    for (path, text) in input.files.source.iter().filter(|(path, _)| input.language.owns(path)) {
        edits.extend(declare_utf8(path, text));
        if input.is_python_2() && !text.is_ascii() {
            // Python 2 takes source for ASCII unless it is told.
            edits.push(Edit::insert(path, 0, "\u{FEFF}"));
        }
    }
    Script { usual_name: "python3", run_flags: "", checks, edits }.recipe(input)
}

fn python_check(input: &RecipeInput<'_>, paths: &[&str]) -> Attempt {
    const CHECK: &str = "import sys; sys.tracebacklimit = 0; [compile(open(name, 'rb').read(), name[2:], 'exec') for name in sys.argv[1:]]";
    let flags = if input.is_python_2() { "-E -S -c" } else { "-I -S -c" };
    let mut arguments = vec![CHECK.to_owned()];
    arguments.extend(paths.iter().map(|path| format!("./{path}")));
    Attempt::of(input.tool_words(flags, arguments))
}

/// The source is UTF-8 by now, so that replaces any other encoding that its first two lines declare.
fn declare_utf8(path: &str, text: &str) -> Vec<Edit> {
    static CODING: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*#.*?coding[:=][ \t]*([-\w.]+)"));
    let mut edits = Vec::new();
    let mut line_start = 0;
    for line in text.split_inclusive('\n').take(2) {
        if line.contains("coding")
            && let Some(name) = CODING.captures(line).and_then(|found| found.get(1))
        {
            edits.push(Edit::replace(path, line_start + name.start()..line_start + name.end(), "utf-8"));
        }
        line_start += line.len();
    }
    edits
}

pub fn javascript(input: &RecipeInput<'_>) -> Recipe {
    static MODULE: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?m)^\s*(?:import\s+[\w{*'"]|export\s)"#));
    let mut edits = Vec::new();
    if input.project_file("package.json").is_none() {
        let kind = if MODULE.is_match(input.entry_text()) { "module" } else { "commonjs" };
        edits.push(Edit::write("package.json", format!("{{\"type\": \"{kind}\"}}\n")));
    }
    let heap = format!("--max-old-space-size={}", input.memory >> 20);
    let checks = vec![Attempt::of(input.tool_words("--check", [input.relative_entry()]))];
    Script { usual_name: "node", run_flags: &heap, checks, edits }.recipe(input)
}

pub fn racket(input: &RecipeInput<'_>) -> Recipe {
    const COMPILE: &str = "(managed-compile-zo (path->complete-path (vector-ref (current-command-line-arguments) 0)))";
    let arguments = [COMPILE.to_owned(), "--".to_owned(), input.relative_entry()];
    let checks = vec![Attempt::of(input.tool_words("-l racket/base -l compiler/cm -e", arguments))];
    Script { usual_name: "racket", run_flags: "-u", checks, edits: Vec::new() }.recipe(input)
}
