//! The files of the page, which are part of the binary.

use super::http::Reply;
use crate::grade::report::html;

macro_rules! scripts {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}
const SCRIPTS: &[(&str, &str)] = &scripts![
    "absent.js",
    "api.js",
    "decide.js",
    "dom.js",
    "finish.js",
    "gradebook.js",
    "group.js",
    "main.js",
    "question.js",
    "queue.js",
    "runs.js",
    "source.js",
    "store.js",
    "student.js",
    "teach.js",
    "tryout.js",
    "typeahead.js",
    "undo.js"
];

pub fn get(path: &str) -> Reply {
    if path.is_empty() {
        return Reply::ok("text/html; charset=utf-8", include_str!("page/index.html"));
    }
    if path == "review.css" {
        return Reply::ok("text/css; charset=utf-8", [html::STYLE, include_str!("page/review.css")].concat());
    }
    match SCRIPTS.iter().find(|(name, _)| *name == path) {
        Some((_, script)) => Reply::ok("text/javascript; charset=utf-8", *script),
        None => Reply::refusal(404, "There is no such page."),
    }
}
