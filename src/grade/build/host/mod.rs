//! Hosts: small programs of ours that play a Python or a Java submission many times in one runtime.

mod class_file;
mod java;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use self::java::bundle;
use super::language::Language;
use super::{Builder, Program};
use crate::grade::intake::Files;
use crate::grade::sandbox::{Command, Folder, HostedRunner, Sandbox};

const PYTHON: &str = include_str!("answerkey_host.py");
/// The host puts back private parts of these two packages. Java 8, which lets it anyway, ignores the flags.
const OPENED: [&str; 2] = ["--add-opens=java.base/java.util=ALL-UNNAMED", "--add-opens=java.base/java.io=ALL-UNNAMED"];

impl<'w> Builder<'w> {
    /// A folder with the host among its classes. To compile it takes as long as a submission does.
    fn compile_host(&self, language: &'static Language) -> Option<Folder> {
        let entry = &format!("{}.java", java::HOST);
        self.build_entry(&Files::single(entry, java::SOURCE), language, entry, 0).ok()?.build
    }

    /// The same from the classes that came with `grade`, if any did.
    fn unpack_host(&self) -> Option<Folder> {
        java::COMPILED[0].1.first()?;
        let folder = self.workspace.folder().ok()?;
        let classes = folder.path().join(".classes");
        std::fs::create_dir(&classes).ok()?;
        java::COMPILED.iter().try_for_each(|(name, bytes)| std::fs::write(classes.join(name), bytes)).ok()?;
        Some(folder)
    }

    /// The words that start a host for a Java `program` in place of `words`, and the folder that holds the host.
    fn java_host(&self, program: &Program, words: &[OsString]) -> Option<(Vec<OsString>, PathBuf)> {
        let (language, home) = (program.language?, program.build.as_ref()?.path());
        let toolchain = self.toolchain(language).ok()?;
        let [tool, flags @ .., class_path_flag, _, entry] = words else { return None };
        if Path::new(tool) != toolchain.tool || class_path_flag != "-cp" {
            return None;
        }
        let classes = home.join(".hosted");
        std::fs::write(&classes, bundle(&java::files_under(&home.join(".classes"))?)?).ok()?;
        let host =
            self.java_host.get_or_init(|| self.unpack_host().or_else(|| self.compile_host(language))).as_ref()?.path();
        let own =
            [class_path_flag.clone(), host.join(".classes").into(), java::HOST.into(), classes.into(), entry.clone()];
        let words = [tool].into_iter().chain(flags).cloned().chain(OPENED.map(Into::into)).chain(own);
        Some((words.collect(), host.to_owned()))
    }

    /// A runtime in which `program` can be played many times, if it is of a kind that allows that.
    pub fn hosted_runner(&self, program: &Program) -> Option<HostedRunner<'w>> {
        let (usual, mut access) = (program.command_with_randomness(0), program.access.clone());
        let words = match (program.language.filter(|_| HostedRunner::is_possible())?.name, &usual.words[..]) {
            ("python", [tool, script]) => vec![tool.clone(), "-c".into(), PYTHON.into(), script.clone()],
            ("java", words) => {
                let (words, host) = self.java_host(program, words)?;
                access.read.push(host);
                words
            }
            _ => return None,
        };
        let sandbox = Sandbox::new(self.workspace, &access).ok()?.with_workdir_files(program.workdir_files.clone());
        Some(HostedRunner::new(sandbox, Command { words, ..usual }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grade::sandbox::{Protection, Workspace};

    #[test]
    fn the_host_compiles_to_the_classes_that_would_have_come_with_grade() {
        let workspace = Workspace::new(Protection::available()).unwrap();
        let (builder, language) =
            (Builder::new(&workspace, &[]), crate::grade::build::language::named("java").unwrap());
        if builder.toolchain(language).is_ok() {
            let folder = builder.compile_host(language).unwrap();
            let classes = folder.path().join(".classes");
            assert_eq!(java::files_under(&classes).unwrap().len(), java::COMPILED.len());
            assert!(java::COMPILED.iter().all(|(name, _)| classes.join(name).is_file()));
        }
    }
}
