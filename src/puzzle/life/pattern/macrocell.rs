//! Macrocell: a quadtree, one square a line, children first. It is read straight into HashLife's store, so a
//! deep file is never expanded.

use super::{CheckRule, Pattern};
use crate::puzzle::life::hashlife::{Full, Id, LEAF_LEVEL, Leaf, Store, Tree};
use crate::puzzle::life::{Plane, out_of_memory};
use crate::text::{Error, Lines, Result, excerpt};

/// The largest square has a side of 2^62, so that no cell is more than 2^61 from the origin.
const MAX_LEVEL: u64 = 62;

#[derive(Clone, Copy)]
enum Square {
    /// 8 x 8 cells, a row to each byte: a quarter of one of our leaves.
    Small([u8; 8]),
    Stored(u8, Id),
}

fn small(line: u64, text: &str) -> Result<Square> {
    let (mut rows, mut row, mut col) = ([0; 8], 0, 0);
    for (column, symbol) in (1..).zip(text.chars()) {
        match symbol {
            '$' => (row, col) = (row + 1, 0),
            '.' | '*' if row < 8 && col < 8 => {
                rows[row] |= u8::from(symbol == '*') << col;
                col += 1;
            }
            _ => {
                return Err(Error::at(
                    line,
                    column,
                    "a macrocell leaf is 8 rows of up to 8 '.' or '*', each ended by '$'",
                ));
            }
        }
    }
    Ok(Square::Small(rows))
}

/// Joins the four earlier squares that a line names.
fn join(line: u64, text: &str, squares: &[Square], store: &mut Store) -> Result<Square> {
    let numbers: Option<Vec<u64>> = text.split_whitespace().take(6).map(|part| part.parse().ok()).collect();
    let Some(&[level, nw, ne, sw, se]) = numbers.as_deref() else {
        return Err(Error::on(line, format!("\"{}\" is not a macrocell node of five numbers", excerpt(text))));
    };
    if !(u64::from(LEAF_LEVEL)..=MAX_LEVEL).contains(&level) {
        let cause = if level < 4 { "belongs to a rule of many states" } else { "is over the limit of 62" };
        return Err(Error::on(line, format!("a macrocell node of level {level} {cause}")));
    }
    let (level, mut leaf, mut quarters) = (level as u8, Leaf::default(), [0; 4]);
    for (index, number) in [nw, ne, sw, se].into_iter().enumerate().filter(|&(_, number)| number != 0) {
        match usize::try_from(number - 1).ok().and_then(|at| squares.get(at)) {
            Some(Square::Small(rows)) if level == LEAF_LEVEL => {
                (0..8).for_each(|row| leaf[index / 2 * 8 + row] |= u16::from(rows[row]) << (index % 2 * 8));
            }
            Some(&Square::Stored(own, id)) if own + 1 == level => quarters[index] = id,
            _ => return Err(Error::on(line, format!("node {number} is not an earlier node of level {}", level - 1))),
        }
    }
    let id = if level == LEAF_LEVEL { store.leaf(&leaf) } else { store.node(quarters) };
    id.map(|id| Square::Stored(level, id)).map_err(|Full| out_of_memory())
}

/// A node whose centre is the square given, which is too small to be a root itself.
fn surround(store: &mut Store, side: usize, rows: Leaf) -> std::result::Result<Id, Full> {
    let (margin, mut leaves) = (16 - side / 2, [Leaf::default(); 4]);
    for (row, bits) in (margin..).zip(&rows[..side]) {
        let wide = u32::from(*bits) << margin;
        (leaves[row / 16 * 2][row % 16], leaves[row / 16 * 2 + 1][row % 16]) = (wide as u16, (wide >> 16) as u16);
    }
    let quarters = [store.leaf(&leaves[0])?, store.leaf(&leaves[1])?, store.leaf(&leaves[2])?, store.leaf(&leaves[3])?];
    store.node(quarters)
}

fn into_tree(mut store: Store, root: Square) -> std::result::Result<Tree, Full> {
    let (level, root) = match root {
        Square::Small(rows) => {
            (5, surround(&mut store, 8, std::array::from_fn(|row| rows.get(row).copied().unwrap_or(0).into()))?)
        }
        Square::Stored(LEAF_LEVEL, id) => {
            let rows = *store.cells(id);
            (5, surround(&mut store, 16, rows)?)
        }
        Square::Stored(level, id) => (level, id),
    };
    Tree::new(store, root, level)
}

pub fn read(lines: &mut Lines<'_>, check: CheckRule<'_>, max_memory: u64) -> Result<Pattern> {
    let (mut store, mut squares, mut rule) = (Store::new(max_memory), Vec::new(), None);
    while let Some(line) = lines.next_line()? {
        let text = line.text();
        match text.trim() {
            text if text.starts_with("#R") => rule = Some(check(line.number, &text[2..])?),
            text if text.is_empty() || text.starts_with(['#', '[']) => {}
            text if text.starts_with(['.', '*', '$']) => squares.push(small(line.number, text)?),
            text => squares.push(join(line.number, text, &squares, &mut store)?),
        }
        if size_of_val(&squares[..]) as u64 + store.bytes() > max_memory {
            return Err(out_of_memory());
        }
    }
    let root = squares.pop().unwrap_or(Square::Small([0; 8]));
    let tree = into_tree(store, root).map_err(|Full| out_of_memory())?;
    Ok(Pattern { plane: Plane::from_tree(tree, 1, max_memory), rule, frame: None, positioned: true })
}
