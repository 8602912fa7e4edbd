//! Writes marks into a sheet, and notes everything that it changes or leaves.

use std::collections::BTreeMap;

use anyhow::Result;

use super::matching::{Student, owners_of};
use super::notice::Notice;
use super::number::Number;
use super::sheet::{Sheet, StudentRow};
use crate::grade::model::results::{Graded, Results, hundredths, rounded};
use crate::grade::report::formatting::number;
use crate::grade::report::{class_summary, decision_text};
use crate::text::plural;

/// A gradebook with the marks in it.
pub struct FilledGradebook {
    pub file: Vec<u8>,
    pub notices: Vec<Notice>,
}

pub struct GradebookWriter {
    sheet: Sheet,
    has_decimal_comma: bool,
    notices: Vec<Notice>,
}

impl GradebookWriter {
    pub fn new(sheet: Sheet) -> Self {
        Self { has_decimal_comma: sheet.has_decimal_comma(), sheet, notices: Vec::new() }
    }

    pub fn fill(mut self, results: &Results) -> Result<FilledGradebook> {
        for warning in class_summary::warnings(results).into_iter().chain(self.sheet.table.warning()) {
            self.note(warning);
        }
        if let Some(full_mark) = results.submissions.iter().map(|graded| graded.max_score).reduce(f64::max) {
            self.add_missing_maximum(full_mark);
        }
        let rows = std::mem::take(&mut self.sheet.rows);
        let filled_count = self.fill_rows(&rows, results);
        self.note_once(format!(
            "filled in {filled_count} of {} in the {} {:?}",
            plural(rows.len(), "row"),
            if self.sheet.is_new_column { "new column" } else { "column" },
            self.sheet.table.heading(self.sheet.marks_column)
        ));

        let mut file = Vec::new();
        self.sheet.table.write(&mut file)?;
        Ok(FilledGradebook { file, notices: self.notices })
    }

    /// Gives a column that has no maximum the grader's, where the site takes one from the file.
    fn add_missing_maximum(&mut self, full_mark: f64) {
        let Some(maximums_row) = self.sheet.maximums_row else { return };
        if !self.sheet.table.cell(maximums_row, self.sheet.marks_column).is_empty() {
            return;
        }
        self.set_cell("Points Possible", maximums_row, self.sheet.marks_column, self.format_number(full_mark));
        for row in &mut self.sheet.rows {
            row.maximum = Some(Number { value: full_mark, decimal_mark: None });
        }
    }

    /// Returns how many rows got a mark.
    fn fill_rows(&mut self, rows: &[StudentRow], results: &Results) -> usize {
        let submissions_by_row = self.match_submissions(rows, results);
        let mut filled_count = 0;
        for (position, row) in rows.iter().enumerate() {
            let Student { name, id, .. } = &row.student;
            let Some(submissions) = submissions_by_row.get(&position) else {
                self.notices.push(Notice::Missing { name: name.clone(), id: id.clone() });
                continue;
            };
            match self.fill_row(row, submissions) {
                Ok(()) => filled_count += 1,
                Err(cause) => self.note(format!("left as it was: {name} ({cause})")),
            }
        }
        filled_count
    }

    /// The submissions that belong to each row, by its position in `rows`.
    fn match_submissions<'r>(&mut self, rows: &[StudentRow], results: &'r Results) -> BTreeMap<usize, Vec<&'r Graded>> {
        let students: Vec<&Student> = rows.iter().map(|row| &row.student).collect();
        let mut submissions_by_row = BTreeMap::<usize, Vec<&Graded>>::new();
        for graded in &results.submissions {
            match owners_of(graded, &students) {
                Ok(owners) => {
                    for position in owners {
                        submissions_by_row.entry(position).or_default().push(graded);
                    }
                }
                Err(cause) => self.note(format!("not matched: {} {cause}", graded.name)),
            }
        }
        submissions_by_row
    }

    /// Fills in one row from the submissions that belong to it, or says why not.
    fn fill_row(&mut self, row: &StudentRow, submissions: &[&Graded]) -> Result<(), String> {
        let [graded] = submissions else { return Err("more than one submission".to_owned()) };
        let Some(score) = graded.score else { return Err(graded.status.to_string()) };
        if let Some(cause) = &row.locked_because {
            return Err(cause.clone());
        }
        let mark = self.scale(score, graded.max_score, row.maximum);
        // Values are compared and not texts, so that 10.00 is not changed to 10.
        let old_mark = Number::read(self.sheet.table.cell(row.index, self.sheet.marks_column));
        if old_mark.is_none_or(|old| old.value != mark) {
            self.set_cell(&row.student.name, row.index, self.sheet.marks_column, self.format_number(mark));
        }

        let decisions = decision_text::sentences(graded, |_| true).join(" ");
        if decisions.is_empty() {
            return Ok(());
        }
        self.notices.push(Notice::Decided { text: format!("{}: {decisions}", row.student.name) });
        if score > graded.max_score {
            self.note_once("a bonus takes a mark past the maximum, which the site may refuse".to_owned());
        }
        if let Some(column) = self.sheet.comments_column
            && self.sheet.table.cell(row.index, column).is_empty()
        {
            // Moodle reads a comment as HTML.
            self.set_cell(&row.student.name, row.index, column, decisions.replace('&', "&amp;").replace('<', "&lt;"));
        }
        Ok(())
    }

    /// `score`, which is out of `full_mark`, on the scale of the gradebook's own maximum.
    fn scale(&mut self, score: f64, full_mark: f64, maximum: Option<Number>) -> f64 {
        let Some(maximum) = maximum.map(|maximum| maximum.value).filter(|&maximum| maximum > 0.0) else {
            self.note_once(format!(
                "warning: the gradebook states no maximum, so the marks are out of {}; if the site has another, \
                 grade again with --points",
                number(full_mark)
            ));
            return score;
        };
        if maximum == full_mark {
            return score;
        }
        self.note_once(format!("scaled from {} points to the gradebook's {}", number(full_mark), number(maximum)));
        let scaled = score * maximum / full_mark;
        // A bonus may take a mark past the maximum, where `rounded` would cap it.
        if score > full_mark { hundredths(scaled) } else { rounded(scaled, maximum) }
    }

    /// The one place where a cell is changed, so that no change goes without a notice.
    fn set_cell(&mut self, row_name: &str, row: usize, column: usize, new: String) {
        let old = self.sheet.table.cell(row, column);
        if old == new {
            return;
        }
        self.notices.push(Notice::Changed {
            whose: row_name.to_owned(),
            heading: self.sheet.table.heading(column).to_owned(),
            old: old.to_owned(),
            new: new.clone(),
        });
        self.sheet.table.set(row, column, new);
    }

    fn format_number(&self, value: f64) -> String {
        let text = number(value);
        if self.has_decimal_comma { text.replace('.', ",") } else { text }
    }

    fn note(&mut self, text: String) {
        self.notices.push(Notice::Other { text });
    }

    fn note_once(&mut self, new: String) {
        if !self.notices.iter().any(|notice| matches!(notice, Notice::Other { text } if *text == new)) {
            self.note(new);
        }
    }
}
