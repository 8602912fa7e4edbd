//! The values judge on every program in `fixtures/values.toml`.
//!
//! The quick test judges their recorded runs, which are in `fixtures/values-runs`. The long test runs the programs, and
//! with `RECORD_RUNS=1` it writes those files anew.

use std::collections::BTreeMap;

use answerkey::grade::testing::{RecordedRun, Store, judge_values};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::by_name;
use crate::support::{Workspace, fixture, half, read_fixture};

#[derive(Deserialize)]
struct Task {
    solution: String,
    inputs: Vec<String>,
    #[serde(default)]
    toml: String,
    #[serde(default)]
    right: Vec<String>,
    /// Each with what its report must say.
    #[serde(default)]
    wrong: Vec<(String, String)>,
    /// Each with a part of its question. A yes gives these full marks, and a no takes points.
    #[serde(default)]
    review: Vec<(String, String)>,
    /// Each with a part of its question about the dialogue. A yes lets the failure stand.
    #[serde(default)]
    unclear_dialogue: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Label {
    Right,
    Wrong,
    Review,
    UnclearDialogue,
}

/// One line of a file in `fixtures/values-runs`. The first is the solution's.
#[derive(Serialize, Deserialize)]
struct Recorded {
    source: String,
    runs: Vec<RecordedRun>,
}

fn tasks() -> BTreeMap<String, Task> {
    toml::from_str(&read_fixture("values.toml")).unwrap()
}

impl Task {
    fn programs(&self) -> Vec<(Label, &str, &str)> {
        let mut all = vec![(Label::Right, self.solution.as_str(), "")];
        all.extend(self.right.iter().map(|source| (Label::Right, source.as_str(), "")));
        for (label, programs) in [
            (Label::Wrong, &self.wrong),
            (Label::Review, &self.review),
            (Label::UnclearDialogue, &self.unclear_dialogue),
        ] {
            all.extend(programs.iter().map(|(source, part)| (label, source.as_str(), part.as_str())));
        }
        all.push((Label::Wrong, "pass", ""));
        all
    }
}

/// What is amiss with the result of a program that has this `label`, and whose report must say `part`.
fn complaint(graded: &Value, label: Label, part: &str) -> Option<String> {
    let messages: Vec<&str> =
        graded["cases"].as_array().unwrap().iter().map(|case| case["message"].as_str().unwrap()).collect();
    let fits = match graded["score"].as_f64() {
        None => {
            matches!(label, Label::Review | Label::UnclearDialogue) && graded["open_questions"][0]["id"].is_string()
        }
        Some(score) => label == if score == 100.0 { Label::Right } else { Label::Wrong },
    };
    let says_it = messages.iter().any(|message| message.contains(part));
    if fits && says_it { None } else { Some(format!("{label:?} ({part}) got {}: {messages:?}", graded["score"])) }
}

/// The score once every question has got this answer.
fn score_if_always(is_yes: bool, config: &str, cases: &[(String, String)], runs: &[RecordedRun]) -> Option<f64> {
    let mut answers = Vec::new();
    loop {
        let graded = judge_values(config, cases, runs, &answers);
        if graded.about.open_questions.is_empty() {
            return graded.score;
        }
        assert!(answers.len() < 30, "an answer settles nothing: {:?}", graded.about.open_questions);
        answers.extend(graded.about.open_questions.into_iter().map(|question| (question.id, is_yes)));
    }
}

#[test]
fn each_recorded_program_gets_its_verdict_and_each_question_settles_it() {
    let mut complaints = Vec::new();
    for (name, task) in tasks() {
        let text = read_fixture(&format!("values-runs/{name}.jsonl"));
        let recorded: Vec<Recorded> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let answers = recorded[0].runs.iter().map(|run| run.transcript.as_ref().unwrap().written());
        let cases: Vec<(String, String)> = task.inputs.iter().cloned().zip(answers).collect();
        for (label, source, part) in task.programs() {
            let program = recorded.iter().find(|program| program.source == source);
            let runs =
                &program.unwrap_or_else(|| panic!("{name} has a new program; record its runs with RECORD_RUNS=1")).runs;
            let graded = serde_json::to_value(judge_values(&task.toml, &cases, runs, &[])).unwrap();
            complaints
                .extend(complaint(&graded, label, part).map(|complaint| format!("{name}: {complaint}\n{source}")));
            if label == Label::Review {
                let [if_yes, if_no] = [true, false].map(|is_yes| score_if_always(is_yes, &task.toml, &cases, runs));
                if if_yes.is_none() || if_no.is_none() || if_no >= if_yes {
                    complaints.push(format!("{name}: yes gives {if_yes:?} and no gives {if_no:?}\n{source}"));
                }
            } else if label == Label::UnclearDialogue {
                assert!(score_if_always(true, &task.toml, &cases, runs).is_some_and(|score| score < 100.0), "{source}");
                assert_eq!(score_if_always(false, &task.toml, &cases, runs), None, "{source}");
            }
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

fn record(name: &str, task: &Task, workspace: &Workspace) {
    let results = Store::read_results(&workspace.path("out")).unwrap();
    let mut lines = String::new();
    for (number, (_, source, _)) in task.programs().into_iter().enumerate() {
        let graded = results.submissions.iter().find(|graded| graded.name == number.to_string()).unwrap();
        let runs = Store::runs_of(&workspace.path("out"), graded).unwrap().cases.into_iter().map(|kept| kept.run);
        let runs = runs.map(|mut run| {
            // A traceback names the folder that the program ran in.
            run.output.stderr = run
                .output
                .stderr
                .lines()
                .filter(|line| !line.starts_with("  "))
                .map(|line| format!("{line}\n"))
                .collect();
            run
        });
        lines +=
            &(serde_json::to_string(&Recorded { source: source.to_owned(), runs: runs.collect() }).unwrap() + "\n");
    }
    std::fs::write(fixture(&format!("values-runs/{name}.jsonl")), lines).unwrap();
}

#[test]
#[ignore = "slow: make test-long"]
fn each_program_gets_its_verdict_when_it_is_run() {
    let mut complaints = Vec::new();
    for (name, task) in tasks() {
        let workspace = crate::values::assignment(&task.solution, &task.inputs, &task.toml);
        for (number, (_, source, _)) in task.programs().into_iter().enumerate() {
            workspace.write(&format!("class/{number}.py"), source);
        }
        let class = by_name(&workspace.run("grade class a class --out out --format json").code(0));
        for (number, (label, source, part)) in task.programs().into_iter().enumerate() {
            let complaint = complaint(&class[&number.to_string()], label, part);
            complaints.extend(complaint.map(|complaint| format!("{name}: {complaint}\n{source}")));
        }
        if std::env::var_os("RECORD_RUNS").is_some() {
            record(&name, &task, &workspace);
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
#[ignore = "slow: make test-long"]
fn a_planted_bug_that_changes_an_answer_is_not_accepted() {
    let (mut holes, mut audited, tasks) = (Vec::new(), 0, half(tasks()));
    for (name, task) in &tasks {
        let workspace = crate::values::assignment(&task.solution, &task.inputs, &task.toml);
        let verified = workspace.run("unset ANSWERKEY_NO_AUDIT; grade verify a --tries 0").out;
        audited += usize::from(verified.contains("planted bug") || verified.contains("still accepts"));
        let lines: Vec<&str> = verified.lines().collect();
        holes.extend(
            lines
                .windows(2)
                .filter(|pair| pair[0].contains("still accepts"))
                .map(|pair| format!("{name}: {}", pair[1].trim())),
        );
    }
    assert!(3 * audited > 2 * tasks.len(), "{audited}");
    // A word that only repeats the input is not looked for, so another may stand in its place.
    let is_tried = tasks.iter().any(|(name, _)| name == "solution-fails-itself");
    assert_eq!(holes, Vec::from_iter(is_tried.then_some("solution-fails-itself: line 10: {c}  ->  {cups}")));
}
