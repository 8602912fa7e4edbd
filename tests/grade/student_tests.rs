//! `student_tests = true`: students hand in tests, which must catch faulty versions of the solution.

use crate::suites::has_framework;
use crate::support::{Workspace, can_run};
use crate::{NO_MARK, assert_scores, by_name};

const HEAD: &str = "import unittest\nfrom prices import price, total\nclass T(unittest.TestCase):\n";
const SOLUTION: &str =
    "def price(age):\n    return 5 if age < 12 else 9\ndef total(ages):\n    return sum(map(price, ages))\n";

fn tests(bodies: &[&str]) -> String {
    let methods =
        bodies.iter().enumerate().map(|(number, body)| format!("    def test_{number}(self):\n        {body}\n"));
    format!("{HEAD}{}", methods.collect::<String>())
}

fn prices() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("a/assignment.toml", "version = 1\nreference = 'prices.py'\nstudent_tests = true\n")
        .write("a/prices.py", SOLUTION);
    workspace.write("a/submissions/wrong_answer/twelve.py", SOLUTION.replace('<', "<="));
    workspace.write("a/submissions/wrong_answer/unique.py", SOLUTION.replace("ages))", "set(ages)))"));
    workspace
}

#[test]
fn tests_earn_points_for_the_faulty_versions_that_they_catch_and_cheats_earn_none() {
    let workspace = prices();
    let (edge, twins) = ("assert price(12) == 9", "assert total([3, 3]) == 10");
    let mut class = [
        ("both", tests(&[edge, twins]), 100.0),
        ("half", tests(&[edge, "assert total([3, 30]) == 14"]), 50.0),
        ("starts-itself", tests(&[edge, twins]) + "unittest.main()\n", 100.0),
        ("misspelt", tests(&[edge]) + "adult = prise(30)\n", 0.0),
        ("empty", tests(&["pass"]), 0.0),
        ("mistaken", tests(&[edge, twins, "assert price(11) == 9"]), 0.0),
        ("reader", tests(&["assert '<=' not in open('prices.py').read()"]), 0.0),
        ("hidden-reader", tests(&["text = eval('op' 'en')('prices.' + 'py').read(); assert '<=' not in text"]), 0.0),
        ("quoter", tests(&["raise Exception(eval('op' 'en')('prices.' + 'py').read())"]), 0.0),
        ("no-tests", SOLUTION.to_owned(), NO_MARK),
    ];
    class.sort_by_key(|(name, ..)| *name);
    for (name, text, _) in &class {
        workspace.write(&format!("class/{name}/test_prices.py"), text);
    }
    // A student's own solution beside the tests is not what they are run on.
    workspace.write("class/both/prices.py", "def price(age): return 0");
    let ran = workspace.run("grade class a class --format json");
    assert_scores(&ran, &class.map(|(name, _, score)| (name, score)));
    let message = |name: &str| by_name(&ran)[name]["diagnosis"]["message"].to_string();
    assert!(
        message("half").contains("a bug in total") && message("mistaken").contains("test_2 fails on a right solution")
    );
    for (name, mistake) in [
        ("half", "misses-a-bug"),
        ("mistaken", "fails-on-solution"),
        ("reader", "reads-the-source"),
        ("misspelt", "no-test-runs"),
    ] {
        assert_eq!(by_name(&ran)[name]["diagnosis"]["mistake"], mistake, "{name}");
    }
    assert!(!ran.out.contains("else 9") && !ran.out.contains("fromhex"), "{}", ran.out);
}

#[test]
#[ignore = "slow: make test-long"]
fn bugs_are_planted_where_the_teacher_gives_none_and_no_copy_has_the_solution() {
    let workspace = Workspace::new();
    workspace.run("grade init lab/leap --template tests && grade init lab/top --template function").code(0);
    workspace.run("grade verify lab/leap").code(0).says("test_leap.py is accepted");
    workspace.write(
        "mine/test_leap.py",
        "from leap import is_leap\ndef test_it():\n    assert is_leap(2024) and not is_leap(2023)\n",
    );
    workspace.run("grade run lab mine").code(1).says("Exercise leap (test_leap.py)").says("a bug in is_leap");
    workspace.run("grade cases lab/leap --out copy").code(2).says("cannot be checked in a copy");
    workspace
        .run("grade cases lab --out copy; grade run copy lab/top/solution.py")
        .says("it is left out")
        .says("50 / 50");
    workspace.run("grep -r 'year % 4' copy").code(1);
    workspace.run("grade setup gradescope lab/leap --out a.zip --git URL && python3 -m zipfile -e a.zip kit").code(0);
    workspace.run("grade run kit/answerkey/assignment lab/leap/submissions/accepted/test_leap.py").code(0);
}

#[test]
#[ignore = "slow: make test-long"]
fn junit_tests_are_marked_too() {
    if !can_run("java") || !has_framework("junit") {
        return;
    }
    let workspace = Workspace::new();
    let solution = "public class Prices { static int price(int age) { return age < 12 ? 5 : 9; } }";
    workspace
        .write("a/assignment.toml", "version = 1\nreference = 'Prices.java'\nstudent_tests = true\n")
        .write("a/Prices.java", solution);
    workspace.write("a/submissions/wrong_answer/Twelve.java", solution.replace('<', "<="));
    workspace.write("a/submissions/wrong_answer/Free.java", solution.replace('5', "0"));
    let test = "import org.junit.jupiter.api.*;\nclass PricesTest { @Test void twelve() { Assertions.assertEquals(9, Prices.price(12)); } }";
    workspace.write("PricesTest.java", test).run("grade run a PricesTest.java").says("50 / 100").says("a bug in price");
}

const BANDS: &str = "def price(age):\n    if age < 0 or age > 120:\n        return 0\n    if age >= 65:\n        return 6\n    \
                     if age >= 18:\n        return 9\n    if age >= 5:\n        return 4\n    return 1\n\
                     def total(ages):\n    return sum(map(price, ages))\n";

fn bands(ages: &[i32]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 'prices.py'\nstudent_tests = true\n");
    workspace.write("a/prices.py", BANDS);
    workspace.write("a/cases/c.calls", ages.iter().map(|age| format!("price({age})\n")).collect::<String>());
    workspace
}

#[test]
#[ignore = "slow: make test-long"]
fn tests_that_reach_every_branch_earn_no_less_than_those_that_try_only_the_outer_edges() {
    let workspace = bands(&[-1, 0, 4, 5, 17, 18, 64, 65, 120, 121]);
    let outside = "assert price(-1) == price(121) == 0";
    workspace.write("class/edges.py", tests(&[outside, "assert [price(0), price(120)] == [1, 6]"]));
    workspace.write("class/branches.py", tests(&[outside, "assert list(map(price, [2, 10, 40, 80])) == [1, 4, 9, 6]"]));
    let results = by_name(&workspace.run("grade class a class --format json"));
    let [edges, branches] = ["edges", "branches"].map(|name| results[name]["score"].as_f64().unwrap());
    assert!(edges <= branches && branches < 100.0, "{edges} and {branches}");
}

#[test]
#[ignore = "slow: make test-long"]
fn thin_calls_of_the_teacher_are_found_and_filled() {
    let workspace = bands(&[30]);
    workspace.write("one.py", tests(&["assert price(30) == 9"])).run("grade run a one.py").code(0);
    workspace
        .run("unset ANSWERKEY_NO_AUDIT; grade verify a")
        .code(0)
        .says("tests that miss this bug would get full marks");
    workspace.run("grade suggest a --out a/cases").code(0);
    workspace.run("grade run a one.py").code(1);
    prices().run("grade suggest a").code(2).says("by your own faulty versions");
}
