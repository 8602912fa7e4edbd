//! Builds a submission with the harness that calls it, in each of five languages.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::line::{Call, names};
use crate::grade::build::language::{self, Language, package_of};
use crate::grade::build::{Program, folder_of, without_main};
use crate::grade::check::CheckContext;
use crate::grade::check::harness::{PYTHON_LOADER, faulty_lines};
use crate::grade::intake::Files;
use crate::grade::model::problem::Problem;
use crate::grade::regex;
use crate::grade::syntax::Syntax;

pub struct Subject {
    pub files: Files,
    pub language: &'static Language,
    pub entry: String,
}

pub struct Built {
    /// `None` if no call builds.
    pub program: Option<Program>,
    /// The compiler's words on each call that does not, by its number.
    pub refused: BTreeMap<usize, String>,
}

/// JavaScript in which an error at the top level stops only its own statement, with every line in its place.
fn guarded(language: &'static Language, text: &str) -> String {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"(?s)^import\s*(?:\*\s*as\s)?(.*?)\bfrom\s*(['"].*['"])"#));
    let Some(syntax) = Syntax::parse(language, text) else { return text.to_owned() };
    let (mut edited, root) = (text.to_owned(), syntax.root());
    for node in root.named_children(&mut root.walk()).collect::<Vec<_>>().into_iter().rev() {
        let inner =
            node.child_by_field_name("declaration").filter(|_| node.kind() == "export_statement").unwrap_or(node);
        let own = syntax.text_of(inner);
        let statement = match inner.kind() {
            "comment" | "function_declaration" | "generator_function_declaration" | "class_declaration" => {
                edited.replace_range(node.byte_range(), own);
                continue;
            }
            "expression_statement" if own.trim_start_matches(['"', '\'']).starts_with("use strict") => continue,
            "hash_bang_line" | "export_statement" => "\n".repeat(own.matches('\n').count()),
            _ if own.contains("await ") && !own.contains("async") => "\n".repeat(own.matches('\n').count()),
            "import_statement" => IMPORT
                .replace(own, |found: &Captures<'_>| {
                    format!("var {} = require({})", found[1].replace(" as ", ": "), &found[2])
                })
                .into_owned(),
            "lexical_declaration" => {
                format!("var {}", own.strip_prefix("const").or(own.strip_prefix("let")).unwrap_or(own))
            }
            _ => own.to_owned(),
        };
        edited.replace_range(
            node.byte_range(),
            &format!("try {{ {statement} }} catch (error) {{ answerkeyFailed(error); }}"),
        );
    }
    edited
}

impl Subject {
    fn syntaxes(&self) -> impl Iterator<Item = (&String, Syntax<'_>)> {
        let is_kin = |path: &&String| language::of(path).is_none_or(|own| own.name == self.language.name);
        self.files
            .source
            .keys()
            .filter(is_kin)
            .filter_map(|path| Some((path, Syntax::parse(self.language, &self.files.source[path])?)))
    }

    /// The names of its functions and classes.
    pub fn defined(&self) -> BTreeSet<String> {
        let of_file = |(_, syntax): (&String, Syntax<'_>)| {
            let functions = syntax.functions().into_iter().map(|function| function.name);
            functions.chain(syntax.classes().into_iter().map(|(name, _)| name)).map(str::to_owned).collect::<Vec<_>>()
        };
        self.syntaxes().flat_map(of_file).collect()
    }

    fn script(&self, context: &CheckContext<'_>, harness: (&str, &str), more: (&str, &str)) -> Result<Built, Problem> {
        let (mut files, folder) = (self.files.clone(), folder_of(&self.entry));
        files.source.extend([harness, more].map(|(name, text)| (format!("{folder}{name}"), text.to_owned())));
        let mut program = context.builder.build_entry(&files, self.language, &self.entry, context.memory)?;
        program.start_in(&format!("{folder}{}", harness.0));
        Ok(Built { program: Some(program), refused: BTreeMap::new() })
    }

    /// Java with the class that holds each method that is called by its bare name.
    fn qualified(&self, code: &str) -> String {
        let mut owners = BTreeMap::new();
        let mut files: Vec<_> = self.syntaxes().collect();
        files.sort_by_key(|(path, _)| **path == self.entry);
        for (_, syntax) in &files {
            for function in
                syntax.functions().into_iter().filter(|function| function.node.kind() == "method_declaration")
            {
                let is_static = function.node.child(0).is_some_and(|first| syntax.text_of(first).contains("static"));
                let owner =
                    function.class.map(|class| if is_static { format!("{class}.") } else { format!("new {class}().") });
                owners.extend(owner.map(|owner| (function.name.to_owned(), owner)));
            }
        }
        let mut qualified = code.to_owned();
        for (at, name) in names(code).into_iter().rev() {
            let is_bare =
                !code[..at].trim_end().ends_with(['.', ':']) && code[at + name.len()..].trim_start().starts_with('(');
            qualified.insert_str(at, owners.get(name).filter(|_| is_bare).map_or("", String::as_str));
        }
        qualified
    }

    /// The driver's text before its calls, of which each has a line, and after them.
    fn frame(&self, calls: &[(usize, &Call)]) -> (String, String) {
        if self.language.name == "java" {
            let package =
                package_of(&self.files.source[&self.entry]).map_or(String::new(), |name| format!("package {name};"));
            return (format!("{package} import java.util.*;\n{}", include_str!("AnswerkeyCalls.java")), String::new());
        }
        let is_used = |name: &str| calls.iter().any(|(_, call)| call.uses(name));
        let is_needed = |(path, syntax): &(&String, Syntax<'_>)| {
            **path == self.entry
                || language::of(path).is_some()
                    && !language::starts_a_program(path, syntax.text)
                    && syntax.functions().iter().any(|own| own.class.is_none() && is_used(own.name))
        };
        let includes: String =
            self.syntaxes().filter(is_needed).map(|(path, _)| format!("#include \"{path}\"\n")).collect();
        let is_cpp = self.language.name == "cpp";
        let truths =
            if !is_cpp && ["bool", "true", "false"].into_iter().any(is_used) { "#include <stdbool.h>\n" } else { "" };
        let namespace = if is_cpp { "using namespace std;" } else { "" };
        let start = format!(
            "{includes}{truths}{}static void ak_call(int ak_number) {{ {namespace}\n",
            include_str!("harness.h")
        );
        (start, "}\n".to_owned())
    }

    fn compiled(&self, context: &CheckContext<'_>, calls: &[(usize, &Call)]) -> Result<Built, Problem> {
        static PRIVATE: LazyLock<Regex> = LazyLock::new(|| regex(r"\bprivate(\s+static\b)"));
        static UNDEFINED: LazyLock<Regex> =
            LazyLock::new(|| regex(r#"undefined reference to [`‘](\w+)|"_(\w+)", referenced"#));
        let is_java = self.language.name == "java";
        let name = format!("AnswerkeyCalls.{}", self.language.extensions[0]);
        let (mut files, (start, end)) = (self.files.clone(), self.frame(calls));
        for (path, text) in files.source.iter_mut().filter(|(path, _)| is_java || **path == self.entry) {
            *text = if is_java { PRIVATE.replace_all(text, "$1").into_owned() } else { without_main(path, text) };
        }
        let (mut refused, mut are_void) = (BTreeMap::new(), BTreeSet::new());
        loop {
            let open: Vec<&(usize, &Call)> = calls.iter().filter(|(number, _)| !refused.contains_key(number)).collect();
            let line = |&&(number, Call { setup, expression, .. }): &&(usize, &Call)| {
                if !is_java {
                    return format!("if (ak_number == {number}) {{ {setup} AK_SHOW({expression}); }}\n");
                }
                let last = if are_void.contains(&number) {
                    format!("{expression}; return null")
                } else {
                    format!("return {expression}")
                };
                format!(
                    "class AnswerkeyCalls{number} {{ static Object call() throws Throwable {{ {}; }} }}\n",
                    self.qualified(&format!("{setup} {last}"))
                )
            };
            files.source.insert(name.clone(), format!("{start}{}{end}", open.iter().map(line).collect::<String>()));
            let log =
                match open.first().map(|_| context.builder.build_entry(&files, self.language, &name, context.memory)) {
                    Some(Err(Problem::Build(log))) => log,
                    built => return Ok(Built { program: built.transpose()?, refused }),
                };
            let known = refused.len() + are_void.len();
            let mut newly_void = BTreeSet::new();
            for (line, words) in faulty_lines(&log, &name, &self.files) {
                let Some((number, _)) = line.checked_sub(start.lines().count() + 1).and_then(|at| open.get(at)) else {
                    continue;
                };
                if is_java && words.contains("void") && (are_void.insert(*number) || newly_void.contains(number)) {
                    newly_void.insert(*number);
                } else {
                    refused.entry(*number).or_insert(words);
                }
            }
            for missing in UNDEFINED.captures_iter(&log).filter_map(|found| found.get(1).or(found.get(2))) {
                let users = open.iter().filter(|(_, call)| call.uses(missing.as_str()));
                refused.extend(
                    users.map(|(number, _)| (*number, format!("undefined reference to '{}'", missing.as_str()))),
                );
            }
            if refused.len() + are_void.len() == known {
                return Err(Problem::Build(log));
            }
        }
    }

    pub fn build(&self, context: &CheckContext<'_>, calls: &[(usize, &Call)]) -> Result<Built, Problem> {
        match self.language.name {
            "python" => self.script(context, ("answerkey_calls.py", include_str!("answerkey_calls.py")), PYTHON_LOADER),
            "javascript" => {
                let name = format!("{}.guarded", &self.entry[folder_of(&self.entry).len()..]);
                let source = guarded(self.language, &self.files.source[&self.entry]);
                self.script(context, ("answerkey_calls.cjs", include_str!("answerkey_calls.cjs")), (&name, &source))
            }
            "java" | "c" | "cpp" => self.compiled(context, calls),
            _ => Err(Problem::Review(format!("it is in {}, whose functions cannot be called", self.language.title))),
        }
    }
}
