//! The downloads and gradebooks of Blackboard, D2L Brightspace and Microsoft Teams.

use crate::support::Workspace;
use crate::{HALF_RIGHT, NO_MARK, TWICE, assert_scores, by_name, doubling};

const LATE: &str = "[late]\ndue = 2026-10-05T12:00:00\ntimezone = 'America/New_York'\nper_day = 10\n";

/// Writes one of Blackboard's attempts. Each file has its original name, its name in the download, and its text.
pub fn blackboard_attempt(workspace: &Workspace, student: (&str, &str), time: &str, files: &[(&str, &str, &str)]) {
    let (name, username) = student;
    let start = format!("Lab_1_{username}_attempt_2026-10-{time}");
    let mut receipt = format!("Name: {name} ({username})\r\nAssignment: Lab_1\r\n\r\nFiles:\r\n");
    for (original, changed, text) in files {
        receipt += &format!("\tOriginal filename: {original}\r\n\tFilename: {start}_{changed}\r\n");
        workspace.write(&format!("class/{start}_{changed}"), text);
    }
    workspace.write(&format!("class/{start}.txt"), receipt);
}

#[test]
fn blackboard_has_a_submission_for_each_student_and_its_gradebook_is_filled_in() {
    let workspace = doubling(LATE);
    let importing = ("main.py", "main.py", "from año import f\nprint(f(int(input())))");
    blackboard_attempt(
        &workspace,
        ("Ann Oak", "a_oak"),
        "05-11-59-00",
        &[importing, ("año.py", "ac3b1o.py", "f = lambda n: 2 * n")],
    );
    blackboard_attempt(&workspace, ("Bo Yew", "BYew"), "05-09-00-00", &[("p.py", "p.py", TWICE)]);
    blackboard_attempt(&workspace, ("Bo Yew", "BYew"), "06-12-30-00", &[("p.py", "p.py", HALF_RIGHT)]);
    blackboard_attempt(&workspace, ("Cy Elm", "c3"), "05-09-00-00", &[]);
    let ran = workspace.run("grade class a class --out marks --format json");
    assert_scores(&ran, &[("Ann Oak", 100.0), ("Bo Yew", 30.0), ("Cy Elm", NO_MARK)]);
    assert_eq!(by_name(&ran)["Ann Oak"]["id"], "a_oak");
    workspace
        .run("grade report marks --student byew")
        .says("Attempt 1 (2026-10-05 09:00): 100 / 100")
        .says("handed in at 2026-10-06 12:30");
    workspace.run("grade run a class/*BYew*06*p.py --out marks; grade report marks").says("3 submissions");

    let export = "Last Name\tFirst Name\tUsername\ta [Total Pts: 10 Score] |123\tFeedback to Learner\tFeedback Format\r\n\
        Oak\tAnnie\ta_oak\tNeeds Grading\t\t\r\nYew\tBo\tbyew\t\t\t\r\nElm\tCy\tc3\tNeeds Grading\t\t\r\n";
    let utf_16: Vec<u8> = format!("\u{FEFF}{export}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let filled =
        workspace.write("gc.xls", utf_16).run("grade report marks --format blackboard --gradebook gc.xls").ok();
    let rows: Vec<&str> = filled.lines().skip(1).collect();
    assert_eq!(rows[0], r#""Oak","Annie","a_oak","10","","""#);
    assert!(
        rows[1].starts_with(r#""Yew","Bo","byew","3","What to fix: "#) && rows[1].ends_with(r#","HTML""#),
        "{filled}"
    );
    assert_eq!(rows[2], r#""Elm","Cy","c3","Needs Grading","","""#);
    workspace.run("grade report marks --format moodle --gradebook gc.xls").code(2).says("--format blackboard");
    workspace.write("pc.csv", "Username,a [Total Pts: 10 Percentage] |1\nc3,\n");
    workspace.run("grade report marks --format blackboard --gradebook pc.csv").code(2).says("not in points");
}

#[test]
fn d2l_attempts_go_by_their_times_and_its_gradebook_by_names() {
    let workspace = doubling(LATE);
    workspace.write("class/7-99 - Ann Oak-Ash - Oct 5, 2026 926 AM/p.py", TWICE).write("class/index.html", "");
    workspace.write("class/8-99 - Bo Yew - Oct 5, 2026 1005 AM/p.py", HALF_RIGHT);
    workspace.write("class/8-99 - Bo Yew - Oct 5, 2026 101 PM/p.py", TWICE);
    workspace.write("class/9-99 - Cy Elm - Oct 4, 2026 1159 PM - p - copy.py", HALF_RIGHT);
    let ran = workspace.run("grade class a class --out marks --format json");
    assert_scores(&ran, &[("Ann Oak-Ash", 100.0), ("Bo Yew", 90.0), ("Cy Elm", 50.0)]);
    let heading = "OrgDefinedId,Username,Last Name,First Name,a Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator\n";
    workspace.write("export.csv", format!("{heading}#8,#ann,Oak-Ash,Ann,,#\n#7,#bo,Yew,Bo,,#\n"));
    let filled =
        workspace.run("grade report marks --format d2l --gradebook export.csv").says("Cy Elm is not in the gradebook");
    assert_eq!(filled.ok(), format!("{heading}#8,#ann,Oak-Ash,Ann,20,#\n#7,#bo,Yew,Bo,18,#\n"));
}

#[test]
fn teams_has_several_assignments_in_one_tree_and_the_last_version_counts() {
    let workspace = doubling("");
    let write = |path: &str, text: &str| workspace.write(&format!("Student Work/{path}/p.py"), text);
    write("Submitted files/Ann Oak/Week 1/Version 2", HALF_RIGHT);
    write("Submitted files/Ann Oak/Week 1/Version 10", TWICE);
    write("Submitted files/Bo Yew/Week 1/Version 1", HALF_RIGHT);
    write("Submitted files/Bo Yew/Week 2/Version 1", TWICE);
    write("Working files/Cy Elm/Week 1", TWICE);
    workspace.run("grade class a 'Student Work'").code(2).says("Week 1, Week 2. Name one with --title");
    let ran = workspace.run("grade class a 'Student Work' --title week1 --format json");
    assert_scores(&ran, &[("Ann Oak", 100.0), ("Bo Yew", 50.0)]);
    let by_its_name = "echo 'name = \"Week 2\"' >> a/assignment.toml; grade class a */Submitted* --format json";
    assert_scores(&workspace.run(by_its_name), &[("Bo Yew", 100.0)]);
}

#[test]
fn a_layout_that_is_not_understood_is_refused() {
    for names in [
        ["Lab 1 - Ann Oak - 2026-10-05 09.26.py", "Lab 1 - Bo Yew - 2026-10-05 10.05.py"],
        ["submission_20481/p.py", "submission_20482/p.py"],
        ["twice (1).py", "twice (2).py"],
    ] {
        let workspace = doubling("");
        workspace.write(&format!("class/{}", names[0]), TWICE).write(&format!("class/{}", names[1]), TWICE);
        workspace.run("grade class a class").code(2).says("layout is not understood");
        workspace.run("grade class a class --keep-names").code(0).says("2 graded");
    }
}
