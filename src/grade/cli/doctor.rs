//! `grade doctor`.

use anyhow::Result;

use super::{Exit, print_text, workspace};
use crate::grade::build::language::LANGUAGES;
use crate::grade::build::{Builder, Libraries};
use crate::grade::model::settings::Settings;
use crate::grade::sandbox::Protection;

/// Show which languages and protections work on this machine
#[derive(clap::Args, Debug)]
pub struct Doctor {}

impl Doctor {
    pub(super) fn run(self) -> Result<Exit> {
        let workspace = workspace()?;
        let builder = Builder::new(&workspace, &[]);
        print_text("Languages (each built and run in the sandbox)\n")?;
        for language in &LANGUAGES {
            let tested =
                builder.self_test(language, &Settings::default().limits(0)).and_then(|()| builder.toolchain(language));
            let (state, detail) = tested
                .map_or_else(|problem| ("no", problem.to_string()), |toolchain| ("ok", toolchain.version.clone()));
            print_text(&format!("  {state}  {:<11} {detail}\n", language.name))?;
        }
        let frameworks = [("pytest", Libraries::default().add_pytest()), ("junit5", Libraries::default().add_junit())];
        let framework = |(name, found): (&str, Result<(), String>)| {
            found.map_or_else(|advice| format!("  no  {name:<11} {advice}\n"), |()| format!("  ok  {name}\n"))
        };
        print_text(&format!("\nFor a suite of tests\n{}", frameworks.map(framework).concat()))?;
        let line = |protection: Protection| {
            format!(
                "  {}  {:<11} {}\n",
                if workspace.protections.contains(&protection) { "ok" } else { "no" },
                protection.name(),
                protection.describe()
            )
        };
        let instead = workspace.unprivileged_user().map_or(String::new(), |unprivileged_user| {
            format!(
                "\nIn place of Landlock, programs run as user {}, who can read what is open to everyone.\n",
                unprivileged_user.id
            )
        });
        print_text(&format!("\nProtections\n{}{instead}", Protection::ALL.map(line).concat()))
    }
}
