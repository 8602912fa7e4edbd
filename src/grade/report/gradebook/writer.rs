//! Writes marks into a sheet, and notes everything that it changes or leaves.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};

use super::choices::{Choices, MissingChoice};
use super::matching::{Roster, Student};
use super::notice::{Notice, OccupiedCell};
use super::number::{Number, is_blank};
use super::sheet::{Sheet, StudentRow};
use crate::grade::model::name_forms::key;
use crate::grade::model::results::{Graded, Results, Run, hundredths, rounded};
use crate::grade::report::formatting::number;
use crate::grade::report::{class_summary, decision_text, student_summary};
use crate::text::plural;

/// A gradebook with the marks in it.
pub struct FilledGradebook {
    pub file: Vec<u8>,
    pub notices: Vec<Notice>,
    /// The cells that held something else, whether they were kept or replaced.
    pub occupied: Vec<OccupiedCell>,
    /// The heading of the column that was filled in.
    pub heading: String,
    pub is_new_column: bool,
}

pub struct GradebookWriter<'c> {
    sheet: Sheet,
    choices: &'c Choices,
    has_decimal_comma: bool,
    notices: Vec<Notice>,
    noted_once: BTreeSet<String>,
    occupied: Vec<OccupiedCell>,
}

impl<'c> GradebookWriter<'c> {
    pub fn new(sheet: Sheet, choices: &'c Choices) -> Self {
        Self {
            has_decimal_comma: sheet.has_decimal_comma(),
            sheet,
            choices,
            notices: Vec::new(),
            noted_once: BTreeSet::new(),
            occupied: Vec::new(),
        }
    }

    pub fn fill(mut self, results: &Results) -> Result<FilledGradebook> {
        let of_the_file = self.sheet.table.warning().into_iter().chain(self.sheet.warning.map(str::to_owned));
        for warning in class_summary::warnings(results).into_iter().chain(of_the_file) {
            self.note(warning);
        }
        self.settle_maximum(results)?;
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
        Ok(FilledGradebook {
            file,
            notices: self.notices,
            occupied: self.occupied,
            heading: self.sheet.table.heading(self.sheet.marks_column).to_owned(),
            is_new_column: self.sheet.is_new_column,
        })
    }

    /// Gives every row a maximum. Only a column that the import itself makes can take the grader's full mark.
    fn settle_maximum(&mut self, results: &Results) -> Result<()> {
        let heading = self.sheet.table.heading(self.sheet.marks_column).to_owned();
        if let Some(stated) = self.choices.maximum {
            ensure!(stated.is_finite() && stated > 0.0, "the maximum must be above 0, not {stated}");
            if let Some(own) = self.sheet.rows.iter().filter_map(StudentRow::known_maximum).find(|&own| own != stated) {
                bail!("it states the maximum {} for the column {heading:?}, not {}", number(own), number(stated));
            }
        }
        if self.sheet.rows.iter().all(|row| row.known_maximum().is_some()) {
            return Ok(());
        }
        let full_marks = results.submissions.iter().map(|graded| graded.max_score);
        let full_mark = full_marks.reduce(f64::max).unwrap_or(results.run.settings.points);
        let Some(value) = self.choices.maximum.or(self.sheet.sets_maximum.then_some(full_mark)) else {
            bail!(MissingChoice::Maximum { heading });
        };
        for row in &mut self.sheet.rows {
            row.maximum = Some(Number { value, decimal_mark: None });
        }
        match self.sheet.maximums_row {
            Some(row) if self.sheet.table.cell(row, self.sheet.marks_column).is_empty() => {
                self.set_cell("Points Possible", row, self.sheet.marks_column, self.format_number(value));
            }
            None if self.sheet.is_new_column => {
                self.note(format!("give the new column the maximum {} on the site", number(value)));
            }
            _ => {}
        }
        Ok(())
    }

    /// Returns how many rows got a mark.
    fn fill_rows(&mut self, rows: &[StudentRow], results: &Results) -> usize {
        let submissions_by_row = self.match_submissions(rows, results);
        let mut filled_count = 0;
        for (position, row) in rows.iter().enumerate() {
            let Student { name, id, name_keys, .. } = &row.student;
            let Some(submissions) = submissions_by_row.get(&position) else {
                self.notices.push(Notice::Missing {
                    name: name.clone(),
                    id: id.clone(),
                    also_called: name_keys.clone(),
                    cell: self.sheet.table.cell(row.index, self.sheet.marks_column).to_owned(),
                    locked_because: row.locked_because.clone(),
                });
                continue;
            };
            match self.fill_row(row, submissions, &results.run) {
                Ok(has_our_mark) => filled_count += usize::from(has_our_mark),
                Err(cause) => self.note(format!("left as it was: {name} ({cause})")),
            }
        }
        filled_count
    }

    /// The submissions that belong to each row, by its position in `rows`.
    fn match_submissions<'r>(&mut self, rows: &[StudentRow], results: &'r Results) -> BTreeMap<usize, Vec<&'r Graded>> {
        let roster = Roster::new(rows.iter().map(|row| &row.student).collect());
        let mut submissions_by_row = BTreeMap::<usize, Vec<&Graded>>::new();
        for graded in &results.submissions {
            match roster.owners_of(graded) {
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

    /// The one of a row's `submissions` that counts. Work goes before a mark for handing in nothing.
    fn submission_that_counts<'r>(&mut self, submissions: &[&'r Graded]) -> Option<&'r Graded> {
        let (absences, work): (Vec<&Graded>, Vec<&Graded>) = submissions.iter().partition(|graded| graded.is_absent());
        match (&work[..], &absences[..]) {
            ([], [absence]) => Some(absence),
            ([graded], _) => {
                for absence in &absences {
                    self.note(format!("{} has handed in as {}, so that mark counts", absence.name, graded.name));
                }
                Some(graded)
            }
            _ => None,
        }
    }

    /// Fills in one row from the submissions that belong to it, or says why not. Returns whether it has our mark.
    fn fill_row(&mut self, row: &StudentRow, submissions: &[&Graded], run: &Run) -> Result<bool, String> {
        let graded = self.submission_that_counts(submissions).ok_or("more than one submission")?;
        let Some(score) = graded.score else { return Err(graded.status.to_string()) };
        if let Some(cause) = &row.locked_because {
            return Err(cause.clone());
        }
        let maximum = row.known_maximum().ok_or("its maximum is not above 0")?;
        let mark = self.scale(score, graded.max_score, maximum);
        // Values are compared and not texts, so that 10.00 is not changed to 10.
        let old_mark = Number::read(self.sheet.table.cell(row.index, self.sheet.marks_column));
        let is_another_mark = old_mark.is_none_or(|old| old.value != mark && old.value != hundredths(mark));
        if is_another_mark && !self.set_unless_occupied(row, self.sheet.marks_column, self.format_number(mark)) {
            return Ok(false);
        }

        let decisions = decision_text::sentences(graded, |_| true).join(" ");
        if !decisions.is_empty() {
            self.notices.push(Notice::Decided { text: format!("{}: {decisions}", row.student.name) });
        }
        if score > graded.max_score {
            self.note_once("a bonus takes a mark past the maximum, which the site may refuse".to_owned());
        }
        self.fill_comment(row, graded, run, is_another_mark && old_mark.is_some());
        Ok(true)
    }

    fn fill_comment(&mut self, row: &StudentRow, graded: &Graded, run: &Run, was_mark_replaced: bool) {
        let Some(column) = self.sheet.comments_column else { return };
        let mut shown = graded.clone();
        shown.hide_from_students(run);
        let decisions = decision_text::sentences_for_student(&shown, |_| true);
        let comment = [student_summary::short_diagnosis(&shown), decisions].concat().join(" ");
        if !comment.is_empty() {
            // The sites read a comment as HTML.
            let html = comment.replace('&', "&amp;").replace('<', "&lt;").replace('\n', "<br>");
            if self.set_unless_occupied(row, column, html)
                && let Some(format_column) = self.sheet.comment_format_column
            {
                self.set_cell(&row.student.name, row.index, format_column, "HTML".to_owned());
            }
        } else if was_mark_replaced && !self.sheet.table.cell(row.index, column).is_empty() {
            self.note(format!("the comment for {} stays, and may be about the earlier mark", row.student.name));
        }
    }

    /// Writes a cell that is blank, or that the teacher has chosen to replace. Returns whether it now holds `new`.
    fn set_unless_occupied(&mut self, row: &StudentRow, column: usize, new: String) -> bool {
        let old = self.sheet.table.cell(row.index, column);
        if !is_blank(old) && !self.sheet.blank_marks.contains(&key(old).as_str()) && old != new {
            let cell = OccupiedCell {
                place: (row.index, column),
                whose: row.student.name.clone(),
                heading: self.sheet.table.heading(column).to_owned(),
                old: old.to_owned(),
                new: new.clone(),
            };
            self.occupied.push(cell.clone());
            if !self.choices.replaces_all && !self.choices.replaces.contains(&cell.place) {
                self.notices.push(Notice::Kept(cell));
                return false;
            }
        }
        self.set_cell(&row.student.name, row.index, column, new);
        true
    }

    /// `score`, which is out of `full_mark`, on the scale of the gradebook's own maximum.
    fn scale(&mut self, score: f64, full_mark: f64, maximum: f64) -> f64 {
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
        if self.noted_once.insert(new.clone()) {
            self.note(new);
        }
    }
}
