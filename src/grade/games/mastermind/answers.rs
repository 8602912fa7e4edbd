//! Splits a conversation into the guesses and the answer to each.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::settings::Mastermind;
use crate::grade::reading::transcript::{Role, Transcript, Turn};
use crate::grade::reading::{escapes, words};
use crate::grade::regex;
use crate::puzzle::pegs::{self, Pegs};

/// `said` with a character of its own for each colour that is switched on, since a peg may be told by colour alone.
fn with_colours_as_marks(said: &str) -> String {
    const PRIVATE_USE: u32 = 0xE000;
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| regex(r"\x1b\[(?:[0-9]+;)*([0-9]{2,3})(?:;[0-9])?m"));
    let marked = COLOUR.replace_all(said, |escape: &Captures<'_>| {
        let mark = escape[1].parse().ok().and_then(|colour: u32| char::from_u32(PRIVATE_USE + colour));
        mark.map(String::from).unwrap_or_default()
    });
    marked.into_owned()
}

fn plain_lines(said: &str) -> String {
    words::plain(&escapes::without(&with_colours_as_marks(said))) + "\n"
}

/// What the program said before the first guess, and then after each, in lower case.
pub fn answers_in(transcript: &Transcript) -> Vec<String> {
    let mut answers = Vec::new();
    let mut said = transcript.said();
    let mut current = said.next().map(plain_lines).unwrap_or_default();
    for (turn, said_after) in transcript.turns.iter().zip(said) {
        if turn.role == Role::Leave {
            break;
        }
        // A guess may take several lines, of which only the first starts a new answer.
        if turn.role == Role::Move(answers.len()) {
            answers.push(std::mem::take(&mut current));
        }
        current += &plain_lines(said_after);
    }
    answers.push(current);
    answers
}

/// The whole guesses that were typed, in whatever form.
pub fn guesses_in(game: &Mastermind, transcript: &Transcript) -> Vec<Pegs> {
    let moves: Vec<&Turn> = transcript.turns.iter().filter(|turn| matches!(turn.role, Role::Move(_))).collect();
    let mut guesses = Vec::new();
    for lines in moves.chunk_by(|one, next| one.role == next.role) {
        let typed: Vec<&str> = lines.iter().map(|turn| turn.typed.as_str()).collect();
        let (guess, _) = pegs::read(&game.symbols, &typed.join(" "));
        if guess.len() != game.pegs {
            break;
        }
        guesses.push(guess);
    }
    guesses
}

/// Whether guesses that were typed a peg a line got as long an answer between their pegs as after them. The program
/// then takes them apart in other places than the grader does.
pub fn is_out_of_step(transcript: &Transcript) -> bool {
    let mut lines_after_turn = Vec::new();
    for (turn, said_after) in transcript.turns.iter().zip(transcript.said().skip(1)) {
        lines_after_turn.push((turn.role, said_after.lines().filter(|line| !line.trim().is_empty()).count()));
    }
    let mut between_pegs = 0;
    let mut after_guesses = 0;
    for turns in lines_after_turn.chunk_by(|one, next| one.0 == next.0) {
        if let [earlier @ .., (Role::Move(_), lines)] = turns {
            between_pegs += earlier.iter().map(|(_, lines)| *lines).max().unwrap_or(0);
            after_guesses += lines;
        }
    }
    between_pegs > 0 && between_pegs >= after_guesses
}
