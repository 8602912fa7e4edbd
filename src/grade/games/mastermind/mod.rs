//! Mastermind.

pub mod candidates;
mod codes;
mod features;
mod reader;
mod replies;
mod rules;
mod talk;

use serde::{Deserialize, Serialize};

use self::codes::Counting;
use super::game::Game;
use super::mistake::{Hint, Mistake};
use super::setting_candidates::SettingCandidates;
use crate::dice::Dice;
use crate::grade::games::{
    inputs::draw_seed, inputs::one_a_line, inputs::seed_and_rest, inputs::with_fewer_moves,
    setting_checks::check_range as within,
};
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::grade::reading::transcript::Transcript;
use crate::puzzle::mastermind::{COST, Code, GUESSES, Reply};
use crate::text::{Number, Result};

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mastermind {
    pegs: usize,
    symbols: Vec<String>,
    /// Whether a code may hold a symbol twice.
    repeats: bool,
    /// 0 for no limit.
    guesses: usize,
    points: bool,
    gray: Counting,
}

impl Default for Mastermind {
    fn default() -> Self {
        Self {
            pegs: 4,
            symbols: (1..=6).map(|digit| digit.to_string()).collect(),
            repeats: true,
            guesses: GUESSES as usize,
            points: true,
            gray: Counting::Once,
        }
    }
}

/// Every code is tried against every game, so there can be no more than this.
const MOST_CODES: usize = 300_000;

fn guesses(numbers: &[Number]) -> Result<Vec<Code>> {
    numbers.iter().map(|number| number.text.parse().map_err(|cause: &str| number.error(cause))).collect()
}

/// The reply to `guess` when gray is counted by `gray`.
fn reply_by(gray: codes::Gray, code: Code, guess: Code) -> Reply {
    Reply { gray: gray(&code.0, &guess.0) as u8, ..code.reply(guess) }
}

fn transcript(input: &str, answer: impl Fn(Code, Code) -> Reply) -> Result<String> {
    let (seed, rest) = seed_and_rest(input)?;
    let code = Code::draw(&mut Dice::new(seed));
    let (mut game, mut text) = (crate::puzzle::mastermind::Game::new(code), String::new());
    for guess in guesses(&rest)? {
        if !game.is_over() {
            game.guess(guess);
            text += &game.line(guess, answer(code, guess));
        }
    }
    Ok(text + &game.ending())
}

/// The right transcript, but with the winning guess free in the last `lines` lines.
fn with_free_win(input: &str, lines: usize) -> Option<String> {
    let text = transcript(input, Code::reply).ok()?;
    let Some(points) = text.lines().last()?.strip_prefix("Won: ").and_then(|rest| rest[..3].parse::<u32>().ok()) else {
        return Some(text);
    };
    let (paid, free) = (points.to_string(), (points + COST).to_string());
    let text = text.replace(&format!("Won: {paid}"), &format!("Won: {free}"));
    Some(if lines == 2 { text.replace(&format!("points {paid}\n"), &format!("points {free}\n")) } else { text })
}

impl Game for Mastermind {
    fn summary(&self) -> &'static str {
        "answer guesses at a Mastermind code"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["mastermind"]
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        (
            include_str!("handout.md"),
            minijinja::context! { is_usual => self.symbols == Self::default().symbols, ..minijinja::Value::from_serialize(self) },
        )
    }

    fn default_settings(&self) -> &'static str {
        "pegs = 4\nsymbols = [\"1\", \"2\", \"3\", \"4\", \"5\", \"6\"]\nrepeats = true\nguesses = 12\npoints = true\ngray = \"once\"\n"
    }

    fn check_settings(&self) -> std::result::Result<(), (&'static str, String)> {
        within("pegs", self.pegs, 3..=8)?;
        within("guesses", self.guesses, 0..=30)?;
        let is_good = |(at, symbol): (usize, &String)| {
            !symbol.is_empty() && !symbol.contains(char::is_whitespace) && !self.symbols[..at].contains(symbol)
        };
        let least = if self.repeats { 3 } else { self.pegs + 1 };
        if !(least..=26).contains(&self.symbols.len()) || !self.symbols.iter().enumerate().all(is_good) {
            return Err(("symbols", format!("symbols must be {least} to 26 different digits, letters or words")));
        }
        match self.symbols.len().pow(self.pegs as u32) {
            ..=MOST_CODES => Ok(()),
            codes => Err(("pegs", format!("these pegs and symbols make {codes} codes, and the most is {MOST_CODES}"))),
        }
    }

    fn needs_rules(&self) -> Option<&'static str> {
        let usual = Self::default();
        let unfixed = [
            (self.pegs != usual.pegs, "pegs"),
            (self.symbols != usual.symbols, "symbols"),
            (!self.repeats, "repeats"),
            (self.guesses != usual.guesses, "guesses"),
            (!self.points, "points"),
            (self.gray != usual.gray, "gray"),
        ];
        unfixed.into_iter().find(|(is_so, _)| *is_so).map(|(_, setting)| setting)
    }

    fn named(&self) -> Vec<(&'static str, String)> {
        const MISSES: &str = "1111 2222 3333 4444 5555 6666 1212 3434 5656 6543 2161";
        let games = [
            ("example", "4432", "1122 3344 4432".to_owned()),
            ("first-guess-wins", "2516", "2516".to_owned()),
            ("no-pegs", "1122", "3456".to_owned()),
            ("four-gray", "1234", "4321 2341".to_owned()),
            ("repeated-colours-in-the-guess", "1234", "5111 2255 1155".to_owned()),
            ("repeated-colours-in-the-code", "3336", "1563 6345 5634".to_owned()),
            ("repeated-colours-in-both", "1122", "2211 1212 2111 1112".to_owned()),
            ("guesses-after-the-win", "6153", "6135 6153 1111 2222".to_owned()),
            ("twelfth-guess-wins", "3524", format!("{MISSES} 3524")),
            ("twelve-misses", "4615", format!("{MISSES} 4651")),
            ("thirteenth-guess-is-too-late", "5243", format!("{MISSES} 5234 5243")),
        ];
        let game = |(name, code, guesses): (&'static str, &str, String)| {
            let seed = (0..).find(|&seed| Ok(Code::draw(&mut Dice::new(seed))) == code.parse())?;
            Some((name, format!("{seed}\n{}", one_a_line(guesses.split(' ')))))
        };
        games.into_iter().filter_map(game).collect()
    }

    fn generate(&self, dice: &mut Dice) -> String {
        let seed = draw_seed(dice);
        let mut guesses: Vec<Code> = (0..2 + dice.index(10)).map(|_| Code::draw(dice)).collect();
        guesses.extend((dice.below(2) == 0).then(|| Code::draw(&mut Dice::new(seed))));
        format!("{seed}\n{}", one_a_line(guesses))
    }

    fn answer(&self, input: &str) -> Result<Answer> {
        transcript(input, Code::reply).map(Answer::Text)
    }

    fn smaller(&self, input: &str) -> Vec<String> {
        with_fewer_moves(input)
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        let answering = codes::WRONG.into_iter().map(|(id, gray)| {
            Mistake::printing(id, move |input| transcript(input, |code, guess| reply_by(gray, code, guess)).ok())
        });
        answering
            .chain([1, 2].map(|lines| Mistake::printing("last-guess-free", move |input| with_free_win(input, lines))))
            .collect()
    }

    fn setting_candidates(&self, seen: &[Transcript]) -> Vec<SettingCandidates> {
        candidates::of(seen)
    }

    fn hints(&self) -> &'static [Hint] {
        HINTS
    }

    fn rules(&self) -> &dyn Rules {
        self
    }
}

const HINTS: &[Hint] = &[
    ("gray-counts-repeats", "one peg is counted more than once when a colour repeats."),
    ("gray-includes-black", "pegs that are black are counted as gray too."),
    ("last-guess-free", "the winning guess costs nothing. It costs as much as any other."),
    ("pegs-swapped", "black and gray are swapped. Black is for the right colour in the right place."),
];
