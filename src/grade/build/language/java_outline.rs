//! What a Java file declares. It is read from the words and braces of its code, so that a file with a syntax error
//! still gets its right name, and the compiler reports that error and no other.

use std::sync::LazyLock;

use regex::Regex;

use super::paths::stem;
use crate::grade::regex;
use crate::grade::syntax::{Grammar, code_only};

pub struct JavaOutline {
    /// The package with a final dot, or nothing.
    package_prefix: String,
    /// The class that the file must be named for.
    pub class: String,
    /// The class that holds `main`, as the JVM spells it.
    main_class: Option<String>,
}

impl JavaOutline {
    pub fn of(path: &str, text: &str) -> Self {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"\bpackage\s+(?<package>[\w.]+)|(?<public>\bpublic\s+(?:\w+\s+)*?)?\b(?:class|interface|enum|record)\s+(?<name>[\w$]+)|(?<main>\bvoid\s+main\s*\()|[{}]",
            )
        });
        let code = code_only(Grammar::Java, text);
        let mut package_prefix = String::new();
        let mut top_class = None;
        let mut main_class = None;
        // The class, if any, that each open brace belongs to.
        let mut open_braces: Vec<Option<&str>> = Vec::new();
        let mut class_before_brace = None;
        for token in TOKEN.captures_iter(&code) {
            if let Some(package) = token.name("package") {
                let parts = package.as_str().split('.').filter(|part| !part.is_empty());
                package_prefix = parts.map(|part| format!("{part}.")).collect();
            } else if let Some(name) = token.name("name") {
                class_before_brace = Some(name.as_str());
                if open_braces.is_empty() && (top_class.is_none() || token.name("public").is_some()) {
                    top_class = class_before_brace;
                }
            } else if token.name("main").is_some() && (main_class.is_none() || open_braces.len() == 1) {
                main_class = Some(open_braces.iter().flatten().copied().collect::<Vec<_>>().join("$"));
            } else if &token[0] == "{" {
                open_braces.push(class_before_brace.take());
            } else if &token[0] == "}" {
                open_braces.pop();
            }
        }
        if main_class.as_deref() == Some("") {
            // A `main` outside any class makes the file a class of its own.
            top_class = None;
            main_class = None;
        }
        let class = match top_class {
            Some(name) => name.to_owned(),
            None => stem(path).replace(|c: char| !c.is_alphanumeric(), "_"),
        };
        Self { package_prefix, class, main_class }
    }

    /// Where the compiler wants the file to be.
    pub fn proper_path(&self) -> String {
        format!("{}{}.java", self.package_prefix.replace('.', "/"), self.class)
    }

    /// The class that the JVM is told to start.
    pub fn class_to_start(&self) -> String {
        format!("{}{}", self.package_prefix, self.main_class.as_ref().unwrap_or(&self.class))
    }
}

/// The package of a file, if it names one.
pub fn package_of(text: &str) -> Option<String> {
    JavaOutline::of("", text).package_prefix.strip_suffix('.').map(str::to_owned)
}
