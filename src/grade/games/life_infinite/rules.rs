//! Life on the plane under the rules judge.

use super::cases::{self, Request};
use super::plane::shapes_of;
use super::referee;
use super::script::script;
use super::settings::LifeInfinite;
use crate::dice::Dice;
use crate::grade::games::inputs::single_trials;
use crate::grade::judge::rules::{PlainReferee, Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Rule, Ruling, Trial};
use crate::grade::reading::Screen;
use crate::text;

/// How many inputs are drawn, at most, for each generated trial.
const DRAWS_A_TRIAL: usize = 50;

/// With a free layout, a lone row or an empty frame could be anything, and an echo of the input must not pass.
fn is_telling(game: &LifeInfinite, input: &str) -> bool {
    let Ok(request) = Request::read(input) else { return false };
    let shapes = shapes_of(request.right_history(game));
    let are_all_large =
        shapes.iter().all(|cells| cells.iter().any(|&(row, _)| row > 0) && cells.iter().any(|&(_, col)| col > 1));
    are_all_large && shapes.first() != shapes.last()
}

impl Rules for LifeInfinite {
    fn rubric(&self) -> Vec<Rule> {
        vec![Rule::new("generations", 100, "Every generation that is shown is right, and the last is among them.")]
    }

    fn trials(&self, dice: &mut Dice, generated: usize) -> Vec<Trial> {
        let mut named = cases::named();
        named.retain(|(name, input)| *name == "example" || is_telling(self, input));
        let drawn = (0..DRAWS_A_TRIAL * generated).map(|_| cases::generate(dice));
        single_trials(named, drawn.filter(|input| is_telling(self, input)).take(generated), &["generations"])
    }

    fn check(&self, input: &str, screen: &Screen) -> Ruling {
        let Ok(request) = Request::read(input) else { return ask_teacher("the input is not generations and a board") };
        referee::check_output(self, &request, screen)
    }

    fn referee(&self, _samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(PlainReferee { rules: self, script })
    }

    fn validate(&self, input: &str) -> text::Result<()> {
        Request::read(input).map(drop)
    }
}
