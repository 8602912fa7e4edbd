//! Languages as data: how to know one, find its tools, and prove that it works on this machine.

use std::sync::OnceLock;

use regex::Regex;

use super::headers::missing_header;
use super::paths::{extension, file_name};
use crate::grade::model::problem::Problem;
use crate::grade::model::system::for_this_system;
use crate::grade::regex;
use crate::grade::syntax::{self, Grammar, Syntax};

/// Which language it is. They are in the order of [`LANGUAGES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LanguageId {
    Python,
    Java,
    C,
    Cpp,
    JavaScript,
    Rust,
    Racket,
    Haskell,
}

/// One language.
#[derive(Debug)]
pub struct Language {
    pub id: LanguageId,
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
    /// What to install, as the end of a sentence.
    pub install: &'static str,
    /// Arguments that make the tool print where it really is.
    pub locate: &'static [&'static str],
    /// The flag that makes the tool print its version, unless `locate` prints that too.
    pub version_flag: Option<&'static str>,
    /// The name and the text of a file that doubles the number that it reads.
    pub self_test: (&'static str, &'static str),
    pub grammar: Option<Grammar>,
    /// What marks a file in which a program starts. Any script can be one.
    main: Option<&'static str>,
    /// The lines on which one file names another, where a file cannot be used without one.
    imports: Option<&'static str>,
    /// How the tool says that a library is not installed; the first group is its name.
    no_library: &'static str,
}

const C_MAIN: Option<&str> = Some(r"(?m)^\s*(?:(?:int|void|auto|signed)\s+)?(?:_t)?main\s*\(");
const C_IMPORTS: &str = r#"(?m)^\s*#\s*include\s*".*\.(?:c|cc|cpp|cxx)""#;
/// A library whose header is here may still not be linked.
const C_NO_LIBRARY: &str = r"undefined reference to .((?:initscr|SDL_Init|glutInit))\b";
/// Python 2 must understand it too. It writes bytes, since `print` would use the code page of Windows.
const LOCATE_PYTHON: &str = "import os, sys; \
    lines = [sys.executable, os.path.dirname(os.__file__), 'Python ' + sys.version.split()[0]]; \
    os.write(1, getattr(os, 'fsencode', str)(os.linesep.join(lines)))";
/// Without these, Java would read and write in the code page of Windows.
pub const JAVA_UTF_8: [&str; 3] = ["-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8"];

/// Every language.
pub static LANGUAGES: [Language; 8] = [
    Language {
        id: LanguageId::Python,
        name: "python",
        title: "Python",
        extensions: &["py", "pyw"],
        tools: if cfg!(windows) { &["python", "py", "python3"] } else { &["python3", "python", "py"] },
        packages: "python3",
        starter: include_str!("../../starter/dice.py"),
        install: for_this_system(
            "Python 3 (apt install python3)",
            "Python 3 (xcode-select --install, or from python.org)",
            "Python 3 (winget install Python.Python.3.13, or from python.org)",
        ),
        locate: &["-E", "-s", "-S", "-c", LOCATE_PYTHON],
        version_flag: None,
        self_test: ("main.py", "print(2 * int(input()))\n"),
        grammar: Some(Grammar::Python),
        main: None,
        imports: Some(r"(?m)^\s*(?:import|from)\s.*"),
        no_library: r"(?:ModuleNotFound|Import)Error: No module named '?([\w.]+)",
    },
    Language {
        id: LanguageId::Java,
        name: "java",
        title: "Java",
        extensions: &["java"],
        tools: &["java"],
        packages: "default-jdk-headless",
        starter: include_str!("../../starter/Dice.java"),
        install: for_this_system(
            "a JDK (apt install default-jdk-headless)",
            "a JDK (brew install --cask temurin, or from adoptium.net)",
            "a JDK (winget install EclipseAdoptium.Temurin.21.JDK, or from adoptium.net)",
        ),
        locate: &[JAVA_UTF_8[0], JAVA_UTF_8[2], "-XshowSettings:properties", "-version"],
        version_flag: None,
        self_test: (
            "Main.java",
            "class Main { public static void main(String[] a) { System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }\n",
        ),
        grammar: Some(Grammar::Java),
        main: Some(r"\bvoid\s+main\s*\("),
        imports: None,
        no_library: r"error: package ((?:org|com|edu|net|io|acm|javafx|javax|jakarta|lombok|processing)\.[\w.]+) does not exist",
    },
    Language {
        id: LanguageId::C,
        name: "c",
        title: "C",
        extensions: &["c"],
        tools: if cfg!(windows) { &["gcc", "cc", "clang"] } else { &["cc", "gcc", "clang"] },
        packages: "gcc libc6-dev",
        starter: include_str!("../../starter/dice.c"),
        install: for_this_system(
            "a C compiler (apt install gcc libc6-dev)",
            "a C compiler (xcode-select --install)",
            "GCC (from msys2.org or winlibs.com)",
        ),
        locate: &["--version"],
        version_flag: None,
        self_test: (
            "main.c",
            "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n",
        ),
        grammar: Some(Grammar::C),
        main: C_MAIN,
        imports: Some(C_IMPORTS),
        no_library: C_NO_LIBRARY,
    },
    Language {
        id: LanguageId::Cpp,
        name: "cpp",
        title: "C++",
        extensions: &["cpp", "cc", "cxx", "c++"],
        tools: if cfg!(windows) { &["g++", "c++", "clang++"] } else { &["c++", "g++", "clang++"] },
        packages: "g++",
        starter: include_str!("../../starter/dice.cpp"),
        install: for_this_system(
            "a C++ compiler (apt install g++)",
            "a C++ compiler (xcode-select --install)",
            "GCC (from msys2.org or winlibs.com)",
        ),
        locate: &["--version"],
        version_flag: None,
        self_test: ("main.cpp", "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }\n"),
        grammar: Some(Grammar::Cpp),
        main: C_MAIN,
        imports: Some(C_IMPORTS),
        no_library: C_NO_LIBRARY,
    },
    Language {
        id: LanguageId::JavaScript,
        name: "javascript",
        title: "JavaScript",
        extensions: &["js", "mjs", "cjs"],
        tools: &["node", "nodejs"],
        packages: "nodejs",
        starter: include_str!("../../starter/dice.js"),
        install: for_this_system(
            "Node.js (apt install nodejs)",
            "Node.js (brew install node, or from nodejs.org)",
            "Node.js (winget install OpenJS.NodeJS.LTS, or from nodejs.org)",
        ),
        locate: &["-p", r"[process.execPath, process.version].join('\n')"],
        version_flag: None,
        self_test: ("main.js", "console.log(String(2 * require('fs').readFileSync(0, 'utf8')));\n"),
        grammar: Some(Grammar::JavaScript),
        main: None,
        imports: Some(r#"(?:require\s*\(|from|import)\s*['"]\..*"#),
        no_library: r"Cannot find (?:module|package) '([@a-z.][\w@/.-]*)'",
    },
    Language {
        id: LanguageId::Rust,
        name: "rust",
        title: "Rust",
        extensions: &["rs"],
        tools: &["rustc"],
        packages: "rustc",
        starter: include_str!("../../starter/dice.rs.txt"),
        install: "Rust (https://rustup.rs) and a C compiler",
        locate: &["--print", "sysroot"],
        version_flag: Some("--version"),
        self_test: (
            "main.rs",
            "fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); println!(\"{}\", 2 * s.trim().parse::<i32>().unwrap()); }\n",
        ),
        grammar: Some(Grammar::Rust),
        main: Some(r"\bfn\s+main\s*\("),
        imports: None,
        no_library: r"(?:undeclared crate or module|unlinked crate|can't find crate for|missing crate) `(rand\w*|itertools|regex|text_io)`",
    },
    Language {
        id: LanguageId::Racket,
        name: "racket",
        title: "Racket",
        extensions: &["rkt"],
        tools: &["racket"],
        packages: "racket",
        starter: include_str!("../../starter/dice.rkt"),
        install: for_this_system(
            "Racket (apt install racket)",
            "Racket (brew install --cask racket)",
            "Racket (from racket-lang.org)",
        ),
        locate: &["-I", "racket/base", "-e", "(displayln (find-executable-path (find-system-path 'exec-file)))"],
        version_flag: Some("--version"),
        self_test: ("main.rkt", "#lang racket\n(displayln (* 2 (read)))\n"),
        grammar: None,
        main: None,
        imports: Some(r#""[^"\n]*\.rkt""#),
        no_library: r"collection not found\s+for module path: (\S+)",
    },
    Language {
        id: LanguageId::Haskell,
        name: "haskell",
        title: "Haskell",
        extensions: &["hs", "lhs"],
        tools: &["ghc"],
        packages: "ghc",
        starter: include_str!("../../starter/Dice.hs"),
        install: for_this_system("GHC (apt install ghc)", "GHC (brew install ghc)", "GHC (from haskell.org/ghcup)"),
        locate: &["--print-libdir"],
        version_flag: Some("--version"),
        self_test: ("Main.hs", "main :: IO ()\nmain = readLn >>= \\n -> print (2 * n :: Int)\n"),
        grammar: None,
        main: Some(r"(?m)^(?:> )?\s*main\s*(?:::|=)"),
        imports: None,
        no_library: r"Could not (?:find|load) module .((?:System\.Random|Data\.List\.Split|Data\.Vector|Data\.Matrix|Test\.)[\w.]*)",
    },
];

/// The language of a file, by its name.
pub fn of(path: &str) -> Option<&'static Language> {
    let ending = extension(path);
    LANGUAGES.iter().find(|language| language.extensions.contains(&ending.as_str()))
}

/// The language whose compiler or interpreter is called `name`.
pub fn of_tool(name: &str) -> Option<&'static Language> {
    LANGUAGES.iter().find(|language| language.tools.contains(&name))
}

/// The language that a user means by `name`.
pub fn named(name: &str) -> Option<&'static Language> {
    let name = name.to_lowercase();
    let by_name = LANGUAGES.iter().find(|language| language.name == name);
    by_name.or_else(|| of_tool(&name)).or_else(|| of(&format!(".{name}")))
}

/// Whether a build could use this file.
pub fn is_wanted(path: &str) -> bool {
    const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "tpp"];
    const PROJECT_FILES: [&str; 2] = ["Cargo.toml", "package.json"];
    of(path).is_some() || HEADERS.contains(&extension(path).as_str()) || PROJECT_FILES.contains(&file_name(path))
}

/// One pattern for each language, compiled when it is first wanted.
struct Patterns([OnceLock<Regex>; LANGUAGES.len()]);

impl Patterns {
    const fn new() -> Self {
        Self([const { OnceLock::new() }; LANGUAGES.len()])
    }

    fn get(&self, language: &Language, pattern: &str) -> &Regex {
        self.0[language.index()].get_or_init(|| regex(pattern))
    }
}

impl Language {
    /// Its place in [`LANGUAGES`].
    pub fn index(&self) -> usize {
        self.id as usize
    }

    /// Whether its files are compiled together, and so can use each other's names without importing them.
    pub fn is_compiled(&self) -> bool {
        self.main.is_some()
    }

    pub fn is_c_or_cpp(&self) -> bool {
        matches!(self.id, LanguageId::C | LanguageId::Cpp)
    }

    /// Whether the file at `path` is in this language, by its name.
    pub fn owns(&self, path: &str) -> bool {
        of(path).is_some_and(|language| language.id == self.id)
    }

    /// The syntax tree of `text`, if the language has a grammar here.
    pub fn parse<'s>(&self, text: &'s str) -> Option<Syntax<'s>> {
        Syntax::parse(self.grammar?, text)
    }

    /// `text` with its comments and quoted text blanked. With no grammar, all of it is taken for code.
    pub fn code_only(&self, text: &str) -> String {
        match self.grammar {
            Some(grammar) => syntax::code_only(grammar, text),
            None => text.to_owned(),
        }
    }

    /// Whether a program could start in a file with this `text`.
    pub fn has_main(&self, text: &str) -> bool {
        static MAINS: Patterns = Patterns::new();
        let Some(pattern) = self.main else { return true };
        text.contains("main") && MAINS.get(self, pattern).is_match(&self.code_only(text))
    }

    /// The lines of `text` that name other files.
    pub fn import_lines<'t>(&self, text: &'t str) -> Vec<&'t str> {
        static IMPORTS: Patterns = Patterns::new();
        let Some(pattern) = self.imports else { return Vec::new() };
        IMPORTS.get(self, pattern).find_iter(text).map(|line| line.as_str()).collect()
    }

    /// A program that needs a library which this machine lacks may be right, so the teacher decides.
    pub fn missing_library(&self, log: &str) -> Option<Problem> {
        static NO_LIBRARY: Patterns = Patterns::new();
        if self.is_c_or_cpp()
            && let Some(problem) = missing_header(log)
        {
            return Some(problem);
        }
        let found = NO_LIBRARY.get(self, self.no_library).captures(log)?;
        Some(Problem::Review(format!("it needs the library {}, which is not installed here", &found[1])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_is_at_its_index() {
        for (place, language) in LANGUAGES.iter().enumerate() {
            assert_eq!(language.index(), place);
        }
    }
}
