//! The `pennypitch` command.

fn main() -> std::process::ExitCode {
    answerkey::filter::main::<answerkey::filter::pennypitch::Pennypitch>("pennypitch")
}
