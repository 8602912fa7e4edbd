//! Follows the ant from frame to frame.

use crate::grade::games::cell_text::{commonest_text as commonest, describe_cell as shown};
use crate::grade::judge::fairness::UNTESTED;
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::{Draw, Observations};
use crate::grade::reading::{Cell, Frame};
use crate::puzzle::ant::DIRECTIONS;

pub type Square = (usize, usize);

/// The direction that leads from one square to the next, if they touch.
pub fn direction(from: Square, to: (isize, isize)) -> Option<usize> {
    DIRECTIONS.iter().position(|&(_, step)| step == (to.0 - from.0 as isize, to.1 - from.1 as isize))
}

pub fn name((row, col): Square) -> String {
    format!("row {}, column {}", row + 1, col + 1)
}

/// One frame's numbers.
struct Counts {
    /// `None` where a symbol for the ant hides the count.
    visits: Vec<Vec<Option<u32>>>,
    ant: Option<Square>,
}

impl Counts {
    fn read(frame: &Frame, zero: &str) -> Result<Self, Question> {
        let is_ant = |cell: &Cell| cell.number().is_none() && cell.text != zero;
        let ants: Vec<Square> = frame.cells().filter(|(_, cell)| is_ant(cell)).map(|(at, _)| at).collect();
        let count = |cell: &Cell| match cell.number() {
            None if is_ant(cell) => cell.text.replace(|c: char| !c.is_ascii_digit(), "").parse().ok(),
            number => Some(number.unwrap_or(0)),
        };
        if ants.len() > 1 {
            return ask_teacher("the grid shows symbols where visits were expected");
        }
        Ok(Self {
            visits: frame.rows.iter().map(|row| row.iter().map(count).collect()).collect(),
            ant: ants.first().copied(),
        })
    }

    fn squares(&self) -> impl Iterator<Item = (Square, u32)> {
        let rows = self.visits.iter().enumerate();
        rows.flat_map(|(row, counts)| {
            counts.iter().enumerate().filter_map(move |(col, count)| Some(((row, col), (*count)?)))
        })
    }

    /// The visits shown, leaving out the ant's own square.
    fn sum(&self) -> u32 {
        self.squares().filter(|(at, _)| Some(*at) != self.ant).map(|(_, count)| count).fold(0, u32::saturating_add)
    }
}

/// What the frames show of the walk.
pub struct Trail {
    /// The squares stood on, in order; empty if the steps could not be followed.
    pub path: Vec<Square>,
    /// How many squares were stood on, counting repeats.
    pub length: usize,
    /// Where the last frame shows a symbol inside the grid.
    pub last_mark: Option<Square>,
}

/// A grid of even size has four squares in its centre.
fn is_centre((row, col): Square, size: usize) -> bool {
    [row, col].iter().all(|at| ((size - 1) / 2..=size / 2).contains(at))
}

/// Checks the start and the steps of a walk that only marks its squares, and gives what it drew.
pub fn follow_footprints(frames: &[Frame], has_walls: bool, finding: &mut Observations) -> Vec<Draw> {
    let mut draws = Vec::new();
    let (size, bare) = (frames[0].rows.len(), commonest(frames[0].cells().map(|(_, cell)| cell)));
    let touch = |from: Square, to: Square| direction(from, (to.0 as isize, to.1 as isize)).is_some();
    // The marks do not tell on which of them the ant stands, so every square that it could be on is followed.
    let (mut marked, mut could_be) = (Vec::<Square>::new(), Vec::<Square>::new());
    for (number, frame) in (1..).zip(frames) {
        let now: Vec<Square> =
            frame.cells().filter(|(_, cell)| Some(cell.text.as_str()) != bare).map(|(at, _)| at).collect();
        let new: Vec<Square> = now.iter().copied().filter(|square| !marked.contains(square)).collect();
        let is_at_wall = |&(row, col): &Square| has_walls && (row.min(col) == 0 || row.max(col) + 1 == size);
        let is_reached = |to: &Square| {
            could_be.iter().any(|from| touch(*from, *to) || from == to && (is_at_wall(from) || number == frames.len()))
        };
        let before = could_be.clone();
        could_be = match new[..] {
            _ if marked.is_empty() => {
                if !new.is_empty() && !new.iter().any(|&square| is_centre(square, size)) {
                    finding.fail(
                        "start",
                        format!("frame {number}: the ant starts in {}, not in the centre", name(new[0])),
                    );
                }
                new.clone()
            }
            [] => now.iter().copied().filter(is_reached).collect(),
            [only] if is_reached(&only) => vec![only],
            _ => Vec::new(),
        };
        // A step can be told if at most one neighbour was marked. That is known before it is drawn, so it bends no count.
        if let (&[from], &[to]) = (&before[..], &could_be[..])
            && number < frames.len()
            && from.0.min(from.1) > 0
            && from.0.max(from.1) + 1 < size
            && marked.iter().filter(|&&other| touch(from, other)).count() <= 1
        {
            draws.extend(direction(from, (to.0 as isize, to.1 as isize)).map(|way| (0, way)));
        }
        draws.extend(new.iter().map(|(row, col)| (UNTESTED, row * size + col)));
        marked.extend(new);
        if could_be.is_empty() && !marked.is_empty() {
            finding.fail("steps", format!("frame {number} is not one step on from the frame before"));
            break;
        }
    }
    draws
}

/// Checks the start, the steps and the visits.
pub fn follow(frames: &[Frame], has_walls: bool, finding: &mut Observations) -> Result<Trail, Question> {
    let mut other = finding.clone();
    let trail = follow_from(frames, has_walls, false, finding)?;
    // The first frame may show two of the four central squares, and either could be the start.
    if !finding.breaches.is_empty() && frames[0].rows.len().is_multiple_of(2) {
        let trail = follow_from(frames, has_walls, true, &mut other)?;
        if other.breaches.is_empty() {
            *finding = other;
            return Ok(trail);
        }
    }
    Ok(trail)
}

fn follow_from(
    frames: &[Frame],
    has_walls: bool,
    takes_last: bool,
    finding: &mut Observations,
) -> Result<Trail, Question> {
    let size = frames[0].rows.len();
    let unvisited = commonest(frames[0].cells().map(|(_, cell)| cell)).unwrap_or_default();
    let counts_of = |frame: &Frame| {
        // The last frame may be drawn another way than the rest.
        let own = commonest(frame.cells().map(|(_, cell)| cell).filter(|cell| cell.number().is_none()))
            .filter(|text| frame.cells().filter(|(_, cell)| cell.text == *text).count() > 2);
        Counts::read(frame, own.unwrap_or(unvisited))
    };
    let all: Vec<Counts> = frames.iter().map(counts_of).collect::<Result<_, _>>()?;
    let last = &all[all.len() - 1];
    let lost =
        Trail { path: Vec::new(), length: last.sum() as usize + usize::from(last.ant.is_some()), last_mark: last.ant };
    let first = usize::from(all.len() > 1 && all[0].ant.is_none() && all[0].sum() == 0);
    if all[first].sum() > 2 {
        finding.unseen.extend(["start", "visits"]);
        finding.fail(
            "steps",
            format!("frame {} shows {} visits already; show the grid after every move", first + 1, all[first].sum()),
        );
        return Ok(lost);
    }
    let visited: Vec<Square> =
        all[first].squares().filter(|(_, count)| *count > 0).map(|(at, _)| at).chain(all[first].ant).collect();
    let mut central = visited.iter().copied().filter(|&square| is_centre(square, size));
    let centre = if takes_last { central.next_back() } else { central.next() }.unwrap_or((size / 2, size / 2));
    let is_at_wall = |(row, col): Square| has_walls && (row.min(col) == 0 || row.max(col) + 1 == size);
    let near_centre = |&(row, col): &Square| direction(centre, (row as isize, col as isize)).is_some();
    // A lone visit beside the centre is the first move if an empty grid came before it, or the ant is drawn.
    let is_first_move = visited.iter().all(near_centre) && (first == 1 || all[first].ant.is_some());
    let start = visited.first().copied().filter(|_| !visited.contains(&centre) && !is_first_move).unwrap_or(centre);
    if start != centre {
        finding
            .fail("start", format!("frame {}: the ant starts in {}, not in the centre", first + 1, name(start)))
            .place = Some(frames[first].rows[start.0][start.1].place);
    }
    let (mut visits, mut path, mut rested) = (vec![vec![0; size]; size], vec![start], None);
    visits[start.0][start.1] = 1;
    for (index, counts) in all.iter().enumerate().skip(first) {
        let (number, at) = (index + 1, path[path.len() - 1]);
        let place = |(row, col): Square| Some(frames[index].rows[row][col].place);
        let grown: Vec<Square> = counts
            .squares()
            .filter(|&((row, col), count)| count > visits[row][col])
            .map(|(square, _)| square)
            .collect();
        let beside = grown.iter().copied().find(|&(row, col)| direction(at, (row as isize, col as isize)).is_some());
        match counts.ant.or(beside).or(grown.first().copied()).filter(|&to| to != at || grown.contains(&at)) {
            None => rested = rested.or((index > first && !is_at_wall(at)).then_some(number)),
            Some(to) => {
                if let Some(number) = rested {
                    finding.fail("steps", format!("frame {number}: the ant has not moved"));
                }
                if direction(at, (to.0 as isize, to.1 as isize)).is_none() && !(to == at && is_at_wall(at)) {
                    finding.distance += 1;
                    finding
                        .fail(
                            "steps",
                            format!(
                                "frame {number}: the ant goes from {} to {}, which is not one step",
                                name(at),
                                name(to)
                            ),
                        )
                        .place = place(to);
                }
                visits[to.0][to.1] += 1;
                path.push(to);
            }
        }
        // A frame may show the ant alone, so long as the last one shows the visits.
        if counts.ant.is_some() && counts.sum() == 0 && (number < all.len() || path.len() == 1) {
            continue;
        }
        for (square @ (row, col), count) in counts.squares() {
            let wanted = visits[row][col];
            if count != wanted && !(counts.ant == Some(square) && count + 1 == wanted) {
                let is_start = square == start && count + 1 == wanted && path.len() <= 3 && finding.holds("visits");
                let message = format!(
                    "frame {number}, {}: expected {}, got {}",
                    name(square),
                    crate::text::plural(wanted, "visit"),
                    shown(&frames[index].rows[row][col])
                );
                let broken = finding.fail("visits", message).blame(is_start, "start-not-counted");
                broken.place = broken.place.or(place(square));
                (visits[row][col], finding.distance) = (count.min(1 << 20), finding.distance + 1);
            }
        }
    }
    Ok(Trail { length: path.len(), path, ..lost })
}
