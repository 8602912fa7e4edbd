//! Teaching the grader: who is regraded, and that the marks are those of grading afresh.

use super::{ASKS, GRADE, HALF, RIGHT, course, scores, stored};
use crate::support::{Workspace, read_fixture};

#[test]
#[ignore = "slow: make test-long"]
fn an_answer_regrades_those_who_ask_and_outdates_nobody() {
    let (workspace, convert) = (Workspace::new(), read_fixture("freeform/tobin/prompt_and_typo.py"));
    // The second's question is nowhere in its source.
    workspace
        .write("class/a.c", ASKS)
        .write("class/b.c", ASKS.replace("colour? ", r"col\157ur? ").replace("colour", "reply"))
        .write("class/c.py", &convert);
    let grade = "grade class tobin class --judge rules --cases 0 --out marks";
    workspace.run(&format!("{grade}; mv class away")).code(0);
    let taught = workspace.run("grade mark marks --answer colour=blue").code(0).says("regraded b: needs-review -> 100");
    assert!(!taught.err.contains("regraded c"), "{}", taught.err);
    assert_eq!(scores(&workspace), [Some(100.0); 3]);
    let again =
        workspace.run(&format!("mv away class; {grade}")).says("0 graded now, 3 unchanged").says("3 with full marks");
    assert!(!again.out.contains("earlier"));
    workspace.run("cp class/a.c d.c; grade run tobin d.c --judge rules --cases 0 --out marks").code(0);
    assert!(stored(&workspace).values().all(|graded| graded["notes"].as_array().unwrap().is_empty()));
    workspace.run("grade mark marks --forget Colour").code(0);
    assert_eq!(scores(&workspace), [None, None, Some(100.0), None]);
}

#[test]
#[ignore = "slow: make test-long"]
fn a_word_is_read_as_the_judges_own() {
    let workspace = Workspace::new();
    let german = read_fixture("freeform/craps/chatty.py")
        .replace("You win!", "Gewonnen!")
        .replace("Sorry, you lose.", "Verloren.");
    workspace.write("class/a.py", german).run("grade class craps class --judge rules --cases 0 --out marks").code(0);
    assert_ne!(scores(&workspace), [Some(100.0)]);
    workspace.run("grade mark marks --word won=gewonnen --word lost=verloren").code(0);
    assert_eq!(scores(&workspace), [Some(100.0)]);
}

#[test]
fn a_chosen_file_holds_for_its_own_student_through_regrades_and_is_undone() {
    let workspace = course("");
    for id in [1, 2] {
        let folder = format!("{}/Same Name_{id}_assignsubmission_file_", if id == 1 { "class" } else { "later" });
        workspace
            .write(&format!("{folder}/new.py"), RIGHT)
            .write(&format!("{folder}/old.py"), format!("input()\n{HALF}"));
    }
    workspace.run(&format!("{GRADE}; grade review marks --list")).says("! which-file (1)");
    workspace.run("grade mark marks 'Same Name' --file new.py").code(0).says("needs-review -> 100");
    workspace.run("grade class own later --out marks").code(0);
    assert_eq!(scores(&workspace), [Some(100.0), None]);
    workspace.run("grade mark marks 'Same Name (2)' --file old.py").code(0);
    workspace.run(&format!("rm -r marks/.finished; cp -r later/* class; {GRADE}")).code(0);
    assert_eq!(scores(&workspace), [Some(100.0), Some(50.0)]);
    workspace.run("grade mark marks 'Same Name' --undo").code(0);
    assert_eq!(scores(&workspace), [None, Some(50.0)]);
}

#[test]
fn nothing_is_taught_unless_the_same_grader_can_be_set_up() {
    let workspace = course("name = 'own'");
    workspace.write("class/z.pdf", "");
    workspace.write("class/a/new.py", RIGHT).write("class/a/old.py", format!("input()\n{HALF}")).run(GRADE).code(0);
    workspace.run("mv own moved; grade mark marks a --file new.py").code(2).says("name it with --assignment");
    let choose = "grade mark marks a --file new.py --assignment moved";
    workspace.write("moved/cases/c2.ans", "3").run(choose).code(2).says("the assignment has changed");
    assert!(!workspace.path("marks/decisions.jsonl").exists());
    workspace.write("moved/cases/c2.ans", "2").run(choose).code(0).says("a now has 100 / 100");
    workspace
        .run("cp -r $FIXTURES/version-1/marks old; grade mark old --answer a=b")
        .code(2)
        .says("does not keep the submissions");
}

#[test]
#[ignore = "slow: make test-long"]
fn programs_that_ask_alike_are_one_group_and_a_crash_on_a_taught_reply_stays_in_review() {
    let workspace = course("judge = 'values'\nreference = 'solution.py'\n");
    let program = |question: &str| {
        format!("age = int(input('{question}'))\nassert age == 40\nprint(int(input('Number: ')) * 2)\n")
    };
    workspace.write("own/solution.py", "print(int(input('Number: ')) * 2)\n").run("rm own/cases/*.ans").code(0);
    workspace.write("class/a.py", program("What is your name? ")).write("class/b.py", program("WHAT is your name: "));
    workspace.run(&format!("{GRADE}; grade review marks --list")).says("(2): Asks");
    workspace.run("grade mark marks --answer 'your name='").code(0);
    assert_eq!(scores(&workspace), [None, None]);
    workspace.run("grade mark marks --answer 'your name=40'").code(0);
    assert_eq!(scores(&workspace), [Some(100.0); 2]);
    workspace.run("grade mark marks --answer 'your name=41'").code(2).says("would fall: a: 100 -> needs-review");
    workspace
        .run("grade mark marks --word numbr=zahl")
        .code(2)
        .says("never prints \"numbr\"; its nearest words are number");
    assert_eq!(scores(&workspace), [Some(100.0); 2]);
}

#[test]
fn under_the_rules_judge_too_a_crash_on_a_taught_reply_stays_in_review() {
    let workspace = Workspace::new();
    let program = format!("int(input('Shoe size? '))\n{}", read_fixture("freeform/tobin/prompt_and_typo.py"));
    workspace
        .write("own/assignment.toml", "version = 1\nbase = 'tobin'\njudge = 'rules'\n[answers]\n'shoe size' = ''\n");
    workspace.write("class/a.py", program).run(&format!("{GRADE} --cases 0")).says("the teacher's reply");
    assert_eq!(scores(&workspace), [None]);
}
