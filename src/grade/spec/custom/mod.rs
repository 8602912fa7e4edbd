//! A teacher's own assignment: a folder of cases, calls or tests, and the programs that answer and judge them.

pub mod folder;
pub(super) mod kattis;
pub mod template;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use self::folder::{Found, Stored, read_text};
use self::kattis::Package;
use super::{Answer, Case, Config, generated_name};
use crate::dice::Dice;
use crate::grade::build::BuildOptions;
use crate::grade::check::calls::Call;
use crate::grade::check::rules::IoOptions;
use crate::grade::check::suite::{Framework, TestFile};
pub use crate::grade::check::teachers_program::TeachersProgram;
use crate::grade::check::{Cases, values};
use crate::grade::games::inputs::{draw_seed, one_a_line};
use crate::grade::judge::written_files;
use crate::grade::model::case::{Extras, is_hidden};
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::visible;
use crate::grade::sandbox::Workspace;

/// The one case of a game that has no files.
const ONLY_GAME: &str = "game";

/// A teacher's folder.
#[derive(Debug)]
pub struct CustomExercise {
    found: Found,
    /// The program that supplies answers.
    pub reference: Option<PathBuf>,
    /// The program that makes an input from a seed.
    pub generator: Option<PathBuf>,
    /// The program that judges an output.
    pub checker: Option<PathBuf>,
    pub player: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub calls: Vec<Call>,
    pub suite: Option<(PathBuf, TestFile)>,
    pub package: Option<Package>,
    pub build_options: BuildOptions,
    io_options: Arguments,
}

/// How a case's values reach a program.
#[derive(Debug, Default)]
struct Arguments {
    first: Vec<String>,
    passes_values: bool,
}

impl CustomExercise {
    pub(super) fn read(folder: &Path, config: &Config) -> Result<Self> {
        let program = |path: &Option<toml::Spanned<PathBuf>>| match path {
            Some(path) if !folder.join(path.get_ref()).exists() => {
                Err(config.error(path.span(), format!("there is no file {}", path.get_ref().display())))
            }
            _ => Ok(path.as_ref().map(|path| folder.join(path.get_ref()))),
        };
        let (mut found, is_package) = (Found::default(), folder.join(kattis::FILE).is_file());
        match folder.join(if is_package { "data" } else { "cases" }) {
            data if is_package => ["sample", "secret"]
                .into_iter()
                .filter(|part| data.join(part).is_dir())
                .try_for_each(|part| found.collect(&data.join(part), &format!("data/{part}/")))?,
            cases if cases.is_dir() => found.collect(&cases, "")?,
            _ if config.own.suite.is_some() || config.own.player.is_some() || config.own.run.is_some() => {}
            _ => found.collect(folder, "")?,
        }
        let IoOptions { arguments: first, passes_values, .. } = config.io_options();
        let mut own = Self {
            reference: program(&config.reference)?,
            generator: program(&config.generator)?,
            checker: program(&config.checker)?,
            player: program(&config.own.player)?,
            interactor: program(&config.own.interactor)?,
            calls: found.read_calls()?,
            suite: None,
            package: is_package.then(|| Package::read(folder, found.cases.keys())).transpose()?,
            build_options: BuildOptions { optimises: is_package, ..config.build_options(folder)? },
            io_options: Arguments { first, passes_values },
            found,
        };
        if let Some(package) = own.package.as_ref().filter(|package| package.validator.is_some()) {
            *(if package.is_interactive { &mut own.interactor } else { &mut own.checker }) = package.validator.clone();
        }
        if let Some((path, key)) = program(&config.own.suite)?.zip(config.own.suite.as_ref()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let file = TestFile::read(&name, read_text(&path)?).map_err(|cause| config.error(key.span(), cause))?;
            match file.framework {
                Framework::Pytest => own.build_options.libraries.add_pytest(),
                Framework::Junit => own.build_options.libraries.add_junit(),
                Framework::Unittest => Ok(()),
            }
            .map_err(|cause| config.error(key.span(), cause))?;
            own.suite = Some((path, file));
        }
        own.build_options.uses_files |= own.found.cases.values().any(|case| case.files.is_some());
        own.check(folder, config).map(|()| own)
    }

    fn check(&self, folder: &Path, config: &Config) -> Result<()> {
        let needs_answers =
            [&self.reference, &self.checker, &self.player, &self.interactor].iter().all(|program| program.is_none());
        for case in self.found.cases.values() {
            match (case.given(), &case.answer) {
                (None, Some(answer)) => bail!("{} has no .in file beside it", answer.display()),
                (Some(input), None) if needs_answers => {
                    bail!(
                        "{} has no .ans or .out file beside it, and there is no reference to supply one",
                        input.display()
                    )
                }
                _ => {}
            }
        }
        if let Some(call) = self.calls.iter().find(|call| call.answer.is_none() && self.reference.is_none()) {
            bail!(
                "the call {}, {}, states no answer with ==, and there is no reference to supply one",
                call.name,
                call.text
            );
        }
        match (&config.generator, &config.own.run) {
            (Some(generator), _) if needs_answers => {
                Err(config.error(generator.span(), "generated cases need a reference or a checker"))
            }
            (_, Some(run)) if !self.calls.is_empty() && !self.runs_a_program() => {
                Err(config
                    .error(run.span(), "calls are built by grade itself; build and run are for cases with an input"))
            }
            _ if !self.runs_a_program() && self.calls.is_empty() && self.suite.is_none() => bail!(
                "{} is not an assignment: it has no .in files, no .calls files, no suite and no generator; `grade init` starts one",
                folder.display()
            ),
            _ => Ok(()),
        }
    }

    /// Whether any case runs the submission as a whole program.
    pub fn runs_a_program(&self) -> bool {
        !self.found.cases.is_empty() || self.generator.is_some() || self.player.is_some() || self.interactor.is_some()
    }

    /// Whether a case has arguments or files, or a program must write a file.
    pub(super) fn has_extras(&self) -> bool {
        !self.build_options.outputs.is_empty()
            || self.found.cases.values().any(|case| case.args.is_some() || case.files.is_some())
    }

    pub(super) fn secrets(&self) -> Vec<PathBuf> {
        let cases = self.found.cases.values().flat_map(|case| [&case.input, &case.answer, &case.args, &case.files]);
        let programs = [&self.reference, &self.generator, &self.checker, &self.player, &self.interactor];
        cases.chain(programs).flatten().chain(self.found.calls.values()).cloned().collect()
    }

    /// The names of the cases whose answers are stored.
    pub fn answered(&self) -> impl Iterator<Item = &str> {
        self.found.cases.iter().filter(|(_, case)| case.answer.is_some()).map(|(name, _)| name.as_str())
    }

    /// The teacher's solution, built as a submission is.
    pub fn solution<'w>(&self, settings: &Settings, workspace: &'w Workspace) -> Result<Option<TeachersProgram<'w>>> {
        self.reference
            .as_deref()
            .map(|path| TeachersProgram::build_by(self.build_options.clone(), path, settings, workspace))
            .transpose()
    }

    /// Any other program of the teacher's.
    pub fn helper<'w>(
        &self,
        path: &Path,
        settings: &Settings,
        workspace: &'w Workspace,
    ) -> Result<TeachersProgram<'w>> {
        TeachersProgram::build_by(
            BuildOptions { libraries: self.build_options.libraries.clone(), ..BuildOptions::default() },
            path,
            settings,
            workspace,
        )
    }

    /// What the `solution` gives for `case`, as the judge in force wants it.
    pub fn answer_of(
        &self,
        solution: &TeachersProgram<'_>,
        case: &Case,
        extras: &Extras,
        settings: &Settings,
    ) -> Result<String> {
        let io_options = IoOptions {
            arguments: self.io_options.first.clone(),
            passes_values: self.io_options.passes_values,
            ..IoOptions::default()
        };
        let (extras, input) = io_options.deliver_with(case, Some(extras));
        match settings.judge {
            Judge::Values => values::transcript_of(solution, input, &extras, &self.build_options.outputs, &case.name),
            _ => solution.output_with(input, &extras, &case.name),
        }
    }

    /// Each case, with no answer yet, and the answer that is stored for it.
    fn inputs(
        &self,
        settings: &Settings,
        dice: &mut Dice,
        workspace: &Workspace,
    ) -> Result<Vec<(Case, Extras, Option<String>)>> {
        let case = |name: &str, input: String| Case {
            generated: is_hidden(name),
            name: visible::line(name, 200),
            input,
            answer: Answer::Text(String::new()),
        };
        let mut found = Vec::new();
        for (name, stored) in &self.found.cases {
            let flags = self.package.as_ref().map_or(Vec::new(), |package| package.flags(name));
            let [input, answer] =
                [&stored.input, &stored.answer].map(|path| path.as_deref().map(read_text).transpose());
            found.push((case(name, input?.unwrap_or_default()), Extras { flags, ..stored.extras()? }, answer?));
        }
        if let Some(generator) = self.generator.as_deref().filter(|_| settings.cases > 0) {
            let generator = self.helper(generator, settings, workspace)?;
            for name in (1..=settings.cases).map(generated_name).filter(|name| !self.found.cases.contains_key(name)) {
                found.push((
                    case(&name, generator.output(&one_a_line([draw_seed(dice)]), &name)?),
                    Extras::default(),
                    None,
                ));
            }
        }
        if found.is_empty() && self.player.as_ref().or(self.interactor.as_ref()).is_some() {
            found.push((case(ONLY_GAME, String::new()), Extras::default(), None));
        } else if found.is_empty() && self.calls.is_empty() && self.suite.is_none() {
            bail!("there are no cases: the assignment has only a generator, and --cases is 0");
        }
        Ok(found)
    }

    /// The cases that run a whole program, with their answers. They have no weights yet.
    pub fn cases(&self, settings: &Settings, workspace: &Workspace) -> Result<Cases> {
        let (inputs, outputs) =
            (self.inputs(settings, &mut Dice::new(settings.seed), workspace)?, &self.build_options.outputs);
        let is_a_game = self.player.is_some() || self.interactor.is_some();
        // Only the solution's own runs show which of its words are questions.
        let is_whole = |answer: &String| {
            written_files::has_files(answer, outputs) && !(settings.judge == Judge::Values && self.reference.is_some())
        };
        let is_needed = !is_a_game && inputs.iter().any(|(.., answer)| !answer.as_ref().is_some_and(is_whole));
        let (solution, mut cases) =
            (if is_needed { self.solution(settings, workspace)? } else { None }, Cases::default());
        for (case, extras, stored) in inputs {
            let answer = match (stored, &solution) {
                (Some(stored), _) if is_whole(&stored) => stored,
                (Some(stored), Some(solution)) if settings.judge != Judge::Values => {
                    let whole = self.answer_of(solution, &case, &extras, settings)?;
                    stored
                        + &whole[written_files::split(whole.as_bytes(), outputs)[0]
                            .map_or(0, |(printed, _)| printed.len())..]
                }
                (_, Some(solution)) => self.answer_of(solution, &case, &extras, settings)?,
                (Some(_), None) if self.checker.is_none() && !is_a_game => {
                    bail!(
                        "the answer of {} does not say what {} holds, and there is no reference to supply it",
                        case.name,
                        outputs[0]
                    )
                }
                (stored, None) => stored.unwrap_or_default(),
            };
            cases.extras.insert(case.name.clone(), extras);
            cases.all.push(Case { answer: Answer::Text(answer), ..case });
        }
        Ok(cases)
    }

    /// The answer to `input`: a stored case's, or else the reference's.
    pub fn answer(&self, input: &str, settings: &Settings, workspace: &Workspace) -> Result<String> {
        let is_same = |case: &&Stored| {
            case.input
                .as_deref()
                .and_then(|path| read_text(path).ok())
                .is_some_and(|own| own.trim_end() == input.trim_end())
        };
        let stored = self.found.cases.values().filter(is_same).find_map(|case| case.answer.as_deref());
        let case = Case {
            name: "this input".to_owned(),
            input: input.to_owned(),
            answer: Answer::Text(String::new()),
            generated: false,
        };
        match stored.filter(|_| settings.judge != Judge::Values || self.reference.is_none()) {
            Some(answer) => read_text(answer),
            None if let Some(solution) = self.solution(settings, workspace)? => {
                self.answer_of(&solution, &case, &Extras::default(), settings)
            }
            None if self.checker.is_some() => Ok(String::new()),
            None => {
                bail!("that input is none of the assignment's cases, and there is no reference to supply its answer")
            }
        }
    }
}
