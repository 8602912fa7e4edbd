//! How each language but Java, C and C++ is built and run. Compilers get their own default level of optimisation, which
//! is the one that a beginner tested with.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::sync::LazyLock;

use regex::Regex;

use super::entry::parts_of;
use super::{Attempt, PROGRAM, Recipe, Setting, of};
use crate::grade::build::shell::Shell;
use crate::grade::regex;

impl Setting<'_> {
    /// The tool, `flags` split at spaces, then `rest` as they are.
    pub fn call(&self, flags: &str, rest: impl IntoIterator<Item = String>) -> Vec<OsString> {
        let flags = flags.split_whitespace().map(OsString::from);
        [self.toolchain.tool.clone().into()]
            .into_iter()
            .chain(flags)
            .chain(rest.into_iter().map(OsString::from))
            .collect()
    }

    /// The entry, spelt so that it cannot be taken for a flag.
    pub fn relative(&self) -> String {
        format!("./{}", self.entry)
    }

    fn absolute(&self) -> String {
        self.home.join(self.entry).to_string_lossy().into_owned()
    }

    fn text(&self) -> &str {
        &self.files.source[self.entry]
    }

    /// How a student would call the tool that most systems know as `usual`.
    pub fn tool_by_hand(&self, usual: &str) -> String {
        match self.toolchain.tool.file_stem() {
            _ if !self.is_usual => Shell::HERE.program(&self.toolchain.tool.to_string_lossy()),
            Some(own) if cfg!(windows) => own.to_string_lossy().into_owned(),
            _ => usual.to_owned(),
        }
    }

    fn script(&self, tool: &str, check: Vec<OsString>, flags: &str) -> Recipe {
        let by_hand = (None, format!("{} {}", self.tool_by_hand(tool), Shell::HERE.word(self.entry)));
        Recipe {
            source: self.files.source.clone(),
            attempts: vec![check.into()],
            doubt: None,
            run: self.call(flags, [self.absolute()]),
            by_hand,
        }
    }

    /// `command`, with the entry and `others` in place of `FILES`.
    pub fn by_hand(&self, command: &str, others: &[String]) -> String {
        let files = [self.entry].into_iter().chain(others.iter().map(String::as_str));
        let command = command.replace("-o program", &format!("-o program{}", std::env::consts::EXE_SUFFIX));
        command.replace("FILES", &files.map(|path| Shell::HERE.word(path)).collect::<Vec<_>>().join(" "))
    }

    pub fn compiled(&self, attempts: Vec<Attempt>) -> Recipe {
        let (run, by_hand) = (vec![self.home.join(PROGRAM).into()], (None, "./program".to_owned()));
        Recipe { source: self.files.source.clone(), attempts, doubt: None, run, by_hand }
    }

    /// Every folder that holds a file, after `flag`.
    pub fn folders(&self, flag: &str) -> BTreeSet<String> {
        self.files
            .source
            .keys()
            .map(|path| format!("{flag}./{}", path.rsplit_once('/').map_or("", |(folder, _)| folder)))
            .collect()
    }

    /// The project file called `name` that is nearest above the entry.
    fn project_file(&self, name: &str) -> Option<&String> {
        let folders = self.entry.rmatch_indices('/').map(|(at, _)| &self.entry[..=at]).chain([""]);
        folders.into_iter().find_map(|folder| self.files.source.get(&format!("{folder}{name}")))
    }
}

/// Python source that declares UTF-8, which it is by now, in place of any other encoding.
fn declaring_utf8(text: &str) -> String {
    static CODING: LazyLock<Regex> = LazyLock::new(|| regex(r"^(\s*#.*?coding[:=][ \t]*)[-\w.]+"));
    let line = |(at, line): (usize, &str)| {
        if at < 2 { CODING.replace(line, "${1}utf-8").into_owned() } else { line.to_owned() }
    };
    text.split_inclusive('\n').enumerate().map(line).collect()
}

pub fn python(setting: &Setting<'_>) -> Recipe {
    const CHECK: &str = "import sys; sys.tracebacklimit = 0; [compile(open(name, 'rb').read(), name[2:], 'exec') for name in sys.argv[1:]]";
    let is_old = setting.toolchain.number().is_some_and(|(major, _)| major == 2);
    let parts = of(setting.entry).map_or(vec![setting.entry], |python| parts_of(setting.files, python, setting.entry));
    let check = |parts: &[&str]| {
        let arguments = [CHECK.to_owned()].into_iter().chain(parts.iter().map(|path| format!("./{path}")));
        setting.call(if is_old { "-E -S -c" } else { "-I -S -c" }, arguments)
    };
    let mut recipe = setting.script("python3", check(&parts), "");
    if parts.len() > 1 {
        recipe.attempts.push(Attempt { is_partial: true, is_reported: true, ..check(&parts[..1]).into() });
    }
    for (_, text) in recipe.source.iter_mut().filter(|(path, _)| of(path).is_some_and(|own| own.name == "python")) {
        *text = declaring_utf8(text);
        // Python 2 takes source for ASCII unless it is told.
        if is_old && !text.is_ascii() {
            text.insert(0, '\u{FEFF}');
        }
    }
    recipe
}

pub fn javascript(setting: &Setting<'_>) -> Recipe {
    static MODULE: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?m)^\s*(?:import\s+[\w{*'"]|export\s)"#));
    let heap = format!("--max-old-space-size={}", setting.memory >> 20);
    let mut recipe = setting.script("node", setting.call("--check", [setting.relative()]), &heap);
    let kind = if MODULE.is_match(setting.text()) { "module" } else { "commonjs" };
    if setting.project_file("package.json").is_none() {
        recipe.source.insert("package.json".to_owned(), format!("{{\"type\": \"{kind}\"}}\n"));
    }
    recipe
}

pub fn racket(setting: &Setting<'_>) -> Recipe {
    let make = "(managed-compile-zo (path->complete-path (vector-ref (current-command-line-arguments) 0)))";
    setting.script(
        "racket",
        setting.call("-l racket/base -l compiler/cm -e", [make.to_owned(), "--".to_owned(), setting.relative()]),
        "-u",
    )
}

pub fn rust(setting: &Setting<'_>) -> Recipe {
    let manifest = setting.project_file("Cargo.toml").and_then(|text| text.parse::<toml::Table>().ok());
    let stated = manifest.as_ref().and_then(|manifest| manifest.get("package")?.get("edition")?.as_str());
    let known = ["2015", "2018", "2021", "2024"].into_iter().find(|edition| Some(*edition) == stated);
    let attempt = |(at, edition): (usize, &str)| {
        let flags = format!(
            "--edition {edition} --crate-name main --cap-lints allow -C strip=debuginfo -C codegen-units=1 {} -o {PROGRAM}",
            setting.speed.trim_end_matches('2')
        );
        Attempt {
            notes: Vec::from_iter((at > 0).then(|| format!("it builds only in the {edition} edition"))),
            by_hand: Some(
                setting.by_hand(&format!("rustc --edition {edition} --crate-name main FILES -o program"), &[]),
            ),
            ..setting.call(&flags, [setting.relative()]).into()
        }
    };
    // Cargo starts a project in the newest edition, and `rustc` alone uses the oldest.
    let editions = known.map_or(vec!["2021", "2024", "2015"], |edition| vec![edition]);
    setting.compiled(editions.into_iter().enumerate().map(attempt).collect())
}

pub fn haskell(setting: &Setting<'_>) -> Recipe {
    static MODULE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^(?:> )?module\s+([A-Z][\w.']*)"));
    let module = MODULE.captures(setting.text()).map_or("Main".to_owned(), |found| found[1].to_owned());
    let flags = format!(
        "--make -v0 -w -package-env - -outputdir .objects -main-is {module}.main {} -o {PROGRAM}",
        setting.speed
    );
    let by_hand = format!("ghc -v0 -main-is {} FILES -o program", Shell::HERE.word(&format!("{module}.main")));
    let words = setting.call(&flags, setting.folders("-i").into_iter().chain([setting.relative()]));
    setting.compiled(vec![Attempt { by_hand: Some(setting.by_hand(&by_hand, &[])), ..words.into() }])
}
