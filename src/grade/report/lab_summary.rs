//! The sentences about a lab's exercises that several formats share.

use super::formatting::{fraction, number, safe_line};
use crate::grade::model::results::{Graded, Results};

/// `40 / 50`, or why an `exercise` of `lab` has no such mark.
pub fn mark(lab: &Graded, exercise: &Graded) -> String {
    match lab.points_of_exercise(exercise) {
        Some(0.0) if exercise.about.not_handed_in => format!("{}, not handed in", fraction(0.0, exercise.max_score)),
        Some(points) => fraction(points, exercise.max_score),
        None => "no mark yet".to_owned(),
    }
}

/// `tip (tip.py): 40 / 50`.
pub fn heading(lab: &Graded, exercise: &Graded) -> String {
    let file = exercise.about.file.as_ref().map(|file| format!(" ({file})")).unwrap_or_default();
    safe_line(&format!("{}{file}: {}", exercise.name, mark(lab, exercise)))
}

/// The mark of each exercise in one sentence, if `graded` is the result of a lab.
pub fn marks(graded: &Graded) -> Option<String> {
    let exercises = graded.about.exercises.iter();
    let marks: Vec<String> =
        exercises.map(|exercise| format!("{} {}", exercise.name, mark(graded, exercise))).collect();
    graded.is_lab().then(|| safe_line(&format!("By exercise: {}.", marks.join("; "))))
}

/// A sentence on how the class did on each exercise.
pub fn class_totals(results: &Results) -> Vec<String> {
    let mut sentences = Vec::new();
    for (position, exercise) in results.run.exercises.iter().enumerate() {
        let mut scores = Vec::new();
        let mut missing = 0;
        let mut unmarked = 0;
        for graded in &results.submissions {
            let Some(result) = graded.about.exercises.get(position) else { continue };
            missing += usize::from(result.about.not_handed_in);
            match graded.points_of_exercise(result) {
                Some(points) => scores.push(points),
                None => unmarked += 1,
            }
        }
        let points = exercise.settings.points;
        let mut parts = Vec::new();
        if !scores.is_empty() {
            parts.push(format!(
                "mean {} of {}",
                number(scores.iter().sum::<f64>() / scores.len() as f64),
                number(points)
            ));
        }
        parts.push(format!("{} with full marks", scores.iter().filter(|&&score| score >= points).count()));
        for (count, what) in [(missing, "not handed in"), (unmarked, "without a score")] {
            if count > 0 {
                parts.push(format!("{count} {what}"));
            }
        }
        sentences.push(safe_line(&format!("Exercise {}: {}.", exercise.name, parts.join(", "))));
    }
    sentences
}
