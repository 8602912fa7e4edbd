//! The known mistakes in the ant's walk.

use super::grid::Direction;
use crate::dice::Dice;
use crate::grade::games::boards::Square;
use crate::grade::games::inputs::only_seed;
use crate::grade::games::mistake::{Hint, Mistake, Prediction};
use crate::puzzle::ant::{DIRECTIONS, draw, on_ring};

/// The direction for each of the four draws.
type Order = [Direction; 4];

const RIGHT_ORDER: Order = [0, 1, 2, 3];

/// A way to walk, right or wrong.
#[derive(Clone, Copy)]
struct Walker {
    size: usize,
    /// The count that the centre starts with.
    first_visit: u32,
    named: Order,
    taken: Order,
    /// Whether the first row and column count as off the grid.
    falls_at_first_line: bool,
    /// Whether the last row and column do.
    falls_at_last_line: bool,
}

struct PrintedWalk {
    frames: Vec<String>,
    closing: String,
}

fn with_single_spaces(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Walker {
    /// Squares are counted from the ring around the grid.
    fn has_fallen(self, (row, col): Square) -> bool {
        on_ring(self.size, (row, col))
            || self.falls_at_first_line && row.min(col) == 1
            || self.falls_at_last_line && row.max(col) == self.size
    }

    fn walk(self, seed: u64) -> PrintedWalk {
        let mut dice = Dice::new(seed);
        let side = self.size + 2;
        let mut row = self.size / 2 + 1;
        let mut col = row;
        let mut visits = vec![0; side * side];
        visits[row * side + col] = self.first_visit;
        let mut frames = vec![format!("Move 0: start\n{}\n", draw(self.size, &visits))];
        loop {
            let drawn = dice.index(4);
            let (name, _) = DIRECTIONS[self.named[drawn]];
            let (_, (down, right)) = DIRECTIONS[self.taken[drawn]];
            row = row.wrapping_add_signed(down);
            col = col.wrapping_add_signed(right);
            visits[row * side + col] += 1;
            frames.push(format!("Move {}: {name}\n{}\n", frames.len(), draw(self.size, &visits)));
            if self.has_fallen((row, col)) {
                let closing = format!("Moves: {}\nFell off: {name}\n", frames.len() - 1);
                return PrintedWalk { frames, closing };
            }
        }
    }

    fn printing(self, id: &'static str) -> Mistake<'static> {
        Mistake::printing(id, move |input| {
            let walk = self.walk(only_seed(input).ok()?);
            Some(walk.frames.concat() + &walk.closing)
        })
    }

    /// Where a program that falls early draws its `X` varies, so its last frame may be anything.
    fn falling_early(self) -> Mistake<'static> {
        Mistake::new("falls-early", move |input| {
            let mut walk = self.walk(only_seed(input).ok()?);
            walk.frames.pop();
            let start = with_single_spaces(&walk.frames.concat());
            let end = with_single_spaces(&walk.closing);
            Some(Prediction::Fits(Box::new(move |output| {
                let output = with_single_spaces(output);
                output.starts_with(&start) && output.ends_with(&end)
            })))
        })
    }
}

/// Every other order of the four directions.
fn wrong_orders() -> Vec<Order> {
    let mut orders = Vec::new();
    for number in 0..256 {
        // Each pair of bits of the number is a direction.
        let order = RIGHT_ORDER.map(|place| number >> (2 * place) & 3);
        if order != RIGHT_ORDER && RIGHT_ORDER.iter().all(|direction| order.contains(direction)) {
            orders.push(order);
        }
    }
    orders
}

pub fn all(size: usize) -> Vec<Mistake<'static>> {
    let right = Walker {
        size,
        first_visit: 1,
        named: RIGHT_ORDER,
        taken: RIGHT_ORDER,
        falls_at_first_line: false,
        falls_at_last_line: false,
    };
    let mut mistakes = vec![Walker { first_visit: 0, ..right }.printing("start-not-counted")];
    for order in wrong_orders() {
        for (named, taken) in [(order, order), (RIGHT_ORDER, order), (order, RIGHT_ORDER)] {
            mistakes.push(Walker { named, taken, ..right }.printing("directions-swapped"));
        }
    }
    for (falls_at_first_line, falls_at_last_line) in [(true, true), (true, false), (false, true)] {
        mistakes.push(Walker { falls_at_first_line, falls_at_last_line, ..right }.falling_early());
    }
    mistakes
}

pub const HINTS: &[Hint] = &[
    ("start-not-counted", "the centre is one visit short. Starting there counts as a visit."),
    ("falls-early", "the walk ends when the ant reaches the outermost squares. Those are still on the grid."),
    ("directions-swapped", "the ant goes another way than the draw or the name says. North is up, and West is left."),
];
