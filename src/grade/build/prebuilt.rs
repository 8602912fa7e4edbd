//! A program that comes already built, as `grade run ASSIGNMENT -- COMMAND`.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::language;
use super::program::Program;
use super::recipe::ByHand;
use super::toolchain::{Toolchain, installation};
use crate::grade::model::problem::Problem;
use crate::grade::model::shell::Shell;
use crate::grade::sandbox::Command;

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
        let Some(executable) = locate(first) else {
            let hint = if first.is_file() { "; it is not executable, or needs ./ before it" } else { "" };
            return Err(Problem::Grader(format!("cannot find the command {}{hint}", first.display())));
        };
        let folder = std::env::current_dir()?;
        let mut command = Command { words: words.to_vec(), folder: Some(folder.clone()), ..Command::default() };
        command.words[0] = executable.clone().into();

        let mut access = self.system.clone();
        access.read.push(folder);
        access.read.extend(installation(&executable).into_iter().filter(|part| !part.ends_with("bin")));
        access.read.extend(words[1..].iter().map(PathBuf::from).filter(|path| path.exists()));
        for (index, piece) in pieces(words, &executable).iter().enumerate() {
            let path = Path::new(piece);
            if path.is_file() && !words.iter().any(|word| word == path) && !self.is_secret(path) {
                access.read.push(path.to_owned());
            }
            if let Some(toolchain) = named_toolchain(piece).transpose().map_err(Problem::Grader)? {
                if index == 0 {
                    command.words[0] = toolchain.tool.clone().into();
                }
                command.path.push(toolchain.bin());
                access.read.extend(toolchain.read);
            }
        }
        if let Some(script) = words.get(1).map(Path::new).filter(|word| is_missing_script(word)) {
            return Err(Problem::Grader(format!("cannot find {}", script.display())));
        }

        let mut spelt: Vec<String> = words.iter().map(|word| Shell::HERE.word(&word.to_string_lossy())).collect();
        let handed_in = format!("-- {}", spelt.join(" "));
        spelt[0] = Shell::HERE.program(&first.to_string_lossy());
        let by_hand = ByHand { build: None, run: spelt.join(" ") };
        Ok(Program { reads_the_clock: true, ..Program::new(command, access, by_hand, handed_in) })
    }

    fn is_secret(&self, path: &Path) -> bool {
        let Ok(path) = dunce::canonicalize(path) else { return false };
        self.system
            .deny
            .iter()
            .filter_map(|denied| dunce::canonicalize(denied).ok())
            .any(|denied| path.starts_with(denied))
    }
}

fn locate(word: &Path) -> Option<PathBuf> {
    std::path::absolute(which::which(word).ok()?).ok()
}

/// All that a command could be naming. A shell's script, a class path and a `#!` line name things inside one word.
fn pieces(words: &[OsString], executable: &Path) -> Vec<String> {
    let texts = words.iter().map(|word| word.to_string_lossy().into_owned()).chain(interpreter_line(executable));
    let mut pieces = Vec::new();
    for text in texts {
        pieces.extend(text.split([' ', ':', ';', '|', '&', '\'', '"']).map(str::to_owned));
    }
    pieces
}

/// The `#!` line of a script.
fn interpreter_line(path: &Path) -> Option<String> {
    const LONGEST: u64 = 256;
    let mut start = Vec::new();
    File::open(path).ok()?.take(LONGEST).read_to_end(&mut start).ok()?;
    Some(String::from_utf8_lossy(start.strip_prefix(b"#!")?).lines().next()?.to_owned())
}

/// The toolchain, if `word` names a tool that we know, such as `python3.12` or `java`.
fn named_toolchain(word: &str) -> Option<Result<Toolchain, String>> {
    let file_name = Path::new(word).file_name()?.to_str()?;
    let name = file_name.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let language = language::of_tool(name)?;
    Some(Toolchain::at(language, &locate(Path::new(word))?))
}

/// Whether `word` is the name of a source file that is not there. With a space in it, it may be a shell's script.
fn is_missing_script(word: &Path) -> bool {
    let text = word.to_string_lossy();
    language::of(&text).is_some() && !text.contains(' ') && !word.exists()
}
