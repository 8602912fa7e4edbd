//! Calls of a submission's functions and classes. Only what a call returns leaves the sandbox; the answer never
//! goes in.

mod calls_check;
mod comparison;
mod driver_c;
mod driver_java;
mod driver_javascript;
mod drivers;
mod judging;
mod line;
mod literal;
mod scanning;
mod value;
mod versions;

pub use self::calls_check::Calls;
pub use self::comparison::Leeway;
pub use self::line::Call;
pub use self::value::Value;
