//! What makes an end-to-end test three lines.

#![allow(dead_code)]

pub mod terminal;

use std::io::Write;
use std::path::{Path, PathBuf};

/// The longest that any one command of a test may take.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(900);

/// Waits for `child` to end. If it never does, it is killed and the test fails.
pub fn wait(child: &mut std::process::Child) -> std::process::ExitStatus {
    let started = std::time::Instant::now();
    while started.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait().unwrap() {
            return status;
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().unwrap();
    panic!("it never ended");
}

/// Says, past the harness, that a test is left out for a reason that installing a tool cannot mend.
pub fn leave_out(what: &str) {
    std::io::stderr().write_all(format!("LEFT OUT: {what}\n").as_bytes()).unwrap();
}

/// What a command did.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub fn binaries() -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_sweep")).parent().unwrap().to_owned()
}

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path)
}

/// The files in a folder, sorted.
pub fn listing(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn name_of(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

/// Tests start Python thousands of times, and one with no shim and no packages starts soonest. So that one comes first.
static PATH: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
    let make = "bare/bin/python3 -c '' || { rm -rf bare; python3 -m venv --without-pip $$ && mv $$ bare; }";
    let folder = env!("CARGO_TARGET_TMPDIR");
    std::process::Command::new("sh").args(["-c", make]).current_dir(folder).output().unwrap();
    format!("{folder}/bare/bin:{}", std::env::var("PATH").unwrap())
});

/// A shell command, with our binaries first on PATH.
pub fn shell(script: &str) -> std::process::Command {
    let mut command = std::process::Command::new("bash");
    let path = format!("{}:{}", binaries().display(), *PATH);
    command
        .args(["-o", "pipefail", "-c", script])
        .env("PATH", path)
        .env("FIXTURES", fixture(""))
        // With Landlock switched off, tests that run as root mean their programs to be root's too.
        .env("ANSWERKEY_USER", "0")
        // These searches take seconds, so only the tests that are about them unset the variables.
        .env("ANSWERKEY_NO_HINTS", "1")
        .env("ANSWERKEY_NO_AUDIT", "1")
        .env_remove("NO_COLOR");
    command
}

fn finish(command: std::process::Command, input: &[u8]) -> Ran {
    let output = assert_cmd::Command::from_std(command).write_stdin(input).timeout(PATIENCE).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
}

pub fn run(script: &str, input: impl AsRef<[u8]>) -> Ran {
    finish(shell(script), input.as_ref())
}

impl Ran {
    #[track_caller]
    pub fn code(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.out, self.err);
        self
    }

    /// Its stdout, once it is known to have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        self.code(0).out
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.out.contains(part) || self.err.contains(part), "no {part:?} in\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.out, self.err))
    }
}

/// An empty folder to work in.
pub struct Workspace(tempfile::TempDir);

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn command(&self, script: &str) -> std::process::Command {
        let mut command = shell(script);
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, script: &str) -> Ran {
        finish(self.command(script), b"")
    }
}

pub fn read_fixture(path: &str) -> String {
    std::fs::read_to_string(fixture(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// Whether `tool` is installed. If not, the test says what it leaves out; CI may leave out nothing.
pub fn has(tool: &str, purpose: &str) -> bool {
    let is_there = shell(&format!("command -v {tool}")).output().unwrap().status.success();
    assert!(is_there || std::env::var_os("ANSWERKEY_TEST_ALL").is_none(), "{tool} is not installed");
    if !is_there {
        static TOLD: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
        let (line, mut told) = (format!("LEFT OUT: {purpose}, since {tool} is not installed\n"), TOLD.lock().unwrap());
        if !told.contains(&line) {
            // Written past the harness, which would swallow it.
            std::io::stderr().write_all(line.as_bytes()).unwrap();
            told.push(line);
        }
    }
    is_there
}

/// Whether the exhaustive runs are wanted, as they are by `make test-long` and in CI.
pub fn is_long() -> bool {
    std::env::var_os("ANSWERKEY_TEST_LONG").is_some()
}

/// One in `step` of `all`, or all of them in the exhaustive runs.
pub fn sample<T>(all: impl IntoIterator<Item = T>, step: usize) -> Vec<T> {
    all.into_iter().step_by(if is_long() { 1 } else { step }).collect()
}

/// Every other one of a set that takes minutes, so that the exhaustive runs end in time. `WHOLE_SETS=1` gives them all.
pub fn half<T>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    all.into_iter().step_by(if std::env::var_os("WHOLE_SETS").is_some() { 1 } else { 2 }).collect()
}

/// Whether the file called `name` is tried where there are many: in the exhaustive runs, or in a quick language.
pub fn is_tried(name: &str) -> bool {
    can_run(name) && (is_long() || name.ends_with(".py") || name.ends_with(".c"))
}

/// Whether the language of the file called `name` can be tested here.
pub fn can_run(name: &str) -> bool {
    match name.rsplit('.').next().unwrap() {
        "py" => has("python3", "Python"),
        "java" => has("javac", "Java"),
        "c" => has("cc", "C"),
        "cpp" => has("c++", "C++"),
        "js" => has("node", "JavaScript"),
        "rkt" => has("racket", "Racket"),
        "hs" => has("ghc", "Haskell"),
        _ => true,
    }
}
