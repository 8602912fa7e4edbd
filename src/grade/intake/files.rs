//! One submission's source files, in memory. The originals are only ever read.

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

/// Whether a file is a compiler's work. One that was handed in must not stand in for what its source builds.
fn is_built(bytes: &[u8]) -> bool {
    let starts: [&[u8]; 5] = [b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"MZ\x90", b"!<arch>"];
    starts.iter().any(|start| bytes.starts_with(start))
}

/// Whether a link at `path` leads out of the submission.
fn leads_outside(path: &[String], target: &str) -> bool {
    let depth = |depth: usize, part: &str| match part {
        ".." => depth.checked_sub(1),
        "" | "." => Some(depth),
        _ => Some(depth + 1),
    };
    Path::new(target).has_root() || target.split('/').try_fold(path.len().saturating_sub(1), depth).is_none()
}

/// The source file that a name such as `game.py.txt` stands for. Notepad and mail programs add the ending.
fn without_txt(path: &str) -> Option<&str> {
    path.rsplit_once('.')
        .filter(|(name, ending)| ending.eq_ignore_ascii_case("txt") && language::is_wanted(name))
        .map(|(name, _)| name)
}

/// A file that may hold the program, or may be a backup or notes that lie beside it.
struct Spare {
    entry: Entry,
    path: String,
    nesting: usize,
}

/// Reads entries within the limits.
struct Loader {
    files: Files,
    spares: Vec<Spare>,
    source_room: u64,
    archive_room: u64,
    file_room: usize,
    keeps_data: bool,
}

impl Loader {
    fn add(&mut self, entries: &[Entry], above: &str, nesting: usize) -> Result<(), Problem> {
        for entry in entries.iter().filter(|entry| !matches!(entry.origin, Origin::Folder)) {
            let path = format!("{above}{}", entry.path.join("/"));
            let too_many = || Problem::Review(format!("it holds more than {MAX_FILES} files"));
            self.file_room = self.file_room.checked_sub(1).ok_or_else(too_many)?;
            match &entry.origin {
                Origin::Refused(cause) => return Err(entry.refuse(cause)),
                Origin::Link(target) if leads_outside(&entry.path, target) => {
                    return Err(entry.refuse("is a link that points outside the submission"));
                }
                // What it leads to is in the submission under its own name.
                Origin::Link(_) => self.files.others.push(path),
                _ if is_zip(&path) => self.open(entry, &path, nesting)?,
                _ if language::is_wanted(&path) => self.add_source(entry, path)?,
                _ if archive::stem(&path).or(notebook::stem(&path)).or(without_txt(&path)).is_some() => {
                    self.spares.push(Spare { entry: entry.clone(), path, nesting });
                }
                _ => {
                    self.add_data(entry, &path)?;
                    self.files.others.push(path);
                }
            }
        }
        Ok(())
    }

    fn add_data(&mut self, entry: &Entry, path: &str) -> Result<(), Problem> {
        let mut bytes = Vec::new();
        if self.keeps_data && entry.copy(self.source_room, &mut bytes)? <= self.source_room && !is_built(&bytes) {
            self.source_room -= bytes.len() as u64;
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
        let too_large = || entry.refuse(format!("takes the source over the limit of {} MiB", MAX_SOURCE >> 20));
        self.source_room = self.source_room.checked_sub(size).ok_or_else(too_large)?;
        Ok(guess(&bytes))
    }

    fn add_source(&mut self, entry: &Entry, path: String) -> Result<(), Problem> {
        let Guess { text, guessed } = self.read(entry)?;
        self.files.notes.extend(guessed.map(|encoding| format!("{path} was read as {encoding}")));
        self.files.source.insert(path, text).map_or(Ok(()), |_| Err(entry.refuse("was handed in twice")))
    }

    /// Whether the program needs `spare`, though other source was handed in: with it, there is still one
    /// program, as when either imports the other.
    fn is_part(&self, spare: &Spare) -> bool {
        let script = notebook::stem(&spare.path).map(|stem| format!("{stem}.py"));
        let path = script.as_deref().or(without_txt(&spare.path));
        path.is_some_and(|path| !self.files.source.contains_key(path)) && self.adds_no_program(spare)
    }

    fn adds_no_program(&self, spare: &Spare) -> bool {
        let mut trial = Self { files: self.files.clone(), spares: Vec::new(), ..*self };
        trial.take(spare).is_ok() && language::count_programs(&trial.files) <= language::count_programs(&self.files)
    }

    fn take(&mut self, Spare { entry, path, nesting }: &Spare) -> Result<(), Problem> {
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

    /// Takes the spares if no work was found without them, and else only those that are part of it.
    fn add_spares(&mut self) -> Result<(), Problem> {
        while !self.spares.is_empty() {
            let has_work = language::has_work(&self.files);
            for spare in std::mem::take(&mut self.spares) {
                if !has_work || self.is_part(&spare) { self.take(&spare)? } else { self.files.others.push(spare.path) }
            }
        }
        Ok(())
    }
}

pub fn load(entries: &[Entry], keeps_data: bool) -> Result<Files, Problem> {
    let (files, spares) = Default::default();
    let (source_room, archive_room, file_room) = (MAX_SOURCE, archive::ROOM, MAX_FILES);
    let mut loader = Loader { files, spares, source_room, archive_room, file_room, keeps_data };
    loader.add(entries, "", 0)?;
    loader.add_spares().map(|()| loader.files)
}
