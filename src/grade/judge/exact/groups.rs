//! Cases that stand or fall together, as in a scored Kattis package.

use crate::grade::judge::finding::Finding;
use crate::grade::model::results::Verdict;

/// A group of cases, by their positions.
#[derive(Clone, Debug)]
pub enum Group {
    AllOrNothing(Vec<usize>),
    /// The parts after the first that is rejected earn nothing.
    UntilRejected(Vec<Part>),
}

/// A case of a group, or a group inside it.
#[derive(Clone, Debug)]
pub struct Part {
    pub cases: Vec<usize>,
    pub rejection: Rejection,
}

/// When a part is rejected.
#[derive(Clone, Copy, Debug)]
pub enum Rejection {
    IfAnyFails,
    IfAllFail,
    Never,
}

impl Part {
    fn is_rejected(&self, findings: &[Finding]) -> bool {
        let mut failed = self.cases.iter().map(|&at| !findings[at].is_right());
        match self.rejection {
            Rejection::IfAnyFails => failed.any(|has_failed| has_failed),
            Rejection::IfAllFail => failed.all(|has_failed| has_failed),
            Rejection::Never => false,
        }
    }
}

impl Group {
    fn falling_cases(&self, findings: &[Finding]) -> Vec<usize> {
        match self {
            Self::AllOrNothing(cases) if cases.iter().all(|&at| findings[at].is_right()) => Vec::new(),
            Self::AllOrNothing(cases) => cases.clone(),
            Self::UntilRejected(parts) => {
                let later = parts.iter().skip_while(|part| !part.is_rejected(findings)).skip(1);
                later.flat_map(|part| part.cases.clone()).collect()
            }
        }
    }

    /// Takes away the points of right cases that fall with a wrong one.
    pub fn apply(&self, findings: &mut [Finding]) {
        for at in self.falling_cases(findings) {
            if findings[at].is_right() {
                let message = "it is right, but earns nothing since another case of its group fails";
                findings[at] = Finding { run: findings[at].run.take(), ..Finding::wrong(Verdict::Skipped, message) };
            }
        }
    }
}
