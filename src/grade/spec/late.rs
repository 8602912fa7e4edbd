//! Reads `[late]` in `assignment.toml`. What follows from it is in `marks::lateness`.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use chrono::{DateTime, Local, NaiveDate, NaiveDateTime, Utc};
use toml::{Spanned, Value};

use super::config::{Config, LateKeys};
use crate::grade::model::results::{LatePolicy, MAX_LATE_DAYS, MINUTES_A_DAY};

/// What `[late]` says.
pub struct LateRules {
    pub policy: LatePolicy,
    pub due: Option<DateTime<Utc>>,
    /// How many minutes longer a student has, by name or by id.
    pub extensions: BTreeMap<String, i64>,
}

impl Config {
    /// What `[late]` says, if the file has that section.
    pub fn late_rules(&self) -> Result<Option<LateRules>> {
        let Some(section) = &self.late else { return Ok(None) };
        let keys = section.get_ref();
        let due = keys.due.as_ref().map(|due| self.due_date(due)).transpose()?;
        let mut extensions = BTreeMap::new();
        for (student, value) in &keys.extensions {
            let minutes = extension_minutes(value, due).map_err(|cause| self.error(student.span(), cause))?;
            extensions.insert(student.get_ref().clone(), minutes);
        }
        let policy = self.late_policy(keys, section.span())?;
        Ok(Some(LateRules { policy, due, extensions }))
    }

    fn due_date(&self, due: &Spanned<Value>) -> Result<DateTime<Utc>> {
        parse_date(due.get_ref()).ok_or_else(|| self.error(due.span(), "due is a date, as in 2027-03-01T17:00:00"))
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
fn extension_minutes(value: &Value, due: Option<DateTime<Utc>>) -> Result<i64, String> {
    if let Some(days) = value.as_integer()
        && (0..=MAX_LATE_DAYS.into()).contains(&days)
    {
        return Ok(days * MINUTES_A_DAY);
    }
    let Some(end) = parse_date(value) else {
        return Err(format!("an extension is a date, or a whole number of days up to {MAX_LATE_DAYS}"));
    };
    let Some(due) = due else {
        return Err("an extension can be a date only if [late] has due".to_owned());
    };
    if end < due {
        return Err("this extension ends before the work is due".to_owned());
    }
    Ok((end - due).num_minutes())
}

/// Reads a TOML date, or a string that holds one. A day with no time lasts to its last minute, and a time with no
/// zone is local.
fn parse_date(value: &Value) -> Option<DateTime<Utc>> {
    let text = match value {
        Value::Datetime(date) => date.to_string(),
        Value::String(text) => text.clone(),
        _ => return None,
    };
    let text = text.trim().replacen(' ', "T", 1).replace('Z', "+00:00");
    for format in ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"] {
        if let Ok(zoned) = DateTime::parse_from_str(&text, &format!("{format}%:z")) {
            return Some(zoned.to_utc());
        }
        if let Ok(local) = NaiveDateTime::parse_from_str(&text, format) {
            return local_to_utc(local);
        }
    }
    let day: NaiveDate = text.parse().ok()?;
    local_to_utc(day.and_hms_opt(23, 59, 0)?)
}

/// When the clocks go back, a local time comes twice. The later one favours the student.
fn local_to_utc(local: NaiveDateTime) -> Option<DateTime<Utc>> {
    Some(local.and_local_timezone(Local).latest()?.to_utc())
}
