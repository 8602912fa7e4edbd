//! The setting `file`: a start that the program reads from its working folder.

use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::grade::games::boards::board_lines;
use crate::grade::games::inputs::one_a_line;
use crate::grade::games::setting_checks::SettingError;

/// What a first line may hold.
const HEADER_NAMES: [&str; 4] = ["rows", "cols", "size", "generations"];

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BoardFile {
    pub name: String,
    /// The numbers on its first line, if it has any.
    pub header: Vec<String>,
    /// Whether each number of the header has a line of its own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    one_number_a_line: bool,
    alive: char,
    dead: char,
    /// What stands between two cells.
    between: String,
}

impl Default for BoardFile {
    fn default() -> Self {
        Self {
            name: "board.txt".to_owned(),
            header: Vec::new(),
            one_number_a_line: false,
            alive: '*',
            dead: '.',
            between: String::new(),
        }
    }
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
}

impl BoardFile {
    pub fn check(&self) -> Result<(), SettingError> {
        if !is_plain_name(&self.name) {
            return Err(("file", "the file's name must be a plain one, such as board.txt".to_owned()));
        }
        if !self.header.iter().all(|name| HEADER_NAMES.contains(&name.as_str())) {
            return Err(("file", format!("the file's header may list {}", HEADER_NAMES.join(", "))));
        }
        if self.alive == self.dead {
            return Err(("file", "the file needs different characters for alive and dead".to_owned()));
        }
        Ok(())
    }

    /// The file for a run of so many `generations` from `start`.
    pub fn contents(&self, start: &Board, generations: usize) -> String {
        let mut numbers = Vec::new();
        for name in &self.header {
            let number = match name.as_str() {
                "cols" => start.cols(),
                "generations" => generations,
                _ => start.rows(),
            };
            numbers.push(number.to_string());
        }
        let mut lines = board_lines(start, self.alive, self.dead, &self.between);
        if !numbers.is_empty() {
            lines.insert(0, numbers.join(if self.one_number_a_line { "\n" } else { " " }));
        }
        one_a_line(lines)
    }
}
