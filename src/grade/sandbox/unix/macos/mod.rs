//! All that is particular to macOS: Seatbelt to confine a program, and `libproc` for the meters.

mod confinement;
mod meter;

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use rustix::process::Pid;

pub use self::confinement::{Confinement, available, start};
pub use self::meter::{graders_peak_memory, usage};

/// The variables that every program gets on this system.
pub fn environment() -> Vec<(&'static str, OsString)> {
    static SDK: LazyLock<Option<OsString>> = LazyLock::new(sdk);
    let mut variables = ["LANG", "LC_ALL"].map(|name| (name, "en_US.UTF-8".into())).to_vec();
    variables.extend(SDK.clone().map(|folder| ("SDKROOT", folder)));
    variables
}

/// Where Apple's compilers find the system's headers.
fn sdk() -> Option<OsString> {
    let ask = |tool: &str, flag: &str| {
        let output = std::process::Command::new(tool).arg(flag).output().ok()?;
        let folder = String::from_utf8(output.stdout).ok()?.trim().to_owned();
        Path::new(&folder).is_dir().then(|| folder.into())
    };
    // Without the developer tools, `xcrun` would open a window that offers to install them.
    ask("/usr/bin/xcode-select", "--print-path")?;
    ask("/usr/bin/xcrun", "--show-sdk-path")
}

/// macOS does not show what a thread is blocked on.
pub struct WaitDetector;

impl WaitDetector {
    pub fn new(_device: u64) -> Self {
        Self
    }

    pub fn look(&mut self, _group: Pid) -> Option<bool> {
        None
    }
}
