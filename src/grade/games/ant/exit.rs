//! Finds where the output says that the ant fell: its `X`, and the direction and the moves in words.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::games::cell_text::commonest_text as commonest;
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::reading::words::{self, LINK};
use crate::grade::reading::{Frame, Screen};
use crate::grade::regex;

/// A square just off the grid: its row or its column is -1 or the grid's size.
pub type Outside = (isize, isize);

/// Takes the ring off each frame, and gives the marks on it: each frame's number and squares.
pub fn without_rings(frames: &[Frame]) -> (Vec<Frame>, Vec<Vec<Outside>>) {
    let last = frames[0].rows.len() - 1;
    let is_ring = move |(row, col): (usize, usize)| row % last == 0 || col % last == 0;
    let usual = commonest(frames[0].cells().filter(|(at, _)| is_ring(*at)).map(|(_, cell)| cell));
    let marks = |frame: &Frame| {
        let is_mark = |(row, col): (usize, usize), text: &str| {
            let before = &frames[0].rows[row][col].text;
            text.eq_ignore_ascii_case("x") && usual != Some(text) || text != before && Some(text) != usual
        };
        frame
            .cells()
            .filter(|(at, cell)| is_ring(*at) && is_mark(*at, &cell.text))
            .map(|((row, col), _)| (row as isize - 1, col as isize - 1))
            .collect()
    };
    let inner = |frame: &Frame| Frame { rows: frame.rows[1..last].iter().map(|row| row[1..last].to_vec()).collect() };
    (frames.iter().map(inner).collect(), frames.iter().map(marks).collect())
}

/// The screen with its last `X` painted out, and where that was. An `X` in a drawn border, or with no border at
/// all, spoils the rows' shape, so it is found by its position instead.
pub fn without_last_x(screen: &Screen) -> Option<(Screen, (usize, usize))> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"\pL{2}"));
    let mut lines: Vec<Vec<char>> = screen.text().lines().map(|line| line.chars().collect()).collect();
    let is_marks = |line: &[char]| !WORD.is_match(&String::from_iter(line));
    let (row, col) =
        lines.iter().enumerate().rev().find_map(|(row, line)| {
            Some((row, line.iter().position(|c| "Xx".contains(*c)).filter(|_| is_marks(line))?))
        })?;
    let is_stroke = |c: &char| !c.is_alphanumeric() && !c.is_whitespace();
    // The border runs down the X's column if it stands beside a row, and else along its line.
    let border: Vec<char> = if lines[row].iter().any(char::is_ascii_digit) {
        lines
            .iter()
            .take(row + 5)
            .skip(row.saturating_sub(4))
            .filter(|line| is_marks(line))
            .filter_map(|line| line.get(col).copied())
            .collect()
    } else {
        lines[row].clone()
    };
    let stroke =
        border.iter().copied().filter(is_stroke).max_by_key(|stroke| border.iter().filter(|c| *c == stroke).count());
    // A line between frames may cross the column too, but a border is most of it.
    let stroke = stroke.filter(|stroke| {
        3 * border.iter().filter(|c| *c == stroke).count() > border.iter().filter(|c| **c == ' ').count()
    });
    lines[row][col] = stroke.unwrap_or(' ');
    Some((screen.edited(lines.into_iter().map(|line| String::from_iter(line) + "\n").collect()), (row + 1, col + 1)))
}

/// Which square beside `frame` lies at a line and column of the screen.
pub fn locate(frame: &Frame, (line, column): (usize, usize)) -> Option<Outside> {
    let size = frame.rows.len();
    let nearest =
        |row: usize| (0..size).min_by_key(|&col| frame.rows[row][col].place.1.abs_diff(column)).map(|col| col as isize);
    let (top, bottom) = (frame.rows[0][0].place.0, frame.rows[size - 1][0].place.0);
    match frame.rows.iter().position(|row| row[0].place.0 == line) {
        Some(row) if column < frame.rows[row][0].place.1 => Some((row as isize, -1)),
        Some(row) if column > frame.rows[row][size - 1].place.1 => Some((row as isize, size as isize)),
        None if line < top && line + 2 >= top => Some((-1, nearest(0)?)),
        None if line > bottom && line <= bottom + 2 => Some((size as isize, nearest(size - 1)?)),
        _ => None,
    }
}

/// The direction that `text` names.
pub fn named_direction(text: &str) -> Result<Option<usize>, Question> {
    static IDIOM: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i)\b(?:ant|it|has|had|and|he|she|finally) (left)\b|\b(left) (?:the|at|via|through|by)\b|(?:fell|falls|fallen|tumbled|went) (down) (?:off|from|the|on|at|to)|(?:ends?|ended|adds?|added|gave|time's) (up)|all (right)",
        )
    });
    static NAMES: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"(?i)\b(?:(north)|(south)|(west)|(east))(?:ern|wards?)?\b",
            r"(?i)\b(?:(up|top|upper|upwards?)|(down|bottom|lower|downwards?)|(left|leftwards?)|(right|rightwards?))\b",
            r"(?m)(?:[:=(] ?|the |off |going |heading )(?:([NU↑^])|([SD↓v])|([WL←<])|([ER→>]))(?:[ .,!)]|$)",
        ]
        .map(regex)
    });
    let text = words::without(&IDIOM, text);
    for names in NAMES.iter() {
        let mut found: Vec<usize> =
            names.captures_iter(&text).filter_map(|found| (0..4).find(|at| found.get(at + 1).is_some())).collect();
        found.dedup();
        match found[..] {
            [] => {}
            [only] => return Ok(Some(only)),
            _ => return ask_teacher("the closing words name more than one direction"),
        }
    }
    Ok(None)
}

/// The numbers that `text` gives as a count of moves, or else its only number.
pub fn stated_moves(text: &str) -> Vec<i64> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"[(\[] *-?[0-9]+ *, *-?[0-9]+ *[)\]]|\b(?:row|col|column|x|y) *[:=]? *-?[0-9]+|[0-9]+ ?x ?[0-9]+")
    });
    static MOVES: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!(
            r"([0-9]+) +(?:total |random )?(?:moves?|steps?|turns?)\b|\b(?:moves?|moved|steps?|turns?)\b(?:\(s\))?{LINK}(?:\n *)?#?([0-9]+)"
        ))
    });
    let text = words::without(&PLACE, &words::plain(text));
    let (labelled, all) = (words::figures(&MOVES, &text), words::all_figures(&text));
    let found = if labelled.is_empty() && all.len() == 1 { all } else { labelled };
    found.into_iter().map(|figure| figure.value).collect()
}

/// `text` with its tabs expanded, so that an `X` can be placed by its column; and with a grid that has nothing
/// between its counts spaced out, since a count of 10 would spoil its shape.
pub fn evenly_spaced(text: &str, size: usize) -> String {
    const TAB: usize = 4;
    let is_packed = |line: &str| line.len() >= size && line.bytes().all(|byte| byte.is_ascii_digit());
    let is_crowded = text.lines().any(|line| is_packed(line) && line.len() > size)
        && text.lines().filter(|line| is_packed(line)).take(size).all(|line| line.len() == size);
    let (mut even, mut counts, mut rows) = (String::new(), vec![vec![0_u32; size]; size], 0);
    for line in text.lines() {
        if is_crowded && is_packed(line) {
            // A count is as wide as it was in the frame before, or has just grown past 9.
            let mut rest = line;
            for (col, count) in counts[rows % size].iter_mut().enumerate() {
                let has_spare = rest.len() > size - col;
                let width = if has_spare && (*count > 9 || *count == 9 && rest.starts_with("10")) { 2 } else { 1 };
                let (digits, after) = rest.split_at(width.min(rest.len()));
                (*count, rest) = (digits.parse().unwrap_or(0), after);
                even += &format!("{digits:>3}");
            }
            even += &format!(" {rest}");
            rows += 1;
        } else {
            let cells = line.split('\t').collect::<Vec<_>>();
            let padded = |cell: &&str| format!("{cell:<width$}", width = (cell.chars().count() / TAB + 1) * TAB);
            even.extend(cells[..cells.len() - 1].iter().map(padded).chain([cells[cells.len() - 1].to_owned()]));
        }
        even.push('\n');
    }
    even
}
