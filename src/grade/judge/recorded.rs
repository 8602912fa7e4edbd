//! The record of one run, which is all that a judge sees of a program.

use serde::{Deserialize, Serialize};

use crate::grade::model::run::{RunInput, RunOutput};
use crate::grade::model::visible;
use crate::grade::reading::transcript::Transcript;

/// One run of a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordedRun {
    /// What it was given.
    pub given: RunInput,
    /// What it did.
    pub output: RunOutput,
    /// The conversation, if the run was at a terminal.
    pub transcript: Option<Transcript>,
}

impl RecordedRun {
    /// What the program printed, with any typed replies in their places, as a reader is shown it.
    pub fn shown(&self) -> String {
        match &self.transcript {
            Some(transcript) => visible::text(transcript.shown()),
            None => visible::text(&self.output.stdout),
        }
    }
}
