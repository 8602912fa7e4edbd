//! The values judge, `grade init --from` and `grade suggest`, from end to end.

use crate::support::terminal::Terminal;
use crate::support::{Workspace, can_run};
use crate::{assert_mark, by_name, graded, only};

const CYLINDER: &str = "r = float(input('Radius: '))\nh = float(input('Length: '))\nprint('The area is', 3.14159 * r * r)\nprint('The volume is', 3.14159 * r * r * h)\n";

pub fn assignment(solution: &str, inputs: &[impl AsRef<str>], toml: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("a/solution.py", solution)
        .write("a/assignment.toml", format!("version = 1\nreference = 'solution.py'\njudge = 'values'\n{toml}"));
    for (at, input) in inputs.iter().enumerate() {
        workspace.write(&format!("a/cases/{at}.in"), input.as_ref());
    }
    workspace
}

#[test]
fn each_value_earns_its_part_and_is_named() {
    let workspace = assignment(CYLINDER, &["5.5\n12\n", "2\n3\n", "10\n0.5\n"], "");
    let wrong = graded(&workspace, "p.py", &CYLINDER.replace("r * r * h", "r * r"));
    assert_mark(&wrong, 50.0, "the volume should be 1140.4, and yours is 95.03");
    let again = workspace.run(wrong["diagnosis"]["command"].as_str().unwrap()).ok();
    assert!(
        again.starts_with("Radius: ‹") && again.contains(wrong["diagnosis"]["actual"].as_str().unwrap().trim()),
        "{again}"
    );
    assert_mark(&graded(&workspace, "p.py", &format!("{CYLINDER}1 / 0")), 90.0, "the values are right, but it crashed");
    workspace.run("grade show a").says("- the volume, such as").says("Radius: ‹5.5›");
    workspace.run("printf '1\\n1\\n' > in; echo 'Volume 3.14, area 3.142' | grade check a in").code(0);
    workspace.run("echo 'Volume 3.14, area 3' | grade check a in").says("Is that enough?");
    workspace.run("grade run tobin p.py --judge values").code(2).says("--judge rules takes any wording");
}

#[test]
fn the_exact_judge_says_when_the_values_are_right() {
    let workspace = assignment(CYLINDER, &["5.5\n12\n", "2\n3\n", "10\n0.5\n"], "");
    workspace
        .write("class/worded.py", CYLINDER.replace("The area is", "Area:"))
        .write("class/wrong.py", CYLINDER.replace("* h", "+ h"));
    let class = by_name(&workspace.run("grade class a class --judge exact --format json"));
    assert!(class["worded"]["values_judge_accepts"] == true && class["wrong"]["values_judge_accepts"].is_null());
    workspace.run("grade class a class --judge exact").says("fails 1 that the values judge accepts");
}

#[test]
fn init_keeps_each_run_as_a_case() {
    let workspace = Workspace::new();
    workspace
        .write("mine.py", CYLINDER)
        .run("printf '5.5\\n12\\nspare\\n' | grade init a --from mine.py")
        .code(0)
        .says("The volume is 1140.39");
    assert_eq!(workspace.read("a/cases/1.in"), "5.5\n12\nspare\n");
    workspace.run("grade verify a").code(0).says("it looks for the area").says("warning with only 1 different case");
    workspace.run("echo x | grade init a --from mine.py").code(2).says("the solution crashed with ValueError");
    workspace
        .write("other.py", "print(1)")
        .run("grade init a --from other.py")
        .code(2)
        .says("was not made from this solution");
    let mut terminal = Terminal::start(&format!("cd {}; grade init a --from mine.py", workspace.path("").display()));
    terminal.sees("Radius: ").types("2").sees("Length: ").types("3").sees("[Y/n] ").types("");
    terminal.sees("Radius: ").types("oops").sees("not kept").sees("[Y/n] ").types("y");
    assert_eq!(
        terminal
            .sees("Radius: ")
            .types("1")
            .sees("Length: ")
            .types("7")
            .sees("[Y/n] ")
            .types("n")
            .sees("3 cases")
            .ends(),
        Some(0)
    );
    assert!(!workspace.run("grade verify a").ok().contains("warning"));
}

#[test]
fn a_bundle_marks_alike_without_the_solution() {
    let workspace = assignment(CYLINDER, &["5.5\n12\n", "2\n3\n", "10\n0.5\n"], "");
    workspace.run("grade setup github a --out repo --git URL && ! grep -r 3.14159 repo --include '*.py'").code(0);
    workspace.write("p.py", "h = float(input('length? '))\nr = float(input('radius? '))\nprint(f'volume {3.14 * r * r * h:.2f}, area 1.23')");
    assert_eq!(only(&workspace.run("grade run repo/.answerkey/assignment p.py --format json"))["score"], 50.0);
}

#[test]
fn suggest_finds_the_input_that_the_cases_lack() {
    let middle = "a, b, c = map(int, input('Three numbers: ').split())\nprint('The median is', sorted([a, b, c])[1])\n";
    let workspace = assignment(middle, &["2 6 8\n", "8 2 7\n", "5 9 3\n"], "");
    workspace.write("class/right.py", middle).write("class/fails.py", middle.replace("[1]", "[0]"));
    workspace.write("class/ties.py", middle.replace("sorted([a, b, c])[1]", "sorted({a, b, c})[len({a, b, c}) // 2]"));
    let told = workspace
        .run("grade suggest a class --tries 25 --out a/cases")
        .code(0)
        .says("2 of 3 submissions pass every case")
        .out;
    assert!(told.contains("suggested-1: 1 would fail: ties\n") && !told.contains("suggested-2"), "{told}");
    let class = by_name(&workspace.run("grade class a class --format json"));
    assert!(class["right"]["score"] == 100.0 && class["ties"]["score"] == 75.0);
    workspace.run("grade suggest tobin class").code(2).says("an assignment of your own");
}

#[test]
fn the_teacher_can_ignore_and_name_a_value_and_require_decimals() {
    let inputs = ["5.5\n12\n", "2\n3\n", "10\n0.5\n"];
    let only_volume = "r = float(input())\nprint(f'Volume {3.14159 * r * r * float(input()):.3f}')";
    let workspace = assignment(CYLINDER, &inputs, "[values]\nignore = ['area']");
    assert_mark(&graded(&workspace, "p.py", only_volume), 100.0, "");
    assert!(!workspace.run("grade verify a").ok().contains("looks for the area"));
    let workspace =
        assignment(CYLINDER, &inputs, "[values]\ndecimals = 2\nnames = { volume = 'the capacity' }\nignore = ['area']");
    assert_mark(&graded(&workspace, "p.py", only_volume), 0.0, "the capacity should have 2 decimals");
    assert_mark(&graded(&workspace, "p.py", &only_volume.replace(".3f", ".2f")), 100.0, "");
    assignment(CYLINDER, &inputs, "[values]\nignore = ['aera']")
        .run("grade verify a")
        .code(2)
        .says("line 4")
        .says("the area; the volume");
}

#[test]
fn any_prompts_leaves_the_rest_to_the_exact_judge() {
    let solution = "n = int(input('Height: '))\nfor row in range(1, n + 1): print('#' * row)\nprint('Done')";
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\nprompts = 'any'").write("a/s.py", solution);
    workspace.write("a/cases/1.in", "2\n").write("a/cases/2.in", "4\n");
    for prompt in ["input()", "input('Wie hoch? ')", "print('Willkommen\\nGib die Zahl ein') or input()"] {
        assert_mark(&graded(&workspace, "p.py", &solution.replace("input('Height: ')", prompt)), 100.0, "");
    }
    assert_mark(&graded(&workspace, "p.py", &solution.replace("Done", "Finished")), 0.0, "Done");
    assert_mark(&graded(&workspace, "p.py", &solution.replace("range(1,", "range(2,")), 0.0, "line 1");
}

#[test]
fn nobody_is_marked_by_a_solution_that_fails_or_is_not_repeatable() {
    let workspace =
        assignment("import random\nprint('Roll', int(input()) + random.randint(1, 9999))", &["1\n", "2\n"], "");
    workspace.write("class/p.py", "print(1)");
    workspace.run("grade run a class/p.py").code(2).says("nobody is graded").says("Make it repeatable");
    workspace.run("grade class a class").code(2).says("nobody is graded");
    workspace.write("b/assignment.toml", "version = 1\nreference = 's.py'").write("b/s.py", "print(2)");
    workspace.write("b/cases/1.in", "1\n").write("b/cases/1.ans", "1\n");
    workspace.run("grade run b class/p.py").code(2).says("the stored answer of that case");
    let workspace = assignment(
        "import datetime\nprint('Age', datetime.date.today().year - int(input()))",
        &["1999\n", "2004\n", "1980\n"],
        "",
    );
    workspace.run("grade verify a").code(0).says("warning the solution reads the date").says("15 January 2026");
}

#[test]
fn init_takes_arguments_files_and_a_deliberate_error() {
    let workspace = Workspace::new();
    let count = "import sys\nif len(sys.argv) < 2: sys.exit('Too few arguments')\nprint('Lines:', len(open(sys.argv[1]).readlines()))";
    workspace.write("s.py", count).write("two.txt", "a\nb\n").write("five.txt", "a\n".repeat(5));
    workspace.run(
        "grade init a --from s.py --file two.txt -- two.txt && grade init a --from s.py --file five.txt -- five.txt",
    )
    .code(0);
    workspace.run("grade init a --from s.py").code(0).says("3 cases");
    assert_eq!(
        (workspace.read("a/cases/1.args"), workspace.read("a/cases/1.files/two.txt")),
        ("two.txt\n".into(), "a\nb\n".into())
    );
    assert_mark(&graded(&workspace, "p.py", &count.replace("'Lines:', ", "")), 100.0, "");
    assert_mark(&graded(&workspace, "p.py", &count.replace("readlines", "read")), 33.33, "should be 2");
    workspace.run("grade init b --from s.py -- two.txt").code(2).says("--file");
}

#[test]
fn init_refuses_a_run_that_would_test_nothing() {
    let workspace = Workspace::new();
    workspace
        .write("f.py", "def twice(n):\n    return 2 * n\n")
        .run("grade init a --from f.py")
        .code(2)
        .says("--template function");
    workspace
        .write("g.py", "input('Number: ')")
        .run("echo 1 | grade init a --from g.py")
        .code(2)
        .says("would test nothing");
    assert!(!workspace.path("a").exists());
}

#[test]
fn init_takes_a_library_once_for_the_solution_and_the_students() {
    if !can_run("p.c") {
        return;
    }
    let workspace = Workspace::new();
    workspace.write("lib/course.h", "int get_int(const char *prompt);\n");
    workspace.write(
        "lib/course.c",
        "#include <stdio.h>\nint get_int(const char *p) { int n; printf(\"%s\", p); scanf(\"%d\", &n); return n; }\n",
    );
    let twice =
        "#include <course.h>\n#include <stdio.h>\nint main(void) { printf(\"Twice: %d\\n\", 2 * get_int(\"N: \")); }\n";
    workspace
        .write("s.c", twice)
        .run("echo 4 | grade init a --from s.c --support lib && echo 9 | grade init a --from s.c")
        .code(0);
    assert_mark(&graded(&workspace, "p.c", &twice.replace("Twice:", "Double")), 100.0, "");
}

#[test]
fn an_input_without_a_line_end_reaches_programs_as_it_is() {
    let workspace = Workspace::new();
    workspace.write("s.py", "import sys\nprint('Size', len(sys.stdin.read()))");
    workspace.run("for text in ab wxyz k; do printf $text | grade init a --from s.py || exit; done").code(0);
    assert_mark(&graded(&workspace, "p.py", "print(len(input()))"), 100.0, "");
    assert_mark(&graded(&workspace, "p.py", "print(len(input()) + 1)"), 0.0, "should be 2");
}

#[test]
fn a_null_byte_in_a_text_is_noticed() {
    let workspace = assignment("print(input().replace('e', ''))", &["green fields\n", "seven\n", "the street\n"], "");
    assert_mark(&graded(&workspace, "p.py", "print(input().replace('e', chr(0)))"), None, "null bytes");
}

#[test]
fn the_handout_asks_for_the_decimals_that_are_required() {
    let handout = assignment(CYLINDER, &["5.5\n12\n", "2\n3\n"], "[values]\ndecimals = 2").run("grade show a").ok();
    assert!(handout.contains("Show exactly 2 decimals") && !handout.contains("three significant"), "{handout}");
}

#[test]
fn verify_names_a_constant_by_its_message_and_lists_the_order_of_repeated_inputs() {
    let race = "r = sorted((int(input()), input()) for _ in range(2))\n\
                print('It is 0 to 24!' if r[1][0] > 24 else f'Gap: {r[1][0] - r[0][0]}\\nWinner: {r[0][1]}\\nLast: {r[1][1]}')";
    let inputs = ["5\nAnn\n8\nBob\n", "19\nDee\n6\nEli\n", "9\nGus\n2\nHal\n", "5\nAnn\n30\nBob\n"];
    let order = "it looks for the order of the repeated inputs";
    assignment(race, &inputs, "").run("grade verify a").says(order).says("\"It is # to …!\"");
    let ignored = assignment(race, &inputs, "[values]\nignore = ['the order of the repeated inputs']");
    assert!(!ignored.run("grade verify a").code(0).out.contains(order));
}

#[test]
fn a_value_is_named_by_its_whole_label_or_its_line_where_one_word_would_not_do() {
    let solution = "n = int(input('Cans and price: '))\nprint('Cans of paint to buy:', n * 7)\nprint('Calories from fat:', n * 9)\n\
                    print('Calories from sugar:', n * 4)\nprint('Package', n + 1, 'has the better price.')\nprint(n * 3, 'is the median')";
    let verified = assignment(solution, &["3\n", "8\n"], "").run("grade verify a");
    for name in ["cans of paint to buy", "calories from fat", "number in \"Package # has the better price.\"", "median"]
    {
        assert!(verified.out.contains(&format!("it looks for the {name}, such as")), "{name} in {}", verified.out);
    }
}
