//! Lines for a person to type, in the shell of the system that grades.

use crate::grade::model::visible::shell_word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    /// That of Linux and macOS.
    Posix,
    /// That of Windows, from version 5, which has no `&&`.
    Power,
}

impl Shell {
    pub const HERE: Self = if cfg!(windows) { Self::Power } else { Self::Posix };

    /// `text` as one argument.
    pub fn word(self, text: &str) -> String {
        let is_plain =
            text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
        match self {
            Self::Posix => shell_word(text),
            Self::Power if is_plain => text.to_owned(),
            Self::Power => Self::quoted(text),
        }
    }

    /// PowerShell takes a curly quote for a straight one, and either is kept by doubling it.
    fn quoted(text: &str) -> String {
        let doubled = text.chars().flat_map(|c| std::iter::repeat_n(c, 1 + usize::from("'‘’‚‛".contains(c))));
        format!("'{}'", doubled.collect::<String>())
    }

    /// The program at `path`, as the first word of a command.
    pub fn program(self, path: &str) -> String {
        let word = self.word(path);
        if self == Self::Power && word != path { format!("& {word}") } else { word }
    }

    /// A line that builds a program, if that is needed, and runs it on `input`.
    pub fn line(self, build: Option<&str>, run: &str, input: &str) -> String {
        let each = |word: fn(&str) -> String| input.lines().map(word).collect::<Vec<_>>();
        let fed = match self {
            Self::Posix => format!("printf '%s\\n' {} | {run}", each(shell_word).join(" ")),
            Self::Power => format!("@({}) | {run}", each(Self::quoted).join(", ")),
        };
        match (self, build) {
            (_, None) => fed,
            (Self::Posix, Some(build)) => format!("{build} && {fed}"),
            (Self::Power, Some(build)) => format!("{build}; if ($?) {{ {fed} }}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_gets_a_line_of_its_own() {
        let shell = Shell::Power;
        let run = format!("{} {}", shell.program(r"C:\Program Files\Python\python.exe"), shell.word("Jo's $1.py"));
        assert_eq!(
            shell.line(None, &run, "*.\n007\n"),
            r"@('*.', '007') | & 'C:\Program Files\Python\python.exe' 'Jo''s $1.py'"
        );
        let build = format!("{} {} -o program", shell.program("gcc"), shell.word("a.c"));
        assert_eq!(shell.line(Some(&build), "./program", ""), "gcc a.c -o program; if ($?) { @() | ./program }");
    }
}
