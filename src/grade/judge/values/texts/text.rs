//! A text that the solution makes from its input.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    Letters,
    /// One character, which may be a comma or a space.
    Character,
    /// A number with letters for digits, which may be in either case.
    Numeral,
}

#[derive(Clone, Debug)]
pub struct Text {
    pub name: String,
    pub kind: TextKind,
    /// The solution's words before it.
    pub lead: String,
    /// What it is in each case, line by line. A case that lacks it has no lines.
    pub by_case: Vec<Vec<String>>,
}

impl Text {
    pub fn describe(&self) -> String {
        let example = self.by_case.iter().flatten().find(|text| !text.is_empty()).map_or("", String::as_str);
        let place = if !self.lead.contains(char::is_alphanumeric) {
            String::new()
        } else {
            format!(" after \"{}\"", self.lead)
        };
        format!("{}{place}, such as \"{example}\"", self.name)
    }
}
