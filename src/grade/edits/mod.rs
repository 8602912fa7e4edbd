//! Small changes to a program in Python, Java, C, C++ or JavaScript. Made in a right program, they plant bugs. Made in a
//! wrong one, they may repair it. Nothing here runs a program.

mod borrowed;
mod branches;
mod differences;
mod expressions;
mod likeness;
mod nodes;
mod renaming;
mod selection;
mod small_edit;
mod source_file;
mod statements;
mod switch;

pub use self::borrowed::RightPrograms;
pub use self::branches::branches_in;
pub use self::selection::{Candidate, Constants, constants_in, planted_bugs, possible_repairs, variables_in};
pub use self::small_edit::{Directness, SmallEdit, Topic};
pub use self::switch::{MOST_VERSIONS, Switched, can_be_switched, sure_not_to_build, switch_variable};
