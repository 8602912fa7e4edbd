//! A conversation with a program: what it said, and what was typed.

use super::{Screen, pieces};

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
    Name,
    /// A yes, or a menu's entry, that starts or carries on the task.
    GoOn,
    /// A no or a quit word, once enough is seen.
    Leave,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// All that was printed since the reply before, as it was printed.
    pub said: String,
    pub typed: String,
    pub role: Role,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transcript {
    pub turns: Vec<Turn>,
    /// What was printed after the last reply.
    pub tail: String,
    pub end: End,
}

/// How a conversation came to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    /// The program ended by itself, or is still waiting for a reply.
    #[default]
    Own,
    /// It crashed, or passed a limit.
    Failed,
    /// The grader ended it at a question.
    Left,
    /// The grader ended it while it was printing.
    Cut,
}

/// How many lines of `text` could be rows of a board.
pub fn row_count(text: &str) -> usize {
    crate::grade::reading::escapes::without(text)
        .lines()
        .filter(|line| !line.is_empty() && !pieces::has_word(&pieces::with_plain_cells(line)))
        .count()
}

impl Transcript {
    /// What was said before each reply, and then the tail.
    pub fn said(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.turns.iter().map(|turn| turn.said.as_str()).chain([self.tail.as_str()])
    }

    /// All that the program printed, on the lines where a terminal would have it.
    pub fn printed(&self) -> String {
        self.said().collect::<Vec<_>>().join("\n")
    }

    pub fn screen(&self) -> Screen {
        Screen::new(self.printed().as_bytes())
    }

    /// The student's own terminal. It has the same lines as [`screen`](Self::screen).
    pub fn shown(&self) -> String {
        Screen::new(self.written().as_bytes()).text().to_owned()
    }

    /// The whole conversation as one text, with nothing laid out.
    pub fn written(&self) -> String {
        let turns = self.turns.iter().map(|turn| format!("{}{}{}{}\n", turn.said, TYPED[0], turn.typed, TYPED[1]));
        crate::grade::reading::escapes::without(&(turns.collect::<String>() + &self.tail))
    }

    /// The conversation that was [`written`](Self::written) as `text`, in which `input` was typed. If `text` shows
    /// nothing typed, all of `input` came first.
    pub fn read(text: &str, input: &str) -> Self {
        let (mut transcript, mut rest) = (Self::default(), text);
        let mut add = |said: &str, typed: &str| {
            let role = Role::Move(transcript.turns.len());
            transcript.turns.push(Turn { said: said.to_owned(), typed: typed.to_owned(), role });
        };
        for line in input.lines().chain([END_OF_INPUT]) {
            let Some((said, after)) = rest.split_once(&format!("{}{line}{}\n", TYPED[0], TYPED[1])) else { break };
            add(said, line);
            rest = after;
        }
        input.lines().filter(|_| rest.len() == text.len()).for_each(|line| add("", line));
        Self { tail: rest.to_owned(), ..transcript }
    }

    /// The replies, one a line.
    pub fn typed(&self) -> String {
        self.turns.iter().map(|turn| format!("{}\n", turn.typed)).collect()
    }

    pub fn count(&self, role: Role) -> usize {
        self.turns.iter().filter(|turn| turn.role == role).count()
    }

    /// The conversation up to where the grader first tried to leave, if it did.
    pub fn before_leaving(&self) -> Option<Self> {
        let at = self.turns.iter().position(|turn| turn.role == Role::Leave)?;
        Some(Self { turns: self.turns[..at].to_vec(), tail: self.turns[at].said.clone(), end: End::Left })
    }

    /// The same conversation, with all that the program said put through `edit`.
    pub fn edited(&self, edit: impl Fn(&str) -> String) -> Self {
        let turns =
            self.turns.iter().map(|turn| Turn { said: edit(&turn.said), typed: turn.typed.clone(), role: turn.role });
        Self { turns: turns.collect(), tail: edit(&self.tail), end: self.end }
    }

    /// What was printed, with all before the first of the assignment's values left blank: that answers nothing.
    pub fn answer(&self) -> String {
        let first = self.turns.iter().position(|turn| matches!(turn.role, Role::Value(_))).map_or(0, |at| at + 1);
        let part =
            |(at, said): (usize, &str)| if at < first { said.replace(|c| c != '\n', "") } else { said.to_owned() };
        self.said().enumerate().map(part).collect::<Vec<_>>().join("\n")
    }
}

/// An output that was cut while it printed boards of `rows` rows, without the board that the cut has spoilt.
pub fn whole_boards(text: &str, rows: usize) -> &str {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let is_between =
        |line: &&&str| line.trim_matches(['\r', '\n']).is_empty() || line.contains("\x1b[H") || row_count(line) == 0;
    let unbroken = lines.iter().rev().take_while(|line| !is_between(line)).count();
    // Boards with nothing between them can only be counted off.
    let (spoilt, heading) = if unbroken > 3 * rows { (unbroken % rows, 0) } else { (unbroken, 1) };
    &text[..lines[..lines.len().saturating_sub(spoilt + heading)].iter().map(|line| line.len()).sum()]
}
