//! A conversion in any wording.

use super::digits::{self, Parts, Token};
use super::{Tobin, reversed};
use crate::dice::Dice;
use crate::grade::dialogue::{DialogueSpec, Fixed, Script, Value};
use crate::grade::games::Game;
use crate::grade::games::inputs::single_trials;
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, Rule, Ruling, Trial};
use crate::grade::reading::Screen;
use crate::grade::reading::transcript::Transcript;

/// This many single bits in a row are one number. Fewer are too, in a program whose runs show it.
const PLAINLY_SPACED: usize = 4;

/// The tokens on lines that `is_near` picks, or all of them if there is no such line.
fn near(tokens: &[Token], is_near: impl Fn(&Token) -> bool) -> Vec<&Token> {
    let any = tokens.iter().any(|token| is_near(token) && !token.is_binary);
    tokens.iter().filter(|token| !token.is_binary && (!any || is_near(token))).collect()
}

fn is_worth(token: &Token, base: u32, value: u32) -> bool {
    u32::from_str_radix(&token.digits, base) == Ok(value)
}

fn in_words(count: usize) -> String {
    [(2, "two"), (8, "eight")]
        .into_iter()
        .find(|(own, _)| *own == count)
        .map_or(count.to_string(), |(_, word)| word.to_owned())
}

impl<const HEX: bool> Tobin<HEX> {
    fn check_hex(&self, tokens: &[Token], value: u32, finding: &mut Observations) {
        let (wanted, mut candidates) = (self.version().hexadecimal(value), near(tokens, |token| token.near_hex));
        candidates.retain(|token| !token.is_decimal);
        let is_padded = |token: &Token| self.width == 0 || token.digits.len() == wanted.len();
        let has_case = |token: &Token| !self.capitals || !token.digits.contains(char::is_lowercase);
        let right: Vec<&Token> = candidates.iter().copied().filter(|token| is_worth(token, 16, value)).collect();
        match right.iter().find(|token| is_padded(token)).or(right.last()) {
            _ if right.iter().any(|token| is_padded(token) && has_case(token)) => {}
            Some(token) if is_padded(token) => {
                finding
                    .fail("form", format!("expected {wanted}, in capitals, got {}", token.digits))
                    .blame(true, "lowercase-hex");
            }
            Some(token) => {
                let message =
                    format!("expected {} hexadecimal digits, {wanted}, got {}", in_words(wanted.len()), token.digits);
                finding.fail("form", message).blame(token.digits.len() < wanted.len(), "unpadded");
            }
            None => {
                let given = candidates.last().filter(|token| token.near_hex).map_or("nothing", |token| &token.digits);
                finding.fail("hex", format!("expected the hexadecimal digits {wanted}, got {given}"));
            }
        }
    }

    fn check_back(&self, tokens: &[Token], first: usize, value: u32, finding: &mut Observations) {
        let (after, decimal) = (near(&tokens[first..], |token| token.near_back), value.to_string());
        // The hexadecimal line may name the value too, and that is no conversion back.
        let is_back =
            |token: &&Token| token.digits == decimal && (token.near_back || !token.near_hex || tokens[first].near_hex);
        let is_told_first = after.is_empty() && tokens.iter().any(|token| token.near_back && token.digits == decimal);
        if !after.iter().any(is_back) && !is_told_first {
            let given =
                after.iter().rfind(|token| token.near_back || !(token.near_hex || HEX && is_worth(token, 16, value)));
            let message = |token: &&Token| format!("converted back, it should be {value}, not {}", token.digits);
            finding.fail("back", given.map_or("the number converted back is not shown".to_owned(), message));
        }
    }

    fn check_value(&self, tokens: &mut [Token], value: u32) -> Ruling {
        let (wanted, decimal) = (self.version().binary(value), value.to_string());
        if !tokens.iter().any(|token| token.is_binary) {
            let is_short_binary = |token: &Token| {
                token.digits.bytes().all(|digit| b"01".contains(&digit))
                    && !token.is_decimal
                    && (token.digits != decimal || value < 2)
            };
            tokens.iter_mut().filter(|token| is_short_binary(token)).take(1).for_each(|token| token.is_binary = true);
        }
        let Some(first) = tokens.iter().position(|token| token.is_binary) else {
            return if tokens.iter().any(|token| token.digits != decimal) {
                ask_teacher("no binary digits were found")
            } else {
                Ok(Observations::void("binary", "no binary digits are shown"))
            };
        };
        let mut finding = Observations::default();
        let binaries = || tokens.iter().filter(|token| token.is_binary);
        let has_width = |token: &Token| self.width == 0 || token.digits.len() == self.width;
        // The digits may be shown once without their zeros, on the way to the answer.
        let is_answered = binaries().any(|token| is_worth(token, 2, value) && has_width(token));
        match binaries().find(|token| !is_worth(token, 2, value)) {
            Some(_) if is_answered => return ask_teacher("it shows the right binary digits and other ones"),
            Some(Token { digits, .. }) => {
                let is_reversed = [&wanted, &format!("{value:b}")].map(|right| reversed(right)).contains(digits);
                let is_headless =
                    value.checked_ilog2().map(|top| value - (1 << top)) == u32::from_str_radix(digits, 2).ok();
                finding
                    .fail("binary", format!("expected {wanted}, got {digits}"))
                    .blame(is_reversed, "reversed-bits")
                    .blame(is_headless, "first-one-lost");
            }
            None => {}
        }
        if let Some(Token { digits, .. }) = binaries().next().filter(|_| !binaries().any(has_width)) {
            let is_right = finding.holds("binary");
            let message = format!("expected {} binary digits, {wanted}, got {digits}", in_words(self.width));
            finding.fail("form", message).blame(digits.len() < self.width && is_right, "unpadded");
        }
        if self.convert_back {
            self.check_back(tokens, first, value, &mut finding);
        }
        if HEX {
            self.check_hex(tokens, value, &mut finding);
        }
        Ok(finding)
    }

    fn value_of(&self, input: &str) -> Option<u32> {
        self.read(input).ok().filter(|values| values.len() == 1).map(|values| values[0])
    }
}

/// Reads one program's conversions by contrast.
struct Reader<'a, const HEX: bool> {
    game: &'a Tobin<HEX>,
    parts: Parts,
}

fn answer(transcript: &Transcript) -> String {
    Screen::new(transcript.answer().as_bytes()).as_printed().to_owned()
}

impl<const HEX: bool> Referee for Reader<'_, HEX> {
    fn script(&self, trial: &Trial, _run: usize) -> Box<dyn Script + '_> {
        let values =
            vec![Value::new(("number", "number|integer|decimal|value|int|num|denary|byte"), trial.input.trim(), true)];
        Box::new(Fixed::of(DialogueSpec {
            values,
            topic: "decimal to b|decimal -> b|dec to b|to bin|convert|decimal",
            ..DialogueSpec::default()
        }))
    }

    fn examine(&self, trial: &Trial, transcript: &Transcript) -> Ruling {
        let Some(value) = self.game.value_of(&trial.input) else { return ask_teacher("the input is not one number") };
        match &mut self.parts.answer(&answer(transcript), HEX)[..] {
            [] if self.parts.has_bits() => {
                let mut finding = Observations::void("binary", "no binary digits are shown");
                finding.breaches[0].blame(value == 1, "first-one-lost");
                Ok(finding)
            }
            [] => ask_teacher("no digits were found that change with the number"),
            tokens => self.game.check_value(tokens, value),
        }
    }
}

impl<const HEX: bool> Rules for Tobin<HEX> {
    fn rubric(&self) -> Vec<Rule> {
        let form = match (self.width, HEX, self.capitals) {
            (0, true, true) => Some("Hexadecimal is in capitals.".to_owned()),
            (0, ..) => None,
            (width, false, _) => Some(format!("Binary has {} digits.", in_words(width))),
            (width, true, capitals) => Some(format!(
                "Binary has {} digits, and hexadecimal {}{}.",
                in_words(width),
                in_words(width.div_ceil(4)),
                if capitals { " capitals" } else { "" }
            )),
        };
        let rules = [
            Some(Rule::new("binary", if HEX { 35 } else { 55 }, "The binary digits are right.")),
            self.convert_back
                .then(|| Rule::new("back", if HEX { 20 } else { 25 }, "The number converted back is right.")),
            form.map(|form| Rule::new("form", 20, form)),
            HEX.then(|| Rule::new("hex", 25, "The hexadecimal digits are right.")),
        ];
        rules.into_iter().flatten().collect()
    }

    fn trials(&self, dice: &mut Dice, generated: usize) -> Vec<Trial> {
        let rules: Vec<&str> = self.rubric().iter().map(|rule| rule.id).collect();
        single_trials(self.named(), (0..generated).map(|_| self.generate(dice)), &rules)
    }

    /// With no other runs to show what is wording, a number that plays no part is a doubt.
    fn check(&self, input: &str, screen: &Screen) -> Ruling {
        let Some(value) = self.value_of(input) else { return ask_teacher("the input is not one number") };
        let mut tokens = digits::tokens(&digits::tidied(screen.as_printed(), PLAINLY_SPACED), HEX);
        if tokens.is_empty() {
            return ask_teacher("no digits were found");
        }
        let finding = self.check_value(&mut tokens, value)?;
        let has_octal = ["oct", "0o", "base 8"].iter().any(|word| screen.as_printed().to_lowercase().contains(word));
        let bases = [Some(2), has_octal.then_some(8), Some(10), HEX.then_some(16)];
        let plays_a_part =
            |token: &&Token| token.is_binary || bases.into_iter().flatten().any(|base| is_worth(token, base, value));
        match tokens.iter().find(|token| !plays_a_part(token)) {
            Some(stray) if finding.breaches.is_empty() => {
                ask_teacher(format!("it is not clear what {} stands for", stray.digits))
            }
            _ => Ok(finding),
        }
    }

    fn referee(&self, samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        let runs: Vec<(u32, String)> = samples
            .iter()
            .filter_map(|(trial, transcript)| Some((self.value_of(&trial.input)?, answer(transcript))))
            .collect();
        let reader = |least_spaced: usize| Reader { game: self, parts: Parts::learn(&runs, HEX, least_spaced) };
        let right_in = |reader: &Reader<'_, HEX>| {
            samples
                .iter()
                .filter(|(trial, transcript)| {
                    reader.examine(trial, transcript).is_ok_and(|finding| finding.holds("binary"))
                })
                .count()
        };
        let (plain, loose) = (reader(PLAINLY_SPACED), reader(2));
        Box::new(if right_in(&loose) > right_in(&plain) { loose } else { plain })
    }

    fn setting_behind(&self, rule: &str, mistake: Option<&str>) -> Option<&'static str> {
        match (rule, mistake) {
            ("form", Some("lowercase-hex")) => Some("capitals"),
            ("form", _) => Some("width"),
            _ => (rule == "back").then_some("convert_back"),
        }
    }

    fn validate(&self, input: &str) -> crate::text::Result<()> {
        if self.read(input)?.len() == 1 {
            Ok(())
        } else {
            Err(crate::text::Error::new("the rules judge takes one number at a time"))
        }
    }
}
