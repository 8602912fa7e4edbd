//! The grader that goes along with a platform's files. The platforms run Linux on x86-64.

use std::fs;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};

/// Its name in the kit. It does not lie in `bin/`, which a `.gitignore` often drops.
pub const NAME: &str = "grade-linux-x86_64";

/// Whether `program` starts as an ELF file for x86-64 does.
fn runs_on_the_platforms(program: &[u8]) -> bool {
    const MACHINE: std::ops::Range<usize> = 18..20;
    const X86_64: &[u8] = &[62, 0];
    program.starts_with(b"\x7FELF") && program.get(MACHINE) == Some(X86_64)
}

/// The `grade` inside a wheel, which is empty if the wheel has none.
fn in_wheel(wheel: &[u8]) -> Result<Vec<u8>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(wheel))?;
    let mut program = Vec::new();
    for index in 0..zip.len() {
        let mut member = zip.by_index(index)?;
        if member.name_raw().ends_with(b"/scripts/grade") {
            member.read_to_end(&mut program)?;
        }
    }
    Ok(program)
}

/// The binary at `path`, or the one inside it if it is a wheel.
fn read_binary_or_wheel(path: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(path)?;
    let is_zip = bytes.starts_with(b"PK");
    if is_zip { in_wheel(&bytes) } else { Ok(bytes) }
}

/// The grader in the binary or the wheel at `path`, or else the running binary.
pub fn read(path: Option<&Path>) -> Result<Vec<u8>> {
    let path = match path {
        Some(path) => path.to_owned(),
        None => std::env::current_exe()?,
    };
    let program = read_binary_or_wheel(&path).with_context(|| format!("cannot read {}", path.display()))?;
    if !runs_on_the_platforms(&program) {
        bail!(
            "the platforms run Linux on x86-64, and {} is not made for that; name the Linux x86-64 wheel or binary with --binary, or the tool's git URL with --git",
            path.display()
        );
    }
    Ok(program)
}
