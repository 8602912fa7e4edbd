//! Every engine of Life against a naive twin, on every instruction set that this machine has.

use std::collections::{BTreeSet, HashMap};

use answerkey::dice::Dice;
use answerkey::puzzle::life::{Bounds, Edge, Grid, MAX_MEMORY, Method, Plane, Rule, Word};
use answerkey::simd::Level;

use crate::support::run;

type Cells = BTreeSet<(i64, i64)>;

/// Each rule's name, births and survivals.
const RULES: [(&str, &[usize], &[usize]); 5] = [
    ("B3/S23", &[3], &[2, 3]),
    ("23/36", &[3, 6], &[2, 3]),
    ("b2/s", &[2], &[]),
    ("B3678/S34678", &[3, 6, 7, 8], &[3, 4, 6, 7, 8]),
    ("B145/S0158", &[1, 4, 5], &[0, 1, 5, 8]),
];

fn naive_step(cells: &Cells, (_, birth, survival): (&str, &[usize], &[usize]), bounds: Option<Bounds>) -> Cells {
    let mut counts: HashMap<(i64, i64), usize> = cells.iter().map(|&cell| (cell, 0)).collect();
    for (row, col) in cells
        .iter()
        .flat_map(|(row, col)| (0..9).filter(|&at| at != 4).map(move |at| (row + at / 3 - 1, col + at % 3 - 1)))
    {
        let reached = match bounds {
            Some(Bounds { edge: Edge::Wrap, rows, cols }) => (row.rem_euclid(rows as i64), col.rem_euclid(cols as i64)),
            Some(Bounds { rows, cols, .. }) if row as u64 >= rows || col as u64 >= cols => continue,
            _ => (row, col),
        };
        *counts.entry(reached).or_default() += 1;
    }
    counts
        .into_iter()
        .filter(|(cell, count)| if cells.contains(cell) { survival } else { birth }.contains(count))
        .map(|(cell, _)| cell)
        .collect()
}

fn soup(dice: &mut Dice, (top, left): (i64, i64), rows: u64, cols: u64) -> Cells {
    (0..rows as i64)
        .flat_map(|row| (0..cols as i64).map(move |col| (top + row, left + col)))
        .filter(|_| dice.below(5) < 2)
        .collect()
}

fn words(cells: &Cells) -> impl Iterator<Item = Word> {
    cells.iter().map(|&(row, col)| Word { row, col, bits: 1 })
}

fn cells(words: impl IntoIterator<Item = Word>) -> Cells {
    words.into_iter().flat_map(|word| word.columns().map(move |col| (word.row, col))).collect()
}

fn grid(start: &Cells, bounds: Bounds, rule: &str) -> Grid {
    let mut grid = Grid::new(bounds, rule.parse().unwrap(), MAX_MEMORY).unwrap();
    words(start).for_each(|word| grid.insert(word));
    grid
}

#[test]
fn the_bounded_kernel_equals_its_twin_around_every_boundary() {
    let mut dice = Dice::new(1);
    let widths = (1..5).chain([64, 128, 192, 256, 512].into_iter().flat_map(|width| width - 3..width + 2));
    let sizes: Vec<(u64, u64)> = widths
        .map(|cols| (1 + u64::from(dice.below(19)), cols))
        .chain([(1100, 3), (70, 1000), (1, 1), (2, 2)])
        .collect();
    for (index, (rows, cols)) in sizes.into_iter().enumerate() {
        for (edge, rule) in [
            (Edge::Dead, RULES[0]),
            (Edge::Wrap, RULES[0]),
            (Edge::Dead, RULES[index % 5]),
            (Edge::Wrap, RULES[(index + 1) % 5]),
        ] {
            let (bounds, start) = (Bounds { edge, rows, cols }, soup(&mut dice, (0, 0), rows, cols));
            let expected = (0..3).fold(start.clone(), |cells, _| naive_step(&cells, rule, Some(bounds)));
            for (level, threads) in Level::all().into_iter().flat_map(|level| [(level, 1), (level, 3)]) {
                let mut grid = grid(&start, bounds, rule.0);
                grid.tune(level, threads);
                grid.advance(3, &mut |_| {});
                assert!(cells(grid.words()) == expected, "{bounds:?} {} {level:?} {threads}", rule.0);
            }
        }
    }
}

#[test]
fn skipping_ahead_lands_on_the_same_generation() {
    let mut dice = Dice::new(2);
    for edge in [Edge::Dead, Edge::Wrap].repeat(15) {
        let (bounds, generations) = (Bounds { edge, rows: 7, cols: 8 }, 300 + dice.below(200));
        let start = soup(&mut dice, (0, 0), 7, 8);
        let mut grid = grid(&start, bounds, "B3/S23");
        grid.advance(generations.into(), &mut |_| {});
        assert_eq!(
            cells(grid.words()),
            (0..generations).fold(start, |cells, _| naive_step(&cells, RULES[0], Some(bounds)))
        );
    }
    // A glider on a 5 x 5 torus is back after 20 generations, and 10^18 is a multiple of 20.
    let glider = ".*...\n..*..\n***..\n.....\n.....\n";
    assert_eq!(run("life --edge wrap --final --generations 1000000000000000000", glider).ok(), glider);
}

#[test]
fn tiles_and_hashlife_equal_their_twin() {
    let mut dice = Dice::new(3);
    for (index, corner) in
        [(0, 0), (-7, -9), (55, 57), (-70, 120), (1 << 40, -(1 << 50))].repeat(3).into_iter().enumerate()
    {
        let (rule, start) = (RULES[index % 3 * (index % 4) % 5], soup(&mut dice, corner, 14, 17));
        let generations = if rule.0 == "B3/S23" { 150 + dice.below(150) } else { 20 + dice.below(30) };
        let expected = (0..generations).fold(start.clone(), |cells, _| naive_step(&cells, rule, None));
        for (level, method) in
            Level::all().into_iter().flat_map(|level| [(level, Method::Tiles), (level, Method::HashLife)])
        {
            let mut plane = Plane::new(words(&start), rule.0.parse().unwrap(), MAX_MEMORY).unwrap();
            plane.tune(level, method);
            [1, 0, 2, u64::from(generations) - 3]
                .into_iter()
                .for_each(|part| plane.advance(part, &mut |_| {}).unwrap());
            assert!(cells(plane.words().unwrap()) == expected, "{corner:?} {} {level:?} {method:?}", rule.0);
            let sides = plane.bounds().map(|rect| (rect.top, rect.bottom, rect.left, rect.right));
            let cols = || expected.iter().map(|cell| cell.1);
            assert_eq!(
                sides,
                expected.first().map(|first| (
                    first.0,
                    expected.last().unwrap().0,
                    cols().min().unwrap(),
                    cols().max().unwrap()
                ))
            );
            assert_eq!(plane.population(), expected.len() as u128);
        }
    }
}

#[test]
fn every_method_agrees_on_a_long_run_however_tight_the_memory() {
    let start = soup(&mut Dice::new(4), (-100, -100), 200, 200);
    let finish = |method, max_memory| {
        let mut plane = Plane::new(words(&start), Rule::CONWAY, max_memory).unwrap();
        plane.tune(Level::best(), method);
        plane.advance(9001, &mut |_| {}).unwrap();
        (plane.population(), plane.bounds())
    };
    let expected = finish(Method::Tiles, MAX_MEMORY);
    for (method, max_memory) in [
        (Method::HashLife, MAX_MEMORY),
        (Method::HashLife, 1 << 20),
        (Method::Either, MAX_MEMORY),
        (Method::Either, 2 << 20),
    ] {
        assert_eq!(finish(method, max_memory), expected, "{method:?} in {max_memory}");
    }
}

#[test]
fn a_glider_travels_a_quarter_of_10_to_the_18() {
    let rle = run("life --generations 1000000000000000000 --output rle", "bo$2bo$3o!").ok();
    assert_eq!(rle, "#CXRLE Pos=250000000000000000,250000000000000000\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
}
