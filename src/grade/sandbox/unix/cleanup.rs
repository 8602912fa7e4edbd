//! A small process that outlives the grader. If the grader is killed, it ends what was running and tidies up.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal};

/// `read` returns when the grader's end of the pipe closes, however the grader ended.
const SCRIPT: &str = r#"
read -r _
[ -d "$1" ] || exit 0
for file in "$1"/*/group*; do
    read -r group < "$file" && [ -n "$group" ] && kill -s KILL -- "-$group"
done
rm -rf "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf "$1"; }
"#;

pub struct CleanupProcess(Child);

impl CleanupProcess {
    pub fn start(root: &Path) -> io::Result<Self> {
        // Orphans then become the grader's own children, so that it can wait until the last is gone.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", SCRIPT, "answerkey-cleanup"])
            .arg(root)
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }
}

impl Drop for CleanupProcess {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

/// A file in a sandbox's folder that tells the cleanup process which process group is running, if any is.
pub struct GroupFile(File);

impl GroupFile {
    pub fn create(sandbox_home: &Path) -> io::Result<Self> {
        let (file, _path) = tempfile::Builder::new().prefix("group").tempfile_in(sandbox_home)?.keep()?;
        Ok(Self(file))
    }

    pub fn record(&self, group: Pid) -> io::Result<()> {
        self.write(&group.as_raw_pid().to_string())
    }

    /// Kills a group whose first process is not reaped yet, so that its id cannot have passed to anyone else.
    pub fn kill(&self, group: Pid) {
        let _ = rustix::process::kill_process_group(group, Signal::KILL);
        let _ = self.write("");
    }

    /// Every line has the same length, so one write replaces the last.
    fn write(&self, text: &str) -> io::Result<()> {
        self.0.write_all_at(format!("{text:<11}\n").as_bytes(), 0)
    }
}
