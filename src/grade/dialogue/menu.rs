//! Reads a menu: a list of entries, each chosen by typing its key.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Match, Regex};

use crate::grade::reading::english::{self, MENU_EXTRA, MENU_LEAVING, MENU_STARTING, MENU_STEPPING};
use crate::grade::regex;

/// The last entry of a menu is on one of this many lines at the end of the output.
const MOST_LINES_FROM_THE_END: usize = 4;
/// An entry with more words than this is a sentence about leaving, and not a command.
const MOST_WORDS_OF_A_COMMAND: usize = 4;

#[derive(Clone, Debug)]
pub struct Entry {
    /// What is typed to choose it.
    pub key: String,
    /// What it says, in lower case and without accents.
    words: String,
}

#[derive(Clone, Debug)]
pub struct Menu {
    entries: Vec<Entry>,
}

/// Where an entry starts on its line.
struct EntryStart<'a> {
    key: Match<'a>,
    first_letter: Match<'a>,
}

fn entry_starts(line: &str) -> Vec<EntryStart<'_>> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"(?:^|[\s:,|(])[\[(<'"]?([0-9]{1,2}|[A-Za-z])(?:[\])>'"]+\s*(?:[-.:=]|to |for )?|[.:]|\s*[-=]+>?|\s+(?:for|to)\s)\s*(\pL)"#,
        )
    });
    START
        .captures_iter(line)
        .filter_map(|found| Some(EntryStart { key: found.get(1)?, first_letter: found.get(2)? }))
        .collect()
}

fn entries_on(line: &str) -> Vec<Entry> {
    let starts = entry_starts(line);
    let mut entries = Vec::new();
    for (index, EntryStart { key, first_letter }) in starts.iter().enumerate() {
        let end = starts.get(index + 1).map_or(line.len(), |next| next.key.start().max(first_letter.start()));
        let mut words = line[first_letter.start()..end].to_owned();
        // In `(P)lay` the key is the word's first letter.
        let key_starts_the_word = !line[key.end()..first_letter.start()].contains(' ')
            && first_letter.as_str().starts_with(char::is_lowercase);
        if key_starts_the_word {
            words.insert_str(0, key.as_str());
        }
        entries.push(Entry { key: key.as_str().to_owned(), words: english::plain(&words) });
    }
    entries
}

impl Entry {
    fn mentions(&self, words: &str) -> bool {
        english::mentions(&self.words, words)
    }

    pub fn takes_one_step(&self) -> bool {
        self.mentions(MENU_STEPPING)
    }

    /// How far down the words of `topic`, and then the usual words for starting, its best word comes.
    fn distance_from(&self, topic: &str) -> usize {
        let mut wanted = topic.split('|').chain([MENU_STARTING, MENU_STEPPING]);
        wanted.position(|words| self.mentions(words)).unwrap_or(usize::MAX)
    }
}

impl Menu {
    /// The menu that ends in `lines`, or just above their last few.
    pub fn read(lines: &[&str]) -> Option<Self> {
        let by_line: Vec<Vec<Entry>> = lines.iter().map(|line| entries_on(line)).collect();
        let last = by_line.iter().rposition(|entries| !entries.is_empty())?;
        if lines.len() - last > MOST_LINES_FROM_THE_END {
            return None;
        }
        let first = by_line[..last].iter().rposition(Vec::is_empty).map_or(0, |above| above + 1);
        let entries = by_line[first..=last].concat();
        let keys: BTreeSet<&str> = entries.iter().map(|entry| entry.key.as_str()).collect();
        if entries.len() < 2 || keys.len() < entries.len() {
            return None;
        }
        Some(Self { entries })
    }

    /// What tells this menu from another behind the same prompt.
    pub fn key(&self) -> String {
        let letters: Vec<String> =
            self.entries.iter().map(|entry| entry.words.replace(|c: char| !c.is_alphabetic(), "")).collect();
        letters.join(" ")
    }

    /// Whether its entries are plainly things to do, and not a legend or a list of rules.
    pub fn is_of_actions(&self) -> bool {
        self.way_out().is_some_and(|entry| entry.words.split_whitespace().count() <= MOST_WORDS_OF_A_COMMAND)
    }

    /// Whether typing `key` chooses one of its entries.
    pub fn has_key(&self, key: &str) -> bool {
        self.entries.iter().any(|entry| entry.key.eq_ignore_ascii_case(key.trim()))
    }

    /// Whether `line` holds some of its entries.
    pub fn has_entry_on(&self, line: &str) -> bool {
        entries_on(line.trim()).iter().any(|entry| self.has_key(&entry.key))
    }

    /// The entry that leaves the program.
    pub fn way_out(&self) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.mentions(MENU_LEAVING))
    }

    /// Its entries, with the likeliest to lead to `topic` first.
    pub fn ways_in(&self, topic: &str) -> Vec<&Entry> {
        let mut entries: Vec<&Entry> = self.entries.iter().collect();
        entries.sort_by_key(|entry| {
            (entry.mentions(MENU_LEAVING), entry.mentions(MENU_EXTRA), entry.distance_from(topic))
        });
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys_towards(topic: &str, lines: &[&str]) -> Vec<String> {
        Menu::read(lines).unwrap().ways_in(topic).iter().map(|entry| entry.key.clone()).collect()
    }

    #[test]
    fn the_entry_for_the_topic_comes_first_and_the_way_out_last() {
        let lines = ["Welcome", "1. Quit", "2. Help", "3. Binary to decimal", "4. Decimal to binary", "> "];
        assert_eq!(keys_towards("decimal to b|decimal", &lines), ["4", "3", "2", "1"]);
        assert_eq!(keys_towards("", &["(Q)uit or (P)lay?"]), ["P", "Q"]);
    }

    #[test]
    fn one_entry_repeated_keys_and_a_list_far_above_are_not_menus() {
        assert!(Menu::read(&["1. Play", "Choice:"]).is_none());
        assert!(Menu::read(&["1. Play", "1. Quit"]).is_none());
        assert!(Menu::read(&["1. Play", "2. Quit", "one", "two", "three"]).is_some());
        assert!(Menu::read(&["1. Play", "2. Quit", "one", "two", "three", "four"]).is_none());
    }
}
