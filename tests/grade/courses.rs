//! A course's own version: each setting has a right program that passes, and a wrong one that loses its rule.

mod inferred;

use serde::Deserialize;

use crate::support::{Workspace, read_fixture, sample};
use crate::{by_name, by_the_rules, gist, only, points_of};

#[derive(Deserialize)]
struct Course {
    base: String,
    /// The rest of its `assignment.toml`.
    settings: String,
    /// A part of its handout.
    handout: String,
    program: String,
    /// The rule that the edit breaks.
    rule: String,
    /// The mistake that must be named.
    mistake: Option<String>,
    edit: (String, String),
}

fn courses() -> Vec<Course> {
    toml::from_str::<std::collections::HashMap<String, Vec<Course>>>(&read_fixture("courses.toml"))
        .unwrap()
        .remove("course")
        .unwrap()
}

/// A workspace with `course` as the assignment in the folder `own`.
fn workspace_with(course: &Course) -> Workspace {
    let Course { base, settings, .. } = course;
    let workspace = Workspace::new();
    workspace.write("own/assignment.toml", format!("version = 1\nbase = '{base}'\njudge = 'rules'\n{settings}"));
    workspace
}

#[test]
fn each_setting_is_handed_out() {
    for course in courses() {
        workspace_with(&course).run("grade show own").code(0).says(&course.handout);
    }
}

fn judge_courses_of(base: &str) {
    let courses = sample(courses().into_iter().filter(|course| course.base.starts_with(base)), usize::MAX);
    assert!(!courses.is_empty());
    for course in courses {
        let workspace = workspace_with(&course);
        let Course { settings, program, rule, mistake, edit, .. } = course;
        assert!(program.contains(&edit.0), "{settings}");
        workspace.write("c/right.py", &program).write("c/wrong.py", program.replace(&edit.0, &edit.1));
        let results = by_name(&workspace.run("grade class own c --cases 2 --format json").code(0));
        let right = &results["right"];
        let wrong = &results["wrong"];
        assert!(right["score"] == 100.0 && right["diagnosis"].is_null(), "{settings}\n{}", gist(right));
        assert!(
            wrong["status"] == "graded" && points_of(wrong, &rule) < points_of(right, &rule),
            "{settings}\n{}",
            gist(wrong)
        );
        assert!(mistake.is_none_or(|id| wrong["diagnosis"]["mistake"] == id), "{settings}\n{}", gist(wrong));
    }
}

macro_rules! each_setting_is_judged {
    ($($(#[$attribute:meta])* $base:ident)*) => {$(
        #[test]
        $(#[$attribute])*
        fn $base() {
            judge_courses_of(stringify!($base));
        }
    )*};
}
each_setting_is_judged! {
    tobin pennypitch
    #[ignore = "slow: make test-long"] sweep
    #[ignore = "slow: make test-long"] mkfield
    #[ignore = "slow: make test-long"] life
    #[ignore = "slow: make test-long"] ant
    #[ignore = "slow: make test-long"] craps
    #[ignore = "slow: make test-long"] mastermind
}

#[test]
#[ignore = "slow: make test-long"]
fn a_rule_with_no_share_is_off_and_hides_no_other_fault() {
    let workspace = Workspace::new();
    workspace.write("own/assignment.toml", "version = 1\nbase = 'tobin'\n[shares]\nform = 0\nback = 0\n");
    assert!(!workspace.run("grade show own --judge rules").ok().contains("`form`"));
    let right = by_the_rules(&workspace, "own", "p.py", "print(format(int(input()), 'b'))");
    assert!(right["score"] == 100.0 && right["diagnosis"].is_null(), "{}", gist(&right));
    let wrong = by_the_rules(&workspace, "own", "p.py", "print(format(int(input()), 'b')[::-1])");
    assert_eq!(wrong["diagnosis"]["mistake"], "reversed-bits");
    assert_eq!(wrong["diagnosis"]["input"], "2\n", "0 and 1 read the same backwards");
}

#[test]
#[ignore = "slow: make test-long"]
fn nothing_is_given_for_what_was_never_shown() {
    let (workspace, courses) = (Workspace::new(), courses());
    let program = |settings: &str| &courses.iter().find(|course| course.settings.contains(settings)).unwrap().program;
    let craps = by_the_rules(&workspace, "craps", "p.py", &program("money = false").replace("(2, 3, 12)", "(2, 12)"));
    assert_eq!(
        ["outcomes", "balances", "bets", "ending"].map(|rule| points_of(&craps, rule)),
        [30.0, 0.0, 0.0, 0.0],
        "{}",
        gist(&craps)
    );
    let pointless = read_fixture("freeform/mastermind/prompts.py").replace(" Score: {score}", "");
    let mastermind = by_the_rules(&workspace, "mastermind", "p.py", &pointless);
    assert_eq!(
        (mastermind["score"].as_f64(), points_of(&mastermind, "points")),
        (Some(85.0), 0.0),
        "{}",
        gist(&mastermind)
    );
    assert_eq!(by_the_rules(&workspace, "tobin", "p.py", "input()\nprint('010111')")["score"], 0.0);
}

#[test]
#[ignore = "slow: make test-long"]
fn a_class_that_fails_in_one_way_is_told_of_the_setting_first() {
    let (workspace, casino) =
        (Workspace::new(), read_fixture("freeform/craps/one_line.c").replace("first != 2 &&", "first > 3 &&"));
    workspace.write("c/a.c", &casino).write("c/b.c", &casino).write("c/c.c", read_fixture("freeform/craps/one_line.c"));
    let report = workspace.run("grade class craps c --judge rules").ok();
    assert!(
        report.starts_with("The settings may not fit your handout: 2 of 3 fail in the same way. Check `casino`"),
        "{report}"
    );
}

#[test]
fn a_teachers_words_stand_for_the_judges() {
    let workspace = Workspace::new();
    let course = courses().into_iter().find(|course| course.settings.contains("money = false")).unwrap();
    let german = course.program.replace("won with", "gewonnen mit").replace("lost with", "verloren mit");
    let settings = format!("version = 1\nbase = 'craps'\n{}\n", course.settings);
    workspace.write("own/assignment.toml", &settings);
    assert_eq!(by_the_rules(&workspace, "own", "p.py", &german)["status"], "needs-review");
    workspace.write("own/assignment.toml", settings + "[words]\nwon = ['gewonnen']\nlost = ['verloren']\n");
    assert_eq!(by_the_rules(&workspace, "own", "p.py", &german)["score"], 100.0);
}

#[test]
#[ignore = "slow: make test-long"]
fn a_guess_that_is_printed_back_is_not_read_as_pegs() {
    let workspace = Workspace::new();
    let settings = "symbols = ['R', 'G', 'B', 'Y', 'O', 'W']\nguesses = 10\npoints = false";
    workspace.write("own/assignment.toml", format!("version = 1\nbase = 'mastermind'\n[settings]\n{settings}"));
    let source = read_fixture("dialogues/history.py");
    let right = by_the_rules(&workspace, "own", "p.py", &source);
    assert_eq!(right["score"], 100.0, "{}", gist(&right));
    let wrong = by_the_rules(&workspace, "own", "p.py", &source.replace("for peg in set(guess)", "for peg in guess"));
    assert!(points_of(&wrong, "pegs") == 0.0 && wrong["diagnosis"]["mistake"] != "same-every-run", "{}", gist(&wrong));
}

#[test]
fn the_number_printed_back_does_not_stand_for_a_missing_answer() {
    let workspace = Workspace::new();
    workspace
        .write("own/assignment.toml", "version = 1\nbase = 'tobin-hex'\n[settings]\nwidth = 0\nconvert_back = false\n");
    let source = "n = int(input())\nprint(n, 'in binary is', f'{n:b}')\nprint(n, 'in hex is', f'{n:X}')";
    assert_eq!(by_the_rules(&workspace, "own", "p.py", source)["score"], 100.0);
    for digits in ["{n:b}'", "{n:X}'"] {
        let wrong = by_the_rules(&workspace, "own", "p.py", &source.replace(digits, &format!("{digits}.lstrip('0')")));
        assert!(wrong["status"] == "graded" && wrong["diagnosis"]["input"] == "0\n", "{}", gist(&wrong));
    }
}

/// The course whose settings hold `part`.
fn course(part: &str) -> Course {
    courses().into_iter().find(|course| course.settings.contains(part)).unwrap()
}

#[test]
fn a_rule_that_the_settings_remove_may_have_a_share_of_0_and_no_other() {
    let show = |shares: &str| {
        let file = format!("version = 1\nbase = 'tobin'\n[settings]\nconvert_back = false\n[shares]\n{shares}\n");
        Workspace::new().write("own/assignment.toml", file).run("grade show own --judge rules")
    };
    assert!(!show("back = 0").ok().contains("`back`"));
    show("back = 5").code(2).says("these settings leave no rule \"back\"");
    show("bakc = 0").code(2).says("no rule is called \"bakc\"");
}

#[test]
fn no_digits_for_0_is_a_fault_in_any_wording() {
    let workspace = Workspace::new();
    workspace
        .write("own/assignment.toml", "version = 1\nbase = 'tobin'\n[settings]\nwidth = 0\nconvert_back = false\n");
    let start = "n = int(input('Zahl: '))\nbits = f'{n:b}'.lstrip('0')\n";
    for end in [
        "print(bits)",
        "print(f'{n} in binary is {bits}')",
        "print(f'Binary of {n}:', *bits)",
        "print(list(map(int, bits)))",
        "print(f'({n})10 = ({bits})2')",
        "print('Base 2:', bits, '\\nLab 3 done')",
    ] {
        let wrong = by_the_rules(&workspace, "own", "p.py", &format!("{start}{end}"));
        assert!(wrong["status"] == "graded" && wrong["diagnosis"]["input"] == "0\n", "{end}\n{}", gist(&wrong));
    }
}

#[test]
fn a_bet_before_every_roll_is_named_where_the_handout_has_one_a_turn() {
    let (workspace, Course { settings, program, .. }) = (Workspace::new(), course("bet_each_roll"));
    workspace.write(
        "own/assignment.toml",
        format!("version = 1\nbase = 'craps'\n{}", settings.replace("roll = true", "roll = false")),
    );
    let wrong = by_the_rules(&workspace, "own", "p.py", &program);
    assert!(
        wrong["diagnosis"]["mistake"] == "bet-each-roll" && points_of(&wrong, "outcomes") == 30.0,
        "{}",
        gist(&wrong)
    );
}

#[test]
fn a_file_that_no_case_gives_means_review() {
    let graded = by_the_rules(&Workspace::new(), "life", "p.py", "print(open('glider.txt').read())");
    assert!(graded["reason"].as_str().is_some_and(|reason| reason.contains("reads a file")), "{}", gist(&graded));
}

#[test]
fn rows_or_blank_lines_that_run_on_are_judged_at_once() {
    for output in [format!("{}\n", "0 1 ".repeat(40_000)).repeat(4), format!("Field:{}0 1 0", "\n".repeat(40_000))] {
        let (workspace, started) = (Workspace::new(), std::time::Instant::now());
        workspace.write("in", "4 7 6").write("out", output);
        assert_ne!(workspace.run("grade check mkfield in --judge rules < out").code, 0);
        assert!(started.elapsed().as_secs() < 30);
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn a_life_that_waits_for_a_word_that_is_not_found_is_not_failed() {
    let (workspace, Course { settings, program, .. }) = (Workspace::new(), course("rows = 9\ncols = 9"));
    workspace.write("own/assignment.toml", format!("version = 1\nbase = 'life'\n{settings}"));
    let waiting = |prompt: &str, word: &str| format!("{program}    if input({prompt:?}) != {word:?}:\n        break\n");
    let named = by_the_rules(&workspace, "own", "p.py", &waiting("Tippe ja und es geht weiter ", "ja"));
    assert_eq!(named["score"], 100.0, "{}", gist(&named));
    let unknown = by_the_rules(&workspace, "own", "p.py", &waiting("Jatketaanko ", "toki"));
    assert_eq!(unknown["status"], "needs-review", "{}", gist(&unknown));
}

#[test]
#[ignore = "slow: make test-long"]
fn a_number_that_never_changes_is_no_roll() {
    let (workspace, Course { settings, program, .. }) = (Workspace::new(), course("goal = 120"));
    workspace.write("own/assignment.toml", format!("version = 1\nbase = 'craps'\n{settings}"));
    let right =
        by_the_rules(&workspace, "own", "p.py", &program.replace("\"The point is\", point", "\"On to part 2.\""));
    assert_eq!(right["score"], 100.0, "{}", gist(&right));
}

#[test]
fn prizes_are_read_from_a_lone_board_that_marks_its_pennies() {
    let workspace = Workspace::new();
    workspace
        .write("own/assignment.toml", "version = 1\nbase = 'pennypitch'\n[settings]\nprizes = ['kite']\nsquares = 2\n");
    let board = format!("[[kite]] [[ kite ]] [[ ]] [ ] [ ]\n{}", "[ ] [ ] [ ] [ ] [ ]\n".repeat(4));
    let check = |output: String| workspace.write("in", "").write("out", output).run("grade check own in < out");
    check(format!("{board}You won 1 kite.")).code(0);
    check(format!("{board}You won 0 kites.")).code(1).says("every square of kite is covered");
    check(board.replace("[[ ]]", "[ ]")).says("unreadable");
}

#[test]
#[ignore = "slow: make test-long"]
fn a_legend_of_colours_does_not_put_the_pegs_out_of_step() {
    let (workspace, Course { settings, program, .. }) = (Workspace::new(), course("gray = \"guess\""));
    workspace.write("own/assignment.toml", format!("version = 1\nbase = 'mastermind'\n{settings}"));
    for prompt in ["Choice for place", "Choice"] {
        let asking = format!(
            "print('1) red 2) tan 3) sky 4) ash 5) oak 6) fir') or [input(f'{prompt} {{n}}: ') for n in 'abcd']"
        );
        let graded = by_the_rules(&workspace, "own", "p.py", &program.replace("list(input(\"Guess: \"))", &asking));
        assert!(
            graded["score"] == 100.0 || prompt == "Choice" && graded["status"] == "needs-review",
            "{}",
            gist(&graded)
        );
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn a_second_number_that_counts_the_black_pegs_too_must_say_so() {
    let (workspace, Course { settings, program, .. }) = (Workspace::new(), course("gray = \"none\""));
    workspace.write(
        "own/assignment.toml",
        format!("version = 1\nbase = 'mastermind'\n{}", settings.replace("none", "once")),
    );
    let program = program.replace("    if guess == code", "    assert len(guess) == 4\n    if guess == code");
    let grade = |label: &str| {
        let both = format!("'exact,', '{label}', sum(min(guess.count(peg), code.count(peg)) for peg in set(code))");
        by_the_rules(&workspace, "own", "p.py", &program.replace("\"digit(s) correct\"", &both))
    };
    assert_eq!(grade("in total")["score"], 100.0);
    assert_eq!(grade("w:")["diagnosis"]["mistake"], "gray-includes-black");
    assert_eq!(grade("/")["status"], "needs-review");
}

/// The result of `program` on the course that has `part`.
fn on_course(part: &str, program: &str) -> serde_json::Value {
    let (workspace, Course { base, settings, .. }) = (Workspace::new(), course(part));
    workspace.write("a/assignment.toml", format!("version = 1\nbase = '{base}'\njudge = 'rules'\n{settings}"));
    crate::graded(&workspace, "p.py", program)
}

#[test]
#[ignore = "slow: make test-long"]
fn a_life_that_ignores_the_typed_cells_does_not_pass() {
    let program = course("start = \"typed\"").program;
    let graded = on_course("start = \"typed\"", &program.replace("add((r, c))", "update({(4, 3), (4, 4), (4, 5)})"));
    crate::assert_mark(&graded, None, "does not start from the cells that were typed");
    assert_eq!(on_course("start = \"typed\"", &program.replace("add((r, c))", "add((c - 1, r - 1))"))["score"], 100.0);
}

#[test]
#[ignore = "slow: make test-long"]
fn a_game_that_ends_in_silence_when_the_money_is_gone_is_still_spoken_to_as_it_asks() {
    let program = "import random
def roll():
    total = random.randint(1, 6) + random.randint(1, 6)
    print('You rolled', total)
    return total
money = 100
while money:
    while not 0 < (bet := int(input('Bet: '))) <= money: pass
    point = roll()
    won = point in (7, 11)
    if point not in (2, 3, 7, 11, 12):
        while (last := roll()) not in (7, point): assert input('Press Enter to roll') != 'q'
        won = last == point
    money += bet if won else -bet
    print('You win' if won else 'You lose', money)
    if input('Go on? (y/n) ') != 'y': break";
    let workspace = Workspace::new();
    workspace.write("p.py", program);
    workspace
        .write("a/assignment.toml", "version = 1\nbase = 'craps'\n[settings]\ncasino = true\nplayers = 1\ngoal = 0\n");
    // Whether the first game is lost depends on the seed.
    for seed in 0..4 {
        workspace.run(&format!("grade run a p.py --judge rules --seed {seed}")).code(0);
    }
}

#[test]
fn a_right_life_that_wants_its_cells_in_an_unknown_form_goes_to_review() {
    let course = courses().into_iter().find(|course| course.program.contains("'done' to stop")).unwrap();
    let unprompted = course.program.replace("('done' to stop)", "");
    let programs = [
        unprompted.replace("[\"done\"]", "[\"fertig\"]"),
        // This one crashes at every form that the grader knows.
        course.program.replace("if len(words) == 2:", "if words.pop(2) == 'alive':"),
        // This one takes each place for a command that turns a row on.
        course.program.replace(
            "alive.add((int(words[0]), int(words[1])))",
            "alive.update((int(words[0]), c) for c in range(cols))",
        ),
    ];
    for program in programs {
        let ran = workspace_with(&course).write("p.py", &program).run("grade run own p.py --format json");
        assert!(only(&ran)["score"].is_null(), "{program}\n{}", gist(&only(&ran)));
    }
}
