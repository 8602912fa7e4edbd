//! Reads D2L Brightspace's download. Each attempt is a folder called `USER-ASSIGNMENT - First Last - Sep 24, 2024 926 PM`.
//! Some sites write no folders, and put ` - ` and a file's own name after those words.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use chrono::{NaiveDate, NaiveTime};
use regex::Regex;

use super::archive::Entry;
use super::attempts;
use super::submission::Submission;
use crate::grade::model::results::{CourseSite, Upload};
use crate::grade::regex;

/// The forms of a day. In reading, `%B` takes a month's short name too.
const DAY_FORMATS: [&str; 3] = ["%B %d %Y", "%d %B %Y", "%Y-%m-%d"];

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"^(?<attempt>(?<id>[0-9]+)-[0-9]+ - (?<student>.+?) ?- ",
        r"(?<date>[^-]*\b20[0-9]{2}\b(?:-[0-9]{2}-[0-9]{2})?[^-]*?))(?: - (?<original>.+))?$"
    ))
});

pub fn is_in_download(name: &str) -> bool {
    NAME.is_match(name)
}

/// The time that `date` states. D2L drops the colon from it, so 9:26 is `926`.
fn read_time(date: &str) -> Option<String> {
    static PARTS: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^(?<day>.+?)\s+(?<hour>[0-9]{1,2})[:_]?(?<minute>[0-9]{2})\s*(?<half>[AP]M)?$"));
    let plain = date.to_uppercase().replace([',', '.'], "").replace("SEPT ", "SEP ");
    let parts = PARTS.captures(plain.trim())?;
    let day = DAY_FORMATS.iter().find_map(|format| NaiveDate::parse_from_str(&parts["day"], format).ok())?;
    let clock = format!("{}:{}", &parts["hour"], &parts["minute"]);
    let time = match parts.name("half") {
        Some(half) => NaiveTime::parse_from_str(&format!("{clock} {}", half.as_str()), "%I:%M %p"),
        None => NaiveTime::parse_from_str(&clock, "%H:%M"),
    };
    Some(day.and_time(time.ok()?).format(Upload::TIME_FORMAT).to_string())
}

/// Takes D2L's folders and files out of `entries`, and returns a submission for each of their students.
pub fn take_submissions(entries: &mut Vec<Entry>) -> Vec<Submission> {
    let mut attempts = BTreeMap::<String, Submission>::new();
    for entry in entries.extract_if(.., |entry| is_in_download(&entry.path[0])) {
        let Some(parts) = NAME.captures(&entry.path[0]) else { continue };
        let attempt = attempts.entry(parts["attempt"].to_owned()).or_default();
        // Some sites put the username before the name.
        attempt.name = parts["student"].rsplit(" - ").next().unwrap_or_default().trim().to_owned();
        attempt.id = Some(parts["id"].to_owned());
        let separator = if parts.name("original").is_some() { " - " } else { "/" };
        let name = format!("{}{separator}", &parts["attempt"]);
        attempt.upload = Some(Upload { site: CourseSite::D2l, name, time: read_time(&parts["date"]) });
        match parts.name("original") {
            Some(original) => attempt.entries.push(entry.renamed(original.as_str())),
            None => attempt.entries.extend(entry.below(1)),
        }
    }
    attempts::by_student(attempts.into_values())
}

#[cfg(test)]
mod tests {
    use super::read_time;

    #[test]
    fn a_time_without_its_colon_is_read_in_each_form() {
        let forms = [
            ("Sep 24, 2024 926 PM", "2024-09-24 21:26:00"),
            ("Oct 5, 2026 1005 AM", "2026-10-05 10:05:00"),
            ("Oct 5, 2026 1205 AM", "2026-10-05 00:05:00"),
            ("Oct 5, 2026 1205\u{202F}PM", "2026-10-05 12:05:00"),
            ("24 September, 2024 9_26 p.m.", "2024-09-24 21:26:00"),
            ("24 Sept 2024 2126", "2024-09-24 21:26:00"),
            ("2024-09-24 0926", "2024-09-24 09:26:00"),
        ];
        for (date, time) in forms {
            assert_eq!(read_time(date).as_deref(), Some(time), "{date}");
        }
        assert_eq!(read_time("24 maart 2024 2126"), None);
    }
}
