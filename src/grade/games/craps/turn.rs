//! Follows one turn from roll to roll, and checks that the program ends it where the rules do.

use super::game_state::{GameState, Halt, WrongLength};
use super::roll::Roll;
use super::statements::Statements;
use super::{bets, stated_numbers};
use crate::grade::reading::transcript::End;
use crate::puzzle::craps::outcome;

/// What the program does after a roll, up to the next.
struct Aftermath {
    /// For each sentence that claims an outcome, whether that is a win.
    claims: Vec<bool>,
    /// Whether it takes the bet of another turn.
    takes_next_bet: bool,
    /// Whether no roll follows.
    is_last: bool,
    /// What it states, in a game that is read by its words.
    statements: Option<Statements>,
}

impl Aftermath {
    fn of_last_roll(state: &GameState<'_>) -> Self {
        let is_last = state.next_roll().is_none();
        if let Some(statements) = stated_numbers::statements_after_roll(state) {
            let claims = statements.is_won.into_iter().collect();
            return Self { claims, takes_next_bet: false, is_last, statements: Some(statements) };
        }
        let mut span = state.last_roll().words_start..state.next_roll().map_or(usize::MAX, |roll| roll.words_start);
        let mut takes_next_bet = false;
        if let Some(bet) = state.waiting_bets.front()
            && state.text.each_bet_starts_a_turn()
            && span.contains(&bet.at)
        {
            takes_next_bet = true;
            span.end = bet.at;
        }
        let claims = state.text.claims.iter().filter(|claim| span.contains(&claim.at));
        Self { claims: claims.map(|claim| claim.is_won).collect(), takes_next_bet, is_last, statements: None }
    }
}

fn check_dice(state: &mut GameState<'_>, roll: &Roll) -> Result<(), Halt> {
    state.tested_rules.insert("dice");
    let sum = roll.sum;
    if let Some((first, second)) = roll.dice {
        if first.min(second) < 1 || first.max(second) > 6 {
            let mistake = if first.min(second) == 0 { Some("die-shows-zero") } else { None };
            return state.fail("dice", &format!("the dice show {first} and {second}"), mistake);
        }
        if first + second != sum {
            return state.fail("dice", &format!("{first} and {second} make {}, not {sum}", first + second), None);
        }
    }
    if !(2..=12).contains(&sum) {
        let mistake = if sum < 2 { Some("die-shows-zero") } else { None };
        return state.fail("dice", &format!("two dice cannot make {sum}"), mistake);
    }
    Ok(())
}

/// The roll that was played last, for a message.
fn describe_roll(state: &GameState<'_>) -> String {
    let sum = state.last_roll().sum;
    match state.point {
        Some(point) => format!("{sum} with a point of {point}"),
        None => format!("{sum} as the first roll"),
    }
}

/// Checks that the program plays on after a roll that decides nothing.
fn check_open_turn(state: &mut GameState<'_>, after: &Aftermath, roll_number: usize) -> Result<(), Halt> {
    let sum = state.last_roll().sum;
    // Where a bet would show the end of the turn, words of winning may only be explaining the point.
    let goes_by_words = after.is_last || !(state.game.money && state.text.each_bet_starts_a_turn());
    if after.takes_next_bet || goes_by_words && !after.claims.is_empty() {
        let mistake = match (state.point, sum) {
            (None, 3) => Some("three-loses"),
            (Some(_), 11) => Some("eleven-wins-on-point"),
            (Some(_), 2 | 3 | 12) => Some("craps-loses-on-point"),
            _ => None,
        };
        let effect = if state.point.is_none() { "sets the point" } else { "decides nothing" };
        let message = format!("{} {effect}, but the turn ends there", describe_roll(state));
        let mut breach = state.breach("outcomes", &message, mistake);
        breach.blame(roll_number == 2, "one-roll-for-point");
        return Err(Halt::WrongLength(WrongLength { breach, sum, ends_early: true, roll_number }));
    }
    if state.game.bet_each_roll && state.follows_money && !state.text.bets_each_roll && !after.is_last {
        state.add_fault("balances", "it rolls again without asking for a bet", None);
    }
    let point = *state.point.get_or_insert(sum as u8);
    match &after.statements {
        Some(statements) => stated_numbers::check_open_turn(state, statements, point),
        None => Ok(()),
    }
}

/// Checks that the program ends the turn at a roll that decides it. It tells whether the turn was seen to end.
fn check_decided_turn(
    state: &GameState<'_>,
    after: &Aftermath,
    roll_number: usize,
    is_won: bool,
) -> Result<bool, Halt> {
    if after.claims.contains(&is_won) {
        return Ok(true);
    }
    let sum = state.last_roll().sum;
    let verb = if is_won { "wins" } else { "loses" };
    let message = format!("{} {verb}, but the output does not say so", describe_roll(state));
    let mistake = if state.point.is_none() && sum == 3 { Some("three-is-point") } else { None };
    if !after.claims.is_empty() {
        return state.fail("outcomes", &message, mistake);
    }
    if after.is_last && state.text.end != End::Own {
        return Ok(false);
    }
    // With no words for the outcome, the money must show it.
    let rolls_on = match &after.statements {
        Some(statements) => state.point.is_none() && statements.points.contains(&sum),
        None => !after.is_last && !after.takes_next_bet && state.text.takes_bets_in_turn,
    };
    let has_no_money = !state.game.money || state.bet == 0 && !state.follows_money;
    if rolls_on || has_no_money {
        let breach = state.breach("outcomes", &message, mistake);
        return Err(Halt::WrongLength(WrongLength { breach, sum, ends_early: false, roll_number }));
    }
    Ok(true)
}

/// Follows one turn, and says whether it is won. It gives `None` if the text ends first.
pub fn play(state: &mut GameState<'_>) -> Result<Option<bool>, Halt> {
    state.point = None;
    let mut roll_number = 0;
    while let Some(roll) = state.next_roll() {
        if state.text.bets_each_roll && state.follows_money && state.point.is_some() {
            bets::take_another_bet(state, roll)?;
        }
        state.rolls_played += 1;
        roll_number += 1;
        check_dice(state, roll)?;
        let after = Aftermath::of_last_roll(state);
        if let Some(statements) = &after.statements {
            stated_numbers::check_any_roll(state, statements)?;
        }
        if let Some(is_won) = outcome(state.point, roll.sum as u8, state.game.casino) {
            let has_ended = check_decided_turn(state, &after, roll_number, is_won)?;
            return Ok(has_ended.then_some(is_won));
        }
        check_open_turn(state, &after, roll_number)?;
    }
    Ok(None)
}
