//! Bugs that are planted in a solution: `grade verify`, and `grade suggest` with no class.

use crate::support::{Workspace, can_run};

const AUDIT: &str = "unset ANSWERKEY_NO_AUDIT;";

/// The leap-year task with cases that have no century but 2000.
fn leap(solution_name: &str, solution: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("leap/assignment.toml", format!("version = 1\nreference = '{solution_name}'\njudge = 'values'\n"));
    workspace.write(&format!("leap/{solution_name}"), solution);
    for (number, year) in [2024, 2023, 1999, 2000].iter().enumerate() {
        workspace.write(&format!("leap/cases/{number}.in"), format!("{year}\n"));
    }
    workspace.write("lazy.py", "print('yes' if int(input()) % 4 == 0 else 'no')");
    workspace
}

#[test]
fn a_missing_century_is_found_in_c() {
    let solution = "#include <stdio.h>\nint main(void) {\n    int year;\n    scanf(\"%d\", &year);\n    \
                    puts(year % 4 == 0 && year % 100 != 0 || year % 400 == 0 ? \"yes\" : \"no\");\n}\n";
    let workspace = leap("s.c", solution);
    workspace.run("grade run leap lazy.py").code(0);
    let verified = workspace.run(&format!("{AUDIT} grade verify leap --tries 30"));
    let advice = "would get full marks. Add the input 1900, or run: grade suggest leap --out leap/cases";
    verified.code(0).says(advice).says("line 5: year % 100 != 0  ->  1");
    workspace.run("grade suggest leap --out leap/cases --tries 30").code(0).says("wrote 1 input");
    workspace.run("grade run leap lazy.py").code(1);
}

#[test]
#[ignore = "slow: make test-long"]
fn a_missing_boundary_is_found_in_the_other_languages() {
    let answer = "(age >= 18 ? \"yes\" : \"no\")";
    let java = format!(
        "public class S {{ static String adult(int age) {{ return {answer}; }}\n\
         public static void main(String[] a) {{ System.out.println(adult(new java.util.Scanner(System.in).nextInt())); }} }}"
    );
    let cpp = format!("#include <cstdio>\nint main() {{ int age; std::scanf(\"%d\", &age); std::puts{answer}; }}");
    let javascript = format!("const age = Number(require('fs').readFileSync(0, 'utf8'));\nconsole.log{answer};");
    for (name, solution) in [("S.java", java), ("s.cpp", cpp), ("s.js", javascript)] {
        if can_run(name) {
            let workspace = Workspace::new();
            workspace.write("a/assignment.toml", format!("version = 1\nreference = '{name}'\n"));
            workspace.write(&format!("a/{name}"), solution).write("a/cases/1.in", "5\n").write("a/cases/2.in", "30\n");
            let verified = workspace.run(&format!("{AUDIT} grade verify a --tries 12"));
            verified.code(0).says("Add the input 18").says("age >= 18  ->  ");
        }
    }
}

#[test]
fn calls_and_arguments_are_varied_and_the_number_of_jobs_changes_nothing() {
    let workspace = Workspace::new();
    workspace
        .write("f/assignment.toml", "version = 1\nreference = 's.py'\n")
        .write("f/cases/f.calls", "size(3)\nsize(8)\n");
    workspace.write("f/s.py", "def size(n):\n    return abs(n)\n").write("plain.py", "def size(n):\n    return n\n");
    let suggested = workspace.run("grade suggest f --jobs 1").ok();
    assert!(suggested.contains("| size(-") && suggested.contains("abs(n)  ->  (n)"), "{suggested}");
    assert_eq!(workspace.run("grade suggest f --jobs 2 --out f/cases").ok(), suggested);
    workspace.run("grade run f plain.py").code(1);

    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\n").write("a/cases/1.args", "30\n");
    workspace.write("a/s.py", "import sys\nprint(int(sys.argv[1]) >= 18)\n").write("a/cases/2.args", "5\n");
    workspace
        .run("grade suggest a --tries 12 --out a/cases > /dev/null; cat a/cases/suggested-*.args")
        .says("18\n")
        .says("17\n");
}

#[test]
#[ignore = "slow: make test-long"]
fn ties_that_no_case_has_are_suggested() {
    let workspace = Workspace::new();
    workspace.write("m/assignment.toml", "version = 1\nreference = 's.py'\n");
    workspace.write("m/s.py", "print(sorted(map(int, input().split()))[1])");
    workspace.write("m/cases/1.in", "2 6 8\n").write("m/cases/2.in", "8 2 6\n").write("m/cases/3.in", "9 9 9\n");
    workspace.write("set.py", "s = sorted(set(map(int, input().split())))\nprint(s[len(s) // 2])");
    workspace.run("grade run m set.py").code(0);
    workspace.run("grade suggest m --out m/cases").says("no case has a tie for the smallest");
    workspace.run("grade run m set.py").code(1);
}

#[test]
fn a_bug_that_the_judge_accepts_is_reported() {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\njudge = 'values'\ntolerance = 0.5\n");
    workspace.write("a/s.py", "print('Cost:', float(input()) * 1.5 + 1)\n");
    workspace.write("a/cases/1.in", "20.1\n").write("a/cases/2.in", "41.3\n").write("a/cases/3.in", "70.7\n");
    let verified = workspace.run(&format!("{AUDIT} grade verify a --tries 0"));
    verified.code(0).says("the judge still accepts it").says("* 1.5 + 1  ->  ");
}

#[test]
fn missing_brackets_are_planted_and_no_input_is_suggested_whose_answer_is_no_number() {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.c'\njudge = 'values'\n");
    let solution = "#include <stdio.h>\nint main(void) {\n    double a, b;\n    scanf(\"%lf %lf\", &a, &b);\n    \
                    printf(\"Vertex: %.3f\\n\", -b / (2 * a));\n}\n";
    workspace.write("a/s.c", solution).write("a/cases/1.in", "1 -3\n").write("a/cases/2.in", "1 8\n");
    let suggested = workspace.run("grade suggest a --out a/cases --tries 30").ok();
    assert!(!suggested.contains("inf"), "{suggested}");
    workspace.write("p.c", solution.replace("(2 * a)", "2 * a")).run("grade run a p.c --hints").code(1).says("line 5");
}

#[test]
fn midnight_is_suggested_where_no_time_has_it() {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.c'\n");
    workspace
        .write("a/s.c", "#include <stdio.h>\nint main(void) { int h; scanf(\"%d\", &h); printf(\"%d\\n\", h); }\n");
    workspace.write("a/cases/1.in", "15:45\n").write("a/cases/2.in", "12:30\n");
    let suggested = workspace.run("grade suggest a --tries 20").ok();
    assert!(
        suggested.contains("no case has a time in the hour after midnight") && !suggested.contains("noon"),
        "{suggested}"
    );
}

#[test]
fn a_negative_number_is_suggested_where_the_solution_refuses_it() {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\njudge = 'values'\n");
    workspace
        .write("a/s.py", "weight = int(input())\nprint('Invalid weight' if weight <= 0 else f'Cost: {weight * 3}')\n");
    for weight in [0, 1, 5, 7] {
        workspace.write(&format!("a/cases/{weight}.in"), format!("{weight}\n"));
    }
    workspace.run("grade suggest a --tries 12").says("input     | -1\n").says("weight <= 0  ->  weight == 0");
}

#[test]
fn a_fraction_is_suggested_only_where_the_solution_reads_one() {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 's.py'\njudge = 'values'\n");
    workspace
        .write("a/s.py", "print('Cost:', float(input()) * 3)\n")
        .write("whole.py", "print('Cost:', int(input()) * 3)\n");
    workspace.write("a/cases/1.in", "4\n").write("a/cases/2.in", "7\n").run("grade run a whole.py").code(0);
    workspace.run("grade suggest a --tries 12 --out a/cases").says("input     | 4.5\n");
    workspace.run("grade run a whole.py").code(1);

    // A fraction for the count would spoil the weight, and so seem to expose a program that reads both as decimals.
    let solution = "#include <stdio.h>\nint main(void) { int n; double w; scanf(\"%d %lf\", &n, &w); printf(\"%.1f\\n\", n * w); }\n";
    workspace.write("c/assignment.toml", "version = 1\nreference = 's.c'\n").write("c/s.c", solution);
    workspace.write("c/cases/1.in", "4 3\n").write("c/cases/2.in", "7 5\n");
    workspace.write("class/p.c", solution.replace("int n", "double n").replace("%d", "%lf"));
    workspace.run("grade suggest c class --tries 20").says("None of them gives another answer");
}
