//! All the values that the solution shows in one output: on the screen, or in one file.

use super::altered_lines::SolutionsLines;
use super::boards::{self, Board};
use super::input_order::{self, InputOrder};
use super::numbers;
use super::numbers::places::Places;
use super::numbers::quantity::{self, Echoes, Need, Quantity};
use super::numbers::table::{Content, Table};
use super::page::{self, Page};
use super::settings::ValueSettings;
use super::texts::fixed::{self, FixedText};
use super::texts::{Text, learning, naming, search};
use super::value_outcome::{RunOutcomes, ValueOutcome, count_faults};
use super::words::answer::Answers;
use super::words::matching::Matching;
use crate::grade::model::results::TeacherAnswers;
use crate::grade::reading::token::{self, Notation, Token};

/// What counts as a value. Each is tried only if those before it find nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum LookFor {
    ComputedValues,
    EchoedInputToo,
    Everything,
}

#[derive(Clone, Debug, Default)]
pub struct ExpectedValues {
    board: Option<Board>,
    texts: Vec<Text>,
    quantities: Vec<Quantity>,
    answers: Answers,
    input_order: Option<InputOrder>,
    fixed_text: Option<FixedText>,
    lines: SolutionsLines,
    /// Whether the solution itself ever prints something like "NaN".
    prints_non_numbers: bool,
    /// Whether what is the same in every case is taken for wording.
    pub has_contrast: bool,
    /// The lines whose numbers never change, and so are not looked for.
    pub constants: Vec<String>,
    /// The name of each value, before the teacher has renamed or ignored any.
    pub names: Vec<String>,
}

/// `pages` without what no program means as part of its answer.
fn cleaned(mut pages: Vec<Page>) -> Vec<Page> {
    page::drop_dashes_after_colons(&mut pages);
    page::drop_repeated_opening(&mut pages);
    pages
}

fn tokenized(pages: &[Page], notation: Notation) -> Vec<Page> {
    pages.iter().map(|page| page.clone().tokenized(notation)).collect()
}

/// The lines of the first case that hold numbers, all of which are taken for wording.
fn constant_lines(table: &Table<'_>) -> Vec<String> {
    let lines = table.rows[0].chunk_by(|one, next| one.line == next.line);
    let constant = lines.filter(|cells| {
        cells.iter().any(|cell| table.content(cell) == Content::Wording)
            && cells.iter().all(|cell| matches!(table.content(cell), Content::Wording | Content::Echo))
    });
    let constant = constant.map(|cells| &table.pages[0].lines[cells[0].line]);
    constant.filter(|line| !line.is_prompt).map(|line| line.text.trim().to_owned()).collect()
}

impl ExpectedValues {
    /// Learns from one page for each case. With `may_fall_back`, a solution that computes nothing has its echoes or its
    /// wording looked for.
    pub fn learn(pages: Vec<Page>, settings: &ValueSettings, may_fall_back: bool) -> Self {
        let pages = cleaned(pages);
        let texts: Vec<&str> = pages.iter().flat_map(|page| &page.lines).map(|line| line.text.as_str()).collect();
        let pages = tokenized(&pages, Notation::of(&texts.join("\n")));
        let mut expected = Self::learn_with(pages.clone(), settings, LookFor::ComputedValues);
        for look_for in [LookFor::EchoedInputToo, LookFor::Everything] {
            if may_fall_back && expected.describe().is_empty() {
                expected = Self::learn_with(pages.clone(), settings, look_for);
            }
        }
        expected.apply(settings);
        expected
    }

    fn learn_with(mut pages: Vec<Page>, settings: &ValueSettings, look_for: LookFor) -> Self {
        let has_contrast = look_for != LookFor::Everything && page::have_contrast(&pages);
        let echoes = if look_for == LookFor::ComputedValues { Echoes::AreOptional } else { Echoes::AreTheAnswer };
        let board = Board::learn(&pages, has_contrast);
        if let Some(board) = &board {
            board.remove_from(&mut pages);
        }
        let (texts, lines_with_text) = learning::take_texts(&mut pages, echoes);
        let table = Table::new(&pages, has_contrast);
        let quantities = quantity::learn(&table, echoes, &lines_with_text, settings);
        let mut expected =
            Self { board, texts, quantities, has_contrast, constants: constant_lines(&table), ..Self::default() };
        expected.lines = SolutionsLines::learn(&table);
        expected.input_order = InputOrder::learn(&pages);
        expected.prints_non_numbers = pages.iter().any(|page| numbers::line_with_non_number(page).is_some());
        if has_contrast || !expected.describe().is_empty() {
            expected.answers = Answers::learn(&table, &expected.quantities, has_contrast);
        } else {
            expected.fixed_text = FixedText::learn(&pages[0]);
        }
        expected
    }

    /// Renames and ignores values, and requires decimals, as the teacher says.
    fn apply(&mut self, settings: &ValueSettings) {
        self.names.extend(self.board.iter().map(|_| boards::NAME.to_owned()));
        self.board.take_if(|_| settings.ignores(boards::NAME));
        self.names.extend(self.input_order.iter().map(|_| input_order::NAME.to_owned()));
        self.input_order.take_if(|_| settings.ignores(input_order::NAME));
        self.names.extend(self.fixed_text.iter().map(|_| fixed::NAME.to_owned()));
        self.names.extend(self.texts.iter().map(|text| text.name.clone()));
        self.texts.retain(|text| !settings.ignores(&text.name));
        for text in &mut self.texts {
            text.name = settings.name_for(&text.name);
        }
        for quantity in self.quantities.iter_mut().filter(|quantity| quantity.need != Need::Echo) {
            let names: Vec<String> = quantity.clearer_name.iter().chain([&quantity.name]).cloned().collect();
            if names.iter().any(|name| settings.ignores(name)) {
                quantity.need = Need::Ignored;
            }
            let has_decimals = quantity.precision.decimals.is_some();
            quantity.precision.required_decimals =
                names.iter().find_map(|name| settings.decimals_of(name, has_decimals));
            quantity.name = names.iter().find_map(|name| settings.new_name(name)).unwrap_or(&names[0]).to_owned();
            self.names.extend(names);
        }
        for answer in &mut self.answers.all {
            self.names.push(answer.statement.text.clone());
            answer.is_ignored = settings.ignores(&answer.statement.text);
        }
    }

    /// What is looked for, a few words each.
    pub fn describe(&self) -> Vec<String> {
        let quantities = self.quantities.iter().filter(|quantity| quantity.earns_points());
        let mut lines: Vec<String> = quantities.map(Quantity::describe).collect();
        lines.extend(self.answers.describe());
        lines.extend(self.texts.iter().map(Text::describe));
        lines.extend(self.board.iter().map(Board::describe));
        lines.extend(self.fixed_text.iter().map(FixedText::describe));
        // The order earns no points, so it is nothing to look for by itself.
        if !lines.is_empty() && self.input_order.is_some() {
            lines.push(input_order::NAME.to_owned());
        }
        lines
    }

    /// Whether `output` holds every number of `case` somewhere. One that does not cannot be right.
    pub fn may_be_in(&self, case: usize, output: &str) -> bool {
        let mut tokens: Vec<Token> = Vec::new();
        for notation in Notation::ALL {
            tokens.extend(output.lines().flat_map(|line| token::tokens(line, notation)));
        }
        self.quantities.iter().filter(|quantity| quantity.need == Need::Answer).all(|quantity| {
            let mut wanted = quantity.by_case[case].numbers.iter().take(8);
            wanted.all(|wanted| {
                tokens.iter().filter_map(Token::number).any(|shown| quantity.precision.is_met(wanted, shown))
            })
        })
    }

    fn outcomes_of_tokenized(&self, mut pages: Vec<Page>, teacher: &TeacherAnswers) -> Vec<RunOutcomes> {
        let mut all = vec![RunOutcomes::default(); pages.len()];
        for (run, outcomes) in all.iter_mut().enumerate() {
            outcomes.values.extend(self.board.as_ref().and_then(|board| board.outcome(&pages, run)));
            outcomes.values.extend(self.fixed_text.as_ref().map(|text| text.outcome(&pages[run])));
        }
        if let Some(board) = &self.board {
            board.remove_from(&mut pages);
        }
        let pages_with_texts = if self.texts.is_empty() { Vec::new() } else { pages.clone() };
        for text in &self.texts {
            for (run, outcome) in search::take(text, &mut pages).into_iter().enumerate() {
                let mix_ups = naming::mix_ups(text, &self.texts, &pages_with_texts[run]);
                all[run]
                    .values
                    .extend(outcome.map(|found| ValueOutcome::of_all([found].into_iter().chain(mix_ups), teacher)));
            }
        }
        let table = Table::new(&pages, self.has_contrast && page::have_contrast(&pages));
        let places = Places::find(&table, &self.quantities);
        let worded_pages = numbers::with_choices_as_words(&places, self.answers.all.len());
        let words = Matching::new(&self.answers, &worded_pages, teacher);
        for (run, outcomes) in all.iter_mut().enumerate() {
            outcomes.values.extend(numbers::outcomes(&places, run, teacher, words.gives_another_answer(run)));
            outcomes.objections.extend(numbers::objections(&places, run));
            outcomes.objections.extend(self.input_order.as_ref().map(|order| order.outcome(&pages[run])));
            outcomes.objections.extend(self.lines.question_about(&pages[run]));
            if !self.prints_non_numbers
                && let Some(line) = numbers::line_with_non_number(&pages[run])
            {
                outcomes.objections.push(numbers::non_number_outcome(line));
            }
            let has_spare_numbers = !places.unclaimed(run, &[Content::Computed]).is_empty();
            outcomes.extend(words.outcomes(run, has_spare_numbers));
        }
        all
    }

    /// What is found in each of a program's `pages`. Commas between digits are read in the way that fits best.
    pub fn outcomes(&self, pages: Vec<Page>, teacher: &TeacherAnswers) -> Vec<RunOutcomes> {
        let pages = cleaned(pages);
        let has_commas = pages.iter().flat_map(|page| &page.lines).any(|line| Notation::matters_in(&line.text));
        let notations = if has_commas { &Notation::ALL[..] } else { &Notation::ALL[..1] };
        let mut best: Option<((usize, usize, usize), Vec<RunOutcomes>)> = None;
        for &notation in notations {
            let pages = tokenized(&pages, notation);
            // Among readings that fit alike, "95,03" is one number and not two.
            let token_count = pages.iter().flat_map(|page| &page.lines).map(|line| line.tokens.len()).sum();
            let outcomes = self.outcomes_of_tokenized(pages, teacher);
            let (wrong, not_right) = count_faults(outcomes.iter().flat_map(|outcomes| &outcomes.values));
            let misfit = (wrong, not_right, token_count);
            if best.as_ref().is_none_or(|(least, _)| misfit < *least) {
                best = Some((misfit, outcomes));
            }
        }
        best.map(|(_, outcomes)| outcomes).unwrap_or_default()
    }
}
