//! Puts many edited versions of a compiled program into one source, so that one build serves them all. Each function
//! that is edited holds a copy of its body for each version, and a variable of the environment picks among them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::nodes;
use super::source_file::SourceFile;
use crate::grade::build::language::file_name;
use crate::grade::regex;
use crate::grade::syntax::{Edit, Files, Grammar, apply};

/// A version's number is passed as one character, counted from this one.
const FIRST_CHARACTER: u8 = b'0';
const VARIABLE: &str = "ANSWERKEY_VERSION";
pub const MOST_VERSIONS: usize = 64;

pub struct Switched {
    pub files: Files,
    /// The lines that each version has in each file.
    places: Vec<Place>,
}

struct Place {
    version: usize,
    path: String,
    lines: Range<usize>,
}

/// The name and the value of the variable that picks the version with this number, from 0.
pub fn switch_variable(version: usize) -> (&'static str, OsString) {
    (VARIABLE, char::from(FIRST_CHARACTER + version as u8).to_string().into())
}

/// The outermost functions of `file`, each with its body. A Java constructor cannot start with a test, so it is left out.
fn switchable_functions<'f>(file: &'f SourceFile<'_>) -> Vec<(Node<'f>, Node<'f>)> {
    let mut functions = file.syntax.nodes();
    functions.retain(|node| {
        ["function_definition", "method_declaration"].contains(&node.kind()) && nodes::function_around(*node).is_none()
    });
    let with_bodies =
        functions.into_iter().filter_map(|function| Some((function, function.child_by_field_name("body")?)));
    with_bodies.filter(|(_, body)| nodes::is_block(*body) && file.syntax.grammar.is_compiled()).collect()
}

fn lies_in(edit: &Edit, path: &str, body: Node<'_>) -> bool {
    edit.path == path
        && edit.range.as_ref().is_some_and(|range| body.start_byte() < range.start && range.end < body.end_byte())
}

/// For each of `versions`, whether all its edits lie in functions of `files` that can hold several.
pub fn can_be_switched(files: &Files, versions: &[Vec<Edit>]) -> Vec<bool> {
    let parsed = SourceFile::all_in(files);
    let bodies: Vec<(&str, Node<'_>)> = parsed
        .iter()
        .flat_map(|file| switchable_functions(file).into_iter().map(|(_, body)| (file.path, body)))
        .collect();
    let is_inside = |edit: &Edit| bodies.iter().any(|(path, body)| lies_in(edit, path, *body));
    versions.iter().map(|edits| edits.iter().all(is_inside)).collect()
}

/// Those of `numbers` for whose version a compiler would surely refuse `files`. It names an undeclared variable only once
/// in each function, so each such version would cost another build.
pub fn sure_not_to_build(files: &Files, versions: &[Vec<Edit>], numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let faults = |files: &Files, path: &str| {
        let file = SourceFile::parse(path, files.source.get(path)?)?;
        Some(file.count_undeclared_uses() + usize::from(file.syntax.root().has_error()))
    };
    let mut faults_before = BTreeMap::new();
    let adds_a_fault = |number: &usize| {
        let edits = &versions[*number];
        let Some(Edit { path, .. }) = edits.first() else { return false };
        faults(&apply(files, edits), path) > *faults_before.entry(path).or_insert_with(|| faults(files, path))
    };
    numbers.filter(adds_a_fault).collect()
}

/// The text of `body` with those of `edits` that lie in it, if any do.
fn edited_body(file: &SourceFile<'_>, body: Node<'_>, edits: &[Edit]) -> Option<String> {
    let start = body.start_byte();
    let mut moved = Vec::new();
    for edit in edits.iter().filter(|edit| lies_in(edit, file.path, body)) {
        let range = edit.range.clone()?;
        moved.push(Edit::replace("", range.start - start..range.end - start, &edit.text));
    }
    if moved.is_empty() { None } else { apply(&Files::single("", file.text_of(body)), &moved).source.remove("") }
}

impl Switched {
    /// `files` with all of `versions` in them, of which there are at most [`MOST_VERSIONS`].
    pub fn new(files: &Files, versions: &[&[Edit]]) -> Self {
        let mut switched = Self { files: files.clone(), places: Vec::new() };
        for file in SourceFile::all_in(files) {
            if versions.iter().copied().flatten().any(|edit| edit.path == file.path) {
                let text = switched.text_of(&file, versions);
                switched.files.source.insert(file.path.to_owned(), text);
            }
        }
        switched
    }

    fn text_of(&mut self, file: &SourceFile<'_>, versions: &[&[Edit]]) -> String {
        let (heading, character) = match file.syntax.grammar {
            Grammar::Java => ("", format!("System.getenv(\"{VARIABLE}\").charAt(0)")),
            Grammar::Cpp => ("#include <cstdlib>\n", format!("*std::getenv(\"{VARIABLE}\")")),
            _ => ("char *getenv(const char *);\n", format!("*getenv(\"{VARIABLE}\")")),
        };
        let mut text = heading.to_owned();
        let mut copied = 0;
        for (function, body) in switchable_functions(file) {
            let bodies: Vec<(usize, String)> = versions
                .iter()
                .enumerate()
                .filter_map(|(version, edits)| Some((version, edited_body(file, body, edits)?)))
                .collect();
            if bodies.is_empty() {
                continue;
            }
            text += &file.syntax.text[copied..body.start_byte()];
            text += &format!("{{ int answerkey_version = {character} - {FIRST_CHARACTER}; if (1 == 1) {{\n");
            for (version, edited) in bodies {
                let first_line = text.matches('\n').count() + 1;
                text += &format!("if (answerkey_version == {version}) {edited} else\n");
                self.places.push(Place {
                    version,
                    path: file.path.to_owned(),
                    lines: first_line..text.matches('\n').count() + 1,
                });
            }
            // Java would blame a missing return on no version in particular.
            let returns_a_value = function.child_by_field_name("type").is_some_and(|kind| kind.kind() != "void_type");
            let ending =
                if file.syntax.grammar == Grammar::Java && returns_a_value { "throw new Error();" } else { "" };
            text += &format!("{} }} {ending} }}", file.text_of(body));
            copied = body.end_byte();
        }
        text + &file.syntax.text[copied..]
    }

    /// The versions on whose lines a compiler's `log` finds a fault.
    pub fn blamed_in(&self, log: &str) -> Vec<usize> {
        static FAULT: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^(.+?):([0-9]+):(?:[0-9]+:)? (?:fatal )?error"));
        // A Java file is compiled under the name of its class, which need not be its own.
        let is_one_file = self.places.iter().all(|place| place.path == self.places[0].path);
        let mut blamed = Vec::new();
        for fault in FAULT.captures_iter(log) {
            let line: usize = fault[2].parse().unwrap_or(0);
            let is_there = |place: &&Place| {
                place.lines.contains(&line) && (is_one_file || file_name(&place.path) == file_name(&fault[1]))
            };
            blamed.extend(self.places.iter().filter(is_there).map(|place| place.version));
        }
        blamed
    }
}
