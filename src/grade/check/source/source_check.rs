//! Holds a submission's source against each rule.

use std::borrow::Cow;

use super::constructs::Construct;
use super::demand::Demand;
use super::name_paths::name_parts;
use super::outside_names;
use super::recursion::{self, SourcePlace};
use super::student_names::StudentNames;
use super::unused_main::without_main;
use crate::grade::build::language::{self, Language};
use crate::grade::check::context::CheckContext;
use crate::grade::check::interface::Check;
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::model::outcome::Outcome;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::visible;
use crate::grade::syntax::{Files, Syntax};

pub struct Source {
    pub demands: Vec<Demand>,
    /// The share of all the points that breaking one costs.
    pub share: f64,
    /// The teacher's own code that calls the student's.
    pub callers: String,
    /// Whether the student's `main` is ever run. It is not where only calls or tests use the code.
    pub runs_main: bool,
}

/// The files that the rules apply to.
struct ParsedFiles<'f> {
    paths: Vec<&'f str>,
    /// One for each path.
    syntaxes: Vec<Syntax<'f>>,
    names: StudentNames,
}

impl<'f> ParsedFiles<'f> {
    /// It is `None` if there is no code, or some is in a language that has no grammar here. A header is taken to be
    /// in the `main_language`.
    fn parse(files: &'f Files, mut paths: Vec<&'f str>, main_language: Option<&'static Language>) -> Option<Self> {
        paths.retain(|path| !path.ends_with(".json") && !path.ends_with(".toml"));
        if paths.is_empty() {
            return None;
        }
        let mut syntaxes = Vec::new();
        let mut names = StudentNames::default();
        for &path in &paths {
            let syntax = language::of(path).or(main_language)?.parse(&files.source[path])?;
            names.add(language::stem(path), &syntax);
            syntaxes.push(syntax);
        }
        Some(Self { paths, syntaxes, names })
    }

    /// The first place that `find_line` finds in any file.
    fn find(&self, find_line: impl Fn(&Syntax<'f>) -> Option<usize>) -> Option<SourcePlace> {
        self.syntaxes.iter().enumerate().find_map(|(file, syntax)| Some(SourcePlace { file, line: find_line(syntax)? }))
    }
}

impl Check for Source {
    /// The source that is screened may hold many versions, so the rules wait for a run of the one that passes.
    fn screen(&self, _context: &mut CheckContext<'_>, before: &[Finding]) -> Result<Vec<Finding>, Problem> {
        Ok(vec![Finding::right(); before.len()])
    }

    fn items(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for demand in &self.demands {
            let verb = if demand.is_required { "require" } else { "forbid" };
            items.push(Item::whole(&format!("{verb} {}", demand.what), false, 0.0));
        }
        items
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let files = context.builder.build_options.students_files(context.files("source rules")?);
        let files = if self.runs_main { files } else { Cow::Owned(without_main(&files)) };
        let Some(parsed) = self.parse(context, &files) else {
            let unread = Finding::of(Outcome::unclear("source rules cannot be checked in its language"));
            return Ok(vec![unread; self.demands.len()]);
        };
        Ok(self.demands.iter().map(|demand| self.judge(demand, &parsed)).collect())
    }
}

impl Source {
    /// A file that the program does not use, such as an old version, neither breaks a rule nor meets one. Where the
    /// teacher's commands or code decide what is used, every file counts.
    fn parse<'f>(&self, context: &CheckContext<'_>, files: &'f Files) -> Option<ParsedFiles<'f>> {
        let stands_alone = context.builder.build_options.commands.is_none() && self.callers.is_empty();
        if stands_alone && let Ok((language, entry)) = language::choose(files, context.stems) {
            return ParsedFiles::parse(files, language::in_use(files, language, entry), Some(language));
        }
        let language = files.source.keys().find_map(|path| language::of(path));
        ParsedFiles::parse(files, files.source.keys().map(String::as_str).collect(), language)
    }

    fn judge(&self, demand: &Demand, parsed: &ParsedFiles<'_>) -> Finding {
        let what = demand.describe();
        if demand.is_required {
            if self.meets_requirement(demand, parsed) {
                return Finding::right();
            }
            return self.breach(&format!("it must use {what}, and does not"), "");
        }
        let Some(SourcePlace { file, line }) = first_forbidden_use(demand, parsed) else { return Finding::right() };
        let code = parsed.syntaxes[file].text.lines().nth(line - 1).unwrap_or_default().trim();
        let path = parsed.paths[file];
        let message = format!("it may not use {what}, and does on line {line} of {path}: {}", visible::line(code, 120));
        self.breach(&message, code)
    }

    /// A name that the student defines meets a requirement, and a mere import does not.
    fn meets_requirement(&self, demand: &Demand, parsed: &ParsedFiles<'_>) -> bool {
        match Construct::named(&demand.what) {
            Some(Construct::Recursion) => recursion::may_be_at_work(&parsed.syntaxes, &name_parts(&self.callers)),
            Some(construct) => parsed.find(|syntax| construct.first_line(syntax)).is_some(),
            None => {
                let name = name_parts(&demand.what);
                let mut uses = parsed.syntaxes.iter().flat_map(|syntax| outside_names::uses(syntax, &parsed.names));
                parsed.names.defines(&demand.what) || uses.any(|used| !used.is_import && used.is_of(&name))
            }
        }
    }

    fn breach(&self, message: &str, code: &str) -> Finding {
        Finding {
            penalty: self.share,
            mistake: Some("source-rule"),
            evidence: Some(Evidence::new("", None, code.as_bytes(), "", None, 500)),
            advice: Some(format!("It breaks a rule of the assignment: {}", visible::line(message, 500))),
            ..Finding::wrong(Verdict::WrongAnswer, visible::line(message, 500))
        }
    }
}

fn first_forbidden_use(demand: &Demand, parsed: &ParsedFiles<'_>) -> Option<SourcePlace> {
    match Construct::named(&demand.what) {
        Some(Construct::Recursion) => recursion::first_certain(&parsed.syntaxes),
        Some(construct) => parsed.find(|syntax| construct.first_line(syntax)),
        None => {
            let name = name_parts(&demand.what);
            parsed.find(|syntax| {
                let uses = outside_names::uses(syntax, &parsed.names);
                uses.iter().find(|used| used.is_of(&name)).map(|used| used.line)
            })
        }
    }
}
