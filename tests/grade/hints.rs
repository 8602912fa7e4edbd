//! Hints: the line to look at, proved by running the program with a small edit.

use serde_json::{Value, json};

use crate::support::{Workspace, can_run};
use crate::{by_name, only};

const SOLUTION: &str = "\
def count_small(numbers, limit):
    count = 0
    for number in numbers:
        if number <= limit:
            count += 1
    return count
";
const CALLS: &str =
    "count_small([1, 5, 9], 5)\ncount_small([7, 2, 2, 3], 4)\ncount_small([], 1)\ncount_small([8, 6], 2)\n";

fn counting() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 'solution.py'\nhints = true\n");
    workspace.write("a/solution.py", SOLUTION).write("a/cases/c.calls", CALLS);
    workspace
}

fn hint_for(workspace: &Workspace, name: &str, source: &str) -> Value {
    let ran = workspace.write(name, source).run(&format!("grade run a {name} --hints --format json"));
    only(&ran)["diagnosis"]["hint"].clone()
}

#[test]
fn each_kind_of_slip_is_found_on_its_line() {
    let workspace = counting();
    let own = SOLUTION.replace("number", "item").replace("count ", "found ").replace("count\n", "found\n");
    let slips = [
        (own.replace("<=", "<"), vec![4], "Look at the comparison on line 4."),
        (own.replace("= 0", "= 1"), vec![2], "Look at the numbers on line 2."),
        (own.replace("    return", "        return"), vec![6], "Look at the indentation of line 6."),
        (
            own.replace("return found", "print(found)"),
            vec![6],
            "Check what the function gives back at line 6, and whether it should end there.",
        ),
        (own.replace("    found = 0\n", ""), vec![2], "Check that every variable has a first value before line 2."),
        (own.replace("item <= limit", "item % 2"), vec![4], "Look at the condition on line 4."),
        (
            own.replace("<=", "<").replace("= 0", "= 1"),
            vec![2, 4],
            "Look at the numbers on line 2. Look at the comparison on line 4.",
        ),
    ];
    for (source, lines, text) in slips {
        assert_eq!(
            hint_for(&workspace, "p.py", &source),
            json!({ "file": "p.py", "lines": lines, "text": text }),
            "{source}"
        );
    }
}

#[test]
fn a_faulty_test_is_named_before_a_step_that_would_make_up_for_it() {
    let workspace = Workspace::new();
    let solution = "def first(items):\n    if items == [] or items == ():\n        return 0\n    for item in items:\n        return item\n    return 0\n";
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\n").write("a/s.py", solution);
    workspace.write("a/cases/c.calls", "first([])\nfirst(())\nfirst([4, 2])\n");
    let faulty =
        "def first(items):\n    if items == [] or ():\n        return 0\n    for item in items:\n        return item\n";
    assert_eq!(hint_for(&workspace, "p.py", faulty)["lines"], json!([2]));
    let guard = "    if count == 0:\n        return 0\n";
    let guarded = format!("def first(items):\n    count = len(items)\n{guard}    return items[0]\n");
    workspace.write("a/s.py", &guarded);
    let hint = hint_for(&workspace, "p.py", &guarded.replace(guard, ""));
    assert_eq!(hint["text"], "Check whether a step is missing between lines 2 and 3.");
    let sorting = "def first(items):\n    items = sorted(items)\n    return items[0] if items else 0\n";
    workspace.write("a/s.py", sorting);
    let hint = hint_for(&workspace, "p.py", &sorting.replace("    items = sorted(items)\n", ""));
    assert_eq!(hint["text"], "Check whether a step is missing before line 2.");
}

/// The hint for the function `f`, which is `right` with `slip` made in it.
fn hint_for_slip(right: &str, calls: &str, slip: (&str, &str)) -> Value {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\n");
    // The solution has nothing to lend, so only a general edit can repair the program.
    workspace.write("a/s.py", format!("exec({right:?})\n")).write("a/cases/c.calls", calls);
    assert!(right.contains(slip.0));
    hint_for(&workspace, "p.py", &right.replace(slip.0, slip.1))["text"].clone()
}

#[test]
fn common_slips_are_named_where_they_are_made() {
    let slips = [
        (
            "def f(day):\n    if day == 6 or day == 7 or day == 0:\n        return 'rest'\n    return 'work'\n",
            "f(6)\nf(7)\nf(0)\nf(3)\n",
            ("or day == 7 or day == 0", "or 7 or 0"),
            "Look at the condition on line 2.",
        ),
        (
            "def f(size, used):\n    free = size - used\n    count = 0\n    while count < free:\n        count += 1\n    return count\n",
            "f(9, 2)\nf(6, 5)\n",
            ("count < free", "count < used"),
            "Check that line 4 uses the right variables.",
        ),
        (
            "def f(items):\n    items.reverse()\n    return items\n",
            "f([3, 1, 2])\nf([5, 9])\n",
            ("reverse()", "reverse"),
            "Follow line 2 step by step with some inputs, and check that the code does what you mean.",
        ),
        (
            "def f(items):\n    total = 0\n    for item in items:\n        total += item\n        total *= item\n    return total\n",
            "f([3, 1, 2])\nf([5, 9])\n",
            ("for item in", "for itme in"),
            "Check that line 3 uses the right variables.",
        ),
        (
            "def f(items):\n    total = 0\n    for item in items:\n        total *= 10\n        total += item\n    return total\n",
            "f([3, 1, 2])\nf([5, 9])\n",
            ("*= 10\n        total += item", "+= item\n        total *= 10"),
            "Check whether lines 4 and 5 are in the right order.",
        ),
        (
            "def f(items):\n    if len(items) == 0: return 'none'\n    for item in items:\n        return item\n",
            "f([3, 1, 2])\nf([])\n",
            (
                "if len(items) == 0: return 'none'\n    for item in items:\n        return item",
                "for item in items:\n        if len(items) == 0: return 'none'\n        else: return item",
            ),
            "Check whether line 3 is in the right place.",
        ),
        (
            "def f(items):\n    last = 0\n    for item in items:\n        last = item\n    return last\n",
            "f([3, 1, 2])\nf([])\n",
            ("    last = 0\n", ""),
            "Check that every variable has a first value before line 2.",
        ),
        (
            "def f(items):\n    if len(items) == 0:\n        return 'none'\n    return items[0]\n",
            "f([3, 1])\nf([])\nf(())\n",
            ("len(items) == 0", "items == []"),
            "Look at the condition on line 2.",
        ),
        (
            "def f(a, b, c):\n    if b <= a <= c or c <= a <= b: return a\n    elif a <= b <= c or c <= b <= a: return b\n    \
             elif a <= c <= b or b <= c <= a: return c\n",
            "f(1, 2, 3)\nf(2, 2, 3)\nf(3, 1, 1)\nf(4, 1, 4)\nf(1, 5, 3)\n",
            ("<=", "<"),
            "Look at the comparisons on lines 2, 3 and 4.",
        ),
    ];
    for (right, calls, slip, text) in slips {
        assert_eq!(hint_for_slip(right, calls, slip), text, "{right}");
    }
}

#[test]
fn a_test_for_no_items_that_comes_too_late_is_named() {
    let workspace = Workspace::new();
    let solution = "def f(items):\n    for item in items:\n        return max(item, 0)\n    return -1\n";
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\n").write("a/s.py", solution);
    workspace.write("a/cases/c.calls", "f([])\nf(())\nf([4, 2])\nf((-3, 1))\n");
    let in_the_loop = "def f(items):\n    for item in items:\n        if items == ():\n            return -1\n        return max(item, 0)\n";
    assert_eq!(hint_for(&workspace, "p.py", in_the_loop)["lines"], json!([3]));
    let in_a_later_branch = "def f(items):\n    if items[0] < 0:\n        return 0\n    elif items == ():\n        return -1\n    return items[0]\n";
    assert_eq!(hint_for(&workspace, "p.py", in_a_later_branch)["lines"], json!([4]));
}

#[test]
fn a_branch_that_a_borrowed_step_replaces_is_named_too() {
    let workspace = Workspace::new();
    let solution = "def f(items):\n    for item in items:\n        return max(item, 0)\n    return 'none'\n";
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\n").write("a/s.py", solution);
    workspace.write("a/cases/c.calls", "f([])\nf(())\nf([4, 2])\nf((-3, 1))\n");
    let never_true = "        if items == ():\n            return -1\n";
    let source = format!("def f(items):\n    for item in items:\n{never_true}        return max(item, 0)\n");
    let hint = hint_for(&workspace, "p.py", &source);
    assert_eq!(hint["lines"], json!([3, 5]));
    assert_eq!(
        hint["text"],
        "Check whether a step is missing after line 5. Also check what line 3 does, and when it runs."
    );
    for others in [
        source.replace("items == ():\n            return -1", "item < 0:\n            return 0"),
        source.replace(never_true, &never_true.repeat(2)),
    ] {
        assert_eq!(hint_for(&workspace, "p.py", &others)["lines"], json!([others.lines().count()]), "{others}");
    }
}

#[test]
fn a_step_that_is_missing_after_a_loop_is_placed_before_the_next_one() {
    let workspace = Workspace::new();
    let start = "def f(items):\n    kept = []\n    for item in items:\n        kept.append(2 * item)\n";
    let solution = format!("{start}    kept.reverse()\n\n    return kept\n");
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\n").write("a/s.py", &solution);
    workspace.write("a/cases/c.calls", "f([4, 2, 9])\nf([1, 7, 3, 5])\n");
    let hint = hint_for(&workspace, "p.py", &solution.replace("    kept.reverse()\n", ""));
    assert_eq!(hint["text"], "Check whether a step is missing between lines 4 and 6.");
}

#[test]
fn a_change_that_loses_an_answer_is_no_hint() {
    let workspace = Workspace::new();
    let solution = "n = int(input())\nprint('Square:', n * n)\n";
    workspace
        .write("a/assignment.toml", "version = 1\njudge = 'values'\nreference = 's.py'\n")
        .write("a/s.py", solution);
    workspace.write("a/cases/1.in", "3\n").write("a/cases/2.in", "-4\n").write("a/cases/3.in", "12\n");
    // With `n != 0` it would pass every case, and no longer answer 0.
    workspace.write("class/p.py", "n = int(input())\nif n == 0:\n    print('Square:', n * n)\n");
    workspace.run("grade class a class --out marks --hints");
    let groups = workspace.run("grade review marks --list").out;
    assert!(groups.contains("  ->  print('Square:', n * n)"), "{groups}");
}

#[test]
fn a_function_that_needs_some_time_gets_a_hint() {
    let right = "def f(n):\n    sum(range(3000000))\n    return n + 1\n";
    assert_eq!(hint_for_slip(right, "f(1)\nf(5)\n", ("n + 1", "n - 1")), "Check what is returned on line 3.");
}

#[test]
fn a_docstring_is_never_the_place_of_a_fault() {
    let source = SOLUTION.replace("    return count\n", "    'Counts the small numbers.'\n");
    let hint = hint_for(&counting(), "p.py", &source);
    assert_eq!(hint["text"], "Check whether a step is missing after line 5.");
}

#[test]
fn a_whole_solution_on_one_line_is_no_hint() {
    let workspace = counting();
    workspace
        .write("a/solution.py", "def count_small(numbers, limit):\n    return sum(1 for n in numbers if n <= limit)\n");
    let source = "def count_small(numbers, limit):\n    numbers = list(numbers)\n    while limit > 100:\n        limit -= 1\n    return 7\n";
    assert_eq!(hint_for(&workspace, "p.py", source), Value::Null);
}

#[test]
fn a_last_branch_that_should_take_every_other_case_is_named() {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\n");
    workspace
        .write("a/s.py", "def sign(n):\n    return 1 if n > 0 else 0\n")
        .write("a/cases/c.calls", "sign(5)\nsign(0)\nsign(-3)\n");
    let source = "def sign(n):\n    if n > 0:\n        return 1\n    elif str(n).startswith('-'):\n        return 0\n";
    assert_eq!(hint_for(&workspace, "p.py", source)["text"], "Look at the condition on line 4.");
}

#[test]
fn only_the_teacher_sees_the_fix_and_one_decision_covers_a_slip() {
    let workspace = counting();
    let strict = SOLUTION.replace("<=", "<");
    workspace
        .write("class/ann.py", &strict)
        .write("class/bo.py", strict.replace("number", "value"))
        .write("class/cy.py", SOLUTION);
    let without = workspace.run("grade class a class --format csv").ok();
    let with_hints = "unset ANSWERKEY_NO_HINTS; grade class a class --out marks";
    assert_eq!(workspace.run(&format!("{with_hints} --format csv")).ok(), without);
    assert!(workspace.read("marks/results.json").contains("+        if number <= limit:"));
    assert!(workspace.read("marks/report.html").contains("With this change it passes"));
    assert!(workspace.read("marks/students/ann.html").contains("Look at the comparison on line 4."));
    for format in ["text", "json", "junit", "tap", "markdown", "html", "gradescope", "classroom50"] {
        let report = workspace.run(&format!("grade report marks --student ann --reveal --format {format}")).ok();
        assert!(
            report.contains("comparison on line 4") && !report.contains("number <") && !report.contains("number &lt;"),
            "{format}: {report}"
        );
    }
    let queue =
        workspace.run("grade review marks --list").says("(2): Small slip: number < limit  ->  number <= limit").out;
    let group = queue.split_whitespace().find(|word| word.starts_with("slip-")).unwrap();
    workspace.run(&format!("grade mark marks {group} --group 90")).code(0);
    let again = by_name(&workspace.run("grade class a class --out marks --no-hints --format json"));
    assert!(again["bo"]["score"] == 90.0 && again["bo"]["diagnosis"]["hint"]["lines"] == json!([4]), "{}", again["bo"]);
}

#[test]
#[ignore = "slow: make test-long"]
fn an_edit_that_only_fits_the_cases_is_no_hint_and_an_endless_loop_gets_one() {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.js'\n").write("a/cases/1.in", "2\n");
    workspace.write("a/s.js", "console.log(Number(require('fs').readFileSync(0, 'utf8')) ** 2)");
    // To change the 3 to a 2 would pass the only case.
    if can_run("s.js") {
        assert_eq!(hint_for(&workspace, "p.py", "print(int(input()) + 3)"), Value::Null);
    }
    let endless = "def count_small(numbers, limit):\n    at = count = 0\n    while at < len(numbers):\n        \
                   if numbers[at] <= limit:\n            count += 1\n            at += 1\n    return count\n";
    let workspace = counting();
    workspace.run("printf '[limits]\\ntime = 0.3\\n' >> a/assignment.toml").code(0);
    assert_eq!(hint_for(&workspace, "p.py", endless)["text"], "Look at the indentation of line 6.");
}

#[test]
#[ignore = "slow: make test-long"]
fn programs_in_every_language_get_hints_in_their_own_wording() {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\njudge = 'values'\n");
    workspace.write("a/s.py", "print('Sum:', sum(range(int(input('Up to: ')) + 1)))");
    workspace.write("a/cases/1.in", "5\n").write("a/cases/2.in", "12\n").write("a/cases/3.in", "30\n");
    let sum = "int total = 0, unused;\nfor (int i = 1; i < n; i++) total += i;\n";
    let programs = [
        (
            "p.c",
            format!(
                "#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); {sum}printf(\"It makes %d\\n\", total); }}"
            ),
        ),
        (
            "p.cpp",
            format!(
                "#include <cstdio>\nint main() {{ int n; std::scanf(\"%d\", &n); {sum}std::printf(\"%d\", total); }}"
            ),
        ),
        (
            "P.java",
            format!(
                "class P {{ public static void main(String[] a) {{\nint n = new java.util.Scanner(System.in).nextInt(); \
                 {sum}System.out.println(total); }} }}"
            ),
        ),
        (
            "p.js",
            format!(
                "const n = Number(require('fs').readFileSync(0, 'utf8'));\n{}console.log(total);",
                sum.replace("int ", "let ")
            ),
        ),
    ];
    for (name, source) in programs.iter().filter(|(name, _)| can_run(name)) {
        assert_eq!(hint_for(&workspace, name, source)["lines"], json!([3]), "{name}");
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn a_branch_that_never_runs_is_named_in_every_language() {
    let steps = "int total = 0;\nfor (int i = 1; i <= n; i++) total += i;\n";
    let never_true = "if (total < 0)\n  total = 7;\n";
    let c = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n);\nSTEPSprintf(\"%d\\n\", total); }";
    let java = "class P { public static void main(String[] a) {\nint n = new java.util.Scanner(System.in).nextInt();\nSTEPSSystem.out.println(total); } }";
    let script =
        "const text = require('fs').readFileSync(0, 'utf8');\nconst n = Number(text);\nSTEPSconsole.log(total);";
    for (name, frame) in
        [("p.c", c), ("p.cpp", c), ("P.java", java), ("p.js", script)].into_iter().filter(|(name, _)| can_run(name))
    {
        let steps = if name == "p.js" { steps.replace("int ", "let ") } else { steps.to_owned() };
        let workspace = Workspace::new();
        workspace.write("a/assignment.toml", format!("version = 1\nreference = '{name}'\n"));
        workspace.write(&format!("a/{name}"), frame.replace("STEPS", &format!("{steps}total %= 10;\n")));
        workspace.write("a/cases/1.in", "5\n").write("a/cases/2.in", "12\n").write("a/cases/3.in", "3\n");
        let hint = hint_for(&workspace, name, &frame.replace("STEPS", &format!("{steps}{never_true}")));
        let text = hint["text"].as_str().unwrap_or_default();
        assert!(text.ends_with("Also check what line 5 does, and when it runs."), "{name}: {hint}");
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn slips_of_punctuation_in_c_are_named() {
    let solution = "#include <stdio.h>\nint main(void) {\n  int n, sum = 0, count = 0;\n  scanf(\"%d\", &n);\n  \
                    for (int d = 1; d <= n; d++) {\n    if (n % d == 0) {\n      sum += d;\n      count++;\n    }\n  }\n  \
                    printf(\"%d %d\\n\", sum, count);\n}\n";
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.c'\n").write("a/s.c", solution);
    workspace.write("a/cases/1.in", "12\n").write("a/cases/2.in", "7\n");
    let slips = [
        (
            solution.replace("== 0) {", "== 0)").replace("    }\n  }", "  }"),
            "Check whether line 8 really belongs to the if or the loop above it.",
        ),
        (solution.replace("== 0) {", "== 0); {"), "Look at the punctuation on line 6."),
        (solution.replace("+= d", "=+ d"), "Look at the operators on line 7."),
    ];
    for (source, text) in slips {
        assert_eq!(hint_for(&workspace, "p.c", &source)["text"], text, "{source}");
    }
}

#[test]
fn a_teacher_who_answers_a_question_is_told_how_to_get_the_hints() {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\njudge = 'values'\n");
    workspace.write("a/s.py", "print('Third:', round(int(input()) / 3, 2))\n");
    workspace.write("a/cases/1.in", "20\n").write("a/cases/2.in", "35\n");
    workspace.write("class/cut.py", "print('Third:', int(input()) // 3)\n");
    workspace.write("class/half.py", "print('Third:', round(int(input()) / 2, 2))\n");
    let question = by_name(&workspace.run("grade class a class --out marks --hints --format json"))["cut"]["open_questions"][0]["id"].clone();
    workspace
        .run(&format!("grade mark marks --question {}=no", question.as_str().unwrap()))
        .says("run your grade class command again");
    let again = by_name(&workspace.run("grade class a class --out marks --hints --format json"));
    assert_eq!(again["cut"]["diagnosis"]["hint"]["lines"], json!([1]));
}
