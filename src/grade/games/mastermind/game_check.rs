//! Checks a game whose code only the program knows: some one code must fit every reply.

use super::codes::{Reply, has_repeat};
use super::settings::Mastermind;
use super::shown_game::{GameEnd, ShownGame};
use super::{gray_counting, points};
use crate::grade::judge::fairness::UNTESTED;
use crate::grade::model::rules::{Draw, Observations};
use crate::puzzle::pegs::{self, Counting, Pegs};

/// The known mistakes that give every gray peg of the game, under one of `codes`.
fn gray_mistakes(shown: &ShownGame, codes: &[&Pegs]) -> Vec<&'static str> {
    let mut ids = Vec::new();
    for (id, count_gray) in gray_counting::WRONG {
        // The winning guess may be answered in words alone, so its gray pegs say nothing.
        let explains = codes.iter().any(|code| {
            shown
                .answered_guesses()
                .all(|(guess, reply)| reply.black == guess.len() || count_gray(code, guess) == reply.gray)
        });
        if explains && !ids.contains(&id) {
            ids.push(id);
        }
    }
    ids
}

fn describe_reply(game: &Mastermind, reply: Reply) -> String {
    if game.gray == Counting::None {
        format!("black {}", reply.black)
    } else {
        format!("black {} gray {}", reply.black, reply.gray)
    }
}

/// Why no one of the `possible` codes gives the reply that `guess` got.
fn describe_misfit(game: &Mastermind, possible: &[&Pegs], guess: &[u8]) -> String {
    match possible {
        [code] => format!(
            "for the code {} it is {}",
            game.written(code),
            describe_reply(game, Reply::of(code, guess, game.gray))
        ),
        _ => "no code fits both that and the replies before it".to_owned(),
    }
}

/// Checks that one of `codes` fits every reply, and gives those that the program could have drawn.
fn check_pegs<'c>(
    game: &Mastermind,
    codes: &'c [Pegs],
    shown: &ShownGame,
    observed: &mut Observations,
) -> Vec<&'c Pegs> {
    let mut possible: Vec<&Pegs> = codes.iter().collect();
    if let Some(revealed) = &shown.revealed_code {
        possible.retain(|code| game.written(code) == *revealed);
        if possible.is_empty() {
            observed.fail("pegs", format!("the code {revealed} has a colour that is not from 1 to 6"));
            return possible;
        }
    }
    let mut fitting = possible.clone();
    for (number, (guess, reply)) in (1..).zip(shown.answered_guesses()) {
        fitting.retain(|code| reply.fits(code, guess, game.gray));
        if !fitting.is_empty() {
            continue;
        }
        let misfit = describe_misfit(game, &possible, guess);
        let message =
            format!("guess {number}, {}, gets {}, but {misfit}", game.written(guess), describe_reply(game, reply));
        possible.retain(|code| shown.answered_guesses().all(|(guess, reply)| pegs::black(code, guess) == reply.black));
        let breach = observed.fail("pegs", message);
        breach.mistakes = gray_mistakes(shown, &possible);
        // Where only gray is miscounted, the black pegs still tell the code.
        return if breach.mistakes.is_empty() { Vec::new() } else { possible };
    }
    fitting
}

fn check_ending(game: &Mastermind, shown: &ShownGame, observed: &mut Observations) {
    let count = shown.answers.len();
    let limit = game.guesses;
    if limit > 0 && count > limit || shown.end == GameEnd::Stopped && count < limit {
        observed.fail("ending", format!("it answers {count} guesses, but the game has {limit}"));
    } else if shown.end == GameEnd::FoundButNotWon {
        observed.fail("ending", format!("guess {count} finds the code, but the game is not won"));
    } else if shown.end == GameEnd::WonButNotFound {
        observed.fail("ending", "the code is not found, but the output says otherwise");
    } else if shown.end != GameEnd::Won && (limit == 0 || count < limit) {
        observed.unseen.push("ending");
    }
}

/// The draws of the code, if just one fits. Otherwise the replies at least tell this game from another.
fn draws(game: &Mastermind, shown: &ShownGame, fitting: &[&Pegs]) -> Vec<Draw> {
    let [code] = fitting else {
        return shown.replies.iter().map(|reply| (UNTESTED, reply.black * 256 + reply.gray)).collect();
    };
    let mut draws: Vec<Draw> = code.iter().map(|&peg| (0, peg.into())).collect();
    if game.repeats {
        draws.push((1, usize::from(!has_repeat(code))));
    }
    draws
}

/// Checks a game whose secret is among `codes`.
pub fn check(game: &Mastermind, codes: &[Pegs], shown: &ShownGame) -> Observations {
    let mut observed = Observations { wants_more: !shown.is_code_found(), ..Observations::default() };
    if shown.has_swapped_names {
        observed
            .fail("pegs", "it calls the pegs in the right place gray, and the others black")
            .blame(true, "pegs-swapped");
    }
    let fitting = check_pegs(game, codes, shown, &mut observed);
    if shown.replies.is_empty() {
        observed.unseen.push("pegs");
    }
    check_ending(game, shown, &mut observed);
    if game.points {
        points::check(game, shown, &mut observed);
    }
    observed.draws = draws(game, shown, &fitting);
    observed
}
