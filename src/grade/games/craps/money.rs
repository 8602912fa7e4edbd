//! Pays a bet, and checks that the new balance is shown.

use super::game_state::GameState;
use crate::grade::reading::transcript::End;
use crate::puzzle::craps::outcome;

/// The change in the balance of the player whose turn has just ended.
pub struct Payment {
    pub is_won: bool,
    pub old_balance: i64,
    pub new_balance: i64,
}

impl Payment {
    pub fn verb(&self) -> &'static str {
        if self.is_won { "wins" } else { "loses" }
    }

    /// The balance that a bet of `amount` would have led to.
    pub fn balance_after(&self, amount: i64) -> i64 {
        if self.is_won { self.old_balance + amount } else { self.old_balance - amount }
    }
}

pub fn pay(state: &mut GameState<'_>, is_won: bool) -> Payment {
    // With no bank, the player has just the bet.
    let old_balance = if state.game.has_bank() { state.balance() } else { state.bet };
    let new_balance = if is_won { old_balance + state.bet } else { old_balance - state.bet };
    let player = state.player();
    state.balances[player] = new_balance;
    Payment { is_won, old_balance, new_balance }
}

/// The index of the roll that starts the same player's next turn, after each other player has had one.
fn start_of_next_turn(state: &GameState<'_>) -> usize {
    let mut index = state.rolls_played;
    let mut point = None;
    let mut turns_between = state.game.players - 1;
    while turns_between > 0 && index < state.rolls.len() {
        let sum = state.rolls[index].sum as u8;
        if outcome(point, sum, state.game.casino).is_some() {
            point = None;
            turns_between -= 1;
        } else {
            point.get_or_insert(sum);
        }
        index += 1;
    }
    index
}

/// The new balance must be shown before the same player's next turn.
pub fn check_balance_is_shown(state: &mut GameState<'_>, payment: &Payment) {
    let Payment { old_balance, new_balance, .. } = *payment;
    let deciding_roll = state.last_roll();
    let next_turn = state.rolls.get(start_of_next_turn(state));
    let start = state.text.first_number_from(deciding_roll.words_start);
    let end = next_turn.map_or(state.text.numbers.len(), |roll| roll.numbers.start);
    let indices = (start..end).filter(|index| !deciding_roll.numbers.contains(index));
    let shown: Vec<i64> = indices.map(|index| state.text.numbers[index].value).collect();
    if shown.contains(&new_balance) {
        state.tested_rules.insert("balances");
        return;
    }
    // "You are out of money" needs no number, and the next prompt may not have come.
    let may_be_still_to_come = next_turn.is_none() && (state.text.end != End::Own || state.game.players > 1);
    if new_balance <= 0 || may_be_still_to_come {
        return;
    }
    let wrong_balance = shown.into_iter().find(|&number| {
        number > 12 && number != state.bet && number != state.game.goal && !state.balances.contains(&number)
    });
    let fault = match wrong_balance {
        Some(wrong) => format!("the balance should be {new_balance}, not {wrong}"),
        None => format!("the new balance, {new_balance}, is not shown"),
    };
    state.add_fault(
        "balances",
        &format!("after it {} {} from {old_balance}, {fault}", payment.verb(), state.bet),
        None,
    );
    // The game goes on from the balance that the program believes in.
    let player = state.player();
    state.balances[player] = wrong_balance.unwrap_or(new_balance);
    state.follows_money = wrong_balance.is_some();
}
