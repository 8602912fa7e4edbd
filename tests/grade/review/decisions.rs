//! Points, notes and comments from the command line, and the mark that they make.

use super::{ASKS, GRADE, HALF, RIGHT, course, scores, stored};
use crate::support::Workspace;

const FORMATS: [&str; 9] = ["text", "json", "junit", "tap", "markdown", "csv", "html", "gradescope", "classroom50"];

#[test]
fn each_decision_counts_survives_a_regrade_and_is_undone_in_turn() {
    let workspace = course("points = 90\n[rubric]\nstyle = 6\ntests = { points = 4, text = 'Has some' }\n");
    workspace.write("class/a.py", HALF).run(GRADE).code(0).says("not marked yet: style, tests; the rest earns 45 / 90");
    let steps = [
        ("--rubric style=5", None),
        ("--rubric tests=0", Some(50.0)),
        ("--rule c2=30.5", Some(80.5)),
        ("--note 'Read the input'", Some(80.5)),
        ("--comment 'a.py:1:Always 1: why?'", Some(80.5)),
        ("--bonus 25", Some(105.5)),
        ("60", Some(85.0)),
        ("--remove bonus", Some(60.0)),
        ("--clear", None),
    ];
    for (flags, score) in steps {
        workspace.run(&format!("grade mark marks a {flags}")).code(0);
        assert_eq!(scores(&workspace), [score], "{flags}");
    }
    workspace.run(&format!("rm -r marks/.finished; {GRADE}")).code(0);
    for (flags, score) in steps.iter().rev() {
        assert_eq!(scores(&workspace), [*score], "{flags}");
        assert_eq!(
            workspace.read("marks/students/a.html").contains("Always 1: why?"),
            (4..8).any(|at| steps[at].0 == *flags)
        );
        workspace.run("grade mark marks --undo").code(0);
    }
    workspace.run("grade mark marks --undo").code(2).says("nothing to undo");
    // A student's own run has a mark, and says what it leaves out.
    workspace
        .run("grade run own class/a.py")
        .code(1)
        .says("45 / 90")
        .says("leaves out what the teacher marks: style, tests");
}

#[test]
fn a_wrong_decision_says_why_and_changes_nothing() {
    let workspace = course("[rubric]\nstyle = 10\n");
    workspace.write("class/a.py", HALF).run(GRADE).code(0);
    for (flags, cause) in [
        ("a 111", "the score must be from 0 to 110, not 111"),
        ("a NaN", "not NaN"),
        ("a 5 --rule c2=51", "c2 must be from 0 to 50"),
        ("a --rule c9=1", "there are: c1, c2"),
        ("a --rubric stlye=1", "there are: style"),
        ("a --bonus -1", "a bonus must be from 0"),
        ("a --comment a.py:2:x", "a.py has lines 1 to 1, not 2"),
        ("a --comment b.py:1:x", "there are: a.py"),
        ("a --comment x", "expected FILE:LINE:TEXT"),
        ("a --note ' '", "needs some text"),
        ("a --days-late 1", "has no [late]"),
        ("a --remove bonus", "no decision is called"),
        ("a --file b.py", "no source file"),
        ("a 0 --absent", "a has handed something in"),
        ("a --clear", "no mark of yours"),
        ("a", "say what to decide"),
        ("crashes 1 --group", "the groups are rubric-wrong-answer"),
        ("--answer ' =x'", "must not be empty"),
        ("--forget x", "no lesson is about"),
    ] {
        workspace.run(&format!("grade mark marks {flags}")).code(2).says(cause);
    }
    assert!(!workspace.path("marks/decisions.jsonl").exists());
    workspace.run("grade review class").code(2).says("holds no results.json");
}

#[test]
fn a_group_is_decided_and_undone_as_a_whole() {
    let workspace = course("");
    workspace.write("class/a.py", HALF).write("class/b.py", HALF).write("class/c.py", RIGHT).write("class/d.pdf", "");
    let listed = workspace.run(&format!("{GRADE} > /dev/null; grade review marks --list | grep -v '^ '")).ok();
    assert_eq!(
        listed,
        "! no-program (1): No program to run\n- wrong-answer (2): Wrong answers\n- full-marks (1): Full marks\n"
    );
    workspace
        .run("grade mark marks wrong-answer --group --bonus 5; grade mark marks b 70; grade mark marks d 1")
        .code(0);
    workspace.run("grade mark marks a --undo").code(2).says("a later change to b");
    assert_eq!(scores(&workspace), [Some(55.0), Some(75.0), Some(100.0), Some(1.0)]);
    workspace.run("grade mark marks b --undo && grade mark marks a --undo").code(0);
    assert_eq!(scores(&workspace), [Some(50.0), Some(50.0), Some(100.0), Some(1.0)]);
}

#[test]
fn a_decision_stays_flagged_until_it_is_itself_confirmed() {
    let workspace = course("points = 90\n[rubric]\nstyle = 10\n");
    let is_flagged = || workspace.run("grade review marks --list").ok().starts_with("! changed");
    workspace.write("class/a.py", HALF).run(&format!("{GRADE}; grade mark marks a --rubric style=8; {GRADE}")).code(0);
    assert!(!is_flagged());
    workspace
        .write("class/a.py", RIGHT)
        .run(&format!("{GRADE}; grade mark marks a --note Better"))
        .says("has changed since");
    assert!(is_flagged() && scores(&workspace) == [Some(98.0)]);
    workspace.run("grade mark marks a --confirm").code(0);
    assert!(!is_flagged());
    workspace.run(&format!("sed -i 's/style = 10/style = 5/' own/assignment.toml; {GRADE}")).code(0);
    assert!(is_flagged() && scores(&workspace) == [Some(94.0)]);
    workspace.run(&format!("sed -i 's/style/names/' own/assignment.toml; {GRADE}")).says("does not count");
    assert_eq!(scores(&workspace), [None]);
}

#[test]
#[ignore = "slow: make test-long"]
fn unread_rules_need_the_teachers_points_and_then_no_report_calls_for_a_teacher() {
    let workspace = Workspace::new();
    workspace
        .write("class/a.c", ASKS)
        .write("class/b.pdf", "")
        .run("grade class tobin class --judge rules --cases 0 --out marks")
        .code(0);
    let calls = || {
        let reports = FORMATS.map(|format| format!("grade report marks --student a --format {format};")).concat();
        workspace
            .run(&format!("{reports} grade report marks; cat marks/*.* marks/students/*"))
            .ok()
            .contains("must look")
    };
    workspace.run("grade mark marks b 0; grade mark marks a --rule binary=55 --rule back=25 --bonus 1").code(0);
    assert!(calls() && scores(&workspace)[0].is_none());
    workspace.run("grade mark marks a --rule form=10").says("a now has 91 / 100");
    workspace.run("grade report marks --student a").says("form    10 / 20");
    assert!(!workspace.run("grade report marks --format junit").ok().contains("<error"));
    workspace.run("grade mark marks a --undo").code(0);
    assert!(stored(&workspace)["a"]["diagnosis"]["message"].as_str().unwrap().contains("must look"));
    for decision in ["--rule form=10", "40"] {
        workspace.run(&format!("grade mark marks a {decision}")).code(0);
        assert!(!calls(), "{decision}");
    }
}

#[test]
fn one_who_handed_in_nothing_has_a_mark_until_work_comes() {
    let workspace = course("");
    workspace.write("class/one_11_1_a.py", RIGHT).run(GRADE).code(0);
    workspace.run("grade mark marks Other 0 --absent --id 11").code(2).says("one has handed something in");
    workspace.run("grade mark marks 'Two, Student' 0 --absent --id 12; grade mark marks three 5 --absent").code(0);
    let again = workspace
        .run(&format!("{GRADE} --prune"))
        .code(0)
        .says("3 submissions: 3 graded")
        .says("Nothing was handed in");
    assert!(!again.err.contains("kept"));
    workspace.write("class/twostudent_12_2_a.py", RIGHT).write("class/three.py", RIGHT).run(GRADE).code(0);
    workspace.run("grade review marks --list").says("! changed (2)");
    assert_eq!(scores(&workspace), [Some(100.0); 3]);
    workspace
        .run("grade mark marks changed --group --confirm; grade review marks --list")
        .code(0)
        .says("full-marks (3)");
    for name in ["'Student, Two'", "'Student B. Two'", "Three"] {
        workspace.run(&format!("grade mark marks {name} 0 --absent")).code(2).says("has handed something in");
    }
}

#[test]
fn a_groups_decision_yields_to_one_for_a_single_student() {
    let workspace = course("[rubric]\nstyle = 10\nnames = 10\n");
    workspace.write("class/a.py", RIGHT).write("class/b.py", RIGHT).run(GRADE).code(0);
    workspace.run("grade mark marks a --rubric style=3").code(0);
    workspace
        .run("grade mark marks rubric --group --rubric style=9 --rubric names=5")
        .says("kept what was decided for a");
    assert_eq!(scores(&workspace), [Some(108.0), Some(114.0)]);
    workspace.run("grade mark marks decided --group --rubric style=7 --replace").code(0);
    assert_eq!(scores(&workspace), [Some(112.0); 2]);
}

#[test]
fn a_students_page_has_only_what_counts_and_says_which_version_it_quotes() {
    let workspace = course("[rubric]\nstyle = 10\n");
    workspace.write("class/a.py", HALF).run(GRADE).code(0);
    workspace.run("grade mark marks a 70 --rubric style=3 --comment 'a.py:1:Read the input'").code(0);
    workspace.write("class/a.py", RIGHT).run(GRADE).code(0);
    for command in ["true", "grade mark marks a --confirm"] {
        workspace.run(command).code(0);
        let page = workspace.read("marks/students/a.html");
        assert!(page.contains("Marked 70 by the teacher.") && page.contains("as it was before the submission changed"));
        assert!(!page.contains("check this mark") && !page.contains("for style"), "{page}");
    }
}

#[test]
fn decisions_travel_with_shards_and_a_bonus_reaches_the_gradebook() {
    let workspace = course("");
    workspace.write("class/a.py", RIGHT).write("export.csv", "Student,ID,Own (1)\nPoints Possible,,10\na,1,\n");
    workspace
        .run("grade class own class --shard 1/1 --out part; grade mark part a --bonus 5; grade report part --out marks")
        .code(0);
    workspace
        .run("grade report marks --format canvas --gradebook export.csv")
        .says("a,1,10.5")
        .says("past the maximum");
    workspace.run("grade mark marks a --remove bonus --comment a.py:1:Short").says("a now has 100 / 100");
}
