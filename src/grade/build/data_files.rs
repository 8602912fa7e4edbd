//! Lets a program find its data files as it would at home: beside its source, and in any letter case.

use std::sync::LazyLock;

use regex::Regex;

use super::language::{Language, LanguageId, folder_of};
use super::program::Program;
use crate::grade::model::problem::Problem;
use crate::grade::regex;
use crate::grade::sandbox::WorkdirFile;
use crate::grade::syntax::Files;

/// More quoted names than this are data, and not the names of files.
const MOST_NAMES: usize = 50;

/// Each quoted text in `files` that could be the name of a file in the working folder.
fn quoted_file_names(files: &Files) -> impl Iterator<Item = String> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"["'](?:\./)?((?:[\w -]+(?:/|\\{1,2}))*[\w -]+\.[A-Za-z]\w{0,4})["']"#));
    files
        .source
        .values()
        .flat_map(|text| NAME.captures_iter(text))
        .map(|found| found[1].replace("\\\\", "\\"))
        .take(MOST_NAMES)
}

/// Whether a script asks where its own file is.
fn looks_beside_itself(files: &Files, language: &Language) -> bool {
    static OWN_PATH: LazyLock<Regex> =
        LazyLock::new(|| regex(r"__file__|sys\.(?:argv|path)\[0\]|__dirname|__filename|import\.meta"));
    matches!(language.id, LanguageId::Python | LanguageId::JavaScript)
        && files.source.values().any(|text| OWN_PATH.is_match(text))
}

impl Program {
    /// Windows and macOS ignore the letter case of a name, and Windows takes a backslash for a slash.
    pub(super) fn allow_other_spellings(&mut self, files: &Files) {
        for name in quoted_file_names(files) {
            self.workdir_files.entry(name).or_insert(WorkdirFile::OtherSpelling);
        }
    }

    /// Runs a script from its working folder, if it looks for files beside itself.
    pub fn place_beside_its_data(&mut self, files: &Files, entry: &str) -> Result<(), Problem> {
        if self.language.is_some_and(|language| looks_beside_itself(files, language)) {
            self.copy_source_to_working_folder(files, folder_of(entry), |_| true)?;
        }
        Ok(())
    }
}
