//! The reference's output in a random layout is accepted; with one cell or number changed, it never is.

use answerkey::dice::Dice;
use answerkey::grade::testing::{Assignment, Screen};

use crate::support::is_long;

type Cells = Vec<Vec<String>>;

fn pick<T: Copy>(dice: &mut Dice, choices: &[T]) -> T {
    choices[dice.index(choices.len())]
}

/// One way to draw boards.
#[derive(Debug)]
struct Layout {
    /// Before a row, before a cell, after a cell, between cells, after a row.
    parts: [&'static str; 5],
    ruled: bool,
    labels: Option<usize>,
    is_list: bool,
    coloured: bool,
    lead: &'static str,
    line_end: &'static str,
}

impl Layout {
    fn random(dice: &mut Dice, has_wide_cells: bool) -> Self {
        let spaced = [
            ["", "", "", " ", ""],
            ["", "", " ", "", ""],
            ["  ", "", "", "  ", ""],
            ["", "", "\t", "", ""],
            ["", "", "", ",", ""],
            ["[", "", "", ", ", "]"],
            ["[", "'", "'", ", ", "]"],
            ["", "[", "]", "", ""],
            ["| ", "", "", " | ", " |"],
            ["|", "", "|", "", ""],
            ["│", " ", "", "", " │"],
        ];
        let parts = if !has_wide_cells && dice.below(4) == 0 {
            pick(dice, &[["", "", "", "", ""], ["|", "", "", "", "|"], ["    ", "", "", "", ""]])
        } else {
            pick(dice, &spaced)
        };
        let is_list = parts[0] == "[" && dice.below(2) == 0;
        let labels = (!is_list && dice.below(4) == 0).then(|| dice.index(2));
        let ruled = !is_list && dice.below(4) == 0;
        let leads = if ruled || labels.is_some() {
            &["", "\x1b[2J\x1b[H", "Press Enter\n"][..]
        } else {
            &["", "\x1b[2J\x1b[H", "Press Enter\n", "Press Enter to go on: ", "Here it is:\n\n"]
        };
        Self {
            parts,
            ruled,
            labels,
            is_list,
            coloured: dice.below(5) == 0,
            lead: pick(dice, leads),
            line_end: pick(dice, &["\n", "\n", "\r\n"]),
        }
    }

    fn draw(&self, cells: &Cells) -> String {
        let [open, before, after, between, close] = self.parts;
        let width = cells.iter().flatten().map(|cell| cell.chars().count()).max().unwrap();
        let paint = |cell: &String| {
            if self.coloured && cell != " " {
                format!("\x1b[1;33m{cell:>width$}\x1b[0m")
            } else {
                format!("{cell:>width$}")
            }
        };
        let row = |cells: &Vec<String>| {
            format!(
                "{open}{}{close}",
                cells.iter().map(|cell| format!("{before}{}{after}", paint(cell))).collect::<Vec<_>>().join(between)
            )
        };
        let mut lines: Vec<String> = cells.iter().map(row).collect();
        if self.is_list {
            return format!("{}[{}]\n", self.lead, lines.join(", "));
        }
        if let Some(first) = self.labels {
            lines = (first..).zip(lines).map(|(label, line)| format!("{label:>2} {line}")).collect();
            lines.insert(
                0,
                format!(
                    "   {}",
                    (first..first + cells[0].len()).map(|label| label.to_string()).collect::<Vec<_>>().join(" ")
                ),
            );
        }
        if self.ruled {
            let rule = format!("+{}+", "-".repeat(3 * cells[0].len() + 1));
            lines.insert(usize::from(self.labels.is_some()), rule.clone());
            lines.push(rule);
        }
        self.lead.to_owned() + &lines.iter().map(|line| line.clone() + self.line_end).collect::<String>()
    }
}

/// A transcript, as boards and the words between them.
#[derive(Clone)]
enum Part {
    Words(String),
    Board(Cells),
}

fn parts(canonical: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    for line in canonical.lines() {
        let cells: Vec<String> = if line.contains(' ') {
            line.split_whitespace().map(str::to_owned).collect()
        } else {
            line.chars().map(String::from).collect()
        };
        match parts.last_mut() {
            _ if line.is_empty() || line.contains(char::is_lowercase) => parts.push(Part::Words(format!("{line}\n"))),
            Some(Part::Board(board)) => board.push(cells),
            _ => parts.push(Part::Board(vec![cells])),
        }
    }
    parts
}

fn render(parts: &[Part], layout: &Layout, symbols: &[(&str, &str)], banner: &str) -> String {
    let symbol =
        |cell: &String| symbols.iter().find(|(old, _)| old == cell).map_or(cell.clone(), |(_, new)| (*new).to_owned());
    let part = |part: &Part| match part {
        Part::Words(words) => words.clone(),
        Part::Board(board) => layout.draw(&board.iter().map(|row| row.iter().map(symbol).collect()).collect()),
    };
    banner.to_owned() + &parts.iter().map(part).collect::<String>()
}

/// Changes one cell so that a rule is broken.
fn spoil_cell(assignment: &str, parts: &mut [Part], dice: &mut Dice) {
    let mut boards: Vec<&mut Cells> =
        parts.iter_mut().filter_map(|part| if let Part::Board(board) = part { Some(board) } else { None }).collect();
    let at = dice.index(boards.len());
    // The ring around the ant's grid is only decoration.
    let (board, ring) = (&mut boards[at], usize::from(assignment == "ant"));
    let (row, col) = (ring + dice.index(board.len() - 2 * ring), ring + dice.index(board[0].len() - 2 * ring));
    board[row][col] = match (assignment, board[row][col].as_str()) {
        ("life" | "life-infinite", cell) => if cell == "*" { "." } else { "*" }.to_owned(),
        (_, cell) => cell.parse::<u32>().map_or(7, |number| number % 8 + 1).to_string(),
    };
}

/// Adds two to one of the numbers that follow these labels.
fn spoil_number(text: &str, labels: &[&str], dice: &mut Dice) -> Option<String> {
    let starts: Vec<usize> =
        labels.iter().flat_map(|label| text.match_indices(label).map(|(at, label)| at + label.len())).collect();
    let start = *starts.get(dice.index(starts.len().max(1)))?;
    let end = start + text[start..].find(|c: char| !c.is_ascii_digit())?;
    Some(format!("{}{}{}", &text[..start], text[start..end].parse::<u64>().ok()? + 2, &text[end..]))
}

fn holds(name: &str, rounds: u32, symbols: &[&[(&str, &str)]], labels: &[&str]) {
    let assignment = Assignment::built_in(name).unwrap();
    let (game, mut dice) = (assignment.exercises[0].game().unwrap(), Dice::new(1));
    let rules = game.rules();
    let trials = rules.trials(&mut dice, rounds as usize);
    for round in 0..rounds {
        let input =
            if rules.series().is_empty() { trials[round as usize].input.clone() } else { game.generate(&mut dice) };
        let canonical = game.answer(&input).unwrap().text().to_owned();
        let (mut parts, layout) = (parts(&canonical), Layout::random(&mut dice, name == "ant"));
        let (symbols, banner) = (
            pick(&mut dice, symbols),
            pick(&mut dice, &["", "Welcome!\n", "***************\n*  My program  *\n***************\n\n"]),
        );
        let judge = |text: &str| rules.check(&rules.unseeded(&input), &Screen::new(text.as_bytes()));
        let is_accepted =
            |text: &str| judge(text).is_ok_and(|finding| finding.breaches.is_empty() && finding.suspect.is_none());
        let right = render(&parts, &layout, symbols, banner);
        let end = |text: &str| text[text.floor_char_boundary(text.len().saturating_sub(600))..].to_owned();
        assert!(
            is_accepted(&right),
            "round {round}, {layout:?}: {:?}\n{input}\n{}",
            judge(&right).map(|finding| finding.breaches),
            end(&right)
        );
        let mut wrongs: Vec<String> = spoil_number(&right, labels, &mut dice).into_iter().collect();
        if parts.iter().any(|part| matches!(part, Part::Board(_))) {
            spoil_cell(name, &mut parts, &mut dice);
            wrongs.push(render(&parts, &layout, symbols, banner));
        }
        for wrong in wrongs {
            assert!(
                !is_accepted(&wrong),
                "round {round}, {layout:?}:\n{input}\n{}\nfrom\n{}",
                end(&wrong),
                end(&right)
            );
        }
    }
}

/// How many layouts are tried. `LAYOUT_ROUNDS=10` tries ten times as many as the long run.
fn rounds(quick: u32, long: u32) -> u32 {
    match std::env::var("LAYOUT_ROUNDS") {
        Ok(times) => long * times.parse::<u32>().unwrap(),
        Err(_) if is_long() => long,
        Err(_) => quick,
    }
}

const CELLS: [&[(&str, &str)]; 6] = [
    &[],
    &[("*", "O")],
    &[(".", " ")],
    &[("*", "#"), (".", "-")],
    &[("*", "1"), (".", "0")],
    &[("*", "■"), (".", "□")],
];

#[test]
fn minefields() {
    holds(
        "sweep",
        rounds(30, 250),
        &[&[], &[(".", "0")], &[(".", " ")], &[("*", "M"), (".", "-")], &[("*", "#"), (".", "_")]],
        &[],
    );
    holds("mkfield", rounds(30, 250), &[&[], &[("0", ".")], &[("X", "*"), ("0", " ")], &[("X", "B"), ("0", "-")]], &[]);
}

#[test]
fn life() {
    holds("life", rounds(2, 50), &CELLS, &[]);
}

#[test]
fn life_infinite() {
    holds("life-infinite", rounds(3, 100), &CELLS, &[]);
}

#[test]
fn ant() {
    holds(
        "ant",
        rounds(2, 40),
        &[&[], &[(".", "#")], &[(".", "*"), ("0", ".")], &[(".", "#"), ("0", " ")]],
        &["Moves: "],
    );
}

#[test]
fn pennypitch() {
    holds("pennypitch", rounds(30, 250), &[&[], &[("P", "*")], &[("P", "X")]], &["total ", "Total: "]);
}

#[test]
fn sentences() {
    holds("tobin", rounds(20, 100), &[&[]], &["is: ", "decimal number "]);
    holds("tobin-hex", rounds(20, 100), &[&[]], &["of decimal ", "decimal number "]);
    holds("craps", rounds(40, 200), &[&[]], &["= ", "+ ", "and has ", "Point is ", "loses "]);
    holds("mastermind", rounds(40, 200), &[&[]], &["points ", "Won: "]);
}
