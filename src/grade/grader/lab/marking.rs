//! Makes one result of the results of a lab's exercises.

use super::matching::{Match, Matching};
use crate::grade::build::language;
use crate::grade::evaluate::PreparedExercise;
use crate::grade::grader::marking::{Marked, rejudge, result_of_problem, with_every_case};
use crate::grade::intake::Files;
use crate::grade::intake::lab_names::ExerciseNames;
use crate::grade::marks::store::KeptRuns;
use crate::grade::model::outcome::Outcome;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{ChosenFile, Graded, Lesson, Status, Verdict, hundredths};
use crate::grade::spec::Assignment;

const NOT_HANDED_IN: &str = "not handed in";

pub struct Lab<'l> {
    exercises: &'l [PreparedExercise<'l>],
    names: ExerciseNames,
    points: f64,
}

fn result_of_match(prepared: &PreparedExercise<'_>, found: Match) -> Marked {
    match found {
        Match::Graded { marked, .. } => *marked,
        Match::Unclear(cause) => {
            let mut graded = result_of_problem(prepared, Problem::Review(cause));
            graded.about.has_several_programs = true;
            graded.into()
        }
        Match::NotHandedIn => {
            let mut graded = with_every_case(prepared, Outcome::wrong(Verdict::Skipped, NOT_HANDED_IN));
            graded.about.not_handed_in = true;
            graded.about.reason = Some(NOT_HANDED_IN.to_owned());
            graded.into()
        }
    }
}

impl<'l> Lab<'l> {
    pub fn new(assignment: &Assignment, exercises: &'l [PreparedExercise<'l>], points: f64) -> Self {
        Self { exercises, names: assignment.exercise_names(), points }
    }

    pub fn position_of(&self, exercise: &str) -> Option<usize> {
        self.exercises.iter().position(|prepared| prepared.exercise.name == exercise)
    }

    /// `files` without a student's copies of the teacher's own.
    fn students_files(&self, files: &Files) -> Files {
        let without_support = |files: Files, prepared: &PreparedExercise<'_>| {
            prepared.builder.build_options.students_files(&files).into_owned()
        };
        let mut students = self.exercises.iter().fold(files.clone(), without_support);
        // The file that one exercise is given may be what students write for another.
        let named = files.source.iter().filter(|(path, _)| self.names.called(language::stem(path)).is_some());
        students.source.extend(named.map(|(path, text)| (path.clone(), text.clone())));
        students
    }

    fn matches(&self, files: &Files, chosen_files: &[ChosenFile]) -> Vec<Match> {
        let mut chosen = vec![None; self.exercises.len()];
        for file in chosen_files.iter().filter(|file| files.source.contains_key(&file.path)) {
            if let Some(position) = file.exercise.as_deref().and_then(|name| self.position_of(name)) {
                chosen[position] = Some(file.path.as_str());
            }
        }
        Matching::new(self.exercises, &self.names, files).finish(&chosen)
    }

    /// The files for each exercise, where they can be told.
    pub fn files_by_exercise(&self, files: &Files, chosen_files: &[ChosenFile]) -> Vec<Option<Files>> {
        let matches = self.matches(&self.students_files(files), chosen_files).into_iter();
        matches.map(|found| if let Match::Graded { files, .. } = found { Some(files) } else { None }).collect()
    }

    /// The files for `exercise` if its program starts at `path`.
    pub fn files_starting_in(&self, files: &Files, path: &str, exercise: usize) -> Files {
        if !files.source.contains_key(path) {
            return Files::default();
        }
        Matching::new(self.exercises, &self.names, files).files_for(exercise, &[path])
    }

    pub fn grade(&self, files: &Files, chosen_files: &[ChosenFile]) -> Marked {
        let files = self.students_files(files);
        let has_source = files.source.keys().any(|path| language::of(path).is_some());
        let takes_any_language =
            self.exercises.iter().any(PreparedExercise::has_teachers_commands) && !files.data.is_empty();
        if !has_source
            && !takes_any_language
            && let Err(problem) = language::choose(&files, &[])
        {
            return self.result_of_problem(&problem);
        }
        let matches = self.exercises.iter().zip(self.matches(&files, chosen_files));
        self.joined(matches.map(|(prepared, found)| result_of_match(prepared, found)))
    }

    /// The result of a submission whose files cannot be read.
    pub fn result_of_problem(&self, problem: &Problem) -> Marked {
        self.joined(self.exercises.iter().map(|prepared| result_of_problem(prepared, problem.clone()).into()))
    }

    /// One result for the lab, from one for each exercise.
    fn joined(&self, results: impl Iterator<Item = Marked>) -> Marked {
        let mut exercises = Vec::new();
        let mut runs = KeptRuns::default();
        for (prepared, marked) in self.exercises.iter().zip(results) {
            let name = prepared.exercise.name.clone();
            runs.exercises.insert(name.clone(), marked.runs);
            exercises.push(Graded { name, ..marked.graded });
        }
        let first_program = exercises.iter().find(|exercise| exercise.about.file.is_some());
        let (language, file) =
            first_program.map(|first| (first.about.language.clone(), first.about.file.clone())).unwrap_or_default();
        let mut graded = Graded::of_lab(exercises, self.points);
        graded.about.language = language;
        graded.about.file = file;
        Marked { graded, runs }
    }

    /// What `earlier` becomes under `lessons`, if they only add answers to its open questions, and its `kept` runs are
    /// enough to judge.
    pub fn rejudge(&self, earlier: &Graded, kept: &KeptRuns, lessons: &[Lesson]) -> Option<Graded> {
        let applied = &earlier.about.lessons;
        let only_adds_answers = applied.iter().all(|lesson| lessons.contains(lesson))
            && lessons.iter().all(|lesson| applied.contains(lesson) || matches!(lesson, Lesson::Question { .. }));
        // An answer could make a program pass, and so settle which exercise it is for.
        if !only_adds_answers || earlier.about.has_several_programs {
            return None;
        }
        let mut exercises = earlier.about.exercises.clone();
        for (prepared, exercise) in self.exercises.iter().zip(&mut exercises) {
            if !exercise.about.open_questions.is_empty() {
                let mut graded = rejudge(prepared, kept.exercises.get(&exercise.name)?)?;
                graded.take_identity_of(exercise);
                *exercise = graded;
            }
        }
        Some(Graded::of_lab(exercises, self.points))
    }
}

/// Some sites show only the files of one upload in each attempt, and students hand in a lab one file at a time. So an
/// exercise that only an earlier attempt has is a question for the teacher, and not a 0.
pub fn ask_about_exercises_of_earlier_attempts(graded: &mut Graded) {
    let mut exercises = graded.about.exercises.clone();
    for (position, exercise) in exercises.iter_mut().enumerate().filter(|(_, exercise)| exercise.about.not_handed_in) {
        let mut attempts = graded.about.earlier_attempts.iter().enumerate().rev();
        let found = attempts.find_map(|(at, attempt)| {
            let earlier = attempt.about.exercises.get(position)?;
            Some((at + 1, earlier.about.file.as_ref()?, earlier.score))
        });
        if let Some((number, file, score)) = found.filter(|(_, _, score)| *score != Some(0.0)) {
            let worth = score.map_or("has no score".to_owned(), |score| format!("earns {}", hundredths(score)));
            let reason = format!("it is not in the latest attempt, but attempt {number} has {file}, which {worth}");
            *exercise = Graded { name: exercise.name.clone(), max_score: exercise.max_score, ..Graded::default() };
            exercise.status = Status::NeedsReview;
            exercise.about.reason = Some(reason);
        }
    }
    if exercises != graded.about.exercises {
        graded.replace_exercises(exercises);
    }
}
