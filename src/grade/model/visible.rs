//! Makes a student's text safe to store and show: every character in it is then an ordinary, visible one.

/// Marks the place where text was left out.
pub const CUT: &str = "[... cut ...]";

/// Control codes, and the characters that hide, reorder text or are not allowed in XML.
fn is_unseen(c: char) -> bool {
    match c {
        '\n' | '\t' => false,
        '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => true,
        '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => true,
        _ => c.is_control(),
    }
}

/// `bytes`, with whatever cannot be seen spelt out as `\xff`, `\r` or `\u{202e}`.
pub fn text(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            if !is_unseen(c) {
                shown.push(c);
            } else if c == '\r' {
                shown.push_str("\\r");
            } else if c.is_ascii() {
                shown += &format!("\\x{:02x}", u32::from(c));
            } else {
                shown.extend(c.escape_unicode());
            }
        }
        shown.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    shown
}

/// `source` as one visible line of at most `most` characters.
pub fn line(source: &str, most: usize) -> String {
    let shown = text(source).replace('\n', "\\n").replace('\t', "\\t");
    match shown.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &shown[..end]),
        None => shown,
    }
}

/// The start of `text`, up to about `most` bytes, with a mark if it was cut.
pub fn cut(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.to_owned();
    }
    let mut kept = &text[..text.floor_char_boundary(most)];
    // The cut falls at the end of a line, unless that would lose too much.
    if let Some((whole_lines, _)) = kept.rsplit_once('\n')
        && whole_lines.len() > most / 2
    {
        kept = whole_lines;
    }
    format!("{kept}\n{CUT}\n")
}

/// `text` as the end of a sentence.
pub fn with_full_stop(text: &str) -> String {
    if text.ends_with('?') { text.to_owned() } else { format!("{text}.") }
}

/// One word of a POSIX shell command.
pub fn shell_word(word: &str) -> String {
    // Only a null character cannot be quoted.
    shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned()
}
