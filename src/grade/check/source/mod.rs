//! Rules for the source itself: what it must use, and what it may not. They earn nothing, and cost when broken.

mod constructs;
mod names;

use self::constructs::{Construct, Place};
use self::names::Own;
use super::context::CheckContext;
use super::interface::Check;
use crate::grade::build::language::{self, Language};
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::model::outcome::Outcome;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::visible;
use crate::grade::syntax::Syntax;

#[derive(Clone, Debug)]
pub struct Demand {
    /// A name or a construct.
    pub what: String,
    pub is_required: bool,
}

pub struct Source {
    pub demands: Vec<Demand>,
    /// The share of all the points that breaking one costs.
    pub share: f64,
    /// The teacher's own code that calls the student's.
    pub callers: String,
}

impl Demand {
    pub fn describe(&self) -> &str {
        Construct::named(&self.what).map_or(&self.what, |construct| construct.describe())
    }

    pub fn is_a_name_or_construct(what: &str) -> bool {
        !names::parts(what).is_empty()
            && what.trim_end_matches("()").chars().all(|c| c.is_alphanumeric() || "_.:".contains(c))
    }
}

impl Source {
    fn first_use(&self, demand: &Demand, files: &[Syntax<'_>], own: &Own) -> Option<Place> {
        let is_called = |name: &str| names::parts(&self.callers).iter().any(|word| word == name);
        let mut numbered = files.iter().enumerate();
        match Construct::named(&demand.what) {
            Some(Construct::Recursion) => constructs::recursion(files, demand.is_required.then_some(&is_called as _)),
            Some(construct) => numbered.find_map(|(file, syntax)| Some((file, construct.find(syntax)?))),
            None if demand.is_required && own.has(&demand.what) => Some((0, 1)),
            None => numbered.find_map(|(file, syntax)| {
                let mut uses =
                    names::uses(syntax, own).into_iter().filter(|found| !(found.is_import && demand.is_required));
                Some((file, uses.find(|found| found.is_of(&names::parts(&demand.what)))?.line))
            }),
        }
    }
}

impl Check for Source {
    fn items(&self) -> Vec<Item> {
        let item = |demand: &Demand| {
            Item::whole(
                &format!("{} {}", if demand.is_required { "require" } else { "forbid" }, demand.what),
                false,
                0.0,
            )
        };
        self.demands.iter().map(item).collect()
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let files = context.builder.build_options.students_files(context.files("source rules")?);
        // A file that the program does not use, such as an old version, neither breaks a rule nor meets one.
        let (language, paths) = match language::choose(&files, context.stems)
            .ok()
            .filter(|_| context.builder.build_options.commands.is_none() && self.callers.is_empty())
        {
            Some((language, entry)) => (Some(language), language::in_use(&files, language, entry)),
            None => (
                files.source.keys().find_map(|path| language::of(path)),
                files.source.keys().map(String::as_str).collect(),
            ),
        };
        let paths: Vec<&str> =
            paths.into_iter().filter(|path| !path.ends_with(".json") && !path.ends_with(".toml")).collect();
        let parse = |path: &&str| {
            language::of(path).or(language).and_then(|own: &'static Language| own.parse(&files.source[*path]))
        };
        let Some(syntaxes) = paths.iter().map(parse).collect::<Option<Vec<Syntax<'_>>>>().filter(|all| !all.is_empty())
        else {
            let unread = Finding::of(Outcome::unclear("source rules cannot be checked in its language"));
            return Ok(vec![unread; self.demands.len()]);
        };
        let mut own = Own::default();
        paths.iter().zip(&syntaxes).for_each(|(path, syntax)| own.add(language::stem(path), syntax));
        let finding = |demand: &Demand| {
            let (message, line) = match (self.first_use(demand, &syntaxes, &own), demand.is_required) {
                (Some(_), true) | (None, false) => return Finding::right(),
                (None, true) => (format!("it must use {}, and does not", demand.describe()), ""),
                (Some((file, line)), false) => {
                    let text = syntaxes[file].text.lines().nth(line - 1).unwrap_or_default().trim();
                    (
                        format!(
                            "it may not use {}, and does on line {line} of {}: {}",
                            demand.describe(),
                            paths[file],
                            visible::line(text, 120)
                        ),
                        text,
                    )
                }
            };
            Finding {
                penalty: self.share,
                mistake: Some("source-rule"),
                evidence: Some(Evidence::new("", None, line.as_bytes(), "", None, 500)),
                advice: Some(format!(
                    "The assignment says that it {} use {}.",
                    if demand.is_required { "must" } else { "may not" },
                    demand.describe()
                )),
                ..Finding::wrong(Verdict::WrongAnswer, visible::line(&message, 500))
            }
        };
        Ok(self.demands.iter().map(finding).collect())
    }
}
