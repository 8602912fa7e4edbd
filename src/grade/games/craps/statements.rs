//! What the words between two rolls state: an outcome, a point, balances, a winner. The text must have been tidied
//! for reading by words.

use std::sync::LazyLock;

use regex::Regex;

use super::tidy::PLAYER_MARKS;
use crate::grade::reading::words::{self, Figure, LINK};
use crate::grade::regex;

/// A balance that is given only to show the change, and the goal.
static EARLIER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(\$?[0-9]+ *(?:->|→|=>)) *\$?-?[0-9]|(from \$?[0-9]+ to)|(\$?[0-9]+ [+-] \$?[0-9]+ =)|(?:reach\w*|hit|passed|over|least|target:?) (\$?300)",
    )
});
/// Its group takes part if the turn is won.
static OUTCOME: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(?:(wins?|won|winner)|loo?ses?|lost|loser|loss)\b"));
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"\b(?:wins?|won|loo?ses?|lost|gains?|pays?)\b(?: (?:your|the|their|bet|of))* [$+-]*([0-9]+)|[(\[ ][+-]\$?([0-9]+)\)|\+\$?([0-9]+)",
    )
});
static POINT: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r"\bpoint\b(?: set| established| becomes)?{LINK}([0-9]+)|([0-9]+) (?:is|becomes) (?:now )?(?:the|your) point"
    ))
});
static BET: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\b(?:bets?|betting|wagers?|wagered|stakes?)\b(?: of| is)?[ :=$]*(-?[0-9]+)"));
static BALANCE: LazyLock<Regex> = LazyLock::new(|| {
    let label = "has|have|balance|bank|bankroll|money|cash|funds|wallet|purse|chips|credits?|left|remaining|now|total|holds?|with|leaving|leaves|stack|score";
    regex(&format!(
        r"\b(?:{label})\b{LINK}(-?\$?[0-9]+)|[①②](?:'s)? *[:=(\[]? *\$?(-?[0-9]+)|(-?[0-9]+) (?:\w+ )?(?:left|remaining)"
    ))
});
static WINNER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"([①②])[^.!?\n①②]{0,40}?\b(?:wins?|won|winner|champion|victor\w*|reach\w*)\b|\b(?:winner|congrat\w*|champion|victory|won by)\b[^.\n①②]{0,20}([①②])",
    )
});
static LOSER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"([①②])[^.!?\n①②]{0,25}?\b(?:out of|broke|bankrupt|no (?:more )?(?:money|cash|chips)|bust\w*|lo(?:st|ses) the game|eliminated)",
    )
});
/// After these words, a small number may as well be the roll or the point.
static SMALL: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"\b(?:with|total|now|score)\b{LINK}([2-9]|1[0-2])\b")));

pub struct StatedBalance {
    /// The player whose it is, where that is clear.
    pub owner: Option<usize>,
    pub amount: i64,
}

pub struct Statements {
    /// Whether the player who rolled is said to have won, or to have lost.
    pub is_won: Option<bool>,
    /// What is said to be won or lost.
    pub amounts: Vec<i64>,
    pub points: Vec<i64>,
    pub balances: Vec<StatedBalance>,
    /// The bets, and the numbers that no word labels.
    pub other_numbers: Vec<i64>,
}

fn last_player_in(text: &str) -> Option<usize> {
    text.chars().rev().find_map(|c| PLAYER_MARKS.iter().position(|&mark| mark == c))
}

/// The player whom the sentence has named by the byte `at`, unless it has named two since its last number.
fn owner(text: &str, at: usize) -> Option<usize> {
    let sentence = text[..at].rsplit(['\n', '.', '!']).next()?;
    let since_last_number = sentence.rsplit(|c: char| c.is_ascii_digit()).next()?;
    if since_last_number.matches(PLAYER_MARKS).count() < 2 { last_player_in(sentence) } else { None }
}

/// One pattern may take in a sign or a dollar that another leaves out.
fn is_same_figure(one: &Figure, other: &Figure) -> bool {
    one.at.abs_diff(other.at) <= 2 && one.value.abs() == other.value.abs()
}

/// Takes the figures that `pattern` finds out of those that are still `unlabelled`.
fn take_labelled(unlabelled: &mut Vec<Figure>, pattern: &Regex, text: &str) -> Vec<Figure> {
    let mut found = words::figures(pattern, text);
    found.retain(|figure| unlabelled.iter().any(|other| is_same_figure(figure, other)));
    unlabelled.retain(|figure| !found.iter().any(|other| is_same_figure(figure, other)));
    found
}

fn values(figures: &[Figure]) -> Vec<i64> {
    figures.iter().map(|figure| figure.value).collect()
}

impl Statements {
    /// Reads the words after a roll by `player`.
    pub fn read(text: &str, player: usize) -> Self {
        let text = &words::without(&EARLIER, text);
        let mut unlabelled = words::all_figures(text);
        let amounts = take_labelled(&mut unlabelled, &AMOUNT, text);
        let points = take_labelled(&mut unlabelled, &POINT, text);
        let bets = take_labelled(&mut unlabelled, &BET, text);
        let small_numbers = take_labelled(&mut unlabelled, &SMALL, text);
        let balances = take_labelled(&mut unlabelled, &BALANCE, text);
        let mut outcomes = OUTCOME.captures_iter(text);
        let outcome = outcomes.find(|found| owner(text, found.get_match().start()).is_none_or(|owner| owner == player));
        Self {
            is_won: outcome.map(|found| found.get(1).is_some()),
            amounts: values(&amounts),
            points: values(&points),
            balances: balances
                .iter()
                .map(|figure| StatedBalance { owner: owner(text, figure.at), amount: figure.value })
                .collect(),
            other_numbers: values(&[unlabelled, small_numbers, bets].concat()),
        }
    }
}

fn last_player_named(pattern: &Regex, text: &str) -> Option<usize> {
    last_player_in(pattern.find_iter(&words::without(&EARLIER, text)).last()?.as_str())
}

/// The last player who is said to win.
pub fn winner_in(text: &str) -> Option<usize> {
    last_player_named(&WINNER, text)
}

/// The last player who is said to be out.
pub fn loser_in(text: &str) -> Option<usize> {
    last_player_named(&LOSER, text)
}
