//! The teacher's workspace: `grade review` in a browser, and the same work through `grade mark`.

mod decisions;
mod late;
mod lessons;
mod server;
mod sources;
mod upgrade;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::by_name;
use crate::support::{Workspace, has};

/// A workspace with the assignment `own`: two cases, whose answers are their inputs, and then `toml`.
fn course(toml: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("own/assignment.toml", format!("version = 1\n{toml}"));
    for case in ["1", "2"] {
        workspace.write(&format!("own/cases/c{case}.in"), case).write(&format!("own/cases/c{case}.ans"), case);
    }
    workspace
}

const RIGHT: &str = "print(input())\n";
const HALF: &str = "print(1)\n";
const ASKS: &str = include_str!("review/asks.c");
const GRADE: &str = "grade class own class --out marks";

fn stored(workspace: &Workspace) -> BTreeMap<String, Value> {
    by_name(&workspace.run("grade report marks --format json").code(0))
}

fn scores(workspace: &Workspace) -> Vec<Option<f64>> {
    stored(workspace).values().map(|graded| graded["score"].as_f64()).collect()
}

/// Plays one of the scenes in `review/scenes.js`.
fn in_the_browser(scene: &str) {
    if ["chromium", "node", "playwright-core"].iter().all(|tool| has(tool, "the review's browser tests")) {
        let tools = "$(command -v playwright-core) $(command -v chromium)";
        Workspace::new().run(&format!("node $FIXTURES/../tests/grade/review/scenes.js {tools} {scene}")).code(0);
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn the_queue_puts_people_first_and_one_decision_covers_a_group() {
    in_the_browser("queue");
}

#[test]
#[ignore = "slow: make test-long"]
fn the_page_shows_a_lab_with_its_attempts_and_disagreements_and_gives_the_feedback() {
    in_the_browser("week");
}

#[test]
fn one_student_is_read_and_marked_from_the_keyboard() {
    in_the_browser("student");
}

#[test]
#[ignore = "slow: make test-long"]
fn the_page_takes_every_kind_of_decision_and_flags_a_change() {
    in_the_browser("decide");
}

#[test]
#[ignore = "slow: make test-long"]
fn the_page_teaches_a_file_an_answer_and_a_word() {
    in_the_browser("teach");
}

#[test]
#[ignore = "slow: make test-long"]
fn the_teacher_types_into_a_confined_program() {
    in_the_browser("tryout");
}

#[test]
#[ignore = "slow: make test-long"]
fn the_page_finishes_with_a_penalty_a_gradebook_and_the_pages() {
    in_the_browser("finish");
}

#[test]
#[ignore = "slow: make test-long"]
fn two_tabs_do_not_overwrite_each_other_in_silence() {
    in_the_browser("tabs");
}

#[test]
#[ignore = "slow: make test-long"]
fn students_text_stays_text_and_another_page_changes_nothing() {
    in_the_browser("safety");
}

#[test]
#[ignore = "slow: make test-long"]
fn a_folder_from_the_release_opens_whole() {
    in_the_browser("release");
}

#[test]
#[ignore = "slow: make test-long"]
fn a_question_shows_what_each_answer_does_and_takes_one_key() {
    in_the_browser("question");
}

#[test]
#[ignore = "slow: make test-long"]
fn marks_typed_ahead_of_a_slow_save_are_all_saved_and_undo_stays_in_view() {
    in_the_browser("typeahead");
}

#[test]
#[ignore = "slow: make test-long"]
fn no_decision_or_comment_is_replaced_or_dropped_in_silence() {
    in_the_browser("keeping");
}

#[test]
#[ignore = "slow: make test-long"]
fn absent_students_and_the_gradebooks_own_marks_come_out_right() {
    in_the_browser("absent");
}

#[test]
#[ignore = "slow: make test-long"]
fn a_lesson_is_previewed_and_files_are_read_and_tried() {
    in_the_browser("reading");
}
