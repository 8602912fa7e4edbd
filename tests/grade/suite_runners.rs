//! For a corpus of suites, our verdicts must be those of pytest, unittest and JUnit themselves.

use std::collections::BTreeMap;

use regex::Regex;

use crate::graded;
use crate::suites::{has_framework, suite};
use crate::support::{Workspace, can_run};

/// Whether each test passed, by the name of its function. A test that is skipped is left out.
type Passes = BTreeMap<String, bool>;

const PYTHON_PROGRAMS: [&str; 3] = [
    "def double(n): return 2 * n\ndef half(n): return n / 2",
    "def double(n): return n * n\ndef half(n): return n / 2",
    "def double(n): return 2 * n\ndef half(n): return 2 // (n - 3)",
];

const UNITTEST_SUITES: [&str; 3] = [
    // Inherited tests.
    "import unittest, sums\nclass Base:\n def test_double(self): self.assertEqual(sums.double(self.n), 6)\n\
     class Three(Base, unittest.TestCase):\n n = 3\n def test_half(self): self.assertEqual(sums.half(3), 1.5)",
    // A skip that holds, and one that does not.
    "import unittest, sums\nclass T(unittest.TestCase):\n @unittest.skipIf(False, 'no')\n\
     \x20def test_double(self): self.assertEqual(sums.double(3), 6)\n @unittest.skipIf(True, 'yes')\n\
     \x20def test_never(self): self.fail()\n def test_half(self): self.assertEqual(sums.half(4), 2)",
    // State that the tests share, in the order of their names.
    "import unittest, sums\nclass T(unittest.TestCase):\n @classmethod\n def setUpClass(cls): cls.seen = []\n\
     \x20def test_b(self): self.assertEqual(self.seen, [6])\n def test_a(self): self.seen.append(sums.double(3))",
];

const PYTEST_SUITES: [&str; 3] = [
    // A skip that does not hold, and parameters.
    "import pytest, sys\nfrom sums import double, half\n@pytest.mark.skipif(sys.platform == 'none', reason='no')\n\
     def test_double(): assert double(3) == 6\n@pytest.mark.parametrize('n', [4, 3])\ndef test_half(n): assert half(n) == n / 2",
    // Inherited tests, and one that is made as the file loads.
    "from sums import double, half\nclass Base:\n def test_double(self): assert double(self.n) == 6\n\
     class TestThree(Base):\n n = 3\ndef make(n):\n def check(): assert half(n) == n / 2\n return check\ntest_made = make(3)",
    // A fixture that lives as long as the module, and a built-in one.
    "import pytest, sums\n@pytest.fixture(scope='module')\ndef seen(): return []\n\
     def test_first(seen): seen.append(sums.double(3))\ndef test_second(seen): assert seen == [6]\n\
     def test_third(capsys):\n print(sums.half(3))\n assert capsys.readouterr().out == '1.5\\n'",
];

const JAVA_PROGRAMS: [&str; 2] = [
    "public class Sums { static int twice(int n) { return 2 * n; } }",
    "public class Sums { static int twice(int n) { return n * n; } }",
];

const JUNIT_SUITE: &str = "import org.junit.jupiter.api.*;\nimport org.junit.jupiter.api.condition.*;\n\
    import static org.junit.jupiter.api.Assertions.*;\n\
    abstract class Base { @Test void inherited() { assertEquals(6, Sums.twice(3)); } }\n\
    @TestMethodOrder(MethodOrderer.MethodName.class)\npublic class SumsTest extends Base {\n static int seen;\n\
    @Test void second() { assertEquals(8, seen); }\n @Test void first() { seen = Sums.twice(4); }\n\
    @Test @DisabledOnOs(OS.WINDOWS) void here() { assertEquals(10, Sums.twice(5)); }\n\
    @Test @Disabled void never() { fail(); }\n}";

/// What a runner's `log` says, where `line` finds a test's name and result, and `passed` is the result of a pass.
fn passes_in(log: &str, line: &str, passed: &str) -> Passes {
    let mut passes = Passes::new();
    for found in Regex::new(line).unwrap().captures_iter(log) {
        *passes.entry(found[1].to_owned()).or_insert(true) &= &found[2] == passed;
    }
    assert!(passes.len() > 1, "{log}");
    passes
}

fn our_passes(workspace: &Workspace, file: &str, program: &str) -> Passes {
    let result = graded(workspace, file, program);
    let cases = result["cases"].as_array().unwrap_or_else(|| panic!("{result}"));
    cases.iter().map(|case| (case["name"].as_str().unwrap().to_owned(), case["verdict"] == "accepted")).collect()
}

/// Compares the verdicts on each of `programs`, with and without the first of them as the reference.
fn compare(suite_file: &str, text: &str, file: &str, programs: &[&str], real_passes: impl Fn(&Workspace) -> Passes) {
    let (without, with) = (suite(suite_file, text), suite(suite_file, text));
    with.write(&format!("a/solution/{file}"), programs[0]);
    with.run(&format!("echo 'reference = \"solution/{file}\"' >> a/assignment.toml")).ok();
    let mut failures = 0;
    for program in programs {
        let home = Workspace::new();
        let real = real_passes(home.write(suite_file, text).write(file, program));
        failures += real.values().filter(|passed| !**passed).count();
        assert_eq!(our_passes(&with, file, program), real, "{text}\n{program}");
        assert_eq!(our_passes(&without, file, program), real, "without a reference: {text}\n{program}");
    }
    assert!(failures > 0, "no program fails {text}");
}

#[test]
fn the_verdicts_are_those_of_unittest() {
    for text in UNITTEST_SUITES {
        compare("test_sums.py", text, "sums.py", &PYTHON_PROGRAMS, |home| {
            passes_in(&home.run("python3 -m unittest -v").err, r"(?m)^(\w+) \(.*\.\.\. (ok|FAIL|ERROR)$", "ok")
        });
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn the_verdicts_are_those_of_pytest() {
    for text in PYTEST_SUITES.into_iter().filter(|_| has_framework("pytest")) {
        compare("test_sums.py", text, "sums.py", &PYTHON_PROGRAMS, |home| {
            let log = home.run("python3 -m pytest -v || /usr/bin/python3 -m pytest -v").out;
            passes_in(&log, r"::(\w+)(?:\[.*\])? +(?:<- \S+ )?(PASSED|FAILED|ERROR)", "PASSED")
        });
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn the_verdicts_are_those_of_junit() {
    if !can_run("java") || !has_framework("junit") {
        return;
    }
    compare("SumsTest.java", JUNIT_SUITE, "Sums.java", &JAVA_PROGRAMS, |home| {
        let script = "jars=$(ls /usr/share/java/{junit-jupiter-{api,engine},junit-platform-{commons,console,engine,launcher,reporting},opentest4j,apiguardian-api,picocli,open-test-reporting-*}.jar | tr '\\n' :)
            javac -cp $jars *.java && java -cp $jars. org.junit.platform.console.ConsoleLauncher -c SumsTest --details-theme ascii --disable-ansi-colors";
        passes_in(&home.write("run.sh", script).run("bash run.sh 2>&1").out, r"(\w+)\(\) \[(OK|X)\]", "OK")
    });
}
