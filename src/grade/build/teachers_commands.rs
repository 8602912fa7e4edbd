//! Builds and runs a submission by the teacher's own commands, in any language that is installed.

use std::fs;
use std::path::{Path, PathBuf};

use super::builder::{BUILD_LIMITS, make_executable};
use super::toolchain::{installation, on_path};
use super::{Builder, Program, language};
use crate::grade::intake::Files;
use crate::grade::model::case::FileContents;
use crate::grade::model::problem::Problem;
use crate::grade::model::run::Ending;
use crate::grade::sandbox::{Access, Command, Sandbox, WorkdirFile, WorkdirFiles};

/// A larger file is not copied for each run, and so cannot be changed by one.
const MOST_COPIED: u64 = 256 << 10;

#[derive(Clone, Debug)]
pub struct Commands {
    pub build: Option<String>,
    pub run: String,
}

fn words(line: &str) -> Vec<String> {
    shlex::split(line).unwrap_or_default()
}

/// The command that has a shell run `line`, with any further arguments after it.
fn in_shell(line: &str) -> Vec<std::ffi::OsString> {
    if cfg!(windows) {
        let cmd = on_path("cmd").unwrap_or_else(|| "cmd".into());
        return vec![cmd.into(), "/c".into(), line.into()];
    }
    let is_simple = !line.contains([';', '&', '|', '(', '=', '\n']);
    ["/bin/sh", "-c", &format!("{}{line} \"$@\"", if is_simple { "exec " } else { "" }), "sh"].map(Into::into).to_vec()
}

impl Commands {
    fn lines(&self) -> impl Iterator<Item = &String> {
        self.build.iter().chain([&self.run])
    }

    /// The tools that the commands start with, where those are not the submission's own files.
    pub fn tools(&self) -> Vec<String> {
        let first = self.lines().filter_map(|line| words(line).into_iter().next());
        first
            .filter(|word| !word.contains(['/', '=']) && !["cd", "exec", "for", "if"].contains(&word.as_str()))
            .collect()
    }

    pub fn missing_tool(&self) -> Option<String> {
        self.tools().into_iter().find(|tool| on_path(tool).is_none())
    }

    /// All that was handed in, out of any folder that only wraps it. A course site renames what is uploaded, so a
    /// lone file also goes by the name that a command has for one with its ending.
    fn contents(&self, files: &Files) -> FileContents {
        let source = files.source.iter().map(|(path, text)| (path.clone(), text.clone().into_bytes()));
        let mut all: FileContents = source.chain(files.data.clone()).collect();
        let named: Vec<String> = self.lines().flat_map(|line| words(line)).collect();
        while let Some(top) = all.keys().next().and_then(|path| path.split_once('/')).map(|(top, _)| format!("{top}/"))
            && all.keys().all(|path| path.starts_with(&top))
            && !named.iter().any(|word| format!("{}/", word.trim_start_matches("./")).starts_with(&top))
        {
            all = all.into_iter().map(|(path, bytes)| (path[top.len()..].to_owned(), bytes)).collect();
        }
        let ending = |path: &str| Path::new(path).extension().map(ToOwned::to_owned);
        if let (1, Some((path, bytes))) = (all.len(), all.first_key_value()) {
            let is_plain = |word: &&String| word.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
            let mut alike =
                named.iter().filter(is_plain).filter(|word| ending(word).is_some() && ending(word) == ending(path));
            if let Some(name) = alike.next() {
                all = [(name.clone(), bytes.clone())].into();
            }
        }
        all
    }
}

/// Adds what a build has left in `folder`. A link could lead anywhere, so it is left out.
fn collect(folder: &Path, above: &str, workdir_files: &mut WorkdirFiles) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, about) = (format!("{above}{}", entry.file_name().to_string_lossy()), entry.metadata()?);
        if about.is_dir() && above.matches('/').count() < 32 {
            collect(&entry.path(), &format!("{name}/"), workdir_files)?;
        } else if about.is_file() {
            let bytes = (about.len() <= MOST_COPIED).then(|| fs::read(entry.path())).transpose()?;
            let is_program =
                |bytes: &Vec<u8>| [&b"\x7FELF"[..], b"#!", b"\xCF\xFA"].iter().any(|start| bytes.starts_with(start));
            let laid = match bytes.filter(|bytes| !is_program(bytes)) {
                Some(bytes) => WorkdirFile::Bytes(bytes),
                None => make_executable(&entry.path()).map(|()| WorkdirFile::Link(entry.path()))?,
            };
            workdir_files.insert(name, laid);
        }
    }
    Ok(())
}

/// Why a build failed. A tool that this machine lacks is not the student's fault.
fn failure(log: String) -> Problem {
    static NO_TOOL: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        crate::grade::regex(
            r"(?m)^(?:make(?:\[\d+\])?|/bin/sh|sh)(?:: \d+)?: ([\w+.-]+): (?:(?:command )?not found|No such file or directory|Permission denied)",
        )
    });
    let lacking = NO_TOOL
        .captures(&log)
        .map(|found| Problem::Review(format!("its build needs {}, which cannot be run here", &found[1])));
    let library = || language::LANGUAGES.iter().find_map(|language| language.missing_library(&log));
    lacking.or_else(library).unwrap_or(Problem::Build(log))
}

impl Builder<'_> {
    /// What the commands need to read, and where their tools are.
    fn tools_for(&self, commands: &Commands, contents: &FileContents) -> (Access, Vec<PathBuf>) {
        let (mut access, mut path) = (self.system.clone(), Vec::new());
        let named: Vec<String> = commands.lines().flat_map(|line| words(line)).collect();
        let of_files = contents.keys().filter_map(|name| language::of(name));
        let of_commands =
            language::LANGUAGES.iter().filter(|own| named.iter().any(|word| own.tools.contains(&word.as_str())));
        for toolchain in of_files.chain(of_commands).filter_map(|language| self.toolchain(language).ok()) {
            access.read.extend(toolchain.read.iter().cloned());
            path.push(toolchain.bin());
        }
        for tool in commands.tools().iter().map(String::as_str).chain(["cc"]).filter_map(on_path) {
            access.read.extend(installation(&tool));
            path.extend(tool.parent().map(Path::to_owned));
        }
        path.dedup();
        (access, path)
    }

    pub fn build_by(&self, commands: &Commands, files: &Files) -> Result<Program, Problem> {
        let (folder, mut contents) = (self.workspace.folder()?, commands.contents(files));
        if contents.is_empty() {
            return Err(Problem::Review("no program found: nothing was handed in".to_owned()));
        }
        contents.extend(self.build_options.support.clone());
        let home = folder.path();
        for (name, bytes) in &contents {
            let target = home.join(name);
            fs::create_dir_all(target.parent().unwrap_or(home))
                .and_then(|()| fs::write(&target, bytes))
                .and_then(|()| if bytes.starts_with(b"#!") { make_executable(&target) } else { Ok(()) })
                .map_err(|error| Problem::Review(format!("{name} cannot be unpacked: {error}")))?;
        }
        let (mut access, path) = self.tools_for(commands, &contents);
        access.read.push(home.to_owned());
        let mut command =
            Command { words: Vec::new(), path, env: self.build_options.libraries.variables(), folder: None };
        if let Some(build) = &commands.build {
            let writing = Access { write: [access.write.clone(), vec![home.to_owned()]].concat(), ..access.clone() };
            let building = Command { words: in_shell(build), folder: Some(home.to_owned()), ..command.clone() };
            let outcome = Sandbox::new(self.workspace, &writing)?.run(&building, b"", &BUILD_LIMITS)?;
            let printed = String::from_utf8_lossy(&outcome.stdout[..outcome.stdout.len().min(2000)]).into_owned();
            match outcome.ending {
                Ending::Exit(0) => {}
                Ending::Exit(_) | Ending::Signal(_) => return Err(failure(outcome.stderr + &printed)),
                _ => return Err(Problem::Build(format!("`{build}` passed the limits of a build\n{}", outcome.stderr))),
            }
        }
        let mut workdir_files = WorkdirFiles::new();
        collect(home, "", &mut workdir_files)?;
        workdir_files.retain(|name, _| !self.build_options.outputs.contains(name));
        let started = words(&commands.run).into_iter().next().unwrap_or_default();
        if started.strip_prefix("./").is_some_and(|name| !workdir_files.contains_key(name) && !cfg!(windows)) {
            return Err(Problem::Build(format!("error: there is no {started} to run, after the build")));
        }
        command.words = in_shell(&commands.run);
        Ok(Program {
            uses_usual_toolchain: false,
            command,
            access,
            language: None,
            reads_the_clock: false,
            by_hand: (commands.build.clone(), commands.run.clone()),
            handed_in: format!("-- {}", commands.run),
            notes: Vec::new(),
            doubt: None,
            is_partial: false,
            workdir_files,
            compiled_by: Vec::new(),
            build: Some(folder),
        })
    }
}
