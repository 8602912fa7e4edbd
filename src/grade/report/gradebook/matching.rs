//! Tells in whose rows a submission's mark belongs. Where there is any doubt, it goes in nobody's.

use std::collections::{BTreeSet, HashMap};

use super::number::without_text_guard;
use crate::grade::marks::student_names::name_without_id;
use crate::grade::model::name_forms::{could_name, is_same_title, key};
use crate::grade::model::results::Graded;

/// What a row of the gradebook says of whose it is.
#[derive(Default)]
pub struct Student {
    /// The name as the gradebook shows it.
    pub name: String,
    /// The number that the site's downloads carry.
    pub id: Option<String>,
    /// Whether that is a username, which no one else can have, whatever name goes with it.
    pub is_known_by_id_alone: bool,
    /// The team that hands in for the student. It is empty if there is none.
    pub team: String,
    /// What a download calls every student whose name is hidden, such as "Participant".
    pub anonymous_name: String,
    /// The key of each way in which a file might be named for the student.
    pub name_keys: Vec<String>,
}

/// Why a submission has no row.
pub enum Unmatched {
    NotInGradebook,
    SeveralRows,
    /// Its id is that of the student with this name.
    IdOfAnother(String),
}

impl std::fmt::Display for Unmatched {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NotInGradebook => write!(out, "is not in the gradebook"),
            Self::SeveralRows => write!(out, "fits more than one row"),
            Self::IdOfAnother(student) => write!(out, "has the id of {student}, who has another name"),
        }
    }
}

impl Student {
    /// The student called `name`, as `First Last` or `Last, First`, who is also known by `logins`.
    pub fn with_full_name(name: &str, logins: &[&str]) -> Self {
        let mut student = Self { name: name.to_owned(), ..Self::default() };
        student.also_called(name);
        if let Some((front, back)) = name.split_once(',').or(name.rsplit_once(' ')) {
            student.also_called(&format!("{back}{front}"));
        }
        for login in logins {
            let login = without_text_guard(login);
            student.also_called(login);
            if let Some((user, _domain)) = login.split_once('@') {
                student.also_called(user);
            }
        }
        student
    }

    /// The student whose name is in two cells.
    pub fn with_split_name(first: &str, last: &str, logins: &[&str]) -> Self {
        let mut student = Self::with_full_name(format!("{first} {last}").trim(), logins);
        student.also_called(&format!("{last}{first}"));
        student
    }

    pub fn also_called(&mut self, name: &str) {
        for name_key in [key(name), key(&deunicode::deunicode(name))] {
            if !name_key.is_empty() && !self.has_name_key(&name_key) {
                self.name_keys.push(name_key);
            }
        }
    }

    fn has_name_key(&self, name_key: &str) -> bool {
        self.name_keys.iter().any(|known| known == name_key)
    }

    fn has_name_key_or_id(&self, name_key: &str) -> bool {
        self.has_name_key(name_key) || self.id.as_deref() == Some(name_key)
    }

    /// Compares ids if both sides have one, and else names.
    fn matches(&self, id: Option<&str>, name_key: &str) -> bool {
        match (id, &self.id) {
            (Some(id), Some(students_id)) => id == students_id,
            _ => self.has_name_key_or_id(name_key),
        }
    }

    /// Whether a download that has this student's id could give it this `name`.
    fn could_be_called(&self, name: &str) -> bool {
        // Where teams hand in, a name that only resembles a student's could be a team's.
        let resembles = self.team.is_empty() && could_name(name, &self.name);
        self.is_known_by_id_alone
            || self.has_name_key_or_id(&key(name))
            || resembles
            || is_same_title(name, &self.anonymous_name)
    }
}

/// The students of a gradebook, with their positions under each thing that a submission can name them by.
pub struct Roster<'s> {
    students: Vec<&'s Student>,
    by_name_key_or_id: HashMap<&'s str, Vec<usize>>,
    by_team: HashMap<&'s str, Vec<usize>>,
    teams_by_key: HashMap<String, BTreeSet<&'s str>>,
}

impl<'s> Roster<'s> {
    pub fn new(students: Vec<&'s Student>) -> Self {
        let mut by_name_key_or_id = HashMap::<&str, Vec<usize>>::new();
        let mut by_team = HashMap::<&str, Vec<usize>>::new();
        let mut teams_by_key = HashMap::<String, BTreeSet<&str>>::new();
        for (position, &student) in students.iter().enumerate() {
            for text in student.name_keys.iter().chain(&student.id) {
                by_name_key_or_id.entry(text).or_default().push(position);
            }
            if !student.team.is_empty() {
                by_team.entry(&student.team).or_default().push(position);
                teams_by_key.entry(key(&student.team)).or_default().insert(&student.team);
            }
        }
        Self { students, by_name_key_or_id, by_team, teams_by_key }
    }

    /// The positions of those whose work `graded` is: a team's members, or one student.
    pub fn owners_of(&self, graded: &Graded) -> Result<Vec<usize>, Unmatched> {
        let students = &self.students;
        let id = graded.about.id.as_deref();
        let name = name_without_id(&graded.name, id);
        let name_key = key(name);
        let matching = self.matching(id, &name_key);

        // A team's folder holds the group's id, which has nothing to do with the ids of its members.
        let team = self.team_members(name)?;
        if !team.is_empty() {
            let is_also_another_student =
                matching.iter().any(|at| students[*at].has_name_key(&name_key) && !team.contains(at));
            return if is_also_another_student { Err(Unmatched::SeveralRows) } else { Ok(team) };
        }
        match matching[..] {
            [] => Err(Unmatched::NotInGradebook),
            [only] if students[only].could_be_called(name) => Ok(matching),
            [only] => Err(Unmatched::IdOfAnother(students[only].name.clone())),
            _ => Err(Unmatched::SeveralRows),
        }
    }

    fn matching(&self, id: Option<&str>, name_key: &str) -> Vec<usize> {
        let listed = id.into_iter().chain([name_key]).filter_map(|text| self.by_name_key_or_id.get(text)).flatten();
        let positions: BTreeSet<usize> =
            listed.copied().filter(|&at| self.students[at].matches(id, name_key)).collect();
        positions.into_iter().collect()
    }

    fn team_members(&self, team_name: &str) -> Result<Vec<usize>, Unmatched> {
        if let Some(members) = self.by_team.get(team_name) {
            return Ok(members.clone());
        }
        // Moodle takes characters such as `&` and `_` out of a folder's name.
        let with_same_key = self.teams_by_key.get(&key(team_name)).into_iter().flatten().copied();
        let alike: Vec<&str> = with_same_key.filter(|team| is_same_title(team, team_name)).collect();
        match alike[..] {
            [] => Ok(Vec::new()),
            [team] => Ok(self.by_team[team].clone()),
            _ => Err(Unmatched::SeveralRows),
        }
    }
}
