//! The shell commands with which a teacher has submissions built and run.

use std::ffi::OsString;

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
        self.tools().into_iter().find(|tool| on_path(tool).is_none())
    }
}

fn split(line: &str) -> Vec<String> {
    shlex::split(line).unwrap_or_default()
}

pub fn first_word(line: &str) -> Option<String> {
    split(line).into_iter().next()
}

/// The words that have a shell run `line`, with any further arguments after it.
pub fn in_shell(line: &str) -> Vec<OsString> {
    if cfg!(windows) {
        let cmd = on_path("cmd").unwrap_or_else(|| "cmd".into());
        return vec![cmd.into(), "/c".into(), line.into()];
    }
    let is_one_command = !line.contains([';', '&', '|', '(', '=', '\n']);
    let exec = if is_one_command { "exec " } else { "" };
    ["/bin/sh", "-c", &format!("{exec}{line} \"$@\""), "sh"].map(OsString::from).to_vec()
}
