//! Compiles the library that steadies a graded program's clock and entropy, and the host for Java programs; and
//! names this build of the judge.

#[cfg(feature = "grader")]
mod grader {
    use std::hash::{DefaultHasher, Hash, Hasher};
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    const SOURCES: [&str; 3] = ["clock.c", "entropy.c", "pauses.c"];

    fn hash_tree(path: &Path, hasher: &mut DefaultHasher) {
        let mut inner: Vec<PathBuf> =
            fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        inner.sort();
        inner.iter().for_each(|path| hash_tree(path, hasher));
        fs::read(path).unwrap_or_default().hash(hasher);
    }

    /// It links to no C library, so it loads beside whichever one the program has.
    fn compile(library: &Path) -> bool {
        let Ok(compiler) = cc::Build::new().cargo_metadata(false).try_get_compiler() else { return false };
        let mut command = std::process::Command::new(compiler.path());
        command.args([
            "-std=gnu11",
            "-O2",
            "-s",
            "-shared",
            "-fPIC",
            "-nostdlib",
            "-fno-stack-protector",
            "-U_FORTIFY_SOURCE",
        ]);
        command.args(SOURCES.map(|name| Path::new("src/grade/sandbox/steady").join(name))).arg("-o").arg(library);
        command.status().is_ok_and(|status| status.success())
    }

    /// Where this fails, as with no JDK, the classes are empty and `grade` compiles the host when it needs it.
    fn compile_host(out: &Path) {
        let mut command = std::process::Command::new("javac");
        command.args(["--release", "8", "-proc:none", "src/grade/build/host/AnswerkeyHost.java", "-d"]).arg(out);
        if !command.output().is_ok_and(|output| output.status.success()) {
            for inner in ["", "$Keys", "$Screen"] {
                fs::write(out.join(format!("AnswerkeyHost{inner}.class")), b"").expect("OUT_DIR can be written");
            }
        }
    }

    pub fn build() {
        println!("cargo::rerun-if-changed=src/grade");
        let mut hasher = DefaultHasher::new();
        hash_tree(Path::new("src/grade"), &mut hasher);
        let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
        fs::write(out.join("judge"), format!("{:016x}", hasher.finish())).expect("OUT_DIR can be written");
        let is_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux");
        compile_host(&out);
        if !is_linux || !compile(&out.join("steady.so")) {
            fs::write(out.join("steady.so"), b"").expect("OUT_DIR can be written");
            if is_linux {
                println!(
                    "cargo::warning=no C compiler works for this target, so grade will not control programs' randomness"
                );
            }
        }
    }
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "grader")]
    grader::build();
}
