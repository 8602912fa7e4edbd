//! Brings together what several markers have decided in their own copies of one class.

use std::collections::BTreeMap;

use super::journal::Journal;
use crate::grade::model::results::{Choice, Decision, Results};

/// The decisions in one copy of a class, by student.
#[derive(Default)]
pub struct MarkedCopy {
    pub current: BTreeMap<String, Vec<Decision>>,
    /// Those that a marker has changed or taken back since. Another copy may still have them.
    pub replaced: BTreeMap<String, Vec<Decision>>,
}

/// Whether two decisions are one, which was made before the copies parted.
fn is_same_decision(one: &Decision, other: &Decision) -> bool {
    one.says_the_same_as(other) && one.signature == other.signature
}

impl MarkedCopy {
    pub fn of_results(results: &Results) -> Self {
        let mut copy = Self::default();
        for graded in &results.submissions {
            let decisions = graded.decisions().into_iter().map(|applied| applied.decision);
            copy.current.insert(graded.name.clone(), decisions.collect());
        }
        copy
    }

    /// The same copy, with the earlier decisions that its `journal` shows.
    pub fn with_history(mut self, journal: &Journal) -> Self {
        for (name, change) in journal.steps.iter().flat_map(|step| &step.students) {
            let current = self.current.get(name).map_or(&[][..], Vec::as_slice);
            let replaced = change.before.iter().filter(|old| !current.iter().any(|new| is_same_decision(old, new)));
            self.replaced.entry(name.clone()).or_default().extend(replaced.cloned());
        }
        self
    }

    /// Leaves out of its history what has no time, since another marker may have decided just the same.
    pub fn without_unsigned_history(mut self) -> Self {
        self.replaced.values_mut().for_each(|decisions| decisions.retain(|decision| decision.signature.at.is_some()));
        self
    }
}

/// Whether both cannot hold. Two notes or comments can.
fn contradict(one: &Decision, other: &Decision) -> bool {
    match (&one.choice, &other.choice) {
        (Choice::Note { .. } | Choice::Comment { .. } | Choice::Absent { .. }, _) => false,
        (one_choice, other_choice) if one_choice.slot() != other_choice.slot() => false,
        (Choice::Total { points, .. }, Choice::Total { points: other_points, .. }) => {
            points != other_points || one.out_of != other.out_of
        }
        (one_choice, other_choice) => one_choice != other_choice,
    }
}

/// Whether `total` is a whole mark that would set aside the points that another marker gave in `part`.
fn sets_aside(total: &Decision, part: &Decision) -> bool {
    matches!((&total.choice, &part.choice), (Choice::Total { .. }, Choice::Rule { .. } | Choice::Rubric { .. }))
}

/// All that `copies` have decided for the student called `name`. Where they disagree, both decisions are kept, and are
/// flagged.
pub fn combined_decisions(copies: &[MarkedCopy], name: &str) -> Vec<Decision> {
    let replaced: Vec<&Decision> = copies.iter().filter_map(|copy| copy.replaced.get(name)).flatten().collect();
    let lists: Vec<&Vec<Decision>> = copies.iter().filter_map(|copy| copy.current.get(name)).collect();
    let mut combined: Vec<Decision> = Vec::new();
    for decision in lists.iter().copied().flatten() {
        let is_replaced = replaced.iter().any(|old| is_same_decision(old, decision));
        if !is_replaced && !combined.iter().any(|known| known.says_the_same_as(decision)) {
            combined.push(decision.clone());
        }
    }
    let has = |list: &[Decision], decision: &Decision| list.iter().any(|known| known.says_the_same_as(decision));
    let were_made_apart =
        |one: &Decision, other: &Decision| !lists.iter().any(|list| has(list, one) && has(list, other));
    let all = combined.clone();
    for decision in &mut combined {
        let was_disputed = decision.is_disputed;
        decision.is_disputed = all.iter().any(|other| {
            contradict(decision, other)
                || sets_aside(decision, other) && (was_disputed || were_made_apart(decision, other))
        });
    }
    combined.sort_by_key(|decision| !matches!(decision.choice, Choice::Total { .. }));
    combined
}

/// Clears the flag of each of `decisions` that nothing speaks against any more.
pub fn clear_settled_disputes(decisions: &mut [Decision]) {
    let all = decisions.to_vec();
    for decision in decisions {
        decision.is_disputed &= all.iter().any(|other| contradict(decision, other) || sets_aside(decision, other));
    }
}
