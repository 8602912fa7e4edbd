//! Words that start on a cache line. A vector that straddles two lines costs twice as much to store.

use std::ops::{Deref, DerefMut};

/// The bytes of a cache line.
pub const LINE: usize = 64;

#[derive(Clone, Debug)]
pub struct Aligned {
    words: Vec<u64>,
    start: usize,
}

impl Aligned {
    /// `length` zeros, which start at a multiple of `bytes`.
    pub fn new(length: usize, bytes: usize) -> Self {
        let mut words = vec![0; length + bytes / 8];
        let start = words.as_ptr().align_offset(bytes) % (bytes / 8);
        words.truncate(start + length);
        Self { words, start }
    }
}

impl Deref for Aligned {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.words[self.start..]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.words[self.start..]
    }
}
