//! `list`, `show`, `cases`, `starter`, `doctor`, the help, and wrong calls.

use answerkey::dice::Dice;
use answerkey::grade::testing::names;

use crate::support::{Workspace, is_tried, listing, name_of, run};
use crate::{RIGHT_C, only};

/// The filter that each assignment is the exercise of.
pub fn filter_for(assignment: &str) -> &str {
    match assignment {
        "life-infinite" => "life --edge infinite",
        "tobin-hex" => "tobin --hex",
        other => other,
    }
}

#[test]
fn the_help_and_the_list_match_their_snapshots() {
    let commands = [
        "", "run", "class", "check", "show", "cases", "starter", "report", "mark", "init", "verify", "setup",
        "suggest", "review", "feedback",
    ];
    insta::assert_snapshot!(
        "help",
        commands.map(|command| run(&format!("grade {command} -h"), "").ok()).join("\n----\n")
    );
    insta::assert_snapshot!("list", run("grade list", "").ok());
}

/// Teachers store these, so they may never change.
#[test]
fn the_cases_match_their_snapshot_and_the_filters() {
    let (workspace, mut inputs) = (Workspace::new(), String::new());
    for assignment in names() {
        workspace.run(&format!("grade cases {assignment} --out {assignment}")).code(0);
        for path in listing(&workspace.path(assignment)).into_iter().filter(|path| name_of(path).ends_with(".in")) {
            let input = std::fs::read_to_string(&path).unwrap();
            inputs += &format!("{assignment}/{}: {}\n", name_of(&path), input.trim_end().replace('\n', " "));
            if name_of(&path) != "too-many-mines.in" {
                assert_eq!(
                    run(filter_for(assignment), &input).ok(),
                    std::fs::read_to_string(path.with_extension("ans")).unwrap(),
                    "{}",
                    path.display()
                );
            }
        }
    }
    insta::assert_snapshot!("cases", inputs);
}

#[test]
fn the_named_cases_reach_their_rare_branches() {
    let workspace = Workspace::new();
    workspace.run("for a in sweep mkfield ant craps mastermind; do grade cases $a --out $a; done").code(0);
    let branches = [
        ("mkfield/count-of-eight", "X8X"),
        ("ant/ten-visits", " 10 "),
        ("ant/falls-east", "Fell off: East"),
        ("craps/first-roll-3", "Point is 3"),
        ("craps/over-300", "wins with 350"),
        ("mastermind/twelfth-guess-wins", "Won: 240 points"),
        ("mastermind/thirteenth-guess-is-too-late", "Lost"),
    ];
    for (case, sign) in branches {
        assert!(workspace.read(&format!("{case}.ans")).contains(sign), "{case}");
    }
    assert!(".12345678".chars().all(|count| workspace.read("sweep/every-count.ans").contains(count)));
}

#[test]
fn the_seed_picks_the_generated_cases_and_no_others() {
    let workspace = Workspace::new();
    workspace.run("grade cases sweep --out a --cases 2 && grade cases sweep --out b --cases 2 --seed 7 && grade cases sweep --out c --hide").code(0);
    assert_eq!(workspace.run("diff -rq a b -x assignment.toml -x .answerkey-export | wc -l").out, "4\n");
    assert_eq!(workspace.run("ls c | grep -c generated").out, "0\n");
}

#[test]
fn each_handout_has_an_example_that_its_filter_agrees_with() {
    for assignment in names() {
        let handout = run(&format!("grade show {assignment}"), "").ok();
        let blocks: Vec<&str> = handout.split_once("## Example").unwrap().1.split("```\n").collect();
        assert_eq!(run(filter_for(assignment), blocks[1]).ok(), blocks[3], "{assignment}");
        assert!(handout.contains("| Share |") && !handout.contains("{{"), "{handout}");
        assert!(!run(&format!("grade show {assignment} --judge rules"), "").ok().contains("below("));
    }
    let mut dice = Dice::new(42);
    let [a, b, c, d, e] = [(); 5].map(|()| dice.below(6));
    run("grade show craps", "").says(&format!("`below(6)` are {a}, {b}, {c}, {d} and {e}."));
    insta::assert_snapshot!("handout", run("grade show craps", "").ok());
}

/// Each prints the published values, and then draws with the largest seed and a bound that is often redrawn.
const USES: [(&str, &str, &str); 8] = [
    (
        "python",
        "main.py",
        "d = Dice(42)\nprint(*[d.next() for _ in range(6)])\n[d.below(2) for _ in range(65)]\nprint(*[d.below(6) + 1 for _ in range(12)])\nd = Dice(2**64 - 1)\nprint(*[d.below(1500000000) for _ in range(12)])",
    ),
    (
        "java",
        "Main.java",
        "public class Main { public static void main(String[] a) { Dice d = new Dice(42); for (int i = 0; i < 6; i++) System.out.println(d.next()); for (int i = 0; i < 65; i++) d.below(2); for (int i = 0; i < 12; i++) System.out.println(d.below(6) + 1); d = new Dice(-1L); for (int i = 0; i < 12; i++) System.out.println(d.below(1500000000)); } }",
    ),
    (
        "c",
        "main.c",
        "#include <stdio.h>\nint main(void) { dice_seed(42); for (int i = 0; i < 6; i++) printf(\"%u \", dice_next()); for (int i = 0; i < 65; i++) below(2); for (int i = 0; i < 12; i++) printf(\"%d \", below(6) + 1); dice_seed(-1); for (int i = 0; i < 12; i++) printf(\"%d \", below(1500000000)); }",
    ),
    (
        "c++",
        "main.cpp",
        "#include <iostream>\nint main() { Dice d(42), e(-1); for (int i = 0; i < 6; i++) std::cout << d.next() << ' '; for (int i = 0; i < 65; i++) d.below(2); for (int i = 0; i < 12; i++) std::cout << d.below(6) + 1 << ' '; for (int i = 0; i < 12; i++) std::cout << e.below(1500000000) << ' '; }",
    ),
    (
        "javascript",
        "main.js",
        "const d = new Dice(42), e = new Dice('18446744073709551615'), n = (k, f) => Array.from({length: k}, f).join(' '); console.log(n(6, () => d.next())); n(65, () => d.below(2)); console.log(n(12, () => d.below(6) + 1), n(12, () => e.below(1500000000)));",
    ),
    (
        "rust",
        "main.rs",
        "fn main() { let (mut d, mut e) = (Dice::new(42), Dice::new(u64::MAX)); for _ in 0..6 { println!(\"{}\", d.next()); } for _ in 0..65 { d.below(2); } for _ in 0..12 { println!(\"{}\", d.below(6) + 1); } for _ in 0..12 { println!(\"{}\", e.below(1500000000)); } }",
    ),
    (
        "racket",
        "main.rkt",
        "(dice-seed! 42) (for ([i 6]) (displayln (dice-next!))) (for ([i 65]) (below 2)) (for ([i 12]) (displayln (+ 1 (below 6)))) (dice-seed! 18446744073709551615) (for ([i 12]) (displayln (below 1500000000)))",
    ),
    (
        "haskell",
        "Main.hs",
        "many :: Int -> (Dice -> (a, Dice)) -> Dice -> ([a], Dice)\nmany 0 _ d = ([], d)\nmany k f d = let (x, e) = f d; (xs, g) = many (k - 1) f e in (x : xs, g)\nmain :: IO ()\nmain = let (a, d) = many 6 next (newDice 42) in mapM_ print a >> mapM_ (print . (+ 1)) (fst (many 12 (below 6) (snd (many 65 (below 2) d)))) >> mapM_ print (fst (many 12 (below 1500000000) (newDice 18446744073709551615)))",
    ),
];

#[test]
fn every_starter_compiles_and_gives_the_published_values() {
    let published = [
        0xa15c02b7_u32,
        0x7b47f409,
        0xba1d3330,
        0x83d2f293,
        0xbfa4784b,
        0xcbed606e,
        3,
        4,
        1,
        1,
        2,
        2,
        3,
        2,
        4,
        3,
        2,
        4,
    ];
    let mut dice = Dice::new(u64::MAX);
    let answer: String = published
        .into_iter()
        .chain((0..12).map(|_| dice.below(1_500_000_000)))
        .map(|value| format!("{value} "))
        .collect();
    let workspace = Workspace::new();
    workspace.write("values/only.in", "").write("values/only.ans", answer);
    for (language, file, main) in USES.into_iter().filter(|(_, file, _)| is_tried(file)) {
        workspace.write(file, format!("{}\n{main}\n", run(&format!("grade starter {language}"), "").ok()));
        workspace.run(&format!("grade run values {file} --compare tokens")).code(0);
    }
}

#[test]
fn a_wrong_call_exits_2_and_says_why() {
    let calls = [
        ("grade run swep -- cat", "the built-in ones are sweep"),
        ("grade run sweep", "<PATH>"),
        ("grade run sweep no-such.py", "cannot read no-such.py"),
        ("grade run sweep -- no-such-program", "cannot find the command no-such-program"),
        ("grade run sweep -- python3 no-such.py", "cannot find no-such.py"),
        ("grade run sweep --time-limit 0 -- cat", "must be from 0.01"),
        ("grade class sweep . --shard 3/2", "from 1 to N"),
        ("grade class sweep .", "holds no submissions"),
        ("grade class sweep . --format canvas", "--gradebook"),
        ("grade starter cobol", "expected one of python"),
        ("grade check sweep <(echo '.?') /dev/null", "line 1, column 2"),
        ("grade report /dev/null", "is not a results file"),
        ("grade list > /dev/full", "cannot write"),
    ];
    for (call, cause) in calls {
        Workspace::new().run(call).code(2).says(cause);
    }
}

#[test]
fn doctor_says_what_to_install() {
    run("PATH=/nowhere $(command -v grade) doctor", "")
        .code(0)
        .says("no  racket")
        .says("apt install racket")
        .says("  files ");
}

#[test]
fn results_record_what_a_regrade_needs() {
    let ran = run(&format!("grade run sweep $FIXTURES/{RIGHT_C} --format json --seed 9 --points 7.5"), "").code(0);
    let (results, graded) = (ran.json(), only(&ran));
    assert_eq!(
        (&results["version"], &results["assignment"], &results["settings"]["seed"]),
        (&1.into(), &"sweep".into(), &9.into())
    );
    assert_eq!(
        (&graded["status"], &graded["score"], &graded["max_score"]),
        (&"graded".into(), &7.5.into(), &7.5.into())
    );
    assert!(graded["diagnosis"].is_null() && graded["hash"].as_str().unwrap().len() == 64);
    assert!(results["tool"].is_string() && results["toolchains"]["c"].is_string() && results["confinement"].is_array());
}
