//! The infinite plane, which moves between its two engines by what each has been costing.
//!
//! Short runs use tiles. A long run tries HashLife with ever longer leaps. If that proves dearer than tiles
//! would have been, the pattern is chaotic for now: tiles take a turn, twice as long as their last, and
//! HashLife is tried again. Costs are counted in work done, not in time.

use super::hashlife::{Full, Tree};
use super::tiles::{TILE_BYTES, Tiles};
use super::{Rect, Rule, Word, out_of_memory};
use crate::simd::Level;
use crate::text::Result;

/// Up to this many generations, tiles are not worth leaving.
const SHORT_RUN: u64 = 2048;
/// Making a HashLife node costs about as much as computing this many tiles.
const NODE_COST: u64 = 2;
/// What HashLife may spend, in tiles, on filling its empty memory.
const WARM_UP: u64 = 1 << 17;
/// How many nodes HashLife makes between two reports of progress.
const NODES_A_REPORT: u64 = 1 << 19;

/// Which engine a [`Plane`] uses. All give the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Whichever is cheaper.
    Either,
    /// Sparse bit tiles.
    Tiles,
    /// HashLife.
    HashLife,
}

#[derive(Clone, Debug)]
enum Engine {
    Tiles(Tiles),
    Tree(Tree),
}

/// A pattern on the infinite plane.
#[derive(Clone, Debug)]
pub struct Plane {
    engine: Engine,
    pub(super) rule: Rule,
    /// Added to the engine's rows. A macrocell file's tree is centred one row below the origin.
    shift: i64,
    method: Method,
    level: Level,
    max_memory: u64,
}

impl Plane {
    /// The plane on which the cells of `words` are alive.
    pub fn new(words: impl IntoIterator<Item = Word>, rule: Rule, max_memory: u64) -> Result<Self> {
        let mut tiles = Tiles::new(max_memory);
        words.into_iter().try_for_each(|word| tiles.insert(word))?;
        Ok(Self { rule, ..Self::from_tiles(tiles, max_memory) })
    }

    pub(super) fn from_tiles(tiles: Tiles, max_memory: u64) -> Self {
        let engine = Engine::Tiles(tiles);
        Self { engine, rule: Rule::CONWAY, shift: 0, method: Method::Either, level: Level::best(), max_memory }
    }

    pub(super) fn from_tree(tree: Tree, shift: i64, max_memory: u64) -> Self {
        Self { engine: Engine::Tree(tree), shift, ..Self::from_tiles(Tiles::new(max_memory), max_memory) }
    }

    /// Fixes the instruction set and the engine. Neither changes any result.
    pub fn tune(&mut self, level: Level, method: Method) {
        (self.level, self.method) = (level, method);
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        match &self.engine {
            Engine::Tiles(tiles) => {
                tiles.blocks().map(|(_, cells)| u128::from(cells.iter().map(|row| row.count_ones()).sum::<u32>())).sum()
            }
            Engine::Tree(tree) => tree.census().population,
        }
    }

    /// The smallest rectangle around the live cells.
    pub fn bounds(&self) -> Option<Rect> {
        if let Engine::Tree(tree) = &self.engine {
            return tree.bounds().map(|rect| Rect {
                top: rect.top + self.shift,
                bottom: rect.bottom + self.shift,
                ..rect
            });
        }
        let mut bounds: Option<Rect> = None;
        self.for_each_word(&mut |word| bounds = word.bounds().into_iter().chain(bounds).reduce(Rect::union));
        bounds
    }

    /// Visits the live cells in no order. The caller must know that they are not countless.
    pub(super) fn for_each_word(&self, visit: &mut dyn FnMut(Word)) {
        let mut shifted = |word: Word| visit(Word { row: word.row + self.shift, ..word });
        match &self.engine {
            Engine::Tree(tree) => tree.for_each_word(&mut shifted),
            Engine::Tiles(tiles) => {
                for ((top, left), cells) in tiles.blocks() {
                    let words = (top * 64..).zip(cells).map(|(row, &bits)| Word { row, col: left * 64, bits });
                    words.filter(|word| word.bits != 0).for_each(&mut shifted);
                }
            }
        }
    }

    /// The live cells in reading order, unless listing them would pass the memory limit.
    pub fn words(&self) -> Result<Vec<Word>> {
        let (held, most) = match &self.engine {
            Engine::Tiles(tiles) => {
                let rows = tiles.blocks().flat_map(|(_, cells)| cells).filter(|&&row| row != 0).count();
                (tiles.len() as u64 * TILE_BYTES, rows as u128)
            }
            Engine::Tree(tree) => {
                let census = tree.census();
                (tree.store.bytes(), census.population.min(census.tiles.saturating_mul(256)))
            }
        };
        if most > u128::from(self.max_memory.saturating_sub(held)) / size_of::<Word>() as u128 {
            let error = out_of_memory();
            return Err(crate::text::Error::new(format!("{error}, or use --output population")));
        }
        let mut words = Vec::with_capacity(most as usize);
        self.for_each_word(&mut |word| words.push(word));
        words.sort_unstable();
        Ok(words)
    }

    /// Runs on by `generations`, telling `progress` now and then how many are done.
    pub fn advance(&mut self, generations: u64, progress: &mut dyn FnMut(u64)) -> Result<()> {
        let (mut left, mut turn, mut allowance) = (generations, SHORT_RUN / 2, WARM_UP);
        let mut report = |left: u64| progress(generations - left);
        while left > 0 {
            let wants_tree = self.method == Method::HashLife || self.method == Method::Either && left > SHORT_RUN;
            if (wants_tree || !self.use_tiles()) && self.use_tree() {
                self.run_tree(&mut left, allowance, &mut report)?;
            }
            if left > 0 && self.use_tiles() {
                allowance = WARM_UP + self.run_tiles(&mut left, turn, &mut report)? / 8;
                turn = turn.saturating_mul(2);
            }
        }
        if let Engine::Tree(tree) = &mut self.engine
            && tree.store.bytes() > self.max_memory / 2
        {
            tree.collect();
        }
        Ok(())
    }

    fn run_tiles(&mut self, left: &mut u64, turn: u64, report: &mut dyn FnMut(u64)) -> Result<u64> {
        let Engine::Tiles(tiles) = &mut self.engine else { return Ok(0) };
        let (until, mut work) = (left.saturating_sub(turn), 0);
        while *left > until {
            let stint = (*left - until).min((1 << 20) / (tiles.len() as u64 + 1024) + 1);
            work += tiles.advance(stint, self.rule, self.level)?;
            *left -= stint;
            report(*left);
        }
        Ok(work)
    }

    /// Leaps until the run is over, or HashLife has spent `allowance` more than tiles would have.
    fn run_tree(&mut self, left: &mut u64, allowance: u64, report: &mut dyn FnMut(u64)) -> Result<()> {
        let Engine::Tree(tree) = &mut self.engine else { return Ok(()) };
        let (mut step, mut ceiling, mut credit) = (5, u8::MAX, u128::from(allowance));
        let (started_at, mut just_collected) = (tree.store.made, false);
        while *left > 0 {
            step = step.min(left.ilog2() as u8).min(ceiling);
            let pause_at = tree.store.made + NODES_A_REPORT;
            match tree.leap(step, self.rule, self.level, pause_at) {
                Ok(()) => {
                    *left -= 1 << step;
                    just_collected = false;
                    // Counting tiles is work too, so it waits until the credit has run out.
                    let spent = u128::from((tree.store.made - started_at) * NODE_COST);
                    if self.method == Method::Either && spent > credit {
                        let tiles = tree.census().tiles;
                        credit = credit.saturating_add(tiles.saturating_mul(2 << step));
                        if spent > credit && fits_in_tiles(tree, tiles, self.max_memory) {
                            return Ok(());
                        }
                    }
                    step += 1;
                }
                Err(Full) if tree.store.made >= pause_at => {}
                Err(Full) if just_collected && step == 0 => return Err(out_of_memory()),
                Err(Full) => {
                    if std::mem::replace(&mut just_collected, true) {
                        ceiling = step - 1;
                    }
                    tree.collect();
                }
            }
            report(*left);
        }
        Ok(())
    }

    /// Moves to tiles if they fit, and says whether the plane is now in tiles.
    fn use_tiles(&mut self) -> bool {
        let Engine::Tree(tree) = &mut self.engine else { return true };
        if self.method == Method::HashLife || !fits_in_tiles(tree, tree.census().tiles, self.max_memory) {
            return false;
        }
        tree.collect();
        let (mut tiles, mut fits) = (Tiles::new(self.max_memory), true);
        tree.for_each_word(&mut |word| fits &= tiles.insert(word).is_ok());
        if fits {
            self.engine = Engine::Tiles(tiles);
        }
        fits
    }

    /// Moves to the tree if it fits beside the tiles, and says whether the plane is now a tree.
    fn use_tree(&mut self) -> bool {
        let Engine::Tiles(tiles) = &self.engine else { return true };
        let room = self.max_memory.saturating_sub(tiles.len() as u64 * TILE_BYTES);
        let Ok(mut tree) = Tree::from_tiles(tiles.blocks(), room) else { return false };
        tree.store.max_memory = self.max_memory;
        self.engine = Engine::Tree(tree);
        true
    }
}

/// Whether `tiles` tiles fit with room to grow, and are not vastly more than the tree that describes them.
fn fits_in_tiles(tree: &Tree, tiles: u128, max_memory: u64) -> bool {
    tiles <= u128::from(max_memory / TILE_BYTES / 4).min(4096 + 4 * tree.store.len() as u128)
}
