//! `questions.toml`: the answers to open questions that a teacher keeps with an assignment, for its next class.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::grade::model::decode;
use crate::grade::model::results::{Lesson, TeacherAnswers};

pub const FILE: &str = "questions.toml";

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Yes,
    No,
}

fn text_in(folder: &Path) -> Result<String> {
    let path = folder.join(FILE);
    if !path.exists() {
        return Ok(String::new());
    }
    Ok(decode(&std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?))
}

pub fn read(folder: &Path) -> Result<TeacherAnswers> {
    let answers: BTreeMap<String, Answer> =
        toml::from_str(&text_in(folder)?).with_context(|| format!("cannot read {}", folder.join(FILE).display()))?;
    Ok(answers.into_iter().map(|(id, answer)| (id, answer == Answer::Yes)).collect())
}

fn line(id: &str, is_yes: bool) -> String {
    format!("{id} = \"{}\"\n", if is_yes { "yes" } else { "no" })
}

/// The file for students. It has the answers without the questions, which may quote a secret case.
pub fn without_questions(answers: &TeacherAnswers) -> String {
    answers.iter().map(|(id, is_yes)| line(id, *is_yes)).collect()
}

/// The text of the file in `folder` with the answers among `lessons` added, and how many those are.
pub fn with_lessons(folder: &Path, lessons: &[Lesson]) -> Result<(String, usize)> {
    let saved = read(folder)?;
    let mut lines: Vec<String> = text_in(folder)?.lines().map(|line| format!("{line}\n")).collect();
    let mut count = 0;
    for lesson in lessons {
        let Lesson::Question { id, text, is_yes } = lesson else { continue };
        count += 1;
        if saved.contains_key(id) {
            let old_line = lines.iter_mut().find(|line| line.trim_start_matches([' ', '"']).starts_with(id));
            *old_line.with_context(|| format!("cannot find the line of {id} in {FILE}"))? = line(id, *is_yes);
        } else {
            lines.push(format!("# {text}\n{}\n", line(id, *is_yes)));
        }
    }
    Ok((lines.concat(), count))
}
