//! The rules of a game of Mastermind whose code only the program knows: some one code must fit every reply.
//! A lone output is read here, by its words; a conversation is read in `talk`.

use std::sync::LazyLock;

use regex::Regex;

use super::codes::{Gray, WRONG};
use super::replies::{self, Replies};
use super::talk::Talk;
use super::{Mastermind, guesses, reply_by};
use crate::dice::Dice;
use crate::grade::games::Game;
use crate::grade::games::{inputs::one_a_line, inputs::read_numbers as numbers};
use crate::grade::judge::fairness::{Series, UNTESTED};
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, RANDOM, Rule, Ruling, Trial};
use crate::grade::reading::Screen;
use crate::grade::reading::words::{self, LINK};
use crate::grade::regex;
use crate::puzzle::mastermind::{COST, Code, GUESSES, POINTS, Reply};

/// The replies to the first twelve tell every code from every other. The last two must go unanswered.
const PROBES: &str = "1124 2335 4456 6611 3242 5163 2516 6435 3351 4622 5544 1365 2143 6252";
const FOUND: Reply = Reply { black: 4, gray: 0 };

pub fn says_won(text: &str) -> bool {
    static WON: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\b(?:won|wins?|winner|congrat\w*|cracked|solved|got it|well done|guessed (?:it|the|right|correctly)|found (?:it|the)|broke the|victory|that's (?:it|right))\b|\bcorrect[!.]",
        )
    });
    WON.is_match(text)
}

pub fn says_lost(text: &str) -> bool {
    static LOST: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\b(?:lost|loo?ses?|out of|no more|no (?:\w+ )?left|failed|sorry|better luck|too bad|(?:computer|i) wins?)\b",
        )
    });
    LOST.is_match(text)
}

/// The code, if the closing words give it away.
fn revealed(closing: &str) -> Option<String> {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!(r"\b(?:code|secret|answer|solution|combination|pattern|it was)\b{LINK}\n?[ \[']*([0-9]{{4}})\b"))
    });
    CODE.captures(closing).map(|found| found[1].to_owned())
}

/// Checks that one code fits, and gives the codes that do.
fn check_pegs(played: &[(Code, Reply)], shown: Option<String>, finding: &mut Observations) -> Vec<Code> {
    let possible: Vec<Code> =
        Code::all().filter(|code| shown.as_ref().is_none_or(|shown| shown.parse() == Ok(*code))).collect();
    if let Some(shown) = shown.as_ref().filter(|_| possible.is_empty()) {
        finding.fail("pegs", format!("the code {shown} has a colour that is not from 1 to 6"));
        return possible;
    }
    let mut fitting = possible.clone();
    for (number, &(guess, reply @ Reply { black, gray })) in (1..).zip(played) {
        fitting.retain(|code| code.reply(guess) == reply);
        if fitting.is_empty() {
            let cause = match possible[..] {
                [code] => format!(
                    "for the code {code} it is black {} gray {}",
                    code.reply(guess).black,
                    code.reply(guess).gray
                ),
                _ => "no code fits both that and the replies before it".to_owned(),
            };
            let broken =
                finding.fail("pegs", format!("guess {number}, {guess}, gets black {black} gray {gray}, but {cause}"));
            let explains = |gray: Gray| {
                possible.iter().any(|&code| played.iter().all(|&(guess, reply)| reply_by(gray, code, guess) == reply))
            };
            broken.mistakes = WRONG.into_iter().filter(|&(_, answer)| explains(answer)).map(|(id, _)| id).collect();
            broken.mistakes.dedup();
            break;
        }
    }
    fitting
}

/// The points must fall by ten at a time, and end where the guesses put them.
fn check_points(text: &str, last_reply: usize, guesses: usize, has_won: bool, finding: &mut Observations) {
    let after = |guesses: usize| i64::from(POINTS) - i64::from(COST) * guesses as i64;
    let mut shown: Vec<words::Figure> =
        words::all_figures(text).into_iter().filter(|figure| (50..1000).contains(&figure.value)).collect();
    let is_final = shown.last().is_some_and(|last| !text[last.at.min(last_reply)..last_reply].contains('\n'));
    shown.dedup_by_key(|figure| figure.value);
    // A history prints earlier points again. Only the first showing of each counts.
    let values: Vec<i64> = shown
        .iter()
        .enumerate()
        .filter(|(at, figure)| {
            *at + 1 == shown.len() || !shown[..*at].iter().any(|earlier| earlier.value == figure.value)
        })
        .map(|(_, figure)| figure.value)
        .collect();
    let running = values.strip_prefix(&[after(0)]).unwrap_or(&values);
    let wanted = after(guesses);
    match (
        values.last(),
        running
            .split_last()
            .and_then(|(_, earlier)| (1..).zip(earlier).find(|&(number, &points)| points != after(number))),
    ) {
        (_, Some((number, points))) if running.len() > 2 || *points != wanted => {
            finding.fail("points", format!("after guess {number} the points are {}, not {points}", after(number)));
        }
        (Some(&last), _)
            if last != wanted && (is_final || has_won || running.len() > 1 && last != after(guesses - 1)) =>
        {
            finding
                .fail(
                    "points",
                    format!(
                        "after {} the points are {wanted}, not {last}",
                        if guesses == 1 { "1 guess".to_owned() } else { format!("{guesses} guesses") }
                    ),
                )
                .blame(has_won && last == after(guesses - 1), "last-guess-free");
        }
        (None, _) if has_won => drop(finding.fail("points", "the points are not shown")),
        _ => {}
    }
}

fn check_game(text: &str, guesses: &[Code], replies: &Replies) -> Ruling {
    let last_reply = replies.list.last().map_or(0, |&(_, end)| end);
    let closing = &text[last_reply..];
    let (said_lost, mut finding) = (says_lost(closing), Observations::default());
    let said_won = says_won(closing) && !said_lost;
    let mut played: Vec<(Code, Reply)> =
        guesses.iter().copied().zip(replies.list.iter().map(|&(reply, _)| reply)).collect();
    if replies.list.len() > guesses.len() {
        return ask_teacher("there are more replies than guesses");
    }
    // The winning guess may be answered in words alone.
    if said_won && played.len() < GUESSES as usize && played.iter().all(|(_, reply)| reply.black < 4) {
        played.extend(guesses.get(played.len()).map(|&guess| (guess, FOUND)));
    }
    let found = played.iter().position(|(_, reply)| reply.black == 4);
    let (count, due) =
        (played.len(), found.map_or(GUESSES as usize, |at| (at + 1).min(GUESSES as usize)).min(guesses.len()));
    let fitting = check_pegs(&played, revealed(closing), &mut finding);
    let is_over = found.is_some() || count >= GUESSES as usize;
    if count != due {
        finding.fail("ending", format!("it answers {count} guesses, but the game has {due}"));
    } else if found.is_some() && said_lost || found.is_none() && said_won || said_lost && !is_over {
        finding.fail(
            "ending",
            format!(
                "the code is {}, but the output says otherwise",
                if found.is_some() { "found" } else { "not found" }
            ),
        );
    } else if found.is_some() && !said_won && finding.breaches.is_empty() {
        return ask_teacher("it is not clear whether the game is said to be won");
    }
    check_points(text, last_reply, count, found.is_some(), &mut finding);
    finding.unseen.extend(
        (found.is_none() && !words::all_figures(text).iter().any(|figure| (50..1000).contains(&figure.value)))
            .then_some("points"),
    );
    finding.draws = match fitting[..] {
        [Code(pegs)] => {
            let has_repeat = (1..4).any(|at| pegs[..at].contains(&pegs[at]));
            pegs.into_iter().map(|peg| (0, usize::from(peg) - 1)).chain([(1, usize::from(!has_repeat))]).collect()
        }
        _ => played
            .iter()
            .map(|(_, reply)| (UNTESTED, usize::from(reply.black) * 256 + usize::from(reply.gray)))
            .collect(),
    };
    Ok(Observations { wants_more: found.is_none(), ..finding })
}

impl Rules for Mastermind {
    fn rubric(&self) -> Vec<Rule> {
        vec![
            Rule::new("pegs", 50, "The black and gray pegs fit one code throughout."),
            Rule::new("points", 15, "The points are right."),
            Rule::new(
                "ending",
                20,
                match self.guesses {
                    0 => "The game ends at a win.".to_owned(),
                    12 => "The game ends at a win, or after twelve guesses.".to_owned(),
                    guesses => format!("The game ends at a win, or after {guesses} guesses."),
                },
            ),
            Rule::new(RANDOM, 15, "Every code is as likely as any other, and runs differ."),
        ]
        .into_iter()
        .filter(|rule| self.points || rule.id != "points")
        .collect()
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        vec![Trial::new("games", one_a_line(PROBES.split(' ')), 60, &["pegs", "points", "ending"]).sampled()]
    }

    fn check(&self, input: &str, screen: &Screen) -> Ruling {
        if let Some(setting) = self.needs_rules() {
            return ask_teacher(format!(
                "with this value of {setting}, answers can be read only if each follows its guess"
            ));
        }
        let Ok(guesses) = numbers(input).and_then(|numbers| guesses(&numbers)) else {
            return ask_teacher("the input is not a list of guesses");
        };
        let text = replies::tidied(screen.as_printed(), &guesses);
        let mut readings = replies::readings(&text, &guesses);
        // The first guess may win, and be answered in words alone.
        if says_won(&text) && readings.iter().all(|replies| !replies.is_sure) {
            readings.push(Replies { list: Vec::new(), is_sure: false });
        }
        let rulings: Vec<(Ruling, bool)> =
            readings.iter().map(|replies| (check_game(&text, &guesses, replies), replies.is_sure)).collect();
        // A short reading can pass by leaving replies out, so one that is sure of them all comes first.
        let rank = |(ruling, is_sure): &(Ruling, bool)| {
            (!is_sure, ruling.as_ref().map_or(1, |finding| 2 * finding.breaches.len()))
        };
        match rulings.into_iter().min_by_key(rank) {
            Some((Ok(finding), false)) if !finding.holds("pegs") || !finding.holds("ending") => {
                ask_teacher("the replies could not all be matched to their guesses")
            }
            Some((ruling, _)) => ruling,
            None => ask_teacher("no black and gray pegs were found"),
        }
    }

    fn series(&self) -> Vec<Series> {
        let all_differ: f64 = (0..self.pegs).map(|at| 1.0 - at as f64 / self.symbols.len() as f64).product();
        let repeated = self.repeats.then(|| Series::event("a code with a repeated colour", 1.0 - all_differ.max(0.0)));
        [Series::even(self.symbols.iter().map(|colour| format!("the colour {colour}")), false)]
            .into_iter()
            .chain(repeated)
            .collect()
    }

    fn referee(&self, samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(Talk::learn(self, samples))
    }

    fn hides_draws(&self, rule: &str) -> bool {
        rule == "pegs"
    }

    fn setting_behind(&self, rule: &str, mistake: Option<&str>) -> Option<&'static str> {
        match (rule, mistake) {
            ("ending", _) => Some("guesses"),
            ("points", None) => Some("points"),
            ("pegs", None) => Some("symbols"),
            (_, Some("gray-counts-repeats")) => Some("gray"),
            (_, Some("uneven-draws")) => Some("repeats"),
            _ => None,
        }
    }

    fn unseeded(&self, input: &str) -> String {
        one_a_line(input.lines().skip(1))
    }

    fn validate(&self, input: &str) -> crate::text::Result<()> {
        guesses(&numbers(input)?).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_probes_tell_every_code_apart() {
        let probes: Vec<Code> = PROBES.split(' ').take(12).map(|probe| probe.parse().unwrap()).collect();
        let replies = Code::all().map(|code| probes.iter().map(|&probe| code.reply(probe)).collect::<Vec<_>>());
        assert_eq!(replies.collect::<std::collections::HashSet<_>>().len(), 1296);
    }
}
