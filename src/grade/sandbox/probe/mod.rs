//! Shows which protections hold. `grade` runs itself in the sandbox, and there makes one harmless attempt against each.
//! It aims only at a file and a loopback port that the grader has just made, and at the grader itself.

mod attempts;

use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;
use std::{fs, io};

use self::attempts::Targets;
use super::access::Access;
use super::command::Command;
use super::runs::Sandbox;
use super::workspace::Workspace;
use crate::grade::model::confinement::{Limits, Protection, Protections};

/// Holds the [`Targets`] as JSON, and so makes `grade` act as the probe.
const VARIABLE: &str = "ANSWERKEY_PROBE";
const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(10),
    asleep: Duration::from_secs(20),
    memory: 1 << 30,
    output: 1 << 16,
    disk: 1 << 20,
};

/// Those of the protections that `workspace` applies which stop the probe. Only `grade` itself can call this.
pub fn proved_protections(workspace: &Workspace) -> io::Result<Protections> {
    let protections = workspace.applied_protections.clone();
    if protections.is_empty() {
        return Ok(protections);
    }
    let folder = workspace.folder()?;
    let file = folder.path().join("closed");
    fs::write(&file, "")?;
    // A machine with no loopback address has no port to offer. The probe must still be denied its socket.
    let listener = protections.contains(&Protection::Network).then(|| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)));
    let port = listener.iter().flatten().find_map(|open| open.local_addr().ok()).map_or(0, |address| address.port());
    let targets = Targets { protections, file, port, grader: std::process::id() };

    let grade = std::env::current_exe()?;
    let mut access = Access::system(Vec::new());
    access.read.push(grade.clone());
    let env = vec![(VARIABLE, serde_json::to_string(&targets)?.into())];
    let command = Command { words: vec![grade.into()], env, ..Command::default() };
    // Another user would be refused even where no protection holds.
    let output = Sandbox::for_user(workspace, &access, None)?.run(&command, b"", &LIMITS)?;
    serde_json::from_slice(&output.stdout).map_err(|_| {
        io::Error::other(format!("the probe did not finish: {:?} {}", output.ending, output.stderr.trim()))
    })
}

/// If this process was started as the probe, it makes its attempts, and gives the text that it must print.
pub fn act_as_probe() -> Option<String> {
    let targets: Targets = serde_json::from_str(&std::env::var(VARIABLE).ok()?).ok()?;
    serde_json::to_string(&targets.protections_that_hold()).ok()
}
