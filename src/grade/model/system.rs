//! What differs between Linux, macOS and Windows in the grader's messages.

/// The one of the three that fits the system that this is built for.
pub const fn for_this_system<T: Copy>(linux: T, macos: T, windows: T) -> T {
    if cfg!(windows) {
        windows
    } else if cfg!(target_os = "macos") {
        macos
    } else {
        linux
    }
}
