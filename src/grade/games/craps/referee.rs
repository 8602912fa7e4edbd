//! Follows a game of craps from its rolls and its bets, and checks what the program says of it.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use super::Craps;
use super::lone::account::Account;
use super::lone::rolls::tidied;
use super::page::Page;
use super::reader::Roll;
use crate::grade::model::rules::Breach;
use crate::grade::reading::transcript::{END_OF_INPUT, End, Role};
use crate::puzzle::craps::outcome;

/// A game that is over may still take a bet or two before it notices.
const SPARE_BETS: usize = 3;

/// Why the game cannot be followed further.
pub enum Halt {
    Breach(Breach),
    /// A turn ends, or goes on, where it should not. A roll that was missed would look the same.
    Astray {
        broken: Breach,
        sum: i64,
        ends_early: bool,
        /// Which roll of its turn it was, from 1.
        roll: usize,
    },
    Question(String),
}

pub struct GameState<'a> {
    game: &'a Craps,
    page: &'a Page,
    rolls: &'a [Roll],
    bets: VecDeque<(usize, i64)>,
    balances: Vec<i64>,
    turns: usize,
    bet: i64,
    /// Whether the balances can be followed, which they cannot once they are not shown.
    has_money: bool,
    /// The breaches after which the game could still be followed.
    pub faults: Vec<Breach>,
    /// The rules that have been put to the test.
    pub seen: BTreeSet<&'static str>,
    /// How many of the rolls belong to this game.
    pub rolled: usize,
}

impl<'a> GameState<'a> {
    pub fn new(game: &'a Craps, page: &'a Page, rolls: &'a [Roll]) -> Self {
        let balances = vec![game.bankroll; game.players];
        Self {
            game,
            page,
            rolls,
            bets: page.bets().collect(),
            balances,
            turns: 0,
            bet: 0,
            has_money: game.money,
            faults: Vec::new(),
            seen: BTreeSet::new(),
            rolled: 0,
        }
    }

    fn player(&self) -> usize {
        self.turns % self.game.players
    }

    /// Where the words of roll `at` start; past the last roll, the end of the page.
    fn start_of(&self, at: usize) -> usize {
        self.rolls.get(at).map_or(self.page.text.len(), |roll| roll.from)
    }

    fn broken(&self, rule: &'static str, message: String, mistake: Option<&'static str>) -> Breach {
        let whose = if self.game.players > 1 { format!(" (Player {})", self.player() + 1) } else { String::new() };
        let line = self.page.text[..self.start_of(self.rolled.saturating_sub(1))].matches('\n').count();
        Breach {
            rule,
            message: format!("turn {}{whose}: {message}", self.turns + 1),
            mistakes: mistake.into_iter().collect(),
            place: Some((line + 1, 1)),
        }
    }

    fn fail<T>(&self, rule: &'static str, message: String) -> Result<T, Halt> {
        Err(Halt::Breach(self.broken(rule, message, None)))
    }

    fn is_over(&self) -> bool {
        self.game.has_bank()
            && self.has_money
            && self.balances.iter().any(|&balance| balance <= 0 || self.game.goal > 0 && balance >= self.game.goal)
    }

    fn can_bet(&self, bet: i64) -> bool {
        bet > 0 && (bet <= self.balances[self.player()] || !self.game.has_bank())
    }

    fn has_reply(&self, within: Range<usize>, test: impl Fn(Role) -> bool) -> bool {
        self.page.replies.iter().any(|reply| within.contains(&reply.at) && test(reply.role))
    }

    /// Finds the bet that the turn which starts at the next roll is played for.
    fn take_bet(&mut self) -> Result<(), Halt> {
        let before = self.page.tokens[self.rolls[self.rolled].tokens.start].span.start;
        let typed = self.bets.iter().take_while(|(at, _)| *at < before).count();
        let first_good = self.bets.iter().position(|&(_, bet)| self.can_bet(bet));
        let count = if self.page.takes_bets_in_turn { typed } else { first_good.map_or(0, |at| at + 1) };
        let offered: Vec<i64> = self.bets.drain(..count).map(|(_, bet)| bet).collect();
        let balance = self.balances[self.player()];
        match offered.split_last() {
            None if self.bet > 0 => {}
            None if self.page.bets().next().is_some() => {
                return Err(Halt::Question("it is not clear which bet the first roll is for".to_owned()));
            }
            None => {
                self.faults.push(self.broken("balances", "it rolls without asking for a bet".to_owned(), None));
                self.has_money = false;
            }
            Some((&bet, _)) if !self.can_bet(bet) => {
                let message = format!("a bet of {bet} is taken from a player who has {balance}");
                self.faults.push(self.broken("bets", message, (bet > balance).then_some("overdraft")));
                // What it makes of such a bet is anyone's guess.
                (self.bet, self.has_money) = (bet, false);
            }
            Some((&bet, refused)) => match refused.iter().find(|&&bet| self.can_bet(bet)) {
                Some(&good) if good == balance => {
                    return self.fail("bets", format!("a bet of {good} is refused, though the player has {balance}"));
                }
                Some(good) => {
                    return Err(Halt::Question(format!(
                        "turn {}: it is not clear what became of the bet of {good}",
                        self.turns + 1
                    )));
                }
                None => {
                    self.bet = bet;
                    self.seen.extend((!refused.is_empty()).then_some("bets"));
                }
            },
        }
        Ok(())
    }

    fn check_dice(&mut self, roll: &Roll) -> Result<(), Halt> {
        self.seen.insert("dice");
        let wrong = |message: String, is_low: bool| {
            Err(Halt::Breach(self.broken("dice", message, is_low.then_some("die-shows-zero"))))
        };
        match roll.dice {
            Some((a, b)) if a.min(b) < 1 || a.max(b) > 6 => wrong(format!("the dice show {a} and {b}"), a.min(b) == 0),
            Some((a, b)) if a + b != roll.sum => {
                self.fail("dice", format!("{a} and {b} make {}, not {}", a + b, roll.sum))
            }
            _ if !(2..=12).contains(&roll.sum) => wrong(format!("two dice cannot make {}", roll.sum), roll.sum < 2),
            _ => Ok(()),
        }
    }

    /// Takes a bet in the middle of a turn.
    fn take_another_bet(&mut self) -> Result<(), Halt> {
        if self.game.bet_each_roll {
            return self.take_bet();
        }
        let message = "a new bet is asked for, though the point is neither won nor lost".to_owned();
        self.faults.push(self.broken("balances", message, Some("bet-each-roll")));
        self.has_money = false;
        Ok(())
    }

    /// Follows one turn, and says whether it is won. It gives `None` if the conversation ends first.
    fn play_turn(&mut self) -> Result<Option<bool>, Halt> {
        let (mut point, first) = (None, self.rolled);
        while let Some(roll) = self.rolls.get(self.rolled) {
            if self.page.bets_each_roll && self.has_money && point.is_some() {
                self.take_another_bet()?;
            }
            self.rolled += 1;
            self.check_dice(roll)?;
            let (after, is_last) = (
                roll.from..self.start_of(self.rolled) + usize::from(self.rolled == self.rolls.len()),
                self.rolled == self.rolls.len(),
            );
            let next_bet =
                self.bets.front().map(|(at, _)| *at).filter(|at| self.page.bets_part_turns() && after.contains(at));
            let claims =
                self.page.claims.iter().filter(|(at, _)| (after.start..next_bet.unwrap_or(after.end)).contains(at));
            let claims: Vec<bool> = claims.map(|&(_, won)| won).collect();
            let state = point.map_or("as the first roll".to_owned(), |point| format!("with a point of {point}"));
            let astray = |message: String, mistake, ends_early| {
                let (mut broken, number) = (self.broken("outcomes", message, mistake), self.rolled - first);
                broken.blame(ends_early && number == 2, "one-roll-for-point");
                Err(Halt::Astray { broken, sum: roll.sum, ends_early, roll: number })
            };
            let Some(won) = outcome(point, roll.sum as u8, self.game.casino) else {
                let is_told_by_words = is_last || !(self.game.money && self.page.bets_part_turns());
                if next_bet.is_some() || is_told_by_words && !claims.is_empty() {
                    let mistake = match (point, roll.sum) {
                        (None, 3) => Some("three-loses"),
                        (Some(_), 11) => Some("eleven-wins-on-point"),
                        (Some(_), 2 | 3 | 12) => Some("craps-loses-on-point"),
                        _ => None,
                    };
                    let effect = if point.is_none() { "sets the point" } else { "decides nothing" };
                    return astray(format!("{} {state} {effect}, but the turn ends there", roll.sum), mistake, true);
                }
                if self.game.bet_each_roll && self.has_money && !self.page.bets_each_roll && !is_last {
                    self.faults.push(self.broken(
                        "balances",
                        "it rolls again without asking for a bet".to_owned(),
                        None,
                    ));
                }
                point.get_or_insert(roll.sum as u8);
                continue;
            };
            let said =
                format!("{} {state} {}, but the output does not say so", roll.sum, if won { "wins" } else { "loses" });
            let rolls_on = !is_last && next_bet.is_none() && self.page.takes_bets_in_turn;
            let mistake = (point.is_none() && roll.sum == 3).then_some("three-is-point");
            return match claims.contains(&won) {
                false if !claims.is_empty() => Err(Halt::Breach(self.broken("outcomes", said, mistake))),
                false if is_last && self.page.end != End::Own => Ok(None),
                false if rolls_on || !self.game.money || self.bet == 0 && !self.has_money => {
                    astray(said, mistake, false)
                }
                _ => Ok(Some(won)),
            };
        }
        Ok(None)
    }

    /// The new balance must be shown before the same player's next turn.
    fn check_balance(&mut self, won: bool) {
        let (player, deciding) = (self.player(), &self.rolls[self.rolled - 1]);
        let old = if self.game.has_bank() { self.balances[player] } else { self.bet };
        let new = if won { old + self.bet } else { old - self.bet };
        self.balances[player] = new;
        // Each other player has a turn before this one's next.
        let (mut next, mut point, mut turns) = (self.rolled, None, 1);
        while turns < self.game.players && next < self.rolls.len() {
            let sum = self.rolls[next].sum as u8;
            (point, turns) = if outcome(point, sum, self.game.casino).is_some() {
                (None, turns + 1)
            } else {
                (point.or(Some(sum)), turns)
            };
            next += 1;
        }
        let until = self.rolls.get(next).map_or(self.page.tokens.len(), |roll| roll.tokens.start);
        let from = self.page.tokens.partition_point(|token| token.span.start < deciding.from);
        let shown = || (from..until).filter(|at| !deciding.tokens.contains(at)).map(|at| self.page.tokens[at].value);
        if shown().any(|shown| shown == new) {
            self.seen.insert("balances");
            return;
        }
        // "You are out of money" needs no number, and the next prompt may not have come.
        if new <= 0 || next == self.rolls.len() && (self.page.end != End::Own || self.game.players > 1) {
            return;
        }
        let verb = if won { "wins" } else { "loses" };
        let is_known =
            |shown: &i64| *shown <= 12 || [self.bet, self.game.goal].contains(shown) || self.balances.contains(shown);
        let wrong = shown().find(|shown| !is_known(shown));
        let fault = wrong.map_or(format!("the new balance, {new}, is not shown"), |wrong| {
            format!("the balance should be {new}, not {wrong}")
        });
        self.faults.push(self.broken("balances", format!("after it {verb} {} from {old}, {fault}", self.bet), None));
        // The game goes on from the balance that the program believes in.
        (self.balances[player], self.has_money) = (wrong.unwrap_or(new), wrong.is_some());
    }

    fn state(&self) -> String {
        self.balances.iter().map(i64::to_string).collect::<Vec<_>>().join(" and ")
    }

    /// Checks what follows the turn that ends the game.
    fn check_ending(&mut self) -> Result<(), Halt> {
        let from = self.rolls[self.rolled - 1].from;
        let starts_again = |reply: &&crate::grade::games::craps::page::Reply| {
            reply.at > from && matches!(reply.role, Role::GoOn | Role::Value(_))
        };
        let until = self.page.replies.iter().find(starts_again).map_or(self.page.text.len(), |reply| reply.at);
        let bets = self.bets.iter().filter(|(at, _)| self.page.takes_bets_in_turn && *at < until).count();
        if self.start_of(self.rolled) < until && self.rolled < self.rolls.len() || bets >= SPARE_BETS {
            return self.fail("ending", format!("the game is over, at {}, but it goes on", self.state()));
        }
        if let [first, second] = self.balances[..] {
            let names = self.page.replies.iter().filter(|reply| reply.role == Role::Name).zip(1..);
            let closing = names.fold(self.page.text[from..until].to_owned(), |text, (name, number)| {
                text.replace(&name.typed.to_lowercase(), &format!("player {number}"))
            });
            let (winner, account) = (usize::from(first <= 0 || second > first), Account::read(&tidied(&closing), 0));
            match (account.winner, account.loser) {
                (None, None) if self.page.end != End::Own && until == self.page.text.len() => return Ok(()),
                (None, None) => {
                    return Err(Halt::Question("it is not clear who is said to have won the game".to_owned()));
                }
                (named, out) if named.is_none_or(|named| named == winner) && out != Some(winner) => {}
                _ => {
                    return self.fail(
                        "ending",
                        format!(
                            "at {}, Player {} wins the game, but the output says otherwise",
                            self.state(),
                            winner + 1
                        ),
                    );
                }
            }
        }
        self.seen.insert("ending");
        Ok(())
    }

    /// Checks a game that stops before it is over.
    fn check_stop(&mut self) -> Result<(), Halt> {
        let last = self.page.replies.last();
        let was_refused = self.page.takes_bets_in_turn && self.bets.back().is_some_and(|&(_, bet)| !self.can_bet(bet));
        self.seen.extend(was_refused.then_some("bets"));
        let has_run_out = last.is_some_and(|reply| reply.typed == END_OF_INPUT)
            && !self.bets.iter().any(|&(_, bet)| self.can_bet(bet));
        if self.page.end != End::Own
            || was_refused
            || has_run_out
            || !self.game.has_bank()
            || !self.has_money
            || self.game.rounds == 1
        {
            Ok(())
        } else if self.game.rounds > 0 && self.turns >= self.game.rounds {
            self.seen.insert("ending");
            Ok(())
        } else if self
            .has_reply(self.start_of(self.rolled.saturating_sub(1))..usize::MAX, |role| !matches!(role, Role::Move(_)))
        {
            Err(Halt::Question(format!(
                "it stops after turn {}, at a question; the reply may not have been understood",
                self.turns
            )))
        } else {
            self.turns = self.turns.saturating_sub(1);
            self.fail("ending", format!("the game stops here, at {}, though it is not over", self.state()))
        }
    }

    /// Follows the game to its end, or to the first thing that is wrong.
    pub fn follow(&mut self) -> Result<(), Halt> {
        while self.rolled < self.rolls.len() {
            if self.has_money {
                self.take_bet()?;
            }
            let first = self.page.tokens[self.rolls[self.rolled].tokens.start].span.start;
            self.bets.retain(|&(at, _)| at >= first || !self.page.takes_bets_in_turn);
            let Some(won) = self.play_turn()? else {
                return if self.page.end == End::Own {
                    Err(Halt::Question(format!("turn {}: the output ends before the turn does", self.turns + 1)))
                } else {
                    Ok(())
                };
            };
            self.seen.insert("outcomes");
            if self.has_money {
                self.check_balance(won);
            }
            if self.is_over() {
                return self.check_ending();
            }
            self.turns += 1;
        }
        self.check_stop()
    }
}
