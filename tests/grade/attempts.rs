//! Resubmissions: the marks of earlier attempts, and which attempt counts.

use crate::sites::blackboard_attempt;
use crate::{HALF_RIGHT, NO_MARK, TWICE, assert_scores, doubling, only};

#[test]
fn the_best_attempt_counts_after_its_late_penalty() {
    let workspace = doubling("attempts = 'best'\n[late]\ndue = 2026-10-05T12:00:00\nper_day = 20\n");
    let hand_in = |name: &str, time: &str, file: &str, text: &str| {
        blackboard_attempt(&workspace, (name, name), time, &[(file, file, text)]);
    };
    // The second attempts are right, and two and three days late.
    for (name, time) in [("ann", "07-11-00-00"), ("bo", "08-11-00-00")] {
        hand_in(name, "05-11-00-00", "p.py", HALF_RIGHT);
        hand_in(name, time, "p.py", TWICE);
    }
    hand_in("cy", "04-11-00-00", "p.docx", "");
    hand_in("cy", "05-11-00-00", "p.py", HALF_RIGHT);
    hand_in("di", "04-11-00-00", "p.py", TWICE);
    hand_in("di", "05-11-00-00", "p.docx", "");
    let ran = workspace.run("grade class a class --out marks --format json");
    assert_scores(&ran, &[("ann", 60.0), ("bo", 50.0), ("cy", NO_MARK), ("di", 100.0)]);
    assert!(workspace.read("marks/students/bo.html").contains("Attempt 1 (2026-10-05 11:00) is the best"));
    workspace.run("grade review marks --list").says("! earlier-attempt (1)");
    workspace.run("grade mark marks cy --attempt 1=70").says("cy now has 70 / 100");
    workspace.run("grade mark marks bo --extension 3").says("bo now has 100 / 100");
    workspace.run("grade mark marks di 0").says("di now has 0 / 100");
}

#[test]
fn a_new_download_keeps_the_attempts_that_were_graded_before() {
    let workspace = doubling("");
    let grade = |name: &str, text: &str| {
        workspace.run("rm -rf class").code(0);
        only(&workspace.write(&format!("class/{name}"), text).run("grade class a class --out marks --format json"))
    };
    grade("ann_7_100_p.py", TWICE);
    assert!(grade("ann_7_100_p.py", TWICE).get("earlier_attempts").is_none());
    let second = grade("ann_7_200_p-1.py", HALF_RIGHT);
    assert!(second["score"] == 50.0 && second["earlier_attempts"][0]["score"] == 100.0);
    // Other cases grade the earlier attempt again, from the source that is kept.
    workspace.write("a/assignment.toml", "version = 1\nattempts = 'best'\n");
    workspace.write("a/cases/3.in", "0\n").write("a/cases/3.ans", "zero\n");
    let regraded = grade("ann_7_200_p-1.py", HALF_RIGHT);
    assert!(regraded["score"] == 66.67 && regraded["earlier_attempts"].as_array().unwrap().len() == 1, "{regraded}");
}

#[test]
fn an_exercise_that_only_an_earlier_attempt_has_is_no_silent_zero() {
    let workspace = doubling("");
    workspace.run("mkdir lab; cp -r a lab/double; cp -r a lab/twice").code(0);
    workspace.write("class/7-9 - Ann Oak - Oct 5, 2026 900 AM/double.py", TWICE);
    workspace.write("class/7-9 - Ann Oak - Oct 5, 2026 905 AM/twice.py", TWICE);
    workspace.run("grade class lab class --out marks").says("attempt 1 has double.py, which earns 50");
    workspace.run("grade mark marks 7 --exercise double=50").says("Ann Oak now has 100 / 100");
}
