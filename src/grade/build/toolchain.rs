//! Finds a language's tools. A name on PATH is often a shim of pyenv, rustup or the like, which would not work
//! in the sandbox's clean environment, so each tool is asked where it really lives.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::language::Language;
use super::language::versions::Version;

/// The parts of an installation that a tool needs. The rest of its folder could be someone's home.
const PARTS: [&str; 12] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "share",
    "conf",
    "collects",
    "etc/racket",
    "jre",
    "pyvenv.cfg",
    "x86_64-conda-linux-gnu",
];

/// A language's tools on this machine.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The real compiler or interpreter.
    pub tool: PathBuf,
    /// What it says of its version.
    pub version: String,
    /// What it must be able to read.
    pub read: Vec<PathBuf>,
}

/// The first executable file called `name` on PATH.
pub fn on_path(name: &str) -> Option<PathBuf> {
    all_on_path(name).next()
}

/// Every one. On Windows, each ending in `PATHEXT` is tried.
fn all_on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    which::which_all(name.to_owned()).into_iter().flatten().filter_map(|path| std::path::absolute(path).ok())
}

pub fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path
        .metadata()
        .is_ok_and(|file| file.is_file() && std::os::unix::fs::MetadataExt::mode(&file) & 0o111 != 0);
    #[cfg(not(unix))]
    return path.is_file();
}

/// The parts of the installation that holds `tool` in its `bin` folder, and the tool itself.
pub fn installation(tool: &Path) -> Vec<PathBuf> {
    let places = [Some(tool.to_owned()), tool.canonicalize().ok()].into_iter().flatten();
    let prefixes =
        places.filter_map(|tool| Some(tool.parent().filter(|bin| bin.ends_with("bin"))?.parent()?.to_owned()));
    prefixes.flat_map(|prefix| PARTS.map(|part| prefix.join(part))).chain([tool.to_owned()]).collect()
}

/// Runs a trusted tool in the user's own environment, away from any submission's settings files.
pub fn ask(tool: &Path, arguments: &[&str]) -> Result<String, String> {
    let root = tool.ancestors().last().unwrap_or(tool);
    let output = Command::new(tool)
        .args(arguments)
        .current_dir(root)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| error.to_string())?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        Ok(text)
    } else {
        Err(text.lines().next().map_or(output.status.to_string(), str::to_owned))
    }
}

impl Toolchain {
    /// Finds the usual tool of `language`.
    pub fn find(language: &Language) -> Result<Self, String> {
        Self::find_where(language, |_| true)
    }

    /// The first tool on PATH that works and `is_fit`; else the first that works. Windows has a `python3` that
    /// only opens its store.
    pub fn find_where(language: &Language, is_fit: impl Fn(&Self) -> bool) -> Result<Self, String> {
        let missing = || {
            format!(
                "{} is not installed: no {} on PATH; install {}",
                language.title, language.tools[0], language.install
            )
        };
        let mut others = Vec::new();
        for shim in language.tools.iter().flat_map(|name| all_on_path(name)) {
            match Self::at(language, &shim) {
                Ok(found) if is_fit(&found) => return Ok(found),
                // Elsewhere a broken tool is reported, since the next one may not be what the teacher means.
                Err(cause) if others.is_empty() && !cfg!(windows) => return Err(cause),
                other => others.push(other),
            }
        }
        others.into_iter().reduce(Result::or).unwrap_or_else(|| Err(missing()))
    }

    /// The first two numbers of its version. Java 8 and those before it call themselves 1.8 and so on.
    pub fn number(&self) -> Option<Version> {
        let mut numbers = self.version.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        match (numbers.next()?, numbers.next().unwrap_or(0)) {
            (1, minor) if self.version.contains("version \"1.") => Some((minor, 0)),
            number => Some(number),
        }
    }

    /// Asks `shim`, a tool of `language`, where it lives.
    pub fn at(language: &Language, shim: &Path) -> Result<Self, String> {
        let broken =
            |cause: String| format!("{} does not work ({cause}); install {}", shim.display(), language.install);
        let answer = ask(shim, language.locate).map_err(broken)?;
        let paths = answer.lines().filter_map(|line| {
            let path = Path::new(line.trim().trim_start_matches("java.home = "));
            (path.is_absolute() && path.exists() && (!line.starts_with(' ') || line.contains("java.home")))
                .then(|| path.to_owned())
        });
        // The answer is the tool itself, the folder that holds its `bin`, or folders that it reads.
        let (name, mut tool, mut read) = (shim.file_name().unwrap_or_default(), None, Vec::new());
        for path in paths {
            // GHC's library folder has a `bin` too, but what is in it works only through the script on PATH.
            let inner = Some(path.join("bin").join(name)).filter(|_| language.name != "haskell");
            match [path.clone()].into_iter().chain(inner).find(|path| is_executable(path)) {
                Some(found) => {
                    read.extend(installation(&found));
                    tool.get_or_insert(found);
                }
                None => read.push(path),
            }
        }
        let tool = tool.unwrap_or_else(|| shim.to_owned());
        read.extend(installation(&tool));
        let version = ask(&tool, &[language.version_flag]).map_err(broken)?;
        let version = version.lines().find(|line| !line.starts_with("Picked up")).unwrap_or_default().trim().to_owned();
        Ok(Self { tool, version, read })
    }

    /// The folder that holds the tool and its siblings.
    pub fn bin(&self) -> PathBuf {
        self.tool.parent().unwrap_or(Path::new("/")).to_owned()
    }
}
