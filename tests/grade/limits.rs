//! Limits. Every program here is bounded in itself, and ends harmlessly if its limit fails.

use crate::support::Workspace;
use crate::{one_case, only, verdicts};

fn verdict(program: &str, flags: &str) -> (String, String) {
    let graded = only(
        &one_case()
            .write("p.py", format!("import os, sys, time\n{program}\nprint('ok')\n"))
            .run(&format!("grade run one p.py --format json {flags}")),
    );
    (verdicts(&graded)[0].to_owned(), graded["cases"][0]["message"].as_str().unwrap().to_owned())
}

const SPIN: &str = "def spin(seconds):\n    while time.process_time() < seconds: pass\n";

#[test]
#[ignore = "slow: make test-long"]
fn ordinary_habits_are_allowed() {
    let programs = [
        "import subprocess; subprocess.run(['clear'], check=True); os.system('cls')",
        "import threading; ts = [threading.Thread(target=time.sleep, args=(0.05,)) for _ in range(100)]; [t.start() for t in ts]; [t.join() for t in ts]",
        "sys.stderr.write('x' * 20_000_000)",
        "open('notes', 'w').write('x'); assert open('notes').read() == 'x'",
        "import mmap; reserved = mmap.mmap(-1, 4 << 30); time.sleep(0.1)",
        "time.sleep(1.2)",
        "import subprocess; p = subprocess.Popen(['sleep', '5']); os.close(0)",
        "os.makedirs('a/b'); os.mkdir('a/b/locked', 0o500)",
    ];
    for program in programs {
        assert_eq!(verdict(program, "--time-limit 1").0, "accepted", "{program}");
    }
}

#[test]
fn a_large_input_may_be_ignored() {
    Workspace::new()
        .write("a/big.in", "1\n".repeat(500_000))
        .write("a/big.ans", "ok\n")
        .run("grade run a -- echo ok")
        .code(0);
}

#[test]
fn each_limit_stops_a_program_and_says_which() {
    let children = |count: usize, work: &str| {
        format!(
            "{SPIN}for _ in range({count}):\n    if os.fork() == 0:\n        {work}; os._exit(0)\nfor _ in range({count}): os.wait()"
        )
    };
    let programs = [
        (format!("{SPIN}spin(5)"), "--time-limit 0.3", "time-limit", "CPU"),
        (children(4, "spin(0.4)"), "--time-limit 0.8", "time-limit", "CPU"),
        ("time.sleep(15)".to_owned(), "--time-limit 0.3", "time-limit", "slept"),
        ("x = b'x' * (200 << 20)".to_owned(), "--memory-limit 128", "memory-limit", "128 MiB"),
        (children(4, "x = b'x' * (50 << 20); time.sleep(2)"), "--memory-limit 128", "memory-limit", "128 MiB"),
        ("sys.stdout.write('x' * 9_000_000)".to_owned(), "", "output-limit", "printed"),
        ("open('f', 'w').write('x' * (30 << 20))".to_owned(), "", "output-limit", "files"),
        ("[open(f'f{i}', 'w').write('x' * (1 << 20)) for i in range(30)]".to_owned(), "", "output-limit", "files"),
        (children(90, "time.sleep(2)"), "--time-limit 10", "runtime-error", "64 processes"),
    ];
    for (program, flags, expected, cause) in programs {
        let (got, message) = verdict(&program, flags);
        assert!(got == expected && message.contains(cause), "{program}: {got}, {message}");
    }
}

#[test]
fn folders_that_are_nested_out_of_sight_stop_the_program_and_not_the_grader() {
    let workspace = one_case();
    workspace.write("p.py", "import os\nfor _ in range(2500):\n    os.mkdir('d'); os.chdir('d')\nprint('ok')\n");
    let graded = only(&workspace.run("ulimit -n 128; grade run one p.py --format json"));
    assert_eq!(verdicts(&graded), ["output-limit"]);
}

#[test]
fn memory_that_processes_share_counts_once() {
    let program = "x = b'x' * (60 << 20)\nfor _ in range(4):\n    if os.fork() == 0:\n        time.sleep(0.3); os._exit(0)\nfor _ in range(4): os.wait()";
    assert_eq!(verdict(program, "--memory-limit 128").0, "accepted");
}

#[test]
#[ignore = "slow: make test-long"]
fn a_busy_machine_changes_no_mark() {
    // Twelve programs share one processor, so each takes many times its CPU limit by the wall clock.
    let workspace = one_case();
    for student in 0..12 {
        workspace.write(&format!("class/{student}.py"), format!("import time\n{SPIN}spin(0.2)\nprint('ok')\n"));
    }
    workspace
        .run("taskset -c $(taskset -cp $$ | sed 's/.*[ ,-]//') grade class one class --jobs 12 --time-limit 0.4")
        .code(0)
        .says("12 with full marks");
}

#[test]
fn cases_are_skipped_after_three_time_outs_or_six_once_one_has_passed() {
    let workspace = Workspace::new();
    for case in 0..9 {
        workspace.write(&format!("a/{case}.in"), format!("{case}\n")).write(&format!("a/{case}.ans"), "ok\n");
    }
    for (quick, timeouts) in [("none", 3), ("0", 6)] {
        workspace.write("p.sh", format!("read case; [ $case = {quick} ] || for i in $(seq 3000); do for j in $(seq 999); do :; done; done; echo ok"));
        let graded =
            only(&workspace.run("grade run a --time-limit 0.05 --format json -- sh p.sh").says("time-outs in a row"));
        assert_eq!(verdicts(&graded).iter().filter(|verdict| **verdict == "time-limit").count(), timeouts);
        assert_eq!(verdicts(&graded).last(), Some(&"skipped"));
    }
}

#[test]
fn each_case_has_a_fresh_folder_and_the_same_clean_environment() {
    let workspace = one_case();
    workspace.write("one/second.in", "2\n").write("one/second.ans", "ok\n");
    let program = "import os\nassert not os.listdir() and 'SECRET' not in os.environ and os.environ['TZ'] == 'UTC'\n\
        for _ in range(300):\n    os.mkdir('d'); os.chdir('d')\nprint('ok')\n";
    workspace
        .write("p.py", program)
        .run("mkdir tmp; SECRET=1 TZ=Asia/Tokyo TMPDIR=$PWD/tmp grade run one p.py && rmdir tmp")
        .code(0);
}
