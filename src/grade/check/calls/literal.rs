//! Reads a value from a literal in any of the five languages.

use std::str::Chars;

use super::value::Value;

const MOST_NESTED: usize = 64;

impl Value {
    /// The value that all of `text` is a literal for.
    pub fn read(text: &str) -> Option<Self> {
        let mut reader = Reader { rest: text };
        let value = reader.value(0)?;
        reader.rest.trim().is_empty().then_some(value)
    }
}

struct Reader<'t> {
    rest: &'t str,
}

impl<'t> Reader<'t> {
    /// Moves past `token` if it comes next, and says whether it did.
    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    /// Moves past the comma after an item, which only the last before `end` may lack.
    fn end_item(&mut self, end: &str) -> Option<()> {
        (self.eat(",") || self.rest.trim_start().starts_with(end)).then_some(())
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth >= MOST_NESTED {
            None
        } else if self.eat("\"") {
            self.text('"')
        } else if self.eat("'") {
            self.text('\'')
        } else if self.eat("[") {
            self.items("]", depth).map(Value::List)
        } else if self.eat("{") {
            self.braced(depth)
        } else if self.eat("(") {
            self.parenthesised(depth)
        } else {
            let word = self.word();
            scalar(word).or_else(|| self.constructed(word, depth))
        }
    }

    fn word(&mut self) -> &'t str {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| !c.is_alphanumeric() && !"._+-".contains(c)).unwrap_or(text.len());
        self.rest = &text[end..];
        &text[..end]
    }

    /// The text is gathered as UTF-16, since two escapes may be the halves of one character.
    fn text(&mut self, quote: char) -> Option<Value> {
        let mut units = Vec::<u16>::new();
        let mut characters = self.rest.chars();
        loop {
            let code = match characters.next()? {
                character if character == quote => break,
                '\\' => escaped_code(&mut characters)?,
                character => u32::from(character),
            };
            match char::from_u32(code) {
                Some(character) => units.extend(&*character.encode_utf16(&mut [0; 2])),
                None => units.push(u16::try_from(code).ok()?),
            }
        }
        self.rest = characters.as_str();
        Some(Value::Text(String::from_utf16_lossy(&units)))
    }

    fn items(&mut self, end: &str, depth: usize) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(self.value(depth + 1)?);
            self.end_item(end)?;
        }
        Some(items)
    }

    /// A tuple, or one value in brackets.
    fn parenthesised(&mut self, depth: usize) -> Option<Value> {
        let start = self.rest;
        let mut items = self.items(")", depth)?;
        let inside = &start[..start.len() - self.rest.len() - ")".len()];
        if items.len() == 1 && !inside.trim_end().ends_with(',') { items.pop() } else { Some(Value::Tuple(items)) }
    }

    /// A map, or else a set, which is also how C and Java write an array.
    fn braced(&mut self, depth: usize) -> Option<Value> {
        let mut keys = Vec::new();
        let mut values = Vec::new();
        while !self.eat("}") {
            keys.push(self.bare_key().or_else(|| self.value(depth + 1))?);
            if self.eat(":") {
                values.push(self.value(depth + 1)?);
            }
            self.end_item("}")?;
        }
        if keys.len() == values.len() {
            Some(Value::Map(keys.into_iter().zip(values).collect()))
        } else if values.is_empty() {
            Some(Value::Set(keys))
        } else {
            None
        }
    }

    /// A key without quotes, as JavaScript writes it.
    fn bare_key(&mut self) -> Option<Value> {
        let (name, _) = self.rest.trim_start().split_once(':')?;
        let is_a_name = name.starts_with(char::is_lowercase)
            && name.chars().all(char::is_alphanumeric)
            && !["true", "false", "null"].contains(&name);
        (is_a_name && self.eat(name)).then(|| Value::Text(name.to_owned()))
    }

    /// A value that starts with a `word`, as in `new int[] {1}` or `List.of(1)`.
    fn constructed(&mut self, word: &str, depth: usize) -> Option<Value> {
        if word == "new" {
            let (type_name, rest) = self.rest.split_once('{')?;
            if !type_name.trim_end().ends_with("[]") {
                return None;
            }
            self.rest = rest;
            return self.items("}", depth).map(Value::List);
        }
        if !self.eat("(") {
            return None;
        }
        let arguments = self.items(")", depth)?;
        Some(match (word, &arguments[..]) {
            ("List.of" | "Arrays.asList", _) => Value::List(arguments),
            ("Set.of", _) | ("set", []) => Value::Set(arguments),
            ("set", [Value::List(items)]) => Value::Set(items.clone()),
            ("object", [Value::Text(class), Value::Text(text)]) => Value::Object(class.clone(), text.clone()),
            ("prints", [Value::Text(text)]) => Value::Prints(text.clone()),
            ("raises", [Value::Text(name)]) => Value::Raises(name.clone()),
            ("changes", [after]) => Value::Changes(Box::new(after.clone())),
            _ => return None,
        })
    }
}

/// The value that is written as this one `word`.
fn scalar(word: &str) -> Option<Value> {
    match word {
        "None" | "null" | "NULL" | "nullptr" | "undefined" => return Some(Value::Nothing),
        "True" | "true" => return Some(Value::Truth(true)),
        "False" | "false" => return Some(Value::Truth(false)),
        _ => {}
    }
    // Java and JavaScript mark their long numbers with a letter.
    let whole = word.trim_end_matches(['L', 'n']);
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(Value::Whole(whole.to_owned()));
    }
    // The whole word is tried first, because `inf` ends like a float of Java's.
    word.parse().or_else(|_| word.trim_end_matches(['f', 'F']).parse()).ok().map(Value::Real)
}

/// The code that the `characters` after a backslash stand for.
fn escaped_code(characters: &mut Chars<'_>) -> Option<u32> {
    let character = match characters.next()? {
        'x' => return hexadecimal(characters, 2),
        'u' => return hexadecimal(characters, 4),
        'U' => return hexadecimal(characters, 8),
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        '0' => '\0',
        'b' => '\x08',
        'f' => '\x0C',
        other => other,
    };
    Some(character.into())
}

fn hexadecimal(characters: &mut Chars<'_>, length: usize) -> Option<u32> {
    u32::from_str_radix(&characters.take(length).collect::<String>(), 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_read_back_as_it_was_written() {
        let literals = [
            (
                "[1, -2.5, 'a\\n\\ud83d\\ude00', None, (3,), (), {1: [true]}]",
                "[1, -2.5, \"a\\n😀\", None, (3,), (), {1: [True]}]",
            ),
            ("new int[] {1, 2}", "[1, 2]"),
            ("List.of(\"a\", 10L, 0.5f)", "[\"a\", 10, 0.5]"),
            ("{name: 'x'}", "{\"name\": \"x\"}"),
            ("set([1, ])", "{1}"),
            ("(7)", "7"),
            ("raises('ValueError')", "raises(\"ValueError\")"),
            ("1e300", "1e300"),
        ];
        for (literal, written) in literals {
            let value = Value::read(literal).unwrap();
            assert_eq!((value.to_string().as_str(), Value::read(written)), (written, Some(value)));
        }
        for expression in ["2 ** 10", "f(1)", "x", "[1 2]", "'open", "", "1-2", &"[".repeat(100_000)] {
            assert_eq!(Value::read(expression), None);
        }
    }
}
