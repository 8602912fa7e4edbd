//! The built-in assignments, a folder each: settings, cases, rules, mistakes with their hints, and a handout.
//! Nothing outside this folder knows a game.

mod ant;
mod built_in;
mod craps;
mod game;
pub mod inputs;
mod life;
mod life_infinite;
mod mastermind;
pub mod mistake;
mod mkfield;
mod pennypitch;
mod setting_candidates;
mod sweep;
mod tobin;

pub use self::built_in::{Make, hint, maker, names};
pub use self::game::Game;
pub use self::mistake::Hint;
pub use self::setting_candidates::{Proof, SettingCandidates};
