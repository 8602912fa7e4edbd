//! `grade feedback`: the zip that each site's bulk upload takes.

use std::collections::BTreeMap;

use crate::support::Workspace;
use crate::{HALF_RIGHT, TWICE, doubling, zip};

fn unzipped(bytes: Vec<u8>) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
    let mut files = BTreeMap::new();
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).unwrap();
        let bytes = files.entry(member.name().unwrap().into_owned()).or_default();
        std::io::Read::read_to_end(&mut member, bytes).unwrap();
    }
    files
}

fn feedback(workspace: &Workspace) -> BTreeMap<String, Vec<u8>> {
    unzipped(std::fs::read(workspace.path("f.zip")).unwrap())
}

/// The user's and the file's number as Canvas reads them: the first two parts of the name that are all digits.
fn canvas_numbers(name: &str) -> Vec<u32> {
    name.split('_').filter_map(|part| part.parse().ok()).take(2).collect()
}

#[test]
fn canvas_gets_feedback_that_opens_under_each_students_file_name() {
    let workspace = doubling("");
    workspace.write("a/cases/secret/s.in", "77123\n").write("a/cases/secret/s.ans", "154246\n");
    workspace.write("class/ann_LATE_501_9001_a.pdf", "").write("class/ann_LATE_501_9002_hw.py", HALF_RIGHT);
    workspace.write("class/team_2_502_9003_hw.zip", zip(&[("hw.py", TWICE.as_bytes())]));
    workspace.write("class/cy_503_9004_essay.txt", "");
    workspace
        .run("grade class a class --out marks; grade mark marks ann --note Close --comment 'hw.py:1:Why plus?'")
        .code(0);
    workspace
        .run("grade feedback marks --out f.zip")
        .code(0)
        .says("left out cy, who has no mark yet")
        .says("2 students");
    let files = feedback(&workspace);
    assert_eq!(files.keys().map(|name| canvas_numbers(name)).collect::<Vec<_>>(), [[501, 9002], [502, 9003]]);
    let [text, inner]: [Vec<u8>; 2] = Vec::from_iter(files.into_values()).try_into().unwrap();
    let text = String::from_utf8(text).unwrap();
    for part in ["Mark: 33.33 / 100", "What to fix", "Close", "On line 1 of hw.py: Why plus?"] {
        assert!(text.contains(part) && !text.contains("77123") && !text.contains("<html"), "{part}: {text}");
    }
    assert!(unzipped(inner).contains_key("feedback.html"));
}

#[test]
fn moodle_and_d2l_get_a_page_in_each_students_folder() {
    for (download, wanted) in [
        ("Ann Oak_12_assignsubmission_file_/p.py", "Ann Oak_12_assignsubmission_file/feedback.html"),
        ("7-99 - Ann Oak - Oct 5, 2026 926 AM/p.py", "7-99 - Ann Oak - Oct 5, 2026 926 AM/feedback.html"),
        ("7-99 - Ann Oak - Oct 5, 2026 926 AM - p.py", "7-99 - Ann Oak - Oct 5, 2026 926 AM - feedback.html"),
    ] {
        let workspace = doubling("");
        workspace.write("class.zip", zip(&[(download, HALF_RIGHT.as_bytes())]));
        workspace.run("grade class a class.zip --out marks && grade feedback marks --out f.zip").code(0);
        assert!(String::from_utf8_lossy(&feedback(&workspace)[wanted]).contains("What to fix"));
        workspace
            .run("grade feedback marks --out f.zip && grade feedback marks --out class.zip")
            .code(2)
            .says("class.zip was not written");
    }
    let workspace = doubling("");
    workspace
        .write("class/ann.py", TWICE)
        .run("grade class a class --out marks; grade feedback marks --out f.zip")
        .code(2)
        .says("students/");
}
