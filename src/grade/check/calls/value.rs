//! What a call returns, as a value that belongs to no language. It is written as Python would write it.

use std::fmt::{self, Display, Write};

const MOST_NESTED: usize = 64;
/// How far a decimal may be off, unless the teacher says. Single precision is within it.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Nothing,
    Truth(bool),
    Whole(String),
    Real(f64),
    Text(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// Its class, and what it says of itself.
    Object(String, String),
    /// These three stand for what a call does in place of returning something.
    Prints(String),
    Raises(String),
    /// Its arguments afterwards.
    Changes(Box<Value>),
}

/// What is let pass, since the student's language has nothing closer.
#[derive(Clone, Copy)]
pub struct Leeway {
    pub tolerance: Option<f64>,
    pub has_tuples: bool,
    /// Whether truths and letters are small numbers.
    pub is_c: bool,
}

struct Reader<'t>(&'t str);

impl Reader<'_> {
    fn eat(&mut self, start: &str) -> bool {
        self.0.trim_start().strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    fn text(&mut self, quote: char) -> Option<String> {
        let (mut units, mut letters) = (Vec::<u16>::new(), self.0.chars());
        loop {
            let letter = match letters.next()? {
                letter if letter == quote => break,
                '\\' => match letters.next()? {
                    code @ ('x' | 'u' | 'U') => {
                        let digits: String = letters
                            .by_ref()
                            .take(match code {
                                'x' => 2,
                                'u' => 4,
                                _ => 8,
                            })
                            .collect();
                        let number = u32::from_str_radix(&digits, 16).ok()?;
                        let Some(letter) = char::from_u32(number) else {
                            units.push(u16::try_from(number).ok()?);
                            continue;
                        };
                        letter
                    }
                    code => "ntr0bf".find(code).map_or(code, |at| char::from(b"\n\t\r\0\x08\x0C"[at])),
                },
                letter => letter,
            };
            units.extend(&*letter.encode_utf16(&mut [0; 2]));
        }
        self.0 = letters.as_str();
        Some(String::from_utf16_lossy(&units))
    }

    fn items(&mut self, end: &str, depth: usize) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(self.value(depth + 1)?);
            (self.eat(",") || self.0.trim_start().starts_with(end)).then_some(())?;
        }
        Some(items)
    }

    /// A map, or else a set, which is also how C and Java write an array.
    fn braced(&mut self, depth: usize) -> Option<Value> {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        while !self.eat("}") {
            let name = self.0.trim_start().split_once(':').filter(|(name, _)| {
                name.starts_with(char::is_lowercase)
                    && name.chars().all(char::is_alphanumeric)
                    && !["true", "false", "null"].contains(name)
            });
            keys.push(match name {
                Some((name, _)) => self.eat(name).then(|| Value::Text(name.to_owned()))?,
                None => self.value(depth + 1)?,
            });
            if self.eat(":") {
                values.push(self.value(depth + 1)?);
            }
            (self.eat(",") || self.0.trim_start().starts_with('}')).then_some(())?;
        }
        let is_map = keys.len() == values.len();
        (is_map || values.is_empty())
            .then(|| if is_map { Value::Map(keys.into_iter().zip(values).collect()) } else { Value::Set(keys) })
    }

    fn named(&mut self, word: &str, depth: usize) -> Option<Value> {
        use Value::{List, Text};
        if word == "new" {
            self.0 = self.0.split_once('{').filter(|(kind, _)| kind.trim_end().ends_with("[]"))?.1;
            return self.items("}", depth).map(List);
        }
        let mut items = self.eat("(").then(|| self.items(")", depth))??;
        Some(match (word, &mut items[..]) {
            ("List.of" | "Arrays.asList", _) => List(items),
            ("Set.of", _) | ("set", []) => Value::Set(items),
            ("set", [List(items)]) => Value::Set(std::mem::take(items)),
            ("object", [Text(class), Text(text)]) => Value::Object(class.clone(), text.clone()),
            ("prints", [Text(text)]) => Value::Prints(text.clone()),
            ("raises", [Text(name)]) => Value::Raises(name.clone()),
            ("changes", [after]) => Value::Changes(Box::new(after.clone())),
            _ => return None,
        })
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        (depth < MOST_NESTED).then_some(())?;
        if let Some(quote) = ['"', '\''].into_iter().find(|quote| self.eat(&quote.to_string())) {
            return self.text(quote).map(Value::Text);
        } else if self.eat("[") {
            return self.items("]", depth).map(Value::List);
        } else if self.eat("{") {
            return self.braced(depth);
        } else if self.eat("(") {
            let start = self.0;
            let mut items = self.items(")", depth)?;
            let has_comma = start[..start.len() - self.0.len() - 1].trim_end().ends_with(',');
            return if items.len() == 1 && !has_comma { items.pop() } else { Some(Value::Tuple(items)) };
        }
        let rest = self.0.trim_start();
        let word;
        (word, self.0) =
            rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && !"._+-".contains(c)).unwrap_or(rest.len()));
        let digits = word.trim_end_matches(['L', 'n']);
        Some(match word {
            "None" | "null" | "NULL" | "nullptr" | "undefined" => Value::Nothing,
            "True" | "true" | "False" | "false" => Value::Truth(word.len() == 4),
            _ if digits.strip_prefix('-').unwrap_or(digits).bytes().all(|byte| byte.is_ascii_digit())
                && digits.ends_with(|c: char| c.is_ascii_digit()) =>
            {
                Value::Whole(digits.to_owned())
            }
            _ => match word.parse().or_else(|_| word.trim_end_matches(['f', 'F']).parse()) {
                Ok(real) => Value::Real(real),
                Err(_) => self.named(word, depth)?,
            },
        })
    }
}

impl Value {
    /// The value that `text` is a literal for, in any of the five languages.
    pub fn read(text: &str) -> Option<Self> {
        let mut reader = Reader(text);
        reader.value(0).filter(|_| reader.0.trim().is_empty())
    }

    fn number(&self, leeway: Leeway) -> Option<f64> {
        match self {
            Self::Whole(digits) => digits.parse().ok(),
            Self::Real(real) => Some(*real),
            Self::Truth(truth) if leeway.is_c => Some(f64::from(*truth)),
            Self::Text(text) if leeway.is_c && text.len() == 1 => text.bytes().next().map(f64::from),
            _ => None,
        }
    }

    /// Whether `given` is right, where this is the answer.
    pub fn is_met_by(&self, given: &Self, leeway: Leeway) -> bool {
        let in_order = |own: &[Self], its: &[Self]| {
            own.len() == its.len() && own.iter().zip(its).all(|(own, its)| own.is_met_by(its, leeway))
        };
        match (self, given) {
            (Self::Whole(own), Self::Whole(its)) | (Self::Text(own), Self::Text(its)) => own == its,
            (Self::List(own), Self::List(its)) | (Self::Tuple(own), Self::Tuple(its)) => in_order(own, its),
            (Self::Tuple(own) | Self::Set(own), Self::List(its))
            | (Self::List(own) | Self::Set(own), Self::Tuple(its)) => !leeway.has_tuples && in_order(own, its),
            (Self::Map(own), Self::List(its) | Self::Set(its)) => {
                !leeway.has_tuples && own.is_empty() && its.is_empty()
            }
            (Self::Set(own), Self::Set(its)) => {
                own.len() == its.len() && own.iter().all(|own| its.iter().any(|its| own.is_met_by(its, leeway)))
            }
            (Self::Map(own), Self::Map(its)) => {
                own.len() == its.len()
                    && own.iter().all(|own| {
                        its.iter().any(|its| own.0.is_met_by(&its.0, leeway) && own.1.is_met_by(&its.1, leeway))
                    })
            }
            (Self::Changes(own), Self::Changes(its)) => own.is_met_by(its, leeway),
            (Self::Prints(own), Self::Prints(its)) => {
                own.trim_end().lines().map(str::trim_end).eq(its.trim_end().lines().map(str::trim_end))
            }
            // C has no truths but numbers, of which every one but 0 is true.
            (Self::Truth(own), Self::Whole(its)) if leeway.is_c => *own == (its != "0"),
            _ => match (self.number(leeway), given.number(leeway)) {
                (Some(own), Some(its)) => {
                    let usual =
                        if matches!(self, Self::Real(_)) { leeway.tolerance.unwrap_or(TOLERANCE) } else { 1e-12 };
                    own == its
                        || own.is_nan() && its.is_nan()
                        || own.is_finite()
                            && (own - its).abs()
                                <= usual * own.abs().max(if leeway.tolerance.is_some() { 1.0 } else { 1e-3 })
                }
                _ => self == given,
            },
        }
    }

    /// The class of an object in it that says nothing of itself, so that any other would be equal to it.
    pub fn opaque(&self) -> Option<&str> {
        match self {
            Self::Object(class, text) => text.is_empty().then_some(class),
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => items.iter().find_map(Self::opaque),
            Self::Map(pairs) => pairs.iter().find_map(|(_, value)| value.opaque()),
            Self::Changes(after) => after.opaque(),
            _ => None,
        }
    }

    /// What a call with this result does, as in "should return 3" or "returns 3".
    pub fn deed(&self, is_python: bool, ending: &str) -> String {
        let shown = |value: &Self| if is_python { value.to_string() } else { format!("{value:#}") };
        match self {
            Self::Prints(text) => format!("print{ending} {}", shown(&Self::Text(text.trim_end().to_owned()))),
            Self::Raises(name) => format!("{}{ending} {name}", if is_python { "raise" } else { "throw" }),
            Self::Changes(after) => format!(
                "leave{ending} its arguments as {}",
                shown(after).trim_start_matches('[').rsplit_once(']').map_or("", |(inner, _)| inner)
            ),
            Self::Object(class, text) if text.is_empty() => format!("return{ending} a {class}"),
            Self::Object(class, text) => format!("return{ending} the {class} {text}"),
            Self::Nothing if !is_python => format!("return{ending} nothing"),
            _ => format!("return{ending} {}", shown(self)),
        }
    }
}

fn write_items(out: &mut fmt::Formatter<'_>, start: &str, items: &[Value], end: &str) -> fmt::Result {
    out.write_str(start)?;
    for (at, item) in items.iter().enumerate() {
        out.write_str(if at > 0 { ", " } else { "" }).and_then(|()| item.fmt(out))?;
    }
    out.write_str(end)
}

/// With `#`, the words are those of the languages that look like C.
impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |text: &str| Self::Text(text.to_owned());
        match self {
            Self::Nothing => out.write_str(if out.alternate() { "null" } else { "None" }),
            Self::Truth(truth) if out.alternate() => write!(out, "{truth}"),
            Self::Truth(truth) => out.write_str(if *truth { "True" } else { "False" }),
            Self::Whole(digits) => out.write_str(digits),
            Self::Real(real) => write!(out, "{real:?}"),
            Self::Text(text) => out.write_str(&serde_json::to_string(text).unwrap_or_default()),
            Self::List(items) => write_items(out, "[", items, "]"),
            Self::Tuple(items) => write_items(out, "(", items, if items.len() == 1 { ",)" } else { ")" }),
            Self::Set(items) if items.is_empty() => out.write_str("set()"),
            Self::Set(items) => write_items(out, "{", items, "}"),
            Self::Map(pairs) => {
                out.write_char('{')?;
                for (at, (key, value)) in pairs.iter().enumerate() {
                    write_items(out, if at > 0 { ", " } else { "" }, std::slice::from_ref(key), ": ")?;
                    value.fmt(out)?;
                }
                out.write_char('}')
            }
            Self::Object(class, said) => write_items(out, "object(", &[text(class), text(said)], ")"),
            Self::Prints(printed) => write_items(out, "prints(", &[text(printed)], ")"),
            Self::Raises(name) => write_items(out, "raises(", &[text(name)], ")"),
            Self::Changes(after) => write_items(out, "changes(", std::slice::from_ref(after), ")"),
        }
    }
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
