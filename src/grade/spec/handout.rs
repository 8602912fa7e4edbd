//! The handout: all that a student needs to write a passing program.
//!
//! The template `handout.md` describes a program that reads and prints. The template `asked.md` follows it, with
//! whatever else the exercise asks for.

use std::path::Path;

use anyhow::Result;
use minijinja::{Environment, Value, context};

use super::assignment::Assignment;
use super::custom::CustomExercise;
use super::exercise::Exercise;
use crate::grade::check::calls::Call;
use crate::grade::check::source::Demand;
use crate::grade::games::Game;
use crate::grade::judge::values::RequiredDecimals;
use crate::grade::model::case::{Case, Secrecy};
use crate::grade::model::results::hundredths;
use crate::grade::model::settings::{Flags, Judge, Settings};
use crate::grade::model::{decode, visible};
use crate::grade::sandbox::Workspace;

pub const HANDOUT: &str = "handout.md";
/// In a game's template, what follows this is what the rules judge needs to see.
const RULES_PART: &str = "<!-- rules -->\n";
const STUDENT_TESTS: &str = "
## Marking

Hand in one file of tests, for pytest, unittest or JUnit 5. Every test must pass on a right solution. The tests are then run
on versions that each have one bug, and you earn points for each version on which a test fails. Tests that read the
solution's source earn nothing.
";
const MOST_CALLS_SHOWN: usize = 8;

fn render(template: &str, values: Value) -> Result<String> {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_keep_trailing_newline(true);
    Ok(templates.render_str(template, values)?)
}

/// A case with its arguments and files, for `asked.md`.
fn example_of(case: &Case) -> Value {
    let files: Vec<(&String, String)> =
        case.files.iter().map(|(name, bytes)| (name, visible::cut(&visible::text(decode(bytes)), 600))).collect();
    let args: Vec<String> = case.args.iter().map(|word| visible::shell_word(word)).collect();
    context! { args => args.join(" "), files, input => case.input, answer => visible::cut(case.answer.text(), 3000) }
}

/// A source rule for `asked.md`: whether it requires, what it is about, and whether that is set as code.
fn demand_of(demand: &Demand) -> Value {
    let is_a_name = demand.describe() == demand.what && demand.what != "recursion";
    Value::from_serialize((demand.is_required, demand.describe(), is_a_name))
}

/// What the teacher has written in `folder`.
fn text_in(folder: Option<&Path>) -> Option<String> {
    std::fs::read(folder?.join(HANDOUT)).ok().map(|bytes| decode(&bytes))
}

impl Assignment {
    /// The handout, in Markdown. A lab's has a list of its exercises, and then the handout of each.
    pub fn handout(&self, flags: &Flags, workspace: &Workspace) -> Result<String> {
        let settings = self.settings(flags).exercises;
        let mut parts = Vec::new();
        if self.is_lab() {
            let teachers_text = text_in(self.folder.as_deref());
            if self.config().is_students_copy()
                && let Some(whole_handout) = teachers_text
            {
                return Ok(whole_handout);
            }
            let mut text = teachers_text.unwrap_or_else(|| format!("# {}\n", self.name)).trim_end().to_owned();
            text += "\n\nHand in all the exercises together, and name each file for its exercise.\n\n";
            text += "| Exercise | Points |\n|---|--:|\n";
            for (exercise, settings) in self.exercises.iter().zip(&settings) {
                text += &format!("| {} | {} |\n", exercise.name, hundredths(settings.points));
            }
            parts.push(text);
        }
        for (exercise, settings) in self.exercises.iter().zip(&settings) {
            let text = exercise.handout(settings, flags.judge, workspace)?;
            let needs_a_title = self.is_lab() && !text.starts_with("# ");
            parts.push(if needs_a_title { format!("# {}\n\n{text}", exercise.name) } else { text });
        }
        Ok(parts.join("\n"))
    }
}

impl Exercise {
    /// The handout, in Markdown. Unless a flag or the file names a `judge`, it covers both the exact judge and the rules
    /// judge.
    pub(super) fn handout(&self, settings: &Settings, judge: Option<Judge>, workspace: &Workspace) -> Result<String> {
        let judge = judge.or(self.config.judge);
        let teachers_text = text_in(self.folder.as_deref());
        if self.config.is_students_copy()
            && let Some(whole_handout) = teachers_text
        {
            return Ok(whole_handout);
        }
        if self.config.student_tests {
            return Ok(teachers_text.unwrap_or_else(|| format!("# {}\n", self.name)) + STUDENT_TESTS);
        }
        let asked = render(include_str!("asked.md"), self.what_else_is_asked(settings, workspace)?)?;
        let title = format!("# {}\n", self.name);
        if let Some(custom) = self.custom() {
            let only_reads_and_prints =
                custom.has_fixed_inputs() && settings.judge != Judge::Values && !custom.uses_arguments_or_files();
            if teachers_text.is_some() || !only_reads_and_prints {
                return Ok(teachers_text.unwrap_or(title) + &asked);
            }
        }
        let task = match self.game() {
            Some(game) => self.task_of_game(game, settings, judge)?,
            None => context! { task => title, shown => "", rubric => [(); 0], is_random => false },
        };
        let example = if judge == Some(Judge::Rules) { None } else { self.first_example(settings, workspace)? };
        let io_options = self.config.io_options();
        let values = context! {
            input => example.as_ref().map_or("", |case| case.input.as_str()),
            answer => example.as_ref().map_or("", |case| case.answer.text()),
            own_text => teachers_text,
            exact => judge != Some(Judge::Rules),
            rules => judge != Some(Judge::Exact) && self.game().is_some(),
            compare => settings.compare,
            arguments => io_options.arguments.join(" "),
            passes_values => io_options.passes_values,
            time => settings.time_limit.to_string(),
            memory => settings.memory_limit,
            ..task
        };
        Ok(render(include_str!("handout.md"), values)? + &asked)
    }

    /// The first case that is not hidden. A teacher's exercise may have only a generator, so one case is generated.
    fn first_example(&self, settings: &Settings, workspace: &Workspace) -> Result<Option<Case>> {
        let few = Settings { cases: usize::from(self.game().is_none()), ..settings.clone() };
        Ok(self.cases(&few, workspace)?.into_iter().find(|case| !settings.may_hide(case.secrecy)))
    }

    /// A game's own text and its rubric, for `handout.md`.
    fn task_of_game(&self, game: &dyn Game, settings: &Settings, judge: Option<Judge>) -> Result<Value> {
        let (template, values) = game.handout();
        let text = render(template, context! { exact => judge != Some(Judge::Rules), ..values })?;
        let (task, shown) = text.split_once(RULES_PART).unwrap_or_default();
        let (rules, _) = self.trials(settings)?;
        let total: f64 = rules.iter().map(|rule| rule.share).sum();
        let mut rubric = Vec::new();
        for rule in &rules {
            let percent = (1000.0 * rule.share / total).round() / 10.0;
            rubric.push([rule.id.to_owned(), rule.text.clone(), percent.to_string()]);
        }
        Ok(context! { task, shown, rubric, is_random => !game.rules().series().is_empty() })
    }

    /// The example and the values that are looked for, for `asked.md`. Both come from cases that may be shown.
    fn asked_of_cases(&self, settings: &Settings, workspace: &Workspace) -> Result<Value> {
        let is_by_values = settings.judge == Judge::Values && self.has_plain_cases();
        let mut cases = Vec::new();
        if is_by_values || self.custom().is_some_and(CustomExercise::uses_arguments_or_files) {
            cases = self.cases(settings, workspace)?;
            cases.retain(|case| !settings.may_hide(case.secrecy));
        }
        let example = cases.first().map(example_of);
        let mut values = None;
        if is_by_values && let Ok(judge) = self.values_judge(cases, settings) {
            values = Some(judge.expected.describe());
        }
        Ok(context! { example, values, is_by_values })
    }

    /// What is asked besides a plain output, for `asked.md`.
    fn what_else_is_asked(&self, settings: &Settings, workspace: &Workspace) -> Result<Value> {
        let build_options = self.build_options()?;
        let custom = self.custom();
        let of_cases = self.asked_of_cases(settings, workspace)?;
        let calls = self.calls_check(settings, workspace)?.map_or(Vec::new(), |check| check.calls);
        let shown_calls: Vec<String> =
            calls.iter().filter(|call| !call.is_hidden).take(MOST_CALLS_SHOWN).map(Call::line).collect();
        let public_suite =
            custom.and_then(|custom| custom.suite.as_ref()).filter(|suite| suite.secrecy != Secrecy::Secret);
        let test_file = public_suite.map(|suite| &suite.tests);
        let suite = if test_file.is_some() { self.suite_check(settings, workspace)? } else { None };
        let test_names: Option<Vec<String>> =
            suite.map(|suite| suite.tests.into_iter().map(|test| test.name).collect());
        let source_rules = self.source_check(&build_options);
        Ok(context! {
            decimals => self.config.value_settings().decimals.as_ref().map(RequiredDecimals::describe),
            tolerance => self.config.tolerance().map(|tolerance| tolerance.to_string()),
            more_calls => calls.len() > shown_calls.len(),
            calls => shown_calls,
            tests => test_names,
            wanted => test_file.and_then(|file| build_options.wanted_by(&file.name, &file.text)),
            has_player => custom.is_some_and(|custom| custom.player.is_some()),
            has_interactor => custom.is_some_and(|custom| custom.interactor.is_some()),
            support => build_options.support.keys().collect::<Vec<_>>(),
            outputs => build_options.outputs,
            build => build_options.commands.as_ref().map(|commands| &commands.build),
            run => build_options.commands.as_ref().map(|commands| &commands.run),
            libraries => self.config.libraries.iter().map(|name| name.get_ref()).collect::<Vec<_>>(),
            demands => source_rules.iter().flat_map(|rules| &rules.demands).map(demand_of).collect::<Vec<_>>(),
            share => source_rules.as_ref().map(|rules| (rules.share * 100.0).round().to_string()),
            ..of_cases
        })
    }
}
