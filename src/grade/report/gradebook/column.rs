//! Chooses the column for the marks.

use anyhow::{Result, bail};
use serde::Serialize;

use super::choices::MissingChoice;
use super::table::Table;
use crate::grade::model::name_forms::{is_same_title, words};

/// What the column is known by.
#[derive(Clone, Copy)]
pub enum WantedColumn<'a> {
    /// The assignment's name, which must be the column's whole title.
    OfAssignment(&'a str),
    /// What the teacher gave to `--column`: a heading, a whole title, or some words of one.
    Chosen(&'a str),
    /// The heading of a column that is to be added.
    New(&'a str),
}

/// The columns that a teacher can choose from.
#[derive(Serialize)]
pub struct Columns {
    pub headings: Vec<String>,
    /// Whether the site makes a new item of a column that is added to the file.
    pub can_add: bool,
}

/// How well a heading fits, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WholeHeading,
    Title,
    SomeWords,
}

/// Splits a heading as Canvas and Moodle write it, `Title (detail)`, into those two.
pub fn title_and_detail(heading: &str) -> Option<(&str, &str)> {
    let (title, detail) = heading.strip_suffix(')')?.rsplit_once('(')?;
    Some((title.trim(), detail.trim()))
}

/// For [`WantedColumn::best_fits`], where a heading is all title.
pub fn whole_heading(heading: &str) -> &str {
    heading
}

impl<'a> WantedColumn<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::OfAssignment(name) | Self::Chosen(name) | Self::New(name) => name,
        }
    }

    /// Those of `columns` that fit best. `title_of` gives the name of the assignment that a heading stands for.
    pub fn best_fits(self, table: &Table, columns: &[usize], title_of: fn(&str) -> &str) -> Vec<usize> {
        let mut fits = Vec::new();
        for &column in columns {
            let heading = table.heading(column);
            if let Some(fit) = self.fit(heading, title_of(heading)) {
                fits.push((fit, column));
            }
        }
        let best = fits.iter().map(|&(fit, _)| fit).min();
        fits.into_iter().filter(|&(fit, _)| Some(fit) == best).map(|(_, column)| column).collect()
    }

    fn fit(self, heading: &str, title: &str) -> Option<Fit> {
        match self {
            Self::Chosen(name) if heading == name.trim() => Some(Fit::WholeHeading),
            _ if is_same_title(title, self.name()) => Some(Fit::Title),
            Self::Chosen(name) if contains_words(heading, name) => Some(Fit::SomeWords),
            _ => None,
        }
    }

    /// The one column that was `found`. If there is none, the error lists the `candidates`.
    pub fn exactly_one(self, table: &Table, found: &[usize], candidates: &[usize]) -> Result<usize> {
        let (how_many, listed) = match found {
            [only] => return Ok(*only),
            [] => ("no", candidates),
            _ => ("more than one", found),
        };
        let headings = table.headings(listed).join(", ");
        let message = format!("{how_many} column is called {:?}; choose one with --column: {headings}", self.name());
        bail!(MissingChoice::Column { message })
    }

    /// The one of `candidates` that it names, in a gradebook to which no column can be added.
    pub fn among_existing(self, table: &Table, candidates: &[usize], title_of: fn(&str) -> &str) -> Result<usize> {
        if let Self::New(_) = self {
            bail!("this gradebook takes no new column; add the item on the site, and export it again");
        }
        self.exactly_one(table, &self.best_fits(table, candidates, title_of), candidates)
    }

    /// Refuses to add a column if one was `found` under its name.
    pub fn check_is_unused(self, table: &Table, found: &[usize]) -> Result<()> {
        if let Some(&column) = found.first() {
            bail!(
                "it has the column {:?} already; fill that in, or give the new one another name",
                table.heading(column)
            );
        }
        Ok(())
    }
}

fn contains_words(heading: &str, phrase: &str) -> bool {
    let phrase = words(phrase);
    !phrase.is_empty() && words(heading).windows(phrase.len()).any(|window| window == phrase)
}
