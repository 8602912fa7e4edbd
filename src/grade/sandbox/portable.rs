//! Where there is no Linux: no confinement, and limits on wall time and output only.

#![cfg_attr(target_os = "linux", allow(dead_code))]

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::{Access, Command, Ending, INTERRUPTED, Limits, Outcome, Protections, keep_ends};

pub fn available() -> Protections {
    Protections::new()
}

pub fn is_disk_full(folder: &Path) -> bool {
    fs::write(folder.join("room"), [0; 1 << 16]).is_err()
}

pub struct Warden;

impl Warden {
    pub fn start(_root: &Path) -> io::Result<Self> {
        Ok(Self)
    }
}

pub struct Runner {
    home: PathBuf,
}

impl Runner {
    pub fn new(home: &Path, _access: &Access, _protections: &Protections) -> io::Result<Self> {
        Ok(Self { home: home.to_owned() })
    }

    pub fn run(&self, command: &Command, input: &[u8], limits: &Limits) -> io::Result<Outcome> {
        let [stdin, stdout, stderr] = ["stdin", "stdout", "stderr"].map(|name| self.home.join(name));
        fs::write(&stdin, input)?;
        let mut child = std::process::Command::new(&command.words[0])
            .args(&command.words[1..])
            .env_clear()
            .envs(command.env.iter().cloned())
            .current_dir(command.folder.as_ref().unwrap_or(&self.home))
            .stdin(File::open(stdin)?)
            .stdout(File::create(&stdout)?)
            .stderr(File::create(&stderr)?)
            .spawn()?;
        let started = Instant::now();
        let is_over = |path: &Path, limit: u64| fs::metadata(path).is_ok_and(|file| file.len() > limit);
        let ending = loop {
            let status = child.try_wait()?;
            if is_over(&stdout, limits.output as u64) || is_over(&stderr, limits.disk) {
                break Some(Ending::Output);
            } else if let Some(status) = status {
                break Some(status.code().map_or(Ending::Signal(0), Ending::Exit));
            } else if started.elapsed() > limits.cpu + limits.asleep {
                break Some(Ending::Cpu);
            } else if INTERRUPTED.load(Ordering::Relaxed) {
                break None;
            }
            std::thread::sleep(Duration::from_millis(2));
        };
        child.kill().and_then(|()| child.wait())?;
        let (mut printed, mut complaints) = (Vec::new(), Vec::new());
        File::open(stdout)?.take(limits.output as u64).read_to_end(&mut printed)?;
        keep_ends(&mut complaints, &fs::read(stderr)?);
        let (ending, stderr) =
            (ending.ok_or(io::ErrorKind::Interrupted)?, String::from_utf8_lossy(&complaints).into_owned());
        Ok(Outcome { ending, stdout: printed, stderr, time: started.elapsed() })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn runs_a_program_and_stops_it_at_its_limits() {
        let home = tempfile::tempdir().unwrap();
        let runner = Runner::new(home.path(), &Access::default(), &available()).unwrap();
        let second = Duration::from_secs(1);
        let limits = Limits { cpu: second, asleep: second, memory: 1 << 30, output: 100, disk: 1 << 20 };
        let run = |script: &str| {
            let command = Command { words: ["/bin/sh", "-c", script].map(Into::into).to_vec(), ..Command::default() };
            runner.run(&command, b"hello\n", &limits).unwrap()
        };
        let echoed = run("read word; echo $word; exit 3");
        assert_eq!((echoed.ending, &echoed.stdout[..]), (Ending::Exit(3), &b"hello\n"[..]));
        assert_eq!(run("printf %0200d 0").ending, Ending::Output);
        assert_eq!(run("exec /bin/sleep 30").ending, Ending::Cpu);
    }
}
