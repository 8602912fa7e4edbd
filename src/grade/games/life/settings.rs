//! The settings of Life on a grid.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::board_file::BoardFile;
use super::named_rule::NamedRule;
use super::stepper::{Beyond, Stepper};
use crate::board::Board;
use crate::grade::games::asked_values::{Asked, COLS, DENSITY, ROWS, SIZE};
use crate::grade::games::rules_off::RulesOff;
use crate::grade::games::setting_checks::{SettingError, check_asks, check_density, check_range};
use crate::grade::reading::board::Shape;

pub const DEFAULTS: &str = r#"rows = 20
cols = 20
cells = 50
generations = 10
edge = "dead"
rule = "B3/S23"
start = "cells"
asks = []
show_every = 1
"#;

pub const SMALLEST_SIDE: usize = 5;
pub const LARGEST_SIDE: usize = 100;

pub const GENERATIONS: Asked = ("generations", "generations|steps|iterations|turns|cycles|days|rounds|ticks|times");
pub const CELLS: Asked = ("cells", "cells|organisms|population");

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GridEdge {
    Dead,
    Wrap,
}

/// Where the first generation comes from.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    /// A number of cells, placed at random.
    Cells,
    /// Each square is alive by chance.
    Density,
    /// The user types it, as rows or as the places of the live cells.
    Typed,
    /// The user types the places of the live cells.
    Coordinates,
    /// It is read from a file.
    File,
    /// The program chooses.
    Any,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Life {
    /// With 0 for both, the program chooses its size.
    pub rows: usize,
    pub cols: usize,
    pub cells: usize,
    /// 0 for no set end.
    pub generations: usize,
    pub edge: GridEdge,
    #[serde(skip_serializing)]
    pub rule: NamedRule,
    /// Without it, the other settings decide. See [`Self::kind_of_start`].
    start: Option<Start>,
    pub density: Option<f64>,
    /// What is typed before the start, in its order.
    pub asks: Vec<String>,
    pub file: Option<BoardFile>,
    /// How many generations lie between two frames.
    pub show_every: usize,
    /// Whether the size is one that the program was found to have chosen.
    #[serde(skip)]
    pub has_found_size: bool,
    #[serde(skip)]
    pub rules_off: RulesOff,
    #[serde(skip)]
    pub measured: Measured,
}

/// What is worked out for one size of grid, when it is first needed.
#[derive(Clone, Debug, Default)]
pub struct Measured {
    /// With this many lone cells, a frame looks like a random start.
    pub lone_cells_of_a_start: OnceLock<usize>,
    /// Each board that a program could make of the typed places, with the frame that follows it.
    pub typed_starts: OnceLock<Vec<(Board, Board)>>,
}

impl Default for Life {
    fn default() -> Self {
        Self {
            rows: 20,
            cols: 20,
            cells: 50,
            generations: 10,
            edge: GridEdge::Dead,
            rule: NamedRule::default(),
            start: None,
            density: None,
            asks: Vec::new(),
            file: None,
            show_every: 1,
            has_found_size: false,
            rules_off: RulesOff::default(),
            measured: Measured::default(),
        }
    }
}

impl Life {
    pub fn check_ranges(&self) -> Result<(), SettingError> {
        self.check_size()?;
        if self.kind_of_start() == Start::Cells {
            let area = if self.has_free_size() { LARGEST_SIDE * LARGEST_SIDE } else { self.rows * self.cols };
            check_range("cells", self.cells, 1..=area - 1)?;
        }
        if let Some(density) = self.density {
            check_density(density)?;
        }
        check_asks(&self.asks, &[ROWS, COLS, SIZE, GENERATIONS, CELLS, DENSITY])?;
        if self.file.is_some() != (self.kind_of_start() == Start::File) {
            return Err(("start", "start = \"file\" and file = { name = \"board.txt\" } go together".to_owned()));
        }
        if let Some(file) = &self.file {
            file.check()?;
        }
        check_range("show_every", self.show_every, 1..=100)?;
        if !self.generations.is_multiple_of(self.show_every) {
            return Err(("show_every", format!("show_every must divide the {} generations", self.generations)));
        }
        check_range("generations", self.generations, 0..=100)
    }

    fn check_size(&self) -> Result<(), SettingError> {
        if (self.rows == 0) != (self.cols == 0) {
            return Err(("rows", "for a grid of any size, rows and cols must both be 0".to_owned()));
        }
        if !self.has_free_size() {
            check_range("rows", self.rows, SMALLEST_SIDE..=LARGEST_SIDE)?;
            return check_range("cols", self.cols, SMALLEST_SIDE..=LARGEST_SIDE);
        }
        let is_size_asked = ["rows", "cols", "size"].iter().any(|name| self.is_given(name));
        if is_size_asked || matches!(self.kind_of_start(), Start::Typed | Start::File) {
            return Err((
                "rows",
                "the program is given a size or a whole grid, so rows and cols cannot be 0".to_owned(),
            ));
        }
        Ok(())
    }

    /// Whether the handout leaves the size of the grid to the program.
    pub fn has_free_size(&self) -> bool {
        self.rows == 0 || self.has_found_size
    }

    /// The same game on the grid that a program has chosen.
    pub fn with_found_size(&self, (rows, cols): Shape) -> Self {
        Self { rows, cols, has_found_size: true, measured: Measured::default(), ..self.clone() }
    }

    pub fn has_typed_start(&self) -> bool {
        matches!(self.kind_of_start(), Start::Typed | Start::Coordinates)
    }

    pub fn setting_without_canonical_text(&self) -> Option<&'static str> {
        if self.has_free_size() {
            Some("rows")
        } else if self.kind_of_start() != Start::Cells {
            Some("start")
        } else if self.generations == 0 {
            Some("generations")
        } else if self.show_every > 1 {
            Some("show_every")
        } else if !self.asks.is_empty() {
            Some("asks")
        } else {
            None
        }
    }

    pub fn kind_of_start(&self) -> Start {
        match self.start {
            Some(start) => start,
            None if self.file.is_some() => Start::File,
            None if self.density.is_some() || self.asks.iter().any(|name| name == "density") => Start::Density,
            None => Start::Cells,
        }
    }

    /// Whether the program is given the value of this name, at a prompt or in the file's header.
    fn is_given(&self, name: &str) -> bool {
        let in_header = self.file.iter().flat_map(|file| &file.header);
        self.asks.iter().chain(in_header).any(|given| given == name)
    }

    /// The same game with a row less, if its grid is square and both sides are given. A square hides a swap of them.
    pub fn on_oblong_grid(&self) -> Option<Self> {
        let rows = self.rows.checked_sub(1)?;
        let has_room = self.kind_of_start() != Start::Cells || self.cells < rows * self.cols;
        if self.rows != self.cols || !self.is_given("rows") || !self.is_given("cols") || !has_room {
            return None;
        }
        Some(Self { rows, measured: Measured::default(), ..self.clone() })
    }

    /// How many frames follow the start; 0 if no end is set.
    pub fn later_frames(&self) -> usize {
        self.generations / self.show_every
    }

    /// The right way to make the next generation.
    pub fn stepper(&self) -> Stepper {
        Stepper::new(self.rule.0, if self.edge == GridEdge::Wrap { Beyond::Wraps } else { Beyond::Dead })
    }

    /// The frame after `board`.
    pub fn next_frame(&self, board: &Board) -> Board {
        self.next_frame_by(&self.stepper(), board)
    }

    /// The frame after `board`, as `stepper` makes it.
    pub fn next_frame_by(&self, stepper: &Stepper, board: &Board) -> Board {
        let mut next = stepper.next(board);
        for _ in 1..self.show_every {
            next = stepper.next(&next);
        }
        next
    }
}
