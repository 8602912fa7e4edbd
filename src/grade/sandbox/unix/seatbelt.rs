//! Writes the Seatbelt profile that confines a program on macOS. It denies whatever it does not allow.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::grade::model::confinement::{Protection, Protections};
use crate::grade::sandbox::access::{Access, resolved};

/// What Seatbelt can stop. It cannot keep a child in its process group, since `posix_spawn` may start one outside it,
/// and compilers need that call.
pub const PROTECTIONS: [Protection; 4] =
    [Protection::Files, Protection::Network, Protection::Signals, Protection::System];

const SANDBOX_EXEC: &str = "/usr/bin/sandbox-exec";
const COMMON_RULES: &str = include_str!("seatbelt.sb");
const READING: &str = "file-read* file-map-executable process-exec";
const WRITING: &str = "file-write* file-ioctl";

/// Of two rules for the same path, the later of these decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Right {
    None,
    Read,
    Write,
}

/// In a profile, the last rule that fits decides. So a folder comes before all that lies in it.
fn file_rules(access: &Access) -> Vec<(PathBuf, Right)> {
    let mut rules = Vec::new();
    for (paths, right) in [(&access.deny, Right::None), (&access.read, Right::Read), (&access.write, Right::Write)] {
        rules.extend(resolved(paths).into_iter().map(|path| (path, right)));
    }
    rules.sort();
    rules
}

/// The rule that does away with a protection.
fn waiver(protection: Protection) -> String {
    match protection {
        Protection::Files => format!("(allow {READING} {WRITING})\n"),
        Protection::Network => "(allow network* system-socket)\n".to_owned(),
        Protection::Signals => "(allow signal)\n".to_owned(),
        Protection::System => "(allow file-write-mode file-write-owner file-write-times)\n".to_owned(),
        Protection::Detach => String::new(),
    }
}

/// The words that run a command with `access`. Paths are passed as parameters, so that none has to be quoted.
pub fn wrapper(access: &Access, protections: &Protections) -> Vec<OsString> {
    let mut words = vec![OsString::from(SANDBOX_EXEC)];
    let mut profile = COMMON_RULES.to_owned();
    for (number, (path, right)) in file_rules(access).into_iter().enumerate() {
        let mut definition = OsString::from(format!("-DPATH_{number}="));
        definition.push(path);
        words.push(definition);
        let paths = format!("(subpath (param \"PATH_{number}\"))");
        profile += &match right {
            Right::None => format!("(deny {READING} {paths})\n"),
            Right::Read => format!("(allow {READING} {paths})\n"),
            Right::Write => format!("(allow {READING} {WRITING} {paths})\n"),
        };
    }
    profile.extend(PROTECTIONS.into_iter().filter(|protection| !protections.contains(protection)).map(waiver));
    words.extend(["-p".into(), profile.into(), "--".into()]);
    words
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    /// Whether the last rule of the profile in `words` that names `operation` and holds `file` allows it.
    fn allows(words: &[OsString], operation: &str, file: &Path) -> bool {
        let words: Vec<&str> = words.iter().map(|word| word.to_str().unwrap()).collect();
        let holds_file = |rule: &&str| {
            let Some(name) = rule.split('"').nth(1).filter(|name| name.starts_with("PATH_")) else { return false };
            words.iter().filter_map(|word| word.strip_prefix(&format!("-D{name}="))).any(|path| file.starts_with(path))
        };
        let rules = words[words.len() - 2].lines().filter(|rule| rule.contains(operation));
        rules.rev().find(holds_file).is_some_and(|rule| rule.starts_with("(allow"))
    }

    #[test]
    fn the_profile_opens_the_files_that_landlock_is_given() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let folders = ["a", "a/b", "a/b/c", "a/b \"é)", "d"].map(|name| root.join(name));
        let files = folders.clone().map(|folder| folder.join("file"));
        for (folder, file) in folders.iter().zip(&files) {
            std::fs::create_dir(folder).and_then(|()| std::fs::write(file, "")).unwrap();
        }
        // Each folder is to be read, denied, both or neither.
        for choice in 0..1 << (2 * folders.len()) {
            let chosen = |bit: usize| (0..folders.len()).filter(move |at| choice >> (2 * at + bit) & 1 == 1);
            let [read, deny] = [0, 1].map(|bit| chosen(bit).map(|at| folders[at].clone()).collect());
            let access = Access { read, deny, write: vec![folders[4].clone()] };
            let words = wrapper(&access, &PROTECTIONS.into());
            let for_landlock = access.allowed().whole;
            for file in &files {
                let is_writable = file == &files[4];
                let is_readable = is_writable || for_landlock.iter().any(|path| file.starts_with(path));
                assert_eq!(allows(&words, "file-read*", file), is_readable, "{file:?} with {access:?}");
                assert_eq!(allows(&words, "file-write*", file), is_writable, "{file:?} with {access:?}");
            }
        }
    }
}
