//! The further checks on a game that is read by its words.
//!
//! No other game has shown that all its rolls were found, so a number that nothing explains may be a roll that was
//! missed, and then no verdict is safe. And no other game will show a fault again, so each labelled number is checked.

use super::game_state::{GameState, Halt};
use super::money::Payment;
use super::statements::Statements;

/// What is stated between the roll that was played last and the next, if the game is read by its words.
pub fn statements_after_roll(state: &GameState<'_>) -> Option<Statements> {
    if !state.text.is_read_by_words {
        return None;
    }
    let text = &state.text.text;
    let end = state.next_roll().map_or(text.len(), |roll| roll.span.start);
    Some(Statements::read(&text[state.last_roll().span.end..end], state.player()))
}

fn check_explained(state: &GameState<'_>, numbers: &[i64], also_known: &[i64]) -> Result<(), Halt> {
    let mut known = vec![0, 1, 7, state.game.goal, state.last_roll().sum];
    known.extend(state.point.map(i64::from));
    known.extend(state.balances.iter().chain(also_known));
    for number in numbers {
        if !known.contains(number) && !state.text.bets().any(|bet| bet.amount == *number) {
            return state.ask(&format!("it is not clear what {number} stands for"));
        }
    }
    Ok(())
}

/// Checks the numbers after a roll whose outcome has not been judged yet. They may be balances after any outcome.
pub fn check_any_roll(state: &GameState<'_>, statements: &Statements) -> Result<(), Halt> {
    let bets = state.refused_bets.iter().chain([&state.bet]);
    let balances: Vec<i64> = bets.flat_map(|bet| [state.balance() + bet, state.balance() - bet]).collect();
    check_explained(state, &statements.other_numbers, &balances)
}

/// Checks the numbers after a roll that leaves the turn open, with `point` as its point.
pub fn check_open_turn(state: &GameState<'_>, statements: &Statements, point: u8) -> Result<(), Halt> {
    if let Some(wrong) = statements.points.iter().find(|&&stated| stated != i64::from(point)) {
        return state.fail("outcomes", &format!("the point is {point}, not {wrong}"), None);
    }
    let mut numbers = statements.other_numbers.clone();
    numbers.extend(statements.balances.iter().map(|balance| balance.amount));
    check_explained(state, &numbers, &[])
}

/// Whether `amount` is shown where it could be the balance of the player whose turn it was.
fn shows_balance(state: &GameState<'_>, statements: &Statements, amount: i64) -> bool {
    let mut labelled =
        statements.balances.iter().filter(|balance| balance.owner.is_none_or(|owner| owner == state.player()));
    statements.other_numbers.contains(&amount) || labelled.any(|balance| balance.amount == amount)
}

/// With all the bets given at the start, only the money shows that one was taken which had to be refused.
fn check_refused_bets(state: &GameState<'_>, statements: &Statements, payment: &Payment) -> Result<(), Halt> {
    let shows_new_balance = shows_balance(state, statements, payment.new_balance);
    for &bet in &state.refused_bets {
        let is_paid = !shows_new_balance && shows_balance(state, statements, payment.balance_after(bet));
        let is_named = bet.abs() != state.bet && statements.amounts.contains(&bet.abs());
        if is_paid || is_named {
            let message = format!("a bet of {bet} is taken from a player who has {}", payment.old_balance);
            return state.fail("bets", &message, if bet > payment.old_balance { Some("overdraft") } else { None });
        }
    }
    Ok(())
}

fn check_balances(state: &GameState<'_>, statements: &Statements, payment: &Payment) -> Result<(), Halt> {
    for stated in &statements.balances {
        let amount = stated.amount;
        let owner = stated.owner.unwrap_or(state.player());
        if state.balances[owner] == amount || stated.owner.is_none() && state.balances.contains(&amount) {
            continue;
        }
        let may_be_the_old_balance = owner == state.player() && amount == payment.old_balance;
        let may_be_a_bet = stated.owner.is_none() && state.text.bets().any(|bet| bet.amount == amount);
        if (may_be_the_old_balance || may_be_a_bet) && shows_balance(state, statements, payment.new_balance) {
            return state.ask(&format!("it is not clear whether the balance is {amount} or {}", payment.new_balance));
        }
        let right = format!("Player {} has {}", owner + 1, state.balances[owner]);
        return state.fail(
            "balances",
            &format!("after it {} {}, {right}, not {amount}", payment.verb(), state.bet),
            None,
        );
    }
    Ok(())
}

/// Checks the numbers after the roll that has led to `payment`.
pub fn check_payment(state: &GameState<'_>, statements: &Statements, payment: &Payment) -> Result<(), Halt> {
    check_refused_bets(state, statements, payment)?;
    check_balances(state, statements, payment)?;
    for &amount in &statements.amounts {
        let is_the_final_balance = state.is_over() && amount == payment.new_balance;
        if amount != state.bet && !is_the_final_balance {
            return state.ask(&format!("the bet is {}, but the output speaks of {amount}", state.bet));
        }
    }
    check_explained(state, &statements.other_numbers, &[payment.old_balance])
}
