//! Runs steps, which are calls or tests, in a harness of ours that loads the student's code.
//!
//! The harness reads a secret word and the steps to take. It reports on stdout, in lines that start with that word,
//! so nothing that a program merely prints is taken for a report. One process takes many steps. If it dies, the next
//! one starts at the step that was under way, which so has the limits to itself before it is blamed.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use super::CheckContext;
use crate::grade::build::Program;
use crate::grade::build::language::{self, Language};
use crate::grade::intake::Files;
use crate::grade::judge::crash;
use crate::grade::model::confinement::Limits;
use crate::grade::model::decode;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::syntax::Syntax;

/// The module that Python's harnesses share.
pub const PYTHON_LOADER: (&str, &str) = ("answerkey_loader.py", include_str!("answerkey_loader.py"));

#[derive(Clone, Debug, Default)]
pub struct Step {
    /// What the harness reported, by its kind.
    pub reports: BTreeMap<String, String>,
    /// What the student's code printed, once it was loaded.
    pub printed: String,
    /// How it failed to come to its end.
    pub failure: Option<(Verdict, String)>,
    pub stderr: String,
}

impl Step {
    pub fn failed(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { failure: Some((verdict, message.into())), ..Self::default() }
    }

    pub fn report(&self, kind: &str) -> Option<&str> {
        self.reports.get(kind).map(String::as_str)
    }
}

/// The steps that were begun, in order; `None` if the harness never started.
fn read(stdout: &str, secret: &str) -> Option<Vec<Step>> {
    let mut steps: Vec<Step> = Vec::new();
    let mark = format!("\n{secret} ");
    let mut reports = stdout.split(&mark).skip(1).map(|piece| piece.split_once('\n').unwrap_or((piece, "")));
    reports.next().filter(|(report, _)| report.starts_with("ready"))?;
    for (report, printed) in reports {
        let (kind, text) = report.split_once(' ').unwrap_or((report, ""));
        steps.extend((kind == "begin").then(Step::default));
        if let Some(step) = steps.last_mut() {
            step.reports.insert(kind.to_owned(), text.to_owned());
            step.printed += if kind == "loaded" { printed } else { "" };
        }
    }
    Some(steps)
}

/// What the harness reads to take the steps that these lines stand for.
pub fn orders(secret: &str, lines: &[String]) -> String {
    format!("{secret}\n{}\n", lines.join("\n"))
}

/// Takes one step for each of `lines`, and at most `batch` of them in one process.
pub fn run(
    context: &mut CheckContext<'_>,
    program: &Program,
    lines: &[String],
    batch: usize,
    limits: &Limits,
) -> Result<Vec<Step>, Problem> {
    let (sandbox, mut done) = (program.sandbox(context.builder.workspace)?, Vec::<Step>::new());
    context.note(program.notes.clone());
    context.has_run = true;
    while done.len() < lines.len() {
        let secret = format!("{:016x}", RandomState::new().hash_one(done.len()));
        let wanted = &lines[done.len()..lines.len().min(done.len().saturating_add(batch))];
        let outcome = sandbox.run(&program.command, orders(&secret, wanted).as_bytes(), limits)?;
        let failure = crash::failure(&outcome, limits);
        let Some(steps) = read(&decode(&outcome.stdout), &secret) else {
            let cause = failure.map_or("ended at once".to_owned(), |(_, cause)| cause);
            return Err(Problem::Review(format!("its code could not be loaded: it {cause}")));
        };
        for said in steps.iter().filter(|step| step.report("raised").is_some()).flat_map(|step| step.reports.values()) {
            program.language.and_then(|language| language.missing_library(said)).map_or(Ok(()), Err)?;
        }
        let finished = steps.iter().take(wanted.len()).take_while(|step| step.report("end").is_some()).count();
        done.extend(steps[..finished].iter().cloned());
        if finished == 0 {
            let failure = failure.unwrap_or((Verdict::RuntimeError, "ended the whole program".to_owned()));
            let step =
                Step { failure: Some(failure), stderr: outcome.stderr, ..steps.first().cloned().unwrap_or_default() };
            // What cannot even be loaded for one step cannot be for any other.
            let count = if step.report("loaded").is_some() { 1 } else { lines.len() - done.len() };
            done.extend(vec![step; count]);
        }
    }
    Ok(done)
}

/// The student's files, their language, and the file that holds the functions or classes that `uses` names.
pub fn subject(
    context: &CheckContext<'_>,
    needs: &str,
    uses: &dyn Fn(&str) -> bool,
) -> Result<(Files, &'static Language, String), Problem> {
    let files = context.builder.build_options.students_files(context.files(needs)?).into_owned();
    let defines_any = |path: &&String| {
        let syntax = language::of(path).and_then(|language| Syntax::parse(language, &files.source[*path]));
        syntax.is_some_and(|own| {
            own.functions().iter().any(|function| uses(function.name))
                || own.classes().iter().any(|(name, _)| uses(name))
        })
    };
    let defining: Vec<&String> =
        files.source.keys().filter(|_| files.source.len() > 1 && files.entry.is_none()).filter(defines_any).collect();
    let are_compiled =
        defining.iter().all(|path| language::of(path).is_some_and(|own| ["java", "c", "cpp"].contains(&own.name)));
    let chosen = language::choose(&files, context.stems).map(|(_, entry)| entry.to_owned());
    let entry = match (&defining[..], chosen) {
        (_, Ok(chosen)) if defining.is_empty() || defining.contains(&&chosen) => chosen,
        ([only], _) => (*only).clone(),
        ([first, ..], _) if are_compiled => (*first).clone(),
        (_, chosen) => chosen?,
    };
    let language =
        language::of(&entry).ok_or_else(|| Problem::Review(format!("{entry} is in no language that is supported")))?;
    Ok((context.builder.build_options.with_support(files, &entry), language, entry))
}

/// The lines of the file called `name` at which a compiler's `log` finds fault, each with the compiler's words.
/// There are none if it also finds fault with one of the student's own `files`.
pub fn faulty_lines(log: &str, name: &str, files: &Files) -> Vec<(usize, String)> {
    let lines: Vec<&str> = log.lines().collect();
    let is_in = |line: &str, path: &str| {
        line.split(':').next().is_some_and(|own| own.rsplit('/').next() == path.rsplit('/').next())
    };
    let is_own_error = |line: &&str| {
        line.contains("error")
            && !is_in(line, name)
            && (line.contains(".java:") || files.source.keys().any(|path| is_in(line, path)))
    };
    let found = lines.iter().enumerate().filter(|(_, line)| is_in(line, name)).filter_map(|(at, line)| {
        let error = lines[at..].iter().chain(lines[..at].iter().rev()).find_map(|line| line.split_once("error: "))?.1;
        let symbol = lines[at..].iter().take(4).find_map(|line| line.trim().strip_prefix("symbol:"));
        let symbol =
            symbol.filter(|_| error.contains("symbol")).map_or(String::new(), |symbol| format!(": {}", symbol.trim()));
        Some((line.split(':').nth(1)?.parse().ok()?, format!("{error}{symbol}")))
    });
    if lines.iter().any(is_own_error) { Vec::new() } else { found.collect() }
}
