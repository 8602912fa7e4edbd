//! HTML: a page for the teacher, and one for each student. Each is one file that loads nothing.

pub mod frames;

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::LazyLock;

use anyhow::Result;
use minijinja::{Environment, Value, context};

use super::{decided, panel, summary};
use crate::grade::explain::hints::hint;
use crate::grade::fingerprint;
use crate::grade::model::results::{AppliedDecision, CaseResult, Choice, Graded, Results, Status, Verdict};
use crate::grade::model::visible;

/// In every page of ours.
pub const SIGNATURE: &str = r#"<meta name="generator" content="answerkey">"#;
pub const STYLE: &str = include_str!("style.css");
/// In a larger class, the teacher's page shows the runs only of those who need review.
const MOST_DETAILED: usize = 500;

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    templates.add_global("style", Value::from_safe_string(STYLE.to_owned()));
    templates.add_global("script", Value::from_safe_string(include_str!("page.js").to_owned()));
    templates.add_filter("number", summary::number);
    // Besides the usual escapes: no line of the page may read as a command in a CI log.
    templates.set_formatter(|out, state, value| match value.as_str().filter(|_| !value.is_safe()) {
        Some(text) => Ok(out.write_str(
            &minijinja::HtmlEscape(&visible::text(text)).to_string().replace("::", "&#58;:").replace("##[", "##&#91;"),
        )?),
        None => minijinja::escape_formatter(out, state, value),
    });
    for (name, source) in [
        ("page.html", include_str!("page.html")),
        ("class.html", include_str!("class.html")),
        ("student.html", include_str!("student.html")),
    ] {
        templates.add_template(name, source).unwrap_or_else(|error| unreachable!("{error}"));
    }
    templates
});

fn render(name: &str, values: Value, out: &mut dyn Write) -> Result<()> {
    Ok(writeln!(out, "{}", TEMPLATES.get_template(name)?.render(values)?)?)
}

/// A file name for each student's page, safe on any system and different from all the others.
pub fn page_names(results: &Results) -> Vec<String> {
    let safe = |name: &str| {
        name.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect::<String>()
    };
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    results.submissions.iter().for_each(|graded| *uses.entry(safe(&graded.name).to_lowercase()).or_default() += 1);
    let page = |graded: &Graded| match safe(&graded.name) {
        name if uses[&name.to_lowercase()] == 1 && !name.is_empty() => format!("{name}.html"),
        name => format!("{name}-{}.html", &fingerprint([&graded.name])[..8]),
    };
    results.submissions.iter().map(page).collect()
}

/// How many marks fall in each tenth of the range, and how many are full.
fn spread(results: &Results) -> Vec<Value> {
    let mut counts = [0; 11];
    for (score, most) in results.submissions.iter().filter_map(|graded| Some((graded.score?, graded.max_score))) {
        counts[((10.0 * score / most) as usize).min(10)] += 1;
    }
    let most = counts.into_iter().max().unwrap_or(0).max(1);
    let label =
        |tenth: usize| if tenth == 10 { "100%".to_owned() } else { format!("{}–{}%", 10 * tenth, 10 * tenth + 9) };
    counts
        .into_iter()
        .enumerate()
        .rev()
        .map(|(tenth, count)| context! { label => label(tenth), count, width => 100 * count / most })
        .collect()
}

/// The teacher's page. With `pages`, each name links to that student's own.
pub fn write_class(results: &Results, pages: Option<&[String]>, out: &mut dyn Write) -> Result<()> {
    let row = |(at, graded): (usize, &Graded)| {
        let is_detailed = graded.status != Status::Graded || results.submissions.len() <= MOST_DETAILED;
        let details = is_detailed.then(|| panel::diagnosis(graded)).flatten();
        let Graded { name, status, score, .. } = graded;
        let is_flagged = graded.score.is_some() && graded.is_stale();
        context! { at, name, status, score, details, is_flagged, page => pages.map(|pages| &pages[at]), gist => summary::gist(graded), notes => graded.about.notes, language => graded.about.language }
    };
    let group = |(id, students): (&str, Vec<&Graded>)| context! { id, hint => hint(id), names => students.iter().map(|graded| &graded.name).collect::<Vec<_>>() };
    let values = context! {
        title => format!("{}: marks", results.assignment),
        run => results.run,
        warnings => summary::warnings(results),
        totals => summary::totals(results),
        spread => spread(results),
        hardest => summary::hardest(results),
        mistakes => summary::by_mistake(results).into_iter().map(group).collect::<Vec<_>>(),
        rows => results.submissions.iter().enumerate().map(row).collect::<Vec<_>>(),
    };
    render("class.html", values, out)
}

/// One student's page, which shows nobody else.
pub fn write_student(results: &Results, graded: &Graded, out: &mut dyn Write) -> Result<()> {
    let mut graded = graded.clone();
    if results.run.settings.hide {
        graded.hide_generated();
    }
    let diagnosed = graded.diagnosis.as_ref().map(|diagnosis| &diagnosis.evidence);
    let case = |case: &CaseResult| {
        let run = case.evidence.as_deref().filter(|evidence| Some(*evidence) != diagnosed).map(frames::view);
        context! { name => case.name, verdict => case.verdict, message => case.message, passed => case.verdict == Verdict::Accepted, run }
    };
    let mut comments: Vec<AppliedDecision> = graded.decisions();
    comments.retain(|own| matches!(own.decision.choice, Choice::Comment { .. }));
    let values = context! {
        title => format!("{}: {}", results.assignment, graded.name),
        mark => summary::mark(&graded),
        is_full => graded.has_full_marks(),
        passed => summary::passed(&graded),
        remarks => summary::remarks_with(&graded, |choice| !matches!(choice, Choice::Comment { .. })),
        comments,
        rules => graded.score.map(|_| decided::points_by_rule(&graded)),
        diagnosis => graded.diagnosis,
        run => diagnosed.map(frames::view),
        cases => graded.cases.iter().filter(|_| graded.status != Status::GraderError).map(case).collect::<Vec<_>>(),
    };
    render("student.html", values, out)
}
