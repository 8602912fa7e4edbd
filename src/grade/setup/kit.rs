//! Makes the kit that every platform gets: the assignment, two scripts, and the grader or its address.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use minijinja::{Environment, context};
use serde::Serialize;

use super::binary;
use super::output::{self, ASSIGNMENT_FOLDER, INSTALLED_GRADER, Kit};
use super::platform::Platform;
use crate::grade::build::Commands;
use crate::grade::build::language::{self, LANGUAGES, Language};
use crate::grade::check::suite::Framework;
use crate::grade::model::settings::Flags;
use crate::grade::model::visible::shell_word;
use crate::grade::sandbox::Workspace;
use crate::grade::spec::{Assignment, AssignmentSettings, Exercise};

/// The scripts of a kit, each with its template.
const SCRIPTS: [(&str, &str); 2] =
    [("install.sh", include_str!("install.sh.in")), ("run.sh", include_str!("run.sh.in"))];

/// For a kit that is committed: no rule of the repository's may drop its files, or change their line ends.
const GIT_FILES: [(&str, &str); 2] = [(".gitignore", "!*\n/bin/\n"), (".gitattributes", "* -text\n")];

/// The languages for which `install.sh` can get something newer than a system's default.
const UPGRADED: [&str; 3] = ["java", "javascript", "python"];

/// What to set up.
pub struct Setup<'a> {
    pub platform: Platform,
    pub assignment: &'a Assignment,
    /// How to grade it.
    pub settings: &'a AssignmentSettings,
    /// The flags that those settings come from.
    pub flags: &'a Flags,
    /// The languages whose toolchains may be installed.
    pub languages: Vec<&'static Language>,
    /// The git URL of answerkey, and perhaps a revision. Without it, a binary goes along.
    pub git: Option<(&'a str, Option<&'a str>)>,
}

/// A language, as the template of `install.sh` sees it.
#[derive(Serialize)]
struct Toolchain {
    name: &'static str,
    title: &'static str,
    /// The command whose presence shows that it is installed.
    tool: &'static str,
    packages: &'static str,
    /// The file endings that show that a submission needs it.
    extensions: Vec<&'static str>,
    /// Whether the assignment's own programs need it, whatever the submission is written in.
    always: bool,
    has_upgrade: bool,
}

impl Toolchain {
    fn of(language: &Language, always: bool) -> Self {
        let Language { name, title, packages, .. } = *language;
        let mut extensions = language.extensions.to_vec();
        if name == "python" {
            extensions.push("ipynb");
        }
        // A machine can have `java` and no compiler.
        let tool = if name == "java" { "javac" } else { language.tools[0] };
        Self { name, title, tool, packages, extensions, always, has_upgrade: UPGRADED.contains(&name) }
    }
}

fn is_part_of_a_toolchain(tool: &str) -> bool {
    tool == "javac" || LANGUAGES.iter().any(|language| language.tools.contains(&tool))
}

impl Setup<'_> {
    /// Writes the files at `out`, and gives the paths written. The binary or the wheel at `grader` goes along in place
    /// of the running binary.
    pub fn write(&self, grader: Option<&Path>, out: &Path, workspace: &Workspace) -> Result<Vec<PathBuf>> {
        let hides_cases = self.settings.exercises.iter().any(|settings| settings.hide);
        if self.platform.students_can_read_the_kit() && hides_cases && self.flags.seed.is_some_and(|seed| seed != 0) {
            bail!(
                "students can read these files, so the seed would be no secret; drop --seed, or grade the hidden cases with `grade class`"
            );
        }
        let mut kit = self.assignment_files(workspace)?;
        kit.extend(self.scripts(&kit)?);
        if self.git.is_none() {
            kit.insert(binary::NAME.into(), binary::read(grader)?);
        }
        if self.platform.students_can_read_the_kit() {
            kit.extend(GIT_FILES.map(|(name, text)| (name.into(), text.into())));
        }
        output::write(self.platform, kit, out)
    }

    /// The assignment's files, of which a built-in one has none. Where students can read them, the hidden cases are
    /// left out.
    fn assignment_files(&self, workspace: &Workspace) -> Result<Kit> {
        let is_for_students = self.platform.students_can_read_the_kit();
        let files = self.assignment.bundle(self.settings, workspace, is_for_students)?;
        Ok(files.into_iter().map(|(path, bytes)| (Path::new(ASSIGNMENT_FOLDER).join(path), bytes)).collect())
    }

    fn scripts(&self, assignment_files: &Kit) -> Result<Kit> {
        let toolchains = self.toolchains(assignment_files);
        let assignment = if assignment_files.is_empty() {
            shell_word(&self.assignment.name)
        } else {
            format!("\"$here/{ASSIGNMENT_FOLDER}\"")
        };
        let values = context! {
            assignment,
            flags => self.changed_flags(),
            extras => self.extra_install_commands()?,
            git => self.git_arguments(),
            grader => if self.git.is_some() { INSTALLED_GRADER } else { binary::NAME },
            names => toolchains.iter().map(|toolchain| toolchain.name).collect::<Vec<_>>(),
            has_upgrades => toolchains.iter().any(|toolchain| toolchain.has_upgrade),
            languages => toolchains,
        };
        let mut templates = Environment::new();
        templates.set_trim_blocks(true);
        templates.set_keep_trailing_newline(true);
        let mut scripts = Kit::new();
        for (name, template) in SCRIPTS {
            scripts.insert(name.into(), templates.render_str(template, &values)?.into());
        }
        Ok(scripts)
    }

    /// The toolchains of the chosen languages, and those of the assignment's own programs.
    fn toolchains(&self, assignment_files: &Kit) -> Vec<Toolchain> {
        let of_the_assignment: Vec<&str> =
            assignment_files.keys().filter_map(|path| Some(language::of(path.to_str()?)?.name)).collect();
        let mut toolchains = Vec::new();
        for language in LANGUAGES.iter() {
            let is_always_needed = of_the_assignment.contains(&language.name);
            if is_always_needed || self.languages.iter().any(|chosen| chosen.name == language.name) {
                toolchains.push(Toolchain::of(language, is_always_needed));
            }
        }
        toolchains
    }

    /// The flags for the settings that differ from the assignment's own in any exercise, each after a space.
    fn changed_flags(&self) -> String {
        let unflagged = self.assignment.settings(&Flags::default());
        let pairs = self.settings.exercises.iter().zip(&unflagged.exercises);
        let mut changed = BTreeSet::new();
        for (settings, unflagged) in pairs {
            let defaults = unflagged.as_flags();
            changed
                .extend(settings.as_flags().into_iter().filter(|flag| !defaults.contains(flag)).map(|(flag, _)| flag));
        }
        let mut flags = String::new();
        for (flag, value) in self.settings.whole.as_flags().into_iter().filter(|(flag, _)| changed.contains(flag)) {
            match value.as_str() {
                "false" => {}
                "true" => flags += &format!(" {flag}"),
                _ => flags += &format!(" {flag} {value}"),
            }
        }
        flags
    }

    /// What follows `cargo install --git`.
    fn git_arguments(&self) -> Option<String> {
        let (url, revision) = self.git?;
        Some(match revision {
            Some(revision) => format!("{} --rev {}", shell_word(url), shell_word(revision)),
            None => shell_word(url),
        })
    }

    /// The commands of `install.sh` that get what the assignment itself needs: a test framework, tools and libraries.
    fn extra_install_commands(&self) -> Result<Vec<String>> {
        let mut commands = Vec::new();
        for exercise in &self.assignment.exercises {
            let mut folder = ASSIGNMENT_FOLDER.to_owned();
            if self.assignment.is_lab() {
                folder += &format!("/{}", exercise.folder_name());
            }
            for command in install_commands(exercise, &folder)? {
                if !commands.contains(&command) {
                    commands.push(command);
                }
            }
        }
        Ok(commands)
    }
}

/// The commands that get what one `exercise` needs. It lies in `folder` within the kit.
fn install_commands(exercise: &Exercise, folder: &str) -> Result<Vec<String>> {
    let mut commands = Vec::new();
    match exercise.custom().and_then(|custom| Some(custom.suite.as_ref()?.tests.outline.framework)) {
        Some(Framework::Pytest) => commands.push("packages python3-pytest".to_owned()),
        Some(Framework::Junit) => commands.push("packages junit5".to_owned()),
        _ => {}
    }
    let options = exercise.build_options()?;
    for tool in options.commands.iter().flat_map(Commands::tools).filter(|tool| !is_part_of_a_toolchain(tool)) {
        // Debian's package of a tool mostly has the tool's own name.
        commands.push(format!("need {0} {0}", shell_word(&tool)));
    }
    for name in &options.libraries.from_pip {
        let pip = "$sudo env PIP_BREAK_SYSTEM_PACKAGES=1 \"$(command -v python3)\" -m pip";
        commands.push(format!("need pip3 python3-pip && {pip} install -q {}", shell_word(name)));
    }
    for name in &options.libraries.from_npm {
        commands.push(format!(
            "need npm npm && npm install --prefix \"$here\"/{} {}",
            shell_word(folder),
            shell_word(name)
        ));
    }
    Ok(commands)
}
