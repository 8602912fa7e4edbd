//! A gradebook as a site exports it or a spreadsheet saves it, to be written as a CSV file that the site can import.

use std::io::Write;
use std::ops::Range;

use anyhow::{Result, bail};

use super::workbook;
use crate::grade::model::encoding::{Guess, guess};
use crate::grade::model::name_forms::key;
use crate::grade::report::csv::unwrap_io_error;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The delimiters that the sites import.
const IMPORTED_DELIMITERS: [u8; 2] = *b",;";

pub struct Table {
    rows: Vec<Vec<String>>,
    /// The row of headings. A title may stand above it.
    header: usize,
    delimiter: u8,
    line_end: csv::Terminator,
    has_byte_order_mark: bool,
    quote_style: csv::QuoteStyle,
    /// Its encoding, if that had to be guessed.
    guessed_encoding: Option<&'static str>,
}

fn parse_rows(text: &str, delimiter: u8) -> Result<Vec<Vec<String>>, csv::Error> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    reader.records().map(|record| Ok(record?.iter().map(str::to_owned).collect())).collect()
}

impl Table {
    /// The table whose headings `find_header` finds.
    pub fn read(bytes: &[u8], find_header: impl Fn(&[Vec<String>]) -> Option<usize>) -> Result<Option<Self>> {
        let table = if workbook::is_workbook(bytes) {
            Self::read_workbook(bytes, find_header)?
        } else {
            Self::read_text(bytes, find_header)?
        };
        if let Some(table) = &table {
            table.check_rows()?;
        }
        Ok(table)
    }

    /// Reads the one sheet that has the headings.
    fn read_workbook(bytes: &[u8], find_header: impl Fn(&[Vec<String>]) -> Option<usize>) -> Result<Option<Self>> {
        let sheets = workbook::read(bytes)?.into_iter();
        let mut found: Vec<_> = sheets.filter_map(|sheet| Some((find_header(&sheet.rows)?, sheet))).collect();
        if let [(_, first), (_, second), ..] = &found[..] {
            bail!(
                "its sheets {:?} and {:?} both look like a gradebook; save one of them alone",
                first.name,
                second.name
            );
        }
        Ok(found.pop().map(|(header, sheet)| Self {
            rows: sheet.rows,
            header,
            delimiter: b',',
            line_end: csv::Terminator::Any(b'\n'),
            has_byte_order_mark: false,
            quote_style: csv::QuoteStyle::Necessary,
            guessed_encoding: None,
        }))
    }

    /// Reads it with the delimiter that gives it the most columns.
    fn read_text(bytes: &[u8], find_header: impl Fn(&[Vec<String>]) -> Option<usize>) -> Result<Option<Self>> {
        let Guess { text, guessed } = guess(bytes);
        let mut best: Option<Self> = None;
        for delimiter in DELIMITERS {
            let rows = parse_rows(&text, delimiter)?;
            let Some(header) = find_header(&rows) else { continue };
            if best.as_ref().is_none_or(|best| rows[header].len() > best.width()) {
                let line_end = if bytes.contains(&b'\r') { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
                let has_byte_order_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
                best = Some(Self {
                    rows,
                    header,
                    delimiter,
                    line_end,
                    has_byte_order_mark,
                    quote_style: csv::QuoteStyle::Necessary,
                    guessed_encoding: guessed,
                });
            }
        }
        Ok(best)
    }

    /// A stray delimiter moves a row's cells along, and a mark would then land in another column.
    fn check_rows(&self) -> Result<()> {
        match self.body().find(|&row| self.cells(row).skip(self.width()).any(|cell| !cell.is_empty())) {
            Some(row) => bail!(
                "the row that starts {:?} has more cells than there are headings; export the gradebook again",
                self.cell(row, 0)
            ),
            None => Ok(()),
        }
    }

    /// What the teacher should check before importing it.
    pub fn warning(&self) -> Option<String> {
        let mut problems = Vec::new();
        if (0..self.header).any(|row| self.cells(row).any(|cell| !cell.is_empty())) {
            problems.push("has text above its headings, which is left out so that the site can import it".to_owned());
        }
        if !IMPORTED_DELIMITERS.contains(&self.delimiter) {
            problems.push("has tabs or bars between its cells, and is written with commas".to_owned());
        }
        if let Some(encoding) = self.guessed_encoding {
            problems.push(format!("was read as {encoding}, and is written as UTF-8"));
        }
        if problems.is_empty() {
            return None;
        }
        Some(format!("warning: the gradebook {}", problems.join("; it ")))
    }

    pub fn width(&self) -> usize {
        self.rows[self.header].len()
    }

    /// The rows below the headings.
    pub fn body(&self) -> Range<usize> {
        self.header + 1..self.rows.len()
    }

    /// Whether `row` is blank, or the headings over again.
    pub fn is_filler(&self, row: usize) -> bool {
        self.rows[row] == self.rows[self.header] || self.cells(row).all(str::is_empty)
    }

    pub fn heading(&self, column: usize) -> &str {
        self.cell(self.header, column)
    }

    pub fn headings(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.heading(column).to_owned()).collect()
    }

    /// The first column whose heading passes `test`.
    pub fn find_column(&self, test: impl Fn(&str) -> bool) -> Option<usize> {
        self.cells(self.header).position(test)
    }

    /// The first column whose heading has this key.
    pub fn column_with_key(&self, heading_key: &str) -> Option<usize> {
        self.find_column(|heading| key(heading) == heading_key)
    }

    pub fn columns_where(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.width()).filter(|&column| test(column)).collect()
    }

    pub fn cells_in(&self, row: usize, columns: &[usize]) -> Vec<&str> {
        columns.iter().map(|&column| self.cell(row, column)).collect()
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        self.rows[row].iter().map(|cell| cell.trim())
    }

    /// A cell's text. It is empty if the column is not there.
    pub fn cell(&self, row: usize, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.rows[row].get(column)).map_or("", |cell| cell.trim())
    }

    pub fn set(&mut self, row: usize, column: usize, text: String) {
        let cells = &mut self.rows[row];
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    }

    /// Adds an empty column at the end.
    pub fn add_column(&mut self, heading: String) -> usize {
        let column = self.width();
        self.set(self.header, column, heading);
        for row in self.body() {
            self.set(row, column, String::new());
        }
        column
    }

    /// Has it written as Blackboard wants it: with commas, and with quotes around every cell.
    pub fn quote_every_cell(&mut self) {
        self.delimiter = b',';
        self.quote_style = csv::QuoteStyle::Always;
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        if self.has_byte_order_mark {
            out.write_all("\u{FEFF}".as_bytes())?;
        }
        let delimiter = if IMPORTED_DELIMITERS.contains(&self.delimiter) { self.delimiter } else { b',' };
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder
            .flexible(true)
            .quote_style(self.quote_style)
            .delimiter(delimiter)
            .terminator(self.line_end)
            .from_writer(out);
        for row in &self.rows[self.header..] {
            writer.write_record(row).map_err(unwrap_io_error)?;
        }
        Ok(writer.flush()?)
    }
}
