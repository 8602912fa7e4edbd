//! Canonical text, which must never change.

use answerkey::filter::NAMES;

use crate::support::{fixture, listing, name_of, run};

#[test]
fn examples_from_a_separate_implementation_match_byte_for_byte() {
    let commands: Vec<_> =
        listing(&fixture("examples")).into_iter().filter(|path| name_of(path).ends_with(".cmd")).collect();
    assert_eq!(commands.len(), 17);
    for path in commands {
        let read = |ending: &str| std::fs::read_to_string(path.with_extension(ending)).unwrap();
        assert_eq!(run(&read("cmd"), read("in")).ok(), read("ans"), "{}", path.display());
    }
}

/// `fixtures/TOOL/NAME.in` is run with the flags in `NAME.flags`, and `NAME.snap` holds all that comes of it.
#[test]
fn fixtures_match_their_snapshots() {
    for tool in NAMES {
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(fixture(tool));
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        let _scope = settings.bind_to_scope();
        insta::assert_snapshot!("help", run(&format!("{tool} --help"), "").ok());
        for path in listing(&fixture(tool)).into_iter().filter(|path| name_of(path).ends_with(".in")) {
            let command =
                format!("{tool} {}", std::fs::read_to_string(path.with_extension("flags")).unwrap_or_default());
            let ran = run(&command, std::fs::read(&path).unwrap());
            let shown = format!("$ {}\n{}{}exit {}", command.trim(), ran.out, ran.err, ran.code);
            insta::assert_snapshot!(name_of(&path).trim_end_matches(".in"), shown);
        }
    }
}

#[test]
fn the_example_in_each_help_is_true() {
    for tool in NAMES {
        let help = run(&format!("{tool} --help"), "").ok();
        let (command, shown) = help.split_once("Example:\n  $ ").unwrap().1.split_once('\n').unwrap();
        let shown: String =
            shown.lines().map(|line| line.strip_prefix("  ").unwrap_or(line).to_owned() + "\n").collect();
        assert_eq!(run(command, "").ok(), shown, "{command}");
    }
}

#[test]
fn a_flag_takes_its_value_out_of_the_input() {
    let pairs = [
        ("mkfield <<< '5 6 7 42'", "mkfield --cols 6 --seed 42 <<< '5 7'"),
        ("ant <<< 42", "ant --seed 42 <<< 'never read'"),
        ("life <<< '5 6 9 2 42'", "life --seed 42 <<< '5 6 9 2'"),
        ("life <<< '5 6 9 2 42'", "life --cols 6 --generations 2 <<< '5 9 42'"),
        ("life <<< '5 6 9 2 42'", "life --generations 2 <<< '5 6 9 77 42'"),
        ("life <<< '5 6 9 2 42'", "life --rows 5 --cols 6 --cells 9 --generations 2 --seed 42 <<< 'never read'"),
        ("life <<< 42", "life --seed 42 < /dev/null"),
        ("pennypitch <<< $'12\\n34\\n42'", "pennypitch --seed 42 <<< $'12\\n34'"),
        ("(echo 9; yes 100 | head -99) | craps | head -12 || true", "craps --seed 9 --bet 100 | head -12 || true"),
        ("mastermind <<< '42 1122'", "mastermind --code 4432 <<< '1 1 2 2'"),
    ];
    for (plain, flagged) in pairs {
        assert_eq!(run(flagged, "").ok(), run(plain, "").ok(), "{flagged}");
    }
}

#[test]
fn a_random_seed_is_told_and_repeats_the_run() {
    let ran = run("ant --seed random", "").code(0);
    assert_eq!(run("ant", ran.err.strip_prefix("ant: seed ").unwrap()).ok(), ran.out);
}
