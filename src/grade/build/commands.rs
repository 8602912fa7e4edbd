//! The shell commands with which a teacher has submissions built and run.

use std::ffi::OsString;

use super::language;
use super::toolchain::on_path;

#[derive(Clone, Debug)]
pub struct Commands {
    pub build: Option<String>,
    pub run: String,
}

impl Commands {
    fn lines(&self) -> impl Iterator<Item = &String> {
        self.build.iter().chain([&self.run])
    }

    /// The words of both commands.
    pub(super) fn words(&self) -> Vec<String> {
        self.lines().flat_map(|line| split(line)).collect()
    }

    /// The tools that the commands start with, where those are not the submission's own files.
    pub fn tools(&self) -> Vec<String> {
        const SHELL_WORDS: [&str; 4] = ["cd", "exec", "for", "if"];
        let first_words = self.lines().filter_map(|line| first_word(line));
        first_words.filter(|word| !word.contains(['/', '=']) && !SHELL_WORDS.contains(&word.as_str())).collect()
    }

    pub fn missing_tool(&self) -> Option<String> {
        // On Windows, a language's tool is found under the name that it has there.
        let is_found_later = |tool: &str| cfg!(windows) && language::of_tool(tool).is_some();
        self.tools().into_iter().find(|tool| !is_found_later(tool) && on_path(tool).is_none())
    }
}

fn split(line: &str) -> Vec<String> {
    shlex::split(line).unwrap_or_default()
}

pub fn first_word(line: &str) -> Option<String> {
    split(line).into_iter().next()
}

/// The words that run `line` on Windows, which has no such shell, if it is nothing but a program and its arguments.
pub fn without_shell(line: &str) -> Option<Vec<String>> {
    const SHELL_SIGNS: [char; 12] = [';', '&', '|', '(', '<', '>', '*', '?', '$', '`', '~', '\n'];
    let words = split(line);
    (!line.contains(SHELL_SIGNS) && !words.first()?.contains('=')).then_some(words)
}

/// The words that have a shell run `line`, with any further arguments after it.
pub fn in_shell(line: &str) -> Vec<OsString> {
    let is_one_command = !line.contains([';', '&', '|', '(', '=', '\n']);
    let exec = if is_one_command { "exec " } else { "" };
    ["/bin/sh", "-c", &format!("{exec}{line} \"$@\""), "sh"].map(OsString::from).to_vec()
}
