//! Whether the user has pressed Ctrl-C.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

/// Once set, every run ends at once with [`std::io::ErrorKind::Interrupted`], and every long search gives up.
pub static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
