//! Checks that rest on published figures and on naive twins, not on our own earlier output.

use answerkey::board::Board;
use answerkey::dice::Dice;
use answerkey::puzzle::mastermind::{Code, Solver};
use answerkey::puzzle::sweep::{ALPHABET, Sweeper, Symbols};
use answerkey::puzzle::{ant, craps, mkfield};
use answerkey::simd::Level;
use answerkey::text::{Lines, Rows};

use crate::support::run;

/// The guesses that the strategy takes over all of `codes`, and the most for any one.
fn guesses(solver: &Solver, codes: &[Code], depth: usize) -> (usize, usize) {
    let guess = solver.choose();
    let mut groups = std::collections::HashMap::<_, Vec<Code>>::new();
    codes
        .iter()
        .filter(|&&code| code != guess)
        .for_each(|&code| groups.entry(code.reply(guess)).or_default().push(code));
    groups.into_iter().fold((if codes.contains(&guess) { depth } else { 0 }, depth), |(total, most), (reply, group)| {
        let mut next = solver.clone();
        next.learn(guess, reply);
        let (sum, deepest) = guesses(&next, &group, depth + 1);
        (total + sum, most.max(deepest))
    })
}

#[test]
fn knuths_strategy_takes_5801_guesses_and_never_more_than_five() {
    assert_eq!(guesses(&Solver::default(), &Code::all().collect::<Vec<_>>(), 1), (5801, 5));
}

#[test]
fn the_r_pentomino_has_116_cells_at_generation_1103() {
    assert_eq!(run("life --edge infinite --final --output population", "1103\n.**\n**.\n.*.\n").ok(), "116\n");
}

#[test]
fn a_turn_of_craps_is_won_as_often_as_the_rules_imply() {
    // Where a 3 is a point, it comes 2 times in 36 and is then made 2 times in 8.
    for (casino, chance) in [(true, 244.0 / 495.0), (false, 244.0 / 495.0 + 2.0 / 36.0 * 2.0 / 8.0)] {
        let (mut dice, turns) = (Dice::new(1), 400_000);
        let won = (0..turns).filter(|_| craps::turn(&mut dice, casino, &mut String::new())).count();
        // Four standard deviations, and a quarter of the gap between the two games.
        assert!((won as f64 / f64::from(turns) - chance).abs() < 0.0032, "{won} of {turns}");
    }
}

#[test]
fn tobin_round_trips_all_256_values() {
    let values: String = (0..256).map(|value| format!("{value}\n")).collect();
    assert_eq!(run("tobin --plain | tobin --reverse", &values).ok(), values);
    let by_the_shell = run("tobin --plain --hex | while read b h; do echo $((2#$b)) $((16#$h)); done", &values).ok();
    assert_eq!(by_the_shell, (0..256).map(|value| format!("{value} {value}\n")).collect::<String>());
}

#[test]
fn a_blank_field_swept_is_the_counted_field() {
    for input in
        ["9 9 10 42", "1 10 3 7", "10 1 10 0", "2 3 4 5", "4 3 8 1", "10 10 0 1", "10 10 99 18446744073709551615"]
    {
        let counted = run("mkfield", input).ok();
        assert_eq!(run("mkfield --blank | sweep --zero 0 | tr '*' X", input).ok(), counted);
        assert_eq!(run("mkfield | sweep | sweep --zero 0 | tr '*' X", input).ok(), counted);
        assert_eq!(counted.matches('X').count().to_string(), input.split(' ').nth(2).unwrap());
    }
}

#[test]
fn an_ants_moves_are_the_sum_of_its_visits() {
    for seed in 0..50 {
        let text = ant::transcript(9, seed);
        let last = text.rsplit_once("Move ").unwrap().1;
        let visits: u32 = last
            .lines()
            .skip(1)
            .take(11)
            .flat_map(str::split_whitespace)
            .filter_map(|cell| cell.parse::<u32>().ok())
            .sum();
        assert!(last.contains(&format!("Moves: {visits}\n")), "{last}");
    }
}

fn naive_sweep(field: &Board) -> String {
    field.draw(|row, col| {
        let around = (0..9).filter(|at| field.at(row as isize + at / 3 - 1, col as isize + at % 3 - 1)).count();
        if field.get(row, col) { '*' } else { b".12345678"[around] as char }
    })
}

#[test]
fn sweep_equals_its_naive_twin_around_every_vector_boundary_on_every_instruction_set() {
    let mut dice = Dice::new(1);
    for cols in (1..70).chain([128, 192, 256, 512, 1024].into_iter().flat_map(|width| width - 2..width + 3)) {
        let rows = 1 + dice.index(5);
        let field = mkfield::place(rows, cols, dice.index(rows * cols + 1), &mut dice);
        for (level, ending) in Level::all().into_iter().flat_map(|level| [(level, "\n"), (level, "\r\n")]) {
            let text = field.to_text('*', '.').replace('\n', ending);
            let mut lines = Lines::new(text.as_bytes());
            let mut reader = Rows::new(&mut lines, ALPHABET, level).unwrap();
            let (mut sweeper, mut row, mut out) = (Sweeper::new(Symbols::default(), level), Vec::new(), Vec::new());
            while reader.next_row(&mut row).unwrap() {
                sweeper.push(&mut row, &mut out);
            }
            sweeper.finish(&mut out);
            assert_eq!(String::from_utf8(out).unwrap(), naive_sweep(&field), "{level:?}");
        }
    }
}

#[test]
fn a_long_stream_equals_the_naive_twin() {
    let field = mkfield::place(1500, 1001, 300_000, &mut Dice::new(2));
    let text = field.to_text('*', '.');
    for input in [text.clone(), text.replace('\n', "\r\n"), format!("A title\n1500 1001\n{text}\n")] {
        assert!(run("sweep", input).ok() == naive_sweep(&field));
    }
}
