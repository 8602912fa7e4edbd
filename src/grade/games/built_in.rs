//! The list of the built-in assignments.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::game::Game;
use super::{ant, craps, life, life_infinite, mastermind, mkfield, pennypitch, sweep, tobin};

/// Makes a built-in assignment with the `[settings]` in the text of an `assignment.toml`.
pub type Make = fn(&str) -> Result<Box<dyn Game>, toml::de::Error>;

fn make<G: Game + DeserializeOwned + Default + 'static>(text: &str) -> Result<Box<dyn Game>, toml::de::Error> {
    #[derive(Deserialize)]
    struct File<G> {
        settings: Option<G>,
    }
    Ok(Box::new(toml::from_str::<File<G>>(text)?.settings.unwrap_or_default()))
}

/// Every built-in assignment.
const BUILT_IN: [(&str, Make); 10] = [
    ("sweep", make::<sweep::Sweep>),
    ("mkfield", make::<mkfield::Mkfield>),
    ("ant", make::<ant::Ant>),
    ("pennypitch", make::<pennypitch::Pennypitch>),
    ("life", make::<life::Life>),
    ("life-infinite", make::<life_infinite::LifeInfinite>),
    ("tobin", make::<tobin::Tobin<false>>),
    ("tobin-hex", make::<tobin::Tobin<true>>),
    ("craps", make::<craps::Craps>),
    ("mastermind", make::<mastermind::Mastermind>),
];

/// The names of the built-in assignments.
pub fn names() -> [&'static str; 10] {
    BUILT_IN.map(|(name, _)| name)
}

/// What makes the built-in assignment called `name`.
pub fn maker(name: &str) -> Option<Make> {
    BUILT_IN.iter().find(|(known, _)| *known == name).map(|(_, make)| *make)
}

/// The symptom of the mistake `id`, from the game that defines it.
pub fn hint(id: &str) -> Option<&'static str> {
    let games = BUILT_IN.iter().filter_map(|(_, make)| make("").ok());
    let mut hints = games.flat_map(|game| game.hints());
    hints.find(|(mistake, _)| *mistake == id).map(|(_, symptom)| *symptom)
}
