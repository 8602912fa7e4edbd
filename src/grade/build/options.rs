//! An assignment's own way to build: files that are laid beside a submission, commands, and libraries.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::language::{self, code_of, starts_a_program, stem};
use super::{Commands, Libraries};
use crate::grade::intake::Files;
use crate::grade::model::case::FileContents;
use crate::grade::model::encoding::guess_source;
use crate::grade::regex;
use crate::grade::sandbox::{WorkdirFile, WorkdirFiles};

/// What a driver or a suite may import that is not the submission.
const KNOWN_MODULES: &str = "__future__ abc argparse array ast bisect builtins calendar cmath collections contextlib copy \
    csv dataclasses datetime decimal doctest enum fractions functools glob heapq importlib inspect io itertools json \
    logging math numbers operator os pathlib pickle pprint pytest random re runpy shutil statistics string subprocess \
    sys tempfile textwrap time timeit traceback types typing unittest warnings";

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// Laid over the submission's own files.
    pub support: FileContents,
    pub commands: Option<Commands>,
    pub libraries: Libraries,
    /// The files that a program must write, which therefore are never laid for it.
    pub outputs: Vec<String>,
    /// Whether a run needs a working folder of its own.
    pub uses_files: bool,
    /// Whether a variable that C or C++ never sets holds 0, so that a mark does not depend on what the machine left there.
    pub zeroes: bool,
    /// Whether compilers optimise, as the limits of a contest take for granted.
    pub optimises: bool,
}

/// C or C++ with its `main` out of the way of a driver's.
pub fn without_main(path: &str, text: &str) -> String {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| regex(r"\bmain\s*\("));
    let Some(language) = language::of(path).filter(|language| ["c", "cpp"].contains(&language.name)) else {
        return text.to_owned();
    };
    let mut renamed = text.to_owned();
    let places: Vec<usize> = MAIN.find_iter(&code_of(language, text)).map(|found| found.start()).collect();
    places.into_iter().rev().for_each(|at| renamed.insert_str(at, "unused_"));
    renamed
}

pub fn folder_of(path: &str) -> &str {
    path.rfind('/').map_or("", |at| &path[..=at])
}

impl BuildOptions {
    /// The file that a teacher's script imports from the submission, if there is just one.
    pub fn wanted_by(&self, path: &str, text: &str) -> Option<String> {
        static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r#"(?m)^\s*(?:from\s+(\w+)[\w.]*\s+import\b|import\s+([\w., ]+?)\s*(?:#|$))|['"]\./([\w-]+)(?:\.[cm]?js)?['"]"#,
            )
        });
        let ending = language::of(path).filter(|own| ["python", "javascript"].contains(&own.name))?.extensions[0];
        let is_known = |name: &&str| {
            KNOWN_MODULES
                .split(' ')
                .chain(self.libraries.from_pip.iter().map(String::as_str))
                .any(|known| known == *name)
                || self.support.keys().any(|own| stem(own) == *name || own.starts_with(&format!("{name}/")))
        };
        let named =
            IMPORT.captures_iter(text).filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
        let named = named.flat_map(|list| list.split(',')).filter_map(|item| item.trim().split(['.', ' ']).next());
        let wanted: std::collections::BTreeSet<&str> = named.filter(|name| !is_known(name)).collect();
        wanted.first().filter(|_| wanted.len() == 1).map(|name| format!("{name}.{ending}"))
    }

    /// Lays one of the teacher's source files beside the file at `beside`. A course site renames what is uploaded, so
    /// that file also stands for the one that the teacher's imports, if none has its name.
    pub fn lay(&self, files: &mut Files, beside: &str, (path, text): (&str, &str)) -> String {
        let folder = folder_of(beside);
        if let Some(wanted) = self.wanted_by(path, text).map(|name| format!("{folder}{name}"))
            && language::of(&wanted).map(|own| own.name) == language::of(beside).map(|own| own.name)
            && let Some(own) = files.source.get(beside).cloned()
        {
            files.source.entry(wanted).or_insert(own);
        }
        files.source.insert(format!("{folder}{path}"), text.to_owned());
        format!("{folder}{path}")
    }

    fn support_source(&self) -> impl Iterator<Item = (&str, String)> {
        let source = self.support.iter().filter(|(path, _)| language::is_wanted(path));
        source.map(|(path, bytes)| (path.as_str(), guess_source(bytes).text))
    }

    /// The submission without its copies of the teacher's files.
    pub fn students_files<'f>(&self, files: &'f Files) -> Cow<'f, Files> {
        let is_replaced = |path: &String| {
            self.support.keys().any(|own| path.strip_suffix(own).is_some_and(|above| folder_of(above) == above))
        };
        let mut own = Cow::Borrowed(files);
        if files.source.keys().any(is_replaced) {
            own.to_mut().source.retain(|path, _| !is_replaced(path));
        }
        own
    }

    /// The submission with the teacher's source beside it. If that holds a driver, the program starts there.
    pub fn arranged<'f>(&self, files: &'f Files, stems: &[&str]) -> Cow<'f, Files> {
        let mut all = self.students_files(files);
        let Some(first) = all.source.keys().next().cloned().filter(|_| self.support_source().next().is_some()) else {
            return all;
        };
        let chosen = language::choose(&all, stems).ok().map(|(_, entry)| entry.to_owned());
        let (all_files, beside) = (all.to_mut(), chosen.clone().unwrap_or(first));
        let is_kin = |path: &str| {
            let family = |path: &str| language::of(path).map(|own| if own.name == "cpp" { "c" } else { own.name });
            family(path).is_none() || family(&beside).is_none_or(|own| Some(own) == family(path))
        };
        let is_driver = |path: &str, text: &str| match language::of(path).map(|own| own.name) {
            Some("python" | "javascript") => self.wanted_by(path, text).is_some(),
            Some("racket") | None => false,
            Some(_) => starts_a_program(path, text),
        };
        let support: Vec<(&str, String)> = self.support_source().filter(|(path, _)| is_kin(path)).collect();
        if support.iter().any(|(path, text)| is_driver(path, text)) {
            all_files.source.iter_mut().for_each(|(path, text)| *text = without_main(path, text));
        }
        all_files.entry = chosen;
        for (path, text) in &support {
            let laid = self.lay(all_files, &beside, (path, text));
            all_files.entry = is_driver(path, text).then_some(laid).or(all_files.entry.take());
        }
        all
    }

    /// A student's `files` with the teacher's source beside `entry`, for a harness that is its own driver.
    pub fn with_support(&self, mut files: Files, entry: &str) -> Files {
        for (path, text) in self.support_source() {
            files.source.insert(format!("{}{path}", folder_of(entry)), text);
        }
        files
    }

    /// The teacher's files that lie in the working folder.
    pub fn workdir_files(&self) -> WorkdirFiles {
        let data = self.support.iter().filter(|(path, _)| !language::is_wanted(path));
        data.map(|(path, bytes)| (path.clone(), WorkdirFile::Bytes(bytes.clone()))).collect()
    }
}
