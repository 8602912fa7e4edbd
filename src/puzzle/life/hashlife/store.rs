//! Keeps each distinct square of cells once, so that equal squares have equal ids.

use super::pages::{HUGE, prefer_huge};
use crate::puzzle::life::aligned::{Aligned, LINE};

/// A square: 0 is empty space of any size, an id with [`LEAF`] set is a leaf, and any other is a node.
pub type Id = u32;
/// 16 x 16 cells, a row to each number.
pub type Leaf = [u16; 16];

const LEAF: Id = 1 << 31;
/// The step of a node whose future is not known.
const UNKNOWN: u8 = u8::MAX;

/// A store that holds this many squares will soon hold far more, and one with this much memory can spare huge pages.
const BUSY: usize = 1 << 12;
const ROOMY: u64 = 256 << 20;

/// The store has reached its memory limit.
#[derive(Clone, Copy, Debug)]
pub struct Full;

/// Four squares in reading order, and the centre of the whole after 2^`step` generations.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub quarters: [Id; 4],
    pub future: Id,
    pub step: u8,
}

/// An open-addressed set of indexes. A slot holds a hash beside its index, so a miss reads nothing else.
#[derive(Clone, Debug)]
struct Table {
    slots: Aligned,
    used: usize,
}

impl Table {
    fn with_room(count: usize) -> Self {
        let length = (count * 3 / 2).next_power_of_two().max(256);
        let slots = Aligned::new(length, if 8 * length >= HUGE { HUGE } else { LINE });
        prefer_huge(slots.as_ptr(), 8 * length);
        Self { slots, used: 0 }
    }

    /// The index for which `is` holds, or else the free slot where it belongs.
    #[inline(always)]
    fn find(&self, hash: u32, is: impl Fn(usize) -> bool) -> Result<Id, usize> {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        loop {
            match self.slots[at] {
                0 => return Err(at),
                slot if (slot >> 32) as u32 == hash && is(slot as u32 as usize) => return Ok(slot as Id),
                _ => at = (at + 1) & mask,
            }
        }
    }

    #[inline(always)]
    fn put(&mut self, at: usize, hash: u32, index: usize) {
        self.slots[at] = u64::from(hash) << 32 | index as u64;
        self.used += 1;
    }

    fn add(&mut self, hash: u32, index: usize) {
        if let Err(at) = self.find(hash, |_| false) {
            self.put(at, hash, index);
        }
    }

    fn is_crowded(&self) -> bool {
        self.used * 4 >= self.slots.len() * 3
    }

    /// Doubles it. Given `room`, a table that has proved to be needed grows to a huge page at once.
    fn grow(&mut self, room: bool) {
        let least = if room && self.used >= BUSY { HUGE / 16 } else { 0 };
        let old = std::mem::replace(self, Self::with_room(self.slots.len().max(least)));
        for slot in old.slots.iter().copied().filter(|&slot| slot != 0) {
            self.add((slot >> 32) as u32, slot as u32 as usize);
        }
    }
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9E37_79B9_7F4A_7C15) * u128::from(b ^ 0xD6E8_FEB8_6659_FD93);
    (product >> 64) as u64 ^ product as u64
}

#[inline(always)]
fn hash_node([a, b, c, d]: [Id; 4]) -> u32 {
    let hash = mix(u64::from(a) << 32 | u64::from(b), u64::from(c) << 32 | u64::from(d));
    (hash >> 32 ^ hash) as u32
}

#[inline(always)]
fn hash_leaf(leaf: &Leaf) -> u32 {
    let word = |at: usize| leaf[at..at + 4].iter().rev().fold(0, |word, &row| word << 16 | u64::from(row));
    (mix(mix(word(0), word(4)), mix(word(8), word(12)).rotate_left(23)) >> 16) as u32
}

#[inline(always)]
fn push<T>(squares: &mut Vec<T>, square: T, max_memory: u64) {
    if squares.len() == squares.capacity() && squares.len() >= BUSY && max_memory >= ROOMY {
        // With the allocator's own header this is a whole number of huge pages, which Linux then aligns.
        let bytes = (2 * size_of_val(&squares[..])).next_multiple_of(16 * HUGE) - LINE;
        squares.reserve_exact(bytes / size_of::<T>() - squares.len());
        prefer_huge(squares.as_ptr(), bytes);
    }
    squares.push(square);
}

#[derive(Clone, Debug)]
pub struct Store {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    node_table: Table,
    leaf_table: Table,
    pub max_memory: u64,
    /// How many nodes have ever been made: a measure of the work done.
    pub made: u64,
}

impl Store {
    pub fn new(max_memory: u64) -> Self {
        let (node_table, leaf_table) = (Table::with_room(0), Table::with_room(0));
        let nodes = vec![Node { quarters: [0; 4], future: 0, step: UNKNOWN }];
        Self { nodes, leaves: vec![[0; 16]], node_table, leaf_table, max_memory, made: 0 }
    }

    /// How many squares are kept.
    pub fn len(&self) -> usize {
        self.nodes.len() + self.leaves.len()
    }

    pub fn bytes(&self) -> u64 {
        let slots = self.node_table.slots.len() + self.leaf_table.slots.len();
        (size_of_val(&self.nodes[..]) + size_of_val(&self.leaves[..]) + 8 * slots) as u64
    }

    #[inline(always)]
    pub fn quarters(&self, id: Id) -> [Id; 4] {
        self.nodes[id as usize].quarters
    }

    #[inline(always)]
    pub fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    #[inline(always)]
    pub fn cells(&self, id: Id) -> &Leaf {
        &self.leaves[(id & !LEAF) as usize]
    }

    #[inline(always)]
    pub fn node(&mut self, quarters: [Id; 4]) -> Result<Id, Full> {
        if quarters == [0; 4] {
            return Ok(0);
        }
        let hash = hash_node(quarters);
        self.node_table.find(hash, |index| self.nodes[index].quarters == quarters).or_else(|at| {
            let index = self.nodes.len();
            self.node_table.put(at, hash, index);
            push(&mut self.nodes, Node { quarters, future: 0, step: UNKNOWN }, self.max_memory);
            self.made += 1;
            self.make_room().map(|()| index as Id)
        })
    }

    /// Several nodes at once. Touching all their slots, and then all their likely nodes, before any is compared
    /// lets the cache misses overlap.
    #[inline(always)]
    pub fn nodes<const N: usize>(&mut self, wanted: [[Id; 4]; N]) -> Result<[Id; N], Full> {
        let (slots, mask) = (&self.node_table.slots, self.node_table.slots.len() - 1);
        let mut touched = 0;
        for quarters in wanted {
            let hash = hash_node(quarters);
            let [first, second] = [0, 1].map(|probe| slots[(hash as usize + probe) & mask]);
            let index = |slot: u64| slot as u32 * u32::from((slot >> 32) as u32 == hash);
            touched ^= self.nodes[index(first).max(index(second)) as usize].future;
        }
        std::hint::black_box(touched);
        let mut ids = [0; N];
        for (id, quarters) in ids.iter_mut().zip(wanted) {
            *id = self.node(quarters)?;
        }
        Ok(ids)
    }

    #[inline(always)]
    pub fn leaf(&mut self, cells: &Leaf) -> Result<Id, Full> {
        if *cells == [0; 16] {
            return Ok(0);
        }
        let hash = hash_leaf(cells);
        let found = self.leaf_table.find(hash, |index| self.leaves[index] == *cells).or_else(|at| {
            let index = self.leaves.len();
            self.leaf_table.put(at, hash, index);
            push(&mut self.leaves, *cells, self.max_memory);
            self.make_room().map(|()| index as Id)
        });
        found.map(|index| index | LEAF)
    }

    #[inline(always)]
    fn make_room(&mut self) -> Result<(), Full> {
        let bytes = self.bytes();
        for table in [&mut self.node_table, &mut self.leaf_table] {
            if table.is_crowded() {
                // While it grows, a table exists beside its double.
                if bytes + 16 * table.slots.len() as u64 > self.max_memory || table.used >= 1 << 30 {
                    return Err(Full);
                }
                table.grow(self.max_memory >= ROOMY);
            }
        }
        if bytes > self.max_memory { Err(Full) } else { Ok(()) }
    }

    /// Drops all that `root` does not reach, in place, and gives the root's new id.
    pub fn collect(&mut self, root: Id) -> Id {
        (self.node_table, self.leaf_table) = (Table::with_room(0), Table::with_room(0));
        // For nodes and for leaves: at first whether each is reached, and then its new id.
        let mut renamed = [vec![0; self.nodes.len()], vec![0; self.leaves.len()]];
        let place = |id: Id| (usize::from(id & LEAF != 0), (id & !LEAF) as usize);
        renamed[0][root as usize] = 1;
        // A node is always made after its quarters.
        for index in (1..self.nodes.len()).rev() {
            if renamed[0][index] != 0 {
                self.nodes[index].quarters.map(place).into_iter().for_each(|(kind, at)| renamed[kind][at] = 1);
            }
        }
        for (names, tag) in renamed.iter_mut().zip([0, LEAF]) {
            names[0] = 0;
            names.iter_mut().filter(|name| **name != 0).zip(1..).for_each(|(name, id)| *name = id | tag);
        }
        let rename = |id: Id| renamed[place(id).0][place(id).1];
        let keep = |kind: usize| {
            let mut names = renamed[kind].iter().enumerate();
            move || names.next().is_some_and(|(index, &name)| index == 0 || name != 0)
        };
        let (mut keep_node, mut keep_leaf) = (keep(0), keep(1));
        self.leaves.retain(|_| keep_leaf());
        self.nodes.retain_mut(|node| {
            let step = if node.future != 0 && rename(node.future) == 0 { UNKNOWN } else { node.step };
            *node = Node { quarters: node.quarters.map(rename), future: rename(node.future), step };
            keep_node()
        });
        let root = rename(root);
        drop(renamed);
        self.nodes.shrink_to_fit();
        self.leaves.shrink_to_fit();
        (self.node_table, self.leaf_table) = (Table::with_room(self.nodes.len()), Table::with_room(self.leaves.len()));
        (1..self.nodes.len()).for_each(|index| self.node_table.add(hash_node(self.nodes[index].quarters), index));
        (1..self.leaves.len()).for_each(|index| self.leaf_table.add(hash_leaf(&self.leaves[index]), index));
        root
    }
}
