//! The teacher's file of tests, and how it is built together with a submission.

use std::collections::BTreeMap;

use super::listing::{self, Framework, Test, UNKNOWN_KIND};
use crate::grade::build::Program;
use crate::grade::build::language::{self, Language, folder_of, package_of};
use crate::grade::check::context::CheckContext;
use crate::grade::check::harness::{CompilerFault, PYTHON_LOADER, Subject, compiler_faults};
use crate::grade::model::problem::Problem;
use crate::grade::reading::words::blank;
use crate::grade::syntax::apply;

const PYTHON_HARNESS: (&str, &str) = ("answerkey_suite.py", include_str!("answerkey_suite.py"));
const JAVA_HARNESS: &str = include_str!("AnswerkeySuite.java");

#[derive(Clone, Debug)]
pub struct TestFile {
    pub name: String,
    pub text: String,
    pub language: &'static Language,
    pub framework: Framework,
    pub tests: Vec<Test>,
}

pub struct BuiltSuite {
    pub program: Program,
    /// The compiler's words on each test that does not build with this submission, by the test's number.
    pub refused: BTreeMap<usize, String>,
}

impl TestFile {
    pub fn read(name: &str, text: String) -> Result<Self, String> {
        let language = language::of(name).ok_or(UNKNOWN_KIND)?;
        let (framework, tests) = listing::tests(language, &text)?;
        Ok(Self { name: name.to_owned(), text, language, framework, tests })
    }

    pub fn uses(&self, name: &str) -> bool {
        self.text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
    }

    pub fn build(&self, context: &CheckContext<'_>, subject: &Subject) -> Result<BuiltSuite, Problem> {
        match self.framework {
            Framework::Junit => self.build_java(context, subject),
            Framework::Pytest | Framework::Unittest => self.build_python(context, subject),
        }
    }

    fn build_python(&self, context: &CheckContext<'_>, subject: &Subject) -> Result<BuiltSuite, Problem> {
        let options = &context.builder.build_options;
        let folder = folder_of(&subject.entry);
        let mut files = subject.files.clone();
        // pytest would run a student's file of these names as a plugin of its own.
        for name in ["conftest.py", "__init__.py"] {
            if !options.support.contains_key(name) {
                files.source.remove(&format!("{folder}{name}"));
            }
        }
        files = apply(&files, &options.edits_to_add(&files, &subject.entry, &self.name, &self.text));
        for (name, text) in [PYTHON_HARNESS, PYTHON_LOADER] {
            files.source.insert(format!("{folder}{name}"), text.to_owned());
        }
        let mut program = context.builder.build_entry(&files, self.language, &subject.entry, context.memory)?;
        let (harness_name, _) = PYTHON_HARNESS;
        program.start_in(&format!("{folder}{harness_name}"));
        Ok(BuiltSuite { program, refused: BTreeMap::new() })
    }

    /// A test that does not compile with this submission is left out, and the rest are built again.
    fn build_java(&self, context: &CheckContext<'_>, subject: &Subject) -> Result<BuiltSuite, Problem> {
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
            for CompilerFault { line, message } in compiler_faults(&log, &self.name, &subject.files) {
                let Some(number) = self.tests.iter().position(|test| test.lines.contains(&line)) else { continue };
                blank(&mut text, self.tests[number].bytes.clone());
                refused.entry(number).or_insert(message);
            }
            if refused.len() == refused_before {
                return Err(Problem::Build(log));
            }
        }
    }
}
