//! The `life` command.

fn main() -> std::process::ExitCode {
    answerkey::filter::main::<answerkey::filter::life::Life>("life")
}
