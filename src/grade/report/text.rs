//! For a terminal. No line starts with a student's own text.

use std::io::Write;

use anyhow::Result;

use super::{decided, is_class, panel, summary};
use crate::grade::model::results::{CaseResult, Graded, Results, Status};
use crate::grade::model::visible;

/// How many failing cases are listed with their messages.
const MOST_LISTED: usize = 8;

fn painted(text: &str, graded: &Graded, colour: bool) -> String {
    let code = match (graded.status, graded.has_full_marks()) {
        (Status::Graded, true) => 32,
        (Status::Graded, false) => 31,
        _ => 33,
    };
    if colour { format!("\x1b[1;{code}m{text}\x1b[0m") } else { text.to_owned() }
}

/// Failures in a row with the same verdict and message are told once.
fn failures(graded: &Graded) -> String {
    let all: Vec<&CaseResult> = graded.failures().collect();
    let groups = all.chunk_by(|a, b| (a.verdict, &a.message) == (b.verdict, &b.message)).enumerate();
    // A source rule is worth nothing itself, yet may cost all the points.
    let (listed, rest): (Vec<_>, Vec<_>) =
        groups.partition(|(at, group)| *at < MOST_LISTED || group[0].max_score == 0.0);
    let label = |group: &[&CaseResult]| {
        summary::line(&group[0].name)
            + &if group.len() > 1 { format!(" and {} more", group.len() - 1) } else { String::new() }
    };
    let width = listed.iter().map(|(_, group)| label(group).chars().count()).max().unwrap_or(0);
    let mut text: String = listed
        .iter()
        .map(|(_, group)| {
            format!("  {:<13} {:<width$}  {}\n", group[0].verdict, label(group), summary::line(&group[0].message))
        })
        .collect();
    let rest: Vec<String> =
        rest.iter().flat_map(|(_, group)| group.iter()).map(|case| summary::line(&case.name)).collect();
    if !rest.is_empty() {
        text += &format!("  and also: {}\n", visible::line(&rest.join(", "), 300));
    }
    text
}

/// All that is said of one submission, but for its heading.
pub fn body(graded: &Graded) -> String {
    let lost =
        decided::points_by_rule(graded).into_iter().map(|(rule, points)| format!("  rule {rule:<12} {points}\n"));
    let parts = [
        summary::remarks(graded).into_iter().map(|remark| remark + "\n").collect(),
        if graded.status == Status::GraderError { String::new() } else { failures(graded) },
        lost.filter(|_| graded.status == Status::Graded && !graded.is_perfect()).collect(),
        panel::diagnosis(graded).unwrap_or_default(),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).map(|part| format!("\n{part}")).collect()
}

fn class(results: &Results, colour: bool, out: &mut dyn Write) -> Result<()> {
    let width = results.submissions.iter().map(|graded| graded.name.chars().count()).max().unwrap_or(0).clamp(4, 32);
    let misfit = summary::misfit(results);
    misfit.iter().try_for_each(|line| writeln!(out, "{line}\n"))?;
    writeln!(out, "{:<12} {:>7}  {:<width$}  note", "status", "score", "name")?;
    for graded in &results.submissions {
        let score = painted(&format!("{:>7}", graded.score.map_or("-".to_owned(), summary::number)), graded, colour);
        let row = format!(
            "{:<12} {score}  {:<width$}  {}",
            graded.status,
            summary::line(&graded.name),
            visible::line(&summary::gist(graded), 240)
        );
        writeln!(out, "{}", row.trim_end())?;
    }
    writeln!(out)?;
    summary::totals(results).iter().skip(usize::from(misfit.is_some())).try_for_each(|line| writeln!(out, "{line}"))?;
    let common: Vec<String> = summary::by_mistake(results)
        .iter()
        .take(5)
        .map(|(id, students)| format!("{} ({})", summary::line(id), students.len()))
        .collect();
    Ok(common.first().map_or(Ok(()), |_| writeln!(out, "Commonest mistakes: {}.", common.join(", ")))?)
}

pub fn write(results: &Results, colour: bool, out: &mut dyn Write) -> Result<()> {
    match &results.submissions[..] {
        [graded] if !is_class(results) => {
            let passed = if graded.status == Status::GraderError || graded.cases.is_empty() {
                String::new()
            } else {
                format!(", {}", summary::passed(graded))
            };
            let mark = painted(&summary::mark(graded), graded, colour);
            write!(
                out,
                "Graded {} on {}: {mark}{passed}\n{}",
                summary::line(&graded.name),
                summary::line(&results.assignment),
                body(graded)
            )?;
        }
        _ => class(results, colour, out)?,
    }
    Ok(summary::warnings(results).iter().try_for_each(|warning| writeln!(out, "Warning: {warning}."))?)
}
