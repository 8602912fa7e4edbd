//! What `assignment.toml` says about building a submission.

use std::path::Path;

use anyhow::Result;

use super::case_files::contents;
use super::config::Config;
use crate::grade::build::{BuildOptions, Commands};

/// The folder whose files are laid beside each submission.
pub const SUPPORT: &str = "support";

impl Config {
    /// The teacher's own commands, if there are any. Their tools must be installed.
    fn commands(&self) -> Result<Option<Commands>> {
        let Some(run) = &self.run else { return Ok(None) };
        let build = self.build.as_ref().map(|build| build.get_ref().clone());
        let commands = Commands { build, run: run.get_ref().clone() };
        if let Some(tool) = commands.missing_tool() {
            let key = self.build.as_ref().filter(|build| build.get_ref().starts_with(&tool)).unwrap_or(run);
            let cause = format!("{tool} is not installed; a program that the build makes starts with ./");
            return Err(self.error(key.span(), cause));
        }
        Ok(Some(commands))
    }

    /// How the submissions of the exercise in `folder` are built.
    pub fn build_options(&self, folder: &Path) -> Result<BuildOptions> {
        let support = contents(&folder.join(SUPPORT))?;
        let outputs: Vec<String> = self.outputs.iter().map(|name| name.get_ref().clone()).collect();
        let mut options = BuildOptions {
            uses_files: !support.is_empty() || !outputs.is_empty(),
            support,
            commands: self.commands()?,
            outputs,
            ..BuildOptions::default()
        };
        for name in &self.libraries {
            options.libraries.add(name.get_ref(), folder).map_err(|cause| self.error(name.span(), cause))?;
        }
        Ok(options)
    }
}
