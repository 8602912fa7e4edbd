//! The `craps` command.

fn main() -> std::process::ExitCode {
    answerkey::filter::main::<answerkey::filter::craps::Craps>("craps")
}
