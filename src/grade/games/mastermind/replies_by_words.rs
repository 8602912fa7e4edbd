//! Finds the key pegs in the tidied text of the usual game, where there are no other games to contrast it with.

use std::sync::LazyLock;

use regex::Regex;

use super::codes::Reply;
use super::result_words::mentions_winning;
use crate::grade::reading::words::LINK;
use crate::grade::regex;
use crate::puzzle::mastermind::GUESSES;

pub struct FoundReply {
    pub reply: Reply,
    /// The byte at which it ends.
    pub end: usize,
}

/// The replies under one way of reading them.
#[derive(Default)]
pub struct Replies {
    pub list: Vec<FoundReply>,
    /// Whether each gave both its numbers, or stood by its guess, so that none can have been missed.
    pub is_sure: bool,
}

/// So many pegs of one colour.
#[derive(Clone, Copy)]
struct Count {
    is_black: bool,
    pegs: usize,
    /// The byte at which it ends.
    end: usize,
}

/// The counts that `pattern` finds. A match with no number is one peg.
fn counts_in(text: &str, pattern: &Regex) -> Vec<Count> {
    let mut counts = Vec::new();
    for found in pattern.captures_iter(text) {
        // The only numbers that the patterns take in words are "no", "none" and "zero".
        let pegs = found.name("count").map_or(1, |count| count.as_str().parse().unwrap_or(0));
        counts.push(Count { is_black: &found["colour"] == "black", pegs, end: found.get_match().end() });
    }
    counts
}

fn add_up(counts: &[Count]) -> Reply {
    Reply {
        black: counts.iter().filter(|count| count.is_black).map(|count| count.pegs).sum(),
        gray: counts.iter().filter(|count| !count.is_black).map(|count| count.pegs).sum(),
    }
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

/// Each guess is printed back, and its reply runs from that line to the next guess. So a history is read once.
fn by_echo(text: &str, counts: &[Count], guesses: &[String]) -> Replies {
    static CODE: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[1-6]{4}\b"));
    let mut codes = CODE.find_iter(text);
    let mut list = Vec::new();
    for guess in guesses {
        let Some(echo) = codes.find(|code| code.as_str() == guess) else { break };
        let start = line_start(text, echo.start());
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let end = CODE.find_at(text, line_end).map_or(text.len(), |next| line_start(text, next.start()));
        let counts_here: Vec<Count> =
            counts.iter().copied().filter(|count| start < count.end && count.end <= end).collect();
        if counts_here.is_empty() && mentions_winning(&text[start..end]) {
            break;
        }
        list.push(FoundReply {
            reply: add_up(&counts_here),
            end: counts_here.last().map_or(echo.end(), |last| last.end),
        });
    }
    let is_sure = match &list[..] {
        [_, .., last] => counts.iter().all(|count| count.end <= last.end),
        _ => false,
    };
    Replies { list, is_sure }
}

/// Single pegs belong together as far as the end of their line. Counts do until a colour comes again, or another
/// guess is asked for.
fn continues_reply(text: &str, reply: &[Count], next: Count, are_single_pegs: bool) -> bool {
    static PROMPT: LazyLock<Regex> = LazyLock::new(|| regex(r"guess|attempt|turn|try|enter|>"));
    let between = &text[reply[reply.len() - 1].end..next.end];
    if are_single_pegs {
        return !between.contains('\n');
    }
    reply.iter().all(|count| count.is_black != next.is_black) && !PROMPT.is_match(between)
}

/// The replies that say in other words that there are no pegs.
fn empty_replies(text: &str, counts: &[Count]) -> Vec<FoundReply> {
    static NOTHING: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?m)\bno (?:key )?(?:pegs|match\w*|hits)|\bnothing\b|\bnone\b|\[\]|(?:^|[ :\[])(?:[-._] ?){4}\]? *$")
    });
    let mut replies = Vec::new();
    for end in NOTHING.find_iter(text).map(|found| found.end()) {
        let shares_a_line = counts.iter().any(|count| !text[end.min(count.end)..end.max(count.end)].contains('\n'));
        if !shares_a_line {
            replies.push(FoundReply { reply: Reply::NO_PEGS, end });
        }
    }
    replies
}

/// The replies come in the order of the guesses, which need not be printed back.
fn in_order(text: &str, counts: &[Count], are_single_pegs: bool) -> Replies {
    let mut groups: Vec<Vec<Count>> = Vec::new();
    for &count in counts {
        match groups.last_mut() {
            Some(group) if continues_reply(text, group, count, are_single_pegs) => group.push(count),
            _ => groups.push(vec![count]),
        }
    }
    let mut list: Vec<FoundReply> =
        groups.iter().map(|group| FoundReply { reply: add_up(group), end: group[group.len() - 1].end }).collect();
    list.extend(empty_replies(text, counts));
    list.sort_by_key(|found| found.end);
    let all_have_both_numbers = !are_single_pegs && groups.iter().all(|group| group.len() == 2);
    Replies { is_sure: all_have_both_numbers || list.len() == GUESSES as usize, list }
}

/// The ways to read the replies to `guesses`, the likeliest first.
pub fn readings(text: &str, guesses: &[String]) -> Vec<Replies> {
    static COUNT_AFTER: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!(r"(?<colour>black|gray){}(?:x ?)?(?<count>[0-9]{{1,2}}|none)\b", LINK.replace("|points", "")))
    });
    static COUNT_BEFORE: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\b(?<count>[0-9]{1,2}|no|zero) *(?:(?:x|are|is|pegs?|digits?|numbers?|colou?rs?) +)*(?<colour>black|gray)",
        )
    });
    static SINGLE: LazyLock<Regex> = LazyLock::new(|| regex("(?<colour>black|gray)"));

    let mut ways = vec![counts_in(text, &COUNT_AFTER), counts_in(text, &COUNT_BEFORE)];
    let most_counts = ways.iter().map(Vec::len).max().unwrap_or(0);
    ways.retain(|counts| !counts.is_empty() && counts.len() == most_counts);
    // Either the words have numbers, or each stands for one peg.
    let single_pegs = counts_in(text, &SINGLE);
    let are_single_pegs = 2 * most_counts < single_pegs.len();
    if are_single_pegs {
        ways = vec![single_pegs];
    }
    let mut readings = Vec::new();
    for counts in ways {
        readings.push(by_echo(text, &counts, guesses));
        readings.push(in_order(text, &counts, are_single_pegs));
    }
    readings.retain(|replies| !replies.list.is_empty());
    readings
}
