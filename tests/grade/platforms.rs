//! `grade setup`: each platform's files, run as that platform would run them.

use crate::support::{Desk, has, read_fixture};
use crate::{RIGHT, WRONG};

/// The commands in a CI file, run where `grade` is not on PATH.
fn run_steps(desk: &Desk, file: &str, marker: &str) -> crate::support::Ran {
    let steps: Vec<String> =
        desk.read(file).lines().filter_map(|line| line.trim().strip_prefix(marker).map(str::to_owned)).collect();
    assert_eq!(steps.len(), 2);
    desk.run(&format!("export PATH=${{PATH#*:}} GITHUB_STEP_SUMMARY=$PWD/summary.md; cd repo; {}", steps.join(" && ")))
}

#[test]
fn the_github_workflow_lints_and_writes_a_job_summary() {
    let desk = Desk::new();
    desk.write("repo/minesweeper.py", read_fixture(WRONG))
        .run("grade setup github sweep --out repo --cases 0 --points 10")
        .code(0);
    run_steps(&desk, "repo/.github/workflows/grade.yml", "run: ").code(1).says("negative-index");
    assert!(desk.read("summary.md").starts_with("## sweep: 6 / 10"));
    desk.run("grade setup github sweep --out from-git --git 'https://example.org/a b.git' --rev v1").code(0);
    assert!(
        desk.read("from-git/.answerkey/install.sh").contains("--git 'https://example.org/a b.git' --rev v1 answerkey")
            && !desk.path("from-git/.answerkey/bin").exists()
    );
    if has("actionlint", "actionlint") && has("shellcheck", "shellcheck") {
        desk.run("actionlint repo/.github/workflows/grade.yml && shellcheck {repo,from-git}/.answerkey/*.sh").code(0);
    }
}

#[test]
fn the_gitlab_job_writes_junit_and_keeps_a_file_that_is_not_ours() {
    let desk = Desk::new();
    desk.write("repo/minesweeper.py", read_fixture(RIGHT))
        .run("grade setup gitlab sweep --out repo && grade setup gitlab sweep --out repo/.gitlab-ci.yml")
        .code(0);
    run_steps(&desk, "repo/.gitlab-ci.yml", "- ").code(0);
    assert!(
        desk.read("repo/.gitlab-ci.yml").contains("junit: grade-junit.xml")
            && desk.read("repo/grade-junit.xml").contains("tests=\"25\"")
    );
    desk.write("repo/.gitlab-ci.yml", "theirs")
        .run("grade setup gitlab sweep --out repo")
        .code(2)
        .says("already there");
}

#[test]
fn the_gradescope_zip_grades_an_own_assignment_without_its_reference() {
    let desk = Desk::new();
    desk.run("grade setup gradescope $FIXTURES/assignments/factors --out a.zip --language python --hide --seed 5")
        .code(0);
    zip::ZipArchive::new(std::fs::File::open(desk.path("a.zip")).unwrap())
        .unwrap()
        .extract(desk.path("autograder/source"))
        .unwrap();
    assert_eq!(desk.run("find autograder -name 'solution*'").ok(), "");
    desk.run("cd autograder; mkdir submission results; bash source/setup.sh && cp source/run_autograder .").code(0);
    for (submission, score, start) in [
        ("accepted/largest_first.py", Some(20.0), "Mark"),
        ("wrong_answer/stops_early.py", None, "Mark"),
        ("../handout.md", Some(0.0), "This is not a mark"),
    ] {
        let results = desk.run(&format!("cd autograder; rm -f submission/* results/*; cp $FIXTURES/assignments/factors/submissions/{submission} submission; ./run_autograder >&2 && cat results/results.json")).code(0).json();
        assert!(
            score.map_or(results["score"].as_f64() < Some(20.0), |score| results["score"] == score)
                && results["output"].as_str().unwrap().starts_with(start),
            "{results}"
        );
    }
}

#[test]
fn the_classroom_50_autograder_exits_0_for_a_failing_student_only() {
    let desk = Desk::new();
    desk.run("grade setup classroom50 sweep --out bundle --hide --seed 5").code(2).says("no secret");
    // A download keeps no modes.
    desk.run("grade setup classroom50 sweep --out bundle && chmod -R a-x+X bundle").code(0);
    let autograde = "cd checkout; CLASSROOM=cs1 ASSIGNMENT=lab SUBMISSION_TAG=t COMMIT_URL=c RELEASE_URL=r REVIEW_URL=v python3 ../bundle/autograder.py >&2 && cat result.json";
    let result = desk
        .write("checkout/a.py", read_fixture(WRONG))
        .write("checkout/result.json", "{\"score\": 100}")
        .run(autograde)
        .code(0)
        .json();
    assert!(
        result["score"] == 36
            && result["assignment"] == "lab"
            && result["review"] == "v"
            && result["tests"].as_array().unwrap().len() == 25,
        "{result}"
    );
    desk.run(&format!("rm checkout/a.py; {autograde}")).code(1);
}
