//! Chooses the version of a language that builds a program. The usual one is tried first, and a program gets no 0
//! for having been written for another.

use super::builder::{BuildRequest, Builder};
use super::language::unrunnable;
use super::language::versions::{self, Feature, Python2};
use super::program::Program;
use super::toolchain::Toolchain;
use crate::grade::model::problem::Problem;

type Built = Result<Program, Problem>;

fn is_whole(built: &Built) -> bool {
    built.as_ref().is_ok_and(|program| !program.is_partial)
}

/// The newest feature that the program uses and `toolchain` lacks, of those that could matter after it was `built`.
/// A toolchain that does not say its version is taken to lack nothing.
fn lacking_feature(request: &BuildRequest<'_>, toolchain: &Toolchain, built: &Built) -> Option<&'static Feature> {
    let BuildRequest { files, language, entry, .. } = *request;
    let lacking = if is_whole(built) { versions::lacking_when_run } else { versions::lacking };
    lacking(files, language, entry, toolchain.number()?).first().copied()
}

fn describe_lack(feature: &Feature, newest: &Toolchain) -> String {
    let since = match feature.since {
        (major, 0) => major.to_string(),
        (major, minor) => format!("{major}.{minor}"),
    };
    format!("it uses {}, which needs version {since}; the newest here is {}", feature.name, newest.version)
}

impl Builder<'_> {
    /// Builds it with whichever installed version it is written for.
    pub(super) fn build_with_any_version(&self, request: &BuildRequest<'_>) -> Built {
        let BuildRequest { files, language, entry, .. } = *request;
        self.toolchain(language)?;
        unrunnable::before_building(files, language, entry)?;
        match versions::python_2(files, language, entry) {
            Python2::No => self.build_with_usual_or_newest(request),
            Python2::Surely => self.build_with_python_2(request),
            Python2::Perhaps => self.build_with_python_3_or_2(request),
        }
    }

    fn build_with_usual_or_newest(&self, request: &BuildRequest<'_>) -> Built {
        let usual = self.toolchain(request.language)?;
        let mut built = self.build_with(request, usual);
        let mut doubt = lacking_feature(request, usual, &built).map(|feature| describe_lack(feature, usual));
        let may_need_newer = match &built {
            Ok(program) => program.is_partial || doubt.is_some(),
            Err(problem) => matches!(problem, Problem::Build(_)),
        };
        if may_need_newer
            && let Some(newest) = self.other_toolchain(request.language, |number| Some(number) > usual.number())
        {
            let again = self.build_with_other(request, newest);
            // The usual version's words are kept, unless it stumbles over something that is right.
            if is_whole(&again) || built.is_err() && doubt.is_some() {
                built = again;
                doubt = lacking_feature(request, newest, &built).map(|feature| describe_lack(feature, newest));
            }
        }
        match (built, doubt) {
            (Ok(program), doubt) => Ok(Program { doubt, ..program }),
            (Err(Problem::Build(_)), Some(doubt)) => Err(Problem::Review(doubt)),
            (Err(problem), _) => Err(problem),
        }
    }

    fn build_with_python_2(&self, request: &BuildRequest<'_>) -> Built {
        match self.other_toolchain(request.language, |(major, _)| major == 2) {
            Some(python_2) => self.build_with_other(request, python_2),
            None => Err(Problem::Review("it is written in Python 2, which is not installed here".to_owned())),
        }
    }

    fn build_with_python_3_or_2(&self, request: &BuildRequest<'_>) -> Built {
        match self.build_with_usual_or_newest(request) {
            Ok(program) => {
                let doubt = "it uses a name that only Python 2 has, and fails under Python 3".to_owned();
                Ok(Program { doubt: Some(doubt), ..program })
            }
            Err(Problem::Build(python_3_log)) => match self.build_with_python_2(request) {
                Err(Problem::Build(_)) => Err(Problem::Build(python_3_log)),
                built => built,
            },
            Err(problem) => Err(problem),
        }
    }

    fn build_with_other(&self, request: &BuildRequest<'_>, other: &Toolchain) -> Built {
        let mut program = self.build_with(request, other)?;
        let usual = &self.toolchain(request.language)?.version;
        program.notes.push(format!("it was run with {}, since it is not written for {usual}", other.version));
        Ok(program)
    }
}
