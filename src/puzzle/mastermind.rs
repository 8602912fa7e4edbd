//! Mastermind: four pegs, six colours, twelve guesses.

use std::fmt;
use std::str::FromStr;

use crate::dice::Dice;

/// The points before the first guess.
pub const POINTS: u32 = 360;
/// What a guess costs.
pub const COST: u32 = 10;
/// How many guesses a player has.
pub const GUESSES: u32 = 12;

/// Four colours, each from 1 to 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code(pub [u8; 4]);

/// The key pegs that answer a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reply {
    /// Pegs of the right colour in the right place.
    pub black: u8,
    /// Pegs of the right colour in another place.
    pub gray: u8,
}

impl Code {
    /// Draws a secret code.
    pub fn draw(dice: &mut Dice) -> Self {
        Self([(); 4].map(|()| dice.die()))
    }

    /// All 1,296 codes, lowest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..1296).map(|n: u16| Self([216, 36, 6, 1].map(|place| (n / place % 6) as u8 + 1)))
    }

    fn colours(self) -> [u8; 6] {
        [1, 2, 3, 4, 5, 6].map(|colour| self.0.iter().filter(|&&peg| peg == colour).count() as u8)
    }

    /// How this code answers `guess`.
    pub fn reply(self, guess: Self) -> Reply {
        let black = self.0.iter().zip(guess.0).filter(|&(&own, guessed)| own == guessed).count() as u8;
        let shared: u8 = self.colours().into_iter().zip(guess.colours()).map(|(own, guessed)| own.min(guessed)).sum();
        Reply { black, gray: shared - black }
    }
}

impl FromStr for Code {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match <[u8; 4]>::try_from(text.as_bytes()) {
            Ok(digits) if digits.iter().all(|digit| (b'1'..=b'6').contains(digit)) => {
                Ok(Self(digits.map(|d| d - b'0')))
            }
            _ => Err("expected four digits from 1 to 6, such as 1122"),
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|peg| write!(out, "{peg}"))
    }
}

/// A game, between two guesses.
#[derive(Clone, Debug)]
pub struct Game {
    code: Code,
    guesses: u32,
    won: bool,
}

impl Game {
    /// A game before its first guess.
    pub fn new(code: Code) -> Self {
        Self { code, guesses: 0, won: false }
    }

    /// How many guesses have been made.
    pub fn guesses(&self) -> u32 {
        self.guesses
    }

    /// The points that are left.
    pub fn points(&self) -> u32 {
        POINTS.saturating_sub(COST * self.guesses)
    }

    /// Whether the code is found or the guesses are spent.
    pub fn is_over(&self) -> bool {
        self.won || self.guesses >= GUESSES
    }

    /// Makes a guess.
    pub fn guess(&mut self, guess: Code) -> Reply {
        self.guesses += 1;
        self.won = guess == self.code;
        self.code.reply(guess)
    }

    /// The line for the guess just made.
    pub fn line(&self, guess: impl fmt::Display, Reply { black, gray }: Reply) -> String {
        format!("Guess {}: {guess} black {black} gray {gray} points {}\n", self.guesses, self.points())
    }

    /// The last line, whether or not the game is over.
    pub fn ending(&self) -> String {
        match (self.won, self.is_over()) {
            (true, _) => format!("Won: {} points\n", self.points()),
            (false, true) => format!("Lost: the code was {}\n", self.code),
            (false, false) => format!("Unfinished: {} points\n", self.points()),
        }
    }
}

/// Knuth's strategy: the guess whose largest group of remaining codes is smallest.
#[derive(Clone, Debug)]
pub struct Solver {
    /// The codes that fit every reply so far, lowest first.
    remaining: Vec<Code>,
}

impl Default for Solver {
    fn default() -> Self {
        Self { remaining: Code::all().collect() }
    }
}

impl Solver {
    /// The next guess. Ties go to a guess that could be the code, then to the lowest.
    pub fn choose(&self) -> Code {
        const OPENING: Code = Code([1, 1, 2, 2]);
        if self.remaining.len() == 1296 {
            return OPENING;
        }
        let codes: Vec<([u8; 4], [u8; 6])> = self.remaining.iter().map(|code| (code.0, code.colours())).collect();
        let rank = |&guess: &Code| (largest_group(&codes, guess), self.remaining.binary_search(&guess).is_err());
        Code::all().min_by_key(rank).unwrap_or(OPENING)
    }

    /// Drops the codes that would have answered `guess` otherwise.
    pub fn learn(&mut self, guess: Code, reply: Reply) {
        self.remaining.retain(|code| code.reply(guess) == reply);
    }
}

fn largest_group(codes: &[([u8; 4], [u8; 6])], guess: Code) -> u16 {
    let (mut groups, wanted) = ([0; 25], guess.colours());
    for (pegs, colours) in codes {
        let black: u8 = (0..4).map(|at| u8::from(pegs[at] == guess.0[at])).sum();
        let shared: u8 = (0..6).map(|colour| colours[colour].min(wanted[colour])).sum();
        groups[usize::from(black * 5 + shared)] += 1;
    }
    groups.into_iter().max().unwrap_or(0)
}
