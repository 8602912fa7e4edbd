//! The teacher's page, which shows the whole class.

use std::io::Write;

use anyhow::Result;
use minijinja::{Value, context};

use super::templates::render;
use crate::grade::explain::hints::hint;
use crate::grade::model::results::{Results, Status};
use crate::grade::report::class_summary::{self, StudentGroup};
use crate::grade::report::options::Reader;
use crate::grade::report::{run_text, student_summary};

/// In a larger class, the page shows the runs only of those who need review.
const MAX_CLASS_WITH_ALL_RUNS: usize = 500;
/// The chart has a bar for each tenth of the range, and this last one for full marks.
const FULL_MARKS_BAR: usize = 10;

/// Writes the page. With `student_pages`, each name links to that student's own page.
pub fn write_class(results: &Results, student_pages: Option<&[String]>, out: &mut dyn Write) -> Result<()> {
    let rows: Vec<Value> = (0..results.submissions.len()).map(|index| row(results, index, student_pages)).collect();
    let mistakes: Vec<Value> = class_summary::by_mistake(results).iter().map(mistake).collect();
    let values = context! {
        title => format!("{}: marks", results.assignment),
        run => results.run,
        warnings => class_summary::warnings(results),
        totals => class_summary::overview(results),
        spread => chart_of_marks(results),
        hardest => class_summary::hardest_cases(results),
        mistakes,
        rows,
    };
    render("class.html", values, out)
}

fn row(results: &Results, index: usize, student_pages: Option<&[String]>) -> Value {
    let graded = &results.submissions[index];
    let shows_run = graded.status != Status::Graded || results.submissions.len() <= MAX_CLASS_WITH_ALL_RUNS;
    context! {
        index,
        name => graded.name,
        status => graded.status,
        score => graded.score,
        language => graded.about.language,
        is_flagged => graded.score.is_some() && graded.is_stale(),
        page => student_pages.map(|pages| &pages[index]),
        summary => student_summary::table_note(graded),
        details => if shows_run { run_text::diagnosis(graded, Reader::Teacher) } else { None },
        notes => graded.about.notes,
    }
}

fn mistake(group: &StudentGroup<'_>) -> Value {
    context! { id => group.key, hint => hint(group.key), names => group.names }
}

/// The bars that show how the marks are spread, with the best marks first.
fn chart_of_marks(results: &Results) -> Vec<Value> {
    let mut counts = [0; FULL_MARKS_BAR + 1];
    for graded in &results.submissions {
        if let Some(score) = graded.score {
            let tenth = (10.0 * score / graded.max_score) as usize;
            counts[tenth.min(FULL_MARKS_BAR)] += 1;
        }
    }
    let longest = counts.into_iter().max().unwrap_or(0).max(1);
    let mut bars = Vec::new();
    for (tenth, count) in counts.into_iter().enumerate().rev() {
        let label =
            if tenth == FULL_MARKS_BAR { "100%".to_owned() } else { format!("{}–{}%", 10 * tenth, 10 * tenth + 9) };
        bars.push(context! { label, count, width => 100 * count / longest });
    }
    bars
}
