//! Someone at a terminal. Answers are whole lines, and the terminal's modes and cursor are never changed,
//! so `q` and Ctrl-C have nothing to restore.

use std::io::{self, IsTerminal};

use super::{Stop, say};
use crate::text::{Commas, Lines, Numbers, Result};

pub struct Player {
    answers: Lines<'static>,
    /// Whether stdout is a screen that can be redrawn.
    pub screen: bool,
    /// Whether it may be coloured.
    pub colour: bool,
}

impl Player {
    pub fn new() -> Self {
        let screen = io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let colour = screen && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Self { answers: Lines::new(io::stdin()), screen, colour }
    }

    /// One typed line, or `None` at the end of input. `q` quits.
    pub fn line(&mut self, prompt: &str) -> std::result::Result<Option<String>, Stop> {
        say(prompt);
        let Some(line) = self.answers.next_line()? else {
            say(if prompt.is_empty() { "" } else { "\n" });
            return Ok(None);
        };
        let text = line.text().into_owned();
        if ["q", "quit"].contains(&text.trim().to_lowercase().as_str()) { Err(Stop::Quit) } else { Ok(Some(text)) }
    }

    /// Asks until `parse` accepts the answer. The end of input quits.
    pub fn ask<T>(
        &mut self,
        prompt: &str,
        parse: impl Fn(&mut Numbers<'_, '_>) -> Result<T>,
    ) -> std::result::Result<T, Stop> {
        loop {
            let answer = self.line(prompt)?.ok_or(Stop::Quit)?;
            match parse(&mut Numbers::untitled(&mut Lines::new(answer.as_bytes()), Commas::Doubtful)) {
                Ok(value) => return Ok(value),
                Err(error) => say(&format!("{}. Try again.\n", error.message)),
            }
        }
    }

    /// Lines up to an empty one, or up to the end of input.
    pub fn paragraph(&mut self, prompt: &str) -> std::result::Result<String, Stop> {
        say(prompt);
        let mut text = String::new();
        loop {
            match self.line("")? {
                None if text.is_empty() => return Err(Stop::Quit),
                Some(line) if !line.is_empty() => text += &(line + "\n"),
                _ => return Ok(text),
            }
        }
    }
}
