//! Tells when a mark for handing in nothing is that of someone who has handed in. A site's downloads spell a name
//! otherwise than its gradebook does.

use super::student_names::name_without_id;
use crate::grade::model::name_forms::{could_name, has_same_words, key};
use crate::grade::model::results::{Choice, Decision, Graded};

/// What is known of a student who is said to have handed in nothing.
pub struct Absentee<'a> {
    name: &'a str,
    id: Option<&'a str>,
    also_called: &'a [String],
}

impl<'a> Absentee<'a> {
    /// The student called `name`, if `choice` records an absence.
    pub fn of(name: &'a str, choice: &'a Choice) -> Option<Self> {
        let Choice::Absent { id, also_called } = choice else { return None };
        Some(Self { name: name_without_id(name, id.as_deref()), id: id.as_deref(), also_called })
    }

    /// Whether `graded` is this student's work. Ids are compared if both sides have one, and else names.
    pub fn has_handed_in(&self, graded: &Graded) -> bool {
        let name = name_without_id(&graded.name, graded.about.id.as_deref());
        match (self.id, graded.about.id.as_deref()) {
            _ if graded.is_absent() => false,
            (Some(id), Some(other)) => id == other,
            _ => has_same_words(self.name, name) || self.also_called.contains(&key(name)) || self.id == Some(name),
        }
    }

    /// Whether `graded` may be the work of a student who is known only by a name that the teacher typed.
    pub fn may_have_handed_in(&self, graded: &Graded) -> bool {
        let name = name_without_id(&graded.name, graded.about.id.as_deref());
        let is_only_a_name = self.id.is_none() && self.also_called.is_empty();
        is_only_a_name && !graded.is_absent() && (could_name(name, self.name) || could_name(self.name, name))
    }
}

/// Whether `graded` is work that came after `decisions` had recorded an absence.
pub fn came_after_absence(graded: &Graded, decisions: &[Decision]) -> bool {
    let is_absence = |decision: &Decision| matches!(decision.choice, Choice::Absent { .. });
    !graded.is_absent() && !graded.about.hash.is_empty() && decisions.iter().any(is_absence)
}

/// Whether `decision` gives points, and was made when there was no work to give them for.
pub fn is_for_no_work(decision: &Decision) -> bool {
    decision.hash.is_empty() && matches!(decision.choice, Choice::Total { .. } | Choice::Rubric { .. })
}
