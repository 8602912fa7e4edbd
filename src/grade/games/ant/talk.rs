//! Talks with a program that walks an ant.

use super::Ant;
use crate::grade::dialogue::{DialogueSpec, Fixed, Script};
use crate::grade::games::{asked_values::COLS, asked_values::ROWS, asked_values::SIZE, asked_values::asked_values};
use crate::grade::judge::rules::{Referee, Rules};
use crate::grade::model::rules::{Ruling, Trial};
use crate::grade::reading::Screen;
use crate::grade::reading::contrast::Wording;
use crate::grade::reading::transcript::{End, Transcript};

/// Of a walk that never ends, about this many frames are read.
const FRAMES_IF_ENDLESS: usize = 60;

pub struct Talk<'a> {
    pub game: &'a Ant,
    pub wording: Wording,
}

impl Referee for Talk<'_> {
    fn script(&self, _trial: &Trial, _run: usize) -> Box<dyn Script + '_> {
        let Ant { size, steps, .. } = *self.game;
        // A fair walk is longer than this once in a hundred million times.
        let longest = if steps > 0 { steps + 5 } else { 4 * (size + 1).pow(2) };
        let moves = (steps > 0).then(|| (("steps", "steps|moves"), steps.to_string()));
        let values =
            asked_values(&[], [ROWS, COLS, SIZE].map(|asked| (asked, size.to_string())).into_iter().chain(moves));
        let spec = DialogueSpec { values, most_lines: longest * (2 * size + 10), ..DialogueSpec::default() };
        Box::new(Fixed { is_enough: Box::new(|_| false), ..Fixed::of(spec) })
    }

    fn examine(&self, trial: &Trial, transcript: &Transcript) -> Ruling {
        let printed = transcript.printed();
        let screen =
            Screen::new(if transcript.end == End::Cut { self.game.whole_part(&printed) } else { &printed }.as_bytes());
        self.game.check(&trial.input, &screen.edited(self.wording.mask(screen.text())))
    }
}

impl Ant {
    /// The start of an endless walk.
    pub(super) fn first_frames<'t>(&self, printed: &'t str) -> &'t str {
        let end = printed
            .match_indices('\n')
            .nth(FRAMES_IF_ENDLESS * (self.size + 3))
            .map_or(printed.len(), |(at, _)| at + 1);
        crate::grade::reading::transcript::whole_boards(&printed[..end], self.size)
    }
}
