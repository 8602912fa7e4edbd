//! Finds the total among a game's words, and checks it against the pennies.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::Observations;
use crate::grade::reading::Reading;
use crate::grade::reading::contrast::{self, Slot};
use crate::grade::reading::words::{self, LINK};
use crate::grade::regex;

/// The numbers in some words: those called a total, those called a score, and all of them.
#[derive(Default)]
struct Claims {
    totals: Vec<i64>,
    scores: Vec<i64>,
    all: Vec<i64>,
}

impl Claims {
    fn read(text: &str) -> Self {
        static NOISE: LazyLock<Regex> = LazyLock::new(|| {
            regex(concat!(
                r"(?:[0-9]+ *\+ *)+[0-9]+ *=|= *(?:[0-9]+ *\+ *)+[0-9]+|\( *[0-9]+(?: *[+,] *[0-9]+)+ *\)|\[ *[0-9]+(?: *, *[0-9]+)+ *\]|(?:out of|/) *(?:a possible )?[0-9]+",
                r"|(?:(?:after|with|for|from|of|all) (?:all |your |the )?)?[0-9]+ (?:pennies|tosses|throws|pitches|coins)|(?:after )?\b(?:toss|throw|penny|pitch|round|row|column|col) *#?[0-9]+",
                r"|\b(?:max\w*|best|high\w*)\b[^\n0-9]*[0-9]+",
            ))
        });
        static TOTAL: LazyLock<Regex> = LazyLock::new(|| {
            regex(&format!(
                r"\b(?:total|sum|final|overall|altogether)\b(?: (?:winnings|prize|result|won|earned))?{LINK}(?:\n *)?(-?[0-9]+)|([0-9]+) (?:\w+ )?(?:in total|in all|altogether|overall)"
            ))
        });
        static SCORE: LazyLock<Regex> = LazyLock::new(|| {
            regex(&format!(
                r"\b(?:scores?|scored|points|won|win|winnings|earned|got|get|prize|result)\b{LINK}(?:\n *)?(-?[0-9]+)|([0-9]+) (?:points?|pts|cents?)\b"
            ))
        });
        let text = words::without(&NOISE, &words::plain(text));
        let values = |figures: Vec<words::Figure>| figures.into_iter().map(|figure| figure.value).collect();
        let (totals, mut scores) = (words::figures(&TOTAL, &text), words::figures(&SCORE, &text));
        scores.retain(|score| !totals.contains(score));
        Self { totals: values(totals), scores: values(scores), all: values(words::all_figures(&text)) }
    }
}

/// What the boards of one game show.
pub struct Tosses {
    /// The prizes of the squares that were hit.
    pub prizes: Vec<i64>,
    /// Their sum at each frame.
    pub by_frame: Vec<i64>,
    /// Each total that the pennies could make. There is one, unless some scored a square again.
    pub totals: BTreeSet<i64>,
}

/// The last number in each slot of the words around the boards.
pub fn last_numbers(reading: &Reading) -> Vec<(Slot, i64)> {
    let tokens = contrast::tokens(&words::plain(&reading.prose.join("\n")), false);
    tokens
        .into_iter()
        .map(|token| (token.slot, token.value))
        .collect::<std::collections::BTreeMap<_, _>>()
        .into_iter()
        .collect()
}

impl Tosses {
    fn running_totals(&self) -> BTreeSet<i64> {
        if self.totals != [self.prizes.iter().sum()].into() {
            return (0..=self.totals.last().copied().unwrap_or(0)).collect();
        }
        self.prizes
            .iter()
            .fold(BTreeSet::from([0]), |sums, prize| sums.iter().flat_map(|sum| [*sum, sum + prize]).collect())
    }

    fn fail(&self, stated: i64, finding: &mut Observations) {
        let (sum, total) =
            (self.prizes.iter().map(i64::to_string).collect::<Vec<_>>().join(" + "), self.prizes.iter().sum());
        let message = if self.totals == [total].into() {
            format!("the total is {sum} = {total}, not {stated}")
        } else {
            format!("the squares that were hit are worth {sum}, and with those hit twice they cannot make {stated}")
        };
        finding.fail("total", message).blame(true, "wrong-total");
    }

    /// Checks the total in `slots`, which other games have shown to hold it. It says whether there was one.
    pub fn check_by_slots(&self, reading: &Reading, slots: &BTreeSet<Slot>, finding: &mut Observations) -> bool {
        let stated: Vec<i64> = last_numbers(reading)
            .into_iter()
            .filter(|(slot, _)| slots.contains(slot))
            .map(|(_, total)| total)
            .collect();
        stated.iter().filter(|total| !self.totals.contains(total)).for_each(|&total| self.fail(total, finding));
        !stated.is_empty()
    }

    /// Checks the total that the words around it point to.
    pub fn check_by_words(&self, reading: &Reading, finding: &mut Observations) -> Result<(), Question> {
        let Self { prizes, by_frame, .. } = self;
        let claims: Vec<Claims> = reading.prose.iter().map(|text| Claims::read(text)).collect();
        let [.., before, closing] = &claims[..] else { return Ok(()) };
        // Where the order of the pennies is not shown, a running total may be the sum of any of them.
        let any_sum = self.running_totals();
        // Where a penny may score twice, the board does not tell which did.
        let claimed = closing
            .totals
            .iter()
            .chain(&closing.scores)
            .chain(&closing.all)
            .chain(&before.totals)
            .chain(&before.scores);
        let total = *claimed.filter(|total| self.totals.contains(total)).chain(&self.totals).next().unwrap_or(&0);
        let is_in_order = by_frame.iter().collect::<BTreeSet<_>>().len() >= prizes.len()
            && self.totals == [prizes.iter().sum()].into();
        let could_run = |at: usize, sum: i64| match is_in_order {
            true => sum == at.checked_sub(1).map_or(0, |last| by_frame[last]) || by_frame.get(at) == Some(&sum),
            false => any_sum.contains(&sum),
        };
        let stated = match (&closing.totals[..], &closing.scores[..], &closing.all[..]) {
            ([first, last], ..) if first != last && prizes.len() > 2 && [first, last].contains(&&total) => {
                return ask_teacher("it gives two different totals");
            }
            ([.., last], scores, _) if *last == total && scores.iter().any(|score| !any_sum.contains(score)) => {
                return ask_teacher("it gives a total and a score that differ");
            }
            ([.., last], ..) => Some(*last),
            ([], [.., last], _) if *last == total || !prizes.contains(last) || before.totals.last() != Some(&total) => {
                Some(*last)
            }
            ([], [], [only]) if before.totals.last() != Some(&total) || !prizes.contains(only) => Some(*only),
            ([], [], [_, _, ..]) => return ask_teacher("it is not clear which of the closing numbers is the total"),
            _ => before.totals.last().or(before.scores.last()).copied(),
        };
        let running =
            claims.iter().enumerate().flat_map(|(at, claims)| claims.totals.iter().map(move |&sum| (at, sum)));
        let is_last_list = |at: usize| at + 1 == claims.len() && closing.totals.len() >= prizes.len();
        let wrong =
            running.into_iter().find(|&(at, sum)| !(could_run(at, sum) || is_last_list(at) && any_sum.contains(&sum)));
        match (stated, wrong) {
            (None, _) if words::spells_a_number(reading.closing()) || !before.all.is_empty() => {
                return ask_teacher("no total was found");
            }
            (None, _) => drop(finding.fail("total", "no total is given, or it is the same whatever the pennies hit")),
            (Some(stated), _) if stated != total => self.fail(stated, finding),
            (_, Some((at, stated))) => drop(
                finding
                    .fail(
                        "total",
                        format!("the running total {stated}, near frame {}, does not match the pennies", at.max(1)),
                    )
                    .blame(true, "wrong-total"),
            ),
            _ => {}
        }
        Ok(())
    }
}
