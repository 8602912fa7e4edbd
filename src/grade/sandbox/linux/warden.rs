//! A small process that outlives the grader. If the grader is killed, it ends what was running and tidies up.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// In each sandbox's folder: the id of the group that is running, or blanks.
pub const GROUP_FILE: &str = "group";

/// `read` returns when the grader's end of the pipe closes, however the grader ended.
const SCRIPT: &str = r#"
read -r _
[ -d "$1" ] || exit 0
for file in "$1"/*/group; do
    read -r group < "$file" && [ -n "$group" ] && kill -s KILL -- "-$group"
done
rm -rf "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf "$1"; }
"#;

pub struct Warden(Child);

impl Warden {
    pub fn start(root: &Path) -> io::Result<Self> {
        // Orphans then become the grader's own children, so that it can wait until the last is gone.
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, "warden"]).arg(root).env_clear().env("PATH", "/usr/bin:/bin").process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}
