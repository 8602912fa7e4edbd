//! Mastermind under the rules judge.

use super::cases::read_guesses;
use super::referee::MastermindReferee;
use super::settings::Mastermind;
use crate::dice::Dice;
use crate::grade::games::inputs::{one_a_line, without_seed};
use crate::grade::judge::fairness::Series;
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{RANDOM, Rule, Ruling, Trial};
use crate::grade::reading::Screen;
use crate::puzzle::pegs::Pegs;
use crate::text;

/// The replies to the first twelve tell every code from every other. The last two must go unanswered.
const PROBES: &str = "1124 2335 4456 6611 3242 5163 2516 6435 3351 4622 5544 1365 2143 6252";

impl Rules for Mastermind {
    fn rubric(&self) -> Vec<Rule> {
        let ending = match self.guesses {
            0 => "The game ends at a win.".to_owned(),
            12 => "The game ends at a win, or after twelve guesses.".to_owned(),
            guesses => format!("The game ends at a win, or after {guesses} guesses."),
        };
        let mut rubric = vec![Rule::new("pegs", 50, "The black and gray pegs fit one code throughout.")];
        if self.points {
            rubric.push(Rule::new("points", 15, "The points are right."));
        }
        rubric.push(Rule::new("ending", 20, ending));
        rubric.push(Rule::new(RANDOM, 15, "Every code is as likely as any other, and runs differ."));
        rubric
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        vec![Trial::new("games", one_a_line(PROBES.split(' ')), 60, &["pegs", "points", "ending"]).sampled()]
    }

    fn check(&self, input: &str, screen: &Screen) -> Ruling {
        let referee = MastermindReferee::learn(self, &[]);
        referee.check_can_read_by_words()?;
        let Ok(guesses) = read_guesses(input) else { return ask_teacher("the input is not a list of guesses") };
        // The colours of the input count from 1, and the numbers of symbols from 0.
        let guesses: Vec<Pegs> =
            guesses.iter().map(|guess| guess.0.iter().map(|colour| colour - 1).collect()).collect();
        referee.check_saved_output(&guesses, screen.as_printed())
    }

    fn referee(&self, samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(MastermindReferee::learn(self, samples))
    }

    fn series(&self) -> Vec<Series> {
        let mut series = vec![Series::even(self.symbols.iter().map(|colour| format!("the colour {colour}")), false)];
        if self.repeats {
            let colours = self.symbols.len() as f64;
            let all_differ: f64 = (0..self.pegs).map(|taken| 1.0 - taken as f64 / colours).product();
            series.push(Series::event("a code with a repeated colour", 1.0 - all_differ.max(0.0)));
        }
        series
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
        without_seed(input)
    }

    fn validate(&self, input: &str) -> text::Result<()> {
        read_guesses(input).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::mastermind::Code;

    #[test]
    fn the_probes_tell_every_code_apart() {
        let probes: Vec<Code> = PROBES.split(' ').take(12).map(|probe| probe.parse().unwrap()).collect();
        let replies = Code::all().map(|code| probes.iter().map(|&probe| code.reply(probe)).collect::<Vec<_>>());
        assert_eq!(replies.collect::<std::collections::HashSet<_>>().len(), 1296);
    }
}
