//! Reads a spreadsheet's own file, such as `.xlsx` or `.ods`, as rows of text.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use calamine::{Data, Reader};

/// How the files of Excel and LibreOffice start: a zip, or the older binary format.
const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];
/// Ten thousand students with five hundred columns each.
const MOST_CELLS: usize = 5_000_000;

pub struct Worksheet {
    pub name: String,
    pub rows: Vec<Vec<String>>,
}

pub fn is_workbook(bytes: &[u8]) -> bool {
    SIGNATURES.iter().any(|start| bytes.starts_with(start))
}

pub fn read(bytes: &[u8]) -> Result<Vec<Worksheet>> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .context("it is damaged, has a password, or is no spreadsheet; export it again, or save it as CSV")?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let cells = workbook.worksheet_range(&name).with_context(|| format!("its sheet {name:?} cannot be read"))?;
        ensure!(cells.width() * cells.height() <= MOST_CELLS, "its sheet {name:?} is too large to be a gradebook");
        sheets.push(Worksheet { name, rows: cells.rows().map(|row| row.iter().map(text_of).collect()).collect() });
    }
    Ok(sheets)
}

fn text_of(cell: &Data) -> String {
    match cell {
        // A date is stored as a number of days, which must not pass for a mark or a maximum.
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        other => other.to_string(),
    }
}
