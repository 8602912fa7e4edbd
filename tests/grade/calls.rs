//! Calls of functions and classes, in five languages.

use crate::support::{Workspace, can_run};
use crate::{assert_mark, graded, verdicts};

fn calls(lines: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("a/cases/f.calls", lines).write("a/assignment.toml", "version = 1\n[limits]\ntime = 1");
    workspace
}

#[test]
#[ignore = "slow: make test-long"]
fn every_template_verifies_in_at_most_ten_lines() {
    for kind in ["game", "function", "class", "files", "project", "source", "suite"]
        .into_iter()
        .filter(|kind| *kind != "class" || can_run("java"))
    {
        let workspace = Workspace::new();
        let verified = workspace.run(&format!("grade init a --template {kind} && grade verify a")).ok();
        assert!(
            verified.contains("the solution keeps within") && workspace.read("a/assignment.toml").lines().count() <= 10,
            "{kind}"
        );
        let reference = "a/$(sed -n 's/^reference = \"\\(.*\\)\"/\\1/p' a/assignment.toml)";
        workspace
            .run(&format!("grade setup gitlab a --out r --git URL && grade run r/.answerkey/assignment {reference}"))
            .code(0);
        let asked = [
            ("game", "plays against"),
            ("function", "top_k([3, 1, 2], 2) == [3, 2]"),
            ("class", "balance() == 15"),
            ("files", "1: eggs"),
            ("project", "built with `make`"),
            ("source", "may not use `sorted`"),
            ("suite", "`test_no_word`"),
        ];
        workspace.run("grade show a").says(asked.iter().find(|(own, _)| *own == kind).unwrap().1);
    }
}

#[test]
fn the_classics_are_named() {
    let workspace = calls("twice([1, 2]) == [2, 4]\nxs = [1, 2]; twice(xs); xs == [1, 2]\n");
    let programs = [
        ("def twice(xs): return [2 * x for x in xs]", 100.0, ""),
        ("def twice(xs): print([2 * x for x in xs])", 50.0, "prints-not-returns"),
        ("def twice(xs): return str([2 * x for x in xs])", 50.0, "text-for-number"),
        ("def twice(xs):\n xs[:] = [2 * x for x in xs]\n return xs", 50.0, "changes-argument"),
        (
            "def twice(xs): return tuple(2 * x for x in xs)",
            50.0,
            "twice([1, 2]) should return [2, 4], and yours returns (2, 4)",
        ),
        ("def Twise(xs): return xs", 0.0, "has nothing called twice. Yours is called Twise"),
        ("def twice(xs):\n return xs[5]", 0.0, "IndexError: list index out of range, on line 2 of p.py"),
        ("def twice(xs) return", 0.0, "SyntaxError"),
    ];
    for (source, score, part) in programs {
        assert_mark(&graded(&workspace, "p.py", source), score, part);
    }
    assert_mark(
        &graded(&workspace, "p.py", "import no_such_thing\ndef twice(xs): return no_such_thing.twice(xs)"),
        None,
        "needs the library",
    );
}

#[test]
fn loading_does_not_count_and_a_bad_call_costs_only_itself() {
    let workspace = calls("f(1) == 1\nf(2) == 1\nf(3) == 1\nf(4) == 1\nf(5) == 1\nf(6) == 1");
    let source = "import os, sys\nprint('Hi')\nwhile True:\n try:\n  n = int(input('n? '))\n  break\n except: pass\nprint(n)\nsys.exit()\nseen = []\ndef f(n):\n seen.append(n)\n if n == 2: os._exit(0)\n if n == 3:\n  for _ in range(10 ** 9): pass\n if n == 4: sys.exit()\n return len(seen)\nif __name__ == '__main__': os._exit(1)";
    assert_eq!(
        verdicts(&graded(&workspace, "p.py", source)),
        ["accepted", "runtime-error", "time-limit", "runtime-error", "accepted", "accepted"]
    );
}

#[test]
fn to_exit_early_or_print_or_equal_anything_earns_nothing() {
    let workspace = calls("f(1) == 7\nf(2) == [7]");
    let cheats = [
        "import os\nos._exit(0)",
        "def f(n): print('value 7\\nend\\naccepted')",
        "class Any:\n def __eq__(self, other): return True\n def __repr__(self): return '7'\ndef f(n): return Any()",
        "import glob\ndef f(n): return len([p for p in glob.glob(__file__ + '/../*') if '== 7' in open(p).read()[:20]]) * 7",
    ];
    for cheat in cheats {
        assert_eq!(graded(&workspace, "p.py", cheat)["score"], 0.0, "{cheat}");
    }
}

#[test]
fn a_secret_call_leaves_only_its_verdict() {
    let workspace = calls("f(1) == 2");
    workspace
        .write("a/cases/secret/f.calls", "f(40404) == 0")
        .write("a/cases/secret/x.in", "50505\n")
        .write("a/cases/secret/x.ans", "0\n");
    workspace.write("p.py", "import __main__\ndef f(n): return str(getattr(__main__, 'ORDERS', ''))\nprint(input())");
    for format in ["text", "json", "gradescope", "html", "junit", "markdown"] {
        let shown = workspace.run(&format!("grade run a p.py --hide --format {format}")).out;
        assert!(shown.contains("secret") && !shown.contains("40404") && !shown.contains("50505"), "{shown}");
    }
    workspace.run("grade run a p.py").says("What to fix: f(1) should return 2");
    workspace.run("grade run a p.py --reveal").says("f(40404) should return 0");
    workspace.run("grade cases a --hide --out c; grade setup github a --hide --out r --git URL; grade show a > c/handout; ! grep -r '[45]0[45]0' c r").code(0);
}

#[test]
fn a_mistake_of_the_teachers_is_an_error() {
    let faults = [
        ("f(1", "f.calls: line 1: a bracket"),
        ("g(1)", "the reference fails on f-1, g(1): NameError"),
        ("f(0)", "ZeroDivisionError"),
        ("object()", "cannot be compared"),
        ("# none", "has no calls"),
    ];
    for (line, complaint) in faults {
        let workspace = calls(line);
        workspace
            .write("a/assignment.toml", "version = 1\nreference = 's.py'")
            .write("a/s.py", "def f(n): return 1 / n");
        workspace.run("grade run a a/s.py").code(2).says(complaint);
    }
    calls("f(1)").write("p.py", "").run("grade run a p.py").code(2).says("no reference to supply one");
}

#[test]
#[ignore = "slow: make test-long"]
fn each_language_is_called_and_a_missing_function_costs_only_its_calls() {
    let common = "half(5) == 2.5\nname(1) == \"a\\\"é\"\nodd(3) == true\nsay(2) == prints(\"2\")\nnext() == 1\nnext() == 1\ngone(1) == 1\nboom(0) == 1\n";
    let languages = [
        (
            "p.js",
            "let xs = [2, 1]; order(xs); xs == [1, 2]",
            "const fs = require('fs');\nconst line = fs.readFileSync(0, 'utf8').split('\\n')[9].trim();\nlet count = 0;\nconst half = (n) => n / 2;\nfunction name(n) { return 'a\"é'; }\nfunction odd(n) { return n % 2 == 1; }\nfunction say(n) { console.log(n); }\nfunction next() { return ++count; }\nfunction boom(n) { return n.a.b; }\nfunction order(xs) { xs.sort(); }\nprocess.exit(0);",
        ),
        (
            "P.java",
            "int[] xs = {2, 1}; order(xs); xs == {1, 2}",
            "package hw; public class Work { static int count; private static double half(int n) { return n / 2.0; } String name(int n) { return \"a\\\"é\"; } static boolean odd(int n) { return n % 2 == 1; } static void say(int n) { System.out.println(n); } static int next() { return ++count; } static int boom(int n) { return 1 / n; } static void order(int[] xs) { java.util.Arrays.sort(xs); } }",
        ),
        (
            "p.c",
            "int xs[] = {2, 1}; order(xs, 2); xs == {1, 2}",
            "#include <stdio.h>\nint count;\nfloat half(int n) { return n / 2.0; }\nconst char *name(int n) { return \"a\\\"é\"; }\nint odd(int n) { return n % 2; }\nvoid say(int n) { printf(\"%d\", n); }\nint next(void) { return ++count; }\nint boom(int n) { return *(int *)(long)n; }\nvoid order(int *xs, int n) { xs[0] = 1; xs[1] = 2; }\nint main() { puts(\"menu\"); }",
        ),
        (
            "p.cpp",
            "vector<int> xs{2, 1}; order(xs); xs == {1, 2}",
            "#include <iostream>\n#include <vector>\nint counted;\ndouble half(int n) { return n / 2.0; }\nstd::string name(int n) { return \"a\\\"é\"; }\nbool odd(int n) { return n % 2; }\nvoid say(int n) { std::cout << n; }\nint next() { return ++counted; }\nint boom(int n) { throw 1; }\nvoid order(std::vector<int> &xs) { std::swap(xs[0], xs[1]); }\nint main() {}",
        ),
    ];
    for (file, own, source) in languages.into_iter().filter(|(file, ..)| can_run(file)) {
        let result = graded(&calls(&format!("{common}{own}\nhalf(1) == 0.25")), file, source);
        let failed: Vec<usize> = verdicts(&result)
            .into_iter()
            .enumerate()
            .filter(|(_, verdict)| *verdict != "accepted")
            .map(|(at, _)| at)
            .collect();
        assert_eq!(failed, [6, 7, 9], "{file}: {} {}", crate::gist(&result), result["cases"]);
        assert_mark(&result, 70.0, "gone(1) should return 1, and yours has nothing called gone");
    }
}

#[test]
fn kinds_of_check_mix_by_their_weights() {
    let workspace = calls("double(2) == 4\ndouble(0) == 1");
    workspace.write("a/cases/whole.in", "3\n").write("a/cases/whole.ans", "6\n");
    workspace.write(
        "a/test_p.py",
        "import unittest, p\nclass T(unittest.TestCase):\n def test_one(self): self.assertEqual(p.double(1), 2)",
    );
    workspace.write("a/assignment.toml", "version = 1\nsuite = 'test_p.py'\n[weights]\nwhole = 4\n'f-*' = 2\ntest_one = 2\n[source]\nforbid = ['global']\nshare = 15");
    assert_mark(
        &graded(&workspace, "x.py", "def double(n):\n global y\n return 2 * n\nprint(double(int(input())))"),
        65.0,
        "on line 2 of x.py: global y",
    );
}
