//! Infers a built-in assignment's settings from a teacher's own solution.
//!
//! Each game lists the values that its settings could have. One setting at a time is given the value under which the
//! solution keeps the most rules.

mod assignment_file;
mod fit;
mod search;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use toml::Table;

use self::assignment_file::AssignmentFile;
use self::search::{BestSettings, best_settings};
use crate::grade::build::Builder;
use crate::grade::check::{CheckContext, SubmissionInput};
use crate::grade::games;
use crate::grade::intake::Submission;
use crate::grade::model::problem::Problem;
use crate::grade::model::settings::Settings;
use crate::grade::sandbox::Workspace;

pub struct Inferred {
    /// The whole of `assignment.toml`.
    pub text: String,
    /// What the teacher must know, such as the settings that could not be told.
    pub remarks: Vec<String>,
}

/// The variant of the built-in assignment `base` that the program at `solution` solves.
pub fn settings(base: &str, solution: &Path, workspace: &Workspace) -> Result<Inferred> {
    let BestSettings { settings, takes_arguments, doubts, score } = search(base, solution, workspace)?;
    let mut remarks = Vec::new();
    if let Some(fault) = &score.fault {
        if !score.was_read {
            bail!("{} gives no answer to {base} under any settings that were tried: {fault}", solution.display());
        }
        remarks.push(format!("the solution does not pass under these settings, so some may be wrong: {fault}"));
    }
    remarks.extend(doubts.iter().map(|(key, reason)| format!("{key} could not be told: {reason}")));
    let file =
        AssignmentFile { base, takes_arguments, settings: &settings, doubts: &doubts, fault: score.fault.as_deref() };
    Ok(Inferred { text: file.text(), remarks })
}

/// Builds the solution, and searches for its settings.
fn search(base: &str, solution: &Path, workspace: &Workspace) -> Result<BestSettings> {
    let make = games::maker(base).with_context(|| format!("no built-in assignment is called {base:?}"))?;
    let default_game = make("")?;
    let defaults: Table = toml::from_str(default_game.default_settings())?;
    let files = Submission::at(solution, None)?.files().map_err(|problem| cannot_run(solution, &problem))?;
    let builder = Builder::new(workspace, &[]);
    let memory = Settings::default().limits(0).memory;
    let mut context = CheckContext::new(&builder, SubmissionInput::Files(&files), default_game.stems(), memory);
    context
        .with_runner(|runner| best_settings(make, &defaults, runner))
        .map_err(|problem| cannot_run(solution, &problem))
}

fn cannot_run(solution: &Path, problem: &Problem) -> anyhow::Error {
    anyhow!("{} cannot be run: {problem}", solution.display())
}
