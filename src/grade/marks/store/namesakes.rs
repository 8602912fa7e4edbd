//! Namesakes are told apart only within one download. So that a late one replaces nobody else, and nobody is stored
//! twice, each student keeps the name under which the same id is stored.

use std::collections::BTreeMap;

use crate::grade::model::results::Graded;

/// A student's name without the id that tells namesakes apart.
pub fn bare_name<'n>(name: &'n str, id: Option<&str>) -> &'n str {
    id.and_then(|id| name.strip_suffix(&format!(" ({id})"))).unwrap_or(name)
}

/// The stored results that have an id, by their bare names.
pub struct Namesakes<'g>(BTreeMap<&'g str, Vec<&'g Graded>>);

impl<'g> Namesakes<'g> {
    pub fn among(earlier: &'g [Graded]) -> Self {
        let mut namesakes = BTreeMap::<&str, Vec<&Graded>>::new();
        for graded in earlier.iter().filter(|graded| graded.about.id.is_some()) {
            namesakes.entry(bare_name(&graded.name, graded.about.id.as_deref())).or_default().push(graded);
        }
        Self(namesakes)
    }

    /// The name under which the student of this `name` and `id` is stored.
    pub fn settled(&self, name: &str, id: Option<&str>) -> String {
        let bare = bare_name(name, id);
        let Some((id, stored)) = id.zip(self.0.get(bare)) else { return name.to_owned() };
        let same = stored.iter().find(|other| other.about.id.as_deref() == Some(id));
        same.map_or_else(|| format!("{bare} ({id})"), |same| same.name.clone())
    }

    pub fn settle(&self, now: &mut [Graded]) {
        for graded in now.iter_mut() {
            graded.name = self.settled(&graded.name, graded.about.id.as_deref());
        }
        now.sort_by(|a, b| a.name.cmp(&b.name));
    }
}
