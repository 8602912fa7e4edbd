//! Any bytes give output or a clean error, never a panic.

use answerkey::dice::Dice;
use answerkey::filter::NAMES;
use answerkey::puzzle::life::{self, Options, Output};
use answerkey::puzzle::sweep::ALPHABET;
use answerkey::simd::Level;
use answerkey::text::{Commas, Lines, Numbers, Rows};

use crate::support::{fixture, listing, run};

const SAMPLES: [&str; 9] = [
    "3 3\n.*.\n*..\n..*\n",
    "5 5 6 2 42\n",
    "Title\n1,2;3\n4 5 6\n7\n",
    "42\n1122\n3 3 4 4\n$10\n",
    "#CXRLE Pos=-1,2\nx = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!\n",
    "[M2]\n#R 23/3\n.*$..*$***$\n4 0 1 0 1\n5 2 0 0 2\n",
    "#Life 1.05\n#P -1 2\n.*\n**\n",
    "#Life 1.06\n0 -1\n1 0\n",
    "!a\n.O\nOO\n",
];
const PIECES: [&[u8]; 22] = [
    b"\n",
    b"\r",
    b" ",
    b"\t",
    b",",
    b"*",
    b".",
    b"0",
    b"1",
    b"9",
    b"-",
    b"x",
    b"$",
    b"#",
    b"\xFF\xFE",
    b"\xE2\x80\xA6",
    b"\x1A",
    b"\0",
    b"\x1F\x8B",
    b"18446744073709551615",
    b"2305843009213693952",
    b":",
];

fn mangled(dice: &mut Dice) -> Vec<u8> {
    let mut bytes = SAMPLES[dice.index(SAMPLES.len())].as_bytes().to_vec();
    for _ in 0..dice.below(5) {
        let (at, any) = (dice.index(bytes.len() + 1), [dice.below(256) as u8]);
        let piece = if dice.below(6) == 0 { &any } else { PIECES[dice.index(PIECES.len())] };
        bytes.splice(at..(at + dice.index(3)).min(bytes.len()), piece.iter().copied().take(dice.index(3) * 99));
    }
    bytes
}

/// Gives `bytes` to every parser, and says how many took them.
fn parse(bytes: &[u8]) -> usize {
    let board = Rows::new(&mut Lines::new(bytes), ALPHABET, Level::best()).and_then(Rows::into_board);
    let numbers = Numbers::new(&mut Lines::new(bytes), Commas::Doubtful).next_row();
    let run = life::read(&mut Lines::new(bytes), &Options { max_memory: 1 << 20, ..Options::default() });
    let ran = run.and_then(|mut run| run.world.advance(3, &mut |_| {}).map(|()| run.world));
    let written = ran.is_ok_and(|world| life::write_frame(&world, Output::Rle, None, b'.', &mut Vec::new()).is_ok());
    usize::from(board.is_ok()) + usize::from(numbers.is_ok()) + usize::from(written)
}

#[test]
fn the_parsers_never_panic() {
    let mut dice = Dice::new(1);
    let taken: usize = (0..20_000).map(|_| parse(&mangled(&mut dice))).sum();
    assert!((10_000..50_000).contains(&taken), "the inputs must be neither all good nor all bad: {taken}");
}

#[test]
fn what_the_fuzzer_found_stays_mended() {
    for path in listing(&fixture("fuzz-finds/input")) {
        let bytes = std::fs::read(&path).unwrap();
        for tool in NAMES {
            assert!((0..=1).contains(&run(tool, &bytes).code), "{tool} on {}", path.display());
        }
    }
}

#[test]
fn every_binary_prints_canonical_text_or_one_error() {
    let mut dice = Dice::new(2);
    for tool in NAMES.repeat(40) {
        let input = mangled(&mut dice);
        let ran = run(&tool.replace("life", "life --generations 2 --max-memory 8M --output population"), &input);
        let errors =
            ran.err.lines().filter(|line| !line.contains("skipped the title") && !line.contains(" read as ")).count();
        let is_canonical = ran.out.is_ascii() && ran.out.ends_with('\n') && !ran.out.contains(" \n");
        assert!(
            matches!((ran.code, errors), (0, 0) if is_canonical) || (ran.code, errors, ran.out.len()) == (1, 1, 0),
            "{tool} on {input:?}: {ran:?}"
        );
    }
}
