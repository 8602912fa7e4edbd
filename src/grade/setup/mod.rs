//! The files that a course platform needs. The tool comes from a git URL, or goes along as a binary.

mod binary;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use minijinja::{Environment, context};

use crate::grade::build::Commands;
use crate::grade::build::language::{self, LANGUAGES, Language};
use crate::grade::check::suite::Framework;
use crate::grade::model::settings::Settings;
use crate::grade::model::visible::shell_word;
use crate::grade::sandbox::Workspace;
use crate::grade::spec::Assignment;

/// Where a course runs its grading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Platform {
    /// A workflow with a job summary, for the repository at PATH
    Github,
    /// A job with a JUnit report, for the repository at PATH
    Gitlab,
    /// An autograder zip
    Gradescope,
    /// An autograder folder
    Classroom50,
}

/// What to set up.
pub struct Setup<'a> {
    /// The platform.
    pub platform: Platform,
    /// The assignment.
    pub assignment: &'a Assignment,
    /// How to grade it.
    pub settings: &'a Settings,
    /// The languages whose toolchains may be installed.
    pub languages: Vec<&'static Language>,
    /// The git URL of answerkey, and perhaps a revision. Without it, the running binary goes along.
    pub git: Option<(&'a str, Option<&'a str>)>,
}

/// Paths and their contents.
type Bundle = BTreeMap<PathBuf, Vec<u8>>;

/// The languages for which `install.sh` can get something newer than a system's default.
const UPGRADED: [&str; 3] = ["java", "javascript", "python"];

/// For a bundle that is committed: no rule of the repository's may drop its files, or change their line ends.
const FOR_GIT: [(&str, &str); 2] = [(".gitignore", "!*\n/bin/\n"), (".gitattributes", "* -text\n")];

fn is_program(path: &Path, bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!") || path.ends_with(binary::NAME)
}

impl Setup<'_> {
    /// The assignment's files. Where students can read them, `--hide` keeps the secret cases at home.
    fn assignment_files(&self, workspace: &Workspace) -> Result<Bundle> {
        let files = self.assignment.bundle(
            self.settings,
            workspace,
            self.platform == Platform::Gradescope || !self.settings.hide,
        )?;
        Ok(files.into_iter().map(|(path, bytes)| (Path::new("assignment").join(path), bytes)).collect())
    }

    /// The commands of `install.sh` that get what the assignment itself needs.
    fn extras(&self) -> Result<Vec<String>> {
        let method = self.assignment.build_options()?;
        let framework = self.assignment.own().and_then(|own| Some(own.suite.as_ref()?.1.framework));
        let package = match framework {
            Some(Framework::Pytest) => Some("packages python3-pytest"),
            Some(Framework::Junit) => Some("packages junit5"),
            _ => None,
        };
        // Debian's package of a tool mostly has the tool's own name.
        let is_a_toolchain =
            |tool: &String| tool == "javac" || LANGUAGES.iter().any(|language| language.tools.contains(&tool.as_str()));
        let tools = method.commands.iter().flat_map(Commands::tools).filter(|tool| !is_a_toolchain(tool));
        let tools = tools.map(|tool| format!("need {0} {0}", shell_word(&tool)));
        let pip = method.libraries.from_pip.iter().map(|name| {
            format!("need pip3 python3-pip && $sudo env PIP_BREAK_SYSTEM_PACKAGES=1 \"$(command -v python3)\" -m pip install -q {}", shell_word(name))
        });
        let npm = method
            .libraries
            .from_npm
            .iter()
            .map(|name| format!("need npm npm && npm install --prefix \"$here/assignment\" {}", shell_word(name)));
        Ok(package.map(str::to_owned).into_iter().chain(tools).chain(pip).chain(npm).collect())
    }

    /// The folder that every platform gets: the assignment, the tool or its address, and two scripts.
    fn kit(&self, workspace: &Workspace, grader: Option<&Path>) -> Result<Bundle> {
        let mut files = self.assignment_files(workspace)?;
        let defaults = Settings::new(&Default::default(), &self.assignment.config).as_flags();
        let changed = self.settings.as_flags().into_iter().filter(|flag| !defaults.contains(flag));
        let flags: String = changed
            .map(|(flag, value)| if value == "true" { format!(" {flag}") } else { format!(" {flag} {value}") })
            .collect();
        // The assignment's own programs run whatever the submission is written in.
        let own: Vec<&str> = files.keys().filter_map(|path| Some(language::of(path.to_str()?)?.name)).collect();
        let is_needed = |language: &&Language| {
            own.contains(&language.name) || self.languages.iter().any(|chosen| chosen.name == language.name)
        };
        let needed: Vec<&Language> = LANGUAGES.iter().filter(is_needed).collect();
        let language = |language: &&Language| {
            let Language { name, title, packages, .. } = **language;
            let tool = if name == "java" { "javac" } else { language.tools[0] };
            let extensions = [language.extensions, if name == "python" { &["ipynb"] } else { &[] }].concat();
            let (always, has_upgrade) = (own.contains(&name), UPGRADED.contains(&name));
            context! { name, title, tool, packages, extensions, always, has_upgrade }
        };
        let values = context! {
            flags,
            extras => self.extras()?,
            assignment => if files.is_empty() { shell_word(&self.assignment.name) } else { "\"$here/assignment\"".to_owned() },
            git => self.git.map(|(url, revision)| shell_word(url) + &revision.map_or(String::new(), |revision| format!(" --rev {}", shell_word(revision)))),
            grader => if self.git.is_some() { "bin/grade" } else { binary::NAME },
            languages => needed.iter().map(language).collect::<Vec<_>>(),
            names => needed.iter().map(|language| language.name).collect::<Vec<_>>(),
            has_upgrades => needed.iter().any(|language| UPGRADED.contains(&language.name)),
        };
        let mut templates = Environment::new();
        templates.set_trim_blocks(true);
        templates.set_keep_trailing_newline(true);
        for (name, template) in [("install.sh", include_str!("install.sh.in")), ("run.sh", include_str!("run.sh.in"))] {
            files.insert(name.into(), templates.render_str(template, &values)?.into());
        }
        if self.git.is_none() {
            files.insert(binary::NAME.into(), binary::read(grader)?);
        }
        if self.platform != Platform::Gradescope {
            files.extend(FOR_GIT.map(|(name, text)| (name.into(), text.into())));
        }
        Ok(files)
    }

    /// Writes the files at `out`, and gives the paths written. An existing CI file of someone else's is kept.
    pub fn write(&self, out: &Path, workspace: &Workspace) -> Result<Vec<PathBuf>> {
        self.write_with(None, out, workspace)
    }

    /// The same, with the binary or the wheel at `grader` going along in place of the running binary.
    pub fn write_with(&self, grader: Option<&Path>, out: &Path, workspace: &Workspace) -> Result<Vec<PathBuf>> {
        if self.platform != Platform::Gradescope && self.settings.seed != 0 && self.settings.hide {
            bail!(
                "students can read these files, so the seed would be no secret; drop --seed, or grade the hidden cases with `grade class`"
            );
        }
        let (home, own): (&str, &[(&str, &str)]) = match self.platform {
            Platform::Github => (".answerkey", &[(".github/workflows/grade.yml", include_str!("github.yml"))]),
            Platform::Gitlab => (".answerkey", &[(".gitlab-ci.yml", include_str!("gitlab.yml"))]),
            Platform::Gradescope => (
                "answerkey",
                &[
                    ("setup.sh", include_str!("gradescope/setup.sh")),
                    ("run_autograder", include_str!("gradescope/run_autograder")),
                ],
            ),
            Platform::Classroom50 => ("answerkey", &[("autograder.py", include_str!("autograder.py"))]),
        };
        let mut files: Bundle =
            self.kit(workspace, grader)?.into_iter().map(|(path, bytes)| (Path::new(home).join(path), bytes)).collect();
        files.extend(own.iter().map(|(path, text)| (path.into(), text.as_bytes().to_vec())));
        if self.platform == Platform::Gradescope {
            let path = if out.extension().is_some_and(|ending| ending == "zip") {
                out.to_owned()
            } else {
                out.join("autograder.zip")
            };
            return write_zip(&files, &path)
                .with_context(|| format!("cannot write {}", path.display()))
                .map(|()| vec![path]);
        }
        // PATH may name the CI file itself, in its usual place in the repository.
        let (main, text) = own[0];
        let is_file = out.extension().is_some_and(|ending| ["yml", "yaml", "py"].iter().any(|own| ending == *own));
        let parent = out.parent().unwrap_or(out);
        let root = if !is_file {
            out
        } else if parent.ends_with(".github/workflows") {
            parent.ancestors().nth(2).unwrap_or(parent)
        } else {
            parent
        };
        let main_path = if is_file { out.to_owned() } else { root.join(main) };
        if fs::read_to_string(&main_path).is_ok_and(|old| !old.contains("grade setup")) {
            bail!("{} is already there; give another --out, and merge the two", main_path.display());
        }
        files.remove(Path::new(main));
        let _ = fs::remove_dir_all(root.join(home).join("assignment"));
        let _ = fs::remove_file(root.join(home).join("bin/grade"));
        for (path, bytes) in files
            .iter()
            .map(|(path, bytes)| (root.join(path), &bytes[..]))
            .chain([(main_path.clone(), text.as_bytes())])
        {
            write_file(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(vec![main_path, root.join(home)])
    }
}

fn write_file(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)?;
    #[cfg(unix)]
    if is_program(path, bytes) {
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(())
}

fn write_zip(files: &Bundle, path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut zip = zip::ZipWriter::new(fs::File::create(path)?);
    for (name, bytes) in files {
        // Only root may read the answers, or run the grader that knows them.
        let mode = if is_program(name, bytes) { 0o700 } else { 0o600 };
        zip.start_file(
            name.to_string_lossy().replace('\\', "/"),
            zip::write::SimpleFileOptions::default().unix_permissions(mode),
        )?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish().map(drop)?)
}
