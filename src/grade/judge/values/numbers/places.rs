//! Finds the place at which a program shows each of the solution's quantities.
//!
//! A place counts when it agrees with the solution in every case that it appears in. Where none does, the place that
//! comes closest tells which cases are right.

use std::collections::BTreeSet;

use super::digits::Agreement;
use super::quantity::{Need, Quantity};
use super::table::{Content, Table};
use crate::grade::judge::values::label::Closer;

/// A column with no more numbers than this in each run may hold as many different values.
pub const MOST_MEMBERS: usize = 8;

/// How a place is made from a program's columns, the plainest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Column,
    /// One of the several numbers of a column.
    Member,
    /// A list whose items stand in different wording.
    Spread,
}

/// What a program's label says of a quantity, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    Named,
    /// It has no words, or fits another quantity as well.
    Open,
    /// It has words, and none of them is the solution's.
    Unknown,
    /// It is the label of the quantity with this number.
    Other(usize),
}

/// A place that could hold a quantity.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub shape: Shape,
    /// For a spread list, this is the column of its first item.
    pub column: usize,
    /// For each run, its cells.
    pub cells: Vec<Vec<usize>>,
    /// For each run, how they compare. That is `None` if the place or the quantity is not there.
    pub agreements: Vec<Option<Agreement>>,
    pub naming: Naming,
    /// Whether it has the very wording that the solution has around the quantity.
    pub has_solutions_slot: bool,
}

/// Where one quantity is in a program's runs.
#[derive(Clone, Debug, Default)]
pub struct Location {
    /// The places that agree whenever they appear, the best first.
    pub faithful: Vec<Candidate>,
    /// The place that most likely stands for the quantity though it disagrees in some case.
    pub closest: Option<Candidate>,
}

/// Where all the quantities are.
pub struct Places<'a> {
    pub table: &'a Table<'a>,
    pub quantities: &'a [Quantity],
    pub locations: Vec<Location>,
    /// For each run, the cells that hold some quantity.
    pub claimed: Vec<BTreeSet<usize>>,
}

impl Candidate {
    pub fn agrees_in(&self, run: usize) -> bool {
        self.agreements[run].is_some_and(|agreement| agreement != Agreement::Different)
    }

    pub fn agreeing_runs(&self) -> usize {
        (0..self.agreements.len()).filter(|&run| self.agrees_in(run)).count()
    }

    fn is_faithful(&self) -> bool {
        self.agreeing_runs() > 0 && !self.agreements.contains(&Some(Agreement::Different))
    }

    /// Whether its wording alone shows that it is meant for the quantity.
    pub fn is_labelled(&self) -> bool {
        self.naming == Naming::Named || self.has_solutions_slot
    }
}

impl Location {
    /// The place that shows the quantity in `run`, if one does.
    pub fn found_in(&self, run: usize) -> Option<&Candidate> {
        self.faithful.iter().chain(&self.closest).find(|candidate| candidate.agrees_in(run))
    }
}

impl<'a> Places<'a> {
    pub fn find(table: &'a Table<'a>, quantities: &'a [Quantity]) -> Self {
        let mut places = Self {
            table,
            quantities,
            locations: vec![Location::default(); quantities.len()],
            claimed: vec![BTreeSet::new(); table.rows.len()],
        };
        // Single numbers are placed first, since a spread list is made of what they leave.
        let mut order: Vec<usize> = (0..quantities.len()).filter(|&at| quantities[at].need != Need::Echo).collect();
        order.sort_by_key(|&at| (quantities[at].is_list, quantities[at].need != Need::Counter));
        let mut unfaithful = Vec::new();
        for &quantity in &order {
            let (faithful, others) = places.candidates(quantity).into_iter().partition(Candidate::is_faithful);
            places.locations[quantity].faithful = faithful;
            places.claim(quantity);
            unfaithful.push(others);
        }
        for (&quantity, candidates) in order.iter().zip(unfaithful) {
            places.locations[quantity].closest = places.closest_of(candidates);
            places.claim(quantity);
        }
        places
    }

    pub fn case_of(&self, run: usize) -> usize {
        self.table.pages[run].case
    }

    fn claim(&mut self, quantity: usize) {
        for run in 0..self.table.rows.len() {
            if let Some(found) = self.locations[quantity].found_in(run) {
                self.claimed[run].extend(&found.cells[run]);
            }
        }
    }

    /// What the label of a `cell` in `run` says of `quantity`.
    pub fn naming(&self, quantity: usize, run: usize, cell: usize) -> Naming {
        let case = self.case_of(run);
        let label = self.table.label(run, cell);
        let wanted = &self.quantities[quantity].by_case[case].label;
        let mut naming = match wanted.shared_with(label) {
            1.. => Naming::Named,
            0 if label.is_empty() => Naming::Open,
            0 => Naming::Unknown,
        };
        for (number, other) in self.quantities.iter().enumerate() {
            if number == quantity || !other.earns_points() && other.need != Need::Ignored {
                continue;
            }
            let in_any_case = other.by_case.iter().find(|occurrence| !occurrence.numbers.is_empty());
            let Some(occurrence) = (if other.is_in(case) { Some(&other.by_case[case]) } else { in_any_case }) else {
                continue;
            };
            match label.closer_of(wanted, &occurrence.label) {
                Closer::Second => return Naming::Other(number),
                Closer::Neither if naming == Naming::Named && other.is_in(case) => naming = Naming::Open,
                _ => {}
            }
        }
        naming
    }

    fn candidate(&self, quantity: usize, shape: Shape, cells: Vec<Vec<usize>>) -> Option<Candidate> {
        let wanted = &self.quantities[quantity];
        let mut agreements = vec![None; cells.len()];
        for (run, cells) in cells.iter().enumerate() {
            let numbers = &wanted.by_case[self.case_of(run)].numbers;
            if !cells.is_empty() && !numbers.is_empty() {
                agreements[run] = Some(wanted.precision.compare_all(numbers, &self.table.numbers(run, cells)));
            }
        }
        let first_run = agreements.iter().position(Option::is_some)?;
        let first_cell = cells[first_run][0];
        let column = self.table.rows[first_run][first_cell].column;
        let has_solutions_slot =
            shape == Shape::Column && self.table.columns[column].slots.iter().any(|slot| wanted.slots.contains(slot));
        let naming = self.naming(quantity, first_run, first_cell);
        Some(Candidate { shape, column, cells, agreements, naming, has_solutions_slot })
    }

    /// Every place that could hold `quantity`, the likeliest first.
    fn candidates(&self, quantity: usize) -> Vec<Candidate> {
        let is_list = self.quantities[quantity].is_list;
        let mut candidates = Vec::new();
        for column in &self.table.columns {
            candidates.extend(self.candidate(quantity, Shape::Column, column.cells.clone()));
            if !is_list {
                let members = members_of(&column.cells).into_iter();
                candidates.extend(members.filter_map(|cells| self.candidate(quantity, Shape::Member, cells)));
            }
        }
        if is_list {
            let kinds: [&[Content]; 4] = [
                &[Content::Computed, Content::Unchanging],
                &[Content::Computed, Content::Unchanging, Content::Echo],
                &[Content::Computed, Content::Unchanging, Content::Wording, Content::Counter],
                &[Content::Computed, Content::Unchanging, Content::Wording, Content::Counter, Content::Echo],
            ];
            for contents in kinds {
                let cells = (0..self.table.rows.len()).map(|run| self.unclaimed(run, contents)).collect();
                candidates.extend(self.candidate(quantity, Shape::Spread, cells));
            }
        }
        candidates.sort_by_cached_key(|candidate| {
            let is_echo = self.table.columns[candidate.column].content == Content::Echo;
            let worst = candidate.agreements.iter().max().copied();
            let rank = match candidate.naming {
                Naming::Named => 0,
                Naming::Open | Naming::Unknown => 1,
                Naming::Other(_) => 2,
            };
            let agreeing = std::cmp::Reverse(candidate.agreeing_runs());
            (
                candidate.shape == Shape::Spread,
                rank,
                self.is_taken(candidate),
                is_echo,
                agreeing,
                candidate.shape,
                worst,
            )
        });
        candidates
    }

    /// Whether another quantity has been found at this place in most of its runs.
    fn is_taken(&self, candidate: &Candidate) -> bool {
        let present = candidate.cells.iter().enumerate().filter(|(_, cells)| !cells.is_empty());
        let taken = present.clone().filter(|(run, cells)| self.claimed[*run].contains(&cells[0])).count();
        2 * taken > present.count()
    }

    /// The cells of `run` outside its prompts that hold no quantity, and whose columns have one of these `contents`.
    pub fn unclaimed(&self, run: usize, contents: &[Content]) -> Vec<usize> {
        let row = &self.table.rows[run];
        (0..row.len())
            .filter(|at| !self.claimed[run].contains(at) && contents.contains(&self.table.content(&row[*at])))
            .filter(|&at| !self.table.line(run, at).is_prompt)
            .collect()
    }

    /// An echo or a constant may agree in some case by chance, so it counts only if its wording points to the quantity.
    fn closest_of(&self, mut candidates: Vec<Candidate>) -> Option<Candidate> {
        candidates.retain(|candidate| {
            let agrees_somewhere = candidate.agreeing_runs() > 0;
            match self.table.columns[candidate.column].content {
                _ if matches!(candidate.naming, Naming::Other(_)) => false,
                _ if candidate.shape == Shape::Spread => agrees_somewhere,
                Content::Echo | Content::Wording if self.is_beside_a_computed_number(candidate) => false,
                Content::Echo | Content::Wording => candidate.is_labelled(),
                _ => candidate.is_labelled() || agrees_somewhere && !self.is_taken(candidate),
            }
        });
        // Among equals the first stands, and they are in order of likelihood.
        candidates.into_iter().min_by_key(|candidate| {
            let is_computed = self.table.columns[candidate.column].content == Content::Computed;
            let agreeing = std::cmp::Reverse(candidate.agreeing_runs());
            let mut runs = candidate.cells.iter().enumerate();
            let is_in_brackets =
                runs.any(|(run, cells)| cells.first().is_some_and(|&cell| self.table.is_in_brackets(run, cell)));
            (!candidate.is_labelled(), agreeing, !is_computed, !candidate.has_solutions_slot, is_in_brackets)
        })
    }

    fn is_beside_a_computed_number(&self, candidate: &Candidate) -> bool {
        candidate.cells.iter().zip(&self.table.rows).any(|(cells, row)| {
            cells.first().is_some_and(|&first| {
                row.iter().any(|cell| cell.line == row[first].line && self.table.content(cell) == Content::Computed)
            })
        })
    }
}

/// The ways to pick one of a column's numbers in each run: by position if it always has as many, or else the last.
fn members_of(cells: &[Vec<usize>]) -> Vec<Vec<Vec<usize>>> {
    let most = cells.iter().map(Vec::len).max().unwrap_or(0);
    if most < 2 {
        return Vec::new();
    }
    if most <= MOST_MEMBERS && cells.iter().all(|run| run.is_empty() || run.len() == most) {
        let at_position =
            |position: usize| cells.iter().map(|run| run.get(position).copied().into_iter().collect()).collect();
        return (0..most).map(at_position).collect();
    }
    vec![cells.iter().map(|run| run.last().copied().into_iter().collect()).collect()]
}
