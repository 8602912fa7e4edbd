//! Cases, outcomes, settings and results: the plain data that every other part speaks in.

pub mod case;
pub mod confinement;
pub mod encoding;
pub mod interruption;
pub mod name_forms;
pub mod outcome;
pub mod problem;
pub mod results;
pub mod rules;
pub mod run;
pub mod settings;
pub mod shell;
pub mod system;
pub mod visible;

pub use self::encoding::decode;
