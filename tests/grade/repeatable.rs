//! The same submission and seed give the same results, whatever the clock and the load.

use crate::support::{Workspace, can_run, fixture, is_tried, listing, name_of, read_fixture, sample};
use crate::{by_name, only};

/// Each prints what it draws from every source that a beginner might seed from.
const DRAWS: [(&str, &str); 8] = [
    (
        "p.py",
        "import os, random, secrets, time\nprint(random.random(), secrets.token_hex(), time.time(), os.getpid(), open('/dev/urandom', 'rb').read(4))",
    ),
    (
        "P.java",
        "class P { public static void main(String[] a) { System.out.println(Math.random() + \" \" + new java.util.Random().nextInt() + \" \" + System.currentTimeMillis() + \" \" + java.util.concurrent.ThreadLocalRandom.current().nextInt() + \" \" + java.time.Instant.now()); } }",
    ),
    (
        "p.c",
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main() { int x; fread(&x, 4, 1, fopen(\"/dev/urandom\", \"r\")); srand(time(0)); printf(\"%d %d %ld %p\\n\", rand(), x, clock(), &x); }",
    ),
    (
        "p.cpp",
        "#include <chrono>\n#include <iostream>\n#include <random>\nint main() { std::cout << std::random_device()() << ' ' << std::chrono::steady_clock::now().time_since_epoch().count() << '\\n'; }",
    ),
    ("p.js", "console.log(Math.random(), Date.now() >> 10);"),
    (
        "p.rs",
        "use std::hash::BuildHasher;\nfn main() { println!(\"{} {:?}\", std::hash::RandomState::new().hash_one(1), std::time::UNIX_EPOCH.elapsed().unwrap()); }",
    ),
    ("p.rkt", "#lang racket/base\n(printf \"~a ~a\\n\" (random 1000000000) (current-seconds))"),
    (
        "P.hs",
        "import Data.Time.Clock\nimport System.CPUTime\nmain = do { t <- getCurrentTime; c <- getCPUTime; putStrLn (show (utctDayTime t) ++ \" \" ++ show c) }",
    ),
];

#[test]
#[ignore = "slow: make test-long"]
fn one_number_decides_all_that_a_program_draws() {
    let workspace = Workspace::new();
    for (file, source) in DRAWS.into_iter().filter(|(file, _)| can_run(file)) {
        let run =
            |number: u32| workspace.write(file, source).run(&format!("grade replay --randomness {number} {file}")).ok();
        let (first, again, other) = (run(7), run(7), run(8));
        assert_eq!(first, again, "{file}");
        let shared: Vec<_> = first.split_whitespace().zip(other.split_whitespace()).filter(|(a, b)| a == b).collect();
        assert!(!first.is_empty() && shared.is_empty(), "{file}: {first} {other}");
    }
}

/// `REPEATS=20 cargo test each_time -- --ignored` grades each this often, and every other time beside two busy threads.
#[test]
#[ignore = "slow: make test-long"]
fn a_class_gets_the_same_results_each_time() {
    let repeats: Option<usize> = std::env::var("REPEATS").ok().map(|count| count.parse().unwrap());
    let workspace = Workspace::new();
    let rare =
        read_fixture("freeform/pennypitch/final_only.py").replace("score = 0", "score = int(random.random() < 0.01)");
    workspace.write("pennypitch/rare.py", rare);
    for folder in listing(&fixture("freeform")).iter().filter(|path| path.is_dir()) {
        // The slow runtimes are left to the long form.
        let is_wanted =
            |name: &str| can_run(name) && (repeats.is_some() || name.ends_with(".c") || name.ends_with(".cpp"));
        for path in listing(folder).iter().filter(|path| is_wanted(name_of(path))) {
            workspace.write(&format!("{}/{}", name_of(folder), name_of(path)), std::fs::read(path).unwrap());
        }
    }
    for class in listing(&workspace.path("")) {
        let grade = || workspace.run(&format!("grade class {0} {0} --judge rules --format json", name_of(&class))).ok();
        let first = grade();
        assert!(!first.contains("could not be controlled"), "{first}");
        for round in 1..repeats.unwrap_or(2) {
            let is_done = std::sync::atomic::AtomicBool::new(round % 2 == 1);
            let deadline = std::time::Instant::now() + std::time::Duration::from_secs(900);
            let again = std::thread::scope(|scope| {
                for _ in 0..2 {
                    scope.spawn(|| {
                        while !is_done.load(std::sync::atomic::Ordering::Relaxed)
                            && std::time::Instant::now() < deadline
                        {
                            std::hint::spin_loop()
                        }
                    });
                }
                let again = grade();
                is_done.store(true, std::sync::atomic::Ordering::Relaxed);
                again
            });
            assert!(first == again, "{}, round {round}", class.display());
        }
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn a_program_that_cannot_be_controlled_is_graded_with_a_note() {
    let workspace = Workspace::new();
    workspace.write("p.py", read_fixture("freeform/pennypitch/final_only.py"));
    workspace
        .run("ANSWERKEY_WITHOUT=steady grade run pennypitch p.py --judge rules")
        .code(0)
        .says("could not be controlled");
}

#[test]
#[ignore = "slow: make test-long"]
fn another_seed_plays_other_games() {
    let workspace = Workspace::new();
    workspace.write("p.c", read_fixture("freeform/ant/drawn_box.c").replace("v[y][x]++;", "v[y][x] += 2;"));
    let shown = |seed: u32| {
        only(&workspace.run(&format!("grade run ant p.c --judge rules --seed {seed} --format json")))["diagnosis"]["actual"]
            .clone()
    };
    assert!(shown(1) == shown(1) && shown(1) != shown(2));
}

#[test]
fn results_stored_by_another_judge_open_and_are_graded_again() {
    let workspace = Workspace::new();
    workspace.write("c/a.c", read_fixture(crate::RIGHT_C)).run("grade class sweep c --out marks").code(0);
    workspace.run("grade class sweep c --out marks").says("0 graded now, 1 unchanged");
    // The first release made its key of these parts.
    let results = workspace.run("grade report marks --format json").json();
    let (stored, text) = (listing(&workspace.path("marks/.finished")).remove(0), |value: &serde_json::Value| {
        value.as_str().unwrap().to_owned()
    });
    let settings = r#"{"judge":"exact","compare":"lines","seed":0,"cases":10,"points":100.0,"time_limit":2.0,"memory_limit":512,"hide":false}"#;
    let setting = format!("[{settings},{},null,[]]", results["confinement"]);
    let parts = [
        "0.1.0".to_owned(),
        "sweep".to_owned(),
        text(&results["cases_hash"]),
        setting,
        text(&results["toolchains"]["c"]),
        text(&results["submissions"][0]["hash"]),
    ];
    let bytes: Vec<u8> =
        parts.iter().flat_map(|part| (part.len() as u64).to_le_bytes().into_iter().chain(part.bytes())).collect();
    let key: String = <sha2::Sha256 as sha2::Digest>::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    let mut old = results["submissions"][0].clone();
    old["score"] = 1.into();
    std::fs::write(stored, serde_json::json!([key, old]).to_string()).unwrap();
    let again = workspace.run("grade class sweep c --out marks --format json").says("1 graded now, 0 unchanged");
    assert_eq!(by_name(&again)["a"]["score"], 100.0);
}

#[test]
#[ignore = "slow: make test-long"]
fn a_program_that_goes_wrong_only_in_a_host_loses_nothing() {
    let (workspace, program) = (Workspace::new(), read_fixture("freeform/pennypitch/final_only.py"));
    // The first never gets past the trial of the host, and the second is found out at its first fault.
    for chance in [1.0, 0.05] {
        let start = format!("score = int(random.random() < {chance} and bool(__import__('sys')._getframe().f_back))");
        let graded = crate::by_the_rules(&workspace, "pennypitch", "p.py", &program.replace("score = 0", &start));
        assert!(graded["score"] == 100.0 && graded["notes"] == serde_json::json!([]), "{graded}");
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn a_host_changes_no_result() {
    let workspace = Workspace::new();
    let faults = crate::Fault::all("freeform").into_iter().filter(|fault| fault.assignment() == "mkfield");
    for fault in sample(faults, 5) {
        let name = fault.file_name();
        if is_tried(name) {
            workspace.write(&format!("c/{name}"), fault.source());
        }
    }
    let grade = |start: &str| workspace.run(&format!("{start} grade class mkfield c --judge rules --format json")).ok();
    let hosted = grade("");
    assert!(hosted.contains("wrong-answer") && hosted == grade("ANSWERKEY_WITHOUT=host"));
}
