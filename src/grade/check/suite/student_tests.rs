//! Marks a student's own tests. They must pass on the solution, and they earn points for each faulty version that they fail.
//!
//! What a test prints or raises could quote the solution, so a student is told only the names of tests and functions.

use std::sync::LazyLock;

use regex::Regex;

use super::suite_check::Suite;
use super::test::Solution;
use super::test_file::TestFile;
use crate::grade::build::language::{self, LanguageId, file_name};
use crate::grade::check::context::{CheckContext, SubmissionInput};
use crate::grade::check::harness::Step;
use crate::grade::check::interface::Check;
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::settings::Settings;
use crate::grade::syntax::Files;
use crate::grade::{fingerprint, regex};

pub struct FaultyVersion {
    files: Files,
    /// The functions that differ from the solution's.
    functions: Vec<String>,
}

pub struct StudentTests<'a> {
    pub solution: Files,
    pub faulty: Vec<FaultyVersion>,
    pub settings: &'a Settings,
}

/// Why a file of tests earns nothing.
struct Objection {
    mistake: &'static str,
    cause: String,
}

/// The name of each function in `files`, and its text without spaces.
fn functions_in(files: &Files) -> Vec<(String, String)> {
    let mut functions = Vec::new();
    for syntax in files.source.iter().filter_map(|(path, text)| language::of(path)?.parse(text)) {
        let found = syntax.functions().into_iter();
        functions
            .extend(found.map(|function| {
                (function.name.to_owned(), syntax.text_of(function.node).split_whitespace().collect())
            }));
    }
    functions
}

impl FaultyVersion {
    pub fn new(mut files: Files, solution: &Files) -> Self {
        // A teacher names a faulty file for its fault, and the tests import it by the solution's name.
        if let (1, 1, Some(path)) = (files.source.len(), solution.source.len(), solution.source.keys().next()) {
            files.source = files.source.into_values().map(|text| (path.clone(), text)).collect();
        }
        let own = functions_in(&files);
        let changed = functions_in(solution).into_iter().filter(|function| !own.contains(function));
        Self { functions: changed.map(|(name, _)| name).collect(), files }
    }

    fn unnoticed(&self) -> Finding {
        let place =
            if self.functions.is_empty() { String::new() } else { format!(" in {}", self.functions.join(" or ")) };
        Finding {
            evidence: Some(Evidence::default()),
            mistake: Some("misses-a-bug"),
            advice: Some(format!(
                "All your tests pass on a version that has a bug{place}. Add tests for other kinds of input, and for values at the edges."
            )),
            ..Finding::wrong(Verdict::WrongAnswer, format!("all your tests pass on a version that has a bug{place}"))
        }
    }
}

/// Whether `tests` look at the code that they test, and not at what it does.
fn read_the_source(tests: &TestFile) -> bool {
    static INSPECTION: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\b(?:getsource(?:lines|file)?|findsource|__code__|co_code|co_consts|linecache|get_source|dis\.\w+|getProtectionDomain)\b",
        )
    });
    static READING: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b(?:open|read_text|read_bytes|Files\.\w+|File\w*|getResource\w*)\s*\("));
    static SOURCE_FILE: LazyLock<Regex> = LazyLock::new(|| regex(r#"\.(?:pyc?|java|class)["']|\w\.__file__"#));
    let code = tests.language.code_only(&tests.text);
    INSPECTION.is_match(&code) || READING.is_match(&code) && SOURCE_FILE.is_match(&tests.text)
}

/// Python source that does what `text` does, and cannot be read as it. With another `salt`, it has another hash.
fn unreadable_python(text: &str, salt: &str) -> String {
    let digits: String = text.bytes().map(|byte| format!("{byte:02x}")).collect();
    format!("exec(compile(bytes.fromhex('{digits}'), '<solution>', 'exec'))  # {salt}\n")
}

/// `text` without a line that starts its own tests whenever it is loaded. The grader starts them.
fn without_own_start(text: &str) -> String {
    static START: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?m)^(?:(?:unittest|pytest)\.)?main\(.*\)[ \t]*(?:#.*)?$"));
    START.replace_all(text, "").into_owned()
}

/// Why a file of tests earns nothing if it could not be loaded with this `error`, or else why a teacher must look.
fn objection_to_loading_error(error: anyhow::Error) -> Result<Objection, Problem> {
    const OWN_MISTAKES: [&str; 5] = ["ImportError", "NameError", "AttributeError", "AssertionError", "TypeError"];
    let text = error.to_string();
    if let Ok(problem) = error.downcast::<Problem>() {
        return Err(problem);
    }
    match OWN_MISTAKES.iter().find(|kind| text.contains(&format!("is broken: {kind}"))) {
        Some(kind) => Ok(Objection {
            mistake: "no-test-runs",
            cause: format!("your file stops with {kind} before any test runs. Check the lines outside your tests"),
        }),
        None => Err(Problem::Review("its file of tests stops before any test runs".to_owned())),
    }
}

/// The one file of tests among `files`.
fn test_file_in(files: &Files) -> Result<TestFile, Problem> {
    static TEST: LazyLock<Regex> = LazyLock::new(|| regex(r"\bdef\s+test|@(?:[\w.]+\.)?\w*Test\b"));
    let mut found: Vec<(&String, &String)> = files.source.iter().filter(|(_, text)| TEST.is_match(text)).collect();
    if let Some(chosen) = files.entry.as_ref().filter(|_| found.len() > 1) {
        found.retain(|(path, _)| *path == chosen);
    }
    match found[..] {
        [(path, text)] => TestFile::read(file_name(path), without_own_start(text)).map_err(Problem::Review),
        [] => Err(Problem::Review(
            "it has no file of tests for pytest, unittest or JUnit 5. A test is a function whose name starts with test, \
             or a method marked @Test"
                .to_owned(),
        )),
        _ => Err(Problem::Review("it has several files of tests; choose the one that counts".to_owned())),
    }
}

/// The runs of one student's tests.
struct TestRuns<'r, 'c> {
    suite: Suite<'r>,
    students_files: &'r Files,
    context: &'r CheckContext<'c>,
}

impl TestRuns<'_, '_> {
    /// The files of a `version` as the tests get them, with the student's helpers but not the student's own solution.
    fn files_for(&self, version: &Files) -> Files {
        let file = self.suite.file;
        let tested = functions_in(version);
        let defines_what_is_tested = |path: &str, text: &str| {
            functions_in(&Files::single(path, text))
                .iter()
                .any(|(name, _)| tested.iter().any(|(other, _)| other == name))
        };
        let mut files = Files::default();
        for (path, text) in &self.students_files.source {
            if file.uses(language::stem(path)) && file_name(path) != file.name && !defines_what_is_tested(path, text) {
                files.source.insert(file_name(path).to_owned(), text.clone());
            }
        }
        for (path, text) in &version.source {
            let is_python = file.language.id == LanguageId::Python && file.language.owns(path);
            files.source.insert(
                path.clone(),
                if is_python { unreadable_python(text, &self.students_files.hash()) } else { text.clone() },
            );
        }
        let mut paths = version.source.keys();
        files.entry = paths.clone().find(|path| file.uses(language::stem(path))).or(paths.next()).cloned();
        files
    }

    fn on<T>(&mut self, version: &Files, run: impl FnOnce(&mut Suite<'_>, &mut CheckContext<'_>) -> T) -> T {
        let files = self.files_for(version);
        let CheckContext { builder, stems, memory, .. } = *self.context;
        run(&mut self.suite, &mut CheckContext::new(builder, SubmissionInput::Files(&files), stems, memory))
    }

    /// The names of the tests that fail in `steps`, as the student has written them.
    fn failing(&self, steps: &[Step]) -> Vec<String> {
        let mut names = Vec::new();
        for (test, step) in self.suite.tests.iter().zip(steps) {
            let written = test.name.split(['[', '(']).next().and_then(|name| name.rsplit('.').next());
            let name = written.filter(|name| self.suite.file.uses(name)).unwrap_or("a test").to_owned();
            if !step.is_skipped() && !self.suite.judge(test, step).is_right() && !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    fn failing_on(&mut self, version: &Files) -> Result<Vec<String>, Problem> {
        let steps = self.on(version, |suite, context| suite.steps(context, &suite.tests))?;
        Ok(self.failing(&steps))
    }

    /// Finds the tests, and says why they earn nothing, if they do not.
    fn objection(&mut self, solution: &Files) -> Result<Option<Objection>, Problem> {
        if read_the_source(self.suite.file) {
            let cause = "your tests read the source of the solution. Test what it does instead".to_owned();
            return Ok(Some(Objection { mistake: "reads-the-source", cause }));
        }
        let steps = match self.on(solution, |suite, context| suite.find_and_run(context)) {
            Ok(steps) => steps,
            Err(error) => return objection_to_loading_error(error).map(Some),
        };
        if self.suite.tests.is_empty() {
            return Ok(Some(Objection { mistake: "no-test-runs", cause: "no test was found in your file".to_owned() }));
        }
        Ok(failure_on_the_solution(&self.failing(&steps)))
    }
}

fn failure_on_the_solution(failing: &[String]) -> Option<Objection> {
    let verb = if failing.len() == 1 { "fails" } else { "fail" };
    let cause = format!("{} {verb} on a right solution. Every test must pass on it", failing.join(", "));
    (!failing.is_empty()).then_some(Objection { mistake: "fails-on-solution", cause })
}

impl StudentTests<'_> {
    /// A hash of the solution and its faulty versions.
    pub fn hash(&self) -> String {
        fingerprint(self.faulty.iter().map(|version| &version.files).chain([&self.solution]).map(Files::hash))
    }

    fn earning_nothing(&self, Objection { mistake, cause }: Objection) -> Vec<Finding> {
        let finding = Finding {
            advice: Some(format!("The tests earn no points, because {cause}.")),
            evidence: Some(Evidence::default()),
            mistake: Some(mistake),
            ..Finding::wrong(Verdict::WrongAnswer, cause)
        };
        vec![finding; self.faulty.len()]
    }
}

impl Check for StudentTests<'_> {
    fn items(&self) -> Vec<Item> {
        (1..=self.faulty.len()).map(|number| Item::whole(&format!("bug-{number}"), false, 1.0)).collect()
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let students_files = context.files("students' tests")?;
        let file = test_file_in(students_files)?;
        let suite = Suite {
            file: &file,
            solution: Solution::Real,
            tests: Vec::new(),
            left_out: Vec::new(),
            weights: Vec::new(),
            is_hidden: false,
            settings: self.settings,
        };
        let mut runs = TestRuns { suite, students_files, context };
        if let Some(objection) = runs.objection(&self.solution)? {
            return Ok(self.earning_nothing(objection));
        }
        let mut findings = Vec::new();
        for (number, version) in (1..).zip(&self.faulty) {
            let failing = runs.failing_on(&version.files).map_err(|problem| match problem {
                Problem::Build(_) => {
                    Problem::Grader(format!("the faulty version bug-{number} does not build with these tests"))
                }
                other => other,
            })?;
            findings.push(if failing.is_empty() { version.unnoticed() } else { Finding::right() });
        }
        // A test that fails by chance would seem to catch bugs, so the solution is tried once more.
        Ok(failure_on_the_solution(&runs.failing_on(&self.solution)?)
            .map_or(findings, |objection| self.earning_nothing(objection)))
    }
}
