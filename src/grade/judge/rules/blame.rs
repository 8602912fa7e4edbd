//! Finds the known mistake that a program's breaches point to.

use std::collections::BTreeSet;

use super::trial_record::TrialRecord;
use crate::grade::model::rules::Breach;

/// A rule must have this share of all breaches. A rare breach says little of a program that mostly breaks another rule.
const TELLING_SHARE: f64 = 0.25;
/// The share of a rule's breaches that must fit a mistake which strikes by chance, and so varies in size.
const FITTING_BY_CHANCE: f64 = 0.8;
/// The same for any other mistake in a random game, since a few games show too little to tell it by.
const FITTING_OF_MANY: f64 = 0.9;
/// A mistake that fits nearly all breaches is among the first few that are named.
const MOST_TRIED: usize = 20;

/// Whether `rule` is broken in some runs of the trial and not in others, or in different ways.
fn varies(record: &TrialRecord, rule: &str) -> bool {
    let of_rule = record.breaches.iter().filter(|breach| breach.rule == rule);
    let messages: Vec<&str> = of_rule.map(|breach| breach.message.as_str()).collect();
    let different: BTreeSet<&str> = messages.iter().copied().collect();
    (1..record.runs).contains(&messages.len()) || different.len() > 1
}

/// The mistake that nearly every breach of some rule points to. The mistakes `by_chance` strike only in some games.
pub fn named_mistake(records: &[TrialRecord], by_chance: &[&str]) -> Option<&'static str> {
    let breaches: Vec<&Breach> = records.iter().flat_map(|record| &record.breaches).collect();
    let is_random = records.iter().any(|record| record.runs > 1);
    let candidates = breaches.iter().flat_map(|breach| breach.mistakes.iter().map(|&mistake| (breach.rule, mistake)));
    for (rule, mistake) in candidates.take(MOST_TRIED) {
        let of_rule: Vec<&Breach> = breaches.iter().copied().filter(|breach| breach.rule == rule).collect();
        if (of_rule.len() as f64) < TELLING_SHARE * breaches.len() as f64 {
            continue;
        }
        let fitting = of_rule.iter().filter(|breach| breach.mistakes.contains(&mistake)).count();
        let fitting_share = fitting as f64 / of_rule.len() as f64;
        let is_named = if by_chance.contains(&mistake) {
            fitting_share >= FITTING_BY_CHANCE && records.iter().any(|record| varies(record, rule))
        } else if is_random {
            fitting_share >= FITTING_OF_MANY
        } else {
            fitting == of_rule.len()
        };
        if is_named {
            return Some(mistake);
        }
    }
    None
}
