//! The words that say what a number or a text is.

use std::ops::Range;

use crate::grade::reading::english;
use crate::grade::reading::token::Token;

/// The words that name a value, without fillers.
#[derive(Clone, Debug, Default)]
pub struct Label {
    pub words: Vec<Token>,
}

/// Which of two of the solution's labels a program's label is closer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closer {
    First,
    Second,
    Neither,
}

fn has_naming_word(tokens: &[Token]) -> bool {
    tokens.iter().any(Token::names_something)
}

/// Whether the text that ends in this token leads up to a number, as "Total:" and "the total is" do.
fn leads_to_a_number(token: &Token) -> bool {
    token.is_mark_in(":=>") || token.key == "is"
}

/// How the words between two numbers of a line are shared out.
struct SharedGap {
    /// The earlier number's words end here.
    end_of_earlier: usize,
    /// The later number's words start here.
    start_of_later: usize,
}

/// Shares out the tokens at `gap`. Where nothing shows whose they are, both numbers get them.
fn share_gap(tokens: &[Token], gap: Range<usize>, values: &[usize]) -> SharedGap {
    let is_break = |at: &usize| tokens[*at].is_mark_in(",;|.!(") || tokens[*at].key == "and";
    if let Some(at) = gap.clone().find(is_break) {
        return SharedGap { end_of_earlier: at, start_of_later: at };
    }
    let starts_with_words = has_naming_word(&tokens[..values[0]]);
    let ends_with_words = has_naming_word(&tokens[values[values.len() - 1]..]);
    let last_token = tokens[gap.clone()].iter().rfind(|token| !token.is_mark_in("$€£["));
    if !starts_with_words && ends_with_words {
        SharedGap { end_of_earlier: gap.end, start_of_later: gap.end }
    } else if starts_with_words && (!ends_with_words || last_token.is_some_and(leads_to_a_number)) {
        SharedGap { end_of_earlier: gap.start, start_of_later: gap.start }
    } else {
        SharedGap { end_of_earlier: gap.end, start_of_later: gap.start }
    }
}

impl Label {
    pub fn of(tokens: &[Token]) -> Self {
        Self { words: tokens.iter().filter(|token| token.names_something()).cloned().collect() }
    }

    /// The label of the numbers at `span` in a line. `values` are the ranges of the line's other values. Numbers that
    /// are only wording or echoes do not end a label, so that 7 is the sum in "the sum of 3 and 4 is 7".
    pub fn around(tokens: &[Token], span: &Range<usize>, values: &[Range<usize>]) -> Self {
        let mut starts: Vec<usize> = values.iter().map(|value| value.start).chain([span.start]).collect();
        starts.sort_unstable();
        let start = match values.iter().rfind(|value| value.end <= span.start) {
            Some(earlier) => share_gap(tokens, earlier.end..span.start, &starts).start_of_later,
            None => 0,
        };
        let end = match values.iter().find(|value| value.start >= span.end) {
            Some(later) => share_gap(tokens, span.end..later.start, &starts).end_of_earlier,
            None => tokens.len(),
        };
        Self::of(&tokens[start..end])
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    fn has(&self, word: &Token) -> bool {
        self.words.iter().any(|known| english::is_same_label(&known.key, &word.key))
    }

    /// How many of its words `other` has too.
    pub fn shared_with(&self, other: &Self) -> usize {
        self.words.iter().filter(|word| other.has(word)).count()
    }

    /// How many of its words `other` lacks.
    pub fn missing_from(&self, other: &Self) -> usize {
        self.words.len() - self.shared_with(other)
    }

    /// Labels are more alike if they share more words, and then if this one has fewer words of its own.
    pub fn likeness_to(&self, other: &Self) -> (usize, std::cmp::Reverse<usize>) {
        (other.shared_with(self), std::cmp::Reverse(self.missing_from(other)))
    }

    /// Whether it has a word of `other` as that is written, and not only through a synonym or an abbreviation.
    pub fn repeats_a_word_of(&self, other: &Self) -> bool {
        self.words
            .iter()
            .any(|word| other.words.iter().any(|known| english::stem(&known.text) == english::stem(&word.text)))
    }

    /// Only the words that tell `first` from `second` count. If it has none of those, the shorter label wins where it
    /// is a part of the longer, as "total" is of "total tax".
    pub fn closer_of(&self, first: &Self, second: &Self) -> Closer {
        let telling = |label: &Self, other: &Self| label.words.iter().any(|word| !other.has(word) && self.has(word));
        match (telling(first, second), telling(second, first)) {
            (true, false) => Closer::First,
            (false, true) => Closer::Second,
            (false, false) if first.shared_with(self) > 0 => {
                match (first.missing_from(second), second.missing_from(first)) {
                    (0, 1..) => Closer::First,
                    (1.., 0) => Closer::Second,
                    _ => Closer::Neither,
                }
            }
            _ => Closer::Neither,
        }
    }

    /// Its words in lower case, for a question.
    pub fn text(&self) -> String {
        let words: Vec<String> = self.words.iter().map(|word| word.text.to_lowercase()).collect();
        words.join(" ")
    }
}
