//! The English that the grader knows: prompts, yes and no, "again?", menus, stems, synonyms and spelt numbers.
//!
//! The words of a single game, such as "bankroll", are with that game. A teacher's `[words]` and `[answers]` add to
//! what is here. A word list is a string of word beginnings parted by `|`, which [`find_word`] looks for.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::regex;

/// `text` in lower case and without accents. Word lists are matched against text in this form.
pub fn plain(text: &str) -> String {
    deunicode::deunicode(text).to_lowercase()
}

/// The byte offset in `text` of the first word that starts like one of `words`, which are parted by `|`.
pub fn find_word(text: &str, words: &str) -> Option<usize> {
    words.split('|').filter(|word| !word.is_empty()).filter_map(|word| find_word_start(text, word)).min()
}

fn find_word_start(text: &str, word: &str) -> Option<usize> {
    text.match_indices(word).map(|(at, _)| at).find(|&at| !text[..at].ends_with(char::is_alphabetic))
}

/// Whether some word of `text` starts like one of `words`.
pub fn mentions(text: &str, words: &str) -> bool {
    find_word(text, words).is_some()
}

// Prompts

/// Whether `line` is worded like a prompt: a sentence of it starts by asking, or it ends in `:`, `?` or `>`.
pub fn is_prompt(line: &str) -> bool {
    static PROMPT: LazyLock<Regex> = LazyLock::new(|| {
        let asks = r"(?:^\W*|[.!,:] +)(?:(?:now|then|next|first|just|kindly) )?(?:enter|type|input|please|press|give|how many|what)\b";
        regex(&format!(r"(?i){asks}|\pL[^\n]*[:?>]\s*$|^\s*>+\s*$"))
    });
    PROMPT.is_match(line)
}

/// Whether a program that waits after printing `output` has asked for something. A last line that is left open for
/// the reply is a prompt, whatever its words.
pub fn ends_with_prompt(output: &str) -> bool {
    let text = output.trim_end();
    let Some(last_line) = text.lines().last() else { return false };
    let is_left_open = !output[text.len()..].contains('\n');
    is_left_open || is_prompt(last_line)
}

/// The kinds of prompt that any assignment can meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PromptKind {
    /// A pause, as in "Press Enter to go on".
    Enter,
    YesOrNo,
    Name,
    Seed,
}

/// The kind of a [`plain`] prompt, if its words leave no doubt.
pub fn prompt_kind(prompt: &str) -> Option<PromptKind> {
    const YES_OR_NO: &str = r"\b(?:y|yes)\W{0,3}(?:/|\||\bor\b|,)\W{0,3}(?:n|no)\b|\by\W{1,4}(?:(?:for|to|if) |yes|es\b)|[(\[] ?[a-z]{1,4} ?/ ?n[a-z]{0,3} ?[)\]]|\b1\W{1,3}(?:if|for yes|yes|to (?:play|cont))";
    const NAME: &str =
        r"\b(?:your|first|last|user|player\W*\d*\W*s?|enter|the)\W*name\b|^name\b|\bnombre\W*$|who are you";
    const ENTER: &str = r"(?:^|[.!?:,>*-]\s*|please |now |just )\W*(?:press|hit|push|tap)\W+(?:the\W+)?(?:enter|return|any (?:key|button)|a key|space)|^\W*enter\W+(?:to|for) ";
    static KINDS: LazyLock<[(PromptKind, Regex); 4]> = LazyLock::new(|| {
        [
            (PromptKind::YesOrNo, regex(YES_OR_NO)),
            (PromptKind::Name, regex(NAME)),
            (PromptKind::Seed, regex(r"\bseed\b")),
            (PromptKind::Enter, regex(ENTER)),
        ]
    });
    KINDS.iter().find(|(_, pattern)| pattern.is_match(prompt)).map(|(kind, _)| *kind)
}

/// Words that ask for a count, as opposed to one more of the things counted.
pub const HOW_MANY: &str = "how many|number of";

/// What to type to leave, if `prompt` offers something, as in `(-1 to quit)`. The prompt is given as it was printed,
/// since the reply keeps its letter case.
pub fn quit_word(prompt: &str) -> Option<String> {
    static OFFER: LazyLock<Regex> = LazyLock::new(|| {
        let leave = r"(?:quit|exit|stop|end|finish|leave|terminate|cancel|give up|done|finished)\b";
        regex(&format!(
            r#"(?i)(?:^|[\s(\['"<,])(-?\w+)['">\])]*(?: (?:number|value|line))?\s*(?:to|for|=|:|-|when|if)\s*(?:you(?:'re| are| want to)? )?{leave}|to {leave},? (?:type|enter|press) ['"]?(-?\w+)"#
        ))
    });
    let offer = OFFER.captures(prompt)?;
    let word = offer.get(1).or(offer.get(2))?.as_str();
    let reply = match word.to_lowercase().as_str() {
        "negative" => "-1",
        "zero" => "0",
        "enter" | "return" | "blank" | "empty" | "nothing" => "",
        // The C of Ctrl-C is not a word to type.
        _ if mentions(&plain(prompt), "ctrl") => return None,
        _ => word,
    };
    Some(reply.to_owned())
}

// Yes and no

/// The usual ways to write yes and no, the likeliest first.
pub const YES_AND_NO: [(&str, &str); 16] = [
    ("y", "n"),
    ("yes", "no"),
    ("Y", "N"),
    ("1", "0"),
    ("Yes", "No"),
    ("YES", "NO"),
    ("1", "2"),
    ("true", "false"),
    ("s", "n"),
    ("j", "n"),
    ("o", "n"),
    ("ja", "nein"),
    ("si", "no"),
    ("oui", "non"),
    ("sim", "nao"),
    ("", "q"),
];

/// Whether a typed `reply` to a yes-or-no question means no.
pub fn is_no(reply: &str) -> bool {
    reply.trim().starts_with(['n', 'N'])
}

/// The yes and the no that `prompt` writes side by side, as in `(y/n)` or `1 or 2`.
pub fn offered_yes_and_no(prompt: &str) -> Option<(String, String)> {
    static PAIR: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"(?i)\b(\w{1,4})['")\]]*\s*(?:/|\||\bor\b)\s*['"(\[]*(n\w{0,3}|[0-9])\b"#));
    PAIR.captures(prompt).map(|pair| (pair[1].to_owned(), pair[2].to_owned()))
}

/// The single letters and digits that stand alone in `prompt`, except for the words "a" and "I".
pub fn offered_keys(prompt: &str) -> Vec<String> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?:^|[\s'"(\[])([0-9]|[B-HJ-Zb-z])(?:['")\]:,=-]|\s|$)"#));
    KEY.captures_iter(prompt).map(|key| key[1].to_owned()).collect()
}

/// Whether a [`plain`] prompt is worded like a question for yes or no, even if it does not offer them.
pub fn sounds_like_yes_or_no(prompt: &str) -> bool {
    static CLOSED_QUESTION: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?:^|[.!?:,] )(?:do|would|are|shall|want|wanna|play|ready|continue)\b[^.!]*\?|\b(?:again|another\b.{0,12}|more)\W*\?|\b(?:ja|oui)\b",
        )
    });
    CLOSED_QUESTION.is_match(prompt) && !mentions(prompt, "how m|what|which")
}

/// Whether a [`plain`] yes-or-no question offers something beside the task, such as the rules.
pub fn offers_extra(prompt: &str) -> bool {
    mentions(prompt, "instruction|rule|help|remind|explan|how to|hint|cheat|debug|save|custom")
}

/// Whether a yes to this [`plain`] question would end the program.
pub fn offers_to_quit(prompt: &str) -> bool {
    mentions(prompt, "quit|exit|stop|cash out|give up")
        && !mentions(prompt, "play|again|continue|roll|keep|next|another")
}

/// Whether a yes to this [`plain`] question would take one more step of the same game.
pub fn offers_one_step(prompt: &str) -> bool {
    mentions(prompt, "roll|toss|throw|guess|next|continue|step")
}

// "Again?"

/// Words that can only mean starting the whole task afresh.
const NEW_GAME: &str = "play again|new game|another game|restart|replay";
/// Words that offer a repeat, which may be of the whole task or of one step.
const ONCE_MORE: &str = "again|another|more|continue";

/// Whether a [`plain`] prompt offers to start the whole task afresh.
pub fn offers_new_game(prompt: &str) -> bool {
    mentions(prompt, NEW_GAME)
}

/// Whether a [`plain`] prompt offers a repeat of any kind.
pub fn offers_again(prompt: &str) -> bool {
    offers_new_game(prompt) || mentions(prompt, ONCE_MORE)
}

/// The byte offset of each offer of a repeat in a whole output, where it is not known which lines were prompts.
/// A word such as "again" is therefore not enough: it must be part of a phrase or a question.
pub fn find_offers_of_again(output: &[u8]) -> impl Iterator<Item = usize> {
    static OFFER: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
        let phrases = "(?:play|go|run|convert|start) (?:it )?again|(?:another|new|one more) (?:game|round|go|number|board|field|one|walk)";
        let pattern = format!(r"(?i-u){NEW_GAME}|{phrases}|(?:{ONCE_MORE}) ?\?|y ?/ ?n|yes ?/ ?no");
        regex::bytes::Regex::new(&pattern).unwrap_or_else(|error| unreachable!("{error}"))
    });
    OFFER.find_iter(output).map(|offer| offer.start())
}

// Menus

/// Words with which a prompt asks for an entry of a menu.
pub const MENU_PROMPT: &str = "choice|option|select|menu";
/// Words of an entry that leaves the program.
pub const MENU_LEAVING: &str = "quit|exit|end|stop|leave|close|salir|sair|beenden|cash out";
/// Words of an entry that leads away from the task.
pub const MENU_EXTRA: &str = "help|instruction|rule|how to|about|credit|stat|setting|option|load|save|file|high";
/// Words of an entry that takes one step of the task.
pub const MENU_STEPPING: &str = "next|continue|step|advance|roll|toss|throw|pitch|guess|bet|move";
/// Words of an entry that starts the task.
pub const MENU_STARTING: &str = "play|start|new|begin|run|random|generate";

// Stems and synonyms

/// `word` in lower case, without what grammar changes from one value to the next: plurals, "a" and "an", "is" and
/// "are". A stem is only for comparing, and need not be a word.
pub fn stem(word: &str) -> String {
    /// The "s" of a shorter word, such as "has" or "yes", is not a plural.
    const SHORTEST_PLURAL: usize = 4;
    let mut stem = word.to_lowercase();
    match stem.as_str() {
        "an" => return "a".to_owned(),
        "are" | "was" | "were" => return "is".to_owned(),
        "this" => return stem,
        _ => {}
    }
    if stem.len() >= SHORTEST_PLURAL && stem.ends_with('s') && !stem.ends_with("ss") {
        stem.pop();
    }
    if stem.len() >= SHORTEST_PLURAL {
        // These rules also apply to a singular, so that "cache" meets "caches" and "calorie" meets "calories".
        if ["sse", "xe", "che", "she"].iter().any(|ending| stem.ends_with(ending)) {
            stem.pop();
        } else if let Some(start) = stem.strip_suffix("ie") {
            stem = format!("{start}y");
        }
    }
    stem
}

/// The [`key`] of the words with which a program refuses its input.
pub const REFUSAL: &str = "invalid";

/// Each word stands for the first of its line.
const SYNONYMS: [&str; 10] = [
    "yes true",
    "no false",
    "invalid error illegal",
    "average avg mean",
    "minimum min smallest lowest least",
    "maximum max largest highest biggest greatest",
    "fahrenheit farenheit",
    "celsius celcius centigrade",
    "kilometer kilometre km",
    "meter metre",
];

/// What `word` is compared by: its stem without accents, or that of its synonym. A capital that stands alone may be a
/// grade or a unit, so it stays a capital.
pub fn key(word: &str) -> String {
    if word.chars().count() == 1 {
        return word.to_owned();
    }
    let word = plain(word);
    if word.ends_with("n't") || ["cannot", "isnt", "arent", "wasnt", "doesnt", "dont", "didnt"].contains(&word.as_str())
    {
        return "not".to_owned();
    }
    let word_stem = stem(&word);
    for line in SYNONYMS {
        if line.split(' ').any(|synonym| synonym == word || synonym == word_stem) {
            return stem(line.split(' ').next().unwrap_or(line));
        }
    }
    word_stem
}

/// Whether a [`key`] is of a word that names nothing.
pub fn is_filler(key: &str) -> bool {
    const FILLERS: &str = "a the is be been has have had it its it's this that these those your you we our my i I me \
        of for in on at to with from by as and or so then there here equal result value answer given entered please \
        enter input type now will would can do doe what which give get got";
    FILLERS.split(' ').any(|filler| filler == key)
}

/// Whether a label goes on after this [`key`] to say whose value it is, as in "the volume of the cylinder".
pub fn is_preposition(key: &str) -> bool {
    ["of", "for", "in", "with", "from", "at"].contains(&key)
}

pub fn is_negation(key: &str) -> bool {
    ["not", "no", "never", "non"].contains(&key)
}

/// Whether two keys are one word, but for letter case or a typing slip.
pub fn is_same(one: &str, other: &str) -> bool {
    const LONG_ENOUGH_FOR_A_SLIP: usize = 6;
    if one.eq_ignore_ascii_case(other) {
        return true;
    }
    one.len().min(other.len()) >= LONG_ENOUGH_FOR_A_SLIP
        && one.bytes().next() == other.bytes().next()
        && strsim::damerau_levenshtein(one, other) == 1
}

/// Whether two keys are one label. Unlike other words, a label may be cut short.
pub fn is_same_label(one: &str, other: &str) -> bool {
    is_same(one, other) || abbreviates(one, other) || abbreviates(other, one)
}

fn abbreviates(short: &str, long: &str) -> bool {
    const SHORTEST_ABBREVIATION: usize = 3;
    /// The letters that stand for units, each with the key of the unit's name.
    const UNITS: [(&str, &str); 3] = [("F", "fahrenheit"), ("C", "celsiu"), ("K", "kelvin")];
    (short.len() >= SHORTEST_ABBREVIATION && long.starts_with(short)) || UNITS.contains(&(short, long))
}

// Numbers in sentences

/// The names of the numbers from 1.
pub const NUMBER_NAMES: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// The value of a word among [`NUMBER_NAMES`], in any letter case.
pub fn spelt_number(word: &str) -> Option<i64> {
    (1..).zip(NUMBER_NAMES).find(|(_, name)| name.eq_ignore_ascii_case(word)).map(|(value, _)| value)
}

/// Whether `text` may spell a number out, in which case a missing figure is a doubt and not a fault.
pub fn spells_a_number(text: &str) -> bool {
    static SPELT: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!(r"(?i)\b(?:zero|none|{}|\w+teen|twenty|thirty|forty|fifty)\b", NUMBER_NAMES.join("|")))
    });
    SPELT.is_match(text)
}

/// A pattern for what may stand between a label and its number, as in "total score is now: $".
pub const LINK: &str = r"(?:[ \t:=$£€>→(\[*.]|- |->|\b(?:is|was|are|were|of|now|so|far|the|a|an|equals?|stands|at|comes|to|made|taken|took|only|still|just|exactly|score|points|value|amount|count|number|for|this|your|you|all|in|game|round)\b)*";

/// Finds the clauses of a lower-case text that explain a game, and so report nothing.
pub static INSTRUCTIONS: LazyLock<Regex> = LazyLock::new(|| {
    let marks = "if|or|otherwise|else|whoever|anything|any other|first (?:player )?to|each|every|both players|per|means|indicates?|welcome";
    regex(&format!(
        r"[^.!?:\n()]*\b(?:{marks})\b[^.!?:\n()]*|\b(?:rules|how to play)\b[^\n]*|(?:e\.g\.|\blike\b|\bexample\b|such as)[^\n):]*"
    ))
});

// Boards

/// A pattern for the words that a program may print for a square of a board.
pub const CELL_WORDS: &str = "true|false|none|null|nil|alive|live|dead|mine|bomb|empty|ant|penny";
/// A pattern for the word before a row's number, as in `Row 3:`.
pub const ROW_LABELS: &str = "row|line|r";
/// Words with so few different letters that they would pass for a row of squares, as `XXO` does.
pub const WORDS_LIKE_CELLS: [&str; 6] = ["too", "see", "all", "off", "add", "did"];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_singular_and_its_plural_have_one_stem() {
        let pairs = ["move Moves", "guess guesses", "penny pennies", "calorie calories", "inch inches", "is were"];
        for pair in pairs {
            let (singular, plural) = pair.split_once(' ').unwrap();
            assert_eq!(stem(singular), stem(plural));
        }
        assert_ne!(stem("not"), stem("note"));
        assert_eq!(key("Celcius"), key("centigrade"));
    }

    #[test]
    fn a_prompt_asks_or_ends_in_a_mark() {
        for line in ["Enter a number", "Hi! Now type your age", "Radius: ", "How many rows", ">>"] {
            assert!(is_prompt(line), "{line}");
        }
        for line in ["Invalid input", "You entered 5", "Entered twice", "42", "12:"] {
            assert!(!is_prompt(line), "{line}");
        }
        assert!(ends_with_prompt("Hello\nradius "));
        assert!(!ends_with_prompt("Hello\nradius\n"));
        assert!(!ends_with_prompt(" \n"));
    }

    #[test]
    fn another_roll_is_a_repeat_but_not_a_new_game() {
        assert!(offers_again("roll again?") && !offers_new_game("roll again?"));
        assert!(offers_again("restart?") && offers_new_game("restart?"));
        let offers: Vec<usize> = find_offers_of_again(b"7 again\nPlay again").collect();
        assert_eq!(offers, [8]);
    }
}
