//! A conversation with a program: what it printed, and what was typed.
//!
//! Stored runs and test fixtures hold a transcript in this form, where each turn is what was printed, what was typed
//! and what that was meant as. Empty and default fields are left out.
//!
//! ```json
//! {"turns": [["Rows? ", "5", "value rows"], ["Guess: ", "1234", "move 0"]], "tail": "Again? ", "end": "left"}
//! ```

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::escapes;
use super::screen::Screen;
use super::words_or_cells::{has_word, with_plain_cells};

/// Typed text stands between these wherever a transcript is shown.
pub const TYPED: [char; 2] = ['‹', '›'];
/// How Ctrl-D is written among typed lines.
pub const END_OF_INPUT: &str = "^D";

/// What a reply was meant as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The assignment's value of this name.
    Value(&'static str),
    /// The move of this number, from 0, or a line of it.
    Move(usize),
    /// A player's name.
    Name,
    /// A yes, or a menu's entry, that starts or carries on the task.
    GoOn,
    /// A no or a quit word, once enough is seen.
    Leave,
    /// Anything else, such as Enter at a pause.
    Other,
}

/// One reply, with the output that led up to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// All that was printed since the reply before, as it was printed.
    pub said: String,
    /// The line that was typed, or [`END_OF_INPUT`].
    pub typed: String,
    /// What that line was meant as.
    pub role: Role,
}

/// One whole conversation, or as much of it as has happened.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Transcript {
    /// The replies, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<Turn>,
    /// What was printed after the last reply.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tail: String,
    /// How it came to its end.
    #[serde(skip_serializing_if = "End::is_default")]
    pub end: End,
}

/// How a conversation came to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum End {
    /// The program ended by itself, or is still waiting for a reply.
    #[default]
    #[serde(rename = "by-itself")]
    Own,
    /// It crashed, or passed a limit.
    Failed,
    /// The grader ended it at a question.
    Left,
    /// The grader ended it while it was printing.
    Cut,
}

impl End {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl Serialize for Role {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Value(name) => serializer.collect_str(&format_args!("value {name}")),
            Self::Move(number) => serializer.collect_str(&format_args!("move {number}")),
            Self::Name => serializer.serialize_str("name"),
            Self::GoOn => serializer.serialize_str("go-on"),
            Self::Leave => serializer.serialize_str("leave"),
            Self::Other => serializer.serialize_str("other"),
        }
    }
}

impl<'de> Deserialize<'de> for Role {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        match text.split_once(' ').unwrap_or((&text, "")) {
            ("value", name) => Ok(Self::Value(intern(name))),
            ("move", number) => number.parse().map(Self::Move).map_err(D::Error::custom),
            ("name", "") => Ok(Self::Name),
            ("go-on", "") => Ok(Self::GoOn),
            ("leave", "") => Ok(Self::Leave),
            ("other", "") => Ok(Self::Other),
            _ => Err(D::Error::custom(format!("{text:?} is not the role of a reply"))),
        }
    }
}

/// A copy of `name` that lasts as long as the process. The games have a few dozen names for values in all, and each is
/// allocated once.
fn intern(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = names.get(name) {
        return known;
    }
    let name = name.to_owned().leak();
    names.insert(name);
    name
}

impl Serialize for Turn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.said, &self.typed, self.role).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Turn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (said, typed, role) = Deserialize::deserialize(deserializer)?;
        Ok(Self { said, typed, role })
    }
}

/// A typed line as it is shown among the output.
fn echo(typed: &str) -> String {
    let [open, close] = TYPED;
    format!("{open}{typed}{close}\n")
}

impl Transcript {
    /// What was printed before each reply, and then the tail.
    pub fn said(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.turns.iter().map(|turn| turn.said.as_str()).chain([self.tail.as_str()])
    }

    /// What was [`said`](Self::said) once the last move had been typed, or all of it if none was.
    pub fn said_after_the_moves(&self) -> impl Iterator<Item = &str> {
        let last_move = self.turns.iter().rposition(|turn| matches!(turn.role, Role::Move(_)));
        self.said().skip(last_move.map_or(0, |turn| turn + 1))
    }

    /// All that the program printed, on the lines where a terminal would have it.
    pub fn printed(&self) -> String {
        self.said().collect::<Vec<_>>().join("\n")
    }

    /// What was [`printed`](Self::printed), laid out for reading boards.
    pub fn screen(&self) -> Screen {
        Screen::new(self.printed().as_bytes())
    }

    /// The student's own terminal. It has the same lines as [`screen`](Self::screen).
    pub fn shown(&self) -> String {
        Screen::new(self.written().as_bytes()).text().to_owned()
    }

    /// The whole conversation as one text, with nothing laid out.
    pub fn written(&self) -> String {
        let mut text = String::new();
        for turn in &self.turns {
            text += &turn.said;
            text += &echo(&turn.typed);
        }
        text += &self.tail;
        escapes::without(&text)
    }

    /// The conversation that was [`written`](Self::written) as `text`, in which `input` was typed. If `text` shows
    /// nothing typed, all of `input` came first.
    pub fn read(text: &str, input: &str) -> Self {
        let mut transcript = Self::default();
        let mut rest = text;
        for line in input.lines().chain([END_OF_INPUT]) {
            let Some((before, after)) = rest.split_once(&echo(line)) else { break };
            transcript.push_move(before, line);
            rest = after;
        }
        if transcript.turns.is_empty() {
            for line in input.lines() {
                transcript.push_move("", line);
            }
        }
        transcript.tail = rest.to_owned();
        transcript
    }

    fn push_move(&mut self, said: &str, typed: &str) {
        let role = Role::Move(self.turns.len());
        self.turns.push(Turn { said: said.to_owned(), typed: typed.to_owned(), role });
    }

    /// The replies, one a line.
    pub fn typed(&self) -> String {
        self.turns.iter().map(|turn| format!("{}\n", turn.typed)).collect()
    }

    /// How many replies were meant as `role`.
    pub fn count(&self, role: Role) -> usize {
        self.turns.iter().filter(|turn| turn.role == role).count()
    }

    /// The conversation up to where the grader first tried to leave, if it did.
    pub fn before_leaving(&self) -> Option<Self> {
        let leaving = self.turns.iter().position(|turn| turn.role == Role::Leave)?;
        Some(Self { turns: self.turns[..leaving].to_vec(), tail: self.turns[leaving].said.clone(), end: End::Left })
    }

    /// The same conversation, with all that the program printed put through `edit`.
    pub fn edited(&self, edit: impl Fn(&str) -> String) -> Self {
        let turns =
            self.turns.iter().map(|turn| Turn { said: edit(&turn.said), typed: turn.typed.clone(), role: turn.role });
        Self { turns: turns.collect(), tail: edit(&self.tail), end: self.end }
    }

    /// What was printed in answer to the assignment's values. What came before the first of them answers nothing, so
    /// its lines are left blank.
    pub fn answer(&self) -> String {
        let first_value = self.turns.iter().position(|turn| matches!(turn.role, Role::Value(_)));
        let mut parts: Vec<String> = self.said().map(str::to_owned).collect();
        if let Some(first_value) = first_value {
            for part in &mut parts[..=first_value] {
                part.retain(|c| c == '\n');
            }
        }
        parts.join("\n")
    }
}

/// How many lines of `text` could be rows of a board.
pub fn row_count(text: &str) -> usize {
    escapes::without(text).lines().filter(|line| !line.is_empty() && !has_word(&with_plain_cells(line))).count()
}

/// Whether `line` can only stand between two boards: it is blank, moves the cursor home, or has words.
fn is_between_boards(line: &str) -> bool {
    line.trim_matches(['\r', '\n']).is_empty() || line.contains("\x1b[H") || row_count(line) == 0
}

/// An output that was cut while it printed boards of `rows` rows, without the board that the cut has spoilt.
pub fn whole_boards(text: &str, rows: usize) -> &str {
    /// One board with its borders and ruled lines takes no more than this many lines for each row.
    const MOST_LINES_A_ROW: usize = 3;
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let last_rows = lines.iter().rev().take_while(|line| !is_between_boards(line)).count();
    let spoilt = if last_rows > MOST_LINES_A_ROW * rows {
        // Boards with nothing between them can only be counted off.
        last_rows % rows
    } else {
        // The line above the board is its heading.
        last_rows + 1
    };
    let kept = &lines[..lines.len().saturating_sub(spoilt)];
    &text[..kept.iter().map(|line| line.len()).sum()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transcript_is_stored_and_read_back() {
        let stored = concat!(
            r#"{"turns":[["Rows? ","5","value rows"],["\u001b[HGuess: ","1234","move 7"],["","Ada","name"],"#,
            r#"["","y","go-on"],["","","other"],["","^D","leave"]],"tail":"Again? ","end":"left"}"#
        );
        let transcript: Transcript = serde_json::from_str(stored).unwrap();
        assert_eq!(transcript.turns[0], Turn { said: "Rows? ".into(), typed: "5".into(), role: Role::Value("rows") });
        assert_eq!(transcript.turns[1].role, Role::Move(7));
        assert_eq!(serde_json::to_string(&transcript).unwrap(), stored);
        assert_eq!(toml::from_str::<Transcript>(&toml::to_string(&transcript).unwrap()).unwrap(), transcript);
        assert_eq!(serde_json::to_string(&Transcript::default()).unwrap(), "{}");
        assert!(serde_json::from_str::<Transcript>(r#"{"turns":[["","","move x"]]}"#).is_err());
    }
}
