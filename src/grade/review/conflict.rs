//! The error that tells a page to look again before it changes anything.

/// What was to be changed is no longer as the teacher saw it.
#[derive(Debug)]
pub struct Conflict(String);

impl Conflict {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl std::fmt::Display for Conflict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Conflict {}
