//! Reads one submission's source files into memory. The originals are only ever read.

use std::path::Path;

use super::archive::{self, Entry, Origin, is_zip};
use super::notebook;
use crate::grade::build::language;
use crate::grade::model::encoding::{Guess, guess};
use crate::grade::model::problem::Problem;
use crate::grade::syntax::Files;

/// The most files in a submission.
const MAX_FILES: usize = 2000;
/// The most source, in bytes.
const MAX_SOURCE: u64 = 8 << 20;
/// How deep archives may nest in a submission.
const MAX_NESTING: usize = 3;

/// The folders of an assignment's own code and cases.
const ASSIGNMENT_FOLDERS: [&str; 5] = ["cases", "support", "checker", "player", "interactor"];
const ASSIGNMENT_FILES: [&str; 4] = ["assignment.toml", "handout.md", "partial-copy.txt", "questions.toml"];

/// What is read besides the source of one program.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    /// The contents of the files that are not source.
    pub data: bool,
    /// Every program, even one in a notebook or an archive that lies beside others.
    pub every_program: bool,
}

/// `entries` without the teacher's files, where a student has kept the assignment beside the work.
fn without_assignment(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    let settings = entries.iter().filter(|entry| entry.name() == "assignment.toml");
    let homes: Vec<&[String]> = settings.map(|entry| &entry.path[..entry.path.len() - 1]).collect();
    entries.iter().filter(move |entry| {
        let mut inner_paths = homes.iter().filter_map(|home| entry.path.strip_prefix(*home));
        !inner_paths.any(|inner| match inner {
            [name] => ASSIGNMENT_FILES.contains(&name.as_str()),
            [folder, ..] => ASSIGNMENT_FOLDERS.contains(&folder.as_str()),
            [] => false,
        })
    })
}

/// Whether a file is a compiler's work. One that was handed in must not stand in for what its source builds.
fn is_built(bytes: &[u8]) -> bool {
    let starts: [&[u8]; 5] = [b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"MZ\x90", b"!<arch>"];
    starts.iter().any(|start| bytes.starts_with(start))
}

/// Whether a link at `path` leads out of the submission.
fn leads_outside(path: &[String], target: &str) -> bool {
    if Path::new(target).has_root() {
        return true;
    }
    let mut depth = path.len().saturating_sub(1);
    for part in target.split('/') {
        match part {
            ".." if depth == 0 => return true,
            ".." => depth -= 1,
            "" | "." => {}
            _ => depth += 1,
        }
    }
    false
}

/// The source file that a name such as `game.py.txt` stands for. Notepad and mail programs add the ending.
fn without_txt(path: &str) -> Option<&str> {
    let (name, ending) = path.rsplit_once('.')?;
    (ending.eq_ignore_ascii_case("txt") && language::is_wanted(name)).then_some(name)
}

/// A file that may hold the program, or may be a backup or notes that lie beside it.
struct Candidate {
    entry: Entry,
    path: String,
    nesting: usize,
}

/// Reads entries within the limits.
struct Loader {
    files: Files,
    candidates: Vec<Candidate>,
    source_room: u64,
    archive_room: u64,
    file_room: usize,
    wanted: Wanted,
}

impl Loader {
    /// Adds `entries`, which lie under the path `prefix` and inside `nesting` archives.
    fn add(&mut self, entries: &[Entry], prefix: &str, nesting: usize) -> Result<(), Problem> {
        for entry in without_assignment(entries).filter(|entry| !entry.is_folder()) {
            if self.file_room == 0 {
                return Err(Problem::Review(format!("it holds more than {MAX_FILES} files")));
            }
            self.file_room -= 1;
            let path = format!("{prefix}{}", entry.path.join("/"));
            match &entry.origin {
                Origin::Refused(cause) => return Err(entry.refuse(cause)),
                Origin::Link(target) if leads_outside(&entry.path, target) => {
                    return Err(entry.refuse("is a link that points outside the submission"));
                }
                // What it leads to is in the submission under its own name.
                Origin::Link(_) => self.files.others.push(path),
                _ => self.add_file(entry, path, nesting)?,
            }
        }
        Ok(())
    }

    fn add_file(&mut self, entry: &Entry, path: String, nesting: usize) -> Result<(), Problem> {
        if is_zip(&path) {
            self.open(entry, &path, nesting)?;
        } else if language::is_wanted(&path) {
            self.add_source(entry, path)?;
        } else if archive::stem(&path).or(notebook::stem(&path)).or(without_txt(&path)).is_some() {
            self.candidates.push(Candidate { entry: entry.clone(), path, nesting });
        } else {
            if self.wanted.data {
                self.add_data(entry, &path)?;
            }
            self.files.others.push(path);
        }
        Ok(())
    }

    /// A file that does not fit is left out, since the program may well not need it.
    fn add_data(&mut self, entry: &Entry, path: &str) -> Result<(), Problem> {
        let mut bytes = Vec::new();
        let size = entry.copy(self.source_room, &mut bytes)?;
        if size <= self.source_room && !is_built(&bytes) {
            self.source_room -= size;
            self.files.data.insert(path.to_owned(), bytes);
        }
        Ok(())
    }

    fn open(&mut self, entry: &Entry, path: &str, nesting: usize) -> Result<(), Problem> {
        if nesting == MAX_NESTING {
            return Err(entry.refuse(format!("is nested in more than {MAX_NESTING} archives")));
        }
        let inner = entry.open(&mut self.archive_room)?;
        self.add(&inner, &format!("{path}/"), nesting + 1)
    }

    fn read(&mut self, entry: &Entry) -> Result<Guess, Problem> {
        let mut bytes = Vec::new();
        let size = entry.copy(self.source_room, &mut bytes)?;
        if size > self.source_room {
            return Err(entry.refuse(format!("takes the source over the limit of {} MiB", MAX_SOURCE >> 20)));
        }
        self.source_room -= size;
        Ok(guess(&bytes))
    }

    fn add_source(&mut self, entry: &Entry, path: String) -> Result<(), Problem> {
        let Guess { mut text, guessed } = self.read(entry)?;
        if notebook::is_saved_as_source(&path, &text) {
            text = notebook::script(&text).map_err(|cause| entry.refuse(cause))?;
            self.files.notes.push(format!("{path} is a notebook; its code cells were run in order, as one program"));
        }
        if let Some(encoding) = guessed {
            self.files.notes.push(format!("{path} was read as {encoding}"));
        }
        if self.files.source.insert(path, text).is_some() {
            return Err(entry.refuse("was handed in twice"));
        }
        Ok(())
    }

    /// Whether the program needs `candidate`, though other source was handed in: with it, there is still one
    /// program, as when either imports the other. A lab needs it in any case.
    fn is_part_of_the_work(&self, candidate: &Candidate) -> bool {
        let script = notebook::stem(&candidate.path).map(|stem| format!("{stem}.py"));
        let path = script.as_deref().or(without_txt(&candidate.path));
        if path.is_none_or(|path| self.files.source.contains_key(path)) {
            return false;
        }
        let mut trial = Self { files: self.files.clone(), candidates: Vec::new(), ..*self };
        trial.take(candidate).is_ok()
            && (self.wanted.every_program
                || language::count_programs(&trial.files) <= language::count_programs(&self.files))
    }

    fn take(&mut self, Candidate { entry, path, nesting }: &Candidate) -> Result<(), Problem> {
        if let Some(real) = without_txt(path) {
            self.files.notes.push(format!("{path} was taken for {real}"));
            self.add_source(entry, real.to_owned())
        } else if let Some(stem) = notebook::stem(path) {
            let script = notebook::script(&self.read(entry)?.text).map_err(|cause| entry.refuse(cause))?;
            self.files.notes.push(format!("the code cells of {path} were run in order, as one program"));
            self.files.source.entry(format!("{stem}.py")).or_insert(script);
            Ok(())
        } else {
            self.open(entry, path, *nesting)
        }
    }

    /// Takes the candidates if no work was found without them, and else only those that are part of it.
    fn add_candidates(&mut self) -> Result<(), Problem> {
        while !self.candidates.is_empty() {
            let has_work = language::has_work(&self.files);
            for candidate in std::mem::take(&mut self.candidates) {
                if !has_work || self.is_part_of_the_work(&candidate) {
                    self.take(&candidate)?;
                } else {
                    self.files.others.push(candidate.path);
                }
            }
        }
        Ok(())
    }
}

/// Reads the source among `entries`, and whatever else is `wanted`.
pub fn load(entries: &[Entry], wanted: Wanted) -> Result<Files, Problem> {
    let mut loader = Loader {
        files: Files::default(),
        candidates: Vec::new(),
        source_room: MAX_SOURCE,
        archive_room: archive::ROOM,
        file_room: MAX_FILES,
        wanted,
    };
    loader.add(entries, "", 0)?;
    loader.add_candidates()?;
    Ok(loader.files)
}
