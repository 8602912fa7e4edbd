//! Where on a course site an attempt came from.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CourseSite {
    Canvas,
    Moodle,
    Blackboard,
    D2l,
    Teams,
}

/// One attempt, as its site's download names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upload {
    pub site: CourseSite,
    /// The name that the site gave to the attempt's folder or to one of its files. A folder's name ends with `/`.
    pub name: String,
    /// When it was handed in by the course's clocks, in [`Self::TIME_FORMAT`], if the site says so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
}

impl Upload {
    /// Times in this form sort as text does.
    pub const TIME_FORMAT: &str = "%Y-%m-%d %H:%M:%S";

    pub fn untimed(site: CourseSite, name: impl Into<String>) -> Self {
        Self { site, name: name.into(), time: None }
    }
}

impl CourseSite {
    /// Whether its download holds every attempt, each under a name of its own.
    pub fn keeps_attempts(self) -> bool {
        matches!(self, Self::Blackboard | Self::D2l | Self::Teams)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
            Self::Blackboard => "Blackboard",
            Self::D2l => "D2L Brightspace",
            Self::Teams => "Microsoft Teams",
        }
    }
}
