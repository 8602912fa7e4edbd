//! The `grade` command.

/// Reading a board makes a string of each square, and the system's allocator took a third of that time.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    answerkey::grade::cli::main()
}
