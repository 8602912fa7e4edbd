//! `grade mark`: all that the review's page can decide, teach and undo, from the command line.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::ArgGroup;
use indicatif::{ProgressBar, ProgressStyle};

use super::open_in_turn;
use crate::grade::cli::{Exit, note, workspace};
use crate::grade::marks::{DecisionChange, Step};
use crate::grade::model::results::{Choice, Lesson};
use crate::grade::report::{decision_text, student_summary};
use crate::grade::review::{OpenClass, Order, Regrader, Target, Teaching, queue};

/// Give a mark or a comment of your own, or teach the grader
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  grade mark marks/ ada 85 --note 'Right, but printed sideways'
  grade mark marks/ ada --rubric style=8 --comment 'hw3.py:12:Name this number'
  grade mark marks/ ada --file hw3.py
  grade mark marks/ wraps-edges 70 --group
  grade mark marks/ --answer 'favourite colour=blue'
  grade mark marks/ --undo")]
#[command(group(ArgGroup::new("decision").multiple(true).requires("name")))]
#[command(group(ArgGroup::new("lesson").multiple(true).conflicts_with_all(["decision", "name"])))]
pub struct Mark {
    /// The --out folder
    dir: PathBuf,
    /// The student, as the report names them
    name: Option<String>,
    /// From 0 to the full mark
    #[arg(allow_negative_numbers = true, group = "decision")]
    score: Option<f64>,
    /// Why; every report shows it. It may stand without a score
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, group = "decision")]
    note: Option<String>,
    /// Take your marks and comments away, so that the grader's stands
    #[arg(long, conflicts_with_all = ["score", "note"], group = "decision")]
    clear: bool,
    /// The points of a rule, or of a case where there are no rules
    #[arg(long, value_name = "ID=POINTS", value_parser = points, group = "decision")]
    rule: Vec<(String, f64)>,
    /// The points of an item under [rubric]
    #[arg(long, value_name = "ID=POINTS", value_parser = points, group = "decision")]
    rubric: Vec<(String, f64)>,
    /// Points on top of the mark
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true, group = "decision")]
    bonus: Option<f64>,
    /// A comment on a line
    #[arg(long, value_name = "FILE:LINE:TEXT", value_parser = comment, group = "decision")]
    comment: Vec<Choice>,
    /// NAME handed in nothing; add them to the class with this SCORE
    #[arg(long, requires = "score", conflicts_with = "group", group = "decision")]
    absent: bool,
    /// The course site's number for a student who is --absent
    #[arg(long, value_name = "N", requires = "absent")]
    id: Option<String>,
    /// How late it came, whatever the download says; 0 is on time
    #[arg(long, value_name = "DAYS", group = "decision")]
    days_late: Option<u32>,
    /// Allow this much longer
    #[arg(long, value_name = "DAYS", group = "decision")]
    extension: Option<u32>,
    /// Take this file for the program, and regrade
    #[arg(long, value_name = "PATH", group = "decision")]
    file: Option<String>,
    /// Take one decision away: total, rule:ID, rubric:ID, bonus, note, comment:FILE:LINE, days-late, extension or file
    #[arg(long, value_name = "WHICH", group = "decision")]
    remove: Vec<String>,
    /// Let your decisions stand, though the submission has changed
    #[arg(long, group = "decision")]
    confirm: bool,
    /// NAME is a group from `grade review --list`; decide for all in it
    #[arg(long, requires = "decision")]
    group: bool,
    /// Type REPLY at any question that holds PROMPT, and regrade
    #[arg(long, value_name = "PROMPT=REPLY", value_parser = pair, group = "lesson")]
    answer: Vec<(String, String)>,
    /// Read OTHER as the judge's WORD, and regrade
    #[arg(long, value_name = "WORD=OTHER", value_parser = pair, group = "lesson")]
    word: Vec<(String, String)>,
    /// Drop the lesson on this PROMPT or OTHER, and regrade
    #[arg(long, value_name = "TEXT", group = "lesson")]
    forget: Vec<String>,
    /// Take back the last change, or the last to NAME
    #[arg(long, conflicts_with_all = ["decision", "lesson", "group"])]
    undo: bool,
    /// Where the assignment's folder is, if it has moved since the class was graded
    #[arg(long, value_name = "DIR")]
    assignment: Option<PathBuf>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.rsplit_once('=')
        .map(|(key, value)| (key.to_owned(), value.to_owned()))
        .ok_or("expected two parts with = between")
}

fn points(text: &str) -> Result<(String, f64), &'static str> {
    pair(text)
        .ok()
        .and_then(|(id, points)| Some((id, points.parse().ok()?)))
        .ok_or("expected ID=POINTS, such as style=8")
}

fn comment(text: &str) -> Result<Choice, &'static str> {
    let mut parts = text.splitn(3, ':').map(str::to_owned);
    let mut read = || {
        let (file, line) = (parts.next()?, parts.next()?.parse().ok()?);
        Some(Choice::Comment { file, line, text: parts.next()?, code: String::new() })
    };
    read().ok_or("expected FILE:LINE:TEXT, such as 'hw3.py:12:Name this number'")
}

impl Mark {
    fn edits(&self) -> Vec<DecisionChange> {
        let note = self.note.clone();
        let single = [
            self.absent.then(|| Choice::Absent { id: self.id.clone() }),
            match self.score {
                Some(points) => Some(Choice::Total { points, note: note.unwrap_or_default() }),
                None => note.map(|text| Choice::Note { text }),
            },
            self.bonus.map(|points| Choice::Bonus { points }),
            self.days_late.map(|days| Choice::DaysLate { days }),
            self.extension.map(|days| Choice::Extension { days }),
            self.file.clone().map(|path| Choice::File { path }),
        ];
        let rules = self.rule.iter().cloned().map(|(id, points)| Choice::Rule { id, points });
        let items = self.rubric.iter().cloned().map(|(id, points)| Choice::Rubric { id, points });
        let choices = single.into_iter().flatten().chain(rules).chain(items).chain(self.comment.iter().cloned());
        let removals = self
            .clear
            .then_some(DecisionChange::Clear)
            .into_iter()
            .chain(self.remove.iter().cloned().map(DecisionChange::Remove));
        removals
            .chain(choices.map(DecisionChange::Set))
            .chain(self.confirm.then_some(DecisionChange::Confirm))
            .collect()
    }

    fn teaching(&self) -> Teaching {
        let answers = self.answer.iter().cloned().map(|(prompt, reply)| Lesson::Answer { prompt, reply });
        let words = self.word.iter().cloned().map(|(word, other)| Lesson::Word { word, other });
        Teaching { learn: answers.chain(words).collect(), forget: self.forget.clone(), version: None }
    }

    fn students(&self, desk: &OpenClass, name: &str) -> Result<Vec<Target>> {
        let target = |name: &str| Target { name: name.to_owned(), version: None };
        if !self.group {
            return Ok(vec![target(name)]);
        }
        let groups = queue::of(&desk.results);
        let ids = groups.keys().map(|group| group.id.as_str()).collect::<Vec<_>>().join(", ");
        let found = groups.iter().find(|(group, _)| group.id == name);
        let (_, students) = found.with_context(|| format!("no group is called {name:?}; the groups are {ids}"))?;
        Ok(students.iter().map(|graded| target(&graded.name)).collect())
    }

    fn with_course<T>(&self, desk: &OpenClass, context: impl FnOnce(&Regrader<'_>) -> Result<T>) -> Result<T> {
        context(&Regrader {
            folder: desk.folder.clone(),
            assignment: self.assignment.clone(),
            workspace: &workspace()?,
        })
    }

    fn step(&self, desk: &mut OpenClass) -> Result<Step> {
        let (edits, teaching) = (self.edits(), self.teaching());
        if self.file.is_some() || !teaching.learn.is_empty() {
            self.with_course(desk, |course| course.check(&desk.setting()))?;
        }
        match &self.name {
            name if self.undo => {
                // One who was absent is gone once that is cleared, and can be brought back all the same.
                let last = desk.last_step(name.as_deref());
                name.iter().filter(|_| last.is_none()).try_for_each(|name| desk.student(name).map(drop))?;
                desk.undo(last.context("there is nothing to undo")?)
            }
            Some(name) if !edits.is_empty() => desk.decide(&Order { students: self.students(desk, name)?, edits }),
            None if !teaching.learn.is_empty() || !teaching.forget.is_empty() => desk.teach(&teaching),
            _ => bail!("say what to decide, as in `grade mark DIR NAME SCORE`; --help lists the rest"),
        }
    }

    /// Says where each student of `step` now stands.
    fn tell(&self, desk: &OpenClass, step: &Step) {
        match step.undoes {
            Some(_) => note(&format!("undone: {}", step.what)),
            None if step.lessons.is_some() => note(&format!("the grader will {}", step.what)),
            None if step.students.is_empty() => note("that is how it was already"),
            None => {}
        }
        for name in step.students.keys() {
            let Some(graded) = desk.get(name) else {
                note(&format!("{name} is no longer in the class"));
                continue;
            };
            let more = student_summary::reason(graded).map(str::to_owned).or(decision_text::penalty(graded));
            note(&match more {
                _ if graded.decisions().is_empty() => format!("the grader's result for {name} stands again"),
                Some(more) => format!("{name} now has {}. {more}", student_summary::mark(graded)),
                None => format!("{name} now has {}", student_summary::mark(graded)),
            });
        }
    }

    pub(in crate::grade::cli) fn run(self) -> Result<Exit> {
        OpenClass::check_folder(&self.dir)?;
        let store = open_in_turn(&self.dir)?;
        let mut desk = OpenClass::open(&self.dir)?;
        let step = self.step(&mut desk)?;
        let saved = if step.needs_regrade() {
            let bar =
                ProgressBar::no_length().with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} regraded")?);
            let counter = |done, total| {
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            };
            let regraded = self.with_course(&desk, |course| course.regrade(&store, &counter));
            bar.finish_and_clear();
            regraded.map(|all| {
                all.iter().for_each(|one| note(&format!("regraded {one}")));
                all.is_empty().then(|| note("it affects nobody"));
            })
        } else {
            store.save(&mut desk.results.clone())
        };
        saved.context("the change is stored, but the reports do not have it yet")?;
        desk.refresh()?;
        self.tell(&desk, &step);
        Ok(Exit::Done)
    }
}
