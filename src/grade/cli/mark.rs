//! `grade mark`: all that the review's page can decide, teach and undo, from the command line.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::ArgGroup;
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::MarkerArgs;
use super::exit::Exit;
use super::machine::open_workspace;
use super::output::note;
use super::storing::open_in_turn;
use crate::grade::marks::store::Store;
use crate::grade::marks::{DecisionChange, Step};
use crate::grade::model::results::{Choice, ChosenFile, Graded, Lesson, Status};
use crate::grade::report::{decision_text, student_summary};
use crate::grade::review::{DecisionRequest, LessonRequest, OpenClass, Regrader, Target, queue};
use crate::grade::sandbox::Workspace;

/// Give a mark or a comment of your own, or teach the grader
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  grade mark marks/ ada 85 --note 'Right, but printed sideways'
  grade mark marks/ ada --rubric style=8 --comment 'hw3.py:12:Name this number'
  grade mark marks/ ada --file hw3.py
  grade mark marks/ wraps-edges 70 --group
  grade mark marks/ --answer 'favourite colour=blue'
  grade mark marks/ --question 3fa1c2d4=yes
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
    #[arg(long, value_name = "ID=POINTS", value_parser = parse_points, group = "decision")]
    rule: Vec<(String, f64)>,
    /// The points of an exercise of a lab
    #[arg(long, value_name = "NAME=POINTS", value_parser = parse_points, group = "decision")]
    exercise: Vec<(String, f64)>,
    /// The mark of an earlier attempt, after any late penalty, where the best one counts
    #[arg(long, value_name = "N=POINTS", value_parser = parse_points, group = "decision")]
    attempt: Vec<(String, f64)>,
    /// The points of an item under [rubric]
    #[arg(long, value_name = "ID=POINTS", value_parser = parse_points, group = "decision")]
    rubric: Vec<(String, f64)>,
    /// Points on top of the mark
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true, group = "decision")]
    bonus: Option<f64>,
    /// A comment on a line
    #[arg(long, value_name = "FILE:LINE:TEXT", value_parser = parse_comment, group = "decision")]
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
    /// Take this file for the program, and regrade. In a lab, write EXERCISE=PATH
    #[arg(long, value_name = "PATH", group = "decision")]
    file: Vec<String>,
    /// Take one decision away: total, rule:ID, rubric:ID, attempt:N, bonus, note, comment:FILE:LINE, days-late, extension, file or file:EXERCISE
    #[arg(long, value_name = "WHICH", group = "decision")]
    remove: Vec<String>,
    /// Let your decisions stand, though the submission has changed; or else accept a late date on a file
    #[arg(long, group = "decision")]
    confirm: bool,
    /// NAME is a group from `grade review --list`; decide for all in it
    #[arg(long, requires = "decision")]
    group: bool,
    /// Let a group's decision replace those for single students, or let a lesson lower marks
    #[arg(long)]
    replace: bool,
    /// Type REPLY at any question that holds PROMPT, and regrade
    #[arg(long, value_name = "PROMPT=REPLY", value_parser = parse_pair, group = "lesson")]
    answer: Vec<(String, String)>,
    /// Read OTHER as the judge's WORD, and regrade
    #[arg(long, value_name = "WORD=OTHER", value_parser = parse_pair, group = "lesson")]
    word: Vec<(String, String)>,
    /// Answer an open question from `grade review --list`, for all who raise it
    #[arg(long, value_name = "ID=yes|no", value_parser = parse_answer, group = "lesson")]
    question: Vec<Lesson>,
    /// Write the answers to questions into the assignment, so that its next class does not raise them
    #[arg(long, conflicts_with_all = ["decision", "lesson", "name", "undo"])]
    save_answers: bool,
    /// Drop the lesson on this PROMPT, OTHER or ID, and regrade
    #[arg(long, value_name = "TEXT", group = "lesson")]
    forget: Vec<String>,
    /// Take back the last change, or the last to NAME
    #[arg(long, conflicts_with_all = ["decision", "lesson", "group"])]
    undo: bool,
    /// Where the assignment's folder is, if it has moved since the class was graded
    #[arg(long, value_name = "DIR")]
    assignment: Option<PathBuf>,
    #[command(flatten)]
    marker: MarkerArgs,
}

fn parse_pair(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.rsplit_once('=').ok_or("expected two parts with = between")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn parse_answer(text: &str) -> Result<Lesson, &'static str> {
    let (id, answer) = parse_pair(text)?;
    let is_yes = match answer.to_lowercase().as_str() {
        "yes" | "y" => true,
        "no" | "n" => false,
        _ => return Err("expected ID=yes or ID=no"),
    };
    Ok(Lesson::Question { id, text: String::new(), is_yes })
}

fn parse_points(text: &str) -> Result<(String, f64), &'static str> {
    if let Ok((id, points)) = parse_pair(text)
        && let Ok(points) = points.parse()
    {
        return Ok((id, points));
    }
    Err("expected ID=POINTS, such as style=8")
}

fn parse_comment(argument: &str) -> Result<Choice, &'static str> {
    let parts: Vec<&str> = argument.splitn(3, ':').collect();
    if let [file, line, text] = parts[..]
        && let Ok(line) = line.parse()
    {
        return Ok(Choice::Comment {
            file: file.to_owned(),
            line,
            text: text.to_owned(),
            code: String::new(),
            is_on_earlier_version: false,
        });
    }
    Err("expected FILE:LINE:TEXT, such as 'hw3.py:12:Name this number'")
}

impl Mark {
    pub fn run(self) -> Result<Exit> {
        OpenClass::check_folder(&self.dir)?;
        let store = open_in_turn(&self.dir)?;
        let mut class = OpenClass::open(&self.dir)?;
        class.marker = self.marker.name();
        if self.save_answers {
            note(&self.regrader(&class, &open_workspace()?).save_answers(&class.grader_setup())?);
            return Ok(Exit::Done);
        }
        let step = self.make_step(&mut class)?;
        let saved =
            if step.needs_regrade() { self.regrade(&class, &store) } else { store.save(&mut class.results.clone()) };
        saved.context("the change is stored, but the reports do not have it yet")?;
        class.refresh()?;
        report_step(&class, &step);
        Ok(Exit::Done)
    }

    /// Stores the change that the arguments ask for.
    fn make_step(&self, class: &mut OpenClass) -> Result<Step> {
        let edits = self.edits(class);
        let lessons = self.lesson_request();
        if !self.file.is_empty() {
            self.regrader(class, &open_workspace()?).check(&class.grader_setup())?;
        }
        if !lessons.learn.is_empty() {
            let falling = self.regrader(class, &open_workspace()?).falling_marks(&class.lesson_preview(&lessons)?)?;
            if !falling.is_empty() && !self.replace {
                bail!(
                    "nothing was taught, since these marks would fall: {}; add --replace to go ahead",
                    falling.join("; ")
                );
            }
        }
        if self.undo {
            return undo_last(class, self.name.as_deref());
        }
        match &self.name {
            Some(name) if !edits.is_empty() => {
                let keeps_earlier = self.group && !self.replace;
                let request = DecisionRequest { students: self.targets(class, name)?, edits, keeps_earlier };
                for name in class.kept_by(&request) {
                    note(&format!("kept what was decided for {name} before; --replace replaces it"));
                }
                class.decide(&request)
            }
            None if !lessons.learn.is_empty() || !lessons.forget.is_empty() => class.teach(&lessons),
            _ => bail!("say what to decide, as in `grade mark DIR NAME SCORE`; --help lists the rest"),
        }
    }

    /// Removals come first, so that one command can replace what was decided before.
    fn edits(&self, class: &OpenClass) -> Vec<DecisionChange> {
        let mut edits = Vec::new();
        if self.clear {
            edits.push(DecisionChange::Clear);
        }
        edits.extend(self.remove.iter().cloned().map(DecisionChange::Remove));
        edits.extend(self.choices(class).into_iter().map(DecisionChange::Set));
        if self.confirm {
            edits.push(DecisionChange::Confirm);
        }
        edits
    }

    fn choices(&self, class: &OpenClass) -> Vec<Choice> {
        let mut choices = Vec::new();
        if self.absent {
            choices.push(Choice::Absent { id: self.id.clone(), also_called: Vec::new() });
        }
        if let Some(points) = self.score {
            choices.push(Choice::Total { points, note: self.note.clone().unwrap_or_default() });
        } else if let Some(text) = self.note.clone() {
            choices.push(Choice::Note { text });
        }
        choices.extend(self.bonus.map(|points| Choice::Bonus { points }));
        choices.extend(self.days_late.map(|days| Choice::DaysLate { days }));
        choices.extend(self.extension.map(|days| Choice::Extension { days }));
        let is_lab = !class.results.run.exercises.is_empty();
        for file in &self.file {
            choices.push(Choice::File(match file.split_once('=') {
                Some((exercise, path)) if is_lab => {
                    ChosenFile { path: path.to_owned(), exercise: Some(exercise.to_owned()) }
                }
                _ => ChosenFile { path: file.clone(), exercise: None },
            }));
        }
        choices.extend(self.attempt.iter().cloned().map(|(id, points)| Choice::Attempt { id, points }));
        choices.extend(self.rule.iter().chain(&self.exercise).cloned().map(|(id, points)| Choice::Rule { id, points }));
        choices.extend(self.rubric.iter().cloned().map(|(id, points)| Choice::Rubric { id, points }));
        choices.extend(self.comment.iter().cloned());
        choices
    }

    fn lesson_request(&self) -> LessonRequest {
        let answers = self.answer.iter().cloned().map(|(prompt, reply)| Lesson::Answer { prompt, reply });
        let words = self.word.iter().cloned().map(|(word, other)| Lesson::Word { word, other });
        LessonRequest {
            learn: answers.chain(words).chain(self.question.clone()).collect(),
            forget: self.forget.clone(),
            version: None,
        }
    }

    /// The student called `name`, or with `--group` everyone in the group of that name.
    fn targets(&self, class: &OpenClass, name: &str) -> Result<Vec<Target>> {
        if !self.group {
            return Ok(vec![Target { name: name.to_owned(), version: None }]);
        }
        let groups = queue::groups(&class.results);
        let Some((_, students)) = groups.iter().find(|(group, _)| group.id == name) else {
            let ids: Vec<&str> = groups.keys().map(|group| group.id.as_str()).collect();
            bail!("no group is called {name:?}; the groups are {}", ids.join(", "));
        };
        Ok(students.iter().map(|graded| Target { name: graded.name.clone(), version: None }).collect())
    }

    fn regrader<'w>(&self, class: &OpenClass, workspace: &'w Workspace) -> Regrader<'w> {
        Regrader { folder: class.folder.clone(), assignment: self.assignment.clone(), workspace }
    }

    fn regrade(&self, class: &OpenClass, store: &Store) -> Result<()> {
        let workspace = open_workspace()?;
        let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} regraded")?);
        let regraded = self.regrader(class, &workspace).regrade(store, &|done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        });
        bar.finish_and_clear();

        let regraded = regraded?;
        for student in &regraded {
            note(&format!("regraded {student}"));
        }
        if regraded.is_empty() {
            note("it affects nobody");
        }
        let has_a_hint = |graded: &Graded| graded.hint().is_some();
        let loses_points = |graded: &Graded| graded.status == Status::Graded && !graded.is_perfect();
        if class.results.submissions.iter().any(has_a_hint)
            && regraded.iter().any(|student| loses_points(&student.after))
        {
            note("to find hints for the programs that now lose points, run your grade class command again");
        }
        Ok(())
    }
}

fn undo_last(class: &mut OpenClass, name: Option<&str>) -> Result<Step> {
    // The journal is asked first, since one who was absent leaves the class when that is cleared.
    if let Some(number) = class.last_step(name) {
        return class.undo(number);
    }
    if let Some(name) = name {
        // A misspelt name gets an error that offers the nearest ones.
        class.student(name)?;
    }
    bail!("there is nothing to undo")
}

/// Says what `step` did, and where each of its students now stands.
fn report_step(class: &OpenClass, step: &Step) {
    if step.undoes.is_some() {
        note(&format!("undone: {}", step.what));
    } else if step.lessons.is_some() {
        note(&format!("the grader will {}", step.what.replace("; ", "\nand ")));
    } else if step.students.is_empty() {
        note("that is how it was already");
    }
    for name in step.students.keys() {
        match class.get(name) {
            Some(graded) => note(&standing(graded)),
            None => note(&format!("{name} is no longer in the class")),
        }
    }
}

fn standing(graded: &Graded) -> String {
    let name = &graded.name;
    if graded.decisions().is_empty() {
        return format!("the grader's result for {name} stands again");
    }
    let mark = student_summary::mark(graded);
    match student_summary::reason(graded).map(str::to_owned).or(decision_text::penalty(graded)) {
        Some(explanation) => format!("{name} now has {mark}. {explanation}"),
        None => format!("{name} now has {mark}"),
    }
}
