//! Tells which of a submission's files is the program, or says that it cannot.

use std::sync::LazyLock;

use regex::Regex;

use super::samples::{Idle, idleness, reads_input};
use super::text::code_only;
use super::{LANGUAGES, Language, of};
use crate::grade::intake::Files;
use crate::grade::intake::uploads::without_number;
use crate::grade::model::problem::Problem;
use crate::grade::regex;

/// The file's name without its folders and its ending.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Tests and build scripts have a `main` of their own, but are not the program.
pub fn is_support(path: &str, text: &str) -> bool {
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

pub fn has_main(language: &Language, text: &str) -> bool {
    patterns(language)
        .main
        .as_ref()
        .is_none_or(|main| main.is_match(&if language.name == "haskell" { text.to_owned() } else { code_only(text) }))
}

/// Whether the file at `path` is one in which a program could start.
pub fn starts_a_program(path: &str, text: &str) -> bool {
    of(path).is_some_and(|language| has_main(language, text))
}

/// Whether `text` imports the file at `path`.
fn imports(language: &Language, text: &str, path: &str) -> bool {
    patterns(language).imports.find_iter(text).any(|line| has_word(line.as_str(), stem(path)))
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').any(|own| own == word)
}

/// The files of `language` that are neither tests nor build scripts.
fn kin<'f>(files: &'f Files, language: &Language) -> impl Iterator<Item = (&'f String, &'f String)> {
    files
        .source
        .iter()
        .filter(|(path, text)| of(path).is_some_and(|own| own.name == language.name) && !is_support(path, text))
}

/// Whether another file of the same language names the one at `path`.
pub fn is_imported(files: &Files, language: &Language, path: &str) -> bool {
    kin(files, language).any(|(other, text)| other != path && imports(language, text, path))
}

/// The file at `entry`, and all that it uses in turn. A compiled language needs no import to use a file: it names
/// a class or a module of it, or includes a header.
pub fn parts_of<'f>(files: &'f Files, language: &Language, entry: &'f str) -> Vec<&'f str> {
    let uses = |text: &str, path: &str| match language.name {
        "c" | "cpp" => imports(language, text, path) || text.contains(&format!("{}.h", stem(path))),
        _ if language.main.is_none() => imports(language, text, path),
        _ => !stem(path).eq_ignore_ascii_case("main") && has_word(text, stem(path)),
    };
    let (mut parts, mut done) = (vec![entry], 0);
    while let Some(text) = parts.get(done).map(|path| &files.source[*path]) {
        let more = kin(files, language)
            .map(|(path, _)| path.as_str())
            .filter(|path| !parts.contains(path) && uses(text, path));
        parts.extend(more.collect::<Vec<_>>());
        done += 1;
    }
    parts
}

type Candidate<'f> = (&'static Language, &'f str);

/// Keeps the candidates that pass `test`, unless none does.
fn prefer<'f>(candidates: &mut Vec<Candidate<'f>>, test: impl Fn(&Candidate<'f>) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(&test) {
        candidates.retain(test);
    }
}

/// How the file is idle, if it is and stands alone.
fn idle(files: &Files, &(language, path): &Candidate<'_>) -> Option<Idle> {
    let text = &files.source[path];
    // A header can hold a whole program, unless it is the one that Visual Studio makes.
    let is_own_header = |other: &String| of(other).is_none() && !["pch", "stdafx"].contains(&stem(other));
    let includes_own =
        || files.source.keys().any(|other| is_own_header(other) && text.contains(&format!("{}.h", stem(other))));
    let stands_alone =
        || parts_of(files, language, path).len() == 1 && !is_imported(files, language, path) && !includes_own();
    idleness(language, text).filter(|_| has_main(language, text) && stands_alone())
}

/// The source files that hold something, tests aside.
fn candidates(files: &Files) -> Vec<Candidate<'_>> {
    let mut found: Vec<Candidate<'_>> =
        files.source.keys().filter_map(|path| Some((of(path)?, path.as_str()))).collect();
    prefer(&mut found, |(_, path)| !files.source[*path].trim().is_empty());
    prefer(&mut found, |(_, path)| !is_support(path, &files.source[*path]));
    found
}

/// Keeps those in which a program starts.
fn keep_starts(files: &Files, found: &mut Vec<Candidate<'_>>) {
    prefer(found, |(language, path)| has_main(language, &files.source[*path]));
    prefer(found, |(language, path)| !is_imported(files, language, path));
}

fn programs(files: &Files) -> Vec<Candidate<'_>> {
    let mut found = candidates(files);
    keep_starts(files, &mut found);
    found
}

/// Whether `files` hold more than an IDE's sample.
pub fn has_work(files: &Files) -> bool {
    let is_work = |candidate: &Candidate<'_>| {
        !files.source[candidate.1].trim().is_empty() && idle(files, candidate) != Some(Idle::Greets)
    };
    candidates(files).iter().any(is_work)
}

/// Leaves out an IDE's sample. An idle file yields to one that reads input, and one that only greets yields to any
/// other work, unless it is named for the assignment.
fn drop_samples(files: &Files, found: &mut Vec<Candidate<'_>>, is_named: impl Fn(&str) -> bool) {
    // A C file with no `main` cannot be meant as the program, but a Java class can.
    let is_rival =
        |&(language, path): &Candidate<'_>| language.name == "java" || has_main(language, &files.source[path]);
    let work: Vec<Candidate<'_>> =
        found.iter().copied().filter(|own| is_rival(own) && idle(files, own) != Some(Idle::Greets)).collect();
    let is_input_read = work.iter().any(|&(language, path)| {
        parts_of(files, language, path).iter().any(|part| reads_input(language, &files.source[*part]))
    });
    prefer(found, |candidate| match idle(files, candidate) {
        Some(Idle::Greets) => work.is_empty() || !is_input_read && is_named(candidate.1),
        Some(Idle::RunsOnce) => !is_input_read,
        None => true,
    });
}

/// What a report says of the choice of `entry`, if there was one to make.
pub fn choice(files: &Files, entry: &str) -> Option<String> {
    let others: Vec<&str> = programs(files)
        .into_iter()
        .map(|(_, path)| path)
        .filter(|path| files.source[*path] != files.source[entry])
        .collect();
    (!others.is_empty()).then(|| format!("{entry} was taken for the program, and not {}", some_of(others.into_iter())))
}

/// The source files that go into the program which starts in `entry`.
pub fn in_use<'f>(files: &'f Files, language: &Language, entry: &'f str) -> Vec<&'f str> {
    let mut used = parts_of(files, language, entry);
    let is_compiled_with = |path: &str, text: &str| match of(path) {
        Some(own) => own.main.is_some() && own.name == language.name && !has_main(own, text) && !is_support(path, text),
        None => ["c", "cpp"].contains(&language.name) && !path.ends_with(".toml") && !path.ends_with(".json"),
    };
    let more =
        files.source.iter().filter(|(path, text)| !used.contains(&path.as_str()) && is_compiled_with(path, text));
    used.extend(more.map(|(path, _)| path.as_str()).collect::<Vec<_>>());
    used
}

/// How many separate programs `files` hold.
pub fn count_programs(files: &Files) -> usize {
    programs(files).len()
}

/// The language and the first file of the program. Among several, one whose name is in `stems` wins.
pub fn choose<'f>(files: &'f Files, stems: &[&str]) -> Result<Candidate<'f>, Problem> {
    let plain = |path: &str| stem(path).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let is_named = |path: &str| {
        let bare = without_number(path).map(|bare| plain(&bare));
        stems.iter().map(|wanted| plain(wanted)).any(|wanted| wanted == plain(path) || Some(wanted) == bare)
    };
    if let Some((path, _)) = files.entry.as_ref().and_then(|entry| files.source.get_key_value(entry))
        && let Some(language) = of(path)
    {
        return Ok((language, path));
    }
    let mut found = candidates(files);
    if found.len() > 1 {
        drop_samples(files, &mut found, is_named);
    }
    keep_starts(files, &mut found);
    // The same file twice, as when a folder is handed in beside its own zip, is one program.
    if found.iter().all(|(_, path)| files.source[*path] == files.source[found[0].1]) {
        found.truncate(1);
    }
    // A `main` beside a file named for the assignment is a doubt, as either could be the work.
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
