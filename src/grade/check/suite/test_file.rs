//! The teacher's file of tests, and how it is built together with a submission.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::outline::{Framework, Outline, UNKNOWN_KIND};
use super::test::Test;
use crate::grade::build::Program;
use crate::grade::build::language::{self, Language, folder_of, package_of};
use crate::grade::check::context::CheckContext;
use crate::grade::check::harness::{CompilerFault, PYTHON_LOADER, Subject, compiler_faults};
use crate::grade::model::problem::Problem;
use crate::grade::reading::words::blank;
use crate::grade::regex;
use crate::grade::syntax::apply;

const PYTHON_HARNESS: (&str, &str) = ("answerkey_suite.py", include_str!("answerkey_suite.py"));
const PYTHON_LISTING: (&str, &str) = ("answerkey_listing.py", include_str!("answerkey_listing.py"));
const PYTHON_GRADESCOPE: (&str, &str) = ("answerkey_gradescope.py", include_str!("answerkey_gradescope.py"));
/// The name of the empty file that a suite is tried on where there is no solution.
pub const STAND_IN: &str = "answerkey_stand_in.py";
const JAVA_HARNESS: &str = include_str!("AnswerkeySuite.java");
/// pytest would run a student's file of these names as a plugin of its own.
const PYTEST_PLUGINS: [&str; 2] = ["conftest.py", "__init__.py"];

#[derive(Clone, Debug)]
pub struct TestFile {
    pub name: String,
    pub text: String,
    pub language: &'static Language,
    pub outline: Outline,
}

pub struct BuiltSuite {
    pub program: Program,
    /// The compiler's words on each test that does not build with this submission, by the test's path.
    pub refused: BTreeMap<String, String>,
}

impl TestFile {
    pub fn read(name: &str, text: String) -> Result<Self, String> {
        let language = language::of(name).ok_or(UNKNOWN_KIND)?;
        Ok(Self { name: name.to_owned(), outline: Outline::read(language, &text)?, text, language })
    }

    pub fn uses(&self, name: &str) -> bool {
        self.text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
    }

    /// Whether one of Gradescope's decorators keeps a test, or its errors, from students.
    pub fn has_hidden_tests(&self) -> bool {
        regex(r#"(?m)^\s*@[\w.]*(?:hide_errors\b|visibility\(\s*(?:[^'"\s]|['"][^v]))"#).is_match(&self.text)
    }

    pub fn build(&self, context: &CheckContext<'_>, subject: &Subject, tests: &[Test]) -> Result<BuiltSuite, Problem> {
        match self.outline.framework {
            Framework::Junit => self.build_java(context, subject, tests),
            Framework::Pytest | Framework::Unittest => self.build_python(context, subject),
        }
    }

    /// The folder that holds the package which the suite imports, if `entry` lies in one.
    fn folder_above_package<'e>(&self, subject: &'e Subject) -> Option<&'e str> {
        let entry = subject.entry.as_str();
        let mut ends = folder_of(entry).match_indices('/').map(|(at, _)| at);
        ends.find_map(|end| {
            let above = folder_of(&entry[..end]);
            let package = &entry[above.len()..end];
            let imports_it =
                regex(&format!(r"(?m)^\s*(?:from|import)\s+{}\b", regex::escape(package))).is_match(&self.text);
            let holds = |module: &str| subject.files.source.contains_key(&format!("{above}{package}/{module}.py"));
            // A folder that only wraps a module of its own name is no package.
            let wraps_a_module = holds(package) && !holds("__init__");
            let is_a_package = holds("__init__")
                || self.text.contains(&format!("{package}.{}", language::stem(entry)))
                || self.text.contains(&format!("from {package} import {}", language::stem(entry)));
            if imports_it && is_a_package && !wraps_a_module { Some(above) } else { None }
        })
    }

    /// The student's files and the suite lie in the working folder, as they would at home.
    fn build_python(&self, context: &CheckContext<'_>, subject: &Subject) -> Result<BuiltSuite, Problem> {
        let options = &context.builder.build_options;
        let mut files = subject.files.clone();
        let folder = match self.folder_above_package(subject) {
            Some(folder) => {
                files = options.with_support(&files, &format!("{folder}{}", self.name));
                files.source.insert(format!("{folder}{}", self.name), self.text.clone());
                folder
            }
            None if subject.entry == STAND_IN => {
                files.source.insert(self.name.clone(), self.text.clone());
                ""
            }
            None => {
                files = apply(&files, &options.edits_to_add(&files, &subject.entry, &self.name, &self.text));
                folder_of(&subject.entry)
            }
        };
        for (name, text) in [PYTHON_HARNESS, PYTHON_LISTING, PYTHON_GRADESCOPE, PYTHON_LOADER] {
            files.source.insert(format!("{folder}{name}"), text.to_owned());
        }
        let mut program = context.builder.build_entry(&files, self.language, &subject.entry, context.memory)?;
        program.copy_source_to_working_folder(&files, folder, |name| {
            !PYTEST_PLUGINS.contains(&name) || options.support.contains_key(name)
        })?;
        let (harness_name, _) = PYTHON_HARNESS;
        program.start_in(&format!("{folder}{harness_name}"));
        Ok(BuiltSuite { program, refused: BTreeMap::new() })
    }

    /// Whether the compiler misses a variable or a method in the suite's own class, which no student could supply.
    fn is_to_blame_for(&self, fault: &CompilerFault) -> bool {
        static IMPORT_FROM_THE_STUDENT: LazyLock<Regex> =
            LazyLock::new(|| regex(r"import\s+static\s+(?:[^oj\s]|o[^r]|j[^a])"));
        static MISSING_MEMBER: LazyLock<Regex> =
            LazyLock::new(|| regex(r"symbol: (?:method |variable (?:[a-z]|[A-Z_0-9]{2,}$))"));
        let may_take_names_from_the_student =
            IMPORT_FROM_THE_STUDENT.is_match(&self.text) || self.text.contains(" extends ");
        let is_no_class = MISSING_MEMBER.is_match(&fault.message);
        let is_in_the_suite = self.outline.classes.iter().any(|class| fault.location == format!("class {class}"));
        is_no_class && is_in_the_suite && !may_take_names_from_the_student
    }

    /// A test that does not compile with this submission is left out, and the rest are built again.
    fn build_java(&self, context: &CheckContext<'_>, subject: &Subject, tests: &[Test]) -> Result<BuiltSuite, Problem> {
        // The tests join the student's package, on their first line so that no line moves.
        let package = match (package_of(&subject.files.source[&subject.entry]), package_of(&self.text)) {
            (Some(name), None) => format!("package {name}; "),
            _ => String::new(),
        };
        let mut files = subject.files.clone();
        let mut text = self.text.clone();
        let mut refused = BTreeMap::new();
        loop {
            files.source.insert(self.name.clone(), format!("{package}{text}\n{JAVA_HARNESS}"));
            let log = match context.builder.build_entry(&files, self.language, &self.name, context.memory) {
                Err(Problem::Build(log)) => log,
                built => return Ok(BuiltSuite { program: built?, refused }),
            };
            let refused_before = refused.len();
            for fault in compiler_faults(&log, &self.name, &subject.files) {
                if self.is_to_blame_for(&fault) {
                    return Err(Problem::Grader(format!(
                        "the suite is broken: line {} of {}: {}",
                        fault.line, self.name, fault.message
                    )));
                }
                for test in
                    tests.iter().chain(&self.outline.junit_tests).filter(|test| test.lines.contains(&fault.line))
                {
                    blank(&mut text, test.bytes.clone());
                    refused.entry(test.path.clone()).or_insert_with(|| fault.message.clone());
                }
            }
            if refused.len() == refused_before {
                return Err(Problem::Build(log));
            }
        }
    }
}
