//! What a walk can leave in doubt.

use crate::grade::model::outcome::Question;

pub enum Doubt {
    /// Another way of finding the grids may settle it.
    AboutGrids(Question),
    /// The grids were read, so no other way of finding them can do better.
    AboutWords(Question),
}

impl Doubt {
    pub fn about_words(reason: &str) -> Self {
        Self::AboutWords(Question::new(reason))
    }
}
