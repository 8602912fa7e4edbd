//! When a submission's files were last changed, as their folder or zip has it.

use std::sync::PoisonError;

use chrono::{DateTime, Local, NaiveDate, Utc};
use zip::ExtraField;

use super::Submission;
use crate::grade::intake::archive::Origin;

/// A zip's own dates start in this year, and a tool that knows no date writes it.
const NO_YEAR: u16 = 1980;

/// A zip's own date has no time zone, and is taken for local.
fn local(date: zip::DateTime) -> Option<DateTime<Utc>> {
    let day = NaiveDate::from_ymd_opt(date.year().into(), date.month().into(), date.day().into())?;
    let time = day.and_hms_opt(date.hour().into(), date.minute().into(), date.second().into())?;
    Some(time.and_local_timezone(Local).earliest()?.to_utc()).filter(|_| date.year() > NO_YEAR)
}

fn date_of(origin: &Origin) -> Option<DateTime<Utc>> {
    match origin {
        Origin::Disk(path) => Some(path.metadata().ok()?.modified().ok()?.into()),
        Origin::Zip(archive, index) => {
            let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
            let member = archive.by_index_raw(*index).ok()?;
            let exact = member.extra_data_fields().find_map(|field| match field {
                ExtraField::ExtendedTimestamp(stamp) => DateTime::from_timestamp(stamp.mod_time()?.into(), 0),
                _ => None,
            });
            exact.or_else(|| local(member.last_modified()?))
        }
        _ => None,
    }
}

impl Submission {
    /// The date of its newest file.
    pub fn newest_date(&self) -> Option<DateTime<Utc>> {
        self.entries.iter().filter_map(|entry| date_of(&entry.origin)).max()
    }
}
