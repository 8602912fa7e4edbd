//! Landlock: the files that a program may use, and the processes that it may signal.

use std::os::fd::OwnedFd;

use landlock::{
    ABI, Access as _, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use crate::grade::sandbox::Access;

fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// Before its third version, Landlock let a program truncate any file that it could name.
pub fn can_confine() -> bool {
    strict().handle_access(AccessFs::from_all(ABI::V3)).and_then(Ruleset::create).is_ok()
}

pub fn can_scope_signals() -> bool {
    strict().scope(Scope::Signal).and_then(Ruleset::create).is_ok()
}

pub fn ruleset(access: &Access, scope_signals: bool) -> Result<Option<OwnedFd>, RulesetError> {
    let (all, allowed) = (AccessFs::from_all(ABI::V3), access.allowed());
    let ruleset = Ruleset::default().handle_access(all)?;
    let ruleset = if scope_signals { ruleset.scope(Scope::Signal)? } else { ruleset };
    let created = ruleset
        .create()?
        .add_rules(path_beneath_rules(&allowed.whole, AccessFs::from_read(ABI::V3)))?
        .add_rules(path_beneath_rules(&allowed.listed, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(&access.write, all & !(AccessFs::MakeChar | AccessFs::MakeBlock)))?;
    Ok(created.into())
}
