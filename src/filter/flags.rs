//! Flags that several commands share.

use std::path::PathBuf;
use std::str::FromStr;

/// The flags that all eight commands have.
#[derive(clap::Args, Debug, Default)]
pub struct Common {
    /// The input; stdin when absent or -
    pub file: Option<PathBuf>,
    /// Prompt and play, as when stdin and stdout are terminals
    #[arg(long)]
    pub play: bool,
}

/// The value of `--seed`.
#[derive(Clone, Copy, Debug)]
pub enum Seed {
    Given(u64),
    Random,
}

impl FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "random" => Ok(Self::Random),
            _ => text.parse().map(Self::Given).map_err(|_| format!("expected 0 to {}, or random", u64::MAX)),
        }
    }
}

/// `--seed`, for the commands that draw.
#[derive(clap::Args, Debug)]
pub struct SeedFlag {
    /// The seed, from 0 to 2^64 - 1; "random" picks one and prints it on stderr
    #[arg(long, value_name = "N")]
    pub seed: Option<Seed>,
}

/// One printable ASCII character that is not among `taken`.
pub fn symbol(text: &str, taken: &str) -> Result<char, String> {
    match *text.as_bytes() {
        [byte @ b' '..=b'~'] if taken.contains(byte as char) => Err("that character already has a meaning".to_owned()),
        [byte @ b' '..=b'~'] => Ok(byte as char),
        _ => Err("expected one printable ASCII character".to_owned()),
    }
}
