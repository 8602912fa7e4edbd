//! Refuses a class whose files and folders are plainly not named for students.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::lab_names::ExerciseNames;
use super::submission::Submission;
use crate::grade::regex;

/// What a course site adds to a name: a date with a time, a numbered attempt or submission, or the number of a copy.
static SITES_ADDITION: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"20[0-9]{2}[-_.]?[01][0-9][-_.]?[0-3][0-9][-_ T]+[0-2]?[0-9][-_.:h]?[0-5][0-9]",
        r"|20[0-9]{2},? [0-9]{1,2}[_.:]?[0-5][0-9]",
        r"|(?i:(?:^|[-_ ])attempt[-_ ]?[0-9]|^submission[-_][0-9]{4,}$)",
        r"| ?\([0-9]{1,2}\)$"
    ))
});

const ADVICE: &str = "Give each student a file or a folder with the student's name, or add --keep-names to grade them \
    under the names that they have";

/// Checks the `submissions` that no known site has named.
pub fn check(submissions: &[Submission], exercises: &ExerciseNames) -> Result<()> {
    let plain = submissions.iter().filter(|submission| submission.upload.is_none() && submission.id.is_none());
    let names: Vec<&str> = plain.map(|submission| submission.name.as_str()).collect();
    let half_or_more_of_the_class = |found: &[&str]| !found.is_empty() && 2 * found.len() >= submissions.len();

    let from_a_site: Vec<&str> = names.iter().copied().filter(|name| SITES_ADDITION.is_match(name)).collect();
    if from_a_site.len() > 1 && half_or_more_of_the_class(&from_a_site) {
        bail!(
            "its layout is not understood, since names such as {:?} are not students' names. The downloads of Canvas, \
             Moodle, Blackboard Original, D2L Brightspace and Microsoft Teams are understood. {ADVICE}",
            from_a_site[0]
        );
    }
    let of_exercises: Vec<&str> = names.iter().copied().filter(|name| exercises.found_in(name).is_some()).collect();
    if half_or_more_of_the_class(&of_exercises) {
        bail!(
            "{:?} is named for an exercise, and a lab needs all of a student's files in one folder or zip. `grade run` \
             grades one student. {ADVICE}",
            of_exercises[0]
        );
    }
    Ok(())
}
