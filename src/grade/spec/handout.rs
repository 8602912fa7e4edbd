//! The handout: all that a student needs to write a passing program.

use anyhow::Result;
use minijinja::{Environment, context};

use super::custom::CustomExercise;
use super::{Assignment, Case, Source};
use crate::grade::check::Cases;
use crate::grade::check::calls::Call;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::{decode, visible};
use crate::grade::sandbox::Workspace;

/// In an assignment's template, what follows this is what the rules judge needs to see.
const RULES_PART: &str = "<!-- rules -->\n";

impl Assignment {
    /// The handout, in Markdown. With no `judge` named, it covers both.
    pub fn handout(&self, settings: &Settings, judge: Option<Judge>, workspace: &Workspace) -> Result<String> {
        let own_text = self.folder.as_ref().and_then(|folder| std::fs::read(folder.join("handout.md")).ok());
        let own_text = own_text.map(|bytes| decode(&bytes));
        let mut templates = Environment::new();
        templates.set_trim_blocks(true);
        templates.set_keep_trailing_newline(true);
        let asked = templates.render_str(include_str!("asked.md"), self.asked(settings, workspace)?)?;
        let is_plain = self.own().is_none_or(|own| {
            own.runs_a_program() && settings.judge != Judge::Values && own.player.is_none() && own.interactor.is_none()
        });
        if let (Source::Custom(_), true) =
            (&self.source, own_text.is_some() || !is_plain || self.own().is_some_and(CustomExercise::has_extras))
        {
            return Ok(own_text.unwrap_or(format!("# {}\n", self.name)) + &asked);
        }
        let (mut task, mut shown, mut rubric, mut is_random) =
            (format!("# {}\n", self.name), String::new(), Vec::new(), false);
        if let Some(game) = self.game() {
            let (template, values) = game.handout();
            let text = templates.render_str(template, context! { exact => judge != Some(Judge::Rules), ..values })?;
            (task, shown) = text
                .split_once(RULES_PART)
                .map(|(task, shown)| (task.to_owned(), shown.to_owned()))
                .unwrap_or_default();
            let rules = self.trials(settings)?.0;
            let total: f64 = rules.iter().map(|rule| rule.share).sum();
            rubric = rules
                .iter()
                .map(|rule| (rule.id, rule.text.clone(), (1000.0 * rule.share / total).round() / 10.0))
                .map(|(id, text, share)| (id, text, share.to_string()))
                .collect();
            is_random = !game.rules().series().is_empty();
        }
        let few = Settings { cases: usize::from(self.game().is_none()), ..settings.clone() };
        let example = if judge == Some(Judge::Rules) {
            None
        } else {
            self.cases(&few, workspace)?.into_iter().find(|case| !case.name.contains("secret/"))
        };
        let io_options = self.config.io_options();
        let (input, answer) = example.map(|case| (case.input, case.answer.text().to_owned())).unwrap_or_default();
        let values = context! {
                   task, shown, rubric, is_random, input, answer, own_text,
                   exact => judge != Some(Judge::Rules),
                   rules => judge != Some(Judge::Exact) && self.game().is_some(),
                   compare => settings.compare,
        arguments => io_options.arguments.join(" "), passes_values => io_options.passes_values,
                   time => settings.time_limit.to_string(),
                   memory => settings.memory_limit,
               };
        Ok(templates.render_str(include_str!("handout.md"), values)? + &asked)
    }

    /// What is asked besides a plain output, for `asked.md`.
    fn asked(&self, settings: &Settings, workspace: &Workspace) -> Result<minijinja::Value> {
        const MOST_CALLS: usize = 8;
        let (build_options, own) = (self.build_options()?, self.own());
        let rules = self.config.source_rules(String::new());
        let demands = rules.iter().flat_map(|rules| &rules.demands).map(|demand| {
            (demand.is_required, demand.describe(), demand.describe() == demand.what && demand.what != "recursion")
        });
        let is_public = |case: &Case| !(case.name.contains("secret/") || settings.hide && case.generated);
        let has_extras = own.is_some_and(CustomExercise::has_extras);
        let is_by_values = settings.judge == Judge::Values && self.has_plain_cases();
        let mut cases =
            if is_by_values || has_extras { self.all_cases(settings, workspace)? } else { Cases::default() };
        let example = cases.all.iter().find(|case| is_public(case)).map(|case| {
            let extras = cases.extras(case);
            let files: Vec<_> = extras.files.iter().map(|(name, bytes)| (name, visible::cut(&visible::text(decode(bytes)), 600))).collect();
            let args: Vec<String> = extras.args.iter().map(|word| visible::shell_word(word)).collect();
            context! { args => args.join(" "), files, input => case.input, answer => visible::cut(case.answer.text(), 3000) }
        });
        // An example of a value comes from the first case that has one, which must not be a hidden one.
        cases.all.retain(is_public);
        let values =
            is_by_values.then(|| self.by_values(cases, settings).ok()).flatten().map(|values| values.sheets.describe());
        let calls = self.calls(settings, workspace)?.map_or(Vec::new(), |calls| calls.calls);
        let shown: Vec<String> = calls.iter().filter(|call| !call.is_hidden).map(Call::line).collect();
        let suite = own
            .and_then(|own| own.suite.as_ref())
            .filter(|(path, _)| !path.parent().is_some_and(|folder| folder.ends_with("secret")));
        Ok(context! {
            example, values, is_by_values,
            tolerance => self.config.tolerance.as_ref().map(|tolerance| tolerance.get_ref().to_string()),
            calls => shown[..shown.len().min(MOST_CALLS)], more_calls => calls.len() > shown.len().min(MOST_CALLS),
            tests => suite.map(|(_, file)| file.tests.iter().map(|test| &test.name).collect::<Vec<_>>()),
            wanted => suite.and_then(|(_, file)| build_options.wanted_by(&file.name, &file.text)),
            has_player => own.is_some_and(|own| own.player.is_some()),
            has_interactor => own.is_some_and(|own| own.interactor.is_some()),
            support => build_options.support.keys().collect::<Vec<_>>(),
            outputs => build_options.outputs,
            build => build_options.commands.as_ref().map(|commands| &commands.build),
            run => build_options.commands.as_ref().map(|commands| &commands.run),
            libraries => self.config.own.libraries.iter().map(|name| name.get_ref()).collect::<Vec<_>>(),
            demands => demands.collect::<Vec<_>>(),
            share => rules.as_ref().map(|rules| (rules.share * 100.0).round().to_string()),
        })
    }
}
