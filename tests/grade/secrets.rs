//! Secret cases reach nothing that is meant for students, with no flag given.

use crate::support::Workspace;

const FORMATS: [&str; 8] = ["text", "json", "junit", "tap", "markdown", "html", "gradescope", "classroom50"];
/// It is right on the public case, and tells all that it can of any other.
const SPY: &str = "n = int(input())\nprint(2 * n if n == 1 else f'saw {n}')\n";

/// The assignment `hw`, which doubles a number. The input of its secret case is 77123.
fn doubling(toml: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("hw/assignment.toml", format!("version = 1\n{toml}"))
        .write("hw/cases/1.in", "1\n")
        .write("hw/cases/1.ans", "2\n")
        .write("hw/cases/Secret/s.in", "77123\n")
        .write("hw/cases/Secret/s.ans", "154246\n")
        .write("class/spy.py", SPY);
    workspace
}

/// Asserts that no report for the student `name` in the folder `marks` holds any of `secrets`.
#[track_caller]
fn assert_kept_from(workspace: &Workspace, name: &str, secrets: &[&str]) {
    let reports =
        FORMATS.map(|format| workspace.run(&format!("grade report marks --student {name} --format {format}")).ok());
    for report in reports.into_iter().chain([workspace.read(&format!("marks/students/{name}.html"))]) {
        assert!(!secrets.iter().any(|secret| report.contains(secret)), "{report}");
    }
}

#[test]
fn only_the_teacher_sees_a_secret_case_until_it_is_revealed() {
    let workspace = doubling("");
    workspace.write("class/importer.py", "n = int(input())\nprint(2) if n == 1 else __import__(f'saw{n}')\n");
    workspace.run("grade class hw class --out marks").code(0);
    assert!(workspace.read("marks/report.html").contains("77123"));
    assert_kept_from(&workspace, "spy", &["77123", "154246"]);
    assert_kept_from(&workspace, "importer", &["77123"]);
    assert!(!workspace.run("grade run hw class/spy.py 2>&1").code(1).says("50 / 100").out.contains("77123"));
    workspace.run("grade run hw class/spy.py --reveal").says("77123");
    workspace.run("grade report marks --student spy --reveal").says("154246");
    workspace.run("grade class hw class --out marks --reveal; cat marks/students/spy.html").says("154246");
    workspace.run("grade class hw class --out marks --forget-flags").code(0);
    assert_kept_from(&workspace, "spy", &["77123", "154246"]);
}

#[test]
fn generated_cases_are_hidden_only_on_request() {
    let workspace = doubling("reference = 'solution.py'\ngenerator = 'generator.py'\ncases = 1\n");
    workspace.write("hw/solution.py", "print(2 * int(input()))").write("hw/generator.py", "print(31415926)");
    assert!(!workspace.run("grade run hw class/spy.py").says("saw 31415926").out.contains("77123"));
    workspace.run("grade cases hw --out examples; cat examples/generated-01.in").says("31415926");
    let exports =
        "grade cases hw --out examples && grade setup github hw --out repo --git URL && grade show hw > handout";
    workspace
        .run(&format!("echo 'hide = true' >> hw/assignment.toml; {exports}; grade run hw class/spy.py > report"))
        .code(1);
    workspace.run("grep -rE '31415926|77123' examples repo handout report").code(1);
    workspace.run("grade run hw class/spy.py --reveal --format json").says("31415926").says("77123");
}

#[test]
fn an_export_removes_the_secrets_of_an_earlier_one_and_never_the_teachers() {
    let workspace = doubling("");
    workspace.write("hw/cases/Secret/f.calls", "f(77123) == 1\n").write("hw/cases/Secret/s.files/data", "77123");
    workspace.run("grade cases hw --out examples --reveal; cat examples/Secret/s.in").says("77123");
    workspace
        .run("echo 5 > hw/cases/Secret/s.in; mv hw/cases/Secret/{f,g}.calls; grade cases hw --out examples")
        .code(0);
    assert_eq!(workspace.run("ls examples").ok(), "1.ans\n1.in\nassignment.toml\nhandout.md\npartial-copy.txt\n");
    workspace
        .run("cp -r hw/cases/Secret examples/; grade cases hw --out examples; ls -A examples")
        .says("removed 4 files");
    workspace
        .write("examples/secret/other.in", "8")
        .run("grade cases hw --out examples")
        .code(2)
        .says("secret/other.in");
    workspace
        .run("grade cases hw --out hw/cases && cat examples/secret/other.in hw/cases/Secret/s.ans")
        .says("8154246");
}

#[test]
fn a_repository_gets_a_working_copy_without_secrets_and_gradescope_gets_them_all() {
    let workspace = doubling("[weights]\n1 = 0\n'Secret/s' = 3\n[late]\npenalty = 5\nextensions = { ann = 1 }\n");
    workspace.run("grade setup github hw --out repo --git URL --reveal; grep -r 77123 repo").code(0);
    workspace.run("grade setup github hw --out repo --git URL").code(0);
    workspace.run("grep -rE '77123|154246|Secret|ann' repo/.answerkey/assignment").code(1);
    workspace.run("grade run repo/.answerkey/assignment class/spy.py").code(0).says("100 / 100");
    workspace.run("grade class repo/.answerkey/assignment class").code(2).says("lacks the hidden cases");
    workspace.run("grade setup gradescope hw --out a.zip --git URL && python3 -m zipfile -e a.zip kit").code(0);
    let report = workspace.run("grade run kit/answerkey/assignment class/spy.py --format gradescope");
    assert!(report.json()["score"] == 0.0 && !report.out.contains("77123"), "{}", report.out);
    workspace
        .run("rm hw/cases/1.*; sed -i '/^1 =/d' hw/assignment.toml; grade setup gitlab hw --out other --git URL")
        .code(2)
        .says("every case of hw is hidden");
}

#[test]
fn a_kattis_package_keeps_its_secret_data() {
    let workspace = doubling("");
    workspace.run("cd hw; mkdir -p data/sample; mv cases/1.* data/sample; mv cases/Secret data/secret; echo 'name: x' > problem.yaml")
        .code(0);
    workspace
        .run(
            "grade class hw class --out marks && grade cases hw --out ex && grade setup gitlab hw --out repo --git URL",
        )
        .code(0);
    assert_kept_from(&workspace, "spy", &["77123", "154246"]);
    workspace.run("grep -r 77123 ex repo").code(1);
}

#[test]
fn secret_calls_and_tests_leave_only_their_verdicts() {
    let workspace = Workspace::new();
    let suite = "import unittest\nfrom p import f\nclass T(unittest.TestCase):\n    def test_big(self):\n        self.assertEqual(f(60606), 0)\n";
    workspace
        .write("hw/assignment.toml", "version = 1\nsuite = 'cases/secret/test_f.py'\n")
        .write("hw/cases/secret/test_f.py", suite)
        .write("hw/cases/f.calls", "f(1) == 1\n")
        .write("hw/cases/secret/f.calls", "f(40404) == 0\n")
        .write("class/ann/p.py", "def f(n):\n    print(n)\n    return n\n");
    workspace.run("grade class hw class --out marks && grep -q 60606 marks/results.json").code(0);
    assert_kept_from(&workspace, "ann", &["40404", "60606"]);
    workspace
        .run("grade show hw > handout && grade setup github hw --out repo --git URL && grade cases hw --out ex")
        .code(0);
    workspace.run("grep -rE '40404|60606' handout repo ex").code(1);
}

#[test]
fn neither_a_compiler_nor_a_sanitizer_tells_of_a_secret() {
    let workspace = doubling("");
    let overruns = "#include <stdio.h>\nint main(void) {\n  int n, a[2] = {0, 2};\n  scanf(\"%d\", &n);\n  printf(\"%d\\n\", a[n % 4]);\n}\n";
    let graded = crate::only(&workspace.write("p.c", overruns).run("grade run hw p.c --format json"));
    assert!(graded["score"] == 50.0 && !graded.to_string().contains("line 5"), "{graded}");

    workspace
        .write("calls/cases/secret/f.calls", "f(40404) == 0\n")
        .write("f.c", "int f(int n, int m) { return n + oops; }\n");
    let report = workspace.run("grade run calls f.c --format json").says("oops").out;
    assert!(!report.contains("40404"), "{report}");
}

#[test]
fn a_question_and_its_answer_do_not_quote_a_secret_to_students() {
    let workspace = doubling("judge = 'values'\nreference = 'solution.py'\n");
    workspace
        .write("hw/solution.py", "print('jackpot' if int(input()) > 5 else 'nothing')")
        .write("class/spy.py", "print('prize' if int(input()) > 5 else 'blank')");
    workspace.run("rm hw/cases/1.ans hw/cases/Secret/s.ans; grade class hw class --out marks").code(0);
    let whole = crate::only(&workspace.run("grade report marks --reveal --format json"));
    let questions = whole["open_questions"].as_array().unwrap();
    let question = questions.iter().find(|question| question.to_string().contains("jackpot")).unwrap();
    assert_kept_from(&workspace, "spy", &["jackpot", "prize"]);
    workspace.run(&format!("grade mark marks --question {}=yes", question["id"].as_str().unwrap())).code(0);
    assert_kept_from(&workspace, "spy", &["jackpot", "prize"]);
}

#[test]
fn a_secret_tests_name_loses_its_arguments() {
    let workspace = Workspace::new();
    let case = serde_json::json!({"name": "test_sum[77123-1]", "verdict": "wrong-answer", "generated": true});
    let ann = serde_json::json!({"name": "ann", "status": "graded", "score": 0, "max_score": 1, "cases": [case]});
    workspace.write("results", serde_json::json!({"version": 1, "assignment": "hw", "submissions": [ann]}).to_string());
    assert!(!workspace.run("grade report results --format tap").says("test_sum").out.contains("77123"));
}
