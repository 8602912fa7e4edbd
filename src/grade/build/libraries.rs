//! The installed libraries that a teacher lets programs use.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::toolchain::{ask, on_path};
use crate::grade::model::system::for_this_system;

/// Where Debian and Ubuntu keep Java's and Python's libraries, and where Node's are kept.
const SYSTEM_JARS: &str = "/usr/share/java";
const SYSTEM_PYTHON: &str = "/usr/lib/python3/dist-packages";
const SYSTEM_NODE: [&str; 3] = ["/usr/local/lib/node_modules", "/usr/lib/node_modules", "/usr/share/nodejs"];
/// The jars of JUnit 5, as Debian names them.
const JUNIT: [&str; 8] = [
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-platform-commons",
    "junit-platform-engine",
    "junit-platform-launcher",
    "opentest4j",
    "apiguardian-api",
    "junit-jupiter-params",
];
/// Those that only some tests need.
const JUNIT_EXTRAS: [&str; 2] = ["univocity-parsers", "open-test-reporting-events"];

#[derive(Clone, Debug, Default)]
pub struct Libraries {
    /// The folders that hold packages.
    python: Vec<PathBuf>,
    node: Vec<PathBuf>,
    pub jars: Vec<PathBuf>,
    /// The names of those for C and C++.
    pub linked: Vec<String>,
    /// The names of those for Python and for Node, by which another machine can get them.
    pub from_pip: Vec<String>,
    pub from_npm: Vec<String>,
}

/// The folder that holds the package `name`, as the teacher's own Python finds it.
fn python_folder(name: &str) -> Option<PathBuf> {
    const FIND: &str = "import importlib.util as u, os, sys; s = u.find_spec(sys.argv[1]); \
        print(os.path.dirname((list(s.submodule_search_locations or []) + [s.origin])[0]))";
    // On Windows, the first may be the stub that only opens the Microsoft Store.
    let mut pythons =
        ["python3", "python", "py"].into_iter().filter_map(on_path).take(if cfg!(windows) { 3 } else { 1 });
    let answer = pythons.find_map(|python| ask(&python, &["-c", FIND, name]).ok())?;
    let folder = PathBuf::from(answer.lines().next()?);
    folder.is_dir().then_some(folder)
}

/// The folder that holds Node's package `name`: the assignment's own in `folder`, or the system's.
fn node_folder(name: &str, folder: &Path) -> Option<PathBuf> {
    let mut places = vec![folder.join("node_modules")];
    places.extend(std::env::split_paths(&std::env::var_os("NODE_PATH").unwrap_or_default()));
    places.extend(SYSTEM_NODE.map(PathBuf::from));
    places.into_iter().find(|place| place.is_absolute() && place.join(name).is_dir())
}

fn is_linkable(name: &str) -> bool {
    let Some(compiler) = on_path("cc") else { return false };
    ask(&compiler, &[&format!("-print-file-name=lib{name}.so")]).is_ok_and(|path| Path::new(path.trim()).is_absolute())
}

fn system_jar(name: &str) -> PathBuf {
    Path::new(SYSTEM_JARS).join(format!("{name}.jar"))
}

impl Libraries {
    /// Adds the library `name`, for each language that has one. A jar or `node_modules` may lie in `folder`.
    pub fn add(&mut self, name: &str, folder: &Path) -> Result<(), String> {
        let mut is_found = self.add_jar(name.trim_end_matches(".jar"), folder);
        if name.ends_with(".jar") {
            return if is_found { Ok(()) } else { Err(format!("there is no file {name}, here or in {SYSTEM_JARS}")) };
        }
        if let Some(packages) = python_folder(name) {
            self.from_pip.push(name.to_owned());
            self.python.push(packages);
            is_found = true;
        }
        if let Some(packages) = node_folder(name, folder) {
            self.from_npm.push(name.to_owned());
            self.node.push(packages);
            is_found = true;
        }
        if is_linkable(name) {
            self.linked.push(name.to_owned());
            is_found = true;
        }
        if is_found {
            return Ok(());
        }
        Err(format!("the library {name} is not installed, for Python, Java, Node or C; name it as it is imported"))
    }

    /// It says whether there is such a jar.
    fn add_jar(&mut self, stem: &str, folder: &Path) -> bool {
        let places = [folder.join(format!("{stem}.jar")), system_jar(stem)];
        let Some(jar) = places.into_iter().find(|jar| jar.is_file()) else { return false };
        self.jars.push(jar);
        true
    }

    pub fn add_pytest(&mut self) -> Result<(), String> {
        let packages = match python_folder("pytest") {
            Some(packages) => packages,
            None if Path::new(SYSTEM_PYTHON).join("pytest").is_dir() => SYSTEM_PYTHON.into(),
            None => {
                let command = for_this_system(
                    "`apt install python3-pytest` or `pip install pytest`",
                    "`pip3 install pytest`",
                    "`py -m pip install pytest`",
                );
                return Err(format!("pytest is not installed; run {command}"));
            }
        };
        self.python.push(packages);
        Ok(())
    }

    /// A jar of the teacher's own that has JUnit in its name is taken to be all of it.
    pub fn add_junit(&mut self) -> Result<(), String> {
        if self.jars.iter().any(|jar| jar.file_name().is_some_and(|name| name.to_string_lossy().contains("junit"))) {
            return Ok(());
        }
        let jars = JUNIT.map(system_jar);
        if !jars.iter().all(|jar| jar.is_file()) {
            let from_the_system = for_this_system("run `apt install junit5`, or ", "", "");
            return Err(format!(
                "JUnit 5 is not installed; {from_the_system}list a junit-platform-console-standalone jar in `libraries`"
            ));
        }
        self.jars.extend(jars);
        self.jars.extend(JUNIT_EXTRAS.map(system_jar).into_iter().filter(|jar| jar.is_file()));
        Ok(())
    }

    /// The same libraries, and a `folder` that Python searches first.
    pub fn with_python_folder(mut self, folder: Option<PathBuf>) -> Self {
        self.python.splice(0..0, folder);
        self
    }

    /// What a program must be able to read.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.python.iter().chain(&self.node).chain(&self.jars)
    }

    /// The environment in which a program finds them.
    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        let mut class_path = self.jars.clone();
        if !class_path.is_empty() {
            class_path.insert(0, ".".into());
        }
        let mut variables = Vec::new();
        for (name, paths) in [("PYTHONPATH", &self.python), ("NODE_PATH", &self.node), ("CLASSPATH", &class_path)] {
            if !paths.is_empty()
                && let Ok(joined) = std::env::join_paths(paths)
            {
                variables.push((name, joined));
            }
        }
        if !self.python.is_empty() {
            // NumPy would start a thread for each core, and their spinning would count as the program's time.
            variables.push(("OPENBLAS_NUM_THREADS", "1".into()));
        }
        variables
    }
}
