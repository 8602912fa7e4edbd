//! A case: all that a program is given in one test, and the answer to it.

use std::collections::BTreeMap;

/// Files, by their paths.
pub type FileContents = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    /// What the program reads on its standard input.
    pub input: String,
    pub answer: Answer,
    /// The program's command-line arguments.
    pub args: Vec<String>,
    /// What lies in the program's working folder at the start.
    pub files: FileContents,
    /// Further arguments for the validator that judges this case in a Kattis package.
    pub validator_flags: Vec<String>,
    /// What it is worth beside the other cases.
    pub weight: f64,
    pub secrecy: Secrecy,
}

impl Case {
    /// A public case of weight 1, with no arguments or files.
    pub fn new(name: impl Into<String>, input: impl Into<String>, answer: Answer) -> Self {
        Self {
            name: name.into(),
            input: input.into(),
            answer,
            args: Vec::new(),
            files: FileContents::new(),
            validator_flags: Vec::new(),
            weight: 1.0,
            secrecy: Secrecy::Public,
        }
    }

    /// A case whose answer is still to be found.
    pub fn unanswered(name: impl Into<String>, input: impl Into<String>) -> Self {
        Self::new(name, input, Answer::Text(String::new()))
    }
}

/// What a program must print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Text(String),
    /// A message such as `sample`, and no answer; or else one of the answers `after_asking_again`.
    Refusal {
        sample: &'static str,
        after_asking_again: Vec<String>,
    },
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

/// Whether students may see a case. They are in order, from the least secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    Public,
    /// It comes from `--seed`.
    Generated,
    /// The teacher keeps it in a folder called `secret`.
    Secret,
}

impl Secrecy {
    /// The secrecy of the case, or the file of tests, at this path within an assignment.
    pub fn of_path(path: &str) -> Self {
        let mut folders = path.split('/').rev().skip(1);
        if folders.any(|folder| folder.eq_ignore_ascii_case("secret")) {
            Self::Secret
        } else if path.starts_with("generated-") {
            Self::Generated
        } else {
            Self::Public
        }
    }

    /// The secrecy of a case, a call or a test that is known by its `name`, and by whether it `is_hidden`.
    pub fn of_name(name: &str, is_hidden: bool) -> Self {
        match Self::of_path(name) {
            _ if !is_hidden => Self::Public,
            Self::Generated => Self::Generated,
            // The name of a test does not say in which folder its suite lies.
            Self::Public | Self::Secret => Self::Secret,
        }
    }

    /// Whether it is secret or generated, so that students may have to be kept from seeing it.
    pub fn is_hidden(self) -> bool {
        self != Self::Public
    }
}

/// The name of a case that comes from `--seed`.
pub fn generated_name(number: usize) -> String {
    format!("generated-{number:02}")
}

#[cfg(test)]
mod tests {
    use super::Secrecy;

    #[test]
    fn a_case_is_secret_in_any_folder_of_that_name() {
        for path in ["secret/a", "Secret/a", "data/secret/group/a", "week1/SECRET/a"] {
            assert_eq!(Secrecy::of_path(path), Secrecy::Secret, "{path}");
        }
        for path in ["secret", "secrets/a", "a/secret", "topsecret/a"] {
            assert_eq!(Secrecy::of_path(path), Secrecy::Public, "{path}");
        }
        assert_eq!(Secrecy::of_path("generated-03"), Secrecy::Generated);
    }
}
