//! The known mistakes in craps.

use super::settings::Craps;
use crate::dice::Dice;
use crate::grade::games::inputs::seed_and_rest;
use crate::grade::games::mistake::{Hint, Mistake};
use crate::puzzle::craps::{GOAL, STAKE, ending, outcome};

/// The rules that a program plays by, right or wrong.
#[derive(Clone, Copy)]
struct HouseRules {
    casino: bool,
    eleven_always_wins: bool,
    /// Whether it takes a bet from a player with a balance.
    takes_bet: fn(i64, i64) -> bool,
}

impl HouseRules {
    /// Rolls one turn, writing the rolls to `text`, and says whether it was won.
    fn play_turn(self, dice: &mut Dice, text: &mut String) -> bool {
        let mut point = None;
        loop {
            let first = dice.die();
            let second = dice.die();
            let sum = first + second;
            *text += &format!("Roll: {first} + {second} = {sum}\n");
            if let Some(is_won) = outcome(point, sum, self.casino) {
                return is_won;
            }
            if self.eleven_always_wins && sum == 11 {
                return true;
            }
            if point.is_none() {
                point = Some(sum);
                *text += &format!("Point is {sum}\n");
            }
        }
    }

    fn play(self, input: &str) -> Option<String> {
        let (seed, bets) = seed_and_rest(input).ok()?;
        let mut dice = Dice::new(seed);
        let mut balances = [STAKE as i64; 2];
        let mut player = 0;
        let mut text = String::new();
        for bet in bets {
            let bet = i64::from(bet.to_string().parse::<i32>().ok()?);
            if balances.iter().any(|balance| !(1..GOAL as i64).contains(balance)) {
                break;
            }
            let name = player + 1;
            if !(self.takes_bet)(bet, balances[player]) {
                text += &format!("Player {name} cannot bet {bet} with {}\n", balances[player]);
                continue;
            }
            text += &format!("Player {name} bets {bet}\n");
            let is_won = self.play_turn(&mut dice, &mut text);
            balances[player] += if is_won { bet } else { -bet };
            let verb = if is_won { "wins" } else { "loses" };
            text += &format!("Player {name} {verb} {bet} and has {}\n\n", balances[player]);
            player = 1 - player;
        }
        Some(text + &ending(balances))
    }
}

pub fn all(game: &Craps) -> Vec<Mistake<'static>> {
    let right = HouseRules {
        casino: game.casino,
        eleven_always_wins: false,
        takes_bet: |bet, balance| (1..=balance).contains(&bet),
    };
    let wrong_three = if game.casino { "three-is-point" } else { "three-loses" };
    let wrong = [
        (wrong_three, HouseRules { casino: !game.casino, ..right }),
        ("eleven-wins-on-point", HouseRules { eleven_always_wins: true, ..right }),
        ("overdraft", HouseRules { takes_bet: |bet, _| bet > 0, ..right }),
        ("overdraft", HouseRules { takes_bet: |_, _| true, ..right }),
        ("overdraft", HouseRules { takes_bet: |bet, _| (1..=STAKE as i64).contains(&bet), ..right }),
    ];
    wrong.into_iter().map(|(id, rules)| Mistake::printing(id, move |input| rules.play(input))).collect()
}

pub const HINTS: &[Hint] = &[
    ("three-loses", "a first roll of 3 loses. In this game it does not."),
    ("three-is-point", "a first roll of 3 becomes the point. In this game it does not."),
    ("eleven-wins-on-point", "an 11 wins while there is a point. It wins only on the first roll."),
    ("overdraft", "a player bets more than they have."),
    ("craps-loses-on-point", "a 2, 3 or 12 loses while there is a point. It loses only on the first roll."),
    ("one-roll-for-point", "the turn ends after one try for the point. It goes on until the point or a 7 comes."),
    ("bet-each-roll", "a bet is asked for before every roll. One bet stands until the turn is won or lost."),
    ("die-shows-zero", "a die can show 0. Which values can your random call really give?"),
];
