//! Prepares this machine to run programs.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail};

use super::output::note;
use super::wsl;
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::sandbox::{Protection, Workspace, proved_protections};

/// A workspace with every protection that works here. From now on, Ctrl-C ends what is running and tidies up.
pub fn open_workspace() -> Result<Workspace> {
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        // A second signal finds the flag set, and ends the process at once.
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&INTERRUPTED))?;
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
    }
    let mut workspace = Workspace::new(Protection::available())
        .with_context(|| format!("cannot make a folder in {}", std::env::temp_dir().display()))?;
    match proved_protections(&workspace) {
        Ok(proved) => workspace.protections = proved,
        Err(error) if INTERRUPTED.load(Ordering::Relaxed) => return Err(error.into()),
        Err(error) => note(&format!("warning: the sandbox could not be checked, so no protection counts: {error}")),
    }
    Ok(workspace)
}

/// Says which of the protections that a class needs do not hold on this machine, if any do not.
pub fn lack_of_protection(workspace: &Workspace) -> Option<String> {
    let is_lacking = |protection: &Protection| protection.is_needed() && !workspace.protections.contains(protection);
    let lacking: Vec<&str> = Protection::ALL.into_iter().filter(is_lacking).map(Protection::name).collect();
    if lacking.is_empty() {
        None
    } else if cfg!(windows) {
        Some("on Windows, programs run without a sandbox".to_owned())
    } else {
        Some(format!("this machine lacks these protections: {} (see `grade doctor`)", lacking.join(", ")))
    }
}

/// Refuses to run a class's programs where a protection is lacking, and says what to do.
pub fn check_is_fit_for_a_class(workspace: &Workspace) -> Result<()> {
    let Some(lack) = lack_of_protection(workspace) else { return Ok(()) };
    if cfg!(windows) {
        let arguments: Vec<String> =
            std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
        let steps = wsl::steps(&std::env::current_dir()?.to_string_lossy(), &arguments);
        bail!("{lack}, so a submission could harm this computer, or cheat.\n{steps}");
    }
    bail!("{lack}; a submission could harm it, or cheat. Use --unconfined to grade anyway");
}
