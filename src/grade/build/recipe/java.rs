//! Java wants each file named for its public class and laid out by package. Beginners' files often are not, so they
//! are laid out afresh.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use super::plan::{Attempt, ByHand, Recipe, RecipeInput};
use crate::grade::build::language::{JAVA_UTF_8, JavaOutline, folder_of, is_test_or_script, stem};
use crate::grade::model::shell::Shell;

/// These make a JVM start sooner, and keep it from sizing itself by the machine.
const QUICK_START: &str = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -XX:ActiveProcessorCount=2";

pub fn recipe(input: &RecipeInput<'_>) -> Recipe {
    let paths = source_paths(input);
    let mut source = BTreeMap::new();
    for &path in &paths {
        let text = &input.files.source[path];
        source.insert(JavaOutline::of(path, text).proper_path(), text.clone());
    }
    let entry = JavaOutline::of(input.entry, input.entry_text());
    let mut attempts = vec![compile(input, source.keys())];
    if source.len() > 1 {
        // A stray file that does not compile is no reason to fail a program that does not use it.
        attempts.push(compile(input, [&entry.proper_path()]));
    }

    let handed_in = paths.iter().map(|path| Shell::HERE.word(path)).collect::<Vec<_>>().join(" ");
    let java = tool_by_hand(input, "java");
    // `java FILE` takes one file of any name; `javac` takes many, but only if they are named for their classes.
    let by_hand = if source.len() == 1 && stem(input.entry) != entry.class {
        ByHand { build: None, run: format!("{java} {handed_in}") }
    } else {
        ByHand {
            build: Some(format!("{} -d classes {handed_in}", tool_by_hand(input, "javac"))),
            run: format!("{java} -cp classes {}", Shell::HERE.word(&entry.class_to_start())),
        }
    };
    Recipe { source, attempts, doubt: None, by_hand, run: run_words(input, &entry) }
}

/// The files to compile. Of two that hold the same class the later is kept, so the entry comes last, after those beside
/// it.
fn source_paths<'a>(input: &RecipeInput<'a>) -> Vec<&'a str> {
    let mut paths = Vec::new();
    for (path, text) in &input.files.source {
        if input.language.owns(path) && (path == input.entry || !is_test_or_script(path, text)) {
            paths.push(path.as_str());
        }
    }
    paths.sort_by_cached_key(|&path| {
        let is_entry = path == input.entry;
        let is_beside_entry = folder_of(path) == folder_of(input.entry);
        let has_no_main = !input.language.has_main(&input.files.source[path]);
        (is_entry, is_beside_entry, has_no_main)
    });
    paths
}

fn compile<'p>(input: &RecipeInput<'_>, paths: impl IntoIterator<Item = &'p String>) -> Attempt {
    let jvm_flags = QUICK_START.split(' ').chain(JAVA_UTF_8).map(|flag| format!("-J{flag} ")).collect::<String>();
    let flags = format!("{jvm_flags} -encoding UTF-8 -proc:none -nowarn -d .classes -sourcepath . -cp");
    let mut arguments = vec![class_path(input, ".".into())];
    arguments.extend(paths.into_iter().map(|path| format!("./{path}")));
    let mut words = input.tool_words(&flags, arguments);
    words[0] = input.toolchain.bin().join("javac").into();
    Attempt::of(words)
}

fn run_words(input: &RecipeInput<'_>, entry: &JavaOutline) -> Vec<OsString> {
    // The heap leaves room for the JVM itself, so that garbage is collected before the limit is reached.
    let mebibytes = input.memory >> 20;
    let heap = mebibytes.saturating_sub(64).max(mebibytes / 2).max(8);
    let utf_8 = JAVA_UTF_8.join(" ");
    let flags =
        format!("{QUICK_START} -Xms8m -Xmx{heap}m -Xss64m {utf_8} -Djava.io.tmpdir=. -Djava.awt.headless=true -cp");
    input.tool_words(&flags, [class_path(input, input.home.join(".classes")), entry.class_to_start()])
}

/// `folder`, and then the teacher's libraries.
fn class_path(input: &RecipeInput<'_>, folder: PathBuf) -> String {
    let joined = std::env::join_paths([&folder].into_iter().chain(&input.libraries.jars));
    joined.unwrap_or(folder.into()).to_string_lossy().into_owned()
}

fn tool_by_hand(input: &RecipeInput<'_>, name: &str) -> String {
    if input.is_usual_toolchain && input.toolchain.name_on_path.is_some() {
        return name.to_owned();
    }
    Shell::HERE.program(&input.toolchain.bin().join(name).to_string_lossy())
}
