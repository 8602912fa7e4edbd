//! The `tobin` command.

fn main() -> std::process::ExitCode {
    answerkey::filter::main::<answerkey::filter::tobin::Tobin>("tobin")
}
