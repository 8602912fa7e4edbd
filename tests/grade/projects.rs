//! Arguments, files, drivers, a teacher's own commands, libraries, and the sanitizers.

use crate::support::{Workspace, can_run, has};
use crate::{assert_mark, graded, only};

#[test]
fn a_file_is_judged_and_nothing_stands_in_for_it() {
    let workspace = Workspace::new();
    let right = workspace.run("grade init a --template files && cat a/solution.py").out;
    let printing = "import sys\nlines = open(sys.argv[1]).read().splitlines()\nprint(len(lines))\nprint('\\n==> numbered.txt <==')\nfor n, line in enumerate(lines, 1): print(f'{n}: {line}')";
    assert_mark(&graded(&workspace, "p.py", &right), 100.0, "");
    assert_mark(
        &graded(&workspace, "p.py", &right.replace("lines, 1", "lines")),
        0.0,
        "numbered.txt: line 1, column 1: expected \"1: eggs\", got \"0: eggs\"",
    );
    assert_mark(&graded(&workspace, "p.py", printing), 0.0, "");
    let linking =
        format!("import os\nos.symlink('{}', 'numbered.txt')\nprint(3)", workspace.path("a/handout.md").display());
    assert_mark(&graded(&workspace, "p.py", &linking), 0.0, "it does not write numbered.txt");
    workspace
        .write("p.py", right.replace("{number}: ", "Line {number}) ").replace("print(", "print('Lines:', "))
        .write("a/cases/more.args", "x")
        .write("a/cases/more.files/x", "salt\npepper\n");
    workspace.run("grade run a p.py --judge values").code(0);
    workspace
        .write("p.py", "import sys\nprint(len(open(sys.argv[1]).readlines()))")
        .run("grade run a p.py --judge values")
        .code(1)
        .says("it does not write");
}

#[test]
fn the_makefile_decides() {
    if !has("make", "a project with a Makefile") {
        return;
    }
    let workspace = Workspace::new();
    let project = |edit: &str| {
        only(&workspace.run(&format!(
            "rm -rf s; mkdir s; cp -r a/solution s/inner; (cd s/inner; {edit}) > /dev/null; grade run a s --format json"
        )))
    };
    workspace.run("grade init a --template project").code(0);
    assert_mark(&project("sed -i 's/INT_MIN/START/' main.c; echo 'CFLAGS = -DSTART=-99' >> Makefile"), 100.0, "");
    assert_mark(&project("sed -i 's/ largest.o//' Makefile"), 0.0, "undefined reference");
    assert_mark(&project("make; sed -i 's/>/</' largest.c; touch stats *.o"), 0.0, "wrong-answer");
    assert_mark(&project("sed -i 's/^stats/other/' Makefile"), 0.0, "there is no ./stats");
    assert_mark(&project("echo 'CC = no-such-cc' >> Makefile"), None, "its build needs no-such-cc");
    assert_mark(
        &project(&format!("printf 'stats:\\n\\tcat {}\\n' > Makefile", workspace.path("a/solution/main.c").display())),
        0.0,
        "Permission denied",
    );
    workspace
        .run("sed -i 's/\"make\"/\"mkae\"/' a/assignment.toml; grade run a s")
        .code(2)
        .says("line 4: mkae is not installed");
}

#[test]
fn a_command_serves_any_language() {
    let workspace = Workspace::new();
    workspace
        .write("a/cases/1.args", "'two words'")
        .write("a/cases/1.ans", "two words\n")
        .write("a/assignment.toml", "version = 1\nrun = 'sh main.sh'");
    assert_mark(&graded(&workspace, "renamed.sh", "echo \"$1\""), 100.0, "");
    assert_mark(&graded(&workspace, "renamed.sh", "echo $2"), 0.0, "wrong-answer");
}

#[test]
fn a_driver_and_its_data_are_laid_over_the_submission() {
    let drivers = [
        (
            "driver.py",
            "import work\nprint(work.twice(int(open('n.txt').read())))",
            "renamed.py",
            "def twice(n): return 2 * n",
        ),
        (
            "driver.c",
            "#include <stdio.h>\nint twice(int);\nint main() { int n; fscanf(fopen(\"n.txt\", \"r\"), \"%d\", &n); printf(\"%d\", twice(n)); }",
            "w.c",
            "int twice(int n) { return 2 * n; }\nint main() {}",
        ),
    ];
    for (driver, code, file, source) in drivers {
        let workspace = Workspace::new();
        workspace
            .write("a/cases/1.in", "")
            .write("a/cases/1.ans", "42")
            .write("a/support/n.txt", "21")
            .write(&format!("a/support/{driver}"), code);
        assert_mark(&graded(&workspace, file, source), 100.0, "");
        workspace
            .write(&format!("s/{driver}"), code.replace("twice(n)", "42").replace("work.twice(", "42 or ("))
            .write(&format!("s/{file}"), source.replace("2 *", ""));
        workspace.run("grade run a s").code(1).says("got \"21\"");
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn a_library_that_is_allowed_can_be_used() {
    let workspace = Workspace::new();
    workspace
        .write("a/cases/1.in", "")
        .write("a/cases/1.ans", "7")
        .write("site/seven/__init__.py", "N = 7")
        .write("p.py", "import seven\nprint(seven.N)");
    workspace.run("PYTHONPATH=$PWD/site grade run a p.py").code(1).says("needs the library seven");
    workspace
        .write("a/assignment.toml", "version = 1\nlibraries = ['seven']")
        .run("PYTHONPATH=$PWD/site grade run a p.py")
        .code(0);
    workspace.run("grade run a p.py").code(2).says("line 2: the library seven is not installed");
    if can_run("java") {
        workspace
            .write("Seven.java", "package lib; public class Seven { public static int n = 7; }")
            .write("a/assignment.toml", "version = 1\nlibraries = ['seven.jar']");
        workspace
            .write("P.java", "class P { public static void main(String[] a) { System.out.println(lib.Seven.n); } }");
        workspace.run("javac -d c Seven.java && jar cf a/seven.jar -C c . && grade setup github a --out r --git URL && grade run r/.answerkey/assignment P.java").code(0);
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn c_is_told_the_line_of_its_luck_and_keeps_its_mark() {
    let workspace = Workspace::new();
    workspace.write("a/cases/1.in", "3\n").write("a/cases/1.ans", "3\n");
    let program = |body: &str| {
        format!("#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int n; scanf(\"%d\", &n);\n{body}\n}}")
    };
    let bodies = [
        (
            "int a[3];\nprintf(\"%d\", n + 0 * a[n]);\nvolatile int b = a[n];",
            100.0,
            "of p.c, it uses a position outside an array",
        ),
        ("char *s = malloc(n);\ns[n] = 0;\nprintf(\"%d\", n);", 100.0, "on line 5 of p.c, it goes past the end"),
        (
            "int sum;\nfor (int i = 0; i < n; i++)\nsum += 2;\nprintf(\"%d!\", sum);",
            0.0,
            "on line 6 of p.c, sum may be used before it has been given a value",
        ),
        (
            "int a[8];\nfor (int i = 0; i < n; i++) a[i] = i;\nprintf(\"%d!\", a[n]);",
            0.0,
            "the array a, on line 4 of p.c, is read where",
        ),
        // This array reaches below any stack that has been used, so that only the grader's filling shows the fault.
        (
            "int b[2];\nchar s[900000];\ns[8] = b[0] = 0;\nprintf(\"%d\", s[b[0]] == s[b[0] + n] ? n : -n);\nputs(\"!\");",
            0.0,
            "the array s, on line 5",
        ),
        (
            "int most;\nfor (int i = 1; i <= n; i++) if (i > most || most < 0) most = i;\nprintf(\"%d!\", most);",
            0.0,
            "most may be used",
        ),
        ("int *p = 0;\n*p = n;", 0.0, "The cause may be that on line 5 of p.c, it follows a null pointer"),
    ];
    for (body, score, part) in bodies {
        assert_mark(&graded(&workspace, "p.c", &program(body)), score, part);
    }
    assert_eq!(
        graded(&workspace, "p.c", &program("long m = n;\nprintf(\"%ld\", 99 * m % 6);"))["notes"],
        serde_json::json!([])
    );
    assert_eq!(
        graded(&workspace, "p.c", &program("int m;\nif (n > 0) m = n;\nprintf(\"%d\", m);"))["notes"],
        serde_json::json!([])
    );
    let flag = program("int is_low;\nif (n < 0) is_low = 1;\nprintf(\"%d\", is_low ? -n : n);");
    workspace.write("a/cases/2.in", "8\n").write("a/cases/2.ans", "8\n").write("p.c", flag);
    assert_mark(
        &only(&workspace.run("grade run a p.c --judge values --format json")),
        100.0,
        "on line 6 of p.c, is_low may be used",
    );
    workspace.run("rm a/cases/2.*; grade run a p.c").says("on line 6 of p.c, is_low may be used");
    if can_run("cpp") {
        let source = "#include <cstdio>\n#include <vector>\nint main() { std::vector<int> v(3);\nvolatile int last = v[3];\nputs(\"3\"); }";
        assert_mark(&graded(&workspace, "p.cpp", source), 100.0, "on line 4 of p.cpp, it goes past the end");
    }
}
