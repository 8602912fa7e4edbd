//! What a teacher says about how programs are spoken to and read.

use std::collections::BTreeMap;

use regex::{NoExpand, Regex};

use crate::grade::model::case::Case;
use crate::grade::model::run::RunInput;
use crate::grade::reading::english;
use crate::grade::reading::transcript::Transcript;

/// A teacher's replies, by a part of the prompt.
pub type Answers = BTreeMap<String, String>;

#[derive(Clone, Debug, Default)]
pub struct IoOptions {
    pub answers: Answers,
    /// Each of the judge's words, and a pattern that finds the teacher's words for it.
    pub words: Vec<(String, Regex)>,
    /// What every run gets on its command line.
    pub arguments: Vec<String>,
    /// Whether a case's values follow those arguments, and are not typed.
    pub passes_values: bool,
}

impl IoOptions {
    /// What a program is given in `case`, with its input piped in.
    pub fn run_input(&self, case: &Case) -> RunInput {
        let mut given = RunInput { args: self.arguments.clone(), files: case.files.clone(), ..RunInput::default() };
        if self.passes_values {
            given.args.extend(case.input.split_whitespace().map(str::to_owned));
        } else {
            given.input.clone_from(&case.input);
        }
        given.args.extend(case.args.iter().cloned());
        given
    }

    /// The teacher's reply to the longest part of a prompt that `text` holds, which must be [`english::plain`].
    pub fn reply_within(&self, text: &str) -> Option<String> {
        let fitting = self.answers.iter().filter(|(part, _)| text.contains(&english::plain(part)));
        fitting.max_by_key(|(part, _)| part.len()).map(|(_, reply)| reply.clone())
    }

    /// `transcript` with the judge's words in place of the teacher's.
    pub fn translated(&self, transcript: &Transcript) -> Transcript {
        transcript.edited(|printed| {
            let mut text = printed.to_owned();
            for (word, others) in &self.words {
                text = others.replace_all(&text, NoExpand(word)).into_owned();
            }
            text
        })
    }
}
