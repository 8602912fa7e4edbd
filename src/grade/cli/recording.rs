//! `grade init --from`: the teacher runs the solution, and each run becomes a case.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::files::{is_new_or_empty, write_files};
use super::live_player::{LivePlayer, show_ending};
use super::machine::open_workspace;
use super::output::note;
use crate::grade::build::{BuildOptions, language};
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::check::teachers_program::TeachersProgram;
use crate::grade::check::values::solution::add_complaint;
use crate::grade::dialogue::FixedReplies;
use crate::grade::intake::Submission;
use crate::grade::judge::crash;
use crate::grade::model::case::{Case, FileContents};
use crate::grade::model::decode;
use crate::grade::model::settings::{Flags, Judge, Settings};
use crate::grade::model::shell::Shell;
use crate::grade::reading::transcript::{END_OF_INPUT, End, Transcript};
use crate::grade::regex;
use crate::grade::sandbox::{Input, Invocation};
use crate::grade::spec::case_files::contents;
use crate::grade::spec::{Assignment, Config, bundle};
use crate::text::plural;

const CONFIG: &str = "assignment.toml";

/// What the solution needs besides typed input.
#[derive(clap::Args, Debug)]
#[command(next_help_heading = "With --from")]
pub struct RecordingArgs {
    /// A file that lies in the program's folder in this run
    #[arg(long, value_name = "PATH", requires = "from", conflicts_with = "base")]
    file: Vec<PathBuf>,
    /// The name of a file that every program must write
    #[arg(long, value_name = "NAME", requires = "from", conflicts_with = "base")]
    output: Vec<String>,
    /// A file or folder that every program is built with, such as cs50.h and cs50.c
    #[arg(long, value_name = "PATH", requires = "from", conflicts_with = "base")]
    support: Vec<PathBuf>,
    /// An installed library that every program may use, such as numpy
    #[arg(long, value_name = "NAME", requires = "from", conflicts_with = "base")]
    library: Vec<String>,
    /// The program's command-line arguments in this run
    #[arg(last = true, requires = "from", conflicts_with = "base")]
    arguments: Vec<String>,
}

/// Makes cases of the solution's runs.
struct Recorder<'a> {
    solution: TeachersProgram<'a>,
    source: String,
    folder: &'a Path,
    /// The arguments and the files of every run.
    given: Case,
    output_files: Vec<String>,
    /// Files that are written with the first case, so that a failure leaves no half-made assignment behind.
    unwritten: FileContents,
}

fn file_name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The files at `paths` by their names. A folder stands for all that it holds.
fn read_all(paths: &[PathBuf]) -> Result<FileContents> {
    let mut files = FileContents::new();
    for path in paths {
        if path.is_dir() {
            files.extend(contents(path)?);
        } else {
            files.insert(
                file_name_of(path),
                std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?,
            );
        }
    }
    Ok(files)
}

/// The name that the reference will have, and the solution's files under that name.
fn copy_of(solution: &Path) -> Result<(String, FileContents)> {
    let name = file_name_of(solution);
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

impl RecordingArgs {
    /// The files of a new assignment, but for the solution and the cases.
    fn new_assignment(&self, reference_name: &str) -> Result<FileContents> {
        let mut config = format!(
            "version = 1\nreference = {}\njudge = \"values\"\nhints = true\n",
            toml::Value::from(reference_name)
        );
        for (key, names) in [("outputs", &self.output), ("libraries", &self.library)] {
            if !names.is_empty() {
                config += &format!("{key} = {}\n", toml::Value::from(names.clone()));
            }
        }
        let mut files: FileContents =
            read_all(&self.support)?.into_iter().map(|(name, bytes)| (format!("support/{name}"), bytes)).collect();
        files.insert(CONFIG.to_owned(), config.into());
        Ok(files)
    }

    /// Refuses a flag that would change an assignment which has been made already. To repeat one is harmless.
    fn check_same_as(&self, config: &Config, options: &BuildOptions) -> Result<()> {
        let has_outputs = self.output.iter().all(|name| options.outputs.contains(name));
        let has_libraries =
            self.library.iter().all(|name| config.libraries.iter().any(|known| known.get_ref() == name));
        let has_support = read_all(&self.support)?.iter().all(|(name, bytes)| options.support.get(name) == Some(bytes));
        if !has_outputs || !has_libraries || !has_support {
            bail!("--output, --library and --support hold for the whole assignment; to change them, edit its folder");
        }
        Ok(())
    }

    /// Makes an assignment in `folder`, or adds cases to the one that was made there from this solution.
    pub fn record_cases(&self, folder: &Path, solution_path: &Path) -> Result<()> {
        let (reference_name, mut files) =
            copy_of(solution_path).with_context(|| format!("cannot read {}", solution_path.display()))?;
        let source = files.values().map(|bytes| decode(bytes)).collect();
        let workspace = open_workspace()?;
        let draft = workspace.folder()?;
        let exists = holds_reference(folder, &files)?;
        if exists {
            files.clear();
        } else if is_new_or_empty(folder) {
            files.extend(self.new_assignment(&reference_name)?);
            write_files(draft.path(), files.clone())?;
        } else {
            bail!("{} is not empty, and was not made from this solution; name a new folder", folder.display());
        }
        let home = if exists { folder } else { draft.path() };
        let config = Config::read(home)?;
        let mut options = config.build_options(home)?;
        options.uses_files |= !self.file.is_empty();
        self.check_same_as(&config, &options)?;

        let build_settings = Settings { judge: Judge::Values, ..Settings::default() };
        let given = Case { args: self.arguments.clone(), files: read_all(&self.file)?, ..Case::unanswered("", "") };
        let output_files = options.outputs.clone();
        let solution = TeachersProgram::build_by(options, solution_path, &build_settings, &workspace)?;
        let new_cases = Recorder { solution, source, folder, given, output_files, unwritten: files }.record_runs()?;
        if new_cases == 0 && !exists {
            bail!("no run was kept, so nothing is written");
        }

        let assignment = Assignment::in_folder(folder)?;
        let cases = assignment.exercises[0].cases(&assignment.settings(&Flags::default()).whole, &workspace)?;
        note(&format!(
            "{} has {}; check it with: grade verify {}",
            folder.display(),
            plural(cases.len(), "case"),
            Shell::HERE.word(&folder.to_string_lossy())
        ));
        Ok(())
    }
}

impl Recorder<'_> {
    /// Runs the solution as often as the teacher likes, and returns how many runs became cases.
    fn record_runs(&mut self) -> Result<usize> {
        if !std::io::stdin().is_terminal() {
            let input = self.record_piped_run()?;
            self.keep(&input)?;
            return Ok(1);
        }
        note("your solution runs now. What you type in each run is kept as a case; try each kind of answer");
        let mut new_cases = 0;
        loop {
            match self.record_run(std::io::stdin().lines().map_while(Result::ok)) {
                Ok(transcript) => {
                    self.keep(&typed_lines(&transcript))?;
                    new_cases += 1;
                    // A program that reads nothing has only one case.
                    if transcript.turns.is_empty() {
                        return Ok(new_cases);
                    }
                }
                Err(error) if error.is::<std::io::Error>() => return Err(error),
                Err(error) => note(&format!("{error:#}; this run is not kept")),
            }
            if !wants_another() {
                return Ok(new_cases);
            }
        }
    }

    /// Runs the solution on what is piped in, and returns that as a case. Another program may read more of it.
    fn record_piped_run(&self) -> Result<String> {
        let mut bytes = Vec::new();
        let mut is_read = false;
        let mut lines = Vec::new().into_iter();
        // Stdin is left alone until the solution asks for something, since it may be open and never end.
        let read_when_asked = std::iter::from_fn(|| {
            if !std::mem::replace(&mut is_read, true) {
                std::io::stdin().read_to_end(&mut bytes).ok()?;
                lines = decode(&bytes).lines().map(str::to_owned).collect::<Vec<_>>().into_iter();
            }
            lines.next()
        });
        let transcript = self.record_run(read_when_asked)?;
        let has_read_to_the_end = transcript.turns.last().is_some_and(|turn| turn.typed == END_OF_INPUT);
        let input = lines.fold(typed_lines(&transcript), |input, unread| format!("{input}{unread}\n"));
        Ok(if has_read_to_the_end && !decode(&bytes).ends_with('\n') {
            input.trim_end_matches('\n').to_owned()
        } else {
            input
        })
    }

    /// Runs the solution once, with `lines` typed to it. It is an error if the run is of no use as a case.
    fn record_run(&self, lines: impl Iterator<Item = String>) -> Result<Transcript> {
        let mut recorder = TranscriptRecorder::new(LivePlayer(FixedReplies(lines.chain([END_OF_INPUT.to_owned()]))));
        let ran = self.solution.run(Invocation {
            args: &self.given.args,
            files: &self.given.files,
            outputs: &self.output_files,
            ..Invocation::of(Input::Terminal(&mut recorder, usize::MAX))
        })?;
        show_ending(&ran.outcome);

        let (_, mut transcript) = recorder.leave(&ran);
        add_complaint(&mut transcript, &ran);
        if transcript.end == End::Left {
            bail!("the solution asks for more input than it was given");
        }
        if transcript.end != End::Own
            && let Some(fault) = crash::failure(&ran.outcome, &self.solution.limits)
        {
            bail!("the solution {}{}", fault.message, self.advice_on_a_crash(&ran.outcome.stderr));
        }
        let is_silent =
            transcript.said().skip(usize::from(!transcript.turns.is_empty())).all(|text| text.trim().is_empty());
        if is_silent && ran.written.is_empty() && !self.may_rightly_be_silent() {
            bail!("{}", self.why_it_is_useless(&transcript));
        }
        Ok(transcript)
    }

    /// Silence is an answer only beside another case in which the solution says something.
    fn may_rightly_be_silent(&self) -> bool {
        self.unwritten.is_empty()
    }

    fn advice_on_a_crash(&self, stderr: &str) -> &'static str {
        if self.given.args.is_empty()
            && regex(r"IndexError|ArrayIndexOutOfBounds").is_match(stderr)
            && self.source.contains("arg")
        {
            ". If it needs arguments, put them after --"
        } else if regex(r"FileNotFound|NoSuchFile|ENOENT").is_match(stderr) {
            ". Name the file that it reads with --file"
        } else if stderr.contains("ModuleNotFoundError") {
            ". Name an installed library with --library, or a file of yours with --support"
        } else {
            ""
        }
    }

    fn why_it_is_useless(&self, transcript: &Transcript) -> &'static str {
        let defines_functions = regex(r"(?m)^\s*(?:def|class|function|public class|\(define)\s").is_match(&self.source);
        if transcript.turns.is_empty() && defines_functions && self.given.args.is_empty() {
            "the solution reads and prints nothing, so it seems to be a file of functions. Those are graded by calling them; start with `grade init DIR --template function`, put your file in the place of solution.py, and write your own calls in its two .calls files"
        } else {
            "the solution prints nothing after its input, so this run would test nothing. Start with an input that it answers, or name the file that it writes with --output"
        }
    }

    fn keep(&mut self, input: &str) -> Result<()> {
        let mut numbers = (1..).map(|number: u32| number.to_string());
        let name = numbers.find(|name| !self.folder.join(format!("cases/{name}.in")).exists()).unwrap_or_default();
        let case = Case { name, input: input.to_owned(), ..self.given.clone() };
        for (path, bytes) in bundle::files_given_in(&case) {
            self.unwritten.insert(format!("cases/{path}"), bytes);
        }
        write_files(self.folder, std::mem::take(&mut self.unwritten))
    }
}

fn typed_lines(transcript: &Transcript) -> String {
    transcript.typed().trim_end_matches(&format!("{END_OF_INPUT}\n")).to_owned()
}

fn wants_another() -> bool {
    crate::filter::say("grade: run it again, for another case? [Y/n] ");
    let reply = std::io::stdin().lines().next().and_then(Result::ok);
    reply.is_some_and(|reply| !reply.trim().to_lowercase().starts_with(['n', 'q']))
}
