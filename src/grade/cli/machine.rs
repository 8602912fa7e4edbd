//! Prepares this machine to run programs.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::sandbox::{Protection, Workspace};

/// A workspace with every protection that works here. From now on, Ctrl-C ends what is running and tidies up.
pub fn open_workspace() -> Result<Workspace> {
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        // A second signal finds the flag set, and ends the process at once.
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&INTERRUPTED))?;
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
    }
    Workspace::new(Protection::available())
        .with_context(|| format!("cannot make a folder in {}", std::env::temp_dir().display()))
}

/// The names of the protections that do not work on this machine.
pub fn lacking_protections(workspace: &Workspace) -> Vec<&'static str> {
    let lacking = Protection::ALL.into_iter().filter(|protection| !workspace.protections.contains(protection));
    lacking.map(Protection::name).collect()
}
