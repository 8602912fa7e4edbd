//! Small changes that let C and C++ from another system build here. Each keeps every line in its place, so that
//! the compiler's messages still fit, and none changes what the program computes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::grade::build::language::text::{code_only, with_strings};
use crate::grade::regex;

const MICROSOFT: &str = include_str!("microsoft.h");
/// Where the header goes. No file that is handed in starts with a dot.
const MICROSOFT_PATH: &str = ".microsoft.h";
/// The headers that Visual Studio makes for a project, and which students leave behind.
const PRECOMPILED: [&str; 6] = ["stdafx.h", "pch.h", "framework.h", "targetver.h", "sdkddkver.h", "tchar.h"];
/// Windows's own headers, of which a beginner's program seldom needs more than `microsoft.h` supplies.
const OF_WINDOWS: [&str; 3] = ["conio.h", "windows.h", "process.h"];

/// Source, and what has been done to it.
#[derive(Clone, Default)]
pub struct Repaired {
    pub source: BTreeMap<String, String>,
    pub flags: Vec<String>,
    pub notes: Vec<String>,
    /// A header or a function that the build goes without. If it fails, that may be why.
    pub left_out: Option<String>,
}

/// Where the block that opens at or after `start` ends.
fn end_of_block(code: &str, start: usize) -> usize {
    let mut depth = 0;
    let closes = |&(_, byte): &(usize, u8)| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        byte == b'}' && depth == 0
    };
    code.bytes().enumerate().skip(start).find(closes).map_or(code.len(), |(at, _)| at)
}

/// `text` with a `main` that ends with 0, if its exit code was left to chance.
fn with_exit_code(text: &str) -> Option<String> {
    static MAIN: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:\b(?<void>void)\s+(?:__cdecl\s+)?)?\b(?:_t)?main\s*\([^()]*\)\s*(?<body>\{)?"));
    static RETURN: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(return)\s*;"));
    let (code, mut edits) = (code_only(text), Vec::new());
    let is_outermost = |at: usize| code[..at].matches('{').count() == code[..at].matches('}').count();
    for main in MAIN.captures_iter(&code).filter(|main| is_outermost(main.get_match().start())) {
        edits.extend(main.name("void").map(|void| (void.range(), "int ")));
        if let Some(start) = main.name("body").map(|brace| brace.start()) {
            let returns =
                RETURN.captures_iter(&code[start..end_of_block(&code, start)]).filter_map(|found| found.get(1));
            edits.extend(returns.map(|word| (start + word.start()..start + word.end(), "return 0")));
        }
    }
    let mut text = Some(text.to_owned()).filter(|_| !edits.is_empty())?;
    edits.into_iter().rev().for_each(|(range, new)| text.replace_range(range, new));
    Some(text)
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Repaired {
    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The source with what must be mended even though it builds.
    pub fn new(source: &BTreeMap<String, String>, entry: &str) -> Self {
        static WIDE: LazyLock<Regex> = LazyLock::new(|| regex(r"(%[-+ #0-9.*]*)I64([diouxX])"));
        let mut repaired = Self { source: source.clone(), ..Self::default() };
        if let Some(text) = with_exit_code(&source[entry]) {
            repaired.source.insert(entry.to_owned(), text);
            repaired.note("its main returns no value, so it is taken to return 0".to_owned());
        }
        for (path, text) in repaired.source.clone() {
            let usual = with_strings(&text, |string| WIDE.replace_all(string, "${1}ll$2").into_owned());
            if usual != text {
                repaired.source.insert(path, usual);
                repaired.note("Microsoft's %I64 was read as %ll".to_owned());
            }
        }
        repaired
    }

    /// What an `#include` of `name` should say in its place, if anything else.
    fn include(&mut self, name: &str, is_quoted: bool) -> Option<String> {
        let base = base_name(name).to_lowercase();
        let own: Vec<&String> = self.source.keys().filter(|path| base_name(path).to_lowercase() == base).collect();
        let lower = name.to_lowercase().replace('\\', "/");
        match own[..] {
            _ if is_quoted && own.iter().any(|path| format!("/{path}").ends_with(&format!("/{name}"))) => None,
            [path] if is_quoted || !crate::grade::build::language::c::is_standard(&lower) => {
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
            [] if lower != name && crate::grade::build::language::c::is_standard(&lower) => {
                self.note(format!("the include of {name} was taken for {lower}"));
                Some(format!("#include <{lower}>"))
            }
            _ => None,
        }
    }

    /// Finds headers as Windows and macOS do, whatever their letter case, and goes without those of Windows.
    fn mend_includes(&mut self) {
        static INCLUDE: LazyLock<Regex> =
            LazyLock::new(|| regex(r#"(?m)^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)[>"]"#));
        for (path, text) in self.source.clone() {
            let mend = |line: &Captures<'_>| {
                self.include(line[2].trim(), &line[1] == "\"").unwrap_or_else(|| line[0].to_owned())
            };
            let mended = INCLUDE.replace_all(&text, mend).into_owned();
            self.source.insert(path, mended);
        }
    }

    /// Supplies those of Microsoft's names that the program uses and does not define.
    fn supply_library(&mut self) {
        /// How Microsoft names the functions that are its own.
        static THEIRS: LazyLock<Regex> =
            LazyLock::new(|| regex(r"(?:^|[^.>:\w])(_[a-z]\w+|[a-z]\w+_s|strn?set|strnicmp|kbhit|utoa)\s*\("));
        static OFFERED: LazyLock<Regex> = LazyLock::new(|| regex(r"#ifdef USES_(\w+)"));
        static DEFINED: LazyLock<Regex> =
            LazyLock::new(|| regex(r"\b(\w+)\s*\([^(){};]*\)\s*\{|#\s*define\s+(\w+)|\btypedef\b[^;]*\b(\w+)\s*;"));
        let code: String = self.source.values().map(|text| code_only(text) + "\n").collect();
        let used: BTreeSet<&str> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let defined: BTreeSet<&str> = DEFINED
            .captures_iter(&code)
            .filter_map(|found| found.iter().skip(1).flatten().next())
            .map(|name| name.as_str())
            .collect();
        // C++ has its own `min` and `max`, and in C they are as often the names of variables.
        let is_c = self.source.keys().any(|path| path.to_lowercase().ends_with(".c"));
        let is_called = |name: &str| is_c && code.split_whitespace().collect::<String>().contains(&format!("{name}("));
        let is_used = |name: &str| used.contains(name) && (!["min", "max"].contains(&name) || is_called(name));
        // `_tmain` is the one name that a program defines and still needs.
        let is_wanted = |name: &&str| is_used(name) && (!defined.contains(name) || *name == "_tmain");
        let names: Vec<&str> = OFFERED
            .captures_iter(MICROSOFT)
            .filter_map(|found| Some(found.get(1)?.as_str()))
            .filter(is_wanted)
            .collect();
        let mut called = THEIRS.captures_iter(&code).filter_map(|call| Some(call.get(1)?.as_str()));
        let lacking = called.find(|name| !names.contains(name) && !defined.contains(name));
        self.left_out = self.left_out.take().or(lacking.map(|name| format!("Microsoft's {name}")));
        if !names.is_empty() {
            self.flags.extend(names.iter().map(|name| format!("-DUSES_{name}")));
            self.flags.extend(["-include", MICROSOFT_PATH].map(str::to_owned));
            self.source.insert(MICROSOFT_PATH.to_owned(), MICROSOFT.to_owned());
            self.note(format!("{} from Microsoft's C library had to be supplied", names.join(", ")));
        }
    }

    /// The source with all that may be mended if it does not build.
    pub fn for_another_system(&self) -> Self {
        let mut repaired = self.clone();
        repaired.mend_includes();
        repaired.supply_library();
        repaired
    }
}
