//! Input hooks. Only Linux shows when a program waits for input, so elsewhere a small piece of our code goes into the
//! program, and says so before each line that it reads. A hook also evens out what else it can, so that the program
//! gets the mark that it would get on Linux.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::language::LanguageId;
use super::recipe::{Attempt, Recipe, RecipeInput};
use crate::grade::regex;
use crate::grade::sandbox::has_linux_facilities;

/// Where the hooks go in a build folder. No file that is handed in starts with a dot.
const FOLDER: &str = ".hook";
/// Java makes its system class loader before it loads the program. Some versions warn that this slows their start.
const JAVA_FLAGS: [&str; 4] = [
    "-Djava.system.class.loader=answerkey.InputHook",
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:-PrintWarnings",
    "-Xlog:disable",
];

/// What a hook means for the runs of a program.
#[derive(Default)]
pub struct InputHook {
    /// Whether the hook sees all of the program's reads. If not, the grader must go by silence.
    pub announces_reads: bool,
    /// Whether it may pause, and take a reply all the same, so that nothing shows that the reply came too early.
    pub may_pause_unseen: bool,
    /// The folder from which Python loads it.
    pub python_folder: Option<PathBuf>,
}

/// Adds a hook to `recipe`, if one is needed here and its language has one.
pub fn add_to(recipe: &mut Recipe, input: &RecipeInput<'_>) -> InputHook {
    let mut python_folder = None;
    match input.language.id {
        _ if has_linux_facilities() => return InputHook::default(),
        LanguageId::Python if !input.is_python_2() => {
            add_source(recipe, "sitecustomize.py", include_str!("sitecustomize.py"));
            python_folder = Some(input.home.join(FOLDER));
        }
        LanguageId::Java => {
            compile_too(recipe, "InputHook.java", include_str!("InputHook.java"));
            skip_java_pauses(recipe);
            recipe.run.splice(1..1, JAVA_FLAGS.map(Into::into));
        }
        LanguageId::C | LanguageId::Cpp => {
            add_source(recipe, "clock.h", include_str!("clock.h"));
            add_source(recipe, "imports.h", include_str!("imports.h"));
            compile_too(recipe, "input_hook.c", include_str!("input_hook.c"));
        }
        LanguageId::JavaScript => {
            let has_timer = |text: &String| text.contains("setTimeout") || text.contains("setInterval");
            return InputHook { may_pause_unseen: input.files.source.values().any(has_timer), ..InputHook::default() };
        }
        _ => return InputHook::default(),
    }
    let can_announce = cfg!(windows) || !input.language.is_c_or_cpp();
    let announces_reads = can_announce && !input.files.source.values().any(|text| may_read_past_the_hook(text));
    InputHook { announces_reads, may_pause_unseen: false, python_folder }
}

fn add_source(recipe: &mut Recipe, name: &str, text: &str) {
    recipe.source.insert(format!("{FOLDER}/{name}"), text.to_owned());
}

fn compile_too(recipe: &mut Recipe, name: &str, text: &str) {
    add_source(recipe, name, text);
    for attempt in &mut recipe.attempts {
        attempt.words.push(Path::new(FOLDER).join(name).into());
    }
}

/// Tries first to build the program with its pauses sent to the hook. Any error is reported from its own source.
fn skip_java_pauses(recipe: &mut Recipe) {
    static PAUSE: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b(?:Thread|(?<unit>(?:java\.util\.concurrent\.)?TimeUnit\.\w+))\.sleep\s*\("));
    let call_of_hook = |pause: &Captures<'_>| {
        let unit = pause.name("unit").map_or("java.util.concurrent.TimeUnit.MILLISECONDS", |unit| unit.as_str());
        format!("answerkey.InputHook.pause({unit}, ")
    };
    let mut edited = recipe.source.clone();
    for text in edited.values_mut() {
        *text = PAUSE.replace_all(text, call_of_hook).into_owned();
    }
    if edited == recipe.source {
        return;
    }
    let with_edits = |attempt: &Attempt| Attempt { source: Some(edited.clone()), ..Attempt::of(attempt.words.clone()) };
    let first_attempts: Vec<Attempt> = recipe.attempts.iter().map(with_edits).collect();
    recipe.attempts[0].source = Some(recipe.source.clone());
    recipe.attempts[0].is_reported = true;
    recipe.attempts.splice(0..0, first_attempts);
}

/// Whether `source` names a way to the keyboard other than its language's standard input.
fn may_read_past_the_hook(source: &str) -> bool {
    static OTHER_WAYS: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"/dev/(?:stdin|tty)|\bopen\s*\(\s*0|\bos\.(?:read|fdopen)\b|__stdin__|stdin\.fileno|\bselect\.select\b",
            r"|\bimport\s+curses\b|System\s*\.\s*console\b|FileDescriptor\s*\.\s*in\b|STD_INPUT_HANDLE",
        ))
    });
    OTHER_WAYS.is_match(source)
}
