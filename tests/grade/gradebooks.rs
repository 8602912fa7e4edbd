//! No mark goes to the wrong student or column, and none is lost.

use crate::support::{Ran, Workspace, fixture, read_fixture};
use crate::{by_name, one_case};

const RIGHT: &str = "print('ok')";
const WRONG: &str = "print('no')";

#[test]
fn each_member_gets_the_teams_mark_whatever_the_ids() {
    let workspace = one_case();
    workspace
        .write("c/Team A_7_assignsubmission_file/a.py", RIGHT)
        .write("c/Team B_8_assignsubmission_file/a.py", WRONG);
    let book = "Identifier,Full name,Group,Grade\nParticipant 7,Student Two,Team B,\nParticipant 8,Student One,Team A,\nParticipant 9,Student Three,Team A,\n";
    let filled = workspace
        .write("b.csv", book)
        .run("grade class one c --out marks --format moodle --gradebook b.csv --maximum 100")
        .ok();
    assert_eq!(filled, book.replace("Team B,", "Team B,0").replace("Team A,", "Team A,100"));

    let no_teams = "Identifier,Full name,Grade\nParticipant 7,Student Two,\nParticipant 8,Student One,\n";
    let ran =
        workspace.write("b.csv", no_teams).run("grade report marks --format moodle --gradebook b.csv --maximum 100");
    assert_eq!(ran.says("Team A has the id of Student Two, who has another name").out, no_teams);
}

#[test]
fn a_column_is_chosen_by_its_whole_name_and_an_excuse_stays() {
    let workspace = one_case();
    workspace.write("c/onestudent_101_1_a.py", RIGHT).write("c/twostudent_104_2_a.py", RIGHT);
    let book = "Student,ID,Phone numbers (400),Quiz one (501)\n\"One, Student\",101,2,\n\"Two, Student\",104,EX,EX\n";
    let ran = workspace.write("b.csv", book).run("grade class one c --out marks --format canvas --gradebook b.csv");
    assert_eq!(
        ran.says("the new column \"one\"").out,
        "Student,ID,Phone numbers (400),Quiz one (501),one\n\"One, Student\",101,2,,100\n\"Two, Student\",104,EX,EX,100\n"
    );
    let ran = workspace.run("grade report marks --format canvas --gradebook b.csv --column Quiz --maximum 100");
    assert_eq!(ran.says("Two, Student (excused)").out, book.replace("101,2,", "101,2,100"));
}

fn stored(workspace: &Workspace) -> Vec<String> {
    by_name(&workspace.run("grade report marks --format json")).into_keys().collect()
}

#[test]
fn a_late_student_joins_the_stored_class() {
    let workspace = one_case();
    workspace.write("c/a.py", RIGHT).write("c/b.py", WRONG).write("late.py", RIGHT).write("later/z.py", RIGHT);
    workspace.run("grade class one c --out marks; grade mark marks b 40").code(0);
    workspace.run("grade run one late.py --out marks").code(0).says("kept 2 results");
    workspace.run("grade class one later --out marks --points 10").code(0).says("kept 3 results");
    assert_eq!(stored(&workspace), ["a", "b", "late", "z"]);
    assert!(
        workspace.read("marks/marks.csv").contains("b,graded,4,10") && workspace.path("marks/students/a.html").exists()
    );
    workspace.run("grade report marks --student a").says("10 / 10");
    workspace.run("grade class one c --out marks --prune").code(0);
    assert_eq!(stored(&workspace), ["a", "b"]);
}

#[test]
fn a_late_namesake_replaces_nobody_and_nobody_is_stored_twice() {
    let workspace = one_case();
    workspace.write("c/kimsam_13_1_a.py", RIGHT).write("c/lee_15_2_a.py", RIGHT).write("kimsam_14_3_a.py", WRONG);
    workspace
        .run("grade class one c --out marks; grade mark marks kimsam 70; grade run one kimsam_14_3_a.py --out marks")
        .code(1);
    workspace.run("cp kimsam_14_3_a.py c; grade class one c --out marks").code(0);
    assert_eq!(stored(&workspace), ["kimsam", "kimsam (14)", "lee"]);
    assert!(workspace.read("marks/marks.csv").contains("kimsam,graded,70,"));
}

#[test]
fn marks_given_at_once_wait_their_turn() {
    let workspace = one_case();
    workspace.run("mkdir c; for n in $(seq 12); do echo > c/s$n.txt; done; grade class one c --out marks").code(0);
    workspace.run("seq 12 | xargs -P 12 -I N grade mark marks sN N").code(0);
    let class = by_name(&workspace.run("grade report marks --format json"));
    assert!((1..=12).all(|number| class[&format!("s{number}")]["score"] == f64::from(number)));
}

#[test]
fn a_rerun_mends_damaged_results_and_loses_nobody() {
    let workspace = one_case();
    workspace.write("c/a.py", RIGHT).write("c/gone.py", RIGHT).write("c/paper.txt", "").write("late.py", RIGHT);
    workspace.run("grade class one c --out marks; rm c/gone.py; grade class one c --out marks --prune").code(0);
    workspace.run("grade run one late.py --out marks; grade mark marks paper 40; rm c/paper.txt").code(0);
    for damage in ["truncate -s 200", "truncate -s 0"] {
        workspace.run(&format!("{damage} marks/results.json")).code(0);
        for command in ["report marks", "report marks/results.json", "mark marks a 1"] {
            workspace.run(&format!("grade {command}")).code(2).says("a rerun mends it");
        }
        workspace.run("grade run tobin late.py --out marks").code(2).says("holds the results of one");
        workspace.run("grade class one c --out marks").code(0);
        assert_eq!(stored(&workspace), ["a", "late", "paper"]);
    }
}

/// Fills in `book` with marks for `sweep` out of 100: each a name, the site's id if any, and a score.
fn fill(site: &str, book: impl AsRef<[u8]>, marks: &[(&str, &str, u32)]) -> Ran {
    let graded = |&(name, id, score): &(&str, &str, u32)| {
        let id = Some(id).filter(|id| !id.is_empty());
        serde_json::json!({"name": name, "id": id, "status": "graded", "score": score, "max_score": 100})
    };
    let results = serde_json::json!({"version": 1, "assignment": "sweep", "submissions": marks.iter().map(graded).collect::<Vec<_>>()});
    Workspace::new()
        .write("r.json", results.to_string())
        .write("b.csv", book)
        .run(&format!("grade report r.json --gradebook b.csv --format {site}"))
}

fn book(name: &str) -> String {
    read_fixture(&format!("gradebooks/{name}.csv"))
}

/// The cells that were changed, as the export lists them.
fn changes(ran: Ran) -> Vec<String> {
    ran.code(0)
        .err
        .lines()
        .filter_map(|line| line.strip_prefix("grade: changed: "))
        .map(|line| line.replace('"', ""))
        .collect()
}

const ONE_AND_TWO: [(&str, &str, u32); 2] = [("onestudent", "101", 75), ("twostudent", "104", 50)];

#[test]
fn canvas_gets_its_marks_and_every_change_is_listed() {
    let added = ["Points Possible, sweep:  -> 100", "Student One, sweep:  -> 75", "Student Two, sweep:  -> 50"];
    assert_eq!(changes(fill("canvas", book("canvas_split_names"), &ONE_AND_TWO).says("new column")), added);
    let ran = fill("canvas --replace --column 'Minesweeper quiz'", book("canvas_split_names"), &ONE_AND_TWO);
    assert_eq!(ran.out, book("canvas_split_names").replace("A,2.00", "A,3.75"));
    assert_eq!(changes(ran.says("(excused)")), ["Student One, Minesweeper quiz (400): 2.00 -> 3.75"]);

    let other = |heading: &str| book("canvas_other_column").replace("HW 3", heading);
    for heading in ["Quiz: Sweep", "Sweep 2", "Sweep (redo)"] {
        fill("canvas", other(heading), &ONE_AND_TWO).says("new column");
    }
    fill("canvas --column 'HW 11'", other("HW 1.1"), &ONE_AND_TWO).says("new column");
    for column in ["ID", "Section", "'Current Score'"] {
        fill(&format!("canvas --column {column}"), other("HW"), &ONE_AND_TWO).code(2).says("takes no marks");
    }
    let hidden = other("Sweep").replace("2.00,,", "2.00,N/A,");
    assert_eq!(fill("canvas", &hidden, &ONE_AND_TWO).says("not assigned").out, hidden);
    fill("canvas", other("Sweep").replace("Variables and Constants", "sweep"), &ONE_AND_TWO)
        .code(2)
        .says("more than one");
}

#[test]
fn a_gradebook_that_a_spreadsheet_saved_is_filled_in_or_refused() {
    let usual = "Student,ID,Section,Sweep (5)\nPoints Possible,,,10.00\nZoë Ünal,1101,A,\n";
    let marks = [("ünalzoë", "1101", 75)];
    let filled = |book: &str| fill("canvas", book, &marks).ok();
    let european = usual.replace(',', ";").replace("10.00", "10,00").replace('\n', "\r\n");
    assert_eq!(filled(&european), european.replace("A;", "A;7,5"));
    for title in ["sep=,", "Term 1,,,"] {
        assert_eq!(filled(&format!("{title}\n{usual}")), filled(usual));
    }
    for book in [format!("{usual},,,\n"), usual.replace("1101", "1101.0"), usual.replace("1101", "\"1,101\"")] {
        assert_eq!(filled(&book), book.replace("A,\n", "A,7.5\n"));
    }
    let tabs = usual.replace(',', "\t");
    let utf16: Vec<u8> = format!("\u{FEFF}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(fill("canvas", utf16, &marks).ok(), format!("\u{FEFF}{}", usual.replace("A,", "A,7.5")));
    assert_eq!(filled(&usual.replace(',', "|")), filled(usual));
    assert_eq!(fill("canvas", encoding_rs::WINDOWS_1252.encode(usual).0, &marks).says("as UTF-8").ok(), filled(usual));
    for (old, new, cause) in [
        ("1101", "1.1E+03", "not a student's ID"),
        ("10.00", "10-Jan", "not plainly a number"),
        ("10.00", "1.000", "not plainly a number"),
        ("Zoë Ünal,1101,A,", "Ünal, Zoë,1101,A,3", "more cells than there are headings"),
        ("Student", "PK\x03\x04", "save it as CSV"),
    ] {
        assert_eq!(fill("canvas", usual.replace(old, new), &marks).code(2).says(cause).out, "");
    }
}

#[test]
fn a_moodle_team_is_known_by_its_name_alone() {
    let teams = book("moodle_teams");
    let marks = |book: &str, marks: &[(&str, &str, u32)]| changes(fill("moodle", book, marks));
    let expected = ["Student Two, Grade:  -> 20", "Student One, Grade:  -> 90", "Student Three, Grade:  -> 90"];
    assert_eq!(marks(&teams, &[("Team A", "7", 90), ("Team B", "8", 20)]), expected);
    let renamed = |a: &str, b: &str| teams.replace("Team A", a).replace("Team B", b);
    assert_eq!(marks(&renamed("R&D_1", "Default group"), &[("RD 1", "7", 90), ("Default group", "", 20)]), expected);
    assert_eq!(marks(&renamed("Team 1.1", "Team 11"), &[("Team 1.1", "7", 90), ("Team 11", "8", 20)]), expected);
    assert_eq!(marks(&renamed("C++", "C"), &[("C++", "7", 90), ("C", "8", 20)]), expected);
    assert_eq!(marks(&teams, &[("Team B-Student Two", "7", 20)]), expected[..1]);
    // Two teams with one name, a team that has gone, and a student's name with another's id.
    for doubtful in
        [&[("Team A (7)", "7", 90), ("Team A (8)", "8", 20)][..], &[("Student", "7", 9)], &[("Student One", "7", 9)]]
    {
        assert_eq!(marks(&teams, doubtful), [""; 0]);
    }
    let locked = teams.replacen("Yes", "No", 1);
    assert_eq!(changes(fill("moodle", locked, &[("Team B", "8", 20)]).says("locked in Moodle")), [""; 0]);
}

#[test]
fn moodle_is_understood_in_any_language() {
    let one = [("Student One", "8", 75)];
    assert_eq!(
        fill("moodle", book("moodle_german"), &one).ok().lines().nth(1),
        Some("Teilnehmer/in8,Student One,s01@example.edu,x,75,\"100,00\"")
    );
    for (book, flags, changed) in [
        (
            "Identifiant,Nom complet,Statut,Groupe,Note,Note maximale\nParticipant8,Student One,Remis,Les uns,,\"10,00\"\n",
            "",
            "Student One, Note:  -> 7,5",
        ),
        (
            "Tunniste,Koko nimi,Numero,Tila,Arviointi,Enintään,Muokattu\nOsallistuja8,Student One,5,Palautettu,2,20.00,-\n",
            "",
            "Student One, Arviointi: 2 -> 15",
        ),
        (
            "Vorname,Nachname,E-Mail-Adresse,Aufgabe: Sweep (Punkte),Aufgabe: Sweep (Feedback)\nStudent,One,s@example.edu,-,\n",
            "--maximum 100",
            "Student One, Aufgabe: Sweep (Punkte): - -> 75",
        ),
    ] {
        assert_eq!(changes(fill(&format!("moodle --replace {flags}"), book, &one)), [changed]);
    }
    let hidden =
        "Identifier,Status,Grade,Maximum Grade\nParticipant 8,Submitted,,100.00\nParticipant 9,Submitted,,100.00\n";
    assert_eq!(changes(fill("moodle", hidden, &[("Participant (9)", "9", 75)])), ["Participant 9, Grade:  -> 75"]);
}

#[test]
fn moodle_waits_for_a_maximum_and_refuses_a_scale() {
    let (export, one) = (book("moodle_no_maximum"), [("Student One", "8", 75)]);
    assert_eq!(fill("moodle", &export, &one).code(2).says("give it with --maximum").out, "");
    let ran = fill("moodle --maximum 20", &export, &one);
    assert_eq!(changes(ran), ["Student One, Assignment: Sweep (Real): - -> 15"]);
    for (book, cause) in [
        (
            "Identifier,Full name,Grade,Scale\nParticipant 8,Student One,,\"Fail\nPass\"\n".to_owned(),
            "on a scale (Fail, Pass)",
        ),
        (
            "Tunniste,Koko nimi,Tila,Arviointi,Asteikko\nOsallistuja8,Student One,x,,\"1\n2\"\n".to_owned(),
            "on a scale (1, 2)",
        ),
        (export.replace("s02@example.edu,-", "s02@example.edu,Competent"), "on a scale"),
        (export.replace("Sweep (Real)", "Sweep (Percentage)"), "not in points"),
        (export.replace("Assignment:", "Quiz:"), "no column"),
    ] {
        assert_eq!(fill("moodle", book, &one).code(2).says(cause).out, "");
    }
}

#[test]
fn a_moodle_sheet_with_its_columns_moved_or_a_scale_on_two_lines_is_understood() {
    let one = [("Student One", "8", 75)];
    let moved = "Maximum grade,Grade,Full name,Identifier\n10.00,,Student One,Participant 8\n";
    assert_eq!(fill("moodle", moved, &one).ok(), moved.replace("10.00,,", "10.00,7.5,"));
    let scale = "Identifier,Full name,Grade,Scale\nParticipant 8,Student One,,\"Not yet\nGood\"\n";
    assert_eq!(fill("moodle", scale, &one).code(2).says("scale").out, "");
}

const CANVAS: &str =
    "Student,ID,Section,Sweep (5)\nPoints Possible,,,10\n\"One, Student\",101,A,\n\"Two, Student\",104,A,EX\n";

#[test]
fn another_mark_is_kept_until_the_teacher_replaces_it() {
    for old in ["9.5", "0", "50%", "1.000"] {
        let book = CANVAS.replace("101,A,", &format!("101,A,{old}"));
        let kept = fill("canvas", &book, &ONE_AND_TWO).says("kept: One, Student").says("filled in 0 of 2");
        assert_eq!(kept.ok(), book);
        assert_eq!(fill("canvas --replace", &book, &ONE_AND_TWO).ok(), CANVAS.replace("101,A,", "101,A,7.5"));
    }
}

#[test]
fn canvas_needs_a_maximum_and_a_column_that_is_spelt_right() {
    for (possible, written) in [("", "20"), ("0", "0")] {
        let book = CANVAS.replace(",10\n", &format!(",{possible}\n"));
        fill("canvas", &book, &ONE_AND_TWO).code(2).says("states no maximum");
        let expected = CANVAS.replace(",10\n", &format!(",{written}\n")).replace("101,A,", "101,A,15");
        assert_eq!(fill("canvas --maximum 20", &book, &ONE_AND_TWO).ok(), expected);
    }
    for (flags, cause) in [
        ("--maximum 20", "states the maximum 10"),
        ("--maximum 0", "must be above 0"),
        ("--column Swep", "choose one with --column: Sweep (5)"),
        ("--new-column sweep", "already"),
    ] {
        assert_eq!(fill(&format!("canvas {flags}"), CANVAS, &ONE_AND_TWO).code(2).says(cause).out, "");
    }
}

#[test]
fn each_sites_file_is_read_back_unchanged_with_a_new_column_and_an_excused_student() {
    let moodle = "First name,Last name,Email address,Assignment: Sweep (Real)\nStudent,One,a@example.edu,-\nStudent,Two,b@example.edu,EX\n";
    for (site, book) in [("canvas", CANVAS), ("moodle --maximum 10", moodle)] {
        let filled = fill(site, book, &ONE_AND_TWO).says("(excused)").ok();
        assert!(filled.contains(",7.5\n") && filled.ends_with(",EX\n"), "{filled}");
        assert_eq!(fill(site, &filled, &ONE_AND_TWO).says("filled in 1 of 2").ok(), filled);

        let added = fill(&format!("{site} --new-column Redo"), &filled, &ONE_AND_TWO).says("new column").ok();
        assert!(added.lines().zip(filled.lines()).all(|(after, before)| after.starts_with(&format!("{before},"))));
        let again = fill(&format!("{site} --column Redo"), &added, &ONE_AND_TWO).says("filled in 2 of 2");
        assert_eq!(again.out, added);
        assert_eq!(changes(again), [""; 0]);
    }
    fill("moodle --new-column Redo", book("moodle_teams"), &ONE_AND_TWO).code(2).says("takes no new column");
}

#[test]
fn a_workbook_is_read_and_written_as_csv() {
    let bytes = |name: &str| std::fs::read(fixture(&format!("gradebooks/{name}"))).unwrap();
    assert_eq!(fill("canvas", bytes("canvas.xlsx"), &ONE_AND_TWO).ok(), CANVAS.replace("101,A,", "101,A,7.5"));
    let filled = fill("moodle --maximum 10", bytes("moodle.ods"), &ONE_AND_TWO).says("kept: Student Two").ok();
    assert!(filled.ends_with("s01@example.edu,7.5\nStudent,Two,s02@example.edu,2.5\n"), "{filled}");
    fill("canvas", bytes("canvas_two_sheets.xlsx"), &ONE_AND_TWO).code(2).says("\"Autumn\" and \"Spring\"");
    fill("canvas", bytes("canvas_date_for_maximum.xlsx"), &ONE_AND_TWO).code(2).says("not plainly a number");
    fill("canvas", &bytes("canvas.xlsx")[..900], &ONE_AND_TWO).code(2).says("it is damaged");
}

#[test]
fn the_fuzzers_seeds_reach_the_workbook_readers_and_the_pages_calls() {
    use answerkey::grade::fuzzing;
    for sheet in ["xlsx_sheet.xml", "ods_sheet.xml"] {
        assert!(fuzzing::fill_gradebook(read_fixture(&format!("gradebooks/{sheet}")).as_bytes()), "{sheet}");
    }
    assert_eq!(fuzzing::requests(read_fixture("page-requests.txt").as_bytes()), 6);
}

#[test]
fn moodles_comment_keeps_its_lines_and_follows_the_mark() {
    let workspace = one_case();
    let report = "grade report marks --format moodle --gradebook";
    workspace
        .write("c/Student One_8_assignsubmission_file/a.py", WRONG)
        .write("b.csv", "Identifier,Full name,Grade,Maximum grade,Feedback comments\nParticipant 8,Student One,,100,\n")
        .run("grade class one c --out marks")
        .code(0);
    workspace
        .run(&format!("grade mark marks 'Student One' 50 --note $'Good.\\nEnd with \\\\n'; {report} b.csv > first.csv"))
        .code(0);
    let first = workspace.read("first.csv");
    assert!(first.contains(",50,100,") && first.contains("What to fix: "), "{first}");
    assert!(first.contains(". Marked 50 by the teacher: Good.<br>End with \\n"), "{first}");
    workspace.run("grade mark marks 'Student One' 80 --note Better").code(0);
    assert_eq!(workspace.run(&format!("{report} first.csv")).ok(), workspace.read("first.csv"));
    workspace.run(&format!("{report} first.csv --replace")).says(",80,100,").says("Marked 80 by the teacher: Better");
}
