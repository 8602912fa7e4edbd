//! Splits a folder or a download into submissions. Nobody is dropped or merged in silence.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::archive::{self, CLASS_ROOM, Entry, Origin, list_archive, list_folder};
use super::download_names::{self, Download};
use super::{Files, uploads};
use crate::grade::build::language;
use crate::grade::model::problem::Problem;

/// What one student handed in.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// The student's name, which no other submission of the class has.
    pub name: String,
    /// The course site's number for the student.
    pub id: Option<String>,
    /// What the teacher should know of how it was found.
    pub notes: Vec<String>,
    /// The file that a teacher has chosen as the program.
    pub entry: Option<String>,
    /// Whether the course site marks it late.
    pub is_late: bool,
    /// Whether it came from Canvas, which flags all late work.
    pub is_from_canvas: bool,
    /// Its files, if they were read in an earlier run.
    kept: Option<Files>,
    /// Why it cannot be told whose it is.
    doubt: Option<String>,
    /// Its files as they were handed in, not yet read.
    pub entries: Vec<Entry>,
    /// Canvas's number for each file, by the file's name.
    uploads: BTreeMap<String, u64>,
}

/// Every submission in a folder or zip, sorted by name.
#[derive(Debug, Default)]
pub struct Class {
    /// The submissions.
    pub submissions: Vec<Submission>,
    /// Files at the top that are plainly nobody's work.
    pub passed_over: Vec<String>,
}

impl Submission {
    /// The submission that a source file, a folder or a zip is, leaving out what lies under `skip`.
    pub fn at(path: &Path, skip: Option<&Path>) -> Result<Self> {
        let real = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        let full = path.file_name().or(real.file_name()).unwrap_or_default();
        let full = archive::read_names(&[full.as_encoded_bytes()]).concat();
        let owner = download_names::from_site(&full, real.is_dir());
        let name = if real.is_dir() { &full } else { download_names::stem(&full) }.to_owned();
        let entries = if real.is_dir() {
            list_folder(&real, skip).with_context(|| format!("cannot read {}", path.display()))?
        } else {
            let original = owner.as_ref().map(|owner| owner.original.clone()).filter(|name| !name.is_empty());
            vec![Entry { path: vec![original.unwrap_or(full)], origin: Origin::Disk(real) }]
        };
        let canvas = owner.as_ref().filter(|owner| owner.upload > 0);
        let (is_from_canvas, is_late) = (canvas.is_some(), canvas.is_some_and(|owner| owner.late));
        let (name, id) = owner.map_or((name, None), |owner| (owner.name, owner.id));
        Ok(Self { name, id, entries, is_from_canvas, is_late, ..Self::default() })
    }

    /// The submission whose `files` an earlier run has read.
    pub fn kept(name: String, id: Option<String>, notes: Vec<String>, files: Files) -> Self {
        Self { name, id, notes, kept: Some(files), ..Self::default() }
    }

    /// Reads its files.
    pub fn files(&self) -> Result<Files, Problem> {
        self.files_with(false)
    }

    /// The same, and with `keeps_data` the contents of those that are not source.
    pub fn files_with(&self, keeps_data: bool) -> Result<Files, Problem> {
        self.doubt.clone().map_or(Ok(()), |doubt| Err(Problem::Review(doubt)))?;
        let mut files = self.kept.clone().map_or_else(|| super::files::load(&self.entries, keeps_data), Ok)?;
        files.entry.clone_from(&self.entry);
        uploads::restore_names(&mut files, &self.uploads);
        Ok(files)
    }
}

fn is_housekeeping(entry: &Entry) -> bool {
    let name = entry.name().to_lowercase();
    let is_list = name.ends_with(".csv") && ["grade", "roster", "mark"].iter().any(|word| name.contains(word));
    entry.path.len() == 1
        && !matches!(entry.origin, Origin::Folder)
        && (["readme", "license"].contains(&download_names::stem(&name)) && !language::is_wanted(&name)
            || name == "index.html"
            || is_list)
}

/// The entries one level down, if all lie in one folder or zip that wraps a class and is not one student's.
fn unwrapped(entries: &[Entry], outer: &str) -> Option<Vec<Entry>> {
    let top = &entries.first()?.path[0];
    if entries.iter().any(|entry| entry.path[0] != *top) || download_names::from_site(top, false).is_some() {
        return None;
    }
    let inner: Vec<Entry> = match entries {
        [only] if only.path.len() == 1 && archive::stem(top).is_some() => only.open(&mut { CLASS_ROOM }).ok()?,
        _ => entries
            .iter()
            .filter(|entry| entry.path.len() > 1)
            .map(|entry| Entry { path: entry.path[1..].to_vec(), ..entry.clone() })
            .collect(),
    };
    let is_named_so = download_names::stem(top) == outer || top.to_lowercase().contains("submissions");
    let from_site = inner.iter().any(|entry| download_names::from_site(&entry.path[0], entry.path.len() > 1).is_some());
    // One student's files hold one program. Too many to load are a class too.
    let holds_several =
        || super::files::load(&inner, false).map_or(inner.len() > 2, |files| language::count_programs(&files) > 1);
    (!inner.is_empty() && (is_named_so || from_site || holds_several())).then_some(inner)
}

impl Class {
    /// Finds the submissions in `path`, leaving out what lies under `skip`.
    pub fn find(path: &Path, skip: Option<&Path>) -> Result<Self> {
        let shown = path.display();
        let mut entries = if path.is_dir() {
            list_folder(path, skip).with_context(|| format!("cannot read {shown}"))?
        } else {
            let file = File::open(path).with_context(|| format!("cannot read {shown}"))?;
            list_archive(file, &mut { CLASS_ROOM }).map_err(|cause| {
                anyhow!("{shown} {cause}; a class is a folder or a zip, and `grade run` grades one file")
            })?
        };
        let mut class = Self::default();
        let outer = path.file_name().unwrap_or_default().to_string_lossy();
        for _ in 0..4 {
            class
                .passed_over
                .extend(entries.extract_if(.., |entry| is_housekeeping(entry)).map(|entry| entry.name().to_owned()));
            let Some(inner) = unwrapped(&entries, download_names::stem(&outer)) else { break };
            entries = inner;
        }
        class.submissions = group(&entries);
        if class.submissions.is_empty() {
            bail!("{shown} holds no submissions");
        }
        Ok(class)
    }
}

/// Gathers the entries by student.
fn group(entries: &[Entry]) -> Vec<Submission> {
    // By name, and then by the site's id or else the file's own name.
    let mut students: BTreeMap<String, BTreeMap<String, Submission>> = BTreeMap::new();
    let download = Download::of(entries.iter().filter(|entry| entry.path.len() == 1).map(Entry::name));
    for same_top in entries.chunk_by(|a, b| a.path[0] == b.path[0]) {
        let top = &same_top[0].path[0];
        let is_folder = same_top.iter().any(|entry| entry.path.len() > 1 || matches!(entry.origin, Origin::Folder));
        let owner = download.owner(top, is_folder);
        let name = owner
            .as_ref()
            .map_or(if is_folder || top == ".." { top } else { download_names::stem(top) }, |owner| &owner.name);
        let id = owner.as_ref().and_then(|owner| owner.id.clone());
        let key = id.clone().unwrap_or_else(|| if owner.is_some() { name.to_owned() } else { top.clone() });
        let submission = students.entry(name.to_owned()).or_default().entry(key).or_default();
        submission.id = id;
        let original = owner.as_ref().map_or(top, |owner| &owner.original);
        if let Some(owner) = owner.as_ref().filter(|owner| owner.upload > 0) {
            submission.is_from_canvas = true;
            if owner.late && !submission.is_late {
                submission.is_late = true;
                submission.notes.push("Canvas marks it late".to_owned());
            }
            let newest = submission.uploads.entry(original.clone()).or_insert(owner.upload);
            if *newest != owner.upload {
                submission.notes.push(uploads::repeated(original));
                if *newest > owner.upload {
                    continue;
                }
                *newest = owner.upload;
                submission.entries.retain(|entry| entry.name() != original);
            }
        }
        submission.entries.extend(same_top.iter().map(|entry| {
            let path =
                if is_folder && entry.path.len() > 1 { entry.path[1..].to_vec() } else { vec![original.clone()] };
            Entry { path, origin: entry.origin.clone() }
        }));
    }
    let mut submissions = Vec::new();
    for (name, namesakes) in students {
        let keys: Vec<String> = namesakes.keys().cloned().collect();
        for (key, submission) in namesakes {
            submissions.push(match (keys.len(), &submission.id) {
                (1, _) => Submission { name: name.clone(), ..submission },
                (_, Some(id)) => Submission { name: format!("{name} ({id})"), ..submission },
                (_, None) => {
                    let doubt = format!("{} have the same name; remove or rename all but one", keys.join(" and "));
                    Submission { name: key, doubt: Some(doubt), ..submission }
                }
            });
        }
    }
    submissions.sort_by(|a, b| a.name.cmp(&b.name));
    for at in 1..submissions.len() {
        // A name that was made unique above can still meet a third file's.
        if submissions[at].name == submissions[at - 1].name {
            submissions[at].name += " (2)";
        }
    }
    submissions
}
