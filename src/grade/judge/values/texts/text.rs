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
    /// Where it first comes among the solution's lines, in each case that has it.
    pub line_by_case: Vec<Option<usize>>,
    /// What it is in each case, line by line. A case that lacks it has no lines.
    pub by_case: Vec<Vec<String>>,
}

impl Text {
    /// Its name, and the words before it, which tell it from other texts.
    pub fn full_name(&self) -> String {
        if self.lead.contains(char::is_alphanumeric) {
            format!("{} after \"{}\"", self.name, self.lead)
        } else {
            self.name.clone()
        }
    }

    pub fn describe(&self) -> String {
        let example = self.by_case.iter().flatten().find(|text| !text.is_empty()).map_or("", String::as_str);
        format!("{}, such as \"{example}\"", self.full_name())
    }
}
