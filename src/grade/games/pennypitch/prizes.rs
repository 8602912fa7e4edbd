//! The version whose squares hold the names of prizes. Covering every square of a prize wins it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::Pennypitch;
use crate::grade::games::setting_checks::check_range as within;
use crate::grade::judge::fairness;
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, Ruling};
use crate::grade::reading::named::{self, Table};
use crate::grade::reading::{Screen, words};
use crate::grade::regex;
use crate::text::plural;

/// What the words after the board say of one prize.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Claim {
    Nothing,
    /// It is named, as in a tally, but not plainly as won or not.
    Unclear,
    Won,
}

impl Pennypitch {
    pub(super) fn check_prize_names(&self) -> Result<(), (&'static str, String)> {
        let names: BTreeSet<String> = self.prizes.iter().map(|name| name.to_lowercase()).collect();
        let is_word = |name: &String| name.starts_with(char::is_alphabetic) && name.ends_with(char::is_alphabetic);
        if names.len() < self.prizes.len() || !names.iter().all(is_word) {
            return Err(("prizes", "prizes must be different words".to_owned()));
        }
        match names.len() {
            0 => Ok(()),
            count => within("squares", self.squares, 1..=(self.shape().0 * self.shape().1 / count).min(self.pennies)),
        }
    }

    /// What `closing` says of each prize. A list of names belongs to the sentence before it.
    fn claims(&self, closing: &str) -> Vec<Claim> {
        static WON: LazyLock<Regex> =
            LazyLock::new(|| regex(r"\b(?:won|wins?|winnings|winner|congrat\w*|prizes?|get|receive\w*|earn\w*)\b"));
        static DENIED: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(?:no|not|nothing|none|lost|false|0)\b|n't"));
        let (mut claims, mut heading) = (vec![Claim::Nothing; self.prizes.len()], Claim::Unclear);
        for sentence in words::without_instructions(&closing.to_lowercase()).split(['\n', '.', '!']) {
            let named: Vec<usize> =
                (0..claims.len()).filter(|&at| named::mentions(sentence, &self.prizes[at])).collect();
            let rest =
                named.iter().fold(sentence.to_owned(), |rest, &at| rest.replace(&self.prizes[at].to_lowercase(), ""));
            let is_list = rest.split(|c: char| !c.is_alphanumeric()).all(|word| ["", "a", "an", "and"].contains(&word));
            heading = match () {
                () if is_list => heading,
                () if DENIED.is_match(&rest) => Claim::Nothing,
                () if WON.is_match(&rest) => Claim::Won,
                () => Claim::Unclear,
            };
            named.into_iter().for_each(|at| claims[at] = claims[at].max(heading));
        }
        claims
    }

    /// The squares that differ between the first board and the last. That one may show the pennies alone.
    pub(super) fn covered(first: &Table, last: &Table) -> Vec<usize> {
        let count = |text: &&String| last.cells.iter().filter(|own| own == text).count();
        let bare = last.cells.iter().max_by_key(count).filter(|_| last.names.iter().all(Option::is_none));
        (0..first.cells.len()).filter(|&at| last.cells[at] != *bare.unwrap_or(&first.cells[at])).collect()
    }

    /// The same for a lone board, on which a penny adds a mark to what its square shows.
    fn marked(&self, board: &Table) -> Vec<usize> {
        let marks = |at: usize| {
            let name = board.names[at].map_or("", |name| &self.prizes[name]);
            board.cells[at].replace(' ', "").len().saturating_sub(name.replace(' ', "").len())
        };
        let squares = || 0..board.cells.len();
        let beside = |is_peer: &dyn Fn(usize, usize) -> bool| -> Vec<usize> {
            squares().filter(|&at| squares().any(|other| is_peer(at, other) && marks(other) < marks(at))).collect()
        };
        let marked = beside(&|at, other| board.names[other].is_some() == board.names[at].is_some());
        // If every name is covered, only an empty square shows what no penny looks like.
        if marked.len() < self.pennies { beside(&|_, _| true) } else { marked }
    }

    pub(super) fn check_prizes(&self, screen: &Screen) -> Ruling {
        let (rows, cols) = self.shape();
        // A square in double brackets would be laid out as a list.
        let ways = [screen.as_printed(), screen.text()].map(|text| named::tables(text, (rows, cols), &self.prizes));
        let tables = ways.into_iter().find(|tables| !tables.is_empty()).unwrap_or_default();
        let (first, last, covered) = match &tables[..] {
            [] => return ask_teacher(format!("no board of {rows} by {cols} with the names of the prizes was found")),
            [only] => (only, only, self.marked(only)),
            [first, .., last] => (first, last, Self::covered(first, last)),
        };
        let mut finding = Observations::default();
        self.check_pennies(covered.len(), &mut finding);
        // On a lone board, a penny may as well hide a name or take the place of a mark.
        let has_all_names = first.names.iter().flatten().count() == self.prizes.len() * self.squares;
        if covered.is_empty() || tables.len() == 1 && !(has_all_names && finding.breaches.is_empty()) {
            return ask_teacher("it is not clear where the pennies lie on the last board");
        }
        let mut is_tried = false;
        for (at, (name, claim)) in self.prizes.iter().zip(self.claims(&last.after)).enumerate() {
            let squares = first.names.iter().filter(|own| **own == Some(at)).count();
            let hit = covered.iter().filter(|&&square| first.names[square] == Some(at)).count();
            if squares == 0 {
                return ask_teacher(format!("{name} was not found on the board; it may be written another way"));
            } else if squares != self.squares {
                finding.fail("board", format!("{name} is on {}, not {}", plural(squares, "square"), self.squares));
                continue;
            }
            is_tried |= hit == squares;
            match (claim, hit == squares) {
                (Claim::Won, false) => {
                    finding.fail(
                        "prizes",
                        format!("{name} is said to be won, with {hit} of its {squares} squares covered"),
                    );
                }
                (Claim::Nothing, true) => {
                    finding.fail("prizes", format!("every square of {name} is covered, but it is not said to be won"));
                }
                (Claim::Unclear, true) => {
                    return ask_teacher(format!("it is not clear whether {name} is said to be won"));
                }
                _ => {}
            }
        }
        finding.breaches.retain(|broken| !self.off.iter().any(|id| id == broken.rule));
        finding.unseen.extend((!is_tried).then_some("prizes"));
        finding.draws = covered.into_iter().flat_map(|at| fairness::square((at / cols, at % cols))).collect();
        Ok(Observations { wants_more: !is_tried, ..finding })
    }
}
