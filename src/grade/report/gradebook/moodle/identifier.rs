//! A worksheet's identifier, such as `Participant 123`.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::regex;

pub struct Identifier<'c> {
    /// The word for a participant. It is empty if the cell holds only the number.
    pub word: &'c str,
    /// The number that downloads carry.
    pub number: &'c str,
}

impl<'c> Identifier<'c> {
    pub fn read(cell: &'c str) -> Option<Self> {
        static FORM: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?<word>\pL[^0-9@]*?)?\s*(?<number>[0-9]+)$"));
        let parts = FORM.captures(cell.trim())?;
        Some(Self { word: parts.name("word").map_or("", |word| word.as_str()), number: parts.name("number")?.as_str() })
    }
}

/// Whether `cell` is surely an identifier. A number alone could be anything.
pub fn is_identifier(cell: &str) -> bool {
    Identifier::read(cell).is_some_and(|identifier| !identifier.word.is_empty())
}
