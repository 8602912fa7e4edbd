//! Builds a submission with the driver that calls it, in each of five languages.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::line::Call;
use super::{driver_c, driver_java, driver_javascript};
use crate::grade::build::Program;
use crate::grade::build::language::{LanguageId, folder_of};
use crate::grade::check::context::CheckContext;
use crate::grade::check::harness::{CompilerFault, PYTHON_LOADER, Subject, compiler_faults};
use crate::grade::model::problem::Problem;
use crate::grade::regex;
use crate::grade::syntax::{Edit, apply};

/// Some of an assignment's calls, by their numbers.
pub type NumberedCalls<'c> = BTreeMap<usize, &'c Call>;

pub struct Built {
    /// `None` if no call builds.
    pub program: Option<Program>,
    /// The compiler's words on each call that does not, by its number.
    pub refused: BTreeMap<usize, String>,
}

impl Built {
    fn of_script(program: Program) -> Self {
        Self { program: Some(program), refused: BTreeMap::new() }
    }
}

pub fn build(context: &CheckContext<'_>, subject: &Subject, calls: &NumberedCalls<'_>) -> Result<Built, Problem> {
    let folder = folder_of(&subject.entry);
    match subject.language.id {
        LanguageId::Python => build_script(context, subject, &python_driver(folder)).map(Built::of_script),
        LanguageId::JavaScript => {
            let driver = Edit::write(&format!("{folder}answerkey_calls.cjs"), include_str!("answerkey_calls.cjs"));
            let guarded = driver_javascript::guarded(&subject.files.source[&subject.entry]);
            let guarded = Edit::write(&format!("{}.guarded", subject.entry), guarded);
            build_script(context, subject, &[driver, guarded]).map(Built::of_script)
        }
        LanguageId::Java | LanguageId::C | LanguageId::Cpp => CompiledDriver::new(subject, calls).build(context),
        _ => Err(Problem::Review(format!("it is in {}, whose functions cannot be called", subject.language.title))),
    }
}

/// Builds a Python submission with the driver that calls many versions of it.
pub fn build_for_versions(context: &CheckContext<'_>, subject: &Subject) -> Result<Program, Problem> {
    let folder = folder_of(&subject.entry);
    let driver = Edit::write(&format!("{folder}answerkey_versions.py"), include_str!("answerkey_versions.py"));
    build_script(context, subject, &[&[driver][..], &python_driver(folder)].concat())
}

fn python_driver(folder: &str) -> [Edit; 2] {
    [("answerkey_calls.py", include_str!("answerkey_calls.py")), PYTHON_LOADER]
        .map(|(name, text)| Edit::write(&format!("{folder}{name}"), text))
}

/// A script's driver reads its calls as it runs. It starts in the first of its `driver_files`.
fn build_script(context: &CheckContext<'_>, subject: &Subject, driver_files: &[Edit]) -> Result<Program, Problem> {
    let files = apply(&subject.files, driver_files);
    let mut program = context.builder.build_entry(&files, subject.language, &subject.entry, context.memory)?;
    program.place_beside_its_data(&files, &subject.entry)?;
    program.start_in(&driver_files[0].path);
    Ok(program)
}

/// A driver that has each call compiled in, on a line of its own. A call that the compiler refuses is left out, and the
/// rest are built again.
struct CompiledDriver<'a> {
    subject: &'a Subject,
    path: String,
    /// Its text before the first call.
    head: String,
    /// The calls that have not been refused.
    calls: NumberedCalls<'a>,
    refused: BTreeMap<usize, String>,
    /// The calls of Java that have proved to return nothing.
    void_calls: BTreeSet<usize>,
}

impl<'a> CompiledDriver<'a> {
    fn new(subject: &'a Subject, calls: &NumberedCalls<'a>) -> Self {
        let head = match subject.language.id {
            LanguageId::Java => driver_java::head(subject),
            _ => driver_c::head(subject, &calls.values().copied().collect::<Vec<_>>()),
        };
        let path = format!("AnswerkeyCalls.{}", subject.language.extensions[0]);
        Self { subject, path, head, calls: calls.clone(), refused: BTreeMap::new(), void_calls: BTreeSet::new() }
    }

    fn is_java(&self) -> bool {
        self.subject.language.id == LanguageId::Java
    }

    fn build(mut self, context: &CheckContext<'_>) -> Result<Built, Problem> {
        let subject = self.subject;
        let edits = if self.is_java() { driver_java::opening_edits(subject) } else { driver_c::opening_edits(subject) };
        let opened = apply(&subject.files, &edits);
        while !self.calls.is_empty() {
            let files = apply(&opened, &[Edit::write(&self.path, self.text())]);
            let log = match context.builder.build_entry(&files, subject.language, &self.path, context.memory) {
                Err(Problem::Build(log)) => log,
                built => return Ok(Built { program: Some(built?), refused: self.refused }),
            };
            if !self.learn_from(&log) {
                return Err(Problem::Build(log));
            }
        }
        Ok(Built { program: None, refused: self.refused })
    }

    fn text(&self) -> String {
        let mut text = self.head.clone();
        if self.is_java() {
            let receivers = driver_java::receivers(self.subject);
            for (&number, call) in &self.calls {
                text += &driver_java::call_line(number, call, self.void_calls.contains(&number), &receivers);
            }
        } else {
            for (&number, call) in &self.calls {
                text += &driver_c::call_line(number, call);
            }
            text += driver_c::TAIL;
        }
        text
    }

    /// Mends or leaves out the calls that a failed build's `log` blames. It says whether there were any.
    fn learn_from(&mut self, log: &str) -> bool {
        static UNDEFINED: LazyLock<Regex> =
            LazyLock::new(|| regex(r#"undefined reference to [`‘](\w+)|"_(\w+)", referenced"#));
        let refused_before = self.refused.len();
        let first_call_line = self.head.lines().count() + 1;
        let mut newly_void = BTreeSet::new();
        for CompilerFault { line, message, .. } in compiler_faults(log, &self.path, &self.subject.files) {
            let Some(&number) = line.checked_sub(first_call_line).and_then(|at| self.calls.keys().nth(at)) else {
                continue;
            };
            if self.is_java() && message.contains("void") && !self.void_calls.contains(&number) {
                newly_void.insert(number);
            } else {
                self.refused.entry(number).or_insert(message);
            }
        }
        for missing in UNDEFINED.captures_iter(log).filter_map(|found| found.get(1).or(found.get(2))) {
            for (&number, _) in self.calls.iter().filter(|(_, call)| call.uses(missing.as_str())) {
                self.refused.insert(number, format!("undefined reference to '{}'", missing.as_str()));
            }
        }
        self.calls.retain(|number, _| !self.refused.contains_key(number));
        self.void_calls.extend(&newly_void);
        self.refused.len() > refused_before || !newly_void.is_empty()
    }
}
