//! Builds a program by its language's recipe, in the sandbox, and remembers what it learns of each toolchain.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use regex::Regex;

use super::disk::{make_executable, write_source};
use super::input_hook;
use super::language::versions::Version;
use super::language::{LANGUAGES, Language, LanguageId};
use super::options::BuildOptions;
use super::other_versions;
use super::program::Program;
use super::recipe::{self, Attempt, ByHand, PROGRAM, RecipeInput};
use super::toolchain::{Toolchain, installation, on_path};
use super::trial::Trial;
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::model::shell::Shell;
use crate::grade::regex;
use crate::grade::sandbox::{Access, Command, Sandbox, Workspace};
use crate::grade::syntax::Files;

pub const BUILD_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    asleep: Duration::from_secs(30),
    memory: 2 << 30,
    output: 1 << 20,
    disk: 256 << 20,
};

/// Makes C and C++ put 0 in each variable that is not set. Compilers before GCC 12 do not have it.
pub const ZEROING_FLAG: &str = "-ftrivial-auto-var-init=zero";

/// One program that is to be built.
#[derive(Clone, Copy)]
pub struct BuildRequest<'a> {
    pub files: &'a Files,
    pub language: &'static Language,
    pub entry: &'a str,
    pub memory: u64,
}

/// A version of a language that is not the usual one.
struct OtherVersion {
    toolchain: Toolchain,
    passes_self_test: OnceLock<bool>,
}

/// What is known of one language's tools. Each part is found out when it is first wanted.
#[derive(Default)]
struct KnownTools {
    usual: OnceLock<Result<Toolchain, String>>,
    /// The newest first.
    other_versions: OnceLock<Vec<OtherVersion>>,
    self_test: OnceLock<Result<(), String>>,
}

/// Builds programs.
pub struct Builder<'w> {
    /// Where builds and runs take place.
    pub workspace: &'w Workspace,
    /// What every program may use.
    pub(super) system: Access,
    pub build_options: BuildOptions,
    tools: Arc<[KnownTools; LANGUAGES.len()]>,
    pub(super) trial: Option<Trial<Result<Program, Problem>>>,
}

impl<'w> Builder<'w> {
    /// A builder whose programs cannot read `secrets`, wherever those lie.
    pub fn new(workspace: &'w Workspace, secrets: &[PathBuf]) -> Self {
        let system = Access::system([secrets, &installed_answers()].concat());
        Self { workspace, system, build_options: BuildOptions::default(), tools: Arc::default(), trial: None }
    }

    /// A builder for one edited program.
    pub fn for_trial(&self, trial: Trial<Result<Program, Problem>>) -> Self {
        Self {
            workspace: self.workspace,
            system: self.system.clone(),
            build_options: self.build_options.clone(),
            tools: Arc::clone(&self.tools),
            trial: Some(trial),
        }
    }

    /// The same builder, for an assignment that has options of its own.
    pub fn by(mut self, build_options: BuildOptions) -> Self {
        self.system.read.extend(build_options.libraries.paths().cloned());
        Self { build_options, ..self }
    }

    /// The tools of `language`, or what to install.
    pub fn toolchain(&self, language: &Language) -> Result<&Toolchain, Problem> {
        let usual = &self.tools[language.index()].usual;
        let found = usual.get_or_init(|| {
            // Installers on Windows often leave a tool off the PATH.
            let elsewhere = || if cfg!(windows) { other_versions::tools(language) } else { Vec::new() };
            Toolchain::find(language, elsewhere, |toolchain| self.can_use(toolchain) && toolchain.can_build(language))
        });
        found.as_ref().map_err(|cause| Problem::Grader(cause.clone()))
    }

    fn can_use(&self, toolchain: &Toolchain) -> bool {
        self.workspace.unprivileged_user().is_none_or(|user| user.can_use(&toolchain.read))
    }

    /// The newest installed version of `language` that `is_wanted` and runs a right program.
    pub(super) fn other_toolchain(
        &self,
        language: &'static Language,
        is_wanted: impl Fn(Version) -> bool,
    ) -> Option<&Toolchain> {
        let versions = self.tools[language.index()].other_versions.get_or_init(|| self.find_other_versions(language));
        for OtherVersion { toolchain, passes_self_test } in versions {
            if toolchain.number().is_some_and(&is_wanted)
                && *passes_self_test.get_or_init(|| self.run_right_program(language, toolchain, &BUILD_LIMITS).is_ok())
            {
                return Some(toolchain);
            }
        }
        None
    }

    fn find_other_versions(&self, language: &Language) -> Vec<OtherVersion> {
        let mut versions = Vec::new();
        for tool in other_versions::tools(language) {
            if let Ok(toolchain) = Toolchain::at(language, &tool)
                && self.can_use(&toolchain)
            {
                versions.push(OtherVersion { toolchain, passes_self_test: OnceLock::new() });
            }
        }
        versions.sort_by_key(|version| Reverse(version.toolchain.number()));
        versions
    }

    fn zeroing_flag(&self, language: &Language, toolchain: &Toolchain) -> Option<&'static str> {
        let is_wanted = self.build_options.zeroes && language.is_c_or_cpp();
        (is_wanted && toolchain.knows_flag(language, ZEROING_FLAG)).then_some(ZEROING_FLAG)
    }

    pub(super) fn build_with(&self, request: &BuildRequest<'_>, toolchain: &Toolchain) -> Result<Program, Problem> {
        let BuildRequest { files, language, entry, memory } = *request;
        let folder = self.workspace.folder()?;
        let home = folder.path();
        let is_usual_toolchain = toolchain.tool == self.toolchain(language)?.tool;
        let libraries = &self.build_options.libraries;
        let input = RecipeInput {
            files,
            language,
            entry,
            toolchain,
            is_usual_toolchain,
            home,
            memory,
            libraries,
            zeroing_flag: self.zeroing_flag(language, toolchain),
            optimises: self.build_options.optimises,
        };
        let mut recipe = recipe::recipe(&input);
        let hook = input_hook::add_to(&mut recipe, &input);
        write_source(home, &recipe.source)?;

        let mut access = self.system.clone();
        access.read.extend_from_slice(&toolchain.read);
        access.read.push(home.to_owned());
        let attempt = match (self.compile(language, toolchain, recipe.attempts, access.clone(), home), recipe.doubt) {
            (Err(Problem::Build(log)), Some(doubt)) => {
                let first_error = log.lines().find(|line| line.contains("error")).unwrap_or_default();
                return Err(Problem::Review(format!("{doubt}: {first_error}")));
            }
            (compiled, _) => compiled?,
        };

        let mut notes = attempt.notes;
        if files.source.values().any(|text| calls_cmd(text)) {
            notes.push("its commands for the Windows console, such as cls, do nothing here".to_owned());
        }
        let command = Command {
            words: recipe.run,
            path: vec![toolchain.bin()],
            env: libraries.clone().with_python_folder(hook.python_folder).variables(),
            folder: None,
            announces_reads: hook.announces_reads,
        };
        let by_hand = ByHand { build: attempt.by_hand.or(recipe.by_hand.build), run: recipe.by_hand.run };
        let handed_in = if files.source.len() == 1 { Shell::HERE.word(entry) } else { ".".to_owned() };
        let mut program = Program {
            language: Some(language),
            uses_usual_toolchain: is_usual_toolchain,
            may_pause_unseen: hook.may_pause_unseen,
            notes,
            is_partial: attempt.is_partial,
            workdir_files: self.build_options.workdir_files(),
            compiled_by: attempt.words,
            build: Some(Arc::new(folder)),
            ..Program::new(command, access, by_hand, handed_in)
        };
        if self.build_options.uses_files {
            program.allow_other_spellings(files);
        }
        Ok(program)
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
        let mut attempts: Vec<(usize, Attempt)> = attempts.into_iter().enumerate().collect();
        let known_attempt = self.trial.as_ref().map(|trial| &trial.limits.attempt);
        if let Some(&known) = known_attempt.and_then(OnceLock::get).filter(|&&known| known < attempts.len()) {
            attempts = vec![attempts.swap_remove(known)];
            // An edited script that does not parse fails as soon as it is run.
            if matches!(language.id, LanguageId::Python | LanguageId::JavaScript) {
                return Ok(attempts.remove(0).1);
            }
        }
        access.write.push(home.to_owned());
        let mut command = Command { path: vec![toolchain.bin()], folder: Some(home.to_owned()), ..Command::default() };
        // Rust and Haskell link with the C compiler, which may have a home of its own.
        if let Some(linker) = on_path("cc") {
            access.read.extend(installation(&linker));
            command.path.extend(linker.parent().map(Path::to_owned));
        }
        let sandbox = Sandbox::new(self.workspace, &access)?;
        let mut failure = None;
        for (position, attempt) in attempts {
            if let Some(source) = &attempt.source {
                write_source(home, source)?;
            }
            command.words.clone_from(&attempt.words);
            let output = sandbox.run(&command, b"", &BUILD_LIMITS)?;
            if output.ending == Ending::Exit(0) {
                make_executable(&home.join(PROGRAM))?;
                known_attempt.map(|known| known.set(position));
                return Ok(attempt);
            }
            let log = self.compilers_refusal(&output)?;
            if failure.is_none() || attempt.is_reported {
                failure = Some(language.missing_library(&log).unwrap_or(Problem::Build(log)));
            }
        }
        Err(failure.unwrap_or_else(|| Problem::Grader(format!("there is no way to build {}", language.title))))
    }

    /// The log of a compiler that has refused a program. It is an error if no other attempt could do better.
    fn compilers_refusal(&self, output: &RunOutput) -> Result<String, Problem> {
        const MOST_OF_STDOUT: usize = 4096;
        let stdout = String::from_utf8_lossy(&output.stdout[..output.stdout.len().min(MOST_OF_STDOUT)]);
        let log = format!("{stdout}{}", output.stderr);
        match output.ending {
            Ending::Exit(_) if log.contains("No space left on device") => {
                Err(Problem::Grader(format!("the disk that holds {} is full", self.workspace.root().display())))
            }
            Ending::Exit(_) => Ok(log),
            Ending::Signal(signal) => Err(Problem::Grader(format!("the compiler crashed (signal {signal})"))),
            _ => Err(Problem::Build(format!("the build passed its limits of 60 s, 2 GiB or 256 MiB of files\n{log}"))),
        }
    }

    /// Builds and runs a right program with `toolchain`.
    fn run_right_program(
        &self,
        language: &'static Language,
        toolchain: &Toolchain,
        limits: &Limits,
    ) -> Result<(), Problem> {
        let (entry, text) = language.self_test;
        let request = BuildRequest { files: &Files::single(entry, text), language, entry, memory: limits.memory };
        let program = self.build_with(&request, toolchain)?;
        let output = Sandbox::new(self.workspace, &program.access)?.run(&program.command, b"21\n", limits)?;
        match (output.ending, output.stdout.trim_ascii()) {
            (Ending::Exit(0), b"42") => Ok(()),
            (Ending::Cpu | Ending::Memory, _) => {
                Err(Problem::Grader("it cannot start within --time-limit and --memory-limit".to_owned()))
            }
            (ending, _) => Err(Problem::Grader(format!("{ending:?} {}", output.stderr))),
        }
    }

    /// Proves that a right program in `language` passes here under `limits`. It is tried once, when first asked.
    pub fn self_test(&self, language: &'static Language, limits: &Limits) -> Result<(), Problem> {
        let toolchain = self.toolchain(language)?;
        let result = self.tools[language.index()].self_test.get_or_init(|| {
            self.run_right_program(language, toolchain, limits).map_err(|problem| self_test_failure(language, &problem))
        });
        result.clone().map_err(Problem::Grader)
    }
}

fn self_test_failure(language: &Language, problem: &Problem) -> String {
    const LONGEST_CAUSE: usize = 300;
    let one_line = problem.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    let cause: String = one_line.chars().take(LONGEST_CAUSE).collect();
    format!(
        "a right {} program fails here too ({cause}); raise the limit, or install {}",
        language.title, language.install
    )
}

/// Our own commands, wherever a program might find them, since they hold the answers.
fn installed_answers() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Ok(grade) = std::env::current_exe() {
        folders.extend(grade.parent().map(Path::to_owned));
    }
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    folders.extend(std::env::split_paths(&search_path).filter(|folder| folder.is_absolute()));
    folders.extend(["/usr/local/bin", "/usr/bin"].map(PathBuf::from));

    let mut commands = Vec::new();
    for folder in folders {
        let paths = crate::filter::NAMES.iter().chain(&["grade"]).map(|name| folder.join(name));
        commands.extend(paths.filter(|path| path.exists()));
    }
    commands
}

/// Whether `source` starts Windows's command interpreter, for which the sandbox has a stand-in.
fn calls_cmd(source: &str) -> bool {
    static CMD: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?i)["']cmd(?:\.exe)?["', ]+/c\b"#));
    !cfg!(windows) && source.contains('/') && CMD.is_match(source)
}
