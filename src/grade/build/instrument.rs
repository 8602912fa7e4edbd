//! Builds a C or C++ program again, with the compiler's sanitizers or its closest look for unset variables.

use std::ffi::OsString;

use super::arrays::{self, Array};
use super::builder::{BUILD_LIMITS, make_executable};
use super::language::PROGRAM;
use super::{Builder, Program};
use crate::grade::intake::Files;
use crate::grade::model::run::Ending;
use crate::grade::sandbox::{Command, SANITIZER_OPTIONS, Sandbox};

const INSTRUMENTED: &str = ".instrumented";
const REFILLED: &str = ".refilled";
const FILLER: &str = ".filler.h";
const QUIET: &str = "-fno-diagnostics-show-caret -fdiagnostics-color=never";
const SANITIZERS: &str =
    "-g1 -fsanitize=address,bounds,null,integer-divide-by-zero -fno-sanitize-recover=all -Wuninitialized";
/// Fills each variable that is not set with a value that stands out. Compilers before GCC 12 cannot.
const FILL: &str = "-ftrivial-auto-var-init=pattern";
/// That value in GCC, and a large positive one. Clang's is left alone, since it is also how a program divides by 3.
const FILLED: [u8; 4] = [0xFE; 4];
const LARGE: [u8; 4] = [0x7E; 4];
pub const ZEROES: &str = "-ftrivial-auto-var-init=zero";
const ANALYSIS: &str = "-O2 -Wuninitialized -Wmaybe-uninitialized";
/// It is slow, and of no use for C++.
const ANALYSER: &str = "-Wuninitialized -fanalyzer";

/// The command that starts the file called `name` in the build folder of `program`.
fn starting(program: &Program, name: &str) -> Option<Command> {
    let path = program.build.as_ref()?.path().join(name);
    make_executable(&path).ok().map(|()| Command { words: vec![path.into()], ..program.command.clone() })
}

/// A copy of the `instrumented` form of `program`, in which a number that is not set is large. The compiler makes it
/// negative, which does for a maximum as well as 0 does. It has no flag for another value, so its value is replaced.
pub fn refilled(program: &Program, instrumented: &Command) -> Option<Command> {
    let home = program.build.as_ref()?.path();
    let mut bytes = std::fs::read(home.join(INSTRUMENTED)).ok()?;
    let places: Vec<usize> = memchr::memmem::find_iter(&bytes, &FILLED).collect();
    places.first()?;
    places.into_iter().for_each(|at| bytes[at..at + 4].copy_from_slice(&LARGE));
    std::fs::write(home.join(REFILLED), bytes).ok()?;
    Some(Command { env: instrumented.env.clone(), ..starting(program, REFILLED)? })
}

impl Builder<'_> {
    /// The compiler's words, if `program` builds with these further flags.
    fn build_again(&self, program: &Program, flags: &str) -> Option<String> {
        let home = program.build.as_ref()?.path();
        let changed = program.compiled_by.iter().flat_map(|word| match word.to_str() {
            Some("-w") => flags
                .split(' ')
                .chain(QUIET.split(' ').filter(|_| !cfg!(target_os = "macos")))
                .map(OsString::from)
                .collect(),
            Some(ZEROES) => Vec::new(),
            Some(PROGRAM) => vec![INSTRUMENTED.into()],
            _ => vec![word.clone()],
        });
        let command = Command { words: changed.collect(), folder: Some(home.to_owned()), ..program.command.clone() };
        let mut access = program.access.clone();
        access.write.push(home.to_owned());
        let outcome = Sandbox::new(self.workspace, &access).ok()?.run(&command, b"", &BUILD_LIMITS).ok()?;
        (outcome.ending == Ending::Exit(0)).then_some(outcome.stderr)
    }

    /// The command that runs a C or C++ `program` under the sanitizers, and the compiler's warnings.
    pub fn instrument(&self, program: &Program) -> Option<(Command, String)> {
        program.language.filter(|language| ["c", "cpp"].contains(&language.name))?;
        let warnings = self
            .build_again(program, &format!("{SANITIZERS} {FILL}"))
            .or_else(|| self.build_again(program, SANITIZERS))?;
        let mut command = starting(program, INSTRUMENTED)?;
        let options = "detect_leaks=0:verify_asan_link_order=0:print_legend=0:print_summary=0:allocator_may_return_null=1:malloc_context_size=0";
        command.env.push((SANITIZER_OPTIONS, options.into()));
        Some((command, warnings))
    }

    /// The command that runs `program` with each variable that is not set holding 0. It takes the place of the one
    /// from [`instrument`](Self::instrument).
    pub fn zeroed(&self, program: &Program) -> Option<Command> {
        self.build_again(program, &format!("-w {ZEROES}"))?;
        starting(program, INSTRUMENTED)
    }

    /// The command that runs `program` with its own `files`' unset arrays filled, and those arrays. It takes the place
    /// of the one from [`instrument`](Self::instrument).
    pub fn with_arrays_filled(&self, program: &Program, files: &Files) -> Option<(Command, Vec<Array>)> {
        let (home, language, mut found) = (program.build.as_ref()?.path(), program.language?, Vec::new());
        let mut changes = Vec::new();
        for path in files.source.keys() {
            let Ok(built) = std::fs::read_to_string(home.join(path)) else { continue };
            let filled = arrays::filled(path, &built, language, &mut found);
            changes.extend(filled.filter(|filled| *filled != built).map(|filled| (home.join(path), built, filled)));
        }
        found.first()?;
        std::fs::write(home.join(FILLER), arrays::HEADER).ok()?;
        let is_changed = changes.iter().all(|(path, _, filled)| std::fs::write(path, filled).is_ok());
        let built = is_changed.then(|| self.build_again(program, &format!("-w -include {FILLER}"))).flatten();
        changes.iter().try_for_each(|(path, built, _)| std::fs::write(path, built)).ok()?;
        built.and(starting(program, INSTRUMENTED)).map(|command| (command, found))
    }

    /// The warnings of slower looks at `program`, one look at a time. They may be of paths that no run takes.
    pub fn analyse<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = String> + 'a {
        let is_c = program.language.is_some_and(|language| language.name == "c");
        is_c.then_some(ANALYSER).into_iter().chain([ANALYSIS]).filter_map(|flags| self.build_again(program, flags))
    }
}
