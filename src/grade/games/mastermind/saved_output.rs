//! Reads a game from the tidied output of a program that was given all its guesses at the start.

use std::sync::LazyLock;

use regex::Regex;

use super::codes::Reply;
use super::replies_by_words::{FoundReply, line_start};
use super::result_words::{mentions_losing, mentions_winning};
use super::settings::Mastermind;
use super::shown_game::{GameEnd, ShownGame};
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::reading::words::LINK;
use crate::grade::regex;
use crate::puzzle::pegs::Pegs;

/// The code, if the closing words give it away.
fn revealed_code(closing: &str) -> Option<String> {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!(r"\b(?:code|secret|answer|solution|combination|pattern|it was)\b{LINK}\n?[ \[']*([0-9]{{4}})\b"))
    });
    CODE.captures(closing).map(|found| found[1].to_owned())
}

/// What follows the last reply.
fn closing_words<'t>(text: &'t str, found: &[FoundReply]) -> &'t str {
    &text[found.last().map_or(0, |last| last.end)..]
}

/// Whether the closing words say that the game is won, and not that it is lost.
pub fn closes_with_a_win(text: &str, found: &[FoundReply]) -> bool {
    let closing = closing_words(text, found);
    mentions_winning(closing) && !mentions_losing(closing)
}

/// Where the answer that holds the reply at `index` ends. That is with its line, unless the next answer is there too.
fn answer_end(text: &str, found: &[FoundReply], index: usize) -> usize {
    let reply_end = found[index].end;
    let line_end = text[reply_end..].find('\n').map_or(text.len(), |length| reply_end + length);
    let shares_its_line = match found.get(index + 1) {
        Some(next) => next.end <= line_end,
        None => mentions_winning(&text[reply_end..line_end]),
    };
    if shares_its_line { reply_end } else { line_end }
}

/// The opening words, and then `count` answers, of which the last runs to the end of the text.
fn split_into_answers(text: &str, found: &[FoundReply], count: usize) -> (String, Vec<String>) {
    let opening_end = found.first().map_or(0, |first| line_start(text, first.end));
    let mut answers = Vec::new();
    let mut start = opening_end;
    for index in 0..count {
        let end = if index + 1 == count { text.len() } else { answer_end(text, found, index).max(start) };
        answers.push(text[start..end].to_owned());
        start = end;
    }
    (text[..opening_end].to_owned(), answers)
}

/// The game in which `guesses` get the replies that were `found` in `text`.
pub fn read(game: &Mastermind, guesses: &[Pegs], text: &str, found: &[FoundReply]) -> Result<ShownGame, Question> {
    if found.len() > guesses.len() {
        return ask_teacher("there are more replies than guesses");
    }
    let closing = closing_words(text, found);
    let is_said_won = closes_with_a_win(text, found);
    let is_said_lost = mentions_losing(closing);
    let mut replies: Vec<Reply> = found.iter().map(|found| found.reply).collect();
    // The winning guess may be answered in words alone.
    let has_a_guess_left = replies.len() < game.guesses.min(guesses.len());
    if is_said_won && has_a_guess_left && replies.iter().all(|reply| reply.black < game.pegs) {
        replies.push(Reply::winning(game));
    }
    let winning_guess = replies.iter().position(|reply| reply.black == game.pegs);
    let count = winning_guess.map_or(replies.len(), |index| index + 1);
    let end = match winning_guess {
        Some(_) if is_said_lost || replies.len() > count => GameEnd::FoundButNotWon,
        Some(_) => GameEnd::Won,
        None if is_said_won => GameEnd::WonButNotFound,
        None if is_said_lost || count < guesses.len() => GameEnd::Stopped,
        None => GameEnd::Interrupted,
    };
    let (opening, mut answers) = split_into_answers(text, found, replies.len());
    answers.truncate(count);
    Ok(ShownGame {
        guesses: guesses.to_vec(),
        opening,
        answers,
        replies,
        end,
        revealed_code: revealed_code(closing),
        has_swapped_names: false,
        is_the_only_game: true,
    })
}
