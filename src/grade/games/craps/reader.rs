//! Learns from a program's games which of its numbers are dice.
//!
//! A die is a slot that holds 1 to 6 in no order. Which slots hold a roll's sum is harder: the point is announced,
//! a roll is repeated, and the 7 of "you lose on a 7" may or may not be the only showing of a roll. So the set of
//! slots is searched for under which the most turns end where the program ends them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::page::Page;
use crate::grade::reading::contrast::{self, Slot, Token};
use crate::puzzle::craps::outcome;

/// The share of a slot's numbers that must fit a part. A faulty die shows a wrong number now and then.
const NEARLY_ALL: f64 = 0.9;
/// A count never falls, but to start again. Dice do that seven times in ten, so this many steps tell them apart.
const COUNTING: (f64, usize) = (0.96, 8);
/// The start of a long game shows as much as the rest.
const MOST_TOKENS: usize = 500;

pub struct Roll {
    pub dice: Option<(i64, i64)>,
    pub sum: i64,
    /// The places of its numbers among the page's.
    pub tokens: Range<usize>,
    /// Where its words start: at the start of its line, unless an earlier roll is there.
    pub from: usize,
}

/// A die's slot: the words before it, and before the number before it on the line.
type Lead = (String, String);

/// Whether a slot with these values, game by game, is worth trying first as a roll.
type Guess<'a> = &'a dyn Fn(&Slot, &[Vec<i64>]) -> bool;

#[derive(Clone, Default)]
pub struct Reader {
    faces: BTreeSet<Lead>,
    /// Slots that hold the sum of the dice beside them.
    totals: BTreeSet<Slot>,
    /// Slots that hold a roll by themselves.
    sums: BTreeSet<Slot>,
}

fn lead(tokens: &[Token], at: usize) -> Lead {
    let earlier = at
        .checked_sub(1)
        .map(|last| &tokens[last])
        .filter(|last| last.line == tokens[at].line && !tokens[at].slot.before.contains(char::is_alphabetic));
    (tokens[at].slot.before.clone(), earlier.map_or(String::new(), |last| format!("{}#", last.slot.before)))
}

/// The values under each key, a list for each game.
fn by_key<K: Ord>(pages: &[Page], key: impl Fn(&[Token], usize) -> Option<K>) -> BTreeMap<K, Vec<Vec<i64>>> {
    let mut all = BTreeMap::<K, Vec<Vec<i64>>>::new();
    for page in pages {
        let mut own = BTreeMap::<K, Vec<i64>>::new();
        for at in 0..page.tokens.len().min(MOST_TOKENS) {
            key(&page.tokens, at).into_iter().for_each(|key| own.entry(key).or_default().push(page.tokens[at].value));
        }
        own.into_iter().for_each(|(key, values)| all.entry(key).or_default().push(values));
    }
    all
}

fn share(games: &[Vec<i64>], test: impl Fn(i64) -> bool) -> f64 {
    games.iter().flatten().filter(|&&value| test(value)).count() as f64 / games.iter().flatten().count() as f64
}

fn kinds(games: &[Vec<i64>]) -> usize {
    games.iter().flatten().collect::<BTreeSet<_>>().len()
}

fn is_a_count(games: &[Vec<i64>]) -> bool {
    let steps: Vec<bool> =
        games.iter().flat_map(|values| values.windows(2)).map(|pair| pair[1] >= pair[0] || pair[1] <= 1).collect();
    let goes_up = games.iter().any(|values| values.windows(2).any(|pair| pair[1] > pair[0]));
    goes_up
        && steps.len() >= COUNTING.1
        && steps.iter().filter(|&&is_up| is_up).count() as f64 >= COUNTING.0 * steps.len() as f64
}

impl Reader {
    pub fn learn(pages: &[Page]) -> Self {
        let is_die = |games: &Vec<Vec<i64>>| {
            share(games, |face| face <= 7) >= NEARLY_ALL
                && share(games, |face| face <= 1) > 0.02
                && kinds(games) >= 4
                && !is_a_count(games)
        };
        let faces = by_key(pages, |tokens, at| Some(lead(tokens, at)))
            .into_iter()
            .filter(|(_, games)| is_die(games))
            .map(|(lead, _)| lead)
            .collect();
        let mut reader = Self { faces, ..Self::default() };
        let beside = |page: &'_ Page| {
            let rolls = reader.rolls(page, MOST_TOKENS);
            let sides = rolls.iter().flat_map(|roll| {
                reader
                    .beside(page, &roll.tokens)
                    .map(|at| (page.tokens[at].slot.clone(), page.tokens[at].value == roll.sum))
            });
            sides.collect::<Vec<_>>()
        };
        let seen: Vec<(Slot, bool)> = pages.iter().flat_map(beside).collect();
        reader.totals = contrast::following(seen.iter().cloned(), NEARLY_ALL);
        reader
            .totals
            .retain(|slot| seen.iter().filter(|(own, _)| own == slot).count() >= COUNTING.1.min(seen.len() / 4));

        let mut open =
            by_key(pages, |tokens, at| (!reader.faces.contains(&lead(tokens, at))).then(|| tokens[at].slot.clone()));
        open.retain(|_, games| share(games, |sum| (1..=14).contains(&sum)) >= NEARLY_ALL && !is_a_count(games));
        let starts: [Guess<'_>; 3] =
            [&|_, _| false, &|slot, games| kinds(games) > 1 && !slot.before.contains("point"), &|slot, _| {
                ["roll", "thr", "dic"].iter().any(|word| slot.before.contains(word))
            }];
        let climbed = starts.map(|start| {
            let sums = open.iter().filter(|(slot, games)| start(slot, games)).map(|(slot, _)| slot.clone()).collect();
            Self { sums, ..reader.clone() }.climb(pages, &open.keys().collect::<Vec<_>>())
        });
        let best =
            climbed.into_iter().rev().max_by_key(|(score, _)| *score).map(|(_, reader)| reader).unwrap_or_default();
        open.iter()
            .filter(|(_, games)| kinds(games) == 1)
            .fold(best, |reader, (slot, _)| reader.unless_idle(slot, pages))
    }

    /// Drops a slot that always holds the same, unless some turn needs it. The 7 of "you rolled a 7" ends a turn, but
    /// the 2 of "on to stage 2" only makes one longer.
    fn unless_idle(self, slot: &Slot, pages: &[Page]) -> Self {
        let mut without = self.clone();
        if without.sums.remove(slot) && without.weigh(pages, 0) >= self.weigh(pages, 0) { without } else { self }
    }

    /// Adds, drops or swaps one of the `open` slots for as long as more turns come right.
    fn climb(mut self, pages: &[Page], open: &[&Slot]) -> (i64, Self) {
        let mut best = self.score(pages);
        loop {
            let swaps = open
                .iter()
                .filter(|slot| self.sums.contains(slot))
                .flat_map(|out| open.iter().filter(|slot| !self.sums.contains(slot)).map(|other| vec![*out, *other]));
            let changed =
                |slots: Vec<&Slot>| Self { sums: &self.sums ^ &slots.into_iter().cloned().collect(), ..self.clone() };
            let scored = |reader: Self| (reader.score(pages), reader);
            let single = open
                .iter()
                .map(|slot| scored(changed(vec![*slot])))
                .max_by_key(|(score, _)| *score)
                .filter(|(score, _)| *score > best);
            match single.or_else(|| swaps.map(changed).map(scored).find(|(score, _)| *score > best)) {
                Some(better) => (best, self) = better,
                None => return (best, self),
            }
        }
    }

    /// How many more turns end where they should than do not. A first 3 may go either way here.
    pub fn score(&self, pages: &[Page]) -> i64 {
        self.weigh(pages, 1)
    }

    fn weigh(&self, pages: &[Page], long_turn_bonus: i64) -> i64 {
        let mut score = 0;
        for page in pages {
            let ends: Vec<usize> = match page.bets_part_turns() {
                true => page.bets().map(|(at, _)| at).chain([page.text.len()]).collect(),
                false => page
                    .claims
                    .iter()
                    .map(|&(at, _)| page.text[at..].find('\n').map_or(page.text.len(), |end| at + end))
                    .collect(),
            };
            let turn_of = |roll: &Roll| ends.partition_point(|&end| end < page.tokens[roll.tokens.start].span.start);
            let rolls = self.rolls(page, MOST_TOKENS);
            for turn in rolls.chunk_by(|a, b| turn_of(a) == turn_of(b)).filter(|turn| turn_of(&turn[0]) < ends.len()) {
                let said = |won: bool| {
                    let within = turn[turn.len() - 1].from..=ends[turn_of(&turn[0])];
                    let claims = &page.claims[page.claims.partition_point(|(at, _)| at < within.start())..];
                    let mut claims = claims.iter().take_while(|(at, _)| within.contains(at)).peekable();
                    claims.peek().is_none() || claims.any(|&(_, claim)| claim == won)
                };
                let is_right = |casino: bool| {
                    let decided =
                        |at: usize| outcome((at > 0).then_some(turn[0].sum as u8), turn[at].sum as u8, casino);
                    (0..turn.len() - 1).all(|at| decided(at).is_none()) && decided(turn.len() - 1).is_some_and(said)
                };
                // Long turns count for more, so that a slot that shows only the deciding roll cannot pass for all.
                score += match turn {
                    _ if is_right(true) || is_right(false) => 1 + long_turn_bonus * i64::from(turn.len() > 2),
                    // One try for the point is a known mistake, and its second roll must not go unread.
                    [first, second]
                        if outcome(None, first.sum as u8, true).is_none() && first.sum != second.sum && said(false) =>
                    {
                        0
                    }
                    _ => -1,
                };
            }
        }
        score
    }

    /// The numbers just before and after a pair of dice that could be their sum.
    fn beside(&self, page: &Page, dice: &Range<usize>) -> impl Iterator<Item = usize> {
        let tokens = &page.tokens;
        let before = dice.start.checked_sub(1).filter(|&at| tokens[at].line == tokens[dice.start].line);
        let after = Some(dice.end)
            .filter(|&at| tokens.get(at).is_some_and(|next| next.line.start <= tokens[at - 1].line.end + 1));
        after.into_iter().chain(before).filter(|&at| !self.faces.contains(&lead(tokens, at)))
    }

    /// The rolls among the first `most` numbers of a page.
    pub fn rolls(&self, page: &Page, most: usize) -> Vec<Roll> {
        let (tokens, mut rolls) = (&page.tokens, Vec::<Roll>::new());
        // Before the first bet stand a title, the rules, and perhaps rolls for who begins.
        let mut at =
            page.bets().next().map_or(0, |(first, _)| tokens.partition_point(|token| token.span.start < first));
        let is_face = |at: usize| !self.faces.is_empty() && at < tokens.len() && self.faces.contains(&lead(tokens, at));
        // A label may stand between the two, as in "die 1: 3, die 2: 4".
        let pair_at =
            |at: usize| (at + 1..at + 3).find(|&second| is_face(at) && is_face(second)).map(|second| at..second + 1);
        while at < tokens.len().min(most) {
            let is_total = |at: &usize| self.totals.contains(&tokens[*at].slot);
            let leads = is_total(&at) && pair_at(at + 1).is_some_and(|pair| tokens[pair.start].line == tokens[at].line);
            let (dice, sum, end) = match pair_at(at + usize::from(leads)) {
                Some(pair) => {
                    let (first, second) = (tokens[pair.start].value, tokens[pair.end - 1].value);
                    let total = if leads {
                        Some(at)
                    } else {
                        self.beside(page, &pair).find(|at| *at == pair.end && is_total(at))
                    };
                    (
                        Some((first, second)),
                        total.map_or(first.saturating_add(second), |at| tokens[at].value),
                        pair.end.max(total.unwrap_or(0) + 1),
                    )
                }
                None if self.sums.contains(&tokens[at].slot) => (None, tokens[at].value, at + 1),
                None => {
                    at += 1;
                    continue;
                }
            };
            let shares_a_line = rolls.last().is_some_and(|last| tokens[last.tokens.end - 1].line == tokens[at].line);
            rolls.push(Roll {
                dice,
                sum,
                tokens: at..end,
                from: if shares_a_line { tokens[at].span.start } else { tokens[at].line.start },
            });
            at = end;
        }
        rolls
    }
}
