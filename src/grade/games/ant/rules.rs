//! The wandering ant under the rules judge.

use super::referee::{self, AntReferee};
use super::settings::Ant;
use crate::dice::Dice;
use crate::grade::judge::fairness::Series;
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::rules::{RANDOM, Rule, Ruling, Trial};
use crate::grade::reading::Screen;
use crate::puzzle::ant::DIRECTIONS;

const USUAL_WALKS: usize = 60;
const MOST_WALKS: usize = 600;
/// Enough walks are played that a given wall goes untried with only this chance.
const CHANCE_OF_AN_UNTRIED_WALL: f64 = 0.01;

/// The chance that one walk runs into the wall that is farthest from its start.
fn chance_of_meeting_a_wall(game: &Ant) -> f64 {
    // Only the distance from that wall matters, and half of the moves leave it as it is.
    let mut chance_by_distance = vec![0.0; game.size];
    chance_by_distance[game.size / 2] = 1.0;
    let mut met = 0.0;
    for _ in 0..game.steps {
        let mut next = vec![0.0; game.size];
        for (distance, chance) in chance_by_distance.into_iter().enumerate() {
            next[distance] += chance / 2.0;
            next[(distance + 1).min(game.size - 1)] += chance / 4.0;
            match distance.checked_sub(1) {
                Some(nearer) => next[nearer] += chance / 4.0,
                None => met += chance / 4.0,
            }
        }
        chance_by_distance = next;
    }
    met
}

/// How many walks are played. A short walk seldom meets a wall, so it takes many to try each of them.
fn walks(game: &Ant) -> usize {
    let chance = if game.has_walls() { chance_of_meeting_a_wall(game) } else { 0.0 };
    // If even the most walks would probably miss the wall, they are not worth their time.
    if chance * (MOST_WALKS as f64) < 1.0 {
        return USUAL_WALKS;
    }
    let needed = CHANCE_OF_AN_UNTRIED_WALL.ln() / (1.0 - chance).ln();
    (needed.ceil() as usize).clamp(USUAL_WALKS, MOST_WALKS)
}

impl Rules for Ant {
    fn rubric(&self) -> Vec<Rule> {
        let mut rubric = vec![
            Rule::new("start", 10, format!("The ant starts in the centre of a {0} x {0} grid.", self.size)),
            Rule::new("steps", 20, "Each frame shows one step."),
            Rule::new("visits", 25, "The visits add up."),
        ];
        if self.has_walls() {
            rubric.push(Rule::new("moves", 15, "The number of moves is right."));
        } else {
            rubric.push(Rule::new("fall", 15, "The `X` and the direction agree with the walk."));
            rubric.push(Rule::new("moves", 15, "The number of moves is right, with or without the fall."));
        }
        rubric.push(Rule::new(RANDOM, 15, "Every direction is as likely as any other, and runs differ."));
        rubric
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        let presses_of_enter = "\n".repeat(40 * self.size * self.size);
        vec![
            Trial::new("walks", presses_of_enter, walks(self), &["start", "steps", "visits", "fall", "moves"])
                .sampled(),
        ]
    }

    fn check(&self, _input: &str, screen: &Screen) -> Ruling {
        referee::check_output(self, screen)
    }

    fn referee(&self, samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(AntReferee::learn(self, samples))
    }

    fn whole_part<'t>(&self, printed: &'t str) -> &'t str {
        referee::first_frames(self, printed)
    }

    fn setting_behind(&self, rule: &str, _mistake: Option<&str>) -> Option<&'static str> {
        if rule == "start" { Some("size") } else { None }
    }

    fn series(&self) -> Vec<Series> {
        vec![Series::even(DIRECTIONS.iter().map(|(name, _)| (*name).to_owned()), true)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::ant::Edge;

    fn between_walls(size: usize, steps: usize) -> Ant {
        Ant { size, steps, edge: Edge::Wall, ..Ant::default() }
    }

    #[test]
    fn more_walks_are_played_only_where_they_would_try_the_walls() {
        assert_eq!(chance_of_meeting_a_wall(&between_walls(3, 2)), 1.0 / 16.0);
        assert_eq!(walks(&between_walls(10, 10)), MOST_WALKS);
        assert_eq!(walks(&between_walls(10, 5)), USUAL_WALKS);
        assert_eq!(walks(&between_walls(5, 1000)), USUAL_WALKS);
        assert_eq!(walks(&Ant::default()), USUAL_WALKS);
    }
}
