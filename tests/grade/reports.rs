//! Each format is read by a real consumer or checked against its spec, with the most hostile text in it.

use std::sync::LazyLock;

use crate::support::{Workspace, has, read_fixture, sample};
use crate::{RIGHT, WRONG};

const NASTY: &str = r#"import sys
sys.stdout.buffer.write(b"::error::out\n</pre></script><script>document.title='owned'</script>]]>&\n```\n##[error]x\nok 9 # TODO\n\x1b]0;owned\x07\xff\x00\xef\xbf\xbe\n" + b"y" * 300000)
sys.exit("::add-mask::err \x1b[31m@everyone http://example.com")
"#;
const NAMES: [&str; 5] =
    ["=1+1", "::error::name", "<img src=x onerror=alert(1)>", "a|b *c* @all # TODO", "esc\x1b[2J\nline"];
const FORMATS: [&str; 9] = ["text", "json", "junit", "tap", "markdown", "csv", "html", "gradescope", "classroom50"];

/// A graded class in `marks`, whose submissions are then gone: reports need the results alone.
fn graded_class() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("class/right.py", read_fixture(RIGHT))
        .write("class/wrong.py", read_fixture(WRONG))
        .write("class/essay.txt", "");
    for name in NAMES {
        workspace.write(
            &format!("class/{name}.py"),
            NASTY.replace("sys.exit", if name == "=1+1" { "sys.exit" } else { "str" }),
        );
    }
    workspace.run("grade class sweep class --cases 0 --out marks && rm -r class").code(0);
    workspace
}

/// A folder with nothing but the results of that class, which is graded only once.
fn stored_results() -> Workspace {
    static RESULTS: LazyLock<String> = LazyLock::new(|| graded_class().read("marks/results.json"));
    let workspace = Workspace::new();
    workspace.write("marks/results.json", &*RESULTS);
    workspace
}

#[test]
fn students_text_stays_text_and_is_cut() {
    let workspace = stored_results();
    for (format, who) in
        FORMATS.iter().flat_map(|format| ["", "--student =1+1", "--student ::error::name"].map(|who| (*format, who)))
    {
        if who.is_empty() && ["gradescope", "classroom50"].contains(&format) {
            workspace.run(&format!("grade report marks --format {format}")).code(2).says("--student");
            continue;
        }
        let report = workspace.run(&format!("grade report marks --format {format} {who}")).ok();
        let is_json = report.starts_with('{');
        assert!(
            !report.contains(|c: char| c.is_control() && !"\n\t".contains(c) || c == '\u{FFFD}' || c == '\u{FFFE}'),
            "{format}"
        );
        assert!(
            report.lines().all(|line| !line.trim_start().starts_with("::") && line.len() < 20_000)
                && (is_json || !report.contains("##[")),
            "{format} {who}"
        );
        assert!(
            !["html", "junit"].contains(&format) || !report.contains("<img") && !report.contains("<script>document"),
            "{format}"
        );
    }
    workspace.run("grade report marks --student =1+1").says("[... cut ...]").says("\\xff");
    workspace.run("grade report marks --format csv").says("\n'=1+1,graded,0,100,").says("\nessay,needs-review,,100,");
    workspace
        .run("grade report marks --format markdown")
        .says("| a\\|b \\*c\\* @<!-- -->all \\# TODO |")
        .says("&lt;img");
    workspace.run("grade report marks --format markdown --student =1+1").says("````text");
}

#[test]
fn real_consumers_read_the_reports() {
    let workspace = stored_results();
    if has("prove", "prove") {
        workspace
            .run("grade report marks --format tap --student right > right.tap; prove --exec cat right.tap")
            .code(0)
            .says("Tests=15");
        let failed = workspace
            .run("grade report marks --format tap > all.tap; prove --exec cat all.tap")
            .code(1)
            .says("Failed 82/106 subtests");
        assert!(!failed.out.contains("Parse errors") && !failed.out.contains("TODO"));
    }
    if has("junitparser", "a JUnit parser") {
        workspace
            .run("grade report marks --format junit --student right > right.xml; junitparser verify right.xml")
            .code(0);
        workspace.run("grade report marks --format junit > all.xml; junitparser verify all.xml").code(1);
        workspace
            .run("junitparser merge all.xml - | head -2 || true")
            .says("tests=\"106\"")
            .says("failures=\"81\"")
            .says("errors=\"1\"");
    }
    let rows = workspace.run("grade report marks --format csv | python3 -c 'import csv, sys; print([len(row) for row in csv.reader(sys.stdin)])'").ok();
    assert_eq!(rows, "[8, 8, 8, 8, 8, 8, 8, 8, 8]\n");
}

#[test]
fn gradescope_and_classroom_50_follow_their_specs() {
    let workspace = stored_results();
    let report = |format: &str, name: &str| {
        workspace
            .run(&format!("CLASSROOM=cs1 COMMIT_URL=u grade report marks --format {format} --student {name}"))
            .code(0)
            .json()
    };
    let sum = |report: &serde_json::Value, field: &str| {
        report["tests"].as_array().unwrap().iter().map(|test| test[field].as_f64().unwrap()).sum::<f64>()
    };
    let scope = report("gradescope", "wrong");
    assert!(
        scope["score"] == 60.0
            && (sum(&scope, "score") - 60.0).abs() < 0.01
            && scope["output_format"] == "text"
            && scope["tests"][3]["status"] == "failed"
    );
    assert!(report("gradescope", "essay")["output"].as_str().unwrap().starts_with("This is not a mark"));
    let room = report("classroom50", "wrong");
    assert!(room["schema"] == "classroom50/result/v1" && room["classroom"] == "cs1" && room["review"] == "u");
    assert_eq!(
        (room["score"].as_u64(), room["max-score"].as_u64(), sum(&room, "score"), sum(&room, "max-score")),
        (Some(60), Some(100), 60.0, 100.0)
    );
    assert!(
        report("classroom50", "essay")["tests"][0]["test-name"].as_str().unwrap().starts_with("This is not a mark")
    );
}

#[test]
fn a_gradebook_keeps_its_other_cells_and_lists_who_is_not_matched() {
    let workspace = Workspace::new();
    let (right, wrong) = (read_fixture(RIGHT), read_fixture(WRONG));
    workspace
        .write("c/leeana_11_1_a.py", &right)
        .write("c/kimsam_12_2_a.py", &wrong)
        .write("c/kimsam_13_3_a.txt", "")
        .write("c/gone_99_4_a.py", &right)
        .write("c/zoe.unal.py", &right);
    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Sweep (8),Current Score\r\n    Points Possible,,,,,5.00,20.00,(read only)\r\n\
        \"Lee, Ana\",11,007,al,A,=4,,80\r\n\"Kim, Sam\",12,008,sk1,A,3,,60\r\n\"Kim, Sam\",13,009,sk2,B,,9,\r\n\"Ünal, Zoë\",14,010,zu,B,5,,100\r\n\"Park, Jo\",15,011,jp,B,1,,20\r\n";
    let ran = workspace
        .write("canvas.csv", canvas)
        .run("grade class sweep c --cases 0 --out marks --format canvas --gradebook canvas.csv")
        .code(0);
    assert_eq!(ran.out, canvas.replace("=4,,", "=4,20,").replace("A,3,,", "A,3,12,").replace("B,5,,", "B,5,20,"));
    ran.says("not matched: gone")
        .says("Kim, Sam (needs-review)")
        .says("Park, Jo (no submission)")
        .says("scaled from 100 points to the gradebook's 20");
    workspace
        .run("grade report marks --format canvas --gradebook canvas.csv --column 'Lab 2'")
        .says("Current Score,Lab 2\r")
        .says("(read only),100\r")
        .says("80,100\r");

    let worksheet = "\u{FEFF}Identifier;Full name;Status;Grade;Maximum Grade;Feedback comments\nParticipant 12;Sam Kim;Submitted;;7,50;\nParticipant 13;Sam Kim;Submitted;;7,50;\n";
    let ran = workspace
        .write("moodle.csv", worksheet)
        .run(
            "grade mark marks 'kimsam (13)' 100 --note Oral; grade report marks --format moodle --gradebook moodle.csv",
        )
        .code(0);
    let diagnosis = "What to fix: On this 1 x 2 board, the top row and the left column see the opposite edge. \
                     Index -1 is the last element in Python, not an error.";
    let with_first_mark = worksheet.replacen(";;7,50;", &format!(";4,5;7,50;{diagnosis}"), 1);
    assert_eq!(ran.out, with_first_mark.replace(";;7,50;", ";7,5;7,50;Marked 100 by the teacher: Oral"));
    workspace.write("export.csv", "First name,Last name,Email address,Assignment: Sweep (Real),Course total (Real)\nAna,Lee,al@example.edu,-,-\nSam,Kim,sk@example.edu,-,-\n");
    workspace
        .run("grade report marks --format moodle --gradebook export.csv --maximum 100")
        .code(0)
        .says("al@example.edu,100,-")
        .says("sk@example.edu,-,-");
    workspace.run("grade report marks --format moodle --gradebook export.csv --column Essay").code(2).says("no column");
    workspace
        .run("grade report marks --format canvas --gradebook export.csv")
        .code(2)
        .says("is not a Canvas gradebook");
}

#[test]
fn hide_keeps_generated_cases_and_their_seed_from_every_students_report() {
    let workspace = Workspace::new();
    // It is right on every named case, and on any other input it tells all that it can.
    let named = workspace.run("grade cases tobin --out named --hide; cat named/*.in").ok().replace('\n', ",");
    workspace.write(
        "class/spy.py",
        format!(
            "{}if number not in ({named}):\n    print('SAW', number)\n    raise ValueError(f'SAW {{number}}')\n",
            read_fixture("submissions/tobin/accepted/tobin.py")
        ),
    );
    workspace
        .write("class/other.py", "__import__('SAW' + input())")
        .run("grade class tobin class --seed 987654321 --hide --out marks")
        .code(0);
    assert!(
        workspace.read("marks/results.json").contains("987654321")
            && workspace.read("marks/report.html").contains("SAW")
    );
    assert!(!workspace.read("marks/students/other.html").contains("SAW"));
    let stored = FORMATS.map(|format| format!("grade report marks --student spy --format {format}"));
    let fresh = FORMATS.map(|format| format!("grade run tobin class/spy.py --seed 987654321 --hide --format {format}"));
    let reports = stored.into_iter().chain(sample(fresh, 5));
    for report in reports.map(|command| workspace.run(&command).out).chain([workspace.read("marks/students/spy.html")])
    {
        assert!(report.contains("spy") || report.starts_with('{'));
        assert!(!report.contains("SAW") && !report.contains("987654321"), "{report}");
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn the_pages_work_in_a_real_browser() {
    if has("chromium", "the browser test")
        && has("node", "the browser test")
        && has("playwright-core", "the browser test")
    {
        let workspace = graded_class();
        workspace.write(
            "life.py",
            read_fixture("submissions/life/accepted/life.py").replace("old = set(alive)", "old = alive"),
        );
        workspace.run("grade run life life.py --cases 0 --format html > life.html; node $FIXTURES/../tests/grade/browser.js $(command -v playwright-core) $(command -v chromium)").code(0);
    }
}
