//! The `grade` command.

fn main() -> std::process::ExitCode {
    answerkey::grade::cli::main()
}
