//! Fills in what results from earlier releases did not store.

use super::graded::{Graded, LACKS_A_LIBRARY};

/// Release 0.1.0 stored only a reason's words, so they are all that tells whether it must be hidden.
pub(super) fn add_hidden_reason(graded: &mut Graded) {
    if graded.about.hidden_reason.is_some() || graded.is_lab() {
        return;
    }
    let Some(reason) = &graded.about.reason else { return };
    let quoted = graded
        .failures()
        .find(|case| case.generated && reason.starts_with(&format!("{}: {}", case.name, case.message)));
    graded.about.hidden_reason = match quoted {
        Some(case) => Some(format!("{}: {}", case.name, case.verdict)),
        None => reason.starts_with("it needs the library").then(|| LACKS_A_LIBRARY.to_owned()),
    };
}
