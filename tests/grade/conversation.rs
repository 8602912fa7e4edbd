//! The grader at the keyboard: questions of every kind, in every language, and programs that never end.

use serde_json::Value;

use crate::support::{Workspace, can_run, fixture, listing, name_of, read_fixture, sample};
use crate::{by_name, by_the_rules, gist, only, points_of, verdicts};

const CONVERT: &str = "print('Binary', format(n, '08b')); print('Back', n)";

#[track_caller]
fn assert_accepted(assignment: &str, file: &str, source: &str) {
    let graded = by_the_rules(&Workspace::new(), assignment, file, source);
    assert!(graded["score"] == 100.0 && graded["notes"] == serde_json::json!([]), "{source}\n{}", gist(&graded));
    assert!(verdicts(&graded).iter().all(|verdict| *verdict == "accepted"), "{}", gist(&graded));
}

/// A program that converts a number, once it has run `opening`.
fn converter_after(opening: &str) -> String {
    format!("{opening}\nn = int(input('Number: '))\n{CONVERT}")
}

/// The result of a Java `mkfield` under the exact judge.
fn graded_exactly(source: &str) -> Value {
    only(&Workspace::new().write("Field.java", source).run("grade run mkfield Field.java --cases 0 --format json"))
}

/// The result of a Python `tobin` under a time limit that it soon passes.
fn graded_in_little_time(source: &str) -> Value {
    let command = "grade run tobin p.py --judge rules --cases 0 --time-limit 0.3 --format json";
    only(&Workspace::new().write("p.py", source).run(command))
}

#[test]
#[ignore = "slow: make test-long"]
fn each_language_is_answered_when_it_waits_and_never_waited_for() {
    // Each pauses for far longer than the limit on sleep, so it passes only if the pause is skipped.
    for path in listing(&fixture("dialogues/languages")) {
        let name = name_of(&path);
        if can_run(name) {
            assert_accepted("tobin", name, &std::fs::read_to_string(&path).unwrap());
        }
    }
}

#[test]
fn quit_words_menus_titles_and_foreign_questions_are_understood() {
    let programs = [
        "while True:\n    n = int(input('Number (-1 to quit): '))\n    if n == -1: break\n    CONVERT",
        "while True:\n    n = int(input('Number: '))\n    CONVERT",
        "print('Lab 3, 10/11/2010')\nn = int(input('A number between 0 and 255, for example, 55: '))\nCONVERT\nprint('Lab 3 ends')",
        "import time\nn = int(input())\nprint(time.ctime())\nCONVERT\nprint('Octal', oct(n)[2:])",
        "while True:\n    c = input('1. Binary to decimal\\n2. Decimal to binary\\n3. Quit\\n> ')\n    if c == '3': break\n    n = int(input('Value: '))\n    if c == '2': CONVERT",
        "input('Wie heisst du? ')\nwhile input('Los? (j/n) ') == 'j':\n    n = int(input('Zahl: '))\n    CONVERT",
        "while input('Type \"go\" to start: ') != 'go': pass\nn = int(input('Number: '))\nCONVERT",
        "n = int(input('Number: '))\nwhile n != -1:\n    CONVERT\n    n = int(input('Enter another number? Enter -1 to quit: '))",
        "import sys\nn = int(sys.stdin.read())\nCONVERT",
        "n = int(open('/dev/stdin').readline())\nCONVERT",
    ];
    for program in sample(programs, 4) {
        assert_accepted("tobin", "p.py", &program.replace("CONVERT", CONVERT));
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn a_new_scanner_for_each_question_is_accepted_or_named() {
    if !can_run("Field.java") {
        return;
    }
    let with_scanners = read_fixture("dialogues/Field.java");
    assert_accepted("mkfield", "Field.java", &with_scanners);
    let graded = graded_exactly(&with_scanners);
    assert_eq!(graded["diagnosis"]["mistake"], "new-reader-each-time");
    assert_eq!(graded["status"], "needs-review");
    assert_eq!(graded["rules_judge_accepts"], true);

    let with_console =
        with_scanners.replace("new Scanner(System.in).nextInt()", "Integer.parseInt(System.console().readLine())");
    assert_accepted("mkfield", "Field.java", &with_console);
    assert_eq!(graded_exactly(&with_console)["diagnosis"]["mistake"], "no-console");
}

#[test]
#[ignore = "slow: make test-long"]
fn a_question_without_an_answer_is_quoted_and_grouped_until_the_teacher_gives_one() {
    let workspace = Workspace::new();
    workspace
        .write("c/a.py", converter_after("while input('Your favourite colour? ') != 'blue': pass"))
        .write("c/b.py", converter_after("if input('Your favourite colour? ') != 'blue': raise SystemExit"))
        .write("c/c.py", converter_after("input('Your favourite colour? ')"));
    let ran = workspace.run("grade class tobin c --judge rules --cases 0 --out marks").code(0);
    ran.says("No reply was found to \"Your favourite colour?\", which 2 asked: a, b.").says("1 graded, 2 to review");
    workspace.write(
        "own/assignment.toml",
        "version = 1\nbase = 'tobin'\njudge = 'rules'\n[answers]\n'favourite colour' = 'blue'\n",
    );
    workspace.run("grade class own c --cases 0").code(0).says("3 with full marks");
    workspace.write("own/assignment.toml", "version = 1\nbase = 'tobin'\n[answers]\n'colour' = ['blue']\n");
    workspace.run("grade show own").code(2).says("line 4: an answer is");
}

#[test]
#[ignore = "slow: make test-long"]
fn what_was_right_before_a_loop_or_a_crash_keeps_its_points() {
    let spins = graded_in_little_time("n = int(input())\nfor _ in range(10**10): pass");
    assert_eq!((verdicts(&spins)[0], spins["score"].as_f64()), ("time-limit", Some(0.0)));
    assert_eq!(spins["diagnosis"]["message"], "It goes over a limit, so it was stopped.");
    let half = graded_in_little_time("n = int(input())\nprint(format(n, '08b'))\nprint('Back', n + 'x')");
    assert_eq!(
        (verdicts(&half)[0], points_of(&half, "binary"), points_of(&half, "back")),
        ("runtime-error", 55.0, 0.0)
    );
    assert!(half["diagnosis"]["message"].as_str().unwrap().contains("On line 3 of p.py, text is used as a number"));
    for (end, verdict) in
        [("for _ in range(10**10): pass", "time-limit"), ("for _ in range(10**6): print('Done')", "output-limit")]
    {
        let late = graded_in_little_time(&format!("n = int(input())\n{CONVERT}\n{end}"));
        assert_eq!(
            (verdicts(&late)[0], late["score"].as_f64(), points_of(&late, "binary")),
            (verdict, Some(90.0), 55.0)
        );
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn an_endless_life_is_judged_on_its_frames() {
    let workspace = Workspace::new();
    let endless = read_fixture("dialogues/long_life.c").replace("g <= 1000", "g <= 10000000");
    let graded = by_the_rules(&workspace, "life", "p.c", &endless);
    assert_eq!((graded["score"].as_f64(), points_of(&graded, "generations")), (Some(90.0), 0.0), "{}", gist(&graded));
    workspace.write("open/assignment.toml", "version = 1\nbase = 'life'\n[settings]\ngenerations = 0\n");
    assert_eq!(by_the_rules(&workspace, "open", "p.c", &endless)["score"], 100.0);
    assert_eq!(points_of(&by_the_rules(&workspace, "open", "p.c", &endless.replace("s == 3", "s == 4")), "steps"), 0.0);
}

#[test]
#[ignore = "slow: make test-long"]
fn a_huge_output_is_judged_in_little_memory() {
    let workspace = Workspace::new();
    workspace.write("p.c", read_fixture("dialogues/long_life.c").replace("g <= 1000", "g <= 4800")).write("none", "");
    let measure = "import resource, subprocess\nsubprocess.run('grade check life none out --judge rules'.split())\nprint(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";
    let ran = workspace
        .write("measure.py", measure)
        .run("cc p.c -o p && ./p > out && python3 measure.py")
        .says("wrong-answer: it shows");
    let peak: usize = ran.out.lines().last().unwrap().parse().unwrap();
    let size = workspace.read("out").len();
    assert!(size > 3_900_000 && peak * 1024 < 20 * size, "{peak} KiB for {size} bytes");
}

#[test]
fn a_transcript_shows_what_was_typed_and_one_command_replays_it() {
    let workspace = Workspace::new();
    let source = read_fixture("freeform/craps/chatty.py").replace("(2, 7, 11, 12)", "(2, 3, 7, 11, 12)");
    workspace.write("c/p.py", source).run("grade class craps c --judge rules --out marks").code(0);
    let graded = &by_name(&workspace.run("grade report marks --format json"))["p"];
    let replayed = workspace.run(&format!("cd c; {}", graded["diagnosis"]["command"].as_str().unwrap())).ok();
    assert_eq!(replayed, graded["diagnosis"]["actual"].as_str().unwrap());
    assert!(replayed.contains("Your bet (1-100): ‹25›\nYou rolled"), "{replayed}");
    for format in ["text", "markdown", "junit", "tap", "gradescope"] {
        workspace.run(&format!("grade report marks --student p --format {format}")).says("‹25›");
    }
    assert!(
        workspace.read("marks/students/p.html").contains("<kbd>25</kbd>")
            && workspace.read("marks/report.html").contains("‹25›")
    );
}

#[test]
fn where_the_system_cannot_tell_silence_stands_in_and_the_results_say_so() {
    let workspace = Workspace::new();
    workspace.write("p.py", converter_after("input('Name? ')"));
    workspace
        .run("ANSWERKEY_WITHOUT=waits grade run tobin p.py --judge rules --cases 0")
        .code(0)
        .says("typed after a silence");
}

#[test]
#[ignore = "slow: make test-long"]
fn mastermind_is_won_and_lost_on_purpose() {
    let workspace = Workspace::new();
    let right = read_fixture("freeform/mastermind/prompts.py");
    // Chance alone would take about 1,300 games to win at the twelfth guess.
    let late = by_the_rules(
        &workspace,
        "mastermind",
        "p.py",
        &right.replace("Score: {score}", "Score: {score + 5 * (attempt == 12)}"),
    );
    assert_eq!((points_of(&late, "points"), points_of(&late, "pegs")), (0.0, 50.0), "{}", gist(&late));
    let long = by_the_rules(&workspace, "mastermind", "p.py", &right.replace("range(1, 13)", "range(1, 14)"));
    assert_eq!(points_of(&long, "ending"), 0.0, "{}", gist(&long));
}

#[test]
#[ignore = "slow: make test-long"]
fn ants_in_tabs_and_in_packed_counts_are_read() {
    let tabs = read_fixture("dialogues/ant_tabs.py");
    assert_accepted("ant", "p.py", &tabs);
    let packed = tabs.replace("\"\\t\".join", "\"\".join").replace(" or g[y][x] == \"X\"", "");
    let graded = by_the_rules(&Workspace::new(), "ant", "p.py", &packed);
    assert_eq!((graded["score"].as_f64(), points_of(&graded, "fall")), (Some(85.0), 0.0), "{}", gist(&graded));
}

#[test]
#[ignore = "slow: make test-long"]
fn a_wrong_answer_after_a_made_up_number_goes_to_review() {
    let source = "offset = int(input('Radix: '))\nn = int(input('Number: '))\nprint('Binary', format(n + offset * offset + 2, '08b')); print('Back', n)";
    let graded = by_the_rules(&Workspace::new(), "tobin", "p.py", source);
    assert!(graded["status"] == "needs-review" && gist(&graded).contains("Radix:"), "{}", gist(&graded));
}
