//! Reads Blackboard's download. Each file is called `TITLE_USERNAME_attempt_TIME_ORIGINAL`, and each attempt has a
//! receipt, `TITLE_USERNAME_attempt_TIME.txt`, whose first line is `Name: Full Name (username)`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use anyhow::{Result, bail};
use chrono::NaiveDateTime;
use regex::Regex;

use super::archive::Entry;
use super::attempts;
use super::submission::Submission;
use crate::grade::model::decode;
use crate::grade::model::results::{CourseSite, Upload};
use crate::grade::regex;

const LONGEST_RECEIPT: u64 = 1 << 20;

static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?<attempt>(?<owner>.+?_.+?)_attempt_(?<time>[0-9]{4}(?:-[0-9]{2}){5}))(?:\.txt|_(?<original>.+))$")
});

pub fn is_in_download(name: &str) -> bool {
    FILE_NAME.is_match(name)
}

/// The name of the receipt that goes with the file called `name`.
pub fn receipt_name(name: &str) -> Option<String> {
    Some(format!("{}.txt", &FILE_NAME.captures(name)?["attempt"]))
}

#[derive(Default)]
struct Attempt {
    /// The title and the username, joined by `_`. Either may hold that sign too.
    owner: String,
    time: String,
    receipt: Option<Entry>,
    receipt_text: String,
    /// The files, each with the name that it has in the download.
    files: Vec<(String, Entry)>,
}

impl Attempt {
    /// The full name and the username, if the receipt has them. Its words are in the course's language.
    fn student(&self) -> Option<(&str, &str)> {
        static NAME_LINE: LazyLock<Regex> = LazyLock::new(|| regex(r"^[^:\n]+: *(.+?) *\(([^()\n]+)\) *(?:\n|$)"));
        let (_, [name, username]) = NAME_LINE.captures(&self.receipt_text)?.extract();
        self.owner.ends_with(&format!("_{username}")).then_some((name, username))
    }

    /// The name that the student gave a file. Blackboard changes some letters, and the receipt lists both names.
    fn original_name(&self, name_in_download: &str) -> Option<&str> {
        let values: Vec<&str> = self.receipt_text.lines().filter_map(|line| Some(line.split_once(": ")?.1)).collect();
        let pair = values.windows(2).find(|pair| pair[1].trim() == name_in_download)?;
        Some(pair[0].trim()).filter(|name| name.contains('.') && !name.contains(['/', '\\']))
    }

    fn into_submission(self, upload_name: String, title: &str) -> Submission {
        let from_file_name = self.owner.strip_prefix(title).unwrap_or(&self.owner);
        let (name, username) = self.student().unwrap_or((from_file_name, from_file_name));
        let time = NaiveDateTime::parse_from_str(&self.time, "%Y-%m-%d-%H-%M-%S").ok();
        let time = time.map(|time| time.format(Upload::TIME_FORMAT).to_string());
        let mut entries = Vec::new();
        for (name_in_download, entry) in &self.files {
            let mut entry = entry.clone();
            if let Some(original) = self.original_name(name_in_download) {
                entry.path[0] = original.to_owned();
            }
            entries.push(entry);
        }
        // What a student types into the site, in place of a file, is in the receipt.
        if entries.is_empty() {
            entries.extend(self.receipt.iter().map(|receipt| receipt.renamed("receipt.txt")));
        }
        Submission {
            name: name.to_owned(),
            id: Some(username.to_lowercase()),
            upload: Some(Upload { site: CourseSite::Blackboard, name: upload_name, time }),
            entries,
            ..Submission::default()
        }
    }
}

/// The assignment's title, with the `_` after it. Without a receipt, it is what all the names start with.
fn title_of(attempts: &BTreeMap<String, Attempt>) -> Result<String> {
    let titles: BTreeSet<&str> =
        attempts.values().filter_map(|attempt| attempt.owner.strip_suffix(attempt.student()?.1)).collect();
    if titles.len() > 1 {
        let listed: Vec<&str> = titles.iter().map(|title| title.trim_end_matches('_')).collect();
        bail!("it holds Blackboard's files of several assignments ({}); keep those of one", listed.join(", "));
    }
    let first_owner = attempts.values().next().map_or("", |attempt| &attempt.owner);
    let mut starts = first_owner.rmatch_indices('_').map(|(at, _)| &first_owner[..=at]);
    let shared_start = starts.find(|start| attempts.values().all(|attempt| attempt.owner.starts_with(start)));
    Ok(titles.first().copied().or(shared_start).unwrap_or_default().to_owned())
}

/// Takes Blackboard's files out of `entries`, and returns a submission for each of their students.
pub fn take_submissions(entries: &mut Vec<Entry>) -> Result<Vec<Submission>> {
    let mut attempts = BTreeMap::<String, Attempt>::new();
    for entry in entries.extract_if(.., |entry| is_in_download(&entry.path[0])) {
        let Some(parts) = FILE_NAME.captures(&entry.path[0]) else { continue };
        let attempt = attempts.entry(parts["attempt"].to_owned()).or_default();
        attempt.owner = parts["owner"].to_owned();
        attempt.time = parts["time"].to_owned();
        if let Some(original) = parts.name("original") {
            attempt.files.push((entry.path[0].clone(), entry.renamed(original.as_str())));
        } else {
            let mut bytes = Vec::new();
            entry.copy(LONGEST_RECEIPT, &mut bytes)?;
            attempt.receipt_text = decode(&bytes);
            attempt.receipt = Some(entry.clone());
        }
    }
    let title = title_of(&attempts)?;
    Ok(attempts::by_student(attempts.into_iter().map(|(name, attempt)| attempt.into_submission(name, &title))))
}
