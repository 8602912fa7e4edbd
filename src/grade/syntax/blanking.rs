//! Tells code from comments and quoted text, so that a pattern can be looked for in the code alone.

use std::ops::Range;

use super::tree::{Grammar, Syntax, walk};

/// A longer file is taken to be all code. It is data or not source at all, and its tree would take much memory.
const LONGEST_PARSED: usize = 512 << 10;

const COMMENTS: [&str; 4] = ["comment", "line_comment", "block_comment", "hash_bang_line"];
const LITERALS: [&str; 5] = ["string", "string_literal", "raw_string_literal", "char_literal", "character_literal"];
/// Text that can stand outside those literals: in JavaScript's templates and patterns, and near a syntax error.
const FRAGMENTS: [&str; 5] =
    ["string_fragment", "multiline_string_fragment", "string_content", "escape_sequence", "regex_pattern"];
const QUOTES: [char; 2] = ['"', '\''];

/// The parts of a text that are not code.
#[derive(Default)]
struct NotCode {
    comments: Vec<Range<usize>>,
    /// What lies between quotes.
    strings: Vec<Range<usize>>,
}

impl NotCode {
    fn of(grammar: Grammar, text: &str) -> Self {
        let mut found = Self::default();
        if text.len() <= LONGEST_PARSED {
            // The grammars of C and C++ leave the body of a macro unread, so each is parsed by itself.
            for body in found.add(grammar, text, 0) {
                found.add(grammar, &text[body.clone()], body.start);
            }
        }
        found
    }

    /// Adds the parts of `text`, which starts at `offset` in its file. It gives the bodies of the macros.
    fn add(&mut self, grammar: Grammar, text: &str, offset: usize) -> Vec<Range<usize>> {
        let mut macro_bodies = Vec::new();
        let Some(syntax) = Syntax::parse(grammar, text) else { return macro_bodies };
        walk(syntax.root(), |node| {
            let source = syntax.text_of(node);
            let start = offset + node.start_byte();
            let whole = start..start + source.len();
            match node.kind() {
                _ if source.is_empty() || !node.is_named() => {}
                kind if COMMENTS.contains(&kind) => self.comments.push(whole),
                kind if FRAGMENTS.contains(&kind) => self.strings.push(whole),
                kind if LITERALS.contains(&kind) => {
                    if let Some(inside) = between_quotes(source) {
                        self.strings.push(start + inside.start..start + inside.end);
                    }
                }
                "preproc_arg" if source.contains(['"', '\'', '/']) => macro_bodies.push(whole),
                _ => return true,
            }
            false
        });
        macro_bodies
    }
}

/// What lies between the first and the last quote of a literal. A prefix, as in `f"…"`, is code.
fn between_quotes(literal: &str) -> Option<Range<usize>> {
    let inside = literal.find(QUOTES)? + 1..literal.rfind(QUOTES)?;
    (!inside.is_empty()).then_some(inside)
}

/// `text` with every comment, and the inside of every string, turned to spaces. All else keeps its place.
pub fn code_only(grammar: Grammar, text: &str) -> String {
    let NotCode { comments, strings } = NotCode::of(grammar, text);
    let mut bytes = text.as_bytes().to_vec();
    for range in comments.into_iter().chain(strings) {
        for byte in bytes[range].iter_mut().filter(|byte| **byte != b'\n') {
            *byte = b' ';
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Where the quoted text in `text` lies.
pub fn string_ranges(grammar: Grammar, text: &str) -> Vec<Range<usize>> {
    NotCode::of(grammar, text).strings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_quoted_text_are_blanked_in_place() {
        let cases = [
            (Grammar::Python, "print(f'é{x}', \"#\") # no", "print(f'     ', \" \")     "),
            (Grammar::Python, "print 'a'\n'''b\nc'''", "print ' '\n'   \n   '"),
            (Grammar::Python, "x = ('input(' +\n# input()\n", "x = ('      ' +\n         \n"),
            (Grammar::C, "#define A \"x\" // y\nint c = '\"'; /* z */", "#define A \" \"     \nint c = ' ';        "),
            (Grammar::Cpp, "auto s = R\"(\")\"; int n = 1'000;", "auto s = R\"   \"; int n = 1'000;"),
            (Grammar::Java, "class A { String s = \"{\" // }\n", "class A { String s = \" \"     \n"),
            (Grammar::JavaScript, "f(/'/, `a${b}`, 'c')", "f(/ /, ` ${b}`, ' ')"),
            (Grammar::Rust, "fn f<'a>(s: &'a str) {} /* /* */ */", "fn f<'a>(s: &'a str) {}            "),
        ];
        for (grammar, text, code) in cases {
            assert_eq!(code_only(grammar, text), code);
        }
    }
}
