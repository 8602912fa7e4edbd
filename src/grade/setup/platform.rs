//! The course platforms, and the files with which each one starts the kit.

/// Where a course runs its grading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Platform {
    /// A workflow with a job summary, for the repository at PATH
    Github,
    /// A job with a JUnit report, for the repository at PATH
    Gitlab,
    /// An autograder zip
    Gradescope,
    /// An autograder folder
    Classroom50,
}

/// A file that a platform looks for.
pub struct EntryFile {
    /// Its usual place, from the root of the repository or the zip.
    pub path: &'static str,
    pub text: &'static str,
}

/// How a platform takes its files.
pub enum Delivery {
    /// They are committed to a repository that students can read, and this file starts the job.
    Repository(EntryFile),
    /// They are uploaded as a zip that students never see, with these files at its root.
    Zip([EntryFile; 2]),
}

impl Platform {
    /// The name of the folder that holds the kit.
    pub(super) fn kit_folder(self) -> &'static str {
        match self {
            Self::Github | Self::Gitlab => ".answerkey",
            Self::Gradescope | Self::Classroom50 => "answerkey",
        }
    }

    pub(super) fn delivery(self) -> Delivery {
        match self {
            Self::Github => Delivery::Repository(EntryFile {
                path: ".github/workflows/grade.yml",
                text: include_str!("github.yml"),
            }),
            Self::Gitlab => {
                Delivery::Repository(EntryFile { path: ".gitlab-ci.yml", text: include_str!("gitlab.yml") })
            }
            Self::Gradescope => Delivery::Zip([
                EntryFile { path: "setup.sh", text: include_str!("gradescope/setup.sh") },
                EntryFile { path: "run_autograder", text: include_str!("gradescope/run_autograder") },
            ]),
            Self::Classroom50 => {
                Delivery::Repository(EntryFile { path: "autograder.py", text: include_str!("autograder.py") })
            }
        }
    }

    pub(super) fn students_can_read_the_kit(self) -> bool {
        matches!(self.delivery(), Delivery::Repository(_))
    }
}
