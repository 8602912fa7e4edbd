//! Builds a C or C++ program again, with the compiler's sanitizers or its closest look for unset variables.

use std::ffi::OsString;
use std::fs;

use super::arrays::{self, Array};
use super::builder::{BUILD_LIMITS, Builder, ZEROING_FLAG};
use super::disk::{make_executable, write_source};
use super::language::LanguageId;
use super::program::Program;
use super::recipe::PROGRAM;
use crate::grade::model::run::Ending;
use crate::grade::sandbox::{Command, SANITIZER_OPTIONS, Sandbox};
use crate::grade::syntax::{Edit, Files, apply};

// Files in a program's build folder.
const INSTRUMENTED: &str = ".instrumented";
const REFILLED: &str = ".refilled";
const FILLER: &str = ".filler.h";

const PLAIN_MESSAGES: &str = "-fno-diagnostics-show-caret -fdiagnostics-color=never";
const SANITIZERS: &str =
    "-g1 -fsanitize=address,bounds,null,integer-divide-by-zero -fno-sanitize-recover=all -Wuninitialized";
/// Fills each variable that is not set with a value that stands out. Compilers before GCC 12 cannot.
const FILL: &str = "-ftrivial-auto-var-init=pattern";
/// That value in GCC, and a large positive one. Clang's is left alone, since it is also how a program divides by 3.
const FILLED: [u8; 4] = [0xFE; 4];
const LARGE: [u8; 4] = [0x7E; 4];
const ANALYSIS: &str = "-O2 -Wuninitialized -Wmaybe-uninitialized";
/// It is slow, and of no use for C++.
const ANALYSER: &str = "-Wuninitialized -fanalyzer";

/// The command that starts the file called `name` in the build folder of `program`.
fn command_for(program: &Program, name: &str) -> Option<Command> {
    let path = program.build.as_ref()?.path().join(name);
    make_executable(&path).ok()?;
    Some(Command { words: vec![path.into()], ..program.command.clone() })
}

/// A copy of the `instrumented` form of `program`, in which a number that is not set is large. The compiler makes it
/// negative, which does for a maximum as well as 0 does. It has no flag for another value, so its value is replaced.
pub fn refilled(program: &Program, instrumented: &Command) -> Option<Command> {
    let home = program.build.as_ref()?.path();
    let mut bytes = fs::read(home.join(INSTRUMENTED)).ok()?;
    let places: Vec<usize> = memchr::memmem::find_iter(&bytes, &FILLED).collect();
    if places.is_empty() {
        return None;
    }
    for at in places {
        bytes[at..][..LARGE.len()].copy_from_slice(&LARGE);
    }
    fs::write(home.join(REFILLED), bytes).ok()?;
    Some(Command { env: instrumented.env.clone(), ..command_for(program, REFILLED)? })
}

impl Builder<'_> {
    /// The compiler's words, if `program` builds with these further flags.
    fn build_again(&self, program: &Program, flags: &str) -> Option<String> {
        let home = program.build.as_ref()?.path();
        let mut words = Vec::new();
        for word in &program.compiled_by {
            match word.to_str() {
                Some("-w") => {
                    words.extend(flags.split(' ').map(OsString::from));
                    if !cfg!(target_os = "macos") {
                        words.extend(PLAIN_MESSAGES.split(' ').map(OsString::from));
                    }
                }
                Some(ZEROING_FLAG) => {}
                Some(PROGRAM) => words.push(INSTRUMENTED.into()),
                _ => words.push(word.clone()),
            }
        }
        let command = Command { words, folder: Some(home.to_owned()), ..program.command.clone() };
        let mut access = program.access.clone();
        access.write.push(home.to_owned());
        let output = Sandbox::new(self.workspace, &access).ok()?.run(&command, b"", &BUILD_LIMITS).ok()?;
        (output.ending == Ending::Exit(0)).then_some(output.stderr)
    }

    /// The command that runs a C or C++ `program` under the sanitizers, and the compiler's warnings.
    pub fn instrument(&self, program: &Program) -> Option<(Command, String)> {
        if !program.language?.is_c_or_cpp() {
            return None;
        }
        let warnings = self
            .build_again(program, &format!("{SANITIZERS} {FILL}"))
            .or_else(|| self.build_again(program, SANITIZERS))?;
        let mut command = command_for(program, INSTRUMENTED)?;
        let options = "detect_leaks=0:verify_asan_link_order=0:print_legend=0:print_summary=0:allocator_may_return_null=1:malloc_context_size=0";
        command.env.push((SANITIZER_OPTIONS, options.into()));
        Some((command, warnings))
    }

    /// The command that runs `program` with each variable that is not set holding 0. It takes the place of the one
    /// from [`instrument`](Self::instrument).
    pub fn zeroed(&self, program: &Program) -> Option<Command> {
        self.build_again(program, &format!("-w {ZEROING_FLAG}"))?;
        command_for(program, INSTRUMENTED)
    }

    /// The command that runs `program` with its own `files`' unset arrays filled, and those arrays. It takes the place
    /// of the one from [`instrument`](Self::instrument).
    pub fn with_arrays_filled(&self, program: &Program, files: &Files) -> Option<(Command, Vec<Array>)> {
        let home = program.build.as_ref()?.path();
        // The source is taken from the build folder, where it has had its repairs.
        let mut built = Files::default();
        let mut arrays = Vec::new();
        let mut edits = vec![Edit::write(FILLER, arrays::HEADER)];
        for path in files.source.keys() {
            if let Ok(text) = fs::read_to_string(home.join(path)) {
                edits.extend(arrays::filling_edits(path, &text, program.language?, &mut arrays));
                built.source.insert(path.clone(), text);
            }
        }
        if arrays.is_empty() {
            return None;
        }
        let is_rebuilt = write_source(home, &apply(&built, &edits).source).is_ok()
            && self.build_again(program, &format!("-w -include {FILLER}")).is_some();
        write_source(home, &built.source).ok()?;
        if !is_rebuilt {
            return None;
        }
        Some((command_for(program, INSTRUMENTED)?, arrays))
    }

    /// The warnings of slower looks at `program`, one look at a time. They may be of paths that no run takes.
    pub fn analyse<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = String> + 'a {
        let is_c = program.language.is_some_and(|language| language.id == LanguageId::C);
        let looks: &[&str] = if is_c { &[ANALYSER, ANALYSIS] } else { &[ANALYSIS] };
        looks.iter().filter_map(|flags| self.build_again(program, flags))
    }
}
