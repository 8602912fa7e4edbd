//! A class that an earlier grader has marked and a teacher has reviewed: `fixtures/reviewed-class`.

use serde_json::Value;

use super::{scores, stored};
use crate::support::{Workspace, read_fixture};

const MARKS: [f64; 9] = [101.0, 73.9, 98.0, 35.0, 98.0, 73.0, 98.0, 83.0, 0.0];

fn reviewed_class() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .run("cp -r $FIXTURES/reviewed-class/. . && while read date file; do touch -d $date class/$file; done < dates")
        .code(0);
    workspace
}

/// The stored `marks.csv`, with the one phrase of its notes that is worded otherwise today.
fn stored_table() -> String {
    read_fixture("reviewed-class/marks/marks.csv").replace("in place of needs-review", "in place of no mark")
}

#[test]
fn it_opens_with_every_mark_comment_penalty_and_lesson() {
    let workspace = reviewed_class();
    let written: Value = serde_json::from_str(&read_fixture("reviewed-class/marks/results.json")).unwrap();
    assert_eq!(workspace.run("grade report marks --format json").code(0).json(), written);
    assert_eq!(workspace.run("grade report marks --format csv").ok(), stored_table());
    assert_eq!(scores(&workspace), MARKS.map(Some));
    workspace
        .run("grade review marks --list")
        .says("- decided (9)")
        .says("You told the grader to type \"blue\" when asked \"favourite colour\".")
        .says("You told the grader to read \"binaer\" as \"binary\".");
    assert_eq!(workspace.run("diff -r marks $FIXTURES/reviewed-class/marks").ok(), "");
}

#[test]
fn its_journal_alone_gives_the_same_marks() {
    let workspace = reviewed_class();
    workspace.run("rm marks/marks.json").code(0);
    assert_eq!(workspace.run("grade report marks --format csv").ok(), stored_table());
}

#[test]
fn its_decisions_can_be_added_to_and_undone() {
    let workspace = reviewed_class();
    workspace.run("grade mark marks s08 --undo").code(0).says("Late by 19 days");
    workspace.run("grade mark marks s02 --bonus 2 --comment 's02.py:2:Pad it here'").code(0);
    let mut marks = MARKS;
    marks[1] = 75.9;
    marks[7] = 38.0;
    assert_eq!(scores(&workspace), marks.map(Some));
    // The new comment quotes its line from the stored source.
    let page = workspace.read("marks/students/s02.html");
    assert!(
        ["Pad it here", "digits = format(", "Pad to eight digits"].iter().all(|part| page.contains(part)),
        "{page}"
    );
    assert!(workspace.read("marks/students/s01.html").contains("A neat use of format"));
    workspace.run("diff -r marks/sources $FIXTURES/reviewed-class/marks/sources").code(0);
}

#[test]
fn graded_again_it_keeps_its_decisions_and_its_lessons() {
    let workspace = reviewed_class();
    workspace.run("grade class assignment class --cases 0 --out marks").code(0).says("8 graded now");
    assert_eq!(scores(&workspace), MARKS.map(Some));
    workspace.run("grade review marks --list").says("- decided (9)");
    assert_eq!(stored(&workspace)["s05"]["file"], "new.py");
    assert_eq!(stored(&workspace)["s06"]["account"]["late"]["points"], 25.0);
}
