//! Cases that stand or fall together, as in a scored Kattis package.

use crate::grade::judge::finding::Finding;
use crate::grade::model::results::Verdict;

/// A group of cases, by their positions.
#[derive(Clone, Debug)]
pub enum Group {
    AllOrNothing(Vec<usize>),
    /// The cases after the first failure earn nothing.
    UntilFailure(Vec<usize>),
}

impl Group {
    /// Takes away the points of right cases that fall with a wrong one.
    pub fn apply(&self, findings: &mut [Finding]) {
        let (Self::AllOrNothing(members) | Self::UntilFailure(members)) = self;
        let Some(first_failure) = members.iter().position(|&at| !findings[at].is_right()) else { return };
        let falling = match self {
            Self::AllOrNothing(_) => &members[..],
            Self::UntilFailure(_) => &members[first_failure..],
        };
        for &at in falling {
            if findings[at].is_right() {
                let message = "it is right, but earns nothing since another case of its group fails";
                findings[at] = Finding { run: findings[at].run.take(), ..Finding::wrong(Verdict::Skipped, message) };
            }
        }
    }
}
