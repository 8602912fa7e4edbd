//! Says what went wrong, and on which line, in a beginner's words.

use std::sync::LazyLock;

use regex::Regex;

use super::hints;
use super::judged_case::JudgedCase;
use crate::grade::judge::crash;
use crate::grade::model::results::Verdict;
use crate::grade::model::visible::{self, with_full_stop};
use crate::grade::regex;

/// What runtimes say, and what it means. The first that fits is taken.
const MEANINGS: [(&str, &str); 15] = [
    (
        r"TypeError: (?:.*'(?:int|float)' and 'str'|.*'str' and '(?:int|float)'|can only concatenate str|not all arguments converted|'str' object cannot be interpreted|can't multiply sequence|.*not str$)|Unknown format code '.' for object of type 'str'",
        "text is used as a number. input() gives text, and int(...) or float(...) makes a number of it",
    ),
    (
        r"Value out of range|InputMismatchException: For input",
        "it reads a number that is too large for the type that it reads",
    ),
    (
        r"invalid literal|could not convert string|InputMismatch|NumberFormat|ParseIntError|no parse",
        "it reads a number, and what was typed does not fit. Is it a decimal where a whole number is read, a word, or two numbers?",
    ),
    (r"values to unpack", "a line does not hold as many values as it is split into"),
    (r"EOFError|NoSuchElement|end of file", "it asks for more input than there is, or reads after closing its input"),
    (
        r"IndexError|IndexOutOfBounds|index out of bounds|out_of_range|index is out of range",
        "it uses a position outside a list or a string. Positions count from 0 to one less than the length",
    ),
    (r"ZeroDivision|/ by zero|divide by zero|division by zero", "it divides by zero"),
    (
        r"NameError|ReferenceError|UnboundLocal",
        "it uses a name that has no value there. Is it misspelt, or set only later?",
    ),
    (r"NullPointer|NoneType|of (?:undefined|null)", "it uses something that was never given a value"),
    (r"RecursionError|StackOverflow|call stack size", "a function calls itself without end"),
    (r"KeyError", "it looks up a key that is not there"),
    (r"AttributeError|is not a function", "it asks a value for something that it does not have. Is the name misspelt?"),
    (r"NegativeArraySize", "it makes an array whose size is below zero"),
    (r"FileNotFound|NoSuchFile|ENOENT", "it opens a file that is not there"),
    (r"TypeError", "it mixes values of kinds that do not go together"),
];

/// The file and the line of the student's own code at which a runtime gave up.
fn place(stderr: &str) -> Option<(&str, &str)> {
    static PYTHON: LazyLock<Regex> = LazyLock::new(|| regex(r#"File "([^/"<][^"]*)", line ([0-9]+)"#));
    static OTHERS: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\tat [\w$.<>]+\((\w+\.java):([0-9]+)\)|(?m)(?:^|[ (]|file://)(?:\./)?([\w-]+\.(?:[cm]?js|rs|hs|rkt)):([0-9]+)",
        )
    });
    // Python lists the innermost call last, and the others first.
    let found = PYTHON.captures_iter(stderr).last().or_else(|| OTHERS.captures(stderr))?;
    let mut parts = found.iter().skip(1).flatten().map(|part| part.as_str());
    parts.next().zip(parts.next())
}

/// A sentence, with a space before it, on why a program crashed.
pub fn of_crash(stderr: &str) -> Option<String> {
    static PATTERNS: LazyLock<[Regex; MEANINGS.len()]> = LazyLock::new(|| MEANINGS.map(|(pattern, _)| regex(pattern)));
    let cause = crash::cause(stderr)?;
    let meaning = match PATTERNS.iter().position(|pattern| pattern.is_match(cause)) {
        Some(at) => MEANINGS[at].1,
        None => "it stops with an error",
    };
    let place = match place(stderr) {
        Some((file, line)) => format!("On line {line} of {}", visible::line(file, 80)),
        None => "Somewhere".to_owned(),
    };
    Some(format!(" {place}, {}", with_full_stop(meaning)))
}

/// A sentence, with a space before it, on any failure of a case.
pub fn of_failed_run(judged: &JudgedCase) -> String {
    let message = judged.outcome.message();
    if judged.verdict() == Verdict::WrongAnswer {
        return format!(" The output is wrong: {message}.");
    }
    let sentence = if message.starts_with("the ") { capitalised(message) } else { format!("It {message}") };
    of_crash(&judged.output().stderr).unwrap_or_else(|| format!(" {}", with_full_stop(&sentence)))
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// The first sentence for a student: the symptom of `mistake` on this `input`, or else just that it fails.
pub fn of_mistake(input: Option<&str>, mistake: Option<&str>) -> String {
    match (input, mistake.map(hints::hint)) {
        (Some(input), Some(hint)) => format!("On {input}, {hint}"),
        (Some(input), None) => format!("It fails on {input}."),
        (None, Some(hint)) => capitalised(hint),
        (None, None) => "It breaks a rule of the assignment.".to_owned(),
    }
}

/// Whether a line of a compiler's log reports an error, and does not only say that the linker has failed.
fn is_compilers_error(line: &str) -> bool {
    line.to_lowercase().contains("error") && !line.starts_with("collect2") && !line.contains("linker command failed")
}

/// The line of a compiler's log that says most. The linker's own message goes before any other.
pub fn first_build_error(log: &str) -> &str {
    static LINKER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:undefined reference to|multiple definition of|undefined symbol:) [^;\n]*"));
    let of_linker = LINKER.find(log).map(|found| found.as_str());
    let of_compiler = log.lines().find(|line| is_compilers_error(line));
    let first_line = log.lines().find(|line| !line.trim().is_empty());
    of_linker.or(of_compiler).or(first_line).unwrap_or("the build failed").trim()
}
