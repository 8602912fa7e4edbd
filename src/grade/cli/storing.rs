//! Uses an `--out` folder, and tells the user what is happening to it.

use std::path::Path;

use anyhow::Result;

use super::output::note;
use crate::grade::marks::Marks;
use crate::grade::marks::store::Store;
use crate::grade::model::results::Results;
use crate::text::plural;

/// Opens `folder` once whoever is using it has finished.
pub fn open_in_turn(folder: &Path) -> Result<Store> {
    Store::open_in_turn(folder, || note(&format!("waiting for another grade that is using {}", folder.display())))
}

/// Stores `results`, and gives them the teacher's marks. Whoever else is stored stays, unless `prune` is set.
pub fn save_results(store: &Store, results: &mut Results, prune: bool) -> Result<()> {
    if prune {
        return store.save(results);
    }
    let mut all = store.with_earlier(results);
    let kept = all.submissions.len() - results.submissions.len();
    store.save(&mut all)?;
    if kept > 0 {
        note(&format!("kept {} from before; --prune drops whoever is not graded now", plural(kept, "result")));
    }
    Marks::read(store.folder())?.apply(results);
    Ok(())
}
