//! The answer key for classic first programming assignments, and the grader that uses it.
//!
//! Data goes one way. A filter reads bytes through [`text`], plays them through [`puzzle`] and prints
//! canonical text; [`filter`] holds the eight commands. The grader calls the same library for its answers.
//!
//! ```
//! use answerkey::dice::Dice;
//! use answerkey::puzzle::mkfield;
//!
//! let field = mkfield::place(3, 7, 5, &mut Dice::new(42));
//! assert_eq!(field.to_text('*', '.'), "*...*..\n..*....\n**.....\n");
//! ```

#![deny(unsafe_code)]
#![warn(missing_docs)]

pub mod board;
pub mod dice;
pub mod filter;
#[cfg(feature = "grader")]
pub mod grade;
pub mod puzzle;
pub mod simd;
pub mod text;
