//! Single transcripts under the rules judge: odd layouts, doubt, and what must never pass.

use answerkey::dice::Dice;
use answerkey::grade::testing::Screen;
use answerkey::grade::testing::{Assignment, maker, names};
use serde::Deserialize;

use crate::support::{Workspace, fixture, is_long, listing, read_fixture};

#[derive(Deserialize)]
struct Transcript {
    assignment: String,
    #[serde(default)]
    input: String,
    output: String,
    /// How `grade check` must start its answer.
    verdict: String,
}

fn transcripts() -> Vec<Transcript> {
    toml::from_str::<std::collections::HashMap<String, Vec<Transcript>>>(&read_fixture("freeform/transcripts.toml"))
        .unwrap()
        .remove("transcript")
        .unwrap()
}

#[test]
fn each_transcript_gets_its_verdict() {
    let workspace = Workspace::new();
    let complaint = |Transcript { assignment, input, output, verdict }| {
        let ran = workspace
            .write("in", input)
            .write("out", output)
            .run(&format!("grade check {assignment} in out --judge rules"));
        (!ran.out.starts_with(&verdict) || ran.code != i32::from(verdict != "accepted"))
            .then(|| format!("{assignment}: expected {verdict}, got {}{}{}", ran.out, ran.err, workspace.read("out")))
    };
    let complaints: Vec<String> = transcripts().into_iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
fn mangled_transcripts_never_cause_a_panic() {
    let pieces = [
        "\n",
        " ",
        "0",
        "99999999999999999999",
        "-",
        "X",
        "[",
        "]",
        "é",
        "💣",
        "\x1b[",
        "\t",
        ":",
        "|",
        "won",
        "4 black",
        "Player 2",
    ];
    let tries = if is_long() { 3000 } else { 300 };
    let mut dice = Dice::new(1);
    let mut readable = 0;
    for Transcript { assignment, input, output, .. } in transcripts().iter().cycle().take(tries) {
        let mut output = output.clone().into_bytes();
        for _ in 0..1 + dice.below(3) {
            let at = dice.index(output.len() + 1);
            output.splice(at..(at + dice.index(4)).min(output.len()), pieces[dice.index(pieces.len())].bytes());
        }
        let game = maker(assignment).unwrap()("").unwrap();
        readable += usize::from(game.rules().check(input, &Screen::new(&output)).is_ok());
    }
    assert!((tries / 6..tries * 29 / 30).contains(&readable), "{readable}");
}

#[test]
fn what_the_fuzzer_found_stays_mended() {
    for (path, name) in listing(&fixture("fuzz-finds/output")).iter().flat_map(|path| names().map(|name| (path, name)))
    {
        let (assignment, output) = (Assignment::built_in(name).unwrap(), std::fs::read(path).unwrap());
        let rules = assignment.exercises[0].game().unwrap().rules();
        let ruling = rules.check(&rules.trials(&mut Dice::new(0), 0)[0].input, &Screen::new(&output));
        assert!(!ruling.is_ok_and(|finding| finding.breaches.is_empty()), "{name} accepts {}", path.display());
    }
}

#[test]
fn what_the_fuzzer_found_in_conversations_and_files_makes_no_reader_panic() {
    use answerkey::grade::fuzzing;
    for (target, read) in [
        ("talk", fuzzing::talk as fn(&[u8])),
        ("files", fuzzing::files),
        ("requests", |bytes| _ = fuzzing::requests(bytes)),
    ] {
        for path in listing(&fixture(&format!("fuzz-finds/{target}"))) {
            let bytes = std::fs::read(&path).unwrap();
            assert!(std::panic::catch_unwind(|| read(&bytes)).is_ok(), "{}", path.display());
        }
    }
}
