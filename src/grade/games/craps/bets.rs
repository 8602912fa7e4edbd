//! Works out which bet a roll is played for, and checks that the others were rightly refused.

use super::game_state::{GameState, Halt};
use super::roll::Roll;

/// Takes out the bets that the program has read by the time of `roll`.
fn bets_read_before(state: &mut GameState<'_>, roll: &Roll) -> Vec<i64> {
    let count = if state.text.takes_bets_in_turn {
        state.waiting_bets.iter().take_while(|bet| bet.at < roll.span.start).count()
    } else {
        state.waiting_bets.iter().position(|bet| state.can_bet(bet.amount)).map_or(0, |index| index + 1)
    };
    state.waiting_bets.drain(..count).map(|bet| bet.amount).collect()
}

fn roll_without_a_bet(state: &mut GameState<'_>) -> Result<(), Halt> {
    if state.text.is_read_by_words {
        return state.fail("bets", "it is played, though no bet is left that the player can make", None);
    }
    if state.bet > 0 {
        // The last bet stands.
        return Ok(());
    }
    if state.text.bets().next().is_some() {
        return Err(Halt::Question("it is not clear which bet the first roll is for".to_owned()));
    }
    state.add_fault("balances", "it rolls without asking for a bet", None);
    state.follows_money = false;
    Ok(())
}

/// Finds the bet that `roll`, which is the next, is played for.
pub fn take_bet(state: &mut GameState<'_>, roll: &Roll) -> Result<(), Halt> {
    let mut refused = bets_read_before(state, roll);
    let Some(bet) = refused.pop() else { return roll_without_a_bet(state) };
    let balance = state.balance();
    if !state.can_bet(bet) {
        let mistake = if bet > balance { Some("overdraft") } else { None };
        state.add_fault("bets", &format!("a bet of {bet} is taken from a player who has {balance}"), mistake);
        // What it makes of such a bet is anyone's guess.
        state.follows_money = false;
    } else if let Some(&good) = refused.iter().find(|&&amount| state.can_bet(amount)) {
        if good == balance {
            return state.fail("bets", &format!("a bet of {good} is refused, though the player has {balance}"), None);
        }
        return state.ask(&format!("it is not clear what became of the bet of {good}"));
    } else if !refused.is_empty() {
        state.tested_rules.insert("bets");
    }
    state.bet = bet;
    state.refused_bets = refused;
    Ok(())
}

/// Takes the bet that comes before `roll` in the middle of a turn.
pub fn take_another_bet(state: &mut GameState<'_>, roll: &Roll) -> Result<(), Halt> {
    if state.game.bet_each_roll {
        return take_bet(state, roll);
    }
    state.add_fault(
        "balances",
        "a new bet is asked for, though the point is neither won nor lost",
        Some("bet-each-roll"),
    );
    state.follows_money = false;
    Ok(())
}
