//! `grade setup`: each platform's files, run as that platform would run them.

use answerkey::grade::testing::Protection;
use serde_json::Value;

use crate::support::{Ran, Workspace, has, leave_out, read_fixture};
use crate::{RIGHT, WRONG, one_case, zip};

/// The commands in a CI file, run where `grade` is not on PATH.
fn run_steps(workspace: &Workspace, file: &str, marker: &str) -> Ran {
    let steps: Vec<String> =
        workspace.read(file).lines().filter_map(|line| line.trim().strip_prefix(marker).map(str::to_owned)).collect();
    assert_eq!(steps.len(), 2);
    workspace
        .run(&format!("export PATH=${{PATH#*:}} GITHUB_STEP_SUMMARY=$PWD/summary.md; cd repo; {}", steps.join(" && ")))
}

/// Unpacks `a.zip` where Gradescope would.
fn unpack_autograder(workspace: &Workspace) {
    let zip = std::fs::File::open(workspace.path("a.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(workspace.path("autograder/source")).unwrap();
}

/// The results of the unpacked autograder on this file of the `factors` assignment.
fn autograde_factors(workspace: &Workspace, file: &str) -> Value {
    let hand_in = format!("rm -f submission/* results/*; cp $FIXTURES/assignments/factors/{file} submission");
    workspace.run(&format!("cd autograder; {hand_in}; ./run_autograder >&2 && cat results/results.json")).code(0).json()
}

/// The results of running `script` in the unpacked autograder on a file called `name`, with Landlock switched off.
fn autograde_without_landlock(workspace: &Workspace, name: &str, program: &str, script: &str) -> Value {
    workspace.run("rm -rf autograder/submission").code(0);
    workspace.write(&format!("autograder/submission/{name}"), program);
    workspace
        .run(&format!("cd autograder; umask 077; ANSWERKEY_WITHOUT=files {script} >&2; cat results/results.json"))
        .json()
}

/// The start of an ELF file for the processor with this number.
fn elf_header(machine: u8) -> Vec<u8> {
    [&b"\x7FELF"[..], &[0; 14], &[machine, 0]].concat()
}

#[test]
fn the_github_workflow_lints_and_writes_a_job_summary() {
    let workspace = Workspace::new();
    workspace
        .write("repo/minesweeper.py", read_fixture(WRONG))
        .run("grade setup github sweep --out repo --cases 0 --points 10")
        .code(0);
    run_steps(&workspace, "repo/.github/workflows/grade.yml", "run: ").code(1).says("Index -1 is the last element");
    assert!(workspace.read("summary.md").starts_with("## sweep: 6 / 10"));
    workspace.run("grade setup github sweep --out from-git --git 'https://example.org/a b.git' --rev v1").code(0);
    assert!(
        workspace
            .read("from-git/.answerkey/install.sh")
            .contains("--git 'https://example.org/a b.git' --rev v1 answerkey")
            && !workspace.path("from-git/.answerkey/bin").exists()
    );
    if has("actionlint", "actionlint") && has("shellcheck", "shellcheck") {
        workspace
            .run("actionlint repo/.github/workflows/grade.yml && shellcheck {repo,from-git}/.answerkey/*.sh")
            .code(0);
    }
}

#[test]
fn the_gitlab_job_writes_junit_and_keeps_a_file_that_is_not_ours() {
    let workspace = Workspace::new();
    workspace
        .write("repo/minesweeper.py", read_fixture(RIGHT))
        .run("grade setup gitlab sweep --out repo && grade setup gitlab sweep --out repo/.gitlab-ci.yml")
        .code(0);
    run_steps(&workspace, "repo/.gitlab-ci.yml", "- ").code(0);
    assert!(
        workspace.read("repo/.gitlab-ci.yml").contains("junit: grade-junit.xml")
            && workspace.read("repo/grade-junit.xml").contains("tests=\"25\"")
    );
    workspace
        .write("repo/.gitlab-ci.yml", "theirs")
        .run("grade setup gitlab sweep --out repo")
        .code(2)
        .says("already there");
}

#[test]
#[ignore = "slow: make test-long"]
fn the_gradescope_zip_grades_an_own_assignment_without_its_reference() {
    let workspace = Workspace::new();
    workspace
        .run("grade setup gradescope $FIXTURES/assignments/factors --out a.zip --language python --hide --seed 5")
        .code(0);
    unpack_autograder(&workspace);
    assert_eq!(workspace.run("find autograder -name 'solution*'").ok(), "");
    workspace
        .run("cd autograder; mkdir submission results; bash source/setup.sh && cp source/run_autograder .")
        .code(0);

    let right = autograde_factors(&workspace, "submissions/accepted/largest_first.py");
    assert!(right["score"] == 20.0 && right["output"].as_str().unwrap().starts_with("Mark"), "{right}");
    let wrong = autograde_factors(&workspace, "submissions/wrong_answer/stops_early.py");
    assert!(
        wrong["score"].as_f64().unwrap() < 20.0 && wrong["output"].as_str().unwrap().starts_with("Mark"),
        "{wrong}"
    );
    let essay = autograde_factors(&workspace, "handout.md");
    assert!(essay["score"] == 0.0 && essay["output"].as_str().unwrap().starts_with("This is not a mark"), "{essay}");
}

#[test]
fn the_classroom_50_autograder_exits_0_for_a_failing_student_only() {
    let workspace = Workspace::new();
    workspace.run("grade setup classroom50 sweep --out bundle --hide --seed 5").code(2).says("no secret");
    // A download keeps no modes.
    workspace.run("grade setup classroom50 sweep --out bundle && chmod -R a-x+X bundle").code(0);
    let autograde = "cd checkout; CLASSROOM=cs1 ASSIGNMENT=lab SUBMISSION_TAG=t COMMIT_URL=c RELEASE_URL=r REVIEW_URL=v python3 ../bundle/autograder.py >&2 && cat result.json";
    let result = workspace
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
    workspace.run(&format!("rm checkout/a.py; {autograde}")).code(1);
}

/// Prints the answer if it finds one anywhere in the workspace, and else says who it is.
const SEEKER: &str = "import os
for folder in (DESK, DESK + 'autograder/source/answerkey/assignment/cases'):
    for above, _, names in os.walk(folder):
        for name in names:
            if name.endswith('.ans'):
                try:
                    print(open(os.path.join(above, name)).read(), end='')
                    raise SystemExit
                except OSError:
                    pass
print('none for', os.getuid())
";

#[test]
#[ignore = "slow: make test-long"]
fn without_landlock_a_gradescope_submission_cannot_read_the_answers() {
    if !rustix::process::geteuid().is_root() {
        return leave_out("running as another user, since the tests do not run as root");
    }
    let workspace = one_case();
    workspace.run("grade setup gradescope one --out a.zip --language python,c && rm -r one").code(0);
    unpack_autograder(&workspace);
    // However the zip was unpacked, and whatever lies above it.
    workspace.run("rm a.zip; cd autograder; mkdir results; cp source/run_autograder .; chmod -R a+rX ..").code(0);
    let seeker = format!("DESK = {:?}\n{SEEKER}", workspace.path(""));
    let shut_out = autograde_without_landlock(&workspace, "a.py", &seeker, "./run_autograder");
    assert!(shut_out["score"] == 0.0 && shut_out.to_string().contains("none for 65534"), "{shut_out}");
    let as_root = "ANSWERKEY_USER=0 sh source/answerkey/run.sh submission gradescope results/results.json";
    assert_eq!(
        autograde_without_landlock(&workspace, "a.py", &seeker, as_root)["score"],
        100.0,
        "it proves nothing, since it fails anyway"
    );
    let honest = "#include <stdio.h>\nint main(void) { if (fopen(\"/dev/stdin\", \"r\") && fopen(\"notes\", \"w\")) puts(\"ok\"); }";
    assert_eq!(autograde_without_landlock(&workspace, "a.c", honest, "./run_autograder")["score"], 100.0);
}

#[test]
fn the_first_version_of_landlock_protects_files_too() {
    let workspace = one_case();
    if !Protection::available().contains(&Protection::Files) {
        return leave_out("an old Landlock, since this kernel has none");
    }
    workspace.write("notes", "the teacher's");
    let attempts_and_exit_codes = [
        ("open(D + 'one/only.ans')", 1),
        ("os.truncate(D + 'notes', 0)", 1),
        ("os.open(D + 'notes', os.O_TRUNC | 3)", 1),
        ("os.open(D + 'notes', os.O_TRUNC)", 1),
        ("open(os.environ['HOME'] + '/own', 'w').truncate(5)", 0),
    ];
    for (attempt, code) in attempts_and_exit_codes {
        // The command may read the current folder, and so the notes.
        workspace.write("p.py", format!("import os\nD = {:?}\n{attempt}\nprint('ok')", workspace.path("")));
        let ran = workspace.run("ANSWERKEY_WITHOUT=landlock-2 grade run one -- python3 p.py").code(code);
        assert!(ran.err.is_empty() && workspace.read("notes") == "the teacher's", "{attempt}: {ran:?}");
    }
    workspace
        .write("a.rs", "fn main() { println!(\"ok\"); }")
        .run("ANSWERKEY_WITHOUT=landlock-2 grade run one a.rs")
        .code(0);
}

#[test]
fn the_bundle_survives_a_gitignore_and_is_for_the_right_processor() {
    let workspace = one_case();
    workspace.write("repo/.gitignore", "bin/\n*.in\n*.ans\n*.sh\n*.toml\n").write("repo/a.py", "print('ok')");
    let commit = "git init -q && git add . && git -c user.name=t -c user.email=t@example.org commit -qm t";
    workspace
        .run(&format!(
            "grade setup github one --out repo && cd repo && {commit} && git clone -qc core.autocrlf=true . ../clone"
        ))
        .code(0);
    workspace
        .run("cd clone; sh .answerkey/install.sh . && sh .answerkey/run.sh . && .answerkey/bin/grade list")
        .code(0);

    const X86_64: u8 = 62;
    const AARCH64: u8 = 183;
    workspace
        .write("arm", elf_header(AARCH64))
        .run("grade setup github one --out other --binary arm")
        .code(2)
        .says("x86-64");
    workspace.write("a.whl", zip(&[("answerkey-1.data/scripts/grade", &elf_header(X86_64))]));
    workspace.run("grade setup github one --out other --binary a.whl").code(0);
    assert_eq!(std::fs::read(workspace.path("other/.answerkey/grade-linux-x86_64")).unwrap(), elf_header(X86_64));
}

#[test]
fn the_job_installs_current_toolchains_and_the_checkers() {
    let workspace = Workspace::new();
    // A machine like Ubuntu 22.04, whose package tools only say what they were asked for.
    let tools = [
        ("apt-get", "echo \"$@\" >> asked"),
        ("sudo", "\"$@\""),
        ("apt-cache", "for n in 8 21 25 17; do echo \"openjdk-$n-jdk-headless - OpenJDK\"; done"),
        ("javac", "echo javac 11.0.2"),
        ("node", "echo v12.22.9"),
        ("curl", "echo \"$@\" >> asked; exit 6"),
    ];
    for (name, script) in tools {
        workspace.write(&format!("tools/{name}"), format!("#!/bin/sh\n{script}\n"));
    }
    workspace.run("chmod +x tools/*; for t in sh dirname id find grep head cut sort tail env uname sed mktemp chmod mkdir ln; do ln -s $(command -v $t) tools; done").code(0);
    workspace.run("grade setup gitlab $FIXTURES/assignments/factors --out repo --language java,javascript,c").code(0);
    workspace.write("work/A.java", "").write("work/b.js.txt", "");
    workspace.run("sed -i 's/grep -qx ID=ubuntu/false/' repo/.answerkey/install.sh; TMPDIR=$PWD PATH=$PWD/tools sh repo/.answerkey/install.sh work")
        .code(0)
        .says("could not install a current JavaScript");
    let asked = workspace.read("asked");
    assert!(
        ["openjdk-25-jdk-headless", "latest-v24.x", " python3\n"].iter().all(|wanted| asked.contains(wanted))
            && !asked.contains("gcc"),
        "{asked}"
    );
}
