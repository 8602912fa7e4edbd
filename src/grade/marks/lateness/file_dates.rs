//! When a submission's files were last changed, as their folder or zip has it.

use std::sync::PoisonError;

use chrono::{DateTime, Local, NaiveDate, Utc};
use zip::ExtraField;

use crate::grade::intake::Submission;
use crate::grade::intake::archive::Origin;

/// The dates of a zip start in this year, and a tool that knows no date writes it.
const ZIP_EPOCH_YEAR: u16 = 1980;

/// The date of the submission's newest file.
pub fn newest_date(submission: &Submission) -> Option<DateTime<Utc>> {
    submission.entries.iter().filter_map(|entry| modified(&entry.origin)).max()
}

fn modified(origin: &Origin) -> Option<DateTime<Utc>> {
    match origin {
        Origin::Disk(path) => Some(path.metadata().ok()?.modified().ok()?.into()),
        Origin::Zip(archive, index) => {
            let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
            let member = archive.by_index_raw(*index).ok()?;
            let exact = member.extra_data_fields().find_map(unix_timestamp);
            exact.or_else(|| zip_date_as_local(member.last_modified()?))
        }
        _ => None,
    }
}

fn unix_timestamp(field: &ExtraField) -> Option<DateTime<Utc>> {
    let ExtraField::ExtendedTimestamp(stamp) = field else { return None };
    DateTime::from_timestamp(stamp.mod_time()?.into(), 0)
}

/// The standard date of a zip's member has no time zone, so it is taken for local time.
fn zip_date_as_local(date: zip::DateTime) -> Option<DateTime<Utc>> {
    if date.year() <= ZIP_EPOCH_YEAR {
        return None;
    }
    let day = NaiveDate::from_ymd_opt(date.year().into(), date.month().into(), date.day().into())?;
    let time = day.and_hms_opt(date.hour().into(), date.minute().into(), date.second().into())?;
    Some(time.and_local_timezone(Local).earliest()?.to_utc())
}
