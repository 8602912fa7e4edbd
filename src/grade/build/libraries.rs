//! The installed libraries that a teacher lets programs use.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::toolchain::{ask, on_path};

/// Where Debian and Ubuntu keep Java's and Python's libraries, and where Node's are kept.
const SYSTEM_JARS: &str = "/usr/share/java";
const SYSTEM_PYTHON: &str = "/usr/lib/python3/dist-packages";
const SYSTEM_NODE: [&str; 3] = ["/usr/local/lib/node_modules", "/usr/lib/node_modules", "/usr/share/nodejs"];
/// The jars of JUnit 5, as Debian names them. The last two are needed only by some tests.
const JUNIT: [&str; 10] = [
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-platform-commons",
    "junit-platform-engine",
    "junit-platform-launcher",
    "opentest4j",
    "apiguardian-api",
    "junit-jupiter-params",
    "univocity-parsers",
    "open-test-reporting-events",
];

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
    let python = ["python3", "python", "py"].into_iter().find_map(on_path)?;
    let found = ask(&python, &["-c", FIND, name]).ok().and_then(|answer| answer.lines().next().map(PathBuf::from));
    found.filter(|folder| folder.is_dir())
}

fn is_linkable(name: &str) -> bool {
    let found = on_path("cc").and_then(|cc| ask(&cc, &[&format!("-print-file-name=lib{name}.so")]).ok());
    found.is_some_and(|path| Path::new(path.trim()).is_absolute())
}

impl Libraries {
    /// Adds the library `name`, for each language that has one. A jar or `node_modules` may lie in `folder`.
    pub fn add(&mut self, name: &str, folder: &Path) -> Result<(), String> {
        let known = self.paths().count() + self.linked.len();
        let jar = format!("{}.jar", name.trim_end_matches(".jar"));
        self.jars
            .extend([folder, Path::new(SYSTEM_JARS)].map(|own| own.join(&jar)).into_iter().find(|jar| jar.is_file()));
        if name != jar {
            let python = python_folder(name);
            self.from_pip.extend(python.iter().map(|_| name.to_owned()));
            self.python.extend(python);
            let listed = std::env::var_os("NODE_PATH").unwrap_or_default();
            let places = [folder.join("node_modules")].into_iter().chain(std::env::split_paths(&listed));
            let node =
                places.chain(SYSTEM_NODE.map(PathBuf::from)).find(|own| own.is_absolute() && own.join(name).is_dir());
            self.from_npm.extend(node.iter().map(|_| name.to_owned()));
            self.node.extend(node);
            self.linked.extend(is_linkable(name).then(|| name.to_owned()));
        }
        if self.paths().count() + self.linked.len() > known {
            Ok(())
        } else if name == jar {
            Err(format!("there is no file {name}, here or in {SYSTEM_JARS}"))
        } else {
            Err(format!("the library {name} is not installed, for Python, Java, Node or C; name it as it is imported"))
        }
    }

    pub fn add_pytest(&mut self) -> Result<(), String> {
        let system = || Some(PathBuf::from(SYSTEM_PYTHON)).filter(|folder| folder.join("pytest").is_dir());
        let missing = "pytest is not installed; run `apt install python3-pytest` or `pip install pytest`";
        self.python.push(python_folder("pytest").or_else(system).ok_or(missing)?);
        Ok(())
    }

    /// A jar of the teacher's own that has JUnit in its name is taken to be all of it.
    pub fn add_junit(&mut self) -> Result<(), String> {
        if self.jars.iter().any(|jar| jar.file_name().is_some_and(|name| name.to_string_lossy().contains("junit"))) {
            return Ok(());
        }
        let jars = JUNIT.map(|name| Path::new(SYSTEM_JARS).join(format!("{name}.jar")));
        if !jars[..JUNIT.len() - 2].iter().all(|jar| jar.is_file()) {
            return Err("JUnit 5 is not installed; run `apt install junit5`, or list a \
                junit-platform-console-standalone jar in `libraries`"
                .to_owned());
        }
        self.jars.extend(jars.into_iter().filter(|jar| jar.is_file()));
        Ok(())
    }

    /// What a program must be able to read.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.python.iter().chain(&self.node).chain(&self.jars)
    }

    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        let lists = [("PYTHONPATH", &self.python), ("NODE_PATH", &self.node), ("CLASSPATH", &self.jars)];
        let listed = lists.into_iter().filter(|(_, paths)| !paths.is_empty()).filter_map(|(name, paths)| {
            let here = (name == "CLASSPATH").then(|| PathBuf::from("."));
            Some((name, std::env::join_paths(here.iter().chain(paths)).ok()?))
        });
        // NumPy would start a thread for each core, and their spinning would count as the program's time.
        listed.chain(self.python.first().map(|_| ("OPENBLAS_NUM_THREADS", "1".into()))).collect()
    }
}
