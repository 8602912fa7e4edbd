//! What is typed to a program of craps.

use super::settings::{BANKROLL, Craps, PLAYERS, ROUNDS};
use crate::grade::dialogue::{DialogueSpec, Fixed, Moves};
use crate::grade::games::asked_values::{Asked, asked_values};
use crate::grade::model::rules::Trial;
use crate::grade::reading::transcript::Role;

const BET: Asked = ("bet", "bet|wager|stake|gamble|risk");
/// How many bets, or turns without bets, are played before the grader leaves.
const MOST_BETS: usize = 80;
const MOST_ROUNDS: usize = 30;

pub fn script(game: &Craps, trial: &Trial, run: usize) -> Fixed<'static> {
    let bankroll = if game.bankroll > 0 { game.bankroll } else { 100 };
    let rounds = if game.rounds > 0 { game.rounds } else { MOST_ROUNDS };
    let mut known =
        vec![(BANKROLL, bankroll.to_string()), (PLAYERS, game.players.to_string()), (ROUNDS, rounds.to_string())];
    if !game.money {
        known.push((BET, "25".to_owned()));
    }
    let spec = DialogueSpec {
        values: asked_values(&game.asks, known),
        topic: "play|bet",
        has_rounds: true,
        most_lines: 20_000,
        ..DialogueSpec::default()
    };
    if !game.money {
        return Fixed {
            is_enough: Box::new(|transcript| {
                transcript.count(Role::GoOn) >= MOST_ROUNDS || transcript.turns.len() > 10 * MOST_ROUNDS
            }),
            // A program may play more games than are worth reading.
            ..Fixed::of(DialogueSpec { may_be_endless: true, ..spec })
        };
    }
    // Each run starts at another place in the list, so that a program which stops at a bad bet is still seen to play.
    let bets = trial.input.lines().skip(run).take(MOST_BETS).map(str::to_owned).collect();
    Fixed {
        moves: vec![bets],
        is_enough: Box::new(|transcript| transcript.count(Role::Move(MOST_BETS - 1)) > 0),
        ..Fixed::of(DialogueSpec { move_words: BET.1, moves: Moves::Answered, ..spec })
    }
}
