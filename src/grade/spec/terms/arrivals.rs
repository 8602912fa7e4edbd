//! Tells who is late. A file's date is weak evidence, since copying or downloading can set it, so where it is in
//! doubt nobody loses a point until a person has said.

use std::collections::BTreeMap;

use chrono::{DateTime, Local, Utc};

use crate::grade::intake::Submission;
use crate::grade::model::results::{Arrival, Lateness};
use crate::grade::model::visible;

/// When the work was due, and who was given longer.
#[derive(Default)]
pub struct Calendar {
    pub(super) due: Option<DateTime<Utc>>,
    /// Minutes, by a student's name or id.
    pub(super) extensions: BTreeMap<String, i64>,
}

fn is_called(submission: &Submission, name: &str) -> bool {
    submission.name.to_lowercase() == name.to_lowercase() || submission.id.as_deref() == Some(name)
}

impl Calendar {
    fn lateness(&self, submission: &Submission) -> Lateness {
        let Some(due) = self.due.filter(|_| !submission.is_from_canvas) else {
            return if submission.is_late { Lateness::Flagged } else { Lateness::OnTime };
        };
        match submission.newest_date() {
            None => Lateness::Unknown { cause: "its files have no date".to_owned() },
            Some(date) if (date - due).num_minutes() <= 0 => Lateness::OnTime,
            Some(date) => Lateness::Dated {
                date: date.with_timezone(&Local).format("%Y-%m-%d %H:%M").to_string(),
                minutes: (date - due).num_minutes(),
            },
        }
    }

    /// When each of `class` came, by the name that results give it.
    pub fn arrivals(&self, class: &[Submission]) -> BTreeMap<String, Arrival> {
        let mut all: Vec<Lateness> = class.iter().map(|submission| self.lateness(submission)).collect();
        let dated = all.iter().filter(|own| matches!(own, Lateness::Dated { .. })).count();
        for lateness in all.iter_mut().filter(|_| 2 * dated > class.len()) {
            if let Lateness::Dated { date, .. } = lateness {
                let cause = format!("its newest file is dated {date}, which may be when it was copied or downloaded");
                *lateness = Lateness::Unknown { cause };
            }
        }
        let arrival = |(submission, lateness): (&Submission, Lateness)| {
            let own = self.extensions.iter().filter(|(name, _)| is_called(submission, name));
            let extension_minutes = own.map(|(_, minutes)| *minutes).max().unwrap_or(0);
            (visible::line(&submission.name, 300), Arrival { lateness, extension_minutes })
        };
        class.iter().zip(all).map(arrival).collect()
    }

    /// What in `[late]` can have no effect on `class`.
    pub fn warnings(&self, class: &[Submission]) -> Vec<String> {
        let unused = self.extensions.keys().filter(|name| !class.iter().any(|own| is_called(own, name)));
        let is_blind = self.due.is_none() && !class.iter().any(|own| own.is_from_canvas);
        let blind = is_blind.then_some("[late] has no due, and only Canvas flags late work, so nobody is found late");
        unused
            .map(|name| format!("[late] has an extension for {name:?}, and no submission here has that name or id"))
            .chain(blind.map(str::to_owned))
            .collect()
    }
}
