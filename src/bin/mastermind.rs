//! The `mastermind` command.

fn main() -> std::process::ExitCode {
    answerkey::filter::main::<answerkey::filter::mastermind::Mastermind>("mastermind")
}
