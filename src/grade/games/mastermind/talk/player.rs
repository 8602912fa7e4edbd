//! Chooses the guesses.

use super::{Talk, is_win};
use crate::dice::Dice;
use crate::grade::dialogue::{DialogueSpec, Moves, Script};
use crate::grade::games::mastermind::Mastermind;
use crate::grade::games::mastermind::codes::{self, Pegs};
use crate::grade::games::mastermind::features::answers;
use crate::grade::games::mastermind::rules::says_lost;
use crate::grade::reading::transcript::Transcript;

/// What stands between the symbols of a guess, in each form.
const JOINTS: [&str; 5] = ["", " ", "\n", ",", ", "];
/// Where there is no limit, a game that is not to be won is left after this many guesses.
const GUESSES_WITHOUT_LIMIT: usize = 14;

/// A form is a joint, and one of three letter cases.
pub fn write_guess(game: &Mastermind, pegs: &[u8], form: usize) -> String {
    let text = pegs
        .iter()
        .map(|&peg| game.symbols[usize::from(peg)].as_str())
        .collect::<Vec<_>>()
        .join(JOINTS[form % JOINTS.len()]);
    match form / JOINTS.len() {
        0 => text,
        1 => text.to_lowercase(),
        _ => text.to_uppercase(),
    }
}

impl Mastermind {
    /// The number of the last guess that a game is played to.
    pub(in crate::grade::games::mastermind) fn last_guess(&self) -> usize {
        if self.guesses == 0 { GUESSES_WITHOUT_LIMIT } else { self.guesses }
    }
}

pub struct Guesser<'a> {
    talk: &'a Talk<'a>,
    spec: DialogueSpec,
    dice: Dice,
    /// The number, from 1, of the first guess that is meant to win.
    aims_from: usize,
    /// The codes that fit every answer, and those that fit their black pegs.
    fitting: Vec<&'a Pegs>,
    by_black: Vec<&'a Pegs>,
    last: Option<&'a Pegs>,
    is_done: bool,
}

impl<'a> Guesser<'a> {
    pub fn new(talk: &'a Talk<'a>, run: usize) -> Self {
        let game = talk.game;
        let spec = DialogueSpec {
            move_words: "guess|digit|code|colo|combination|try|attempt|peg|number|sequence|place|position|slot",
            moves: Moves::Answered,
            topic: "guess|break|play",
            ..DialogueSpec::default()
        };
        // A win at once, a win at the last moment, a win in between, and a loss.
        let aims_from = [1, game.last_guess(), 1 + run % game.last_guess(), usize::MAX][run % 4];
        let all: Vec<&Pegs> = talk.codes.iter().filter(|_| talk.reader.is_some()).collect();
        // Until the answers can be read, every game has the same guesses, so that the same code gives the same game.
        let dice = Dice::new(if talk.reader.is_some() { run as u64 } else { 0 });
        Self { talk, spec, dice, aims_from, fitting: all.clone(), by_black: all, last: None, is_done: false }
    }

    /// Takes in the answer to the last guess, and says whether the game is over.
    fn hear(&mut self, number: usize, seen: &Transcript) -> bool {
        let (answers, Some(guess)) = (answers(seen), self.last) else { return false };
        let [.., earlier, answer] = &answers[..] else { return false };
        if let Some(reader) = &self.talk.reader {
            let (black, gray) = reader.read(&self.talk.features(guess, answer, earlier));
            self.by_black.retain(|code| codes::black(code, guess) == black);
            self.fitting
                .retain(|code| codes::black(code, guess) == black && self.talk.game.gray.count(code, guess) == gray);
        }
        // One guess too many shows whether the limit is kept.
        let limit = self.talk.game.last_guess();
        is_win(answer) || number > limit || number == limit && (self.talk.game.guesses == 0 || says_lost(answer))
    }
}

impl Script for Guesser<'_> {
    fn spec(&self) -> &DialogueSpec {
        &self.spec
    }

    fn forms(&self, prompt: &str) -> Vec<usize> {
        let symbols = &self.talk.game.symbols;
        let is_spaced = symbols.iter().any(|symbol| symbol.chars().count() > 1)
            || prompt.contains("space") && !prompt.contains("no space") && !prompt.contains("without");
        let joints = if prompt.contains("comma") {
            [3, 4, 1, 0, 2]
        } else if is_spaced {
            [1, 2, 3, 4, 0]
        } else {
            [0, 1, 2, 3, 4]
        };
        let cases = if symbols.concat().contains(char::is_alphabetic) { 0..3 } else { 0..1 };
        cases.flat_map(|case| joints.map(|joint| case * JOINTS.len() + joint)).collect()
    }

    fn make_move(&mut self, number: usize, form: usize, seen: &Transcript) -> Option<String> {
        self.is_done = self.is_done || self.hear(number, seen);
        if self.is_done {
            return None;
        }
        // A program that miscounts gray can still be beaten by its black pegs.
        let likely = if self.fitting.is_empty() { &self.by_black } else { &self.fitting };
        let guess = if number + 1 >= self.aims_from && !likely.is_empty() {
            likely[self.dice.index(likely.len())]
        } else {
            let mut any = std::iter::repeat_with(|| &self.talk.codes[self.dice.index(self.talk.codes.len())]);
            any.find(|guess| likely.len() > self.talk.codes.len() / 4 || !likely.contains(guess))?
        };
        self.last = Some(guess);
        Some(write_guess(self.talk.game, guess, form))
    }

    fn has_seen_enough(&self, seen: &Transcript) -> bool {
        let answers = answers(seen);
        self.is_done
            || answers.len() > self.talk.game.last_guess()
            || answers[1..].last().is_some_and(|answer| is_win(answer))
    }
}
