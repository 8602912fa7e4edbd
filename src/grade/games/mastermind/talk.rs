//! Plays Mastermind with a program, winning and losing on purpose, and judges its games.

mod player;

use super::Mastermind;
use super::codes::{self, Counting, Pegs, WRONG};
use super::features::{self, answers};
use super::reader::{PlayedGame, Reader};
use super::rules::{says_lost, says_won};
use crate::grade::dialogue::{Fit, Script};
use crate::grade::judge::fairness::UNTESTED;
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, Ruling, Trial};
use crate::grade::reading::transcript::{End, Role, Transcript};
use crate::grade::reading::words;
use crate::puzzle::mastermind::{COST, POINTS};

/// Numbers in this range are taken for points.
const LIKE_POINTS: std::ops::Range<i64> = 50..1000;

pub struct Talk<'a> {
    game: &'a Mastermind,
    codes: Vec<Pegs>,
    reader: Option<Reader>,
}

/// Whether an answer says that the code is found.
fn is_win(answer: &str) -> bool {
    let answer = words::without_instructions(answer);
    answer.split_inclusive(['\n', '.', '!']).any(|sentence| {
        says_won(sentence) && !sentence.contains("n't") && !sentence.contains(" not ") && !says_lost(sentence)
    })
}

/// Whether guesses that were typed a peg a line got as long an answer between their pegs as after them. The program
/// then takes them apart in other places than we do.
fn is_out_of_step(transcript: &Transcript) -> bool {
    let lines = |said: &str| said.lines().filter(|line| !line.trim().is_empty()).count();
    let turns: Vec<(Role, usize)> =
        transcript.turns.iter().map(|turn| turn.role).zip(transcript.said().skip(1).map(lines)).collect();
    let (mut between, mut after) = (0, 0);
    for guess in turns.chunk_by(|a, b| a.0 == b.0).filter(|guess| matches!(guess[0].0, Role::Move(_))) {
        if let [earlier @ .., (_, last)] = guess {
            between += earlier.iter().map(|(_, lines)| *lines).max().unwrap_or(0);
            after += last;
        }
    }
    between > 0 && between >= after
}

impl<'a> Talk<'a> {
    pub fn learn(game: &'a Mastermind, samples: &[Sample<'_>]) -> Self {
        let talk = Self { game, codes: codes::all(game.pegs, game.symbols.len(), game.repeats), reader: None };
        // The last answer holds the closing words, and perhaps the code.
        let without_end = |mut played: PlayedGame| {
            played.truncate(played.len().saturating_sub(1).min(game.last_guess() - 1));
            played
        };
        let games: Vec<PlayedGame> =
            samples.iter().map(|(_, transcript)| without_end(talk.played(transcript, &answers(transcript)))).collect();
        Self { reader: Reader::learn(&games, &talk.codes, game.gray), ..talk }
    }

    /// The guesses that were typed, in whatever form.
    fn guesses(&self, transcript: &Transcript) -> Vec<Pegs> {
        let moves: Vec<_> = transcript.turns.iter().filter(|turn| matches!(turn.role, Role::Move(_))).collect();
        let typed = moves
            .chunk_by(|a, b| a.role == b.role)
            .map(|lines| lines.iter().map(|turn| turn.typed.as_str()).collect::<Vec<_>>().join(" "));
        typed
            .map(|text| crate::puzzle::pegs::read(&self.game.symbols, &text).0)
            .take_while(|guess| guess.len() == self.game.pegs)
            .collect()
    }

    fn played(&self, transcript: &Transcript, answers: &[String]) -> PlayedGame {
        self.guesses(transcript)
            .into_iter()
            .zip(answers.windows(2))
            .map(|(guess, pair)| {
                let features = self.features(&guess, &pair[1], &pair[0]);
                (guess, features)
            })
            .collect()
    }

    fn features(&self, guess: &[u8], answer: &str, earlier: &str) -> features::Features {
        let symbols: Vec<&str> = guess.iter().map(|&peg| self.game.symbols[usize::from(peg)].as_str()).collect();
        features::of(&symbols, answer, earlier)
    }

    fn written(&self, pegs: &[u8]) -> String {
        player::write_guess(self.game, pegs, usize::from(self.game.symbols.iter().any(|symbol| symbol.len() > 1)))
    }

    /// Checks that one code fits every reply, and gives the codes that do.
    fn check_pegs(&self, replies: &[(&Pegs, (usize, usize))], finding: &mut Observations) -> Vec<&Pegs> {
        let mut fitting: Vec<&Pegs> = self.codes.iter().collect();
        for (number, &(guess, (black, gray))) in (1..).zip(replies) {
            fitting.retain(|code| codes::black(code, guess) == black && self.game.gray.count(code, guess) == gray);
            if fitting.is_empty() {
                let gray = if self.game.gray == Counting::None { String::new() } else { format!(" gray {gray}") };
                let message = format!(
                    "guess {number}, {}, gets black {black}{gray}, but no code fits both that and the replies before it",
                    self.written(guess)
                );
                let by_black: Vec<&Pegs> = self
                    .codes
                    .iter()
                    .filter(|code| replies.iter().all(|&(guess, (black, _))| codes::black(code, guess) == black))
                    .collect();
                let explains = |count: codes::Gray| {
                    by_black.iter().any(|code| {
                        replies.iter().all(|&(guess, (black, gray))| black == guess.len() || count(code, guess) == gray)
                    })
                };
                let broken = finding.fail("pegs", message);
                broken.mistakes = WRONG.into_iter().filter(|&(_, count)| explains(count)).map(|(id, _)| id).collect();
                broken.mistakes.dedup();
                return if broken.mistakes.is_empty() { Vec::new() } else { by_black };
            }
        }
        fitting
    }

    fn check_points(&self, answers: &[String], guesses: &[Pegs], has_won: bool, finding: &mut Observations) {
        let after = |guesses: usize| i64::from(POINTS) - i64::from(COST) * guesses as i64;
        let is_guess = |value: i64| guesses.iter().any(|guess| self.written(guess) == value.to_string());
        let shown = |answer: &str| {
            words::all_figures(answer)
                .into_iter()
                .map(|figure| figure.value)
                .filter(|&value| LIKE_POINTS.contains(&value) && !is_guess(value))
                .collect::<Vec<_>>()
        };
        let (opening, count) = (shown(&answers[0]), answers.len() - 1);
        for (number, answer) in answers.iter().enumerate().skip(1) {
            // A history shows the earlier points again.
            if let Some(wrong) = shown(answer)
                .into_iter()
                .find(|value| !opening.contains(value) && !(0..=number).any(|earlier| after(earlier) == *value))
            {
                finding.fail("points", format!("after guess {number} the points are {}, not {wrong}", after(number)));
            }
        }
        match shown(&answers[count])[..] {
            _ if !has_won => finding.unseen.push("points"),
            [] => drop(finding.fail("points", "the points are not shown")),
            ref all @ [.., last] if !all.contains(&after(count)) || last == after(count - 1) && count > 1 => {
                let guesses = if count == 1 { "1 guess".to_owned() } else { format!("{count} guesses") };
                finding
                    .fail("points", format!("after {guesses} the points are {}, not {last}", after(count)))
                    .blame(last == after(count - 1), "last-guess-free");
            }
            _ => {}
        }
    }

    /// How many of the guesses belong to the game, and whether the last of them wins.
    fn length(&self, reader: &Reader, played: &PlayedGame, answers: &[String], end: End) -> (usize, bool) {
        let found =
            (0..played.len()).find(|&at| reader.read(&played[at].1).0 == self.game.pegs || is_win(&answers[at + 1]));
        let lost = (0..played.len()).find(|&at| at + 1 >= self.game.last_guess() && says_lost(&answers[at + 1]));
        match (found, lost) {
            (Some(at), lost) if lost.is_none_or(|lost| at <= lost) => (at + 1, true),
            (_, Some(at)) => (at + 1, false),
            // In a language that we do not know, a game is won if it ends early on the only code that still fits.
            _ if end == End::Own || end == End::Left => {
                let Some(((last, _), earlier)) = played.split_last() else { return (0, false) };
                let is_the_code = |code: &&Pegs| {
                    earlier.iter().all(|(guess, features)| {
                        (codes::black(code, guess), self.game.gray.count(code, guess)) == reader.read(features)
                    })
                };
                let could_win = is_the_code(&last) && reader.read(&played[earlier.len()].1) == (0, 0);
                (
                    played.len(),
                    could_win
                        && (played.len() < self.game.last_guess()
                            || self.codes.iter().filter(is_the_code).count() == 1),
                )
            }
            _ => (played.len(), false),
        }
    }

    fn check_ending(
        &self,
        reader: &Reader,
        played: &PlayedGame,
        answers: &[String],
        (count, has_won): (usize, bool),
        end: End,
        finding: &mut Observations,
    ) {
        let limit = self.game.guesses;
        let answered_more =
            played.len() > count && (0, 0) != reader.read(&played[count].1) && !is_win(&answers[count]) && has_won;
        if limit > 0 && count > limit {
            finding.fail("ending", format!("it answers {count} guesses, but the game has {limit}"));
        } else if answered_more || has_won && says_lost(&answers[count]) && !is_win(&answers[count]) {
            finding.fail("ending", format!("guess {count} finds the code, but the game is not won"));
        } else if !has_won && count < limit && matches!(end, End::Own | End::Left) {
            finding.fail("ending", format!("it answers {count} guesses, but the game has {limit}"));
        } else if !has_won && (limit == 0 || count < limit) {
            finding.unseen.push("ending");
        }
    }
}

impl Referee for Talk<'_> {
    fn script(&self, _trial: &Trial, run: usize) -> Box<dyn Script + '_> {
        Box::new(player::Guesser::new(self, run))
    }

    fn examine(&self, _trial: &Trial, transcript: &Transcript) -> Ruling {
        let answers = answers(transcript);
        let mut played = self.played(transcript, &answers);
        if played.len() > 1 && answers[1..played.len()].iter().all(|answer| answer.trim().is_empty()) {
            // It read all the guesses before it answered any, so it can be read only as a lone output is.
            let input: String = played.iter().map(|(guess, _)| self.written(guess) + "\n").collect();
            return self.game.check(&input, &transcript.screen());
        }
        let Some(reader) = &self.reader else { return ask_teacher("no black and gray pegs were found") };
        if reader.has_unexplained_total() {
            return ask_teacher("its second number counts the black pegs too, and it is not clear that it is meant to");
        }
        // A guess at which the program crashed was not answered.
        played.truncate(
            played
                .len()
                .saturating_sub(usize::from(transcript.end == End::Failed && answers[played.len()].trim().is_empty())),
        );
        let (mut finding, length @ (count, has_won)) =
            (Observations::default(), self.length(reader, &played, &answers, transcript.end));
        if count == 0 {
            return ask_teacher("no guess was answered");
        }
        let mut replies: Vec<(&Pegs, (usize, usize))> =
            played[..count].iter().map(|(guess, features)| (guess, reader.read(features))).collect();
        // The closing words can spoil the reading of the last answer, and may stand for it.
        match replies.last_mut() {
            Some(last) if has_won => last.1 = (self.game.pegs, 0),
            _ => drop(replies.pop()),
        }
        if reader.has_swapped_names() {
            finding
                .fail("pegs", "it calls the pegs in the right place gray, and the others black")
                .blame(true, "pegs-swapped");
        }
        let fitting = self.check_pegs(&replies, &mut finding);
        finding.unseen.extend(replies.is_empty().then_some("pegs"));
        self.check_ending(reader, &played, &answers, length, transcript.end, &mut finding);
        if self.game.points {
            self.check_points(&answers[..=count], &self.guesses(transcript), has_won, &mut finding);
        }
        if !finding.breaches.is_empty() && is_out_of_step(transcript) {
            return ask_teacher("it is not clear where one guess ends and the next starts");
        }
        finding.draws = match fitting[..] {
            [code] => code
                .iter()
                .map(|&peg| (0, peg.into()))
                .chain(self.game.repeats.then(|| (1, usize::from(!codes::has_repeat(code)))))
                .collect(),
            _ => replies.iter().map(|(_, (black, gray))| (UNTESTED, black * 256 + gray)).collect(),
        };
        Ok(Observations { wants_more: !has_won, ..finding })
    }

    fn gauge(&self, trial: &Trial, transcript: &Transcript) -> Fit {
        match self.examine(trial, transcript) {
            Ok(finding) if finding.holds("pegs") && !finding.unseen.contains(&"pegs") => Fit::Right,
            Ok(_) => Fit::Wrong,
            Err(_) => Fit::Nothing,
        }
    }
}
