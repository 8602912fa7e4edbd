//! The switches that hold for every run of this process.

/// Whether `ANSWERKEY_WITHOUT` names this, to show how things go on a machine that lacks it.
pub fn is_switched_off(name: &str) -> bool {
    std::env::var("ANSWERKEY_WITHOUT").is_ok_and(|names| names.split(',').any(|listed| listed == name))
}

/// Whether runs may use what only Linux has. With `ANSWERKEY_WITHOUT=linux`, they are made as they are on macOS.
pub fn has_linux_facilities() -> bool {
    cfg!(target_os = "linux") && !is_switched_off("linux")
}
