//! Finding the submissions in what a course site gives the teacher.

use crate::support::Desk;
use crate::{by_name, one_case, zip};

const OK: &[u8] = b"print('ok')\n";
const NO: &[u8] = b"print('no')\n";

/// Each student's name, with their score or else why they have none.
fn outcomes(desk: &Desk, path: &str) -> Vec<String> {
    let class = by_name(&desk.run(&format!("grade class one {path} --format json")).code(0));
    class
        .iter()
        .map(|(name, graded)| {
            format!("{name}: {}", graded["reason"].as_str().map_or(graded["score"].to_string(), str::to_owned))
        })
        .collect()
}

fn from_zip(files: &[(&str, &[u8])]) -> Vec<String> {
    outcomes(one_case().write("download.zip", zip(files)), "download.zip")
}

#[test]
fn a_folder_holds_a_file_a_folder_or_a_zip_for_each_student() {
    let desk = one_case();
    desk.write("c/ana.py", OK)
        .write("c/ben/.git/hooks/x.py", NO)
        .write("c/ben/src/a.py", OK)
        .write("c/ben/README.md", "")
        .write("c/cy.zip", zip(&[("work/a.py", NO)]));
    desk.write("c/README.md", "").write("c/.DS_Store", "").run("mkdir c/dee").code(0);
    assert_eq!(
        outcomes(&desk, "c"),
        ["ana: 100.0", "ben: 100.0", "cy: 0.0", "dee: no program found: nothing was handed in"]
    );
    desk.run("grade class one c").says("README.md is not taken for a submission");
}

#[test]
fn a_canvas_download_is_gathered_by_student() {
    let files = [
        ("leeana_11_900_main-1.py", &b"import words\n"[..]),
        ("leeana_11_901_words-2.py", OK),
        ("ortizben_LATE_12_902_a.py", NO),
        ("ortizben_LATE_12_950_a-1.py", OK),
        ("kimsam_13_903_my_work.zip", &zip(&[("a.py", OK)])),
        ("kimsam_14_904_a.py", NO),
        ("parkjo_15_text.html", b""),
    ];
    let expected = [
        "kimsam (13): 100.0",
        "kimsam (14): 0.0",
        "leeana: 100.0",
        "ortizben: 100.0",
        "parkjo: no program found in a language that is supported, only text.html",
    ];
    assert_eq!(from_zip(&files), expected);
}

#[test]
fn a_moodle_download_is_gathered_by_student() {
    let inner = zip(&[("project.zip", &zip(&[("a.py", OK)]))]);
    let files = [
        ("Zoë Ünal_21_assignsubmission_file_/work.zip", &inner[..]),
        ("Zoë Ünal_21_assignsubmission_onlinetext_/onlinetext.html", b""),
        ("Ben Ortiz_22_assignsubmission_file_a.py", NO),
    ];
    assert_eq!(from_zip(&files), ["Ben Ortiz: 0.0", "Zoë Ünal: 100.0"]);
}

#[test]
fn wrapping_is_seen_through_but_one_students_folder_is_not_split() {
    let mac =
        [("week 3/ana.py", OK), ("week 3/ben/a.py", NO), ("__MACOSX/week 3/._ana.py", b"\0"), ("week 3/._ben", b"\0")];
    assert_eq!(from_zip(&mac), ["ana: 100.0", "ben: 0.0"]);
    assert_eq!(from_zip(&[("inner.zip", &zip(&mac))]), ["ana: 100.0", "ben: 0.0"]);
    assert_eq!(from_zip(&[("ana\\main.py", b"import words\n"), ("ana\\words.py", OK)]), ["ana: 100.0"]);
}

#[test]
fn namesakes_are_never_merged() {
    let doubt = "ana and ana.py have the same name; remove or rename all but one";
    assert_eq!(from_zip(&[("ana.py", OK), ("ana/a.py", NO)]), [format!("ana: {doubt}"), format!("ana.py: {doubt}")]);
}

#[test]
fn what_points_outside_or_passes_a_limit_is_refused_and_harms_nobody_else() {
    let desk = one_case();
    let deep = (0..4).fold(zip(&[("a.py", OK)]), |inner, _| zip(&[("z.zip", &inner)]));
    let many: Vec<String> = (0..2001).map(|number| format!("{number}.txt")).collect();
    desk.write("c/fine.py", OK)
        .write("c/climbs.zip", zip(&[("../../a.py", OK)]))
        .write("c/deep.zip", deep)
        .write("c/broken.zip", "PK");
    desk.write("c/bomb.zip", zip(&[("a.py", &vec![b'\n'; 9 << 20])]))
        .write("c/many.zip", zip(&many.iter().map(|name| (name.as_str(), &b""[..])).collect::<Vec<_>>()));
    desk.run("mkdir c/link c/pipe; ln -s ../fine.py c/link/a.py; mkfifo c/pipe/a.py").code(0);
    let causes = [
        "bomb: a.py takes the source over the limit",
        "broken: broken.zip is not a zip",
        "climbs: ../../a.py points outside",
        "deep: z.zip is nested in more than 3",
        "fine: 100",
        "link: a.py is a link that points outside",
        "many: it holds more than 2000",
        "pipe: a.py is not an ordinary file",
    ];
    let found = outcomes(&desk, "c");
    assert!(
        found.len() == causes.len() && found.iter().zip(causes).all(|(found, cause)| found.starts_with(cause)),
        "{found:#?}"
    );
}
