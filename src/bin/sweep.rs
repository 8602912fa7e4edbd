//! The `sweep` command.

fn main() -> std::process::ExitCode {
    answerkey::filter::main::<answerkey::filter::sweep::Sweep>("sweep")
}
