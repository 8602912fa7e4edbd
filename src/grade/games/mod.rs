//! The built-in assignments, a folder each. Nothing outside this folder knows a game, and nothing in it starts a
//! process.
//!
//! Each game's folder has the same files, as far as the game needs them:
//!
//! | File | Job |
//! |---|---|
//! | `mod.rs` | Implements [`Game`] with the files below |
//! | `settings.rs` | The `[settings]` of `assignment.toml` |
//! | `handout.md` | The handout's template |
//! | `cases.rs` | The exact judge's inputs and answers |
//! | `mistakes.rs` | Wrong implementations, and the hint for each |
//! | `rules.rs` | The rules judge's rubric and trials |
//! | `script.rs` | What is typed to a program |
//! | `referee.rs` | Checks what a program printed against the rules |
//! | `infer.rs` | The settings that a teacher's solution could have |

mod ant;
mod craps;
mod life;
mod life_infinite;
mod mastermind;
mod mkfield;
mod pennypitch;
mod sweep;
mod tobin;

mod asked_values;
mod boards;
mod built_in;
mod cell_text;
mod game;
pub mod inputs;
mod minefield;
pub mod mistake;
mod rules_off;
mod setting_candidates;
mod setting_checks;

pub use self::built_in::{FUZZED_VARIANTS, Make, hint, maker, names};
pub use self::game::Game;
pub use self::mistake::Hint;
pub use self::setting_candidates::{Proof, SettingCandidates};
