//! An input with its answer.

/// One input, and its answer.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its name.
    pub name: String,
    /// What the program reads.
    pub input: String,
    /// What it must print.
    pub answer: Answer,
    /// Whether `--hide` hides it: it comes from `--seed`, or is secret.
    pub generated: bool,
}

/// What a program must print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// This text.
    Text(String),
    /// A message such as `sample`, and no answer; or else one of the answers `after_asking_again`.
    Refusal { sample: &'static str, after_asking_again: Vec<String> },
}

impl Answer {
    /// An output that is right.
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Refusal { sample, .. } => sample,
        }
    }
}

/// Files, by their paths.
pub type FileContents = std::collections::BTreeMap<String, Vec<u8>>;

/// What a case has besides its input and its answer.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub args: Vec<String>,
    /// What lies in the working folder at the start.
    pub files: FileContents,
    /// What follows the usual arguments of the program that judges it.
    pub flags: Vec<String>,
}

/// Whether `--hide` hides a teacher's case of this name.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with("generated-") || name.starts_with("secret/") || name.starts_with("data/secret/")
}

/// The name of a case that comes from `--seed`.
pub fn generated_name(number: usize) -> String {
    format!("generated-{number:02}")
}
