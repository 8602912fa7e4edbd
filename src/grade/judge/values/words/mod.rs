//! Answers that are given in words, such as "even" and "odd".
//!
//! A statement is what a program says in some cases and not in others. One of a program's statements is read as one of
//! the solution's only in the closed forms of `reading`. Any other is matched by the cases in which it comes, and the
//! teacher is asked whether it means the same.

pub mod answer;
pub mod matching;
pub mod negation;
mod reading;
pub mod statement;
