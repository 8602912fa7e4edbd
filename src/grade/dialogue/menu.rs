//! A list of entries to choose from.

use std::sync::LazyLock;

use regex::Regex;

use super::question::{find_word, plain};
use crate::grade::regex;

const LEAVING: &str = "quit|exit|end|stop|leave|close|salir|sair|beenden|cash out";
const ASIDE: &str = "help|instruction|rule|how to|about|credit|stat|setting|option|load|save|file|high";
/// Entries that take one step of a task, and entries that start one.
const STEPPING: &str = "next|continue|step|advance|roll|toss|throw|pitch|guess|bet|move";
const STARTING: &str = "play|start|new|begin|run|random|generate";

#[derive(Clone, Debug)]
pub struct Entry {
    /// What is typed to choose it.
    pub key: String,
    words: String,
}

#[derive(Clone, Debug)]
pub struct Menu(Vec<Entry>);

fn entries(line: &str) -> Vec<Entry> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"(?:^|[\s:,|(])[\[(<'"]?([0-9]{1,2}|[A-Za-z])(?:[\])>'"]+\s*(?:[-.:=]|to |for )?|[.:]|\s*[-=]+>?|\s+(?:for|to)\s)\s*(\pL)"#,
        )
    });
    let found: Vec<_> = START.captures_iter(line).filter_map(|found| found.get(1).zip(found.get(2))).collect();
    let entry = |(at, (key, first)): (usize, &(regex::Match<'_>, regex::Match<'_>))| {
        let words =
            &line[first.start()..found.get(at + 1).map_or(line.len(), |(next, _)| next.start().max(first.start()))];
        // In `(P)lay` the key is the word's first letter.
        let is_glued = !line[key.end()..first.start()].contains(' ') && first.as_str().starts_with(char::is_lowercase);
        Entry {
            key: key.as_str().to_owned(),
            words: plain(&format!("{}{words}", if is_glued { key.as_str() } else { "" })),
        }
    };
    found.iter().enumerate().map(entry).collect()
}

impl Entry {
    pub fn takes_one_step(&self) -> bool {
        find_word(&self.words, STEPPING).is_some()
    }
}

impl Menu {
    /// The menu that ends in `lines`, or just above their last few.
    pub fn read(lines: &[&str]) -> Option<Self> {
        let by_line: Vec<Vec<Entry>> = lines.iter().rev().map(|line| entries(line)).collect();
        let last = by_line.iter().take(4).position(|entries| !entries.is_empty())?;
        let listed = by_line[last..].iter().take_while(|entries| !entries.is_empty()).collect::<Vec<_>>();
        let all: Vec<Entry> = listed.into_iter().rev().flatten().cloned().collect();
        let is_new = |(at, entry): (usize, &Entry)| all[..at].iter().all(|earlier| earlier.key != entry.key);
        (all.len() > 1 && all.iter().enumerate().all(is_new)).then_some(Self(all))
    }

    /// What tells this menu from another behind the same prompt.
    pub fn key(&self) -> String {
        self.0.iter().map(|entry| entry.words.replace(|c: char| !c.is_alphabetic(), "")).collect::<Vec<_>>().join(" ")
    }

    /// Whether its entries are plainly things to do, and not a legend or a list of rules.
    pub fn is_of_actions(&self) -> bool {
        self.way_out().is_some_and(|entry| entry.words.split_whitespace().count() <= 4)
    }

    pub fn way_out(&self) -> Option<&Entry> {
        self.0.iter().rfind(|entry| find_word(&entry.words, LEAVING).is_some())
    }

    /// Its entries, with the likeliest to lead to `topic` first.
    pub fn ways_in(&self, topic: &str) -> Vec<&Entry> {
        let rank = |entry: &&Entry| {
            let has = |words: &str| find_word(&entry.words, words).is_some();
            let fitting = topic.split('|').chain([STARTING, STEPPING]).position(has);
            (has(LEAVING), has(ASIDE), fitting.unwrap_or(usize::MAX))
        };
        let mut entries: Vec<&Entry> = self.0.iter().collect();
        entries.sort_by_key(rank);
        entries
    }
}
