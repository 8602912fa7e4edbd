//! Finds the file of a submission whose functions or classes a harness is to use.

use std::collections::BTreeSet;

use crate::grade::build::language::{self, Language, LanguageId};
use crate::grade::check::context::CheckContext;
use crate::grade::model::problem::Problem;
use crate::grade::syntax::{Files, Syntax};

/// The code under test.
pub struct Subject {
    /// The student's files, with the teacher's source beside them.
    pub files: Files,
    pub language: &'static Language,
    /// The file that holds what is tested.
    pub entry: String,
}

impl Subject {
    /// `is_used` says which names the teacher's code uses. `purpose` names that code, for an error.
    pub fn find(context: &CheckContext<'_>, purpose: &str, is_used: &dyn Fn(&str) -> bool) -> Result<Self, Problem> {
        let options = &context.builder.build_options;
        let files = options.students_files(context.files(purpose)?);
        let entry = choose_entry(&files, context.stems, is_used)?;
        let Some(language) = language::of(entry) else {
            return Err(Problem::Review(format!("{entry} is in no language that is supported")));
        };
        Ok(Self { files: options.with_support(&files, entry), language, entry: entry.to_owned() })
    }

    /// Its files in its language, headers too, each with its path.
    pub fn syntaxes(&self) -> Vec<(&str, Syntax<'_>)> {
        let mut parsed = Vec::new();
        for (path, text) in &self.files.source {
            if (language::of(path).is_none() || self.language.owns(path))
                && let Some(syntax) = self.language.parse(text)
            {
                parsed.push((path.as_str(), syntax));
            }
        }
        parsed
    }

    /// The names of its functions and classes.
    pub fn defined_names(&self) -> BTreeSet<String> {
        self.syntaxes().iter().flat_map(|(_, syntax)| syntax.defined_names()).map(str::to_owned).collect()
    }
}

/// The file in which the program starts, unless it is another that defines what `is_used`.
fn choose_entry<'f>(files: &'f Files, stems: &[&str], is_used: &dyn Fn(&str) -> bool) -> Result<&'f str, Problem> {
    let start = language::choose(files, stems).map(|(_, entry)| entry);
    if files.source.len() <= 1 || files.entry.is_some() {
        return start;
    }
    let mut defining = Vec::new();
    let mut are_compiled_together = true;
    for (path, text) in &files.source {
        if let Some(language) = language::of(path)
            && let Some(syntax) = language.parse(text)
            && syntax.defined_names().iter().any(|name| is_used(name))
        {
            defining.push(path.as_str());
            are_compiled_together &= language.id == LanguageId::Java || language.is_c_or_cpp();
        }
    }
    match defining[..] {
        _ if start.as_ref().is_ok_and(|start| defining.contains(start)) => start,
        [only] => Ok(only),
        [first, ..] if are_compiled_together => Ok(first),
        _ => start,
    }
}
