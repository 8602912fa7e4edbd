//! One program's files, in memory. The originals are only ever read.

use std::collections::BTreeMap;

use crate::grade::fingerprint;

/// The files that a build can use, as UTF-8 with LF line ends, by their paths.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// Source, headers and project settings.
    pub source: BTreeMap<String, String>,
    /// The paths of all other files.
    pub others: Vec<String>,
    /// What the teacher should know of how they were read.
    pub notes: Vec<String>,
    /// What is in the other files, where the assignment's own commands could need it.
    pub data: BTreeMap<String, Vec<u8>>,
    /// The file that a teacher has chosen as the program.
    pub entry: Option<String>,
}

impl Files {
    /// A program of one file.
    pub fn single(name: &str, text: &str) -> Self {
        Self { source: [(name.to_owned(), text.to_owned())].into(), ..Self::default() }
    }

    /// Changes when, and only when, something that could change a mark does.
    pub fn hash(&self) -> String {
        let mut parts: Vec<&[u8]> = Vec::new();
        for (path, text) in &self.source {
            parts.extend([path.as_bytes(), text.as_bytes()]);
        }
        if self.source.is_empty() {
            // The result then names the other files.
            parts.extend(self.others.iter().map(String::as_bytes));
        }
        for (path, bytes) in &self.data {
            parts.extend([path.as_bytes(), bytes]);
        }
        fingerprint(parts)
    }
}
