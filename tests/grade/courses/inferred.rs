//! `grade init --from`: the settings of a course, from its solution.

use super::{Course, course};
use crate::support::{Ran, Workspace};

fn init(base: &str, program: &str) -> (Workspace, Ran) {
    let workspace = Workspace::new();
    let ran = workspace.write("solution.py", program).run(&format!("grade init own --base {base} --from solution.py"));
    (workspace, ran)
}

/// Checks that all the settings of the course that has `part` are found, and gives the file.
fn finds(part: &str) -> String {
    let Course { base, settings, program, .. } = course(part);
    let (workspace, ran) = init(&base, &program);
    ran.code(0);
    let text = workspace.read("own/assignment.toml");
    for line in settings.lines() {
        assert!(text.lines().any(|written| written == line), "no {line} in\n{text}");
    }
    workspace.run("grade show own").code(0);
    text
}

#[test]
#[ignore = "slow: make test-long"]
fn the_header_and_the_mine_of_a_field_are_found() {
    finds("many = true");
}

#[test]
#[ignore = "slow: make test-long"]
fn the_grid_and_the_start_of_a_life_are_found_and_a_measured_density_is_marked() {
    let (workspace, ran) = init("life", &course("rows = 9\ncols = 9").program);
    ran.code(0);
    let text = workspace.read("own/assignment.toml");
    for line in ["asks = [\"rows\", \"cols\"]", "density = 0.3", "generations = 3", "start = \"density\""] {
        assert!(text.lines().any(|written| written == line), "no {line} in\n{text}");
    }
    assert!(text.contains("# This could not be told: check it against your handout.\ndensity"), "{text}");
}

#[test]
#[ignore = "slow: make test-long"]
fn the_limit_of_mastermind_is_found() {
    finds("guesses = 9");
}

#[test]
#[ignore = "slow: make test-long"]
fn the_teacher_is_told_what_could_not_be_told_and_what_does_not_pass() {
    let (workspace, ran) = init("tobin", "print(f'{int(input()):016b}')");
    ran.code(0).says("max could not be told");
    assert!(workspace.read("own/assignment.toml").contains("convert_back = false\n"));
    assert!(workspace.read("own/assignment.toml").contains("width = 16\n"));
    init("tobin", "print(f'{int(input()):b}'[::-1])").1.code(0).says("does not pass under these settings");
    let (workspace, ran) = init("tobin", "raise SystemExit");
    ran.code(2).says("gives no answer to tobin");
    assert!(!workspace.path("own/assignment.toml").exists());
}

#[test]
#[ignore = "slow: make test-long"]
fn the_money_of_craps_is_found_though_its_goal_is_not_announced() {
    finds("goal = 120");
}

#[test]
#[ignore = "slow: make test-long"]
fn one_round_of_craps_and_the_walls_of_an_ant_are_found() {
    finds("rounds = 1");
    finds("edge = \"wall\"");
}
