//! Questions that a teacher answers once for the whole class.

use serde_json::Value;

use crate::support::Workspace;
use crate::values::assignment;
use crate::{assert_mark, by_name, graded};

const LEAP: &str =
    "y = int(input('Year: '))\nprint(y, 'is a leap year' if y % 4 == 0 and y % 100 else 'is not a leap year')";

/// A class in which three programs say "Common year", and one of those has a bug.
pub fn class_with_a_question() -> (Workspace, String) {
    let workspace = assignment(LEAP, &["2024\n", "2023\n", "1900\n", "1996\n"], "");
    let common = "y = int(input())\nprint('Leap year' if y % 4 == 0 and y % 100 else 'Common year')";
    workspace
        .write("class/ann.py", LEAP)
        .write("class/bo.py", common)
        .write("class/cy.py", common.replace("Common year", "common year!"));
    workspace.write("class/di.py", common.replace(" and y % 100", ""));
    let class = by_name(&workspace.run("grade class a class --out out --format json").code(0));
    let questions = &class["bo"]["open_questions"];
    assert_eq!(
        questions[0]["text"],
        "The solution says \"# is not a leap year\" where the program says \"Common year\". Is that the same?"
    );
    assert!(questions[0]["likely"] == true && questions[1].is_null() && class["ann"]["open_questions"].is_null());
    assert!(["cy", "di"].iter().all(|name| class[*name]["open_questions"][0]["id"] == questions[0]["id"]));
    let id = questions[0]["id"].as_str().unwrap().to_owned();
    (workspace, id)
}

fn scores(workspace: &Workspace) -> Vec<Value> {
    by_name(&workspace.run("grade report out --format json")).values().map(|graded| graded["score"].clone()).collect()
}

#[test]
fn one_answer_marks_everyone_who_raises_it_and_runs_no_program() {
    let (workspace, id) = class_with_a_question();
    workspace
        .run("grade review out --list")
        .says(&format!("Question {id}, for bo and 2 others: The"))
        .says("The likely answer is yes");
    let kept_runs = "stat -c %y%n out/.finished/runs/*";
    let before = workspace.run(kept_runs).ok();
    workspace.run(&format!("grade mark out --question {id}=yes")).code(0).says("regraded di: needs-review -> 75");
    assert_eq!(scores(&workspace), [100.0, 100.0, 100.0, 75.0]);
    assert_eq!(workspace.run(kept_runs).ok(), before, "a program that is run again has its runs stored again");
    workspace.run(&format!("grade mark out --question {id}=no")).code(0);
    assert_eq!(scores(&workspace), [100.0, 50.0, 50.0, 50.0]);
    workspace.run("grade mark out --undo && grade mark out --undo").code(0);
    assert_eq!(scores(&workspace)[1], Value::Null);
    workspace.run("grade mark out --question 00000000=yes").code(2).says("no question has the id");
}

#[test]
fn saved_answers_hold_for_the_next_class_and_for_students() {
    let (workspace, id) = class_with_a_question();
    workspace.run("grade mark out --save-answers").code(2).says("no question has been answered");
    workspace.run(&format!("grade mark out --question {id}=no && grade mark out --save-answers")).code(0);
    workspace.run(&format!("grade mark out --question {id}=yes && grade mark out --save-answers")).code(0);
    assert!(workspace.read("a/questions.toml").ends_with(&format!("Is that the same?\n{id} = \"yes\"\n\n")));
    assert_mark(&graded(&workspace, "p.py", &workspace.read("class/bo.py")), 100.0, "");
    workspace.run("grade setup github a --out repo --git URL && grade run repo/.answerkey/assignment p.py").code(0);
    workspace
        .write("a/questions.toml", "abc = 'maybe'")
        .run("grade run a p.py")
        .code(2)
        .says("questions.toml")
        .says("line 1");
}

#[test]
fn a_student_is_told_what_could_not_be_read() {
    let (workspace, _) = class_with_a_question();
    workspace
        .run("grade run a class/bo.py")
        .says("the grader cannot tell whether your output is right")
        .says("2023 is not a leap year")
        .says("Common year");
}

#[test]
fn a_program_with_no_decimals_is_told_to_check_its_division() {
    let workspace = assignment("print('Third:', round(int(input()) / 3, 2))", &["19\n", "34\n", "52\n"], "");
    workspace.write("class/whole.py", "print('Third:', int(input()) // 3)");
    workspace.write("class/short.py", "print('Third:', round(int(input()) / 3, 1))");
    for graded in by_name(&workspace.run("grade class a class --out out --format json")).values() {
        let id = graded["open_questions"][0]["id"].as_str().unwrap();
        workspace.run(&format!("grade mark out --question {id}=no")).code(0);
    }
    workspace.run("grade report out --student whole").says("yours is 6; check how you divide, round and print it");
    workspace.run("grade report out --student short").says("yours is 6.3; show more decimals");
}

#[test]
fn a_question_about_a_run_that_was_stopped_is_in_whole_sentences() {
    let workspace = assignment(LEAP, &["2024\n", "2023\n", "1996\n", "2021\n"], "");
    let floods = "y = int(input())\nprint('Common year' if y % 4 else 'Leap year')\nprint(' ' * 20_000_000)";
    let graded = graded(&workspace, "p.py", floods).to_string();
    assert!(graded.contains("a loop that never ends? Its output is in doubt too. The solution says"), "{graded}");
}
