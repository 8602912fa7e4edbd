//! Tells `life`'s kinds of input apart: settings and a seed, a board, or a pattern file.

use super::{Edge, MAX_CELLS, MAX_MEMORY, RuleText, World, pattern, start};
use crate::simd::Level;
use crate::text::{Alphabet, Commas, Error, Lines, Number, Numbers, Result, Rows, leading_number, plural};

/// How a board is drawn in the input.
pub const ALPHABET: Alphabet = Alphabet {
    full: "*OoXx#1",
    empty: ".-_0",
    counts: false,
    exact: None,
    hint: "a cell is '*' (alive) or '.' (dead)",
};

/// The most generations that can be asked for.
pub const MAX_GENERATIONS: u64 = 1_000_000_000_000_000_000;

/// The two readings of input that is all digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Form {
    /// A board, after an optional number of generations
    Board,
    /// Settings and a seed
    Numbers,
}

/// A random start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The grid's height.
    pub rows: u64,
    /// The grid's width.
    pub cols: u64,
    /// How many cells are placed.
    pub cells: u64,
    /// How many generations follow the start.
    pub generations: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { rows: 20, cols: 20, cells: 50, generations: 10 }
    }
}

/// What flags say. Each value that is given overrides the input.
#[derive(Clone, Debug)]
pub struct Options {
    /// The grid's height.
    pub rows: Option<u64>,
    /// The grid's width.
    pub cols: Option<u64>,
    /// How many cells to place.
    pub cells: Option<u64>,
    /// How many generations to run.
    pub generations: Option<u64>,
    /// The seed.
    pub seed: Option<u64>,
    /// The edge.
    pub edge: Option<Edge>,
    /// The rule.
    pub rule: Option<RuleText>,
    /// How to read input that is all digits.
    pub form: Option<Form>,
    /// The user's own dead cell.
    pub empty: Option<char>,
    /// Whether frames will be printed as text, which has a lower limit than a grid.
    pub as_text: bool,
    /// The memory limit, in bytes.
    pub max_memory: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rows: None,
            cols: None,
            cells: None,
            generations: None,
            seed: None,
            edge: None,
            rule: None,
            form: None,
            empty: None,
            as_text: true,
            max_memory: MAX_MEMORY,
        }
    }
}

/// Generation 0, and how far to run it.
#[derive(Clone, Debug)]
pub struct Run {
    /// Generation 0.
    pub world: World,
    /// The last generation.
    pub generations: u64,
}

/// Reads any of `life`'s inputs.
pub fn read(lines: &mut Lines<'_>, options: &Options) -> Result<Run> {
    let default_generations = Settings::default().generations;
    let no_random_start = |what: &str| match options.seed.or(options.cells) {
        Some(_) => Err(Error::new(format!("the input is {what}, but --seed and --cells are for a random start"))),
        None => Ok(()),
    };
    if options.form.is_none()
        && let Some(pattern) = pattern::read(lines, options.rule.is_none(), options.max_memory)?
    {
        no_random_start("a pattern file")?;
        let generations = options.generations.unwrap_or(default_generations);
        return Ok(Run { world: start::from_pattern(pattern, options)?, generations });
    }
    if options.form.map_or_else(|| detect(lines, options), Ok)? == Form::Numbers {
        let (settings, seed) = settings(&first_numbers(lines)?, options)?;
        return Ok(Run { world: start::from_settings(settings, seed, options)?, generations: settings.generations });
    }
    let (written, rows) = board(lines, options)?;
    let world = start::from_board(rows, options)?;
    no_random_start("a board")?;
    Ok(Run { world, generations: options.generations.or(written).unwrap_or(default_generations) })
}

fn board<'l, 'a>(lines: &'l mut Lines<'a>, options: &Options) -> Result<(Option<u64>, Rows<'l, 'a>)> {
    let alphabet = Alphabet { exact: options.empty, ..ALPHABET };
    let written = leading_number(lines, &alphabet)?.map(|number| number.within("GENERATIONS", 0..=MAX_GENERATIONS));
    Ok((written.transpose()?, Rows::below_title(lines, alphabet, Level::best())?))
}

/// Up to six numbers: one more than settings can hold.
fn first_numbers(lines: &mut Lines<'_>) -> Result<Vec<Number>> {
    let mut numbers = Numbers::new(lines, Commas::Doubtful);
    std::iter::from_fn(|| numbers.next_number().transpose()).take(6).collect()
}

/// What the first lines are made of.
#[derive(Default)]
struct Glance {
    /// Lines that are cells with no digit among them.
    drawn: usize,
    /// Of those, the ones that start with `#`, and so could be comments.
    hashed: usize,
    /// Lines of only 0 and 1.
    binary: usize,
    /// Lines that start like a number, and hold more than 0 and 1.
    numeric: usize,
    /// Lines that are none of these: a title, a comment or a mistake.
    other: usize,
}

fn glance(ahead: &mut Lines<'_>, options: &Options) -> Result<Glance> {
    let mut glance = Glance::default();
    for _ in 0..64 {
        let Some(line) = ahead.next_line()? else { break };
        let text = line.text();
        let is_mark = |c: &char| options.empty == Some(*c) || !c.is_whitespace() && !",;\"".contains(*c);
        let marks: String = text.chars().filter(is_mark).take(256).collect();
        let is_cell = |c: char| options.empty == Some(c) || "*OoXx#.-_·…".contains(c);
        let digits = marks.trim_start().trim_start_matches(['+', '-', '$']);
        if marks.is_empty() {
            continue;
        } else if marks.chars().all(|c| c == '0' || c == '1') {
            glance.binary += 1;
        } else if marks.chars().all(is_cell) {
            glance.drawn += 1;
            glance.hashed += usize::from(marks.starts_with('#'));
        } else if digits.starts_with(|c: char| c.is_ascii_digit()) {
            glance.numeric += 1;
        } else if !marks.starts_with('#') && (marks.starts_with(['*', '.']) || !crate::text::is_title(&marks)) {
            glance.other += 1;
        }
    }
    Ok(glance)
}

fn detect(lines: &mut Lines<'_>, options: &Options) -> Result<Form> {
    let glance = glance(&mut lines.preview()?, options)?;
    if glance.drawn + glance.other > glance.hashed || glance.binary > 6 {
        return Ok(Form::Board);
    }
    if glance.hashed == 0 && glance.binary < 2 {
        return Ok(Form::Numbers);
    }
    // Rows of 0 and 1 are numbers too, and a row that starts with `#` is a comment too. Try both readings.
    let as_board = board(&mut lines.preview()?, options).and_then(|(_, rows)| rows.into_board());
    let numbers = first_numbers(&mut lines.preview()?);
    let as_settings = numbers.clone().and_then(|numbers| settings(&numbers, options));
    let fits = as_settings.is_ok_and(|(settings, _)| settings.cells <= settings.rows.saturating_mul(settings.cols));
    match (as_board.is_ok(), fits) {
        // One number above rows is their generations, unless a flag has asked for a random start.
        (true, true) if numbers.is_ok_and(|numbers| numbers.len() == 1) && options.seed.or(options.cells).is_none() => {
            Ok(Form::Board)
        }
        (true, true) if options.seed.or(options.cells).is_some() => Ok(Form::Numbers),
        (true, true) => {
            Err(Error::new("this could be a board or settings; say which with --input board or --input numbers"))
        }
        (true, false) => Ok(Form::Board),
        (false, true) => Ok(Form::Numbers),
        (false, false) => Ok(if glance.numeric > 1 { Form::Numbers } else { Form::Board }),
    }
}

/// The seed alone, all four settings before it, or only the settings that no flag gives.
fn settings(numbers: &[Number], options: &Options) -> Result<(Settings, u64)> {
    let mut settings = Settings::default();
    let mut fields = [
        ("ROWS", options.rows, &mut settings.rows, 1..=MAX_CELLS),
        ("COLS", options.cols, &mut settings.cols, 1..=MAX_CELLS),
        ("CELLS", options.cells, &mut settings.cells, 0..=MAX_CELLS),
        ("GENERATIONS", options.generations, &mut settings.generations, 0..=MAX_GENERATIONS),
    ];
    let open: Vec<&str> = fields.iter().filter(|field| field.1.is_none()).map(|field| field.0).collect();
    let (given, seed) = match (options.seed, numbers.split_last()) {
        (Some(seed), _) => (numbers, seed),
        (None, Some((seed, given))) => (given, seed.within("SEED", 0..=u64::MAX)?),
        (None, None) => {
            return Err(Error::new("no input: give a seed (or use --seed N or --seed random), a board or a pattern"));
        }
    };
    if let Some(last) = numbers.last().filter(|_| ![0, open.len(), 4].contains(&given.len())) {
        let (short, tail) = if options.seed.is_some() { ("nothing", "") } else { ("SEED", " SEED") };
        let expected = format!(
            "expected {short} or {}{tail}",
            if open.is_empty() { "all four settings".to_owned() } else { open.join(" ") }
        );
        let amount = if given.len() > open.len() { "many" } else { "few" };
        let hint = if options.seed.is_none() && given.len() == open.len() - 1.min(open.len()) {
            "; is the seed missing? --seed N gives it"
        } else {
            ""
        };
        return Err(last.error(format!("too {amount} values ({}): {expected}{hint}", plural(numbers.len(), "number"))));
    }
    let mut rest = given.iter();
    for (name, flag, value, range) in &mut fields {
        let written = if flag.is_none() || given.len() == 4 { rest.next() } else { None };
        let written = written.map(|number| number.within(name, range.clone())).transpose()?;
        **value = flag.or(written).unwrap_or(**value);
    }
    Ok((settings, seed))
}
