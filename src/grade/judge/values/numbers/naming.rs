//! What messages call a number in the solution's output. Whatever differs between the cases is left out of a name, since
//! a case may be secret.

use std::collections::BTreeSet;

use super::table::Table;
use crate::grade::judge::values::label::Label;
use crate::grade::judge::values::page::Line;
use crate::grade::judge::values::value_outcome::quoted;
use crate::grade::reading::english;
use crate::grade::reading::token::Token;

const NAMELESS: &str = "the answer";
const LINKING_VERBS: [&str; 3] = ["is", "are", "was"];
const DETERMINERS: [&str; 4] = ["the", "your", "a", "an"];
const PRONOUNS: [&str; 5] = ["you", "it", "that", "this", "there"];
/// A longer label is a sentence, and makes no name.
const MOST_WORDS_OF_A_LABEL: usize = 7;

/// Names one column of the solution's table.
pub struct Namer<'a> {
    pub table: &'a Table<'a>,
    pub column: usize,
    /// The naming words of the solution's prompts.
    pub prompt_words: &'a BTreeSet<String>,
}

/// The words among `tokens` in lower case, from the first that is no linking verb or determiner.
fn phrase_of(tokens: &[Token]) -> String {
    let words = tokens.iter().filter(|token| token.is_word()).map(|word| word.text.to_lowercase());
    let is_a_lead_in = |word: &String| LINKING_VERBS.contains(&word.as_str()) || DETERMINERS.contains(&word.as_str());
    words.skip_while(is_a_lead_in).collect::<Vec<_>>().join(" ")
}

/// Whether `phrase` is `words`, or those and then a preposition: "total" is the head of "total of all".
fn is_the_head_of(phrase: &str, words: &str) -> bool {
    phrase.strip_prefix(words).is_some_and(|rest| rest.split_whitespace().next().is_none_or(english::is_preposition))
}

impl Namer<'_> {
    /// For each case that has the column, the first line that holds it and the position of its token there.
    fn places(&self) -> impl Iterator<Item = (&Line, usize)> {
        let cells = self.table.columns[self.column].cells.iter().enumerate();
        let first_cells = cells.filter_map(|(run, cells)| Some((run, *cells.first()?)));
        first_cells.map(|(run, cell)| (self.table.line(run, cell), self.table.rows[run][cell].token))
    }

    fn is_typed(&self, token: &Token) -> bool {
        (0..self.table.rows.len()).any(|run| self.table.is_a_typed_name(run, token))
    }

    fn is_in_every_case(&self, token: &Token) -> bool {
        !self.is_typed(token) && self.places().all(|(line, _)| line.tokens.iter().any(|other| other.text == token.text))
    }

    /// Such as `the number in "Leave $#"`.
    pub fn quotation(&self) -> Option<String> {
        let (line, position) = self.places().next().filter(|(line, _)| line.tokens.iter().any(Token::is_word))?;
        let mut text = line.text.clone();
        for (at, token) in line.tokens.iter().enumerate().rev() {
            if at == position {
                text.replace_range(token.span.clone(), "#");
            } else if token.number().is_some() || !self.is_in_every_case(token) {
                text.replace_range(token.span.clone(), "…");
            }
        }
        Some(format!("the number in {}", quoted(&text)))
    }

    /// What leads up to the number, as "The total" does in "The total is 5" and "Total" in "Sum: 4, Total: 5".
    fn lead(&self) -> Option<&[Token]> {
        let (line, position) = self.places().next()?;
        let before = &line.tokens[..position];
        let is_a_link = |token: &Token| token.is_mark_in(":=") || LINKING_VERBS.contains(&token.text.as_str());
        let end = before.iter().rposition(|token| !token.is_mark_in("$€£") && !is_a_link(token))? + 1;
        let start = before[..end].iter().rposition(|token| token.is_mark_in(",;.|")).map_or(0, |at| at + 1);
        let first_word = before[start..end].iter().find(|token| token.is_word())?;
        (before[end..].iter().any(is_a_link) && !english::is_preposition(&first_word.key)).then(|| &before[start..end])
    }

    /// The lead as a name, such as "the cans of paint to buy", if it is only a few words that never change.
    pub fn whole_label(&self) -> Option<String> {
        let lead = self.lead()?;
        let is_plain = lead.iter().all(|token| token.is_word() && self.is_in_every_case(token));
        (is_plain && lead.len() <= MOST_WORDS_OF_A_LABEL).then(|| format!("the {}", phrase_of(lead)))
    }

    /// Whether just two words follow the number, as in "25 dog years", so that the first alone is no name for it.
    fn has_a_unit_of_two_words(&self) -> bool {
        self.places().next().is_some_and(|(line, position)| {
            let rest = line.tokens[position + 1..].iter().filter(|token| !token.is_mark_in(".!"));
            rest.map(Token::names_something).eq([true, true])
        })
    }

    /// A name in place of `short_name`, unless that stands in the solution's line as the name of the number: "Total: 5",
    /// "The total of all is 5", "5 days" or "5 is the median".
    pub fn clearer_name(&self, short_name: &str, may_be_wording: bool) -> Option<String> {
        let (line, position) = self.places().next()?;
        let words = short_name.trim_start_matches("the ").trim_start_matches("value in ").to_lowercase();
        let words = words.as_str();
        if short_name == NAMELESS {
            let has_other_numbers = line.tokens.iter().filter_map(Token::number).count() > 1;
            return self.quotation().filter(|_| has_other_numbers || may_be_wording);
        }
        if phrase_of(&line.tokens[position + 1..]).starts_with(words) {
            return self.quotation().filter(|_| self.has_a_unit_of_two_words() && !words.contains(' '));
        }
        match self.lead().map(phrase_of) {
            Some(lead) if lead.chars().count() == 1 => Some(format!("the value of {lead}")),
            Some(lead) if PRONOUNS.contains(&lead.as_str()) => self.quotation(),
            Some(lead) if is_the_head_of(&lead, words) => None,
            Some(lead) if lead.contains(words) => self.whole_label(),
            _ => self.whole_label().or_else(|| self.quotation()),
        }
    }

    /// The words that all the cases' `labels` have, without what follows "of" and, if possible, without the prompts' words.
    pub fn short_name(&self, labels: &[&Label], is_list: bool) -> String {
        const MOST_WORDS: usize = 3;
        let first_line = self.places().next().map(|(line, _)| line.text.trim().to_lowercase()).unwrap_or_default();
        let is_in_every_label =
            |word: &&Token| labels.iter().all(|label| label.words.iter().any(|other| other.key == word.key));
        let mut words: Vec<&Token> = labels[0].words.iter().filter(is_in_every_label).collect();
        words.retain(|word| !self.is_typed(word));
        if words.iter().any(|word| !self.prompt_words.contains(&word.key)) {
            words.retain(|word| !self.prompt_words.contains(&word.key));
        }
        let mut name: Vec<String> = Vec::new();
        for word in words.iter().filter(|word| word.text.chars().count() > 1).take(MOST_WORDS) {
            let before = first_line.split(&word.text.to_lowercase()).next().unwrap_or_default().to_owned();
            let follows_a_preposition = before.split_whitespace().rev().take(2).any(english::is_preposition);
            if follows_a_preposition && !name.is_empty() {
                break;
            }
            name.push(word.text.to_lowercase());
        }
        match (name.join(" "), words.last()) {
            (name, _) if is_list && name.is_empty() => "the list".to_owned(),
            (name, _) if is_list => format!("the list labelled \"{name}\""),
            (name, Some(unit)) if name.is_empty() => format!("the value in {}", unit.text),
            (name, None) if name.is_empty() => NAMELESS.to_owned(),
            (name, _) => format!("the {name}"),
        }
    }
}
