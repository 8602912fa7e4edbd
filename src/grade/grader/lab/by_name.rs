//! Finds each exercise's files by their names, their folders' names, and the names of what they define.

use std::collections::BTreeSet;

use super::programs::{parts_of, work_in};
use crate::grade::build::language::{self, folder_of, stem};
use crate::grade::intake::Files;
use crate::grade::intake::lab_names::ExerciseNames;
use crate::grade::spec::Exercise;

/// Other endings under which a program may have been handed in.
const UNREAD_WORK: [&str; 24] = [
    "ipynb", "rb", "cs", "go", "kt", "php", "ts", "r", "m", "swift", "pl", "scala", "lua", "pas", "vb", "sh", "rar",
    "7z", "tar", "gz", "tgz", "doc", "docx", "rtf",
];

/// The exercise that the file at `path` is named for, or else one of its folders after `wrapper`.
fn exercise_of(path: &str, wrapper: &str, names: &ExerciseNames) -> Option<usize> {
    let folders = folder_of(path).strip_prefix(wrapper).unwrap_or_default().rsplit('/');
    let mut named_folders = folders.filter_map(|folder| names.found_in(folder.trim_end_matches(".zip")));
    names.called(stem(path)).or_else(|| named_folders.next()).or_else(|| names.found_in(stem(path)))
}

/// The folders that all of several programs lie in. Their names say nothing of any one of them.
fn wrapper<'f>(starts: &[&'f str]) -> &'f str {
    let [first, _, ..] = starts else { return "" };
    let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    folders.find(|folder| starts.iter().all(|start| start.starts_with(folder))).unwrap_or_default()
}

/// The files that define a function or a class which the exercise at `position` uses, and no other does.
fn defining_files<'f>(files: &'f Files, exercises: &[&Exercise], position: usize) -> Vec<&'f str> {
    let users_of = |name: &str| (0..exercises.len()).filter(|&at| exercises[at].uses_name(name)).collect::<Vec<_>>();
    let mut found = work_in(files);
    found.retain(|path| {
        let syntax = language::of(path).and_then(|language| language.parse(&files.source[*path]));
        syntax.is_some_and(|syntax| {
            let mut names = syntax.defined_names().into_iter();
            names.any(|name| !["main", "Main", "__init__"].contains(&name) && users_of(name) == [position])
        })
    });
    found
}

/// The files that are named for each of `exercises`. `starts` are the files in which programs start.
pub fn named_files<'f>(
    files: &'f Files,
    starts: &[&'f str],
    exercises: &[&Exercise],
    names: &ExerciseNames,
) -> Vec<Vec<&'f str>> {
    let work = work_in(files);
    let wrapper = wrapper(starts);
    let mut named = vec![Vec::new(); exercises.len()];
    for path in files.source.keys().filter(|path| language::of(path).is_some()) {
        // An empty file, or one that is named like a test, counts only under an exercise's very name.
        let exercise =
            if work.contains(&path.as_str()) { exercise_of(path, wrapper, names) } else { names.called(stem(path)) };
        if let Some(exercise) = exercise {
            named[exercise].push(path.as_str());
        }
    }
    // A program that uses the files of just one exercise is that exercise's main file.
    let unnamed: Vec<&str> = starts.iter().copied().filter(|start| !named.concat().contains(start)).collect();
    for start in unnamed {
        let parts: BTreeSet<String> = parts_of(files, start);
        let used: Vec<usize> =
            (0..named.len()).filter(|&at| named[at].iter().any(|path| parts.contains(*path))).collect();
        if let [only] = used[..]
            && (stem(start).eq_ignore_ascii_case("main") || !named[only].iter().any(|path| can_start(files, path)))
        {
            named[only].push(start);
        }
    }
    let named_for_any = named.concat();
    for (position, paths) in named.iter_mut().enumerate().filter(|(at, _)| !exercises[*at].runs_a_program()) {
        if paths.is_empty() {
            *paths = defining_files(files, exercises, position);
            // Another exercise may have a function of the same name. Its file counts only if no other has one.
            if paths.iter().any(|path| !named_for_any.contains(path)) {
                paths.retain(|path| !named_for_any.contains(path));
            }
        }
    }
    named
}

fn can_start(files: &Files, path: &str) -> bool {
    language::starts_a_program(path, &files.source[path])
}

/// The files that are not source, and yet may hold the exercise at `position`.
pub fn unread_files<'f>(files: &'f Files, position: usize, names: &ExerciseNames) -> Vec<&'f str> {
    let may_hold_it = |path: &&String| match exercise_of(path, "", names) {
        Some(exercise) => exercise == position,
        None => UNREAD_WORK.contains(&language::extension(path).as_str()),
    };
    files.others.iter().filter(may_hold_it).map(String::as_str).collect()
}
