//! Says in plain words how a run ended, if it did not end well.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::model::confinement::{Limits, MAX_FILES, MAX_PROCESSES, MAX_THREADS};
use crate::grade::model::results::Verdict;
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::model::visible;
use crate::grade::regex;

/// The line of stderr that says why a runtime gave up: an exception, a panic or an `error` call.
pub fn cause(stderr: &str) -> Option<&str> {
    static CAUSE: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"(?m)^Exception in thread \S+ (.*)|panicked at .*\n(.*)|^\s*what\(\):\s*(.*)|^(.*)\n(?:.*\n){0,4}?\s*context\.\.\.:",
            r"|^\.program: (.*)|^([\w.]*(?:Error|Exception|Interrupt|Iteration)\b.*)|(Assertion .* failed.*)",
        ))
    });
    let found = CAUSE.captures_iter(stderr).last()?;
    found.iter().skip(1).flatten().next().map(|line| line.as_str().trim())
}

/// Whether the program was still asking for input when there was none left.
pub fn met_end_of_input(outcome: &RunOutput) -> bool {
    static END: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"EOFError|NoSuchElementException|(?i)end[- ]of[- ]file|#<eof>|UnexpectedEof|USE_AFTER_CLOSE")
    });
    END.is_match(&outcome.stderr)
}

/// Whether it crashed because Java gives no console to a program whose input is piped in.
pub fn has_no_console(outcome: &RunOutput) -> bool {
    cause(&outcome.stderr)
        .is_some_and(|cause| cause.contains("NullPointerException") && cause.contains("java.io.Console"))
}

/// Whether it crashed in making sense of what was typed, so that another reply might have done.
pub fn choked_on_input(outcome: &RunOutput) -> bool {
    static CHOKE: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"invalid literal|could not convert|InputMismatch|NumberFormat|StringIndexOutOfBounds|string index out of range|values to unpack|KeyError|Parse\w+Error|no parse|\bsto[ild]\b",
        )
    });
    CHOKE.is_match(&outcome.stderr) || met_end_of_input(outcome)
}

fn signal_name(signal: i32) -> String {
    match signal {
        4 | 5 => "an illegal instruction".to_owned(),
        6 => "an abort".to_owned(),
        7 | 11 => "a segmentation fault: it used memory that is not its own, often by an index out of range".to_owned(),
        8 => "an arithmetic fault, such as a division by zero".to_owned(),
        _ => format!("signal {signal}"),
    }
}

/// The verdict and the message for any ending but exit code 0.
pub fn failure(outcome: &RunOutput, limits: &Limits) -> Option<(Verdict, String)> {
    static NO_MEMORY: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"OutOfMemoryError: (?:Java heap|GC)|heap out of memory|(?m)^MemoryError|std::bad_alloc|memory allocation of \d+ bytes failed",
        )
    });
    let memory = || (Verdict::MemoryLimit, format!("used more than {} MiB of memory", limits.memory >> 20));
    let cause = cause(&outcome.stderr).map(|cause| visible::line(cause, 200));
    Some(match outcome.ending {
        Ending::Exit(0) => return None,
        Ending::Cpu => (
            Verdict::TimeLimit,
            format!("used more than {} s of CPU time; is there a loop that never ends?", limits.cpu.as_secs_f64()),
        ),
        Ending::Asleep => {
            (Verdict::TimeLimit, format!("slept or waited for more than {} s", limits.asleep.as_secs_f64()))
        }
        Ending::Memory => memory(),
        Ending::Output => (
            Verdict::OutputLimit,
            format!("printed more than {} KiB; is there a loop that never ends?", limits.output >> 10),
        ),
        Ending::Disk => (
            Verdict::OutputLimit,
            format!("wrote more than {} MiB of files, or more than {MAX_FILES} files", limits.disk >> 20),
        ),
        Ending::Processes => {
            (Verdict::RuntimeError, format!("started more than {MAX_PROCESSES} processes or {MAX_THREADS} threads"))
        }
        _ if NO_MEMORY.is_match(&outcome.stderr) => memory(),
        Ending::Signal(signal) => {
            (Verdict::RuntimeError, format!("crashed with {}", cause.unwrap_or_else(|| signal_name(signal))))
        }
        Ending::Exit(code) => {
            let hint = if met_end_of_input(outcome) { "; it asked for more input than there is" } else { "" };
            (
                Verdict::RuntimeError,
                cause.map_or(format!("ended with exit code {code}, not 0"), |cause| {
                    format!("crashed with {cause}{hint}")
                }),
            )
        }
    })
}
