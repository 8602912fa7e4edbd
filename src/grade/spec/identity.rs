//! What an assignment is made of, so that it is known again after it has been moved or edited.

use std::collections::BTreeSet;
use std::path::Path;

use super::assignment::Assignment;
use super::case_files::contents;
use super::custom::CustomExercise;
use super::exercise::Exercise;
use crate::grade::fingerprint;

/// How many hexadecimal digits are kept of each hash.
const HASH_LENGTH: usize = 16;

/// A hash of a file or a folder. What cannot be read is reported when the cases are made.
fn hash_of(path: &Path) -> String {
    if path.is_dir() {
        fingerprint(contents(path).unwrap_or_default().into_values())
    } else {
        fingerprint(std::fs::read(path))
    }
}

fn hashes_of_tests(custom: &CustomExercise) -> Vec<String> {
    let reference = custom.reference.as_deref().map(hash_of).unwrap_or_default();
    let mut hashes = Vec::new();
    for case in custom.listing.cases.values() {
        // Two tasks often have the same input, so the answer counts too, or else the program that gives it.
        let answer = case.answer.as_deref().map_or(reference.clone(), hash_of);
        let given = [&case.input, &case.args, &case.files].into_iter().flatten().map(|path| hash_of(path));
        hashes.push(fingerprint(given.chain([answer])));
    }
    hashes.extend(custom.calls.iter().map(|call| fingerprint([call.line()])));
    hashes.extend(custom.generator.iter().map(|path| fingerprint([&hash_of(path), &reference])));
    hashes.extend(custom.judging_programs().map(|(_, path)| hash_of(path)));
    hashes
}

fn hashes_of_exercise(exercise: &Exercise) -> Vec<String> {
    let Some(folder) = &exercise.folder else { return Vec::new() };
    let config = &exercise.config;
    let mut hashes = exercise.custom().map(hashes_of_tests).unwrap_or_default();
    hashes.extend(config.suite.iter().map(|path| hash_of(&folder.join(path.get_ref()))));
    if let Some(base) = &config.base {
        hashes.extend([fingerprint([base.get_ref()]), fingerprint([config.text()])]);
    }
    hashes
}

impl Assignment {
    /// A hash of each of its cases, calls and programs. No flag changes them, and a built-in assignment has none.
    pub fn part_hashes(&self) -> BTreeSet<String> {
        self.exercises.iter().flat_map(hashes_of_exercise).map(|hash| hash[..HASH_LENGTH].to_owned()).collect()
    }
}
