//! Sets the grader up again as it was for a stored class, to regrade some of it or to run one program.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::open_class::OpenClass;
use crate::grade::core_count;
use crate::grade::grader::{Grader, replacement_for};
use crate::grade::intake::Submission;
use crate::grade::marks::disk::replace;
use crate::grade::marks::lateness::is_called;
use crate::grade::marks::layout::secrets_in;
use crate::grade::marks::store::{InputPaths, Store, stored_submission};
use crate::grade::model::results::{Graded, Lesson, Results, Run};
use crate::grade::sandbox::Workspace;
use crate::grade::spec::{Assignment, AssignmentSettings, saved_answers};
use crate::text::plural;

const GRADE_AGAIN: &str = "run `grade class` again with this --out; your decisions are kept";

pub struct Regrader<'w> {
    /// The `--out` folder.
    pub folder: PathBuf,
    /// Where the assignment is now, if it has moved.
    pub assignment: Option<PathBuf>,
    pub workspace: &'w Workspace,
}

/// What a grader is set up from. It is copied out of the class, so that no page waits while the grader is set up.
#[derive(Clone)]
pub struct GraderSetup {
    assignment_name: String,
    run: Run,
    pub(super) lessons: Vec<Lesson>,
}

/// A result before a regrade, and after it.
pub struct Regraded {
    before: Graded,
    pub after: Graded,
}

/// It is told how many are done, and of how many.
pub type RegradeProgress<'p> = &'p (dyn Fn(usize, usize) + Sync);

impl OpenClass {
    pub fn grader_setup(&self) -> GraderSetup {
        GraderSetup {
            assignment_name: self.results.assignment.clone(),
            run: self.results.run.clone(),
            lessons: self.marks.lessons.clone(),
        }
    }

    /// Whether the lessons could change anyone's result.
    pub fn needs_regrade(&self) -> bool {
        self.results.submissions.iter().any(|graded| self.submission_to_regrade(graded, &self.marks.lessons).is_some())
    }

    /// The stored submission behind `graded`, if `class_lessons` could change its result.
    pub(super) fn submission_to_regrade(&self, graded: &Graded, class_lessons: &[Lesson]) -> Option<Submission> {
        let chosen_files = self.marks.chosen_files(&graded.name);
        let lessons = Lesson::with_files(class_lessons, &chosen_files);
        if lessons == graded.about.lessons && !graded.about.is_outdated {
            return None;
        }
        let mut submission = stored_submission(&self.folder, graded)?;
        submission.chosen_files = chosen_files;
        let is_behind = |attempt: &Submission, result: &Graded| {
            let lessons = Lesson::with_files(class_lessons, &attempt.chosen_files);
            attempt.files().is_ok_and(|files| result.is_behind(&files, &lessons))
        };
        let attempts = submission.earlier.iter().chain([&submission]);
        let is_any_behind = attempts.zip(graded.attempts()).any(|(attempt, result)| is_behind(attempt, result));
        (is_any_behind || graded.about.is_outdated).then_some(submission)
    }
}

impl Regrader<'_> {
    fn open_assignment(&self, name: &str, input_paths: Option<&InputPaths>) -> Result<Assignment> {
        if let Some(folder) = &self.assignment {
            // As a path, it cannot be taken for the name of a built-in assignment.
            return Assignment::open(&Path::new(".").join(folder).to_string_lossy());
        }
        let Some(input_paths) = input_paths else { bail!("this folder does not keep the submissions; {GRADE_AGAIN}") };
        match &input_paths.assignment {
            Some(folder) => Assignment::at(folder).with_context(|| {
                let folder = folder.display();
                format!("cannot open the assignment in {folder}; if it has moved, name it with --assignment")
            }),
            None => Assignment::built_in(name).with_context(|| format!("name the folder of {name} with --assignment")),
        }
    }

    /// Calls `work` with the grader that made the stored results. Any other would give marks that cannot stand
    /// beside them, and is refused.
    pub fn with_grader<T>(&self, setup: &GraderSetup, work: impl FnOnce(&Grader<'_>) -> Result<T>) -> Result<T> {
        let GraderSetup { assignment_name, run: stored_run, lessons } = setup;
        let input_paths = InputPaths::read(&self.folder);
        let mut assignment = self.open_assignment(assignment_name, input_paths.as_ref())?;
        if assignment.is_lab() && stored_run.exercises.is_empty() {
            assignment = assignment.into_exercise(assignment_name)?;
        }
        if assignment.name != *assignment_name {
            bail!("these are the results of {assignment_name}, not of {}", assignment.name);
        }
        assignment.learn(lessons);
        let solution_runs = Store::solution_runs(&self.folder);
        for custom in assignment.exercises.iter().filter_map(|exercise| exercise.custom()) {
            custom.solution_runs.known().clone_from(&solution_runs);
        }
        if let Some(lacking) = stored_run.confinement.difference(&self.workspace.protections).next() {
            bail!(
                "the class was graded with the protection {}, which this machine lacks (see `grade doctor`)",
                lacking.name()
            );
        }

        let secrets = [secrets_in(&self.folder), input_paths.unwrap_or_default().submissions].concat();
        let settings = AssignmentSettings::of_run(stored_run);
        let changed = format!("the assignment has changed since the class was graded; {GRADE_AGAIN}");
        ensure!(settings.exercises.len() == assignment.exercises.len(), changed);
        let grader = Grader::new(&assignment, &settings, self.workspace, &secrets)?;
        let new_run = grader.results(Vec::new()).run;
        if new_run.tool != stored_run.tool {
            bail!("the class was graded by answerkey {}, and this is {}; {GRADE_AGAIN}", stored_run.tool, new_run.tool);
        }
        ensure!(new_run.is_like(stored_run), changed);
        work(&grader)
    }

    /// What would become of each of the `students` if `lesson` were taught. Nothing is stored, and no program is run.
    pub fn preview(&self, setup: &GraderSetup, lesson: Lesson, students: &[Graded]) -> Result<Vec<String>> {
        let mut setup = setup.clone();
        setup.lessons.push(lesson.clone());
        self.with_grader(&setup, |grader| {
            let change_of = |before: &Graded| match grader.preview(before, &lesson, &self.folder) {
                Some(after) if after.score.is_some() => format!("{}: {}", before.name, graders_mark(&after)),
                Some(_) => format!("{}: still needs you", before.name),
                None => format!("{}: is run again", before.name),
            };
            Ok(students.par_iter().map(change_of).collect())
        })
    }

    /// Writes the class's answers to open questions into the assignment's folder, and says what it has done.
    pub fn save_answers(&self, setup: &GraderSetup) -> Result<String> {
        let assignment = self.open_assignment(&setup.assignment_name, InputPaths::read(&self.folder).as_ref())?;
        let folder = assignment.path().filter(|path| path.is_dir());
        let folder = folder.context("a built-in assignment, or one in a zip, has no folder to keep answers in")?;
        let (text, count) = saved_answers::with_lessons(folder, &setup.lessons)?;
        ensure!(count > 0, "no question has been answered yet");
        let path = folder.join(saved_answers::FILE);
        replace(&path, |file| Ok(file.write_all(text.as_bytes())?))?;
        Ok(format!("wrote {} to {}", plural(count, "answer"), path.display()))
    }

    /// A warning for each extension in the assignment that is for none of the `students`.
    pub fn unmatched_extensions(&self, setup: &GraderSetup, students: &[Graded]) -> Result<Vec<String>> {
        let assignment = self.open_assignment(&setup.assignment_name, InputPaths::read(&self.folder).as_ref())?;
        let Some(rules) = assignment.config().late_rules()? else { return Ok(Vec::new()) };
        let is_of = |name: &str, graded: &Graded| is_called(name, &graded.name, graded.about.id.as_deref());
        let unmatched = rules.extensions.keys().filter(|name| !students.iter().any(|graded| is_of(name, graded)));
        Ok(unmatched
            .map(|name| format!("[late] has an extension for {name:?}, and nobody here has that name or id"))
            .collect())
    }

    /// Says why nobody could be regraded, before a lesson is stored in vain.
    pub fn check(&self, setup: &GraderSetup) -> Result<()> {
        self.with_grader(setup, |_| Ok(())).context("cannot regrade")
    }

    /// Grades again whoever the lessons could affect, and stores the class with its reports.
    pub fn regrade(&self, store: &Store, progress: RegradeProgress<'_>) -> Result<Vec<Regraded>> {
        let class = OpenClass::open(&self.folder)?;
        let mut outdated = Vec::new();
        let mut submissions = Vec::new();
        for graded in &class.results.submissions {
            if let Some(submission) = class.submission_to_regrade(graded, &class.marks.lessons) {
                outdated.push(graded);
                submissions.push(submission);
            }
        }

        let mut results = class.results.clone();
        if !submissions.is_empty() {
            let fresh = self.grade(&class.grader_setup(), &submissions, store, progress)?;
            for (before, submission) in outdated.iter().zip(&submissions) {
                let index = results.position(&before.name)?;
                results.submissions[index] = replacement_for(before, submission, &fresh.submissions)
                    .with_context(|| format!("{} got no result", before.name))?;
            }
            results.run.toolchains.extend(fresh.run.toolchains);
        }
        store.save(&mut results)?;

        let mut regraded = Vec::new();
        for before in outdated {
            let after = results.submissions[results.position(&before.name)?].clone();
            regraded.push(Regraded { before: before.clone(), after });
        }
        Ok(regraded)
    }

    fn grade(
        &self,
        setup: &GraderSetup,
        submissions: &[Submission],
        store: &Store,
        progress: RegradeProgress<'_>,
    ) -> Result<Results> {
        let total = submissions.len();
        let done = AtomicUsize::new(0);
        progress(0, total);
        let results = self.with_grader(setup, |grader| {
            let run = grader.grade_class(submissions, core_count(), Some(store), &setup.lessons, &|_| {
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            })?;
            Ok(grader.results(run.graded))
        })?;
        ensure!(results.submissions.len() == total, "the regrade was interrupted; `grade review` carries it on");
        Ok(results)
    }
}

/// The grader's score, or its status if it gave none.
pub(super) fn graders_mark(graded: &Graded) -> String {
    let result = graded.grader_result();
    result.score.map_or(result.status.to_string(), |score| score.to_string())
}

impl std::fmt::Display for Regraded {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = &self.after.name;
        let before = graders_mark(&self.before);
        let after = graders_mark(&self.after);
        if before == after {
            return write!(out, "{name}: still {after}");
        }
        let stands = if self.after.about.teacher.is_some() { ", but your own mark stands" } else { "" };
        write!(out, "{name}: {before} -> {after}{stands}")
    }
}
