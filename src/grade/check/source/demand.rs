//! One rule for the source.

use super::constructs::Construct;
use super::name_paths::name_parts;

#[derive(Clone, Debug)]
pub struct Demand {
    /// A name or a construct.
    pub what: String,
    pub is_required: bool,
}

impl Demand {
    pub fn describe(&self) -> &str {
        Construct::named(&self.what).map_or(&self.what, |construct| construct.describe())
    }

    pub fn is_a_name_or_construct(what: &str) -> bool {
        let is_well_spelt = what.trim_end_matches("()").chars().all(|c| c.is_alphanumeric() || "_.:".contains(c));
        is_well_spelt && !name_parts(what).is_empty()
    }
}
