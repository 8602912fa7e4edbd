//! Where there is no Linux: no confinement, limits on wall time and output only, and pipes for a terminal.

#![cfg_attr(target_os = "linux", allow(dead_code))]

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::{Access, Command, INTERRUPTED, Input, Protections, Ran, Stopped, keep_ends};
use crate::grade::model::confinement::Limits;
use crate::grade::model::run::{Ending, Move, Printed, RunOutput};

/// A program that prints nothing for this long is taken to be waiting. It gets longer to start.
const SILENCE: Duration = Duration::from_millis(60);
const FIRST_SILENCE: Duration = Duration::from_millis(600);

/// The variables without which programs and compilers do not start on Windows or macOS.
const KEPT: [&str; 10] = [
    "SystemRoot",
    "SystemDrive",
    "ComSpec",
    "PATHEXT",
    "TEMP",
    "TMP",
    "LIB",
    "ProgramData",
    "SDKROOT",
    "DEVELOPER_DIR",
];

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

/// No runtime stays between runs here.
pub enum HostProcess {}

impl HostProcess {
    pub fn start(
        _runner: &Runner,
        _command: &Command,
        _has_terminal: bool,
        _limits: &Limits,
    ) -> io::Result<Option<Self>> {
        Ok(None)
    }

    pub fn run(
        self,
        _runner: &Runner,
        _order: &str,
        _input: Input<'_>,
        _limits: &Limits,
    ) -> io::Result<(Option<Self>, Option<Ran>)> {
        match self {}
    }
}

pub struct Runner {
    home: PathBuf,
}

impl Runner {
    pub fn new(home: &Path, _access: &Access, _protections: &Protections) -> io::Result<Self> {
        Ok(Self { home: home.to_owned() })
    }

    pub fn running_as(self, _stranger: Option<crate::grade::sandbox::unprivileged_user::UnprivilegedUser>) -> Self {
        self
    }

    pub fn run(&self, command: &Command, input: Input<'_>, limits: &Limits) -> io::Result<Ran> {
        let [stdin, stdout, stderr] = ["stdin", "stdout", "stderr"].map(|name| self.home.join(name));
        let (mut its_stdout, mut stop) = (Stdio::from(File::create(&stdout)?), None);
        let (mut keyboard, its_stdin, mut printed) = match input {
            Input::Linked(reader, writer, flag) => {
                (its_stdout, stop) = (writer.into(), Some(flag));
                (None, reader.into(), Printed::new(usize::MAX))
            }
            Input::Piped(text) => {
                (None, fs::write(&stdin, text).and_then(|()| File::open(stdin))?.into(), Printed::new(usize::MAX))
            }
            Input::Terminal(keyboard, most_lines) => (Some(keyboard), Stdio::piped(), Printed::new(most_lines)),
        };
        let went_by_silence = keyboard.is_some();
        let mut child = std::process::Command::new(&command.words[0])
            .args(&command.words[1..])
            .env_clear()
            .envs(KEPT.iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
            .envs(command.env.iter().cloned())
            .current_dir(command.folder.as_ref().unwrap_or(&self.home))
            .stdin(its_stdin)
            .stdout(its_stdout)
            .stderr(File::create(&stderr)?)
            .spawn()?;
        let (started, mut reader) = (Instant::now(), File::open(&stdout)?.take(limits.output as u64 + 1));
        let (mut silent_at, mut stopped) = (started + FIRST_SILENCE, None);
        let ending = loop {
            let (status, mut more) = (child.try_wait()?, Vec::new());
            if reader.read_to_end(&mut more)? > 0 {
                printed.add(&more);
                silent_at = Instant::now() + SILENCE;
            }
            stopped = stopped.or(printed.is_cut.then_some(Stopped::AtLastLine));
            stopped = stopped.or(stop.is_some_and(|flag| flag.load(Ordering::SeqCst)).then_some(Stopped::ByKeyboard));
            if printed.total > limits.output || fs::metadata(&stderr)?.len() > limits.disk {
                break Some(Ending::Output);
            } else if stopped.is_some() {
                break Some(Ending::Exit(0));
            } else if let Some(status) = status {
                break Some(status.code().map_or(Ending::Signal(0), Ending::Exit));
            } else if started.elapsed() > limits.cpu + limits.asleep {
                break Some(Ending::Cpu);
            } else if INTERRUPTED.load(Ordering::Relaxed) {
                break None;
            }
            if let Some((keyboard, stdin)) =
                keyboard.as_mut().zip(child.stdin.as_mut()).filter(|_| Instant::now() > silent_at)
            {
                match keyboard.reply(&printed.take(limits.output)) {
                    // A program is free to ignore its input.
                    Move::Line(line) => drop(writeln!(stdin, "{line}")),
                    Move::EndOfInput => child.stdin = None,
                    Move::Stop => stopped = Some(Stopped::ByKeyboard),
                }
                silent_at = Instant::now() + SILENCE;
            }
            std::thread::sleep(Duration::from_millis(2));
        };
        child.kill().and_then(|()| child.wait())?;
        let mut complaints = Vec::new();
        keep_ends(&mut complaints, &fs::read(stderr)?);
        let (ending, stderr) =
            (ending.ok_or(io::ErrorKind::Interrupted)?, String::from_utf8_lossy(&complaints).into_owned());
        let outcome = RunOutput { ending, stdout: printed.take(limits.output), stderr, time: started.elapsed() };
        Ok(Ran::new(outcome, stopped, went_by_silence))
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
            runner.run(&command, Input::Piped(b"hello\n"), &limits).unwrap().outcome
        };
        let echoed = run("read word; echo $word; exit 3");
        assert_eq!((echoed.ending, &echoed.stdout[..]), (Ending::Exit(3), &b"hello\n"[..]));
        assert_eq!(run("printf %0200d 0").ending, Ending::Output);
        assert_eq!(run("exec /bin/sleep 30").ending, Ending::Cpu);
    }

    struct Counter(usize);

    impl crate::grade::sandbox::Keyboard for Counter {
        fn reply(&mut self, _printed: &[u8]) -> Move {
            self.0 += 1;
            Move::Line(self.0.to_string())
        }
    }

    #[test]
    fn types_when_a_program_falls_silent() {
        let home = tempfile::tempdir().unwrap();
        let runner = Runner::new(home.path(), &Access::default(), &available()).unwrap();
        let minute = Duration::from_secs(60);
        let limits = Limits { cpu: minute, asleep: minute, memory: 1 << 30, output: 100, disk: 1 << 20 };
        let words = ["/bin/sh", "-c", "read a; read b; exit $a$b"].map(Into::into).to_vec();
        let ran =
            runner.run(&Command { words, ..Command::default() }, Input::Terminal(&mut Counter(0), 9), &limits).unwrap();
        assert_eq!((ran.outcome.ending, ran.went_by_silence), (Ending::Exit(12), true));
    }
}
