//! Languages as data: how to know one, find its tools, build it, and prove that it works on this machine.

pub mod c;
mod entry;
mod java;
mod recipes;
mod samples;
mod text;
pub mod unrunnable;
pub mod versions;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;

use regex::Regex;

pub use self::entry::{choice, choose, count_programs, has_work, in_use, starts_a_program, stem};
pub use self::java::package_of;
pub use self::text::code_of;
use super::{Libraries, Toolchain};
use crate::grade::intake::Files;
use crate::grade::model::problem::Problem;
use crate::grade::regex;

/// The name of a compiler's output.
pub const PROGRAM: &str = if cfg!(windows) { ".program.exe" } else { ".program" };

/// One language.
#[derive(Debug)]
pub struct Language {
    /// Its name in commands and results.
    pub name: &'static str,
    /// Its name in sentences.
    pub title: &'static str,
    /// The endings of its source files.
    pub extensions: &'static [&'static str],
    /// The names of its tool, the preferred one first.
    pub tools: &'static [&'static str],
    /// The Debian and Ubuntu packages that hold it.
    pub packages: &'static str,
    /// The generator, for students to paste.
    pub starter: &'static str,
    pub install: &'static str,
    /// Arguments that make the tool print where it really is.
    pub locate: &'static [&'static str],
    pub version_flag: &'static str,
    /// A file that doubles the number that it reads.
    pub self_test: (&'static str, &'static str),
    /// What marks a file in which a program starts; for scripts, see `imports`.
    main: Option<&'static str>,
    /// The lines on which one file names another.
    imports: &'static str,
    /// How the tool says that a library is not installed; the first group is its name.
    no_library: &'static str,
    pub recipe: fn(&Setting<'_>) -> Recipe,
}

/// What a recipe is made from.
pub struct Setting<'a> {
    pub files: &'a Files,
    pub entry: &'a str,
    pub toolchain: &'a Toolchain,
    /// Whether that is the one which the language's name on PATH runs.
    pub is_usual: bool,
    /// The folder that will hold the source, and in which the build runs.
    pub home: &'a Path,
    pub memory: u64,
    pub libraries: &'a Libraries,
    /// A further flag for C and C++, or nothing.
    pub fill: &'a str,
    /// The flag that makes a compiler optimise, or nothing.
    pub speed: &'a str,
}

/// How to build and run one submission.
pub struct Recipe {
    pub source: BTreeMap<String, String>,
    /// Ways to build it, of which one must succeed.
    pub attempts: Vec<Attempt>,
    /// Why the fault may not be its author's if none does.
    pub doubt: Option<String>,
    pub run: Vec<OsString>,
    /// The shell commands with which a student would build it, if that is needed, and run it.
    pub by_hand: (Option<String>, String),
}

/// One way to build a submission.
#[derive(Default)]
pub struct Attempt {
    pub words: Vec<OsString>,
    /// Its source, where that is not the recipe's.
    pub source: Option<BTreeMap<String, String>>,
    /// What the report says if this is the one that works.
    pub notes: Vec<String>,
    /// How a student would build it in this way, where that is not as the recipe says.
    pub by_hand: Option<String>,
    /// Whether its failure is shown in place of the first one's.
    pub is_reported: bool,
    /// Whether it passes over a file that does not build, and which the program may come to need when it runs.
    pub is_partial: bool,
}

impl From<Vec<OsString>> for Attempt {
    fn from(words: Vec<OsString>) -> Self {
        Self { words, ..Self::default() }
    }
}

const C_MAIN: Option<&str> = Some(r"(?m)^\s*(?:(?:int|void|auto|signed)\s+)?(?:_t)?main\s*\(");
const C_IMPORTS: &str = r#"(?m)^\s*#\s*include\s*".*\.(?:c|cc|cpp|cxx)""#;

/// Every language.
pub static LANGUAGES: [Language; 8] = [
    Language {
        name: "python",
        title: "Python",
        extensions: &["py"],
        tools: &["python3", "python", "py"],
        packages: "python3",
        starter: include_str!("../../starter/dice.py"),
        install: "Python 3 (apt install python3)",
        locate: &["-E", "-s", "-c", "import os, sys; print(sys.executable); print(os.path.dirname(os.__file__))"],
        version_flag: "--version",
        self_test: ("main.py", "print(2 * int(input()))\n"),
        main: None,
        imports: r"(?m)^\s*(?:import|from)\s.*",
        no_library: r"(?:ModuleNotFound|Import)Error: No module named '?([\w.]+)",
        recipe: recipes::python,
    },
    Language {
        name: "java",
        title: "Java",
        extensions: &["java"],
        tools: &["java"],
        packages: "default-jdk-headless",
        starter: include_str!("../../starter/Dice.java"),
        install: "a JDK (apt install default-jdk-headless)",
        locate: &["-XshowSettings:properties", "-version"],
        version_flag: "-version",
        self_test: (
            "Main.java",
            "class Main { public static void main(String[] a) { System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }\n",
        ),
        main: Some(r"\bvoid\s+main\s*\("),
        imports: r"\z.",
        no_library: r"error: package ((?:org|com|edu|net|io|acm|javafx|javax|jakarta|lombok|processing)\.[\w.]+) does not exist",
        recipe: java::recipe,
    },
    Language {
        name: "c",
        title: "C",
        extensions: &["c"],
        tools: &["cc", "gcc", "clang"],
        packages: "gcc libc6-dev",
        starter: include_str!("../../starter/dice.c"),
        install: "a C compiler (apt install gcc libc6-dev)",
        locate: &["--version"],
        version_flag: "--version",
        self_test: (
            "main.c",
            "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n",
        ),
        main: C_MAIN,
        imports: C_IMPORTS,
        no_library: NO_HEADER,
        recipe: c::c,
    },
    Language {
        name: "cpp",
        title: "C++",
        extensions: &["cpp", "cc", "cxx", "c++"],
        tools: &["c++", "g++", "clang++"],
        packages: "g++",
        starter: include_str!("../../starter/dice.cpp"),
        install: "a C++ compiler (apt install g++)",
        locate: &["--version"],
        version_flag: "--version",
        self_test: ("main.cpp", "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }\n"),
        main: C_MAIN,
        imports: C_IMPORTS,
        no_library: NO_HEADER,
        recipe: c::cpp,
    },
    Language {
        name: "javascript",
        title: "JavaScript",
        extensions: &["js", "mjs", "cjs"],
        tools: &["node", "nodejs"],
        packages: "nodejs",
        starter: include_str!("../../starter/dice.js"),
        install: "Node.js (apt install nodejs)",
        locate: &["-p", "process.execPath"],
        version_flag: "--version",
        self_test: ("main.js", "console.log(String(2 * require('fs').readFileSync(0, 'utf8')));\n"),
        main: None,
        imports: r#"(?:require\s*\(|from|import)\s*['"]\..*"#,
        no_library: r"Cannot find (?:module|package) '([@a-z.][\w@/.-]*)'",
        recipe: recipes::javascript,
    },
    Language {
        name: "rust",
        title: "Rust",
        extensions: &["rs"],
        tools: &["rustc"],
        packages: "rustc",
        starter: include_str!("../../starter/dice.rs.txt"),
        install: "Rust (https://rustup.rs) and a C compiler",
        locate: &["--print", "sysroot"],
        version_flag: "--version",
        self_test: (
            "main.rs",
            "fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); println!(\"{}\", 2 * s.trim().parse::<i32>().unwrap()); }\n",
        ),
        main: Some(r"\bfn\s+main\s*\("),
        imports: r"\z.",
        no_library: r"(?:undeclared crate or module|unlinked crate|can't find crate for|missing crate) `(rand\w*|itertools|regex|text_io)`",
        recipe: recipes::rust,
    },
    Language {
        name: "racket",
        title: "Racket",
        extensions: &["rkt"],
        tools: &["racket"],
        packages: "racket",
        starter: include_str!("../../starter/dice.rkt"),
        install: "Racket (apt install racket)",
        locate: &["-I", "racket/base", "-e", "(displayln (find-executable-path (find-system-path 'exec-file)))"],
        version_flag: "--version",
        self_test: ("main.rkt", "#lang racket\n(displayln (* 2 (read)))\n"),
        main: None,
        imports: r#""[^"\n]*\.rkt""#,
        no_library: r"collection not found\s+for module path: (\S+)",
        recipe: recipes::racket,
    },
    Language {
        name: "haskell",
        title: "Haskell",
        extensions: &["hs", "lhs"],
        tools: &["ghc"],
        packages: "ghc",
        starter: include_str!("../../starter/Dice.hs"),
        install: "GHC (apt install ghc)",
        locate: &["--print-libdir"],
        version_flag: "--version",
        self_test: ("Main.hs", "main :: IO ()\nmain = readLn >>= \\n -> print (2 * n :: Int)\n"),
        main: Some(r"(?m)^(?:> )?\s*main\s*(?:::|=)"),
        imports: r"\z.",
        no_library: r"Could not (?:find|load) module .((?:System\.Random|Data\.List\.Split|Data\.Vector|Data\.Matrix|Test\.)[\w.]*)",
        recipe: recipes::haskell,
    },
];

/// A library whose header is here may still not be linked.
const NO_HEADER: &str = r"undefined reference to .((?:initscr|SDL_Init|glutInit))\b";

fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_lowercase())
}

/// The language of a file, by its name.
pub fn of(path: &str) -> Option<&'static Language> {
    let ending = extension(path);
    LANGUAGES.iter().find(|language| language.extensions.contains(&ending.as_str()))
}

/// The language that a user means by `name`.
pub fn named(name: &str) -> Option<&'static Language> {
    let name = name.to_lowercase();
    let is_meant = |language: &&Language| language.name == name || language.tools.contains(&name.as_str());
    LANGUAGES.iter().find(is_meant).or_else(|| of(&format!(".{name}")))
}

/// Whether a build could use this file.
pub fn is_wanted(path: &str) -> bool {
    of(path).is_some()
        || ["h", "hh", "hpp", "hxx", "inc", "tpp"].contains(&extension(path).as_str())
        || ["Cargo.toml", "package.json"].contains(&path.rsplit('/').next().unwrap_or(path))
}

impl Language {
    /// Whether its files are compiled together, and so can use each other's names without importing them.
    pub fn is_compiled(&self) -> bool {
        self.main.is_some()
    }

    pub fn index(&self) -> usize {
        LANGUAGES.iter().position(|language| language.name == self.name).unwrap_or(0)
    }

    /// A program that needs a library which this machine lacks may be right, so the teacher decides.
    pub fn missing_library(&self, log: &str) -> Option<Problem> {
        static PATTERNS: [OnceLock<Regex>; LANGUAGES.len()] = [const { OnceLock::new() }; LANGUAGES.len()];
        if let Some(problem) = ["c", "cpp"].contains(&self.name).then(|| c::missing_header(log)).flatten() {
            return Some(problem);
        }
        let found = PATTERNS[self.index()].get_or_init(|| regex(self.no_library)).captures(log)?;
        Some(Problem::Review(format!("it needs the library {}, which is not installed here", &found[1])))
    }
}
