//! What beginners really hand in, and toolchains that are missing, broken or oddly placed.

use crate::support::{Workspace, can_run, has, is_long};
use crate::{by_name, one_case, only, verdicts};

const HELLO: &str = "public static void main(String[] a) { System.out.println(\"ok\"); }";

fn student_of(path: &str) -> &str {
    path.split('/').next().unwrap()
}

#[test]
#[ignore = "slow: make test-long"]
fn untidy_submissions_are_built_and_pass() {
    let java = |class: &str| format!("{class} {{ {HELLO} }}").into_bytes();
    let utf16: Vec<u8> = "\u{FEFF}print('ok')\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: Vec<(&str, Vec<u8>)> = vec![
        ("renamed/Minesweeper-1.java", java("public class Minesweeper")),
        ("package/Main.java", java("package week.one;\n// class Decoy {\nclass Helper {}\npublic final class Game")),
        ("nested/A.java", [&b"public class A { "[..], &java("static class B"), b" }"].concat()),
        (
            "eclipse/src/app/Main.java",
            b"package app; public class Main { public static void main(String[] a) { System.out.println(Words.OK); } }"
                .to_vec(),
        ),
        ("eclipse/src/app/Words.java", b"package app; class Words { static String OK = \"ok\"; } // caf\xE9".to_vec()),
        ("eclipse/src/app/Unfinished.java", b"class Unfinished {".to_vec()),
        ("eclipse/src/module-info.java", b"module app {}".to_vec()),
        ("eclipse/test/MainTest.java", b"import org.junit.Test; class MainTest {}".to_vec()),
        ("bom/Main.java", [&b"\xEF\xBB\xBF"[..], &java("public class Main")].concat()),
        ("Zoë Ünal/my game (final).py", b"# caf\xE9\nprint('ok' if len('\xE9') == 1 else 'no')\n".to_vec()),
        ("declared/a.py", b"# -*- coding: cp1252 -*-\nprint('ok' if len('\xE9') == 1 else 'no')\n".to_vec()),
        ("notepad/-a.py", utf16),
        ("pycharm/game.py", b"from words import OK\nprint(OK)\n".to_vec()),
        ("pycharm/words.py", b"OK = 'ok'\n".to_vec()),
        ("pycharm/test_game.py", b"import game\n".to_vec()),
        ("pycharm/env/pyvenv.cfg", Vec::new()),
        ("pycharm/env/bin/activate_this.py", b"print('no')\n".to_vec()),
        ("parts/src/main.c", b"#include \"say.h\"\nint main(void) { say(); }\n".to_vec()),
        ("parts/src/say.c", b"#include <stdio.h>\nvoid say(void) { puts(\"ok\"); }\n".to_vec()),
        ("parts/include/say.h", b"void say(void);\n".to_vec()),
        ("parts/cmake-build-debug/CMakeFiles/id.c", b"int main(void) { return 1; }\n".to_vec()),
        ("included/main.cpp", b"#include \"say.cpp\"\nint time = 0;\nint main() { say(); }\n".to_vec()),
        ("included/say.cpp", b"#include <cstdio>\nvoid say() { std::puts(\"ok\"); }\n".to_vec()),
        ("module/index.js", b"import { ok } from './words.js';\nconsole.log(ok);\n".to_vec()),
        ("module/words.js", b"export const ok = 'ok';\n".to_vec()),
        ("cargo/Cargo.toml", b"[package]\nname = \"a\"\nedition = \"2024\"\n".to_vec()),
        (
            "cargo/src/main.rs",
            b"mod words;\nfn main() { if let Some(ok) = words::OK && true { println!(\"{ok}\") } }\n".to_vec(),
        ),
        ("cargo/src/words.rs", b"pub const OK: Option<&str> = Some(\"ok\");\n".to_vec()),
        ("drracket/my game.rkt", b"#lang racket/base\n(require \"words.rkt\")\n(displayln ok)\n".to_vec()),
        ("drracket/words.rkt", b"#lang racket/base\n(provide ok)\n(define ok \"ok\")\n".to_vec()),
        ("stack/app/exam 1.hs", b"import Words\nmain = putStrLn ok\n".to_vec()),
        ("stack/src/Words.hs", b"module Words where\nok = \"ok\"\n".to_vec()),
    ];
    let workspace = one_case();
    // Java is slow to build, so the quick run tries only its fullest project.
    let left_to_the_long_run = ["renamed", "package", "nested", "bom"];
    for submission in files.chunk_by(|(a, _), (b, _)| student_of(a) == student_of(b)) {
        let is_wanted = is_long() || !left_to_the_long_run.contains(&student_of(submission[0].0));
        if is_wanted && submission.iter().all(|(path, _)| can_run(path)) {
            for (path, bytes) in submission {
                workspace.write(&format!("class/{path}"), bytes);
            }
        }
    }
    for (name, graded) in by_name(&workspace.run("grade class one class --format json").code(0)) {
        assert_eq!(graded["score"], 100.0, "{name}: {graded}");
    }
}

#[test]
fn what_a_person_must_decide_needs_review() {
    let workspace = one_case();
    workspace
        .write("class/two/a.py", "print('ok')")
        .write("class/two/b.py", "print('no')")
        .write("class/word.docx", "PK");
    workspace
        .write("class/library.py", "import some_drawing_library\n")
        .write("class/named/one.py", "print('ok')")
        .write("class/named/notes.py", "1");
    let class = by_name(&workspace.run("grade class one class --format json").code(0));
    for (name, reason) in [
        ("two", "cannot tell which file is the program: a.py, b.py"),
        ("word", "only word.docx"),
        ("library", "some_drawing_library"),
    ] {
        assert!(
            class[name]["score"].is_null()
                && class[name]["status"] == "needs-review"
                && class[name]["reason"].as_str().unwrap().contains(reason),
            "{}",
            class[name]
        );
    }
    assert_eq!(class["named"]["score"], 100.0);
}

#[test]
fn a_missing_toolchain_is_the_graders_error_and_never_a_zero() {
    let ran = one_case()
        .write("a.rkt", "#lang racket")
        .run("PATH=/nowhere $(command -v grade) run one a.rkt --format json")
        .code(2)
        .says("apt install racket");
    assert!(only(&ran)["score"].is_null() && only(&ran)["status"] == "grader-error");
    assert_eq!(verdicts(&only(&ran)), ["grader-error"]);
}

fn with_tool(workspace: &Workspace, name: &str, script: &str) {
    workspace
        .write(&format!("tools/bin/{name}"), format!("#!/bin/sh\n{script}\n"))
        .run(&format!("chmod +x tools/bin/{name}"))
        .code(0);
}

#[test]
fn a_broken_toolchain_is_the_graders_error_and_never_a_zero() {
    let workspace = one_case();
    with_tool(
        &workspace,
        "cc",
        "[ \"$1\" = --version ] && echo cc 1 && exit; echo 'cc: cannot execute cc1' >&2; exit 1",
    );
    let ran = workspace
        .write("a.c", "int main(void) {}")
        .run("PATH=$PWD/tools/bin:$PATH grade run one a.c --format json")
        .code(2);
    assert!(only(&ran.says("a right C program fails here too"))["score"].is_null());
}

#[test]
fn a_limit_too_low_for_the_language_is_the_graders_error() {
    if can_run("a.js") {
        one_case()
            .write("a.js", "setTimeout(() => console.log('ok'), 200)")
            .run("grade run one a.js --memory-limit 8")
            .code(2)
            .says("--memory-limit");
    }
}

#[test]
fn a_toolchain_behind_a_shim_works() {
    if has("python3", "Python") {
        let workspace = one_case();
        workspace.run("python3 -m venv --without-pip versions/3").code(0);
        with_tool(&workspace, "python3", "exec \"$VERSIONS/3/bin/python3\" \"$@\"");
        workspace.write("work/a.py", "import sys\nprint('ok' if 'versions' in sys.prefix else sys.prefix)\n");
        workspace.run("export VERSIONS=$PWD/versions PATH=$PWD/tools/bin:$PATH; cd work; grade run ../one a.py && grade run ../one -- python3 a.py && grade run ../one -- sh -c 'python3 a.py'").code(0);
    }
}

#[test]
fn a_command_in_any_language_runs_as_it_is() {
    let workspace = one_case();
    workspace.write("work/say", "#!/bin/sh\ncat word\n").write("work/word", "ok\n").write("elsewhere.sh", "echo ok\n");
    workspace.run("cd work; chmod +x say; grade run ../one -- ./say && grade run ../one -- sh ../elsewhere.sh").code(0);
    if can_run("Main.java") {
        workspace
            .write("work/Main.java", format!("class Main {{ {HELLO} }}"))
            .run("cd work; javac Main.java && grade run ../one -- java Main")
            .code(0);
    }
    workspace.run("cd work; grade run ../one -- sh -c no-such-tool").code(2).says("cannot start in the sandbox");
}
