//! A teacher's own pytest, unittest or JUnit 5 file. Each test is a case.

pub mod listing;

use std::collections::BTreeMap;
use std::time::Duration;

pub use self::listing::Framework;
use self::listing::Test;
use super::context::CheckContext;
use super::harness::{self, PYTHON_LOADER, Step};
use super::interface::Check;
use crate::grade::build::Program;
use crate::grade::build::language::{self, Language, folder_of, package_of};
use crate::grade::intake::Files;
use crate::grade::judge::finding::{Finding, Item, keep_little_evidence};
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::settings::Settings;
use crate::grade::model::visible;
use crate::grade::reading::words::blank;

/// What a framework takes to start is not the student's time.
const FRAMEWORKS_TIME: Duration = Duration::from_secs(2);
const PYTHON: (&str, &str) = ("answerkey_suite.py", include_str!("answerkey_suite.py"));

/// The teacher's file.
#[derive(Clone, Debug)]
pub struct TestFile {
    pub name: String,
    pub text: String,
    pub language: &'static Language,
    pub framework: Framework,
    pub tests: Vec<Test>,
}

pub struct Suite<'a> {
    pub file: &'a TestFile,
    pub weights: Vec<f64>,
    pub is_hidden: bool,
    pub settings: &'a Settings,
}

impl TestFile {
    pub fn read(name: &str, text: String) -> Result<Self, String> {
        let language = language::of(name).ok_or("a suite is a pytest, unittest or JUnit 5 file")?;
        let (framework, tests) = listing::tests(language, &text)?;
        Ok(Self { name: name.to_owned(), text, language, framework, tests })
    }

    pub fn uses(&self, name: &str) -> bool {
        self.text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
    }

    fn build_python(&self, context: &CheckContext<'_>, mut files: Files, entry: &str) -> Result<Program, Problem> {
        let (method, folder) = (&context.builder.build_options, folder_of(entry));
        // pytest would run a student's file of this name as a plugin of its own.
        for name in ["conftest.py", "__init__.py"].into_iter().filter(|name| !method.support.contains_key(*name)) {
            files.source.remove(&format!("{folder}{name}"));
        }
        files = crate::grade::syntax::apply(&files, &method.edits_to_add(&files, entry, &self.name, &self.text));
        files.source.extend([PYTHON, PYTHON_LOADER].map(|(name, text)| (format!("{folder}{name}"), text.to_owned())));
        let mut program = context.builder.build_entry(&files, self.language, entry, context.memory)?;
        program.start_in(&format!("{folder}{}", PYTHON.0));
        Ok(program)
    }

    /// A test that does not compile with this submission is left out, with the compiler's words.
    fn build_java(
        &self,
        context: &CheckContext<'_>,
        mut files: Files,
        entry: &str,
        refused: &mut BTreeMap<usize, String>,
    ) -> Result<Program, Problem> {
        let (own, mut text) = (files.clone(), self.text.clone());
        let package = package_of(&files.source[entry]).filter(|_| package_of(&text).is_none());
        let package = package.map_or(String::new(), |name| format!("package {name}; "));
        loop {
            files.source.insert(self.name.clone(), format!("{package}{text}\n{}", include_str!("AnswerkeySuite.java")));
            let log = match context.builder.build_entry(&files, self.language, &self.name, context.memory) {
                Err(Problem::Build(log)) => log,
                built => return built,
            };
            let known = refused.len();
            for harness::CompilerFault { line, message: words } in harness::compiler_faults(&log, &self.name, &own) {
                let Some(at) = self.tests.iter().position(|test| test.lines.contains(&line)) else { continue };
                blank(&mut text, self.tests[at].bytes.clone());
                refused.entry(at).or_insert(words);
            }
            if refused.len() == known {
                return Err(Problem::Build(log));
            }
        }
    }
}

fn judge(test: &Test, step: &Step) -> Finding {
    let (verdict, message) = match (&step.failure, step.report("raised")) {
        (Some((Verdict::BuildError, words)), _) => {
            (Verdict::BuildError, format!("it does not build with this test: {words}"))
        }
        (Some((verdict, cause)), _) => (*verdict, format!("it {cause}")),
        (None, Some(raised)) => {
            let is_an_assertion = raised.starts_with("Assertion") || raised.starts_with("Failed");
            let said = if is_an_assertion || raised.starts_with("Missing") {
                raised.split_once(": ").map_or(raised, |(_, said)| said)
            } else {
                raised
            };
            (if is_an_assertion { Verdict::WrongAnswer } else { Verdict::RuntimeError }, said.replace('\x1f', ", on "))
        }
        (None, None) if step.report("passed").is_some() => return Finding::right(),
        (None, None) => (Verdict::WrongAnswer, "the test did not run to its end".to_owned()),
    };
    let message = visible::line(message.trim_start_matches([',', ' ']), 600);
    Finding {
        evidence: Some(Evidence::new("", None, step.printed.trim().as_bytes(), &step.stderr, None, 1500)),
        advice: Some(format!("It fails the test {}.", test.name)),
        ..Finding::wrong(verdict, message)
    }
}

impl Check for Suite<'_> {
    fn items(&self) -> Vec<Item> {
        self.file
            .tests
            .iter()
            .zip(&self.weights)
            .map(|(test, &worth)| Item::whole(&test.name, self.is_hidden, worth))
            .collect()
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let (file, mut refused) = (self.file, BTreeMap::new());
        let harness::Subject { files, language, entry } =
            harness::Subject::find(context, "a suite's tests", &|name| file.uses(name))?;
        if language.name != file.language.name {
            return Err(Problem::Review(format!(
                "it is in {}, and the suite is for {}",
                language.title, file.language.title
            )));
        }
        let program = match file.framework {
            Framework::Junit => file.build_java(context, files, &entry, &mut refused)?,
            _ => file.build_python(context, files, &entry)?,
        };
        let runner = if file.framework == Framework::Pytest { "pytest" } else { "" };
        let open = file.tests.iter().enumerate().filter(|(at, _)| !refused.contains_key(at));
        let orders: Vec<String> = open.map(|(_, test)| [runner, &file.name, &test.path].join("\x1f")).collect();
        let usual = self.settings.limits(0);
        let limits = Limits {
            cpu: usual.cpu + if file.framework == Framework::Unittest { Duration::ZERO } else { FRAMEWORKS_TIME },
            ..usual
        };
        let mut steps = harness::run(context, &program, &orders, usize::MAX, &limits)?.into_iter();
        let finding = |(at, test): (usize, &Test)| {
            let step = refused.get(&at).map(|words| Step::failed(Verdict::BuildError, words)).or_else(|| steps.next());
            judge(test, &step.unwrap_or_default())
        };
        let mut findings: Vec<Finding> = file.tests.iter().enumerate().map(finding).collect();
        keep_little_evidence(&mut findings);
        Ok(findings)
    }
}
