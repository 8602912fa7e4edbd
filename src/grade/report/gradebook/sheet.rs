//! What a site's export says, once it is understood. It is the same for every site.

use super::matching::Student;
use super::number::Number;
use super::table::Table;

pub struct Sheet {
    pub table: Table,
    pub rows: Vec<StudentRow>,
    pub marks_column: usize,
    /// Whether the column for the marks was added to the export.
    pub is_new_column: bool,
    /// Whether the column gets its maximum only when the file is imported, so that it can be the grader's full mark.
    pub sets_maximum: bool,
    /// The column for what to fix and the teacher's notes.
    pub comments_column: Option<usize>,
    /// The column that says whether a comment is HTML.
    pub comment_format_column: Option<usize>,
    /// The keys of the site's words for a mark that has not been given yet.
    pub blank_marks: &'static [&'static str],
    /// What the teacher should know of this export.
    pub warning: Option<&'static str>,
    /// The row that states each column's maximum.
    pub maximums_row: Option<usize>,
}

pub struct StudentRow {
    /// Its place in the table.
    pub index: usize,
    pub student: Student,
    pub maximum: Option<Number>,
    /// Why the mark in it may not be changed.
    pub locked_because: Option<String>,
}

impl StudentRow {
    /// Canvas writes a maximum of 0 for extra credit, which says nothing of what full marks earn.
    pub fn known_maximum(&self) -> Option<f64> {
        self.maximum.map(|maximum| maximum.value).filter(|&value| value > 0.0)
    }
}

impl Sheet {
    /// A sheet whose marks go in a column that it has, and that takes no comments.
    pub fn new(table: Table, rows: Vec<StudentRow>, marks_column: usize) -> Self {
        Self {
            table,
            rows,
            marks_column,
            is_new_column: false,
            sets_maximum: false,
            comments_column: None,
            comment_format_column: None,
            blank_marks: &[],
            warning: None,
            maximums_row: None,
        }
    }

    /// Whether its numbers are written as 7,5. The maximum tells best, then the marks, then any other cell.
    pub fn has_decimal_comma(&self) -> bool {
        let maximums = self.rows.iter().filter_map(|row| row.maximum);
        let marks = self.rows.iter().map(|row| self.table.cell(row.index, self.marks_column));
        let all_cells = self.table.body().flat_map(|row| self.table.cells(row));
        let mut numbers = maximums.chain(marks.chain(all_cells).filter_map(Number::read));
        numbers.find_map(|number| number.decimal_mark) == Some(',')
    }
}
