//! Makes the calls in many edited versions of a Python file, with one start of Python.

use super::drivers;
use crate::grade::build::language::LanguageId;
use crate::grade::check::context::CheckContext;
use crate::grade::check::harness::{Step, Subject, input_for, read_steps};
use crate::grade::model::confinement::Limits;
use crate::grade::model::decode;
use crate::grade::syntax::Files;

/// The calls that one version has finished.
pub struct VersionsSteps {
    pub finished: Vec<Step>,
    pub is_too_slow: bool,
}

/// Carries out `orders` in as many of `versions` as one run gets through. It stops before a version that changes any
/// file but the subject's entry.
pub fn make_calls(
    context: &CheckContext<'_>,
    subject: &Subject,
    versions: &[Files],
    orders: Vec<String>,
    limits: &Limits,
) -> Option<Vec<VersionsSteps>> {
    // Windows cannot fork.
    if subject.language.id != LanguageId::Python || cfg!(windows) {
        return None;
    }
    let changes_only_the_entry = |version: &&Files| {
        version.source.iter().all(|(path, text)| *path == subject.entry || subject.files.source.get(path) == Some(text))
    };
    let sources =
        versions.iter().take_while(changes_only_the_entry).map_while(|files| files.source.get(&subject.entry));
    let in_hexadecimal = |source: &String| source.bytes().map(|byte| format!("{byte:02x}")).collect::<String>();
    let first_order = sources.map(in_hexadecimal).collect::<Vec<_>>().join(" ");

    // Nothing here makes a mark, and a repair is run again by itself. So this word need not be secret.
    const REPORT_WORD: &str = "answerkey-report";
    let input = input_for(REPORT_WORD, &[vec![first_order], orders].concat());
    let program = drivers::build_for_versions(context, subject).ok()?;
    let output =
        program.sandbox(context.builder.workspace).ok()?.run(&program.command, input.as_bytes(), limits).ok()?;
    let steps = read_steps(&decode(&output.stdout), REPORT_WORD)?;
    let of_each = steps.split_inclusive(|step| step.report("version").is_some()).map_while(|steps| {
        let is_too_slow = !steps.last()?.report("version")?.is_empty();
        let finished = steps.iter().take_while(|step| step.report("end").is_some()).cloned().collect();
        Some(VersionsSteps { finished, is_too_slow })
    });
    Some(of_each.collect())
}
