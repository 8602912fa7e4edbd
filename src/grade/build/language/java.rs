//! Java wants each file named for its public class and laid out by package. Beginners' files often are not,
//! so they are laid out afresh.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::entry::{has_main, is_support, stem};
use super::text::code_only;
use super::{Attempt, Recipe, Setting, of};
use crate::grade::build::shell::Shell;
use crate::grade::regex;

/// What a file declares.
struct Outline {
    /// The package with a final dot, or nothing.
    package: String,
    /// The class that the file must be named for.
    name: String,
    /// The class that holds `main`, as the JVM spells it.
    main: Option<String>,
}

fn outline(path: &str, text: &str) -> Outline {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\bpackage\s+(?<package>[\w.]+)|(?<public>\bpublic\s+(?:\w+\s+)*?)?\b(?:class|interface|enum|record)\s+(?<name>[\w$]+)|(?<main>\bvoid\s+main\s*\()|[{}]",
        )
    });
    let (mut package, mut name, mut main) = (String::new(), None, None);
    // The class, if any, that each open brace belongs to.
    let (mut open, mut declared) = (Vec::<Option<String>>::new(), None);
    for token in TOKEN.captures_iter(&code_only(text)) {
        if let Some(found) = token.name("package") {
            package =
                found.as_str().split('.').filter(|part| !part.is_empty()).map(|part| format!("{part}.")).collect();
        } else if let Some(found) = token.name("name") {
            declared = Some(found.as_str().to_owned());
            if open.is_empty() && (name.is_none() || token.name("public").is_some()) {
                name.clone_from(&declared);
            }
        } else if token.name("main").is_some() && (main.is_none() || open.len() == 1) {
            main = Some(open.iter().flatten().cloned().collect::<Vec<_>>().join("$"));
        } else if &token[0] == "{" {
            open.push(declared.take());
        } else if &token[0] == "}" {
            open.pop();
        }
    }
    // A `main` outside any class makes the file a class of its own.
    let name = name
        .filter(|_| main.as_deref() != Some(""))
        .unwrap_or_else(|| stem(path).replace(|c: char| !c.is_alphanumeric(), "_"));
    Outline { package, name, main: main.filter(|main| !main.is_empty()) }
}

/// The package of a file, if it names one.
pub fn package_of(text: &str) -> Option<String> {
    outline("", text).package.strip_suffix('.').map(str::to_owned)
}

pub fn recipe(setting: &Setting<'_>) -> Recipe {
    let place = |outline: &Outline| format!("{}{}.java", outline.package.replace('.', "/"), outline.name);
    let entry = outline(setting.entry, &setting.files.source[setting.entry]);
    let mut source = BTreeMap::new();
    // Later files replace earlier ones of the same class: those beside the entry come last but for the entry.
    let mut files: Vec<_> =
        setting.files.source.iter().filter(|(path, _)| of(path).is_some_and(|own| own.name == "java")).collect();
    let folder = |path: &str| path.rsplit_once('/').map(|(folder, _)| folder.to_owned());
    files.retain(|(path, text)| *path == setting.entry || !is_support(path, text));
    files.sort_by_key(|(path, text)| {
        (
            *path == setting.entry,
            folder(path) == folder(setting.entry),
            of(path).is_some_and(|own| !has_main(own, text)),
        )
    });
    let handed_in = files.iter().map(|(path, _)| Shell::HERE.word(path)).collect::<Vec<_>>().join(" ");
    for (path, text) in files {
        source.insert(place(&outline(path, text)), text.clone());
    }
    let quick = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -XX:ActiveProcessorCount=2";
    let class_path = |own: std::path::PathBuf| {
        let all = std::env::join_paths([&own].into_iter().chain(&setting.libraries.jars));
        all.unwrap_or(own.into()).to_string_lossy().into_owned()
    };
    let compile = |paths: Vec<&String>| {
        let flags =
            format!("-J{} -encoding UTF-8 -proc:none -nowarn -d .classes -sourcepath .", quick.replace(' ', " -J"));
        let libraries = ["-cp".to_owned(), class_path(".".into())].into_iter();
        let mut words = setting.call(&flags, libraries.chain(paths.into_iter().map(|path| format!("./{path}"))));
        words[0] = setting.toolchain.bin().join("javac").into();
        words
    };
    // A stray file that does not compile is no reason to fail a program that does not use it.
    let alone = (source.len() > 1).then(|| compile(vec![&place(&entry)]));
    let attempts = [compile(source.keys().collect())].into_iter().chain(alone).map(Attempt::from).collect();
    // The heap leaves room for the JVM itself, so that garbage is collected before the limit is reached.
    let mebibytes = setting.memory >> 20;
    let heap = mebibytes.saturating_sub(64).max(mebibytes / 2).max(8);
    let flags = format!(
        "{quick} -Xms8m -Xmx{heap}m -Xss64m -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -Djava.awt.headless=true -cp"
    );
    let class = format!("{}{}", entry.package, entry.main.as_ref().unwrap_or(&entry.name));
    // `java FILE` takes one file of any name; `javac` takes many, but only if they are named for their classes.
    let beside = |name: &str| Shell::HERE.program(&setting.toolchain.bin().join(name).to_string_lossy());
    let [java, javac] = ["java", "javac"].map(|name| if setting.is_usual { name.to_owned() } else { beside(name) });
    let by_hand = if source.len() == 1 && stem(setting.entry) != entry.name {
        (None, format!("{java} {handed_in}"))
    } else {
        (Some(format!("{javac} -d classes {handed_in}")), format!("{java} -cp classes {}", Shell::HERE.word(&class)))
    };
    Recipe {
        source,
        attempts,
        doubt: None,
        by_hand,
        run: setting.call(&flags, [class_path(setting.home.join(".classes")), class]),
    }
}
