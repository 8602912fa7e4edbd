//! Puts a kit and a platform's own files on the disk, in a repository or in a zip.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use zip::write::SimpleFileOptions;

use super::binary;
use super::platform::{Delivery, EntryFile, Platform};

/// The files of a kit, by their paths inside its folder.
pub type Kit = BTreeMap<PathBuf, Vec<u8>>;

/// The folder of a kit that holds the assignment.
pub const ASSIGNMENT_FOLDER: &str = "assignment";
/// Where `install.sh` puts the grader inside a kit.
pub const INSTALLED_GRADER: &str = "bin/grade";

/// Writes `kit` for `platform` at `out`, and gives the paths that the teacher should be told of.
pub fn write(platform: Platform, kit: Kit, out: &Path) -> Result<Vec<PathBuf>> {
    let kit_folder = Path::new(platform.kit_folder());
    match platform.delivery() {
        Delivery::Repository(entry) => write_to_repository(&kit, kit_folder, &entry, out),
        Delivery::Zip(entries) => {
            let mut files: Kit = kit.into_iter().map(|(path, bytes)| (kit_folder.join(path), bytes)).collect();
            files.extend(entries.map(|entry| (entry.path.into(), entry.text.into())));
            let path = if has_extension(out, &["zip"]) { out.to_owned() } else { out.join("autograder.zip") };
            write_zip(&files, &path).with_context(|| format!("cannot write {}", path.display()))?;
            Ok(vec![path])
        }
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
}

/// The root of the repository in which `entry_path` is the file that starts the job.
fn repository_of(entry_path: &Path) -> &Path {
    let folder = entry_path.parent().unwrap_or(entry_path);
    if folder.ends_with(".github/workflows") { folder.ancestors().nth(2).unwrap_or(folder) } else { folder }
}

/// `out` is the root of the repository, or the entry file itself. An entry file that someone else wrote is kept.
fn write_to_repository(kit: &Kit, kit_folder: &Path, entry: &EntryFile, out: &Path) -> Result<Vec<PathBuf>> {
    let (root, entry_path) = if has_extension(out, &["yml", "yaml", "py"]) {
        (repository_of(out), out.to_owned())
    } else {
        (out, out.join(entry.path))
    };
    if fs::read_to_string(&entry_path).is_ok_and(|existing| !existing.contains("grade setup")) {
        bail!("{} is already there; give another --out, and merge the two", entry_path.display());
    }
    let kit_folder = root.join(kit_folder);
    // An earlier kit may have left cases that are gone or hidden now, or another grader.
    let earlier_assignment = kit_folder.join(ASSIGNMENT_FOLDER);
    if earlier_assignment.exists() {
        fs::remove_dir_all(&earlier_assignment)
            .with_context(|| format!("cannot remove {}", earlier_assignment.display()))?;
    }
    let _ = fs::remove_file(kit_folder.join(INSTALLED_GRADER));
    for (path, bytes) in kit {
        let path = kit_folder.join(path);
        write_file(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    write_file(&entry_path, entry.text.as_bytes()).with_context(|| format!("cannot write {}", entry_path.display()))?;
    Ok(vec![entry_path, kit_folder])
}

fn is_program(path: &Path, bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!") || path.ends_with(binary::NAME)
}

fn write_file(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)?;
    #[cfg(unix)]
    if is_program(path, bytes) {
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(())
}

fn write_zip(files: &Kit, path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut zip = zip::ZipWriter::new(fs::File::create(path)?);
    for (member, bytes) in files {
        // Only root may read the answers, or run the grader that knows them.
        let mode = if is_program(member, bytes) { 0o700 } else { 0o600 };
        let name = member.to_string_lossy().replace('\\', "/");
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    zip.finish()?;
    Ok(())
}
