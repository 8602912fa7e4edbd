//! Learns how a program shows its pegs. The black pegs are whatever number some one code would give to every guess
//! of a game; the gray ones likewise. Words matter only when the program gets them wrong.

use super::features::{BLACK_WORDS, GRAY_WORDS};
use super::gray_counting;
use super::peg_counter::{PegCounter, PlayedGame, remainders, shown_counters};
use super::peg_reader::{PegReader, TOTAL_WORDS};
use crate::puzzle::pegs::{self, Counting, Pegs};

/// A number that fits this share of the games is no accident.
const MOST_GAMES: f64 = 0.6;
/// With no gray pegs to bear it out, a number fits a game by chance far more often. So it must fit nearly all.
const NEARLY_ALL_GAMES: f64 = 0.9;
/// With gray pegs, this many games are plenty to learn from.
const GAMES_USED: usize = 10;
/// A shorter game fits almost any number.
const LEAST_GUESSES: usize = 3;

/// Why a number is taken for the gray pegs, the weakest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    CalledGray,
    FitsAKnownMistake,
    FitsAsAnUnexplainedTotal,
    Fits,
}

struct Candidate {
    reader: PegReader,
    games_fitted: usize,
    reason: Reason,
}

struct Learner<'a> {
    games: Vec<&'a PlayedGame>,
    codes: &'a [Pegs],
    counting: Counting,
}

impl<'a> Learner<'a> {
    /// How many games a number must fit.
    fn games_needed(&self) -> usize {
        let share = if self.counting == Counting::None { NEARLY_ALL_GAMES } else { MOST_GAMES };
        (share * self.games.len() as f64).ceil().max(1.0) as usize
    }

    /// The codes under which `black` counts the black pegs of every guess of `game`.
    fn codes_fitting_black(&self, black: &PegCounter, game: &PlayedGame) -> Vec<&'a Pegs> {
        let shown: Vec<usize> = game.iter().map(|answered| black.read(&answered.features)).collect();
        // Under a code of one colour, black is just how often the guess, which may be printed back, has it.
        let mixed_codes = self.codes.iter().filter(|code| code.iter().any(|peg| *peg != code[0]));
        mixed_codes
            .filter(|code| {
                game.iter().zip(&shown).all(|(answered, &count)| pegs::black(code, &answered.guess) == count)
            })
            .collect()
    }

    /// In how many games `counter` shows what `count` gives, under one of the codes that are left for that game.
    fn games_fitting(
        &self,
        counter: &PegCounter,
        codes_by_game: &[Vec<&Pegs>],
        count: impl Fn(&[u8], &[u8]) -> usize,
    ) -> usize {
        let mut fitted = 0;
        for (game, codes) in self.games.iter().zip(codes_by_game) {
            let shown: Vec<usize> = game.iter().map(|answered| counter.read(&answered.features)).collect();
            let fits = codes
                .iter()
                .any(|code| game.iter().zip(&shown).all(|(answered, &pegs)| count(code, &answered.guess) == pegs));
            fitted += usize::from(fits);
        }
        fitted
    }

    /// Each way in which `gray` could be the second number beside `black`, however few games it fits.
    fn ways_to_pair(&self, black: &PegCounter, gray: &PegCounter, codes_by_game: &[Vec<&Pegs>]) -> Vec<Candidate> {
        let counting = self.counting;
        let reader = PegReader { black: black.clone(), gray: Some(gray.clone()), is_total: false };
        let rightly = self.games_fitting(gray, codes_by_game, |code, guess| counting.count(code, guess));
        let mut ways = vec![Candidate { reader: reader.clone(), games_fitted: rightly, reason: Reason::Fits }];

        // "3 matches, 1 exact" is a right answer, and "1 black, 3 gray" for the same pegs is not.
        let is_called_gray = gray.is_called(&GRAY_WORDS);
        if !is_called_gray {
            ways.push(Candidate {
                reader: PegReader { is_total: true, ..reader.clone() },
                games_fitted: self.games_fitting(gray, codes_by_game, |code, guess| {
                    pegs::black(code, guess) + counting.count(code, guess)
                }),
                reason: if gray.is_called(&TOTAL_WORDS) { Reason::Fits } else { Reason::FitsAsAnUnexplainedTotal },
            });
        }

        let known_ways = gray_counting::WRONG.into_iter().map(|(_, count)| count).chain([gray_counting::USUAL]);
        let wrongly = known_ways.map(|count| self.games_fitting(gray, codes_by_game, count)).max().unwrap_or(0);
        ways.push(Candidate { reader: reader.clone(), games_fitted: wrongly, reason: Reason::FitsAKnownMistake });

        if is_called_gray && !gray.is_called(&BLACK_WORDS) {
            ways.push(Candidate { reader, games_fitted: self.games_needed(), reason: Reason::CalledGray });
        }
        ways
    }

    fn pegs_read(&self, reader: &PegReader) -> usize {
        let replies = self.games.iter().copied().flatten().map(|answered| reader.read(&answered.features));
        replies.map(|reply| reply.black + reply.gray).sum()
    }

    /// The pair of one of `blacks` and one of `grays` that some code fits in the most games.
    fn by_fit(&self, blacks: &[PegCounter], grays: &[PegCounter]) -> Option<PegReader> {
        let mut candidates = Vec::new();
        for black in blacks {
            let codes_by_game: Vec<Vec<&Pegs>> =
                self.games.iter().map(|game| self.codes_fitting_black(black, game)).collect();
            let games_fitted = codes_by_game.iter().filter(|codes| !codes.is_empty()).count();
            if games_fitted < self.games_needed() {
                continue;
            }
            if self.counting == Counting::None {
                let reader = PegReader { black: black.clone(), gray: None, is_total: false };
                candidates.push(Candidate { reader, games_fitted, reason: Reason::Fits });
                continue;
            }
            for gray in grays.iter().filter(|gray| gray.features() != black.features()) {
                candidates.extend(self.ways_to_pair(black, gray, &codes_by_game));
            }
        }
        candidates.retain(|candidate| candidate.games_fitted >= self.games_needed());
        // Of readers that fit equally, one that drops a peg now and then is the poorer. After that, the first wins.
        let best = candidates
            .into_iter()
            .rev()
            .max_by_key(|candidate| (candidate.games_fitted, candidate.reason, self.pegs_read(&candidate.reader)));
        best.map(|candidate| candidate.reader)
    }
}

/// What the words point to, in a program whose numbers fit no code.
fn by_words(counters: &[PegCounter], counting: Counting) -> Option<PegReader> {
    let mut ranked: Vec<&PegCounter> = counters.iter().collect();
    // Counting lines is the last resort, since a line may hold a number.
    ranked.sort_by_key(|counter| counter.counts_lines());
    let called_gray: Vec<&PegCounter> =
        ranked.iter().copied().filter(|counter| counter.is_called(&GRAY_WORDS)).collect();
    let mut called_black: Vec<&PegCounter> =
        ranked.into_iter().filter(|counter| counter.is_called(&BLACK_WORDS)).collect();

    // A number between the two names has both, so one that has only its own comes first.
    let mut gray = None;
    if counting != Counting::None {
        let found = *called_gray.iter().find(|counter| !counter.is_called(&BLACK_WORDS)).or(called_gray.first())?;
        called_black.retain(|counter| counter.features() != found.features());
        gray = Some(found.clone());
    }
    let black = *called_black.iter().find(|counter| !counter.is_called(&GRAY_WORDS)).or(called_black.first())?;
    Some(PegReader { black: black.clone(), gray, is_total: false })
}

/// Learns from `games` whose secrets are among `codes`.
pub fn learn(games: &[PlayedGame], codes: &[Pegs], counting: Counting) -> Option<PegReader> {
    let most_games = if counting == Counting::None { games.len() } else { GAMES_USED };
    let games = games.iter().filter(|game| game.len() >= LEAST_GUESSES).take(most_games).collect();
    let learner = Learner { games, codes, counting };
    let shown = shown_counters(&learner.games, codes[0].len());
    learner
        .by_fit(&shown, &shown)
        .or_else(|| learner.by_fit(&remainders(&shown, &learner.games), &shown))
        .or_else(|| by_words(&shown, counting))
}
