//! The name under which a student's result is stored.
//!
//! Students of the same name are told apart by adding their ids, but only within one download. So that a latecomer
//! replaces nobody else, and nobody is stored twice, each student keeps the name under which the same id is stored.

use std::collections::BTreeMap;

use crate::grade::model::results::Graded;
use crate::grade::model::visible;

const MAX_NAME_LENGTH: usize = 300;

/// A submission's name as results hold it: one visible line.
pub fn stored_name(name: &str) -> String {
    visible::line(name, MAX_NAME_LENGTH)
}

/// A student's name without the id that tells students of the same name apart.
pub fn name_without_id<'n>(name: &'n str, id: Option<&str>) -> &'n str {
    let Some(id) = id else { return name };
    name.strip_suffix(&format!(" ({id})")).unwrap_or(name)
}

/// The names that earlier results have taken.
pub struct TakenNames<'g> {
    /// The results that have an id, by their names without it.
    by_name: BTreeMap<&'g str, Vec<&'g Graded>>,
}

impl<'g> TakenNames<'g> {
    pub fn of(earlier: &'g [Graded]) -> Self {
        let mut by_name = BTreeMap::<&str, Vec<&Graded>>::new();
        for graded in earlier {
            if let Some(id) = &graded.about.id {
                by_name.entry(name_without_id(&graded.name, Some(id))).or_default().push(graded);
            }
        }
        Self { by_name }
    }

    /// The name under which the student of this `name` and `id` is to be stored.
    pub fn name_for(&self, name: &str, id: Option<&str>) -> String {
        let bare_name = name_without_id(name, id);
        let (Some(id), Some(same_name)) = (id, self.by_name.get(bare_name)) else { return name.to_owned() };
        match same_name.iter().find(|earlier| earlier.about.id.as_deref() == Some(id)) {
            Some(same_student) => same_student.name.clone(),
            None => format!("{bare_name} ({id})"),
        }
    }

    /// Gives each of `submissions` the name under which it is to be stored, and sorts them by it.
    pub fn rename(&self, submissions: &mut [Graded]) {
        for graded in submissions.iter_mut() {
            graded.name = self.name_for(&graded.name, graded.about.id.as_deref());
        }
        submissions.sort_by(|a, b| a.name.cmp(&b.name));
    }
}
