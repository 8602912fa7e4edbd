//! A teacher's decisions and a late penalty, in words.

use super::summary::{line, number};
use crate::grade::marks::lateness;
use crate::grade::model::results::{AppliedDecision, Choice, Graded, Points};
use crate::text::plural;

const STALE: &str = " (The submission or its full mark has changed since; check this mark.)";

fn out_of(points: Points) -> String {
    format!("{} / {}", number(points.score), number(points.max_score))
}

/// One decision on `graded`, without a word on whether it is stale.
pub fn sentence(graded: &Graded, own: &AppliedDecision) -> String {
    let score = number(own.counts.map_or(0.0, |points| points.score));
    line(&match (&own.decision.choice, own.counts) {
        (Choice::Total { note, .. }, _) => {
            let grader = graded.grader_result();
            let instead = format!(", in place of {}", grader.score.map_or(grader.status.to_string(), number));
            let note = if note.is_empty() { ".".to_owned() } else { format!(": {note}") };
            format!("Marked {score} by the teacher{}{note}", if graded.is_absent() { "" } else { &instead })
        }
        (Choice::Rule { id, .. } | Choice::Rubric { id, .. }, Some(points)) => {
            format!("The teacher gives {} for {id}.", out_of(points))
        }
        (Choice::Rule { id, points } | Choice::Rubric { id, points }, None) => {
            format!("The teacher's {} for {id} does not count, as there is no {id} now.", number(*points))
        }
        (Choice::Bonus { .. }, _) => format!("The teacher adds a bonus of {score}."),
        (Choice::Note { text }, _) => format!("From the teacher: {text}"),
        (Choice::Comment { file, line, text, .. }, _) => format!("On line {line} of {file}: {text}"),
        (Choice::DaysLate { days: 0 }, _) => "The teacher takes it as on time.".to_owned(),
        (Choice::DaysLate { days }, _) => format!("The teacher takes it as {} late.", plural(days, "day")),
        (Choice::Extension { days }, _) => format!("The teacher allows {} more.", plural(days, "day")),
        (Choice::File { path }, _) => format!("The teacher chose {path} as the program."),
        (Choice::Absent { .. }, _) if graded.is_absent() => "Nothing was handed in.".to_owned(),
        (Choice::Absent { .. }, _) => "At first, nothing was handed in.".to_owned(),
    })
}

/// What lateness cost, beside the mark that was earned.
pub fn penalty(graded: &Graded) -> Option<String> {
    lateness::describe_penalty(graded).map(|text| line(&text))
}

/// The decisions that `is_wanted` accepts, and then any penalty.
pub(super) fn sentences(graded: &Graded, is_wanted: impl Fn(&AppliedDecision) -> bool) -> Vec<String> {
    let told = |own: &AppliedDecision| sentence(graded, own) + if own.stale { STALE } else { "" };
    graded.decisions().iter().filter(|own| is_wanted(own)).map(told).chain(penalty(graded)).collect()
}

/// Whether it bears on the mark itself, or must be checked, and so belongs in a class's table.
pub(super) fn is_weighty(own: &AppliedDecision) -> bool {
    own.stale || !matches!(own.decision.choice, Choice::Comment { .. } | Choice::File { .. } | Choice::Rubric { .. })
}

/// Each rule's points as they count, and then each item of the rubric.
pub(super) fn points_by_rule(graded: &Graded) -> Vec<(String, String)> {
    let rules = graded.about.rules.iter().map(|rule| {
        let score = graded.teacher_points(&format!("rule:{}", rule.rule)).unwrap_or(rule.score);
        (line(&rule.rule), out_of(Points { score, max_score: rule.max_score }))
    });
    let items = graded.decisions().into_iter().filter_map(|own| match own.decision.choice {
        Choice::Rubric { id, .. } if !graded.about.rules.is_empty() => Some((line(&id), out_of(own.counts?))),
        _ => None,
    });
    rules.chain(items).collect()
}
