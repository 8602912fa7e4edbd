//! Learns how a program wants to be spoken to, by playing one run again with other replies.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::habits::ReplyChoices;
use super::talker::DialogueSummary;

/// The most runs that are spent while nothing is understood, and once the program seems merely wrong.
const MOST_TRIES: usize = 120;
const MOST_TRIES_IF_WRONG: usize = 27;
/// A reply of the wrong kind can set a loop spinning, but each such try costs the whole time limit.
const MOST_HOPELESS: usize = 3;
/// A choice that the words made is doubted as much as one this many options further down another's list.
const TRUST: usize = 4;

/// How much of the task a run shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It ran out of time or memory, so more tries would be slow.
    Hopeless,
    Nothing,
    /// A whole answer that breaks a rule.
    Wrong,
    Right,
}

/// What makes one try better than another. Among equals the earlier stands, so a wrong program keeps the replies
/// that its words suggest.
fn merit(fit: Fit, talked: &DialogueSummary) -> (Fit, usize, bool) {
    // Only a right answer shows that the words of a question were misleading.
    if talked.overrules_words && fit != Fit::Right {
        return (Fit::Hopeless, 0, false);
    }
    // An answer to values that were never typed is no answer.
    let fit = if talked.is_complete { fit.max(Fit::Nothing) } else { Fit::Nothing };
    (fit, talked.delivered, talked.trouble.is_none() && !talked.lost_a_move)
}

/// The habits under which `play` fares best, starting from `first`.
pub fn learn<E>(
    first: &ReplyChoices,
    play: impl FnMut(&ReplyChoices) -> Result<(Fit, DialogueSummary), E>,
) -> Result<ReplyChoices, E> {
    first.improved(MOST_TRIES, play)
}

impl ReplyChoices {
    /// As [`learn`], in at most so many `tries`.
    pub fn improved<E>(
        &self,
        tries: usize,
        play: impl FnMut(&ReplyChoices) -> Result<(Fit, DialogueSummary), E>,
    ) -> Result<Self, E> {
        search(self, tries, play)
    }
}

fn search<E>(
    first: &ReplyChoices,
    tries: usize,
    mut play: impl FnMut(&ReplyChoices) -> Result<(Fit, DialogueSummary), E>,
) -> Result<ReplyChoices, E> {
    // Two tries in three follow those that got furthest. The third is the one that doubts the least, so that a false
    // trail cannot use them all up.
    let mut queues = [(); 2].map(|()| BinaryHeap::from([((Fit::Right, 0), Reverse((0, 0)), first.clone())]));
    let (mut tried, mut best, mut hopeless, mut queued) = (BTreeSet::new(), None, 0, 0);
    while let Some((_, Reverse((cost, _)), habits)) = queues[usize::from(tried.len() % 3 == 2)].pop() {
        if !tried.insert(habits.clone()) {
            continue;
        }
        let (fit, talked) = play(&habits)?;
        let own = merit(fit, &talked);
        let better = best.take().filter(|(known, _)| *known >= own).unwrap_or((own, habits.clone()));
        let (best_fit, _, is_smooth) = best.insert(better).0;
        hopeless += usize::from(fit == Fit::Hopeless);
        let most = if best_fit >= Fit::Wrong && is_smooth { MOST_TRIES_IF_WRONG } else { MOST_TRIES };
        if best_fit == Fit::Right && is_smooth || tried.len() >= most.min(tries) || hopeless >= MOST_HOPELESS {
            break;
        }
        // The last choices before things went wrong are doubted first, in the tries that got furthest.
        for (distance, choice) in talked.choices.iter().rev().enumerate() {
            let (taken, distance) = (habits.option(&choice.point), if choice.has_spent { 0 } else { distance });
            for option in (0..choice.options).filter(|&option| option != taken) {
                let doubt = cost + option + distance + if choice.is_sure { TRUST } else { 0 };
                queued += 1;
                let reach = (if talked.is_complete { fit } else { fit.min(Fit::Nothing) }, talked.progress);
                for (queue, rank) in queues.iter_mut().zip([reach, (Fit::Right, 0)]) {
                    queue.push((rank, Reverse((doubt, queued)), habits.with(&choice.point, option)));
                }
            }
        }
    }
    Ok(best.map_or_else(|| first.clone(), |(_, habits)| habits))
}
