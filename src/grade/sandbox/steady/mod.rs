//! Makes a run repeatable: one number decides the program's clock and entropy, and its pauses are skipped.
//! The C files beside this one are the library that does it from inside the program.

use std::io;
use std::path::Path;

use super::command::Command;
use super::switches::{has_linux_facilities, is_switched_off};

/// Empty where it cannot be built.
const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/steady.so"));
const NAME: &str = "steady.so";
/// Set for a steadied run.
pub(super) const VARIABLE: &str = "ANSWERKEY_RANDOMNESS";
/// Set for a host, whose every order starts the steadying afresh.
pub(super) const HOSTED: &str = "ANSWERKEY_HOSTED";
/// Addresses are not randomised in such a run, yet some programs seed from one. So the stack starts at one of this
/// many places.
const STACK_PLACES: u64 = 4096;

/// Puts the library in `folder`.
pub(super) fn install(folder: &Path) -> io::Result<()> {
    std::fs::write(folder.join(NAME), LIBRARY)
}

pub(super) fn is_available() -> bool {
    !LIBRARY.is_empty() && has_linux_facilities() && !is_switched_off("steady")
}

/// Steadies `command` with the library in `folder`. Outside Linux, a program's input hook does what it can.
pub(super) fn apply(command: &mut Command, folder: &Path, randomness: u64) {
    if is_available() {
        command.env.push(("LD_PRELOAD", folder.join(NAME).into()));
        command.env.push((VARIABLE, padded(randomness).into()));
    } else if !has_linux_facilities() {
        command.env.push((VARIABLE, randomness.to_string().into()));
    }
}

/// `randomness` after as many zeros as move the stack to its place. `format!` cannot pad so far.
fn padded(randomness: u64) -> String {
    let zeros = "0".repeat(16 * (randomness % STACK_PLACES) as usize);
    format!("{zeros}{randomness:020}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_last_place_of_the_stack_can_be_written() {
        let text = super::padded(4095);
        assert_eq!((text.len(), text.parse()), (65540, Ok(4095)));
    }
}
