//! `grade`, through its real binary and through the library.

#[path = "../support/mod.rs"]
mod support;

mod at_home;
mod attempts;
mod audit;
mod calls;
mod class;
mod commands;
mod confinement;
mod conversation;
mod courses;
mod diagnosis;
mod dialogues;
mod docs;
mod elsewhere;
mod exact;
mod fairness;
mod feedback;
mod finding;
mod freeform;
mod games;
mod gradebooks;
mod hints;
mod kattis;
mod labs;
mod languages;
mod layers;
mod layouts;
mod limits;
mod markers;
mod out_folder;
mod own;
mod platforms;
mod projects;
mod questions;
mod referees;
mod repeatable;
mod reports;
mod review;
mod secrets;
mod sites;
mod source_rules;
mod student_copy;
mod student_reports;
mod student_tests;
mod suite_runners;
mod suites;
mod systems;
mod transcripts;
mod values;
mod values_corpus;
mod wordings;

use serde_json::Value;
use support::{Ran, Workspace, read_fixture};

/// A right `sweep`, a wrong one, and the one in C, which is quick.
const RIGHT: &str = "submissions/sweep/accepted/minesweeper.py";
const WRONG: &str = "submissions/sweep/wrong_answer/negative_index.py";
const RIGHT_C: &str = "submissions/sweep/accepted/minesweeper.c";

/// The one submission in a JSON report.
fn only(ran: &Ran) -> Value {
    ran.json()["submissions"][0].clone()
}

/// The submissions of a JSON report, by name.
fn by_name(ran: &Ran) -> std::collections::BTreeMap<String, Value> {
    ran.json()["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|graded| (graded["name"].as_str().unwrap().to_owned(), graded.clone()))
        .collect()
}

/// The result of `source`, saved as `file`, under the rules judge.
fn by_the_rules(workspace: &Workspace, assignment: &str, file: &str, source: &str) -> Value {
    only(
        &workspace
            .write(file, source)
            .run(&format!("grade run {assignment} {file} --judge rules --cases 2 --format json")),
    )
}

/// The result of `source`, saved as `file`, on the assignment in the folder `a`.
fn graded(workspace: &Workspace, file: &str, source: &str) -> Value {
    only(&workspace.write(file, source).run(&format!("grade run a {file} --format json")))
}

/// Asserts a result's score, which is `None` for a review, and that it says `part` somewhere.
#[track_caller]
fn assert_mark(graded: &Value, score: impl Into<Option<f64>>, part: &str) {
    let all = format!("{} {} {} {}", graded["reason"], graded["cases"], graded["diagnosis"], graded["notes"])
        .replace("\\\"", "\"");
    assert!(
        graded["score"].as_f64() == score.into() && all.contains(part),
        "no {part:?} in {}\n{}",
        gist(graded),
        graded["diagnosis"]["message"]
    );
}

/// The points of one rule.
fn points_of(graded: &Value, rule: &str) -> f64 {
    graded["rules"]
        .as_array()
        .unwrap()
        .iter()
        .find(|own| own["rule"] == rule)
        .unwrap_or_else(|| panic!("no {rule} in {graded}"))["score"]
        .as_f64()
        .unwrap()
}

/// A few words on a result, for a failed assertion.
fn gist(graded: &Value) -> String {
    let actual = graded["diagnosis"]["actual"].as_str().unwrap_or_default();
    let end = &actual[actual.floor_char_boundary(actual.len().saturating_sub(700))..];
    format!(
        "{} {} {} {} {}\n{end}",
        graded["score"],
        graded["reason"],
        graded["diagnosis"]["detail"],
        graded["diagnosis"]["mistake"],
        graded["notes"]
    )
}

fn verdicts(graded: &Value) -> Vec<&str> {
    graded["cases"].as_array().unwrap().iter().map(|case| case["verdict"].as_str().unwrap()).collect()
}

/// A workspace with the assignment `one`: a single case, whose answer is `ok`.
fn one_case() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("one/only.in", "1\n").write("one/only.ans", "ok\n");
    workspace
}

const TWICE: &str = "print(2 * int(input()))\n";
/// It is right on the first of the two cases of [`doubling`].
const HALF_RIGHT: &str = "print(int(input()) + 1)\n";

/// A workspace with the assignment `a`, which doubles a number in two cases. `toml` ends its settings.
fn doubling(toml: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", format!("version = 1\n{toml}"));
    workspace.write("a/cases/1.in", "1\n").write("a/cases/1.ans", "2\n");
    workspace.write("a/cases/2.in", "5\n").write("a/cases/2.ans", "10\n");
    workspace
}

/// Stands for no score in [`assert_scores`].
const NO_MARK: f64 = -1.0;

/// Asserts the names and the scores in a JSON report.
#[track_caller]
fn assert_scores(ran: &Ran, wanted: &[(&str, f64)]) {
    let wanted: Vec<_> =
        wanted.iter().map(|&(name, score)| (name.to_owned(), (score >= 0.0).then_some(score))).collect();
    let scores: Vec<_> = by_name(ran).into_iter().map(|(name, graded)| (name, graded["score"].as_f64())).collect();
    assert_eq!(scores, wanted, "{}", ran.err);
}

/// A zip of these files.
fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A right program, and the edits that make it wrong.
#[derive(serde::Deserialize)]
struct Fault {
    program: String,
    rule: Option<String>,
    mistake: Option<String>,
    edits: Vec<(String, String)>,
}

impl Fault {
    fn all(folder: &str) -> Vec<Self> {
        let mut file: std::collections::HashMap<String, Vec<Self>> =
            toml::from_str(&read_fixture(&format!("{folder}/faults.toml"))).unwrap();
        file.remove("fault").unwrap()
    }

    fn assignment(&self) -> &str {
        self.program.split('/').nth(1).unwrap()
    }

    fn file_name(&self) -> &str {
        self.program.rsplit('/').next().unwrap()
    }

    fn source(&self) -> String {
        self.edits.iter().fold(read_fixture(&self.program), |source, (old, new)| {
            assert!(source.contains(old), "{} has no {old:?}", self.program);
            source.replace(old, new)
        })
    }
}
