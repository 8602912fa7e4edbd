//! Follows the ant from frame to frame by the counts of its visits.

use super::grid::{Grid, are_adjacent};
use crate::grade::games::boards::{Square, square_name};
use crate::grade::games::cell_text::{commonest_text, describe_cell};
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::Observations;
use crate::grade::reading::Frame;
use crate::text::plural;

/// A wrong count is believed only up to this, so that adding to it cannot overflow.
const LARGEST_COUNT: u32 = 1 << 20;
/// The first frame may come after the first move, and so show the start and one more visit.
const MOST_FIRST_VISITS: u32 = 2;

/// What the frames show of the walk.
pub struct Trail {
    /// The squares stood on, in order; empty if the steps could not be followed.
    pub path: Vec<Square>,
    /// How many squares were stood on, counting repeats.
    pub length: usize,
    /// Where the last frame shows a symbol inside the grid.
    pub last_mark: Option<Square>,
}

/// The numbers of one frame.
struct CountedFrame<'f> {
    frame: &'f Frame,
    /// Each square's visits, but for a square whose count is hidden by a symbol for the ant.
    counts: Vec<(Square, u32)>,
    ant: Option<Square>,
}

/// The symbol that `frame` has for no visits, if it plainly has one.
fn zero_symbol(frame: &Frame) -> Option<&str> {
    let symbol = commonest_text(frame.cells().map(|(_, cell)| cell).filter(|cell| cell.number().is_none()))?;
    let times = frame.cells().filter(|(_, cell)| cell.text == symbol).count();
    if times > 2 { Some(symbol) } else { None }
}

impl<'f> CountedFrame<'f> {
    fn read(frame: &'f Frame, usual_zero: &str) -> Result<Self, Question> {
        // The last frame may be drawn another way than the rest.
        let zero = zero_symbol(frame).unwrap_or(usual_zero);
        let mut counts = Vec::new();
        let mut ant = None;
        for (square, cell) in frame.cells() {
            if cell.number().is_some() || cell.text == zero {
                counts.push((square, cell.number().unwrap_or(0)));
                continue;
            }
            if ant.replace(square).is_some() {
                return ask_teacher("the grid shows symbols where visits were expected");
            }
            // The symbol for the ant may stand beside the count.
            if let Ok(count) = cell.text.replace(|c: char| !c.is_ascii_digit(), "").parse() {
                counts.push((square, count));
            }
        }
        Ok(Self { frame, counts, ant })
    }

    /// The visits shown, leaving out the square that the ant is drawn on.
    fn total(&self) -> u32 {
        let others = self.counts.iter().filter(|(square, _)| Some(*square) != self.ant);
        others.map(|(_, count)| *count).fold(0, u32::saturating_add)
    }

    fn visited_squares(&self) -> Vec<Square> {
        self.counts.iter().filter(|(_, count)| *count > 0).map(|(square, _)| *square).chain(self.ant).collect()
    }
}

/// The walk as far as it has been followed.
struct Follower {
    grid: Grid,
    visits: Vec<Vec<u32>>,
    path: Vec<Square>,
    /// The number of the first frame that showed no move. It is a fault only if the walk goes on after it.
    first_still_frame: Option<usize>,
}

impl Follower {
    fn new(grid: Grid, (row, col): Square) -> Self {
        let mut visits = vec![vec![0; grid.size]; grid.size];
        visits[row][col] = 1;
        Self { grid, visits, path: vec![(row, col)], first_still_frame: None }
    }

    fn position(&self) -> Square {
        self.path[self.path.len() - 1]
    }

    /// The square to which `counted` shows a move, if it shows one.
    fn destination(&self, counted: &CountedFrame<'_>) -> Option<Square> {
        let from = self.position();
        let mut grown = Vec::new();
        for &((row, col), count) in &counted.counts {
            if count > self.visits[row][col] {
                grown.push((row, col));
            }
        }
        let grown_neighbour = grown.iter().copied().find(|&square| are_adjacent(from, square));
        let to = counted.ant.or(grown_neighbour).or(grown.first().copied())?;
        if to != from || grown.contains(&from) { Some(to) } else { None }
    }

    fn step(&mut self, to: Square, frame: &Frame, number: usize, observed: &mut Observations) {
        if let Some(still_frame) = self.first_still_frame {
            observed.fail("steps", format!("frame {still_frame}: the ant has not moved"));
        }
        let from = self.position();
        let is_stopped_by_a_wall = to == from && self.grid.is_at_wall(from);
        if !are_adjacent(from, to) && !is_stopped_by_a_wall {
            let message = format!(
                "frame {number}: the ant goes from {} to {}, which is not one step",
                square_name(from),
                square_name(to)
            );
            observed.distance += 1;
            observed.fail("steps", message).place = Some(frame.rows[to.0][to.1].place);
        }
        self.visits[to.0][to.1] += 1;
        self.path.push(to);
    }

    fn check_visits(&mut self, counted: &CountedFrame<'_>, number: usize, observed: &mut Observations) {
        for &(square, count) in &counted.counts {
            let (row, col) = square;
            let expected = self.visits[row][col];
            let is_one_short = expected.checked_sub(1) == Some(count);
            // The visit that the ant is making may be counted only once it leaves.
            if count == expected || is_one_short && counted.ant == Some(square) {
                continue;
            }
            let misses_the_start =
                is_one_short && square == self.path[0] && self.path.len() <= 3 && observed.holds("visits");
            let cell = &counted.frame.rows[row][col];
            let message = format!(
                "frame {number}, {}: expected {}, got {}",
                square_name(square),
                plural(expected, "visit"),
                describe_cell(cell)
            );
            observed
                .fail("visits", message)
                .blame(misses_the_start, "start-not-counted")
                .place
                .get_or_insert(cell.place);
            observed.distance += 1;
            // The walk goes on from the count that the program believes in.
            self.visits[row][col] = count.min(LARGEST_COUNT);
        }
    }
}

/// Which of the central squares that the first frame shows is taken for the start.
#[derive(Clone, Copy)]
enum CentreChoice {
    First,
    Last,
}

/// Checks where the walk starts, and gives that square. `first` is the index of the first frame that shows a visit.
fn check_start(
    frames: &[CountedFrame<'_>],
    first: usize,
    grid: Grid,
    choice: CentreChoice,
    observed: &mut Observations,
) -> Square {
    let visited = frames[first].visited_squares();
    let mut central = visited.iter().copied().filter(|&square| grid.is_centre(square));
    let shown_centre = match choice {
        CentreChoice::First => central.next(),
        CentreChoice::Last => central.next_back(),
    };
    if let Some(centre) = shown_centre {
        return centre;
    }
    let centre = (grid.size / 2, grid.size / 2);
    // A lone visit beside the centre is the first move if an empty grid came before it, or the ant is drawn.
    let is_first_move =
        visited.iter().all(|&square| are_adjacent(centre, square)) && (first == 1 || frames[first].ant.is_some());
    if visited.is_empty() || is_first_move {
        return centre;
    }
    let start = visited[0];
    let message = format!("frame {}: the ant starts in {}, not in the centre", first + 1, square_name(start));
    observed.fail("start", message).place = Some(frames[first].frame.rows[start.0][start.1].place);
    start
}

fn follow_from(frames: &[CountedFrame<'_>], grid: Grid, choice: CentreChoice) -> (Trail, Observations) {
    let mut observed = Observations::default();
    let last = &frames[frames.len() - 1];
    let starts_empty = frames.len() > 1 && frames[0].ant.is_none() && frames[0].total() == 0;
    let first = usize::from(starts_empty);
    let first_visits = frames[first].total();
    if first_visits > MOST_FIRST_VISITS {
        observed.unseen.extend(["start", "visits"]);
        let message =
            format!("frame {} shows {first_visits} visits already; show the grid after every move", first + 1);
        observed.fail("steps", message);
        let length = last.total() as usize + usize::from(last.ant.is_some());
        return (Trail { path: Vec::new(), length, last_mark: last.ant }, observed);
    }

    let mut follower = Follower::new(grid, check_start(frames, first, grid, choice, &mut observed));
    for (index, counted) in frames.iter().enumerate().skip(first) {
        let number = index + 1;
        if let Some(to) = follower.destination(counted) {
            follower.step(to, counted.frame, number, &mut observed);
        } else if index > first && !grid.is_at_wall(follower.position()) {
            follower.first_still_frame.get_or_insert(number);
        }
        // A frame may show the ant alone, so long as the last one shows the visits.
        let shows_ant_alone = counted.ant.is_some() && counted.total() == 0;
        let must_show_visits = number == frames.len() && follower.path.len() > 1;
        if !shows_ant_alone || must_show_visits {
            follower.check_visits(counted, number, &mut observed);
        }
    }
    (Trail { length: follower.path.len(), path: follower.path, last_mark: last.ant }, observed)
}

/// Checks the start, the steps and the visits.
pub fn follow(frames: &[Frame], grid: Grid) -> Result<(Trail, Observations), Question> {
    let usual_zero = commonest_text(frames[0].cells().map(|(_, cell)| cell)).unwrap_or_default();
    let mut counted = Vec::new();
    for frame in frames {
        counted.push(CountedFrame::read(frame, usual_zero)?);
    }
    let (trail, observed) = follow_from(&counted, grid, CentreChoice::First);
    // The first frame may show two of the four central squares, and either could be the start.
    if !observed.breaches.is_empty() && grid.size.is_multiple_of(2) {
        let (other_trail, other_observed) = follow_from(&counted, grid, CentreChoice::Last);
        if other_observed.breaches.is_empty() {
            return Ok((other_trail, other_observed));
        }
    }
    Ok((trail, observed))
}
