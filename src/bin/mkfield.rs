//! The `mkfield` command.

fn main() -> std::process::ExitCode {
    answerkey::filter::main::<answerkey::filter::mkfield::Mkfield>("mkfield")
}
