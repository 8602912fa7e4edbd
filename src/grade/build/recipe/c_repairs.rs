//! Small changes that let C and C++ from another system build here. Each keeps every line in its place, so that
//! the compiler's messages still fit, and none changes what the program computes.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::grade::build::language::{self, is_standard_header};
use crate::grade::regex;
use crate::grade::syntax::{Edit, Files, Grammar, apply, code_only, string_ranges};

const MICROSOFT: &str = include_str!("microsoft.h");
/// Where the header goes. No file that is handed in starts with a dot.
const MICROSOFT_PATH: &str = ".microsoft.h";
/// The headers that Visual Studio makes for a project, and which students leave behind.
const PRECOMPILED: [&str; 6] = ["stdafx.h", "pch.h", "framework.h", "targetver.h", "sdkddkver.h", "tchar.h"];
/// Windows's own headers, of which a beginner's program seldom needs more than `microsoft.h` supplies.
const OF_WINDOWS: [&str; 3] = ["conio.h", "windows.h", "process.h"];

/// Source, and what has been done to it.
#[derive(Clone)]
pub struct Repaired {
    pub files: Files,
    pub flags: Vec<String>,
    pub notes: Vec<String>,
    /// A header or a function that the build goes without. If it fails, that may be why.
    pub left_out: Option<String>,
    grammar: Grammar,
}

impl Repaired {
    /// The source with what must be mended even though it builds.
    pub fn new(files: &Files, entry: &str) -> Self {
        let grammar = language::of(entry).and_then(|language| language.grammar).unwrap_or(Grammar::C);
        let mut repaired = Self { files: files.clone(), flags: Vec::new(), notes: Vec::new(), left_out: None, grammar };
        let edits = exit_code_edits(entry, &code_only(grammar, &files.source[entry]));
        repaired.mend(&edits, "its main returns no value, so it is taken to return 0");
        let edits = wide_format_edits(grammar, &repaired.files);
        repaired.mend(&edits, "Microsoft's %I64 was read as %ll");
        if cfg!(windows) {
            repaired.skip_pauses_for_a_key();
        }
        repaired
    }

    /// The source with all that may be mended if it does not build.
    pub fn for_another_system(&self) -> Self {
        let mut repaired = self.clone();
        repaired.mend_includes();
        repaired.supply_microsofts_library();
        repaired
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn mend(&mut self, edits: &[Edit], note: &str) {
        if !edits.is_empty() {
            self.files = apply(&self.files, edits);
            self.note(note.to_owned());
        }
    }

    /// Finds headers as Windows and macOS do, whatever their letter case, and goes without those of Windows.
    fn mend_includes(&mut self) {
        static INCLUDE: LazyLock<Regex> =
            LazyLock::new(|| regex(r#"(?m)^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)[>"]"#));
        let files = self.files.clone();
        let mut edits = Vec::new();
        for (path, text) in &files.source {
            for include in INCLUDE.captures_iter(text) {
                let is_quoted = &include[1] == "\"";
                if let Some(line) = self.mended_include(include[2].trim(), is_quoted) {
                    edits.push(Edit::replace(path, include.get_match().range(), line));
                }
            }
        }
        self.files = apply(&files, &edits);
    }

    /// What an `#include` of `name` should say in its place, if anything else.
    fn mended_include(&mut self, name: &str, is_quoted: bool) -> Option<String> {
        let base = base_name(name).to_lowercase();
        let lower = name.to_lowercase().replace('\\', "/");
        let namesakes: Vec<&String> =
            self.files.source.keys().filter(|path| base_name(path).to_lowercase() == base).collect();
        if is_quoted && namesakes.iter().any(|path| format!("/{path}").ends_with(&format!("/{name}"))) {
            return None;
        }
        match namesakes[..] {
            [path] if is_quoted || !is_standard_header(&lower) => {
                let found = base_name(path).to_owned();
                if found != name || !is_quoted {
                    self.note(format!("the include of {name} was taken for the file {found}"));
                }
                Some(format!("#include \"{found}\""))
            }
            [] if PRECOMPILED.contains(&base.as_str()) || OF_WINDOWS.contains(&base.as_str()) => {
                self.note(format!("it was built without {name}"));
                self.left_out.get_or_insert_with(|| name.to_owned());
                // Visual Studio's own stdafx.h includes this.
                Some("#include <stdio.h>".to_owned())
            }
            [] if lower != name && is_standard_header(&lower) => {
                self.note(format!("the include of {name} was taken for {lower}"));
                Some(format!("#include <{lower}>"))
            }
            _ => None,
        }
    }

    /// On Windows these functions build, and would then wait for ever at a console that nobody sees.
    fn skip_pauses_for_a_key(&mut self) {
        static CONIO: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?i)[<"]conio\.h[>"]"#));
        let code = self.code();
        let mut used = self.names_to_supply(&code, &defined_names(&code));
        used.retain(|name| name.contains("getch"));
        if used.is_empty() {
            return;
        }
        let mut edits = Vec::new();
        for (path, text) in &self.files.source {
            edits.extend(CONIO.find_iter(text).map(|name| Edit::replace(path, name.range(), "<stdio.h>")));
        }
        self.mend(&edits, "it was built without conio.h");
        self.left_out = Some("conio.h".to_owned());
        self.supply(&used);
    }

    /// All of the source, without its comments and quoted text.
    fn code(&self) -> String {
        let own = self.files.source.iter().filter(|(path, _)| *path != MICROSOFT_PATH);
        own.map(|(_, text)| code_only(self.grammar, text) + "\n").collect()
    }

    /// Supplies those of Microsoft's names that the program uses and does not define.
    fn supply_microsofts_library(&mut self) {
        /// How Microsoft names the functions that are its own.
        static MICROSOFT_CALL: LazyLock<Regex> =
            LazyLock::new(|| regex(r"(?:^|[^.>:\w])(_[a-z]\w+|[a-z]\w+_s|strn?set|strnicmp|kbhit|utoa)\s*\("));
        let code = self.code();
        let defined = defined_names(&code);
        let supplied = self.names_to_supply(&code, &defined);
        let lacking = captured(&MICROSOFT_CALL, &code).find(|name| !supplied.contains(name) && !defined.contains(name));
        if let Some(name) = lacking {
            self.left_out.get_or_insert_with(|| format!("Microsoft's {name}"));
        }
        if !supplied.is_empty() {
            self.supply(&supplied);
        }
    }

    fn supply(&mut self, supplied: &[&str]) {
        self.flags.extend(supplied.iter().map(|name| format!("-DUSES_{name}")));
        self.flags.extend(["-include", MICROSOFT_PATH].map(str::to_owned));
        let note = format!("{} from Microsoft's C library had to be supplied", supplied.join(", "));
        self.mend(&[Edit::write(MICROSOFT_PATH, MICROSOFT)], &note);
    }

    fn names_to_supply(&self, code: &str, defined: &BTreeSet<&str>) -> Vec<&'static str> {
        static OFFERED: LazyLock<Regex> = LazyLock::new(|| regex(r"#ifdef USES_(\w+)"));
        let words: BTreeSet<&str> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let is_c = self.files.source.keys().any(|path| path.to_lowercase().ends_with(".c"));
        let mut needed = Vec::new();
        for name in captured(&OFFERED, MICROSOFT).filter(|name| words.contains(name)) {
            let is_needed = match name {
                // This is the one name that a program defines and still needs.
                "_tmain" => true,
                _ if defined.contains(name) => false,
                // C++ has its own, and in C they are as often the names of variables.
                "min" | "max" => is_c && code.split_whitespace().collect::<String>().contains(&format!("{name}(")),
                _ => true,
            };
            if is_needed {
                needed.push(name);
            }
        }
        needed
    }
}

/// For each match of `pattern`, the first group that took part.
fn captured<'t>(pattern: &Regex, text: &'t str) -> impl Iterator<Item = &'t str> {
    pattern.captures_iter(text).filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
}

/// The functions, macros and types that `code` defines.
fn defined_names(code: &str) -> BTreeSet<&str> {
    static DEFINITION: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b(\w+)\s*\([^(){};]*\)\s*\{|#\s*define\s+(\w+)|\btypedef\b[^;]*\b(\w+)\s*;"));
    captured(&DEFINITION, code).collect()
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Makes the `main` in `code` end with 0, if its exit code was left to chance.
fn exit_code_edits(path: &str, code: &str) -> Vec<Edit> {
    static MAIN: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:\b(?<void>void)\s+(?:__cdecl\s+)?)?\b(?:_t)?main\s*\([^()]*\)\s*(?<body>\{)?"));
    static BARE_RETURN: LazyLock<Regex> = LazyLock::new(|| regex(r"\breturn\s*;"));
    let mut edits = Vec::new();
    for main in MAIN.captures_iter(code) {
        let before = &code[..main.get_match().start()];
        let is_outermost = before.matches('{').count() == before.matches('}').count();
        if !is_outermost {
            continue;
        }
        if let Some(void) = main.name("void") {
            edits.push(Edit::replace(path, void.range(), "int "));
        }
        if let Some(brace) = main.name("body") {
            for bare_return in BARE_RETURN.find_iter(block_at(code, brace.start())) {
                edits.push(Edit::insert(path, brace.start() + bare_return.start() + "return".len(), " 0"));
            }
        }
    }
    edits
}

/// The block whose brace opens at `start`.
fn block_at(code: &str, start: usize) -> &str {
    let rest = &code[start..];
    let mut depth = 0;
    for (at, byte) in rest.bytes().enumerate() {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 1 => return &rest[..at],
            b'}' => depth -= 1,
            _ => {}
        }
    }
    rest
}

/// Turns Microsoft's `%I64d` and its like into `%lld`.
fn wide_format_edits(grammar: Grammar, files: &Files) -> Vec<Edit> {
    static WIDE: LazyLock<Regex> = LazyLock::new(|| regex(r"%[-+ #0-9.*]*(I64)[diouxX]"));
    let mut edits = Vec::new();
    for (path, text) in files.source.iter().filter(|(_, text)| text.contains("I64")) {
        for string in string_ranges(grammar, text) {
            for size in WIDE.captures_iter(&text[string.clone()]).filter_map(|format| format.get(1)) {
                edits.push(Edit::replace(path, string.start + size.start()..string.start + size.end(), "ll"));
            }
        }
    }
    edits
}
