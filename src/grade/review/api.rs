//! The page's own files, and the calls that it makes. Each call is JSON, posted to `api/NAME`.

use std::sync::MutexGuard;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::http::{Call, Reply};
use super::steps::Conflict;
use super::{Office, OpenClass, Order, Teaching, finish, held, screen, tryout};
use crate::grade::fingerprint;
use crate::grade::marks::Step;
use crate::grade::marks::store::stored_submission;
use crate::grade::model::run::Move;
use crate::grade::report::html;

macro_rules! scripts {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}
const SCRIPTS: &[(&str, &str)] = &scripts![
    "api.js",
    "decide.js",
    "dom.js",
    "finish.js",
    "group.js",
    "main.js",
    "queue.js",
    "runs.js",
    "source.js",
    "store.js",
    "student.js",
    "teach.js",
    "tryout.js"
];

#[derive(Deserialize)]
struct Opening {
    name: String,
    file: Option<String>,
}

#[derive(Deserialize)]
struct Undoing {
    step: u64,
}

#[derive(Deserialize)]
struct Trying {
    name: String,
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
struct Typing {
    id: u64,
    #[serde(default)]
    keys: Vec<Key>,
}

#[derive(Deserialize)]
struct Upload {
    bytes: Vec<u8>,
    column: Option<String>,
    /// That of the preview, when the file itself is asked for.
    digest: Option<String>,
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).context("the request is not understood")
}

fn reply(kind: &'static str, body: impl Into<Vec<u8>>) -> Reply {
    Reply { status: 200, kind, body: body.into() }
}

impl Office<'_> {
    fn desk(&self) -> Result<MutexGuard<'_, OpenClass>> {
        let mut desk = held(&self.desk);
        desk.refresh().map(|()| desk)
    }

    /// Makes a step, and tells the page what it has changed.
    fn step(&self, needs_grader: bool, make: impl FnOnce(&mut OpenClass) -> Result<Step>) -> Result<Value> {
        if needs_grader {
            let setting = self.desk()?.setting();
            self.course.check(&setting)?;
        }
        let mut desk = held(&self.desk);
        let step = make(&mut desk)?;
        self.keeper.follow(&step);
        let entries = step.students.keys().map(|name| (name, desk.get(name).map(|own| screen::entry(&desk, own))));
        Ok(json!({
            "epoch": desk.epoch,
            "what": step.what,
            "entries": entries.collect::<Vec<_>>(),
            "last_step": screen::last_step(&desk),
            "status": self.keeper.status(),
        }))
    }

    fn start(&self, Trying { name, file, arguments }: Trying) -> Result<tryout::View> {
        let desk = self.desk()?;
        let graded = desk.student(&name)?;
        let mut submission = stored_submission(&desk.folder, graded).context("its source is not kept here")?;
        submission.entry = file.or_else(|| desk.marks.chosen_file(&name).map(str::to_owned));
        let arguments = shlex::split(&arguments).context("a quotation mark in the arguments is not closed")?;
        let (setting, settings) = (desk.setting(), desk.results.run.settings.clone());
        Ok(self.tryouts.start(tryout::Request { setting, settings, submission, arguments }))
    }

    fn gradebook(&self, Upload { bytes, column, digest: seen }: Upload) -> Result<Reply> {
        let filled = finish::gradebook(&self.desk()?.results, &bytes, column.as_deref())?;
        let digest = fingerprint([&filled.file]);
        let Some(seen) = seen else {
            return Ok(reply("application/json", json!({ "notices": filled.notices, "digest": digest }).to_string()));
        };
        ensure!(
            seen == digest,
            Conflict("a mark has changed since this preview; look at the new one first".to_owned())
        );
        Ok(reply("text/csv", filled.file))
    }

    fn call(&self, name: &str, body: &[u8]) -> Result<Reply> {
        let value = match name {
            "status" => {
                // In this order, a regrade that is said to be done is in the epoch.
                let status = self.keeper.status();
                json!({ "epoch": self.desk()?.epoch, "status": status })
            }
            "class" => screen::class(&*self.desk()?),
            "student" => {
                let (Opening { name, file }, desk) = (read(body)?, self.desk()?);
                screen::student(&desk, desk.student(&name)?, file.as_deref())
            }
            "decide" => {
                let order: Order = read(body)?;
                self.step(order.chooses_a_file(), |desk| desk.decide(&order))?
            }
            "teach" => {
                let teaching: Teaching = read(body)?;
                self.step(!teaching.learn.is_empty(), |desk| desk.teach(&teaching))?
            }
            "undo" => self.step(false, |desk| desk.undo(read::<Undoing>(body)?.step))?,
            "try" => json!(self.start(read(body)?)?),
            "type" => {
                let Typing { id, keys } = read(body)?;
                let moves = keys.into_iter().map(|key| match key {
                    Key::Line(line) => Move::Line(line),
                    Key::EndOfInput => Move::EndOfInput,
                    Key::Stop => Move::Stop,
                });
                json!(self.tryouts.look(id, moves.collect())?)
            }
            "gradebook" => return self.gradebook(read(body)?),
            "pages" => {
                let results = self.desk()?.results.clone();
                return Ok(reply("application/zip", finish::pages(&results)?));
            }
            _ => return Ok(Reply::refusal(404, "There is no such call.")),
        };
        Ok(reply("application/json", value.to_string()))
    }
}

pub(super) fn answer(office: &Office<'_>, call: Call<'_>) -> Reply {
    let script = SCRIPTS.iter().find(|(name, _)| *name == call.path);
    match (call.path, call.path.strip_prefix("api/").filter(|_| call.is_post), script) {
        (_, Some(name), _) => office.call(name, &call.body).unwrap_or_else(|error| {
            Reply::refusal(if error.is::<Conflict>() { 409 } else { 422 }, &format!("{error:#}"))
        }),
        ("", ..) => reply("text/html; charset=utf-8", include_str!("page/index.html")),
        ("desk.css", ..) => reply("text/css; charset=utf-8", [html::STYLE, include_str!("page/desk.css")].concat()),
        (.., Some((_, script))) => reply("text/javascript; charset=utf-8", *script),
        _ => Reply::refusal(404, "There is no such page."),
    }
}
