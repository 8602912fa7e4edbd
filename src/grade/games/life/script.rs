//! What is typed to a program of Life.

use super::given_starts;
use super::settings::{CELLS, GENERATIONS, LARGEST_SIDE, Life, SMALLEST_SIDE, Start};
use crate::board::Board;
use crate::grade::dialogue::{DialogueSpec, Fixed, Moves, Value};
use crate::grade::games::asked_values::{Asked, COLS, DENSITY, ROWS, SIZE, asked_values};
use crate::grade::games::boards::ways_to_type;
use crate::grade::reading::transcript::{Transcript, row_count};
use crate::grade::reading::{Screen, drawn_boards, english};

const FILE_NAME: Asked = ("file", "file|path");
/// Where no end is set, this many frames are looked at after the start.
const FRAMES_IF_ENDLESS: usize = 12;
/// What is typed to a program that asks for a density where the settings have none.
const USUAL_DENSITY: f64 = 0.3;
/// What is typed to a program that asks for a size where the settings have none.
const USUAL_SHAPE: (usize, usize) = (20, 20);
/// The usual symbols for alive and dead.
const SYMBOLS: [(char, char); 5] = [('1', '0'), ('*', '.'), ('#', '.'), ('X', '.'), ('O', '.')];

/// How many generations a program is asked for, or watched for.
fn generations_to_see(game: &Life) -> usize {
    if game.generations == 0 { FRAMES_IF_ENDLESS * game.show_every } else { game.generations }
}

fn values(game: &Life, cells: usize) -> Vec<Value> {
    let (rows, cols) = if game.has_free_size() { USUAL_SHAPE } else { (game.rows, game.cols) };
    let mut known = vec![
        (ROWS, rows.to_string()),
        (COLS, cols.to_string()),
        (SIZE, rows.to_string()),
        (GENERATIONS, generations_to_see(game).to_string()),
        (CELLS, cells.to_string()),
        (DENSITY, game.density.unwrap_or(USUAL_DENSITY).to_string()),
    ];
    if let Some(file) = &game.file {
        known.push((FILE_NAME, file.name.clone()));
    }
    asked_values(&game.asks, known)
}

fn places(start: &Board, separator: &str) -> Vec<String> {
    start.full_squares().map(|(row, col)| format!("{row}{separator}{col}")).collect()
}

/// The lines that give a start: as a list of places, and as rows unless the settings ask for coordinates.
fn ways_to_type_start(game: &Life, start: &Board) -> Vec<Vec<String>> {
    let mut ways = Vec::new();
    for separator in ["\n", " ", ","] {
        ways.push(places(start, separator));
    }
    if game.kind_of_start() == Start::Typed {
        ways.extend(ways_to_type(start, &SYMBOLS));
        return ways;
    }
    ways.push(places(start, ", "));
    ways.push(places(start, ",").iter().map(|place| format!("({place})")).collect());
    for (within_a_place, between_places) in [(",", " "), (" ", " "), (",", ";")] {
        ways.push(vec![places(start, within_a_place).join(between_places)]);
    }
    ways
}

/// Which of [`ways_to_type_start`] to try first. A prompt that names both parts of a place wants them on one line.
fn likeliest_form(prompt: &str) -> usize {
    let names_both = |first: &str, second: &str| english::mentions(prompt, first) && english::mentions(prompt, second);
    usize::from(names_both("row", "col") || names_both("x ", "y |y:"))
}

/// There is room for a ruled line between every two rows, and for a few frames too many. Where the end matters, there
/// is room too for rows that are wrapped, as Node wraps an array. The grid may be shown after each of `typed_cells`.
fn most_lines(game: &Life, typed_cells: usize) -> usize {
    let lines_a_row = if game.generations == 0 { 2 } else { 6 };
    let lines_a_frame = if game.has_free_size() { LARGEST_SIDE } else { game.rows * lines_a_row };
    (generations_to_see(game) + typed_cells + 4) * (lines_a_frame + 6) + 300
}

/// Whether every frame has been shown, either one after each reply or all at once.
fn has_shown_enough(game: &Life, transcript: &Transcript) -> bool {
    let generations = generations_to_see(game);
    let since_the_start: Vec<&str> = transcript.said_after_the_moves().collect();
    let row_counts: Vec<usize> = since_the_start.iter().copied().map(row_count).collect();
    if game.has_free_size() {
        let replies_with_a_frame = row_counts.iter().filter(|&&rows| rows >= SMALLEST_SIDE).count();
        let frames = drawn_boards(&Screen::new(since_the_start.join("\n").as_bytes())).len().max(replies_with_a_frame);
        return frames > generations / game.show_every;
    }
    let replies_with_a_frame = row_counts.iter().filter(|&&rows| rows >= game.rows).count();
    replies_with_a_frame > generations / game.show_every
        || row_counts.iter().any(|&rows| rows >= game.rows * generations.max(3))
}

pub fn script(game: &Life, run: usize) -> Fixed<'_> {
    let mut spec = DialogueSpec {
        values: values(game, game.cells),
        topic: "random",
        most_lines: most_lines(game, 0),
        squares_to_print: game.rows * game.cols * (generations_to_see(game) / game.show_every + 1),
        may_be_endless: true,
        ..DialogueSpec::default()
    };
    if let Some(file) = &game.file {
        let contents = file.contents(&given_starts::for_a_file(game, run), generations_to_see(game));
        spec.files.insert(file.name.clone(), contents.into_bytes());
    }
    let mut moves = Vec::new();
    if game.has_typed_start() {
        let start = given_starts::to_type(game, run);
        spec.values = values(game, start.count());
        spec.most_lines = most_lines(game, start.count());
        spec.move_words = "coordinate|position|cell |cell?|row |x |y |location";
        spec.moves = Moves::List(None);
        spec.has_open_form = true;
        spec.topic = "enter|manual|custom|own";
        moves = ways_to_type_start(game, &start);
    }
    Fixed { spec, moves, likeliest_form, is_enough: Box::new(|transcript| has_shown_enough(game, transcript)) }
}
