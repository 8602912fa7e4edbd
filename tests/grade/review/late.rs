//! `[late]`: who is late, what it costs, and when a person must say.

use super::{GRADE, HALF, RIGHT, course, scores, stored};
use crate::support::Workspace;

/// Writes `class.zip` as Moodle does, with a right program for each name and its date: month, day, hour and minute.
fn moodle_download(workspace: &Workspace, dates: &[(&str, [u8; 4])]) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(workspace.path("class.zip")).unwrap());
    for (id, &(name, [month, day, hour, minute])) in (11..).zip(dates) {
        let date = zip::DateTime::from_date_and_time(2026, month, day, hour, minute, 0).unwrap();
        let options = zip::write::SimpleFileOptions::default().last_modified_time(date);
        zip.start_file(format!("{name}_{id}_assignsubmission_file/p.py"), options).unwrap();
        std::io::Write::write_all(&mut zip, RIGHT.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn days_are_calendar_days_in_the_courses_zone_when_the_clocks_change() {
    // The first night has 25 hours, and the second has 23.
    for (due, month, next_day, zone, machine) in [
        ("10-31", 11, 1, "", "America/New_York"),
        ("10-31", 11, 1, "timezone = 'America/New_York'", "Asia/Tokyo"),
        ("03-07", 3, 8, "timezone = 'America/New_York'", "UTC"),
    ] {
        let workspace = course(&format!(
            "[late]\nper_day = 10\ndue = 2026-{due}T20:00:00\n{zone}\nextensions = {{ c = 1, d = 1 }}\n"
        ));
        let (before, after, early) = ([month, next_day, 19, 30], [month, next_day, 20, 30], [1, 1, 12, 0]);
        let class = [("a", before), ("b", after), ("c", before), ("d", after)];
        moodle_download(&workspace, &[class, ["w", "x", "y", "z"].map(|name| (name, early))].concat());
        workspace.run(&format!("TZ={machine} grade class own class.zip --out marks")).code(0);
        assert_eq!(scores(&workspace)[..5], [90.0, 80.0, 100.0, 90.0, 100.0].map(Some), "{due} {zone}");
    }
}

#[test]
fn a_moodle_date_counts_only_in_the_download_itself_and_follows_a_new_deadline() {
    let workspace = course("[late]\nper_day = 10\ndue = 2026-05-01T12:00:00\n");
    let grade =
        |path: &str| workspace.run(&format!("TZ=UTC grade class own {path} --format csv | cut -d, -f3 | xargs")).ok();
    // These are the dates of a download that was made as the deadline passed.
    moodle_download(&workspace, &[("a", [5, 1, 11, 59]), ("b", [5, 1, 12, 0]), ("c", [5, 1, 12, 2])]);
    assert_eq!(grade("class.zip"), "score 100 100\n");
    moodle_download(&workspace, &[("a", [4, 1, 9, 0]), ("b", [4, 2, 9, 0]), ("c", [5, 3, 9, 0])]);
    assert_eq!(grade("class.zip --out marks"), "score 100 100 80\n");
    workspace.run("python3 -m zipfile -e class.zip unpacked; touch -d 2026-04-01 unpacked/[ab]*/*; touch -d 2026-05-03 unpacked/c*/*").code(0);
    assert_eq!(grade("unpacked"), "score 100 100\n");
    workspace.run("sed -i s/05-01/05-02/ own/assignment.toml; TZ=UTC grade run own unpacked/a_* --out marks").code(0);
    assert_eq!(scores(&workspace), [100.0, 100.0, 90.0].map(Some));
}

#[test]
fn a_file_beside_the_work_does_not_make_it_late() {
    let workspace = course("[late]\nper_day = 10\ndue = 2020-03-01\n");
    workspace.write("class/a/main.py", RIGHT).write("class/b/main.py", RIGHT).write("class/c/main.py", RIGHT);
    workspace
        .run("touch -d 2020-02-01 class/*/main.py; echo Good > class/a/feedback.txt; cp /bin/true class/b/a.out")
        .code(0);
    workspace
        .run(&format!("touch -d '2020-03-02 12:00' class/c/main.py; {GRADE}"))
        .says("1 day late: main.py is dated 2020-03-02 12:00");
    assert_eq!(scores(&workspace), [Some(100.0), Some(100.0), None]);
    workspace.run(&format!("grade mark marks c --confirm; {GRADE}")).code(0);
    assert_eq!(scores(&workspace)[2], Some(90.0));
}

#[test]
fn a_due_date_costs_each_day_begun_after_any_extension() {
    let workspace = course(
        "[late]\npenalty = 5\nper_day = 10\nmost = 60\ndue = 2020-03-01T17:00:00+01:00\n\
         [late.extensions]\nd = 1\ne = 2020-03-04T12:00:00Z\nnobody = 1\n",
    );
    let class = [
        ("a", "03-01 16:00:59", 100.0),
        ("b", "03-01 16:01", 85.0),
        ("c", "03-02 16:01", 75.0),
        ("d", "03-02 16:01", 85.0),
        ("e", "03-04 12:00", 100.0),
        ("f", "04-01 12:00", 40.0),
        ("g", "04-01 12:00", 0.0),
    ];
    for (name, date, _) in class {
        workspace.write(&format!("class/{name}.py"), if name == "g" { HALF } else { RIGHT });
        workspace.run(&format!("touch -d '2020-{date} UTC' class/{name}.py")).code(0);
    }
    workspace
        .run(&format!("for n in 1 2 3 4 5; do cp -p class/a.py class/z$n.py; done; {GRADE}"))
        .code(0)
        .says("\"nobody\"")
        .says("it may be 2 days late: c.py is dated");
    assert_eq!(scores(&workspace)[..7], [Some(100.0), None, None, None, Some(100.0), None, None]);
    // A zip keeps the dates, and a run that stores nothing gives the same marks.
    let zipped = workspace.run(
        "export TZ=UTC; python3 -m zipfile -c all.zip class/*; grade class own all.zip --format csv | cut -d, -f1-3",
    );
    assert_eq!(zipped.ok(), workspace.run("cut -d, -f1-3 marks/marks.csv").ok());

    workspace.run("grade mark marks how-late --group --confirm").code(0);
    assert_eq!(scores(&workspace)[..7], class.map(|(.., score)| Some(score)));
    let csv = workspace.read("marks/marks.csv");
    assert!(csv.contains(",before_penalty,late_penalty\n") && csv.contains(",python,100,25\n"), "{csv}");
    assert!(workspace.read("marks/students/c.html").contains("25 is taken from the mark of 100"));

    workspace.run("grade mark marks b --days-late 0; grade mark marks c --extension 1; grade mark marks f 80").code(0);
    assert_eq!(scores(&workspace)[1..6], [100.0, 85.0, 85.0, 100.0, 20.0].map(Some));
}

#[test]
fn dates_that_may_be_those_of_a_copy_cost_nobody_a_point() {
    let workspace = course("[late]\npenalty = 20\ndue = 2020-03-01\n");
    workspace
        .write("class/a.py", RIGHT)
        .write("class/b.py", RIGHT)
        .run(GRADE)
        .code(0)
        .says("when it was copied or downloaded");
    assert_eq!(scores(&workspace), [None, None]);
    workspace.run("grade mark marks b --days-late 3; grade mark marks how-late --group --days-late 0").code(0);
    assert_eq!(scores(&workspace), [Some(100.0), Some(80.0)]);
}

#[test]
fn canvas_decides_who_is_late_whatever_the_files_dates() {
    let workspace = course("[late]\npenalty = 20\ndue = 2020-03-01\nextensions = { 13 = 2 }\n");
    for file in ["a_11_1_x.py", "b_LATE_12_2_x.py", "c_LATE_13_3_x.py"] {
        workspace.write(&format!("class/{file}"), RIGHT);
    }
    workspace.run(GRADE).code(0).says("does not say by how many days");
    assert_eq!(scores(&workspace), [Some(100.0), Some(80.0), None]);
    assert_eq!(stored(&workspace)["b"]["account"]["late"]["before"], 100.0);
    workspace.run("grade mark marks c --days-late 2").says("c now has 100 / 100");
}

#[test]
fn a_mistake_in_either_table_names_its_line() {
    for (toml, cause) in [
        ("[rubric]\nstyle = 'ten'", "line 3: a rubric item is its points"),
        ("[rubric]\nstyle = { points = 1, txet = '' }", "line 3: a rubric item is its points"),
        ("[rubric]\n\nstyle = -1", "line 4: the points must be from"),
        ("[late]\npenalty = 101", "line 3: this is a percentage"),
        ("[late]\nper-day = 1", "line 3: unknown key `per-day`"),
        ("[late]\ndue = 2020-03-01", "line 2: [late] needs penalty or per_day"),
        ("[late]\npenalty = 1\ndue = 'Friday'", "line 4: due is a date"),
        ("[late]\npenalty = 1\nextensions.a = 2020-03-01", "line 4: an extension can be a date only"),
        ("[late]\npenalty = 1\ndue = 2020-03-02\nextensions.a = 2020-03-01", "line 5: this extension ends before"),
        ("[late]\npenalty = 1\ntimezone = 'Mars'", "line 4: no time zone is called \"Mars\""),
        ("[late]\npenalty = 1\nextensions.a = 1.5", "line 4: an extension is a date, or a whole number"),
    ] {
        course(toml).run("grade cases own --out cases").code(2).says(cause);
    }
}
