//! The examples in the README and the manual are run, a page at a time, in an empty folder.
//!
//! In a `console` block, a line that starts with `$ ` is run, and the lines under it are what it must print.
//! A line of `…` stands for any lines. A block whose fence names a `file=` is saved as that file.

use std::path::Path;

use regex::Regex;

use crate::support::{Workspace, listing};

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"…", rest)) => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

fn is_heading(line: &str, anchor: &str) -> bool {
    let words = line.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !"- ".contains(c), "");
    line.starts_with('#') && words.trim().replace(' ', "-") == anchor
}

/// Runs one page, and says how many commands it has.
fn run_page(path: &Path) -> usize {
    let (page, workspace, mut count) = (std::fs::read_to_string(path).unwrap(), Workspace::new(), 0);
    workspace.run("ln -s $FIXTURES fixtures").code(0);
    for (fence, block) in page.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        if let Some((_, name)) = fence.split_once("file=") {
            workspace.write(name, format!("{block}\n"));
        }
        for example in format!("\n{block}").split("\n$ ").skip(1).filter(|_| fence == "console") {
            let lines: Vec<&str> = example.lines().collect();
            let printed =
                workspace.run(&format!("exec 2>&1; unset ANSWERKEY_NO_HINTS ANSWERKEY_NO_AUDIT; {}", lines[0])).out;
            assert!(
                fits(&lines[1..], &printed.lines().collect::<Vec<_>>()),
                "{}: $ {}\n{printed}",
                path.display(),
                lines[0]
            );
            count += 1;
        }
    }
    for link in
        page.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.starts_with("http"))
    {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = std::fs::read(if file.is_empty() { path.to_owned() } else { path.with_file_name(file) });
        let leads_there = |target: Vec<u8>| {
            anchor.is_empty() || String::from_utf8_lossy(&target).lines().any(|line| is_heading(line, anchor))
        };
        assert!(target.is_ok_and(leads_there), "{}: {link}", path.display());
    }
    count
}

#[test]
#[ignore = "slow: make test-long"]
fn every_example_prints_what_it_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = listing(&root.join("docs")).into_iter().filter(|path| path.is_file()).chain([root.join("README.md")]);
    assert!(pages.map(|page| run_page(&page)).sum::<usize>() >= 30);
}

#[test]
fn every_key_of_an_assignment_is_described() {
    let read = |path: &str| std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    let page = read("docs/assignment-file.md");
    let source = read("src/grade/spec/config.rs") + &read("src/grade/judge/values/settings.rs");
    let structs = Regex::new(r"(?s)deny_unknown_fields\)\]\n[^{]*\{(.*?)\n\}").unwrap();
    let field = Regex::new(r"(?m)^(    #\[serde\(skip\)\]\n)?    (?:pub(?:\(\w+\))? )?_?(\w+):").unwrap();
    let mut count = 0;
    for fields in structs.captures_iter(&source) {
        for key in field.captures_iter(&fields[1]).filter(|key| key.get(1).is_none()) {
            let has_a_row = |written: String| page.lines().any(|line| line.starts_with(&written));
            assert!(
                has_a_row(format!("| `{}` |", &key[2])) || has_a_row(format!("### `[{}]`", &key[2])),
                "{}",
                &key[2]
            );
            count += 1;
        }
    }
    assert!(count > 45, "{count}");
}
