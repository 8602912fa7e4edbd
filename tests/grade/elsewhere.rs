//! Programs that work on their authors' machines. Each runs with a note, or needs review; only a fault of the
//! author's gets a 0. They are written out here because no strict compiler would take them.

use std::collections::BTreeMap;

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS};
use serde_json::Value;

use crate::support::{Workspace, can_run, has, is_tried, leave_out, sample};
use crate::{by_name, one_case, only, verdicts, zip};

/// What a submission must come to.
#[derive(Clone, Copy, Debug)]
enum Want {
    /// Full marks, with a note that holds this.
    Runs(&'static str),
    /// Review, for a reason that holds this.
    Review(&'static str),
    /// A 0, with this verdict.
    Zero(&'static str),
}
use Want::{Review, Runs, Zero};

#[track_caller]
fn check(name: &str, graded: &Value, want: Want) {
    let holds = match want {
        Runs(note) => graded["score"] == 100.0 && graded["notes"].to_string().contains(note),
        Review(reason) => graded["status"] == "needs-review" && graded["reason"].to_string().contains(reason),
        Zero(verdict) => graded["score"] == 0.0 && verdicts(graded) == [verdict],
    };
    assert!(holds, "{name} is not {want:?}: {graded}");
}

/// Grades a class of these files, each with what its submission must come to. The input is `1`, the answer `ok`.
#[track_caller]
fn class_with<T: AsRef<[u8]>>(
    workspace: &Workspace,
    before: &str,
    files: &[(&str, T, Option<Want>)],
) -> BTreeMap<String, Value> {
    for (path, text, _) in files {
        workspace.write(&format!("class/{path}"), text);
    }
    let class = by_name(&workspace.run(&format!("{before} $(command -v grade) class one class --format json")).code(0));
    for (path, want) in files.iter().filter_map(|(path, _, want)| Some((path, (*want)?))) {
        let name = path.split(['/', '.']).next().unwrap();
        check(name, &class[name], want);
    }
    class
}

#[track_caller]
fn class<T: AsRef<[u8]>>(files: &[(&str, T, Option<Want>)]) -> BTreeMap<String, Value> {
    class_with(&one_case(), "", files)
}

/// Grades a sample of submissions that are one file each. The last is always among them.
#[track_caller]
fn sampled_class(files: &[(&str, String, Option<Want>)]) -> BTreeMap<String, Value> {
    class(&sample(files.iter().rev().cloned(), 3))
}

fn c(head: &str, body: &str) -> String {
    format!("#include <stdio.h>\n{head}\nint main(void) {{\n{body}\n}}\n")
}

#[test]
fn a_main_that_returns_nothing_has_ended_well() {
    const NOTE: Option<Want> = Some(Runs("main returns no value"));
    class(&[
        ("void.c", "#include <stdio.h>\nvoid main() { puts(\"ok\"); }", NOTE),
        (
            "early.c",
            "#include <stdio.h>\nvoid\nmain(int n, char **v) { if (puts(\"ok\") /* } */) return; puts(\"return;\"); }",
            NOTE,
        ),
        ("bare.c", "#include <stdio.h>\nvoid f() { return; }\nint main() { puts(\"ok\"); return; }", NOTE),
        ("plus.cpp", "#include <cstdio>\nvoid main(void);\nvoid main(void) { std::puts(\"ok\"); return; }", NOTE),
        (
            "exits.c",
            "#include <stdio.h>\n#include <stdlib.h>\nvoid main() { puts(\"ok\"); exit(3); }",
            Some(Zero("runtime-error")),
        ),
        ("wrong.c", "#include <stdio.h>\nvoid main() { puts(\"no\"); }", Some(Zero("wrong-answer"))),
    ]);
}

#[test]
fn microsofts_library_is_supplied_and_computes_what_it_does_there() {
    let holds = |body: &str, test: &str| {
        c("#include <string.h>", &format!("char t[40], u[9], k; int n, m; {body}; puts({test} ? \"ok\" : \"no\");"))
    };
    let class = sampled_class(&[
        ("scanf.c", holds("scanf_s(\"%d\", &n)", "n == 1"), Some(Runs("scanf_s from Microsoft"))),
        (
            "sizes.c",
            holds(
                "m = sscanf_s(\"ab 5% x ]c 7\", \"%s %*d%% %c %[]c] %d\", t, 40, &k, 1, u, 9, &n)",
                "m == 4 && !strcmp(t, \"ab\") && k == 'x' && !strcmp(u, \"]c\") && n == 7",
            ),
            Some(Runs("sscanf_s")),
        ),
        (
            "itoa.c",
            holds(
                "itoa(-1, t, 16); _itoa_s(-12, u, 9, 10)",
                "!strcmp(strupr(t), \"FFFFFFFF\") && !strcmp(strrev(u), \"21-\")",
            ),
            Some(Runs("itoa")),
        ),
        (
            "own.c",
            c("char *itoa(int n) { return n ? \"ok\" : \"no\"; }", "int n; scanf_s(\"%d\", &n); puts(itoa(n));"),
            Some(Runs("scanf_s from")),
        ),
        ("wide.c", holds("sprintf(t, \"%I64d\", 1LL << 40)", "!strcmp(t, \"1099511627776\")"), Some(Runs("%I64"))),
        (
            "arrays.cpp",
            c(
                "",
                "char t[9], u[9]; gets_s(u); strcpy_s(t, \"o\"); strcat_s(t, 9, \"k\"); sprintf_s(u, \"%s\", t); printf_s(\"%s\\n\", u);",
            ),
            Some(Runs("strcpy_s")),
        ),
        (
            "pause.c",
            c("#include <conio.h>\n#include <Windows.h>", "puts(\"ok\"); Sleep(1); _getch();"),
            Some(Runs("without conio.h")),
        ),
        ("keys.c", c("#include <conio.h>", "if (getch() == '1') puts(\"ok\");"), Some(Review("conio.h"))),
        ("window.c", c("#include <windows.h>", "HWND window; puts(\"ok\");"), Some(Review("windows.h"))),
        (
            "studio.cpp",
            "#include \"stdafx.h\"\nint _tmain(int n, _TCHAR *v[]) { puts(\"ok\"); }".to_owned(),
            Some(Runs("without stdafx.h")),
        ),
        ("most.c", holds("n = max(1, 2)", "n == 2"), Some(Runs("max from"))),
        ("rare.c", c("", "wscanf_s(0);"), Some(Review("Microsoft's wscanf_s"))),
        ("broken.c", c("", "int n; scanf_s(\"%d\", &n)\nputs(\"ok\");"), Some(Zero("build-error"))),
        ("unknown.c", c("", "int n; scanf_s(\"%d\", &n); say_ok();"), Some(Zero("build-error"))),
    ]);
    let said = class["unknown"]["diagnosis"].to_string();
    assert!(said.contains("say_ok") && !said.contains("reference to `scanf_s"), "{said}");
}

#[test]
fn headers_are_found_as_other_systems_find_them() {
    let say = || "#define OK \"ok\"\n".to_owned();
    class(&[
        ("upper.c", c("#include <Math.H>", "puts(\"ok\");"), Some(Runs("taken for math.h"))),
        ("own/a.c", c("#include \"Say.h\"", "puts(OK);"), Some(Runs("Say.h was taken for the file say.h"))),
        ("own/say.h", say(), None),
        ("drive/a.c", c("#include \"C:\\Users\\me\\say.h\"", "puts(OK);"), Some(Runs("the file say.h"))),
        ("drive/lib/say.h", say(), None),
        ("pch.c", c("#include \"pch.h\"", "puts(\"ok\");"), Some(Runs("without pch.h"))),
        ("turbo.cpp", "#include <iostream.h>\nvoid main() { cout << \"ok\"; }".to_owned(), Some(Review("iostream.h"))),
        ("course.c", c("#include \"simpio.h\"", "puts(\"ok\");"), Some(Review("simpio.h"))),
        ("slip.c", c("#include <stdlbi.h>", "puts(\"ok\");"), Some(Zero("build-error"))),
    ]);
}

#[test]
fn another_standard_is_tried() {
    let class = sampled_class(&[
        (
            "pointer.cpp",
            c("#include <iostream>", "char *t = new char[9]; std::cin >> t; puts(\"ok\");"),
            Some(Runs("C++17")),
        ),
        ("throws.cpp", c("void f() throw(int) {}", "puts(\"ok\");"), Some(Runs("C++14"))),
        ("narrow.cpp", c("int constexpr = 1;", "puts(\"ok\");"), Some(Runs("C++98"))),
        ("unasked.cpp", c("", "puts(INT_MAX > sqrt(4) ? \"ok\" : \"no\");"), Some(Runs("does not include"))),
        ("named.c", c("#include <string.h>\nint index = 1;", "puts(\"ok\");"), Some(Runs("plain C17"))),
        ("gets.cpp", c("", "char t[9]; gets(t); puts(*t == '1' && !t[1] ? \"ok\" : \"no\");"), Some(Runs("gets"))),
        ("old.rs", "fn main() { let async = \"ok\"; println!(\"{}\", async); }".to_owned(), Some(Runs("2015 edition"))),
        ("typo.cpp", c("", "puts(ok);"), Some(Zero("build-error"))),
    ]);
    assert!(class["typo"]["diagnosis"].to_string().contains("ok"));
}

#[test]
fn the_console_commands_of_windows_do_nothing() {
    let java = |command: &str| {
        format!(
            "class A {{ public static void main(String[] a) throws Exception {{ System.out.println(new ProcessBuilder(\"cmd\", \"/c\", \"{command}\").inheritIO().start().waitFor() == 0 ? \"ok\" : \"no\"); }} }}"
        )
    };
    let python = "import os, subprocess\nsubprocess.run(['cmd', '/c', 'cls'], check=True)\nprint('no' if os.system('color 0a && pause > nul') else 'ok')";
    let title = "import ctypes\nctypes.windll.kernel32.SetConsoleTitleW('a')\nprint('ok')";
    let mut files = vec![
        ("script.py", python.to_owned(), Some(Runs("Windows console"))),
        ("title.py", title.to_owned(), Some(Review("only Windows"))),
    ];
    if is_tried("A.java") {
        files.extend([
            ("cls.java", java("cls"), Some(Runs("Windows console"))),
            ("dir.java", java("dir"), Some(Zero("wrong-answer"))),
        ]);
    }
    class(&files);
}

#[test]
fn source_is_read_in_its_own_encoding() {
    let saved = |encoding: &'static Encoding, text: &str| encoding.encode(text).0.into_owned();
    class(&[
        ("comment.c", saved(SHIFT_JIS, &c("", "// 入力は可能\nputs(\"ok\");")), Some(Runs("read as Shift_JIS"))),
        ("string.c", saved(BIG5, &c("", "char *t = \"輸入數字，成功\"; puts(\"ok\");")), Some(Runs("read as Big5"))),
        ("length.py", saved(GBK, "print('ok' if len('请输入一个数字') == 7 else 'no')"), Some(Runs("read as GBK"))),
        (
            "declared.py",
            saved(
                SHIFT_JIS,
                "#!/usr/bin/python\n# coding=cp932\n# 数を入力する\nprint('ok' if '表' == '\\u8868' else 'no')",
            ),
            Some(Runs("Shift_JIS")),
        ),
        ("unknown.py", b"# coding: mbcs\n# encoding: ansi\nprint('ok')".to_vec(), Some(Runs(""))),
    ]);
}

const NEWER_PYTHON: &str = "d = {'k': 'ok'}\nprint(f'{d['k']}')\n";

#[test]
#[ignore = "slow: make test-long"]
fn another_version_runs_it_or_it_needs_review() {
    let instance = "class A { void main() { System.out.println(\"ok\"); } }";
    let mut files = vec![
        ("quotes.py", NEWER_PYTHON, None),
        ("inner/a.py", "import words\n", None),
        ("inner/words.py", NEWER_PYTHON, None),
        ("library.py", "import itertools\nprint(*next(itertools.batched('ok', 2)), sep='')", None),
        ("statement.py", "# é\nprint 'ok' if input() / 2 == 0 else 'no'", None),
        ("raw.py", "try:\n    raw_input()\n    print('ok')\nexcept Exception:\n    print('no')", None),
        ("both.py", "try:\n    read = raw_input\nexcept NameError:\n    read = input\nprint('ok')", Some(Runs(""))),
        ("stray/a.py", "import time\nprint('ok')", Some(Runs(""))),
        ("stray/time.py", "not finished (", None),
        ("mixed.py", "print f'ok'", Some(Zero("build-error"))),
        ("brace.py", "x = 'ok'\nprint(f'{x')", Some(Zero("build-error"))),
    ];
    if can_run("A.java") {
        files.extend([
            ("instance.java", instance, None),
            ("compact.java", "void main() { IO.println(\"ok\"); }", None),
            ("semicolon.java", "class A { public static void main(String[] a) { int n } }", Some(Zero("build-error"))),
        ]);
    }
    for (name, graded) in
        class(&files).iter().filter(|(name, _)| !["mixed", "brace", "semicolon"].contains(&name.as_str()))
    {
        if graded["score"] != 100.0 {
            check(
                name,
                graded,
                Review(if graded["reason"].to_string().contains("Python 2") { "Python 2" } else { "needs version" }),
            );
            leave_out(&format!("running {name} with another version, since none that fits is installed"));
        }
    }
}

/// Puts a Python in `tools/` that says it is this version, and can run only what `script` lets it.
fn pretend_python(workspace: &Workspace, name: &str, version: &str, script: &str) {
    let real = workspace.run("python3 -c 'import sys; print(sys._base_executable)'").ok();
    let tool = format!(
        "#!/bin/sh\nreal={}\ncase \"$*\" in\n*sys.executable*) echo \"$0\"; echo Python {version}; exec $real -c 'import sys; print(sys.base_prefix)' ;;\nesac\n{script}\nexec $real \"$@\"\n",
        real.trim()
    );
    workspace.write(&format!("tools/bin/{name}"), tool).run(&format!("chmod +x tools/bin/{name}")).code(0);
}

#[test]
fn with_only_an_old_python_it_needs_review_and_with_a_newer_one_it_runs() {
    const ALONE: &str = "PATH=$PWD/tools/bin HOME=$PWD PYENV_ROOT=";
    let workspace = one_case();
    let refuse = "for file; do :; done; if /bin/grep -qs ':=\\|removeprefix' \"$file\"; then case \"$*\" in *compile*) /bin/grep -q := \"$file\" && exit 1 ;; *) exit 1 ;; esac; fi";
    pretend_python(&workspace, "python3", "3.7.0", refuse);
    let files = |syntax, library| {
        [
            ("syntax.py", "print((word := 'ok'))", Some(syntax)),
            ("library.py", "print('look'.removeprefix('lo'))", Some(library)),
            ("two.py", "print 'ok'", Some(Review("Python 2"))),
            ("unused.py", "print('ok') if True else xrange(1)", Some(Runs(""))),
            ("range.py", "print('ok', *xrange(0))", Some(Review("only Python 2"))),
            ("typo.py", "print('ok'", Some(Zero("build-error"))),
        ]
    };
    class_with(&workspace, ALONE, &files(Review("needs version 3.8"), Review("needs version 3.9")));
    pretend_python(&workspace, "python3.99", "3.99.0", "exit 1");
    pretend_python(&workspace, "python3.50", "3.50.0", "");
    class_with(&workspace, ALONE, &files(Runs("with Python 3.50.0"), Runs("with Python 3.50.0")));
}

#[test]
fn what_needs_a_screen_or_has_no_start_needs_review() {
    const BOX: Option<Want> = Some(Review("dialog box"));
    let mut files = vec![
        ("tk.py", "from tkinter import simpledialog\nprint(simpledialog.askinteger('n', 'n'))", BOX),
        ("rich.py", "{\\rtf1\\ansi print('ok')}", Some(Review("saved as a document"))),
    ];
    if can_run("a.js") {
        files.extend([("browser.js", "console.log(prompt('n'))", BOX), ("alert.js", "alert('ok')", BOX)]);
        files.push(("own.js", "const prompt = () => 'ok';\nconsole.log(prompt())", Some(Runs(""))));
    }
    if is_tried("A.java") {
        files.extend([
            ("asks.java", "class A { public static void main(String[] a) { try { javax.swing.JOptionPane.showInputDialog(1); } catch (Throwable e) {} } }", BOX),
            ("tells.java", "class A { public static void main(String[] a) { javax.swing.JOptionPane.showMessageDialog(null, 1); } }", BOX),
            ("bluej.java", "public class A { public String say() { return \"ok\"; } }", Some(Review("no main method"))),
            ("idea/Main.java", "class Main { public static void main(String[] a) { System.out.println(\"Hello world!\"); } }", Some(Review("Work.java has no main"))),
            ("idea/Work.java", "class Work { void say() { System.out.println(\"ok\"); } }", None),
        ]);
    }
    class(&files);
}

#[test]
fn an_ides_sample_is_passed_over_and_the_choice_is_shown() {
    let (work, hi) = ("input()\nprint('ok')\n", "def greet(who):\n    print(f'Hi, {who}')\n\ngreet('there')\n");
    let (hello, reads) = (c("", "puts(\"Hello, World!\");"), c("", "getchar(); puts(\"ok\");"));
    class(&[
        ("pycharm/main.py", hi, Some(Runs("hw3.py was taken for the program, and not main.py"))),
        ("pycharm/hw3.py", work, None),
        ("scratch/main.py", "print(2 + 2)", Some(Runs("hw3.py was taken"))),
        ("scratch/hw3.py", work, None),
        ("studio/one.c", &hello, Some(Runs("Source.c was taken"))),
        ("studio/Source.c", &reads, None),
        ("starts/main.py", "import game\nprint(game.word)  # 'hello'\n", Some(Runs(""))),
        ("starts/game.py", "input()\nword = 'ok'\n", None),
        ("header/main.c", "#include \"game.h\"\nint main(void) { play(); }", Some(Runs("main.c was taken"))),
        ("header/game.h", "#include <stdio.h>\nvoid play(void) { getchar(); puts(\"ok\"); }", None),
        ("header/try.c", "#include <stdio.h>\nint main(void) { getchar(); }", None),
        ("greets/main.py", "input('')\nhello = 'Hello'\nprint('no')\n", Some(Zero("wrong-answer"))),
        ("greets/old.py", work, None),
    ]);
}

fn notebook(cells: &[&str]) -> Vec<u8> {
    let code = |source: &&str| serde_json::json!({"cell_type": "code", "source": source.split_inclusive('\n').collect::<Vec<_>>(), "outputs": []});
    let cells: Vec<Value> =
        cells.iter().map(code).chain([serde_json::json!({"cell_type": "markdown", "source": "print('no')"})]).collect();
    serde_json::json!({"nbformat": 4, "metadata": {}, "cells": cells}).to_string().into_bytes()
}

#[test]
fn notebooks_and_text_files_are_opened_unless_they_only_lie_beside_the_program() {
    let (ok, no) = (|| b"print('ok')".to_vec(), || b"print('no')".to_vec());
    class(&[
        (
            "cells.ipynb",
            notebook(&["%matplotlib inline\n!pip install x\nword = 'ok'", "print('%s'\n% word)"]),
            Some(Runs("code cells")),
        ),
        ("shell.ipynb", notebook(&["!echo ok\nprint()"]), Some(Review("only in a notebook"))),
        ("shown.ipynb", notebook(&["'ok'"]), Some(Review("prints nothing"))),
        ("uses/a.ipynb", notebook(&["from words import OK\nprint(OK)"]), Some(Runs("code cells"))),
        ("uses/words.py", b"OK = 'ok'".to_vec(), None),
        ("notepad.py.txt", ok(), Some(Runs("taken for notepad.py"))),
        ("inside/a.py", ok(), Some(Runs(""))),
        ("inside/pyvenv.cfg", Vec::new(), None),
        ("inside/Scripts/activate_this.py", no(), None),
        ("beside/a.py", ok(), Some(Runs(""))),
        ("beside/a.py.txt", no(), None),
        ("beside/old.py.txt", no(), None),
        ("beside/scratch.ipynb", notebook(&["print('no')"]), None),
        ("beside/backup.tar.gz", b"damaged".to_vec(), None),
        (
            "env.zip",
            zip(&[("a.py", &ok()), ("my env/pyvenv.cfg", b""), ("my env/Scripts/activate_this.py", &no())]),
            Some(Runs("")),
        ),
    ]);
}

#[test]
fn the_line_that_repeats_a_failure_works_after_a_repair() {
    if has("c++", "C++") {
        let workspace = one_case();
        let graded = only(
            &workspace
                .write("it's.cpp", c("void f() throw(int) {}", "getchar(); puts(\"no\");"))
                .run("grade run one it*.cpp --format json"),
        );
        assert_eq!(workspace.run(graded["diagnosis"]["command"].as_str().unwrap()).ok(), "no\n");
    }
}
