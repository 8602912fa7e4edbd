//! Chooses the version of a language that builds a program. The usual one is tried first, and a program gets no 0
//! for having been written for another.

use super::language::versions::{self, Python2};
use super::language::{Language, unrunnable};
use super::{Builder, Program, Toolchain};
use crate::grade::intake::Files;
use crate::grade::model::problem::Problem;

/// One program that is to be built.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub files: &'a Files,
    pub language: &'static Language,
    pub entry: &'a str,
    pub memory: u64,
}

const NEEDS_PYTHON_2: &str = "it is written in Python 2, which is not installed here";

fn is_whole(built: &Result<Program, Problem>) -> bool {
    built.as_ref().is_ok_and(|program| !program.is_partial)
}

impl Builder<'_> {
    fn build_with_other(&self, order: &Order<'_>, other: &Toolchain) -> Result<Program, Problem> {
        let mut program = self.build_with(order, other)?;
        let usual = &self.toolchain(order.language)?.version;
        program.notes.push(format!("it was run with {}, since it is not written for {usual}", other.version));
        Ok(program)
    }

    fn build_python_2(&self, order: &Order<'_>) -> Result<Program, Problem> {
        let other = self.other_toolchain(order.language, |(major, _)| major == 2);
        self.build_with_other(order, other.ok_or(Problem::Review(NEEDS_PYTHON_2.to_owned()))?)
    }

    /// Builds it with the usual version, or else the newest.
    fn build_current(&self, order: &Order<'_>) -> Result<Program, Problem> {
        let Order { files, language, entry, .. } = *order;
        let usual = self.toolchain(language)?;
        // What does not say its version is taken to lack nothing.
        let lacking = |toolchain: &Toolchain| {
            toolchain.number().map_or(Vec::new(), |number| versions::lacking(files, language, entry, number))
        };
        let (mut built, mut tried) = (self.build_with(order, usual), usual);
        let may_need_newer = match &built {
            Ok(program) => program.is_partial || lacking(usual).iter().any(|feature| feature.fails_only_when_run()),
            Err(problem) => matches!(problem, Problem::Build(_)),
        };
        if let Some(newest) =
            may_need_newer.then(|| self.other_toolchain(language, |number| Some(number) > usual.number())).flatten()
        {
            let again = self.build_with_other(order, newest);
            // The usual version's words are kept, unless it stumbles over something that is right.
            if is_whole(&again) || built.is_err() && !lacking(usual).is_empty() {
                (built, tried) = (again, newest);
            }
        }
        let feature = lacking(tried).into_iter().find(|feature| !is_whole(&built) || feature.fails_only_when_run());
        let doubt = feature.map(|feature| {
            let (major, minor) = feature.since;
            let since = if minor == 0 { major.to_string() } else { format!("{major}.{minor}") };
            format!("it uses {}, which needs version {since}; the newest here is {}", feature.name, tried.version)
        });
        match (built, doubt) {
            (Ok(program), doubt) => Ok(Program { doubt, ..program }),
            (Err(Problem::Build(_)), Some(doubt)) => Err(Problem::Review(doubt)),
            (Err(problem), _) => Err(problem),
        }
    }

    /// Builds it with whichever installed version it is written for.
    pub fn build_any_version(&self, order: &Order<'_>) -> Result<Program, Problem> {
        let Order { files, language, entry, .. } = *order;
        self.toolchain(language)?;
        unrunnable::before_building(files, language, entry)?;
        match versions::python_2(files, language, entry) {
            Python2::No => self.build_current(order),
            Python2::Surely => self.build_python_2(order),
            Python2::Perhaps => match self.build_current(order) {
                Ok(program) => {
                    let doubt = "it uses a name that only Python 2 has, and fails under Python 3".to_owned();
                    Ok(Program { doubt: Some(doubt), ..program })
                }
                Err(Problem::Build(log)) => self.build_python_2(order).map_err(|problem| match problem {
                    Problem::Build(_) => Problem::Build(log),
                    other => other,
                }),
                Err(problem) => Err(problem),
            },
        }
    }
}
