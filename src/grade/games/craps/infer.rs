//! What the runs of a solution to craps show of its settings.

use toml::Table;

use super::settings::Craps;
use crate::grade::games::setting_candidates::{Proof, SettingCandidates, integer, numbers_in, opening_text, table};
use crate::grade::reading::transcript::{End, Role, Transcript};

/// A smaller number may be a roll, in the rules of the game.
const LEAST_SUM_OF_MONEY: usize = 13;
const LARGEST_SUM_OF_MONEY: usize = 1_000_000;

/// The highest player that the first run numbers, or else how many names it asks for.
fn likely_players(runs: &[Transcript]) -> usize {
    let Some(first_run) = runs.first() else { return 1 };
    let printed = first_run.printed().to_lowercase();
    let numbered = (2..=6).rev().find(|player| printed.contains(&format!("player {player}")));
    numbered.unwrap_or(first_run.count(Role::Name)).max(1)
}

/// The wrong rule for a first 3 would hide the right bank, so each is tried under both.
fn under_both_rules(players: usize, money: bool, bankroll: usize) -> [Table; 2] {
    [true, false].map(|casino| {
        table([
            ("players", integer(players)),
            ("money", money.into()),
            ("bankroll", integer(bankroll)),
            ("goal", integer(0)),
            ("casino", casino.into()),
        ])
    })
}

fn banks(runs: &[Transcript], stated_sums: &[usize]) -> Vec<Table> {
    let likely_players = likely_players(runs);
    let mut banks = Vec::new();
    for &bankroll in stated_sums.iter().chain(&[100, 0]) {
        for players in [likely_players, 1, 2] {
            banks.extend(under_both_rules(players, true, bankroll));
        }
    }
    banks.extend(under_both_rules(likely_players, false, 100));
    banks
}

fn goals(game: &Craps, runs: &[Transcript], stated_sums: &[usize]) -> Vec<usize> {
    let bankroll = game.bankroll as usize;
    let mut goals = vec![0];
    goals.extend(stated_sums);
    goals.extend([2, 3, 5].map(|times| times * bankroll));
    // A goal that is not announced lies at or a little under the least that anyone leaves with, having gained.
    let finished = runs.iter().filter(|run| run.end == End::Own);
    let final_sums = finished.filter_map(|run| numbers_in(&run.tail, bankroll + 1..=LARGEST_SUM_OF_MONEY).pop());
    if let Some(least) = final_sums.min() {
        goals.extend([100, 10, 1].map(|step| least / step * step));
    }
    goals
}

fn round_limits(runs: &[Transcript]) -> [usize; 4] {
    let mut bet_counts = Vec::new();
    for run in runs {
        bet_counts.push(run.turns.iter().filter(|turn| matches!(turn.role, Role::Move(_))).count());
    }
    let likeliest = if bet_counts.iter().max() == Some(&1) { 1 } else { 0 };
    [likeliest, 0, bet_counts.into_iter().min().unwrap_or(0), 1]
}

pub fn candidates(game: &Craps, runs: &[Transcript]) -> Vec<SettingCandidates> {
    let stated_sums = numbers_in(&opening_text(runs).replace(",000", "000"), LEAST_SUM_OF_MONEY..=LARGEST_SUM_OF_MONEY);
    let mut candidates = vec![
        SettingCandidates::asks(runs),
        SettingCandidates::of("casino", Proof::Only, [false, true]),
        SettingCandidates::joint(&["bankroll", "players", "money", "goal"], Proof::First, banks(runs, &stated_sums)),
    ];
    if game.has_bank() {
        candidates.push(SettingCandidates::of(
            "goal",
            Proof::Only,
            goals(game, runs, &stated_sums).into_iter().map(integer),
        ));
    }
    candidates.push(SettingCandidates::of("rounds", Proof::First, round_limits(runs).map(integer)));
    if game.money {
        candidates.push(SettingCandidates::of("bet_each_roll", Proof::First, [false, true]));
    }
    candidates
}
