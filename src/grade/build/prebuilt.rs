//! A program that comes already built, as `grade run ASSIGNMENT -- COMMAND`.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::language::LANGUAGES;
use super::shell::Shell;
use super::toolchain::{Toolchain, installation};
use super::{Builder, Program};
use crate::grade::model::problem::Problem;
use crate::grade::sandbox::Command;

pub fn locate(word: &Path) -> Option<PathBuf> {
    which::which(word).ok().and_then(|path| std::path::absolute(path).ok())
}

/// The `#!` line of a script.
fn interpreter_line(path: &Path) -> Option<String> {
    let mut start = Vec::new();
    File::open(path).ok()?.take(256).read_to_end(&mut start).ok()?;
    Some(String::from_utf8_lossy(start.strip_prefix(b"#!")?).lines().next()?.to_owned())
}

/// The toolchain, if `word` names a tool that we know, such as `python3.12` or `java`.
pub fn toolchain(word: &str) -> Option<Result<Toolchain, String>> {
    let name = Path::new(word)
        .file_name()?
        .to_str()?
        .trim_end_matches(".exe")
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let language = LANGUAGES.iter().find(|language| language.tools.contains(&name))?;
    Some(Toolchain::at(language, &locate(Path::new(word))?))
}

impl Builder<'_> {
    /// The program that `words` start. It may read the current folder, and the files that `words` name.
    pub fn command(&self, words: &[OsString]) -> Result<Program, Problem> {
        if self.build_options.uses_files {
            return Err(Problem::Grader(
                "this assignment lays files beside a program, or reads those that it writes; name its source, not a command"
                    .to_owned(),
            ));
        }
        let first = Path::new(&words[0]);
        let hint = if first.is_file() { "; it is not executable, or needs ./ before it" } else { "" };
        let found = locate(first)
            .ok_or_else(|| Problem::Grader(format!("cannot find the command {}{hint}", first.display())))?;
        let folder = std::env::current_dir()?;
        let mut access = self.system.clone();
        let mut command = Command { words: words.to_vec(), folder: Some(folder.clone()), ..Command::default() };
        access.read.push(folder);
        access.read.extend(installation(&found).into_iter().filter(|part| !part.ends_with("bin")));
        command.words[0] = found.clone().into();

        // A shell's script, a class path and a `#!` line all name things inside one word.
        let text = words.iter().map(|word| word.to_string_lossy().into_owned()).chain(interpreter_line(&found));
        let pieces: Vec<String> = text
            .flat_map(|text| text.split([' ', ':', ';', '|', '&', '\'', '"']).map(str::to_owned).collect::<Vec<_>>())
            .collect();
        access.read.extend(words[1..].iter().map(PathBuf::from).filter(|path| path.exists()));
        access.read.extend(
            pieces
                .iter()
                .map(PathBuf::from)
                .filter(|path| path.is_file() && !words.contains(&path.clone().into()) && !self.is_secret(path)),
        );
        for (index, toolchain) in
            pieces.iter().enumerate().filter_map(|(index, piece)| Some((index, toolchain(piece)?)))
        {
            let toolchain = toolchain.map_err(Problem::Grader)?;
            if index == 0 {
                command.words[0] = toolchain.tool.clone().into();
            }
            command.path.push(toolchain.bin());
            access.read.extend(toolchain.read);
        }
        if let Some(script) = words
            .get(1)
            .map(Path::new)
            .filter(|path| crate::grade::build::language::of(&path.to_string_lossy()).is_some())
            && !script.exists()
            && !words[1].to_string_lossy().contains(' ')
        {
            return Err(Problem::Grader(format!("cannot find {}", script.display())));
        }
        let spelt: Vec<String> = words.iter().map(|word| Shell::HERE.word(&word.to_string_lossy())).collect();
        let line = [&[Shell::HERE.program(&first.to_string_lossy())], &spelt[1..]].concat().join(" ");
        let handed_in = format!("-- {}", spelt.join(" "));
        Ok(Program {
            uses_usual_toolchain: false,
            command,
            access,
            reads_the_clock: true,
            language: None,
            notes: Vec::new(),
            doubt: None,
            is_partial: false,
            by_hand: (None, line),
            handed_in,
            workdir_files: Default::default(),
            compiled_by: Vec::new(),
            build: None,
        })
    }

    fn is_secret(&self, path: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        self.system
            .deny
            .iter()
            .filter_map(|denied| real(denied))
            .any(|denied| real(path).is_some_and(|path| path.starts_with(denied)))
    }
}
