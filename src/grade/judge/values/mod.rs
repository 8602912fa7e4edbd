//! The values judge: a program must show what the teacher's solution shows, in any wording. It runs nothing.
//!
//! The solution's runs are set side by side. What they share is wording, and what only repeats the input is an echo.
//! The rest are its values. A program's runs are read in the same way, and each value is looked for among them.
//!
//! A value is right only if nothing is left to interpret, and wrong only on evidence that holds in any language.
//! Everything between is a question, which the teacher answers once for the whole class.
//!
//! | File | Job |
//! |---|---|
//! | `page` | One run's output as lines |
//! | `label` | The words that name a value |
//! | `boards`, `texts/`, `numbers/`, `words/` | One kind of value each, in the order in which they are taken out |
//! | `input_order` | The order in which inputs are repeated, where that changes |
//! | `altered_lines` | The fixed numbers and repeated inputs of lines in the solution's own wording |
//! | `expected`, `outputs` | All the values of one output; of the screen and each written file |
//! | `alignment` | Whether a program's dialogue lines up with the solution's |
//! | `judge` | Recorded runs to findings |

mod alignment;
mod altered_lines;
mod boards;
mod expected;
mod input_order;
mod judge;
mod label;
mod numbers;
mod outputs;
mod page;
mod settings;
mod texts;
mod value_outcome;
mod words;

pub use self::alignment::is_troubled;
pub use self::judge::{ValuesJudge, is_piped, piped_answer};
pub use self::numbers::has_non_number;
pub use self::settings::{RequiredDecimals, ValueSettings};
