//! Adds what a teacher has taught in a review to the assignment's `[answers]`, `[words]` and answers to questions.

use toml::Spanned;

use super::config::Config;
use crate::grade::model::results::Lesson;

/// A key that is not in the file, and so has no place in it.
fn key_without_span(text: &str) -> Spanned<String> {
    Spanned::new(0..0, text.to_owned())
}

impl Config {
    /// Lays `lessons` over `[answers]` and `[words]`. The file's text stays, and so does the hash of the cases.
    pub fn learn(&mut self, lessons: &[Lesson]) {
        for lesson in lessons {
            match lesson {
                Lesson::Answer { prompt, reply } => {
                    self.answers.retain(|known, _| !lesson.is_about(known.get_ref()));
                    self.answers.insert(key_without_span(prompt), reply.clone().into());
                }
                Lesson::Word { word, other } => {
                    for synonyms in self.words.values_mut() {
                        synonyms.retain(|synonym| !lesson.is_about(synonym));
                    }
                    self.words.retain(|_, synonyms| !synonyms.is_empty());
                    self.words.entry(key_without_span(word)).or_default().push(other.clone());
                }
                Lesson::Question { id, is_yes, .. } => {
                    self.teacher_answers.insert(id.clone(), *is_yes);
                }
                Lesson::File(_) => {}
            }
        }
    }
}
