//! Says in plain words how a run ended, if it did not end well.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::model::confinement::{Limits, MAX_FILES, MAX_PROCESSES, MAX_THREADS};
use crate::grade::model::outcome::Fault;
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
pub fn met_end_of_input(run: &RunOutput) -> bool {
    static END: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"EOFError|NoSuchElementException|(?i)end[- ]of[- ]file|#<eof>|UnexpectedEof|USE_AFTER_CLOSE")
    });
    END.is_match(&run.stderr)
}

/// Whether it crashed because Java gives no console to a program whose input is piped in.
pub fn has_no_console(run: &RunOutput) -> bool {
    cause(&run.stderr).is_some_and(|cause| cause.contains("NullPointerException") && cause.contains("java.io.Console"))
}

/// Whether it crashed in making sense of what was typed, so that another reply might have done.
pub fn choked_on_input(run: &RunOutput) -> bool {
    static CHOKE: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"invalid literal|could not convert|InputMismatch|NumberFormat|StringIndexOutOfBounds|string index out of range|values to unpack|KeyError|Parse\w+Error|no parse|\bsto[ild]\b",
        )
    });
    CHOKE.is_match(&run.stderr) || met_end_of_input(run)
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

/// Whether a runtime gave up because it could get no more memory.
fn ran_out_of_memory(stderr: &str) -> bool {
    static NO_MEMORY: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"OutOfMemoryError: (?:Java heap|GC)|heap out of memory|(?m)^MemoryError|std::bad_alloc|memory allocation of \d+ bytes failed",
        )
    });
    NO_MEMORY.is_match(stderr)
}

fn memory_fault(limits: &Limits) -> Fault {
    Fault::new(Verdict::MemoryLimit, format!("used more than {} MiB of memory", limits.memory >> 20))
}

/// What is wrong with any ending but exit code 0. The message follows the word "it".
pub fn failure(run: &RunOutput, limits: &Limits) -> Option<Fault> {
    const ENDLESS: &str = "is there a loop that never ends?";
    let cause = cause(&run.stderr).map(|cause| visible::line(cause, 200));
    let fault = match run.ending {
        Ending::Exit(0) => return None,
        Ending::Cpu => {
            let seconds = limits.cpu.as_secs_f64();
            Fault::new(Verdict::TimeLimit, format!("used more than {seconds} s of CPU time; {ENDLESS}"))
        }
        Ending::Asleep => {
            let seconds = limits.asleep.as_secs_f64();
            Fault::new(Verdict::TimeLimit, format!("slept or waited for more than {seconds} s"))
        }
        Ending::Memory => memory_fault(limits),
        Ending::Output => {
            Fault::new(Verdict::OutputLimit, format!("printed more than {} KiB; {ENDLESS}", limits.output >> 10))
        }
        Ending::Disk => Fault::new(
            Verdict::OutputLimit,
            format!("wrote more than {} MiB of files, or more than {MAX_FILES} files", limits.disk >> 20),
        ),
        Ending::Processes => Fault::new(
            Verdict::RuntimeError,
            format!("started more than {MAX_PROCESSES} processes or {MAX_THREADS} threads"),
        ),
        _ if ran_out_of_memory(&run.stderr) => memory_fault(limits),
        Ending::Signal(signal) => {
            let cause = cause.unwrap_or_else(|| signal_name(signal));
            Fault::new(Verdict::RuntimeError, format!("crashed with {cause}"))
        }
        Ending::Exit(code) => {
            let message = match cause {
                None => format!("ended with exit code {code}, not 0"),
                Some(cause) if met_end_of_input(run) => {
                    format!("crashed with {cause}; it asked for more input than there is")
                }
                Some(cause) => format!("crashed with {cause}"),
            };
            Fault::new(Verdict::RuntimeError, message)
        }
    };
    Some(fault)
}
