//! `grade init --from`: the teacher runs the solution, and each run becomes a case.

use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::authoring::{is_empty, write_files};
use super::replay::{Shown, show};
use super::{note, workspace};
use crate::grade::build::language;
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::check::teachers_program::TeachersProgram;
use crate::grade::dialogue::FixedReplies;
use crate::grade::intake::Submission;
use crate::grade::judge::crash;
use crate::grade::model::case::FileContents;
use crate::grade::model::settings::{Flags, Judge, Settings};
use crate::grade::model::{decode, visible};
use crate::grade::reading::transcript::{END_OF_INPUT, End};
use crate::grade::sandbox::{Input, Invocation};
use crate::grade::spec::case_files::contents;
use crate::grade::spec::{Assignment, Config};
use crate::text::plural;

/// The solution's files, under the name that the reference will have.
fn copy_of(solution: &Path) -> Result<(String, FileContents)> {
    let name = solution.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if solution.is_file() && language::of(&name).is_some() {
        return Ok((name.clone(), [(name, std::fs::read(solution)?)].into()));
    }
    let files = Submission::at(solution, None)?.files()?.source;
    Ok((
        "solution".to_owned(),
        files.into_iter().map(|(path, text)| (format!("solution/{path}"), text.into())).collect(),
    ))
}

/// Runs the solution once, with the lines of stdin typed to it. It gives those that it took.
fn record(solution: &TeachersProgram<'_>) -> Result<String> {
    let lines = std::io::stdin().lines().map_while(Result::ok).chain([END_OF_INPUT.to_owned()]);
    let lines = lines.map(|line| line.trim_start_matches('\u{FEFF}').to_owned());
    let mut recorder = TranscriptRecorder::new(Shown(FixedReplies(lines)));
    let ran = solution.run(Invocation::of(Input::Terminal(&mut recorder, usize::MAX)))?;
    show(&decode(&ran.outcome.stdout));
    crate::filter::say(&visible::text(&ran.outcome.stderr));
    let (_, transcript) = recorder.leave(&ran);
    match crash::failure(&ran.outcome, &solution.limits)
        .map(|fault| (fault.verdict, fault.message))
        .filter(|_| transcript.end != End::Own)
    {
        Some((_, cause)) => bail!("the solution {cause}"),
        None if transcript.end == End::Left => bail!("the solution asks for more input than it was given"),
        None => Ok(transcript.typed().trim_end_matches(&format!("{END_OF_INPUT}\n")).to_owned()),
    }
}

fn wants_another() -> bool {
    crate::filter::say("grade: run it again, for another case? [Y/n] ");
    let reply = std::io::stdin().lines().next().and_then(Result::ok);
    reply.is_some_and(|reply| !reply.trim().to_lowercase().starts_with(['n', 'q']))
}

/// Makes an assignment in `folder`, or adds cases to the one that was made there from this solution.
pub fn from_solution(folder: &Path, path: &Path) -> Result<()> {
    let ((name, mut files), workspace) =
        (copy_of(path).with_context(|| format!("cannot read {}", path.display()))?, workspace()?);
    let stored = contents(folder)?;
    let has_it =
        Config::read(folder)?.reference.is_some() && files.iter().all(|(path, bytes)| stored.get(path) == Some(bytes));
    if !is_empty(folder) && !has_it {
        bail!("{} is not empty, and was not made from this solution; name a new folder", folder.display());
    } else if !has_it {
        files.insert(
            "assignment.toml".to_owned(),
            format!("version = 1\nreference = {}\njudge = \"values\"\n", toml::Value::from(name)).into(),
        );
    }
    let solution = TeachersProgram::build(path, &Settings { judge: Judge::Values, ..Settings::default() }, &workspace)?;
    let (is_at_a_terminal, mut kept) = (std::io::stdin().is_terminal(), has_it);
    if is_at_a_terminal {
        note("your solution runs now. What you type in each run is kept as a case; try each kind of answer");
    }
    loop {
        match record(&solution) {
            Ok(input) => {
                let free = (1..).map(|number| format!("cases/{number}.in")).find(|name| !folder.join(name).exists());
                files.insert(free.unwrap_or_default(), input.clone().into());
                write_files(folder, std::mem::take(&mut files))?;
                kept = true;
                if input.is_empty() {
                    break;
                }
            }
            Err(error) if is_at_a_terminal && !error.is::<std::io::Error>() => {
                note(&format!("{error:#}; this run is not kept"))
            }
            Err(error) => return Err(error),
        }
        if !is_at_a_terminal || !wants_another() {
            break;
        }
    }
    kept.then_some(()).ok_or_else(|| anyhow!("no run was kept, so nothing is written"))?;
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
