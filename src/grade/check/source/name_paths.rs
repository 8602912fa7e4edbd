//! A qualified name, as a list of its parts.

/// A name from the outside in, as in `Integer.toBinaryString`. An empty first part is a value of unknown type.
pub type NamePath = Vec<String>;

/// The words in `text`, whatever stands between them.
pub fn name_parts(text: &str) -> NamePath {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

pub fn unknown_value() -> NamePath {
    vec![String::new()]
}

/// The path of the member `name` of `owner`.
pub fn member_of(owner: &[String], name: &str) -> NamePath {
    [owner, &[name.to_owned()]].concat()
}
