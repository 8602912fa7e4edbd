//! An assignment's own way to build: files that are put beside a submission, commands, and libraries.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::commands::Commands;
use super::language::{self, LanguageId, folder_of, stem};
use super::libraries::Libraries;
use crate::grade::model::case::FileContents;
use crate::grade::model::decode;
use crate::grade::regex;
use crate::grade::sandbox::{WorkdirFile, WorkdirFiles};
use crate::grade::syntax::{Edit, Files, apply};

/// What a driver or a suite may import that is not the submission.
const KNOWN_MODULES: &str = "__future__ abc argparse array ast bisect builtins calendar cmath collections contextlib copy \
    csv dataclasses datetime decimal doctest enum fractions functools glob heapq importlib inspect io itertools json \
    logging math numbers operator os pathlib pickle pprint pytest random re runpy shutil statistics string subprocess \
    sys tempfile textwrap time timeit traceback types typing unittest warnings";

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// The teacher's files, which replace a submission's own of the same names.
    pub support: FileContents,
    pub commands: Option<Commands>,
    pub libraries: Libraries,
    /// The files that a program must write, which therefore are never given to it.
    pub outputs: Vec<String>,
    /// Whether a run needs a working folder of its own.
    pub uses_files: bool,
    /// Whether a variable that C or C++ never sets holds 0, so that a mark does not depend on what the machine left there.
    pub zeroes: bool,
    /// Whether compilers optimise, as the limits of a contest take for granted.
    pub optimises: bool,
}

/// One of the teacher's source files.
struct SupportSource<'a> {
    path: &'a str,
    text: String,
}

impl BuildOptions {
    /// The submission without its copies of the teacher's files.
    pub fn students_files<'f>(&self, files: &'f Files) -> Cow<'f, Files> {
        let mut files = Cow::Borrowed(files);
        if files.source.keys().any(|path| self.replaces(path)) {
            files.to_mut().source.retain(|path, _| !self.replaces(path));
        }
        files
    }

    /// Whether `path`, in any folder, is the name of one of the teacher's files.
    fn replaces(&self, path: &str) -> bool {
        let mut folders = self.support.keys().filter_map(|support| path.strip_suffix(support));
        folders.any(|folder| folder.is_empty() || folder.ends_with('/'))
    }

    fn support_source(&self) -> Vec<SupportSource<'_>> {
        let source = self.support.iter().filter(|(path, _)| language::is_wanted(path));
        source.map(|(path, bytes)| SupportSource { path, text: decode(bytes) }).collect()
    }

    /// The teacher's files that lie in the working folder.
    pub(super) fn workdir_files(&self) -> WorkdirFiles {
        let data = self.support.iter().filter(|(path, _)| !language::is_wanted(path));
        data.map(|(path, bytes)| (path.clone(), WorkdirFile::Bytes(bytes.clone()))).collect()
    }

    /// The submission with the teacher's source beside it. If that holds a driver, the program starts there.
    pub(super) fn arranged<'f>(&self, files: &'f Files, stems: &[&str]) -> Cow<'f, Files> {
        let students = self.students_files(files);
        let mut support = self.support_source();
        let Some(first) = students.source.keys().next() else { return students };
        if support.is_empty() {
            return students;
        }
        let chosen = language::choose(&students, stems).ok().map(|(_, entry)| entry);
        let beside = chosen.unwrap_or(first);
        support.retain(|file| goes_with(file.path, beside));

        let mut arranged = students.as_ref().clone();
        arranged.entry = chosen.map(str::to_owned);
        if let Some(driver) = support.iter().rfind(|file| self.is_driver(file)) {
            let renamings: Vec<Edit> =
                students.source.iter().flat_map(|(path, text)| main_renaming_edits(path, text)).collect();
            arranged = apply(&arranged, &renamings);
            arranged.entry = Some(format!("{}{}", folder_of(beside), driver.path));
        }
        for file in &support {
            arranged = apply(&arranged, &self.edits_to_add(&arranged, beside, file.path, &file.text));
        }
        Cow::Owned(arranged)
    }

    /// A student's `files` with the teacher's source beside `entry`, for a harness that is its own driver.
    pub fn with_support(&self, files: &Files, entry: &str) -> Files {
        let folder = folder_of(entry);
        let support = self.support_source().into_iter();
        let edits: Vec<Edit> = support.map(|file| Edit::write(&format!("{folder}{}", file.path), file.text)).collect();
        apply(files, &edits)
    }

    /// Puts the teacher's source file at `path` beside the file at `beside`. A course site renames what is uploaded, so
    /// that file also stands for the one that the teacher's imports, if none has its name.
    pub fn edits_to_add(&self, files: &Files, beside: &str, path: &str, text: &str) -> Vec<Edit> {
        let folder = folder_of(beside);
        let mut edits = Vec::new();
        if let Some(wanted) = self.wanted_by(path, text).map(|name| format!("{folder}{name}"))
            && !files.source.contains_key(&wanted)
            && language::of(beside).is_some_and(|language| language.owns(&wanted))
            && let Some(students_text) = files.source.get(beside)
        {
            edits.push(Edit::write(&wanted, students_text));
        }
        edits.push(Edit::write(&format!("{folder}{path}"), text));
        edits
    }

    fn is_driver(&self, file: &SupportSource<'_>) -> bool {
        match language::of(file.path) {
            Some(language) if language.is_compiled() => language.has_main(&file.text),
            _ => self.wanted_by(file.path, &file.text).is_some(),
        }
    }

    /// The file that a teacher's script imports from the submission, if there is just one.
    pub fn wanted_by(&self, path: &str, text: &str) -> Option<String> {
        let language = language::of(path)?;
        if !matches!(language.id, LanguageId::Python | LanguageId::JavaScript) {
            return None;
        }
        let mut modules = imported_modules(text);
        modules.retain(|module| !self.provides(module));
        if modules.len() != 1 {
            return None;
        }
        Some(format!("{}.{}", modules.first()?, language.extensions[0]))
    }

    /// Whether `module` is the language's, a library's or the teacher's.
    fn provides(&self, module: &str) -> bool {
        KNOWN_MODULES.split(' ').any(|known| known == module)
            || self.libraries.from_pip.iter().any(|library| library == module)
            || self.support.keys().any(|path| stem(path) == module || path.starts_with(&format!("{module}/")))
    }
}

/// The modules that a script in Python or JavaScript imports.
fn imported_modules(text: &str) -> BTreeSet<&str> {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"(?m)^\s*(?:from\s+(\w+)[\w.]*\s+import\b|import\s+([\w., ]+?)\s*(?:#|$))|['"]\./([\w-]+)(?:\.[cm]?js)?['"]"#,
        )
    });
    let mut modules = BTreeSet::new();
    for import in IMPORT.captures_iter(text) {
        let Some(list) = import.iter().skip(1).flatten().next() else { continue };
        for item in list.as_str().split(',') {
            modules.extend(item.trim().split(['.', ' ']).next());
        }
    }
    modules
}

/// Whether two files could be in one program. A header goes with anything.
fn goes_with(path: &str, other: &str) -> bool {
    match (language::of(path), language::of(other)) {
        (Some(one), Some(other)) => one.id == other.id || one.is_c_or_cpp() && other.is_c_or_cpp(),
        _ => true,
    }
}

/// Takes the `main` of a file in C or C++ out of the way of a driver's.
pub fn main_renaming_edits(path: &str, text: &str) -> Vec<Edit> {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| regex(r"\bmain\s*\("));
    let Some(language) = language::of(path).filter(|language| language.is_c_or_cpp()) else { return Vec::new() };
    MAIN.find_iter(&language.code_only(text)).map(|main| Edit::insert(path, main.start(), "unused_")).collect()
}
