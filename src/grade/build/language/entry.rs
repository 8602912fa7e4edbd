//! Tells which of a submission's files is the program, or says that it cannot.

use super::imports::{is_imported, is_test_or_script, parts_of};
use super::paths::{stem, without_upload_number};
use super::samples::{Trivial, reads_input, triviality};
use super::table::{Language, LanguageId, of};
use crate::grade::model::problem::Problem;
use crate::grade::syntax::Files;

/// A source file in which the program might start.
#[derive(Clone, Copy)]
struct Candidate<'f> {
    language: &'static Language,
    path: &'f str,
    text: &'f str,
}

impl Candidate<'_> {
    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    fn has_main(&self) -> bool {
        self.language.has_main(self.text)
    }

    /// In what way the file is trivial, if it is and stands alone.
    fn triviality(&self, files: &Files) -> Option<Trivial> {
        let trivial = triviality(self.language, self.text)?;
        (self.has_main() && self.stands_alone(files)).then_some(trivial)
    }

    fn only_greets(&self, files: &Files) -> bool {
        self.triviality(files) == Some(Trivial::Greets)
    }

    fn stands_alone(&self, files: &Files) -> bool {
        // A header can hold a whole program, unless it is the one that Visual Studio makes.
        let mut headers = files.source.keys().filter(|path| of(path).is_none()).map(|path| stem(path));
        let includes_a_header =
            headers.any(|header| !["pch", "stdafx"].contains(&header) && self.text.contains(&format!("{header}.h")));
        !includes_a_header
            && parts_of(files, self.language, self.path).len() == 1
            && !is_imported(files, self.language, self.path)
    }

    /// Whether it, or a file that it uses, reads input.
    fn reads_input(&self, files: &Files) -> bool {
        parts_of(files, self.language, self.path).iter().any(|part| reads_input(self.language, &files.source[*part]))
    }

    /// Whether its name is one of `stems`, but for its letter case, its punctuation and an upload's number.
    fn is_named(&self, stems: &[&str]) -> bool {
        let name = plain_name(self.path);
        let unnumbered = without_upload_number(self.path).map(|path| plain_name(&path));
        stems.iter().map(|wanted| plain_name(wanted)).any(|wanted| wanted == name || Some(wanted) == unnumbered)
    }
}

fn plain_name(path: &str) -> String {
    stem(path).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Whether the file at `path` is one in which a program could start.
pub fn starts_a_program(path: &str, text: &str) -> bool {
    of(path).is_some_and(|language| language.has_main(text))
}

/// Keeps the candidates that pass `test`, unless none does.
fn prefer<'f>(candidates: &mut Vec<Candidate<'f>>, test: impl Fn(&Candidate<'f>) -> bool) {
    if candidates.len() > 1 {
        let preferred: Vec<Candidate<'f>> = candidates.iter().copied().filter(test).collect();
        if !preferred.is_empty() {
            *candidates = preferred;
        }
    }
}

/// The source files that hold something, tests aside.
fn candidates(files: &Files) -> Vec<Candidate<'_>> {
    let mut found = Vec::new();
    for (path, text) in &files.source {
        if let Some(language) = of(path) {
            found.push(Candidate { language, path, text });
        }
    }
    prefer(&mut found, |candidate| !candidate.is_blank());
    prefer(&mut found, |candidate| !is_test_or_script(candidate.path, candidate.text));
    found
}

/// Keeps those in which a program starts.
fn keep_starts(files: &Files, found: &mut Vec<Candidate<'_>>) {
    prefer(found, Candidate::has_main);
    prefer(found, |candidate| !is_imported(files, candidate.language, candidate.path));
}

fn programs(files: &Files) -> Vec<Candidate<'_>> {
    let mut found = candidates(files);
    keep_starts(files, &mut found);
    found
}

/// How many separate programs `files` hold.
pub fn count_programs(files: &Files) -> usize {
    programs(files).len()
}

/// Whether `files` hold more than an IDE's sample.
pub fn has_work(files: &Files) -> bool {
    candidates(files).iter().any(|candidate| !candidate.is_blank() && !candidate.only_greets(files))
}

/// Leaves out an IDE's sample. A trivial file yields to one that reads input. One that only greets yields to any other
/// work, unless it is named for the assignment.
fn drop_samples(files: &Files, found: &mut Vec<Candidate<'_>>, stems: &[&str]) {
    let mut work = found.clone();
    // A C file with no `main` cannot be meant as the program, but a Java class can.
    work.retain(|candidate| candidate.language.id == LanguageId::Java || candidate.has_main());
    work.retain(|candidate| !candidate.only_greets(files));
    let is_input_read = work.iter().any(|candidate| candidate.reads_input(files));
    prefer(found, |candidate| match candidate.triviality(files) {
        Some(Trivial::Greets) => work.is_empty() || !is_input_read && candidate.is_named(stems),
        Some(Trivial::RunsOnce) => !is_input_read,
        None => true,
    });
}

/// The language and the first file of the program. Among several, one whose name is in `stems` wins.
pub fn choose<'f>(files: &'f Files, stems: &[&str]) -> Result<(&'static Language, &'f str), Problem> {
    if let Some(chosen) = &files.entry
        && files.source.contains_key(chosen)
        && let Some(language) = of(chosen)
    {
        return Ok((language, chosen));
    }
    let mut found = candidates(files);
    if found.len() > 1 {
        drop_samples(files, &mut found, stems);
    }
    keep_starts(files, &mut found);
    // The same file twice, as when a folder is handed in beside its own zip, is one program.
    if found.iter().all(|candidate| candidate.text == found[0].text) {
        found.truncate(1);
    }
    // A `main` beside a file named for the assignment is a doubt, as either could be the work.
    prefer(&mut found, |candidate| candidate.is_named(stems) || plain_name(candidate.path) == "main");
    let cause = match found[..] {
        [only] => return Ok((only.language, only.path)),
        [] if files.others.is_empty() => "no program found: nothing was handed in".to_owned(),
        [] => {
            let others: Vec<&str> = files.others.iter().map(String::as_str).collect();
            format!("no program found in a language that is supported, only {}", short_list(&others))
        }
        _ => {
            let paths: Vec<&str> = found.iter().map(|candidate| candidate.path).collect();
            format!("cannot tell which file is the program: {}", short_list(&paths))
        }
    };
    Err(Problem::Review(cause))
}

/// What a report says of the choice of `entry`, if there was one to make.
pub fn choice(files: &Files, entry: &str) -> Option<String> {
    let rivals = programs(files).into_iter().filter(|program| program.text != files.source[entry]);
    let paths: Vec<&str> = rivals.map(|program| program.path).collect();
    if paths.is_empty() {
        return None;
    }
    Some(format!("{entry} was taken for the program, and not {}", short_list(&paths)))
}

/// The first few of `names`, with commas between them.
pub fn short_list(names: &[&str]) -> String {
    const MOST_NAMED: usize = 5;
    if names.len() <= MOST_NAMED {
        return names.join(", ");
    }
    format!("{} and {} more", names[..MOST_NAMED].join(", "), names.len() - MOST_NAMED)
}
