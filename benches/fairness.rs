//! The test of fairness on simulated programs: how often a fair one is failed, and how soon a biased one is.

use answerkey::dice::Dice;
use answerkey::grade::testing::Assignment;
use answerkey::grade::testing::{Draw, FALSE_ALARM, Tally, square};
use answerkey::puzzle::craps;

/// How a program draws a number under `n`.
type Below = fn(&mut Dice, usize) -> usize;

const FAIR: Below = |dice, n| dice.index(n);
const BIASES: [(&str, Below); 3] = [
    ("the last value never comes", |dice, n| dice.index(n - 1)),
    ("the last value is twice as likely", |dice, n| dice.index(n + 1).min(n - 1)),
    ("both ends are half as likely (rounding)", |dice, n| dice.index(2 * n - 2).div_ceil(2)),
];

fn scatter(dice: &mut Dice, below: Below, side: usize, count: usize) -> Vec<Draw> {
    let mut taken = vec![false; side * side];
    let squares = std::iter::repeat_with(|| (below(dice, side), below(dice, side)));
    squares
        .filter(|(row, col)| !std::mem::replace(&mut taken[row * side + col], true))
        .take(count)
        .flat_map(square)
        .collect()
}

/// The draws of one game of the trial that is sampled.
fn game(assignment: &str, dice: &mut Dice, below: Below) -> Vec<Draw> {
    let mut draws = Vec::new();
    match assignment {
        "mkfield" => return scatter(dice, below, 8, 16),
        "pennypitch" => return scatter(dice, below, 5, 3),
        "life" => return scatter(dice, below, 20, 50),
        "ant" => {
            let mut at = [0_i32; 2];
            while at.iter().all(|far| far.abs() < 5) {
                let way = below(dice, 4);
                at[way / 2] += [-1, 1][way % 2];
                draws.push((0, way));
            }
        }
        "mastermind" => {
            draws.extend([(); 4].map(|()| (0, below(dice, 6))));
            draws.push((1, usize::from((1..4).all(|at| !draws[..at].contains(&draws[at])))));
        }
        _ => {
            let (mut balances, mut point) = ([100, 100], None);
            while balances.iter().all(|balance| (1..300).contains(balance)) {
                let (first, second) = (below(dice, 6), below(dice, 6));
                draws.extend([(0, first), (0, second), (1, first + second)]);
                let sum = (first + second + 2) as u8;
                match craps::outcome(point, sum, false) {
                    Some(won) => (balances, point) = ([balances[1], balances[0] + if won { 25 } else { -25 }], None),
                    None => point = point.or(Some(sum)),
                }
            }
        }
    }
    draws
}

fn main() {
    const GRADINGS: usize = 50_000;
    const BIASED: usize = 200;
    let biases = BIASES.map(|(name, _)| name).join(" | ");
    println!(
        "| Assignment | Runs | Fair failed of {GRADINGS}, at 0.05 / 0.001 / {FALSE_ALARM:e} | {biases} |\n|---|---|---|---|---|---|"
    );
    for name in ["mkfield", "ant", "pennypitch", "life", "craps", "mastermind"] {
        let (assignment, mut dice) = (Assignment::built_in(name).expect("built in"), Dice::new(1));
        let rules = assignment.exercises[0].game().expect("built in").rules();
        let runs = rules.trials(&mut dice, 0).iter().find(|trial| trial.sampled).expect("random").runs;
        let (empty, mut alarms) = (Tally::new(rules.series(), false), [0; 3]);
        let grading = |dice: &mut Dice, below: Below| {
            let mut tally = empty.clone();
            while tally.games < runs as u64 || tally.wants_more(runs) {
                tally.add(&game(name, dice, below));
            }
            tally
        };
        for _ in 0..GRADINGS {
            let tally = grading(&mut dice, FAIR);
            let raised =
                [0.05, 0.001, FALSE_ALARM].into_iter().take_while(|&level| tally.bias_at(level).is_some()).count();
            alarms[..raised].iter_mut().for_each(|count| *count += 1);
        }
        let power = BIASES.map(|(_, below)| {
            let mut runs_to_catch = |_| {
                let mut tally = empty.clone();
                while tally.bias().is_none() {
                    tally.add(&game(name, &mut dice, below));
                }
                tally.games
            };
            let mut needed: Vec<u64> = (0..BIASED).map(&mut runs_to_catch).collect();
            needed.sort_unstable();
            let caught = (0..BIASED).filter(|_| grading(&mut dice, below).bias().is_some()).count();
            format!("{}; {}%", answerkey::text::plural(needed[BIASED / 2], "run"), 100 * caught / BIASED)
        });
        println!("| `{name}` | {runs} | {} / {} / {} | {} |", alarms[0], alarms[1], alarms[2], power.join(" | "));
    }
}
