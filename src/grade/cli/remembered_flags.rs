//! The marking flags that an `--out` folder was graded with. They hold until others are given.

use std::collections::BTreeSet;

use crate::grade::model::results::Run;
use crate::grade::model::settings::{Flags, Settings};
use crate::grade::spec::Config;

/// The names of the flags that are set.
pub fn names_of(flags: &Flags) -> BTreeSet<String> {
    let Flags { judge, compare, seed, cases, points, time_limit, memory_limit, hide, reveal } = flags;
    let all = [
        ("--judge", judge.is_some()),
        ("--compare", compare.is_some()),
        ("--seed", seed.is_some()),
        ("--cases", cases.is_some()),
        ("--points", points.is_some()),
        ("--time-limit", time_limit.is_some()),
        ("--memory-limit", memory_limit.is_some()),
        ("--hide", *hide),
        ("--reveal", *reveal),
    ];
    all.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name.to_owned()).collect()
}

/// The flags of a run that did not list them: each setting that is neither the usual one nor the assignment's.
fn inferred_names(settings: &Settings, config: &Config) -> BTreeSet<String> {
    let unflagged = [Settings::default().as_flags(), Settings::new(&Flags::default(), config).as_flags()].concat();
    settings.as_flags().into_iter().filter(|flag| !unflagged.contains(flag)).map(|(name, _)| name).collect()
}

/// The `given` flags, and those of the `earlier` run that they do not replace.
pub fn with_earlier(given: &Flags, earlier: &Run, config: &Config) -> Flags {
    let settings = &earlier.settings;
    let names = earlier.flags.clone().unwrap_or_else(|| inferred_names(settings, config));
    let had = |name: &str| names.contains(name);
    Flags {
        judge: given.judge.or(had("--judge").then_some(settings.judge)),
        compare: given.compare.or(had("--compare").then_some(settings.compare)),
        seed: given.seed.or(had("--seed").then_some(settings.seed)),
        cases: given.cases.or(had("--cases").then_some(settings.cases as u64)),
        points: given.points.or(had("--points").then_some(settings.points)),
        time_limit: given.time_limit.or(had("--time-limit").then_some(settings.time_limit)),
        memory_limit: given.memory_limit.or(had("--memory-limit").then_some(settings.memory_limit)),
        hide: given.hide || (had("--hide") && settings.hide && !given.reveal),
        reveal: given.reveal || (had("--reveal") && settings.reveal && !given.hide),
    }
}

/// The flags called `names`, as they would be typed. The seed may be secret, so its value is not shown.
pub fn describe(names: &BTreeSet<String>, settings: &Settings) -> String {
    let mut words = Vec::new();
    for (name, value) in settings.as_flags().into_iter().filter(|(name, _)| names.contains(name)) {
        words.push(if name == "--seed" || value == "true" {
            name
        } else {
            format!("{name} {}", value.trim_end_matches(".0"))
        });
    }
    words.join(", ")
}
