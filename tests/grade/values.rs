//! The values judge, `grade init --from` and `grade suggest`. The programs are in `fixtures/values.toml`.

use serde::Deserialize;

use crate::support::terminal::Terminal;
use crate::support::{Desk, read_fixture};
use crate::{assert_mark, by_name, graded, only};

#[derive(Deserialize)]
struct Task {
    solution: String,
    inputs: Vec<String>,
    #[serde(default)]
    toml: String,
    #[serde(default)]
    right: Vec<String>,
    /// Each with what its report must say.
    #[serde(default)]
    wrong: Vec<(String, String)>,
    #[serde(default)]
    review: Vec<(String, String)>,
}

const CYLINDER: &str = "r = float(input('Radius: '))\nh = float(input('Length: '))\nprint('The area is', 3.14159 * r * r)\nprint('The volume is', 3.14159 * r * r * h)\n";

fn assignment(solution: &str, inputs: &[impl AsRef<str>], toml: &str) -> Desk {
    let desk = Desk::new();
    desk.write("a/solution.py", solution)
        .write("a/assignment.toml", format!("version = 1\nreference = 'solution.py'\njudge = 'values'\n{toml}"));
    for (at, input) in inputs.iter().enumerate() {
        desk.write(&format!("a/cases/{at}.in"), input.as_ref());
    }
    desk
}

#[test]
#[ignore = "slow: make test-long"]
fn each_task_takes_its_right_programs_and_no_wrong_one() {
    let tasks: std::collections::BTreeMap<String, Task> = toml::from_str(&read_fixture("values.toml")).unwrap();
    let mut faults = Vec::new();
    for (name, task) in &tasks {
        let desk = assignment(&task.solution, &task.inputs, &task.toml);
        let right = [&task.solution].into_iter().chain(&task.right).map(|source| ("right", source, ""));
        let others = [("wrong", &task.wrong), ("review", &task.review)].into_iter();
        let all: Vec<_> = right
            .chain(others.flat_map(|(kind, own)| own.iter().map(move |(source, part)| (kind, source, part.as_str()))))
            .collect();
        for (at, (_, source, _)) in all.iter().enumerate() {
            desk.write(&format!("class/{at}.py"), source);
        }
        let class = by_name(&desk.write("class/empty.py", "pass").run("grade class a class --format json").code(0));
        assert_eq!(class["empty"]["score"], 0.0, "{name}");
        for (at, (kind, source, part)) in all.into_iter().enumerate() {
            let graded = &class[&at.to_string()];
            let got = graded["score"].as_f64().map_or("review", |score| if score == 100.0 { "right" } else { "wrong" });
            let messages: Vec<&str> =
                graded["cases"].as_array().unwrap().iter().map(|case| case["message"].as_str().unwrap()).collect();
            if got != kind || !messages.iter().any(|message| message.contains(part)) {
                faults.push(format!("{name}: {kind} ({part}) got {got}: {messages:?}\n{source}"));
            }
        }
    }
    assert!(faults.is_empty() && tasks.len() > 10, "{}", faults.join("\n"));
}

#[test]
fn each_value_earns_its_part_and_is_named() {
    let desk = assignment(CYLINDER, &["5.5\n12\n", "2\n3\n", "10\n0.5\n"], "");
    let wrong = graded(&desk, "p.py", &CYLINDER.replace("r * r * h", "r * r"));
    assert_mark(&wrong, 50.0, "the volume should be 1140.4, and yours is 95.03");
    let again = desk.run(wrong["diagnosis"]["command"].as_str().unwrap()).ok();
    assert!(
        again.starts_with("Radius: ‹") && again.contains(wrong["diagnosis"]["actual"].as_str().unwrap().trim()),
        "{again}"
    );
    assert_mark(&graded(&desk, "p.py", &format!("{CYLINDER}1 / 0")), 90.0, "the values are right, but it crashed");
    desk.run("grade show a").says("- the volume, such as").says("Radius: ‹5.5›");
    desk.run("printf '1\\n1\\n' > in; echo 'Volume 3.14, area 3.142' | grade check a in").code(0);
    desk.run("echo 'Volume 3.14, area 3' | grade check a in").code(1).says("at least three significant digits");
    desk.run("grade run tobin p.py --judge values").code(2).says("--judge rules takes any wording");
}

#[test]
fn the_exact_judge_says_when_the_values_are_right() {
    let desk = assignment(CYLINDER, &["5.5\n12\n", "2\n3\n", "10\n0.5\n"], "");
    desk.write("class/worded.py", CYLINDER.replace("The area is", "Area:"))
        .write("class/wrong.py", CYLINDER.replace("* h", "+ h"));
    let class = by_name(&desk.run("grade class a class --judge exact --format json"));
    assert!(class["worded"]["values_judge_accepts"] == true && class["wrong"]["values_judge_accepts"].is_null());
    desk.run("grade class a class --judge exact").says("fails 1 that the values judge accepts");
}

#[test]
fn init_keeps_each_run_as_a_case() {
    let desk = Desk::new();
    desk.write("mine.py", CYLINDER)
        .run("printf '5.5\\n12\\nspare\\n' | grade init a --from mine.py")
        .code(0)
        .says("The volume is 1140.39");
    assert_eq!(desk.read("a/cases/1.in"), "5.5\n12\n");
    desk.run("grade verify a").code(0).says("it looks for the area").says("warning 1 different case");
    desk.run("echo x | grade init a --from mine.py").code(2).says("the solution crashed with ValueError");
    desk.write("other.py", "print(1)")
        .run("grade init a --from other.py")
        .code(2)
        .says("was not made from this solution");
    let mut terminal = Terminal::start(&format!("cd {}; grade init a --from mine.py", desk.path("").display()));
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
    assert!(!desk.run("grade verify a").ok().contains("warning"));
}

#[test]
fn a_bundle_marks_alike_without_the_solution() {
    let desk = assignment(CYLINDER, &["5.5\n12\n", "2\n3\n", "10\n0.5\n"], "");
    desk.run("grade setup github a --out repo --git URL && ! grep -r 3.14159 repo --include '*.py'").code(0);
    desk.write("p.py", "h = float(input('length? '))\nr = float(input('radius? '))\nprint(f'volume {3.1416 * r * r * h:.4g}, area 1.23')");
    assert_eq!(only(&desk.run("grade run repo/.answerkey/assignment p.py --format json"))["score"], 50.0);
}

#[test]
fn suggest_finds_the_input_that_the_cases_lack() {
    let middle = "a, b, c = map(int, input('Three numbers: ').split())\nprint('The median is', sorted([a, b, c])[1])\n";
    let desk = assignment(middle, &["2 6 8\n", "8 2 7\n", "5 9 3\n"], "");
    desk.write("class/right.py", middle).write("class/fails.py", middle.replace("[1]", "[0]"));
    desk.write("class/ties.py", middle.replace("sorted([a, b, c])[1]", "sorted({a, b, c})[len({a, b, c}) // 2]"));
    let told = desk
        .run("grade suggest a class --tries 25 --out a/cases")
        .code(0)
        .says("2 of 3 submissions pass every case")
        .out;
    assert!(told.contains("suggested-1: 1 would fail: ties\n") && !told.contains("suggested-2"), "{told}");
    let class = by_name(&desk.run("grade class a class --format json"));
    assert!(class["right"]["score"] == 100.0 && class["ties"]["score"] == 75.0);
    desk.run("grade suggest tobin class").code(2).says("an assignment of your own");
}
