//! When a submission came: the time that its site states, or else when its files were last changed.

use std::sync::PoisonError;

use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};
use zip::ExtraField;

use crate::grade::build::language;
use crate::grade::intake::Submission;
use crate::grade::intake::archive::{self, Entry, Origin};
use crate::grade::model::results::{CourseSite, DatedFile, Upload};
use crate::grade::model::visible;
use crate::grade::spec::late::LateRules;
use crate::grade::spec::time_zone::TimeZone;

/// The dates of a zip start in this year, and a tool that knows no date writes it.
const ZIP_EPOCH_YEAR: u16 = 1980;
const MAX_PATH_LENGTH: usize = 200;

/// The date that tells whether `submission` is late.
pub fn date_of(submission: &Submission, rules: &LateRules) -> Option<DatedFile> {
    match submission.upload.as_ref().map(|upload| upload.site) {
        // Canvas flags all late work itself, which is better evidence than the dates in its download.
        Some(CourseSite::Canvas) => None,
        Some(CourseSite::Blackboard | CourseSite::D2l) => stated_date(submission, rules),
        Some(CourseSite::Moodle | CourseSite::Teams) | None => newest_file(submission, rules),
    }
}

fn stated_date(submission: &Submission, rules: &LateRules) -> Option<DatedFile> {
    let clock = NaiveDateTime::parse_from_str(submission.time()?, Upload::TIME_FORMAT).ok()?;
    let (time, _) = rules.zone.times_of(clock)?;
    Some(DatedFile { path: String::new(), time: time.timestamp(), is_from_the_site: !rules.is_zone_in_doubt })
}

/// The newest of the submission's files that can hold its program. Other files, such as a teacher's feedback or a
/// compiled program, count only if there is no such file.
fn newest_file(submission: &Submission, rules: &LateRules) -> Option<DatedFile> {
    let has_source = submission.entries.iter().any(can_hold_source);
    let counted = submission.entries.iter().filter(|entry| !has_source || can_hold_source(entry));
    counted.filter_map(|entry| dated(entry, submission, rules)).max_by_key(|file| file.time)
}

fn can_hold_source(entry: &Entry) -> bool {
    let name = entry.name();
    language::is_wanted(name.strip_suffix(".txt").unwrap_or(name))
        || name.to_lowercase().ends_with(".ipynb")
        || archive::stem(name).is_some()
}

fn dated(entry: &Entry, submission: &Submission, rules: &LateRules) -> Option<DatedFile> {
    let (time, is_from_the_site) = match &entry.origin {
        Origin::Disk(path) => (path.metadata().ok()?.modified().ok()?.into(), false),
        Origin::Zip(archive, index) => {
            let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
            let member = archive.by_index_raw(*index).ok()?;
            // Moodle writes only the standard date. An exact one shows that the files were zipped again since.
            match member.extra_data_fields().find_map(unix_timestamp) {
                Some(exact) => (exact, false),
                None => (
                    zip_time(member.last_modified()?, rules.zone)?,
                    submission.is_from(CourseSite::Moodle) && !rules.is_zone_in_doubt,
                ),
            }
        }
        _ => return None,
    };
    let path = visible::line(&entry.path.join("/"), MAX_PATH_LENGTH);
    Some(DatedFile { path, time: time.timestamp(), is_from_the_site })
}

fn unix_timestamp(field: &ExtraField) -> Option<DateTime<Utc>> {
    let ExtraField::ExtendedTimestamp(stamp) = field else { return None };
    DateTime::from_timestamp(stamp.mod_time()?.into(), 0)
}

/// The standard date of a zip's member has no time zone, so it is taken to be in the course's.
fn zip_time(date: zip::DateTime, zone: TimeZone) -> Option<DateTime<Utc>> {
    if date.year() <= ZIP_EPOCH_YEAR {
        return None;
    }
    let day = NaiveDate::from_ymd_opt(date.year().into(), date.month().into(), date.day().into())?;
    let clock = day.and_hms_opt(date.hour().into(), date.minute().into(), date.second().into())?;
    zone.times_of(clock).map(|(first, _)| first)
}
