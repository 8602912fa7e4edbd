//! The `ant` command.

fn main() -> std::process::ExitCode {
    answerkey::filter::main::<answerkey::filter::ant::Ant>("ant")
}
