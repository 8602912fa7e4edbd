//! A teacher's own exercise: a folder of cases, calls or tests, and the programs that answer and judge them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use toml::Spanned;

use super::build_options::SUPPORT;
use super::case_files::{CaseListing, read_text};
use super::config::Config;
use super::kattis::{self, Package};
use super::solution_runs::SolutionRuns;
use crate::dice::Dice;
use crate::grade::build::BuildOptions;
use crate::grade::build::language::{self, LanguageId};
use crate::grade::check::calls::Call;
use crate::grade::check::suite::{Framework, TestFile};
use crate::grade::check::teachers_program::TeachersProgram;
use crate::grade::check::values;
use crate::grade::dialogue::IoOptions;
use crate::grade::fingerprint;
use crate::grade::games::inputs::{draw_seed, one_a_line};
use crate::grade::intake::{Files, Submission, Wanted};
use crate::grade::judge::exact::Prompts;
use crate::grade::judge::written_files;
use crate::grade::model::case::{Answer, Case, Secrecy, generated_name};
use crate::grade::model::run::RunInput;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::sandbox::Workspace;

/// The name of the one case of a game that has no files.
const ONLY_GAME: &str = "game";

#[derive(Debug)]
pub struct CustomExercise {
    pub(super) listing: CaseListing,
    /// The program that supplies answers.
    pub reference: Option<PathBuf>,
    /// The program that makes an input from a seed.
    pub generator: Option<PathBuf>,
    /// The program that judges an output.
    pub checker: Option<PathBuf>,
    /// The program that plays against a submission at its terminal.
    pub player: Option<PathBuf>,
    /// The program that talks with a submission through pipes.
    pub interactor: Option<PathBuf>,
    pub calls: Vec<Call>,
    pub suite: Option<SuiteFile>,
    pub package: Option<Package>,
    pub build_options: BuildOptions,
    pub solution_runs: SolutionRuns,
    io_options: IoOptions,
    prompts: Prompts,
}

/// A teacher's file of unit tests.
#[derive(Debug)]
pub struct SuiteFile {
    pub tests: TestFile,
    pub secrecy: Secrecy,
}

/// A case, and the answer that the teacher has stored for it.
struct UnansweredCase {
    case: Case,
    stored_answer: Option<String>,
}

/// The path that `key` names, which must exist.
fn existing_path(folder: &Path, config: &Config, key: &Option<Spanned<PathBuf>>) -> Result<Option<PathBuf>> {
    let Some(key) = key else { return Ok(None) };
    let path = folder.join(key.get_ref());
    if !path.exists() {
        return Err(config.error(key.span(), format!("there is no file {}", key.get_ref().display())));
    }
    Ok(Some(path))
}

fn list_cases(folder: &Path, config: &Config) -> Result<CaseListing> {
    let mut listing = CaseListing::default();
    if folder.join(kattis::FILE).is_file() {
        for part in ["data/sample/", "data/secret/"] {
            if folder.join(part).is_dir() {
                listing.add_folder(&folder.join(part), part)?;
            }
        }
    } else if let Some(case_folder) = existing_path(folder, config, &config.case_folder)? {
        listing.add_folder(&case_folder, "")?;
        listing.leave_out_folders(&[SUPPORT, "checker", "player", "interactor"]);
    } else if folder.join("cases").is_dir() {
        listing.add_folder(&folder.join("cases"), "")?;
    } else if config.suite.is_none() && config.player.is_none() && config.run.is_none() && !config.student_tests {
        listing.add_folder(folder, "")?;
    }
    Ok(listing)
}

impl CustomExercise {
    pub(super) fn read(folder: &Path, config: &Config) -> Result<Self> {
        let listing = list_cases(folder, config)?;
        let mut exercise = Self {
            reference: existing_path(folder, config, &config.reference)?,
            generator: existing_path(folder, config, &config.generator)?,
            checker: existing_path(folder, config, &config.checker)?,
            player: existing_path(folder, config, &config.player)?,
            interactor: existing_path(folder, config, &config.interactor)?,
            calls: listing.read_calls()?,
            suite: None,
            package: None,
            build_options: config.build_options(folder)?,
            io_options: config.io_options(),
            prompts: config.prompts,
            solution_runs: SolutionRuns::default(),
            listing,
        };
        exercise.build_options.uses_files |= exercise.listing.cases.values().any(|case| case.files.is_some());
        if folder.join(kattis::FILE).is_file() {
            exercise.read_package(folder)?;
        }
        exercise.read_suite(folder, config)?;
        if config.student_tests {
            exercise.add_test_frameworks(folder)?;
            return Ok(exercise);
        }
        exercise.check_answers(config)?;
        exercise.check_has_tests(folder, config)?;
        Ok(exercise)
    }

    fn read_package(&mut self, folder: &Path) -> Result<()> {
        let names: Vec<&str> = self.listing.cases.keys().map(String::as_str).collect();
        let package = Package::read(folder, &names)?;
        match package.validator.clone() {
            Some(validator) if package.is_interactive => self.interactor = Some(validator),
            Some(validator) => self.checker = Some(validator),
            None => {}
        }
        self.build_options.optimises = true;
        self.package = Some(package);
        Ok(())
    }

    /// Reads the file of unit tests, and adds its framework to the libraries.
    fn read_suite(&mut self, folder: &Path, config: &Config) -> Result<()> {
        let (Some(key), Some(path)) = (&config.suite, existing_path(folder, config, &config.suite)?) else {
            return Ok(());
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let tests = TestFile::read(&name, read_text(&path)?).map_err(|cause| config.error(key.span(), cause))?;
        let added = match tests.outline.framework {
            Framework::Pytest => self.build_options.libraries.add_pytest(),
            Framework::Junit => self.build_options.libraries.add_junit(),
            Framework::Unittest => Ok(()),
        };
        added.map_err(|cause| config.error(key.span(), cause))?;
        let written_path = key.get_ref().to_string_lossy().replace('\\', "/");
        let secrecy = if tests.has_hidden_tests() { Secrecy::Secret } else { Secrecy::of_path(&written_path) };
        self.suite = Some(SuiteFile { tests, secrecy });
        Ok(())
    }

    /// Adds the framework in which students will test the reference.
    fn add_test_frameworks(&mut self, folder: &Path) -> Result<()> {
        let files = self.solution_files()?.unwrap_or_default();
        match files.source.keys().find_map(|path| language::of(path)).map(|language| language.id) {
            // Tests for unittest run without pytest, and the others then go to review.
            Some(LanguageId::Python) => drop(self.build_options.libraries.add_pytest()),
            Some(LanguageId::Java) => self.build_options.libraries.add_junit().map_err(anyhow::Error::msg)?,
            _ => bail!("{} has student_tests = true, so it needs a reference in Python or Java", folder.display()),
        }
        Ok(())
    }

    /// Checks that every case and call has an answer, or a program that can supply one.
    fn check_answers(&self, config: &Config) -> Result<()> {
        let needs_answers = self.reference.is_none() && self.checker.is_none() && !self.is_interactive();
        for case in self.listing.cases.values() {
            match (case.any_given(), &case.answer) {
                (None, Some(answer)) => bail!("{} has no .in file beside it", answer.display()),
                (Some(input), None) if needs_answers => bail!(
                    "{} has no .ans or .out file beside it, and there is no reference to supply one",
                    input.display()
                ),
                _ => {}
            }
        }
        if self.reference.is_none()
            && let Some(Call { name, text, .. }) = self.calls.iter().find(|call| call.answer.is_none())
        {
            bail!("the call {name}, {text}, states no answer with ==, and there is no reference to supply one");
        }
        if needs_answers && let Some(generator) = &config.generator {
            return Err(config.error(generator.span(), "generated cases need a reference or a checker"));
        }
        Ok(())
    }

    fn check_has_tests(&self, folder: &Path, config: &Config) -> Result<()> {
        if self.runs_a_program() {
            return Ok(());
        }
        if !self.calls.is_empty()
            && let Some(run) = &config.run
        {
            let cause = "calls are built by grade itself; build and run are for cases with an input";
            return Err(config.error(run.span(), cause));
        }
        if self.calls.is_empty() && self.suite.is_none() {
            bail!(
                "{} is not an assignment: it has no .in files, no .calls files, no suite and no generator; `grade init` starts one",
                folder.display()
            );
        }
        Ok(())
    }

    /// Whether a program of the teacher's decides what is typed, as the run goes on.
    pub fn is_interactive(&self) -> bool {
        self.player.is_some() || self.interactor.is_some()
    }

    /// Whether any case runs the submission as a whole program.
    pub fn runs_a_program(&self) -> bool {
        !self.listing.cases.is_empty() || self.generator.is_some() || self.is_interactive()
    }

    /// Whether it has cases whose input is known before the run.
    pub fn has_fixed_inputs(&self) -> bool {
        self.runs_a_program() && !self.is_interactive()
    }

    /// Whether a case has arguments or files, or a program must write a file.
    pub(super) fn uses_arguments_or_files(&self) -> bool {
        !self.build_options.outputs.is_empty()
            || self.listing.cases.values().any(|case| case.args.is_some() || case.files.is_some())
    }

    /// The programs that judge a submission, by their keys in `assignment.toml`.
    pub(super) fn judging_programs(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let programs = [("checker", &self.checker), ("player", &self.player), ("interactor", &self.interactor)];
        programs.into_iter().filter_map(|(key, path)| Some((key, path.as_deref()?)))
    }

    pub(super) fn secrets(&self) -> Vec<PathBuf> {
        let cases = self.listing.cases.values().flat_map(|case| [&case.input, &case.answer, &case.args, &case.files]);
        let programs = [&self.reference, &self.generator, &self.checker, &self.player, &self.interactor];
        cases.chain(programs).flatten().chain(self.listing.calls.values()).cloned().collect()
    }

    /// The names of the cases whose answers are stored.
    pub fn answered(&self) -> impl Iterator<Item = &str> {
        self.listing.cases.iter().filter(|(_, case)| case.answer.is_some()).map(|(name, _)| name.as_str())
    }

    /// The teacher's solution, built as a submission is.
    pub fn solution<'w>(&self, settings: &Settings, workspace: &'w Workspace) -> Result<Option<TeachersProgram<'w>>> {
        let Some(path) = &self.reference else { return Ok(None) };
        TeachersProgram::build_by(self.build_options.clone(), path, settings, workspace).map(Some)
    }

    /// Builds any other program of the teacher's.
    pub fn build_program<'w>(
        &self,
        path: &Path,
        settings: &Settings,
        workspace: &'w Workspace,
    ) -> Result<TeachersProgram<'w>> {
        let options = BuildOptions { libraries: self.build_options.libraries.clone(), ..BuildOptions::default() };
        TeachersProgram::build_by(options, path, settings, workspace)
    }

    /// What the `solution` gives for `case`, in the form that the judge in force wants.
    pub fn answer_of(&self, solution: &TeachersProgram<'_>, case: &Case, settings: &Settings) -> Result<String> {
        let given = self.io_options.run_input(case);
        match settings.judge {
            Judge::Values => values::solution::answer_of(solution, &given, &self.build_options.outputs, &case.name),
            Judge::Exact if self.prompts == Prompts::Any => {
                values::solution::output_without_prompts(solution, &given, &self.build_options.outputs, &case.name)
            }
            Judge::Exact | Judge::Rules => solution.output(&given, &case.name),
        }
    }

    fn generated_cases(&self, settings: &Settings, workspace: &Workspace) -> Result<Vec<Case>> {
        let path = match &self.generator {
            Some(path) if settings.cases > 0 => path,
            _ => return Ok(Vec::new()),
        };
        let generator = self.build_program(path, settings, workspace)?;
        let mut dice = Dice::new(settings.seed);
        let mut cases = Vec::new();
        for name in (1..=settings.cases).map(generated_name) {
            if !self.listing.cases.contains_key(&name) {
                let seed = RunInput { input: one_a_line([draw_seed(&mut dice)]), ..RunInput::default() };
                let input = generator.output(&seed, &name)?;
                cases.push(Case { secrecy: Secrecy::Generated, ..Case::unanswered(name, input) });
            }
        }
        Ok(cases)
    }

    fn unanswered_cases(&self, settings: &Settings, workspace: &Workspace) -> Result<Vec<UnansweredCase>> {
        let mut cases = Vec::new();
        for (name, files) in &self.listing.cases {
            let mut case = files.read(name)?;
            if let Some(package) = &self.package {
                case.validator_flags = package.validator_flags(name);
            }
            cases.push(UnansweredCase { case, stored_answer: files.read_answer()? });
        }
        for case in self.generated_cases(settings, workspace)? {
            cases.push(UnansweredCase { case, stored_answer: None });
        }
        if cases.is_empty() && self.is_interactive() {
            cases.push(UnansweredCase { case: Case::unanswered(ONLY_GAME, ""), stored_answer: None });
        }
        if cases.is_empty() && self.calls.is_empty() && self.suite.is_none() && self.generator.is_some() {
            bail!("there are no cases: the assignment has only a generator, and --cases is 0");
        }
        Ok(cases)
    }

    /// Whether the stored answer of a case is all that the judge needs.
    fn has_whole_answer(&self, case: &UnansweredCase, settings: &Settings) -> bool {
        // Only the solution's own runs show the values judge which of its words are prompts.
        let wants_a_run = settings.judge == Judge::Values && self.reference.is_some();
        let outputs = &self.build_options.outputs;
        !wants_a_run && case.stored_answer.as_ref().is_some_and(|answer| written_files::has_files(answer, outputs))
    }

    /// The solution's files, if there is a reference.
    pub fn solution_files(&self) -> Result<Option<Files>> {
        let Some(path) = &self.reference else { return Ok(None) };
        let wanted = Wanted { data: self.build_options.commands.is_some(), ..Wanted::default() };
        Ok(Some(Submission::at(path, None)?.files_with(wanted)?))
    }

    /// The solution's source, or nothing if there is no reference.
    pub fn solution_source(&self) -> Result<String> {
        Ok(self.solution_files()?.unwrap_or_default().source.into_values().collect::<Vec<_>>().join("\n"))
    }

    /// A hash of all that the answer to `case` depends on. `source` is the solution's.
    fn key_of_answer(&self, source: &str, case: &Case, settings: &Settings) -> String {
        let given = self.io_options.run_input(case);
        let circumstances = format!("{:?} {:?} {:?}", settings.judge, self.prompts, self.build_options.outputs);
        let texts = [source, &circumstances, &given.input].into_iter().chain(given.args.iter().map(String::as_str));
        let files = given.files.iter().chain(&self.build_options.support);
        fingerprint(texts.map(str::as_bytes).chain(files.flat_map(|(path, bytes)| [path.as_bytes(), bytes])))
    }

    /// The solution's answer to each of `cases`. It is built and run only if some answer is not known yet.
    fn solutions_answers(&self, cases: &[&Case], settings: &Settings, workspace: &Workspace) -> Result<Vec<String>> {
        let source = if cases.is_empty() { String::new() } else { self.solution_source()? };
        let keys: Vec<String> = cases.iter().map(|case| self.key_of_answer(&source, case, settings)).collect();
        let mut known = self.solution_runs.known();
        if keys.iter().any(|key| !known.contains_key(key))
            && let Some(solution) = self.solution(settings, workspace)?
        {
            for (case, key) in cases.iter().zip(&keys) {
                if !known.contains_key(key) {
                    known.insert(key.clone(), self.answer_of(&solution, case, settings)?);
                }
            }
        }
        Ok(keys.iter().filter_map(|key| known.get(key).cloned()).collect())
    }

    /// The answer to a case whose stored answer is missing, or says nothing of the files that must be written.
    fn completed_answer(
        &self,
        UnansweredCase { case, stored_answer }: &UnansweredCase,
        solutions_answer: Option<String>,
        settings: &Settings,
    ) -> Result<String> {
        let outputs = &self.build_options.outputs;
        let Some(answer) = solutions_answer else {
            if stored_answer.is_some() && self.checker.is_none() && !self.is_interactive() {
                bail!(
                    "the answer of {} does not say what {} holds, and there is no reference to supply it",
                    case.name,
                    outputs[0]
                );
            }
            return Ok(stored_answer.clone().unwrap_or_default());
        };
        match stored_answer {
            Some(printed) if settings.judge != Judge::Values => {
                let files = &answer[written_files::printed(answer.as_bytes(), outputs).len()..];
                Ok(format!("{printed}{files}"))
            }
            _ => Ok(answer),
        }
    }

    /// The cases that run a whole program, with their answers.
    pub fn cases(&self, settings: &Settings, workspace: &Workspace) -> Result<Vec<Case>> {
        let unanswered = self.unanswered_cases(settings, workspace)?;
        let lacking = unanswered.iter().filter(|case| !self.has_whole_answer(case, settings) && !self.is_interactive());
        let lacking: Vec<&Case> = lacking.map(|pending| &pending.case).collect();
        let mut solutions_answers = self.solutions_answers(&lacking, settings, workspace)?.into_iter();
        let mut cases = Vec::new();
        for pending in unanswered {
            let answer = match &pending.stored_answer {
                Some(stored) if self.has_whole_answer(&pending, settings) => stored.clone(),
                _ => self.completed_answer(&pending, solutions_answers.next(), settings)?,
            };
            cases.push(Case { answer: Answer::Text(answer), ..pending.case });
        }
        Ok(cases)
    }

    /// The stored answer of a case whose input is `input`.
    fn stored_answer_to(&self, input: &str) -> Result<Option<String>> {
        for files in self.listing.cases.values() {
            if let Some(path) = &files.input
                && files.answer.is_some()
                && read_text(path)?.trim_end() == input.trim_end()
            {
                return files.read_answer();
            }
        }
        Ok(None)
    }

    /// The answer to `input`: a stored case's, or else the reference's.
    pub fn answer(&self, input: &str, settings: &Settings, workspace: &Workspace) -> Result<String> {
        let may_use_stored = settings.judge != Judge::Values || self.reference.is_none();
        if may_use_stored && let Some(answer) = self.stored_answer_to(input)? {
            return Ok(answer);
        }
        match self.solution(settings, workspace)? {
            Some(solution) => self.answer_of(&solution, &Case::unanswered("this input", input), settings),
            None if self.checker.is_some() => Ok(String::new()),
            None => {
                bail!("that input is none of the assignment's cases, and there is no reference to supply its answer")
            }
        }
    }
}
