//! Tells which of a submission's files is the program, or says that it cannot.

use std::sync::LazyLock;

use regex::Regex;

use super::{LANGUAGES, Language, of};
use crate::grade::regex;
use crate::grade::submission::{Files, Problem};

/// The file's name without its folders and its ending.
pub(super) fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Source with its comments and quoted text blanked, for the languages that look like C.
pub(super) fn code_only(text: &str) -> String {
    static NOT_CODE: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#));
    NOT_CODE.replace_all(text, " ").into_owned()
}

/// Tests and build scripts have a `main` of their own, but are not the program.
pub(super) fn is_support(path: &str, text: &str) -> bool {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?:^|/)(?:tests?/|test_[^/]*$|[^/]*[._-]test\.\w+$|(?:setup|conftest|__init__)\.py$|Setup\.hs$|build\.rs$|info\.rkt$|(?:module|package)-info\.java$)",
        )
    });
    PATH.is_match(path) || text.contains("import org.junit") || text.contains("import static org.junit")
}

struct Patterns {
    main: Option<Regex>,
    imports: Regex,
}

fn patterns(language: &Language) -> &'static Patterns {
    static ALL: [std::sync::OnceLock<Patterns>; LANGUAGES.len()] =
        [const { std::sync::OnceLock::new() }; LANGUAGES.len()];
    ALL[language.index()].get_or_init(|| Patterns { main: language.main.map(regex), imports: regex(language.imports) })
}

pub(super) fn has_main(language: &Language, text: &str) -> bool {
    patterns(language)
        .main
        .as_ref()
        .is_none_or(|main| main.is_match(&if language.name == "haskell" { text.to_owned() } else { code_only(text) }))
}

/// Whether another file of the same language names the one at `path`.
pub(super) fn is_imported(files: &Files, language: &Language, path: &str) -> bool {
    let others = files.source.iter().filter(|(other, text)| {
        *other != path && of(other).is_some_and(|own| own.name == language.name) && !is_support(other, text)
    });
    let mut lines = others.flat_map(|(_, text)| patterns(language).imports.find_iter(text));
    lines.any(|line| {
        line.as_str().split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').any(|word| word == stem(path))
    })
}

type Candidate<'f> = (&'static Language, &'f str);

/// Keeps the candidates that pass `test`, unless none does.
fn prefer<'f>(candidates: &mut Vec<Candidate<'f>>, test: impl Fn(&Candidate<'f>) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(&test) {
        candidates.retain(test);
    }
}

fn programs(files: &Files) -> Vec<Candidate<'_>> {
    let mut found: Vec<Candidate<'_>> =
        files.source.keys().filter_map(|path| Some((of(path)?, path.as_str()))).collect();
    prefer(&mut found, |(_, path)| !files.source[*path].trim().is_empty());
    prefer(&mut found, |(_, path)| !is_support(path, &files.source[*path]));
    prefer(&mut found, |(language, path)| has_main(language, &files.source[*path]));
    prefer(&mut found, |(language, path)| !is_imported(files, language, path));
    found
}

/// How many separate programs `files` hold.
pub fn count_programs(files: &Files) -> usize {
    programs(files).len()
}

/// The language and the first file of the program. Among several, one whose name is in `stems` wins.
pub fn choose<'f>(files: &'f Files, stems: &[&str]) -> Result<Candidate<'f>, Problem> {
    let mut found = programs(files);
    let plain = |path: &str| stem(path).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let is_named = |path: &str| stems.iter().any(|wanted| plain(wanted) == plain(path));
    // The same file twice, as when a folder is handed in beside its own zip, is one program.
    if found.iter().all(|(_, path)| files.source[*path] == files.source[found[0].1]) {
        found.truncate(1);
    }
    // An IDE's own `main` beside a file named for the assignment is a doubt, as either could be the work.
    prefer(&mut found, |(_, path)| is_named(path) || plain(path) == "main");
    match found[..] {
        [only] => Ok(only),
        [] if files.others.is_empty() => Err(Problem::Review("no program found: nothing was handed in".to_owned())),
        [] => Err(Problem::Review(format!(
            "no program found in a language that is supported, only {}",
            some_of(files.others.iter().map(String::as_str))
        ))),
        _ => Err(Problem::Review(format!(
            "cannot tell which file is the program: {}",
            some_of(found.iter().map(|(_, path)| *path))
        ))),
    }
}

fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = if names.len() > 5 { format!(" and {} more", names.len() - 5) } else { String::new() };
    names.take(5).collect::<Vec<_>>().join(", ") + &more
}
