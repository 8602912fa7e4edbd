//! The calls that the page makes. Each is JSON, posted to `api/NAME`.

use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::background_jobs::BackgroundJobs;
use super::conflict::Conflict;
use super::http::Reply;
use super::open_class::OpenClass;
use super::regrader::Regrader;
use super::steps::{DecisionRequest, LessonRequest};
use super::threads::lock;
use super::tryout::{TryoutPlan, Tryouts};
use super::{downloads, other_files, page_data};
use crate::grade::fingerprint;
use crate::grade::marks::Step;
use crate::grade::marks::store::stored_submission;
use crate::grade::model::results::ChosenFile;
use crate::grade::model::run::Move;
use crate::grade::report::feedback;
use crate::grade::report::gradebook::Choices;

#[derive(Deserialize)]
struct StudentRequest {
    name: String,
    /// The file to show, if not the program.
    file: Option<String>,
}

#[derive(Deserialize)]
struct FileRequest {
    name: String,
    path: String,
}

#[derive(Deserialize)]
struct RunRequest {
    name: String,
    case: String,
}

#[derive(Deserialize)]
struct PreviewRequest {
    /// The id of an open question.
    id: String,
}

#[derive(Deserialize)]
struct UndoRequest {
    step: u64,
}

#[derive(Deserialize)]
struct TryoutRequest {
    name: String,
    /// The file to start, if not the program that was graded.
    file: Option<String>,
    #[serde(default)]
    arguments: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Key {
    Line(String),
    EndOfInput,
    Stop,
}

#[derive(Deserialize)]
struct TypingRequest {
    /// Which tryout the keys are for.
    id: u64,
    #[serde(default)]
    keys: Vec<Key>,
}

#[derive(Deserialize)]
struct GradebookRequest {
    bytes: Vec<u8>,
    #[serde(flatten)]
    choices: Choices,
    /// The digest of the preview that the teacher saw. Without it, only a preview is sent.
    digest: Option<String>,
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).context("the request is not understood")
}

/// All that a call can reach.
pub struct Api<'r> {
    pub class: &'r Mutex<OpenClass>,
    pub regrader: &'r Regrader<'r>,
    pub jobs: &'r BackgroundJobs<'r>,
    pub tryouts: &'r Tryouts,
}

impl Api<'_> {
    pub fn answer(&self, name: &str, body: &[u8]) -> Reply {
        self.dispatch(name, body).unwrap_or_else(|error| {
            let status = if error.is::<Conflict>() { 409 } else { 422 };
            Reply::refusal(status, &format!("{error:#}"))
        })
    }

    fn dispatch(&self, name: &str, body: &[u8]) -> Result<Reply> {
        let value = match name {
            "status" => self.status()?,
            "class" => page_data::class(&*self.current_class()?),
            "student" => self.student(parse(body)?)?,
            "run" => self.stored_run(parse(body)?)?,
            "decide" => self.decide(parse(body)?)?,
            "teach" => self.teach(parse(body)?)?,
            "preview" => self.preview(parse(body)?)?,
            "preview-lesson" => self.preview_lesson(&parse(body)?)?,
            "words" => self.solutions_words()?,
            "late-warnings" => self.late_warnings()?,
            "save-answers" => self.save_answers()?,
            "undo" => self.undo(parse(body)?)?,
            "redo" => self.redo(parse(body)?)?,
            "try" => self.start_tryout(parse(body)?)?,
            "type" => self.type_keys(parse(body)?)?,
            "gradebook" => return self.gradebook(parse(body)?),
            "file" => return self.other_file(parse(body)?),
            "feedback-summary" => self.feedback_summary()?,
            "feedback" => return self.feedback(),
            "pages" => return self.student_pages(),
            _ => return Ok(Reply::refusal(404, "There is no such call.")),
        };
        Ok(Reply::json(&value))
    }

    /// The class, with whatever other processes have done to it.
    fn current_class(&self) -> Result<MutexGuard<'_, OpenClass>> {
        let mut class = lock(self.class);
        class.refresh()?;
        Ok(class)
    }

    fn status(&self) -> Result<Value> {
        // The status is read first, so that a regrade which it calls done is counted in the epoch.
        let status = self.jobs.status();
        Ok(json!({ "epoch": self.current_class()?.epoch, "status": status }))
    }

    fn student(&self, request: StudentRequest) -> Result<Value> {
        let class = self.current_class()?;
        Ok(page_data::student(&class, class.student(&request.name)?, request.file.as_deref()))
    }

    fn stored_run(&self, request: RunRequest) -> Result<Value> {
        let class = self.current_class()?;
        Ok(json!(page_data::stored_run(&class, class.student(&request.name)?, &request.case)))
    }

    fn decide(&self, request: DecisionRequest) -> Result<Value> {
        if request.chooses_a_file() {
            self.check_can_regrade()?;
        }
        let kept = self.current_class()?.kept_by(&request);
        let mut reply = self.make_step(|class| class.decide(&request))?;
        reply["kept"] = json!(kept);
        Ok(reply)
    }

    fn teach(&self, request: LessonRequest) -> Result<Value> {
        if !request.learn.is_empty() {
            self.check_can_regrade()?;
        }
        self.make_step(|class| class.teach(&request))
    }

    /// Whose marks each answer to a question would change, and to what.
    fn preview(&self, PreviewRequest { id }: PreviewRequest) -> Result<Value> {
        let class = self.current_class()?;
        let students: Vec<_> = class.results.submissions.iter().filter(|graded| graded.raises(&id)).cloned().collect();
        let setup = class.grader_setup();
        let yes = class.answer_to(&id, true)?;
        let no = class.answer_to(&id, false)?;
        drop(class);
        let if_yes = self.regrader.preview(&setup, yes, &students)?;
        let if_no = self.regrader.preview(&setup, no, &students)?;
        Ok(json!({ "yes": if_yes, "no": if_no }))
    }

    /// The marks that a reply or a word would lower.
    fn preview_lesson(&self, request: &LessonRequest) -> Result<Value> {
        let preview = self.current_class()?.lesson_preview(request)?;
        Ok(json!(self.regrader.falling_marks(&preview)?))
    }

    fn solutions_words(&self) -> Result<Value> {
        let setup = self.current_class()?.grader_setup();
        Ok(json!(self.regrader.solutions_words(&setup)?))
    }

    fn late_warnings(&self) -> Result<Value> {
        let class = self.current_class()?;
        // A class can be finished without its assignment, which may have moved.
        let warnings = self.regrader.unmatched_extensions(&class.grader_setup(), &class.results.submissions);
        Ok(json!(warnings.unwrap_or_default()))
    }

    fn other_file(&self, FileRequest { name, path }: FileRequest) -> Result<Reply> {
        let graded = self.current_class()?.student(&name)?.clone();
        Ok(Reply::ok("application/octet-stream", other_files::read(&self.regrader.folder, &graded, &path)?))
    }

    fn save_answers(&self) -> Result<Value> {
        let setup = self.current_class()?.grader_setup();
        Ok(json!(self.regrader.save_answers(&setup)?))
    }

    fn undo(&self, request: UndoRequest) -> Result<Value> {
        self.make_step(|class| class.undo(request.step))
    }

    fn redo(&self, request: UndoRequest) -> Result<Value> {
        self.make_step(|class| class.redo(request.step))
    }

    fn check_can_regrade(&self) -> Result<()> {
        // The class is let go before the check, which is slow.
        let setup = self.current_class()?.grader_setup();
        self.regrader.check(&setup)
    }

    /// Makes a step, and tells the page what it has changed.
    fn make_step(&self, make: impl FnOnce(&mut OpenClass) -> Result<Step>) -> Result<Value> {
        let mut class = lock(self.class);
        let step = make(&mut class)?;
        self.jobs.schedule_after(&step);
        let mut entries = Vec::new();
        for name in step.students.keys() {
            entries.push((name, class.get(name).map(|graded| page_data::queue_entry(&class, graded))));
        }
        Ok(json!({
            "epoch": class.epoch,
            "what": step.what,
            "entries": entries,
            "last_step": page_data::last_step(&class),
            "status": self.jobs.status(),
        }))
    }

    fn start_tryout(&self, TryoutRequest { name, file, arguments }: TryoutRequest) -> Result<Value> {
        let class = self.current_class()?;
        let graded = class.student(&name)?;
        let mut submission = stored_submission(&class.folder, graded).context("its source is not kept here")?;
        submission.chosen_files = class.marks.chosen_files(&name);
        if let Some(path) = file.or_else(|| graded.about.file.clone().filter(|_| graded.is_lab())) {
            let exercise = graded.about.exercises.iter().find(|exercise| exercise.about.file.as_ref() == Some(&path));
            submission.chosen_files =
                vec![ChosenFile { path, exercise: exercise.map(|exercise| exercise.name.clone()) }];
        }
        let arguments = shlex::split(&arguments).context("a quotation mark in the arguments is not closed")?;
        Ok(json!(self.tryouts.start(TryoutPlan { setup: class.grader_setup(), submission, arguments })))
    }

    fn type_keys(&self, request: TypingRequest) -> Result<Value> {
        let moves = request.keys.into_iter().map(|key| match key {
            Key::Line(line) => Move::Line(line),
            Key::EndOfInput => Move::EndOfInput,
            Key::Stop => Move::Stop,
        });
        Ok(json!(self.tryouts.type_into(request.id, moves.collect())?))
    }

    fn gradebook(&self, request: GradebookRequest) -> Result<Reply> {
        let GradebookRequest { bytes, choices, digest: previewed } = request;
        let class = self.current_class()?;
        let Some(previewed) = previewed else {
            return Ok(Reply::json(&downloads::gradebook_preview(&class.results, &bytes, &choices)?));
        };
        let filled = downloads::gradebook(&class.results, &bytes, &choices)?;
        let digest = fingerprint([&filled.file]);
        ensure!(previewed == digest, Conflict::new("a mark has changed since this preview; look at the new one first"));
        Ok(Reply::ok("text/csv", filled.file))
    }

    /// Who would be left out of the zip of feedback, and what to do with it.
    fn feedback_summary(&self) -> Result<Value> {
        let results = self.current_class()?.results.clone();
        let feedback = feedback::for_upload(&results)?;
        Ok(json!({ "left_out": feedback.left_out, "next_step": feedback.next_step() }))
    }

    fn feedback(&self) -> Result<Reply> {
        let results = self.current_class()?.results.clone();
        Ok(Reply::ok("application/zip", feedback::for_upload(&results)?.zip))
    }

    fn student_pages(&self) -> Result<Reply> {
        // The pages are written from a copy, so that other calls need not wait for them.
        let results = self.current_class()?.results.clone();
        Ok(Reply::ok("application/zip", downloads::student_pages(&results)?))
    }
}
