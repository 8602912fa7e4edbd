//! The characters that set cells apart, and those that borders are drawn with.

/// The upright lines between cells.
pub const BARS: [char; 5] = ['|', '│', '┃', '║', '¦'];

fn is_bar(c: char) -> bool {
    // Nearly every character is ASCII, and this is asked of each one many times.
    if c.is_ascii() { c == '|' } else { BARS.contains(&c) }
}

/// Whether `c` may stand between two cells.
pub fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | ':' | '[' | ']' | '(' | ')' | '{' | '}' | '\'' | '"') || c.is_whitespace() || is_bar(c)
}

/// The runs of characters between the separators of `text`.
pub fn separated(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(is_separator).filter(|run| !run.is_empty())
}

/// Whether borders are drawn with `c`.
pub fn is_stroke(c: char) -> bool {
    matches!(c, '-' | '=' | '+' | '_' | '~' | '/' | '\\' | '—' | '‾' | '¯' | '\u{2500}'..='\u{257F}') && !is_bar(c)
}

/// Whether a line is drawn only with the strokes of a border.
pub fn is_ruled(text: &str) -> bool {
    text.chars().all(|c| is_stroke(c) || is_separator(c)) && text.contains(|c: char| is_stroke(c) && c != '+')
}
