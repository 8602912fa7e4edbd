//! Finds the known mistake that a program's breaches point to.

use std::collections::BTreeSet;

use super::series::Series;
use crate::grade::model::rules::Breach;

/// A rule must have this share of all breaches: a rare one says little of a program that mostly breaks another.
const TELLING_SHARE: f64 = 0.25;
/// The share of a rule's breaches that must fit a mistake which strikes by chance, and so varies in size.
const FITTING_BY_CHANCE: f64 = 0.8;
/// The same for any other mistake in a random game, since a few games show too little to tell it by.
const FITTING_OF_MANY: f64 = 0.9;
/// A mistake that fits nearly all breaches is among the first few that are named.
const MOST_TRIED: usize = 20;

/// Whether `rule` is broken in some runs of a trial and not in others, or in different ways.
fn varies(all: &[Series], rule: &str) -> bool {
    all.iter().any(|series| {
        let own = series.breaches.iter().filter(|(_, broken)| broken.rule == rule);
        let messages: Vec<&str> = own.map(|(_, broken)| broken.message.as_str()).collect();
        (1..series.runs).contains(&messages.len()) || messages.iter().collect::<BTreeSet<_>>().len() > 1
    })
}

/// The mistake that nearly every breach of some rule points to.
pub fn named_mistake(all: &[Series], by_chance: &[&str]) -> Option<&'static str> {
    let breaches: Vec<&Breach> = all.iter().flat_map(|series| &series.breaches).map(|(_, broken)| broken).collect();
    let is_random = all.iter().any(|series| series.runs > 1);
    let is_named = |&(rule, id): &(&str, &'static str)| {
        let of_rule = || breaches.iter().filter(|broken| broken.rule == rule);
        let count = of_rule().count() as f64;
        let fitting = of_rule().filter(|broken| broken.mistakes.contains(&id)).count() as f64 / count;
        if count < TELLING_SHARE * breaches.len() as f64 {
            false
        } else if by_chance.contains(&id) {
            fitting >= FITTING_BY_CHANCE && varies(all, rule)
        } else {
            fitting >= if is_random { FITTING_OF_MANY } else { 1.0 }
        }
    };
    let named = breaches.iter().flat_map(|broken| broken.mistakes.iter().map(|&id| (broken.rule, id)));
    named.take(MOST_TRIED).find(is_named).map(|(_, id)| id)
}
