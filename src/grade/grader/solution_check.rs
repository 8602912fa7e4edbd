//! Checks that the solution passes its own assignment, before anyone is marked by it.

use anyhow::{Result, anyhow, bail};

use super::submission::Grader;
use crate::grade::check::values::ValuesCheck;
use crate::grade::check::{Check, Stop, SubmissionInput};
use crate::grade::evaluate::{PreparedExercise, evaluate};
use crate::grade::intake::{Submission, Wanted};
use crate::grade::model::results::Verdict;
use crate::grade::model::settings::Judge;

impl Grader<'_> {
    /// Refuses an assignment with an exercise whose solution fails it.
    pub fn check_solutions(&self) -> Result<()> {
        self.exercises
            .iter()
            .try_for_each(|prepared| self.naming_exercise(&prepared.exercise.name, prepared.check_solution()))
    }
}

impl PreparedExercise<'_> {
    /// The name of the first case that `solution` fails in `checks`, how it fails, and the verdict.
    fn first_failure(&self, solution: &Submission, checks: &[&dyn Check]) -> Result<Option<(String, String, Verdict)>> {
        let files = solution.files_with(Wanted { data: self.has_teachers_commands(), ..Wanted::default() })?;
        let mut context = self.context(SubmissionInput::Files(&files));
        let findings = evaluate(checks, &mut context, Stop::AtFirstFailure)
            .and_then(|evaluation| evaluation.into_findings())
            .map_err(|problem| anyhow!("the solution cannot be graded: {}", problem.to_string().trim_end()))?;
        let items = checks.iter().flat_map(|check| check.items());
        let failure = items.zip(findings).find(|(_, finding)| !finding.is_right());
        Ok(failure.map(|(item, finding)| (item.name, finding.message().to_owned(), finding.verdict())))
    }

    /// Runs the solution as a student's program is run, with other random numbers than it had for the answers.
    fn check_solution(&self) -> Result<()> {
        let exercise = self.exercise;
        let settings = self.settings;
        let Some(custom) =
            exercise.custom().filter(|custom| custom.has_fixed_inputs() && !exercise.config.student_tests)
        else {
            return Ok(());
        };
        let Some(path) = &custom.reference else { return Ok(()) };
        let solution = Submission::at(path, None)?;
        let failure = if settings.judge == Judge::Values {
            let judge = exercise.values_judge(exercise.cases(settings, self.builder.workspace)?, settings)?;
            self.first_failure(&solution, &[&ValuesCheck::new(judge).with_other_randomness()])?
        } else {
            // The calls and the tests have been tried on it already, and the rules of `[source]` are for students.
            self.first_failure(&solution, &self.checks()[..1])?
        };
        let Some((case, message, verdict)) = failure else { return Ok(()) };
        let has_stored_answer = settings.judge != Judge::Values && custom.answered().any(|name| name == case);
        let advice = match verdict {
            Verdict::TimeLimit | Verdict::MemoryLimit => "Raise the limits under [limits] in assignment.toml",
            _ if has_stored_answer => "Correct the solution, or the stored answer of that case",
            _ if custom.checker.is_some() => "Correct the solution, or the checker",
            _ => "It does not print the same each time. Make it repeatable, or use a player for a game of chance",
        };
        bail!(
            "nobody is graded, because the solution fails its own assignment on the case {case}: {message}. {advice}."
        )
    }
}
