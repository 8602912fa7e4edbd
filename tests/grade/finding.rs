//! Finding the submissions in what a course site gives the teacher.

use crate::support::Workspace;
use crate::{by_name, one_case, zip};

const OK: &[u8] = b"print('ok')\n";
const NO: &[u8] = b"print('no')\n";

/// Each student's name, with their score or else why they have none.
fn outcomes(workspace: &Workspace, path: &str) -> Vec<String> {
    let class = by_name(&workspace.run(&format!("grade class one {path} --format json")).code(0));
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
    let workspace = one_case();
    workspace
        .write("c/ana.py", OK)
        .write("c/ben/.git/hooks/x.py", NO)
        .write("c/ben/src/a.py", OK)
        .write("c/ben/README.md", "")
        .write("c/cy.zip", zip(&[("work/a.py", NO)]));
    workspace.write("c/README.md", "").write("c/.DS_Store", "").run("mkdir c/dee").code(0);
    assert_eq!(
        outcomes(&workspace, "c"),
        ["ana: 100.0", "ben: 100.0", "cy: 0.0", "dee: no program found: nothing was handed in"]
    );
    workspace.run("grade class one c").says("README.md is not taken for a submission");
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
    let workspace = one_case();
    let deep = (0..4).fold(zip(&[("a.py", OK)]), |inner, _| zip(&[("z.zip", &inner)]));
    let many: Vec<String> = (0..2001).map(|number| format!("{number}.txt")).collect();
    workspace
        .write("c/fine.py", OK)
        .write("c/climbs.zip", zip(&[("../../a.py", OK)]))
        .write("c/deep.zip", deep)
        .write("c/broken.zip", "PK");
    workspace
        .write("c/bomb.zip", zip(&[("a.py", &vec![b'\n'; 9 << 20])]))
        .write("c/many.zip", zip(&many.iter().map(|name| (name.as_str(), &b""[..])).collect::<Vec<_>>()));
    workspace.run("mkdir c/link c/pipe; ln -s ../fine.py c/link/a.py; mkfifo c/pipe/a.py").code(0);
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
    let found = outcomes(&workspace, "c");
    assert!(
        found.len() == causes.len() && found.iter().zip(causes).all(|(found, cause)| found.starts_with(cause)),
        "{found:#?}"
    );
}

#[test]
fn a_number_in_a_canvas_name_is_dropped_only_where_canvas_added_it() {
    let main = |header: &str| format!("#include \"{header}\"\nint main(void) {{ say(); }}").into_bytes();
    let say = b"int puts(const char *);\nvoid say(void) { puts(\"ok\"); }\n";
    let files = [
        ("own_11_900_lab-3.c", &main("lab-3.h")[..]),
        ("own_11_901_lab-3.h", say),
        ("again_12_902_lab-3-1.c", &main("lab-3.h")),
        ("again_12_903_lab-3-2.h", say),
        ("parts_13_904_problem-1.c", b"void say(void);\nint main(void) { say(); }"),
        ("parts_13_905_problem-2.c", say),
        ("ninth_14_906_a-0b9a6c1e-7f3d-4c5a-9e21-123456789012.py", b"import words"),
        ("ninth_14_907_words-6f1d2c3b-aaaa-4bbb-8ccc-0123456789ab.py", OK),
        ("two_15_908_problem-1.py", OK),
        ("two_15_909_problem-2.py", NO),
        ("helper_16_910_lab.c", b"void say(void);\nint main(void) { say(); }"),
        ("helper_16_911_lab-2.c", say),
        ("named_17_912_one-1.py", OK),
        ("named_17_913_notes.py", NO),
    ];
    let doubt = "two: cannot tell which file is the program: problem-1.py, problem-2.py";
    let expected =
        ["again: 100.0", "helper: 100.0", "named: 100.0", "ninth: 100.0", "own: 100.0", "parts: 100.0", doubt];
    assert_eq!(from_zip(&files), expected);
}

#[test]
fn hidden_names_and_numbered_teams_are_each_one_submission() {
    let files = [
        ("anon_x7Kp2_900_main.py", &b"import words"[..]),
        ("anon_x7Kp2_901_words.py", OK),
        ("LATE_anon_Qw3r9_902_a.py", NO),
        ("anon_Zz111_text.html", b""),
    ];
    assert_eq!(
        from_zip(&files)[..2],
        ["anon_Qw3r9: 0.0", "anon_Zz111: no program found in a language that is supported, only text.html"]
    );
    assert_eq!(from_zip(&files)[2..], ["anon_x7Kp2: 100.0"]);

    let teams = [
        ("team_2_4101_88001_main.py", &b"import words"[..]),
        ("team_2_4101_88002_words.py", OK),
        ("team_3_4105_88003_a.py", NO),
        ("team_4_LATE_4109_88004_a.py", OK),
        ("lee_12_88005_2024_a.py", OK),
    ];
    let workspace = one_case();
    let class = by_name(&workspace.write("d.zip", zip(&teams)).run("grade class one d.zip --format json"));
    let found: Vec<String> = class
        .iter()
        .map(|(name, graded)| format!("{name} {} {}", graded["id"].as_str().unwrap(), graded["score"]))
        .collect();
    assert_eq!(found, ["lee 12 100.0", "team_2 4101 100.0", "team_3 4105 0.0", "team_4 4109 100.0"]);
    assert_eq!(from_zip(&teams[2..3]), ["team_3: 0.0"]);
    let no_team =
        [("Default group_assignsubmission_file/a.py", OK), ("Default group_assignsubmission_onlinetext/t.html", NO)];
    assert_eq!(from_zip(&no_team), ["Default group: 100.0"]);
}

#[test]
fn names_that_are_not_utf_8_stay_apart() {
    let workspace = one_case();
    let make = r#"mkdir -p c/Ren$'\xe9' c/Ren$'\xe8' c/René; cd c; echo 'print("ok")' | tee Ren$'\xe9'/a.py > René/b.py; echo 1 > Ren$'\xe8'/a.py; tar cf ../c.tar *"#;
    workspace.run(make).code(0);
    let mut zipped = zip(&[("Ren1/a.py", OK), ("Ren2/a.py", NO), ("René/b.py", OK)]);
    for at in 0..zipped.len() - 4 {
        match zipped[at..at + 4] {
            [b'R', b'e', b'n', b'1'] => zipped[at + 3] = 0xE9,
            [b'R', b'e', b'n', b'2'] => zipped[at + 3] = 0xE8,
            _ => {}
        }
    }
    workspace.write("c.zip", zipped);
    for class in ["c", "c.tar", "c.zip"] {
        assert_eq!(outcomes(&workspace, class), ["Ren%e9: 100.0", "Renè: 0.0", "René: 100.0"], "{class}");
    }
}

#[test]
fn every_usual_archive_is_opened_within_the_limits() {
    const MAKE: &str = r#"
import io, tarfile, zipfile
def tar(name, mode, path="work/a.py", data=b"print('ok')", **more):
    with tarfile.open("c/" + name, mode) as archive:
        member = tarfile.TarInfo(path)
        member.size = len(data)
        for field, value in more.items():
            setattr(member, field, value)
        archive.addfile(member, io.BytesIO(data))
tar("plain.tar", "w"), tar("gz.TGZ", "w:gz"), tar("bz.tar.bz2", "w:bz2"), tar("xz.tar.xz", "w:xz"), tar("misnamed.zip", "w:gz")
tar("climbs.tar", "w", "../a.py"), tar("link.tar", "w", "a.py", b"", type=tarfile.SYMTYPE, linkname="../../x")
tar("long.tar.gz", "w:gz", data=b" " * (9 << 20))
for name, method in ("bzip", zipfile.ZIP_BZIP2), ("lzma", zipfile.ZIP_LZMA):
    with zipfile.ZipFile(f"c/{name}.zip", "w", method) as archive:
        archive.writestr("a.py", "print('ok')")
"#;
    let workspace = one_case();
    workspace.write("make.py", MAKE).write("c/cut.7z", b"7z\xBC\xAF\x27\x1C\0\x04");
    workspace.run("python3 make.py && cp $FIXTURES/archives/two-files.7z c/seven.7z && tar czf c.tgz c").code(0);
    let starts = [
        "bz: 100",
        "bzip: 100",
        "climbs: ../a.py points outside",
        "cut: cut.7z is not a 7z that can be read",
        "gz: 100",
        "link: a.py is a link that points outside",
        "long: work/a.py takes the source over the limit",
        "lzma: 100",
        "misnamed: 100",
        "plain: 100",
        "seven: 100",
        "xz: 100",
    ];
    for found in [outcomes(&workspace, "c"), outcomes(&workspace, "c.tgz")] {
        assert!(
            found.len() == starts.len() && found.iter().zip(starts).all(|(found, start)| found.starts_with(start)),
            "{found:#?}"
        );
    }
}
