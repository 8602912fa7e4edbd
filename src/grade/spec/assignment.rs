//! An assignment: what a teacher sets, and a student gets one mark for. It is one exercise, or a lab of several.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::config::{Config, FILE};
use super::exercise::Exercise;
use super::lab;
use crate::grade::games;
use crate::grade::intake::Wanted;
use crate::grade::intake::archive::is_zip;
use crate::grade::intake::lab_names::ExerciseNames;
use crate::grade::model::results::{CountedAttempt, Lesson, MarkingPolicy, Run};
use crate::grade::model::settings::{Flags, Settings};

/// What a teacher sets.
pub struct Assignment {
    /// Its name in results.
    pub name: String,
    /// Its folder, unless it is built in as it stands.
    pub folder: Option<PathBuf>,
    /// Its exercises, of which there is just one unless it is a lab.
    pub exercises: Vec<Exercise>,
    /// A lab's own `assignment.toml`, or the defaults.
    lab_config: Option<Config>,
    /// The zip that it came in, and where that is unpacked.
    zip: Option<(PathBuf, TempDir)>,
}

/// The settings in force for an assignment.
#[derive(Clone)]
pub struct AssignmentSettings {
    pub whole: Settings,
    /// Those of each exercise. In a lab, their points are shares of the whole's.
    pub exercises: Vec<Settings>,
}

impl AssignmentSettings {
    /// The settings that `run` was made with.
    pub fn of_run(run: &Run) -> Self {
        let mut exercises: Vec<Settings> = run.exercises.iter().map(|exercise| exercise.settings.clone()).collect();
        if exercises.is_empty() {
            exercises.push(run.settings.clone());
        }
        Self { whole: run.settings.clone(), exercises }
    }
}

impl Assignment {
    fn of(exercise: Exercise) -> Self {
        let (name, folder) = (exercise.name.clone(), exercise.folder.clone());
        Self { name, folder, exercises: vec![exercise], lab_config: None, zip: None }
    }

    /// The built-in assignment called `name`.
    pub fn built_in(name: &str) -> Option<Self> {
        Exercise::built_in(name).map(Self::of)
    }

    /// The assignment in `folder`.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let Some((config, exercises)) = lab::read(folder)? else { return Exercise::in_folder(folder).map(Self::of) };
        let folder = dunce::canonicalize(folder)?;
        Ok(Self { name: config.name_in(&folder), folder: Some(folder), exercises, lab_config: Some(config), zip: None })
    }

    fn in_zip(path: &Path) -> Result<Self> {
        let unpacked = tempfile::tempdir()?;
        let folder = unpacked.path().join(path.file_stem().unwrap_or_default());
        zip::ZipArchive::new(File::open(path)?)?
            .extract_unwrapped_root_dir(&folder, zip::read::root_dir_common_filter)?;
        Ok(Self { zip: Some((dunce::canonicalize(path)?, unpacked)), ..Self::in_folder(&folder)? })
    }

    /// The assignment in the folder or the zip at `path`.
    pub fn at(path: &Path) -> Result<Self> {
        if path.is_file() && is_zip(&path.to_string_lossy()) {
            return Self::in_zip(path).with_context(|| format!("cannot open {} as an assignment", path.display()));
        }
        Self::in_folder(path)
    }

    /// The built-in assignment called `name`, or else the one in the folder or the zip of that name.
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
        if path.is_dir() || path.is_file() && is_zip(name) {
            return Self::at(path);
        }
        match path.parent() {
            Some(folder) if path.ends_with(FILE) && path.is_file() => Self::in_folder(&Path::new(".").join(folder)),
            _ => {
                bail!("no assignment or folder is called {name:?}; the built-in ones are {}", games::names().join(", "))
            }
        }
    }

    /// The exercise of a lab that is called `name`, as an assignment by itself.
    pub fn into_exercise(mut self, name: &str) -> Result<Self> {
        let Some(position) = self.exercises.iter().position(|exercise| exercise.name == name) else {
            bail!("{} has no exercise called {name:?}; it has {}", self.name, self.list_of_exercises());
        };
        Ok(Self { zip: self.zip, ..Self::of(self.exercises.swap_remove(position)) })
    }

    /// The names of its exercises, with commas between them.
    pub fn list_of_exercises(&self) -> String {
        self.exercises.iter().map(|exercise| exercise.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// The folder or the zip from which it can be opened again.
    pub fn path(&self) -> Option<&Path> {
        self.zip.as_ref().map(|(path, _)| path.as_path()).or(self.folder.as_deref())
    }

    /// Whether its exercises are subfolders, even if there is just one so far.
    pub fn is_lab(&self) -> bool {
        self.lab_config.is_some()
    }

    /// The `assignment.toml` that holds for the whole.
    pub fn config(&self) -> &Config {
        self.lab_config.as_ref().unwrap_or(&self.exercises[0].config)
    }

    /// The settings that `flags` and the assignment come to.
    pub fn settings(&self, flags: &Flags) -> AssignmentSettings {
        let whole = Settings::new(flags, self.config());
        let Some(config) = &self.lab_config else {
            return AssignmentSettings { exercises: vec![whole.clone()], whole };
        };
        let total_weight: f64 = self.exercises.iter().map(|exercise| config.weight_of(&exercise.name)).sum();
        let mut exercises = Vec::new();
        for exercise in &self.exercises {
            let points = whole.points * config.weight_of(&exercise.name) / total_weight;
            let flags = Flags { points: Some(points), hide: whole.hide, ..flags.clone() };
            exercises.push(Settings::new(&flags, &exercise.config));
        }
        AssignmentSettings { whole, exercises }
    }

    /// What it adds to the grader's score, and takes from it.
    pub fn marking_policy(&self) -> Result<MarkingPolicy> {
        let config = self.config();
        Ok(MarkingPolicy {
            rubric: config.rubric_items()?,
            late: config.late_rules()?.map(|rules| rules.policy),
            attempts: config.attempts.as_ref().map_or(CountedAttempt::Latest, |attempts| *attempts.get_ref()),
        })
    }

    /// The names by which students' files show their exercises. There are none unless it is a lab.
    pub fn exercise_names(&self) -> ExerciseNames {
        if !self.is_lab() {
            return ExerciseNames::default();
        }
        ExerciseNames::new(self.exercises.iter().map(Exercise::names_in_a_lab))
    }

    /// What must be read of each submission.
    pub fn wanted_files(&self) -> Wanted {
        Wanted {
            data: self.exercises.iter().any(|exercise| exercise.config.run.is_some()),
            every_program: self.is_lab(),
        }
    }

    /// What in its files has no effect.
    pub fn warnings(&self) -> Vec<String> {
        let with_points = self.exercises.iter().filter(|exercise| self.is_lab() && exercise.config.points.is_some());
        with_points
            .map(|exercise| {
                format!("the points of {} do not count in a lab; use [weights] in the lab's {FILE}", exercise.name)
            })
            .collect()
    }

    /// Applies what the teacher has taught the grader during the review.
    pub fn learn(&mut self, lessons: &[Lesson]) {
        for exercise in &mut self.exercises {
            exercise.config.learn(lessons);
        }
    }
}
