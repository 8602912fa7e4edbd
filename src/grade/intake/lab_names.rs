//! Tells which exercise of a lab a file or a folder is named for.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::model::name_forms::key;
use crate::grade::regex;

/// A shorter name, such as `a` or `2`, is found inside too many others.
const SHORTEST_INNER_NAME: usize = 2;

/// The words of `name`, in lower case. `lab2_BMICalculator` has four.
fn words(name: &str) -> Vec<String> {
    static WORD_WITH_A_CAPITAL: LazyLock<Regex> = LazyLock::new(|| regex(r"\p{Lu}\p{Ll}"));
    static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"\p{Lu}+[\p{Ll}\pM]*|[\p{Ll}\p{Lo}\pM]+|\pN+"));
    let spaced = WORD_WITH_A_CAPITAL.replace_all(name, " $0");
    WORD.find_iter(&spaced).map(|word| key(word.as_str())).collect()
}

/// Whether some of `words` in a row spell `wanted`.
fn spell(words: &[String], wanted: &str) -> bool {
    (1..=words.len()).any(|count| words.windows(count).any(|window| window.concat() == wanted))
}

/// The names by which each exercise of a lab is known.
#[derive(Clone, Default)]
pub struct ExerciseNames {
    /// Each name's key, with the position of its exercise.
    keys: Vec<(usize, String)>,
}

impl ExerciseNames {
    pub fn new(names_by_exercise: impl IntoIterator<Item = Vec<String>>) -> Self {
        let mut keys = Vec::new();
        for (exercise, names) in names_by_exercise.into_iter().enumerate() {
            keys.extend(names.iter().map(|name| (exercise, key(name))).filter(|(_, key)| !key.is_empty()));
        }
        Self { keys }
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The exercise that is called just `name`, but for letter case and punctuation.
    pub fn called(&self, name: &str) -> Option<usize> {
        let name = key(name);
        only_exercise(self.keys.iter().filter(|(_, key)| *key == name))
    }

    /// Whether a name of `exercise` is among the words of `name`, whatever else is.
    pub fn mentions(&self, name: &str, exercise: usize) -> bool {
        let words = words(name);
        self.keys
            .iter()
            .any(|(owner, key)| *owner == exercise && key.len() >= SHORTEST_INNER_NAME && spell(&words, key))
    }

    /// The exercise that is called `name`, or else the only one whose name is among its words.
    pub fn found_in(&self, name: &str) -> Option<usize> {
        let words = words(name);
        let can_be_inside = |key: &str| key.len() >= SHORTEST_INNER_NAME && key.contains(char::is_alphabetic);
        let found: Vec<_> = self.keys.iter().filter(|(_, key)| can_be_inside(key) && spell(&words, key)).collect();
        // `my_tip_split` is named for `tip-split`, and not for `tip` as well.
        let is_part_of_another = |key: &String| found.iter().any(|(_, other)| other != key && other.contains(key));
        self.called(name).or_else(|| only_exercise(found.iter().copied().filter(|(_, key)| !is_part_of_another(key))))
    }
}

fn only_exercise<'k>(mut found: impl Iterator<Item = &'k (usize, String)>) -> Option<usize> {
    let (first, _) = found.next()?;
    found.all(|(exercise, _)| exercise == first).then_some(*first)
}

#[cfg(test)]
mod tests {
    use super::ExerciseNames;

    #[test]
    fn a_name_is_found_by_whole_words_only() {
        let exercises = ["tip", "tip-split", "leap-year", "ex1", "2", "bmi"];
        let names = ExerciseNames::new(exercises.map(|name| vec![name.to_owned()]));
        let found = |name: &str| names.found_in(name).map(|at| exercises[at]);
        let named = [
            ("TIP", "tip"),
            ("lab1_tip (2)", "tip"),
            ("AdaTipSplit", "tip-split"),
            ("my_leapyear", "leap-year"),
            ("Ex1_final", "ex1"),
            ("BMICalculator", "bmi"),
            ("lab_BMI_2", "bmi"),
            ("2", "2"),
        ];
        for (name, exercise) in named {
            assert_eq!(found(name), Some(exercise), "{name}");
        }
        for name in ["multiply", "ex10", "lab2", "tip_and_leap_year", "SUBMIT"] {
            assert_eq!(found(name), None, "{name}");
        }
    }
}
