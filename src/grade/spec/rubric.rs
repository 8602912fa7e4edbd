//! Reads `[rubric]` in `assignment.toml`: the items that only a person marks.

use anyhow::Result;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::config::Config;
use crate::grade::model::results::RubricItem;
use crate::grade::model::{settings, visible};

const MAX_ID_LENGTH: usize = 100;
const MAX_TEXT_LENGTH: usize = 500;

/// The two ways to write an item.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum WrittenItem {
    PointsOnly(f64),
    Described {
        points: f64,
        #[serde(default)]
        text: String,
    },
}

impl Config {
    /// The items under `[rubric]`, in the order of the file.
    pub fn rubric_items(&self) -> Result<Vec<RubricItem>> {
        let mut entries: Vec<_> = self.rubric.iter().collect();
        entries.sort_by_key(|(id, _)| id.span().start);
        entries.into_iter().map(|(id, value)| self.rubric_item(id, value.clone())).collect()
    }

    fn rubric_item(&self, id: &Spanned<String>, value: Value) -> Result<RubricItem> {
        const FORM: &str = "a rubric item is its points, as in style = 10, or style = { points = 10, text = \"…\" }";
        let (points, text) = match value.try_into() {
            Ok(WrittenItem::PointsOnly(points)) => (points, String::new()),
            Ok(WrittenItem::Described { points, text }) => (points, visible::line(&text, MAX_TEXT_LENGTH)),
            Err(_) => return Err(self.error(id.span(), FORM)),
        };
        settings::POINTS.check(points).map_err(|cause| self.error(id.span(), cause))?;
        if id.get_ref().trim().is_empty() {
            return Err(self.error(id.span(), "a rubric item needs a name"));
        }
        Ok(RubricItem { id: visible::line(id.get_ref(), MAX_ID_LENGTH), points, text })
    }
}
