//! Decides whether a Java program's runs can share a JVM, and makes its classes ready for that.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::class_file::{ClassFile, Use};

pub const HOST: &str = "AnswerkeyHost";
pub const SOURCE: &str = include_str!("AnswerkeyHost.java");

macro_rules! compiled {
    ($($name:literal),*) => { [$(($name, include_bytes!(concat!(env!("OUT_DIR"), "/", $name)))),*] };
}
/// The host's files, which are empty if there was no JDK to build them with.
pub const COMPILED: [(&str, &[u8]); 3] =
    compiled!("AnswerkeyHost.class", "AnswerkeyHost$Keys.class", "AnswerkeyHost$Screen.class");

/// What the host has its own form of.
const REPLACED: [&str; 2] = ["java/lang/Math.random", "java/lang/System.exit"];
/// The parts of the library that keep nothing from one run for the next, or only what the host puts back...
const FORGETFUL: &str = r"(?x-u)^(?:
    \[ | java/(?:io|math|text|time|nio/charset|nio/file|lang/runtime)/
    | java/util/(?:[\w$]+\.|function/|regex/|stream/|concurrent/atomic/|concurrent/TimeUnit\.)
    | java/lang/(?:Object|String|StringBuilder|StringBuffer|CharSequence|Math|Number|Integer|Long|Short|Byte|Double|Float
        |Character|Boolean|Enum|Record|Comparable|Iterable|Runnable|AutoCloseable|Throwable|\w+Exception|\w*Error)\.
    | java/lang/System\.(?:in|out|err|exit|arraycopy|currentTimeMillis|nanoTime|lineSeparator|getProperty)$
    | java/lang/Thread\.(?:sleep|currentThread|interrupt)$
    | java/lang/Class\.(?:getName|getSimpleName|desiredAssertionStatus)$
    | java/lang/invoke/(?:StringConcatFactory|LambdaMetafactory)\.
)";
/// ...but for these.
const LASTING: &str = r"(?x-u)
    ^java/(?:util/(?:Timer|UUID|SplittableRandom|ResourceBundle|ServiceLoader)|io/(?:FileDescriptor|Object\w+Stream))\.
    | \.(?:setDefault|parallel\w*|deleteOnExit)$";

fn full_name(one: &Use<'_>) -> Vec<u8> {
    [one.owner, b".", one.member].concat()
}

fn is_forgetful(one: &Use<'_>) -> bool {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [FORGETFUL, LASTING].map(|pattern| Regex::new(pattern).unwrap_or_else(|error| unreachable!("{error}")))
    });
    let name = full_name(one);
    PATTERNS[0].is_match(&name) && !PATTERNS[1].is_match(&name)
}

/// Every file under `folder`.
pub fn files_under(folder: &Path) -> Option<Vec<Vec<u8>>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).ok()? {
        let entry = entry.ok()?;
        match entry.file_type().ok()? {
            kind if kind.is_dir() => files.extend(files_under(&entry.path())?),
            kind if kind.is_file() => files.push(std::fs::read(entry.path()).ok()?),
            _ => return None,
        }
    }
    Some(files)
}

/// The classes in `files` as the host reads them, unless one could leave a trace for a later run.
pub fn bundle(files: &[Vec<u8>]) -> Option<Vec<u8>> {
    let classes: Vec<ClassFile<'_>> = files.iter().map(|bytes| ClassFile::read(bytes)).collect::<Option<_>>()?;
    let names: Vec<&[u8]> = classes.iter().map(ClassFile::name).collect::<Option<_>>()?;
    let mut bundle = Vec::new();
    for (class, name) in classes.iter().zip(&names) {
        let uses = class.uses()?;
        if *name == HOST.as_bytes() || !uses.iter().all(|one| names.contains(&one.owner) || is_forgetful(one)) {
            return None;
        }
        let is_replaced = |one: &&Use<'_>| REPLACED.iter().any(|name| name.as_bytes() == full_name(one));
        let bytes = class.redirected(uses.iter().filter(is_replaced), HOST)?;
        bundle
            .extend([&(name.len() as u16).to_be_bytes(), *name, &(bytes.len() as u32).to_be_bytes(), &bytes].concat());
    }
    Some(bundle)
}
