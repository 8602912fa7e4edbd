//! Text that counts letter by letter: one that is made from the input, such as a word reversed, and one that never
//! changes, such as a greeting.

pub mod fixed;
pub mod learning;
pub mod naming;
pub mod search;
mod text;

pub use self::text::Text;
