//! The course's time zone, in which deadlines are read and days are counted.

use chrono::{DateTime, Local, NaiveDateTime, Utc};
use chrono_tz::Tz;

#[derive(Clone, Copy, PartialEq)]
pub enum TimeZone {
    /// The zone of this machine.
    Local,
    Named(Tz),
}

impl TimeZone {
    /// What the course's clocks show at `time`.
    pub fn clock_at(self, time: DateTime<Utc>) -> NaiveDateTime {
        match self {
            Self::Local => time.with_timezone(&Local).naive_local(),
            Self::Named(zone) => time.with_timezone(&zone).naive_local(),
        }
    }

    /// The first and the last time at which the clocks show `clock`. They differ in the hour that comes twice when the
    /// clocks go back, and there are none in the hour that is skipped.
    pub fn times_of(self, clock: NaiveDateTime) -> Option<(DateTime<Utc>, DateTime<Utc>)> {
        let times = match self {
            Self::Local => clock.and_local_timezone(Local).map(|time| time.to_utc()),
            Self::Named(zone) => clock.and_local_timezone(zone).map(|time| time.to_utc()),
        };
        let (one, other) = (times.earliest()?, times.latest()?);
        Some((one.min(other), one.max(other)))
    }

    /// The minutes from `start` to `end` by the course's clocks. A calendar day then always has the same number,
    /// even when the clocks change in it. It is 0 unless `end` is at least a minute after `start`.
    pub fn clock_minutes(self, start: DateTime<Utc>, end: DateTime<Utc>) -> i64 {
        if (end - start).num_minutes() <= 0 {
            return 0;
        }
        (self.clock_at(end) - self.clock_at(start)).num_minutes().max(1)
    }
}
