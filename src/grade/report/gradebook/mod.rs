//! Fills in a gradebook that the teacher exported from Canvas or Moodle. Every cell that changes is listed on
//! stderr, old and new, and so is whoever cannot be matched beyond doubt. All other cells stay as they were.

mod canvas;
mod column;
mod headings;
mod moodle;
mod names;
mod notice;
mod number;
mod owners;
mod table;

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result};

use self::column::Wanted;
use self::notice::Notice;
use self::number::Number;
use self::owners::Student;
use self::table::Table;
use super::{Format, Options, summary};
use crate::grade::model::results::{Graded, Results, hundredths, rounded};
use crate::text::plural;

/// What a site's export says, once it is understood.
struct Sheet {
    table: Table,
    rows: Vec<Row>,
    /// The column for the marks.
    column: usize,
    is_new: bool,
    /// The column for the teacher's notes.
    comments: Option<usize>,
    /// The row that states each column's maximum.
    maximums: Option<usize>,
}

/// One student's row.
struct Row {
    at: usize,
    student: Student,
    maximum: Option<Number>,
    /// Why the mark in it may not be changed.
    closed: Option<String>,
}

/// A gradebook with the marks in it.
pub struct Filled {
    pub file: Vec<u8>,
    pub notices: Vec<Notice>,
}

/// Writes marks into a sheet, and keeps account of it.
struct GradebookWriter {
    sheet: Sheet,
    has_decimal_comma: bool,
    notices: Vec<Notice>,
}

impl GradebookWriter {
    fn say_once(&mut self, notice: String) {
        if !self.notices.iter().any(|own| matches!(own, Notice::Other { text } if *text == notice)) {
            self.notices.push(notice.into());
        }
    }

    /// The one place where a cell is changed.
    fn change(&mut self, whose: &str, row: usize, column: usize, new: String) {
        let old = self.sheet.table.cell(row, column);
        if old != new {
            let heading = self.sheet.table.heading(column);
            let [whose, heading, old] = [whose, heading, old].map(str::to_owned);
            self.notices.push(Notice::Changed { whose, heading, old, new: new.clone() });
            self.sheet.table.set(row, column, new);
        }
    }

    fn spell(&self, number: f64) -> String {
        let text = summary::number(number);
        if self.has_decimal_comma { text.replace('.', ",") } else { text }
    }

    /// `score` out of the gradebook's own maximum.
    fn scaled(&mut self, score: f64, graded: &Graded, maximum: Option<Number>) -> f64 {
        let own = summary::number(graded.max_score);
        match maximum.map(|most| most.value).filter(|&most| most > 0.0) {
            Some(most) if most != graded.max_score => {
                self.say_once(format!("scaled from {own} points to the gradebook's {}", summary::number(most)));
                let scaled = score * most / graded.max_score;
                // A bonus may take a mark past the maximum.
                if score > graded.max_score { hundredths(scaled) } else { rounded(scaled, most) }
            }
            Some(_) => score,
            None => {
                self.say_once(format!(
                    "warning: the gradebook states no maximum, so the marks are out of {own}; if the site has another, grade again with --points"
                ));
                score
            }
        }
    }

    /// Fills in one row from the submissions that belong to it, or says why not.
    fn fill(&mut self, row: &Row, claims: &[&Graded]) -> Result<(), String> {
        let [graded] = claims else { return Err("more than one submission".to_owned()) };
        let score = graded.score.ok_or_else(|| graded.status.to_string())?;
        row.closed.clone().map_or(Ok(()), Err)?;
        let (whose, column) = (&row.student.shown, self.sheet.column);
        let mark = self.scaled(score, graded, row.maximum);
        // 10.00 and 10 are one mark.
        if Number::read(self.sheet.table.cell(row.at, column)).is_none_or(|old| old.value != mark) {
            self.change(whose, row.at, column, self.spell(mark));
        }
        if let Some(note) = summary::teacher(graded) {
            self.notices.push(Notice::Decided { text: format!("{whose}: {note}") });
            if score > graded.max_score {
                self.say_once("a bonus takes a mark past the maximum, which the site may refuse".to_owned());
            }
            if let Some(comments) = self.sheet.comments.filter(|&at| self.sheet.table.cell(row.at, at).is_empty()) {
                // Moodle reads a comment as HTML.
                self.change(whose, row.at, comments, note.replace('&', "&amp;").replace('<', "&lt;"));
            }
        }
        Ok(())
    }

    /// Gives a column that has no maximum the grader's, where the site takes one from the file.
    fn state_maximum(&mut self, rows: &mut [Row], most: f64) {
        let column = self.sheet.column;
        if let Some(at) = self.sheet.maximums.filter(|&at| self.sheet.table.cell(at, column).is_empty()) {
            self.change("Points Possible", at, column, self.spell(most));
            rows.iter_mut().for_each(|row| row.maximum = Some(Number::plain(most)));
        }
    }

    fn fill_all(&mut self, results: &Results) {
        let mut rows = std::mem::take(&mut self.sheet.rows);
        if let Some(most) = results.submissions.iter().map(|graded| graded.max_score).reduce(f64::max) {
            self.state_maximum(&mut rows, most);
        }
        let students: Vec<&Student> = rows.iter().map(|row| &row.student).collect();
        let mut claims = BTreeMap::<usize, Vec<&Graded>>::new();
        for graded in &results.submissions {
            match owners::find(graded, &students) {
                Ok(owners) => owners.into_iter().for_each(|owner| claims.entry(owner).or_default().push(graded)),
                Err(cause) => self.notices.push(format!("not matched: {} {cause}", graded.name).into()),
            }
        }
        let mut filled = 0;
        for (at, row) in rows.iter().enumerate() {
            let Student { shown, id, .. } = &row.student;
            match claims.get(&at).map(|claims| self.fill(row, claims)) {
                Some(Ok(())) => filled += 1,
                Some(Err(cause)) => self.notices.push(format!("left as it was: {shown} ({cause})").into()),
                None => self.notices.push(Notice::Missing { name: shown.clone(), id: id.clone() }),
            }
        }
        self.say_once(format!(
            "filled in {filled} of {} in the {}column {:?}",
            plural(rows.len(), "row"),
            if self.sheet.is_new { "new " } else { "" },
            self.sheet.table.heading(self.sheet.column)
        ));
    }
}

impl Sheet {
    /// Whether its numbers are written as 7,5. The maximum tells best, then the marks, then any other cell.
    fn has_decimal_comma(&self) -> bool {
        let maximums = self.rows.iter().filter_map(|row| row.maximum);
        let marks = self.rows.iter().map(|row| self.table.cell(row.at, self.column));
        let cells = marks.chain(self.table.body().flat_map(|row| self.table.cells(row)));
        maximums.chain(cells.filter_map(Number::read)).find_map(|number| number.point) == Some(',')
    }
}

/// The site that exported `bytes`: Canvas if they are laid out as its gradebook, and else Moodle.
pub fn site_of(bytes: &[u8]) -> Format {
    if canvas::is_export(bytes) { Format::Canvas } else { Format::Moodle }
}

/// Fills in the gradebook that `bytes` are. `column` is the teacher's choice of one.
pub fn fill(format: Format, results: &Results, bytes: &[u8], column: Option<&str>) -> Result<Filled> {
    let wanted = column.map_or(Wanted::Assignment(&results.assignment), Wanted::Chosen);
    let sheet = if format == Format::Canvas { canvas::read(bytes, wanted) } else { moodle::read(bytes, wanted) }?;
    let notices = summary::warnings(results).into_iter().chain(sheet.table.warning()).map(Notice::from).collect();
    let (mut clerk, mut file) =
        (GradebookWriter { has_decimal_comma: sheet.has_decimal_comma(), sheet, notices }, Vec::new());
    clerk.fill_all(results);
    clerk.sheet.table.write(&mut file)?;
    Ok(Filled { file, notices: clerk.notices })
}

pub(super) fn write(format: Format, results: &Results, options: &Options, out: &mut dyn Write) -> Result<()> {
    let path = options.gradebook.as_deref().context("name the gradebook with --gradebook FILE")?;
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let Filled { file, notices } = fill(format, results, &bytes, options.column.as_deref())
        .with_context(|| format!("cannot fill in {}", path.display()))?;
    notices.iter().for_each(|notice| crate::filter::say(&format!("grade: {}\n", summary::line(&notice.to_string()))));
    Ok(out.write_all(&file)?)
}
