//! How a mark came about, where more went into it than the grader's score or one mark of the teacher's.

use serde::{Deserialize, Serialize};

use super::{Choice, Decision, Graded, Status};

/// How a diagnosis ends when it calls for a person, in this release and in those before it.
const CALL_FOR_A_TEACHER: &str = ", so a teacher must look at it.";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    /// What the grader alone found.
    pub grader: Standing,
    pub decisions: Vec<Counted>,
    /// What a person must still do before there is a mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub awaiting: Option<Awaited>,
    /// The same in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<Penalty>,
    /// Whether nothing was handed in, so that only the teacher's decisions put the student here.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_absent: bool,
}

/// A result before any decision.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    pub status: Status,
    pub score: Option<f64>,
    pub max_score: f64,
    /// Whether the diagnosis called for a teacher, and has been reworded since one came.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub was_reworded: bool,
}

/// A decision as it bears on today's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counted {
    #[serde(flatten)]
    pub decision: Decision,
    /// Whether the submission, or what the points are out of, has changed since.
    pub stale: bool,
    /// Its points on today's scale. There are none if their rule or item is gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counts: Option<Points>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Points {
    pub score: f64,
    pub max_score: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Awaited {
    Rubric,
    Lateness,
}

/// What lateness cost.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Penalty {
    /// The days that were begun after any extension, if that is known.
    pub days: Option<u32>,
    /// The mark without the penalty.
    pub before: f64,
    pub points: f64,
}

/// Something to which the grader gave points, and a teacher may give others.
#[derive(Clone, Copy)]
pub struct Part<'g> {
    pub id: &'g str,
    pub points: Points,
}

impl Graded {
    /// Its rules, or its cases if it has no rules.
    pub fn parts(&self) -> Vec<Part<'_>> {
        let part = |id, score, max_score| Part { id, points: Points { score, max_score } };
        match &self.about.rules[..] {
            [] => self.cases.iter().map(|case| part(case.name.as_str(), case.score, case.max_score)).collect(),
            rules => rules.iter().map(|rule| part(rule.rule.as_str(), rule.score, rule.max_score)).collect(),
        }
    }

    /// What the grader alone found.
    pub fn standing(&self) -> Standing {
        let (status, score) = match (&self.about.account, &self.about.teacher) {
            (Some(account), _) => return account.grader.clone(),
            (_, Some(own)) => (own.grader_status, own.grader_score),
            _ => (self.status, self.score),
        };
        Standing { status, score, max_score: self.max_score, was_reworded: false }
    }

    /// The decisions that went into it.
    pub fn decisions(&self) -> Vec<Counted> {
        match (&self.about.account, &self.about.teacher) {
            (Some(account), _) => account.decisions.clone(),
            (_, Some(own)) => {
                let choice = Choice::Total { points: own.score, note: own.note.clone() };
                let hash = if own.stale { String::new() } else { self.about.hash.clone() };
                let counts = Some(Points { score: own.score, max_score: self.max_score });
                let decision = Decision { choice, hash, out_of: Some(self.max_score) };
                vec![Counted { decision, stale: own.stale, counts }]
            }
            _ => Vec::new(),
        }
    }

    /// The points that the teacher gave in `slot`.
    pub fn given(&self, slot: &str) -> Option<f64> {
        let decisions = &self.about.account.as_ref()?.decisions;
        Some(decisions.iter().find(|own| own.decision.choice.slot() == slot)?.counts?.score)
    }

    /// Whether a decision was made on something that has changed since.
    pub fn is_stale(&self) -> bool {
        self.decisions().iter().any(|own| own.stale)
    }

    pub fn is_absent(&self) -> bool {
        self.about.account.as_ref().is_some_and(|account| account.is_absent)
    }

    pub fn awaiting(&self) -> Option<Awaited> {
        self.about.account.as_ref()?.awaiting
    }

    pub fn penalty(&self) -> Option<Penalty> {
        self.about.account.as_ref()?.late
    }

    pub fn has_full_marks(&self) -> bool {
        self.score.is_some_and(|score| score >= self.max_score)
    }

    /// Makes it the grader's own result again.
    pub fn forget_decisions(&mut self) {
        let Standing { status, score, max_score, was_reworded } = self.standing();
        (self.status, self.score, self.max_score, self.about.teacher) = (status, score, max_score, None);
        if self.about.account.take().is_some() && status == Status::Graded {
            self.about.reason = None;
        }
        if let Some(diagnosis) = self.diagnosis.as_mut().filter(|_| was_reworded) {
            diagnosis.message = format!("{}{CALL_FOR_A_TEACHER}", diagnosis.message.trim_end_matches('.'));
        }
    }

    /// Takes the call for a teacher out of its diagnosis, and says if there was one.
    pub fn drop_call_for_a_teacher(&mut self) -> bool {
        let Some(diagnosis) = &mut self.diagnosis else { return false };
        let rest = diagnosis.message.strip_suffix(CALL_FOR_A_TEACHER).map(|rest| format!("{rest}."));
        rest.map(|rest| diagnosis.message = rest).is_some()
    }
}
