//! Tries a reply or a word on the class before it is taught. Nothing is stored.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::open_class::OpenClass;
use super::regrader::{GraderSetup, Regrader, graders_mark};
use super::steps::LessonRequest;
use crate::grade::grader::Grader;
use crate::grade::intake::Submission;
use crate::grade::model::results::{Graded, Lesson};

/// How many of the solution's words an error offers in place of one that it never prints.
const MOST_OFFERED_WORDS: usize = 5;

/// What a preview needs. It is copied out of the class, so that no page waits while programs run.
pub struct LessonPreview {
    /// The grader as it would be with the new lessons.
    setup: GraderSetup,
    new_lessons: Vec<Lesson>,
    /// Those who have points to lose, and whom the lessons could affect.
    students: Vec<(Graded, Submission)>,
}

impl OpenClass {
    pub fn lesson_preview(&self, request: &LessonRequest) -> Result<LessonPreview> {
        let mut preview =
            LessonPreview { setup: self.grader_setup(), new_lessons: request.learn.clone(), students: Vec::new() };
        let Some(change) = self.lesson_step(request)?.lessons else { return Ok(preview) };
        // An answer to an open question is a ruling, and it is meant to cost points if it is no.
        if request.learn.iter().any(|lesson| matches!(lesson, Lesson::Answer { .. } | Lesson::Word { .. })) {
            for graded in &self.results.submissions {
                let has_points = graded.about.teacher.is_none() && graded.grader_result().score > Some(0.0);
                if has_points && let Some(submission) = self.submission_to_regrade(graded, &change.after) {
                    preview.students.push((graded.clone(), submission));
                }
            }
        }
        preview.setup.lessons = change.after;
        Ok(preview)
    }
}

impl Regrader<'_> {
    /// Each mark that the new lessons would lower or take away, in words.
    pub fn falling_marks(&self, preview: &LessonPreview) -> Result<Vec<String>> {
        let outcome = self.with_grader(&preview.setup, |grader| {
            let fall_of = |(before, submission): &(Graded, Submission)| {
                let after = grader.grade(submission);
                let has_fallen = after.score < before.grader_result().score;
                has_fallen.then(|| format!("{}: {} -> {}", before.name, graders_mark(before), graders_mark(&after)))
            };
            let words = solutions_words(grader)?;
            Ok(check_words(&preview.new_lessons, &words.unwrap_or_default())
                .map(|()| preview.students.par_iter().filter_map(fall_of).collect()))
        });
        outcome.context("cannot regrade")?
    }

    /// The words in the solution's output, in lower case. A built-in assignment has no solution.
    pub fn solutions_words(&self, setup: &GraderSetup) -> Result<Option<BTreeSet<String>>> {
        self.with_grader(setup, solutions_words)
    }
}

fn solutions_words(grader: &Grader<'_>) -> Result<Option<BTreeSet<String>>> {
    let mut words = BTreeSet::new();
    for prepared in &grader.exercises {
        let Some(custom) = prepared.exercise.custom() else { return Ok(None) };
        if custom.has_fixed_inputs() {
            let cases = custom.cases(prepared.settings, grader.workspace)?;
            words.extend(cases.iter().flat_map(|case| words_in(case.answer.text())));
        }
    }
    Ok(Some(words))
}

fn words_in(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Refuses to read anything as a word that the solution never prints, if its words are `known`.
fn check_words(lessons: &[Lesson], known: &BTreeSet<String>) -> Result<()> {
    for lesson in lessons {
        if let Lesson::Word { word, .. } = lesson
            && let Some(unknown) = words_in(word).find(|word| !known.is_empty() && !known.contains(word))
        {
            let mut nearest: Vec<&str> = known.iter().map(String::as_str).collect();
            nearest.sort_by_cached_key(|known| strsim::damerau_levenshtein(known, &unknown));
            nearest.truncate(MOST_OFFERED_WORDS);
            bail!("the solution never prints {unknown:?}; its nearest words are {}", nearest.join(", "));
        }
    }
    Ok(())
}
