//! Rewrites the usual game's text so that its pegs can be read by their words.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::grade::reading::words;
use crate::grade::regex;

/// Writes each code whose digits stand apart as one number. A fifth digit beside it is kept apart.
fn close_up_codes(text: &str, guesses: &[String]) -> String {
    static SPACED: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[0-9](?:[ ,|'\[\]()-]{1,4}[0-9]\b){3,4}"));
    let closed = SPACED.replace_all(text, |spaced: &Captures<'_>| {
        let digits = spaced[0].replace(|c: char| !c.is_ascii_digit(), "");
        let starts_with_a_guess = digits.len() == 5 && guesses.iter().any(|guess| *guess == digits[..4]);
        let (first, second) = digits.split_at(if starts_with_a_guess { 4 } else { digits.len() - 4 });
        format!("{first} {second}")
    });
    closed.into_owned()
}

/// Blanks the numbers of turns, the game's own numbers, and the words of a win that are negated.
fn without_noise(text: &str) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"(?m)\b(?:guess|attempt|try|turn|round)(?: number| no\.?)? ?#?([0-9]{1,2}(?: ?(?:/|of) ?12)?)\b|\b[0-9]{1,2} ?/ ?12\b|\b([0-9]{1,2}) (?:more )?(?:guess|attempt|tr[yi]|turn)",
            r"|(?:guesses|attempts|tries|turns)(?: left| remaining| used)?:? ([0-9]{1,2})\b|\b1 ?(?:-|to|and) ?6\b|\b4[- ]digits?|(?:/|out of) ?360\b|^ *#?([0-9]{1,2})[.):>]|(?:n't|\bnot|\bnever) (?:\w+ )?(?:win|won|crack|solve|guess|find|correct)\w*",
        ))
    });
    words::without(&NOISE, text)
}

fn colour_of(peg: &str) -> &'static str {
    if ["b", "●", "⚫", "■"].contains(&peg) { "black" } else { "gray" }
}

/// Writes out counts such as `2B 1W` and `B=2`.
fn spell_out_counted_letters(text: &str) -> String {
    static LETTERS: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"\b([0-9]) ?([bgw])(?:([0-9]) ?([bgw]))?\b|\b([bgw]) ?[:=]? ?([0-9])(?:([bgw])([0-9]))?\b")
    });
    /// The groups of each letter and its count.
    const GROUPS: [(usize, usize); 4] = [(2, 1), (4, 3), (5, 6), (7, 8)];
    let spelt = LETTERS.replace_all(text, |found: &Captures<'_>| {
        let mut counts = String::new();
        for (letter, count) in GROUPS {
            if let (Some(letter), Some(count)) = (found.get(letter), found.get(count)) {
                counts += &format!(" {}={}; ", colour_of(letter.as_str()), count.as_str());
            }
        }
        counts
    });
    spelt.into_owned()
}

/// Writes a word for each peg that is shown as a letter or a picture.
fn spell_out_single_pegs(text: &str) -> String {
    static PEGS: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[bgw]{1,4}\b|[●⚫■○⚪□]"));
    let spelt = PEGS.replace_all(text, |pegs: &Captures<'_>| {
        pegs[0].chars().map(|peg| format!(" {} ", colour_of(&peg.to_string()))).collect::<String>()
    });
    spelt.into_owned()
}

/// Replaces every other name for the pegs with `black` or `gray`.
fn with_usual_names(text: &str) -> String {
    static SLASHED: LazyLock<Regex> = LazyLock::new(|| regex(r"black ?[/,] ?gray\)?[ :=(]*([0-9]+) ?[/,] ?([0-9]+)"));
    static NAMES: LazyLock<Regex> = LazyLock::new(|| {
        let right = "(?:right|correct)";
        let place = "(?:place|position|spot|location)s?";
        let gray = format!(
            r"(?:{right} (?:colou?r|digit|number)s?,? (?:but )?)?(?:in )?(?:the |a )?wrong {place}|{right} colou?rs? only|misplaced|partial(?: match(?:es)?)?|cows?|whites?|gr[ae]ys?"
        );
        let black = format!(
            r"(?:{right} (?:colou?r|digit|number)s?,? )(?:and|in|&) (?:the )?(?:{right} )?{place}|(?:in )?(?:the )?{right} {place}|exact(?: match(?:es)?)?|bulls?|blacks?"
        );
        regex(&format!(r"\b(?:({gray})|{black})\b(?: key)?(?: pegs?| pins?| keys?)?(?:\(s\))?(?: ?\([a-z ,]*\))?"))
    });
    let text = NAMES.replace_all(text, |name: &Captures<'_>| if name.get(1).is_some() { "gray" } else { "black" });
    SLASHED.replace_all(&text, "black=$1; gray=$2").into_owned()
}

/// The text in lower case, with the pegs called `black` and `gray`, codes closed up, and turn numbers gone.
pub fn for_reading_by_words(text: &str, guesses: &[String]) -> String {
    let text = words::without_instructions(&words::plain(text));
    let text = without_noise(&close_up_codes(&text, guesses));
    let text = spell_out_single_pegs(&spell_out_counted_letters(&text));
    with_usual_names(&text)
}
