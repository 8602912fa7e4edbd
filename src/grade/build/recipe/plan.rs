//! What a recipe is, what it is made from, and the parts that the languages' recipes share.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;

use crate::grade::build::language::Language;
use crate::grade::build::libraries::Libraries;
use crate::grade::build::toolchain::Toolchain;
use crate::grade::model::shell::Shell;
use crate::grade::syntax::Files;

/// The name of a compiler's output.
pub const PROGRAM: &str = if cfg!(windows) { ".program.exe" } else { ".program" };

/// How to build and run one submission.
pub struct Recipe {
    /// The files to put in the build folder.
    pub source: BTreeMap<String, String>,
    /// Ways to build it, of which one must succeed.
    pub attempts: Vec<Attempt>,
    /// Why the fault may not be its author's if none does.
    pub doubt: Option<String>,
    pub run: Vec<OsString>,
    pub by_hand: ByHand,
}

/// The shell commands with which a student would build a program, if that is needed, and run it.
#[derive(Clone, Debug)]
pub struct ByHand {
    pub build: Option<String>,
    pub run: String,
}

/// One way to build a submission.
#[derive(Default)]
pub struct Attempt {
    pub words: Vec<OsString>,
    /// Its source, where that is not the recipe's.
    pub source: Option<BTreeMap<String, String>>,
    /// What the report says if this is the one that works.
    pub notes: Vec<String>,
    /// How a student would build it in this way, where that is not as the recipe says.
    pub by_hand: Option<String>,
    /// Whether its failure is shown in place of the first one's.
    pub is_reported: bool,
    /// Whether it passes over a file that does not build, and which the program may come to need when it runs.
    pub is_partial: bool,
}

impl Attempt {
    pub fn of(words: Vec<OsString>) -> Self {
        Self { words, ..Self::default() }
    }
}

/// What a recipe is made from.
pub struct RecipeInput<'a> {
    pub files: &'a Files,
    pub language: &'static Language,
    pub entry: &'a str,
    pub toolchain: &'a Toolchain,
    /// Whether that is the one which the language's name on PATH runs.
    pub is_usual_toolchain: bool,
    /// The folder that will hold the source, and in which the build runs.
    pub home: &'a Path,
    pub memory: u64,
    pub libraries: &'a Libraries,
    /// The flag that makes C and C++ put 0 in unset variables, if that is wanted and the compiler has it.
    pub zeroing_flag: Option<&'a str>,
    pub optimises: bool,
}

impl RecipeInput<'_> {
    /// The tool, `flags` split at spaces, then `arguments` as they are.
    pub fn tool_words(&self, flags: &str, arguments: impl IntoIterator<Item = String>) -> Vec<OsString> {
        let mut words = vec![self.toolchain.tool.clone().into()];
        words.extend(flags.split_whitespace().map(OsString::from));
        words.extend(arguments.into_iter().map(OsString::from));
        words
    }

    /// The entry, spelt so that it cannot be taken for a flag.
    pub fn relative_entry(&self) -> String {
        format!("./{}", self.entry)
    }

    pub fn is_python_2(&self) -> bool {
        self.toolchain.number().is_some_and(|(major, _)| major == 2)
    }

    pub fn entry_text(&self) -> &str {
        &self.files.source[self.entry]
    }

    /// Every folder that holds a file, each after `flag`.
    pub fn folder_flags(&self, flag: &str) -> BTreeSet<String> {
        let folders = self.files.source.keys().map(|path| path.rsplit_once('/').map_or("", |(folder, _)| folder));
        folders.map(|folder| format!("{flag}./{folder}")).collect()
    }

    /// The text of the project file called `name` that is nearest above the entry.
    pub fn project_file(&self, name: &str) -> Option<&String> {
        let mut folders = self.entry.rmatch_indices('/').map(|(at, _)| &self.entry[..=at]).chain([""]);
        folders.find_map(|folder| self.files.source.get(&format!("{folder}{name}")))
    }

    /// How a student would call the tool that most systems know as `usual_name`.
    pub fn tool_by_hand(&self, usual_name: &str) -> String {
        match &self.toolchain.name_on_path {
            Some(name) if self.is_usual_toolchain && cfg!(windows) => name.clone(),
            Some(_) if self.is_usual_toolchain => usual_name.to_owned(),
            _ => Shell::HERE.program(&self.toolchain.tool.to_string_lossy()),
        }
    }

    /// `command`, with the entry and `other_sources` in place of `FILES`.
    pub fn build_by_hand(&self, command: &str, other_sources: &[String]) -> String {
        let mut files = vec![Shell::HERE.word(self.entry)];
        files.extend(other_sources.iter().map(|path| Shell::HERE.word(path)));
        let output = format!("-o program{}", std::env::consts::EXE_SUFFIX);
        command.replace("-o program", &output).replace("FILES", &files.join(" "))
    }

    /// The recipe of a language whose compiler makes [`PROGRAM`].
    pub fn compiled(&self, attempts: Vec<Attempt>) -> Recipe {
        Recipe {
            source: self.files.source.clone(),
            attempts,
            doubt: None,
            run: vec![self.home.join(PROGRAM).into()],
            by_hand: ByHand { build: None, run: "./program".to_owned() },
        }
    }
}
