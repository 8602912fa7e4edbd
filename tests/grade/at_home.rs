//! Programs that work on their authors' machines, and rely on something that those allow.

use crate::support::Workspace;
use crate::{assert_mark, graded, verdicts};

/// A workspace with the assignment `a`: a single case, whose answer is `ok`.
fn one_case() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\n").write("a/cases/1.in", "").write("a/cases/1.ans", "ok\n");
    workspace
}

#[test]
fn data_is_found_beside_the_script_and_in_any_letter_case() {
    let workspace = one_case();
    workspace.write("a/cases/1.files/words.txt", "ok\n");
    let paths = [
        "'words.txt'",
        "'Words.TXT'",
        "os.path.join(os.path.dirname(os.path.abspath(__file__)), 'words.txt')",
        "pathlib.Path(__file__).parent / 'WORDS.txt'",
    ];
    for path in paths {
        assert_mark(&graded(&workspace, "s.py", &format!("import os, pathlib\nprint(open({path}).read())")), 100.0, "");
    }
    assert_mark(&graded(&workspace, "s.py", "print(open('other.txt').read())"), 0.0, "other.txt");
}

#[test]
fn python_is_read_under_the_names_that_it_is_saved_with() {
    let workspace = one_case();
    let notebook = r#"{"cells": [{"cell_type": "code", "source": ["print('ok')"]}], "nbformat": 4}"#;
    assert_mark(&graded(&workspace, "s.pyw", "print('ok')"), 100.0, "");
    assert_mark(&graded(&workspace, "s.py", notebook), 100.0, "");
    assert_mark(&graded(&workspace, "s.py", "<!DOCTYPE html>\n<p>print('ok')</p>"), None, "saved as a web page");
}

#[test]
fn a_tab_at_the_end_of_a_line_is_forgiven() {
    assert_mark(&graded(&one_case(), "s.py", "print('ok\\t')"), 100.0, "");
    assert_mark(&graded(&one_case(), "s.py", "print('o\\tk')"), 0.0, "");
}

#[test]
fn a_result_that_python_finds_equal_is_equal() {
    let workspace = Workspace::new();
    workspace
        .write("a/assignment.toml", "version = 1\n")
        .write("a/cases/f.calls", "f(0) == 1.5\nf(1) == 1.5\nf(2) == 1.5\n");
    let source = "from decimal import Decimal\nfrom fractions import Fraction\n\
        def f(n): return [Decimal('1.5'), Fraction(3, 2), Decimal('1.6')][n]";
    assert_eq!(verdicts(&graded(&workspace, "s.py", source)), ["accepted", "accepted", "wrong-answer"]);
}

#[test]
fn a_source_rule_ignores_a_main_that_calls_never_run() {
    let workspace = Workspace::new();
    workspace
        .write("a/assignment.toml", "version = 1\n[source]\nforbid = ['loop']\n")
        .write("a/cases/f.calls", "f(2) == 4\n");
    let trial = "def f(n): return 2 * n\nif __name__ == '__main__':\n    for n in range(3): print(f(n))";
    assert_mark(&graded(&workspace, "s.py", trial), 100.0, "");
    assert_mark(&graded(&workspace, "s.py", "def f(n):\n    for _ in [1]: return 2 * n"), 0.0, "may not use");
}

#[test]
fn a_name_in_a_zip_from_an_older_windows_tool_keeps_its_accent() {
    let workspace = one_case();
    // In code page 437, which such tools use, é is the byte 0x82.
    let script = "import zipfile\nwith zipfile.ZipFile('c.zip', 'w') as z:\n for n in 'JosX', 'Ann': z.writestr(n + '/s.py', 'print(\"ok\")')\n\
        bytes = open('c.zip', 'rb').read().replace(b'JosX', b'Jos\\x82')\nopen('c.zip', 'wb').write(bytes)";
    workspace.write("make.py", script).run("python3 make.py && grade class a c.zip --format json").says("\"José\"");
}
