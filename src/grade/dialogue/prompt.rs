//! The prompt at the end of a program's output, and what its words ask for.

use super::menu::Menu;
use crate::grade::reading::english::{self, PromptKind};
use crate::grade::reading::escapes;

/// A prompt lies within this many lines of the end, a menu included.
const MOST_LINES: usize = 16;
/// Blank lines do not count towards [`MOST_LINES`], so more lines than that are searched.
const MOST_LINES_SEARCHED: usize = 4 * MOST_LINES;
/// A bare `>` or `(y/n)` belongs to the line above it, so a prompt may take this many lines.
const MOST_PROMPT_LINES: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    /// The prompt as it was printed. It is empty if the program waits without a word.
    pub text: String,
    /// The same in lower case, without accents.
    pub plain: String,
    /// The same without its numbers and marks, so that a prompt is known when it comes again.
    pub key: String,
    pub menu: Option<Menu>,
}

/// Whether `line` has a word. Single letters and rows of noughts and crosses are not words.
fn has_word(line: &str) -> bool {
    line.split(|c: char| !c.is_alphabetic())
        .any(|word| word.chars().count() > 1 && !word.chars().all(|c| "XxOo".contains(c)))
}

impl Prompt {
    /// The prompt at the end of `output`.
    pub fn read(output: &str) -> Self {
        let start = output.rmatch_indices('\n').nth(MOST_LINES_SEARCHED).map_or(0, |(at, _)| at);
        let end_of_output = escapes::without(&output[start..]);
        let lines: Vec<&str> = end_of_output.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let lines = &lines[lines.len().saturating_sub(MOST_LINES)..];

        let last_lines = &lines[lines.len().saturating_sub(MOST_PROMPT_LINES)..];
        let text = match last_lines.iter().rposition(|line| has_word(line)) {
            Some(first) => last_lines[first..].join(" "),
            None => String::new(),
        };
        let plain = english::plain(&text);
        let words: Vec<&str> = plain.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        let key = words.join(" ");
        Self { text, plain, key, menu: Menu::read(lines) }
    }

    /// Whether some word of the prompt starts like one of `words`, which are parted by `|`.
    pub fn names(&self, words: &str) -> bool {
        english::mentions(&self.plain, words)
    }

    /// Its kind, if its words leave no doubt.
    pub fn sure_kind(&self) -> Option<PromptKind> {
        english::prompt_kind(&self.plain)
    }

    /// Whether it is worded like a question for yes or no, even if it does not offer them.
    pub fn sounds_like_yes_or_no(&self) -> bool {
        english::sounds_like_yes_or_no(&self.plain)
    }

    /// Whether it offers yes and no, or is worded as if it did.
    pub fn wants_yes_or_no(&self) -> bool {
        self.sure_kind() == Some(PromptKind::YesOrNo) || self.sounds_like_yes_or_no()
    }

    /// The word that it offers for leaving, as in `(-1 to quit)`.
    pub fn quit_word(&self) -> Option<String> {
        english::quit_word(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_mark_belongs_to_the_line_above_and_a_board_is_no_prompt() {
        let prompt = Prompt::read("Lab 3\n\x1b[1mGuess 2 of 12?\x1b[0m\n\n> ");
        assert_eq!(prompt.text, "Guess 2 of 12? >");
        assert_eq!(prompt.key, "guess of");
        assert_eq!(Prompt::read("The board\nXO.\n.XX\nOO.\n").text, "");
    }

    #[test]
    fn a_quit_word_is_what_would_be_typed() {
        let cases = [
            ("Number (-1 to quit): ", Some("-1")),
            ("Number (negative to stop): ", Some("-1")),
            ("To exit, type 'Q': ", Some("Q")),
            ("Number (Ctrl-C to quit): ", None),
            ("Number: ", None),
        ];
        for (prompt, expected) in cases {
            assert_eq!(Prompt::read(prompt).quit_word().as_deref(), expected, "{prompt}");
        }
    }
}
