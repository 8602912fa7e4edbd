//! Where there is no Linux: no confinement, limits on wall time and output only, and pipes for a terminal.

#![cfg_attr(target_os = "linux", allow(dead_code))]

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::access::Access;
use super::command::Command;
use super::invocation::{Input, Ran, Stopped};
use super::keyboard::Keyboard;
use super::long_stderr::keep_ends;
use super::unprivileged_user::UnprivilegedUser;
use crate::grade::model::confinement::{Limits, Protections};
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::model::run::{Ending, Move, Printed, RunOutput};

/// A program that prints nothing for this long is taken to be waiting. It gets longer to start.
const SILENCE: Duration = Duration::from_millis(60);
const FIRST_SILENCE: Duration = Duration::from_millis(600);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// The variables without which programs and compilers do not start on Windows or macOS.
const KEPT_VARIABLES: [&str; 10] = [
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

pub struct CleanupProcess;

impl CleanupProcess {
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

    pub fn running_as(self, _user: Option<UnprivilegedUser>) -> Self {
        self
    }

    pub fn run(&self, command: &Command, input: Input<'_>, limits: &Limits) -> io::Result<Ran> {
        // The output goes to files, which can be read without waiting.
        let stdout_path = self.home.join("stdout");
        let stderr_path = self.home.join("stderr");
        let mut process = self.process_for(command);
        process.stdout(File::create(&stdout_path)?).stderr(File::create(&stderr_path)?);
        let mut run = Run {
            stdout: File::open(&stdout_path)?.take(limits.output as u64 + 1),
            stderr_path,
            printed: Printed::new(usize::MAX),
            keyboard: None,
            stop_flag: None,
            stopped: None,
        };
        match input {
            Input::Piped(text) => {
                let stdin_path = self.home.join("stdin");
                fs::write(&stdin_path, text)?;
                process.stdin(File::open(stdin_path)?);
            }
            Input::Terminal(keyboard, most_lines) => {
                process.stdin(Stdio::piped());
                run.keyboard = Some(keyboard);
                run.printed = Printed::new(most_lines);
            }
            Input::Linked(reader, writer, stop_flag) => {
                process.stdin(reader).stdout(writer);
                run.stop_flag = Some(stop_flag);
            }
        }
        let mut child = process.spawn()?;
        // It holds the program's ends of any pipes, which must close with the program.
        drop(process);

        let started = Instant::now();
        let ending = run.watch(&mut child, limits);
        child.kill()?;
        child.wait()?;
        let mut stderr = Vec::new();
        keep_ends(&mut stderr, &fs::read(&run.stderr_path)?);
        let output = RunOutput {
            ending: ending?,
            stdout: run.printed.take(limits.output),
            stderr: String::from_utf8_lossy(&stderr).into_owned(),
            time: started.elapsed(),
        };
        Ok(Ran::new(output, run.stopped, run.keyboard.is_some()))
    }

    fn process_for(&self, command: &Command) -> std::process::Command {
        let mut process = std::process::Command::new(&command.words[0]);
        process
            .args(&command.words[1..])
            .env_clear()
            .envs(KEPT_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
            .envs(command.env.iter().cloned())
            .current_dir(command.folder.as_ref().unwrap_or(&self.home));
        process
    }
}

/// Our side of a run that is under way.
struct Run<'a> {
    stdout: io::Take<File>,
    stderr_path: PathBuf,
    printed: Printed,
    keyboard: Option<&'a mut dyn Keyboard>,
    stop_flag: Option<&'a AtomicBool>,
    stopped: Option<Stopped>,
}

impl Run<'_> {
    /// Returns once `child` has ended, or must be ended.
    fn watch(&mut self, child: &mut Child, limits: &Limits) -> io::Result<Ending> {
        let started = Instant::now();
        let mut silent_at = started + FIRST_SILENCE;
        loop {
            // The status is asked for first, so that all that an ended program has printed is then read.
            let status = child.try_wait()?;
            let mut more = Vec::new();
            if self.stdout.read_to_end(&mut more)? > 0 {
                self.printed.add(&more);
                silent_at = Instant::now() + SILENCE;
            }
            self.stopped = self.stopped.or_else(|| self.reason_to_stop());
            if let Some(keyboard) = &mut self.keyboard
                && keyboard.is_watching()
                && !keyboard.watch(&self.printed.take(limits.output))
            {
                self.stopped = Some(Stopped::ByKeyboard);
            }

            if self.printed.total > limits.output || fs::metadata(&self.stderr_path)?.len() > limits.disk {
                return Ok(Ending::Output);
            } else if self.stopped.is_some() {
                return Ok(Ending::Exit(0));
            } else if let Some(status) = status {
                return Ok(status.code().map_or(Ending::Signal(0), Ending::Exit));
            } else if started.elapsed() > limits.cpu + limits.asleep {
                return Ok(Ending::Cpu);
            } else if INTERRUPTED.load(Ordering::Relaxed) {
                return Err(io::ErrorKind::Interrupted.into());
            }
            if Instant::now() > silent_at {
                self.type_reply(child, limits);
                silent_at = Instant::now() + SILENCE;
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    fn reason_to_stop(&self) -> Option<Stopped> {
        if self.printed.is_cut {
            Some(Stopped::AtLastLine)
        } else if self.stop_flag.is_some_and(|flag| flag.load(Ordering::SeqCst)) {
            Some(Stopped::ByKeyboard)
        } else {
            None
        }
    }

    fn type_reply(&mut self, child: &mut Child, limits: &Limits) {
        let (Some(keyboard), Some(stdin)) = (&mut self.keyboard, &mut child.stdin) else { return };
        match keyboard.reply(&self.printed.take(limits.output)) {
            // A program is free to ignore its input.
            Move::Line(line) => drop(writeln!(stdin, "{line}")),
            Move::EndOfInput => child.stdin = None,
            Move::Stop => self.stopped = Some(Stopped::ByKeyboard),
        }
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

    impl Keyboard for Counter {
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
