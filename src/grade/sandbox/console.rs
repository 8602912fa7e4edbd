//! Commands that only dress a console window. There is no window here, so they succeed and print nothing.

use std::io;
use std::path::Path;

pub const CONSOLE_COMMANDS: [&str; 7] = ["clear", "cls", "pause", "color", "title", "chcp", "mode"];

/// Puts the commands in `folder`, with a `cmd /c` that knows only them.
#[cfg(unix)]
pub fn install(folder: &Path) -> io::Result<()> {
    let mut names = Vec::new();
    for name in CONSOLE_COMMANDS {
        names.extend([name.to_owned(), name.to_uppercase(), name[..1].to_uppercase() + &name[1..]]);
    }
    write_script(folder, &names, "")?;
    let cmd = format!(
        "shift\ncase \"${{1%%[ >]*}}\" in {}) ;; *) echo \"cmd: only Windows can run: $*\" >&2; exit 1 ;; esac\n",
        names.join("|")
    );
    write_script(folder, &["cmd", "cmd.exe", "CMD", "CMD.EXE"].map(str::to_owned), &cmd)
}

/// Windows builds these into its shell, so there a program's input hook skips them.
#[cfg(not(unix))]
pub fn install(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// Writes one script, with a link for each of its other names, so that little room is needed.
#[cfg(unix)]
fn write_script(folder: &Path, names: &[String], body: &str) -> io::Result<()> {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let script = folder.join(&names[0]);
    std::fs::write(&script, format!("#!/bin/sh\n{body}"))?;
    std::fs::set_permissions(script, PermissionsExt::from_mode(0o755))?;
    for link in names.iter().map(|name| folder.join(name)) {
        // Where letter case does not matter, as on a Mac, some of the names are there already.
        if !link.exists() {
            symlink(&names[0], link)?;
        }
    }
    Ok(())
}
