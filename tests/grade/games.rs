//! A teacher's player, and checkers that have something to say.

use crate::support::Workspace;
use crate::{assert_mark, graded, one_case};

fn guessing() -> (Workspace, String) {
    let workspace = Workspace::new();
    workspace.run("grade init a --template game").code(0);
    let solution = workspace.read("a/solution.py");
    (workspace, solution)
}

#[test]
fn a_player_plays_and_its_words_reach_the_student() {
    let (workspace, right) = guessing();
    let backwards = graded(&workspace, "p.py", &right.replace("guess < secret", "guess > secret"));
    assert_mark(&backwards, 0.0, "no number from 1 to 100 fits its hints");
    assert!(workspace.run(backwards["diagnosis"]["command"].as_str().unwrap()).out.starts_with("Your guess: ‹50›"));
    assert_eq!(backwards, graded(&workspace, "p.py", &right.replace("guess < secret", "guess > secret")));
    assert_mark(
        &graded(&workspace, "p.py", "input()\nprint('Too low')\n1 / 0"),
        0.0,
        "it ends after the wrong guess 50; it crashed with ZeroDivisionError",
    );
    assert_mark(&graded(&workspace, "p.py", &format!("{right}input('Again? ')")), 100.0, "");
}

#[test]
fn draws_that_a_player_reports_must_be_fair() {
    let (workspace, right) = guessing();
    assert_mark(
        &graded(&workspace, "p.py", &right.replace("secret = ", "random.seed(1)\nsecret = ")),
        50.0,
        "same-every-run",
    );
    assert_mark(
        &graded(&workspace, "p.py", &right.replace("(1, 100)", "(1, 10)")),
        50.0,
        "a number from 1 to 25 came up",
    );
}

#[test]
fn a_broken_player_costs_the_student_nothing() {
    let (workspace, right) = guessing();
    workspace
        .write("p.py", right)
        .write("a/player.py", "import sys\nopen(sys.argv[3] + 'teammessage.txt', 'w').write('so far so good')\n1 / 0");
    workspace
        .run("grade run a p.py")
        .code(2)
        .says("no mark")
        .says("the player said \"so far so good\" and then crashed with ZeroDivisionError");
    workspace.write("a/player.py", "import sys\nopen(sys.argv[3] + 'draws.txt', 'w').write('seven')\nsys.exit(42)");
    workspace.run("grade run a p.py").code(2).says("a line is NAME VALUE LOW HIGH");
    workspace
        .run("echo 'checker = \"player.py\"' >> a/assignment.toml; grade verify a")
        .code(2)
        .says("choose one of checker, player");
}

#[test]
fn a_checker_needs_no_answers_and_is_heard_before_a_crash() {
    let workspace = one_case();
    workspace.write("one/check.py", "import sys\nok = input() == 'ok'\nopen(sys.argv[3] + 'teammessage.txt', 'w').write('say ok')\nsys.exit(43 - ok)");
    workspace
        .write("one/assignment.toml", "version = 1\nchecker = 'check.py'")
        .write("one/submissions/accepted/p.py", "print('ok')");
    workspace.run("rm one/only.ans; grade verify one").code(0).says("ok      p.py is accepted");
    workspace
        .write("p.py", "print('no')\n1 / 0")
        .run("grade run one p.py")
        .code(1)
        .says("say ok; then it crashed with ZeroDivisionError");
}
