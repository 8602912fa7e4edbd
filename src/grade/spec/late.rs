//! Reads `[late]` in `assignment.toml`. What follows from it is in `marks::lateness`.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, Utc};
use toml::{Spanned, Value};

use super::config::{Config, LateKeys};
use super::time_zone::TimeZone;
use crate::grade::model::results::{LatePolicy, MAX_LATE_DAYS, MINUTES_A_DAY};

const TIME_FORMATS: [&str; 2] = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"];

/// What `[late]` says.
pub struct LateRules {
    pub policy: LatePolicy,
    pub due: Option<DateTime<Utc>>,
    pub zone: TimeZone,
    /// Whether `due` has an offset that is not this machine's, and no zone is named. A time without a zone, such as
    /// a zip holds, cannot be set against it then.
    pub is_zone_in_doubt: bool,
    /// How many minutes longer a student has on the course's clocks, by name or by id.
    pub extensions: BTreeMap<String, i64>,
}

impl Config {
    /// What `[late]` says, if the file has that section.
    pub fn late_rules(&self) -> Result<Option<LateRules>> {
        let Some(section) = &self.late else { return Ok(None) };
        let keys = section.get_ref();
        let zone = self.time_zone(keys)?;
        let due = keys.due.as_ref().map(|due| self.due_date(due, zone)).transpose()?;
        let written_due = keys.due.as_ref().and_then(|due| with_offset(&date_text(due.get_ref())?));
        let is_zone_in_doubt =
            zone == TimeZone::Local && written_due.is_some_and(|due| zone.clock_at(due.to_utc()) != due.naive_local());
        let mut extensions = BTreeMap::new();
        for (student, value) in &keys.extensions {
            let minutes = extension_minutes(value, due, zone).map_err(|cause| self.error(student.span(), cause))?;
            extensions.insert(student.get_ref().clone(), minutes);
        }
        let policy = self.late_policy(keys, section.span())?;
        Ok(Some(LateRules { policy, due, zone, is_zone_in_doubt, extensions }))
    }

    fn time_zone(&self, keys: &LateKeys) -> Result<TimeZone> {
        let Some(name) = &keys.timezone else { return Ok(TimeZone::Local) };
        let cause = || format!("no time zone is called {:?}; write it as in \"America/New_York\"", name.get_ref());
        name.get_ref().parse().map(TimeZone::Named).map_err(|_| self.error(name.span(), cause()))
    }

    fn due_date(&self, due: &Spanned<Value>, zone: TimeZone) -> Result<DateTime<Utc>> {
        let cause = "due is a date, as in 2027-03-01T17:00:00, at a time that the course's clocks do not skip";
        parse_date(due.get_ref(), zone).ok_or_else(|| self.error(due.span(), cause))
    }

    fn late_policy(&self, keys: &LateKeys, section: Range<usize>) -> Result<LatePolicy> {
        if keys.penalty.is_none() && keys.per_day.is_none() {
            return Err(self.error(section, "[late] needs penalty or per_day, in percent of the full mark"));
        }
        Ok(LatePolicy {
            penalty: self.percentage(keys.penalty.as_ref())?.unwrap_or(0.0),
            per_day: self.percentage(keys.per_day.as_ref())?.unwrap_or(0.0),
            most: self.percentage(keys.most.as_ref())?.unwrap_or(100.0),
        })
    }

    fn percentage(&self, value: Option<&Spanned<f64>>) -> Result<Option<f64>> {
        let Some(value) = value else { return Ok(None) };
        if !(0.0..=100.0).contains(value.get_ref()) {
            return Err(self.error(value.span(), "this is a percentage of the full mark, from 0 to 100"));
        }
        Ok(Some(*value.get_ref()))
    }
}

/// The length of an extension, which is written as a number of days or as the date on which it ends.
fn extension_minutes(value: &Value, due: Option<DateTime<Utc>>, zone: TimeZone) -> Result<i64, String> {
    if let Some(days) = value.as_integer()
        && (0..=MAX_LATE_DAYS.into()).contains(&days)
    {
        return Ok(days * MINUTES_A_DAY);
    }
    let Some(end) = parse_date(value, zone) else {
        return Err(format!("an extension is a date, or a whole number of days up to {MAX_LATE_DAYS}"));
    };
    let Some(due) = due else {
        return Err("an extension can be a date only if [late] has due".to_owned());
    };
    if end < due {
        return Err("this extension ends before the work is due".to_owned());
    }
    Ok(zone.clock_minutes(due, end))
}

/// The text of a TOML date, or of a string that holds one.
fn date_text(value: &Value) -> Option<String> {
    let text = match value {
        Value::Datetime(date) => date.to_string(),
        Value::String(text) => text.clone(),
        _ => return None,
    };
    Some(text.trim().replacen(' ', "T", 1).replace('Z', "+00:00"))
}

fn with_offset(text: &str) -> Option<DateTime<FixedOffset>> {
    TIME_FORMATS.iter().find_map(|format| DateTime::parse_from_str(text, &format!("{format}%:z")).ok())
}

/// Reads a date. A day with no time lasts to its last minute, and a time with no offset is in the course's `zone`.
fn parse_date(value: &Value, zone: TimeZone) -> Option<DateTime<Utc>> {
    let text = date_text(value)?;
    if let Some(date) = with_offset(&text) {
        return Some(date.to_utc());
    }
    let clock = TIME_FORMATS.iter().find_map(|format| NaiveDateTime::parse_from_str(&text, format).ok());
    let clock = clock.or_else(|| text.parse::<NaiveDate>().ok()?.and_hms_opt(23, 59, 0))?;
    // When the clocks go back, a time comes twice. The later one favours the student.
    zone.times_of(clock).map(|(_, last)| last)
}
