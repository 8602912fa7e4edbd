//! One game of craps as plain text, with its numbers, its replies and its words of winning and losing in place.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::reading::contrast::{self, Token};
use crate::grade::reading::transcript::{End, Role, Transcript};
use crate::grade::reading::{escapes, words};
use crate::grade::regex;

/// Something typed, and the byte of the text at which it was.
pub struct Reply {
    pub at: usize,
    pub role: Role,
    pub typed: String,
}

pub struct Page {
    pub text: String,
    pub tokens: Vec<Token>,
    pub replies: Vec<Reply>,
    /// Each place where a turn is said to be won (true) or lost.
    pub claims: Vec<(usize, bool)>,
    pub end: End,
    /// Whether each bet was typed just before its turn, and not all at the start.
    pub takes_bets_in_turn: bool,
    /// Whether a bet comes before every roll, so that a bet does not tell where a turn starts.
    pub bets_each_roll: bool,
}

/// Whether a sentence says that a turn is won or lost. Nothing but words can tell this.
fn claim(sentence: &str) -> Option<bool> {
    static EXPLAINS: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\b(?:if|or|until|must|needs?|to (?:win|lose)|yet|otherwise|would|will|no|neither|welcome|before)\b|n't|\bnot\b",
        )
    });
    static WON: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(?:wins?|won|winner|congrat\w*|natural|victory)\b"));
    static LOST: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b(?:loo?ses?|lost|loo?ser|loss(?:es)?|crapped|seven(?:ed)?[ -]out|bust(?:ed)?)\b"));
    static HOUSE: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b(?:house|casino|dealer|bank|computer)\W+(?:wins|won|takes|(loses|lost))"));
    match (WON.is_match(sentence), LOST.is_match(sentence)) {
        _ if EXPLAINS.is_match(sentence) => None,
        _ if let Some(house) = HOUSE.captures(sentence) => Some(house.get(1).is_some()),
        (won, lost) => (won != lost).then_some(won),
    }
}

impl Page {
    pub fn new(transcript: &Transcript) -> Self {
        let before = transcript.before_leaving();
        let transcript = before.as_ref().unwrap_or(transcript);
        let face = |c: char| {
            if ('⚀'..='⚅').contains(&c) { format!("[{}]", c as u32 - '⚀' as u32 + 1) } else { c.to_string() }
        };
        let plain = |said: &str| words::plain(&escapes::without(said).chars().map(face).collect::<String>());
        let (mut text, mut replies) = (String::new(), Vec::new());
        for turn in &transcript.turns {
            text += &plain(&turn.said);
            replies.push(Reply { at: text.len(), role: turn.role, typed: turn.typed.clone() });
            text.push('\n');
        }
        text += &plain(&transcript.tail);
        // 1,000 is one number.
        static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[0-9]{1,3}(?:,[0-9]{3})+\b"));
        let text = THOUSANDS
            .replace_all(&text, |sum: &regex::Captures<'_>| format!("{:>1$}", sum[0].replace(',', ""), sum[0].len()))
            .into_owned();
        let sentences = text
            .split_inclusive(['\n', '.', '!', '?'])
            .scan(0, |at, sentence| Some((std::mem::replace(at, *at + sentence.len()) + sentence.len() - 1, sentence)));
        let claims =
            sentences.filter_map(|(at, sentence)| Some((text.floor_char_boundary(at), claim(sentence)?))).collect();
        let bets: Vec<usize> =
            replies.iter().filter(|reply| matches!(reply.role, Role::Move(_))).map(|reply| reply.at).collect();
        let takes_bets_in_turn = bets.len() == 1
            || bets.windows(2).any(|pair| text[pair[0]..pair[1]].contains(|c: char| c.is_ascii_digit()));
        Self {
            tokens: contrast::tokens(&text, true),
            text,
            replies,
            claims,
            end: transcript.end,
            takes_bets_in_turn,
            bets_each_roll: false,
        }
    }

    /// Whether each turn starts at a bet.
    pub fn bets_part_turns(&self) -> bool {
        self.takes_bets_in_turn && !self.bets_each_roll
    }

    /// The bets, each with where it was typed.
    pub fn bets(&self) -> impl Iterator<Item = (usize, i64)> {
        self.replies
            .iter()
            .filter(|reply| matches!(reply.role, Role::Move(_)))
            .filter_map(|reply| Some((reply.at, reply.typed.parse().ok()?)))
    }
}
