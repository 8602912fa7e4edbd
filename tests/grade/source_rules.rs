//! `[source]`: what a program must use, and what it may not.

use crate::support::{Workspace, can_run};
use crate::{assert_mark, by_name, graded};

/// A rule, a file's ending, programs that use the thing, and programs that do not.
const USES: [(&str, &str, &[&str], &[&str]); 15] = [
    (
        "sorted",
        "py",
        &[
            "sorted([1])",
            "s = sorted",
            "from builtins import sorted as s\ns([])",
            "import builtins\nbuiltins.sorted([])",
            "def f(sorted=sorted): pass",
            "def g():\n sorted = []\nsorted([])",
            "f'{sorted([])}'",
        ],
        &[
            "# sorted([1])",
            "'sorted(x)'",
            "def sorted(x): pass\nsorted(1)",
            "def f():\n sorted = []\n return sorted",
            "def f(sorted): return sorted",
            "dict(sorted=1)",
            "is_sorted = 1",
        ],
    ),
    (
        "sort",
        "py",
        &["[].sort()", "def sort(x): x.sort()"],
        &["def sort(x): pass\nsort([])", "class A:\n def sort(self): pass\nA().sort()"],
    ),
    (
        "math.sqrt",
        "py",
        &[
            "import math\nmath.sqrt(1)",
            "import math as m\nm.sqrt(1)",
            "from math import *\nsqrt(1)",
            "import math\nm = math\nm.sqrt(1)",
        ],
        &["import math\nmath.floor(1)", "from math import *\ndef sqrt(n): pass\nsqrt(1)"],
    ),
    ("format", "py", &["format(1, '08b')", "'{}'.format(1)", "f'{1:08b}'"], &["f'{1:.2f}'"]),
    (
        "recursion",
        "py",
        &["def f(n): return n and f(n - 1)\nf(1)", "def f(n): return n and g(n)\ndef g(n): return f(n - 1)\nf(1)"],
        &["def f(): pass\ndef g(): f()\ng()", "class A:\n def pop(self): [1].pop()"],
    ),
    ("loop", "py", &["for _ in '': pass", "[x for x in '']", "while 0: pass"], &["'for x in y'"]),
    ("global", "py", &["def f():\n global x"], &["X = 1"]),
    (
        "Integer.toBinaryString",
        "java",
        &[
            "Integer.toBinaryString(1);",
            "java.util.function.IntFunction<String> f = Integer::toBinaryString;",
            "toBinaryString(1); //static",
        ],
        &["Integer.toString(1); // Integer.toBinaryString", "toBinaryString(1); } static void toBinaryString(int n) {"],
    ),
    (
        "sort",
        "java",
        &["java.util.Arrays.sort(a); } static void sort() {"],
        &["sort(); P.sort(); } static void sort() {"],
    ),
    (
        "recursion",
        "java",
        &["f(1); } static void f(int n) { if (n > 0) f(n - 1);"],
        &["f(1); } static void f(int n, int m) {} static void f(int n) { f(n, n);"],
    ),
    ("abs", "c", &["abs(1);", "\n#define A abs\n", "int (*f)(int) = abs;"], &["int abs = 1; abs++;", "/* abs(1) */"]),
    ("global", "c", &["} int count; void f(void) {"], &["} const int N = 1; int g(void); void f(void) { int count;"]),
    (
        "std::swap",
        "cpp",
        &["int a, b; std::swap(a, b);", "using namespace std; int a, b; swap(a, b);"],
        &["int swap = 0; swap++;"],
    ),
    (
        "Math.max",
        "js",
        &["Math.max(1)", "const { max } = Math; max(1)", "const M = Math; M.max(1)"],
        &["const max = (a) => a; max(1)", "({ max: 1 })"],
    ),
    ("global", "js", &["let n = 0; function f() { n++; }"], &["const n = 0; function f() { return n; }"]),
];

fn program(ending: &str, code: &str) -> String {
    let import = if code.ends_with("//static") { "import static java.lang.Integer.*;" } else { "" };
    match ending {
        "java" => format!("{import} class P {{ public static void main(String[] a) {{ {code}\n}} }}"),
        "c" => format!("#include <stdlib.h>\nint main(void) {{ {code}\n}}"),
        "cpp" => format!("#include <utility>\nint main() {{ {code}\n}}"),
        _ => code.to_owned(),
    }
}

#[test]
fn a_use_is_found_in_the_tree_and_nowhere_else() {
    let mut faults = Vec::new();
    for (rule, ending, using, clean) in USES.into_iter().filter(|(_, ending, ..)| can_run(ending)) {
        let workspace = Workspace::new();
        // The source is only read here, so nothing is built.
        workspace
            .write("a/cases/1.in", "")
            .write("a/cases/1.ans", "")
            .write("a/assignment.toml", format!("version = 1\nrun = 'true'\n[source]\nforbid = ['{rule}']"));
        for (at, code) in using.iter().chain(clean).enumerate() {
            workspace.write(&format!("class/{at}.{ending}"), program(ending, code));
        }
        let class = by_name(&workspace.run("grade class a class --format json").code(0));
        let is_misjudged =
            |(at, _): &(usize, &&str)| class[&at.to_string()]["score"] != if *at < using.len() { 0.0 } else { 100.0 };
        faults.extend(
            using.iter().chain(clean).enumerate().filter(is_misjudged).map(|(_, code)| format!("{rule}: {code}")),
        );
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn what_is_required_must_be_at_work() {
    let workspace = Workspace::new();
    workspace
        .write("a/cases/f.calls", "f(3) == 6")
        .write("a/assignment.toml", "version = 1\n[source]\nrequire = ['recursion']\nshare = 40");
    assert_mark(&graded(&workspace, "p.py", "def f(n): return g(n)\ndef g(n): return n and n + g(n - 1)"), 100.0, "");
    assert_mark(
        &graded(&workspace, "p.py", "def f(n): return 6\ndef idle(): idle()"),
        60.0,
        "it must use recursion, and does not",
    );
    assert_mark(&graded(&workspace, "p.py", "def f(n): return 0"), 0.0, "");
    workspace
        .run("sed -i s/recursion/f\\(x\\)/ a/assignment.toml; grade run a p.py")
        .code(2)
        .says("line 3: a source rule is a name");
}

#[test]
fn a_built_in_assignment_can_forbid_its_short_cut() {
    let workspace = Workspace::new();
    workspace.write(
        "a/assignment.toml",
        "version = 1\nbase = 'tobin'\njudge = 'rules'\ncases = 0\n[source]\nforbid = ['format', 'bin']",
    );
    let source = "n = int(input())\nprint(format(n, '08b'), n)";
    assert_mark(
        &graded(&workspace, "p.py", source),
        0.0,
        "it may not use format, and does on line 2 of p.py: print(format(n, '08b'), n)",
    );
    workspace
        .write("s/old.py", source)
        .write("s/tobin.py", "n = int(input())\nprint(''.join(str(n >> i & 1) for i in range(7, -1, -1)), n)");
    workspace.run("grade run a s && grade show a").code(0).says("It may not use `bin`");
    workspace.run("grade run a -- python3 p.py").code(2).says("source rules need the source");
}

#[test]
fn a_broken_rule_is_told_however_many_cases_fail() {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nbase = 'tobin'\n[source]\nforbid = ['bin']\n");
    workspace
        .write("p.py", "print(bin(int(input())))")
        .run("grade run a p.py")
        .says("and also")
        .says("may not use bin, and does");
}
