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

fn colour_of(node: Node<'_>) -> Option<Colour> {
    let kind = node.kind();
    let has = |parts: &[&str]| node.is_named() && parts.iter().any(|part| kind.contains(part));
    let is_word = kind.len() > 1 && kind.trim_start_matches('#').chars().all(|c| c.is_ascii_alphabetic());
    match kind {
        _ if has(&["comment"]) => Some(Colour::Comment),
        _ if has(&["string", "char_literal", "character_literal"]) => Some(Colour::String),
        _ if has(&["number", "integer", "float"]) && !kind.ends_with("type") => Some(Colour::Number),
        "true" | "false" | "none" | "null" | "null_literal" | "primitive_type" | "void_type" | "boolean_type" => {
            Some(Colour::Keyword)
        }
        _ => (is_word && !node.is_named()).then_some(Colour::Keyword),
    }
}

/// The colours of a language that has no grammar here.
fn by_pattern(language: &str, text: &str) -> Vec<(Range<usize>, Colour)> {
    fn pattern(comment: &str, keywords: &str) -> Regex {
        regex(&format!(r#"({comment})|("(?:[^"\\\n]|\\.)*")|\b([0-9]+(?:\.[0-9]+)?)\b|\b({keywords})\b"#))
    }
    static HASKELL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"--.*|\{-(?s:.*?)-\}",
            "case|class|data|deriving|do|else|if|import|in|instance|let|module|of|then|type|where",
        )
    });
    static RACKET: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r";.*|#\|(?s:.*?)\|#", "begin|cond|define|else|for|if|lambda|let|match|require|unless|when")
    });
    let pattern: &Regex = match language {
        "haskell" => &HASKELL,
        "racket" => &RACKET,
        _ => return Vec::new(),
    };
    let colours = [Colour::Comment, Colour::String, Colour::Number, Colour::Keyword];
    let coloured = |found: regex::Captures<'_>| {
        found.iter().skip(1).zip(colours).find_map(|(part, colour)| Some((part?.range(), colour)))
    };
    pattern.captures_iter(text).filter_map(coloured).collect()
}

/// The colour of each byte of `text`.
fn colours(path: &str, text: &str) -> Vec<Colour> {
    let is_header = [".h", ".hpp"].iter().any(|ending| path.ends_with(ending));
    let language = language::of(path).or_else(|| language::named("cpp").filter(|_| is_header));
    let spans = language.map_or(Vec::new(), |language| match language.parse(text) {
        Some(syntax) => {
            syntax.nodes().into_iter().filter_map(|node| Some((node.byte_range(), colour_of(node)?))).collect()
        }
        None => by_pattern(language.name, text),
    });
    let mut colours = vec![Colour::Plain; text.len()];
    for (span, colour) in spans {
        colours.get_mut(span).unwrap_or_default().fill(colour);
    }
    colours
}

pub fn listing(path: &str, whole: &str) -> Listing {
    let end = whole.match_indices('\n').nth(MOST_LINES - 1).map_or(whole.len(), |(at, _)| at + 1);
    let text = &whole[..whole.floor_char_boundary(end.min(MOST_BYTES))];
    let (colours, mut start, mut lines) = (colours(path, text), 0, Vec::new());
    for line in text.split_inclusive('\n') {
        let mut pieces = Vec::<Piece>::new();
        for (at, c) in line.trim_end_matches('\n').char_indices() {
            match pieces.last_mut() {
                Some(Piece(colour, text)) if *colour == colours[start + at] => text.push(c),
                _ => pieces.push(Piece(colours[start + at], c.into())),
            }
        }
        lines.push(pieces.into_iter().map(|Piece(colour, text)| Piece(colour, visible::text(text))).collect());
        start += line.len();
    }
    Listing { path: path.to_owned(), lines, is_cut: text.len() < whole.len() }
}

#[cfg(test)]
mod tests {
    use super::{Colour, listing};

    fn coloured(path: &str, text: &str, wanted: Colour) -> Vec<String> {
        listing(path, text).lines.into_iter().flatten().filter(|own| own.0 == wanted).map(|own| own.1).collect()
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
