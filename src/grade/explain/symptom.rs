//! Says what went wrong, and on which line, in a beginner's words.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::check::exact::Attempt;
use crate::grade::judge::crash;
use crate::grade::model::results::Verdict;
use crate::grade::model::visible;
use crate::grade::regex;

/// What runtimes say, and what it means. The first that fits is taken.
const MEANINGS: [(&str, &str); 14] = [
    (
        r"TypeError: (?:.*'(?:int|float)' and 'str'|.*'str' and '(?:int|float)'|can only concatenate str|not all arguments converted|'str' object cannot be interpreted|can't multiply sequence|.*not str$)|Unknown format code '.' for object of type 'str'",
        "text is used as a number. input() gives text, and int(...) or float(...) makes a number of it",
    ),
    (
        r"invalid literal|could not convert string|InputMismatch|NumberFormat|ParseIntError|no parse",
        "it reads something as a number that is not one, or is more than one",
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
    let meaning = PATTERNS
        .iter()
        .position(|pattern| pattern.is_match(cause))
        .map_or("it stops with an error", |at| MEANINGS[at].1);
    let place = place(stderr)
        .map_or("Somewhere".to_owned(), |(file, line)| format!("On line {line} of {}", visible::line(file, 80)));
    Some(format!(" {place}, {meaning}{}", if meaning.ends_with('?') { "" } else { "." }))
}

/// The same for any failure. A wrong answer is spelt out only with `tells_difference`.
pub fn of_attempt(attempt: &Attempt, tells_difference: bool) -> String {
    match attempt.verdict {
        Verdict::WrongAnswer if tells_difference => format!(" The output is wrong: {}.", attempt.message),
        Verdict::WrongAnswer => String::new(),
        _ => of_crash(&attempt.outcome.stderr).unwrap_or_else(|| {
            let stop = if attempt.message.ends_with('?') { "" } else { "." };
            format!(" What happens: {}{stop}", attempt.message)
        }),
    }
}

/// The line of a compiler's log that says most. The linker's own line comes before the driver's "error".
pub fn first_build_error(log: &str) -> &str {
    static LINKER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:undefined reference to|multiple definition of|undefined symbol:) [^;\n]*"));
    let is_error = |line: &&str| {
        line.to_lowercase().contains("error")
            && !line.starts_with("collect2")
            && !line.contains("linker command failed")
    };
    let first = LINKER.find(log).map(|found| found.as_str()).or(log.lines().find(is_error));
    first.or(log.lines().find(|line| !line.trim().is_empty())).unwrap_or("the build failed").trim()
}
