//! The `--out` folder. Every file is replaced whole or not at all, so a run can be stopped at any moment.
//!
//! [`Store`] holds the folder's lock, and each file here adds the methods for one thing that the folder keeps.

mod decisions;
mod folder;
mod hints;
mod input_paths;
mod resubmissions;
mod result_cache;
mod results;
mod runs;
mod solution_runs;
mod source_export;
mod sources;
mod written_reports;

pub use self::folder::Store;
pub use self::hints::KnownHints;
pub use self::input_paths::InputPaths;
pub use self::result_cache::CacheSlot;
pub use self::runs::KeptRuns;
pub use self::sources::stored_submission;
pub use self::written_reports::WrittenReports;
