//! Keeps a program's stderr small, however much it writes there.

/// How much of the start of stderr is kept, and how much of its end.
const STDERR_KEPT: usize = 4096;

/// Adds to stderr, dropping its middle when it grows long.
pub fn keep_ends(kept: &mut Vec<u8>, more: &[u8]) {
    const GAP: &[u8] = b"\n[... cut ...]\n";
    kept.extend_from_slice(more);
    if kept.len() > 2 * STDERR_KEPT + GAP.len() {
        kept.splice(STDERR_KEPT..kept.len() - STDERR_KEPT, GAP.iter().copied());
    }
}
