//! Works out a built-in assignment's settings from a teacher's own solution.
//!
//! Each game lists the values that its settings could have, and one knob at a time is turned to the value under which
//! the solution keeps the most rules.

mod file;
mod sample;

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail};
use toml::Table;

use self::sample::{FitScore, Size};
use crate::grade::build::Builder;
use crate::grade::check::rules::IoOptions;
use crate::grade::check::{CheckContext, ProgramRunner, SubmissionInput};
use crate::grade::games::{self, Game, Make, Proof, SettingCandidates};
use crate::grade::intake::Submission;
use crate::grade::model::problem::Problem;
use crate::grade::model::settings::Settings;
use crate::grade::sandbox::Workspace;

/// A knob may fit only once a later one is right, so all are turned again, this often at most.
const MOST_PASSES: usize = 3;

pub struct Inferred {
    /// The whole of `assignment.toml`.
    pub text: String,
    /// What the teacher must know, such as the settings that could not be told.
    pub remarks: Vec<String>,
}

struct Climb<'a, 'b> {
    make: Make,
    runner: &'a mut ProgramRunner<'b>,
    defaults: &'a Table,
    io_options: IoOptions,
    size: Size,
    /// How the solution fared under each text of settings.
    tried: BTreeMap<String, Rc<FitScore>>,
    settings: Table,
    /// For each setting that could not be told, why.
    untold: BTreeMap<&'static str, String>,
}

impl Climb<'_, '_> {
    /// The assignment with `settings`, if they go together.
    fn game(&self, settings: &Table) -> Option<Box<dyn Game>> {
        let game = (self.make)(&format!("[settings]\n{}", file::lines(settings))).ok()?;
        game.check_settings().is_ok().then_some(game)
    }

    fn fare(&mut self, settings: &Table) -> Result<Rc<FitScore>, Problem> {
        let key = file::lines(&self.defaults.clone().into_iter().chain(settings.clone()).collect());
        if !self.tried.contains_key(&key) {
            let fared = match self.game(settings) {
                Some(game) => sample::take(self.runner, game.rules(), &self.io_options, self.size)?,
                None => FitScore::unfit(),
            };
            self.tried.insert(key.clone(), Rc::new(fared));
        }
        Ok(Rc::clone(&self.tried[&key]))
    }

    fn present(&mut self) -> Result<Rc<FitScore>, Problem> {
        self.fare(&self.settings.clone())
    }

    /// Takes the first of the best options, unless all are worse than the present settings.
    fn turn(&mut self, knob: &SettingCandidates) -> Result<(), Problem> {
        let (present, mut rest) = (self.present()?, self.settings.clone());
        rest.retain(|key, _| !knob.keys.contains(&key));
        let mut tried = Vec::new();
        for option in &knob.options {
            let settings: Table = rest.clone().into_iter().chain(option.clone()).collect();
            let fared = self.fare(&settings)?;
            let is_settled = fared.fault.is_none() && fared.merit >= present.merit && knob.proof != Proof::Only;
            tried.push((fared.merit, settings));
            if is_settled {
                break;
            }
        }
        let best = tried.iter().map(|(merit, _)| *merit).fold(present.merit, i64::max);
        let equals: Vec<Table> = tried.into_iter().filter(|(merit, _)| *merit == best).map(|(_, own)| own).collect();
        let key = knob.keys[0];
        let values: Vec<String> = equals.iter().filter_map(|own| Some(own.get(key)?.to_string())).collect();
        match knob.proof {
            Proof::None => drop(self.untold.insert(key, "check it against your handout".to_owned())),
            Proof::Only if values.len() > 1 => {
                self.untold.insert(key, format!("{} fit equally well", values.join(" and ")));
            }
            _ => drop(self.untold.remove(key)),
        }
        equals.into_iter().take(1).for_each(|settings| self.settings = settings);
        Ok(())
    }

    /// The knob of this number, as the runs under the present settings show it.
    fn knob(&mut self, number: usize) -> Result<Option<SettingCandidates>, Problem> {
        let present = self.present()?;
        Ok(self.game(&self.settings).and_then(|game| game.setting_candidates(&present.seen).into_iter().nth(number)))
    }

    fn climb(&mut self) -> Result<(), Problem> {
        for pass in 0..MOST_PASSES {
            let (before, mut number) = (self.present()?.merit, 0);
            while let Some(knob) = self.knob(number)? {
                // Only a knob that must prove its value the only one has anything left to say of settings that pass.
                if pass == 0 || knob.proof == Proof::Only || self.present()?.fault.is_some() {
                    self.turn(&knob)?;
                }
                number += 1;
            }
            if self.present()?.merit <= before {
                break;
            }
        }
        Ok(())
    }

    /// Finds the settings, and gives how the solution fares under them in as many runs as a student's would get.
    fn run(&mut self) -> Result<Rc<FitScore>, Problem> {
        if self.present()?.wants_arguments {
            self.io_options.passes_values = true;
            self.tried.clear();
        }
        self.climb()?;
        self.size = Size::Whole;
        self.tried.clear();
        // A rare event, such as two pennies on a square, may come only now.
        if self.present()?.fault.is_some() {
            self.climb()?;
        }
        self.present()
    }
}

pub fn settings(base: &str, solution: &Path, workspace: &Workspace) -> Result<Inferred> {
    let make = games::maker(base).with_context(|| format!("no built-in assignment is called {base:?}"))?;
    let (usual, shown) = (make("")?, solution.display());
    let unrun = |problem: Problem| anyhow!("{shown} cannot be run: {problem}");
    let (builder, files) = (Builder::new(workspace, &[]), Submission::at(solution, None)?.files().map_err(unrun)?);
    let mut context = CheckContext::new(
        &builder,
        SubmissionInput::Files(&files),
        usual.stems(),
        Settings::default().limits(0).memory,
    );
    let mut all: Table = toml::from_str(usual.default_settings())?;
    let found = context.with_runner(|runner| {
        let (tried, settings, untold) = Default::default();
        let mut climb = Climb {
            make,
            runner,
            defaults: &all,
            io_options: IoOptions::default(),
            size: Size::Small,
            tried,
            settings,
            untold,
        };
        Ok((climb.run()?, climb.io_options.passes_values, climb.settings, climb.untold))
    });
    let (fared, passes_values, settings, mut untold) = found.map_err(unrun)?;
    if let Some(fault) = fared.fault.as_ref().filter(|_| !fared.was_read) {
        bail!("{shown} gives no answer to {base} under any settings that were tried: {fault}");
    }
    all.extend(settings);
    untold.retain(|key, _| all.contains_key(*key));
    let failure = fared
        .fault
        .iter()
        .map(|fault| format!("the solution does not pass under these settings, so some may be wrong: {fault}"));
    let remarks = failure.chain(untold.iter().map(|(key, why)| format!("{key} could not be told: {why}"))).collect();
    Ok(Inferred { text: file::text(base, passes_values, &all, &untold, fared.fault.as_deref()), remarks })
}
