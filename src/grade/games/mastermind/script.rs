//! Chooses the guesses that are typed to a program, so as to win and to lose on purpose.

use super::answers::answers_in;
use super::features;
use super::peg_reader::PegReader;
use super::result_words::{announces_a_win, mentions_losing};
use super::settings::Mastermind;
use crate::dice::Dice;
use crate::grade::dialogue::{DialogueSpec, Moves, Script};
use crate::grade::reading::transcript::Transcript;
use crate::puzzle::pegs::{self, Pegs};

/// What may stand between the symbols of a guess. A form is one of these in one of three letter cases, and its number
/// is the case's times their number, plus the separator's.
const SEPARATORS: [&str; 5] = ["", " ", "\n", ",", ", "];

fn write_guess(game: &Mastermind, guess: &[u8], form: usize) -> String {
    let text = game.symbols_of(guess).join(SEPARATORS[form % SEPARATORS.len()]);
    match form / SEPARATORS.len() {
        0 => text,
        1 => text.to_lowercase(),
        _ => text.to_uppercase(),
    }
}

pub struct Guesser<'a> {
    game: &'a Mastermind,
    codes: &'a [Pegs],
    reader: Option<&'a PegReader>,
    spec: DialogueSpec,
    dice: Dice,
    /// The number, from 1, of the first guess that is meant to win.
    first_aimed_guess: usize,
    /// The codes that fit every answer.
    fitting: Vec<&'a Pegs>,
    /// The codes that fit the black pegs of every answer.
    fitting_black: Vec<&'a Pegs>,
    last_guess: Option<&'a Pegs>,
    is_done: bool,
}

impl<'a> Guesser<'a> {
    /// The guesser for the run of this number. With no `reader`, it cannot aim.
    pub fn new(game: &'a Mastermind, codes: &'a [Pegs], reader: Option<&'a PegReader>, run: usize) -> Self {
        let spec = DialogueSpec {
            move_words: "guess|digit|code|colo|combination|try|attempt|peg|number|sequence|place|position|slot",
            moves: Moves::Answered,
            topic: "guess|break|play",
            ..DialogueSpec::default()
        };
        // The runs take turns at a win at once, a win at the last moment, a win in between, and a loss.
        let first_aimed_guess = [1, game.last_guess(), 1 + run % game.last_guess(), usize::MAX][run % 4];
        let fitting = if reader.is_some() { codes.iter().collect() } else { Vec::new() };
        // Until the answers can be read, every game has the same guesses, so that the same code gives the same game.
        let dice = Dice::new(if reader.is_some() { run as u64 } else { 0 });
        Self {
            game,
            codes,
            reader,
            spec,
            dice,
            first_aimed_guess,
            fitting_black: fitting.clone(),
            fitting,
            last_guess: None,
            is_done: false,
        }
    }

    /// Takes in the answer to the last of so many `guesses`, and says whether the game is over.
    fn take_answer(&mut self, guesses: usize, transcript: &Transcript) -> bool {
        let Some(guess) = self.last_guess else { return false };
        let [.., earlier, answer] = &answers_in(transcript)[..] else { return false };
        let game = self.game;
        if let Some(reader) = self.reader {
            let reply = reader.read(&features::of(&game.symbols_of(guess), answer, earlier));
            self.fitting_black.retain(|code| pegs::black(code, guess) == reply.black);
            self.fitting.retain(|code| reply.fits(code, guess, game.gray));
        }
        // One guess too many shows whether the limit is kept.
        let may_stop_at_the_limit = game.guesses == 0 || mentions_losing(answer);
        announces_a_win(answer) || guesses > game.last_guess() || guesses == game.last_guess() && may_stop_at_the_limit
    }

    /// The guess of this `number`, from 1.
    fn choose_guess(&mut self, number: usize) -> &'a Pegs {
        // A program that miscounts gray can still be beaten by its black pegs.
        let likely = if self.fitting.is_empty() { &self.fitting_black } else { &self.fitting };
        if number >= self.first_aimed_guess && !likely.is_empty() {
            return likely[self.dice.index(likely.len())];
        }
        // While many codes are left, a guess is unlikely to win by accident.
        let may_be_any = likely.len() > self.codes.len() / 4;
        loop {
            let guess = &self.codes[self.dice.index(self.codes.len())];
            if may_be_any || !likely.contains(&guess) {
                return guess;
            }
        }
    }
}

impl Script for Guesser<'_> {
    fn spec(&self) -> &DialogueSpec {
        &self.spec
    }

    fn forms(&self, prompt: &str) -> Vec<usize> {
        let symbols = &self.game.symbols;
        let asks_for_spaces = prompt.contains("space") && !prompt.contains("no space") && !prompt.contains("without");
        let separators = if prompt.contains("comma") {
            [3, 4, 1, 0, 2]
        } else if asks_for_spaces || symbols.iter().any(|symbol| symbol.chars().count() > 1) {
            [1, 2, 3, 4, 0]
        } else {
            [0, 1, 2, 3, 4]
        };
        let cases = if symbols.concat().contains(char::is_alphabetic) { 3 } else { 1 };
        (0..cases).flat_map(|case| separators.map(|separator| case * SEPARATORS.len() + separator)).collect()
    }

    fn make_move(&mut self, number: usize, form: usize, transcript: &Transcript) -> Option<String> {
        self.is_done = self.is_done || self.take_answer(number, transcript);
        if self.is_done {
            return None;
        }
        let guess = self.choose_guess(number + 1);
        self.last_guess = Some(guess);
        Some(write_guess(self.game, guess, form))
    }

    fn has_seen_enough(&self, transcript: &Transcript) -> bool {
        let answers = &answers_in(transcript)[1..];
        self.is_done
            || answers.len() >= self.game.last_guess()
            || answers.last().is_some_and(|answer| announces_a_win(answer))
    }
}
