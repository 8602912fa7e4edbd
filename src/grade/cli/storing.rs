//! Uses an `--out` folder, and tells the user what is happening to it.

use std::path::Path;

use anyhow::Result;

use super::output::note;
use crate::grade::marks::Marks;
use crate::grade::marks::store::Store;
use crate::grade::model::results::{Awaited, Results};
use crate::text::plural;

/// Opens `folder` once whoever is using it has finished.
pub fn open_in_turn(folder: &Path) -> Result<Store> {
    Store::open_in_turn(folder, || note(&format!("waiting for another grade that is using {}", folder.display())))
}

/// Stores `results`, and gives them the teacher's marks. Whoever else is stored stays, unless `prune` is set.
/// `regrade` may replace the outdated results among those, and says how many it has replaced. Returns all that is stored.
pub fn save_results(
    store: &Store,
    results: &mut Results,
    prune: bool,
    regrade: impl FnOnce(&mut Results) -> Result<usize>,
) -> Result<Results> {
    if prune {
        store.save(results)?;
        return Ok(results.clone());
    }
    let mut all = store.with_earlier(results);
    let kept = all.submissions.len() - results.submissions.len();
    let regraded = regrade(&mut all)?;
    store.save(&mut all)?;
    if kept > 0 {
        note(&format!("kept {} from before; --prune drops whoever is not graded now", plural(kept, "result")));
    }
    if regraded > 0 {
        note(&format!("graded {regraded} of them again, because the cases or the settings have changed"));
    }
    Marks::read(store.folder())?.apply(results);
    Ok(all)
}

/// Names those in the `stored` results who have no mark because theirs is out of date.
pub fn announce_outdated(stored: &Results) {
    for graded in stored.submissions.iter().filter(|graded| graded.awaiting() == Some(Awaited::Regrade)) {
        note(&format!("{} was graded with other cases or settings, and has no mark until graded again", graded.name));
    }
}
