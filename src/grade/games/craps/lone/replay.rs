//! The dice and the bets decide a whole game, so it is played again from them, and the words are checked against it.

use super::account::Account;
use super::rolls::Roll;
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::Breach;
use crate::puzzle::craps::{GOAL, STAKE, outcome};

/// Why the replay stops.
enum Stop {
    Breach(Breach),
    Question(String),
}

fn broken<T>(rule: &'static str, message: String, mistake: Option<&'static str>) -> Result<T, Stop> {
    Err(Stop::Breach(Breach { rule, message, mistakes: mistake.into_iter().collect(), place: None }))
}

/// The game so far.
struct Replay<'b> {
    casino: bool,
    /// Whether the program ever says that a turn is won or lost.
    names_outcomes: bool,
    all_bets: &'b [i64],
    bets: &'b [i64],
    balances: [i64; 2],
    player: usize,
    turn: usize,
    /// The bet in play, and the ones refused before it.
    bet: Option<(i64, &'b [i64])>,
    point: Option<i64>,
    /// For each player, the turn whose new balance has not been shown yet.
    unshown: [Option<usize>; 2],
}

impl Replay<'_> {
    fn is_over(&self) -> bool {
        self.balances.iter().any(|balance| !(1..GOAL as i64).contains(balance))
    }

    fn place(&self) -> String {
        format!("turn {} (Player {})", self.turn, self.player + 1)
    }

    fn next_bet(&self) -> Option<usize> {
        self.bets.iter().position(|bet| (1..=self.balances[self.player]).contains(bet))
    }

    fn start_turn(&mut self) -> Result<(), Stop> {
        if self.is_over() {
            return broken(
                "ending",
                format!(
                    "the game is over after turn {}, at {} and {}, but it goes on",
                    self.turn, self.balances[0], self.balances[1]
                ),
                None,
            );
        }
        self.turn += 1;
        if let Some(turn) = self.unshown[self.player] {
            return broken(
                "balances",
                format!(
                    "turn {turn}: Player {}'s new balance, {}, is not shown",
                    self.player + 1,
                    self.balances[self.player]
                ),
                None,
            );
        }
        let Some(at) = self.next_bet() else {
            return broken(
                "bets",
                format!("{}: it is played, though no bet is left that the player can make", self.place()),
                None,
            );
        };
        (self.bet, self.bets) = (Some((self.bets[at], &self.bets[..at])), &self.bets[at + 1..]);
        Ok(())
    }

    /// A number that nothing explains may be a roll that was missed, and then no verdict is safe.
    fn check_numbers(&self, account: &Account, roll: &Roll, known: &[i64]) -> Result<(), Stop> {
        let is_known = |number: &i64| {
            [roll.sum, GOAL as i64, 1, 0].contains(number)
                || self.point == Some(*number)
                || known.contains(number)
                || self.balances.contains(number)
                || self.all_bets.contains(number)
        };
        match account.others.iter().chain(&account.bets).find(|number| !is_known(number)) {
            Some(number) => Err(Stop::Question(format!("{}: it is not clear what {number} stands for", self.place()))),
            None => Ok(()),
        }
    }

    fn undecided(&mut self, roll: &Roll, account: &Account, bet: i64) -> Result<(), Stop> {
        let (old, is_first) = (self.balances[self.player], self.point.is_none());
        let point = *self.point.get_or_insert(roll.sum);
        let moved = |&(_, shown): &(Option<usize>, i64)| {
            (shown - old).abs() == bet && !self.balances.contains(&shown) && shown != point && shown != roll.sum
        };
        if account.won.is_some() || account.balances.iter().any(moved) {
            self.check_numbers(account, roll, &[old + bet, old - bet])?;
            let mistake =
                [(is_first && roll.sum == 3, "three-loses"), (!is_first && roll.sum == 11, "eleven-wins-on-point")]
                    .into_iter()
                    .find(|(is, _)| *is);
            let state = if is_first {
                "as the first roll sets the point".to_owned()
            } else {
                format!("with a point of {point} decides nothing")
            };
            return broken(
                "outcomes",
                format!("{}: {} {state}, but the turn ends there", self.place(), roll.sum),
                mistake.map(|(_, id)| id),
            );
        }
        if let Some(wrong) = account.points.iter().find(|&&shown| shown != point) {
            return broken("outcomes", format!("{}: the point is {point}, not {wrong}", self.place()), None);
        }
        self.check_numbers(account, roll, &[7])
    }

    fn decided(
        &mut self,
        roll: &Roll,
        account: &Account,
        won: bool,
        (bet, refused): (i64, &[i64]),
    ) -> Result<(), Stop> {
        let (player, old, sign) = (self.player, self.balances[self.player], if won { 1 } else { -1 });
        let (new, verb) = (old + sign * bet, if won { "wins" } else { "loses" });
        self.balances[player] = new;

        let shows = |number: i64| {
            account.others.contains(&number)
                || account.balances.iter().any(|&(owner, shown)| shown == number && owner != Some(1 - player))
        };
        if account.won.map_or(self.names_outcomes && !shows(new) && !self.is_over(), |said| said != won) {
            self.check_numbers(account, roll, &[old, old - sign * bet])?;
            let state = self.point.map_or("as the first roll".to_owned(), |point| format!("with a point of {point}"));
            let mistake = (self.point.is_none() && roll.sum == 3).then_some("three-is-point");
            return broken(
                "outcomes",
                format!("{}: {} {state} {verb}, but the output does not say so", self.place(), roll.sum),
                mistake,
            );
        }
        if let Some(taken) = refused.iter().find(|&&taken| {
            !shows(new) && shows(old + sign * taken) || account.amounts.contains(&taken.abs()) && taken.abs() != bet
        }) {
            return broken(
                "bets",
                format!("{}: a bet of {taken} is taken from a player who has {old}", self.place()),
                (*taken > old).then_some("overdraft"),
            );
        }
        for &(owner, shown) in &account.balances {
            let fits = owner.map_or(self.balances.contains(&shown), |owner| self.balances[owner] == shown);
            if !fits
                && shows(new)
                && (owner != Some(1 - player) && shown == old || self.all_bets.contains(&shown) && owner.is_none())
            {
                return Err(Stop::Question(format!(
                    "{}: it is not clear whether the balance is {shown} or {new}",
                    self.place()
                )));
            } else if !fits {
                let whose = owner.unwrap_or(player);
                return broken(
                    "balances",
                    format!(
                        "{}: after it {verb} {bet}, Player {} has {}, not {shown}",
                        self.place(),
                        whose + 1,
                        self.balances[whose]
                    ),
                    None,
                );
            }
        }
        if let Some(amount) =
            account.amounts.iter().find(|&&amount| amount != bet && !(self.is_over() && amount == new))
        {
            return Err(Stop::Question(format!(
                "{}: the bet is {bet}, but the output speaks of {amount}",
                self.place()
            )));
        }
        self.check_numbers(account, roll, &[old, 7])?;
        let shows_other = account
            .others
            .iter()
            .chain(account.balances.iter().map(|(_, shown)| shown))
            .any(|&shown| shown == self.balances[1 - player]);
        self.unshown[player] = (!shows(new)).then_some(self.turn);
        self.unshown[1 - player].take_if(|_| shows_other);
        (self.player, self.bet, self.point) = (1 - player, None, None);
        Ok(())
    }

    fn play(&mut self, roll: &Roll, after: &str, is_last: bool) -> Result<(), Stop> {
        if self.bet.is_none() {
            self.start_turn()?;
        }
        match roll.dice {
            Some((a, b)) if a.min(b) < 1 || a.max(b) > 6 => {
                return broken("dice", format!("{}: the dice show {a} and {b}", self.place()), None);
            }
            Some((a, b)) if a + b != roll.sum => {
                return broken("dice", format!("{}: {a} and {b} make {}, not {}", self.place(), a + b, roll.sum), None);
            }
            None if !(2..=12).contains(&roll.sum) => {
                return broken("dice", format!("{}: two dice cannot make {}", self.place(), roll.sum), None);
            }
            _ => {}
        }
        let (account, bet) = (Account::read(after, self.player), self.bet.unwrap_or_default());
        match outcome(self.point.map(|point| point as u8), roll.sum as u8, self.casino) {
            Some(won) => self.decided(roll, &account, won, bet)?,
            None => self.undecided(roll, &account, bet.0)?,
        }
        if is_last { self.finish(&account) } else { Ok(()) }
    }

    fn finish(&self, closing: &Account) -> Result<(), Stop> {
        let [first, second] = self.balances;
        let winner = usize::from(first <= 0 || second >= GOAL as i64);
        match (closing.winner, closing.loser) {
            _ if self.bet.is_some() => {
                Err(Stop::Question(format!("{}: the output ends before the turn does", self.place())))
            }
            _ if !self.is_over() && self.next_bet().is_none() => Ok(()),
            _ if !self.is_over() => broken(
                "ending",
                format!(
                    "the game stops after turn {}, at {first} and {second}, though nobody has 0 or {GOAL}",
                    self.turn
                ),
                None,
            ),
            (None, None) => Err(Stop::Question("it is not clear who is said to have won the game".to_owned())),
            (named, out) if named.is_none_or(|named| named == winner) && out != Some(winner) => Ok(()),
            _ => broken(
                "ending",
                format!("at {first} and {second}, Player {} wins the game, but the output says otherwise", winner + 1),
                None,
            ),
        }
    }
}

/// The first rule that the game in `text` breaks.
pub fn first_breach(text: &str, rolls: &[Roll], bets: &[i64], casino: bool) -> Result<Option<Breach>, Question> {
    let after = |at: usize| &text[rolls[at].span.end..rolls.get(at + 1).map_or(text.len(), |next| next.span.start)];
    let names_outcomes = (1..rolls.len()).any(|at| Account::read(after(at - 1), 0).won.is_some());
    let (balances, unshown) = ([STAKE as i64; 2], [None; 2]);
    let mut replay = Replay {
        casino,
        names_outcomes,
        all_bets: bets,
        bets,
        balances,
        player: 0,
        turn: 0,
        bet: None,
        point: None,
        unshown,
    };
    match (0..rolls.len()).try_for_each(|at| replay.play(&rolls[at], after(at), at + 1 == rolls.len())) {
        Ok(()) if rolls.is_empty() && replay.next_bet().is_some() => ask_teacher("no rolls were found"),
        Ok(()) => Ok(None),
        Err(Stop::Breach(broken)) => Ok(Some(broken)),
        Err(Stop::Question(reason)) => ask_teacher(reason),
    }
}
