//! Finds the pegs in a game of Mastermind, and has the game checked.

use super::answers::is_out_of_step;
use super::conversation::Conversation;
use super::peg_reader::PegReader;
use super::replies_by_words::{self, Replies};
use super::result_words::mentions_winning;
use super::script::Guesser;
use super::settings::Mastermind;
use super::shown_game::GameEnd;
use super::{codes, game_check, peg_learning, saved_output, tidy};
use crate::grade::dialogue::{Fit, Script};
use crate::grade::judge::rules::{Referee, Sample};
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::{Ruling, Trial};
use crate::grade::reading::transcript::Transcript;
use crate::puzzle::pegs::Pegs;

pub struct MastermindReferee<'a> {
    game: &'a Mastermind,
    codes: Vec<Pegs>,
    /// There is none until the samples have shown where the pegs stand.
    reader: Option<PegReader>,
}

impl<'a> MastermindReferee<'a> {
    pub fn learn(game: &'a Mastermind, samples: &[Sample<'_>]) -> Self {
        let mut games = Vec::new();
        for (_, run) in samples {
            let mut played = Conversation::new(game, run).played();
            // The last answer holds the closing words, and perhaps the code.
            played.pop();
            played.truncate(game.last_guess() - 1);
            games.push(played);
        }
        let codes = codes::all(game);
        Self { game, reader: peg_learning::learn(&games, &codes, game.gray), codes }
    }

    /// The words of only the usual game are known.
    pub fn check_can_read_by_words(&self) -> Result<(), Question> {
        match self.game.setting_without_canonical_text() {
            Some(setting) => {
                ask_teacher(format!("with this value of {setting}, answers can be read only if each follows its guess"))
            }
            None => Ok(()),
        }
    }

    fn check_reading(&self, guesses: &[Pegs], text: &str, replies: &Replies) -> Ruling {
        let shown = saved_output::read(self.game, guesses, text, &replies.list)?;
        let observed = game_check::check(self.game, &self.codes, &shown);
        let is_win_unspoken = shown.end == GameEnd::Won && !saved_output::closes_with_a_win(text, &replies.list);
        if is_win_unspoken && observed.holds("pegs") && observed.holds("ending") {
            return ask_teacher("it is not clear whether the game is said to be won");
        }
        Ok(observed)
    }

    /// Judges the output of a program that was given all its `guesses` before it answered any.
    pub fn check_saved_output(&self, guesses: &[Pegs], output: &str) -> Ruling {
        self.check_can_read_by_words()?;
        let written: Vec<String> = guesses.iter().map(|guess| self.game.written(guess)).collect();
        let text = tidy::for_reading_by_words(output, &written);
        let mut readings = replies_by_words::readings(&text, &written);
        // A short reading can pass by leaving replies out, so only those that are sure of them all count, if any is.
        let is_sure = readings.iter().any(|replies| replies.is_sure);
        if is_sure {
            readings.retain(|replies| replies.is_sure);
        } else if mentions_winning(&text) {
            // The first guess may win, and be answered in words alone.
            readings.push(Replies::default());
        }
        let rulings = readings.iter().map(|replies| self.check_reading(guesses, &text, replies));
        // A question ranks after a pass, and before any failure.
        match rulings.min_by_key(|ruling| ruling.as_ref().map_or(1, |observed| 2 * observed.breaches.len())) {
            Some(Ok(observed)) if !(is_sure || observed.holds("pegs") && observed.holds("ending")) => {
                ask_teacher("the replies could not all be matched to their guesses")
            }
            Some(ruling) => ruling,
            None => ask_teacher("no black and gray pegs were found"),
        }
    }
}

impl Referee for MastermindReferee<'_> {
    fn script(&self, _trial: &Trial, run: usize) -> Box<dyn Script + '_> {
        Box::new(Guesser::new(self.game, &self.codes, self.reader.as_ref(), run))
    }

    fn examine(&self, _trial: &Trial, transcript: &Transcript) -> Ruling {
        let conversation = Conversation::new(self.game, transcript);
        if conversation.answers_only_at_the_end() {
            return self.check_saved_output(&conversation.guesses, transcript.screen().as_printed());
        }
        let Some(reader) = &self.reader else { return ask_teacher("no black and gray pegs were found") };
        if reader.has_unexplained_total() {
            return ask_teacher("its second number counts the black pegs too, and it is not clear that it is meant to");
        }
        let observed = game_check::check(self.game, &self.codes, &conversation.read(reader, &self.codes)?);
        if !observed.breaches.is_empty() && is_out_of_step(transcript) {
            return ask_teacher("it is not clear where one guess ends and the next starts");
        }
        Ok(observed)
    }

    fn gauge(&self, trial: &Trial, transcript: &Transcript) -> Fit {
        match self.examine(trial, transcript) {
            Ok(observed) if observed.shows_kept("pegs") => Fit::Right,
            Ok(_) => Fit::Wrong,
            Err(_) => Fit::Nothing,
        }
    }
}
