//! Tells why C or C++ fails, or passes by luck: it is run again under the compiler's sanitizers. No mark depends on it.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::build::{Builder, Program, arrays, refilled};
use crate::grade::check::Rerun;
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::dialogue::FixedReplies;
use crate::grade::intake::Files;
use crate::grade::model::confinement::Limits;
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::regex;
use crate::grade::sandbox::{Command, Input, Invocation, Sandbox};

const MOST_RUNS: usize = 12;
const MOST_NOTES: usize = 3;

/// What a sanitizer says, and what it means. The first that fits is taken.
const MEANINGS: [(&str, &str); 8] = [
    ("out of bounds for type", "it uses a position outside an array"),
    (
        "-buffer-|container-overflow|negative-size-param",
        "it goes past the end of an array or a string, or before its start",
    ),
    ("use-after-free|double-free|bad-free|not malloc", "it uses or frees memory that it has already freed"),
    ("use-after-(?:scope|return)", "it uses a variable that no longer exists"),
    ("division by zero|FPE", "it divides by zero"),
    ("null pointer", "it follows a null pointer"),
    ("stack-overflow", "a function calls itself without end, or has too large an array"),
    ("SEGV", "it follows a pointer that leads nowhere. Was it ever set, and has each variable of a scanf its &?"),
];

/// The first place in `text` that is in one of the student's own `files`.
fn place(text: &str, files: &Files) -> Option<String> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)(?:^| )(?:\./)*([^\s:]+\.\w+):([0-9]+)"));
    PLACE.captures_iter(text).find_map(|found| {
        let name = found[1].rsplit('/').next().filter(|_| !found[1].starts_with(['/', '.']))?;
        let path = files.source.keys().find(|path| {
            path.strip_suffix(name).is_some_and(|above| above.is_empty() || above.ends_with(['/', ' ']))
        })?;
        Some(format!("on line {} of {path}", &found[2]))
    })
}

fn overrun(stderr: &str, files: &Files) -> Option<String> {
    static PATTERNS: LazyLock<[Regex; MEANINGS.len()]> = LazyLock::new(|| MEANINGS.map(|(pattern, _)| regex(pattern)));
    let report = stderr
        .lines()
        .position(|line| line.contains("ERROR: AddressSanitizer") || line.contains(": runtime error: "))?;
    let report: Vec<&str> = stderr.lines().skip(report).take_while(|line| !line.contains("is located")).collect();
    let meaning = PATTERNS.iter().position(|pattern| pattern.is_match(report[0]))?;
    Some(format!("{}, {}", place(&report.join("\n"), files)?, MEANINGS[meaning].1))
}

fn unset(warnings: &str, files: &Files) -> Vec<String> {
    static UNSET: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"warning: (?:variable )?[‘']\*?([\w.]+)\S*[’'] (?:is|may be) (?:used )?uninit|warning: use of uninitialized value [‘']\*?([\w.]+)",
        )
    });
    let mut names = Vec::new();
    let note = |line: &str| {
        let name = UNSET.captures(line)?.iter().skip(1).flatten().next()?.as_str().to_owned();
        let note = format!("{}, {name} is used before it has been given a value", place(line, files)?);
        (!names.contains(&name)).then(|| names.push(name)).map(|()| note)
    };
    warnings.lines().filter_map(note).collect()
}

/// All that a run printed, and how it ended.
fn run(sandbox: &Sandbox<'_>, command: &Command, rerun: &Rerun, limits: &Limits) -> Option<(String, RunOutput)> {
    let mut recorder = TranscriptRecorder::new(FixedReplies(rerun.input.lines().map(str::to_owned)));
    let input =
        if rerun.is_typed { Input::Terminal(&mut recorder, usize::MAX) } else { Input::Piped(rerun.input.as_bytes()) };
    let randomness = rerun.is_typed.then_some(rerun.randomness);
    let ran = sandbox
        .invoke(
            command,
            Invocation { args: &rerun.extras.args, files: &rerun.extras.files, randomness, ..Invocation::of(input) },
            limits,
        )
        .ok()?;
    Some((recorder.leave(&ran).1.printed(), ran.outcome))
}

fn ended_by_itself(outcome: &RunOutput) -> bool {
    matches!(outcome.ending, Ending::Exit(_) | Ending::Signal(_))
}

/// The array whose unset elements change what `program` prints on one of `reruns`.
fn unset_array(
    builder: &Builder<'_>,
    (program, files): (&Program, &Files),
    reruns: &[&Rerun],
    printed: impl Fn(&Command, &Rerun) -> Option<String>,
) -> Option<String> {
    let (zeroed, arrays) = builder.with_arrays_filled(program, files)?;
    let uneven = |number: usize| {
        let mut command = zeroed.clone();
        command.env.push((arrays::VARIABLE, number.to_string().into()));
        command
    };
    // A run that passes a limit ends the search, as more would.
    let mut usual = reruns.iter().map_while(|&rerun| Some((rerun, printed(&zeroed, rerun)?)));
    let differs = |command: &Command, rerun, usual: &String| printed(command, rerun).is_none_or(|own| own != *usual);
    let (rerun, usual) = usual.find(|(rerun, usual)| differs(&uneven(0), rerun, usual))?;
    let is_steady = !differs(&zeroed, rerun, &usual) && !differs(&uneven(arrays.len() + 1), rerun, &usual);
    let (_, array) = (1..).zip(&arrays).find(|(number, _)| is_steady && differs(&uneven(*number), rerun, &usual))?;
    let arrays::Array { name, path, line } = array;
    Some(format!("the array {name}, on line {line} of {path}, is read where it has not been given a value"))
}

/// What is amiss in `program`, whose own source is `files`, on the first few of `reruns`. If it
/// `has_failed`, it did on the very first.
pub fn examine<'r>(
    builder: &Builder<'_>,
    program: &Program,
    files: &Files,
    reruns: impl Iterator<Item = &'r Rerun>,
    has_failed: bool,
    usual: &Limits,
) -> Vec<String> {
    let reruns: Vec<&Rerun> = reruns.take(MOST_RUNS).collect();
    let built = (!reruns.is_empty()).then(|| builder.instrument(program)).flatten();
    let Some(((command, warnings), sandbox)) = built.zip(program.sandbox(builder.workspace).ok()) else {
        return Vec::new();
    };
    let limits = Limits {
        memory: 2 * usual.memory + (256 << 20),
        cpu: usual.cpu / 2,
        output: usual.output.min(1 << 20),
        ..*usual
    };
    let (mut notes, mut depends_on_luck) = (unset(&warnings, files), false);
    let (is_compiler_sure, mut filled) = (!notes.is_empty(), Vec::new());
    let large = if is_compiler_sure { None } else { refilled(program, &command) };
    for &rerun in &reruns {
        let Some((printed, outcome)) = run(&sandbox, &command, rerun, &limits) else { break };
        let found = overrun(&outcome.stderr, files);
        // Here every variable that is not set holds the same odd value, so an output that differs depends on one.
        let prints_alike =
            |command: &Command| run(&sandbox, command, rerun, &limits).is_none_or(|(again, _)| again == printed);
        let differs = || [&program.command].into_iter().chain(&large).any(|other| !prints_alike(other));
        depends_on_luck |=
            found.is_some() || !depends_on_luck && notes.is_empty() && differs() && prints_alike(&command);
        filled.push((rerun, printed));
        notes.extend(found.filter(|found| !notes.contains(found)));
        if !ended_by_itself(&outcome) {
            break;
        }
    }
    // What happens to lie in a variable may do the same harm as the odd value does, and 0 then shows it.
    if let Some(zeroed) =
        (has_failed && !depends_on_luck && notes.is_empty()).then(|| builder.zeroed(program)).flatten()
    {
        depends_on_luck = filled.iter().any(|(rerun, odd)| {
            let printed = || run(&sandbox, &zeroed, rerun, &limits).map(|(printed, _)| printed);
            printed().is_some_and(|once| once != *odd && Some(once) == printed())
        });
    }
    if depends_on_luck && !is_compiler_sure {
        let found = builder.analyse(program).map(|warnings| unset(&warnings, files)).find(|found| !found.is_empty());
        notes.splice(0..0, found.into_iter().flatten().map(|note| note.replace("is used", "may be used")));
    }
    if notes.is_empty() {
        let printed = |command: &Command, rerun: &Rerun| {
            let ran = run(&sandbox, command, rerun, &limits);
            ran.filter(|(_, outcome)| ended_by_itself(outcome)).map(|ran| ran.0)
        };
        notes.extend(unset_array(builder, (program, files), &reruns, printed));
    }
    if has_failed && depends_on_luck && notes.is_empty() {
        notes.push("its output seems to depend on memory that was never given a value".into());
    }
    notes.truncate(MOST_NOTES);
    notes
}
