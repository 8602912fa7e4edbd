//! A class run: the same marks however it is run, stopped or split.

use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::confinement::marked_processes;
use crate::support::terminal::Terminal;
use crate::support::{Workspace, has, is_long, read_fixture};
use crate::{RIGHT_C, by_name, one_case};

/// How many programs [`mixed_class`] has.
fn program_count() -> usize {
    if is_long() { 10 } else { 3 }
}

/// Programs that are right, wrong, unbuildable and crashing, and one essay.
fn mixed_class() -> Workspace {
    let right = read_fixture(RIGHT_C);
    let kinds = [
        right.clone(),
        right.replace("k < 9", "k < 8"),
        right.replace(';', ""),
        right.replace("return 0", "return 1"),
        right.replace("'.'", "'0'"),
    ];
    let workspace = Workspace::new();
    for (student, source) in kinds.iter().cycle().take(program_count()).enumerate() {
        workspace.write(&format!("class/s{student}.c"), source);
    }
    workspace.write("class/essay.txt", "");
    workspace
}

fn wait_until(is_so: impl Fn() -> bool) {
    assert!(
        (0..6000).any(|_| is_so() || {
            std::thread::sleep(Duration::from_millis(10));
            false
        }),
        "it never happened"
    );
}

#[test]
#[ignore = "slow: make test-long"]
fn jobs_and_shards_change_no_byte_and_no_submission() {
    let workspace = mixed_class();
    let fingerprint = || workspace.run("find class -printf '%p %s %T@ %m\\n' | sort").ok();
    let (before, whole) = (fingerprint(), workspace.run("grade class sweep class --jobs 1 --format json").ok());
    assert_eq!(workspace.run("grade class sweep class --jobs 8 --format json").ok(), whole);
    assert_eq!(workspace.run("for i in 1 2 3; do grade class sweep class --shard $i/3 --out part$i > /dev/null; done; grade report part* --format json").ok(), whole);
    if is_long() && has("parallel", "GNU parallel") {
        workspace.run("parallel --will-cite grade class sweep class --shard {}/4 --jobs 1 --out shard-{} ::: 1 2 3 4 && grade report shard-* --out marks").code(0);
        assert_eq!(workspace.read("marks/results.json"), whole);
    }
    assert_eq!(fingerprint(), before);
    workspace.run("grade report part1 part3").code(2).says("shard 2/3 is missing");
    workspace.run("grade report part1 --partial").code(0);
    workspace.run("grade report part1 part2 part3 part2/results.json").code(2).says("shard 2/3 is doubled");
    workspace
        .run("grade class sweep class --shard 2/3 --cases 1 --out other > /dev/null; grade report part1 other part3")
        .code(2)
        .says("other was run with other settings than part1: --cases 1, not 10");
}

#[test]
fn only_what_changed_is_graded_again() {
    let workspace = mixed_class();
    let programs = program_count();
    // The essay has no program, and is looked at afresh each time.
    workspace
        .run("grade class sweep class --out marks")
        .code(0)
        .says(&format!("{} graded now, 0 unchanged", programs + 1));
    workspace.run("grade class sweep class --out marks").code(0).says(&format!("1 graded now, {programs} unchanged"));
    let ran = workspace
        .run("cp class/s0.c class/s1.c; rm class/s2.c; grade class sweep class --out marks --prune --format json")
        .says(&format!("2 graded now, {} unchanged", programs - 2));
    assert!(by_name(&ran)["s1"]["score"] == 100.0 && !workspace.path("marks/students/s2.html").exists());
    workspace.run("grade class sweep class --out marks --seed 1").says("0 unchanged");
    workspace.run("grade class tobin class --out marks").code(2).says("holds the results of sweep");
}

#[test]
#[ignore = "slow: make test-long"]
fn a_stopped_run_leaves_nothing_running_and_carries_on_to_the_same_marks() {
    let (workspace, mark) = (one_case(), format!("1.5{}", std::process::id()));
    workspace
        .write("class/a.py", "print('ok')")
        .write("class/b.py", format!("import os\nos.system('sleep {mark}')\nprint('ok')"))
        .write("class/c.py", "print('no')");
    let whole = workspace.run("mkdir tmp; grade class one class --format json").ok();
    for (signal, out) in [(Signal::INT, "int"), (Signal::KILL, "kill")] {
        let command = format!("TMPDIR=$PWD/tmp exec grade class one class --jobs 1 --out {out} --format json");
        let mut grader = workspace.command(&format!("{command} 2> {out}.log")).spawn().unwrap();
        wait_until(|| !marked_processes(&mark).is_empty());
        // Stopped, the program cannot end by itself, and so must be ended by the grader or its cleanup process.
        let sleeper = marked_processes(&mark)[0];
        kill_process(sleeper, Signal::STOP).and_then(|()| kill_process(Pid::from_child(&grader), signal)).unwrap();
        assert_eq!(crate::support::wait(&mut grader).code(), (signal == Signal::INT).then_some(130));
        wait_until(|| {
            marked_processes(&mark).is_empty() && std::fs::read_dir(workspace.path("tmp")).unwrap().count() == 0
        });
        assert_eq!(workspace.run(&command).says("2 graded now, 1 unchanged").ok(), whole);
    }
    assert!(workspace.read("int.log").contains("the same command carries on"));
}

#[test]
fn a_full_disk_is_never_a_mark_and_loses_nothing() {
    let workspace = mixed_class();
    let whole = workspace.run("grade class sweep class --out marks --format json").ok();
    workspace
        .run("ln -s /dev/full marks/.results.json.part; grade class sweep class --out marks --points 5")
        .code(2)
        .says("No space left");
    assert_eq!(workspace.read("marks/results.json"), whole);
    workspace
        .run("grade class sweep class --out marks --points 5")
        .code(0)
        .says(&format!("{} unchanged", program_count()));
    // A private mount shows the same for the folder in which programs are built.
    if workspace.run("mkdir tiny; unshare -rm mount -t tmpfs none tiny").code == 0 {
        let ran = workspace.run("unshare -rm sh -c 'mount -t tmpfs -o size=44k none tiny; TMPDIR=$PWD/tiny grade class sweep class --jobs 1 --format json'").code(2);
        assert!(by_name(&ran).values().all(|graded| graded["score"].is_null()), "{}", ran.out);
    } else {
        crate::support::leave_out("a full disk under the builds, since no private mount can be made here");
    }
}

#[test]
fn a_terminal_shows_progress_and_then_the_table() {
    let workspace = mixed_class();
    let mut terminal = Terminal::start(&format!("grade class sweep {}", workspace.path("class").display()));
    let programs = program_count();
    let total = programs + 1;
    terminal.sees(&format!("/{total}, about")).sees("needs-review");
    terminal.sees(&format!("{total} submissions: {programs} graded, 1 to review"));
    assert_eq!(terminal.ends(), Some(0));
}

#[test]
fn a_teachers_mark_survives_a_regrade_and_is_flagged_when_the_work_changes() {
    let workspace = mixed_class();
    let essay = |script: &str| {
        by_name(&workspace.run(&format!("{script} > /dev/null && grade report marks --format json")).code(0))["essay"]
            .clone()
    };
    workspace.run("grade class sweep class --out marks; grade mark marks essay 101").code(2).says("from 0 to 100");
    workspace.run("grade mark marks Ess 5").code(2).says("did you mean: essay");
    let marked = essay("grade mark marks essay 62.5 --note 'Seen in class'");
    assert!(
        marked["score"] == 62.5 && marked["status"] == "graded" && marked["teacher"]["grader_status"] == "needs-review"
    );
    assert_eq!(essay("grade class sweep class --out marks --seed 4"), marked);
    for format in ["text", "json", "junit", "tap", "markdown", "csv", "html", "gradescope", "classroom50"] {
        workspace
            .run(&format!("grade report marks --student essay --format {format}"))
            .code(0)
            .says("62.5")
            .says("Seen in class");
    }
    let changed = essay("mv class/essay.txt class/essay.c; grade class sweep class --out marks");
    assert!(changed["score"] == 62.5 && changed["teacher"]["stale"] == true);
    workspace.run("grade report marks").says("has changed since");
    assert_eq!(essay("grade mark marks essay --clear")["score"], 0.0);
}
