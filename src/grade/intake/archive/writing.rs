//! Writes the zips that teachers hand on.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::grade::model::case::FileContents;

/// The comment by which the grader tells its own zips from others.
const COMMENT: &str = "Written by answerkey";

pub fn zipped(files: &FileContents) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.set_comment(COMMENT)?;
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Whether the file at `path` was made by [`zipped`].
pub fn is_graders_zip(path: &Path) -> bool {
    let archive = std::fs::File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
    archive.is_some_and(|archive| archive.comment() == COMMENT.as_bytes())
}
