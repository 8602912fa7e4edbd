//! What is typed to a program that walks an ant.

use super::settings::Ant;
use crate::grade::dialogue::{DialogueSpec, Fixed};
use crate::grade::games::asked_values::{Asked, COLS, ROWS, SIZE, asked_values};

const STEPS: Asked = ("steps", "steps|moves");

pub fn script(game: &Ant) -> Fixed<'static> {
    let mut known = Vec::from([ROWS, COLS, SIZE].map(|asked| (asked, game.size.to_string())));
    if game.steps > 0 {
        known.push((STEPS, game.steps.to_string()));
    }
    // A fair walk with no limit is longer than this once in a hundred million times.
    let most_frames = if game.steps > 0 { game.steps + 5 } else { 4 * (game.size + 1).pow(2) };
    let spec = DialogueSpec {
        values: asked_values(&[], known),
        most_lines: most_frames * (2 * game.size + 10),
        ..DialogueSpec::default()
    };
    Fixed { is_enough: Box::new(|_| false), ..Fixed::of(spec) }
}
