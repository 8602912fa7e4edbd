//! The output of a solution that says the same whatever it is given, such as a greeting. All its words are looked for.

use crate::grade::judge::values::page::Page;
use crate::grade::judge::values::value_outcome::{Likely, ValueOutcome, fault, is_that_the_same, quoted};
use crate::text::plural;

pub const NAME: &str = "the words";

#[derive(Clone, Debug)]
pub struct FixedText {
    text: String,
    /// The words of each different line, and how often it is printed.
    lines: Vec<FixedLine>,
}

#[derive(Clone, Debug)]
struct FixedLine {
    text: String,
    words: Vec<String>,
    count: usize,
}

fn text_of(page: &Page) -> String {
    page.statements().map(|line| line.text.trim()).collect::<Vec<_>>().join(" / ")
}

impl FixedText {
    pub fn learn(page: &Page) -> Option<Self> {
        let mut lines: Vec<FixedLine> = Vec::new();
        for line in page.statements() {
            let words: Vec<String> =
                line.tokens.iter().filter(|token| token.is_word()).map(|token| token.key.to_lowercase()).collect();
            match lines.iter_mut().find(|known| known.words == words) {
                Some(known) => known.count += 1,
                None => lines.push(FixedLine { text: line.text.trim().to_owned(), words, count: 1 }),
            }
        }
        lines.retain(|line| !line.words.is_empty());
        if lines.is_empty() { None } else { Some(Self { text: text_of(page), lines }) }
    }

    pub fn describe(&self) -> String {
        format!("{NAME} {}", quoted(&self.text))
    }

    pub fn outcome(&self, page: &Page) -> ValueOutcome {
        let tokens = page.lines.iter().flat_map(|line| &line.tokens);
        let words: Vec<String> = tokens.filter(|token| token.is_word()).map(|token| token.key.to_lowercase()).collect();
        let mut earliest = 0;
        for line in &self.lines {
            let starts = words.windows(line.words.len()).enumerate().filter(|(_, shown)| *shown == line.words);
            let starts: Vec<usize> = starts.map(|(start, _)| start).collect();
            let Some(&start) = starts.iter().find(|&&start| start >= earliest) else { return self.without(line, page) };
            if line.count > 1 && starts.len() != line.count {
                let times = plural(line.count, "time");
                let message = format!(
                    "it should say {} {times}, and yours says it {}",
                    quoted(&line.text),
                    plural(starts.len(), "time")
                );
                return ValueOutcome::Wrong(fault(message, None));
            }
            earliest = start + line.words.len();
        }
        ValueOutcome::Right
    }

    /// The outcome of a `page` that lacks `line`, or has it too early.
    fn without(&self, line: &FixedLine, page: &Page) -> ValueOutcome {
        let shown = text_of(page);
        let should = format!("it should say {}", quoted(&line.text));
        if shown.is_empty() {
            return ValueOutcome::Wrong(fault(format!("{should}, and yours says nothing"), None));
        }
        let fault = fault(format!("{should}, and yours says {}", quoted(&shown)), None);
        ValueOutcome::ask(is_that_the_same(&quoted(&self.text), &quoted(&shown)), Likely::Unknown, fault)
    }
}
