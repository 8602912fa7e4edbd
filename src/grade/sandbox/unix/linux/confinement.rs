//! What a process is held to. It is made once for a sandbox, and applied to each of its runs.

use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use super::filter::{Filter, LandlockCover};
use super::landlock_rules;
use crate::grade::model::confinement::{Protection, Protections};
use crate::grade::sandbox::access::Access;
use crate::grade::sandbox::unprivileged_user::UnprivilegedUser;

/// The protections that this kernel has.
pub fn available() -> Protections {
    let has_seccomp = Filter::new(&Protection::ALL.into(), LandlockCover::default()).can_be_installed();
    let mut protections = if has_seccomp { Protection::ALL.into() } else { Protections::new() };
    // An old Landlock needs seccomp's help to stop files from being emptied.
    if landlock_rules::can_confine() && (has_seccomp || landlock_rules::can_stop_truncating()) {
        protections.insert(Protection::Files);
    } else {
        protections.remove(&Protection::Files);
    }
    protections
}

pub struct Confinement {
    /// Landlock's rules.
    pub ruleset: Option<OwnedFd>,
    pub filter: Filter,
    pub drops_capabilities: bool,
    /// Whom programs run as, if not as whoever grades.
    pub user: Option<UnprivilegedUser>,
}

impl Confinement {
    pub fn new(access: &Access, protections: &Protections) -> io::Result<Self> {
        let uses_landlock = protections.contains(&Protection::Files);
        let cover = LandlockCover {
            signals: uses_landlock && protections.contains(&Protection::Signals) && landlock_rules::can_scope_signals(),
            truncating: landlock_rules::can_stop_truncating(),
        };
        let ruleset = if uses_landlock {
            landlock_rules::ruleset(access, cover.signals).map_err(io::Error::other)?
        } else {
            None
        };
        Ok(Self {
            ruleset,
            filter: Filter::new(protections, cover),
            drops_capabilities: protections.contains(&Protection::System),
            user: None,
        })
    }

    /// Lets the user whom programs run as write in `folders`.
    pub fn lend(&self, folders: &[PathBuf]) -> io::Result<()> {
        let Some(user) = self.user else { return Ok(()) };
        folders.iter().try_for_each(|folder| user.lend(folder))
    }

    pub fn run_as(&mut self, user: Option<UnprivilegedUser>) {
        self.user = user;
    }
}
