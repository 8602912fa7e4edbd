//! Reads which lines of a harness a compiler has refused.

use crate::grade::syntax::Files;

/// An error at one line of a file.
pub struct CompilerFault {
    pub line: usize,
    pub message: String,
    /// Where Java has looked for a symbol that it cannot find, as in `class Sums`.
    pub location: String,
}

/// The faults that a compiler's `log` finds in the file at `path`. There are none if it also finds fault with one of
/// the student's own `files`, since that may be their cause.
pub fn compiler_faults(log: &str, path: &str, files: &Files) -> Vec<CompilerFault> {
    let lines: Vec<&str> = log.lines().collect();
    if lines.iter().any(|line| !is_about(line, path) && is_students_error(line, files)) {
        return Vec::new();
    }
    (0..lines.len()).filter(|&at| is_about(lines[at], path)).filter_map(|at| fault_at(&lines, at)).collect()
}

/// Whether a line of a log starts with the name of the file at `path`, in whatever folder.
fn is_about(line: &str, path: &str) -> bool {
    line.split(':').next().is_some_and(|named| named.rsplit('/').next() == path.rsplit('/').next())
}

/// Java's files are renamed for their classes, so any of those counts.
fn is_students_error(line: &str, files: &Files) -> bool {
    line.contains("error") && (line.contains(".java:") || files.source.keys().any(|path| is_about(line, path)))
}

/// The line of the log may be only a note, as on a macro or a template. Its error is then the next, or else the last.
fn fault_at(lines: &[&str], at: usize) -> Option<CompilerFault> {
    /// Java names a symbol that it cannot find within this many lines of the error.
    const SYMBOL_LINES: usize = 4;
    let (before, after) = lines.split_at(at);
    let line = lines[at].split(':').nth(1)?.parse().ok()?;
    let (_, error) = after.iter().chain(before.iter().rev()).find_map(|line| line.split_once("error: "))?;
    let symbol = after.iter().take(SYMBOL_LINES).find_map(|line| line.trim().strip_prefix("symbol:"));
    let message = match symbol {
        Some(symbol) if error.contains("symbol") => format!("{error}: {}", symbol.trim()),
        _ => error.to_owned(),
    };
    let location = after.iter().take(SYMBOL_LINES + 1).find_map(|line| line.trim().strip_prefix("location:"));
    Some(CompilerFault { line, message, location: location.unwrap_or_default().trim().to_owned() })
}
