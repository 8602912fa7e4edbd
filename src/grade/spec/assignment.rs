//! An assignment: what a teacher sets, and a student gets one mark for.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::config::FILE;
use super::exercise::Exercise;
use crate::grade::games;
use crate::grade::model::results::Lesson;

/// What a teacher sets.
pub struct Assignment {
    /// Its name in results.
    pub name: String,
    /// Its folder, unless it is built in as it stands.
    pub folder: Option<PathBuf>,
    /// Its exercises. Every assignment has exactly one.
    pub exercises: Vec<Exercise>,
}

impl Assignment {
    fn of(exercise: Exercise) -> Self {
        Self { name: exercise.name.clone(), folder: exercise.folder.clone(), exercises: vec![exercise] }
    }

    /// The built-in assignment called `name`.
    pub fn built_in(name: &str) -> Option<Self> {
        Exercise::built_in(name).map(Self::of)
    }

    /// The assignment in `folder`.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        Exercise::in_folder(folder).map(Self::of)
    }

    /// The built-in assignment called `name`, or else the one in the folder of that name.
    pub fn open(name: &str) -> Result<Self> {
        let path = Path::new(name);
        if let Some(assignment) = Self::built_in(name) {
            if path.join(FILE).is_file() {
                bail!(
                    "{name} is both built in and a folder here; write ./{name} for the folder, or run from elsewhere for the built-in one"
                );
            }
            return Ok(assignment);
        }
        if path.is_dir() {
            return Self::in_folder(path);
        }
        match path.parent() {
            Some(folder) if path.ends_with(FILE) && path.is_file() => Self::in_folder(&Path::new(".").join(folder)),
            _ => {
                bail!("no assignment or folder is called {name:?}; the built-in ones are {}", games::names().join(", "))
            }
        }
    }

    /// Its only exercise.
    pub fn exercise(&self) -> &Exercise {
        &self.exercises[0]
    }

    /// Applies what the teacher has taught the grader during the review.
    pub fn learn(&mut self, lessons: &[Lesson]) {
        for exercise in &mut self.exercises {
            exercise.config.learn(lessons);
        }
    }
}
