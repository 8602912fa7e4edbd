//! What a solution's runs show of its settings.

use toml::Table;

use super::Craps;
use crate::grade::games::setting_candidates::{
    Proof, SettingCandidates, integer as whole, numbers_in as numbers, opening_text as opening, table as option,
};
use crate::grade::reading::transcript::{End, Role, Transcript};

pub fn of(game: &Craps, seen: &[Transcript]) -> Vec<SettingCandidates> {
    let said = seen.first().map(|first| first.printed().to_lowercase()).unwrap_or_default();
    let named = (2..=6).rev().find(|player| said.contains(&format!("player {player}")));
    let players = named.or(seen.first().map(|first| first.count(Role::Name))).unwrap_or(0).max(1);
    // A smaller number may be a roll, in the rules of the game.
    let sums = numbers(&opening(seen).replace(",000", "000"), 13..=1_000_000);
    let table = |players: usize, money: bool, bankroll: usize| {
        option([
            ("players", whole(players)),
            ("money", money.into()),
            ("bankroll", whole(bankroll)),
            ("goal", whole(0)),
        ])
    };
    let banks = sums
        .iter()
        .copied()
        .chain([100, 0])
        .flat_map(|bankroll| [players, 1, 2].map(|players| table(players, true, bankroll)));
    // The wrong rule for a first 3 would hide the right table.
    let either_way = |table: Table| {
        [true, false].map(|casino| table.clone().into_iter().chain(option([("casino", casino.into())])).collect())
    };
    let tables = banks.chain([table(players, false, 100)]).flat_map(either_way);
    let bankroll = game.bankroll as usize;
    // A goal that is not announced lies at or a little under the least that anyone leaves with, having gained.
    let left_with = |seen: &Transcript| numbers(&seen.tail, bankroll + 1..=1_000_000).last().copied();
    let least = seen.iter().filter(|seen| seen.end == End::Own).filter_map(left_with).min();
    let under = least.into_iter().flat_map(|least| [100, 10, 1].map(|step| least / step * step));
    let goals = [0].into_iter().chain(sums.iter().copied()).chain([2, 3, 5].map(|times| times * bankroll)).chain(under);
    let mut setting_candidates = vec![
        SettingCandidates::asks(seen),
        SettingCandidates::of("casino", Proof::Only, [false, true]),
        SettingCandidates::joint(&["bankroll", "players", "money", "goal"], Proof::First, tables),
    ];
    setting_candidates.extend(game.has_bank().then(|| SettingCandidates::of("goal", Proof::Only, goals.map(whole))));
    let bets = seen.iter().map(|seen| seen.turns.iter().filter(|turn| matches!(turn.role, Role::Move(_))).count());
    let (fewest, most) = (bets.clone().min().unwrap_or(0), bets.max().unwrap_or(0));
    setting_candidates.push(SettingCandidates::of(
        "rounds",
        Proof::First,
        [usize::from(most == 1), 0, fewest, 1].map(whole),
    ));
    setting_candidates.extend(game.money.then(|| SettingCandidates::of("bet_each_roll", Proof::First, [false, true])));
    setting_candidates
}
