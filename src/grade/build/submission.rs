//! The way in: from a submission's files to its program.

use std::sync::Arc;

use super::builder::{BuildRequest, Builder};
use super::language::{self, Language};
use super::program::Program;
use crate::grade::model::problem::Problem;
use crate::grade::syntax::Files;

impl Builder<'_> {
    /// Finds the program among `files` and builds it. `stems` are the file names to prefer, and `memory` is the
    /// limit that a runtime should size its heap by.
    pub fn build(&self, files: &Files, stems: &[&str], memory: u64) -> Result<Program, Problem> {
        if let Some(commands) = &self.build_options.commands {
            return self.as_trial(files, "", || self.build_by_commands(commands, files));
        }
        let files = self.build_options.arranged(files, stems);
        let (language, entry) = language::choose(&files, stems)?;
        let mut program = self.build_entry(&files, language, entry, memory)?;
        if self.build_options.uses_files {
            program.place_beside_its_data(&files, entry)?;
        }
        Ok(program)
    }

    /// Builds the program that starts in `entry`.
    pub fn build_entry(
        &self,
        files: &Files,
        language: &'static Language,
        entry: &str,
        memory: u64,
    ) -> Result<Program, Problem> {
        self.as_trial(files, entry, || self.build_with_any_version(&BuildRequest { files, language, entry, memory }))
    }

    /// The program that `build` makes of `files`. In a trial, it may have been built already, and its runs are counted.
    fn as_trial(
        &self,
        files: &Files,
        entry: &str,
        build: impl FnOnce() -> Result<Program, Problem>,
    ) -> Result<Program, Problem> {
        let Some(trial) = &self.trial else { return build() };
        let mut program = match &trial.version {
            Some((builds, variable)) => {
                let mut program = builds.get_or_build(format!("{entry} {}", files.hash()), build)?;
                program.command.env.push(variable.clone());
                program
            }
            None => build()?,
        };
        program.trial_limits = Some(Arc::clone(&trial.limits));
        Ok(program)
    }
}
