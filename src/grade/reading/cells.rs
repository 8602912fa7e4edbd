//! Splits a line of marks into cells, in each of the ways that cells are set off.

use super::pieces::Piece;

/// The text of a cell that shows nothing.
pub const BLANK: &str = " ";

/// One square as it was printed.
#[derive(Clone, Debug)]
pub struct Cell {
    /// What it shows, without padding.
    pub text: String,
    /// Its line and column on the screen, from 1.
    pub place: (usize, usize),
}

impl Cell {
    /// The number that it shows, if it is just a number.
    pub fn number(&self) -> Option<u32> {
        let digits = self.text.strip_suffix(".0").or(self.text.strip_suffix('.')).unwrap_or(&self.text);
        digits.parse().ok().filter(|_| !digits.starts_with('+'))
    }

    /// Whether it shows nothing.
    pub fn is_blank(&self) -> bool {
        self.text == BLANK
    }
}

/// How cells are set off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    /// By any separators.
    Spaced,
    /// Not at all: each character is a cell.
    Packed,
    /// By one delimiter each, or by brackets, so that a cell can be blank.
    Fields,
    /// By position: each is `pitch` columns wide, and the first is cut short by `lead`.
    Counted { pitch: usize, lead: usize },
}

const BARS: [char; 5] = ['|', '│', '┃', '║', '¦'];

fn is_bar(c: char) -> bool {
    c == BARS[0] || !c.is_ascii() && BARS.contains(&c)
}

pub fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | ':' | '[' | ']' | '(' | ')' | '{' | '}' | '\'' | '"') || c.is_whitespace() || is_bar(c)
}

/// Whether borders are drawn with it.
pub fn is_stroke(c: char) -> bool {
    matches!(c, '-' | '=' | '+' | '_' | '~' | '/' | '\\' | '—' | '‾' | '¯' | '\u{2500}'..='\u{257F}') && !is_bar(c)
}

/// Whether a line is drawn only with the strokes of a border.
pub fn is_ruled(text: &str) -> bool {
    text.chars().all(|c| is_stroke(c) || is_separator(c)) && text.contains(|c: char| is_stroke(c) && c != '+')
}

/// Emoji and the like take two columns.
fn is_wide(c: char) -> bool {
    unicode_width::UnicodeWidthChar::width(c) == Some(2)
}

impl Spacing {
    pub const PLAIN: [Self; 3] = [Self::Spaced, Self::Packed, Self::Fields];

    pub fn counted() -> Vec<Self> {
        (1..=4).flat_map(|pitch| (0..pitch).map(move |lead| Self::Counted { pitch, lead })).collect()
    }

    pub fn is_counted(self) -> bool {
        matches!(self, Self::Counted { .. })
    }

    /// The cells of `piece`, or `None` if it cannot be spaced in this way.
    pub fn cells(self, piece: &Piece) -> Option<Vec<Cell>> {
        let mut marks = Vec::with_capacity(piece.text.len());
        marks.extend(piece.text.chars().enumerate());
        let cell = |marks: &[(usize, char)]| {
            let mut shown = marks.split(|&(_, c)| is_separator(c)).filter(|run| !run.is_empty());
            let (run, more) = (shown.next(), shown.next());
            let column = run.unwrap_or(marks).first().map_or(0, |&(at, _)| at);
            (more.is_none() && run.is_none_or(|run| run.len() <= 4)).then(|| Cell {
                text: run.map_or_else(|| BLANK.to_owned(), |run| run.iter().map(|&(_, c)| c).collect()),
                place: (piece.line, piece.indent + column + 1),
            })
        };
        match self {
            Self::Spaced => marks.split(|&(_, c)| is_separator(c)).filter(|run| !run.is_empty()).map(cell).collect(),
            Self::Packed => marks.chunks(1).filter(|mark| !is_separator(mark[0].1)).map(cell).collect(),
            Self::Fields if piece.text.trim_matches(' ').is_empty() => Some(Vec::new()),
            Self::Fields => {
                let count = |wanted: &[char]| marks.iter().filter(|(_, c)| wanted.contains(c)).count();
                let delimiters: [&[char]; 6] = [&BARS, &[']'], &[')'], &[',', ';'], &['\t'], &['"']];
                let delimiter = delimiters
                    .into_iter()
                    .rev()
                    .max_by_key(|delimiter| count(delimiter) / (1 + usize::from(delimiter[0] == '"')))?;
                let step = if delimiter[0] == '"' { 2 } else { 1 };
                marks.split(|(_, c)| delimiter.contains(c)).skip(step - 1).step_by(step).map(cell).collect()
            }
            Self::Counted { pitch, lead } => {
                let mut columns = vec![(0, ' '); lead];
                for &(at, c) in &marks {
                    // A pair of brackets is a cell of its own here, as `[]` often is.
                    let is_pair = |open: usize| {
                        matches!(marks.get(open..open + 2), Some([(_, '['), (_, ']')] | [(_, '('), (_, ')')]))
                    };
                    columns.push((at, if is_pair(at) || at > 0 && is_pair(at - 1) { '#' } else { c }));
                    columns.extend(is_wide(c).then_some((at, ' ')));
                }
                columns.chunks(pitch).map(cell).collect()
            }
        }
    }
}
