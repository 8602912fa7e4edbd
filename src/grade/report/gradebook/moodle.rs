//! Moodle's two files, whose headings are in the teacher's language.
//!
//! An assignment's grading worksheet (`mod/assign/gradingtable.php`) has the identifier, the name unless it is
//! hidden, logins, the status, the team if teams hand in, the grade, and next to it either the maximum or a scale.
//! The course's export (`grade/export/lib.php`) has the names, logins, and `Activity: Title (Form)` for each item.
//! It states no maximum.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::Regex;

use super::column::{Wanted, parts};
use super::headings::{self, Term};
use super::number::{Number, is_blank, is_word};
use super::owners::Student;
use super::table::Table;
use super::{Row, Sheet};
use crate::grade::regex;

/// A worksheet's identifier: the word for a participant, then the number that downloads carry.
static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| regex(r"^(\pL[^0-9@]*?)?\s*([0-9]+)$"));

fn is_identifier(cell: &str) -> bool {
    IDENTIFIER.captures(cell.trim()).is_some_and(|parts| parts.get(1).is_some())
}

fn find_header(rows: &[Vec<String>]) -> Option<usize> {
    let signs = [headings::IDENTIFIER, headings::FIRST_NAME, headings::FULL_NAME];
    let is_known = |row: &Vec<String>| row.len() > 1 && row.iter().any(|cell| signs.iter().any(|sign| sign.is(cell)));
    let is_item = |cell: &String| parts(cell).is_some_and(|(title, _)| title.contains(':'));
    let is_full = |row: &[String]| row.len() > 2 && row[..3].iter().all(|cell| !cell.trim().is_empty());
    let by_form = |at: &usize| {
        let heads_a_worksheet =
            !is_identifier(&rows[*at][0]) && rows.get(at + 1).is_some_and(|next| is_identifier(&next[0]));
        let heads_an_export =
            rows[*at].iter().any(is_item) && rows[at + 1..].iter().flatten().any(|cell| cell.contains('@'));
        is_full(&rows[*at]) && (heads_a_worksheet || heads_an_export)
    };
    rows.iter().position(is_known).or_else(|| (0..rows.len()).find(by_form))
}

/// A table, and the rows of it that are students'.
struct Export {
    table: Table,
    body: Vec<usize>,
}

impl Export {
    fn named(&self, term: Term) -> Option<usize> {
        self.table.column(|heading| term.is(heading))
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.body.iter().map(move |&row| self.table.cell(row, column))
    }

    fn is_all(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        !self.body.is_empty() && self.cells(column).all(test)
    }

    /// The columns that hold a login, an address or the school's number.
    fn logins(&self) -> Vec<usize> {
        let is_address = |cell: &str| cell.contains('@') && !cell.contains(char::is_whitespace);
        // What a student typed may hold an address too, but then not in most rows.
        let holds_addresses =
            |at: usize| 2 * self.cells(at).filter(|cell| is_address(cell)).count() >= self.body.len().max(1);
        (0..self.table.width())
            .filter(|&at| headings::LOGIN.is(self.table.heading(at)) || holds_addresses(at))
            .collect()
    }

    fn refuse_words(&self, column: usize) -> Result<()> {
        let is_no_number = |cell: &&str| is_word(cell) && !cell.eq_ignore_ascii_case("ex") || cell.ends_with('%');
        match self.cells(column).find(is_no_number) {
            Some(word) => bail!(
                "the column {:?} holds {word:?}, so it is marked on a scale or not shown in points; only points can be filled in",
                self.table.heading(column)
            ),
            None => Ok(()),
        }
    }

    fn row(&self, at: usize, mut student: Student, team: Option<usize>, column: usize) -> Row {
        self.table.cell(at, team).clone_into(&mut student.team);
        // Moodle once gave each member a folder, named for the team and then the member.
        student.also_called(&format!("{}{}", student.team, student.shown));
        let closed = self.table.cell(at, column).eq_ignore_ascii_case("ex").then(|| "excused".to_owned());
        Row { at, student, maximum: None, closed }
    }

    /// A worksheet's maximum, whatever it is called: one number in every row, after a column of marks.
    fn maximum_by_form(&self) -> Option<usize> {
        let is_fixed = |at: usize| {
            let first = self.cells(at).next().and_then(Number::read);
            first.is_some() && self.is_all(at, |cell| Number::read(cell) == first)
        };
        let holds_marks = |at: usize| self.is_all(at, |cell| is_blank(cell) || Number::read(cell).is_some());
        // The grade comes after the status, which is words, and after any column of student numbers.
        let is_last = |at: usize| at + 1 == self.table.width() || !is_fixed(at + 1);
        let follows_words = |at: usize| self.cells(at - 2).any(is_word);
        let found: Vec<usize> = (3..self.table.width())
            .filter(|&at| is_fixed(at) && holds_marks(at - 1) && is_last(at) && follows_words(at))
            .collect();
        found.first().copied().filter(|_| found.len() == 1)
    }

    /// A worksheet's scale: its steps, one a line, in every row.
    fn scale(&self) -> Option<usize> {
        let lists_steps = |at: &usize| {
            let first = self.cells(*at).next().unwrap_or_default();
            first.contains('\n') && self.is_all(*at, |cell| cell == first)
        };
        self.named(headings::SCALE)
            .or_else(|| (0..self.table.width()).find(lists_steps).filter(|_| self.named(headings::MAXIMUM).is_none()))
    }

    fn worksheet(self, ids: Option<usize>, wanted: Wanted<'_>) -> Result<Sheet> {
        let maximums = self.named(headings::MAXIMUM).or_else(|| self.maximum_by_form());
        if let Some(scale) = self.scale().filter(|&scale| maximums.is_none_or(|maximums| scale < maximums)) {
            let steps = self.cells(scale).next().unwrap_or_default().replace('\n', ", ");
            bail!("the assignment is marked on a scale ({steps}); only points can be filled in");
        }
        let usual = self.named(headings::GRADE).or(maximums.and_then(|at| at.checked_sub(1)));
        let all: Vec<usize> = (0..self.table.width()).filter(|&at| Some(at) != maximums && Some(at) != ids).collect();
        let column = match (wanted, usual) {
            (Wanted::Assignment(_), Some(usual)) => usual,
            _ => wanted.only(&self.table, &wanted.among(&self.table, &all, |heading| heading), &all)?,
        };
        if maximums.is_none() || Some(column) != usual {
            self.refuse_words(column)?;
        }
        let logins = self.logins();
        // Where names are hidden, the status comes second.
        let by_place = ids.map(|at| at + 1).filter(|at| at + 1 < column && !logins.contains(at));
        let by_place = by_place.filter(|_| !headings::GRADE.is(self.table.heading(column)) || !logins.is_empty());
        let names = self.named(headings::FULL_NAME).or(by_place);
        let (team, can_change) = (self.named(headings::GROUP), self.named(headings::CAN_CHANGE));
        let mut rows = Vec::new();
        for &at in &self.body {
            let cell = |column: Option<usize>| self.table.cell(at, column);
            let name = Some(cell(names)).filter(|name| !name.is_empty()).unwrap_or(cell(ids));
            let mut student = Student::new(name, logins.iter().map(|&login| cell(Some(login))));
            if let Some(parts) = IDENTIFIER.captures(cell(ids)) {
                student.id = Some(parts[2].to_owned());
                parts.get(1).map_or("", |word| word.as_str()).clone_into(&mut student.alias);
            }
            let mut row = self.row(at, student, team, column);
            row.maximum = Number::maximum(cell(maximums))?;
            row.closed = row.closed.or(headings::NO.is(cell(can_change)).then(|| "locked in Moodle".to_owned()));
            rows.push(row);
        }
        let comments = self.named(headings::COMMENTS);
        Ok(Sheet { table: self.table, rows, column, is_new: false, comments, maximums: None })
    }

    fn course(self, wanted: Wanted<'_>) -> Result<Sheet> {
        let (first, last) = (self.named(headings::FIRST_NAME), self.named(headings::LAST_NAME));
        let (first, last) = first.zip(last).unwrap_or((0, 1));
        let is_about_the_student = |at: usize| at == first || at == last || headings::LOGIN.is(self.table.heading(at));
        let in_points =
            |at: usize| parts(self.table.heading(at)).is_none_or(|(_, form)| !headings::NOT_POINTS.is(form));
        let open: Vec<usize> =
            (0..self.table.width()).filter(|&at| !is_about_the_student(at) && in_points(at)).collect();
        let found = wanted.among(&self.table, &open, title);
        let others: Vec<usize> = (0..self.table.width()).filter(|&at| !in_points(at)).collect();
        if let Some(&other) = wanted.among(&self.table, &others, title).first().filter(|_| found.is_empty()) {
            bail!("the column {:?} is not in points; export the grades as Real", self.table.heading(other));
        }
        let column = wanted.only(&self.table, &found, &open)?;
        self.refuse_words(column)?;
        let (logins, team) = (self.logins(), self.named(headings::GROUP));
        let row = |&at: &usize| {
            let cell = |column: usize| self.table.cell(at, column);
            self.row(at, Student::split(cell(first), cell(last), logins.iter().map(|&login| cell(login))), team, column)
        };
        let rows = self.body.iter().map(row).collect();
        Ok(Sheet { table: self.table, rows, column, is_new: false, comments: None, maximums: None })
    }
}

/// The name of the item that an export's heading stands for. A quiz of the same name is another item.
fn title(heading: &str) -> &str {
    let name = parts(heading).map_or(heading, |(name, _)| name);
    name.split_once(':').filter(|(kind, _)| headings::ASSIGNMENT.is(kind)).map_or(name, |(_, title)| title)
}

pub fn read(bytes: &[u8], wanted: Wanted<'_>) -> Result<Sheet> {
    let table = Table::read(bytes, find_header)?
        .context("it is not a Moodle export: it has no Identifier or First name column")?;
    // A note below the table fills one cell.
    let is_student =
        |&row: &usize| !table.is_filler(row) && table.cells(row).filter(|cell| !cell.is_empty()).count() > 1;
    let export = Export { body: table.body().filter(is_student).collect(), table };
    let ids = export.named(headings::IDENTIFIER).or(export.is_all(0, is_identifier).then_some(0));
    let has_split_names = export.named(headings::FIRST_NAME).is_some() && export.named(headings::LAST_NAME).is_some();
    if !has_split_names && (ids.is_some() || export.named(headings::FULL_NAME).is_some()) {
        export.worksheet(ids, wanted)
    } else {
        export.course(wanted)
    }
}
