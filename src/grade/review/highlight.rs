//! Source as lines of coloured pieces. The page sets each piece as text, so none of it can be markup.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use tree_sitter::Node;

use crate::grade::build::language;
use crate::grade::model::visible;
use crate::grade::regex;

/// A longer file is cut, since it is no beginner's own writing. It is whole under `sources/`.
const MOST_BYTES: usize = 200 << 10;
const MOST_LINES: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Colour {
    Plain,
    Comment,
    String,
    Number,
    Keyword,
}

#[derive(Debug, PartialEq, Serialize)]
struct Piece(Colour, String);

#[derive(Serialize)]
pub struct Listing {
    path: String,
    lines: Vec<Vec<Piece>>,
    is_cut: bool,
}

/// The kinds of named node, in any grammar, that are coloured as keywords.
const KEYWORD_KINDS: [&str; 8] =
    ["true", "false", "none", "null", "null_literal", "primitive_type", "void_type", "boolean_type"];

/// The grammars give like things like names, so parts of those names are enough.
fn is_named_like(node: Node<'_>, parts: &[&str]) -> bool {
    node.is_named() && parts.iter().any(|part| node.kind().contains(part))
}

fn colour_of(node: Node<'_>) -> Option<Colour> {
    let kind = node.kind();
    // The kind of a node without a name is its text.
    let is_reserved_word =
        !node.is_named() && kind.len() > 1 && kind.trim_start_matches('#').chars().all(|c| c.is_ascii_alphabetic());
    if is_named_like(node, &["comment"]) {
        Some(Colour::Comment)
    } else if is_named_like(node, &["string", "char_literal", "character_literal"]) {
        Some(Colour::String)
    } else if is_named_like(node, &["number", "integer", "float"]) && !kind.ends_with("type") {
        Some(Colour::Number)
    } else if is_reserved_word || KEYWORD_KINDS.contains(&kind) {
        Some(Colour::Keyword)
    } else {
        None
    }
}

/// The colour of each group of a [`token_pattern`].
const GROUP_COLOURS: [Colour; 4] = [Colour::Comment, Colour::String, Colour::Number, Colour::Keyword];

fn token_pattern(comment: &str, keywords: &str) -> Regex {
    regex(&format!(r#"({comment})|("(?:[^"\\\n]|\\.)*")|\b([0-9]+(?:\.[0-9]+)?)\b|\b({keywords})\b"#))
}

static HASKELL: LazyLock<Regex> = LazyLock::new(|| {
    token_pattern(
        r"--.*|\{-(?s:.*?)-\}",
        "case|class|data|deriving|do|else|if|import|in|instance|let|module|of|then|type|where",
    )
});
static RACKET: LazyLock<Regex> = LazyLock::new(|| {
    token_pattern(r";.*|#\|(?s:.*?)\|#", "begin|cond|define|else|for|if|lambda|let|match|require|unless|when")
});

/// The coloured spans in a language that has no grammar here.
fn spans_by_pattern(language: &str, text: &str) -> Vec<(Range<usize>, Colour)> {
    let pattern: &Regex = match language {
        "haskell" => &HASKELL,
        "racket" => &RACKET,
        _ => return Vec::new(),
    };
    let mut spans = Vec::new();
    for token in pattern.captures_iter(text) {
        for (group, colour) in token.iter().skip(1).zip(GROUP_COLOURS) {
            spans.extend(group.map(|group| (group.range(), colour)));
        }
    }
    spans
}

fn coloured_spans(path: &str, text: &str) -> Vec<(Range<usize>, Colour)> {
    let is_header = path.ends_with(".h") || path.ends_with(".hpp");
    let language = if is_header { language::named("cpp") } else { language::of(path) };
    let Some(language) = language else { return Vec::new() };
    let Some(syntax) = language.parse(text) else { return spans_by_pattern(language.name, text) };
    syntax.nodes().into_iter().filter_map(|node| Some((node.byte_range(), colour_of(node)?))).collect()
}

/// The colour of each byte of `text`.
fn byte_colours(path: &str, text: &str) -> Vec<Colour> {
    let mut colours = vec![Colour::Plain; text.len()];
    for (span, colour) in coloured_spans(path, text) {
        colours.get_mut(span).unwrap_or_default().fill(colour);
    }
    colours
}

/// Splits `line` wherever its colour changes. `colours` starts with that of its first byte.
fn pieces(line: &str, colours: &[Colour]) -> Vec<Piece> {
    let mut pieces = Vec::<Piece>::new();
    for (offset, c) in line.char_indices() {
        match pieces.last_mut() {
            Some(Piece(colour, text)) if *colour == colours[offset] => text.push(c),
            _ => pieces.push(Piece(colours[offset], c.into())),
        }
    }
    pieces.into_iter().map(|Piece(colour, text)| Piece(colour, visible::text(text))).collect()
}

pub fn listing(path: &str, whole: &str) -> Listing {
    let end_of_lines = whole.match_indices('\n').nth(MOST_LINES - 1).map_or(whole.len(), |(offset, _)| offset + 1);
    let text = &whole[..whole.floor_char_boundary(end_of_lines.min(MOST_BYTES))];
    let colours = byte_colours(path, text);
    let mut lines = Vec::new();
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        lines.push(pieces(line.trim_end_matches('\n'), &colours[line_start..]));
        line_start += line.len();
    }
    Listing { path: path.to_owned(), lines, is_cut: text.len() < whole.len() }
}

#[cfg(test)]
mod tests {
    use super::{Colour, listing};

    fn coloured(path: &str, text: &str, wanted: Colour) -> Vec<String> {
        listing(path, text).lines.into_iter().flatten().filter(|piece| piece.0 == wanted).map(|piece| piece.1).collect()
    }

    #[test]
    fn a_sign_inside_a_string_starts_no_comment() {
        for (path, text, comment) in [
            ("a.py", "if x: print(\"# é\", 12) # why\n", "# why"),
            ("a.c", "void f() { if (x) g(\"// é\", 12); } // why\n", "// why"),
            ("a.java", "class A { { if (x) g(\"// é\", 12); } } // why\n", "// why"),
            ("a.hs", "f = if x then g \"-- é\" 12 else y -- why\n", "-- why"),
            ("a.rkt", "(if x (g \"; é\" 12) y) ; why\n", "; why"),
        ] {
            assert_eq!(coloured(path, text, Colour::Comment), [comment]);
            assert_eq!(coloured(path, text, Colour::Number), ["12"]);
            assert!(coloured(path, text, Colour::Keyword).contains(&"if".to_owned()), "{path}");
        }
    }

    #[test]
    fn what_cannot_be_seen_is_spelt_out_and_a_long_file_is_cut() {
        assert_eq!(coloured("a.py", "x = '\u{202e}'", Colour::String), [r"'\u{202e}'"]);
        let long = listing("a.py", &"x = 1\n".repeat(6000));
        assert!(long.is_cut && long.lines.len() == 5000);
    }
}
