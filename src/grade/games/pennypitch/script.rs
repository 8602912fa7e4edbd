//! What is typed to a program of Penny Pitch.

use super::settings::{PENNY_COUNT, Pennypitch};
use crate::grade::dialogue::{DialogueSpec, Fixed};
use crate::grade::games::asked_values::asked_values;
use crate::grade::reading::transcript::Transcript;

/// It goes on until the boards show every penny, or until it has replied far more often than there are pennies.
pub fn script<'a>(game: &Pennypitch, shows_every_penny: impl Fn(&Transcript) -> bool + 'a) -> Fixed<'a> {
    let spec = DialogueSpec {
        values: asked_values(&game.asks, [(PENNY_COUNT, game.pennies.to_string())]),
        most_lines: (10 * game.pennies + 10) * (2 * game.board.len() + 8),
        ..DialogueSpec::default()
    };
    let most_replies = 3 * game.pennies + 5;
    Fixed {
        is_enough: Box::new(move |transcript| transcript.turns.len() > most_replies || shows_every_penny(transcript)),
        ..Fixed::of(spec)
    }
}
