//! Reports, with one file for each format. Each reads only the stored results.

pub mod attempt_text;
pub mod class_summary;
mod classroom50;
mod csv;
pub mod decision_text;
pub mod feedback;
pub mod formatting;
pub mod gradebook;
mod gradescope;
pub mod html;
mod junit;
pub mod lab_summary;
mod markdown;
mod options;
mod out_folder;
pub mod run_text;
pub mod student_summary;
mod tap;
mod text;

use std::io::Write;

use anyhow::{Result, bail};

use self::class_summary::is_class;
use self::gradebook::Site;
pub use self::options::{Format, Options};
use crate::grade::marks::disk::write_json;
use crate::grade::model::results::{Graded, Results};

/// Writes `results` in the format that `options` name.
pub fn write(results: &Results, options: &Options, out: &mut dyn Write) -> Result<()> {
    match options.format {
        Format::Text => text::write(results, options, out),
        Format::Json => write_json(results, out),
        Format::Junit => junit::write(results, out),
        Format::Tap => tap::write(results, out),
        Format::Markdown => markdown::write(results, out),
        Format::Csv => csv::write(results, out),
        Format::Html if is_class(results) => html::write_class(results, None, out),
        Format::Html => html::write_student(results, only_submission(results)?, out),
        Format::Gradescope => gradescope::write(results, only_submission(results)?, out),
        Format::Classroom50 => classroom50::write(only_submission(results)?, out),
        Format::Canvas => gradebook::write(Site::Canvas, results, options, out),
        Format::Moodle => gradebook::write(Site::Moodle, results, options, out),
        Format::Blackboard => gradebook::write(Site::Blackboard, results, options, out),
        Format::D2l => gradebook::write(Site::D2l, results, options, out),
    }
}

fn only_submission(results: &Results) -> Result<&Graded> {
    match &results.submissions[..] {
        [only] => Ok(only),
        _ => bail!("this format holds one submission; choose one with --student NAME"),
    }
}
