//! Craps for two players, each against the house.

use crate::dice::Dice;

/// What each player starts with.
pub const STAKE: u64 = 100;
/// The balance that wins the game.
pub const GOAL: u64 = 300;

/// What a roll of `sum` decides: won, lost, or (`None`) nothing yet. `point` is `None` on the first roll.
/// Only under `casino` rules does a first roll of 3 lose.
pub fn outcome(point: Option<u8>, sum: u8, casino: bool) -> Option<bool> {
    match (point, sum) {
        (None, 7 | 11) => Some(true),
        (None, 2 | 12) | (Some(_), 7) => Some(false),
        (None, 3) if casino => Some(false),
        _ => (point == Some(sum)).then_some(true),
    }
}

/// Rolls one turn, writing the rolls to `text`, and says whether it was won.
pub fn turn(dice: &mut Dice, casino: bool, text: &mut String) -> bool {
    let mut point = None;
    loop {
        let (first, second) = (dice.die(), dice.die());
        let sum = first + second;
        text.push_str(&format!("Roll: {first} + {second} = {sum}\n"));
        if let Some(won) = outcome(point, sum, casino) {
            return won;
        }
        if point.is_none() {
            point = Some(sum);
            text.push_str(&format!("Point is {sum}\n"));
        }
    }
}

/// A game, between two turns.
#[derive(Clone, Debug)]
pub struct Game {
    dice: Dice,
    casino: bool,
    balances: [u64; 2],
    player: usize,
}

impl Game {
    /// A game before Player 1's first bet.
    pub fn new(seed: u64, casino: bool) -> Self {
        Self { dice: Dice::new(seed), casino, balances: [STAKE; 2], player: 0 }
    }

    /// Whose turn it is, 1 or 2.
    pub fn player(&self) -> usize {
        self.player + 1
    }

    /// What that player has.
    pub fn balance(&self) -> u64 {
        self.balances[self.player]
    }

    /// Whether a player has reached the goal or has nothing left.
    pub fn is_over(&self) -> bool {
        self.balances.iter().any(|&balance| balance == 0 || balance >= GOAL)
    }

    /// Plays a turn, or refuses the bet. `amount` is a whole number of any size, in decimal.
    pub fn bet(&mut self, amount: &str) -> String {
        let (player, balance) = (self.player(), self.balance());
        let Some(bet) = amount.parse::<u64>().ok().filter(|bet| (1..=balance).contains(bet)) else {
            return format!("Player {player} cannot bet {amount} with {balance}\n");
        };
        let mut text = format!("Player {player} bets {bet}\n");
        let won = turn(&mut self.dice, self.casino, &mut text);
        let (verb, balance) = if won { ("wins", balance + bet) } else { ("loses", balance - bet) };
        self.balances[self.player] = balance;
        self.player = 1 - self.player;
        text + &format!("Player {player} {verb} {bet} and has {balance}\n\n")
    }

    /// The last line, whether or not the game is over.
    pub fn ending(&self) -> String {
        ending(self.balances.map(|balance| balance as i64))
    }
}

/// The last line of a game that stops at these balances.
pub fn ending(balances: [i64; 2]) -> String {
    for (player, other, balance) in [(1, 2, balances[0]), (2, 1, balances[1])] {
        if balance >= GOAL as i64 {
            return format!("Game over: Player {player} wins with {balance}\n");
        }
        if balance <= 0 {
            return format!("Game over: Player {other} wins because Player {player} is out of money\n");
        }
    }
    format!("Unfinished: Player 1 has {}, Player 2 has {}\n", balances[0], balances[1])
}
