//! Late work: who is late, what it costs, and how that is put in words.
//!
//! `spec::late` reads the `[late]` keys, and `model::results` has the data that is stored.

mod arrivals;
mod file_dates;
mod penalty;
mod wording;

pub use self::arrivals::{arrival_under, is_called, keep_settled_dates, set_arrivals, warnings};
pub use self::penalty::{check_days, penalty, suggested_days};
pub use self::wording::{describe_arrival, describe_penalty};
