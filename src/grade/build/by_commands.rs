//! Builds and runs a submission by the teacher's own commands, in any language that is installed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use regex::Regex;
use walkdir::WalkDir;

use super::builder::{BUILD_LIMITS, Builder};
use super::commands::{Commands, first_word, in_shell, without_shell};
use super::disk::{make_executable, unpacking_problem, write_file};
use super::language::{self, LANGUAGES};
use super::program::Program;
use super::recipe::ByHand;
use super::toolchain::{installation, on_path};
use crate::grade::model::case::FileContents;
use crate::grade::model::problem::Problem;
use crate::grade::model::run::Ending;
use crate::grade::regex;
use crate::grade::sandbox::{Access, Command, Sandbox, WorkdirFile, WorkdirFiles};
use crate::grade::syntax::Files;

/// A larger file is not copied for each run, and so cannot be changed by one.
const LARGEST_COPIED: u64 = 256 << 10;
/// What a build leaves deeper than this is not given to its runs.
const DEEPEST: usize = 33;

impl Builder<'_> {
    pub(super) fn build_by_commands(&self, commands: &Commands, files: &Files) -> Result<Program, Problem> {
        let mut contents = contents_for(commands, files);
        if contents.is_empty() {
            return Err(Problem::Review("no program found: nothing was handed in".to_owned()));
        }
        contents.extend(self.build_options.support.clone());
        let folder = self.workspace.folder()?;
        let home = folder.path();
        for (name, bytes) in &contents {
            write_script_or_file(home, name, bytes).map_err(|error| unpacking_problem(name, error))?;
        }

        let (mut access, path) = self.tools_for(commands, &contents);
        access.read.push(home.to_owned());
        let env = self.build_options.libraries.variables();
        let command = Command { words: self.words_for(&commands.run)?, path, env, ..Command::default() };
        if let Some(line) = &commands.build {
            let build = Command { words: self.words_for(line)?, folder: Some(home.to_owned()), ..command.clone() };
            let mut access = access.clone();
            access.write.push(home.to_owned());
            self.run_build(line, &build, &access)?;
        }

        let mut workdir_files = built_files(home)?;
        workdir_files.retain(|name, _| !self.build_options.outputs.contains(name));
        let started = first_word(&commands.run).unwrap_or_default();
        if !cfg!(windows) && started.strip_prefix("./").is_some_and(|name| !workdir_files.contains_key(name)) {
            return Err(Problem::Build(format!("error: there is no {started} to run, after the build")));
        }
        let by_hand = ByHand { build: commands.build.clone(), run: commands.run.clone() };
        let handed_in = format!("-- {}", commands.run);
        Ok(Program { workdir_files, build: Some(folder.into()), ..Program::new(command, access, by_hand, handed_in) })
    }

    /// The words that run one of the commands, which are written for a Unix shell.
    fn words_for(&self, line: &str) -> Result<Vec<OsString>, Problem> {
        if !cfg!(windows) {
            return Ok(in_shell(line));
        }
        let needs_shell = || Problem::Grader(format!("the assignment's command `{line}` needs a Unix shell; use WSL2"));
        let words = without_shell(line).ok_or_else(needs_shell)?;
        let program = match language::of_tool(&words[0]) {
            Some(language) => self.toolchain(language)?.tool.clone(),
            None if words[0].contains('/') => PathBuf::from(&words[0]),
            None => on_path(&words[0]).ok_or_else(needs_shell)?,
        };
        Ok(std::iter::once(program.into()).chain(words[1..].iter().map(Into::into)).collect())
    }

    /// What the commands need to read, and where their tools are.
    fn tools_for(&self, commands: &Commands, contents: &FileContents) -> (Access, Vec<PathBuf>) {
        let mut access = self.system.clone();
        let mut path = Vec::new();
        let words = commands.words();
        let of_files = contents.keys().filter_map(|name| language::of(name));
        let of_commands =
            LANGUAGES.iter().filter(|language| words.iter().any(|word| language.tools.contains(&word.as_str())));
        for toolchain in of_files.chain(of_commands).filter_map(|language| self.toolchain(language).ok()) {
            access.read.extend_from_slice(&toolchain.read);
            path.push(toolchain.bin());
        }
        for tool in commands.tools().iter().map(String::as_str).chain(["cc"]).filter_map(on_path) {
            access.read.extend(installation(&tool));
            path.extend(tool.parent().map(Path::to_owned));
        }
        path.dedup();
        (access, path)
    }

    fn run_build(&self, line: &str, command: &Command, access: &Access) -> Result<(), Problem> {
        const MOST_OF_STDOUT: usize = 2000;
        let output = Sandbox::new(self.workspace, access)?.run(command, b"", &BUILD_LIMITS)?;
        match output.ending {
            Ending::Exit(0) => Ok(()),
            Ending::Exit(_) | Ending::Signal(_) => {
                let stdout = String::from_utf8_lossy(&output.stdout[..output.stdout.len().min(MOST_OF_STDOUT)]);
                Err(build_failure(output.stderr + &stdout))
            }
            _ => Err(Problem::Build(format!("`{line}` passed the limits of a build\n{}", output.stderr))),
        }
    }
}

/// All that was handed in, arranged as the commands expect it.
fn contents_for(commands: &Commands, files: &Files) -> FileContents {
    let source = files.source.iter().map(|(path, text)| (path.clone(), text.clone().into_bytes()));
    let mut contents: FileContents = source.chain(files.data.clone()).collect();
    let words = commands.words();
    while let Some(wrapper) = wrapping_folder(&contents, commands) {
        contents = contents.into_iter().map(|(path, bytes)| (path[wrapper.len()..].to_owned(), bytes)).collect();
    }
    // A course site renames what is uploaded, so a lone file takes the name that a command has for one of its kind.
    if contents.len() == 1
        && let Some((path, bytes)) = contents.pop_first()
    {
        let name = words.into_iter().find(|word| is_name_of_the_same_kind(word, &path));
        contents.insert(name.unwrap_or(path), bytes);
    }
    contents
}

/// The folder, with its `/`, that holds all of `contents`, unless one of the commands names it.
fn wrapping_folder(contents: &FileContents, commands: &Commands) -> Option<String> {
    let (top, _) = contents.keys().next()?.split_once('/')?;
    let folder = format!("{top}/");
    let holds_all = contents.keys().all(|path| path.starts_with(&folder));
    let words = commands.words();
    let is_named = words.iter().any(|word| format!("{}/", word.trim_start_matches("./")).starts_with(&folder));
    // What is run is a file, so a folder of the same name is only the student's name for the project.
    let is_named_for_the_program = first_word(&commands.run).is_some_and(|word| word.trim_start_matches("./") == top);
    (holds_all && (!is_named || is_named_for_the_program)).then_some(folder)
}

/// Whether `word` is a plain file name with the ending of `path`.
fn is_name_of_the_same_kind(word: &str, path: &str) -> bool {
    let ending = Path::new(word).extension();
    word.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
        && ending.is_some()
        && ending == Path::new(path).extension()
}

fn write_script_or_file(home: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    write_file(home, name, bytes)?;
    if bytes.starts_with(b"#!") { make_executable(&home.join(name)) } else { Ok(()) }
}

/// What a build has left in `home`. A link could lead anywhere, so it is left out.
fn built_files(home: &Path) -> io::Result<WorkdirFiles> {
    let mut files = WorkdirFiles::new();
    for entry in WalkDir::new(home).max_depth(DEEPEST) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let relative = entry.path().strip_prefix(home).unwrap_or(entry.path());
            let name = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            files.insert(name, workdir_file(entry.path())?);
        }
    }
    Ok(files)
}

fn workdir_file(path: &Path) -> io::Result<WorkdirFile> {
    const PROGRAM_STARTS: [&[u8]; 3] = [b"\x7FELF", b"#!", b"\xCF\xFA"];
    if path.metadata()?.len() <= LARGEST_COPIED {
        let bytes = fs::read(path)?;
        if !PROGRAM_STARTS.iter().any(|start| bytes.starts_with(start)) {
            return Ok(WorkdirFile::Bytes(bytes));
        }
    }
    make_executable(path)?;
    Ok(WorkdirFile::Link(path.to_owned()))
}

/// Why a build failed. A tool or a library that this machine lacks is not the student's fault.
fn build_failure(log: String) -> Problem {
    static NO_TOOL: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?m)^(?:make(?:\[\d+\])?|/bin/sh|sh)(?:: \d+)?: ([\w+.-]+): (?:(?:command )?not found|No such file or directory|Permission denied)",
        )
    });
    if let Some(found) = NO_TOOL.captures(&log) {
        return Problem::Review(format!("its build needs {}, which cannot be run here", &found[1]));
    }
    LANGUAGES.iter().find_map(|language| language.missing_library(&log)).unwrap_or(Problem::Build(log))
}
