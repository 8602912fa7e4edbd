//! The Life world's files.

use std::io::Write;

use crate::support::{Workspace, has, run};

const GLIDER: &str = ".*.\n..*\n***\n";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn each_format_is_told_by_its_content_and_keeps_its_position() {
    let files = [
        ("#N Glider\nx = 3, y = 3, rule = B3/S23\nbob$2bo$3o!trailing words", "row 0, column 0"),
        ("#CXRLE Pos=-5,7 Gen=4\nx=0,y=0\nb\no$2\nbo$3o", "row 7, column -5"),
        ("bo$2bo$3o!", "row 0, column 0"),
        ("!Name: Glider\n.O\n..O\nOOO\n", "row 0, column 0"),
        ("#Life 1.05\n#D Glider\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n", "row -1, column -1"),
        ("#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n", "row -1, column -1"),
        ("[M2] (golly 3.3)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n", "row 1, column 0"),
    ];
    for (text, place) in files {
        for bytes in [text.as_bytes().to_vec(), gzip(text.as_bytes())] {
            assert_eq!(run("life --generations 0", bytes).ok(), format!("Generation 0 ({place})\n{GLIDER}"), "{text}");
        }
    }
}

#[test]
fn a_count_before_a_row_break_skips_rows() {
    assert_eq!(run("life --generations 0 --final", "x = 1, y = 4\no3$o!").ok(), "*\n.\n.\n*\n");
    assert_eq!(run("life --generations 0 --final", "!gap\nO\n\nO\n").ok(), "*\n.\n*\n");
}

#[test]
fn a_rules_suffix_sets_the_grid_and_flags_override_it() {
    let file = "x = 3, y = 1, rule = B3/S23:T5,3\n3o!";
    assert_eq!(run("life --generations 0 --final", file).ok(), ".....\n.***.\n.....\n");
    assert_eq!(run("life --generations 1 --final --edge infinite", file).ok(), "*\n*\n*\n");
    assert_eq!(run("life --generations 1 --final --rule B/S1", file).ok(), ".....\n.*.*.\n.....\n");
}

#[test]
fn our_rle_carries_on_to_the_same_cells() {
    for edge in ["dead", "wrap", "infinite"] {
        let whole = run(&format!("life --edge {edge} --rule B36/S23 --final"), "21 90 700 30 5").ok();
        assert_eq!(
            run(
                &format!("life --edge {edge} --rule B36/S23 --output rle | life --generations 20 --final"),
                "21 90 700 10 5"
            )
            .ok(),
            whole
        );
    }
}

#[test]
fn other_rules_and_topologies_are_refused_by_name() {
    let rules = [
        ("LifeHistory", "LifeHistory"),
        ("B2/S/C3", "B2/S/C3"),
        ("B3/S2-i", "B3/S2-i"),
        ("B03/S23", "B0"),
        ("B3/S23:K4*,4", "Klein bottle"),
        ("B3/S23:T0,8", "tube"),
        ("B3/S23:T8+1,8", "shifted torus"),
        ("B3/S23:S8", "sphere"),
    ];
    for (rule, name) in rules {
        run("life", format!("x = 1, y = 1, rule = {rule}\no!")).code(1).says("line 1").says(name);
    }
    run("life", "x = 9, y = 1, rule = B3/S23:P4,4\n9o!").code(1).says("outside its grid");
}

#[test]
fn a_few_bytes_that_describe_a_vast_pattern_are_never_expanded() {
    // Little enough address space that expanding any of these would fail.
    let life = |flags: &str, input: &[u8]| run(&format!("ulimit -v 400000; life {flags}"), input);
    life("", b"x = 1, y = 1\n999999999999o!").code(1).says("too large");
    life("", b"x = 1, y = 1\n99999999999999999999999b!").code(1).says("2^61");
    life("", format!("x = 1, y = 1\n{}!", "4000000o64$".repeat(50)).as_bytes()).code(1).says("too large");
    life("", b"x = 1, y = 1\no999999999999$999999999999bo!").code(1).says("--output");
    assert_eq!(life("--final --output population", b"x = 1, y = 1\n3o999999999999$999999999999b3o!").ok(), "6\n");
    // Blocks, eight cells apart, over a square of side 2^60.
    let levels =
        |last: u32| (4..=last).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect::<String>();
    let blocks = format!("[M2]\n**$**$\n{}", levels(60));
    assert_eq!(
        life("--generations 1000000 --final --output population", blocks.as_bytes()).ok(),
        format!("{}\n", 1u128 << 116)
    );
    life("", blocks.as_bytes()).code(1).says("--output");
    life("--output rle", blocks.as_bytes()).code(1).says("--max-memory");
    life("", format!("[M2]\n**$**$\n{}", levels(900)).as_bytes()).code(1).says("level 63");
    let bomb =
        [gzip(b"x = 1, y = 1\n"), gzip(&b"bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb\n".repeat(1 << 15)).repeat(2000)].concat();
    life("", &bomb).code(1).says("unpacks to over 100 times");
}

#[test]
fn growth_stops_at_the_memory_limit() {
    run(
        "life --rule B2/S --generations 100000 --max-memory 2M --final --output population",
        "x = 4, y = 3\n2obo$bobo$3o!",
    )
    .code(1)
    .says("--max-memory");
}

const COMPARE: &str = r#"
ours=$(life --generations 100 --final --output population "$1" 2>&1) || { echo "refused $ours"; exit; }
theirs=$(bgolly -m 100 -i 100 "$1" | tail -1 | tr -d , | cut -d' ' -f2)
life --generations 60 --output rle "$1" > ours.rle
bgolly -q -q -m 40 -i 40 -o carried.rle ours.rle > /dev/null 2>&1
cells() { life --output rle "$@" | grep -v '^#'; }
[ "$ours" = "$theirs" ] && cmp -s <(cells --generations 0 --edge infinite carried.rle) <(life --generations 100 --output rle "$1" | cells --generations 0 --edge infinite) && echo same || echo "differs $1"
"#;

#[test]
#[ignore = "slow: make test-long"]
fn gollys_patterns_open_and_run_as_in_golly() {
    if !has("bgolly", "the comparison with Golly") || !std::path::Path::new("/usr/share/golly/Patterns/Life").is_dir() {
        return;
    }
    let workspace = Workspace::new();
    let report = workspace
        .write("compare", COMPARE)
        .run("find /usr/share/golly/Patterns/Life -type f ! -name '*.lua' ! -name '*.py' -exec bash compare {} ';'")
        .ok();
    assert!(
        report.lines().all(|line| line == "same" || line.starts_with("refused") && line.contains("not supported")),
        "{report}"
    );
    assert!(report.lines().filter(|line| *line == "same").count() >= 140, "{report}");
}

#[test]
fn a_macrocell_from_golly_has_the_cells_and_the_place_of_its_rle() {
    if has("bgolly", "the comparison with Golly") {
        let workspace = Workspace::new();
        let start = workspace.run("life --edge infinite --output rle <<< '40 50 700 9 1' | tee a.rle && bgolly -a HashLife -m 0 -o a.mc a.rle > /dev/null").ok();
        assert_eq!(workspace.run("life --generations 0 --output rle a.mc").ok(), start);
        assert_eq!(
            workspace.run("life --generations 5000 --output rle a.mc").ok(),
            workspace.run("life --generations 5000 --output rle a.rle").ok()
        );
    }
}
