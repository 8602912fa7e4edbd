//! Tells the programs in one upload apart, so that a fault in one cannot reach another.

use std::collections::BTreeSet;

use crate::grade::build::language::{self, file_name, folder_of};
use crate::grade::intake::Files;

/// The source files that could hold an exercise: those with something in them, tests aside.
pub fn work_in(files: &Files) -> Vec<&str> {
    let source = files.source.iter().filter(|(path, text)| {
        language::of(path).is_some() && !text.trim().is_empty() && !language::is_test_or_script(path, text)
    });
    source.map(|(path, _)| path.as_str()).collect()
}

fn shared_folder_count(one: &str, other: &str) -> usize {
    let pairs = folder_of(one).split_terminator('/').zip(folder_of(other).split_terminator('/'));
    pairs.take_while(|(one, other)| one == other).count()
}

/// `files` without those that have a namesake nearer to `path`, as `ex2/util.py` has for `ex1/main.py`.
fn nearest_to(files: &Files, path: &str) -> Files {
    let mut nearest = files.clone();
    nearest.source.retain(|candidate, _| {
        let mut namesakes = files.source.keys().filter(|other| file_name(other) == file_name(candidate));
        let is_nearer = |other: &String| {
            other == path
                || candidate != path && shared_folder_count(other, path) > shared_folder_count(candidate, path)
        };
        !namesakes.any(|other| other != candidate && is_nearer(other))
    });
    nearest
}

/// The file at `path`, and all that it uses in turn.
pub fn parts_of(files: &Files, path: &str) -> BTreeSet<String> {
    let Some(language) = language::of(path) else { return BTreeSet::new() };
    language::parts_of(&nearest_to(files, path), language, path).into_iter().map(str::to_owned).collect()
}

/// The files in which separate programs start. Every file with work in it is part of one of them.
pub fn starts_in(files: &Files) -> Vec<&str> {
    let work = work_in(files);
    let parts: Vec<BTreeSet<String>> = work.iter().map(|path| parts_of(files, path)).collect();
    let mut starts = Vec::new();
    for (position, &path) in work.iter().enumerate() {
        let has_its_own_main =
            language::of(path).is_some_and(|language| language.is_compiled() && language.has_main(&files.source[path]));
        // Of files that use each other, the first stands for all.
        let is_used_by =
            |user: usize| parts[user].contains(path) && (user < position || !parts[position].contains(work[user]));
        if has_its_own_main || !(0..work.len()).any(|user| user != position && is_used_by(user)) {
            starts.push(path);
        }
    }
    starts
}

/// The outermost folder of `other` that does not hold `path` too, with its `/`.
fn folder_apart<'o>(other: &'o str, path: &str) -> Option<&'o str> {
    let (end, _) = other.match_indices('/').nth(shared_folder_count(other, path))?;
    Some(&other[..=end])
}

/// The files for the program that is in `own`, without those that only the programs in `others` use.
pub fn without_other_programs(files: &Files, own: &[&str], others: &[&str]) -> Files {
    let needed: BTreeSet<String> = own.iter().flat_map(|path| parts_of(files, path)).collect();
    let foreign: BTreeSet<String> = others.iter().flat_map(|path| parts_of(files, path)).collect();
    let mut selected = if let [only] = own { nearest_to(files, only) } else { files.clone() };
    selected.source.retain(|path, _| needed.contains(path) || !foreign.contains(path));
    selected.data.clear();
    selected.notes.clear();
    selected
}

/// The files for the teacher's commands, which may need any file but those in the folders of `others`.
pub fn without_other_folders(files: &Files, own: &[&str], others: &[&str]) -> Files {
    let mut folders: Vec<&str> = others.iter().filter_map(|other| folder_apart(other, own.first()?)).collect();
    folders.retain(|folder| !own.iter().any(|path| path.starts_with(folder)));
    let is_kept = |path: &String| !folders.iter().any(|folder| path.starts_with(folder));
    let mut selected = files.clone();
    // A project that has a folder of its own needs nothing from beside that.
    let home = others.iter().filter_map(|other| folder_apart(own.first()?, other)).max_by_key(|folder| folder.len());
    let home = home.filter(|home| files.data.keys().any(|path| path.starts_with(home))).unwrap_or_default();
    selected.source.retain(|path, _| is_kept(path) && path.starts_with(home));
    selected.data.retain(|path, _| is_kept(path) && path.starts_with(home));
    selected.notes.clear();
    selected
}
