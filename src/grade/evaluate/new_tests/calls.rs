//! Calls that are like a teacher's, with other numbers, texts and lists in them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::numbers::{Strangeness, one_in, other_number, other_text, pick};
use crate::dice::Dice;
use crate::grade::edits::Constants;
use crate::grade::regex;

const DRAWS_FOR_EACH: usize = 20;

/// The places of the numbers and the texts in `call`.
fn literals(call: &str) -> Vec<Range<usize>> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| regex(r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[A-Za-z_][A-Za-z0-9_]*|-?[0-9]+(?:\.[0-9]+)?"#));
    let is_a_name = |text: &str| text.starts_with(|c: char| c.is_alphabetic() || c == '_');
    TOKEN.find_iter(call).filter(|token| !is_a_name(token.as_str())).map(|token| token.range()).collect()
}

fn numbers_in(call: &str) -> Vec<f64> {
    literals(call).into_iter().filter_map(|place| call[place].parse().ok()).collect()
}

/// The places between the brackets of each list or tuple of numbers. An array in braces has its length stated elsewhere.
fn lists(call: &str) -> Vec<Range<usize>> {
    static LIST: LazyLock<Regex> = LazyLock::new(|| regex(r"[(,=]\s*(?:\[([-0-9., ]+)\]|\(([-0-9. ]+,[-0-9., ]*)\))"));
    LIST.captures_iter(call).filter_map(|found| Some(found.get(1).or(found.get(2))?.range())).collect()
}

fn items_of(list: &str) -> Vec<&str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty()).collect()
}

/// The `items` as they are written after the `start` of a call.
fn written(items: &[&str], start: &str) -> String {
    // One item in round brackets is a tuple only with a comma.
    let comma = if items.len() == 1 && start.ends_with('(') { "," } else { "" };
    items.join(", ") + comma
}

fn value_of(item: &str) -> f64 {
    item.parse().unwrap_or(0.0)
}

/// Whether the teacher's lists are all in rising order, so that the task may count on that.
fn are_all_sorted(calls: &[&str]) -> bool {
    let all: Vec<Vec<&str>> =
        calls.iter().flat_map(|call| lists(call).into_iter().map(|place| items_of(&call[place]))).collect();
    all.iter().any(|items| items.len() > 2) && all.iter().all(|items| items.is_sorted_by_key(|item| value_of(item)))
}

fn with_sorted_lists(mut call: String) -> String {
    for place in lists(&call).into_iter().rev() {
        let mut items = items_of(&call[place.clone()]);
        items.sort_by(|one, other| value_of(one).total_cmp(&value_of(other)));
        let list = written(&items, &call[..place.start]);
        call.replace_range(place, &list);
    }
    call
}

/// The list at `place` in `call`, with an item left out, repeated or moved.
fn other_list(dice: &mut Dice, call: &str, place: &Range<usize>) -> String {
    let mut items = items_of(&call[place.clone()]);
    let [from, to] = [(); 2].map(|()| dice.below(items.len().max(1) as u32) as usize);
    match dice.below(5) {
        _ if items.is_empty() => {}
        0 => items.truncate(from),
        1 => drop(items.remove(from)),
        2 => items.swap(from, to),
        _ => items.insert(to, items[from]),
    }
    written(&items, &call[..place.start])
}

fn other_literal(dice: &mut Dice, call: &str, literal: &str, constants: &Constants) -> String {
    let Some(quote) = literal.chars().next().filter(|first| "\"'".contains(*first)) else {
        let beside: Vec<&str> = literals(call).into_iter().map(|place| &call[place]).collect();
        let other = other_number(dice, literal, &beside, constants);
        return if literal.contains('.') && !other.contains('.') { format!("{other}.0") } else { other };
    };
    let text = &literal[1..literal.len() - 1];
    let letters: Vec<char> = text.chars().filter(|c| c.is_alphanumeric() || *c == ' ').chain('a'..='e').collect();
    let other = other_text(dice, text, &letters, constants).replace(['\\', '"', '\''], "");
    // In C and Java, single quotes hold one character.
    let other = if quote == '\'' && text.chars().count() == 1 { pick(dice, &letters).to_string() } else { other };
    format!("{quote}{other}{quote}")
}

fn vary(dice: &mut Dice, call: &str, constants: &Constants) -> String {
    let (lists, literals) = (lists(call), literals(call));
    let (place, text) = if !lists.is_empty() && one_in(dice, 2) {
        let place = pick(dice, &lists).clone();
        (place.clone(), other_list(dice, call, &place))
    } else if !literals.is_empty() {
        let place = pick(dice, &literals).clone();
        (place.clone(), other_literal(dice, call, &call[place], constants))
    } else {
        return call.to_owned();
    };
    format!("{}{text}{}", &call[..place.start], &call[place.end..])
}

/// For each function, its first call that has lists, with each of them emptied in turn.
fn with_empty_lists(calls: &[&str]) -> Vec<String> {
    let mut functions = BTreeSet::new();
    let mut emptied = Vec::new();
    for call in calls.iter().filter(|call| !lists(call).is_empty() && functions.insert(call.split('(').next())) {
        emptied.extend(lists(call).into_iter().map(|place| format!("{}{}", &call[..place.start], &call[place.end..])));
    }
    emptied
}

/// Up to `count` new calls that are like `calls`. Those that are most like them come first, and then the shortest.
pub fn variations(calls: &[&str], constants: &Constants, count: usize, dice: &mut Dice) -> Vec<(Strangeness, String)> {
    let teachers: Vec<f64> = calls.iter().flat_map(|call| numbers_in(call)).collect();
    let keeps_lists_sorted = are_all_sorted(calls);
    let has_an_empty_list = |call: &str| call.contains("[]") || call.contains("(()") || call.contains(" ()");
    let mut planned = with_empty_lists(calls).into_iter();
    let mut found = BTreeSet::new();
    for _ in 0..DRAWS_FOR_EACH * count {
        if found.len() == count {
            break;
        }
        let mut call = planned.next().unwrap_or_else(|| {
            let first = (*pick(dice, calls)).to_owned();
            (0..=dice.below(3)).fold(first, |call, _| vary(dice, &call, constants))
        });
        if keeps_lists_sorted {
            call = with_sorted_lists(call);
        }
        let mut strangeness = Strangeness::of(&numbers_in(&call), &teachers);
        if has_an_empty_list(&call) && !calls.iter().any(|known| has_an_empty_list(known)) {
            strangeness = strangeness.max(Strangeness::NewKind);
        }
        if !calls.contains(&call.as_str()) {
            found.insert((strangeness, call.len(), call));
        }
    }
    found.into_iter().map(|(strangeness, _, call)| (strangeness, call)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_list_is_tried_empty_and_only_a_tuple_of_one_has_a_comma() {
        let calls = ["join([3, 1], (4, 2))", "top([1, 2, 2])"];
        let varied = |count| -> Vec<String> {
            variations(&calls, &Constants::default(), count, &mut Dice::new(1))
                .into_iter()
                .map(|(_, call)| call)
                .collect()
        };
        assert_eq!(varied(3), ["top([])", "join([3, 1], ())", "join([], (4, 2))"]);
        let all = varied(200).concat();
        assert!(all.contains(",)") && !all.contains(",]"), "{all}");
    }

    #[test]
    fn sorted_lists_stay_sorted_and_names_stay_as_they_are() {
        let calls = ["find2(5, [1, 4, 9])", "find2(0, (2, 3))"];
        let varied = variations(&calls, &Constants::default(), 80, &mut Dice::new(1));
        assert_eq!(varied.len(), 80);
        for (_, call) in &varied {
            assert!(call.starts_with("find2(") && numbers_in(call)[1..].is_sorted(), "{call}");
        }
        let lengths: BTreeSet<usize> = varied.iter().map(|(_, call)| numbers_in(call).len()).collect();
        assert!(lengths.len() > 3, "{lengths:?}");
    }
}
