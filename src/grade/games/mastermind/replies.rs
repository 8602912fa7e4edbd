//! Finds the key pegs in a game of Mastermind, however they are worded.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::grade::reading::words::{self, LINK};
use crate::grade::regex;
use crate::puzzle::mastermind::{Code, Reply};

/// The replies under one way of reading them.
pub struct Replies {
    /// Each reply, and the byte at which it ends.
    pub list: Vec<(Reply, usize)>,
    /// Whether each gave both its numbers, or stood by its guess, so that none can have been missed.
    pub is_sure: bool,
}

/// The text in lower case, with the pegs called `black` and `gray`, codes closed up, and turn numbers gone.
pub fn tidied(text: &str, guesses: &[Code]) -> String {
    static SPACED: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[0-9](?:[ ,|'\[\]()-]{1,4}[0-9]\b){3,4}"));
    static LETTERS: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"\b([0-9]) ?([bgw])(?:([0-9]) ?([bgw]))?\b|\b([bgw]) ?[:=]? ?([0-9])(?:([bgw])([0-9]))?\b")
    });
    static PEGS: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[bgw]{1,4}\b|[●⚫■○⚪□]"));
    static SLASHED: LazyLock<Regex> = LazyLock::new(|| regex(r"black ?[/,] ?gray\)?[ :=(]*([0-9]+) ?[/,] ?([0-9]+)"));
    static NAMES: LazyLock<Regex> = LazyLock::new(|| {
        let (right, place) = ("(?:right|correct)", "(?:place|position|spot|location)s?");
        let gray = format!(
            r"(?:{right} (?:colou?r|digit|number)s?,? (?:but )?)?(?:in )?(?:the |a )?wrong {place}|{right} colou?rs? only|misplaced|partial(?: match(?:es)?)?|cows?|whites?|gr[ae]ys?"
        );
        let black = format!(
            r"(?:{right} (?:colou?r|digit|number)s?,? )(?:and|in|&) (?:the )?(?:{right} )?{place}|(?:in )?(?:the )?{right} {place}|exact(?: match(?:es)?)?|bulls?|blacks?"
        );
        regex(&format!(r"\b(?:({gray})|{black})\b(?: key)?(?: pegs?| pins?| keys?)?(?:\(s\))?(?: ?\([a-z ,]*\))?"))
    });
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"(?m)\b(?:guess|attempt|try|turn|round)(?: number| no\.?)? ?#?([0-9]{1,2}(?: ?(?:/|of) ?12)?)\b|\b[0-9]{1,2} ?/ ?12\b|\b([0-9]{1,2}) (?:more )?(?:guess|attempt|tr[yi]|turn)",
            r"|(?:guesses|attempts|tries|turns)(?: left| remaining| used)?:? ([0-9]{1,2})\b|\b1 ?(?:-|to|and) ?6\b|\b4[- ]digits?|(?:/|out of) ?360\b|^ *#?([0-9]{1,2})[.):>]|(?:n't|\bnot|\bnever) (?:\w+ )?(?:win|won|crack|solve|guess|find|correct)\w*",
        ))
    });
    let text = words::without_instructions(&words::plain(text));
    let text = SPACED.replace_all(&text, |run: &Captures<'_>| {
        let digits = run[0].replace(|c: char| !c.is_ascii_digit(), "");
        let is_guess = |code: &str| guesses.iter().any(|guess| guess.to_string() == code);
        match digits.len() {
            5 if is_guess(&digits[..4]) => format!("{} {}", &digits[..4], &digits[4..]),
            _ => format!("{} {}", &digits[..digits.len() - 4], &digits[digits.len() - 4..]),
        }
    });
    let colour = |letter: &str| if ["b", "●", "⚫", "■"].contains(&letter) { "black" } else { "gray" };
    let text = LETTERS
        .replace_all(&words::without(&NOISE, &text), |found: &Captures<'_>| {
            let counted = [(2, 1), (4, 3), (5, 6), (7, 8)]
                .into_iter()
                .filter_map(|(letter, count)| Some((found.get(letter)?, found.get(count)?)));
            counted
                .map(|(letter, count)| format!(" {}={}; ", colour(letter.as_str()), count.as_str()))
                .collect::<String>()
        })
        .into_owned();
    let text = PEGS.replace_all(&text, |pegs: &Captures<'_>| {
        pegs[0].chars().map(|peg| format!(" {} ", colour(&peg.to_string()))).collect::<String>()
    });
    let text = NAMES.replace_all(&text, |found: &Captures<'_>| if found.get(1).is_some() { "gray" } else { "black" });
    SLASHED.replace_all(&text, "black=$1; gray=$2").into_owned()
}

/// A count of pegs: where it ends, whether they are black, and how many.
type Count = (usize, bool, u8);

fn counts(pattern: &Regex, text: &str) -> Vec<Count> {
    let count = |found: Captures<'_>| {
        let number = found.name("count").map_or(Some(1), |count| {
            if count.as_str().starts_with(['n', 'z']) { Some(0) } else { count.as_str().parse().ok() }
        })?;
        Some((found.get_match().end(), &found["colour"] == "black", number))
    };
    pattern.captures_iter(text).filter_map(count).collect()
}

fn add_up(counts: &[Count]) -> Reply {
    let total = |black: bool| {
        counts.iter().filter(|count| count.1 == black).fold(0u8, |sum, count| sum.saturating_add(count.2))
    };
    Reply { black: total(true), gray: total(false) }
}

/// Each guess is printed back, and its reply runs from that line to the next guess. So a history is read once.
fn by_echo(text: &str, counts: &[Count], guesses: &[Code]) -> Replies {
    static CODE: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[1-6]{4}\b"));
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
    let echoes: Vec<(usize, Option<Code>)> =
        CODE.find_iter(text).map(|found| (found.start(), found.as_str().parse().ok())).collect();
    let (mut list, mut from) = (Vec::new(), 0);
    for guess in guesses {
        let Some(at) = (from..echoes.len()).find(|&at| echoes[at].1 == Some(*guess)) else { break };
        let start = line_start(echoes[at].0);
        let next = echoes[at..].iter().map(|echo| line_start(echo.0)).find(|&next| next > start).unwrap_or(text.len());
        let own: Vec<Count> = counts.iter().copied().filter(|count| (start + 1..=next).contains(&count.0)).collect();
        if own.is_empty() && crate::grade::games::mastermind::rules::says_won(&text[start..next]) {
            break;
        }
        list.push((add_up(&own), own.last().map_or(echoes[at].0 + 4, |last| last.0)));
        from = at + 1;
    }
    Replies {
        is_sure: list.len() > 1 && counts.iter().all(|count| list.last().is_some_and(|last| count.0 <= last.1)),
        list,
    }
}

/// Counts belong together until a colour comes again, or another guess is asked for.
fn in_order(text: &str, counts: &[Count], are_single_pegs: bool) -> Replies {
    static NOTHING: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?m)\bno (?:key )?(?:pegs|match\w*|hits)|\bnothing\b|\bnone\b|\[\]|(?:^|[ :\[])(?:[-._] ?){4}\]? *$")
    });
    static ASKS: LazyLock<Regex> = LazyLock::new(|| regex(r"guess|attempt|turn|try|enter|>"));
    let same_reply = |group: &[Count], next: &Count| {
        let between = &text[group[group.len() - 1].0..next.0];
        if are_single_pegs {
            !between.contains('\n')
        } else {
            group.iter().all(|count| count.1 != next.1) && !ASKS.is_match(between)
        }
    };
    let mut groups: Vec<Vec<Count>> = Vec::new();
    for count in counts {
        match groups.last_mut().filter(|group| same_reply(group, count)) {
            Some(group) => group.push(*count),
            None => groups.push(vec![*count]),
        }
    }
    let is_sure = !are_single_pegs && groups.iter().all(|group| group.len() == 2);
    let mut list: Vec<(Reply, usize)> = groups.iter().map(|group| (add_up(group), group[group.len() - 1].0)).collect();
    let has_count = |at: usize| counts.iter().any(|count| !text[at.min(count.0)..at.max(count.0)].contains('\n'));
    list.extend(
        NOTHING
            .find_iter(text)
            .filter(|found| !has_count(found.end()))
            .map(|found| (Reply { black: 0, gray: 0 }, found.end())),
    );
    list.sort_by_key(|&(_, end)| end);
    Replies { is_sure: is_sure || list.len() == 12, list }
}

/// The ways to read the replies in tidied text, the likeliest first.
pub fn readings(text: &str, guesses: &[Code]) -> Vec<Replies> {
    static AFTER: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!(r"(?<colour>black|gray){}(?:x ?)?(?<count>[0-9]{{1,2}}|none)\b", LINK.replace("|points", "")))
    });
    static BEFORE: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\b(?<count>[0-9]{1,2}|no|zero) *(?:(?:x|are|is|pegs?|digits?|numbers?|colou?rs?) +)*(?<colour>black|gray)",
        )
    });
    static SINGLE: LazyLock<Regex> = LazyLock::new(|| regex("(?<colour>black|gray)"));
    let mut counted = [counts(&AFTER, text), counts(&BEFORE, text)];
    counted.sort_by_key(|counts| std::cmp::Reverse(counts.len()));
    let (pegs, most) = (counts(&SINGLE, text), counted[0].len());
    // Either the words are counted, or each stands for one peg.
    let are_single_pegs = 2 * most < pegs.len();
    let ways = if are_single_pegs {
        vec![pegs]
    } else {
        counted.into_iter().filter(|counts| counts.len() == most && most > 0).collect()
    };
    ways.iter()
        .flat_map(|counts| [by_echo(text, counts, guesses), in_order(text, counts, are_single_pegs)])
        .filter(|replies| !replies.list.is_empty())
        .collect()
}
