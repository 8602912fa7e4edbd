//! The teacher's review of a graded class: what needs a person, the decisions on it, and the page that serves both.
//!
//! [`OpenClass`] and [`Regrader`] hold all the logic. `grade mark` calls them directly, and the page through `api`.

mod api;
mod background_jobs;
mod conflict;
mod downloads;
pub mod highlight;
mod http;
mod lesson_preview;
mod open_class;
mod other_files;
mod page_data;
mod page_files;
pub mod queue;
mod regrader;
mod serve;
mod steps;
mod threads;
mod tryout;

pub use self::http::Server;
pub use self::open_class::OpenClass;
pub use self::regrader::Regrader;
pub use self::serve::{answer_calls, serve};
pub use self::steps::{DecisionRequest, LessonRequest, Target};
