//! Landlock: the files that a program may use, and the processes that it may signal.

use std::os::fd::OwnedFd;

use landlock::{
    ABI, Access as _, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use crate::grade::sandbox::access::Access;
use crate::grade::sandbox::switches::is_switched_off;

fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// The newest version of Landlock that is here, of those whose rights we use. `ANSWERKEY_WITHOUT=landlock-2`
/// shows how things go with the first.
fn version() -> Option<ABI> {
    let versions = if is_switched_off("landlock-2") { &[ABI::V1][..] } else { &[ABI::V3, ABI::V2, ABI::V1] };
    versions
        .iter()
        .copied()
        .find(|&abi| strict().handle_access(AccessFs::from_all(abi)).and_then(Ruleset::create).is_ok())
}

pub fn can_confine() -> bool {
    version().is_some()
}

/// Before its third version, Landlock let a program truncate any file that it could name.
pub fn can_stop_truncating() -> bool {
    version() == Some(ABI::V3)
}

/// This came after the third version. `ANSWERKEY_WITHOUT=landlock-4` shows how things go with that one, as in WSL2.
pub fn can_scope_signals() -> bool {
    can_stop_truncating()
        && !is_switched_off("landlock-4")
        && strict().scope(Scope::Signal).and_then(Ruleset::create).is_ok()
}

pub fn ruleset(access: &Access, scope_signals: bool) -> Result<Option<OwnedFd>, RulesetError> {
    let abi = version().unwrap_or(ABI::V1);
    let all = AccessFs::from_all(abi);
    let allowed = access.allowed();
    let ruleset = Ruleset::default().handle_access(all)?;
    let ruleset = if scope_signals { ruleset.scope(Scope::Signal)? } else { ruleset };
    let created = ruleset
        .create()?
        .add_rules(path_beneath_rules(&allowed.whole, AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(&allowed.listed, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(&access.write, all & !(AccessFs::MakeChar | AccessFs::MakeBlock)))?;
    Ok(created.into())
}
