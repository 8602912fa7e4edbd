//! What `grade init` writes: a small assignment of each kind, which works.

/// The named files of one folder in `templates`.
macro_rules! files {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!("templates/", $folder, "/", $name)))),*]
    };
}

/// What `grade init` writes with no flag.
pub const TEMPLATE: [(&str, &str); 10] = files!("program":
    "assignment.toml", "handout.md", "solution.py", "generator.py", "cases/example.in", "cases/example.ans",
    "cases/one-number.in", "cases/negative.in", "submissions/accepted/running_total.py",
    "submissions/wrong_answer/whole_division.py"
);

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Template {
    /// A program that reads and prints, with a generator of cases
    Program,
    /// A guessing game, with a player that plays against it
    Game,
    /// A Python function, tried by calls
    Function,
    /// A Java class, tried by calls
    Class,
    /// A tool with arguments, which reads and writes files
    Files,
    /// A C project with a Makefile
    Project,
    /// A function that must use recursion, and may not sort
    Source,
    /// A file of unit tests
    Suite,
    /// A function for which students write the tests
    Tests,
}

impl Template {
    pub fn files(self) -> Vec<(&'static str, &'static str)> {
        match self {
            Self::Program => TEMPLATE.to_vec(),
            Self::Game => Vec::from(files!("game":
                "assignment.toml", "handout.md", "solution.py", "player.py", "submissions/wrong_answer/always_42.py"
            )),
            Self::Function => Vec::from(files!("function":
                "assignment.toml", "handout.md", "solution.py", "cases/top.calls", "cases/secret/top.calls",
                "submissions/wrong_answer/prints.py"
            )),
            Self::Class => Vec::from(files!("class":
                "assignment.toml", "handout.md", "Account.java", "cases/account.calls"
            )),
            Self::Files => Vec::from(files!("files":
                "assignment.toml", "handout.md", "solution.py", "cases/list.args", "cases/list.files/list.txt",
                "cases/spaces.args", "cases/spaces.files/my notes.txt"
            )),
            Self::Project => Vec::from(files!("project":
                "assignment.toml", "handout.md", "solution/Makefile", "solution/largest.h", "solution/largest.c",
                "solution/main.c", "cases/example.in", "cases/negative.in"
            )),
            Self::Source => Vec::from(files!("source":
                "assignment.toml", "handout.md", "solution.py", "cases/order.calls",
                "submissions/wrong_answer/built_in.py"
            )),
            Self::Suite => Vec::from(files!("suite":
                "assignment.toml", "handout.md", "words.py", "test_words.py"
            )),
            Self::Tests => Vec::from(files!("tests":
                "assignment.toml", "handout.md", "leap.py", "cases/leap.calls", "submissions/accepted/test_leap.py"
            )),
        }
    }
}
