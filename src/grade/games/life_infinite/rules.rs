//! Life on the plane in any layout. A program may choose its own window, so shapes are compared, not places.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{Cells, LifeInfinite, Room, corner, history, read};
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::dialogue::{DialogueSpec, Fixed, Moves, Value};
use crate::grade::games::Game;
use crate::grade::games::{boards::ways_to_type, inputs::single_trials};
use crate::grade::judge::rules::{PlainReferee, Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, Rule, Ruling, Trial};
use crate::grade::reading::transcript::{Transcript, row_count};
use crate::grade::reading::{BLANK, Frame, Reading, Screen, Search};
use crate::grade::regex;

/// The distance of a reading that shows nothing to make it believable.
const UNBELIEVABLE: usize = usize::MAX;

/// The cells, moved to the top left.
fn shape(mut cells: Cells) -> Cells {
    cells.sort_unstable();
    let (top, left) = corner(&cells).unwrap_or_default();
    cells.into_iter().map(|(row, col)| (row - top, col - left)).collect()
}

fn shapes(history: Vec<Cells>) -> Vec<Cells> {
    history.into_iter().map(shape).collect()
}

/// The generations that `count` frames may stand for.
fn selections(last: usize) -> [Vec<usize>; 6] {
    let all = |first: usize| (first..=last).collect::<Vec<_>>();
    [all(0), all(1), vec![0, last], vec![last], [all(0), vec![last]].concat(), [vec![0], all(0)].concat()]
}

fn is_selection(shown: &[Cells], history: &[Cells]) -> bool {
    selections(history.len() - 1)
        .iter()
        .any(|numbers| numbers.iter().map(|&number| &history[number]).filter(|cells| !cells.is_empty()).eq(shown))
        && (!shown.is_empty() || history.last().is_some_and(Vec::is_empty))
}

/// Frames written as lists of rows and columns.
fn listed_cells(text: &str) -> Vec<Cells> {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"[(\[] *(-?[0-9]+)(?: *, *| \. | )(-?[0-9]+) *[)\]]|^ *(-?[0-9]+)(?: *, *| +)(-?[0-9]+) *$")
    });
    let (mut frames, mut is_open) = (Vec::<Cells>::new(), false);
    for line in text.lines() {
        let pair = |found: regex::Captures<'_>| {
            let mut numbers = found.iter().skip(1).flatten().filter_map(|number| number.as_str().parse::<i32>().ok());
            Some((numbers.next()? as isize, numbers.next()? as isize))
        };
        let cells: Cells = PAIR.captures_iter(line).filter_map(pair).collect();
        let is_alone = cells.len() == 1 && !line.contains(char::is_alphabetic);
        match frames.last_mut() {
            Some(open) if is_open && is_alone => open.extend(cells),
            _ if is_alone || cells.len() > 2 => frames.push(cells),
            _ => {}
        }
        is_open = is_alone;
    }
    frames
}

impl LifeInfinite {
    fn check_shapes(&self, shown: &[Cells], start: &Board, right: &[Cells]) -> Observations {
        let mut finding = Observations::default();
        if is_selection(shown, right) {
            return finding;
        }
        let last = right.len() - 1;
        let numbers = selections(last)
            .into_iter()
            .take(4)
            .find(|numbers| numbers.len() == shown.len())
            .unwrap_or_else(|| (0..=last).collect());
        let differing = |(cells, &number): (&Cells, &usize)| {
            let [own, wanted] = [cells, &right[number]].map(BTreeSet::from_iter);
            own.symmetric_difference(&wanted).count()
        };
        finding.distance =
            shown.iter().zip(&numbers).map(differing).sum::<usize>() + 10 * shown.len().abs_diff(numbers.len());
        let message = match shown.iter().zip(&numbers).position(|pair| differing(pair) > 0) {
            Some(at) => {
                let (own, wanted) = (&shown[at], &right[numbers[at]]);
                let (row, col) = own
                    .iter()
                    .chain(wanted)
                    .filter(|cell| own.contains(cell) != wanted.contains(cell))
                    .min()
                    .copied()
                    .unwrap_or_default();
                let state = if wanted.contains(&(row, col)) { "alive" } else { "dead" };
                format!(
                    "frame {}: in generation {}, row {}, column {} of the live cells' rectangle should be {state}",
                    at + 1,
                    numbers[at],
                    row + 1,
                    col + 1
                )
            }
            None => format!("it shows {}, not generations 0 to {last}", crate::text::plural(shown.len(), "frame")),
        };
        let broken = finding.fail("generations", message);
        for (id, stepper, room) in self.wrong_ways() {
            broken.blame(is_selection(shown, &shapes(history(start, stepper, room, last + 1))), id);
        }
        let is_one_out = |count: usize| {
            count > 0 && is_selection(shown, &shapes(history(start, self.stepper(), Room::Growing, count)))
        };
        broken.blame(is_one_out(last) || is_one_out(last + 2), "generation-off-by-one");
        finding
    }

    fn check_frames(&self, reading: &Reading, start: &Board, right: &[Cells]) -> Observations {
        let symbols: BTreeSet<&str> =
            reading.frames.iter().flat_map(Frame::symbols).filter(|symbol| ![BLANK, "."].contains(symbol)).collect();
        let with_alive = |alive: &str| {
            let drawn = reading.frames.iter().filter(|frame| frame.symbols().contains(alive));
            let cells = |frame: &Frame| {
                shape(
                    frame
                        .cells()
                        .filter(|(_, cell)| cell.text == alive)
                        .map(|((row, col), _)| (row as isize, col as isize))
                        .collect(),
                )
            };
            let shown: Vec<Cells> = drawn.clone().map(cells).collect();
            let finding = self.check_shapes(&shown, start, right);
            // A failure is believed if the input is among the frames, or if they are plainly boards.
            let is_plain =
                |frame: &Frame| frame.rows.len() > 1 && frame.symbols().len() == 2 && !frame.symbols().contains(BLANK);
            let is_believed = shown.first() == right.first()
                || drawn.clone().any(is_plain) && drawn.count() == reading.frames.len()
                || reading.frames.iter().all(|frame| frame.rows.len() > 2 && frame.symbols() == ["."].into());
            Observations {
                distance: if is_believed || finding.breaches.is_empty() { finding.distance } else { UNBELIEVABLE },
                ..finding
            }
        };
        let findings = symbols.into_iter().chain([""]).map(with_alive);
        findings.min_by_key(|finding| (finding.breaches.len(), finding.distance)).unwrap_or_default()
    }
}

/// Whether the headings give places in the handout's words that are not the handout's places.
fn has_other_places(text: &str, history: &[Cells]) -> bool {
    static HEADING: LazyLock<Regex> =
        LazyLock::new(|| regex(r"Generation ([0-9]+) \(row (-?[0-9]+), column (-?[0-9]+)\)"));
    HEADING.captures_iter(text).any(|found| {
        let wanted = found[1].parse::<usize>().ok().and_then(|number| corner(history.get(number)?));
        wanted != found[2].parse().ok().zip(found[3].parse().ok())
    })
}

fn script<'a>(_life: &'a LifeInfinite, trial: &Trial) -> Fixed<'a> {
    let (last, start) = read(&trial.input).unwrap_or_else(|_| (0, Board::new(1, 1)));
    let values = vec![
        Value::new(("generations", "generation|step|iteration|tick|turn"), last, true),
        Value::new(("rows", "number of rows|many rows|rows?|rows:|height"), start.rows(), false),
        Value::new(("cols", "col|width"), start.cols(), false),
    ];
    // A program may show each generation in a fixed window that is far larger than the pattern.
    let most_lines = (last + 4) * (250 + start.rows());
    let spec = DialogueSpec {
        values,
        move_words: "row |line|board|pattern|grid",
        moves: Moves::List(None),
        most_lines,
        ..DialogueSpec::default()
    };
    let is_enough = Box::new(move |seen: &Transcript| seen.said().filter(|said| row_count(said) > 1).count() > last);
    Fixed { moves: ways_to_type(&start, &[('*', '.')]), is_enough, spec }
}

impl Rules for LifeInfinite {
    fn rubric(&self) -> Vec<Rule> {
        vec![Rule::new("generations", 100, "Every generation that is shown is right, and the last is among them.")]
    }

    fn trials(&self, dice: &mut Dice, generated: usize) -> Vec<Trial> {
        // With a free layout, a lone row or an empty frame could be anything, and an echo must not pass.
        let is_telling = |input: &String| {
            let shapes = read(input)
                .map(|(last, start)| shapes(history(&start, self.stepper(), Room::Growing, last + 1)))
                .unwrap_or_default();
            shapes.first() != shapes.last()
                && shapes.iter().all(|cells| cells.iter().any(|cell| cell.0 > 0) && cells.iter().any(|cell| cell.1 > 1))
        };
        let named = self.named().into_iter().filter(|(name, input)| *name == "example" || is_telling(input)).collect();
        single_trials(
            named,
            (0..50 * generated).map(|_| self.generate(dice)).filter(is_telling).take(generated),
            &["generations"],
        )
    }

    fn check(&self, input: &str, screen: &Screen) -> Ruling {
        let Ok((last, start)) = read(input) else { return ask_teacher("the input is not generations and a board") };
        let places = history(&start, self.stepper(), Room::Growing, last + 1);
        let right = shapes(places.clone());
        let check = |reading: &Reading| Ok(self.check_frames(reading, &start, &right));
        let drawn = Search {
            shapes: &[],
            is_board: &|frame| frame.symbols().len() <= 5,
            check: &check,
            size_rule: "generations",
        }
        .run(screen);
        let lists = listed_cells(screen.as_printed());
        let listed = [false, true].into_iter().filter(|_| !lists.is_empty()).map(|turned| {
            let turn = |cells: &Cells| {
                shape(cells.iter().map(|&(row, col)| if turned { (col, row) } else { (row, col) }).collect())
            };
            self.check_shapes(&lists.iter().map(turn).collect::<Vec<_>>(), &start, &right)
        });
        let findings = drawn.into_iter().flatten().chain(listed).filter(|finding| finding.distance != UNBELIEVABLE);
        let is_unexplained = |finding: &Observations| finding.breaches.iter().any(|broken| broken.mistakes.is_empty());
        match findings.min_by_key(|finding| (finding.breaches.len(), is_unexplained(finding), finding.distance)) {
            Some(finding) if finding.breaches.is_empty() && has_other_places(screen.text(), &places) => {
                ask_teacher("the shapes are right, but the headings put them in other places")
            }
            Some(finding) => Ok(finding),
            None if places.iter().all(Vec::is_empty) && screen.text().contains("(empty)") => {
                Ok(Observations::default())
            }
            None => ask_teacher("no generations were found"),
        }
    }

    fn referee(&self, _samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(PlainReferee { rules: self, script })
    }

    fn validate(&self, input: &str) -> crate::text::Result<()> {
        read(input).map(drop)
    }
}
