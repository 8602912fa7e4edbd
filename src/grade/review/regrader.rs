//! Sets the grader up again as it was for a stored class, to regrade some of it or to run one program.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail, ensure};

use super::OpenClass;
use crate::grade::grader::Grader;
use crate::grade::intake::Submission;
use crate::grade::marks::layout::secrets_in;
use crate::grade::marks::store::{InputPaths, Store, stored_submission};
use crate::grade::model::results::{Graded, Lesson, Results, Run};
use crate::grade::model::visible;
use crate::grade::sandbox::Workspace;
use crate::grade::spec::Assignment;

const AGAIN: &str = "run `grade class` again with this --out; your decisions are kept";

pub struct Regrader<'w> {
    pub folder: PathBuf,
    /// Where the assignment is now, if it has moved.
    pub assignment: Option<PathBuf>,
    pub workspace: &'w Workspace,
}

/// What a grader is set up from, apart from the desk, so that no page waits while it is.
pub struct Setting {
    assignment: String,
    run: Run,
    lessons: Vec<Lesson>,
}

/// A result before a regrade, and after it.
pub struct Regraded {
    pub before: Graded,
    pub after: Graded,
}

/// Told how many are done, and of how many.
pub type Counter<'c> = &'c (dyn Fn(usize, usize) + Sync);

impl OpenClass {
    pub fn setting(&self) -> Setting {
        let Results { assignment, run, .. } = &self.results;
        Setting { assignment: assignment.clone(), run: run.clone(), lessons: self.marks.lessons.clone() }
    }

    /// Those whose results a lesson could change, each with its kept submission.
    fn behind(&self) -> Vec<(&Graded, Submission)> {
        let behind = |graded: &Graded| {
            let entry = self.marks.chosen_file(&graded.name).map(str::to_owned);
            let lessons = Lesson::with_file(&self.marks.lessons, entry.as_deref());
            let mut submission =
                (lessons != graded.about.lessons).then(|| stored_submission(&self.folder, graded))??;
            submission.entry = entry;
            graded.is_behind(&submission.files().ok()?, &lessons).then_some(submission)
        };
        self.results.submissions.iter().filter_map(|graded| Some((graded, behind(graded)?))).collect()
    }
}

impl Regrader<'_> {
    fn open(&self, name: &str, origin: Option<&InputPaths>) -> Result<Assignment> {
        let found = match (self.assignment.as_deref(), origin) {
            (Some(folder), _) => Assignment::open(&Path::new(".").join(folder).to_string_lossy()),
            (_, Some(InputPaths { assignment: Some(folder), .. })) => {
                Assignment::in_folder(folder).with_context(|| {
                    format!(
                        "cannot open the assignment in {}; if it has moved, name it with --assignment",
                        folder.display()
                    )
                })
            }
            (_, Some(_)) => {
                Assignment::built_in(name).with_context(|| format!("name the folder of {name} with --assignment"))
            }
            (_, None) => bail!("this folder does not keep the submissions; {AGAIN}"),
        }?;
        ensure!(found.name == name, "these are the results of {name}, not of {}", found.name);
        Ok(found)
    }

    /// Calls `work` with the grader that made the stored results. Any other would give marks that cannot stand
    /// beside them, and is refused.
    pub fn with_grader<T>(
        &self,
        setting: &Setting,
        work: impl FnOnce(&Grader<'_>, &Assignment) -> Result<T>,
    ) -> Result<T> {
        let (Setting { run, lessons, .. }, origin) = (setting, InputPaths::read(&self.folder));
        let mut assignment = self.open(&setting.assignment, origin.as_ref())?;
        assignment.learn(lessons);
        if let Some(lacking) = run.confinement.iter().find(|own| !self.workspace.protections.contains(own)) {
            bail!(
                "the class was graded with the protection {}, which this machine lacks (see `grade doctor`)",
                lacking.name()
            );
        }
        let secrets = [secrets_in(&self.folder), origin.unwrap_or_default().submissions].concat();
        let grader = Grader::new(&assignment, &run.settings, self.workspace, &secrets)?;
        let now = grader.results(Vec::new()).run;
        ensure!(
            now.tool == run.tool,
            "the class was graded by answerkey {}, and this is {}; {AGAIN}",
            run.tool,
            now.tool
        );
        ensure!(now.is_like(run), "the assignment has changed since the class was graded; {AGAIN}");
        work(&grader, &assignment)
    }

    /// Says why nobody could be regraded, before a lesson is stored in vain.
    pub fn check(&self, setting: &Setting) -> Result<()> {
        self.with_grader(setting, |_, _| Ok(())).context("cannot regrade")
    }

    /// Grades again whoever the lessons could affect, and stores the class with its reports.
    pub fn regrade(&self, store: &Store, counter: Counter<'_>) -> Result<Vec<Regraded>> {
        let desk = OpenClass::open(&self.folder)?;
        let (earlier, submissions): (Vec<&Graded>, Vec<Submission>) = desk.behind().into_iter().unzip();
        let (mut results, done) = (desk.results.clone(), AtomicUsize::new(0));
        let mut fresh = Vec::new();
        if !submissions.is_empty() {
            counter(0, submissions.len());
            let progress = |_: &str| counter(done.fetch_add(1, Ordering::Relaxed) + 1, submissions.len());
            let jobs = std::thread::available_parallelism().map_or(1, NonZero::get);
            let run = self.with_grader(&desk.setting(), |grader, _| {
                let run = grader.grade_class(&submissions, jobs, Some(store), &desk.marks.lessons, &progress)?;
                Ok(grader.results(run.graded))
            })?;
            ensure!(
                run.submissions.len() == submissions.len(),
                "the regrade was interrupted; `grade review` carries it on"
            );
            results.run.toolchains.extend(run.run.toolchains);
            fresh = run.submissions;
        }
        for (before, submission) in earlier.iter().zip(&submissions) {
            // A namesake may be stored under another name than the one that was handed in.
            let name = visible::line(&submission.name, 300);
            let is_own = |graded: &&Graded| graded.name == name && graded.about.id == before.about.id;
            let mut after = fresh.iter().find(is_own).with_context(|| format!("{name} got no result"))?.clone();
            (after.name, after.about.arrival) = (before.name.clone(), before.about.arrival.clone());
            let at = results.position(&before.name)?;
            results.submissions[at] = after;
        }
        store.save(&mut results)?;
        let regraded = |before: &Graded| {
            Ok(Regraded { before: before.clone(), after: results.submissions[results.position(&before.name)?].clone() })
        };
        earlier.into_iter().map(regraded).collect()
    }
}

impl std::fmt::Display for Regraded {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (before, after) = (self.before.grader_result(), self.after.grader_result());
        let [before, after] =
            [before, after].map(|own| own.score.map_or(own.status.to_string(), |score| score.to_string()));
        let stands = if self.after.about.teacher.is_some() { ", but your own mark stands" } else { "" };
        if before == after {
            write!(out, "{}: still {after}", self.after.name)
        } else {
            write!(out, "{}: {before} -> {after}{stands}", self.after.name)
        }
    }
}
