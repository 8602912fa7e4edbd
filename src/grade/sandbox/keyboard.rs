//! Who types for a program that runs on a terminal.

use crate::grade::model::run::Move;

/// The person at a terminal.
pub trait Keyboard {
    /// The reply to a program that waits, having printed this since the last one.
    fn reply(&mut self, printed: &[u8]) -> Move;

    /// Whether a person watches the screen. Errors then appear among the output, and [`watch`](Self::watch) is called.
    fn is_watching(&self) -> bool {
        false
    }

    /// Shows what a busy program has printed since the last call or reply. Returns whether it may go on.
    fn watch(&mut self, _printed: &[u8]) -> bool {
        true
    }

    /// Whether [`restart`](Self::restart) works.
    fn can_restart(&self) -> bool {
        false
    }

    /// Forgets the conversation so far, because the run starts again.
    fn restart(&mut self) {}
}

/// A keyboard that can start over, by being made anew. Only such a keyboard's runs can take place in a host.
pub struct Restartable<K, F> {
    keyboard: K,
    make: F,
}

impl<K: Keyboard, F: FnMut() -> K> Restartable<K, F> {
    pub fn new(mut make: F) -> Self {
        Self { keyboard: make(), make }
    }

    /// The keyboard that saw the run through.
    pub fn into_inner(self) -> K {
        self.keyboard
    }
}

impl<K: Keyboard, F: FnMut() -> K> Keyboard for Restartable<K, F> {
    fn reply(&mut self, printed: &[u8]) -> Move {
        self.keyboard.reply(printed)
    }

    fn can_restart(&self) -> bool {
        true
    }

    fn restart(&mut self) {
        self.keyboard = (self.make)();
    }
}
