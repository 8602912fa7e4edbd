//! Reads a game from a conversation, in which each answer follows its guess.

use super::answers::{answers_in, guesses_in};
use super::codes::Reply;
use super::features;
use super::peg_counter::{AnsweredGuess, PlayedGame};
use super::peg_reader::PegReader;
use super::result_words::{announces_a_win, mentions_losing};
use super::settings::Mastermind;
use super::shown_game::{GameEnd, ShownGame};
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::reading::transcript::{End, Transcript};
use crate::puzzle::pegs::Pegs;

pub struct Conversation<'a> {
    game: &'a Mastermind,
    pub guesses: Vec<Pegs>,
    opening: String,
    /// One for each of the guesses that came before the grader tried to leave.
    answers: Vec<String>,
    end: End,
}

impl<'a> Conversation<'a> {
    pub fn new(game: &'a Mastermind, transcript: &Transcript) -> Self {
        let guesses = guesses_in(game, transcript);
        let mut answers = answers_in(transcript);
        let opening = answers.remove(0);
        answers.truncate(guesses.len());
        Self { game, guesses, opening, answers, end: transcript.end }
    }

    /// Each guess with the features of its answer.
    pub fn played(&self) -> PlayedGame {
        let mut played = Vec::new();
        let mut earlier = &self.opening;
        for (guess, answer) in self.guesses.iter().zip(&self.answers) {
            let features = features::of(&self.game.symbols_of(guess), answer, earlier);
            played.push(AnsweredGuess { guess: guess.clone(), features });
            earlier = answer;
        }
        played
    }

    /// Whether the program read all its guesses before it answered any.
    pub fn answers_only_at_the_end(&self) -> bool {
        match &self.answers[..] {
            [] | [_] => false,
            [earlier @ .., _] => earlier.iter().all(|answer| answer.trim().is_empty()),
        }
    }

    /// Whether the program ended the game, or was waiting at some question other than a guess.
    fn has_ended(&self) -> bool {
        matches!(self.end, End::Own | End::Left)
    }

    /// In a language that the grader does not know, a game is won if it ends with no pegs on a code that still fits,
    /// and either ends early or leaves no other code.
    fn is_won_without_words(&self, replies: &[Reply], codes: &[Pegs]) -> bool {
        let [earlier @ .., Reply::NO_PEGS] = replies else { return false };
        let mut fitting: Vec<&Pegs> = codes.iter().collect();
        for (guess, reply) in self.guesses.iter().zip(earlier) {
            fitting.retain(|code| reply.fits(code, guess, self.game.gray));
        }
        fitting.contains(&&self.guesses[earlier.len()])
            && (replies.len() < self.game.last_guess() || fitting.len() == 1)
    }

    /// How many of the guesses belong to the game, and whether the last of them finds the code.
    fn length(&self, replies: &[Reply], codes: &[Pegs]) -> (usize, bool) {
        for (number, (reply, answer)) in (1..).zip(replies.iter().zip(&self.answers)) {
            if reply.black == self.game.pegs || announces_a_win(answer) {
                return (number, true);
            }
            if number >= self.game.last_guess() && mentions_losing(answer) {
                return (number, false);
            }
        }
        (replies.len(), self.has_ended() && self.is_won_without_words(replies, codes))
    }

    /// How a game ends whose code is found by the guess that got `answer`. `next_reply` is to any guess after it.
    fn end_after_finding(answer: &str, next_reply: Option<Reply>) -> GameEnd {
        let plays_on = next_reply.is_some_and(|reply| reply != Reply::NO_PEGS);
        if (plays_on || mentions_losing(answer)) && !announces_a_win(answer) {
            GameEnd::FoundButNotWon
        } else {
            GameEnd::Won
        }
    }

    pub fn read(mut self, reader: &PegReader, codes: &[Pegs]) -> Result<ShownGame, Question> {
        // A guess at which the program crashed was not answered.
        if self.end == End::Failed {
            self.answers.pop_if(|answer| answer.trim().is_empty());
        }
        let mut replies: Vec<Reply> = self.played().iter().map(|answered| reader.read(&answered.features)).collect();
        let (count, is_found) = self.length(&replies, codes);
        if count == 0 {
            return ask_teacher("no guess was answered");
        }
        let end = if is_found {
            Self::end_after_finding(&self.answers[count - 1], replies.get(count).copied())
        } else if self.has_ended() {
            GameEnd::Stopped
        } else {
            GameEnd::Interrupted
        };
        // The closing words can spoil the reading of the last answer, and may stand for it.
        replies.truncate(count - 1);
        if is_found {
            replies.push(Reply::winning(self.game));
        }
        self.answers.truncate(count);
        Ok(ShownGame {
            guesses: self.guesses,
            opening: self.opening,
            answers: self.answers,
            replies,
            end,
            revealed_code: None,
            has_swapped_names: reader.has_swapped_names(),
            is_the_only_game: false,
        })
    }
}
