//! Finds signs and names in one line of code, whatever its language, and passes over its strings.

/// A character that is in no string.
#[derive(Clone, Copy)]
struct CodeCharacter {
    character: char,
    offset: usize,
    /// How many brackets are open around it.
    depth: usize,
}

impl CodeCharacter {
    fn end(self) -> usize {
        self.offset + self.character.len_utf8()
    }

    fn is_in_a_name(self) -> bool {
        self.character.is_alphanumeric() || self.character == '_'
    }
}

fn outside_strings(code: &str) -> Vec<CodeCharacter> {
    let mut found = Vec::new();
    let mut open_quote = None;
    let mut depth = 0_usize;
    let mut characters = code.char_indices();
    while let Some((offset, character)) = characters.next() {
        if let Some(quote) = open_quote {
            if character == '\\' {
                characters.next();
            } else if character == quote {
                open_quote = None;
            }
        } else if "\"'`".contains(character) {
            open_quote = Some(character);
        } else {
            if ")]}".contains(character) {
                depth = depth.saturating_sub(1);
            }
            found.push(CodeCharacter { character, offset, depth });
            if "([{".contains(character) {
                depth += 1;
            }
        }
    }
    found
}

/// Each place of `sign` that is in no string and no brackets.
pub fn top_level_offsets(code: &str, sign: char) -> Vec<usize> {
    let signs = outside_strings(code).into_iter().filter(|found| found.character == sign && found.depth == 0);
    signs.map(|found| found.offset).collect()
}

/// Whether every string and bracket in `code` is closed, so that whatever follows it is at the top level.
pub fn is_closed(code: &str) -> bool {
    top_level_offsets(&format!("{code} "), ' ').last() == Some(&code.len())
}

/// The names in `code`, each after its place.
pub fn names(code: &str) -> Vec<(usize, &str)> {
    let characters = outside_strings(code);
    let mut names = Vec::new();
    for word in characters.chunk_by(|a, b| a.end() == b.offset && a.is_in_a_name() && b.is_in_a_name()) {
        let first = word[0];
        if first.is_in_a_name() && !first.character.is_ascii_digit() {
            names.push((first.offset, &code[first.offset..word[word.len() - 1].end()]));
        }
    }
    names
}
