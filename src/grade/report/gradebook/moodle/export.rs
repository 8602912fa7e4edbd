//! What Moodle's two files have in common.

use anyhow::{Context, Result, bail};

use super::headings::{self, Translations};
use super::identifier::is_identifier;
use crate::grade::report::gradebook::column::title_and_detail;
use crate::grade::report::gradebook::matching::Student;
use crate::grade::report::gradebook::number::has_letters;
use crate::grade::report::gradebook::sheet::StudentRow;
use crate::grade::report::gradebook::table::Table;

/// A table, and which of its rows are students'.
pub struct Export {
    pub table: Table,
    pub student_rows: Vec<usize>,
    team_column: Option<usize>,
}

impl Export {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let table = Table::read(bytes, find_header)?
            .context("it is not a Moodle export: it has no Identifier or First name column")?;
        let student_rows = table.body().filter(|&row| is_student_row(&table, row)).collect();
        let team_column = table.find_column(|heading| headings::GROUP.matches(heading));
        Ok(Self { table, student_rows, team_column })
    }

    pub fn column_named(&self, name: Translations) -> Option<usize> {
        self.table.find_column(|heading| name.matches(heading))
    }

    /// The columns of the first name and the last name, if the headings name both.
    pub fn split_name_columns(&self) -> Option<(usize, usize)> {
        Some((self.column_named(headings::FIRST_NAME)?, self.column_named(headings::LAST_NAME)?))
    }

    /// The students' cells in `column`.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.student_rows.iter().map(move |&row| self.table.cell(row, column))
    }

    /// Whether there are students, and all their cells in `column` pass `test`.
    pub fn all_cells(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        !self.student_rows.is_empty() && self.cells(column).all(test)
    }

    /// The columns that hold a login, an email address or the school's number.
    pub fn login_columns(&self) -> Vec<usize> {
        self.table
            .columns_where(|column| headings::LOGIN.matches(self.table.heading(column)) || self.holds_addresses(column))
    }

    /// What a student typed may hold an address too, but then not in most rows.
    fn holds_addresses(&self, column: usize) -> bool {
        let addresses = self.cells(column).filter(|cell| cell.contains('@') && !cell.contains(char::is_whitespace));
        2 * addresses.count() >= self.student_rows.len().max(1)
    }

    pub fn check_holds_points(&self, column: usize) -> Result<()> {
        for cell in self.cells(column) {
            if (has_letters(cell) && !is_excused(cell)) || cell.ends_with('%') {
                bail!(
                    "the column {:?} holds {cell:?}, so it is marked on a scale or not shown in points; only points \
                     can be filled in",
                    self.table.heading(column)
                );
            }
        }
        Ok(())
    }

    /// The row at `index`, which is that of `student`.
    pub fn student_row(&self, index: usize, mut student: Student, marks_column: usize) -> StudentRow {
        student.team = self.table.cell(index, self.team_column).to_owned();
        // Older versions of Moodle give each member of a team a folder, named for the team and then the member.
        student.also_called(&format!("{}{}", student.team, student.name));
        let locked_because = is_excused(self.table.cell(index, marks_column)).then(|| "excused".to_owned());
        StudentRow { index, student, maximum: None, locked_because }
    }
}

fn is_excused(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("ex")
}

/// A note below the table fills only one cell.
fn is_student_row(table: &Table, row: usize) -> bool {
    !table.is_filler(row) && table.cells(row).filter(|cell| !cell.is_empty()).count() > 1
}

fn find_header(rows: &[Vec<String>]) -> Option<usize> {
    if let Some(header) = rows.iter().position(|row| has_known_heading(row)) {
        return Some(header);
    }
    (0..rows.len()).find(|&index| looks_like_header(&rows[index], &rows[index + 1..]))
}

fn has_known_heading(row: &[String]) -> bool {
    let known = [headings::IDENTIFIER, headings::FIRST_NAME, headings::FULL_NAME];
    row.len() > 1 && row.iter().any(|cell| known.iter().any(|name| name.matches(cell)))
}

/// Knows a header in an unknown language by its form, and by that of the rows below it.
fn looks_like_header(row: &[String], rows_below: &[Vec<String>]) -> bool {
    if row.len() < 3 || row[..3].iter().any(|cell| cell.trim().is_empty()) {
        return false;
    }
    let heads_a_worksheet = !is_identifier(&row[0]) && rows_below.first().is_some_and(|next| is_identifier(&next[0]));
    if heads_a_worksheet {
        return true;
    }
    let has_grade_item = row.iter().filter_map(|cell| title_and_detail(cell)).any(|(title, _)| title.contains(':'));
    has_grade_item && rows_below.iter().flatten().any(|cell| cell.contains('@'))
}
