//! How C and C++ are built. A program is tried as it is, then with repairs, then in the dialects of other compilers,
//! since it may well build in its author's.

use super::c_repairs::Repaired;
use super::plan::{Attempt, PROGRAM, Recipe, RecipeInput};
use crate::grade::build::language::{self, LanguageId, is_imported, is_test_or_script};

struct Dialect {
    /// The first names the standard.
    flags: &'static str,
    /// What a report says of a program that needs it.
    note: &'static str,
}

/// A compiler's usual name and flags, and the dialects to try if those fail.
struct Compiler {
    name: &'static str,
    flags: &'static str,
    /// The first of these that it knows is used.
    standards: &'static [&'static str],
    dialects: &'static [Dialect],
}

const C: Compiler =
    Compiler { name: "cc", flags: "-x c -fcommon", standards: &["-std=gnu17", "-std=gnu11"], dialects: &C_DIALECTS };
const C_DIALECTS: [Dialect; 3] = [
    // From version 14, GCC refuses what it once only warned of.
    Dialect {
        flags: "-std=gnu17 -fgnu89-inline -Wno-implicit-function-declaration -Wno-implicit-int -Wno-int-conversion -Wno-incompatible-pointer-types",
        note: "it builds only under the rules of older C compilers",
    },
    Dialect {
        flags: "-std=c17 -Wno-implicit-function-declaration -Wno-implicit-int -Wno-int-conversion -Wno-incompatible-pointer-types",
        note: "it builds only as plain C17, without this system's own additions",
    },
    Dialect { flags: "-std=gnu2x -include stdbool.h", note: "it builds only as C23" },
];
const CPP: Compiler = Compiler {
    name: "c++",
    flags: "-x c++",
    standards: &["-std=gnu++20", "-std=gnu++17", "-std=gnu++14"],
    dialects: &CPP_DIALECTS,
};
const CPP_DIALECTS: [Dialect; 5] = [
    Dialect { flags: "-std=gnu++17", note: "it builds only as C++17 or older" },
    Dialect { flags: "-std=gnu++14", note: "it builds only as C++14 or older" },
    Dialect { flags: "-std=gnu++98", note: "it builds only as C++98" },
    Dialect { flags: "-std=gnu++2b", note: "it builds only as C++23" },
    Dialect {
        flags: "-std=gnu++14 -include algorithm -include climits -include cmath -include cstdint -include cstdio -include cstdlib -include cstring -include ctime -include limits -include string -include vector -include functional -include iterator -include memory -include utility -include stdexcept",
        note: "it needs standard headers that it does not include, and which some other compilers add by themselves",
    },
];

/// On Windows, these give a program the stack and the `printf` that it would have elsewhere.
const SYSTEM_FLAGS: &str = if cfg!(windows) { "-Wl,--stack,67108864 -D__USE_MINGW_ANSI_STDIO=1" } else { "-pthread" };

/// The other source files that go into the program.
fn other_sources(input: &RecipeInput<'_>) -> Vec<String> {
    let mut paths = Vec::new();
    for (path, text) in &input.files.source {
        let Some(language) = language::of(path) else { continue };
        if (language.id == LanguageId::C || language.id == input.language.id)
            && path != input.entry
            && !language.has_main(text)
            && !is_test_or_script(path, text)
            && !is_imported(input.files, language, path)
        {
            paths.push(format!("./{path}"));
        }
    }
    paths
}

struct Planner<'a> {
    input: &'a RecipeInput<'a>,
    compiler: &'static Compiler,
    standard: &'static str,
    other_sources: Vec<String>,
}

impl Planner<'_> {
    fn attempts(&self, repaired: &Repaired, dialect: Option<&Dialect>) -> Vec<Attempt> {
        let mut attempts = vec![self.attempt(repaired, dialect, &self.other_sources)];
        if !self.other_sources.is_empty() {
            // A stray file that does not compile is no reason to fail a program that does not use it.
            attempts.push(self.attempt(repaired, dialect, &[]));
        }
        attempts
    }

    fn attempt(&self, repaired: &Repaired, dialect: Option<&Dialect>, other_sources: &[String]) -> Attempt {
        let input = self.input;
        let mut flags = vec![self.compiler.flags, self.standard];
        let mut notes = repaired.notes.clone();
        let mut by_hand = input.tool_by_hand(self.compiler.name);
        if let Some(dialect) = dialect {
            flags.push(dialect.flags);
            notes.push(dialect.note.to_owned());
            let standard = dialect.flags.split(' ').next().unwrap_or_default();
            by_hand = format!("{by_hand} {standard}");
        }
        flags.extend(input.zeroing_flag);
        if input.optimises {
            flags.push("-O2");
        }
        flags.extend(["-w", SYSTEM_FLAGS, "-o", PROGRAM]);

        let mut arguments = repaired.flags.clone();
        arguments.extend(input.folder_flags("-iquote"));
        arguments.push(input.relative_entry());
        arguments.extend_from_slice(other_sources);
        arguments.extend(input.libraries.linked.iter().map(|name| format!("-l{name}")));
        arguments.push("-lm".to_owned());
        Attempt {
            source: Some(repaired.files.source.clone()),
            notes,
            by_hand: Some(input.build_by_hand(&format!("{by_hand} FILES -o program -lm"), other_sources)),
            ..Attempt::of(input.tool_words(&flags.join(" "), arguments))
        }
    }
}

pub fn recipe(input: &RecipeInput<'_>) -> Recipe {
    let compiler = if input.language.id == LanguageId::Cpp { &CPP } else { &C };
    let is_known = |standard: &&str| input.toolchain.knows_flag(input.language, standard);
    let standard = compiler.standards.iter().copied().find(is_known).unwrap_or(compiler.standards[0]);
    let planner = Planner { input, compiler, standard, other_sources: other_sources(input) };
    let plain = Repaired::new(input.files, input.entry);
    let repaired = plain.for_another_system();

    let mut attempts = planner.attempts(&plain, None);
    if repaired.notes != plain.notes {
        let mut after_repairs = planner.attempts(&repaired, None);
        // What is still wrong after the repairs is what its author needs to hear of.
        after_repairs[0].is_reported = true;
        attempts.extend(after_repairs);
    }
    for dialect in compiler.dialects {
        attempts.extend(planner.attempts(&repaired, Some(dialect)));
    }
    let doubt = repaired.left_out.map(|name| format!("it does not build without {name}, which is not here"));
    Recipe { doubt, ..input.compiled(attempts) }
}
