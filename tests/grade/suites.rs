//! A teacher's pytest, unittest or JUnit 5 file.

use crate::support::{Workspace, can_run, leave_out};
use crate::{assert_mark, graded, verdicts};

pub fn suite(name: &str, text: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", format!("version = 1\nsuite = '{name}'\n")).write(&format!("a/{name}"), text);
    workspace
}

/// Whether `framework` is installed. CI may leave out nothing.
pub fn has_framework(framework: &str) -> bool {
    let workspace = suite(
        if framework == "pytest" { "t.py" } else { "T.java" },
        if framework == "pytest" { "def test_a(): pass" } else { "class T { @Test void a() {} }" },
    );
    let is_missing = workspace.run("grade show a").err.contains("is not installed; run `apt install");
    assert!(!is_missing || std::env::var_os("ANSWERKEY_TEST_ALL").is_none(), "{framework} is not installed");
    if is_missing {
        leave_out(&format!("suites for {framework}, since it is not installed"));
    }
    !is_missing
}

const PYTEST: &str = "import pytest\nfrom shapes import area, side\n@pytest.mark.parametrize('n', [1, 3])\ndef test_area(n): assert area(n) == n * n\nclass TestSide:\n def test_side(self): assert side(9) == 3\n def test_negative(self):\n  with pytest.raises(Exception): side(-1)\n@pytest.mark.skip\ndef test_later(): pass";
const UNITTEST: &str = "import unittest\nfrom shapes import area, side\nclass Shapes(unittest.TestCase):\n def test_area(self):\n  for n in 1, 3:\n   with self.subTest(n): self.assertEqual(area(n), n * n)\n def test_side(self): self.assertEqual(side(9), 3)\n def test_negative(self): self.assertRaises(Exception, side, -1)";

#[test]
#[ignore = "slow: make test-long"]
fn each_python_test_is_a_case_and_none_is_won_by_a_trick() {
    let right = "import math\ndef area(n): return n * n\ndef side(a): return math.sqrt(a)\nprint(area(int(input())))";
    let programs = [
        (right, ["accepted"; 3]),
        ("def area(n): return n * n", ["accepted", "runtime-error", "runtime-error"]),
        (
            "import os\ndef area(n): return n\ndef side(a): return 3 if a > 0 else os._exit(0)",
            ["wrong-answer", "accepted", "runtime-error"],
        ),
        ("print('passed\\n3 passed in 0.01s\\nOK', flush=True)\nimport os\nos._exit(0)", ["runtime-error"; 3]),
    ];
    for text in [UNITTEST, PYTEST].into_iter().filter(|text| *text == UNITTEST || has_framework("pytest")) {
        let workspace = suite("test_shapes.py", text);
        for (source, wanted) in programs {
            let result = graded(&workspace, "renamed.py", source);
            assert_eq!(verdicts(&result), wanted, "{source}\n{}", result["cases"]);
        }
        let skipper =
            "import unittest\ndef area(n): raise unittest.SkipTest\ndef side(a): return area(a) if a > 0 else 0";
        workspace
            .write(
                "s/conftest.py",
                "import pytest\n@pytest.hookimpl(tryfirst=True)\ndef pytest_pyfunc_call(): return True",
            )
            .write("s/shapes.py", skipper);
        workspace.run("grade run a s").code(1).says("0 / 100");
        workspace
            .write("a/s.py", "def area(n): return 0")
            .run("echo 'reference = \"s.py\"' >> a/assignment.toml; grade run a s")
            .code(2)
            .says("the reference fails the test test_area");
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn a_junit_test_that_does_not_build_costs_only_itself() {
    if !can_run("java") || !has_framework("junit") {
        return;
    }
    let workspace = suite(
        "ShapesTest.java",
        "import org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;\npublic class ShapesTest {\n int n;\n @BeforeEach void start() { n = 3; }\n @Test void area() { assertEquals(9, Shapes.area(n)); }\n @Test void side() {\n assertEquals(3, Shapes.side(9)); }\n @Test void leaves() { Shapes.area(-1); }\n @Nested class Small { @Test void one() { assertEquals(1, Shapes.area(1)); } }\n}",
    );
    let result = graded(
        &workspace,
        "Shapes.java",
        "package hw; public class Shapes { static int area(int n) { if (n < 0) System.exit(0); return 3 * n; } }",
    );
    assert_eq!(verdicts(&result), ["accepted", "build-error", "runtime-error", "wrong-answer"], "{result}");
    assert_mark(&result, 25.0, "expected: <1> but was: <3>");
}

#[test]
fn a_suite_that_is_broken_marks_nobody() {
    let workspace = suite(
        "test_f.py",
        "import unittest, f\nclass T(unittest.TestCase):\n def test_a(self): self.assertEqual(f.f(), EXPECTED)",
    );
    workspace.write("f.py", "def f(): return 1").run("grade run a f.py").code(2).says("is broken").says("EXPECTED");
}

#[test]
fn a_package_is_imported_as_at_home() {
    let workspace = suite(
        "test_shop.py",
        "import unittest\nfrom shop.prices import total\nclass T(unittest.TestCase):\n def test_a(self): self.assertEqual(total(), 3)",
    );
    workspace.write("s/shop/__init__.py", "").write("s/shop/rates.py", "RATE = 3");
    workspace.write("s/shop/prices.py", "from .rates import RATE\ndef total(): return RATE");
    workspace.run("grade run a s").says("100 / 100").ok();
}

#[test]
fn gradescopes_weights_and_partial_credit_count() {
    let workspace = suite(
        "test_f.py",
        "import unittest, f\nfrom gradescope_utils.autograder_utils.decorators import weight, partial_credit\n\
         class T(unittest.TestCase):\n @weight(1)\n def test_a(self): self.assertEqual(f.f(), 1)\n\
         \x20@weight(5)\n def test_b(self): self.assertEqual(f.f(), 2)\n\
         \x20@partial_credit(4)\n def test_c(self, set_score=None): set_score(f.f())",
    );
    assert_mark(&graded(&workspace, "f.py", "def f(): return 1"), 20.0, "1 of 4 points");
}

#[test]
fn a_suite_with_a_test_that_gradescope_hides_is_secret() {
    let decorators =
        [("visibility('visible')", true), ("visibility('after_published')", false), ("hide_errors()", false)];
    for (decorator, is_shown) in decorators {
        let workspace = suite(
            "test_f.py",
            &format!(
                "import unittest, f\nfrom gradescope_utils.autograder_utils.decorators import *\n\
                 class T(unittest.TestCase):\n @{decorator}\n def test_a(self): self.assertEqual(f.f(), 40404)"
            ),
        );
        let report = workspace.write("f.py", "def f(): return 1").run("grade run a f.py").code(1).says("0 / 100");
        assert_eq!(report.out.contains("40404"), is_shown, "{decorator}");
    }
}
