//! Puts the Java host beside a program's classes, and says how to start it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use walkdir::WalkDir;

use super::java_classes::{HOST_CLASS, bundle};
use crate::grade::build::builder::Builder;
use crate::grade::build::language;
use crate::grade::sandbox::Workspace;
use crate::grade::syntax::Files;

const HOST_SOURCE: &str = include_str!("AnswerkeyHost.java");

macro_rules! compiled {
    ($($name:literal),*) => { [$(($name, include_bytes!(concat!(env!("OUT_DIR"), "/", $name)))),*] };
}
/// The host's class files, which are empty if `grade` was built without a JDK.
const PRECOMPILED: [(&str, &[u8]); 3] =
    compiled!("AnswerkeyHost.class", "AnswerkeyHost$Keys.class", "AnswerkeyHost$Screen.class");

/// The host resets private parts of these two packages. Java 8, which allows that anyway, ignores the flags.
const OPEN_PACKAGES: [&str; 3] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "--add-opens=java.base/java.util=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
];

/// Class files, by their names.
type ClassFiles = BTreeMap<OsString, Vec<u8>>;

/// The words that start a host in place of `fresh`, the words that start the program that was built in `build`.
pub fn host_words(workspace: &Workspace, build: &Path, fresh: &[OsString]) -> Option<Vec<OsString>> {
    let [java, flags @ .., class_path_flag, _, main_class] = fresh else { return None };
    if class_path_flag != "-cp" {
        return None;
    }
    let classes: Vec<Vec<u8>> = read_classes(build)?.into_values().collect();
    let bundled = bundle(&classes)?;
    // A folder of its own for each host, since several runners of one program may be at work.
    let folder = tempfile::Builder::new().prefix(".host").tempdir_in(build).ok()?.keep();
    let bundle_path = folder.join("bundle");
    fs::write(&bundle_path, bundled).ok()?;
    for (name, bytes) in host_classes(workspace)? {
        fs::write(folder.join(name), bytes).ok()?;
    }
    workspace.share(&folder).ok()?;

    let mut words = vec![java.clone()];
    words.extend_from_slice(flags);
    words.extend(OPEN_PACKAGES.map(OsString::from));
    words.extend(["-cp".into(), folder.into(), HOST_CLASS.into(), bundle_path.into(), main_class.clone()]);
    Some(words)
}

fn host_classes(workspace: &Workspace) -> Option<&'static ClassFiles> {
    static CLASSES: OnceLock<Option<ClassFiles>> = OnceLock::new();
    CLASSES.get_or_init(|| precompiled_host().or_else(|| compile_host(workspace))).as_ref()
}

fn precompiled_host() -> Option<ClassFiles> {
    if PRECOMPILED.iter().any(|(_, bytes)| bytes.is_empty()) {
        return None;
    }
    Some(PRECOMPILED.iter().map(|(name, bytes)| (name.into(), bytes.to_vec())).collect())
}

/// This takes as long as it does to compile a submission.
fn compile_host(workspace: &Workspace) -> Option<ClassFiles> {
    let entry = format!("{HOST_CLASS}.java");
    let files = Files::single(&entry, HOST_SOURCE);
    let program = Builder::new(workspace, &[]).build_entry(&files, language::named("java")?, &entry, 0).ok()?;
    read_classes(program.build?.path())
}

/// Every file that the compiler made in `build`. There are none if a link is among them, since it could lead anywhere.
fn read_classes(build: &Path) -> Option<ClassFiles> {
    let folder = build.join(".classes");
    let mut classes = ClassFiles::new();
    for entry in WalkDir::new(&folder) {
        let entry = entry.ok()?;
        if entry.file_type().is_file() {
            classes.insert(entry.path().strip_prefix(&folder).ok()?.into(), fs::read(entry.path()).ok()?);
        } else if !entry.file_type().is_dir() {
            return None;
        }
    }
    Some(classes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grade::sandbox::Protection;

    #[test]
    fn the_host_compiles_to_the_classes_that_would_have_come_with_grade() {
        let workspace = Workspace::new(Protection::available()).unwrap();
        if Builder::new(&workspace, &[]).toolchain(language::named("java").unwrap()).is_ok() {
            let classes = compile_host(&workspace).unwrap();
            assert_eq!(classes.len(), PRECOMPILED.len());
            assert!(PRECOMPILED.iter().all(|(name, _)| classes.contains_key(&OsString::from(name))));
        }
    }
}
