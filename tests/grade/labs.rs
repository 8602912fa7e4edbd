//! A lab: several exercises in one upload, with one mark.

use serde_json::Value;

use crate::support::{Workspace, can_run};
use crate::{NO_MARK, TWICE, assert_scores, by_name, only};

const SQUARE: &str = "print(int(input()) ** 2)\n";
const LARGER: &str = "def larger(a, b):\n    return max(a, b)\n";

/// The lab `lab`, with the exercises `square` and `twice`. They have four cases each, and no answer in common.
fn lab() -> Workspace {
    let workspace = Workspace::new();
    for number in [3, 4, 5, 7] {
        for (exercise, answer) in [("square", number * number), ("twice", 2 * number)] {
            workspace.write(&format!("lab/{exercise}/cases/{number}.in"), format!("{number}\n"));
            workspace.write(&format!("lab/{exercise}/cases/{number}.ans"), format!("{answer}\n"));
        }
    }
    workspace
}

/// The result of a student who hands in `files`.
fn result_of(workspace: &Workspace, files: &[(&str, &str)]) -> Value {
    workspace.run("rm -rf mine").code(0);
    for (name, text) in files {
        workspace.write(&format!("mine/{name}"), text);
    }
    only(&workspace.run("grade run lab mine --format json"))
}

/// Each exercise's file and score, as in `a.py 50`. A missing one is `missing`, and one with no score is `ask`.
fn matches(graded: &Value) -> Vec<String> {
    let describe = |exercise: &Value| match exercise["score"].as_f64() {
        None => "ask".to_owned(),
        Some(0.0) if exercise["not_handed_in"] == true => "missing".to_owned(),
        Some(score) => format!("{} {score}", exercise["file"].as_str().unwrap()),
    };
    graded["exercises"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn files_are_matched_by_name_and_then_by_cases_and_a_doubt_goes_to_the_teacher() {
    let workspace = lab();
    let mostly_square = "n = int(input())\nprint(n * n if n < 7 else 0)\n";
    let lucky_twice = "print(6)\n";
    type Upload<'u> = &'u [(&'u str, &'u str)];
    let cases: [(Upload<'_>, [&str; 2]); 17] = [
        (&[("My_Square_v2.py", SQUARE), ("TWICE.py", "print(")], ["My_Square_v2.py 50", "TWICE.py 0"]),
        (&[("square/main.py", SQUARE), ("twice/main.py", TWICE)], ["square/main.py 50", "twice/main.py 50"]),
        (&[("ex1.py", TWICE), ("ex2.py", mostly_square)], ["ex2.py 37.5", "ex1.py 50"]),
        (&[("square.py", TWICE), ("twice.py", SQUARE)], ["twice.py 50", "square.py 50"]),
        (&[("square.py", ""), ("work.py", SQUARE)], ["work.py 50", "missing"]),
        (&[("square.py", SQUARE), ("notes.txt", "hard")], ["square.py 50", "missing"]),
        (&[("square.py", SQUARE), ("draft.py", mostly_square)], ["square.py 50", "missing"]),
        (&[("square.py", SQUARE), ("ex2.py", lucky_twice)], ["square.py 50", "ask"]),
        (&[("square.py", SQUARE), ("twice.rb", "puts 2")], ["square.py 50", "ask"]),
        (&[("square.py", SQUARE), ("twice.py.txt", TWICE)], ["square.py 50", "twice.py 50"]),
        (&[("square_old.py", "print(1)"), ("square_new.py", "print(2)")], ["ask", "missing"]),
        (&[("square.py", mostly_square), ("square_final.py", SQUARE)], ["ask", "missing"]),
        (&[("square_old.py", mostly_square), ("ex1.py", SQUARE)], ["ask", "missing"]),
        (&[("square_and_twice.py", SQUARE)], ["square_and_twice.py 50", "ask"]),
        (&[("ex1.py", SQUARE)], ["ex1.py 50", "missing"]),
        (&[("square.py", SQUARE), ("lab/twice/assignment.toml", "")], ["square.py 50", "missing"]),
        (&[("essay.txt", "")], ["ask", "ask"]),
    ];
    for (files, wanted) in cases {
        let graded = result_of(&workspace, files);
        assert_eq!(matches(&graded), wanted, "{files:?}: {}", graded["reason"]);
        assert_eq!(graded["score"].is_null(), wanted.contains(&"ask"), "{files:?}");
    }
}

#[test]
fn a_fault_in_one_program_does_not_reach_another() {
    let workspace = lab();
    let main =
        "#include <stdio.h>\nint f(int);\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", f(n)); }\n";
    let in_c = [
        ("a/square.c", main),
        ("a/util.c", "int f(int n) { return n * n; }"),
        ("b/twice.c", main),
        ("b/util.c", "int f(int n) { return oops; }"),
    ];
    assert_eq!(matches(&result_of(&workspace, &in_c)), ["a/square.c 50", "b/twice.c 0"]);
    let importing = [
        ("square.py", "from twice import f\nprint(f(int(input())) ** 2 // 4)"),
        ("twice.py", "def f(n): return 2 * n\nif __name__ == '__main__': print(f(int(input())))"),
    ];
    assert_eq!(matches(&result_of(&workspace, &importing)), ["square.py 50", "twice.py 50"]);
}

#[test]
#[ignore = "slow: make test-long"]
fn exercises_may_be_of_any_kind() {
    let workspace = lab();
    workspace
        .run("rm -r lab/twice; grade init lab/stats --template project; grade init lab/tobin --base tobin")
        .code(0);
    workspace.write("lab/top/cases/f.calls", "larger(1, 2) == 2\nlarger(4, 3) == 4\n");
    workspace.run("grade verify lab").code(0).says("square, stats, tobin, top");
    workspace.write("mine/functions.py", LARGER.replace("max", "min")).write("mine/square.py", SQUARE);
    let graded = only(&workspace.run("cp -r lab/stats/solution mine/stats; grade run lab mine --format json"));
    assert_eq!(matches(&graded), ["square.py 25", "stats/main.c 25", "missing", "functions.py 0"]);
    if can_run("A.java") {
        let class = |name: &str, value: &str| {
            format!(
                "public class {name} {{ public static void main(String[] a) {{ int n = new java.util.Scanner(System.in).nextInt(); System.out.println({value}); }} }}"
            )
        };
        let files = [("Ex1.java", &class("Ex1", "n * n")[..]), ("Twice.java", &class("Twice", "oops"))];
        assert_eq!(matches(&result_of(&lab(), &files)), ["Ex1.java 50", "Twice.java 0"]);
    }
}

#[test]
fn a_class_gets_one_mark_each_by_the_labs_weights_and_the_teacher_settles_the_rest() {
    let workspace = lab();
    workspace.write("lab/assignment.toml", "version = 1\npoints = 40\n[weights]\nsquare = 3\n");
    workspace.write("class/ann/square.py", SQUARE).write("class/ann/twice.py", TWICE);
    workspace.write("class/bo/twice.py", TWICE);
    workspace.write("class/cy/square.py", SQUARE).write("class/cy/b.py", "print(6)");
    workspace
        .run("grade class lab class --out marks")
        .says("square: not handed in")
        .says("Exercise square: mean 20 of 30, 2 with full marks, 1 not handed in.");
    let report = || workspace.run("grade report marks --format json");
    assert_scores(&report(), &[("ann", 40.0), ("bo", 10.0), ("cy", NO_MARK)]);
    let exercise = &by_name(&report())["bo"]["exercises"][1];
    assert!(exercise["name"] == "twice" && exercise["status"] == "graded" && exercise["max_score"] == 10.0);
    assert!(
        workspace
            .read("marks/marks.csv")
            .starts_with("name,status,score,max_score,mistake,note,id,language,exercise:square,exercise:twice\n")
    );
    assert!(workspace.read("marks/students/bo.html").contains("square: 0 &#x2f; 30, not handed in"));

    workspace.run("grade review marks --list").says("! twice/which-file (1)");
    workspace.run("grade mark marks cy --file b.py").code(2).says("EXERCISE=PATH");
    workspace.run("grade mark marks cy --exercise twice=4").says("cy now has 34 / 40");
    workspace.run("grade mark marks cy --clear --file twice=b.py").says("cy now has 32.5 / 40");
    workspace.run("grade class lab class --out marks").says("0 graded now, 3 unchanged");
    for format in ["text", "junit", "tap", "markdown", "html", "gradescope", "classroom50"] {
        workspace.run(&format!("grade report marks --student cy --format {format}")).code(0).says("twice");
    }
    let shards = "for i in 1 2; do grade class lab class --shard $i/2 --out s$i > /dev/null; done; grade report s1 s2 --format json";
    assert_eq!(workspace.run(shards).ok(), workspace.run("grade class lab class --format json").ok());
}

#[test]
fn a_question_is_answered_once_for_a_lab_and_secrets_stay_hidden() {
    let workspace = lab();
    workspace.write("lab/parity/assignment.toml", "version = 1\njudge = 'values'\nreference = 'solution.py'\n");
    workspace.write("lab/parity/solution.py", "print('odd' if int(input()) % 2 else 'even')");
    workspace.write("lab/parity/cases/1.in", "1\n").write("lab/parity/cases/2.in", "2\n");
    workspace.write("lab/twice/cases/secret/s.in", "77123\n").write("lab/twice/cases/secret/s.ans", "154246\n");
    workspace.write("class/ann/parity.py", "print('ungerade' if int(input()) % 2 else 'even')");
    workspace.write("class/ann/twice.py", "n = int(input())\nprint(2 * n if n < 9 else f'saw {n}')");
    let graded = only(&workspace.run("grade class lab class --points 30 --out marks --format json"));
    assert!(!graded.to_string().contains("77123") && workspace.read("marks/results.json").contains("77123"));
    assert!(!workspace.read("marks/students/ann.html").contains("77123"));
    let id = graded["open_questions"][0]["id"].as_str().unwrap();
    workspace.run(&format!("grade mark marks --question {id}=yes")).says("ann: needs-review -> 18");
    assert_scores(
        &workspace.run("grade mark marks --save-answers; grade class lab class --format json"),
        &[("ann", 60.0)],
    );
}

#[test]
fn a_mistake_in_a_lab_is_named_and_a_folder_of_case_groups_is_no_lab() {
    let workspace = lab();
    workspace.write("class/ann_square.py", SQUARE).write("class/ann_twice.py", TWICE);
    workspace.run("grade class lab class").code(2).says("all of a student's files in one folder");
    workspace.run("grade run lab -- true").code(2).says("--exercise: square, twice");
    workspace.run("grade run lab --exercise twice class/ann_twice.py").code(0).says("100 / 100");
    workspace.run("echo 9 | grade check lab lab/square/cases/3.in").code(0);
    for (path, keys, cause) in [
        ("lab", "judge = 'values'", "line 2: judge belongs in the assignment.toml of each exercise"),
        ("lab", "[weights]\ntwise = 2", "no exercise is called \"twise\""),
        ("lab/twice", "[rubric]\nstyle = 5", "move this to the lab's own"),
    ] {
        workspace.write(&format!("{path}/assignment.toml"), format!("version = 1\n{keys}\n"));
        workspace.run(&format!("grade verify lab; code=$?; rm {path}/assignment.toml; exit $code")).code(2).says(cause);
    }
    workspace.run("mkdir groups; cp -r lab/twice/cases groups/easy; cp -r lab/twice/cases groups/hard").code(0);
    workspace.run("grade run groups class/ann_twice.py").says("8 of 8 cases");
}

#[test]
fn a_platform_gets_the_whole_lab() {
    let workspace = lab();
    workspace.write("repo/square.py", SQUARE).write("repo/ex2.py", TWICE);
    workspace.run("grade setup github lab --out repo --git URL --points 10").code(0);
    assert!(workspace.read("repo/.answerkey/run.sh").contains("--points 10"));
    workspace.run("cd repo; grade run .answerkey/assignment .").code(0).says("100 / 100");
}

#[test]
fn one_file_may_hold_several_exercises() {
    let workspace = lab();
    workspace.run("rm -r lab/square").code(0);
    workspace
        .write("lab/top/cases/f.calls", "larger(1, 2) == 2\n")
        .write("lab/top/cases/secret/f.calls", "larger(4, 3) == 4\n");
    let both = format!("{LARGER}{TWICE}");
    assert_eq!(matches(&result_of(&workspace, &[("work.py", &both)])), ["work.py 50", "work.py 50"]);
    workspace.write("top.py", "def larger(a, b)\n    return a\n").run("grade run lab/top top.py").says("line 1");

    workspace.run("rm -r lab/*").code(0);
    let squaring = "print('Square:', int(input('Side: ')) ** 2)\n";
    let doubling = "print('Double:', int(input('Amount: ')) * 2)\n";
    for (exercise, solution) in [("square", squaring), ("twice", doubling)] {
        workspace
            .write(&format!("lab/{exercise}/assignment.toml"), "version = 1\njudge = 'values'\nreference = 's.py'\n");
        workspace.write(&format!("lab/{exercise}/s.py"), solution);
        workspace
            .write(&format!("lab/{exercise}/cases/1.in"), "7\n")
            .write(&format!("lab/{exercise}/cases/2.in"), "12\n");
    }
    assert_eq!(matches(&result_of(&workspace, &[("work.py", &format!("{squaring}{doubling}"))]))[1], "ask");
}
