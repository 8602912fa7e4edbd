//! `sources/`: one plain folder a student.

use super::{GRADE, HALF, RIGHT, course};
use crate::zip;

#[test]
fn each_student_has_one_folder_which_follows_the_submission() {
    let workspace = course("");
    let listed = || {
        workspace
            .run("cd marks/sources; find . -type f -not -name .answerkey | LC_ALL=C sort | sed -E 's/_[0-9a-f]{8}/_#/'")
            .ok()
    };
    workspace
        .write("class/Ada L.py", "print(input())\r\n")
        .write("class/b.zip", zip(&[("src/main.py", RIGHT.as_bytes()), ("notes.pdf", b"")]))
        .write("class/c:d.py", HALF)
        .write("class/escapes.zip", zip(&[("../../out.py", b"")]));
    workspace.run(GRADE).code(0);
    assert_eq!(listed(), "./Ada L/Ada L.py\n./b/b.zip/src/main.py\n./c_d_#/c:d.py\n");
    assert_eq!(workspace.read("marks/sources/Ada L/Ada L.py"), RIGHT);
    workspace.write("class/b/other.py", HALF).run(&format!("rm class/*.zip class/c*; {GRADE} --prune")).code(0);
    assert_eq!(listed(), "./Ada L/Ada L.py\n./b/other.py\n");
    workspace.run("grade report marks --out merged > /dev/null && diff -r marks/sources merged/sources").code(0);
}

#[test]
fn a_folder_of_that_name_which_is_not_ours_is_left_alone() {
    let workspace = course("");
    workspace.write("sources/a/a.py", RIGHT).write("sources/a/notes.pdf", "mine");
    workspace.run("grade class own sources --out .").code(0).says("is not the grader's");
    assert_eq!(workspace.run("find sources -type f | sort").ok(), "sources/a/a.py\nsources/a/notes.pdf\n");
}
