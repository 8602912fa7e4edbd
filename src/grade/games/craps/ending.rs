//! Checks that a game ends when it should, and with the right winner.

use super::game_state::{GameState, Halt};
use super::{statements, tidy};
use crate::grade::reading::transcript::{END_OF_INPUT, End, Role};

/// A game that is over may still take a bet or two before it notices.
const SPARE_BETS: usize = 2;

fn describe_balances(state: &GameState<'_>) -> String {
    state.balances.iter().map(i64::to_string).collect::<Vec<_>>().join(" and ")
}

/// The words from the last roll up to the byte `end`, tidied, with the players' names as their numbers.
fn closing_words(state: &GameState<'_>, end: usize) -> String {
    let mut closing = state.text.text[state.last_roll().words_start..end].to_owned();
    let names = state.text.replies.iter().filter(|reply| reply.role == Role::Name);
    for (number, name) in (1..).zip(names) {
        closing = closing.replace(&name.typed.to_lowercase(), &format!("player {number}"));
    }
    tidy::for_reading_by_words(&closing)
}

/// Checks what follows the turn that ends the game, up to the start of any new game.
pub fn check_finished_game(state: &mut GameState<'_>) -> Result<(), Halt> {
    let text = state.text;
    let mut later_replies = text.replies.iter().filter(|reply| reply.at > state.last_roll().words_start);
    let new_game = later_replies.find(|reply| matches!(reply.role, Role::GoOn | Role::Value(_)));
    let end = new_game.map_or(text.text.len(), |reply| reply.at);

    let rolls_on = state.next_roll().is_some_and(|roll| roll.words_start < end);
    let bets_on = text.takes_bets_in_turn && state.waiting_bets.iter().filter(|bet| bet.at < end).count() > SPARE_BETS;
    let balances = describe_balances(state);
    if rolls_on || bets_on {
        return state.fail("ending", &format!("the game is over, at {balances}, but it goes on"), None);
    }

    if let [first, second] = state.balances[..] {
        let winner = usize::from(first <= 0 || second > first);
        let closing = closing_words(state, end);
        let named_winner = statements::winner_in(&closing);
        let named_loser = statements::loser_in(&closing);
        if named_winner.is_none() && named_loser.is_none() {
            if text.end != End::Own && end == text.text.len() {
                return Ok(());
            }
            return Err(Halt::Question("it is not clear who is said to have won the game".to_owned()));
        }
        if named_winner.is_some_and(|named| named != winner) || named_loser == Some(winner) {
            let message = format!("at {balances}, Player {} wins the game, but the output says otherwise", winner + 1);
            return state.fail("ending", &message, None);
        }
    }
    state.tested_rules.insert("ending");
    Ok(())
}

/// Checks a text that ends in the middle of a turn.
pub fn check_unfinished_turn(state: &GameState<'_>) -> Result<(), Halt> {
    let text = state.text;
    if text.end != End::Own {
        return Ok(());
    }
    // Any other number could be a roll that was missed, and any reply could have been taken as a wish to leave.
    let roll = state.last_roll();
    let only_names_the_point = match &text.numbers[roll.numbers.end..] {
        [number] => number.value == roll.sum && number.slot.before.contains("point"),
        _ => false,
    };
    if state.game.money && only_names_the_point && text.replies.iter().all(|reply| reply.at < roll.span.start) {
        return state.fail(
            "outcomes",
            &format!("the point is {}, but the program ends without rolling for it", roll.sum),
            None,
        );
    }
    state.ask("the output ends before the turn does")
}

/// Checks a game that stops before it is over.
pub fn check_unfinished_game(state: &mut GameState<'_>) -> Result<(), Halt> {
    let GameState { game, text, .. } = *state;
    let stops_at_a_bad_bet =
        text.takes_bets_in_turn && state.waiting_bets.back().is_some_and(|bet| !state.can_bet(bet.amount));
    if stops_at_a_bad_bet {
        state.tested_rules.insert("bets");
        return Ok(());
    }
    let has_run_out_of_bets = text.replies.last().is_some_and(|reply| reply.typed == END_OF_INPUT)
        && !state.waiting_bets.iter().any(|bet| state.can_bet(bet.amount));
    let has_no_known_end = !game.has_bank() || !state.follows_money || game.rounds == 1;
    if text.end != End::Own || has_run_out_of_bets || has_no_known_end {
        return Ok(());
    }
    if game.rounds > 0 && state.turns_played >= game.rounds {
        state.tested_rules.insert("ending");
        return Ok(());
    }
    if text.replies.iter().any(|reply| reply.at >= state.current_place() && !reply.is_move()) {
        let turns = state.turns_played;
        return Err(Halt::Question(format!(
            "it stops after turn {turns}, at a question; the reply may not have been understood"
        )));
    }
    // The message names the last turn that was played.
    state.turns_played = state.turns_played.saturating_sub(1);
    state.fail("ending", &format!("the game stops here, at {}, though it is not over", describe_balances(state)), None)
}
