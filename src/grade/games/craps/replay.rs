//! The dice and the bets decide a whole game, so it is played again from them, and the text is checked against it.

use super::game_state::{GameState, Halt};
use super::game_text::GameText;
use super::roll::Roll;
use super::settings::Craps;
use super::{bets, ending, money, stated_numbers, turn};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, Ruling};

const RULES: [&str; 5] = ["dice", "outcomes", "balances", "bets", "ending"];

fn settle_bet(state: &mut GameState<'_>, is_won: bool) -> Result<(), Halt> {
    let payment = money::pay(state, is_won);
    if let Some(statements) = stated_numbers::statements_after_roll(state) {
        stated_numbers::check_payment(state, &statements, &payment)?;
    }
    money::check_balance_is_shown(state, &payment);
    Ok(())
}

/// Follows the game to its end, or to the first thing that stops that.
pub fn follow(state: &mut GameState<'_>) -> Result<(), Halt> {
    while let Some(first_roll) = state.next_roll() {
        if state.follows_money {
            bets::take_bet(state, first_roll)?;
        }
        if state.text.takes_bets_in_turn {
            state.waiting_bets.retain(|bet| bet.at >= first_roll.span.start);
        }
        let Some(is_won) = turn::play(state)? else {
            return ending::check_unfinished_turn(state);
        };
        state.tested_rules.insert("outcomes");
        if state.follows_money {
            settle_bet(state, is_won)?;
        }
        if state.is_over() {
            return ending::check_finished_game(state);
        }
        state.turns_played += 1;
    }
    ending::check_unfinished_game(state)
}

/// Judges one game. Unless its `rolls` are `surely_all`, a turn of the wrong length is a question and not a fault.
pub fn judge(game: &Craps, text: &GameText, rolls: &[Roll], surely_all: bool) -> Ruling {
    let mut state = GameState::new(game, text, rolls);
    let halt = follow(&mut state).err();
    let mut observed = Observations::default();
    for fault in state.faults {
        if observed.holds(fault.rule) {
            observed.breaches.push(fault);
        }
    }
    match halt {
        // Once it is known to be wrong, what follows may make no sense.
        Some(_) if surely_all && !observed.breaches.is_empty() => {}
        _ if rolls.is_empty() && !state.tested_rules.contains("bets") => return ask_teacher("no rolls were found"),
        None => {}
        Some(Halt::Question(reason)) => return ask_teacher(reason),
        Some(Halt::Breach(breach)) => observed.breaches.push(breach),
        Some(Halt::WrongLength(turn)) if surely_all => observed.breaches.push(turn.breach),
        Some(Halt::WrongLength(turn)) => {
            return ask_teacher(format!(
                "some rolls may have been missed, but it seems that in {}",
                turn.breach.message
            ));
        }
    }
    observed.unseen = RULES.into_iter().filter(|rule| !state.tested_rules.contains(rule)).collect();
    observed.draws = rolls.iter().flat_map(Roll::draws).collect();
    Ok(observed)
}
