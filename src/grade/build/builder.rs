//! Builds a submission once, in the sandbox, into a program that can be run many times.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use super::fallback::Order;
use super::instrument::ZEROES;
use super::language::versions::Version;
use super::language::{self, Attempt, LANGUAGES, Language, Recipe, Setting};
use super::shell::Shell;
use super::toolchain::{Toolchain, ask, on_path};
use super::{BuildOptions, Program};
use crate::grade::intake::Files;
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::run::Ending;
use crate::grade::sandbox::{Access, Command, Sandbox, Workspace};

pub const BUILD_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    asleep: Duration::from_secs(30),
    memory: 2 << 30,
    output: 1 << 20,
    disk: 256 << 20,
};

/// A version of a language that is not the usual one.
struct Other {
    toolchain: Toolchain,
    /// Whether it passes its self-test, which is tried when it is first wanted.
    works: OnceLock<bool>,
}

/// Builds programs, and remembers what it learns of each toolchain.
pub struct Builder<'w> {
    /// Where builds and runs take place.
    pub workspace: &'w Workspace,
    pub system: Access,
    pub build_options: BuildOptions,
    toolchains: [OnceLock<Result<Toolchain, String>>; LANGUAGES.len()],
    /// Each language's other versions, the newest first.
    others: [OnceLock<Vec<Other>>; LANGUAGES.len()],
    can_zero: [OnceLock<bool>; LANGUAGES.len()],
    self_tests: [OnceLock<Result<(), String>>; LANGUAGES.len()],
}

/// Our own commands, wherever a program might find them, since they hold the answers.
fn installed_answers() -> Vec<PathBuf> {
    let beside = std::env::current_exe().ok().and_then(|own| Some(own.parent()?.to_owned()));
    let on_path = std::env::var_os("PATH").map_or(Vec::new(), |path| std::env::split_paths(&path).collect());
    let folders = beside.into_iter().chain(on_path.into_iter().filter(|folder| folder.is_absolute()));
    let folders = folders.chain(["/usr/local/bin", "/usr/bin"].map(PathBuf::from));
    folders
        .flat_map(|folder| crate::filter::NAMES.iter().chain(&["grade"]).map(move |name| folder.join(name)))
        .filter(|path| path.exists())
        .collect()
}

impl<'w> Builder<'w> {
    /// A builder whose programs cannot read `secrets`, wherever those lie.
    pub fn new(workspace: &'w Workspace, secrets: &[PathBuf]) -> Self {
        let system = Access::system([secrets, &installed_answers()].concat());
        Self {
            workspace,
            system,
            build_options: BuildOptions::default(),
            toolchains: Default::default(),
            others: Default::default(),
            can_zero: Default::default(),
            self_tests: Default::default(),
        }
    }

    /// The same builder, for an assignment that has a `build_options` of its own.
    pub fn by(mut self, build_options: BuildOptions) -> Self {
        self.system.read.extend(build_options.libraries.paths().cloned());
        Self { build_options, ..self }
    }

    /// The tools of `language`, or what to install.
    pub fn toolchain(&self, language: &Language) -> Result<&Toolchain, Problem> {
        self.toolchains[language.index()]
            .get_or_init(|| Toolchain::find_where(language, |found| self.can_use(found)))
            .as_ref()
            .map_err(|cause| Problem::Grader(cause.clone()))
    }

    fn can_use(&self, toolchain: &Toolchain) -> bool {
        self.workspace
            .unprivileged_user()
            .is_none_or(|unprivileged_user| unprivileged_user.can_use(toolchain.read.iter().map(PathBuf::as_path)))
    }

    /// The newest installed version of `language` that `is_wanted` and runs a right program.
    pub fn other_toolchain(
        &self,
        language: &'static Language,
        is_wanted: impl Fn(Version) -> bool,
    ) -> Option<&Toolchain> {
        let all = self.others[language.index()].get_or_init(|| {
            let found = crate::grade::build::installed::tools(language)
                .into_iter()
                .filter_map(|tool| Toolchain::at(language, &tool).ok());
            let mut found: Vec<Toolchain> = found.filter(|found| self.can_use(found)).collect();
            found.sort_by_key(|found| std::cmp::Reverse(found.number()));
            found.into_iter().map(|toolchain| Other { toolchain, works: OnceLock::new() }).collect()
        });
        let works = |other: &&Other| {
            *other.works.get_or_init(|| self.try_out(language, &other.toolchain, &BUILD_LIMITS).is_ok())
        };
        all.iter()
            .filter(|other| other.toolchain.number().is_some_and(&is_wanted))
            .find(works)
            .map(|other| &other.toolchain)
    }

    /// Finds the program among `files` and builds it. `stems` are the file names to prefer, and `memory` is the
    /// limit that a runtime should size its heap by.
    pub fn build(&self, files: &Files, stems: &[&str], memory: u64) -> Result<Program, Problem> {
        if let Some(commands) = &self.build_options.commands {
            return self.build_by(commands, files);
        }
        let files = self.build_options.arranged(files, stems);
        let (language, entry) = language::choose(&files, stems)?;
        self.build_entry(&files, language, entry, memory)
    }

    /// Builds the program that starts in `entry`.
    pub fn build_entry(
        &self,
        files: &Files,
        language: &'static Language,
        entry: &str,
        memory: u64,
    ) -> Result<Program, Problem> {
        self.build_any_version(&Order { files, language, entry, memory })
    }

    pub fn build_with(&self, order: &Order<'_>, toolchain: &Toolchain) -> Result<Program, Problem> {
        let (Order { files, language, entry, memory }, folder) = (*order, self.workspace.folder()?);
        let (home, is_usual) = (folder.path(), toolchain.tool == self.toolchain(language)?.tool);
        let libraries = &self.build_options.libraries;
        let can_zero = || {
            *self.can_zero[language.index()]
                .get_or_init(|| ask(&toolchain.tool, &[ZEROES, "-E", "-x", "c", "-"]).is_ok())
        };
        let fill =
            if self.build_options.zeroes && ["c", "cpp"].contains(&language.name) && can_zero() { ZEROES } else { "" };
        let speed = if self.build_options.optimises { "-O2" } else { "" };
        let recipe =
            (language.recipe)(&Setting { files, entry, toolchain, is_usual, home, memory, libraries, fill, speed });
        write_source(home, &recipe.source)?;
        let mut access = self.system.clone();
        access.read.extend(toolchain.read.iter().cloned().chain([home.to_owned()]));
        let Recipe { attempts, doubt, run, by_hand, .. } = recipe;
        let worked = match (self.compile(language, toolchain, attempts, access.clone(), home), doubt) {
            (Err(Problem::Build(log)), Some(doubt)) => {
                let first = log.lines().find(|line| line.contains("error")).unwrap_or_default();
                return Err(Problem::Review(format!("{doubt}: {first}")));
            }
            (worked, _) => worked?,
        };
        let by_hand = (worked.by_hand.or(by_hand.0), by_hand.1);
        let uses_cmd = files.source.values().any(|text| crate::grade::build::program::calls_cmd(text));
        let console = uses_cmd.then(|| "its commands for the Windows console, such as cls, do nothing here".to_owned());
        Ok(Program {
            command: Command { words: run, path: vec![toolchain.bin()], env: libraries.variables(), folder: None },
            workdir_files: self.build_options.workdir_files(),
            compiled_by: worked.words,
            notes: worked.notes.into_iter().chain(console).collect(),
            doubt: None,
            is_partial: worked.is_partial,
            access,
            language: Some(language),
            uses_usual_toolchain: is_usual,
            reads_the_clock: false,
            handed_in: if files.source.len() == 1 { Shell::HERE.word(entry) } else { ".".to_owned() },
            by_hand,
            build: Some(folder),
        })
    }

    /// Makes each attempt until one succeeds. The first failure is reported, unless a later one asks to be.
    fn compile(
        &self,
        language: &Language,
        toolchain: &Toolchain,
        attempts: Vec<Attempt>,
        mut access: Access,
        home: &Path,
    ) -> Result<Attempt, Problem> {
        access.write.push(home.to_owned());
        // Rust and Haskell link with the C compiler, which may have a home of its own.
        let linker = on_path("cc");
        access.read.extend(linker.iter().flat_map(|linker| crate::grade::build::toolchain::installation(linker)));
        let (sandbox, mut failure) = (Sandbox::new(self.workspace, &access)?, None);
        let path: Vec<PathBuf> =
            [toolchain.bin()].into_iter().chain(linker.and_then(|linker| Some(linker.parent()?.to_owned()))).collect();
        for attempt in attempts {
            attempt.source.iter().try_for_each(|source| write_source(home, source))?;
            let command = Command {
                words: attempt.words.clone(),
                path: path.clone(),
                folder: Some(home.to_owned()),
                ..Command::default()
            };
            let outcome = sandbox.run(&command, b"", &BUILD_LIMITS)?;
            let log = format!(
                "{}{}",
                String::from_utf8_lossy(&outcome.stdout[..outcome.stdout.len().min(4096)]),
                outcome.stderr
            );
            match outcome.ending {
                Ending::Exit(0) => return Ok(make_executable(&home.join(language::PROGRAM)).map(|()| attempt)?),
                Ending::Exit(_) if log.contains("No space left on device") => {
                    return Err(Problem::Grader(format!(
                        "the disk that holds {} is full",
                        self.workspace.root().display()
                    )));
                }
                Ending::Exit(_) if failure.is_none() || attempt.is_reported => {
                    failure = Some(language.missing_library(&log).unwrap_or(Problem::Build(log)));
                }
                Ending::Exit(_) => {}
                Ending::Signal(signal) => {
                    return Err(Problem::Grader(format!("the compiler crashed (signal {signal})")));
                }
                _ => {
                    return Err(Problem::Build(format!(
                        "the build passed its limits of 60 s, 2 GiB or 256 MiB of files\n{log}"
                    )));
                }
            }
        }
        failure.map_or_else(|| Ok(Attempt::default()), Err)
    }

    /// Builds and runs a right program with `toolchain`.
    fn try_out(&self, language: &'static Language, toolchain: &Toolchain, limits: &Limits) -> Result<(), Problem> {
        let (entry, text) = language.self_test;
        let order = Order { files: &Files::single(entry, text), language, entry, memory: limits.memory };
        let program = self.build_with(&order, toolchain)?;
        let outcome = Sandbox::new(self.workspace, &program.access)?.run(&program.command, b"21\n", limits)?;
        match (outcome.ending, outcome.stdout.trim_ascii()) {
            (Ending::Exit(0), b"42") => Ok(()),
            (Ending::Cpu | Ending::Memory, _) => {
                Err(Problem::Grader("it cannot start within --time-limit and --memory-limit".to_owned()))
            }
            (ending, _) => Err(Problem::Grader(format!("{ending:?} {}", outcome.stderr))),
        }
    }

    /// Proves that a right program in `language` passes here under `limits`. It is tried once, when first asked.
    pub fn self_test(&self, language: &'static Language, limits: &Limits) -> Result<(), Problem> {
        let toolchain = self.toolchain(language)?;
        let attempt = || self.try_out(language, toolchain, limits);
        let explain = |problem: Problem| {
            let cause: String =
                problem.to_string().split_whitespace().collect::<Vec<_>>().join(" ").chars().take(300).collect();
            format!(
                "a right {} program fails here too ({cause}); raise the limit, or install {}",
                language.title, language.install
            )
        };
        self.self_tests[language.index()].get_or_init(|| attempt().map_err(explain)).clone().map_err(Problem::Grader)
    }
}

fn write_source(home: &Path, source: &BTreeMap<String, String>) -> Result<(), Problem> {
    for (path, text) in source {
        let target = home.join(path);
        let written = fs::create_dir_all(target.parent().unwrap_or(home)).and_then(|()| fs::write(&target, text));
        written.map_err(|error| match error.kind() {
            std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded => error.into(),
            _ => Problem::Review(format!("{path} cannot be unpacked: {error}")),
        })?;
    }
    Ok(())
}

/// The sandbox ignores a compiler's `chmod`. A link is left alone, since it could lead anywhere.
pub fn make_executable(program: &Path) -> std::io::Result<()> {
    #[cfg(unix)]
    if program.symlink_metadata().is_ok_and(|file| file.is_file()) {
        fs::set_permissions(program, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    let _ = program;
    Ok(())
}
