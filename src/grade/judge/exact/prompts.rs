//! Takes the prompts out of a conversation, for an assignment that has `prompts = "any"`.

use serde::Deserialize;

use crate::grade::reading::english;
use crate::grade::reading::transcript::{END_OF_INPUT, Transcript};

/// Whether prompts are compared like the rest of an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Prompts {
    #[default]
    Exact,
    Any,
}

/// How much of what is printed before a reply is taken for its prompt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PromptExtent {
    /// The last line, if it is left open or worded like a prompt.
    EvidentPrompt,
    /// The last line, whatever it says.
    LastLine,
    /// All that comes before the first reply, and after that the evident prompts.
    WholeOpening,
    /// All that comes before the first reply, and after that each last line.
    WholeOpeningAndLastLines,
}

impl PromptExtent {
    pub const ALL: [Self; 4] =
        [Self::EvidentPrompt, Self::LastLine, Self::WholeOpening, Self::WholeOpeningAndLastLines];

    /// What `transcript` printed besides its prompts.
    pub fn rest_of(self, transcript: &Transcript) -> String {
        let drops_opening = matches!(self, Self::WholeOpening | Self::WholeOpeningAndLastLines);
        let drops_any_last_line = matches!(self, Self::LastLine | Self::WholeOpeningAndLastLines);
        let mut rest = String::new();
        for turn in transcript.turns.iter().skip(usize::from(drops_opening)) {
            let said = turn.said.as_str();
            if english::ends_with_prompt(said) || drops_any_last_line && turn.typed != END_OF_INPUT {
                rest += &said[..said.trim_end().rfind('\n').map_or(0, |end| end + 1)];
            } else {
                rest += said;
            }
        }
        (rest + &transcript.tail).replace("\r\n", "\n")
    }
}
