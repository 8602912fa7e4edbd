//! The zip of feedback that a course site's bulk upload takes. It follows the download that was graded.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;
use serde_json::json;

use super::formatting::safe_line;
use super::options::Reader;
use super::{attempt_text, html, student_summary, text};
use crate::grade::build::language;
use crate::grade::intake::archive::{self, is_zip, zipped};
use crate::grade::marks::student_names::name_without_id;
use crate::grade::model::case::FileContents;
use crate::grade::model::results::{CourseSite, Graded, Results, Upload};
use crate::grade::regex;

const PAGE: &str = "feedback.html";
/// Canvas shows feedback under the name of the student's own file, and no text opens under these endings.
const BINARY_ENDINGS: [&str; 14] =
    ["pdf", "doc", "docx", "odt", "pages", "pptx", "xlsx", "png", "jpg", "jpeg", "heic", "rar", "jar", "exe"];

pub struct Feedback {
    pub site: CourseSite,
    pub zip: Vec<u8>,
    pub student_count: usize,
    /// A sentence for each student who is not in the zip.
    pub left_out: Vec<String>,
}

impl Feedback {
    /// What a teacher does with the zip.
    pub fn next_step(&self) -> &'static str {
        match self.site {
            CourseSite::Canvas => "In Canvas, upload it with \"Re-Upload Submissions\"",
            CourseSite::Moodle => "In Moodle, upload it with \"Upload multiple feedback files in a zip\"",
            _ => "In Brightspace, upload it with \"Add Feedback Files\"",
        }
    }
}

/// The site that most of the class came from.
pub fn site_of(results: &Results) -> Option<CourseSite> {
    let sites: Vec<CourseSite> =
        results.submissions.iter().filter_map(|graded| Some(graded.about.upload.as_ref()?.site)).collect();
    sites.iter().copied().max_by_key(|site| sites.iter().filter(|other| *other == site).count())
}

pub fn takes_feedback(site: CourseSite) -> bool {
    matches!(site, CourseSite::Canvas | CourseSite::Moodle | CourseSite::D2l)
}

pub fn for_upload(results: &Results) -> Result<Feedback> {
    const INSTEAD: &str = "The students' pages are in the folder students/, and a gradebook's comments say what to fix";
    let site = match site_of(results) {
        Some(site) if takes_feedback(site) => site,
        Some(site) => bail!("{} takes no zip of feedback. {INSTEAD}", site.name()),
        None => bail!(
            "these results do not record a download from Canvas, Moodle or D2L Brightspace. If they came from one, run \
             `grade class` on it again with the same --out. {INSTEAD}"
        ),
    };
    let mut files = FileContents::new();
    let mut left_out = Vec::new();
    for graded in &results.submissions {
        match file_for(results, graded, site)? {
            Ok((path, bytes)) => drop(files.insert(path, bytes)),
            Err(cause) => left_out.push(safe_line(&format!("left out {}, who {cause}", graded.name))),
        }
    }
    if files.is_empty() {
        bail!("nobody can be given feedback yet\n{}", left_out.join("\n"));
    }
    Ok(Feedback { site, student_count: files.len(), zip: zipped(&files)?, left_out })
}

/// A file's path and its bytes, or else why a student gets none.
type FileOrCause = Result<(String, Vec<u8>), String>;

fn file_for(results: &Results, graded: &Graded, site: CourseSite) -> Result<FileOrCause> {
    let upload = match &graded.about.upload {
        _ if graded.score.is_none() => return Ok(Err("has no mark yet".to_owned())),
        Some(upload) if upload.site == site => upload,
        _ => return Ok(Err(format!("has no file in the download from {}", site.name()))),
    };
    let path = match (site, &graded.about.id) {
        (CourseSite::Canvas, _) => return for_canvas(results, graded, upload),
        (CourseSite::Moodle, Some(id)) => {
            // Moodle splits the name at each underscore.
            let name = name_without_id(&graded.name, Some(id)).replace(['_', '/', '\\'], " ");
            format!("{name}_{id}_assignsubmission_file/{PAGE}")
        }
        (CourseSite::Moodle, None) => return Ok(Err("has no number in Moodle's download".to_owned())),
        _ => format!("{}{PAGE}", upload.name),
    };
    Ok(Ok((path, page(results, graded)?)))
}

fn page(results: &Results, graded: &Graded) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    html::write_student(results, graded, &mut bytes)?;
    Ok(bytes)
}

/// Canvas takes the first two numbers in a name for the student's and the file's, so the student's name must hold none.
fn canvas_name(graded: &Graded, upload: &Upload) -> String {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex(r"(^|_)([0-9]+)"));
    let Some(id) = &graded.about.id else { return upload.name.clone() };
    let name = name_without_id(&graded.name, Some(id));
    match upload.name.strip_prefix(name) {
        Some(rest) => format!("{}{rest}", NUMBER.replace_all(name, "-$2")),
        None => upload.name.clone(),
    }
}

/// The feedback in a form that opens under the name of the student's own file.
fn for_canvas(results: &Results, graded: &Graded, upload: &Upload) -> Result<FileOrCause> {
    let ending = language::extension(&upload.name);
    let bytes = if is_zip(&upload.name) {
        zipped(&FileContents::from([(PAGE.to_owned(), page(results, graded)?)]))?
    } else if ending == "ipynb" {
        let cell = json!({ "cell_type": "raw", "metadata": {}, "source": plain_text(results, graded) });
        serde_json::to_vec(&json!({ "nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell] }))?
    } else if BINARY_ENDINGS.contains(&ending.as_str()) || archive::stem(&upload.name).is_some() {
        return Ok(Err(format!("handed in a .{ending} file, under whose name no feedback would open in Canvas")));
    } else {
        plain_text(results, graded).into()
    };
    Ok(Ok((canvas_name(graded, upload), bytes)))
}

/// What the student's page says, as text.
fn plain_text(results: &Results, graded: &Graded) -> String {
    let mut graded = graded.clone();
    graded.hide_from_students(&results.run);
    let mut text = safe_line(&format!("Feedback on {} for {}", results.assignment, graded.name));
    text += &format!("\nMark: {}\n", student_summary::mark(&graded));
    for sentence in attempt_text::sentences(&graded, &results.run.policy) {
        text += &format!("\n{sentence}\n");
    }
    text + &text::body(&graded, Reader::Student)
}
