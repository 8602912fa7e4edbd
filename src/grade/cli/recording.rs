//! `grade init --from`: the teacher runs the solution, and each run becomes a case.

use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::files::{is_new_or_empty, write_files};
use super::live_player::{LivePlayer, show_ending};
use super::machine::open_workspace;
use super::output::note;
use crate::grade::build::language;
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::check::teachers_program::TeachersProgram;
use crate::grade::dialogue::FixedReplies;
use crate::grade::intake::Submission;
use crate::grade::judge::crash;
use crate::grade::model::case::FileContents;
use crate::grade::model::settings::{Flags, Judge, Settings};
use crate::grade::model::visible;
use crate::grade::reading::transcript::{END_OF_INPUT, End};
use crate::grade::sandbox::{Input, Invocation};
use crate::grade::spec::case_files::contents;
use crate::grade::spec::{Assignment, Config};
use crate::text::plural;

/// Makes an assignment in `folder`, or adds cases to the one that was made there from this solution.
pub fn record_cases(folder: &Path, solution_path: &Path) -> Result<()> {
    let (reference_name, mut files) =
        copy_of(solution_path).with_context(|| format!("cannot read {}", solution_path.display()))?;
    let workspace = open_workspace()?;
    let has_solution = holds_reference(folder, &files)?;
    if !has_solution {
        if !is_new_or_empty(folder) {
            bail!("{} is not empty, and was not made from this solution; name a new folder", folder.display());
        }
        let config = format!("version = 1\nreference = {}\njudge = \"values\"\n", toml::Value::from(reference_name));
        files.insert("assignment.toml".to_owned(), config.into());
    }

    let build_settings = Settings { judge: Judge::Values, ..Settings::default() };
    let solution = TeachersProgram::build(solution_path, &build_settings, &workspace)?;
    let new_cases = record_runs(&solution, folder, files)?;
    if new_cases == 0 && !has_solution {
        bail!("no run was kept, so nothing is written");
    }

    let assignment = Assignment::in_folder(folder)?;
    let settings = Settings::new(&Flags::default(), &assignment.exercise().config);
    let cases = assignment.exercise().cases(&settings, &workspace)?;
    note(&format!(
        "{} has {}; check it with: grade verify {}",
        folder.display(),
        plural(cases.len(), "case"),
        visible::shell_word(&folder.to_string_lossy())
    ));
    Ok(())
}

/// The name that the reference will have, and the solution's files under that name.
fn copy_of(solution: &Path) -> Result<(String, FileContents)> {
    let name = solution.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if solution.is_file() && language::of(&name).is_some() {
        return Ok((name.clone(), [(name, std::fs::read(solution)?)].into()));
    }
    let source = Submission::at(solution, None)?.files()?.source;
    let files = source.into_iter().map(|(path, text)| (format!("solution/{path}"), text.into())).collect();
    Ok(("solution".to_owned(), files))
}

fn holds_reference(folder: &Path, reference: &FileContents) -> Result<bool> {
    let stored = contents(folder)?;
    let names_a_reference = Config::read(folder)?.reference.is_some();
    Ok(names_a_reference && reference.iter().all(|(path, bytes)| stored.get(path) == Some(bytes)))
}

/// Runs the solution as often as the teacher likes, and returns how many runs became cases. The `unwritten` files
/// are written with the first case, so that a failure leaves no half-made assignment behind.
fn record_runs(solution: &TeachersProgram<'_>, folder: &Path, mut unwritten: FileContents) -> Result<usize> {
    let is_at_a_terminal = std::io::stdin().is_terminal();
    if is_at_a_terminal {
        note("your solution runs now. What you type in each run is kept as a case; try each kind of answer");
    }
    let mut new_cases = 0;
    loop {
        match record_run(solution) {
            Ok(input) => {
                unwritten.insert(free_case_name(folder), input.clone().into());
                write_files(folder, std::mem::take(&mut unwritten))?;
                new_cases += 1;
                // A program that reads nothing has only one case.
                if input.is_empty() {
                    break;
                }
            }
            Err(error) if is_at_a_terminal && !error.is::<std::io::Error>() => {
                note(&format!("{error:#}; this run is not kept"));
            }
            Err(error) => return Err(error),
        }
        if !is_at_a_terminal || !wants_another() {
            break;
        }
    }
    Ok(new_cases)
}

/// Runs the solution once, with the lines of stdin typed to it, and returns those that it took.
fn record_run(solution: &TeachersProgram<'_>) -> Result<String> {
    let lines = std::io::stdin().lines().map_while(Result::ok).chain([END_OF_INPUT.to_owned()]);
    let lines = lines.map(|line| line.trim_start_matches('\u{FEFF}').to_owned());
    let mut recorder = TranscriptRecorder::new(LivePlayer(FixedReplies(lines)));
    let ran = solution.run(Invocation::of(Input::Terminal(&mut recorder, usize::MAX)))?;
    show_ending(&ran.outcome);

    let (_, transcript) = recorder.leave(&ran);
    if transcript.end != End::Own
        && let Some(fault) = crash::failure(&ran.outcome, &solution.limits)
    {
        bail!("the solution {}", fault.message);
    }
    if transcript.end == End::Left {
        bail!("the solution asks for more input than it was given");
    }
    Ok(transcript.typed().trim_end_matches(&format!("{END_OF_INPUT}\n")).to_owned())
}

fn free_case_name(folder: &Path) -> String {
    let mut names = (1..).map(|number| format!("cases/{number}.in"));
    names.find(|name| !folder.join(name).exists()).unwrap_or_default()
}

fn wants_another() -> bool {
    crate::filter::say("grade: run it again, for another case? [Y/n] ");
    let reply = std::io::stdin().lines().next().and_then(Result::ok);
    reply.is_some_and(|reply| !reply.trim().to_lowercase().starts_with(['n', 'q']))
}
