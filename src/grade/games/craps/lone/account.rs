//! What the words between two rolls claim: an outcome, a point, balances, a winner.

use std::sync::LazyLock;

use regex::Regex;

use super::rolls::PLAYERS;
use crate::grade::reading::words::{self, Figure, LINK};
use crate::grade::regex;

/// The claims in one stretch of tidied text.
pub struct Account {
    /// Whether the player who rolled is said to have won.
    pub won: Option<bool>,
    /// What is said to be won or lost.
    pub amounts: Vec<i64>,
    pub points: Vec<i64>,
    /// What is said to be bet.
    pub bets: Vec<i64>,
    /// Balances, each with its owner where that is clear.
    pub balances: Vec<(Option<usize>, i64)>,
    /// The numbers that no word labels.
    pub others: Vec<i64>,
    /// The last player who is said to win, and the last who is said to be out.
    pub winner: Option<usize>,
    pub loser: Option<usize>,
}

fn player_in(text: &str) -> Option<usize> {
    text.chars().rev().find_map(|c| PLAYERS.iter().position(|&player| player == c))
}

/// The player whom the sentence has named by `at`, if it names just one since its last number.
fn owner(text: &str, at: usize) -> Option<usize> {
    let line = text[..at].rsplit(['\n', '.', '!']).next()?;
    let since_number = line.rsplit(|c: char| c.is_ascii_digit()).next()?;
    player_in(line).filter(|_| since_number.matches(PLAYERS).count() < 2)
}

impl Account {
    /// Reads the words after a roll by `player`.
    pub fn read(text: &str, player: usize) -> Self {
        static EARLIER: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"(\$?[0-9]+ *(?:->|→|=>)) *\$?-?[0-9]|(from \$?[0-9]+ to)|(\$?[0-9]+ [+-] \$?[0-9]+ =)|(?:reach\w*|hit|passed|over|least|target:?) (\$?300)",
            )
        });
        static OUTCOME: LazyLock<Regex> =
            LazyLock::new(|| regex(r"\b(?:(wins?|won|winner)|loo?ses?|lost|loser|loss)\b"));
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
        // After these words, a small number may as well be the roll or the point.
        static SMALL: LazyLock<Regex> =
            LazyLock::new(|| regex(&format!(r"\b(?:with|total|now|score)\b{LINK}([2-9]|1[0-2])\b")));
        let text = &words::without(&EARLIER, text);
        let mut rest = words::all_figures(text);
        let mut take = |pattern: &Regex| -> Vec<Figure> {
            let is_same = |a: &Figure, b: &Figure| a.at.abs_diff(b.at) <= 2 && a.value.abs() == b.value.abs();
            let found: Vec<Figure> = words::figures(pattern, text)
                .into_iter()
                .filter(|figure| rest.iter().any(|own| is_same(own, figure)))
                .collect();
            rest.retain(|own| !found.iter().any(|figure| is_same(own, figure)));
            found
        };
        let values = |figures: Vec<Figure>| figures.into_iter().map(|figure| figure.value).collect();
        let (amounts, points, bets) = (values(take(&AMOUNT)), values(take(&POINT)), values(take(&BET)));
        let small = take(&SMALL);
        let balances = take(&BALANCE).into_iter().map(|figure| (owner(text, figure.at), figure.value)).collect();
        let last_named = |pattern: &Regex| pattern.find_iter(text).last().and_then(|found| player_in(found.as_str()));
        let won = OUTCOME
            .captures_iter(text)
            .find(|found| owner(text, found.get_match().start()).is_none_or(|owner| owner == player));
        Self {
            won: won.map(|found| found.get(1).is_some()),
            amounts,
            points,
            bets,
            balances,
            others: values([rest, small].concat()),
            winner: last_named(&WINNER),
            loser: last_named(&LOSER),
        }
    }
}
