//! The result of a lab. It holds a whole result for each exercise, and sums them up in the fields that every result
//! has.

use super::decisions::Choice;
use super::graded::{CaseResult, Graded};
use super::questions::OpenQuestion;
use super::rounding::rounded;
use super::verdict::Status;

impl Graded {
    /// The result of a lab that is worth `points`.
    pub fn of_lab(exercises: Vec<Self>, points: f64) -> Self {
        let mut lab = Self { max_score: points, ..Self::default() };
        lab.replace_exercises(exercises);
        lab
    }

    /// Gives it these `exercises`, and the grader's score that they come to.
    pub fn replace_exercises(&mut self, exercises: Vec<Self>) {
        let sum = exercises.iter().filter_map(|exercise| exercise.score).sum();
        self.about.exercises = exercises;
        (self.status, self.score) = match self.exercise_without_score() {
            Some(exercise) => (exercise.status, None),
            None => (Status::Graded, Some(rounded(sum, self.max_score))),
        };
        self.summarise_exercises();
    }

    pub fn is_lab(&self) -> bool {
        !self.about.exercises.is_empty()
    }

    /// The points of one of its exercises as they count: the teacher's, or else the grader's.
    pub fn points_of_exercise(&self, exercise: &Self) -> Option<f64> {
        self.teacher_points(&Choice::rule_slot(&exercise.name)).or(exercise.score)
    }

    /// The exercise that keeps it from a mark. A fault of the grader's comes before a need for review.
    pub fn exercise_without_score(&self) -> Option<&Self> {
        let counted = self.about.exercises.iter().filter(|exercise| exercise.max_score > 0.0);
        let unscored = counted.filter(|exercise| self.points_of_exercise(exercise).is_none());
        unscored.min_by_key(|exercise| exercise.status != Status::GraderError)
    }

    /// Whether a report has only the mark to give for `exercise`: it was not handed in, or the grader could not score it
    /// and a teacher has.
    pub fn has_nothing_to_show_for(&self, exercise: &Self) -> bool {
        let is_marked_by_teacher = self.score.is_some() || self.points_of_exercise(exercise).is_some();
        exercise.about.not_handed_in || exercise.score.is_none() && is_marked_by_teacher
    }

    /// The first exercise in which the grader found something wrong.
    pub fn exercise_with_fault(&self) -> Option<&Self> {
        self.about.exercises.iter().find(|exercise| exercise.failures().next().is_some())
    }

    /// Makes its cases, questions, diagnosis and reason again from those of its exercises.
    pub(super) fn summarise_exercises(&mut self) {
        self.cases.clear();
        self.about.open_questions.clear();
        for exercise in self.about.exercises.clone() {
            let name = &exercise.name;
            let cases = exercise.cases.into_iter();
            self.cases.extend(cases.map(|case| CaseResult { name: format!("{name}/{}", case.name), ..case }));
            for question in exercise.about.open_questions {
                if !self.raises(&question.id) {
                    let text = format!("In {name}: {}", question.text);
                    let case = format!("{name}/{}", question.case);
                    self.about.open_questions.push(OpenQuestion { text, case, ..question });
                }
            }
        }
        let exercises = &self.about.exercises;
        self.about.question = exercises.iter().find_map(|exercise| exercise.about.question.clone());
        self.about.has_several_programs = exercises.iter().any(|exercise| exercise.about.has_several_programs);
        self.summarise_diagnosis();
        self.about.hidden_reason = None;
        if let Some(reason) = self.reason_of_exercise() {
            self.about.reason = Some(reason);
        }
    }

    /// Makes its diagnosis that of the first exercise which has one.
    pub fn summarise_diagnosis(&mut self) {
        self.diagnosis = self.about.exercises.iter().find_map(|exercise| {
            let mut diagnosis = exercise.diagnosis.clone()?;
            diagnosis.message = format!("In {}: {}", exercise.name, diagnosis.message);
            Some(diagnosis)
        });
    }

    /// Why the exercise that keeps it from a mark has no score.
    pub fn reason_of_exercise(&self) -> Option<String> {
        let exercise = self.exercise_without_score()?;
        Some(format!("{}: {}", exercise.name, exercise.about.reason.as_deref().unwrap_or_default()))
    }
}
