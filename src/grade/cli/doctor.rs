//! `grade doctor`.

use anyhow::Result;

use super::exit::Exit;
use super::machine::open_workspace;
use super::output::print_text;
use crate::grade::build::language::LANGUAGES;
use crate::grade::build::{Builder, Libraries};
use crate::grade::model::settings::Settings;
use crate::grade::sandbox::{Protection, Workspace};

/// Show which languages and protections work on this machine
#[derive(clap::Args, Debug)]
pub struct Doctor {}

impl Doctor {
    pub fn run(self) -> Result<Exit> {
        let workspace = open_workspace()?;
        print_languages(&workspace)?;
        print_test_frameworks()?;
        print_protections(&workspace)?;
        Ok(Exit::Done)
    }
}

fn print_row(works: bool, name: &str, detail: &str) -> Result<()> {
    let state = if works { "ok" } else { "no" };
    print_text(&format!("  {state}  {name:<11} {detail}\n"))
}

fn print_languages(workspace: &Workspace) -> Result<()> {
    let builder = Builder::new(workspace, &[]);
    let limits = Settings::default().limits(0);
    print_text("Languages (each built and run in the sandbox)\n")?;
    for language in &LANGUAGES {
        match builder.self_test(language, &limits).and_then(|()| builder.toolchain(language)) {
            Ok(toolchain) => print_row(true, language.name, &toolchain.version)?,
            Err(problem) => print_row(false, language.name, &problem.to_string())?,
        }
    }
    Ok(())
}

fn print_test_frameworks() -> Result<()> {
    print_text("\nFor a suite of tests\n")?;
    for (name, found) in [("pytest", Libraries::default().add_pytest()), ("junit5", Libraries::default().add_junit())] {
        match found {
            Ok(()) => print_text(&format!("  ok  {name}\n"))?,
            Err(advice) => print_row(false, name, &advice)?,
        }
    }
    Ok(())
}

fn print_protections(workspace: &Workspace) -> Result<()> {
    print_text("\nProtections (each tried just now)\n")?;
    for protection in Protection::ALL {
        print_row(workspace.protections.contains(&protection), protection.name(), &protection.describe())?;
    }
    if let Some(user) = workspace.unprivileged_user() {
        print_text(&format!(
            "\nIn place of Landlock, programs run as user {}, who can read what is open to everyone.\n",
            user.id
        ))?;
    }
    Ok(())
}
