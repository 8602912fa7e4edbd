//! The list of the built-in assignments.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::game::Game;
use super::{ant, craps, life, life_infinite, mastermind, mkfield, pennypitch, sweep, tobin};

/// Makes a built-in assignment with the `[settings]` in the text of an `assignment.toml`.
pub type Make = fn(&str) -> Result<Box<dyn Game>, toml::de::Error>;

fn read_settings<G: DeserializeOwned + Default>(text: &str) -> Result<G, toml::de::Error> {
    #[derive(Deserialize)]
    struct File<G> {
        settings: Option<G>,
    }
    Ok(toml::from_str::<File<G>>(text)?.settings.unwrap_or_default())
}

fn make<G: Game + DeserializeOwned + Default + 'static>(text: &str) -> Result<Box<dyn Game>, toml::de::Error> {
    Ok(Box::new(read_settings::<G>(text)?))
}

fn make_tobin_hex(text: &str) -> Result<Box<dyn Game>, toml::de::Error> {
    Ok(Box::new(tobin::Tobin { has_hex: true, ..read_settings(text)? }))
}

/// Every built-in assignment.
const BUILT_IN: [(&str, Make); 10] = [
    ("sweep", make::<sweep::Sweep>),
    ("mkfield", make::<mkfield::Mkfield>),
    ("ant", make::<ant::Ant>),
    ("pennypitch", make::<pennypitch::Pennypitch>),
    ("life", make::<life::Life>),
    ("life-infinite", make::<life_infinite::LifeInfinite>),
    ("tobin", make::<tobin::Tobin>),
    ("tobin-hex", make_tobin_hex),
    ("craps", make::<craps::Craps>),
    ("mastermind", make::<mastermind::Mastermind>),
];

/// Names and `[settings]` under which a game reads outputs with other code than it does by default, so that the
/// fuzzer must try them too.
pub const FUZZED_VARIANTS: [(&str, &str); 6] = [
    ("craps", "players = 1\ngoal = 0\ncasino = true"),
    ("craps", "players = 1\ngoal = 0\nmoney = false"),
    ("pennypitch", "prizes = ['kite', 'drum']\nsquares = 2\nrepeats = 'nothing'"),
    ("life", "rows = 5\ncols = 5\ngenerations = 2\nstart = 'typed'"),
    ("ant", "size = 3"),
    ("mastermind", "symbols = ['red', 'blue', 'green']\npegs = 3\npoints = false"),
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
