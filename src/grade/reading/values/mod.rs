//! Reads what a program says, whatever its wording.
//!
//! The solution's runs are set side by side. What they share is wording, and what only repeats the input is an echo.
//! The rest are its values: numbers, lists, words that change, texts and boards. A student's runs are read in the same
//! way, and each value is looked for among theirs.

mod boards;
mod figures;
mod lists;
mod number;
mod numbers;
mod page;
mod phrases;
mod scalars;
mod texts;
mod token;
mod vocabulary;

use std::collections::BTreeSet;

use self::boards::Board;
use self::figures::{Figure, Part};
use self::lists::List;
use self::numbers::Quantity;
use self::page::Page;
pub use self::page::PrintedText;
use self::phrases::Choice;
use self::scalars::Scalars;
use self::texts::Text;
use self::token::{Notation, Token};
pub use self::vocabulary::is_same_label;

/// What is found of one value in one run.
#[derive(Clone, Debug)]
pub struct Fact {
    /// How much of it is right, from 0 to 1.
    pub earned: f64,
    pub fault: Option<String>,
    /// Whether only a person can tell if that is a fault.
    pub is_doubtful: bool,
    /// The line and column in the transcript.
    pub place: Option<(usize, usize)>,
}

impl Fact {
    fn right() -> Self {
        Self { earned: 1.0, fault: None, is_doubtful: false, place: None }
    }

    pub fn wrong(fault: impl Into<String>, place: Option<(usize, usize)>) -> Self {
        Self { earned: 0.0, fault: Some(fault.into()), is_doubtful: false, place }
    }

    pub fn doubt(fault: impl Into<String>, place: Option<(usize, usize)>) -> Self {
        Self { is_doubtful: true, ..Self::wrong(fault, place) }
    }
}

/// The values in a solution's runs.
#[derive(Clone, Debug, Default)]
pub struct ExpectedValues {
    cases: usize,
    quantities: Vec<Quantity>,
    choices: Vec<Choice>,
    texts: Vec<Text>,
    board: Option<Board>,
    masks_echoes: bool,
    /// Whether nothing changes from run to run, so that all is looked for.
    pub is_constant: bool,
    /// The lines whose numbers never change, and so are not looked for.
    pub constants: Vec<String>,
}

/// The words of `text` that name something, as they are compared.
pub fn naming_words(text: &str) -> Vec<String> {
    Notation::Parts.tokens(text).into_iter().filter(Token::is_content).map(|token| token.key).collect()
}

impl ExpectedValues {
    /// Learns from one run for each case. With `takes_all`, what is the same in every run counts too.
    pub fn learn(runs: &[PrintedText], tolerance: Option<f64>, takes_all: bool) -> Self {
        let plain = || Self::learn_with(runs, tolerance, &[Part::Value], true, false);
        let with_echoes = || Self::learn_with(runs, tolerance, &[Part::Value, Part::Echo], false, false);
        let whole = || Self::learn_with(runs, tolerance, &[Part::Value, Part::Echo, Part::Wording], false, true);
        let found = Some(plain()).filter(|key| !key.is_empty());
        found
            .or_else(|| takes_all.then(with_echoes).filter(|key| !key.is_empty()))
            .or_else(|| takes_all.then(whole))
            .unwrap_or_else(plain)
    }

    fn learn_with(
        runs: &[PrintedText],
        tolerance: Option<f64>,
        parts: &[Part],
        masks_echoes: bool,
        takes_all: bool,
    ) -> Self {
        let printed: Vec<&str> = runs.iter().flat_map(|run| &run.lines).map(|line| line.text.as_str()).collect();
        let mut page = Page::new(runs, Notation::of(&printed.join("\n")), masks_echoes);
        page.retain(|line| !line.printed.is_prompt);
        let board = Board::of(&page);
        page.retain(|line| !board.as_ref().is_some_and(|board| board.holds(line)));
        let (texts, rows) = texts::texts(&page, runs);
        page.mask(&rows);
        let figures = figures::figures(&page, false);
        let asked: BTreeSet<String> = runs.iter().flat_map(|run| naming_words(&run.asked)).collect();
        let quantities = numbers::quantities(&figures, parts, &asked, tolerance);
        let choices = phrases::choices(&page, &figures, takes_all && quantities.is_empty());
        let is_constant = |row: usize| {
            let own = || figures[0].iter().filter(move |figure| figure.place.0 == row);
            own().any(|figure| figure.part == Part::Wording) && own().all(|figure| figure.part != Part::Value)
        };
        let constants =
            page.runs.first().into_iter().flatten().filter(|line| !takes_all && is_constant(line.printed.row));
        let constants = constants.map(|line| line.printed.text.trim().to_owned()).collect();
        Self { cases: runs.len(), quantities, choices, texts, board, masks_echoes, is_constant: takes_all, constants }
    }

    pub fn is_empty(&self) -> bool {
        self.describe().is_empty()
    }

    /// What is looked for, a few words each.
    pub fn describe(&self) -> Vec<String> {
        let quantity = |own: &Quantity| {
            let example = own.runs.iter().max_by_key(|values| values.len().min(2)).into_iter().flatten();
            let shown: Vec<String> = example.map(|(number, _)| number.short()).collect();
            format!(
                "{}, such as {}{}",
                own.name,
                shown[..shown.len().min(6)].join(" "),
                if shown.len() > 6 { " ..." } else { "" }
            )
        };
        let words = self.choices.iter().map(Choice::describe).chain(self.texts.iter().map(Text::describe));
        self.quantities.iter().map(quantity).chain(words).chain(self.board.iter().map(Board::describe)).collect()
    }

    /// Whether `text` holds every number of this case somewhere. One that does not cannot be right.
    pub fn may_be_in(&self, case: usize, text: &str) -> bool {
        let tokens: Vec<Token> = Notation::ALL
            .into_iter()
            .flat_map(|notation| text.lines().flat_map(move |line| notation.tokens(line)))
            .collect();
        let mut wanted = self.quantities.iter().flat_map(|own| own.runs[case].iter().take(8));
        wanted.all(|(number, precision)| {
            tokens.iter().filter_map(Token::number).any(|given| number.is_met_by(given, *precision))
        })
    }

    /// Whether a run has just the solution's numbers in the solution's order, and no label says otherwise.
    fn is_in_step(&self, case: usize, figures: &[Figure]) -> bool {
        let mut in_order: Vec<&Quantity> = self.quantities.iter().collect();
        in_order.sort_by_key(|own| own.places[case]);
        let wanted: Vec<_> =
            in_order.into_iter().flat_map(|own| own.runs[case].iter().map(move |item| (own, item))).collect();
        let given: Vec<&Figure> = figures.iter().filter(|figure| figure.is_free()).collect();
        wanted.len() == given.len()
            && wanted.iter().zip(given).all(|((own, (number, precision)), figure)| {
                number.is_met_by(&figure.number, *precision) && !own.disowns(figure, &self.quantities, case)
            })
    }

    fn number_facts(&self, page: &Page, cases: &[usize]) -> Vec<Vec<Fact>> {
        let mut by_case: Vec<Option<Vec<Figure>>> = vec![None; self.cases];
        figures::figures(page, true).into_iter().zip(cases).for_each(|(figures, &case)| by_case[case] = Some(figures));
        let scalars = Scalars::new(&self.quantities, &by_case);
        let (mut facts, taken): (Vec<Vec<Fact>>, Vec<BTreeSet<usize>>) =
            (0..self.cases).map(|case| scalars.facts(case)).unzip();
        for quantity in self.quantities.iter().filter(|own| own.is_list) {
            let open = |(case, figures): (usize, _)| {
                let numbered = Option::<Vec<Figure>>::as_ref(figures)?.iter().enumerate();
                let is_open = |(at, figure): &(usize, &Figure)| {
                    !taken[case].contains(at) && !quantity.disowns(figure, &self.quantities, case)
                };
                Some(numbered.filter(is_open).map(|(_, figure)| figure).collect())
            };
            let list = List::find(quantity, by_case.iter().enumerate().map(open).collect());
            cases.iter().for_each(|&case| facts[case].extend(list.fact(case)));
        }
        let of_case = |&case: &usize| {
            let own = std::mem::take(&mut facts[case]);
            if self.is_in_step(case, by_case[case].as_deref().unwrap_or_default()) {
                vec![Fact::right(); own.len()]
            } else {
                own
            }
        };
        cases.iter().map(of_case).collect()
    }

    fn facts_in(&self, notation: Notation, cases: &[usize], runs: &[PrintedText]) -> Vec<Vec<Fact>> {
        let mut page = Page::new(runs, notation, self.masks_echoes);
        let boards: Vec<Option<Fact>> =
            cases.iter().enumerate().map(|(run, &case)| self.board.as_ref()?.fact(&page, run, case)).collect();
        if let Some(board) = &self.board {
            page.retain(|line| !board.holds(line));
        }
        let mut facts = self.number_facts(&page, cases);
        let choices = self.choices.iter().map(|choice| choice.facts(&page, cases));
        for found in choices.chain(self.texts.iter().map(|text| text.facts(&page, cases))).chain([boards]) {
            facts.iter_mut().zip(found).for_each(|(all, fact)| all.extend(fact));
        }
        facts
    }

    /// What is found in a program's `runs`, which are of these `cases`.
    pub fn facts(&self, cases: &[usize], runs: &[PrintedText]) -> Vec<Vec<Fact>> {
        let has_commas = runs.iter().flat_map(|run| &run.lines).any(|line| Notation::matters_in(&line.text));
        let notations = Notation::ALL.into_iter().take(if has_commas { 3 } else { 1 }).rev();
        let earned = |facts: &Vec<Vec<Fact>>| facts.iter().flatten().map(|fact| fact.earned - 0.5).sum::<f64>();
        notations
            .map(|notation| self.facts_in(notation, cases, runs))
            .max_by(|one, other| earned(one).total_cmp(&earned(other)))
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    const PIECES: &str = "1|2|-3|007|4.5|1,234.5|9,5|1e9|1e999|0x1F|.5|99999999999999999999999| | | |\n|\n|\n|,|.|:|-|*|**|#|$|é|漢|\
        A|a|not|no|yes|even|odd|is|of|and|sum|ab|ba|(|]|?|\u{1}|\u{2}";

    fn runs(dice: &mut Dice, count: usize) -> Vec<PrintedText> {
        let pieces: Vec<&str> = PIECES.split('|').collect();
        let mut text = |most: u32| {
            (0..dice.below(most)).map(|_| pieces[dice.below(pieces.len() as u32) as usize]).collect::<String>()
        };
        let (start, end) = (text(8), text(5));
        (0..count).map(|_| PrintedText::of_text(vec![text(3)], &format!("{start}{}{end}", text(9)))).collect()
    }

    #[test]
    fn anything_can_be_read_and_silence_is_never_right() {
        let mut dice = Dice::new(5);
        for round in 0..600 {
            let cases: Vec<usize> = (0..1 + round % 5).collect();
            let key = ExpectedValues::learn(&runs(&mut dice, cases.len()), None, true);
            assert_eq!(key.facts(&cases, &runs(&mut dice, cases.len())).len(), cases.len());
            let silent = key.facts(&cases, &vec![PrintedText::default(); cases.len()]);
            assert_eq!(silent.iter().flatten().any(|fact| fact.fault.is_some()), !key.is_empty(), "{key:?}");
        }
    }
}
