//! The settings of craps.

use serde::{Deserialize, Serialize};

use crate::grade::games::asked_values::Asked;
use crate::grade::games::setting_checks::{SettingError, check_asks, check_range};
use crate::puzzle::craps::{GOAL, STAKE};

pub const DEFAULTS: &str = "casino = false
players = 2
money = true
bankroll = 100
goal = 300
rounds = 0
bet_each_roll = false
asks = []
";

pub const BANKROLL: Asked = ("bankroll", "bank|start|initial|deposit|bring|buy|balance|money do you have|funds");
pub const PLAYERS: Asked = ("players", "players|people");
pub const ROUNDS: Asked = ("rounds", "rounds|games|times|turns");

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Craps {
    /// Whether a first roll of 3 loses.
    pub casino: bool,
    pub players: usize,
    pub money: bool,
    /// With 0 there is no bank: a win pays twice the bet, and a loss nothing.
    pub bankroll: i64,
    /// 0 for none.
    pub goal: i64,
    /// The most turns; 0 for no limit.
    pub rounds: usize,
    /// Whether a bet is made before every roll, and not once a turn. The last one stands.
    pub bet_each_roll: bool,
    pub asks: Vec<String>,
}

impl Default for Craps {
    fn default() -> Self {
        Self {
            casino: false,
            players: 2,
            money: true,
            bankroll: STAKE as i64,
            goal: GOAL as i64,
            rounds: 0,
            bet_each_roll: false,
            asks: Vec::new(),
        }
    }
}

impl Craps {
    pub fn check_ranges(&self) -> Result<(), SettingError> {
        check_range("players", self.players, 1..=6)?;
        check_range("rounds", self.rounds, 0..=100_000)?;
        if self.bankroll != 0 {
            check_range("bankroll", self.bankroll.max(0) as usize, 10..=1_000_000)?;
        }
        if self.has_bank() && self.goal != 0 && self.goal <= self.bankroll {
            return Err(("goal", format!("goal must be above the bankroll of {}, or 0 for none", self.bankroll)));
        }
        check_asks(&self.asks, &[BANKROLL, PLAYERS, ROUNDS])
    }

    pub fn setting_without_canonical_text(&self) -> Option<&'static str> {
        let usual = Self::default();
        let changes = [
            ("players", self.players != usual.players),
            ("money", !self.money),
            ("bankroll", self.bankroll != usual.bankroll),
            ("goal", self.goal != usual.goal),
            ("rounds", self.rounds > 0),
            ("bet_each_roll", self.bet_each_roll),
            ("asks", !self.asks.is_empty()),
        ];
        changes.into_iter().find(|(_, is_changed)| *is_changed).map(|(setting, _)| setting)
    }

    /// Whether each player has a balance, which limits the bets.
    pub fn has_bank(&self) -> bool {
        self.money && self.bankroll > 0
    }
}
