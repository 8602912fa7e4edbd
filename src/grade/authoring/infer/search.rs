//! Searches for the settings that fit a solution best, by changing one setting at a time.

use std::collections::BTreeMap;
use std::rc::Rc;

use toml::Table;

use super::fit::{self, FitScore, Sample};
use crate::grade::check::ProgramRunner;
use crate::grade::dialogue::IoOptions;
use crate::grade::games::{Game, Make, Proof, SettingCandidates};
use crate::grade::model::problem::Problem;

/// A value may fit only once a later setting is right, so all are gone through again, this often at most.
const MOST_PASSES: usize = 3;

/// The best settings that were found.
pub struct BestSettings {
    /// Every setting, with its default where nothing better was found.
    pub settings: Table,
    /// Whether the solution takes its values on the command line.
    pub takes_arguments: bool,
    /// For each setting that could not be told, why.
    pub doubts: BTreeMap<&'static str, String>,
    /// How the solution does under them, in as many runs as a student's program would get.
    pub score: Rc<FitScore>,
}

struct Search<'a, 'b> {
    make: Make,
    runner: &'a mut ProgramRunner<'b>,
    defaults: &'a Table,
    io_options: IoOptions,
    sample: Sample,
    /// The score of each set of settings that was tried, by its text.
    scores: BTreeMap<String, Rc<FitScore>>,
    /// The values that have been chosen so far.
    chosen: Table,
    doubts: BTreeMap<&'static str, String>,
}

/// Finds the settings of the game that `make` makes, under which the solution in `runner` keeps the most rules.
pub fn best_settings(make: Make, defaults: &Table, runner: &mut ProgramRunner<'_>) -> Result<BestSettings, Problem> {
    let mut search = Search {
        make,
        runner,
        defaults,
        io_options: IoOptions::default(),
        sample: Sample::Small,
        scores: BTreeMap::new(),
        chosen: Table::new(),
        doubts: BTreeMap::new(),
    };
    if search.current_score()?.wants_arguments {
        search.io_options.passes_values = true;
        search.scores.clear();
    }
    search.improve()?;

    // A rare event, such as two pennies on a square, may come only in the whole sample.
    search.sample = Sample::Whole;
    search.scores.clear();
    if search.current_score()?.fault.is_some() {
        search.improve()?;
    }

    let score = search.current_score()?;
    let settings = overridden(defaults, &search.chosen);
    search.doubts.retain(|key, _| settings.contains_key(*key));
    Ok(BestSettings { settings, takes_arguments: search.io_options.passes_values, doubts: search.doubts, score })
}

/// `settings`, with `changes` put over them.
fn overridden(settings: &Table, changes: &Table) -> Table {
    let mut settings = settings.clone();
    settings.extend(changes.clone());
    settings
}

/// `settings` as the `[settings]` table of an `assignment.toml`.
fn as_toml(settings: &Table) -> String {
    let lines: String = settings.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
    format!("[settings]\n{lines}")
}

/// Why the setting of these `candidates` could not be told, when the solution does equally well under all of `best`.
fn doubt_about(candidates: &SettingCandidates, best: &[Table]) -> Option<String> {
    let key = candidates.keys[0];
    let values: Vec<String> = best.iter().filter_map(|settings| Some(settings.get(key)?.to_string())).collect();
    match candidates.proof {
        Proof::None => Some("check it against your handout".to_owned()),
        Proof::Only if values.len() > 1 => Some(format!("{} fit equally well", values.join(" and "))),
        Proof::Only | Proof::First => None,
    }
}

impl Search<'_, '_> {
    /// The game with `settings`, if they go together.
    fn game(&self, settings: &Table) -> Option<Box<dyn Game>> {
        let game = (self.make)(&as_toml(settings)).ok()?;
        game.check_settings().ok()?;
        Some(game)
    }

    fn score(&mut self, settings: &Table) -> Result<Rc<FitScore>, Problem> {
        let text = as_toml(&overridden(self.defaults, settings));
        if let Some(known) = self.scores.get(&text) {
            return Ok(Rc::clone(known));
        }
        let score = Rc::new(match self.game(settings) {
            Some(game) => fit::measure(self.runner, game.rules(), &self.io_options, self.sample)?,
            None => FitScore::impossible(),
        });
        self.scores.insert(text, Rc::clone(&score));
        Ok(score)
    }

    fn current_score(&mut self) -> Result<Rc<FitScore>, Problem> {
        self.score(&self.chosen.clone())
    }

    /// Goes through all the settings, until that no longer helps.
    fn improve(&mut self) -> Result<(), Problem> {
        for pass in 0..MOST_PASSES {
            let merit_before = self.current_score()?.merit;
            for index in 0.. {
                let Some(candidates) = self.candidates(index)? else { break };
                // Once the solution passes, only a value that must be proved the only one is worth another look.
                if pass == 0 || candidates.proof == Proof::Only || self.current_score()?.fault.is_some() {
                    self.choose_among(&candidates)?;
                }
            }
            if self.current_score()?.merit <= merit_before {
                break;
            }
        }
        Ok(())
    }

    /// The candidates for the setting at `index`. They are read off the runs, so they change as values are chosen.
    fn candidates(&mut self, index: usize) -> Result<Option<SettingCandidates>, Problem> {
        let score = self.current_score()?;
        Ok(self.game(&self.chosen).and_then(|game| game.setting_candidates(&score.transcripts).into_iter().nth(index)))
    }

    /// Takes the first of the best options, unless all are worse than what is chosen already.
    fn choose_among(&mut self, candidates: &SettingCandidates) -> Result<(), Problem> {
        let current_merit = self.current_score()?.merit;
        let mut other_settings = self.chosen.clone();
        other_settings.retain(|key, _| !candidates.keys.contains(&key));

        let mut best_merit = current_merit;
        let mut best = Vec::new();
        for option in &candidates.options {
            let settings = overridden(&other_settings, option);
            let score = self.score(&settings)?;
            if score.merit > best_merit {
                best_merit = score.merit;
                best.clear();
            }
            if score.merit == best_merit {
                best.push(settings);
            }
            if score.fault.is_none() && score.merit >= current_merit && candidates.proof != Proof::Only {
                break;
            }
        }
        match doubt_about(candidates, &best) {
            Some(reason) => self.doubts.insert(candidates.keys[0], reason),
            None => self.doubts.remove(candidates.keys[0]),
        };
        if let Some(first) = best.into_iter().next() {
            self.chosen = first;
        }
        Ok(())
    }
}
