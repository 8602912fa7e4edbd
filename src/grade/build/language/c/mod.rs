//! How C and C++ are built. A program is tried as it is, then with the [`repairs`], then in the dialects of other
//! compilers, since it may well build in its author's.

pub mod repairs;

use std::sync::LazyLock;

use regex::Regex;

use self::repairs::Repaired;
use super::entry::{has_main, is_imported, is_support};
use super::{Attempt, Language, PROGRAM, Recipe, Setting, of};
use crate::grade::model::problem::Problem;
use crate::grade::regex;

/// Flags for the compiler, and what a report says of a program that needs them.
struct Dialect(&'static str, &'static str);

const C: &str = "-x c -std=gnu17 -fcommon";
const OTHER_C: [Dialect; 3] = [
    // From version 14, GCC refuses what it once only warned of.
    Dialect(
        "-std=gnu17 -fgnu89-inline -Wno-implicit-function-declaration -Wno-implicit-int -Wno-int-conversion -Wno-incompatible-pointer-types",
        "it builds only under the rules of older C compilers",
    ),
    Dialect(
        "-std=c17 -Wno-implicit-function-declaration -Wno-implicit-int -Wno-int-conversion -Wno-incompatible-pointer-types",
        "it builds only as plain C17, without this system's own additions",
    ),
    Dialect("-std=gnu2x -include stdbool.h", "it builds only as C23"),
];
const CPP: &str = "-x c++ -std=gnu++20";
const OTHER_CPP: [Dialect; 5] = [
    Dialect("-std=gnu++17", "it builds only as C++17 or older"),
    Dialect("-std=gnu++14", "it builds only as C++14 or older"),
    Dialect("-std=gnu++98", "it builds only as C++98"),
    Dialect("-std=gnu++2b", "it builds only as C++23"),
    Dialect(
        "-std=gnu++14 -include algorithm -include climits -include cmath -include cstdint -include cstdio -include cstdlib -include cstring -include ctime -include limits -include string",
        "it needs standard headers that it does not include, and which other compilers bring in unasked",
    ),
];

const STANDARD: &str = "assert.h ctype.h errno.h float.h inttypes.h limits.h locale.h malloc.h math.h memory.h \
    signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h unistd.h wchar.h sys/time.h \
    sys/types.h bits/stdc++.h algorithm array bitset cassert cctype cfloat chrono climits clocale cmath cstddef \
    cstdint cstdio cstdlib cstring ctime deque fstream functional iomanip ios iostream istream iterator limits list \
    locale map memory numeric ostream queue random set sstream stack stdexcept string thread tuple unordered_map \
    unordered_set utility vector";

fn is_standard(header: &str) -> bool {
    STANDARD.split(' ').any(|standard| standard == header)
}

/// The cause for review, if the compiler's `log` says that a header is missing which its author may have.
pub fn missing_header(log: &str) -> Option<Problem> {
    static MISSING: LazyLock<Regex> =
        LazyLock::new(|| regex(r"fatal error: '?([^\n']+?)'?(?:: No such file| file not found)"));
    let name = &MISSING.captures(log)?[1];
    // `<stdoi.h>` and `<stdio>` are on nobody's machine; `<iostream.h>` and `<vector.h>` once were.
    let is_slip = |standard: &str| {
        let (own, right) = (name.trim_end_matches(".h"), standard.trim_end_matches(".h"));
        right.len() > 3 && strsim::damerau_levenshtein(name, standard) == 1
            || own == right && name.len() < standard.len()
    };
    let is_misspelt = is_standard(name) || STANDARD.split(' ').any(is_slip) || name == "studio.h";
    (!is_misspelt).then(|| Problem::Review(format!("it needs the header {name}, which is neither here nor handed in")))
}

/// The other source files that go into the program.
fn parts(setting: &Setting<'_>) -> Vec<String> {
    let is_part = |language: &Language, path: &str, text: &str| {
        let is_kin = language.name == "c" || of(setting.entry).is_some_and(|own| own.name == language.name);
        is_kin
            && path != setting.entry
            && !has_main(language, text)
            && !is_support(path, text)
            && !is_imported(setting.files, language, path)
    };
    let files = setting.files.source.iter();
    let parts = files.filter(|(path, text)| of(path).is_some_and(|language| is_part(language, path, text)));
    parts.map(|(path, _)| format!("./{path}")).collect()
}

fn recipe(setting: &Setting<'_>, compiler: &str, usual: &str, others: &[Dialect]) -> Recipe {
    let parts = parts(setting);
    let attempts_at = |repaired: &Repaired, &Dialect(flags, note): &Dialect| {
        let attempt = |parts: &[String]| {
            let inputs = [setting.relative()].into_iter().chain(parts.iter().cloned());
            let rest = repaired
                .flags
                .iter()
                .cloned()
                .chain(setting.folders("-iquote"))
                .chain(inputs)
                .chain(setting.libraries.linked.iter().map(|name| format!("-l{name}")))
                .chain(["-lm".to_owned()]);
            let standard = flags
                .split(' ')
                .take(1)
                .filter(|flag| !flag.is_empty())
                .flat_map(|flag| [flag, " "])
                .collect::<String>();
            Attempt {
                words: setting.call(
                    &format!("{usual} {flags} {} {} -w -pthread -o {PROGRAM}", setting.fill, setting.speed),
                    rest,
                ),
                source: Some(repaired.source.clone()),
                notes: repaired
                    .notes
                    .iter()
                    .cloned()
                    .chain(Some(note.to_owned()).filter(|note| !note.is_empty()))
                    .collect(),
                by_hand: Some(setting.by_hand(&format!("{compiler} {standard}FILES -o program -lm"), parts)),
                ..Attempt::default()
            }
        };
        // A stray file that does not compile is no reason to fail a program that does not use it.
        [attempt(&parts)].into_iter().chain((!parts.is_empty()).then(|| attempt(&[]))).collect::<Vec<_>>()
    };
    let plain = Repaired::new(&setting.files.source, setting.entry);
    let repaired = plain.for_another_system();
    let mut attempts = attempts_at(&plain, &Dialect("", ""));
    if repaired.notes != plain.notes {
        let mut more = attempts_at(&repaired, &Dialect("", ""));
        // What is still wrong after the repairs is what its author needs to hear of.
        more[0].is_reported = true;
        attempts.extend(more);
    }
    attempts.extend(others.iter().flat_map(|dialect| attempts_at(&repaired, dialect)));
    let doubt = repaired.left_out.map(|name| format!("it does not build without {name}, which is not here"));
    Recipe { doubt, ..setting.compiled(attempts) }
}

pub fn c(setting: &Setting<'_>) -> Recipe {
    recipe(setting, &setting.tool_by_hand("cc"), C, &OTHER_C)
}

pub fn cpp(setting: &Setting<'_>) -> Recipe {
    recipe(setting, &setting.tool_by_hand("c++"), CPP, &OTHER_CPP)
}
