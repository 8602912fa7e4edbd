//! Finds a language's tools. A name on PATH is often a shim of pyenv, rustup or the like, which would not work
//! in the sandbox's clean environment, so each tool is asked where it really lives.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use super::language::versions::Version;
use super::language::{LANGUAGES, Language, LanguageId};

/// The parts of an installation that a tool needs. The rest of its folder could be someone's home.
const PARTS: [&str; 12] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "share",
    "conf",
    "collects",
    "etc/racket",
    "jre",
    "pyvenv.cfg",
    "x86_64-conda-linux-gnu",
];

/// A language's tools on this machine.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The real compiler or interpreter.
    pub tool: PathBuf,
    /// What it says of its version.
    pub version: String,
    /// What it must be able to read.
    pub read: Vec<PathBuf>,
    /// The name by which it was found on PATH, if it was.
    pub name_on_path: Option<String>,
}

/// The first executable file called `name` on PATH.
pub fn on_path(name: &str) -> Option<PathBuf> {
    all_on_path(name).next()
}

/// Every one. On Windows, each ending in `PATHEXT` is tried.
fn all_on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    which::which_all(name.to_owned()).into_iter().flatten().filter_map(|path| std::path::absolute(path).ok())
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}

/// The parts of the installation that holds `tool` in its `bin` folder, and the tool itself.
pub fn installation(tool: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for place in [tool.to_owned()].into_iter().chain(dunce::canonicalize(tool)) {
        if let Some(bin) = place.parent()
            && bin.ends_with("bin")
        {
            paths.extend(PARTS.map(|part| bin.with_file_name(part)));
        }
    }
    paths.push(tool.to_owned());
    paths
}

/// Runs a trusted tool in the user's own environment, away from any submission's settings files.
pub fn ask(tool: &Path, arguments: &[&str]) -> Result<String, String> {
    let root = tool.ancestors().last().unwrap_or(tool);
    let output = Command::new(tool)
        .args(arguments)
        .current_dir(root)
        .envs(path_with_own_folder(tool))
        .stdin(Stdio::null())
        .output()
        .map_err(|error| error.to_string())?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        Ok(text)
    } else {
        Err(text.lines().next().map_or(output.status.to_string(), str::to_owned))
    }
}

/// On Windows, a compiler's parts find their libraries only if its folder is on PATH.
fn path_with_own_folder(tool: &Path) -> Option<(&'static str, OsString)> {
    let folder = tool.parent().filter(|_| cfg!(windows))?.to_owned();
    let path = std::env::var_os("PATH").unwrap_or_default();
    Some(("PATH", std::env::join_paths(std::iter::once(folder).chain(std::env::split_paths(&path))).ok()?))
}

/// The path that a line of a tool's answer names. Of the settings that Java lists, indented, only its home counts.
fn path_in(line: &str) -> Option<&Path> {
    let path = match line.trim().strip_prefix("java.home = ") {
        Some(home) => Path::new(home),
        None if line.starts_with(' ') => return None,
        None => Path::new(line.trim()),
    };
    (path.is_absolute() && path.exists()).then_some(path)
}

/// The line of a tool's answer that says its version.
fn version_in(answer: &str) -> String {
    const JAVA_REMARKS: [&str; 3] = [" ", "Picked up", "Property settings"];
    let mut lines = answer.lines().filter(|line| !line.is_empty() && !Path::new(line).is_absolute());
    let version = lines.find(|line| !JAVA_REMARKS.iter().any(|remark| line.starts_with(remark)));
    version.unwrap_or_default().trim().to_owned()
}

/// The real tool, if `path` is that or the folder that holds its `bin`.
fn tool_at(language: &Language, shim: &Path, path: &Path) -> Option<PathBuf> {
    if is_executable(path) {
        return Some(path.to_owned());
    }
    // GHC's library folder has a `bin` too, but what is in it works only through the script on PATH.
    if language.id == LanguageId::Haskell {
        return None;
    }
    Some(path.join("bin").join(shim.file_name()?)).filter(|inner| is_executable(inner))
}

/// Whether `shim` is one of the Microsoft Store's. One that does not work only offers to install the real tool.
fn is_store_alias(shim: &Path) -> bool {
    shim.parent().is_some_and(|folder| folder.ends_with("WindowsApps"))
}

/// The compiler that Apple's `shim` in `/usr/bin` starts. The shim itself needs a cache that the sandbox closes.
fn behind_apples_shim(language: &Language, shim: &Path) -> Option<PathBuf> {
    if !cfg!(target_os = "macos") || !language.is_c_or_cpp() {
        return None;
    }
    let name = shim.strip_prefix("/usr/bin").ok()?.to_str()?;
    let answer = ask("/usr/bin/xcrun".as_ref(), &["--find", name]).ok()?;
    answer.lines().find_map(path_in).map(Path::to_owned)
}

impl Toolchain {
    /// The first tool of `language`, on PATH or else `elsewhere`, that works and `is_fit`; else the first that works.
    pub fn find(
        language: &Language,
        elsewhere: impl FnOnce() -> Vec<PathBuf>,
        is_fit: impl Fn(&Self) -> bool,
    ) -> Result<Self, String> {
        let named = language.tools.iter().flat_map(|&name| all_on_path(name).map(move |shim| (Some(name), shim)));
        let unnamed = std::iter::once_with(elsewhere).flatten().map(|tool| (None, tool));
        let mut first_working = None;
        let mut failure = None;
        for (name, shim) in named.chain(unnamed) {
            match Self::at(language, &shim).map(|found| Self { name_on_path: name.map(str::to_owned), ..found }) {
                Ok(found) if is_fit(&found) => return Ok(found),
                Ok(found) => first_working = first_working.or(Some(found)),
                Err(_) if is_store_alias(&shim) => {}
                // A broken tool is reported, since the next one may not be what the teacher means. But on Windows, many
                // programs put a tool of their own on PATH.
                Err(cause) if first_working.is_none() && !cfg!(windows) => return Err(cause),
                Err(cause) => failure = Some(cause),
            }
        }
        let Language { title, tools, install, .. } = language;
        first_working.ok_or_else(|| {
            failure.unwrap_or_else(|| format!("{title} is not installed: no {} on PATH; install {install}", tools[0]))
        })
    }

    /// The toolchain that `shim`, a tool of `language`, stands for. To ask a shim takes as long as many runs do, so the
    /// answer is shared by all builders: the submissions' and those of the teacher's programs.
    pub fn at(language: &Language, shim: &Path) -> Result<Self, String> {
        static KNOWN: [Mutex<BTreeMap<PathBuf, Toolchain>>; LANGUAGES.len()] =
            [const { Mutex::new(BTreeMap::new()) }; LANGUAGES.len()];
        let mut known = KNOWN[language.index()].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(toolchain) = known.get(shim) {
            return Ok(toolchain.clone());
        }
        let toolchain = Self::ask_shim(language, shim)
            .map_err(|cause| format!("{} does not work ({cause}); install {}", shim.display(), language.install))?;
        known.insert(shim.to_owned(), toolchain.clone());
        Ok(toolchain)
    }

    fn ask_shim(language: &Language, shim: &Path) -> Result<Self, String> {
        let answer = ask(shim, language.locate)?;
        let mut tool = None;
        let mut read = Vec::new();
        for path in answer.lines().filter_map(path_in) {
            match tool_at(language, shim, path) {
                Some(found) => {
                    read.extend(installation(&found));
                    tool.get_or_insert(found);
                }
                None => read.push(path.to_owned()),
            }
        }
        let tool = tool.or_else(|| behind_apples_shim(language, shim)).unwrap_or_else(|| shim.to_owned());
        read.extend(installation(&tool));
        let version = match language.version_flag {
            Some(flag) => version_in(&ask(&tool, &[flag])?),
            None => version_in(&answer),
        };
        Ok(Self { tool, version, read, name_on_path: None })
    }

    /// Whether it has all that a build needs. A Java runtime has no compiler.
    pub fn can_build(&self, language: &Language) -> bool {
        let javac = self.bin().join("javac").with_extension(std::env::consts::EXE_EXTENSION);
        language.id != LanguageId::Java || is_executable(&javac)
    }

    /// Whether this compiler of C or C++ takes `flag`. It is asked once.
    pub fn knows_flag(&self, language: &Language, flag: &str) -> bool {
        static KNOWN: Mutex<BTreeMap<(PathBuf, String), bool>> = Mutex::new(BTreeMap::new());
        let source_kind = if language.id == LanguageId::Cpp { "c++" } else { "c" };
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = known.entry((self.tool.clone(), flag.to_owned()));
        *answer.or_insert_with(|| ask(&self.tool, &[flag, "-E", "-x", source_kind, "-"]).is_ok())
    }

    /// The first two numbers of its version. Java 8 and those before it call themselves 1.8 and so on.
    pub fn number(&self) -> Option<Version> {
        let mut numbers = self.version.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        match (numbers.next()?, numbers.next().unwrap_or(0)) {
            (1, minor) if self.version.contains("version \"1.") => Some((minor, 0)),
            number => Some(number),
        }
    }

    /// The folder that holds the tool and its siblings.
    pub fn bin(&self) -> PathBuf {
        self.tool.parent().unwrap_or(Path::new("/")).to_owned()
    }
}
